// Runs a computing instruction by the cheapest way that is right: once if its operands are uniform,
// else by a loop over all lanes, and then one by one for the lanes that the loop left.
#include "oracles/machine/machine.h"

static bool is_float_operation(Opcode op) {
  return op >= OP_FLOAT_ADD && op <= OP_CONVERT && op != OP_FLOAT_BITS;
}

static Value evaluate(Machine *machine, size_t lane) {
  Value operands[4];
  for (size_t i = 0; i < machine->instruction->operand_count; i++)
    operands[i] = lanes_get(operand_of(machine, i), lane);
  return lane_evaluate(machine, lane, operands);
}

// With `marked`, only the lanes that it has as irregular.
static void finish_lanes(Machine *machine, Lanes *result, const uint32_t *marked) {
  size_t count = 0;
  EACH_ACTIVE(machine, lane) {
    if (marked && !(marked[lane] & LANE_IRREGULAR))
      continue;
    Value value = evaluate(machine, lane);
    if (result)
      lanes_set(machine, result, lane, value);
    count++;
  }
  if (result)
    result->states &= ~(uint32_t)LANE_IRREGULAR;
  // Arithmetic that wraps comes here only until a first overflow, which each thread finds for
  // itself.
  if (machine->instruction->flags & FLAG_WRAPS && !marked &&
      !(machine->options->distrusted & wrapping_caveat(machine->instruction)))
    return;
  machine_charge(
      machine, count * (is_float_operation(machine->instruction->op) ? COST_FLOAT : COST_INTEGER));
}

// The loops know rounding to nearest, infinities and signed zeros, and nothing more lax.
static bool is_plain(const FloatMode *mode, Scalar scalar) {
  FloatSupport support = float_mode_support(mode, scalar);
  return !scalar_is_float(scalar) ||
         (support.infinities && support.round_to_nearest && !mode->embedded &&
          !mode->no_signed_zeros && !mode->finite_only && !mode->unsafe);
}

Loop *compute_conversion_loop(const Machine *machine, const Instruction *instruction) {
  FloatMode mode = machine->code->mode;
  if (instruction->flags & FLAG_STORAGE_HALF)
    mode = float_mode_for_half_storage(mode);
  Scalar to = instruction->conversion.to;
  Rounding rounding = instruction->conversion.rounding;
  bool has_rounding = rounding <= (scalar_is_float(to) ? ROUNDING_NEAREST : ROUNDING_ZERO);
  return has_rounding && is_plain(&mode, instruction->scalar) && is_plain(&mode, to)
             ? machine->simd->conversions[instruction->scalar][to]
             : NULL;
}

static Loop *float_loop(const Machine *machine, uint32_t states) {
  const Instruction *instruction = machine->instruction;
  const FloatMode *mode = &machine->code->mode;
  if (instruction->op == OP_CONVERT)
    return compute_conversion_loop(machine, instruction);
  if (!is_plain(mode, instruction->scalar))
    return NULL;
  if (instruction->scalar == SCALAR_HALF)
    return machine->simd->halves[instruction->op];
  FloatsKind kind = !float_mode_support(mode, instruction->scalar).subnormals ? FLOATS_FLUSHING
                    : states == VALUE_RANGE                                   ? FLOATS_RANGES
                    : states                                                  ? FLOATS_ANY
                                                                              : FLOATS_EXACT;
  if (instruction->op == OP_FLOAT_MULTIPLY_ADD && kind == FLOATS_RANGES &&
      !(operand_of(machine, 0)->states | operand_of(machine, 1)->states))
    return machine->simd->add_exact_product[instruction->bits > 32];
  return machine->simd->floats[kind][instruction->op][instruction->bits > 32];
}

static Loop *integer_loop(const Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Opcode op = instruction->op;
  if (instruction->flags & FLAG_WRAPS &&
      machine->expectation->caveats & ~machine->options->distrusted & wrapping_caveat(instruction))
    op = OP_ADD + (op - OP_ADD_SIGNED);
  return machine->simd->integers[op][instruction->bits > 32];
}

static void sweep_lanes(Machine *machine, Lanes *result, uint32_t states) {
  const Instruction *instruction = machine->instruction;
  bool handles_states = is_float_operation(instruction->op);
  Loop *loop = handles_states ? float_loop(machine, states) : integer_loop(machine);
  if (instruction->op == OP_SELECT && states) {
    loop = machine->simd->select_all[instruction->bits > 32];
    handles_states = true;
  }
  if (!loop) {
    finish_lanes(machine, result, NULL);
    return;
  }
  Sweep sweep; // Zeroes would take as long as a short loop.
  sweep.count = machine->end - machine->begin;
  sweep.mask = machine->mask + machine->begin;
  sweep.instruction = instruction;
  sweep.ulps = instruction->op == OP_FLOAT_DIVIDE
                   ? float_divide_ulps(&machine->code->mode, instruction->scalar)
                   : 0;
  for (size_t i = 0; i < instruction->operand_count; i++)
    sweep.in[i] = lanes_input(machine, operand_of(machine, i), machine->begin);
  if (instruction->operand_count == 1) // Loops may read a second.
    sweep.in[1] = lanes_input(machine, operand_of(machine, 0), machine->begin);
  uint32_t *marks = result ? result->planes.state : machine->indices;
  sweep.out =
      result ? lanes_output(result, machine->begin) : (Planes){0, 0, marks + machine->begin};
  uint32_t found = loop(&sweep);
  if (!handles_states && found) {
    finish_lanes(machine, result, NULL);
    return;
  }
  if (!handles_states && states)
    found = machine->simd->mark_inexact(&sweep);
  if (result)
    result->states = found;
  if (found & LANE_IRREGULAR)
    finish_lanes(machine, result, marks);
}

void run_computation(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Lanes *result = instruction->result_count ? result_of(machine, 0) : NULL;
  bool uniform = true, regular = true;
  uint32_t states = 0;
  for (size_t i = 0; i < instruction->operand_count; i++) {
    uniform &= operand_of(machine, i)->uniform;
    regular &= operand_of(machine, i)->uniform || operand_of(machine, i)->is_progression;
    states |= operand_of(machine, i)->states;
  }
  if (machine->trace && instruction->flags & FLAG_TRACED && !machine->options->threads)
    trace_comparison(machine);
  if (uniform || machine->active.count == 1) {
    Value value = evaluate(machine, machine->active.first);
    if (result)
      lanes_set_uniform(result, value);
    return;
  }
  if (regular && !states && progressions_compute(machine))
    return;
  if (instruction->op == OP_SELECT && operand_of(machine, 2)->uniform &&
      !operand_of(machine, 2)->states) {
    lanes_copy(machine, result, operand_of(machine, !operand_of(machine, 2)->value.low));
    return;
  }
  if (result)
    lanes_open(machine, result);
  sweep_lanes(machine, result, states);
}
