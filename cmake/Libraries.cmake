# The libraries that helio needs, as targets.
include("${CMAKE_CURRENT_LIST_DIR}/Missing.cmake")
helio_find_libraries()

find_package(PkgConfig REQUIRED)
if(HELIO_STATIC)
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(CLI11 REQUIRED)

# Linked by name, not by path, so that each program gets the static or the shared form, as it asks.
function(helio_import name)
  pkg_check_modules(${name} REQUIRED QUIET ${ARGN})
  add_library(helio::${name} INTERFACE IMPORTED)
  target_include_directories(helio::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_directories(helio::${name} INTERFACE ${${name}_LIBRARY_DIRS})
  if(HELIO_STATIC)
    target_link_libraries(helio::${name} INTERFACE ${${name}_STATIC_LIBRARIES})
  else()
    target_link_libraries(helio::${name} INTERFACE ${${name}_LIBRARIES})
  endif()
endfunction()

helio_import(crypto libcrypto>=3)
helio_import(fmt fmt)
helio_import(nghttp2 libnghttp2)
helio_import(sqlite sqlite3)
helio_import(ssl libssl libcrypto)
helio_import(time absl_time)
helio_import(yaml yaml-0.1)
helio_import(zip minizip zlib)
helio_import(zstd libzstd)

# The static libcrypto of Ubuntu 26.04 needs this, and does not tell pkg-config.
find_library(JITTERENTROPY_LIBRARY libjitterentropy.a)
if(HELIO_STATIC AND JITTERENTROPY_LIBRARY)
  target_link_libraries(helio::crypto INTERFACE "${JITTERENTROPY_LIBRARY}")
endif()

# Debian has no static libfmt. fmt_source.cc names what fmt 9 and 10 keep in theirs.
if(HELIO_STATIC AND fmt_VERSION VERSION_LESS 11)
  add_library(helio_fmt STATIC "${PROJECT_SOURCE_DIR}/src/base/fmt_source.cc")
  set_property(TARGET helio::fmt PROPERTY INTERFACE_LINK_LIBRARIES helio_fmt)
elseif(HELIO_STATIC)
  set_target_properties(helio::fmt PROPERTIES INTERFACE_LINK_LIBRARIES "" INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY)
endif()
