// Looks into a driver's compiler: which of LLVM's passes makes a test fail, and what IR it has.
#pragma once

#include "harness/judge/attempt.h"

typedef enum {
  BISECTION_IMPOSSIBLE, // The driver does not allow it, the results made no sense, or it was
                        // cancelled.
  BISECTION_FINDS_PASS,
  BISECTION_FINDS_NONE, // It fails with every pass skipped that can be.
} Bisection;

// `*pass` becomes the first pass with which the test shows `symptom`. `cancel` may be NULL.
Bisection bisect_passes(const PreparedTest *test, Symptom symptom, const atomic_bool *cancel,
                        Arena *arena, const char **pass);

// Runs the test with the driver's dump turned on, and puts the files in `folder`. Gives their
// names.
Strings bisect_dump_ir(const PreparedTest *test, const char *folder, const atomic_bool *cancel,
                       Arena *arena);
