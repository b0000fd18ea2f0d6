// The float operators (OpenCL C, "Relative Error as ULPs"). A sum is a * 1 + c and a product is
// a * b + -0, so one correctly rounded a * b + c over the corners of its operands serves all three.
// VALUE_PRODUCT marks a result whose rounding a later operation may skip.
#include "oracles/semantics/numeric/arithmetic.h"

#include "oracles/semantics/numeric/span.h"

static const Span one = {1, 1, false};
static const Span negative_zero = {-0.0, -0.0, false};

static Value marked(Value value, bool product) {
  if (product && !(value.state & VALUE_UNKNOWN))
    value.state |= VALUE_PRODUCT;
  return value;
}

// Under unsafe maths a chain may be regrouped at will, and nothing bounds the difference.
static bool read_operand(const FloatMode *mode, Scalar scalar, Value value, Span *span) {
  return !(mode->unsafe && (value.state & VALUE_PRODUCT)) &&
         span_operand(mode, scalar, value, span);
}

// A number that no latitude applies to, as an operand or as a result.
static bool is_ordinary(Scalar scalar, double number) {
  const FloatFormat *format = float_format(scalar);
  return fabs(number) > format->least_normal && fabs(number) <= format->greatest;
}

// Whether the host's own operator gives the one right answer, provided that it is ordinary too.
static bool are_ordinary(const FloatMode *mode, Scalar scalar, Value a, Value b, double *x,
                         double *y) {
  if (!value_is_exact(a) || !value_is_exact(b) || scalar == SCALAR_HALF || mode->unsafe ||
      mode->embedded)
    return false;
  *x = scalar_to_double(scalar, a.low);
  *y = scalar_to_double(scalar, b.low);
  return is_ordinary(scalar, *x) && is_ordinary(scalar, *y);
}

// a * b + c for halves or floats, rounded to odd: any rounding of that to their own precision is
// the rounding of the exact result. The product is exact, and `lost` is Knuth's error of the sum.
static double fused_to_odd(double a, double b, double c) {
  double product = a * b;
  double sum = product + c;
  if (!isfinite(sum))
    return sum;
  double taken = sum - product;
  double lost = (product - (sum - taken)) + (c - taken);
  if (lost == 0 || (scalar_round(SCALAR_DOUBLE, sum) & 1))
    return sum;
  return float_step(SCALAR_DOUBLE, sum, lost > 0 ? 1 : -1);
}

static void include_fused(Span *result, FloatSupport support, Scalar scalar, double a, double b,
                          double c) {
  const FloatFormat *format = float_format(scalar);
  if (scalar == SCALAR_DOUBLE) {
    double rounded = fma(a, b, c);
    span_include(result, rounded);
    // Only a result that is subnormal before rounding may be flushed, and these may have been.
    if (!support.subnormals && fabs(rounded) <= format->least_normal && a != 0 && b != 0 &&
        b != 1 && fabs(a * b) < format->least_normal * 0x1p106)
      span_include_zeros(result);
    return;
  }
  Rounding rounding = support.round_to_nearest ? ROUNDING_NEAREST : ROUNDING_ZERO;
  double exact = fused_to_odd(a, b, c);
  span_include(result, float_round(scalar, exact, rounding));
  if (scalar == SCALAR_HALF)
    span_include(result, float_round(scalar, (float)exact, rounding));
  if (!support.subnormals && exact != 0 && fabs(exact) < format->least_normal)
    span_include_zeros(result);
}

// Where all is finite, the extremes lie at the ends.
static size_t corners(Scalar scalar, Span span, bool finite, double points[SPAN_MAX_POINTS]) {
  if (!finite || span_least_magnitude(span) == 0)
    return span_points(scalar, span, points);
  points[0] = span.low;
  points[1] = span.high;
  return span_is_one_number(span) ? 1 : 2;
}

