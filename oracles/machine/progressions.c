// Keeps a global id, and the indices and addresses made from it, as a start and a step, so that
// their arithmetic and their bounds cost the same for any number of lanes. A progression is
// monotonic: if nothing wraps or overflows in the first and the last active lane, nothing does.
#include "oracles/machine/machine.h"

// An operand or a result in the first and the last active lane.
typedef struct {
  int64_t first, last, step;
} Ends;

static bool is_small(int64_t number) {
  return number >= INT32_MIN && number <= INT32_MAX;
}

static Ends ends_of(const Machine *machine, const Lanes *lanes, unsigned bits) {
  return (Ends){bits_signed(lanes_get(lanes, machine->active.first).low, bits),
                bits_signed(lanes_get(lanes, machine->active.last).low, bits),
                lanes->uniform ? 0 : lanes->step};
}

static bool deliver(Machine *machine, uint64_t first, int64_t step) {
  lanes_set_progression(result_of(machine, 0), first - machine->active.first * (uint64_t)step,
                        step);
  return true;
}

static bool stays_in_object(int64_t pointer, int64_t offset) {
  return !((((uint64_t)pointer + (uint64_t)offset) ^ (uint64_t)pointer) >> POINTER_OFFSET_BITS);
}

static bool add_to_pointer(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Ends pointer = ends_of(machine, operand_of(machine, 0), 64);
  Ends index = ends_of(machine, operand_of(machine, 1), instruction->bits);
  int64_t scale = instruction->immediate;
  return is_small(index.first) && is_small(index.last) && !(scale >> 23) &&
         stays_in_object(pointer.first, index.first * scale) &&
         stays_in_object(pointer.last, index.last * scale) &&
         deliver(machine, (uint64_t)pointer.first + (uint64_t)(index.first * scale),
                 pointer.step + index.step * scale);
}

static bool is_index(const Machine *machine) {
  Ends index = ends_of(machine, operand_of(machine, 0), 64);
  return (uint64_t)(index.first | index.last) <= INT32_MAX &&
         index.first < machine->instruction->immediate &&
         index.last < machine->instruction->immediate;
}

// Integer results are from 0 to INT32_MAX, so they mean the same with either sign and width.
bool progressions_compute(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  if (instruction->op == OP_POINTER_ADD)
    return add_to_pointer(machine);
  if (instruction->op == OP_CHECK_INDEX)
    return is_index(machine);
  if (instruction->bits < 32 || instruction->result_bits < 32)
    return false;
  Ends a = ends_of(machine, operand_of(machine, 0), instruction->bits), result = a;
  Ends b =
      ends_of(machine, operand_of(machine, instruction->operand_count - 1U), instruction->bits);
  if (!is_small(a.first) || !is_small(a.last) || !is_small(b.first) || !is_small(b.last))
    return false;
  switch (instruction->op) {
  case OP_RESIZE:
  case OP_SIGN_EXTEND: break;
  case OP_ADD:
  case OP_ADD_SIGNED: result = (Ends){a.first + b.first, a.last + b.last, a.step + b.step}; break;
  case OP_SUBTRACT:
  case OP_SUBTRACT_SIGNED:
    result = (Ends){a.first - b.first, a.last - b.last, a.step - b.step};
    break;
  case OP_MULTIPLY:
  case OP_MULTIPLY_SIGNED:
    if (a.step && b.step)
      return false;
    result = (Ends){a.first * b.first, a.last * b.last, a.step * b.first + a.first * b.step};
    break;
  default: return false;
  }
  return (uint64_t)(result.first | result.last) <= INT32_MAX &&
         deliver(machine, (uint64_t)result.first, result.step);
}
