find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests are many and short: they are built for a quick compile, not a quick run.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC helio_takeover helio_preview helio_recorder helio_webhook GTest::gmock_main rapidcheck)

function(helio_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support)
endfunction()

add_library(fuzz_targets STATIC fuzz/targets.cc fuzz/fuzzer.cc)
target_include_directories(fuzz_targets PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC helio_operator helio_history helio_webhook)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "fuzzer-no-link")
  add_executable(fuzzer fuzz/fuzzer.cc)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

helio_tests(unit)
target_include_directories(unit_tests SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")
target_link_libraries(unit_tests PRIVATE helio_server fuzz_targets)
set_source_files_properties(unit/fuzz_test.cc PROPERTIES COMPILE_DEFINITIONS HELIO_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
set_source_files_properties(unit/model/annotation_table_test.cc PROPERTIES COMPILE_DEFINITIONS HELIO_DOCS="${PROJECT_SOURCE_DIR}/docs")
helio_tests(sim)
# These two are the exception.
target_compile_options(test_support PRIVATE -O1)
target_compile_options(sim_tests PRIVATE -O1)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
gtest_discover_tests(sim_tests DISCOVERY_MODE PRE_TEST)

# These need an API server; tests/control_plane/test_client.py runs them against one.
helio_tests(api)

helio_precompile(TARGETS test_support sim_tests HEADERS ${HELIO_IO_HEADERS} <gmock/gmock.h>)
helio_precompile(TARGETS unit_tests HEADERS ${HELIO_IO_HEADERS} <gmock/gmock.h>)
