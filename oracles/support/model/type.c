// Scalars as numbers. A double holds every half and float, so it is the common ground of all three.
#include "oracles/support/model/type.h"

#include <math.h>
#include <string.h>

static double half_to_double(uint64_t bits) {
  uint64_t exponent = bits >> 10 & 31;
  uint64_t fraction = bits & 1023;
  double magnitude;
  if (exponent == 31)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent == 0)
    magnitude = (double)fraction * 0x1p-24;
  else
    magnitude = (double)((fraction + 1024) << exponent) * 0x1p-25;
  return bits & 0x8000 ? -magnitude : magnitude;
}

static uint64_t half_from_double(double number) {
  uint64_t sign = signbit(number) ? 0x8000 : 0;
  double magnitude = fabs(number);
  if (isnan(number))
    return sign | 0x7e00;
  if (magnitude >= 65520)
    return sign | 0x7c00;
  int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
  // The leading bit, and a carry out of the fraction, both land in the exponent field.
  uint64_t significand = (uint64_t)rint(ldexp(magnitude, 10 - exponent));
  return sign | (((uint64_t)(exponent + 14) << 10) + significand);
}

double scalar_to_double(Scalar scalar, uint64_t bits) {
  if (scalar == SCALAR_FLOAT) {
    uint32_t word = (uint32_t)bits;
    float number;
    memcpy(&number, &word, sizeof number);
    return number;
  }
  if (scalar == SCALAR_DOUBLE) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
  }
  if (scalar == SCALAR_HALF)
    return half_to_double(bits);
  return scalar_is_signed(scalar) ? (double)scalar_sign_extend(scalar, bits) : (double)bits;
}

uint64_t scalar_round(Scalar scalar, double number) {
  if (scalar == SCALAR_FLOAT) {
    float rounded = (float)number;
    uint32_t word;
    memcpy(&word, &rounded, sizeof word);
    return word;
  }
  if (scalar == SCALAR_HALF)
    return half_from_double(number);
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

const Type *type_of_scalar(Scalar scalar) {
  static const Field fields[] = {
#define X(constant, ...) {0, 1, SCALAR_##constant},
      SCALARS(X)
#undef X
  };
  static const Type types[] = {
#define X(constant, name, size, ...) {name, size, 1, false, &fields[SCALAR_##constant], 1},
      SCALARS(X)
#undef X
  };
  return &types[scalar];
}
