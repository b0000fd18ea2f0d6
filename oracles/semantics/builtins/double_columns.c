// The rule of maths.c once more, for doubles. Away from a power of two, a bound is a whole number
// of ULPs from the nearest double, and depends only on which side of it the margin's end lies.
// A close call is settled by the estimate that maths.c uses, so the bounds are just the same.
#include "oracles/semantics/builtins/columns.h"

#include "oracles/semantics/builtins/pairs.h"
#include "oracles/semantics/builtins/rules.h"

enum { CHUNK = 128 };

// More than an estimate here and that of maths.c differ by, relative to the result.
#define CLOSE_CALL 0x1p-61

// The greatest power of two that is no larger than its magnitude.
static double power_below(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  bits &= scalar_infinity(SCALAR_DOUBLE);
  memcpy(&number, &bits, sizeof bits);
  return number;
}

// Far from both ends of the doubles, and not 1, where some results are prescribed.
static bool is_ordinary(double x) {
  return (fabs(x) >= 0x1p-900) & (fabs(x) <= 0x1p900) & (x != 1);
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
    long double result = is_ordinary(x[i]) && is_ordinary(y[i])
                             ? reference_estimate(reference, SCALAR_DOUBLE, x[i], y[i])
                             : 0;
    high[i] = (double)result;
    low[i] = (double)(result - high[i]);
  }
}

// As maths.c, for a result that is within an ULP of `nearest`.
static void settle_close_call(const Builtin *builtin, double x, double y, double nearest,
                              double *least, double *greatest) {
  long double exact = reference_estimate(builtin->reference, SCALAR_DOUBLE, x, y);
  long double margin =
      exact > 0 ? reference_margin(SCALAR_DOUBLE) : -reference_margin(SCALAR_DOUBLE);
  double ulps = builtin->accuracy.twice, ulp = power_below(nearest) * 0x1p-52;
  *least = nearest - ulp * (exact * (1 - margin) > nearest ? ulps - 1 : ulps);
  *greatest = nearest + ulp * (exact * (1 + margin) < nearest ? ulps - 1 : ulps);
}

// Whether the operand or its result is special, or the bounds could reach a power of two.
static bool is_left(double x, double result, double ulps) {
  double size = fabs(result), power = power_below(size);
  bool is_inner = fabs(size - 1.5 * power) < power * (0.5 - 2 * ulps * 0x1p-52);
  return !(is_inner & (size >= 0x1p-900) & (size <= 0x1p900) & is_ordinary(x));
}

// The ends that exact operands give. `y` is `x` if there is only one.
static void bound(const Builtin *builtin, const double *x, const double *y, double *restrict least,
                  double *restrict greatest, size_t count, uint8_t *restrict unsettled) {
  const double ulps = builtin->accuracy.twice;
  double high[CHUNK], low[CHUNK];
  uint8_t is_close[CHUNK];
  estimate(builtin->reference, x, y, high, low, count);
  for (size_t i = 0; i < count; i++) {
    double ulp = power_below(high[i]) * 0x1p-52,
           margin = fabs(high[i]) * reference_margin(SCALAR_DOUBLE);
    least[i] = high[i] - ulp * (low[i] > margin ? ulps - 1 : ulps);
    greatest[i] = high[i] + ulp * (low[i] < -margin ? ulps - 1 : ulps);
  }
  uint64_t any_left = 0; // Few are, and a loop that writes bytes is the slower.
  for (size_t i = 0; i < count; i++)
    any_left |= is_left(x[i], high[i], ulps) ? UINT64_MAX : 0;
  for (size_t i = 0; any_left && i < count; i++)
    unsettled[i] |= is_left(x[i], high[i], ulps);
  for (size_t i = 0; y != x && i < count; i++)
    unsettled[i] |= !is_ordinary(y[i]);
  for (size_t i = 0; i < count; i++) {
    double size = fabs(high[i]), margin = size * reference_margin(SCALAR_DOUBLE);
    is_close[i] = (fabs(fabs(low[i]) - margin) <= size * CLOSE_CALL) & !unsettled[i];
  }
  for (const uint8_t *call = is_close; (call = memchr(call, 1, count - (size_t)(call - is_close)));
       call++) {
    size_t i = (size_t)(call - is_close);
    settle_close_call(builtin, x[i], y[i], high[i], &least[i], &greatest[i]);
  }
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
    unsettled[i] |= !(is_ordinary(x[i]) & (x[i] > 0));
  }
}

static void evaluate_chunk(const BuiltinCall *call, Column x, Column y, ResultColumn result,
                           size_t first, size_t count, uint8_t *unsettled) {
  const double *x_low = (const double *)x.low + first, *x_high = (const double *)x.high + first;
  const double *y_low = (const double *)y.low + first, *y_high = (const double *)y.high + first;
  double *least = (double *)result.low + first, *greatest = (double *)result.high + first;
  if (call->builtin->values == rule_sqrt) {
    take_roots(x_low, least, count, unsettled);
    if (x_low == x_high)
      memcpy(greatest, least, count * sizeof *least);
    else
      take_roots(x_high, greatest, count, unsettled);
    return;
  }
  bound(call->builtin, x_low, y_low, least, greatest, count, unsettled);
  if (call->parameter_count == 1 && x.low != x.high)
    bound_ranges(call->builtin, x_low, x_high, least, greatest, count, unsettled);
  for (size_t i = 0; call->parameter_count == 2 && i < count; i++)
    unsettled[i] |= x_low[i] != x_high[i] || y_low[i] != y_high[i];
}

COLUMNS_FOR_AVX2 static void evaluate_chunk_in_avx2(const BuiltinCall *call, Column x, Column y,
                                                    ResultColumn result, size_t first, size_t count,
                                                    uint8_t *unsettled) {
  evaluate_chunk(call, x, y, result, first, count, unsettled);
}

void builtin_evaluate_double_columns(const BuiltinCall *call, const Column *inputs,
                                     const ResultColumn *outputs, size_t count,
                                     uint8_t *unsettled) {
  memset(unsettled, 0, count);
  for (unsigned i = 0, width = call->result.width; i < width; i++)
    for (size_t first = 0; first < count; first += CHUNK)
      (columns_have_avx2() ? evaluate_chunk_in_avx2 : evaluate_chunk)(
          call, inputs[i], inputs[(call->parameter_count - 1) * width + i], outputs[i], first,
          count - first < CHUNK ? count - first : CHUNK, unsettled + first);
}
