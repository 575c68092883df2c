# Makes FILE available to TARGET as `helio::embedded::<name>` in "embedded/<name>.h", where <name> is the
# file's name with underscores for dots.
function(helio_embed target file)
  get_filename_component(path "${file}" ABSOLUTE)
  get_filename_component(name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(READ "${path}" content)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.h" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace helio::embedded {
inline constexpr std::string_view @name@ = R"embedded(@content@)embedded";
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
