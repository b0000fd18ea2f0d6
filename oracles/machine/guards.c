// Reads the end of a block to learn what its branch tests, for a work-item that goes both ways.
// Without this, the access in `if (i < n) out[i] = x` could not be shown to be in bounds.
#include "oracles/machine/guards.h"

#include "oracles/machine/intervals.h"
#include "oracles/semantics/numeric/span.h"

static bool writes(const Instruction *instruction, Register reg) {
  for (size_t i = 0; i < instruction->result_count; i++)
    if (instruction->results[i] == reg)
      return true;
  return false;
}

// The last instruction before `end` that writes the register, or NULL.
static const Instruction *writer(const Block *block, const Instruction *end, Register reg) {
  while (end != block->instructions.items)
    if (writes(--end, reg))
      return end;
  return NULL;
}

static const Instruction *end_of(const Block *block) {
  return block->instructions.count ? block->instructions.items + block->instructions.count
                                   : block->instructions.items;
}

// The register that holds, at the block's end, what `user` read in `reg`. A variable is preferred.
static Register holder_of(const Block *block, const Instruction *user, Register reg) {
  const Instruction *end = end_of(block);
  bool is_taken = false;
  for (const Instruction *at = user + 1; at < end; at++) {
    if (writes(at, reg))
      return NO_REGISTER;
    if (at->op != OP_ASSIGN || at->operands[0] != reg)
      continue;
    if (writer(block, end, at->results[0]) == at)
      return at->results[0];
    is_taken = true;
  }
  return is_taken ? NO_REGISTER : reg;
}

static bool is_variable(const Code *code, Register reg) {
  return reg < code->variable_count;
}

static GuardSide side_of(const Code *code, const Block *block, const Instruction *comparison,
                         Register reg) {
  GuardSide side = {holder_of(block, comparison, reg), NULL};
  const Instruction *maker = writer(block, comparison, reg);
  if (is_variable(code, side.holder) || !maker || comparison->op == OP_FLOAT_COMPARE ||
      (maker->op != OP_RESIZE && maker->op != OP_SIGN_EXTEND) || maker->result_bits <= maker->bits)
    return side;
  Register narrow = holder_of(block, maker, maker->operands[0]);
  return is_variable(code, narrow) ? (GuardSide){narrow, maker} : side;
}

Guard guard_of(const Code *code, const Block *block) {
  const Instruction *test = writer(block, end_of(block), block->condition);
  if (!test || (test->op != OP_EQUAL && test->op != OP_LESS && test->op != OP_LESS_SIGNED &&
                test->op != OP_FLOAT_COMPARE))
    return (Guard){0};
  Guard guard = {test,
                 {side_of(code, block, test, test->operands[0]),
                  side_of(code, block, test, test->operands[1])}};
  return guard.sides[0].holder == NO_REGISTER || guard.sides[1].holder == NO_REGISTER ? (Guard){0}
                                                                                      : guard;
}

// What is left of x if its order to y is among `orders`.
static Interval narrow_interval(Interval x, Interval y, unsigned orders) {
  Wide gap = !(orders & ORDER_EQUAL);
  if (!(orders & ORDER_GREATER) && y.high - gap < x.high)
    x.high = y.high - gap;
  if (!(orders & ORDER_LESS) && y.low + gap > x.low)
    x.low = y.low + gap;
  if (gap && y.low == y.high)
    x = (Interval){x.low + (x.low == y.low), x.high - (x.high == y.low)};
  return x;
}

static Value narrow_integer(const Guard *guard, const Value values[2], size_t side,
                            unsigned orders) {
  const Instruction *test = guard->comparison, *extension = guard->sides[side].extension;
  Interval sides[2];
  for (size_t i = 0; i < 2; i++) {
    const Instruction *widening = guard->sides[i].extension;
    Value value = widening ? interval_operate(widening, values[i], values[i]) : values[i];
    if (!interval_of(value, test->bits, test->op != OP_LESS, &sides[i]))
      return values[side];
  }
  Interval left = narrow_interval(sides[side], sides[!side], orders);
  if (left.low > left.high || (left.low == sides[side].low && left.high == sides[side].high))
    return values[side];
  return interval_value(left, extension ? extension->bits : test->bits);
}

