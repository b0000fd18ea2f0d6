// A suspect is a failure that has been seen once, and is not yet a finding.
#pragma once

#include "harness/judge/attempt.h"

typedef struct {
  PreparedTest test; // What the driver ran. Without a kernel, for a failure of the build.
  const Observation *observation;
  // What wrong results have in common, if the caller knows better than the storing statement,
  // such as the name of a built-in. It holds across kernels and files. May be NULL.
  const char *cause;
  // The kernel is one of many generated ones, so all its wrong results are one finding.
  bool is_throwaway;
  bool is_of_endless_run; // And of the failures that one switch pinpoints, only a few are findings.
  bool is_surplus;        // So many such have failed that this one is only counted.
  bool needs_division;    // As division_is_needed() has shown.
  // An application saw it, beyond doubt, so it is a finding even if it does not show again.
  bool is_proven;
  const char *repairs; // As in Finding. May be NULL.
} Suspect;
