// Finds what a source uses that a driver's compiler need not have: clang's additions to OpenCL C.
#pragma once

#include "harness/execute/runner.h"

typedef struct {
  const char *name; // As the source spells it.
  // A tiny program that needs it and nothing else; NULL if each device has its own form of it.
  const char *probe;
  bool is_function;      // A compiler that lacks it names it.
  bool reaches_back_end; // A compiler may parse it, and yet have no code for it.
  const char *uses;      // A log of clang with an error at each of the first uses.
} Feature;

typedef LIST(Feature) Features;

// Only those that are left after preprocessing count.
Features features_used(const Workload *workload, const Profile *profile, Arena *arena);

// A kernel around `body`, after `declarations`. No -D option is likely to change its names.
const char *features_probe(const char *declarations, const char *body, Arena *arena);
// Runs such a kernel, with no declarations, on one work-item.
Observation features_run_probe(Runner *runner, const char *body, Arena *arena);
