// A register's planes are columns already; only the states need translating.
#include "oracles/machine/columns.h"

void columns_of_operands(Machine *machine, size_t first, Column *columns) {
  for (size_t i = first; i < machine->instruction->operand_count; i++) {
    Planes planes = lanes_input(machine, operand_of(machine, i), machine->begin);
    columns[i - first] = (Column){planes.low, planes.high};
  }
}

void columns_of_results(Machine *machine, ResultColumn *columns) {
  for (size_t i = 0; i < machine->instruction->result_count; i++) {
    Planes planes = lanes_output(result_of(machine, i), machine->begin);
    columns[i] = (ResultColumn){planes.low, planes.high};
  }
}

bool columns_settle(Machine *machine, size_t first, const uint8_t *unsettled) {
  const Instruction *instruction = machine->instruction;
  Sweep sweep = {.count = machine->end - machine->begin, .mask = machine->mask + machine->begin};
  sweep.in[0].state = machine->zeros;
  for (size_t i = first; i < instruction->operand_count; i++) {
    Lanes *operand = operand_of(machine, i);
    if (!(operand->states & (VALUE_NAN | VALUE_UNKNOWN)))
      continue;
    if (sweep.in[0].state == machine->zeros)
      sweep.in[0].state = memset(machine->indices, 0, sweep.count * sizeof(uint32_t));
    machine->simd->merge_states(machine->indices,
                                lanes_input(machine, operand, machine->begin).state, sweep.count);
  }
  for (size_t i = 0; i < instruction->result_count; i++) {
    sweep.out = lanes_output(result_of(machine, i), machine->begin);
    result_of(machine, i)->states =
        machine->simd->settle_ends[result_of(machine, i)->wide](&sweep, unsettled);
  }
  return result_of(machine, 0)->states & LANE_IRREGULAR;
}

void columns_finish(Machine *machine) {
  for (size_t i = 0; i < machine->instruction->result_count; i++)
    result_of(machine, i)->states &= ~(uint32_t)LANE_IRREGULAR;
}
