// Lock-step control flow. Of the blocks at which lanes wait, the lowest always runs next; given the
// order of the blocks, that brings work-items together again as early as their paths allow.
//
// In lock step, no work-item sees what another does later in the source. So a witness may let them
// take turns instead, from one barrier or group function to the next.
#include "oracles/machine/machine.h"
#include "oracles/support/base/size.h"

enum { DISPATCH_COST = 32 };

static void run_move(Machine *machine) {
  lanes_copy(machine, result_of(machine, 0), operand_of(machine, 0));
}

static void run_caveat(Machine *machine) {
  if (machine_leans_on(machine, (unsigned)machine->instruction->immediate))
    run_move(machine);
  else
    lanes_set_uniform(result_of(machine, 0), value_unknown());
}

// Unless a waiting lane needs the variable, it can take the value whole, uniform or not.
static void run_assign(Machine *machine) {
  Lanes *variable = result_of(machine, 0), *value = operand_of(machine, 0);
  bool is_needed = machine->plan.items_take_turns;
  for (size_t i = 0; i < machine->pending.count && !is_needed; i++)
    is_needed = block_needs(&machine->code->blocks.items[machine->pending.items[i]],
                            machine->instruction->results[0]);
  if (is_needed) {
    lanes_blend(machine, variable, value);
    return;
  }
  if (value->uniform || value->is_progression || !(machine->instruction->flags & FLAG_LAST_USE)) {
    if (variable != value)
      lanes_copy(machine, variable, value);
    return;
  }
  Lanes spare = *variable;
  *variable = *value;
  *value = spare;
}

// A variable is then taken to be unknown, so that a list of faults has only its first use.
static void run_check_initialised(Machine *machine) {
  for (size_t i = 0; i < machine->instruction->operand_count; i++) {
    Lanes *operand = operand_of(machine, i);
    if (!(operand->states & VALUE_UNINITIALISED))
      continue;
    EACH_ACTIVE(machine, lane) {
      if (!(lanes_get(operand, lane).state & VALUE_UNINITIALISED))
        continue;
      machine_flag(machine, FAULT_UNINITIALISED, lane, "uses it as an argument or a condition");
      if (machine->instruction->operands[i] < machine->code->variable_count)
        lanes_assign(machine, operand, lane, value_unknown());
    }
  }
}

static void run_check_returned(Machine *machine) {
  if (!(operand_of(machine, 0)->states & VALUE_UNINITIALISED))
    return;
  EACH_ACTIVE(machine, lane) {
    unsigned common = VALUE_UNINITIALISED;
    for (size_t i = 0; i < machine->instruction->operand_count; i++)
      common &= lanes_get(operand_of(machine, i), lane).state;
    if (common)
      machine_fault(machine, FAULT_MISSING_RETURN, lane,
                    "uses the result of a function that returned none, or an uninitialised one");
  }
}

static void run_fault(Machine *machine) {
  machine_fault(machine, (FaultKind)machine->instruction->immediate, machine->active.first,
                "reaches a line where %s", machine->instruction->detail);
}

// The opcodes that are not here compute or check one value.
static Handler *const handlers[OPCODE_COUNT] = {
    [OP_MOVE] = run_move,
    [OP_CAVEAT] = run_caveat,
    [OP_BUILTIN] = run_builtin,
    [OP_CHECK_INITIALISED] = run_check_initialised,
    [OP_CHECK_RETURNED] = run_check_returned,
    [OP_FAULT] = run_fault,
    [OP_ASSIGN] = run_assign,
    [OP_WORK_ITEM] = run_work_item,
    [OP_LOAD] = run_load,
    [OP_STORE] = run_store,
    [OP_COPY] = run_copy,
    [OP_FILL] = run_fill,
    [OP_LIFETIME_START] = run_lifetime,
    [OP_LIFETIME_END] = run_lifetime,
    [OP_RESTRICT_ENTER] = run_restrict_enter,
    [OP_RESTRICT_LEAVE] = run_restrict_leave,
    [OP_ATOMIC] = run_atomic,
    [OP_FENCE] = run_fence,
    [OP_BARRIER] = run_barrier,
    [OP_COLLECTIVE] = run_collective,
    [OP_BALLOT] = run_ballot,
    [OP_ASYNC_COPY] = run_async_copy,
    [OP_ASYNC_FENCE] = run_async_fence,
    [OP_ASYNC_WAIT] = run_async_wait,
    [OP_PRINTF] = run_printf,
    [OP_IMAGE_READ] = run_image_read,
    [OP_IMAGE_WRITE] = run_image_write,

    [OP_IMAGE_QUERY] = run_image_query,
};

