// Removes only copies and unused pure results. Nothing that can fault is moved, merged or dropped.
#include "oracles/compiler/code/liveness.h"
#include "oracles/compiler/code/passes.h"

#include <string.h>

static bool is_temporary(const Code *code, Register reg) {
  return code->registers.items[reg].kind == REGISTER_TEMPORARY;
}

typedef struct {
  Code *code;
  Arena *arena;
  uint32_t *home;    // The block that defines each temporary.
  Register *carrier; // The variable that takes it to other blocks, or 0.
} Promotion;

static Register promote(Promotion *promotion, Register reg, size_t block) {
  Code *code = promotion->code;
  if (!is_temporary(code, reg) || promotion->home[reg] == block)
    return reg;
  if (!promotion->carrier[reg]) {
    Arena *arena = promotion->arena;
    unsigned bits = code->registers.items[reg].bits;
    Register carrier = promotion->carrier[reg] = (Register)code->registers.count;
    LIST_PUSH(arena, code->registers, {.kind = REGISTER_VARIABLE, .bits = bits});
    LIST_PUSH(arena, code->blocks.items[promotion->home[reg]].instructions,
              {.op = OP_ASSIGN,
               .bits = (uint8_t)bits,
               .operand_count = 1,
               .result_count = 1,
               .operands = arena_copy(arena, &reg, sizeof reg),
               .results = arena_copy(arena, &carrier, sizeof carrier)});
  }
  return promotion->carrier[reg];
}

// A definition dominates its uses, so its block comes first and is complete by then.
static void promote_temporaries(Code *code, Arena *arena) {
  Promotion promotion = {code, arena, ARENA_ARRAY(arena, uint32_t, code->registers.count),
                         ARENA_ARRAY(arena, Register, code->registers.count)};
  for (size_t i = 0; i < code->blocks.count; i++) {
    Block *block = &code->blocks.items[i];
    for (size_t j = 0; j < block->instructions.count; j++) {
      Instruction *instruction = &block->instructions.items[j];
      for (size_t k = 0; k < instruction->operand_count; k++)
        instruction->operands[k] = promote(&promotion, instruction->operands[k], i);
      for (size_t k = 0; k < instruction->result_count; k++)
        promotion.home[instruction->results[k]] = (uint32_t)i;
    }
    block->condition = promote(&promotion, block->condition, i);
  }
}

static size_t put_variables_first(Code *code, Arena *arena) {
  size_t count = code->registers.count, variable_count = 0;
  const RegisterInfo *old = code->registers.items;
  for (size_t i = 0; i < count; i++)
    variable_count += old[i].kind == REGISTER_VARIABLE;
  Register *numbers = ARENA_ARRAY(arena, Register, count);
  code->registers.items = ARENA_ARRAY(arena, RegisterInfo, count);
  code->registers.capacity = count;
  size_t next[2] = {variable_count, 0};
  for (size_t i = 0; i < count; i++) {
    numbers[i] = (Register)next[old[i].kind == REGISTER_VARIABLE]++;
    code->registers.items[numbers[i]] = old[i];
  }
  code_renumber(code, numbers);
  return variable_count;
}

// Reads each variable in place of its copy, wherever the block has not yet assigned to it.
static void forward_copies(Code *code, Arena *arena) {
  Register *original = ARENA_ARRAY(arena, Register, code->registers.count);
  size_t *assigned_in = ARENA_ARRAY(arena, size_t, code->registers.count);
  for (size_t i = 0; i < code->registers.count; i++)
    original[i] = (Register)i;
  for (size_t i = 0; i < code->blocks.count; i++) {
    Block *block = &code->blocks.items[i];
    for (size_t j = 0; j < block->instructions.count; j++) {
      Instruction *instruction = &block->instructions.items[j];
      for (size_t k = 0; k < instruction->operand_count; k++)
        if (assigned_in[original[instruction->operands[k]]] != i + 1)
          instruction->operands[k] = original[instruction->operands[k]];
      if (instruction->op == OP_MOVE)
        original[instruction->results[0]] = instruction->operands[0];
      if (instruction->op == OP_ASSIGN)
        assigned_in[instruction->results[0]] = i + 1;
    }
    if (assigned_in[original[block->condition]] != i + 1)
      block->condition = original[block->condition];
  }
}

static bool is_needed(const Code *code, const Block *block, const Instruction *instruction,
                      const bool *used) {
  if (instruction->op == OP_ASSIGN)
    return block_passes_on(code, block, instruction->results[0]);
  bool needed = opcode_traits[instruction->op].class != PURE && instruction->op != OP_WORK_ITEM;
  for (size_t i = 0; i < instruction->result_count; i++)
    needed |= used[instruction->results[i]];
  return needed;
}

static bool drop_unused(Code *code, Block *block, bool *used) {
  Instruction *items = block->instructions.items;
  size_t count = block->instructions.count, kept = count;
  used[block->condition] = true;
  for (size_t i = count; i--;) {
    if (!is_needed(code, block, &items[i], used))
      continue;
    for (size_t j = 0; j < items[i].operand_count; j++)
      used[items[i].operands[j]] = true;
    if (items[i].op == OP_ATOMIC)
      code->uses_atomic_results |= used[items[i].results[0]];
    items[--kept] = items[i];
  }
  if (kept)
    memmove(items, items + kept, (count - kept) * sizeof *items);
  block->instructions.count = count - kept;
  return kept != 0;
}

static bool is_contractible(const Instruction *instruction) {
  return instruction->op == OP_FLOAT_MULTIPLY_ADD || instruction->op == OP_FLOAT_TWO_PRODUCTS ||
         ((instruction->op == OP_FLOAT_ADD || instruction->op == OP_FLOAT_MULTIPLY) &&
          instruction->flags & FLAG_CONTRACT);
}

// Marking a product costs a plane of states, which is wasted if nothing could be contracted with
// it.
static void unmark_lone_product(Code *code) {
  Instruction *lone = NULL;
  for (size_t i = 0; i < code->blocks.count; i++)
    for (size_t j = 0; j < code->blocks.items[i].instructions.count; j++) {
      Instruction *instruction = &code->blocks.items[i].instructions.items[j];
      if (lone && is_contractible(instruction))
        return;
      lone = is_contractible(instruction) ? instruction : lone;
    }
  if (lone)
    lone->flags &= (uint16_t)~FLAG_CONTRACT;
}

void code_simplify(Code *code, Arena *arena) {
  enum { ROUNDS = 3 }; // Each round finds less; what is left only costs time.
  promote_temporaries(code, arena);
  size_t variable_count = code->variable_count = put_variables_first(code, arena);
  forward_copies(code, arena);
  Arena scratch = {0};
  bool changed = true;
  for (int round = 0; changed && round < ROUNDS; round++) {
    arena_reset(&scratch);
    code_find_liveness(code, variable_count, &scratch);
    bool *used = ARENA_ARRAY(&scratch, bool, code->registers.count);
    changed = code->uses_atomic_results = false;
    for (size_t i = 0; i < code->blocks.count; i++)
      changed |= drop_unused(code, &code->blocks.items[i], used);
  }
  code_find_liveness(code, variable_count, arena);
  arena_free(&scratch);
  unmark_lone_product(code);
}
