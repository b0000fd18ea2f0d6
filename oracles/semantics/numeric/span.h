// A set of floats as numbers: the working form of a Value. Every float rule reads its operands into
// spans, evaluates at the few points where an extreme can lie, and turns the hull back into a
// Value. The way in and the way out apply the latitude of the FloatMode, so no rule has to.
#pragma once

#include "oracles/semantics/numeric/arithmetic.h"

#include <math.h>

typedef struct {
  int precision; // In bits, the leading one included.
  double epsilon, least, least_normal, greatest;
} FloatFormat;

static inline const FloatFormat *float_format(Scalar scalar) {
  static const FloatFormat formats[] = {
      {11, 0x1p-10, 0x1p-24, 0x1p-14, 0x1.ffcp15},
      {24, 0x1p-23, 0x1p-149, 0x1p-126, 0x1.fffffep127},
      {53, 0x1p-52, 0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023},
  };
  return &formats[scalar - SCALAR_HALF];
}

// `number` as a half, float or double. The default rounding is to nearest.
double float_round(Scalar scalar, long double number, Rounding rounding);
// The float `steps` ranks above `number`, stopping at the infinities.
double float_step(Scalar scalar, double number, int steps);
// The gap between floats around `number`: at a power of two, the wider one.
double float_ulp(Scalar scalar, long double number);

// The floats from `low` to `high`, with -0 below +0. It has no numbers if `low` is above `high`.
typedef struct {
  double low, high;
  bool nan;
} Span;

#define SPAN_EMPTY ((Span){INFINITY, -INFINITY, false})

static inline bool span_has_numbers(Span span) {
  return span.low <= span.high;
}
// Zeros of both signs count as one number.
static inline bool span_is_one_number(Span span) {
  return span.low == span.high;
}
static inline bool span_is_finite(Span span) {
  return !span.nan && isfinite(span.low) && isfinite(span.high);
}
static inline bool span_holds(Span span, double number) {
  return span.low <= number && number <= span.high;
}
static inline double span_greatest_magnitude(Span span) {
  return -span.low > span.high ? fabs(span.low) : fabs(span.high);
}
static inline double span_least_magnitude(Span span) {
  return span.low > 0 ? span.low : span.high < 0 ? -span.high : 0;
}

static inline void span_include(Span *span, double number) {
  span->nan |= isnan(number) != 0;
  if (number < span->low || (number == span->low && signbit(number)))
    span->low = number;
  if (number > span->high || (number == span->high && !signbit(number)))
    span->high = number;
}
static inline void span_include_zeros(Span *span) {
  span_include(span, -0.0);
  span_include(span, 0.0);
}
static inline void span_join(Span *span, Span other) {
  span->nan |= other.nan;
  if (span_has_numbers(other)) {
    span_include(span, other.low);
    span_include(span, other.high);
  }
}

// What a value that is not unknown holds, and back again, with no latitude.
Span span_of(Scalar scalar, Value value);
Value span_to_value(Scalar scalar, Span span);

// What an operation may see of `value`. False if its result is then unknown.
bool span_operand(const FloatMode *mode, Scalar scalar, Value value, Span *span);
// What an operation that computed `span` may deliver.
Value span_result(const FloatMode *mode, Scalar scalar, Span span);

Span span_widen(Scalar scalar, Span span, int steps);
// The floats within `ulps` of some real number from `low` to `high`, or that it rounds to.
Span span_within_ulps(Scalar scalar, long double low, long double high, double ulps);
// The same for an absolute error.
Span span_within_error(Scalar scalar, long double low, long double high, long double error);

// The ends of a span, and what it holds of NaN, the zeros, the ones and the greatest finite
// numbers: between two of these, most functions are monotonic and have no special case.
enum { SPAN_MAX_POINTS = 9 };
size_t span_points(Scalar scalar, Span span, double points[SPAN_MAX_POINTS]);