static void set_active(Machine *machine, Census census, size_t offset) {
  machine->active =
      (Census){census.count, census.first + (uint32_t)offset, census.last + (uint32_t)offset};
  machine->begin = machine->active.first / LANE_BLOCK * LANE_BLOCK;
  machine->end = (machine->active.last / LANE_BLOCK + 1) * (size_t)LANE_BLOCK;
}

void schedule_activate(Machine *machine) {
  Census census = {0};
  for (uint32_t lane = 0; lane < machine->lane_count; lane++)
    if (machine->mask[lane]) {
      census.first = census.count++ ? census.first : lane;
      census.last = lane;
    }
  set_active(machine, census, 0);
}

void schedule_await(Machine *machine, uint32_t block) {
  size_t place = machine->pending.count;
  while (place && machine->pending.items[place - 1] < block)
    place--;
  if (place && machine->pending.items[place - 1] == block)
    return;
  LIST_PUSH(machine->scratch, machine->pending, block);
  uint32_t *items = machine->pending.items;
  memmove(items + place + 1, items + place, (machine->pending.count - 1 - place) * sizeof *items);
  items[place] = block;
}

// Where the lanes part, those bound for the higher block wait there. Returns the others' block.
static uint32_t take_branch(Machine *machine) {
  const Block *block = machine->block;
  const Lanes *condition = &machine->registers[block->condition];
  if (condition->states) {
    packing_give_up(machine);
    condition = paths_fork(machine, condition);
  }
  size_t begin = machine->begin, count = machine->end - begin;
  const uint32_t *bits = condition->uniform ? NULL : lanes_output(condition, begin).low;
  size_t taken = bits ? machine->simd->count_set(machine->mask + begin, bits, count)
                      : condition->value.low * machine->active.count;
  if (machine->trace && block->branch != NO_BRANCH)
    trace_branch(machine, condition, taken);
  if (!taken || taken == machine->active.count || block->targets[0] == block->targets[1])
    return block->targets[taken != 0];
  uint32_t stay = block->targets[1] < block->targets[0], other = block->targets[!stay];
  set_active(machine,
             machine->simd->split(machine->mask + begin, machine->parked + begin, bits, stay, other,
                                  count),
             begin);
  schedule_await(machine, other);
  return block->targets[stay];
}

static void enter_block(Machine *machine, uint32_t number) {
  const Block *block = machine->block = &machine->code->blocks.items[number];
  size_t count = block->instructions.count, active = machine->active.count;
  size_t overhead = DISPATCH_COST + (machine->end - machine->begin) / 8;
  machine->expectation->steps += (count + 1) * active;
  machine_charge(machine, (count + 1) * (active > overhead ? active : overhead));
  if (machine->trace)
    machine->blocks_reached[number] = true;
}

static void run_instruction(Machine *machine, const Instruction *instruction) {
  machine->instruction = instruction;
  Handler *handler = handlers[instruction->op] ? handlers[instruction->op] : run_computation;
  if (machine->plan.is_tolerant && !opcode_needs_team(instruction->op))
    faults_run_tolerantly(machine, handler);
  else
    handler(machine);
  if (machine->plan.lean)
    witness_choose(machine);
}

// From the instruction `start` on. Returns the next block.
static uint32_t run_block(Machine *machine, uint32_t number, size_t start) {
  enter_block(machine, number);
  const Block *block = machine->block;
  for (size_t i = start; i < block->instructions.count; i++)
    run_instruction(machine, &block->instructions.items[i]);
  machine->instruction = NULL;
  if (block->exit == EXIT_BRANCH)
    return take_branch(machine);
  return block->exit == EXIT_JUMP ? block->targets[0] : FINISHED;
}

// How many of its instructions must run in lock step: up to the last that needs a team.
static size_t joint_length(const Block *block) {
  size_t length = block->instructions.count;
  while (length && !opcode_needs_team(block->instructions.items[length - 1].op))
    length--;
  return length;
}

// Blocks that a work-item can run alone: the first from its instruction `start` on, and then those
// from `floor` up to `end`. They leave every lane at the block to which lock step would bring it.
typedef struct {
  uint32_t first, floor, end;
  size_t start;
} Stretch;

static Stretch stretch_from(const Code *code, uint32_t first) {
  size_t start = joint_length(&code->blocks.items[first]);
  Stretch stretch = {first, first + (start != 0), first, start};
  bool goes_back = false;
  do {
    const Block *block = &code->blocks.items[stretch.end++];
    for (size_t i = 0; i < block_target_count(block); i++)
      goes_back |= block->targets[i] < stretch.floor;
  } while (!goes_back && stretch.end < code->blocks.count &&
           !joint_length(&code->blocks.items[stretch.end]));
  return stretch;
}

