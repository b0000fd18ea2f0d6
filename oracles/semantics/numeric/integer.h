// Integers of every OpenCL type as one signed type that is wide enough for their sums.
#pragma once

#include "oracles/support/model/type.h"

typedef __int128 Wide;

static inline Wide wide_of(Scalar scalar, uint64_t bits) {
  return scalar_is_signed(scalar) ? (Wide)scalar_sign_extend(scalar, bits) : (Wide)bits;
}
static inline Wide wide_least(Scalar scalar) {
  return scalar_is_signed(scalar) ? -(Wide)scalar_sign_bit(scalar) : 0;
}
static inline Wide wide_greatest(Scalar scalar) {
  return scalar_mask(scalar) >> (scalar_is_signed(scalar) ? 1 : 0);
}
static inline Wide wide_clamp(Scalar scalar, Wide number) {
  Wide least = wide_least(scalar), greatest = wide_greatest(scalar);
  return number < least ? least : number > greatest ? greatest : number;
}
static inline uint64_t wide_wrap(Scalar scalar, Wide number) {
  return (uint64_t)number & scalar_mask(scalar);
}
