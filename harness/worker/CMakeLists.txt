# clverdict-worker. It is a part of the whole build, and also a project of its own, for a machine
# that has a driver and no LLVM: cmake -S harness/worker -B build-worker
cmake_minimum_required(VERSION 3.22)
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(is_alone TRUE)
  file(STRINGS ${root}/CMakeLists.txt whole REGEX "^project\\(")
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${whole}")
  project(clverdict-worker VERSION ${version} LANGUAGES C)
  include(${root}/harness/worker/settings.cmake)
endif()

# Beside this folder: what drives a driver's process, and the far end of the protocol.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(execute log machine scratch remote/intercom remote/main remote/messages remote/server
            remote/stream remote/wire opencl/icd opencl/inquiry opencl/launch opencl/layout
            opencl/question opencl/session opencl/watchdog)
set(support base/arena base/error base/file base/process model/expectation model/image
            model/module model/type model/value)
list(TRANSFORM execute REPLACE ".+" "${root}/harness/execute/\\0.c")
list(TRANSFORM support REPLACE ".+" "${root}/oracles/support/\\0.c")
add_executable(clverdict-worker ${sources} ${execute} ${support})

# It needs no library but the C library and the ICD loader. Of xxHash it takes only the header.
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
target_include_directories(clverdict-worker SYSTEM PRIVATE ${XXHASH_HEADERS})
target_compile_definitions(clverdict-worker PRIVATE XXH_INLINE_ALL _FILE_OFFSET_BITS=64)
target_link_libraries(clverdict-worker PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_options(clverdict-worker PRIVATE -Wl,--export-dynamic-symbol=pthread_create
                    -Wl,--export-dynamic-symbol=sigaction)

if(is_alone)
  include(GNUInstallDirs)
  install(TARGETS clverdict-worker)
  install(FILES ${root}/docs/clverdict-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${root}/LICENSE TYPE DOC RENAME copyright)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs OpenCL drivers for a clverdict on another machine")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "clverdict starts it through ssh, adb or a container. It needs no clang and no LLVM.")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS opencl-icd)
  if(CMAKE_CROSSCOMPILING)
    # dpkg can read neither another architecture's libraries nor its name from this machine.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine OUTPUT_VARIABLE triple
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    execute_process(COMMAND dpkg-architecture -t${triple} -qDEB_HOST_ARCH ERROR_QUIET
                    OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS OFF)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34), ocl-icd-libopencl1 | libopencl1")
  endif()
  include(CPack)
endif()
