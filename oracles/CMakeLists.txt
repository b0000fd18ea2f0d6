# `model` links no LLVM, so that a worker can use it beside a driver's own.
file(GLOB model_sources CONFIGURE_DEPENDS base/*.c model/*.c)
add_library(model STATIC ${model_sources})
target_link_libraries(model PUBLIC PkgConfig::XXHASH PkgConfig::JANSSON Threads::Threads m)

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include
                OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${LLVM_CONFIG} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
                OUTPUT_STRIP_TRAILING_WHITESPACE)

file(GLOB oracle_sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM oracle_sources ${model_sources})
add_library(oracles STATIC ${oracle_sources} base/error.c)
target_include_directories(oracles SYSTEM PRIVATE ${llvm_include})
target_link_libraries(oracles PUBLIC model PkgConfig::MPFR PRIVATE ${llvm_library})
