cmake_minimum_required(VERSION 3.25)
project(clverdict VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CLVERDICT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1") # Assertions stay on: a wrong verdict is worse than a stop.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The oracle's own arithmetic must round exactly where its source says so.
add_compile_options(-Wall -Wextra -Wconversion -Werror -ffp-contract=off
                    -fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300
                        CLVERDICT_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
if(CLVERDICT_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# embed_files(TARGET TABLE FOLDER PATTERN...) compiles the files under FOLDER that match a PATTERN
# into TARGET, as `const EmbeddedFile TABLE[]` (see oracles/base/embedded.h).
function(embed_files target table folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
  set(code "#include \"oracles/base/embedded.h\"\nconst EmbeddedFile ${table}[] = {\n")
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

# TEMPORARY: until every declared module exists, a missing function stops only those who call it.
add_link_options(-rdynamic LINKER:--unresolved-symbols=ignore-all LINKER:-z,lazy)

enable_testing()
foreach(part oracles fuzz harness tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