// Zeros of both signs compare as equal, and so may subnormals where they are flushed.
static Value narrow_float(const FloatMode *mode, Scalar scalar, Value value, Value other,
                          unsigned orders) {
  if ((value.state | other.state) & VALUE_UNKNOWN || mode->unsafe || mode->finite_only)
    return value;
  Span x = span_of(scalar, value), y = span_of(scalar, other);
  double tiny =
      float_mode_support(mode, scalar).subnormals ? 0 : float_format(scalar)->least_normal;
  if (y.nan || !span_has_numbers(x))
    return value;
  bool is_strict = !(orders & ORDER_EQUAL);
  double high = fabs(y.high) <= tiny ? tiny : float_step(scalar, y.high, -is_strict);
  double low = fabs(y.low) <= tiny ? -tiny : float_step(scalar, y.low, is_strict);
  if (!(orders & ORDER_GREATER) && high < x.high)
    x.high = high == 0 ? 0.0 : high;
  if (!(orders & ORDER_LESS) && low > x.low)
    x.low = low == 0 ? -0.0 : low;
  x.nan &= (orders & ORDER_UNORDERED) != 0;
  if (!span_has_numbers(x))
    return value;
  Value narrowed = span_to_value(scalar, x);
  narrowed.state |= value.state & VALUE_PRODUCT;
  return narrowed;
}

void guard_narrow(const Code *code, const Guard *guard, bool way, Value values[2]) {
  const Instruction *test = guard->comparison;
  const Value before[] = {values[0], values[1]};
  bool is_float = test->op == OP_FLOAT_COMPARE;
  unsigned orders = is_float               ? (unsigned)test->immediate
                    : test->op == OP_EQUAL ? ORDER_EQUAL
                                           : ORDER_LESS;
  if (way == (!is_float && test->immediate))
    orders = ~orders;
  for (size_t side = 0; side < 2; side++) {
    if (!value_is_exact(before[side]))
      values[side] =
          is_float ? narrow_float(&code->mode, test->scalar, before[side], before[!side], orders)
                   : narrow_integer(guard, before, side, orders);
    orders = (orders & (ORDER_EQUAL | ORDER_UNORDERED)) |
             (orders & ORDER_LESS ? ORDER_GREATER : 0) | (orders & ORDER_GREATER ? ORDER_LESS : 0);
  }
}

// The comparison's operands must still be at hand, as they are in min and max.
void guard_narrow_choices(const Machine *machine, size_t lane, Value choices[2]) {
  const Instruction *select = machine->instruction;
  if (select == machine->block->instructions.items)
    return;
  const Instruction *test = select - 1;
  if ((test->op != OP_LESS && test->op != OP_LESS_SIGNED) || !writes(test, select->operands[2]) ||
      writes(select, test->operands[0]) || writes(select, test->operands[1]))
    return;
  for (size_t i = 0; i < 2; i++) {
    Value values[] = {lanes_get(&machine->registers[test->operands[0]], lane),
                      lanes_get(&machine->registers[test->operands[1]], lane)};
    guard_narrow(machine->code, &(Guard){.comparison = test}, i == 0, values);
    for (size_t side = 0; side < 2; side++)
      choices[i] = test->operands[side] == select->operands[i] ? values[side] : choices[i];
  }
}

// Whether work-items may pass the block at different times, and it ends no loop.
static bool may_run_apart(const Code *code, const Block *block) {
  for (size_t i = 0; i < block->instructions.count; i++)
    if (opcode_needs_team(block->instructions.items[i].op))
      return false;
  for (size_t way = 0; way < block_target_count(block); way++)
    if (code->blocks.items + block->targets[way] <= block)
      return false;
  return block->exit != EXIT_RETURN;
}

Register guard_selector(const Code *code, const Block *block) {
  enum { MOST_JUMPS = 8 };
  const Block *last = block;
  for (size_t jumps = 0;; jumps++, last = &code->blocks.items[last->targets[0]]) {
    if (jumps > MOST_JUMPS || !may_run_apart(code, last))
      return NO_REGISTER;
    if (last->exit == EXIT_BRANCH)
      break;
  }
  Register reg = last->condition;
  for (const Instruction *at = end_of(last); (at = writer(last, at, reg)); reg = at->operands[0])
    if (at->op != OP_EQUAL && at->op != OP_RESIZE && at->op != OP_MOVE && at->op != OP_XOR)
      return NO_REGISTER;
  return is_variable(code, reg) && block_needs(block, reg) ? reg : NO_REGISTER;
}
