file(GLOB fuzz_sources CONFIGURE_DEPENDS */*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "/afl/plugin\\.c$")
add_library(fuzz STATIC ${fuzz_sources})
target_link_libraries(fuzz PUBLIC oracles)
