// The maths functions that are exact or correctly rounded (OpenCL C, "Math Functions" and "Edge
// Case Behavior"), and those that are operators by another name. A double holds every operand
// exactly.
#include "oracles/semantics/builtins/rules.h"

#include <limits.h>

static Value exact_int(int number) {
  return value_exact((uint32_t)number);
}

static Span span_at(double number) {
  Span span = SPAN_EMPTY;
  span_include(&span, number);
  return span;
}

// One number with one sign, or only NaN.
static bool is_one_point(Span span) {
  return span_has_numbers(span)
             ? !span.nan && span_is_one_number(span) && !signbit(span.low) == !signbit(span.high)
             : true;
}

static double only_point(Span span) {
  return span.nan ? NAN : span.low;
}

static Span map_points(Scalar scalar, double (*function)(double), Span x) {
  double points[SPAN_MAX_POINTS];
  Span span = SPAN_EMPTY;
  for (size_t i = span_points(scalar, x, points); i-- > 0;)
    span_include(&span, function(points[i]));
  return span;
}

void rule_monotonic(const Operation *operation, const Span *x, Value *results) {
  results[0] =
      operation_result(operation, map_points(operation->scalar, operation->builtin->exact, x[0]));
}

void rule_copysign(const Operation *operation, const Span *x, Value *results) {
  bool negative = x[1].nan || signbit(x[1].low), positive = x[1].nan || !signbit(x[1].high);
  if (x[1].nan && value_is_exact(operation->operands[1])) {
    negative = operation->operands[1].low & scalar_sign_bit(operation->scalar);
    positive = !negative;
  }
  Span magnitude = map_points(operation->scalar, fabs, x[0]), span = SPAN_EMPTY;
  if (positive)
    span_join(&span, magnitude);
  if (negative)
    span_join(&span, (Span){-magnitude.high, -magnitude.low, magnitude.nan});
  results[0] = operation_result(operation, span);
}

// a - b, as the device rounds it.
static Value subtract(const Operation *operation, Span a, Span b) {
  Scalar scalar = operation->scalar;
  return float_add(operation->mode, scalar, span_to_value(scalar, a),
                   span_to_value(scalar, (Span){-b.high, -b.low, b.nan}), false);
}

void rule_fdim(const Operation *operation, const Span *x, Value *results) {
  Span span = SPAN_EMPTY;
  span.nan = x[0].nan || x[1].nan;
  if (span_has_numbers(x[0]) && span_has_numbers(x[1]) && x[0].low <= x[1].high)
    span_include(&span, 0.0);
  if (x[0].high > x[1].low) {
    Value difference = subtract(operation, x[0], x[1]);
    if (difference.state & VALUE_UNKNOWN)
      return;
    Span excess = span_of(operation->scalar, difference);
    span_include(&span, excess.low < 0 ? -0.0 : excess.low);
    span_include(&span, excess.high);
  }
  results[0] = operation_rounded_result(operation, span);
}

// fmod and remainder are saw teeth in x, which rise with a slope of one.
static Value saw_tooth(const Operation *operation, double (*function)(double, double), Span x,
                       Span y) {
  if (is_one_point(x) && is_one_point(y))
    return operation_result(operation, span_at(function(only_point(x), only_point(y))));
  if (!span_is_finite(x) || !span_is_finite(y) || span_holds(y, 0))
    return value_unknown();
  if (span_is_one_number(y) && x.high - x.low < fabs(y.low) / 2) {
    Span span = span_at(function(x.low, y.low));
    double last = function(x.high, y.low);
    if (span.low <= last) {
      span_include(&span, last);
      return operation_result(operation, span);
    }
  }
  double limit = span_greatest_magnitude(y);
  return operation_result(operation, (Span){-limit, limit, false});
}

void rule_fmod(const Operation *operation, const Span *x, Value *results) {
  results[0] = saw_tooth(operation, fmod, x[0], x[1]);
}

// glibc 2.36's function for doubles breaks a tie wrongly when the quotient is large, and loses the
// sign of a zero when the divisor is tiny. The one for long doubles is exact.
static double exact_remainder(double x, double y) {
  return (double)remainderl(x, y);
}

