// OpenCL C, "Geometric Functions". A long double holds the square of any double, so the infinitely
// precise results need no scaling.
#include "oracles/semantics/builtins/reference.h"
#include "oracles/semantics/builtins/rules.h"

enum { MAX_WIDTH = 4 };

typedef struct {
  long double low, high;
} Interval;

// Reads the components of every operand. False if no result can be known.
static bool read_vectors(const Operation *operation, const Value *x, Span spans[2 * MAX_WIDTH]) {
  const FloatMode *mode = operation->mode;
  if (mode->embedded || mode->unbounded || (mode->unsafe && operation->scalar != SCALAR_FLOAT))
    return false;
  for (size_t i = 0; i < operation->call->width * operation->call->parameter_count; i++)
    if ((mode->unsafe && (x[i].state & VALUE_PRODUCT)) ||
        !span_operand(mode, operation->scalar, x[i], &spans[i]))
      return false;
  return true;
}

static bool may_flush(const Operation *operation) {
  return operation->mode->unsafe ||
         !float_mode_support(operation->mode, operation->scalar).subnormals;
}

// Infinite if any is not finite.
static long double largest_of(const Span *spans, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; i++)
    largest =
        span_is_finite(spans[i]) ? fmax(largest, span_greatest_magnitude(spans[i])) : INFINITY;
  return largest;
}

// The sum of a[i] * b[i], with the tolerance of `operations` roundings at the largest operand. The
// table for doubles gives that tolerance in FLT_EPSILON too. Underflow adds to it.
static Value sum_of_products(const Operation *operation, const Span *a, const Span *b, size_t count,
                             long double largest, unsigned operations) {
  const FloatFormat *format = float_format(operation->scalar);
  if (isinf(largest))
    return value_unknown();
  Interval sum = {0, 0};
  long double magnitude = 0;
  for (size_t i = 0; i < count; i++) {
    long double ends[] = {(long double)a[i].low * b[i].low, (long double)a[i].low * b[i].high,
                          (long double)a[i].high * b[i].low, (long double)a[i].high * b[i].high};
    long double low = ends[0], high = ends[0];
    for (size_t j = 1; j < 4; j++) {
      low = ends[j] < low ? ends[j] : low;
      high = ends[j] > high ? ends[j] : high;
    }
    sum = (Interval){sum.low + low, sum.high + high};
    magnitude += -low > high ? -low : high;
  }
  if (magnitude > format->greatest / 2)
    return value_unknown();
  double epsilon = operation->scalar == SCALAR_HALF ? format->epsilon : 0x1p-23;
  long double error = operations * (largest * largest * epsilon * DOT_MARGIN +
                                    (may_flush(operation) ? format->least_normal : format->least));
  return operation_rounded_result(operation,
                                  span_within_error(operation->scalar, sum.low, sum.high, error));
}

void rule_dot(const Operation *operation, const Value *x, Value *results) {
  unsigned width = operation->call->width;
  Span spans[2 * MAX_WIDTH] = {0};
  if (read_vectors(operation, x, spans))
    results[0] = sum_of_products(operation, spans, spans + width, width,
                                 largest_of(spans, 2 * width), 2 * width - 1);
}

void rule_cross(const Operation *operation, const Value *x, Value *results) {
  unsigned width = operation->call->width;
  if (width == 4)
    results[3] = operation_result(operation, (Span){0, 0, false});
  Span spans[2 * MAX_WIDTH] = {0};
  if (!read_vectors(operation, x, spans))
    return;
  const Span *p = spans, *q = spans + width;
  for (unsigned i = 0; i < 3; i++) {
    unsigned j = (i + 1) % 3, k = (i + 2) % 3;
    Span negated = {-p[k].high, -p[k].low, p[k].nan};
    results[i] = sum_of_products(operation, (Span[]){p[j], negated}, (Span[]){q[k], q[j]}, 2,
                                 largest_of(spans, 2 * width), 3);
  }
}

static Interval square(Interval x) {
  long double least = x.low > 0 ? x.low : x.high < 0 ? x.high : 0;
  long double greatest = -x.low > x.high ? x.low : x.high;
  return (Interval){least * least, greatest * greatest};
}

static Value within_ulps(const Operation *operation, size_t result, Interval exact, double ulps) {
  if (exact.low == exact.high)
    operation_note_bound(operation, result, exact.low, ulps);
  long double margin = reference_margin(operation->scalar);
  return operation_rounded_result(
      operation, span_within_ulps(operation->scalar, exact.low - fabsl(exact.low) * margin,
                                  exact.high + fabsl(exact.high) * margin, ulps));
}

// The fast_ functions are defined by their plain formulas, whose squares may overflow or underflow,
// and unsafe maths gives up the rule against that.
static bool squares_plainly(const Operation *operation) {
  return operation->builtin->is_coarse || operation->mode->unsafe;
}

