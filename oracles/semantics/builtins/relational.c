// OpenCL C, "Relational Functions" and the shuffles of "Miscellaneous Vector Functions".
#include "oracles/semantics/builtins/rules.h"

// True is 1 for a scalar, and all bits for a vector.
static Value truth(const Operation *operation, bool holds) {
  const BuiltinParameter *result = &operation->call->result;
  return value_exact(!holds ? 0 : result->width == 1 ? 1 : scalar_mask(result->scalar));
}

void rule_compare(const Operation *operation, const Value *x, Value *results) {
  Value holds =
      float_compare(operation->mode, operation->scalar, operation->builtin->variant, x[0], x[1]);
  if (value_is_exact(holds))
    results[0] = truth(operation, holds.low);
}

bool builtin_compares(const BuiltinCall *call) {
  return call->builtin->values == rule_compare;
}

void rule_classify(const Operation *operation, const Span *x, Value *results) {
  double points[SPAN_MAX_POINTS];
  unsigned possible = 0, wanted = operation->builtin->variant;
  for (size_t i = span_points(operation->scalar, x[0], points); i-- > 0;)
    possible |= isnan(points[i])                                                  ? CLASS_NAN
                : isinf(points[i])                                                ? CLASS_INFINITE
                : fabs(points[i]) < float_format(operation->scalar)->least_normal ? CLASS_TINY
                                                                                  : CLASS_NORMAL;
  if (!(possible & wanted) || !(possible & ~wanted))
    results[0] = truth(operation, possible & wanted);
}

void rule_signbit(const Operation *operation, const Span *x, Value *results) {
  if (x[0].nan && value_is_exact(operation->operands[0]))
    results[0] = truth(operation, operation->operands[0].low & scalar_sign_bit(operation->scalar));
  else if (!x[0].nan && !signbit(x[0].low) == !signbit(x[0].high))
    results[0] = truth(operation, signbit(x[0].low));
}

// One component whose top bit is `decisive` settles the result, whatever the others are.
static Value search_top_bits(const Operation *operation, const Value *x, bool decisive) {
  Value result = value_exact(!decisive);
  for (unsigned i = 0; i < operation->call->width; i++) {
    if (!value_is_exact(x[i]))
      result = value_unknown();
    else if (((x[i].low & scalar_sign_bit(operation->scalar)) != 0) == decisive)
      return value_exact(decisive);
  }
  return result;
}

void rule_any(const Operation *operation, const Value *x, Value *results) {
  results[0] = search_top_bits(operation, x, true);
}

void rule_all(const Operation *operation, const Value *x, Value *results) {
  results[0] = search_top_bits(operation, x, false);
}

static Value copied(Value value) {
  return value.state & VALUE_UNKNOWN ? value_unknown() : value;
}

void rule_select(const Operation *operation, const Value *x, Value *results) {
  Scalar scalar = operation->scalar;
  uint64_t deciding = operation->call->width == 1 ? UINT64_MAX : scalar_sign_bit(scalar);
  if (value_is_exact(x[2]))
    results[0] = copied(x[(x[2].low & deciding) != 0]);
  else if (scalar_is_float(scalar))
    results[0] = float_hull(scalar, x[0], x[1]);
  else if (value_is_exact(x[0]) && value_is_exact(x[1]) && x[0].low == x[1].low)
    results[0] = x[0];
}

void rule_bitselect(const Operation *operation, const Value *x, Value *results) {
  uint64_t mask = x[2].low;
  if (!value_is_exact(x[2]))
    return;
  if (mask == 0 || mask == scalar_mask(operation->scalar))
    results[0] = copied(x[mask != 0]);
  else if (value_is_exact(x[0]) && value_is_exact(x[1]))
    results[0] = value_exact((x[0].low & ~mask) | (x[1].low & mask));
}

// shuffle, and with a third operand shuffle2.
void rule_shuffle(const Operation *operation, const Value *x, Value *results) {
  const BuiltinCall *call = operation->call;
  size_t choices = call->width * (call->parameter_count - 1);
  for (unsigned i = 0; i < call->result.width; i++)
    if (value_is_exact(x[choices + i]))
      results[i] = copied(x[x[choices + i].low % choices]);
}