static Value fuse(const FloatMode *mode, Scalar scalar, Span a, Span b, Span c) {
  bool finite = span_is_finite(a) && span_is_finite(b) && span_is_finite(c);
  double x[SPAN_MAX_POINTS], y[SPAN_MAX_POINTS], z[SPAN_MAX_POINTS];
  size_t x_count = corners(scalar, a, finite, x);
  size_t y_count = corners(scalar, b, finite, y);
  size_t z_count = corners(scalar, c, finite, z);
  FloatSupport support = float_mode_support(mode, scalar);
  Span result = SPAN_EMPTY;
  for (size_t i = 0; i < x_count; i++)
    for (size_t j = 0; j < y_count; j++)
      for (size_t k = 0; k < z_count; k++)
        include_fused(&result, support, scalar, x[i], y[j], z[k]);
  // Rounding towards zero hides an overflow, whose result a device without infinities may choose.
  if (!support.infinities && span_greatest_magnitude(result) == float_format(scalar)->greatest)
    return value_unknown();
  return span_result(mode, scalar, result);
}

// Whether `result`, of a * b + c, may differ from the exact one. For doubles, c is a zero.
static bool is_rounded(Scalar scalar, Span a, Span b, Span c, Value result) {
  if (!span_is_one_number(a) || !span_is_one_number(b) || !span_is_one_number(c) ||
      !value_is_exact(result))
    return result.state != VALUE_NAN;
  double rounded = scalar_to_double(scalar, result.low);
  if (scalar != SCALAR_DOUBLE)
    return fused_to_odd(a.low, b.low, c.low) != rounded;
  if (a.low == 0 || b.low == 0 || isinf(a.low) || isinf(b.low))
    return false;
  return fabs(rounded) < 0x1p-900 || fma(a.low, b.low, -rounded) != 0;
}

// The embedded profile's mad may be as inaccurate as it likes.
static bool sums_of_products_are_unknown(const FloatMode *mode) {
  return mode->embedded && mode->mad_enable;
}

static Value fuse_and_mark(const FloatMode *mode, Scalar scalar, Span a, Span b, Span c) {
  Value result = fuse(mode, scalar, a, b, c);
  return marked(result,
                mode->unsafe || (scalar == SCALAR_HALF && is_rounded(scalar, a, b, c, result)));
}

static bool read_summand(const FloatMode *mode, Scalar scalar, Value value, bool contract,
                         Span *span) {
  if (contract && scalar != SCALAR_HALF && (value.state & VALUE_PRODUCT) &&
      !(value.state & VALUE_UNKNOWN)) {
    if (mode->unsafe || sums_of_products_are_unknown(mode))
      return false;
    value = span_to_value(scalar, span_widen(scalar, span_of(scalar, value), 1));
  }
  return read_operand(mode, scalar, value, span);
}

Value float_add(const FloatMode *mode, Scalar scalar, Value a, Value b, bool contract) {
  contract |= mode->mad_enable;
  double x, y;
  if (!(contract && ((a.state | b.state) & VALUE_PRODUCT)) &&
      are_ordinary(mode, scalar, a, b, &x, &y) && is_ordinary(scalar, x + y))
    return value_exact(scalar_round(scalar, x + y));
  Span left, right;
  if (!read_summand(mode, scalar, a, contract, &left) ||
      !read_summand(mode, scalar, b, contract, &right))
    return value_unknown();
  return fuse_and_mark(mode, scalar, left, one, right);
}

Value float_multiply(const FloatMode *mode, Scalar scalar, Value a, Value b, bool contract) {
  double x, y;
  Span left, right;
  Value result;
  if (are_ordinary(mode, scalar, a, b, &x, &y) && is_ordinary(scalar, x * y)) {
    left = (Span){x, x, false};
    right = (Span){y, y, false};
    result = value_exact(scalar_round(scalar, x * y));
  } else if (read_operand(mode, scalar, a, &left) && read_operand(mode, scalar, b, &right)) {
    result = fuse(mode, scalar, left, right, negative_zero);
  } else {
    return value_unknown();
  }
  bool may_stay_unrounded = contract || mode->mad_enable || scalar == SCALAR_HALF;
  return marked(result,
                mode->unsafe || sums_of_products_are_unknown(mode) ||
                    (may_stay_unrounded && is_rounded(scalar, left, right, negative_zero, result)));
}

