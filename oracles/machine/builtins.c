// Calls of the built-ins that only compute: a column at a time where the table can, else by lanes.
#include "oracles/machine/columns.h"
#include "oracles/machine/intervals.h"

#include "oracles/semantics/builtins/columns.h"
#include "oracles/semantics/builtins/table.h"

#include <assert.h>

// Integers that hold a float's range, or an address, are plain unknowns to a built-in.
static void evaluate_builtin(Machine *machine, const BuiltinCall *call, size_t lane,
                             Value *outputs) {
  const Instruction *instruction = machine->instruction;
  Value inputs[BUILTIN_MAX_INPUTS];
  assert(instruction->operand_count);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    inputs[i] = lanes_get(operand_of(machine, i), lane);
    bool is_integer = instruction->immediate >> i & 1;
    if (inputs[i].state & VALUE_UNKNOWN || (is_integer && !value_is_exact(inputs[i])))
      inputs[i] = value_unknown();
    else if (is_integer)
      inputs[i].state = 0;
  }
  builtin_evaluate(call, &machine->code->mode, inputs, outputs);
  for (size_t i = 0; call->builtin->syntax == SYNTAX_CONVERT && i < instruction->result_count; i++)
    if (outputs[i].state & VALUE_UNKNOWN)
      outputs[i] = interval_convert(
          &machine->code->mode, call->result.scalar, call->parameters[0].scalar,
          lanes_get(operand_of(machine, i), lane), call->rounding, call->builtin->saturates);
  for (size_t i = 0; i < instruction->result_count; i++)
    if (outputs[i].state != VALUE_UNKNOWN &&
        !machine_leans_on(machine, builtin_caveats(instruction->builtin,
                                                   machine->code->opencl_version, inputs, i)))
      outputs[i] = value_unknown();
  machine_charge(machine, COST_BUILTIN * (uint64_t)instruction->result_count);
}

// False if the table has no such rule.
static bool evaluate_columns(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  bool of_doubles = builtin_has_double_columns(instruction->builtin, &machine->code->mode);
  if (!of_doubles && !builtin_has_columns(instruction->builtin, &machine->code->mode))
    return false;
  Column inputs[BUILTIN_MAX_INPUTS];
  ResultColumn outputs[BUILTIN_MAX_OUTPUTS];
  size_t count = machine->end - machine->begin;
  columns_of_operands(machine, 0, inputs);
  columns_of_results(machine, outputs);
  if (of_doubles)
    builtin_evaluate_double_columns(instruction->builtin, inputs, outputs, count,
                                    machine->spare_plane);
  else
    builtin_evaluate_columns(instruction->builtin, &machine->code->mode, inputs, outputs, count,
                             machine->spare_plane);
  machine_charge(machine, count * COST_INTEGER * instruction->result_count);
  columns_settle(machine, 0, machine->spare_plane);
  return true;
}

// A convert_ function from floats to integers, by the loop of the cast. False if there is none.
static bool convert_all(Machine *machine) {
  const BuiltinCall *call = machine->instruction->builtin;
  const Instruction cast = {
      .op = OP_CONVERT,
      .scalar = call->parameters[0].scalar,
      .conversion = {call->result.scalar, call->rounding, call->builtin->saturates}};
  if (call->builtin->syntax != SYNTAX_CONVERT || !scalar_is_float(cast.scalar) ||
      scalar_is_float(cast.conversion.to))
    return false;
  Loop *loop = compute_conversion_loop(machine, &cast);
  if (!loop)
    return false;
  Sweep sweep = {.count = machine->end - machine->begin,
                 .mask = machine->mask + machine->begin,
                 .instruction = &cast};
  machine_charge(machine, sweep.count * COST_INTEGER * machine->instruction->result_count);
  uint32_t states = 0;
  for (size_t i = 0; i < machine->instruction->result_count; i++) {
    sweep.in[0] = lanes_input(machine, operand_of(machine, i), machine->begin);
    sweep.out = lanes_output(result_of(machine, i), machine->begin);
    states |= result_of(machine, i)->states = loop(&sweep);
  }
  for (size_t i = 1; states & LANE_IRREGULAR && i < machine->instruction->result_count; i++)
    EACH_ACTIVE(machine, lane) {
      if (result_of(machine, i)->planes.state[lane] == LANE_IRREGULAR)
        result_of(machine, 0)->planes.state[lane] = LANE_IRREGULAR;
    }
  result_of(machine, 0)->states |= states & LANE_IRREGULAR;
  return true;
}

void run_builtin(Machine *machine) {
  const Instruction *instruction = machine->instruction;
  Value outputs[BUILTIN_MAX_OUTPUTS];
  BuiltinCall twin;
  const BuiltinCall *call =
      machine->plan.lean ? witness_builtin(instruction->builtin, &twin) : instruction->builtin;
  bool uniform = true;
  for (size_t i = 0; i < instruction->operand_count; i++)
    uniform &= operand_of(machine, i)->uniform;
  if (uniform) {
    evaluate_builtin(machine, call, machine->active.first, outputs);
    for (size_t i = 0; i < instruction->result_count; i++)
      lanes_set_uniform(result_of(machine, i), outputs[i]);
    return;
  }
  for (size_t i = 0; i < instruction->result_count; i++)
    lanes_open(machine, result_of(machine, i));
  bool in_columns =
      machine->active.count > 1 && (evaluate_columns(machine) || convert_all(machine));
  if (in_columns && !(result_of(machine, 0)->states & LANE_IRREGULAR))
    return;
  const uint32_t *marks = result_of(machine, 0)->planes.state;
  EACH_ACTIVE(machine, lane) {
    if (in_columns && marks[lane] != LANE_IRREGULAR)
      continue;
    evaluate_builtin(machine, call, lane, outputs);
    for (size_t i = 0; i < instruction->result_count; i++)
      lanes_set(machine, result_of(machine, i), lane, outputs[i]);
  }
  columns_finish(machine);
}
