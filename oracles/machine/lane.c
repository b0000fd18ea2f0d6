// What each computing instruction means for one work-item. The loops of oracles/machine/simd must
// agree. Here are those that take any type; lane.h names the files of the others.
#include "oracles/machine/lane.h"

static Value choose(const Instruction *instruction, Value a, Value b, Value condition) {
  if (value_is_exact(condition))
    return condition.low ? a : b;
  if (condition.state & VALUE_UNINITIALISED)
    return unknown_from(condition, condition);
  if (value_is_exact(a) && value_is_exact(b) && a.low == b.low)
    return (Value){a.low, a.low, a.state | b.state};
  if (instruction->flags & FLAG_FLOAT && !((a.state | b.state) & VALUE_UNKNOWN))
    return float_hull(scalar_with_bits(instruction->bits, true, false), a, b);
  return unknown_from(a, b);
}

static Value resize(const Instruction *instruction, Value a) {
  if (!value_is_exact(a))
    return a.state == VALUE_SOME_TRUTH && instruction->result_bits > instruction->bits
               ? a
               : unknown_from(a, a);
  bool is_signed = instruction->op == OP_SIGN_EXTEND;
  uint64_t extended = is_signed ? (uint64_t)bits_signed(a.low, instruction->bits) : a.low;
  return value_exact(extended & bits_mask(instruction->result_bits));
}

static Value check(Machine *machine, size_t lane, Value value) {
  const Instruction *instruction = machine->instruction;
  if (instruction->op == OP_CHECK_INDEX &&
      lanes_need(machine, operand_of(machine, 0), lane, "an index") >=
          (uint64_t)instruction->immediate) {
    if (instruction->detail)
      machine_fault(machine, FAULT_ARRAY_INDEX, lane, "%s", instruction->detail);
    machine_fault(machine, FAULT_ARRAY_INDEX, lane,
                  "uses the index %lld, where %lld is the greatest",
                  (long long)bits_signed(value.low, instruction->bits),
                  (long long)instruction->immediate - 1);
  }
  if (instruction->op == OP_CHECK_BOOL && value.state & VALUE_UNINITIALISED)
    machine_fault(machine, FAULT_UNINITIALISED, lane, "reads it as a bool");
  if (instruction->op == OP_CHECK_BOOL && value_is_exact(value) && value.low > 1)
    machine_fault(machine, FAULT_INVALID_BOOL, lane, "reads %u as a bool", (unsigned)value.low);
  if (instruction->op == OP_CHECK_ARGUMENT && value_is_exact(value) &&
      (value.low >= 64 || !((uint64_t)instruction->immediate >> value.low & 1)))
    machine_fault(machine, FAULT_INVALID_ARGUMENT, lane, "%s", instruction->detail);
  return value;
}

Value lane_evaluate(Machine *machine, size_t lane, const Value *operands) {
  const Instruction *instruction = machine->instruction;
  Value a = operands[0];
  if (instruction->op <= OP_LESS_SIGNED)
    return lane_integers(machine, lane, a, operands[1]);
  switch (instruction->op) {
  case OP_SELECT: return choose(instruction, a, operands[1], operands[2]);
  case OP_RESIZE:
  case OP_SIGN_EXTEND: return resize(instruction, a);
  case OP_NAMED_NUMBER: return a.state == VALUE_NAMED ? value_exact(a.low) : a;
  case OP_EXCEEDS: return lane_exceeds(instruction, a, operands[1]);
  case OP_FLOAT_BITS:
    if (value_is_exact(a) && scalar_is_nan(scalar_with_bits(instruction->bits, true, false), a.low))
      a.state = VALUE_NAN;
    return a;
  case OP_POINTER_ADD:
  case OP_POINTER_COMPARE:
  case OP_POINTER_TO_INTEGER:
  case OP_INTEGER_TO_POINTER:
  case OP_POINTER_IN_SPACE:
  case OP_CHECK_SPACE: return lane_pointers(machine, lane, operands);
  case OP_CHECK_INDEX:
  case OP_CHECK_ARGUMENT:
  case OP_CHECK_BOOL: return check(machine, lane, a);
  default: return lane_floats(instruction, &machine->code->mode, operands);
  }
}
