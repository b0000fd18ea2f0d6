// The values that a test's author expects in a buffer or an image, and how closely.
#pragma once

#include "oracles/support/model/expectation.h"

typedef struct {
  size_t argument;
  Scalar scalar;
  bool skips_fourth; // The elements are 3-vectors, whose fourth lane is padding.
  const uint8_t *bytes;
  size_t size;
  double tolerance;      // A difference,
  bool tolerance_in_ulp; // or a number of representable floats.
} Expected;

// The values that pass for the scalar at byte `offset`. Ranges of integers are ordered as such.
// The two zeros pass for each other, as do all NaNs.
Value expected_value(const Expected *expected, size_t offset);

// Counts the scalars of `actual` that fail, and describes the first.
size_t expected_compare(const Expected *expected, const uint8_t *actual, Mismatch *first);

// Counts the scalars for which `output` allows nothing that would pass, and describes the first:
// its `expected` is what `output` allows, its `actual` what the author wrote.
size_t expected_conflicts(const Expected *expected, const Output *output, Mismatch *first);

// Counts the scalars for which `output` allows anything, although the author expects a value.
size_t expected_unknowns(const Expected *expected, const Output *output);

// The oracle's output for the same argument. One that a kernel cannot write keeps its contents.
Output expected_output(const Expected *expected, const Case *input, const Expectation *expectation);
