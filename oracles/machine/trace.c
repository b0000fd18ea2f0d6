// What the input search learns from a run. Nothing here bears on a verdict.
#include "oracles/machine/machine.h"

void trace_begin(Machine *machine) {
  const Code *code = machine->code;
  if (!machine->trace)
    return;
  machine->branches = ARENA_ARRAY(machine->results, BranchTrace, machine->kernel->branch_count);
  machine->blocks_reached = ARENA_ARRAY(machine->scratch, bool, code ? code->blocks.count : 0);
  machine->comparison_visits =
      ARENA_ARRAY(machine->scratch, uint32_t, code ? code->comparison_count : 0);
}

static Scalar compared_scalar(const Instruction *instruction) {
  return scalar_with_bits(instruction->bits, instruction->op == OP_FLOAT_COMPARE,
                          instruction->op == OP_LESS_SIGNED);
}

static void sample(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  Relation relation = instruction->op == OP_EQUAL ? RELATION_EQUAL : RELATION_LESS;
  bool swapped = false;
  if (instruction->op == OP_FLOAT_COMPARE) {
    bool less = instruction->immediate & ORDER_LESS,
         greater = instruction->immediate & ORDER_GREATER;
    swapped = greater && !less;
    relation = less == greater                        ? RELATION_EQUAL
               : instruction->immediate & ORDER_EQUAL ? RELATION_LESS_OR_EQUAL
                                                      : RELATION_LESS;
  }
  Value left = lanes_get(operand_of(machine, swapped), lane);
  Value right = lanes_get(operand_of(machine, !swapped), lane);
  if (value_is_exact(left) && value_is_exact(right))
    LIST_PUSH(machine->results, machine->comparisons,
              {instruction->comparison, compared_scalar(instruction), relation, left.low, right.low,
               instruction->inputs[swapped], instruction->inputs[!swapped]});
}

// The first two visits and then ever rarer ones, from both ends of the active lanes.
void trace_comparison(Machine *machine) {
  uint32_t visit = machine->comparison_visits[machine->instruction->comparison]++;
  if (visit > 1 && visit != 3 && visit != 10 && visit != 41)
    return;
  bool uniform = operand_of(machine, 0)->uniform && operand_of(machine, 1)->uniform;
  sample(machine, visit % 2 ? machine->active.last : machine->active.first);
  if (!visit && !uniform && machine->active.count > 1)
    sample(machine, machine->active.last);
}

// Packed lanes keep their order, so those of one group are still neighbours.
static bool parts_a_packed_group(const Machine *machine, const uint32_t *conditions) {
  size_t previous = machine->active.first;
  EACH_ACTIVE(machine, lane) {
    if (conditions[lane] != conditions[previous] &&
        machine->slots[packing_home(machine, lane)] ==
            machine->slots[packing_home(machine, previous)])
      return true;
    previous = lane;
  }
  return false;
}

static bool parts_a_group(const Machine *machine, const uint32_t *conditions) {
  if (machine->packing.loop)
    return parts_a_packed_group(machine, conditions);
  for (size_t slot = machine->slots[machine->active.first];
       slot <= machine->slots[machine->active.last]; slot++) {
    const Group *group = &machine->groups[slot];
    const uint32_t *mask = machine->mask + group->first;
    size_t taken = machine->simd->count_set(mask, conditions + group->first, group->size);
    if (taken && taken != machine->simd->count_set(mask, mask, group->size))
      return true;
  }
  return false;
}

void trace_branch(Machine *machine, const Lanes *condition, size_t taken) {
  BranchTrace *branch = &machine->branches[machine->block->branch];
  branch->taken[0] += machine->active.count - taken;
  branch->taken[1] += taken;
  branch->visits++;
  if (!branch->diverged && taken && taken != machine->active.count &&
      machine->lane_count > machine->group_count)
    branch->diverged = parts_a_group(machine, condition->planes.low);
}

void trace_merge(Machine *machine, const Machine *other) {
  for (size_t i = 0; i < machine->kernel->branch_count; i++) {
    BranchTrace *branch = &machine->branches[i];
    branch->taken[0] += other->branches[i].taken[0];
    branch->taken[1] += other->branches[i].taken[1];
    branch->visits += other->branches[i].visits;
    branch->diverged |= other->branches[i].diverged;
  }
  for (size_t i = 0; i < machine->code->blocks.count; i++)
    machine->blocks_reached[i] |= other->blocks_reached[i];
}

void trace_finish(Machine *machine) {
  if (!machine->trace)
    return;
  bool *lines = ARENA_ARRAY(machine->results, bool, machine->kernel->line_count);
  for (size_t i = 0; machine->code && i < machine->code->blocks.count; i++) {
    const Block *block = &machine->code->blocks.items[i];
    for (size_t j = 0; machine->blocks_reached[i] && j < block->lines.count; j++)
      lines[block->lines.items[j]] = true;
  }
  Extent *extents = ARENA_ARRAY(machine->results, Extent, machine->input->argument_count);
  for (size_t i = 0; machine->objects && i < machine->input->argument_count; i++)
    extents[i] = machine->objects[i + 1].extent;
  *machine->trace = (Trace){machine->branches,
                            lines,
                            extents,
                            machine->comparisons.items,
                            machine->comparisons.count,
                            machine->spent,
                            machine->groups_in_slices};
}
