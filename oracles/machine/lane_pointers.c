// Pointers for one work-item. Where an object lies is the driver's choice, so only what holds for
// every place is known.
#include "oracles/machine/lane.h"

#include "oracles/semantics/numeric/integer.h"
#include "oracles/support/base/size.h"

// An address keeps its object through sums, and two in one object have a known distance.
Value lane_address_arithmetic(const Instruction *instruction, Value a, Value b) {
  unsigned bits = instruction->bits;
  bool subtracts = instruction->op == OP_SUBTRACT || instruction->op == OP_SUBTRACT_SIGNED;
  Value address = is_address(a) || subtracts ? a : b, other = is_address(a) || subtracts ? b : a;
  uint64_t pointer = address_of(address, bits);
  if (is_address(address) && value_is_exact(other)) {
    uint64_t distance = (uint64_t)bits_signed(other.low, bits);
    uint64_t moved = subtracts ? pointer - distance : pointer + distance;
    if (!((moved ^ pointer) >> POINTER_OFFSET_BITS))
      return pointer_as_integer(moved, bits);
  }
  uint64_t second = address_of(other, bits);
  if (subtracts && is_address(a) && is_address(b) &&
      pointer_object(pointer) == pointer_object(second))
    return value_exact((uint64_t)(pointer_offset(pointer) - pointer_offset(second)) &
                       bits_mask(bits));
  return interval_operate(instruction, a, b);
}

// An object's alignment fixes the low bits of the addresses in it.
Value lane_mask_address(const Machine *machine, Value address, uint64_t mask, unsigned bits) {
  uint64_t pointer = address_of(address, bits);
  if (pointer && mask < machine->objects[pointer_object(pointer)].alignment)
    return value_exact((uint64_t)pointer_offset(pointer) & mask);
  return value_unknown();
}

// A pointer may stray from its object and come back, as every driver lets it, but not this far.
static Value add_to_pointer(Machine *machine, size_t lane, Value pointer, Value index) {
  const Instruction *instruction = machine->instruction;
  if (!value_is_exact(pointer) || !value_is_exact(index))
    return pointers_add(pointer, index, instruction->bits, instruction->immediate);
  Wide distance = (Wide)bits_signed(index.low, instruction->bits) * instruction->immediate;
  Wide moved = (Wide)pointer.low + distance;
  if ((moved ^ pointer.low) >> POINTER_OFFSET_BITS) {
    const Object *object = &machine->objects[pointer_object(pointer.low)];
    faults_blame(machine, object);
    machine->expectation->fault.first_byte = distance < 0 ? INT64_MIN / 2 : INT64_MAX / 4;
    machine->expectation->fault.end_byte = machine->expectation->fault.first_byte + 1;
    machine_fault(machine, FAULT_OUT_OF_BOUNDS, lane, "goes %lld elements into `%s`",
                  (long long)bits_signed(index.low, instruction->bits), object->name);
  }
  return value_exact((uint64_t)moved);
}

// With a `slack` of 1, the end counts as inside.
static bool is_inside(Machine *machine, uint64_t pointer, size_t slack) {
  Object *object = &machine->objects[pointer_object(pointer)];
  size_t offset = (size_t)pointer_offset(pointer);
  if (!pointer || offset >= object->size + slack)
    return !pointer;
  object->extent.compared = size_max(object->extent.compared, offset + 1 - slack);
  return true;
}

// C99 6.2.4: a pointer is indeterminate once its variable has ended, and a compiler reuses the
// place.
static bool is_indeterminate(const Machine *machine, size_t lane, uint64_t pointer) {
  const Object *object = &machine->objects[pointer_object(pointer)];
  return object->alive && !object->alive[lane];
}