static bool plain_squares_suffice(Interval sum) {
  return sum.high == 0 || (sum.low > 0x1p-100 && sum.high < 0x1p127);
}

double length_ulps(const BuiltinCall *call) {
  double n = call->width;
  bool is_distance = call->parameter_count == 2;
  if (call->builtin->is_coarse)
    return 8191.5 + (is_distance ? 2 * n : n);
  switch (call->scalar) {
  case SCALAR_HALF: return is_distance ? 2 * n : 0.25 + 0.5 * n;
  case SCALAR_FLOAT: return is_distance ? 2.5 + 2 * n : 2.75 + 0.5 * n;
  default: return is_distance ? 5.5 + 2 * n : 5.5 + n;
  }
}

// length, and with a second operand distance.
void rule_length(const Operation *operation, const Value *x, Value *results) {
  unsigned width = operation->call->width;
  Span spans[2 * MAX_WIDTH] = {0};
  if (!read_vectors(operation, x, spans) || isinf(largest_of(spans, 2 * width)))
    return;
  double least_normal = float_format(operation->scalar)->least_normal;
  Interval sum = {0, 0};
  for (unsigned i = 0; i < width; i++) {
    Interval part = square((Interval){(long double)spans[i].low - spans[width + i].high,
                                      (long double)spans[i].high - spans[width + i].low});
    bool flushed = may_flush(operation) && part.low < (long double)least_normal * least_normal;
    sum = (Interval){sum.low + (flushed ? 0 : part.low), sum.high + part.high};
  }
  if (!squares_plainly(operation) || plain_squares_suffice(sum))
    results[0] = within_ulps(operation, 0, (Interval){sqrtl(sum.low), sqrtl(sum.high)},
                             length_ulps(operation->call));
}

// "Additional Requirements Beyond C99 TC2" for vectors that are not finite. False if that settles
// the results, or leaves them unknown; true if `spans` are now finite.
static bool replace_infinities(const Operation *operation, Span *spans, Value *results) {
  unsigned width = operation->call->width;
  for (unsigned i = 0; i < width; i++)
    if (!span_has_numbers(spans[i])) {
      for (unsigned j = 0; j < width; j++)
        results[j] = operation_result(operation, spans[i]);
      return false;
    }
  for (unsigned i = 0; i < width; i++) {
    bool finite = span_is_finite(spans[i]);
    if (!finite && (spans[i].nan || !span_is_one_number(spans[i])))
      return false;
    spans[i] = (Span){copysign(!finite, spans[i].low), copysign(!finite, spans[i].high), false};
  }
  return true;
}

static long double share_of_length(long double component, long double other_squares) {
  return component == 0 ? 0 : component / sqrtl(component * component + other_squares);
}

void rule_normalize(const Operation *operation, const Value *x, Value *results) {
  unsigned width = operation->call->width;
  Span spans[2 * MAX_WIDTH] = {0};
  if (!read_vectors(operation, x, spans))
    return;
  if (isinf(largest_of(spans, width)) &&
      (squares_plainly(operation) || !replace_infinities(operation, spans, results)))
    return;
  Interval squares[MAX_WIDTH], sum = {0, 0};
  for (unsigned i = 0; i < width; i++) {
    if (squares_plainly(operation) && may_flush(operation) &&
        span_least_magnitude(spans[i]) < 0x1p-63 && span_greatest_magnitude(spans[i]) > 0)
      span_include_zeros(&spans[i]);
    squares[i] = square((Interval){spans[i].low, spans[i].high});
    sum = (Interval){sum.low + squares[i].low, sum.high + squares[i].high};
  }
  if ((squares_plainly(operation) && !plain_squares_suffice(sum)) ||
      (operation->mode->unsafe && sum.low == 0))
    return;
  double ulps = width + (operation->builtin->is_coarse       ? 8192
                         : operation->scalar == SCALAR_HALF  ? 1
                         : operation->scalar == SCALAR_FLOAT ? 2
                                                             : 4.5);
  for (unsigned i = 0; i < width; i++) {
    Interval rest = {0, 0};
    for (unsigned j = 0; j < width; j++)
      if (j != i)
        rest = (Interval){rest.low + squares[j].low, rest.high + squares[j].high};
    Interval exact = {share_of_length(spans[i].low, spans[i].low < 0 ? rest.low : rest.high),
                      share_of_length(spans[i].high, spans[i].high > 0 ? rest.low : rest.high)};
    results[i] = sum.high == 0 && !operation->builtin->is_coarse
                     ? operation_rounded_result(operation, spans[i])
                     : within_ulps(operation, i, exact, ulps);
  }
}
