cmake_minimum_required(VERSION 3.25)
project(heliostat VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(HELIO_BUILD_APISERVER "Build helio-apiserver, which needs gRPC" ON)
option(HELIO_BUILD_CONSOLE "Build the web console into helio, if Node.js is found" ON)
option(HELIO_STATIC "Link helio with all that it needs, so that it runs on any Linux and in less memory" OFF)
option(HELIO_BUILD_TESTS "Build the tests" OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor)
add_compile_options(-ffunction-sections -fdata-sections)
# At -O2, GCC 12 misjudges std::string, std::optional and the frames of Asio's coroutines, in that order.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-mismatched-new-delete>")
# In a unity build, GCC takes each source file for a header.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
add_compile_definitions(_GLIBCXX_ASSERTIONS BOOST_ASIO_SEPARATE_COMPILATION BOOST_BEAST_SEPARATE_COMPILATION)
add_link_options("$<$<PLATFORM_ID:Linux>:-Wl,--gc-sections>")

include(cmake/Embed.cmake)
include(cmake/Libraries.cmake)
include(cmake/Precompile.cmake)
include(cmake/Web.cmake)
add_subdirectory(src)

if(HELIO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
