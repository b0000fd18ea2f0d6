// What each computing instruction means for one work-item. The loops of oracles/machine/simd must
// agree. Here are those that take any type; lane.h names the files of the others.
#include "oracles/machine/lane.h"

#include "oracles/machine/guards.h"

static Value choose(const Machine *machine, size_t lane, Value a, Value b, Value condition) {
  const Instruction *instruction = machine->instruction;
  if (value_is_exact(condition))
    return condition.low ? a : b;
  if (condition.state & VALUE_UNINITIALISED)
    return unknown_from(condition, condition);
  if (value_is_exact(a) && value_is_exact(b) && a.low == b.low)
    return (Value){a.low, a.low, a.state | b.state};
  if ((a.state | b.state) & VALUE_UNINITIALISED)
    return unknown_from(a, b);
  Value choices[] = {a, b};
  guard_narrow_choices(machine, lane, choices);
  Value either =
      value_join(choices[0], choices[1], instruction->bits, instruction->flags & FLAG_FLOAT);
  bool is_float_range = !value_is_exact(either) && !(either.state & VALUE_UNKNOWN);
  return is_float_range && !(instruction->flags & FLAG_FLOAT) ? value_unknown() : either;
}

static Value resize(const Instruction *instruction, Value a) {
  if (!value_is_exact(a))
    return a.state == VALUE_SOME_TRUTH && instruction->result_bits > instruction->bits
               ? a
               : interval_operate(instruction, a, a);
  bool is_signed = instruction->op == OP_SIGN_EXTEND;
  uint64_t extended = is_signed ? (uint64_t)bits_signed(a.low, instruction->bits) : a.low;
  return value_exact(extended & bits_mask(instruction->result_bits));
}

// The array that the index is for, if the pointer to it is at hand already.
static void blame_array(Machine *machine, size_t lane) {
  const Instruction *check = machine->instruction, *user = check + 1;
  Pointers pointers;
  if (user < machine->block->instructions.items + machine->block->instructions.count &&
      user->op == OP_POINTER_ADD && user->operands[1] == check->operands[0] &&
      pointers_of(lanes_get(&machine->registers[user->operands[0]], lane), &pointers))
    machine->expectation->fault.object = machine->objects[pointer_object(pointers.first)].name;
}

static void check_index(Machine *machine, size_t lane, Value value) {
  const Instruction *instruction = machine->instruction;
  Interval indices;
  if (value.state & VALUE_UNINITIALISED)
    machine_fault(machine, FAULT_UNINITIALISED, lane, "uses it as an index");
  if (interval_of(value, instruction->bits, false, &indices) &&
      indices.high < (uint64_t)instruction->immediate)
    return;
  if (!value_is_exact(value)) {
    machine_doubt(machine, !machine->plan.lean, FAULT_UNKNOWN_ADDRESS, lane,
                  "has an index that may be out of range");
    return;
  }
  if (instruction->detail)
    machine_fault(machine, FAULT_ARRAY_INDEX, lane, "%s", instruction->detail);
  blame_array(machine, lane);
  const char *array = machine->expectation->fault.object;
  machine_fault(machine, FAULT_ARRAY_INDEX, lane,
                "uses the index %lld%s%s%s, where %lld is the greatest",
                (long long)bits_signed(value.low, instruction->bits), array ? " in `" : "",
                array ? array : "", array ? "`" : "", (long long)instruction->immediate - 1);
}

static Value check(Machine *machine, size_t lane, Value value) {
  const Instruction *instruction = machine->instruction;
  if (instruction->op == OP_CHECK_INDEX)
    check_index(machine, lane, value);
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
  case OP_SELECT: return choose(machine, lane, a, operands[1], operands[2]);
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
