// Barriers (OpenCL C, "Synchronization Functions"), and the rule that they share with collectives
// and async copies: all work-items of the team arrive together, with the same arguments.
#include "oracles/machine/machine.h"

// Only a list of faults goes on. What the barrier should have ordered is then no further problem.
static void diverge(Machine *machine, size_t first, const char *what) {
  size_t present = first, absent = first;
  while (!machine->mask[present])
    present++;
  while (machine->mask[absent])
    absent++;
  if (!machine->plan.lists || machine->instruction->op != OP_BARRIER)
    machine_fault(machine, FAULT_DIVERGENT_BARRIER, present, "reaches %s without %s", what,
                  work_item_name(machine, absent));
  if (!faults_pass_over(machine, FAULT_DIVERGENT_BARRIER, present))
    machine_flag(machine, FAULT_DIVERGENT_BARRIER, present, "reaches %s without %s", what,
                 work_item_name(machine, absent));
  machine->doubtful_faults |= 1ULL << FAULT_RACE;
  faults_doubt_initialisation(machine);
}

// All are here on this path, but some may really have gone another way.
static void check_sureness(Machine *machine, size_t first, size_t count, const char *what) {
  Opcode op = machine->instruction->op;
  for (size_t lane = first; lane < first + count; lane++)
    if (paths_is_unsure(machine, lane)) {
      machine_doubt(machine,
                    !machine->plan.lean &&
                        (op == OP_BARRIER || op == OP_COLLECTIVE || op == OP_BALLOT),
                    FAULT_UNKNOWN_BRANCH, lane, "may or may not reach %s", what);
      return;
    }
}

void groups_each_team(Machine *machine, const char *what, TeamAction *act) {
  bool all_active = machine->active.count == machine->lane_count;
  size_t team =
      machine->instruction->flags & FLAG_SUB_GROUP ? work_item_sub_group_size(machine) : 0;
  for (size_t slot = machine->slots[machine->active.first];
       slot <= machine->slots[machine->active.last]; slot++) {
    const Group *group = &machine->groups[slot];
    size_t end = group->first + group->size;
    for (size_t first = group->first, count; first < end; first += count) {
      count = team && team < end - first ? team : end - first;
      const uint32_t *mask = machine->mask + first;
      size_t present = all_active ? count : machine->simd->count_set(mask, mask, count);
      if (present == count && machine->paths.count)
        check_sureness(machine, first, count, what);
      if (present == count)
        act(machine, first, count);
      else if (present)
        diverge(machine, first, what);
    }
  }
}

uint64_t groups_common_operand(Machine *machine, size_t index, size_t first, size_t count) {
  const Lanes *operand = operand_of(machine, index);
  const char *use = "an argument of a group's function";
  uint64_t common = lanes_need(machine, operand, first, use);
  for (size_t lane = first + 1; !operand->uniform && lane < first + count; lane++)
    if (lanes_need(machine, operand, lane, use) != common)
      machine_fault(machine, FAULT_GROUP_ARGUMENTS, lane, "passes other arguments than %s",
                    work_item_name(machine, first));
  return common;
}

// A barrier orders only the address spaces that it names, and only within its scope.
static void pass_barrier(Machine *machine, size_t first, size_t count) {
  bool of_sub_group = machine->instruction->flags & FLAG_SUB_GROUP;
  uint64_t fences = groups_common_operand(machine, 0, first, count);
  uint64_t scope = groups_common_operand(machine, 1, first, count);
  if (scope == SCOPE_SUB_GROUP && !of_sub_group)
    return;
  if (machine->plan.has_all_fences) {
    machine->lacks_fence |= ~fences & (FENCE_LOCAL | FENCE_GLOBAL | FENCE_IMAGE);
    fences = FENCE_LOCAL | FENCE_GLOBAL | FENCE_IMAGE;
  }
  if (machine->handovers)
    handovers_barrier(machine, first, count, fences, scope);
  for (EpochSpace space = 0; space < EPOCH_COUNT; space++)
    if (fences >> space & 1) {
      races_synchronise(machine, first, count, space, of_sub_group);
      machine->groups[machine->slots[first]].barriers[space] += !of_sub_group;
    }
}

void run_barrier(Machine *machine) {
  races_next_epoch(machine);
  machine_charge(machine, machine->group_count * COST_INTEGER);
  groups_each_team(machine, "a barrier", pass_barrier);
}
