// The rule of maths.c once more, for doubles. Away from a power of two, a bound is a whole number
// of ULPs from the nearest double, and depends only on which side of it the margin's end lies.
// Work-items for which that is a close call are left, so the bounds are just those of maths.c.
#include "oracles/semantics/builtins/columns.h"

#include "oracles/semantics/builtins/pairs.h"
#include "oracles/semantics/builtins/rules.h"

enum { CHUNK = 128 };

// More than an estimate here and that of maths.c differ by, relative to the result.
#define CLOSE_CALL 0x1p-60

// The greatest power of two that is no larger than its magnitude.
static double power_below(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  bits &= scalar_infinity(SCALAR_DOUBLE);
  memcpy(&number, &bits, sizeof bits);
  return number;
}

// 0 if it is far from both ends of the doubles, and not 1, where some results are prescribed. Flags
// that are doubles let the compiler vectorise a loop over doubles with SSE2 alone.
static double oddness(double x) {
  double is_small = fabs(x) >= 0x1p-900 ? 0 : 1, is_large = fabs(x) <= 0x1p900 ? 0 : 1,
         is_one = x == 1 ? 1 : 0;
  return is_small + is_large + is_one;
}

bool builtin_has_double_columns(const BuiltinCall *call, const FloatMode *mode) {
  const Builtin *builtin = call->builtin;
  for (size_t i = 0; i < call->parameter_count; i++)
    if (call->parameters[i].scalar != SCALAR_DOUBLE || call->parameters[i].is_pointer)
      return false;
  if (mode->unsafe)
    return false;
  if (builtin->values == rule_sqrt)
    return mode->twice.round_to_nearest;
  return builtin->spans == rule_maths && (builtin->reference->long1 || builtin->reference->long2) &&
         builtin->accuracy.twice >= 1 && builtin->accuracy.twice == floor(builtin->accuracy.twice);
}

static void estimate(const Reference *reference, const double *x, const double *y, double *high,
                     double *low, size_t count) {
  PairFunction *function = pairs_function(reference);
  if (function) {
    function(x, high, low, count);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    long double result = oddness(x[i]) + oddness(y[i]) == 0
                             ? reference_estimate(reference, SCALAR_DOUBLE, x[i], y[i])
                             : 0;
    high[i] = (double)result;
    low[i] = (double)(result - high[i]);
  }
}

// The ends that exact operands give. `y` is `x` if there is only one.
static void bound(const Builtin *builtin, const double *x, const double *y, double *restrict least,
                  double *restrict greatest, size_t count, uint8_t *restrict unsettled) {
  const double ulps = builtin->accuracy.twice;
  double high[CHUNK], low[CHUNK], is_left[CHUNK];
  estimate(builtin->reference, x, y, high, low, count);
  for (size_t i = 0; i < count; i++) {
    double size = fabs(high[i]), power = power_below(size), ulp = power * 0x1p-52;
    double margin = size * reference_margin(SCALAR_DOUBLE);
    least[i] = high[i] - ulp * (low[i] > margin ? ulps - 1 : ulps);
    greatest[i] = high[i] + ulp * (low[i] < -margin ? ulps - 1 : ulps);
    double is_close = fabs(fabs(low[i]) - margin) > size * CLOSE_CALL ? 0 : 1;
    double is_at_edge = fabs(size - 1.5 * power) < 0.5 * power - 2 * ulps * ulp ? 0 : 1;
    is_left[i] = is_close + is_at_edge + oddness(high[i]) + oddness(x[i]) + oddness(y[i]);
  }
  for (size_t i = 0; i < count; i++)
    unsettled[i] |= (int32_t)is_left[i] != 0;
}

// Whether maths.c looks only at the ends of the range.
static bool has_no_landmark(Shape shape, double low, double high) {
  if (!(low <= high) || (low < 0) != (high < 0) || (fabs(low) < 1) != (fabs(high) < 1))
    return false;
  double slack = fabs(low) * 0x1p-48;
  return shape == SHAPE_PLAIN ||
         (shape <= SHAPE_TANGENT && floor(low * M_2_PI - slack) == floor(high * M_2_PI + slack));
}

// Adds the results at the high ends of `x`.
static void bound_ranges(const Builtin *builtin, const double *lows, const double *highs,
                         double *least, double *greatest, size_t count, uint8_t *unsettled) {
  double first[CHUNK], last[CHUNK];
  bound(builtin, highs, highs, first, last, count, unsettled);
  for (size_t i = 0; i < count; i++) {

    unsettled[i] |= (first[i] < 0) != (least[i] < 0) ||
                    (lows[i] != highs[i] && !has_no_landmark(builtin->shape, lows[i], highs[i]));
    least[i] = first[i] < least[i] ? first[i] : least[i];
    greatest[i] = last[i] > greatest[i] ? last[i] : greatest[i];
  }
}

static void take_roots(const double *x, double *restrict roots, size_t count,
                       uint8_t *restrict unsettled) {
  for (size_t i = 0; i < count; i++) {
    roots[i] = sqrt(fabs(x[i]));
    unsettled[i] |= (int32_t)(oddness(x[i]) + (x[i] > 0 ? 0.0 : 1.0)) != 0;
  }
}

static void evaluate_chunk(const BuiltinCall *call, Column x, Column y, ResultColumn result,
                           size_t first, size_t count, uint8_t *unsettled) {
  const double *x_low = (const double *)x.low + first, *x_high = (const double *)x.high + first;
  const double *y_low = (const double *)y.low + first, *y_high = (const double *)y.high + first;
  double *least = (double *)result.low + first, *greatest = (double *)result.high + first;
  if (call->builtin->values == rule_sqrt) {
    take_roots(x_low, least, count, unsettled);
    take_roots(x_high, greatest, count, unsettled);
    return;
  }
  bound(call->builtin, x_low, y_low, least, greatest, count, unsettled);
  if (call->parameter_count == 1 && x.low != x.high)
    bound_ranges(call->builtin, x_low, x_high, least, greatest, count, unsettled);
  for (size_t i = 0; call->parameter_count == 2 && i < count; i++)
    unsettled[i] |= x_low[i] != x_high[i] || y_low[i] != y_high[i];
}

void builtin_evaluate_double_columns(const BuiltinCall *call, const Column *inputs,
                                     const ResultColumn *outputs, size_t count,
                                     uint8_t *unsettled) {
  memset(unsettled, 0, count);
  for (unsigned i = 0, width = call->result.width; i < width; i++)
    for (size_t first = 0; first < count; first += CHUNK)
      evaluate_chunk(call, inputs[i], inputs[(call->parameter_count - 1) * width + i], outputs[i],
                     first, count - first < CHUNK ? count - first : CHUNK, unsettled + first);
}
