// Float operators and conversions for one work-item: numeric/arithmetic.h, and what only the
// machine knows of an operand.
#include "oracles/machine/lane.h"

#include "oracles/semantics/numeric/span.h"

static Value convert(const Instruction *instruction, const FloatMode *mode, Value a) {
  if (!scalar_is_float(instruction->scalar)) {
    if (!value_is_exact(a) && a.state != VALUE_INTERVAL)
      return value_unknown();
    a.state &= (uint8_t)~VALUE_PRODUCT;
  }
  FloatMode used =
      instruction->flags & FLAG_STORAGE_HALF ? float_mode_for_half_storage(*mode) : *mode;
  return interval_convert(&used, instruction->conversion.to, instruction->scalar, a,
                          instruction->conversion.rounding, false);
}

// C99 6.5 lets any expression be contracted, and GPUs do x * y * 0.5f in one step. That differs
// from two steps only where the first overflows or underflows.
static Value as_factor(Scalar scalar, Value value) {
  if (scalar == SCALAR_HALF || (value.state & (VALUE_PRODUCT | VALUE_NAN)) != VALUE_PRODUCT)
    return value;
  Span span = span_of(scalar, value);
  double least = float_format(scalar)->least_normal;
  if (isinf(span.low) || fabs(span.low) <= least)
    span.low = float_step(scalar, span.low, -1);
  if (isinf(span.high) || fabs(span.high) <= least)
    span.high = float_step(scalar, span.high, 1);
  value = span_to_value(scalar, span);
  value.state |= VALUE_PRODUCT;
  return value;
}

Value lane_floats(const Instruction *instruction, const FloatMode *mode, const Value *operands) {
  Scalar scalar = instruction->scalar;
  bool contract = instruction->flags & FLAG_CONTRACT;
  unsigned states = 0;
  size_t factors = instruction->op == OP_FLOAT_TWO_PRODUCTS ? 4
                   : instruction->op == OP_FLOAT_MULTIPLY_ADD ||
                           (instruction->op == OP_FLOAT_MULTIPLY && contract)
                       ? 2
                       : 0;
  Value in[4] = {0};
  for (size_t i = 0; i < instruction->operand_count; i++) {
    states |= operands[i].state;
    in[i] = i < factors && !(states & VALUE_UNKNOWN) ? as_factor(scalar, operands[i]) : operands[i];
  }
  if (states & VALUE_UNKNOWN && (instruction->op != OP_CONVERT || states != VALUE_INTERVAL))
    return (Value){0, 0, states & (VALUE_UNKNOWN | VALUE_UNINITIALISED)};
  switch (instruction->op) {
  case OP_FLOAT_ADD: return float_add(mode, scalar, in[0], in[1], contract);
  case OP_FLOAT_MULTIPLY: return float_multiply(mode, scalar, in[0], in[1], contract);
  case OP_FLOAT_FMA: return float_fma(mode, scalar, in[0], in[1], in[2]);
  case OP_FLOAT_MULTIPLY_ADD: return float_multiply_add(mode, scalar, in[0], in[1], in[2]);
  case OP_FLOAT_TWO_PRODUCTS: return float_two_products(mode, scalar, in[0], in[1], in[2], in[3]);
  case OP_FLOAT_DIVIDE: return float_divide(mode, scalar, in[0], in[1]);
  case OP_FLOAT_ABSOLUTE: return float_absolute(mode, scalar, in[0]);
  case OP_FLOAT_COPY: return float_copy(mode, scalar, in[0]);
  case OP_FLOAT_NEGATE: return float_negate(mode, scalar, in[0]);
  case OP_FLOAT_COMPARE:
    return float_compare(mode, scalar, (unsigned)instruction->immediate, in[0], in[1]);
  default: return convert(instruction, mode, in[0]);
  }
}
