// cl_ext_float_atomics. A sum of floats depends on its order, so for each word the machine keeps
// all the terms since its last plain store. They bound the word's value once atomics contend.
#include "oracles/machine/machine.h"

#include "oracles/semantics/numeric/total.h"

typedef struct {
  FloatTotal total;
  Combine combine;
  Value latest; // If the word holds anything else, it has been stored to.
} History;

static bool goes_on(const History *history, const Instruction *instruction, Combine combine,
                    Value old) {
  return history->total.count && history->total.scalar == instruction->scalar &&
         history->combine == combine && history->latest.state == old.state &&
         (old.state & VALUE_UNKNOWN ||
          (history->latest.low == old.low && (!old.state || history->latest.high == old.high)));
}

Value float_atomics_update(Machine *machine, Region region, Value old, Value operand,
                           bool contends) {
  const Instruction *instruction = machine->instruction;
  const FloatMode *mode = &machine->code->mode;
  Combine combine = instruction->combine;
  uint64_t key = pointer_to((size_t)(region.object - machine->objects)) + region.index;
  MapValue *entry = map_at(&machine->float_histories, key, machine->scratch);
  if (!entry->pointer)
    entry->pointer = machine_allocate(machine, sizeof(History));
  History *history = entry->pointer;
  if (!goes_on(history, instruction, combine, old)) {
    *history = (History){.total.scalar = instruction->scalar, .combine = combine};
    total_include(&history->total, mode, old);
  }
  total_include(&history->total, mode, operand);
  machine_charge(machine, COST_FLOAT);
  if (combine == COMBINE_ADD && !contends)
    return history->latest = float_add(mode, instruction->scalar, old, operand, false);
  FloatTotal pair = {.scalar = instruction->scalar};
  total_include(&pair, mode, old);
  total_include(&pair, mode, operand);
  const FloatTotal *total = contends ? &history->total : &pair;
  return history->latest = combine == COMBINE_ADD
                               ? total_sum(total, mode)
                               : total_extreme(total, mode, combine == COMBINE_MAX);
}