Value float_fma(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c) {
  if (mode->unsafe) // The relaxed table lets x * y + z go unfused.
    return float_multiply_add(mode, scalar, a, b, c);
  double x, y, z;
  if (are_ordinary(mode, scalar, a, b, &x, &y) && are_ordinary(mode, scalar, a, c, &x, &z)) {
    double result = scalar == SCALAR_FLOAT ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    if (is_ordinary(scalar, result))
      return value_exact(scalar_round(scalar, result));
  }
  Span left, right, summand;
  if (!read_operand(mode, scalar, a, &left) || !read_operand(mode, scalar, b, &right) ||
      !read_operand(mode, scalar, c, &summand))
    return value_unknown();
  return fuse_and_mark(mode, scalar, left, right, summand);
}

// a * b + c * d under unsafe maths, which may also take out a common factor. Every grouping is
// within two roundings of each product, and one flushed factor.
static Value regrouped_products(const FloatMode *mode, Scalar scalar, const Value factors[4]) {
  const FloatFormat *format = float_format(scalar);
  long double low = 0, high = 0, magnitude = 0, largest_factor = 1;
  for (size_t i = 0; i < 4; i += 2) {
    Span a, b;
    if (sums_of_products_are_unknown(mode) || !read_operand(mode, scalar, factors[i], &a) ||
        !read_operand(mode, scalar, factors[i + 1], &b))
      return value_unknown();
    long double ends[] = {(long double)a.low * b.low, (long double)a.low * b.high,
                          (long double)a.high * b.low, (long double)a.high * b.high};
    low += fminl(fminl(ends[0], ends[1]), fminl(ends[2], ends[3]));
    high += fmaxl(fmaxl(ends[0], ends[1]), fmaxl(ends[2], ends[3]));
    magnitude += (long double)span_greatest_magnitude(a) * span_greatest_magnitude(b);
    largest_factor =
        fmaxl(largest_factor, fmax(span_greatest_magnitude(a), span_greatest_magnitude(b)));
  }
  if (fmaxl(magnitude, largest_factor) > format->greatest / 2)
    return value_unknown();
  long double error = 2 * (magnitude * format->epsilon + largest_factor * format->least_normal);
  return marked(span_result(mode, scalar, span_within_error(scalar, low, high, error)), true);
}

static Value plain_product(const FloatMode *mode, Scalar scalar, Value a, Value b) {
  Value product = float_multiply(mode, scalar, a, b, false);
  if (scalar != SCALAR_HALF && !sums_of_products_are_unknown(mode))
    product.state &= (uint8_t)~VALUE_PRODUCT;
  return product;
}

Value float_multiply_add(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c) {
  if (mode->unsafe)
    return regrouped_products(mode, scalar,
                              (Value[]){a, b, c, value_exact(scalar_round(scalar, 1))});
  return float_hull(scalar, float_fma(mode, scalar, a, b, c),
                    float_add(mode, scalar, plain_product(mode, scalar, a, b), c, true));
}

Value float_two_products(const FloatMode *mode, Scalar scalar, Value a, Value b, Value c, Value d) {
  if (mode->unsafe)
    return regrouped_products(mode, scalar, (Value[]){a, b, c, d});
  Value first = plain_product(mode, scalar, a, b);
  Value second = plain_product(mode, scalar, c, d);
  Value fused = float_hull(scalar, float_fma(mode, scalar, a, b, second),
                           float_fma(mode, scalar, c, d, first));
  return float_hull(scalar, fused, float_add(mode, scalar, first, second, false));
}

