// What some floats may give if they are combined in an order that is the driver's choice, as by a
// reduction or by atomics.
#pragma once

#include "oracles/semantics/numeric/span.h"

// Zeroed but for `scalar`, it has no terms.
typedef struct {
  Scalar scalar;
  size_t count;
  bool is_unknown;
  Span least, greatest;
  long double low, high, magnitude; // Sums of the terms' ends, and of their magnitudes.
  double unit; // A power of two that divides every term, or 0 if some term is a range.
  // Of all terms, of the magnitudes below 1, of those above, and of the odd parts of significands.
  long double product, shrinking, growing, digits;
} FloatTotal;

void total_include(FloatTotal *total, const FloatMode *mode, Value term);
// Each needs at least one term.
Value total_sum(const FloatTotal *total, const FloatMode *mode);
Value total_product(const FloatTotal *total, const FloatMode *mode);
Value total_extreme(const FloatTotal *total, const FloatMode *mode, bool is_greatest);
