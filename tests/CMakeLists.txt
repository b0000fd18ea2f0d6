# Each AREA/test_NAME.c is a cmocka program, build/tests/test_AREA_NAME, and the CTest test
# AREA/NAME. Each bench/NAME.c is build/tests/bench_NAME. Any other AREA/*.c is linked into the
# tests of its area, and support/*.c into everything.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_compile_definitions(support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                          BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(support PUBLIC PkgConfig::CMOCKA harness)

add_custom_target(oracle_tests DEPENDS clverdict)
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX MATCH "(.*)/test_(.*)\\.c" matched ${source})
  set(area ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  file(GLOB area_sources CONFIGURE_DEPENDS ${area}/*.c)
  list(FILTER area_sources EXCLUDE REGEX "/test_[^/]*$")
  add_executable(test_${area}_${name} ${source} ${area_sources})
  target_link_libraries(test_${area}_${name} PRIVATE support)
  add_test(NAME ${area}/${name} COMMAND test_${area}_${name})
  set_tests_properties(${area}/${name} PROPERTIES TIMEOUT 1800)
  if(area STREQUAL oracle)
    add_dependencies(oracle_tests test_${area}_${name})
  endif()
endforeach()
# These spend nearly all their time inside drivers. They start first, and `./bootstrap test` does not
# repeat them under the sanitizers; `ctest --test-dir build-sanitize -L slow` does.
set_tests_properties(application/check campaign/excuses campaign/guided campaign/planted
                     campaign/printed campaign/resume conform/command finding/checks finding/folder finding/reduce
                     generate/bugs generate/commands remote/campaigns remote/commands
                     routes/commands routes/planted spirv/commands triage/disguises triage/nightly
                     PROPERTIES LABELS slow COST 100)
target_compile_definitions(test_oracle_self_test PRIVATE CLVERDICT_DEFAULT_CLANG="${llvm_clang}")

add_library(faulty_layer MODULE campaign/layer/faulty.c support/layer/layer.c)
add_library(planted_layer MODULE routes/layer/planted.c support/layer/layer.c)
foreach(layer IN ITEMS faulty_layer planted_layer)
  set_target_properties(${layer} PROPERTIES C_VISIBILITY_PRESET default)
  target_include_directories(${layer} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${layer} PRIVATE CL_TARGET_OPENCL_VERSION=300)
endforeach()
add_dependencies(test_routes_planted planted_layer)
add_dependencies(test_routes_commands planted_layer)
add_dependencies(test_campaign_excuses faulty_layer)

find_package(OpenCL REQUIRED)
add_executable(application application/host/application.c)
target_link_libraries(application PRIVATE OpenCL::OpenCL Threads::Threads)
add_dependencies(test_application_check application clverdict clverdict-afl)
add_dependencies(test_spirv_commands application faulty_layer)

add_executable(relay remote/relay/relay.c)
target_link_libraries(relay PRIVATE Threads::Threads)
add_dependencies(test_remote_campaigns relay clverdict)
add_dependencies(test_remote_commands clverdict)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS bench_sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE support)
endforeach()
add_dependencies(bench_campaign relay)
add_dependencies(bench_oracle clverdict)
target_sources(bench_campaign PRIVATE bench/bare/loop.c)
target_link_libraries(bench_campaign PRIVATE OpenCL::OpenCL)

if(CLVERDICT_LIBFUZZER)
  add_executable(fuzz_parsers parsers/libfuzzer.c parsers/parsers.c)
  target_link_libraries(fuzz_parsers PRIVATE harness -fsanitize=fuzzer)
endif()