double float_divide_ulps(const FloatMode *mode, Scalar scalar) {
  if (scalar == SCALAR_HALF && !mode->unsafe)
    return 1;
  if (!mode->unsafe && (scalar == SCALAR_DOUBLE || mode->exact_divide_sqrt))
    return 0;
  return mode->embedded ? 3 : 2.5;
}

double float_sqrt_ulps(const FloatMode *mode, Scalar scalar) {
  if (scalar == SCALAR_HALF)
    return 1.5;
  if (!mode->unsafe && (scalar == SCALAR_DOUBLE || mode->exact_divide_sqrt))
    return 0;
  return mode->embedded ? 4 : 3;
}

// The results of a division or a square root: those that IEEE 754 fixes, and the others unrounded.
typedef struct {
  Span fixed;
  long double low, high;
  bool has_unrounded;
} Quotients;

#define QUOTIENTS_EMPTY ((Quotients){.fixed = SPAN_EMPTY})

static void include_unrounded(Quotients *quotients, long double number) {
  quotients->low = quotients->has_unrounded && quotients->low < number ? quotients->low : number;
  quotients->high = quotients->has_unrounded && quotients->high > number ? quotients->high : number;
  quotients->has_unrounded = true;
}

// A double's own operator rounds correctly to a double, and has bits enough for a second rounding.
static void include_rounded(Quotients *quotients, const FloatMode *mode, Scalar scalar,
                            double number) {
  FloatSupport support = float_mode_support(mode, scalar);
  span_include(&quotients->fixed, float_round(scalar, number, ROUNDING_NEAREST));
  if (!support.round_to_nearest)
    span_include(&quotients->fixed, float_round(scalar, number, ROUNDING_ZERO));
  if (!support.subnormals && fabs(number) <= float_format(scalar)->least_normal)
    span_include_zeros(&quotients->fixed);
}

static Value deliver(const FloatMode *mode, Scalar scalar, Quotients quotients, double ulps) {
  if (quotients.has_unrounded) {
    span_join(&quotients.fixed, span_within_ulps(scalar, quotients.low, quotients.high, ulps));
    if (!float_mode_support(mode, scalar).round_to_nearest) {
      span_include(&quotients.fixed, float_round(scalar, quotients.low, ROUNDING_ZERO));
      span_include(&quotients.fixed, float_round(scalar, quotients.high, ROUNDING_ZERO));
    }
  }
  return marked(span_result(mode, scalar, quotients.fixed), mode->unsafe);
}

// Where the relaxed table bounds a division: far enough from the ends for a reciprocal to be
// normal.
static bool in_relaxed_domain(Scalar scalar, Span span) {
  double limit = scalar == SCALAR_HALF ? 0x1p7 : scalar == SCALAR_FLOAT ? 0x1p62 : 0x1p510;
  return span_least_magnitude(span) >= 1 / limit && span_greatest_magnitude(span) <= limit;
}

// Whether the span has only zeros, infinities and NaN: operands whose results IEEE 754 fixes.
static bool is_special(Span span) {
  return !span_has_numbers(span) ||
         (span_is_one_number(span) && (span.low == 0 || isinf(span.low)));
}

Value float_divide(const FloatMode *mode, Scalar scalar, Value a, Value b) {
  Span dividend, divisor;
  if (mode->unbounded || !read_operand(mode, scalar, a, &dividend) ||
      !read_operand(mode, scalar, b, &divisor))
    return value_unknown();
  if (mode->unsafe && !(in_relaxed_domain(scalar, divisor) &&
                        (in_relaxed_domain(scalar, dividend) || is_special(dividend))))
    return value_unknown();
  double ulps = float_divide_ulps(mode, scalar);
  bool finite = span_is_finite(dividend) && span_is_finite(divisor);
  bool special = is_special(dividend) || is_special(divisor);
  double x[SPAN_MAX_POINTS], y[SPAN_MAX_POINTS];
  size_t x_count = corners(scalar, dividend, finite, x);
  size_t y_count = corners(scalar, divisor, finite, y);
  Quotients quotients = QUOTIENTS_EMPTY;
  for (size_t i = 0; i < x_count; i++)
    for (size_t j = 0; j < y_count; j++) {
      double quotient = x[i] / y[j];
      if (special || isnan(quotient))
        span_include(&quotients.fixed, quotient);
      else if (ulps == 0)
        include_rounded(&quotients, mode, scalar, quotient);
      else
        include_unrounded(&quotients,
                          scalar == SCALAR_DOUBLE ? (long double)x[i] / y[j] : quotient);
    }
  return deliver(mode, scalar, quotients, ulps);
}

