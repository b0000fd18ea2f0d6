// Integer operators for one work-item. An operand that is not exact makes the result an interval
// or unknown, unless the other operand settles it.
#include "oracles/machine/lane.h"

#include "oracles/semantics/numeric/integer.h"

// C99 6.5: signed overflow is undefined. For vectors the IR does not say that a type is signed.
static Value signed_arithmetic(Machine *machine, size_t lane, uint64_t a, uint64_t b) {
  const Instruction *instruction = machine->instruction;
  unsigned bits = instruction->bits, which = instruction->op - OP_ADD_SIGNED;
  Wide x = bits_signed(a, bits), y = bits_signed(b, bits);
  Wide exact = which == 0 ? x + y : which == 1 ? x - y : x * y;
  uint64_t wrapped = (uint64_t)exact & bits_mask(bits);
  if (exact == bits_signed(wrapped, bits))
    return value_exact(wrapped);
  if (!(instruction->flags & FLAG_WRAPS))
    machine_fault(machine, FAULT_SIGNED_OVERFLOW, lane, "computes %lld %c %lld in %u bits",
                  (long long)x, "+-*"[which], (long long)y, bits);
  return machine_leans_on(machine, wrapping_caveat(instruction)) ? value_exact(wrapped)
                                                                 : value_unknown();
}

// OpenCL C, "Arithmetic Operators": division by zero, and one that overflows, give an unspecified
// value and no exception.
static Value divide(Machine *machine, size_t lane, Value a, Value b) {
  const Instruction *instruction = machine->instruction;
  unsigned bits = instruction->bits;
  bool is_signed = instruction->op >= OP_DIVIDE_SIGNED;
  if (b.state & VALUE_UNINITIALISED)
    machine_fault(machine, FAULT_UNINITIALISED, lane, "divides by it");
  bool may_overflow = is_signed && b.low == bits_mask(bits) &&
                      (!value_is_exact(a) || a.low == (uint64_t)1 << (bits - 1));
  Interval divisors;
  bool is_positive =
      b.state == VALUE_INTERVAL && interval_of(b, bits, true, &divisors) && divisors.low > 0;
  if (!is_positive && (!value_is_exact(b) || !b.low || may_overflow))
    machine->expectation->caveats |= CAVEAT_DIVISION;
  else if (value_is_exact(a) && value_is_exact(b)) {
    bool wants_quotient = instruction->op == OP_DIVIDE || instruction->op == OP_DIVIDE_SIGNED;
    int64_t x = bits_signed(a.low, bits), y = bits_signed(b.low, bits);
    if (is_signed)
      return value_exact((uint64_t)(wants_quotient ? x / y : x % y) & bits_mask(bits));
    return value_exact(wants_quotient ? a.low / b.low : a.low % b.low);
  }
  return interval_operate(instruction, a, b);
}

static Value inexact_integers(const Machine *machine, Value a, Value b) {
  const Instruction *instruction = machine->instruction;
  Value known = value_is_exact(a) ? a : b, other = value_is_exact(a) ? b : a;
  bool is_zero = value_is_exact(known) && !known.low;
  bool is_ones = value_is_exact(known) && known.low == bits_mask(instruction->bits);
  bool are_named = a.state == VALUE_NAMED && b.state == VALUE_NAMED;
  switch (instruction->op) {
  case OP_ADD:
  case OP_ADD_SIGNED:
  case OP_SUBTRACT:
  case OP_SUBTRACT_SIGNED: return lane_address_arithmetic(instruction, a, b);
  case OP_AND:
    if (instruction->flags & FLAG_WEAK && machine->plan.lean)
      return a;
    if (is_address(other) && value_is_exact(known) && !is_ones)
      return lane_mask_address(machine, other, known.low, instruction->bits);
    return is_zero ? value_exact(0) : is_ones ? other : interval_operate(instruction, a, b);
  case OP_OR:
    if (are_named)
      return value_named(a.low | b.low);
    return is_zero ? other : is_ones ? value_exact(known.low) : interval_operate(instruction, a, b);
  case OP_EQUAL:
    if (are_named)
      return value_exact((a.low == b.low) ^ (uint64_t)instruction->immediate);
    if (is_zero && other.state == VALUE_SOME_TRUTH)
      return value_exact((uint64_t)instruction->immediate);
    return interval_operate(instruction, a, b);
  default: return interval_operate(instruction, a, b);
  }
}

Value lane_integers(Machine *machine, size_t lane, Value left, Value right) {
  const Instruction *instruction = machine->instruction;
  if (instruction->op >= OP_DIVIDE && instruction->op <= OP_REMAINDER_SIGNED)
    return divide(machine, lane, left, right);
  if (!value_is_exact(left) || !value_is_exact(right))
    return inexact_integers(machine, left, right);
  unsigned bits = instruction->bits;
  uint64_t a = left.low, b = right.low, used = bits_mask(bits);
  uint64_t negated = (uint64_t)instruction->immediate;
  switch (instruction->op) {
  case OP_ADD: return value_exact((a + b) & used);
  case OP_SUBTRACT: return value_exact((a - b) & used);
  case OP_MULTIPLY: return value_exact((a * b) & used);
  case OP_AND: return value_exact(a & b);
  case OP_OR: return value_exact(a | b);
  case OP_XOR: return value_exact(a ^ b);
  case OP_SHIFT_LEFT: return value_exact((a << (b & (bits - 1))) & used);
  case OP_SHIFT_RIGHT: return value_exact(a >> (b & (bits - 1)));
  case OP_SHIFT_RIGHT_SIGNED:
    return value_exact((uint64_t)(bits_signed(a, bits) >> (b & (bits - 1))) & used);
  case OP_EQUAL: return value_exact((a == b) ^ negated);
  case OP_LESS: return value_exact((a < b) ^ negated);
  case OP_LESS_SIGNED: return value_exact((bits_signed(a, bits) < bits_signed(b, bits)) ^ negated);
  default: return signed_arithmetic(machine, lane, a, b);
  }
}

Value lane_exceeds(const Instruction *instruction, Value a, Value b) {
  if (!value_is_exact(a) || !value_is_exact(b))
    return unknown_from(a, b);
  Wide x = wide_of(instruction->flags & FLAG_SIGNED_A ? SCALAR_LONG : SCALAR_ULONG, a.low);
  Wide y = wide_of(instruction->flags & FLAG_SIGNED_B ? SCALAR_LONG : SCALAR_ULONG, b.low);
  Wide exact = instruction->combine == COMBINE_ADD ? x + y : x - y;
  if (instruction->combine == COMBINE_MULTIPLY && __builtin_mul_overflow(x, y, &exact))
    return value_exact(1);
  return value_exact(wide_clamp(instruction->scalar, exact) != exact);
}

// Integers wrap, as OpenCL C's "Atomic Functions" say.
Value lane_combine(Combine combine, Scalar scalar, Value a, Value b) {
  if (!value_is_exact(a) || !value_is_exact(b))
    return combine <= COMBINE_SUBTRACT
               ? interval_operate(&(Instruction){combine == COMBINE_ADD ? OP_ADD : OP_SUBTRACT,
                                                 .bits = (uint8_t)(8 * scalar_size(scalar))},
                                  a, b)
               : unknown_from(a, b);
  return value_exact(lane_combine_bits(combine, scalar, a.low, b.low) & scalar_mask(scalar));
}