// Also remquo, whose quotient has "at least the lower 7 bits": a larger one is unknown.
void rule_remainder(const Operation *operation, const Span *x, Value *results) {
  results[0] = saw_tooth(operation, exact_remainder, x[0], x[1]);
  if (!is_one_point(x[0]) || !is_one_point(x[1]))
    return;
  double dividend = only_point(x[0]), divisor = only_point(x[1]);
  double rest = exact_remainder(dividend, divisor);
  long double quotient = isnan(rest) ? 0 : rintl(((long double)dividend - rest) / divisor);
  if (fabsl(quotient) < 128)
    results[1] = exact_int((int)quotient);
}

void rule_fract(const Operation *operation, const Span *x, Value *results) {
  Span whole = map_points(operation->scalar, floor, x[0]);
  results[1] = operation_result(operation, whole);
  double below_one = 1 - float_format(operation->scalar)->epsilon / 2;
  Span span = {-0.0, below_one, x[0].nan};
  if (!span_has_numbers(x[0]) || span_greatest_magnitude(x[0]) == 0) {
    span = x[0];
  } else if (span_is_one_number(x[0]) && isinf(x[0].low)) {
    span.low = span.high = copysign(0, x[0].low);
  } else if (span_is_one_number(whole)) {
    Value difference = subtract(operation, x[0], whole);
    if (difference.state & VALUE_UNKNOWN)
      return;
    Span part = span_of(operation->scalar, difference);
    span.low = x[0].low == 0 && signbit(x[0].low) ? -0.0 : fmin(part.low, below_one);
    span.high = fmin(part.high, below_one);
  }
  results[0] = operation_result(operation, span);
}

static double fraction_part(double x) {
  double whole;
  return modf(x, &whole);
}

void rule_modf(const Operation *operation, const Span *x, Value *results) {
  Span whole = map_points(operation->scalar, trunc, x[0]);
  results[1] = operation_result(operation, whole);
  results[0] = operation_result(
      operation, whole.low < whole.high ? (Span){-1, 1, x[0].nan}
                                        : map_points(operation->scalar, fraction_part, x[0]));
}

// Whether all of `x` has one exponent, in the way that frexp counts it.
static bool has_one_exponent(Span x, int *exponent) {
  *exponent = 0;
  if (!span_has_numbers(x) || (span_is_one_number(x) && (x.low == 0 || isinf(x.low))))
    return true;
  int last;
  frexp(x.low, exponent);
  frexp(x.high, &last);
  return span_is_finite(x) && !span_holds(x, 0) && *exponent == last;
}

void rule_frexp(const Operation *operation, const Span *x, Value *results) {
  int exponent;
  if (!has_one_exponent(x[0], &exponent))
    return;
  results[0] = operation_result(
      operation, (Span){ldexp(x[0].low, -exponent), ldexp(x[0].high, -exponent), x[0].nan});
  results[1] = exact_int(exponent);
}

// FP_ILOGB0 and FP_ILOGBNAN are the implementation's choice.
void rule_ilogb(const Operation *operation, const Span *x, Value *results) {
  (void)operation;
  int exponent;
  if (!x[0].nan && x[0].low != 0 && has_one_exponent(x[0], &exponent))
    results[0] = exact_int(isinf(x[0].low) ? INT_MAX : exponent - 1);
}

void rule_ldexp(const Operation *operation, const Span *x, Value *results) {
  Scalar scalar = operation->scalar;
  FloatSupport support = float_mode_support(operation->mode, scalar);
  int exponent = (int)fmin(fmax(x[1].low, -4000), 4000);
  double points[SPAN_MAX_POINTS];
  Span span = SPAN_EMPTY;
  for (size_t i = span_points(scalar, x[0], points); i-- > 0;) {
    long double exact = ldexpl(points[i], exponent);
    span_include(&span, float_round(scalar, exact, ROUNDING_NEAREST));
    if (!support.round_to_nearest)
      span_include(&span, float_round(scalar, exact, ROUNDING_ZERO));
    if (!support.subnormals && exact != 0 && fabsl(exact) < float_format(scalar)->least_normal)
      span_include_zeros(&span);
  }
  results[0] = operation_result(operation, span);
}

