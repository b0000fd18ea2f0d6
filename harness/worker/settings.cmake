# What the whole build shares with a build of the worker alone.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1") # Assertions stay on: a wrong verdict is worse than a stop.

# The oracle's own arithmetic must round exactly where its source says so.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off -fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300
                        CLVERDICT_VERSION="${PROJECT_VERSION}")
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
include_directories(${root})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clverdict project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
