// Makes a loop cost what its work-items do, and not what the longest of them does for all. Once
// most lanes have left the loop, those still in it are moved to the front, in their order, with the
// variables that it uses. Everything is moved back as the loop ends.
//
// Nothing else that belongs to a lane moves, so the loop may only compute, and read memory that
// nothing writes. Where it turns out to need more, the lanes go back at once.
#include "oracles/machine/machine.h"

// Packing takes about as long as a few trips, so a loop must first show that it goes on.
enum { LEAST_LANES = 4 * LANE_BLOCK, SPARSE_TRIPS = 4 };

struct LoopPlan {
  bool is_known, can_pack;
  uint32_t latch;
  uint32_t given_up_in; // The batch, by its Machine.batch_floor.
  LIST(Register) variables;
};

static bool needs_no_home(Opcode op) {
  return op <= OP_POINTER_ADD || op == OP_CHECK_INDEX || op == OP_CHECK_BOOL ||
         op == OP_CHECK_INITIALISED || op == OP_FAULT || op == OP_ASSIGN || op == OP_LOAD;
}

static void survey(Machine *machine, LoopPlan *plan, uint32_t head, uint32_t latch) {
  const Code *code = machine->code;
  bool *is_used = ARENA_ARRAY(machine->scratch, bool, code->registers.count);
  *plan = (LoopPlan){.is_known = true, .can_pack = true, .latch = latch};
  for (const Block *block = code->blocks.items + head; block <= code->blocks.items + latch;
       block++) {
    is_used[block->condition] = true;
    for (size_t i = 0; i < block->instructions.count; i++) {
      const Instruction *instruction = &block->instructions.items[i];
      plan->can_pack &= needs_no_home(instruction->op);
      for (size_t j = 0; j < instruction->operand_count; j++)
        is_used[instruction->operands[j]] = true;
      for (size_t j = 0; j < instruction->result_count; j++)
        is_used[instruction->results[j]] = true;
    }
  }
  for (Register variable = 0; variable < code->variable_count; variable++)
    if (is_used[variable])
      LIST_PUSH(machine->scratch, plan->variables, variable);
}

// Lane i takes what lane order[i] had.
static void move_plane(Machine *machine, void *plane, bool wide, size_t count) {
  const uint32_t *order = machine->packing.order;
  void *old = memcpy(machine->transfer_scratch, plane, count * sizeof(uint32_t) << wide);
  for (size_t i = 0; wide && i < count; i++)
    ((uint64_t *)plane)[i] = ((const uint64_t *)old)[order[i]];
  for (size_t i = 0; !wide && i < count; i++)
    ((uint32_t *)plane)[i] = ((const uint32_t *)old)[order[i]];
}

static void move_register(Machine *machine, Lanes *lanes, size_t count) {
  if (lanes->uniform)
    return;
  move_plane(machine, lanes->planes.low, lanes->wide, count);
  if (lanes->states & LANE_HAS_HIGH)
    move_plane(machine, lanes->planes.high, lanes->wide, count);
  if (lanes->states)
    move_plane(machine, lanes->planes.state, false, count);
}

static void move_lanes(Machine *machine, const LoopPlan *plan, size_t count) {
  for (size_t i = 0; i < plan->variables.count; i++) {
    Lanes *variable = &machine->registers[plan->variables.items[i]];
    if (variable->is_progression)
      lanes_spread(machine, variable);
    move_register(machine, variable, count);
  }
  move_plane(machine, machine->parked, false, count);
  move_plane(machine, machine->mask, false, count);
  schedule_activate(machine);
}

// At the back edge, every lane that is still in the loop is active.
static void pack(Machine *machine, LoopPlan *plan) {
  Packing *packing = &machine->packing;
  size_t count = machine->active.last + 1, next_active = 0, next_idle = machine->active.count;
  if (!packing->loop)
    memcpy(packing->homes, machine->numbers, machine->lane_count * sizeof(uint32_t));
  for (uint32_t lane = 0; lane < count; lane++) {
    size_t is_active = machine->mask[lane] & 1;
    packing->order[is_active ? next_active : next_idle] = lane;
    next_active += is_active;
    next_idle += !is_active;
  }
  move_plane(machine, packing->homes, false, count);
  move_lanes(machine, plan, count);
  packing->loop = plan;
  packing->end = machine->end;
}

static void unpack(Machine *machine) {
  Packing *packing = &machine->packing;
  for (uint32_t lane = 0; lane < machine->lane_count; lane++)
    packing->order[packing->homes[lane]] = lane;
  move_lanes(machine, packing->loop, machine->lane_count);
  packing->loop = NULL;
}

void packing_go_round(Machine *machine, uint32_t latch, uint32_t head) {
  Packing *packing = &machine->packing;
  size_t span = machine->end - machine->begin;
  bool is_sparse = span >= LEAST_LANES && 2 * (size_t)machine->active.count <= span;
  packing->sparse_trips = is_sparse ? packing->sparse_trips + 1 : 0;
  if (packing->sparse_trips < SPARSE_TRIPS || machine->plan.is_tolerant ||
      machine->plan.items_take_turns || (packing->loop && packing->loop->latch != latch))
    return;
  if (!packing->plans) {
    packing->plans = ARENA_ARRAY(machine->scratch, LoopPlan, machine->code->blocks.count);
    packing->homes = machine_plane(machine);
    packing->order = machine_plane(machine);
  }
  LoopPlan *plan = &packing->plans[latch];
  if (!plan->is_known)
    survey(machine, plan, head, latch);
  if (plan->can_pack && plan->given_up_in != machine->batch_floor)
    pack(machine, plan);
}

void packing_leave(Machine *machine, uint32_t block) {
  if (block > machine->packing.loop->latch)
    unpack(machine);
}

// This may be in the middle of a block, so its temporaries move too. None of them is a progression.
void packing_give_up(Machine *machine) {
  if (!machine->packing.loop)
    return;
  machine->packing.loop->given_up_in = machine->batch_floor;
  unpack(machine);
  for (size_t i = machine->code->variable_count; i < machine->code->registers.count; i++) {
    Lanes *lanes = &machine->registers[i];
    lanes->filled = false;
    if (!lanes->is_progression)
      move_register(machine, lanes, machine->lane_count);
  }
}
