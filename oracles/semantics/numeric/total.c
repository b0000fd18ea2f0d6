// A total is exact if no partial result can be rounded, whatever the order. Otherwise each step may
// add one rounding of the largest partial result.
#include "oracles/semantics/numeric/total.h"

static double lowest_bit(double number) {
  int exponent;
  uint64_t significand = (uint64_t)ldexp(frexp(fabs(number), &exponent), 53);
  return significand ? ldexp(1, exponent - 53 + __builtin_ctzll(significand)) : INFINITY;
}

void total_include(FloatTotal *total, const FloatMode *mode, Value term) {
  Span span;
  if (!span_operand(mode, total->scalar, term, &span) || span.nan) {
    total->is_unknown = true;
    return;
  }
  if (!total->count++) {
    total->least = total->greatest = span;
    total->unit = INFINITY;
    total->product = total->shrinking = total->growing = total->digits = 1;
  }
  total->least =
      (Span){fmin(total->least.low, span.low), fmin(total->least.high, span.high), false};
  total->greatest =
      (Span){fmax(total->greatest.low, span.low), fmax(total->greatest.high, span.high), false};
  double magnitude = span_greatest_magnitude(span);
  double unit =
      term.state || !span_is_finite(span) || span.low != span.high ? 0 : lowest_bit(span.low);
  total->low += span.low;
  total->high += span.high;
  total->magnitude += magnitude;
  total->unit = fmin(total->unit, unit);
  total->product *= span.low;
  total->shrinking *= magnitude > 0 ? fmin(magnitude, 1) : 1;
  total->growing *= fmax(magnitude, 1);
  total->digits *= unit > 0 ? fmax(magnitude / unit, 1) : 1;
}

static Value result(const FloatTotal *total, const FloatMode *mode, Span span) {
  if (total->is_unknown)
    return value_unknown();
  if (span.low == 0 || span.high == 0)
    span_include_zeros(&span);
  return span_result(mode, total->scalar, span);
}

Value total_extreme(const FloatTotal *total, const FloatMode *mode, bool is_greatest) {
  return result(total, mode, is_greatest ? total->greatest : total->least);
}

Value total_sum(const FloatTotal *total, const FloatMode *mode) {
  const FloatFormat *format = float_format(total->scalar);
  long double relative = (long double)total->count * format->epsilon;
  if (total->count < 2)
    return result(total, mode, total->least);
  if (total->magnitude > format->greatest / 2 || relative > 0.5)
    return value_unknown();
  if (total->unit >= format->least_normal && total->magnitude * format->epsilon <= total->unit)
    return result(total, mode, (Span){(double)total->low, (double)total->low, false});
  // A step may also flush a subnormal.
  long double error =
      2 * (relative * total->magnitude + (long double)total->count * format->least_normal);
  return result(total, mode, span_within_error(total->scalar, total->low, total->high, error));
}

Value total_product(const FloatTotal *total, const FloatMode *mode) {
  const FloatFormat *format = float_format(total->scalar);
  long double relative = (long double)total->count * format->epsilon, product = total->product;
  if (total->count < 2)
    return result(total, mode, total->least);
  if (total->unit == 0 || total->growing > format->greatest / 2 ||
      total->shrinking < 2 * format->least_normal || relative > 0.25)
    return value_unknown();
  if (product == 0 || total->digits * format->epsilon <= 1)
    return result(total, mode, (Span){(double)product, (double)product, false});
  return result(total, mode,
                span_within_error(total->scalar, product, product, 2 * relative * fabsl(product)));
}
