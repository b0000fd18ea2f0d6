# Chooses the LLVM that reads clang's output, and the clang that belongs to it. Sets llvm_major,
# llvm_include, llvm_library and llvm_clang. ./bootstrap and .ci/run read the next line.
set(supported_llvm 19 20 21 22)
list(GET supported_llvm 0 oldest_llvm)
list(GET supported_llvm -1 newest_llvm)

# Sets those variables, and llvm_lack to what keeps this llvm-config from being used.
macro(examine_llvm config)
  execute_process(COMMAND ${config} --version OUTPUT_VARIABLE llvm_version)
  execute_process(COMMAND ${config} --includedir OUTPUT_VARIABLE llvm_include
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${config} --bindir OUTPUT_VARIABLE llvm_programs
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${config} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
  # A bare name lets an installed clverdict find it on another machine.
  unset(versioned_clang)
  find_program(versioned_clang clang-${llvm_major} NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
  if(versioned_clang)
    set(llvm_clang clang-${llvm_major})
  else()
    set(llvm_clang ${llvm_programs}/clang)
  endif()

  set(llvm_lack "")
  if(llvm_major STREQUAL "")
    set(llvm_lack "does not run")
  elseif(llvm_major LESS oldest_llvm)
    set(llvm_lack "is of LLVM ${llvm_major}, which is too old")
  elseif(NOT EXISTS ${llvm_include}/llvm-c/Core.h OR NOT llvm_library)
    set(llvm_lack "is of an LLVM that lacks its headers or its shared library")
  elseif(NOT versioned_clang AND NOT EXISTS ${llvm_clang})
    set(llvm_lack "has no clang ${llvm_major} beside it")
  endif()
endmacro()

function(is_usable_llvm result config)
  examine_llvm(${config})
  if(llvm_lack)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The oldest comes first, so that installing a newer one changes no build.
list(TRANSFORM supported_llvm PREPEND llvm-config- OUTPUT_VARIABLE llvm_configs)
find_program(LLVM_CONFIG NAMES ${llvm_configs} llvm-config VALIDATOR is_usable_llvm
             DOC "The llvm-config of the LLVM to build against")
string(CONCAT llvm_need "clverdict needs LLVM ${oldest_llvm} to ${newest_llvm}, with its headers and "
       "its clang. Install one, or name its llvm-config with -DLLVM_CONFIG=PATH.")
if(NOT LLVM_CONFIG)
  message(FATAL_ERROR "No usable LLVM was found. ${llvm_need}")
endif()
examine_llvm(${LLVM_CONFIG})
if(llvm_lack)
  message(FATAL_ERROR "${LLVM_CONFIG} ${llvm_lack}. ${llvm_need}")
elseif(llvm_major GREATER newest_llvm)
  message(WARNING "LLVM ${llvm_major} is newer than ${newest_llvm}, the last that clverdict was "
                  "tested with. Run the tests before you trust its verdicts.")
endif()
message(STATUS "Using LLVM ${llvm_major} and ${llvm_clang}")
