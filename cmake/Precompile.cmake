# Precompiled headers. They hold only other libraries' headers, so no edit of ours rebuilds them.
set(HELIO_COMMON_HEADERS
  <algorithm> <array> <chrono> <functional> <map> <memory> <optional> <set> <string> <variant> <vector>
  <boost/json/value.hpp> <fmt/format.h>)
set(HELIO_IO_HEADERS ${HELIO_COMMON_HEADERS}
  <filesystem> <boost/asio/awaitable.hpp> <boost/asio/io_context.hpp> <boost/asio/ip/tcp.hpp>
  <boost/asio/redirect_error.hpp> <boost/asio/steady_timer.hpp> <boost/asio/use_awaitable.hpp>)

# helio_precompile(TARGETS first other... HEADERS header...)
# The first target compiles the headers and the others reuse them, so all need the same -O flag.
function(helio_precompile)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TARGETS;HEADERS")
  list(POP_FRONT arg_TARGETS first)
  target_precompile_headers(${first} PRIVATE ${arg_HEADERS})
  foreach(target IN LISTS arg_TARGETS)
    target_precompile_headers(${target} REUSE_FROM ${first})
  endforeach()
endfunction()
