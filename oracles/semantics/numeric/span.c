// Rounding, ULPs, and the latitude that a FloatMode gives to operands and results.
#include "oracles/semantics/numeric/span.h"

#include "oracles/support/base/arena.h"

#include <string.h>

double float_step(Scalar scalar, double number, int steps) {
  int64_t top = (int64_t)scalar_infinity(scalar);
  int64_t rank = scalar_rank(scalar, scalar_round(scalar, number)) + steps;
  rank = rank > top ? top : rank < ~top ? ~top : rank;
  return scalar_to_double(scalar, scalar_of_rank(scalar, rank));
}

static double round_to_nearest(Scalar scalar, long double number) {
  if (scalar == SCALAR_FLOAT)
    return (float)number;
  double nearest = (double)number;
  if (scalar == SCALAR_DOUBLE)
    return nearest;
  // Moving an inexact double to its odd neighbour keeps a second rounding from meeting a false tie.
  if (nearest != number && !(scalar_round(SCALAR_DOUBLE, nearest) & 1))
    nearest = float_step(SCALAR_DOUBLE, nearest, nearest < number ? 1 : -1);
  return scalar_to_double(scalar, scalar_round(scalar, nearest));
}

double float_round(Scalar scalar, long double number, Rounding rounding) {
  if (isnan(number))
    return NAN;
  double nearest = round_to_nearest(scalar, number);
  if (rounding == ROUNDING_ZERO)
    rounding = number < 0 ? ROUNDING_UP : ROUNDING_DOWN;
  if (rounding == ROUNDING_UP && nearest < number)
    return float_step(scalar, nearest, 1);
  if (rounding == ROUNDING_DOWN && nearest > number)
    return float_step(scalar, nearest, -1);
  return nearest;
}

double float_ulp(Scalar scalar, long double number) {
  const FloatFormat *format = float_format(scalar);
  double power = fabs((double)number);
  if (power < format->least_normal)
    return format->least;
  if (power > format->greatest)
    power = format->greatest;
  uint64_t bits;
  memcpy(&bits, &power, sizeof bits);
  bits &= scalar_infinity(SCALAR_DOUBLE);
  memcpy(&power, &bits, sizeof bits);
  return power * format->epsilon;
}

Span span_of(Scalar scalar, Value value) {
  Span span = SPAN_EMPTY;
  span.nan = value.state & VALUE_NAN;
  if (value.state & VALUE_RANGE) {
    span.low = scalar_to_double(scalar, value.low);
    span.high = scalar_to_double(scalar, value.high);
  } else if (!span.nan) {
    span_include(&span, scalar_to_double(scalar, value.low));
  }
  return span;
}

Value span_to_value(Scalar scalar, Span span) {
  if (!span_has_numbers(span)) {
    uint64_t quiet_nan = scalar_round(scalar, NAN);
    return (Value){quiet_nan, quiet_nan, VALUE_NAN};
  }
  Value value = {scalar_round(scalar, span.low), scalar_round(scalar, span.high), 0};
  if (span.nan)
    value.state = VALUE_RANGE | VALUE_NAN;
  else if (value.low != value.high)
    value.state = VALUE_RANGE;
  return value;
}

// OpenCL C, "Edge Case Behavior in Flush to Zero Mode": a subnormal may stay, or become a zero of
// either sign. OpenCL API, "Optimization Options" and "OpenCL Embedded Profile": the rest.
static bool apply_latitude(const FloatMode *mode, Scalar scalar, Span *span) {
  FloatSupport support = float_mode_support(mode, scalar);
  if ((mode->finite_only || mode->unsafe || !support.infinities) && !span_is_finite(*span))
    return false;
  if (!span_has_numbers(*span) || span_least_magnitude(*span) >= float_format(scalar)->least_normal)
    return true;
  bool flushes = (!support.subnormals || mode->unsafe) && span_greatest_magnitude(*span) > 0;
  if (flushes || (mode->no_signed_zeros && span_holds(*span, 0)))
    span_include_zeros(span);
  return true;
}

bool span_operand(const FloatMode *mode, Scalar scalar, Value value, Span *span) {
  if (value.state & VALUE_UNKNOWN)
    return false;
  *span = span_of(scalar, value);
  // Half arithmetic may be done in float (the note under the table of half ULPs), and unsafe maths
  // may fold an operation into its user: either way the user can see an unrounded result.
  if ((value.state & VALUE_PRODUCT) && (scalar == SCALAR_HALF || mode->unsafe))
    *span = span_widen(scalar, *span, 1);
  return apply_latitude(mode, scalar, span);
}

Value span_result(const FloatMode *mode, Scalar scalar, Span span) {
  if (!apply_latitude(mode, scalar, &span))
    return value_unknown();
  if (mode->embedded && scalar == SCALAR_FLOAT && span.high == 0)
    span.high = 0.0; // "Zero results may always be positive 0.0."
  return span_to_value(scalar, span);
}

Span span_widen(Scalar scalar, Span span, int steps) {
  if (span_has_numbers(span)) {
    span.low = float_step(scalar, span.low, -steps);
    span.high = float_step(scalar, span.high, steps);
  }
  return span;
}

// The greatest float that is at most `bound`. Past the last finite float comes infinity, which
// stands for the power of two that would follow ("Result overflow within the specified ULP error").
static double last_float_within(Scalar scalar, long double bound) {
  double greatest = float_format(scalar)->greatest;
  if (bound < greatest) {
    double last = float_round(scalar, bound, ROUNDING_DOWN);
    return last == 0 ? 0.0 : last;
  }
  return bound >= (long double)greatest + float_ulp(scalar, greatest) ? INFINITY : greatest;
}

// The ULP doubles at a power of two, so a negative result just past one reaches further up than
// `high` itself does.
static double last_float_within_ulps(Scalar scalar, long double low, long double high,
                                     double ulps) {
  if (isinf(high))
    return (double)high;
  long double error = (long double)ulps * float_ulp(scalar, high);
  if (high < 0 && low < high)
    error = (long double)ulps * float_ulp(scalar, low > high - error ? low : high - error);
  return last_float_within(scalar, high + error);
}

Span span_within_ulps(Scalar scalar, long double low, long double high, double ulps) {
  return (Span){-last_float_within_ulps(scalar, -high, -low, ulps),
                last_float_within_ulps(scalar, low, high, ulps), false};
}

Span span_within_error(Scalar scalar, long double low, long double high, long double error) {
  Span span = {-last_float_within(scalar, error - low), last_float_within(scalar, high + error),
               false};
  span_include(&span, float_round(scalar, low, ROUNDING_NEAREST));
  span_include(&span, float_round(scalar, high, ROUNDING_NEAREST));
  return span;
}

static bool is_below(double a, double b) {
  return a < b || (a == b && signbit(a) && !signbit(b));
}

size_t span_points(Scalar scalar, Span span, double points[SPAN_MAX_POINTS]) {
  size_t count = 0;
  if (span.nan)
    points[count++] = NAN;
  if (!span_has_numbers(span))
    return count;
  points[count++] = span.low;
  if (!is_below(span.low, span.high))
    return count;
  double greatest = float_format(scalar)->greatest;
  const double landmarks[] = {-greatest, -1, -0.0, 0.0, 1, greatest};
  for (size_t i = 0; i < COUNT_OF(landmarks); i++)
    if (is_below(span.low, landmarks[i]) && is_below(landmarks[i], span.high))
      points[count++] = landmarks[i];
  points[count++] = span.high;
  return count;
}
