cmake_minimum_required(VERSION 3.25)
project(clverdict VERSION 0.1.0 LANGUAGES C)

include(harness/worker/settings.cmake)
option(CLVERDICT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CLVERDICT_LIBFUZZER "Also build tests/fuzz_parsers; needs clang" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CLVERDICT_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CLVERDICT_LIBFUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_path(SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)
include_directories(SYSTEM ${SPIRV_HEADERS})
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
include(oracles/compiler/llvm/llvm.cmake)

# embed_files(TARGET TABLE FOLDER PATTERN...) compiles the files under FOLDER that match a PATTERN
# into TARGET, as `const EmbeddedFile TABLE[]` (see oracles/support/base/embedded.h).
function(embed_files target table folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
  set(code "#include \"oracles/support/base/embedded.h\"\nconst EmbeddedFile ${table}[] = {\n")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} bytes HEX)
    file(SIZE ${folder}/${name} size)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    string(APPEND code "{\"${name}\", \"${bytes}\", ${size}},\n")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/embedded/${table}.c)
  file(CONFIGURE OUTPUT ${output} CONTENT "${code}{0}};\n" @ONLY)
  target_sources(${target} PRIVATE ${output})
endfunction()

enable_testing()
add_subdirectory(oracles)
add_subdirectory(fuzz)
add_subdirectory(harness)
add_subdirectory(tests)

# The program finds its worker, layer and mutator in its own folder, so bin/ gets only a link.
include(GNUInstallDirs)
set(home ${CMAKE_INSTALL_LIBEXECDIR}/clverdict)
install(TARGETS clverdict clverdict-worker clverdict-layer clverdict-afl DESTINATION ${home})
file(RELATIVE_PATH link /${CMAKE_INSTALL_BINDIR} /${home}/clverdict)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ${link} ${PROJECT_BINARY_DIR}/link/clverdict SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/link/clverdict TYPE BIN)
install(PROGRAMS harness/commands/slurm/clverdict-slurm TYPE BIN)
install(FILES docs/clverdict.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES harness/commands/completion.bash RENAME clverdict
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# The manual keeps the checkout's layout, for its links.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.1 EXCLUDE)
install(DIRECTORY seeds/bugs DESTINATION ${CMAKE_INSTALL_DOCDIR}/seeds)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Differential fuzzer and conformance harness for OpenCL")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs OpenCL kernels on every driver at once, and says which driver is wrong.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${llvm_major})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "mesa-opencl-icd, intel-opencl-icd, intel-ocloc, oclgrind, cvise, afl++, spirv-tools")
include(CPack)
