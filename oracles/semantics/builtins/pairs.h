// The commonest maths functions to more than double precision, as the sum of a pair of doubles, for
// several operands at once. They are many times as fast as those of long doubles.
#pragma once

#include "oracles/semantics/builtins/reference.h"

#include <stddef.h>

// The relative error of a result. tests/numeric/test_columns.c holds each function to it.
#define PAIRS_ERROR 0x1p-63

// Gives each `high`, the double nearest to the estimate, and `low`, the rest. An operand beyond the
// function's reach gets a NaN. `count` is a multiple of PAIRS_STEP.
enum { PAIRS_STEP = 16 };
typedef void PairFunction(const double *x, double *high, double *low, size_t count);

// NULL if the reference has none, or the processor lacks AVX2.
PairFunction *pairs_function(const Reference *reference);