void rule_nextafter(const Operation *operation, const Span *x, Value *results) {
  Scalar scalar = operation->scalar;
  const FloatFormat *format = float_format(scalar);
  bool flushes = !float_mode_support(operation->mode, scalar).subnormals || operation->mode->unsafe;
  Span span = SPAN_EMPTY;
  span.nan = x[0].nan || x[1].nan;
  for (int step = -1; step <= 1; step += 2) {
    if (step < 0 ? !(x[1].low < x[0].high) : !(x[1].high > x[0].low))
      continue;
    double ends[] = {x[0].low, x[0].high};
    for (size_t i = 0; i < 2; i++)
      span_include(&span, ends[i] == 0 ? step * format->least : float_step(scalar, ends[i], step));
    if (flushes && span_least_magnitude(x[0]) < format->least_normal)
      span_include(&span, step * format->least_normal);
  }
  double low = fmax(x[0].low, x[1].low), high = fmin(x[0].high, x[1].high);
  // Equal operands give that value. Which of two zeros is said only by C99's 7.12.11.3, and OpenCL
  // adopts no more than its F.9.
  if (low <= high)
    span_join(&span, span_is_one_number(x[1]) ? x[1] : span_widen(scalar, (Span){low, high, 0}, 1));
  if (low <= high && span_is_one_number(x[0]) && span_is_one_number(x[1]))
    span_join(&span, x[0]);
  else if (low <= 0 && high >= 0)
    span_join(&span, (Span){-0.0, 0.0, 0});
  results[0] = operation_result(operation, span);
}

// The logarithm itself has no bound.
void rule_lgamma_sign(const Operation *operation, const Span *x, Value *results) {
  (void)operation;
  if (!span_is_finite(x[0]))
    return;
  if (x[0].low > 0)
    results[1] = exact_int(1);
  else if (span_is_one_number(x[0]) && floor(x[0].low) == x[0].low)
    results[1] = exact_int(0);
  else if (floor(x[0].low) < x[0].low && x[0].high < ceil(x[0].low))
    results[1] = exact_int(fmod(floor(x[0].low), 2) == 0 ? 1 : -1);
}

static bool exact_operand(const Operation *operation, size_t index, long double *number) {
  *number = scalar_to_double(operation->scalar, operation->operands[index].low);
  return value_is_exact(operation->operands[index]);
}

void rule_operator(const Operation *operation, const Value *x, Value *results) {
  const FloatMode *mode = operation->mode;
  Scalar scalar = operation->scalar;
  long double a, b;
  switch (operation->builtin->infix[0]) {
  case '+': results[0] = float_add(mode, scalar, x[0], x[1], false); break;
  case '-':
    results[0] = float_add(mode, scalar, x[0], float_negate(mode, scalar, x[1]), false);
    break;
  case '*': results[0] = float_multiply(mode, scalar, x[0], x[1], false); break;
  default:
    results[0] = float_divide(mode, scalar, x[0], x[1]);
    if (exact_operand(operation, 0, &a) && exact_operand(operation, 1, &b))
      operation_note_bound(operation, 0, a / b, float_divide_ulps(mode, scalar));
  }
}

void rule_fma(const Operation *operation, const Value *x, Value *results) {
  results[0] = float_fma(operation->mode, operation->scalar, x[0], x[1], x[2]);
}

// "Almost any result is allowed" in the embedded profile and for halves.
void rule_mad(const Operation *operation, const Value *x, Value *results) {
  if (!operation->mode->embedded && operation->scalar != SCALAR_HALF)
    results[0] = float_multiply_add(operation->mode, operation->scalar, x[0], x[1], x[2]);
}

void rule_sqrt(const Operation *operation, const Value *x, Value *results) {
  results[0] = float_sqrt(operation->mode, operation->scalar, x[0]);
  long double number;
  if (operation->bounds && exact_operand(operation, 0, &number))
    operation_note_bound(operation, 0, sqrtl(number),
                         float_sqrt_ulps(operation->mode, operation->scalar));
}

void rule_nan(const Operation *operation, const Value *x, Value *results) {
  (void)x;
  results[0] = operation_result(operation, span_at(NAN));
}

void rule_convert(const Operation *operation, const Value *x, Value *results) {
  const BuiltinCall *call = operation->call;
  FloatMode mode = *operation->mode;
  if (operation->builtin->syntax != SYNTAX_CONVERT)
    mode = float_mode_for_half_storage(mode);
  results[0] = value_convert(&mode, call->result.scalar, call->parameters[0].scalar, x[0],
                             call->rounding, operation->builtin->saturates);
}
