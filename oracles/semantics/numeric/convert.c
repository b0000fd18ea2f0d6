// Conversions between scalars (OpenCL C, "Explicit Conversions"). All are correctly rounded and
// monotonic, so the ends of a range convert to the ends of the result.
#include "oracles/semantics/numeric/integer.h"
#include "oracles/semantics/numeric/span.h"

static double round_to_integer(double number, Rounding rounding) {
  switch (rounding) {
  case ROUNDING_NEAREST: return rint(number);
  case ROUNDING_UP: return ceil(number);
  case ROUNDING_DOWN: return floor(number);
  default: return trunc(number);
  }
}

static Value float_to_integer(Scalar to, Span span, Rounding rounding, bool saturate) {
  if (span.nan && !saturate)
    return value_unknown();
  if (span.nan)
    span_include(&span, 0);
  Wide ends[2];
  for (size_t i = 0; i < 2; i++) {
    double number = round_to_integer(i ? span.high : span.low, rounding);
    ends[i] = (Wide)(number > 0x1p65 ? 0x1p65 : number < -0x1p65 ? -0x1p65 : number);
    if (!saturate && wide_clamp(to, ends[i]) != ends[i])
      return value_unknown();
    ends[i] = wide_clamp(to, ends[i]);
  }
  return ends[0] == ends[1] ? value_exact(wide_wrap(to, ends[0])) : value_unknown();
}

static Value float_to_float(const FloatMode *mode, Scalar to, Span span, Rounding rounding) {
  if (span_has_numbers(span)) {
    bool flushes = !float_mode_support(mode, to).subnormals && span_greatest_magnitude(span) > 0 &&
                   span_least_magnitude(span) < float_format(to)->least_normal;
    span.low = float_round(to, span.low, rounding);
    span.high = float_round(to, span.high, rounding);
    if (flushes)
      span_include_zeros(&span);
  }
  return span_result(mode, to, span);
}

Value value_convert(const FloatMode *mode, Scalar to, Scalar from, Value a, Rounding rounding,
                    bool saturate) {
  if (a.state & VALUE_UNKNOWN)
    return value_unknown();
  if (!scalar_is_float(from) && !value_is_exact(a))
    return value_unknown();
  if (!scalar_is_float(from) && !scalar_is_float(to)) {
    Wide number = wide_of(from, a.low);
    return value_exact(wide_wrap(to, saturate ? wide_clamp(to, number) : number));
  }
  // Even a device without infinities and NaN has to convert them.
  FloatMode converting = *mode;
  converting.half.infinities = converting.single.infinities = converting.twice.infinities = true;
  if (rounding == ROUNDING_DEFAULT && scalar_is_float(to))
    rounding = float_mode_support(mode, to).round_to_nearest ? ROUNDING_NEAREST : ROUNDING_ZERO;
  if (!scalar_is_float(from)) {
    long double number =
        scalar_is_signed(from) ? (long double)scalar_sign_extend(from, a.low) : (long double)a.low;
    double rounded = float_round(to, number, rounding);
    return span_result(&converting, to, (Span){rounded, rounded, false});
  }
  Span span;
  if (!span_operand(&converting, from, a, &span))
    return value_unknown();
  if (!scalar_is_float(to))
    return float_to_integer(to, span, rounding, saturate);
  // Unsafe maths may drop a narrowing that is widened again, or move it across arithmetic.
  Value result = float_to_float(&converting, to, span, rounding);
  if (!(result.state & VALUE_UNKNOWN) && (mode->unsafe || to == from))
    result.state |= (a.state & VALUE_PRODUCT) | (to < from ? VALUE_PRODUCT : 0);
  return result;
}
