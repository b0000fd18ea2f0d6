// How grave a failure is: how firmly the specification forbids it, and how far off its values are.
#pragma once

#include "harness/judge/attempt.h"

// GROUND_REQUIRED unless this very failure rests on a rule that is less firm. That the case leaned
// on such a rule somewhere else does not count.
Ground gravity_ground(const PreparedTest *test, const Observation *failure);

// A line on why a maintainer may dispute a failure with this ground; "" for GROUND_REQUIRED.
const char *gravity_doubt(Ground ground);

typedef enum {
  VALUE_IS_NO_FLOAT,
  VALUE_HAS_OTHER_ZERO,
  VALUE_IS_INACCURATE,
  VALUE_IS_FAR
} Wrongness;

// The worst among the first FAILURE_MISMATCHES of `count`.
Wrongness gravity_wrongness(const Mismatch *mismatches, size_t count);
// How many representable floats lie from the allowed range to the actual value; 0 for an integer,
// and INFINITY where one of the two is a NaN.
double gravity_ulps(const Mismatch *mismatch);

// Of all the wrong values in the first argument that has any.
typedef struct {
  size_t checked;  // The values that could have been wrong; 0 if nothing is known.
  double ulps;     // The largest, as gravity_ulps().
  double relative; // The largest error, as a part of the largest value that is expected there.
} Deviation;

Deviation gravity_deviation(const PreparedTest *test, const Observation *failure);
// Such as "3 of 64 values are wrong, up to 2 ULP beyond what is allowed"; or "".
const char *gravity_describe(Deviation deviation, size_t wrong_count, Arena *arena);
