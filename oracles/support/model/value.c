// Judging bits against a value. A range is an interval of ranks, which sets -0 below +0.
#include "oracles/support/model/value.h"

#include <math.h>

bool value_allows(Value value, Scalar scalar, uint64_t bits) {
  if (value.state & VALUE_UNKNOWN)
    return true;
  if (value_is_exact(value))
    return bits == value.low || (scalar_is_nan(scalar, bits) && scalar_is_nan(scalar, value.low));
  if (scalar_is_nan(scalar, bits))
    return value.state & VALUE_NAN;
  int64_t rank = scalar_rank(scalar, bits);
  return (value.state & VALUE_RANGE) && scalar_rank(scalar, value.low) <= rank &&
         rank <= scalar_rank(scalar, value.high);
}

Sharpness value_sharpness(Value value, Scalar scalar) {
  if (value.state & VALUE_UNKNOWN)
    return SHARPNESS_UNCHECKED;
  if (!(value.state & VALUE_RANGE))
    return SHARPNESS_EXACT;
  double low = scalar_to_double(scalar, value.low);
  double high = scalar_to_double(scalar, value.high);
  if ((value.state & VALUE_NAN) || !isfinite(low) || !isfinite(high))
    return SHARPNESS_UNCHECKED;
  uint64_t steps =
      (uint64_t)scalar_rank(scalar, value.high) - (uint64_t)scalar_rank(scalar, value.low);
  bool narrow = steps < 16 || high - low < 0x1p-10 * fmax(fabs(low), fabs(high));
  return narrow ? SHARPNESS_BOUNDED : SHARPNESS_UNCHECKED;
}
