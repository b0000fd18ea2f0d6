// The float functions that choose or blend (OpenCL C, "Common Functions"), with fmin and fmax.
#include "oracles/semantics/builtins/rules.h"

// fmin or fmax. A NaN gives the other operand, and zeros of both signs give either.
static Span choose(unsigned choice, Span a, Span b) {
  Span span = SPAN_EMPTY;
  if (span_has_numbers(a) && span_has_numbers(b)) {
    double ends[2][2] = {{a.low, b.low}, {a.high, b.high}};
    for (size_t i = 0; i < 2; i++) {
      double x = ends[i][0], y = ends[i][1];
      span_include(&span, (x < y) == (choice == CHOOSE_GREATEST) ? y : x);
      if (x == y)
        span_include(&span, (choice == CHOOSE_GREATEST) ? y : x);
    }
    // A zero inside one operand may meet a zero of the other sign.
    bool both_signs = (signbit(a.low) || signbit(b.low)) && (!signbit(a.high) || !signbit(b.high));
    if (span_holds(a, 0) && span_holds(b, 0) && both_signs)
      span_include_zeros(&span);
  }
  if (a.nan)
    span_join(&span, b);
  if (b.nan)
    span_join(&span, a);
  span.nan = a.nan && b.nan;
  return span;
}

void rule_fmin_fmax(const Operation *operation, const Span *x, Value *results) {
  results[0] = operation_result(operation, choose(operation->builtin->variant, x[0], x[1]));
}

void rule_min_max(const Operation *operation, const Span *x, Value *results) {
  if (span_is_finite(x[0]) && span_is_finite(x[1]))
    rule_fmin_fmax(operation, x, results);
}

void rule_by_magnitude(const Operation *operation, const Span *x, Value *results) {
  unsigned choice = operation->builtin->variant;
  Span span = SPAN_EMPTY;
  bool numbers = span_has_numbers(x[0]) && span_has_numbers(x[1]);
  bool first_larger = numbers && span_greatest_magnitude(x[0]) > span_least_magnitude(x[1]);
  bool second_larger = numbers && span_greatest_magnitude(x[1]) > span_least_magnitude(x[0]);
  bool apart = span_least_magnitude(x[0]) > span_greatest_magnitude(x[1]) ||
               span_least_magnitude(x[1]) > span_greatest_magnitude(x[0]);
  if (first_larger)
    span_join(&span, x[choice == CHOOSE_GREATEST ? 0 : 1]);
  if (second_larger)
    span_join(&span, x[choice == CHOOSE_GREATEST ? 1 : 0]);
  if (!numbers || !apart || x[0].nan || x[1].nan)
    span_join(&span, choose(choice, x[0], x[1]));
  span.nan = x[0].nan && x[1].nan;
  results[0] = operation_result(operation, span);
}

void rule_clamp(const Operation *operation, const Span *x, Value *results) {
  if (!(x[1].high > x[2].low))
    results[0] = operation_result(operation,
                                  choose(CHOOSE_LEAST, choose(CHOOSE_GREATEST, x[0], x[1]), x[2]));
}

// Only the full profile's float has a tolerance for mix and smoothstep.
static bool has_tolerance(const Operation *operation, const Span *x) {
  return operation->scalar == SCALAR_FLOAT && !operation->mode->embedded && span_is_finite(x[0]) &&
         span_is_finite(x[1]) && span_is_finite(x[2]);
}

// The corners of three spans are numbered 0 to 7.
static long double corner(const Span *x, unsigned number, unsigned operand) {
  return number >> operand & 1 ? x[operand].high : x[operand].low;
}

static Value within_error(const Operation *operation, long double low, long double high,
                          long double error) {
  return operation_rounded_result(operation,
                                  span_within_error(operation->scalar, low, high, error));
}

// The table's 1e-3, or the rounding errors of the formula that defines mix, where those are larger.
void rule_mix(const Operation *operation, const Span *x, Value *results) {
  const FloatFormat *format = float_format(operation->scalar);
  double magnitude = fmax(span_greatest_magnitude(x[0]), span_greatest_magnitude(x[1]));
  if (!has_tolerance(operation, x) || x[2].low < 0 || x[2].high > 1 ||
      magnitude > format->greatest / 4)
    return;
  long double low = INFINITY, high = -INFINITY;
  for (unsigned i = 0; i < 8; i++) {
    long double blend = corner(x, i, 0) + (corner(x, i, 1) - corner(x, i, 0)) * corner(x, i, 2);
    low = fminl(low, blend);
    high = fmaxl(high, blend);
  }
  results[0] = within_error(operation, low, high, fmax(1e-3, 3 * format->epsilon * magnitude));
}

void rule_step(const Operation *operation, const Span *x, Value *results) {
  Span span = SPAN_EMPTY;
  if (x[1].low < x[0].high)
    span_include(&span, 0);
  if (x[0].nan || x[1].nan || x[1].high >= x[0].low)
    span_include(&span, 1);
  results[0] = operation_result(operation, span);
}

// Unknown where the defining formula's own difference or quotient may overflow or be flushed.
void rule_smoothstep(const Operation *operation, const Span *x, Value *results) {
  if (!has_tolerance(operation, x) || x[1].low - x[0].high < 0x1p-62 ||
      x[1].high - x[0].low > 0x1p62)
    return;
  long double low = INFINITY, high = -INFINITY;
  for (unsigned i = 0; i < 8; i++) {
    long double t = (corner(x, i, 2) - corner(x, i, 0)) / (corner(x, i, 1) - corner(x, i, 0));
    t = fminl(fmaxl(t, 0), 1);
    low = fminl(low, t * t * (3 - 2 * t));
    high = fmaxl(high, t * t * (3 - 2 * t));
  }
  results[0] = within_error(operation, low, high, 1e-5L);
}

// A NaN gives "0.0", where the other zeros are written with their signs: either is taken.
void rule_sign(const Operation *operation, const Span *x, Value *results) {
  double points[SPAN_MAX_POINTS];
  Span span = SPAN_EMPTY;
  for (size_t i = span_points(operation->scalar, x[0], points); i-- > 0;) {
    if (isnan(points[i]))
      span_include_zeros(&span);
    else
      span_include(&span, points[i] == 0 ? points[i] : copysign(1, points[i]));
  }
  results[0] = operation_result(operation, span);
}