// Saves a lane's results of the stretch's joint instructions, or restores them from `*kept` on.
static void keep_temporaries(Machine *machine, Stretch stretch, size_t lane, const Value **kept) {
  const Instruction *joint = machine->code->blocks.items[stretch.first].instructions.items;

  for (size_t i = 0; i < stretch.start; i++)
    for (size_t j = 0; joint[i].op != OP_ASSIGN && j < joint[i].result_count; j++) {
      Lanes *temporary = &machine->registers[joint[i].results[j]];
      machine_charge(machine, COST_INTEGER);
      if (kept)
        lanes_set_uniform(temporary, *(*kept)++);
      else
        LIST_PUSH(machine->scratch, machine->kept, lanes_get(temporary, lane));
    }
}

static void take_turn(Machine *machine, Stretch stretch, size_t lane, size_t start) {
  machine->mask[lane] = UINT32_MAX;
  set_active(machine, (Census){1, 0, 0}, lane);
  machine->idle_atomics = 0;
  uint32_t next = machine->parked[lane];
  do {
    next = run_block(machine, next, start);
    start = 0;
    if (machine->paths.count)
      machine_fault(machine, FAULT_UNKNOWN_BRANCH, lane, "may go either way");
  } while (next >= stretch.floor && next < stretch.end);
  machine->mask[lane] = 0;
  machine->parked[lane] = next;
  if (next != FINISHED)
    schedule_await(machine, next);
}

static size_t lane_in_turn(const Machine *machine, size_t turn) {
  return machine->plan.turns == TURNS_BACKWARDS ? machine->lane_count - 1 - turn : turn;
}

// Runs the stretch that begins at the block, and leaves no lane active.
static uint32_t run_in_turns(Machine *machine, uint32_t number) {
  Stretch stretch = stretch_from(machine->code, number);
  enter_block(machine, number);
  for (size_t i = 0; i < stretch.start; i++)
    run_instruction(machine, &machine->block->instructions.items[i]);
  machine->kept.count = 0;
  for (size_t turn = 0; turn < machine->lane_count; turn++) {
    size_t lane = lane_in_turn(machine, turn);
    if (!machine->mask[lane])
      continue;
    keep_temporaries(machine, stretch, lane, NULL);
    machine->mask[lane] = 0;
    machine->parked[lane] = number;
  }
  while (machine->pending.count && machine->pending.items[machine->pending.count - 1] < stretch.end)
    machine->pending.count--;
  const Value *kept = machine->kept.items;
  for (size_t turn = 0; turn < machine->lane_count; turn++) {
    size_t lane = lane_in_turn(machine, turn);
    bool is_at_first = machine->parked[lane] == number;
    if (is_at_first)
      keep_temporaries(machine, stretch, lane, &kept);
    if (machine->parked[lane] < stretch.end)
      take_turn(machine, stretch, lane, is_at_first ? stretch.start : 0);
  }
  return FINISHED;
}

void schedule_run_batch(Machine *machine) {
  uint32_t lanes = (uint32_t)machine->lane_count;
  memset(machine->mask, 0xff, lanes * sizeof(uint32_t));
  memset(machine->mask + lanes, 0, (machine->capacity - lanes) * sizeof(uint32_t));
  memset(machine->parked + lanes, 0xff, (machine->capacity - lanes) * sizeof(uint32_t));
  set_active(machine, (Census){lanes, 0, lanes - 1}, 0);
  machine->packing.sparse_trips = 0;
  for (uint32_t next = 0; next != FINISHED;) {
    uint32_t number = next;
    next = machine->plan.items_take_turns ? run_in_turns(machine, number)
                                          : run_block(machine, number, 0);
    if (machine->paths.count && next <= number) {
      paths_go_round(machine, number, next);
      next = machine->active.count ? next : FINISHED;
    } else if (next <= number) {
      packing_go_round(machine, number, next);
    }
    if (!machine->pending.count || next < machine->pending.items[machine->pending.count - 1]) {
      if (machine->packing.loop)
        packing_leave(machine, next);
      continue;
    }
    if (next != FINISHED)
      schedule_await(machine, next);
    uint32_t lowest = machine->pending.items[--machine->pending.count];
    if (machine->packing.loop)
      packing_leave(machine, lowest);
    size_t end = machine->packing.loop ? machine->packing.end : size_round_up(lanes, LANE_BLOCK);
    set_active(machine, machine->simd->switch_to(machine->mask, machine->parked, next, lowest, end),
               0);
    next = lowest;
    if (machine->paths.count)
      paths_arrive(machine, next);
  }
  paths_end_batch(machine);
}
