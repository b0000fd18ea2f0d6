// A linear scan of each block, with one stack of free temporaries for each lane width. A result
// never shares a register with an operand: the machine may read operands again after writing it.
#include "oracles/compiler/code/liveness.h"
#include "oracles/compiler/code/passes.h"

enum { UNNUMBERED = UINT32_MAX };

typedef struct {
  Code *code;
  Arena *arena;
  const RegisterInfo *old;
  Register *numbers;
  uint32_t *uses; // How many are still to come.
  LIST(Register) spare[2];
} Allocation;

static void number(Allocation *allocation, Register reg) {
  if (allocation->numbers[reg] != UNNUMBERED)
    return;
  RegisterInfo info = allocation->old[reg];
  __auto_type spare = &allocation->spare[info.bits > 32];
  if (info.kind == REGISTER_TEMPORARY && spare->count) {
    allocation->numbers[reg] = spare->items[--spare->count];
    return;
  }
  allocation->numbers[reg] = (Register)allocation->code->registers.count;
  LIST_PUSH(allocation->arena, allocation->code->registers, info);
}

static bool release_if_dead(Allocation *allocation, Register reg) {
  if (allocation->old[reg].kind != REGISTER_TEMPORARY || allocation->uses[reg])
    return false;
  LIST_PUSH(allocation->arena, allocation->spare[allocation->old[reg].bits > 32],
            allocation->numbers[reg]);
  return true;
}

static bool use(Allocation *allocation, Register reg) {
  number(allocation, reg);
  allocation->uses[reg]--;
  return release_if_dead(allocation, reg);
}

static void allocate_block(Allocation *allocation, Block *block) {
  allocation->uses[block->condition]++;
  for (size_t i = 0; i < block->instructions.count; i++)
    for (size_t j = 0; j < block->instructions.items[i].operand_count; j++)
      allocation->uses[block->instructions.items[i].operands[j]]++;

  for (size_t i = 0; i < block->instructions.count; i++) {
    Instruction *instruction = &block->instructions.items[i];
    for (size_t j = 0; j < instruction->result_count; j++)
      number(allocation, instruction->results[j]);
    for (size_t j = 0; j < instruction->operand_count; j++)
      if (use(allocation, instruction->operands[j]) && instruction->op == OP_ASSIGN)
        instruction->flags |= FLAG_LAST_USE;
    for (size_t j = 0; j < instruction->result_count; j++)
      release_if_dead(allocation, instruction->results[j]);
  }
  use(allocation, block->condition);
}

void code_allocate_registers(Code *code, Arena *arena) {
  size_t count = code->registers.count;
  Allocation allocation = {.code = code,
                           .arena = arena,
                           .old = code->registers.items,
                           .numbers = ARENA_ARRAY(arena, Register, count),
                           .uses = ARENA_ARRAY(arena, uint32_t, count)};
  code->registers = (__typeof__(code->registers)){0};
  for (size_t i = 0; i < count; i++) {
    allocation.numbers[i] = UNNUMBERED;
    if (allocation.old[i].kind == REGISTER_VARIABLE)
      number(&allocation, (Register)i); // They keep their numbers, which Block.live_in uses.
  }
  for (size_t i = 0; i < code->blocks.count; i++)
    allocate_block(&allocation, &code->blocks.items[i]);
  code_renumber(code, allocation.numbers);
}