Value float_sqrt(const FloatMode *mode, Scalar scalar, Value a) {
  Span operand;
  if (mode->unbounded || !read_operand(mode, scalar, a, &operand))
    return value_unknown();
  double ulps = float_sqrt_ulps(mode, scalar);
  double points[SPAN_MAX_POINTS];
  size_t count = span_points(scalar, operand, points);
  Quotients roots = QUOTIENTS_EMPTY;
  for (size_t i = 0; i < count; i++) {
    double root = points[i] < 0 ? NAN : sqrt(points[i]);
    if (root == 0 || !isfinite(root))
      span_include(&roots.fixed, root);
    else if (ulps == 0)
      include_rounded(&roots, mode, scalar, root);
    else
      include_unrounded(&roots, scalar == SCALAR_DOUBLE ? sqrtl(points[i]) : root);
  }
  return deliver(mode, scalar, roots, ulps);
}

// Applies `change`, which is exact and so needs no rounded operand: the mark of a product stays.
static Value change_sign(const FloatMode *mode, Scalar scalar, Value a, Span (*change)(Span)) {
  bool product = a.state & VALUE_PRODUCT;
  a.state &= (uint8_t)~VALUE_PRODUCT;
  Span span;
  if (!span_operand(mode, scalar, a, &span))
    return value_unknown();
  return marked(span_result(mode, scalar, change(span)), product);
}

static Span negated(Span span) {
  return (Span){-span.high, -span.low, span.nan};
}

static Span magnitudes(Span span) {
  return span_has_numbers(span)
             ? (Span){span_least_magnitude(span), span_greatest_magnitude(span), span.nan}
             : span;
}

static Span unchanged(Span span) {
  return span;
}

Value float_negate(const FloatMode *mode, Scalar scalar, Value a) {
  return change_sign(mode, scalar, a, negated);
}

Value float_absolute(const FloatMode *mode, Scalar scalar, Value a) {
  return change_sign(mode, scalar, a, magnitudes);
}

Value float_copy(const FloatMode *mode, Scalar scalar, Value a) {
  return change_sign(mode, scalar, a, unchanged);
}

Value float_hull(Scalar scalar, Value a, Value b) {
  uint8_t states = a.state | b.state;
  if (states & VALUE_UNKNOWN)
    return value_unknown();
  if (value_is_exact(a) && value_is_exact(b) && a.low == b.low)
    return (Value){a.low, a.low, states};
  Span span = span_of(scalar, a);
  span_join(&span, span_of(scalar, b));
  return marked(span_to_value(scalar, span), states & VALUE_PRODUCT);
}

Value float_compare(const FloatMode *mode, Scalar scalar, unsigned orders, Value a, Value b) {
  Span left, right;
  if (!span_operand(mode, scalar, a, &left) || !span_operand(mode, scalar, b, &right))
    return value_unknown();
  unsigned possible = left.nan || right.nan ? ORDER_UNORDERED : 0;
  if (span_has_numbers(left) && span_has_numbers(right)) {
    possible |= left.low < right.high ? ORDER_LESS : 0;
    possible |= left.high > right.low ? ORDER_GREATER : 0;
    possible |= left.low <= right.high && right.low <= left.high ? ORDER_EQUAL : 0;
  }
  if ((possible & orders) && (possible & ~orders))
    return value_unknown();
  return value_exact((possible & orders) != 0);
}
