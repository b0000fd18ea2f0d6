file(GLOB fuzz_sources CONFIGURE_DEPENDS */*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "/afl/plugin\\.c$")
add_library(fuzz STATIC ${fuzz_sources})
target_link_libraries(fuzz PUBLIC oracles)

# The custom mutator that afl-fuzz loads. It lies beside the program, and exports AFL++'s hooks alone.
add_library(clverdict-afl MODULE afl/plugin.c)
target_link_libraries(clverdict-afl PRIVATE fuzz)
target_link_options(clverdict-afl PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(clverdict-afl PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