// C99 6.4.5: a string literal may share its bytes with any constant that has the same ones there.
static bool may_share_bytes(const Machine *machine, uint64_t a, uint64_t b) {
  const ObjectInfo *x = &machine->code->objects.items[pointer_object(a)];
  const ObjectInfo *y = &machine->code->objects.items[pointer_object(b)];
  if (!(x->is_literal || y->is_literal) || !x->is_constant || !y->is_constant)
    return false;
  size_t i = (size_t)pointer_offset(a), j = (size_t)pointer_offset(b), before = size_min(i, j);
  size_t shared = before + size_min(x->size - i, y->size - j);
  return !memcmp(x->low + i - before, y->low + j - before, shared);
}

// OpenCL C, "Changes to C99": to compare generic pointers into different address spaces is
// undefined. Two spaces may use the same numbers.
static bool are_distinct(const Machine *machine, uint64_t a, uint64_t b) {
  return !a || !b ||
         (machine->objects[pointer_object(a)].space == machine->objects[pointer_object(b)].space &&
          !may_share_bytes(machine, a, b));
}

// C99 6.5.8 and 6.5.9: only pointers into one object are ordered, and the end of one object may be
// the start of another.
static Value compare_pointers(Machine *machine, size_t lane, Value a, Value b) {
  if (!value_is_exact(a) || !value_is_exact(b))
    return unknown_from(a, b);
  size_t foreign = addresses_foreign_object(machine);
  if (pointer_object(a.low) == foreign || pointer_object(b.low) == foreign ||
      is_indeterminate(machine, lane, a.low) || is_indeterminate(machine, lane, b.low))
    return value_unknown();
  unsigned orders = (unsigned)machine->instruction->immediate;
  if (pointer_object(a.low) == pointer_object(b.low)) {
    int64_t x = pointer_offset(a.low), y = pointer_offset(b.low);
    if (x != y && !(is_inside(machine, a.low, 1) && is_inside(machine, b.low, 1)))
      return value_unknown();
    return value_exact((orders & (x < y ? ORDER_LESS : x > y ? ORDER_GREATER : ORDER_EQUAL)) != 0);
  }
  bool tests_equality = orders == ORDER_EQUAL || orders == (ORDER_LESS | ORDER_GREATER);
  size_t slack = !a.low || !b.low;
  if (tests_equality && is_inside(machine, a.low, slack) && is_inside(machine, b.low, slack) &&
      are_distinct(machine, a.low, b.low))
    return value_exact(orders != ORDER_EQUAL);
  return value_unknown();
}

static Value test_space(Machine *machine, size_t lane, Value pointer) {
  if (!value_is_exact(pointer) || !pointer.low)
    return pointer;
  const Object *object = &machine->objects[pointer_object(pointer.low)];
  if (object->space == machine->instruction->immediate)
    return pointer;
  if (machine->instruction->op == OP_CHECK_SPACE)
    machine_fault(machine, FAULT_ALIASING, lane, "casts a pointer to `%s` to another address space",
                  object->name);
  return machine_leans_on(machine, CAVEAT_OTHER_SPACE) ? value_exact(0) : value_unknown();
}

Value lane_pointers(Machine *machine, size_t lane, const Value *operands) {
  const Instruction *instruction = machine->instruction;
  Value a = operands[0];
  switch (instruction->op) {
  case OP_POINTER_ADD: return add_to_pointer(machine, lane, a, operands[1]);
  case OP_POINTER_COMPARE: return compare_pointers(machine, lane, a, operands[1]);
  case OP_POINTER_TO_INTEGER:
    return value_is_exact(a) ? pointer_as_integer(a.low, instruction->result_bits)
                             : unknown_from(a, a);
  case OP_INTEGER_TO_POINTER:
    if (is_address(a))
      return value_exact(address_of(a, instruction->bits));
    // C99 6.3.2.3: only a constant 0 is sure to become null.
    return value_is_exact(a) && !a.low && !instruction->immediate ? value_exact(0)
                                                                  : unknown_from(a, a);
  default: return test_space(machine, lane, a);
  }
}
