add_executable(helio-demo demo/main.cc)
if(NOT HELIO_ONLY_DEMO)
  target_link_libraries(helio-demo PRIVATE helio_cli)
  return()
endif()

# Only the folders that a local run reaches are compiled. The linker drops their calls into the others.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.cc history/*.cc layout/*.cc model/*.cc net/*.cc os/*.cc ray/*.cc)
file(GLOB more CONFIGURE_DEPENDS cli/terminal.cc inspect/*.cc plan/core/*.cc plan/job/losses.cc render/*.cc render/pod/*.cc
  run/*.cc run/local/*.cc store/*.cc)
list(APPEND sources ${more})
list(FILTER sources EXCLUDE REGEX "${HELIO_NOT_IN_LIBRARIES}")
target_sources(helio-demo PRIVATE ${sources})
set_target_properties(helio-demo PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_precompile_headers(helio-demo PRIVATE ${HELIO_IO_HEADERS})
target_include_directories(helio-demo PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(helio-demo PRIVATE Boost::json Boost::url helio::fmt helio::nghttp2 helio::sqlite helio::ssl
  helio::time helio::yaml helio::zip helio::zstd)
