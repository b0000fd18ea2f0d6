// Where drivers are installed, and which library each .icd file names.
#pragma once

#include "harness/execute/target.h"

// The .icd files and libraries that the ICD loader would use in this environment.
Strings icd_list_installed(Arena *arena);
// What to load for `icd`, which is an .icd file or a library. NULL if it cannot be read.
const char *icd_library(const char *icd, Arena *arena, Error *error);
// Whether `icd` is there, or is a library's bare name, which the dynamic linker looks for.
bool icd_exists(const char *icd, Error *error);
