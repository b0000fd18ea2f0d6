// Runs a loop that retries a compare-and-exchange, for lanes that contend and so cannot know how
// many trips they make. compiler/code/retry.c has proved that the loop ends.
//
// One pass over the loop stands for all its trips, in every order of the work-items: whatever may
// differ between trips is unknown throughout, and a lane goes both ways at a branch on that. So
// each access is checked, and a value that is still known afterwards is one that no order changes.
#include "oracles/machine/machine.h"

// The lanes that reach block `first + index`.
static uint32_t *mask_at(const Machine *machine, size_t index) {
  return machine->retry_masks + index * machine->capacity;
}

static void activate(Machine *machine, const uint32_t *mask) {
  memcpy(machine->mask, mask, machine->capacity * sizeof *mask);
  schedule_activate(machine);
}

static void forget_stored(Machine *machine, const Instruction *store) {
  uint64_t pointer = machine->registers[store->operands[0]].value.low;
  Object *object = &machine->objects[pointer_object(pointer)];
  size_t size = (size_t)store->access.size * (store->operand_count - 1U);
  if (object->ready)
    EACH_ACTIVE(machine, lane) {
      size_t index = lane * object->stride + (size_t)pointer_offset(pointer);
      object_fill(machine, (Region){object, index, size}, value_unknown());
    }
}

static bool is_varying(const RetryLoop *loop, Register variable) {
  for (size_t i = 0; i < loop->varying.count; i++)
    if (loop->varying.items[i] == variable)
      return true;
  return false;
}

static void run_instructions(Machine *machine, const RetryLoop *loop) {
  const Block *block = machine->block;
  for (size_t i = 0; i < block->instructions.count; i++) {
    const Instruction *instruction = machine->instruction = &block->instructions.items[i];
    if (instruction->op != OP_ASSIGN)
      schedule_run_instruction(machine, instruction);
    else if (!is_varying(loop, instruction->results[0]))
      lanes_blend(machine, result_of(machine, 0), operand_of(machine, 0));
    if (instruction->op == OP_STORE)
      forget_stored(machine, instruction);
  }
  machine->instruction = NULL;
}

static void pass_lanes_on(Machine *machine, const RetryLoop *loop, uint32_t number) {
  const Block *block = machine->block;
  for (size_t way = 0; way < block_target_count(block); way++) {
    uint32_t target = block->targets[way];
    EACH_ACTIVE(machine, lane) {
      const Lanes *condition = &machine->registers[block->condition];
      bool may_go = block->exit == EXIT_JUMP || lanes_get(condition, lane).state == VALUE_UNKNOWN ||
                    lanes_need(machine, condition, lane, "a condition") == way;
      if (may_go && target > number && target < loop->end)
        mask_at(machine, target - loop->first)[lane] = UINT32_MAX;
    }
  }
}

void retry_finish_loop(Machine *machine, const RetryLoop *loop) {
  size_t count = loop->end - loop->first, size = machine->capacity * sizeof(uint32_t);
  if (machine->retry_mask_count < count) {
    machine->retry_masks = machine_reserve(machine, machine->scratch, count * size);
    machine->retry_mask_count = count;
  }
  memset(machine->retry_masks, 0, count * size);
  memcpy(mask_at(machine, 0), machine->mask, size);
  schedule_activate(machine);
  for (size_t i = 0; i < loop->varying.count; i++)
    lanes_forget(machine, &machine->registers[loop->varying.items[i]]);
  for (size_t i = 0; i < loop->stores.count; i++)
    forget_stored(machine, loop->stores.items[i]);
  for (uint32_t number = loop->first; number < loop->end; number++) {
    activate(machine, mask_at(machine, number - loop->first));
    if (!machine->active.count)
      continue;
    schedule_enter_block(machine, number);
    run_instructions(machine, loop);
    pass_lanes_on(machine, loop, number);
  }
  activate(machine, mask_at(machine, 0));
}
