// Backward data flow over bit sets. Blocks are in execution order, so a few sweeps settle it.
#include "oracles/compiler/code/liveness.h"

#include <string.h>

static void set_bit(uint64_t *set, Register variable, size_t variable_count, bool live) {
  if (variable >= variable_count)
    return;
  uint64_t bit = (uint64_t)1 << variable % 64;
  set[variable / 64] = live ? set[variable / 64] | bit : set[variable / 64] & ~bit;
}

static void pass_backwards(const Block *block, uint64_t *live, size_t variable_count) {
  if (block->exit == EXIT_BRANCH)
    set_bit(live, block->condition, variable_count, true);
  for (size_t i = block->instructions.count; i--;) {
    const Instruction *instruction = &block->instructions.items[i];
    if (instruction->op == OP_ASSIGN)
      set_bit(live, instruction->results[0], variable_count, false);
    for (size_t j = 0; j < instruction->operand_count; j++)
      set_bit(live, instruction->operands[j], variable_count, true);
  }
}

void code_find_liveness(Code *code, size_t variable_count, Arena *arena) {
  size_t words = variable_count / 64 + 1;
  uint64_t *sets = ARENA_ARRAY(arena, uint64_t, words *(code->blocks.count + 1));
  uint64_t *live = sets + words * code->blocks.count;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = code->blocks.count; i--;) {
      Block *block = &code->blocks.items[i];
      memset(live, 0, words * sizeof *live);
      for (size_t way = 0; way < block_target_count(block); way++)
        for (size_t word = 0; word < words; word++)
          live[word] |= sets[block->targets[way] * words + word];
      pass_backwards(block, live, variable_count);
      changed |= memcmp(sets + i * words, live, words * sizeof *live) != 0;
      block->live_in = memcpy(sets + i * words, live, words * sizeof *live);
    }
  }
}

bool block_passes_on(const Code *code, const Block *block, Register variable) {
  for (size_t way = 0; way < block_target_count(block); way++)
    if (block_needs(&code->blocks.items[block->targets[way]], variable))
      return true;
  return false;
}

void code_renumber(Code *code, const Register *numbers) {
  for (size_t i = 0; i < code->blocks.count; i++) {
    Block *block = &code->blocks.items[i];
    block->condition = numbers[block->condition];
    for (size_t j = 0; j < block->instructions.count; j++) {
      Instruction *instruction = &block->instructions.items[j];
      for (size_t k = 0; k < instruction->operand_count; k++)
        instruction->operands[k] = numbers[instruction->operands[k]];
      for (size_t k = 0; k < instruction->result_count; k++)
        instruction->results[k] = numbers[instruction->results[k]];
    }
  }
}
