// Makes an attempt a witness: one execution that a correct driver may really give. Each inexact
// result becomes a single value, at the end of its range that the plan leans to or in its middle,
// and atomics return what they do in the machine's own order. A fault in it is the kernel's.
#include "oracles/machine/lane.h"

#include "oracles/semantics/builtins/table.h"
#include "oracles/semantics/numeric/span.h"

// A native_ function may give anything, so it may give what its half_ twin does.
const BuiltinCall *witness_builtin(const BuiltinCall *call, BuiltinCall *spare) {
  const char *name = call->builtin->name;
  if (strncmp(name, "native_", strlen("native_")))
    return call;
  *spare = *call;
  for (const Builtin *twin = builtin_table; twin < builtin_table + builtin_count; twin++)
    if (!strncmp(twin->name, "half_", strlen("half_")) &&
        !strcmp(twin->name + strlen("half_"), name + strlen("native_")))
      spare->builtin = twin;
  return spare;
}

const char *witness_name(const Instruction *instruction, Arena *arena) {
  Opcode op = instruction->op;
  const char *what =
      op == OP_BUILTIN ? arena_printf(arena, "`%s`", instruction->builtin->builtin->name)
      : op == OP_FLOAT_DIVIDE || (op >= OP_DIVIDE && op <= OP_REMAINDER_SIGNED) ? "the division"
      : op == OP_CONVERT                                                        ? "the conversion"
      : op == OP_LOAD || op == OP_IMAGE_READ                                    ? "the read"
                                                                                : "the operation";
  return instruction->position
             ? arena_printf(arena, "%s on line %u", what, instruction->position->line)
             : what;
}

// Instructions are numbered as they first give an inexact result, and only the first few may lean.
static Lean lean_here(Machine *machine) {
  Study *study = machine->study;
  MapValue *number =
      map_at(&study->inexact_numbers, map_key(machine->instruction), machine->lessons);
  if (!number->number) {
    LIST_PUSH(machine->lessons, study->inexact, machine->instruction);
    number->number = study->inexact.count;
  }
  return number->number <= machine->plan.leaning_count ? machine->plan.lean : LEAN_MIDDLE;
}

// A sum or a product is rounded in one of a few ways, so only the ends of its range are sure to be
// results.
static Value choose_float(const Instruction *instruction, Value value, Lean lean) {
  Opcode op = instruction->op;
  if (lean != LEAN_MIDDLE || (op != OP_FLOAT_DIVIDE && op != OP_BUILTIN && op != OP_IMAGE_READ))
    return value_exact(lean == LEAN_HIGH ? value.high : value.low);
  Scalar scalar = scalar_with_bits(instruction->result_bits, true, false);
  double low = scalar_to_double(scalar, value.low), high = scalar_to_double(scalar, value.high);
  return value_exact(isfinite(low + high) ? scalar_round(scalar, (low + high) / 2)
                     : isfinite(low)      ? value.low
                                          : value.high);
}

// Whether the specification lets its unknown result be any integer at all.
static bool gives_any_integer(const Instruction *instruction) {
  if (instruction->op == OP_BUILTIN)
    return !scalar_is_float(instruction->builtin->result.scalar) &&
           (instruction->builtin->builtin->integers ||
            instruction->builtin->builtin->syntax == SYNTAX_CONVERT);
  return (instruction->op >= OP_DIVIDE && instruction->op <= OP_REMAINDER_SIGNED) ||
         (instruction->op == OP_CONVERT && !scalar_is_float(instruction->conversion.to));
}

// The high one is past most buffers, and leaves room for arithmetic.
static Value choose_integer(unsigned bits, Lean lean) {
  uint64_t ones = bits_mask(bits);
  return value_exact(lean == LEAN_MIDDLE ? 0 : lean == LEAN_LOW ? ones : ones >> 1 & bits_mask(24));
}

// The states of the lane's operands, or-ed, but for addresses and named constants.
static unsigned operand_states(const Machine *machine, size_t lane, bool *has_symbol) {
  unsigned states = 0;
  for (size_t i = 0; i < machine->instruction->operand_count; i++) {
    Value value = lanes_get(operand_of(machine, i), lane);
    bool is_symbol = is_address(value) || value.state == VALUE_NAMED;
    *has_symbol |= is_symbol;
    states |= is_symbol ? 0U : value.state;
  }
  return states;
}

static Value choose(Machine *machine, size_t lane, Value value, Lean *lean) {
  const Instruction *instruction = machine->instruction;
  bool is_range = (value.state & (VALUE_RANGE | VALUE_UNKNOWN)) == VALUE_RANGE;
  bool has_symbol = false;
  bool is_new = !is_range && value.state & VALUE_UNKNOWN && !is_address(value) &&
                !(value.state & VALUE_UNINITIALISED) && value.state != VALUE_NAMED &&
                !(operand_states(machine, lane, &has_symbol) & VALUE_UNKNOWN);
  if (is_range || (is_new && !has_symbol && gives_any_integer(instruction))) {
    *lean = *lean ? *lean : lean_here(machine);
    return is_range ? choose_float(instruction, value, *lean)
                    : choose_integer(instruction->result_bits, *lean);
  }
  if (is_new && !machine->first_unknown)
    machine->first_unknown = instruction;
  value.state &= (uint8_t)~VALUE_PRODUCT;
  return value;
}

void witness_choose(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Lean lean = LEAN_NONE;
  for (size_t i = 0; instruction->op != OP_ASSIGN && i < instruction->result_count; i++) {
    Lanes *result = result_of(machine, i);
    if (!result->states)
      continue;
    if (result->uniform) {
      lanes_set_uniform(result, choose(machine, machine->active.first, result->value, &lean));
      continue;
    }
    uint32_t states = 0;
    machine_charge(machine, (uint64_t)machine->active.count * 4);
    EACH_ACTIVE(machine, lane) {
      if (!result->planes.state[lane])
        continue;
      Value value = choose(machine, lane, lanes_get(result, lane), &lean);
      lanes_set(machine, result, lane, value);
      states |= value.state;
    }
    if (!result->uniform)
      result->states = states;
  }
}
