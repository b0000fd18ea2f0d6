# `model` links no LLVM, so that the worker and the layer can use it beside a driver's own.
file(GLOB model_sources CONFIGURE_DEPENDS support/*/*.c)
add_library(model STATIC ${model_sources})
target_link_libraries(model PUBLIC PkgConfig::XXHASH PkgConfig::JANSSON Threads::Threads m)

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)

file(GLOB_RECURSE oracle_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM oracle_sources ${model_sources})
add_library(oracles STATIC ${oracle_sources})
target_include_directories(oracles SYSTEM PRIVATE ${llvm_include})
target_link_libraries(oracles PUBLIC model PkgConfig::MPFR PRIVATE ${llvm_library})
embed_files(oracles self_test_files ${CMAKE_CURRENT_SOURCE_DIR}/machine self_test.cl)
embed_files(oracles declaration_files ${CMAKE_CURRENT_SOURCE_DIR}/compiler/clang async_copies.cl
            intel_subgroups.cl)
embed_files(oracles printout_files ${CMAKE_CURRENT_SOURCE_DIR}/support/model printout.inc)
set_source_files_properties(compiler/clang/clang.c machine/self_test.c PROPERTIES
                            COMPILE_DEFINITIONS CLVERDICT_DEFAULT_CLANG="${llvm_clang}")

# These options let loops be vectorised, and change no result.
set(loop_options -fopenmp-simd -fno-trapping-math -fno-math-errno -fno-strict-aliasing)
if(NOT CLVERDICT_SANITIZE)
  list(APPEND loop_options -O3)
elseif(CLVERDICT_LIBFUZZER) # No parser runs them.
  list(APPEND loop_options -O0 -fno-sanitize=all)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # GCC 12 may spill vectors to MMX registers and leave them in use, which breaks long doubles.
  target_compile_options(oracles PRIVATE $<$<C_COMPILER_ID:GNU>:-mno-mmx>)
  set(avx2_options -mavx2 -mfma)
  set(avx512_options -mfma -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()
foreach(path portable avx2 avx512)
  set_source_files_properties(machine/simd/${path}.c PROPERTIES COMPILE_OPTIONS
                              "${loop_options};${${path}_options}")
endforeach()
set_source_files_properties(semantics/builtins/double_columns.c semantics/image/columns.c PROPERTIES
                            COMPILE_OPTIONS "${loop_options}")
