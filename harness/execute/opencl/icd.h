// The OpenCL drivers of this machine.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

typedef struct {
  const char *name;    // An .icd file or a library.
  const char *library; // What to load; "" with an error.
  const char *error;   // Or NULL.
} Icd;

typedef LIST(Icd) Icds;

// One for each of `named`; or, if there are none, those that the ICD loader would use.
Icds icds_list(Strings named, Arena *arena);
bool icd_exists(const char *icd, Error *error);
// NULL if it cannot be read.
const char *icd_library(const char *icd, Arena *arena, Error *error);
