// What the oracle knows of one scalar: its exact bits, a range of floats, or nothing.
#pragma once

#include "oracles/support/model/type.h"

// A state is a set of these flags. With none, the value is exact.
enum {
  // Besides the other flags: a rounded product, which a later sum may still use unrounded. It says
  // nothing about this value's own bits. Under unsafe maths, any result of float arithmetic.
  VALUE_PRODUCT = 1,
  VALUE_RANGE = 2,   // Any float from `low` to `high`, with -0 below +0. The ends may be infinite.
  VALUE_NAN = 4,     // Alone, some NaN. With VALUE_RANGE, that range or some NaN.
  VALUE_UNKNOWN = 8, // Any bits, whatever the flags above say.
  VALUE_UNINITIALISED = 16, // With VALUE_UNKNOWN: and to depend on it is undefined.
  VALUE_POINTER = 32,       // With VALUE_UNKNOWN: an address, whose object the oracle still knows.
  VALUE_FLAGS = 63,
  // In memory each byte has a state, whose top two bits hold log2 of its scalar's size.
  VALUE_SIZE_SHIFT = 6,
};

// `low` and `high` are bits, zero-extended. In an exact value they are equal, and may spell a NaN.
typedef struct {
  uint64_t low, high;
  uint8_t state;
} Value;

static inline Value value_exact(uint64_t bits) {
  return (Value){bits, bits, 0};
}
static inline Value value_unknown(void) {
  return (Value){0, 0, VALUE_UNKNOWN};
}
static inline bool value_is_exact(Value value) {
  return !(value.state & ~VALUE_PRODUCT);
}

// Whether a correct driver may give `bits`. An exact float NaN allows any NaN. A range of an
// integer `scalar` is ordered as that integer; only channels of normalised images have such ranges.
bool value_allows(Value value, Scalar scalar, uint64_t bits);

typedef enum {
  SHARPNESS_EXACT,
  SHARPNESS_BOUNDED, // A finite range narrower than 2^-10 of its magnitude, or than 16 ULP.
  SHARPNESS_UNCHECKED,
  SHARPNESS_COUNT
} Sharpness;

// Some NaN counts as exact: no number passes for it.
Sharpness value_sharpness(Value value, Scalar scalar);
