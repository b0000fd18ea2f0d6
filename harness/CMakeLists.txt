pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
find_package(OpenCL REQUIRED)

file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS *.c)
list(FILTER harness_sources EXCLUDE REGEX "/harness/(worker/[^/]*|layer/[^/]*|commands/main\\.c)$")
list(FILTER harness_sources EXCLUDE REGEX "/harness/execute/remote/(intercom|main|server)\\.c$")
add_library(harness STATIC ${harness_sources} layer/census.c)
target_link_libraries(harness PUBLIC fuzz PkgConfig::SQLITE)
embed_files(harness driver_tables ${CMAKE_CURRENT_SOURCE_DIR}/drivers drivers.json)
embed_files(harness known_bug_keys ${PROJECT_SOURCE_DIR}/seeds/bugs keys.txt)
embed_files(harness store_scripts ${CMAKE_CURRENT_SOURCE_DIR}/store *.sql)
embed_files(harness page_files ${CMAKE_CURRENT_SOURCE_DIR}/commands/report/page *.html *.css *.js)
embed_files(harness finding_templates ${CMAKE_CURRENT_SOURCE_DIR}/finding/templates *.in)
embed_files(harness script_helper_files ${CMAKE_CURRENT_SOURCE_DIR}/worker *.inc)
embed_files(harness cvise_files ${CMAKE_CURRENT_SOURCE_DIR}/reduce/cvise *)
embed_files(harness bundled_kernels ${PROJECT_SOURCE_DIR}/kernels *.cl)
embed_files(harness bundled_seeds ${PROJECT_SOURCE_DIR}/seeds/kernels *.json)
embed_files(harness bundled_dictionaries ${PROJECT_SOURCE_DIR}/seeds *.dict)

# The main program never loads a driver, and the worker links no LLVM: drivers bring their own.
add_subdirectory(worker)
add_dependencies(harness clverdict-worker)
# A program looks for the worker in its own folder, and so do the tests.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ../clverdict-worker ${PROJECT_BINARY_DIR}/tests/clverdict-worker SYMBOLIC)

# The layer is loaded into other people's programs, so it shows them only its two entries. It is not
# linked to an ICD loader, and stays loaded for the sake of its threads.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
add_library(clverdict-layer MODULE ${layer_sources} worker/query.c worker/json_out.c)
set_target_properties(clverdict-layer PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(clverdict-layer PRIVATE model ${CMAKE_DL_LIBS})
target_link_options(clverdict-layer PRIVATE LINKER:--exclude-libs,ALL,-z,nodelete)
add_dependencies(harness clverdict-layer)

add_executable(clverdict commands/main.c)
target_link_libraries(clverdict PRIVATE harness)
