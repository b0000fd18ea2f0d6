// Keeps a work-item's ids, and the indices and addresses made from them, as a start and steps, so
// that their arithmetic and their bounds cost the same for any number of lanes. A progression has
// its extremes at its ends or corners: if nothing wraps or overflows there, nothing does.
#include "oracles/machine/machine.h"

// An operand as a progression, with no copy made: in code this short, one would take longest.
typedef struct {
  uint64_t start;
  const uint64_t *steps;
} Term;

static const uint64_t no_steps[3];

// Integer progressions are from 0 to INT32_MAX, so only a uniform value has a sign to extend.
static inline Term term_of(const Lanes *lanes, unsigned bits) {
  return lanes->uniform ? (Term){(uint64_t)bits_signed(lanes->value.low, bits), no_steps}
                        : (Term){lanes->progression.start, lanes->progression.steps};
}

static inline Bounds bounds_of(const Machine *machine, const Lanes *lanes, unsigned bits) {
  int64_t number = bits_signed(lanes->value.low, bits);
  return lanes->uniform ? (Bounds){number, number}
                        : progressions_bounds(machine, &lanes->progression);
}

static bool is_small(int64_t number) {
  return number >= INT32_MIN && number <= INT32_MAX;
}

// Puts a + b * factor in the result's progression, which does not yet count. Returns its bounds.
static inline Bounds sum(Machine *machine, Term a, Term b, int64_t factor) {
  Progression *result = &result_of(machine, 0)->progression;
  result->start = a.start + b.start * (uint64_t)factor;
#pragma GCC unroll 3
  for (size_t i = 0; i < COUNT_OF(result->steps); i++)
    result->steps[i] = a.steps[i] + b.steps[i] * (uint64_t)factor;
  result->row_shift = machine->row_shift;
  result->group_shift = machine->group_shift;
  return progressions_bounds(machine, result);
}

// The limit on a step keeps the sums far from wrapping.
static bool add_to_pointer(Machine *machine) {
  const Lanes *pointers = operand_of(machine, 0), *indices = operand_of(machine, 1);
  Term index = term_of(indices, machine->instruction->bits);
  int64_t scale = machine->instruction->immediate;
  if (scale >> 23 || !is_small((int64_t)index.start) || !is_small((int64_t)index.steps[0] * scale))
    return false;
  uint64_t pointer = lanes_get(pointers, machine->active.first).low;
  Bounds bounds = sum(machine, term_of(pointers, 64), index, scale);
  uint64_t least = (uint64_t)bounds.least, greatest = (uint64_t)bounds.greatest;
  if (((least ^ pointer) | (greatest ^ pointer)) >> POINTER_OFFSET_BITS ||
      greatest - least > INT32_MAX)
    return false;
  lanes_mark_progression(result_of(machine, 0));
  return true;
}

static bool is_index(const Machine *machine) {
  Bounds bounds = bounds_of(machine, operand_of(machine, 0), 64);
  return bounds.least >= 0 && bounds.greatest < machine->instruction->immediate;
}

// Most guards, such as `i < n`, come out the same for a whole batch.
static bool compare(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Bounds a = bounds_of(machine, operand_of(machine, 0), instruction->bits);
  Bounds b = bounds_of(machine, operand_of(machine, 1), instruction->bits);
  bool is_less = a.greatest < b.least;
  bool is_settled =
      is_less || (instruction->op == OP_EQUAL ? a.least > b.greatest : a.least >= b.greatest);
  if (!is_settled || (instruction->op == OP_LESS && (a.least | b.least) < 0))
    return false;
  bool holds = is_less && instruction->op != OP_EQUAL;
  lanes_set_uniform(result_of(machine, 0), value_exact(holds ^ (uint64_t)instruction->immediate));
  return true;
}

// Integer results are from 0 to INT32_MAX, so they mean the same with either sign and width.
static bool compute_integers(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  const Lanes *left = operand_of(machine, 0),
              *right = operand_of(machine, instruction->operand_count - 1U);
  Term a = term_of(left, instruction->bits), b = term_of(right, instruction->bits);
  Term base = {0, no_steps}, scaled = a;
  int64_t factor = 1;
  if (!is_small((int64_t)a.start) || !is_small((int64_t)b.start))
    return false;
  switch (instruction->op) {
  case OP_RESIZE:
  case OP_SIGN_EXTEND: break;
  case OP_ADD:
  case OP_ADD_SIGNED: base = b; break;
  case OP_SUBTRACT:
  case OP_SUBTRACT_SIGNED: base = a, scaled = b, factor = -1; break;
  case OP_MULTIPLY:
  case OP_MULTIPLY_SIGNED:
    if (!left->uniform && !right->uniform)
      return false;
    scaled = left->uniform ? b : a;
    factor = (int64_t)(left->uniform ? a : b).start;
    break;
  case OP_SHIFT_LEFT:
    if (!right->uniform || b.start > 30)
      return false;
    factor = (int64_t)1 << b.start;
    break;
  default: return false;
  }
  Bounds bounds = sum(machine, base, scaled, factor);
  if (bounds.least < 0 || bounds.greatest > INT32_MAX)
    return false;
  lanes_mark_progression(result_of(machine, 0));
  return true;
}

bool progressions_compute(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  switch (instruction->op) {
  case OP_POINTER_ADD: return add_to_pointer(machine);
  case OP_CHECK_INDEX: return is_index(machine);
  case OP_EQUAL:
  case OP_LESS:
  case OP_LESS_SIGNED: return compare(machine);
  default:
    return instruction->bits >= 32 && instruction->result_bits >= 32 && compute_integers(machine);
  }
}
