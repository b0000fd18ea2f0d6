// The maths functions that have an error bound (OpenCL C, "Relative Error as ULPs" and "Edge Case
// Behavior"). The infinitely precise results over a box of operands have their extremes at its
// corners, at the landmarks of span_points, or where the function's Shape says.
#include "oracles/semantics/builtins/reference.h"
#include "oracles/semantics/builtins/rules.h"

// Infinitely precise results. No infinity stands for "none": x87 takes a slow path for each.
typedef struct {
  long double low, high;
  bool has_numbers, nan;
} Reals;

static void include(Reals *reals, long double number) {
  if (isnan(number)) {
    reals->nan = true;
    return;
  }
  reals->low = reals->has_numbers && reals->low < number ? reals->low : number;
  reals->high = reals->has_numbers && reals->high > number ? reals->high : number;
  reals->has_numbers = true;
}

static double maths_ulps(const Builtin *builtin, const FloatMode *mode, Scalar scalar) {
  const Accuracy *accuracy = &builtin->accuracy;
  if (scalar == SCALAR_HALF)
    return mode->embedded ? accuracy->embedded_half : accuracy->half;
  if (scalar == SCALAR_DOUBLE)
    return accuracy->twice;
  return mode->embedded ? accuracy->embedded : accuracy->single;
}

// Adds the peaks and poles of a periodic function: they lie at multiples of a quarter turn.
static void include_quarter_turns(Reals *reals, Shape shape, Span x) {
  bool in_half_turns = shape >= SHAPE_SINE_PI;
  Shape wave = in_half_turns ? shape - (SHAPE_SINE_PI - SHAPE_SINE) : shape;
  long double quarter = in_half_turns ? 0.5L : M_PI_2l;
  long double slack = in_half_turns ? 0 : span_greatest_magnitude(x) * 0x1p-60L;
  int64_t first = 0, last = 3;
  if (span_greatest_magnitude(x) < 0x1p53) {
    first = (int64_t)ceill(x.low / quarter - slack);
    last = (int64_t)floorl(x.high / quarter + slack);
  }
  for (int64_t turn = first; turn <= last && turn < first + 4; turn++) {
    if (wave == SHAPE_TANGENT && (turn & 1)) {
      include(reals, -INFINITY);
      include(reals, INFINITY);
    } else if (wave != SHAPE_TANGENT && (turn & 1) == (wave == SHAPE_SINE)) {
      include(reals, turn & 2 ? -1 : 1);
    }
  }
}

// Adds the extremes that lie inside the operands' box. False if they are not worth finding.
static bool include_inner_extremes(Reals *reals, Shape shape, Span x, Span y) {
  if (!span_has_numbers(x) || shape == SHAPE_PLAIN)
    return true;
  if (shape == SHAPE_POWER) // A negative base gives numbers only at whole exponents.
    return x.low >= 0 || !(y.low < y.high);
  if (span_is_one_number(x))
    return true;
  if (shape != SHAPE_GAMMA) {
    include_quarter_turns(reals, shape, x);
    return true;
  }
  if (x.low >= 0) {
    if (x.low < 1.4616322 && x.high > 1.4616321)
      include(reals, 0.885603194410888700278815900582588733L);
    return true;
  }
  return floor(x.low) < x.low && x.high < ceil(x.low) &&
         reference_gamma_grows(x.low) == reference_gamma_grows(x.high);
}

static bool is_prescribed(unsigned prescribed, double x, double y, long double result) {
  return ((prescribed & AT_ZERO) && (x == 0 || y == 0)) ||
         ((prescribed & AT_INFINITY) && (isinf(x) || isinf(y))) ||
         ((prescribed & AT_ONE) && x == 1) || ((prescribed & AT_ROOTS) && result == 0);
}

// Applies the table for unsafe maths. False where it gives no bound.
static bool relax(const Operation *operation, Span x, double *ulps, double *absolute) {
  if (operation->scalar != SCALAR_FLOAT)
    return false;
  for (size_t i = 0; i < operation->call->parameter_count; i++)
    if (!operation->call->parameters[i].is_pointer &&
        (operation->operands[i].state & VALUE_PRODUCT))
      return false; // The operand's own computation may be folded in, as in exp(log(x)).
  switch (operation->builtin->relaxed) {
  case RELAXED_SAME: return true;
  case RELAXED_DERIVED: return false;
  case RELAXED_4096: *ulps = 4096; return true;
  case RELAXED_WAVE:
    *absolute = 0x1p-11;
    return span_greatest_magnitude(x) <= (operation->builtin->shape >= SHAPE_SINE_PI ? 1 : M_PI);
  case RELAXED_EXPONENTIAL: *ulps += floor(2 * span_greatest_magnitude(x)); return *ulps < 0x1p20;
  case RELAXED_LOGARITHM: *absolute = x.low <= 2 && x.high >= 0.5 ? 0x1p-21 : 0; return true;
  }
  return false;
}

static Value bounded(const Operation *operation, size_t result, Shape shape, Span x, Span y) {
  const Builtin *builtin = operation->builtin;
  const Reference *reference = result ? builtin->second_reference : builtin->reference;
  Scalar scalar = operation->scalar;
  double ulps = maths_ulps(builtin, operation->mode, scalar), absolute = 0;
  if (operation->mode->unsafe && !relax(operation, x, &ulps, &absolute))
    return value_unknown();
  bool is_wave = shape >= SHAPE_SINE && shape <= SHAPE_TANGENT;
  if (builtin->is_coarse && is_wave && span_has_numbers(x) && span_greatest_magnitude(x) > 0x1p16)
    return value_unknown();

  double xs[SPAN_MAX_POINTS], ys[SPAN_MAX_POINTS];
  size_t x_count = span_points(scalar, x, xs), y_count = span_points(scalar, y, ys);
  Reals reals = {0};
  Span span = SPAN_EMPTY;
  bool one_point = x_count == 1 && y_count == 1;
  bool apart = !(x.low < x.high) && !(y.low < y.high); // No numbers lie between the points.
  for (size_t i = 0; i < x_count; i++)
    for (size_t j = 0; j < y_count; j++) {
      long double exact = reference_estimate(reference, scalar, xs[i], ys[j]);
      if (apart && !operation->mode->unsafe && !operation->mode->finite_only &&
          is_prescribed(builtin->prescribed, xs[i], ys[j], exact) &&
          float_round(scalar, exact, ROUNDING_NEAREST) == exact)
        span_include(&span, (double)exact);
      else
        include(&reals, exact);
    }
  if (!one_point && !include_inner_extremes(&reals, shape, x, y))
    return value_unknown();
  span.nan |= reals.nan;
  if (reals.has_numbers) {
    if (one_point && absolute == 0)
      operation_note_bound(operation, result, reals.low, ulps);
    long double margin = reference_margin(scalar);
    long double low = reals.low * (reals.low > 0 ? 1 - margin : 1 + margin);
    long double high = reals.high * (reals.high > 0 ? 1 + margin : 1 - margin);
    span_join(&span, span_within_ulps(scalar, low, high, ulps));
    if (absolute > 0)
      span_join(&span, span_within_error(scalar, low, high, absolute));
  }
  return operation_rounded_result(operation, span);
}

void rule_maths(const Operation *operation, const Span *x, Value *results) {
  const Builtin *builtin = operation->builtin;
  Span y = builtin->reference->mpfr2 ? x[1] : (Span){1, 1, false};
  results[0] = bounded(operation, 0, builtin->shape, x[0], y);
  if (builtin->second_reference)
    results[1] = bounded(operation, 1, SHAPE_COSINE, x[0], y);
}
