// Checks what the machine takes for granted, so that a slip in lowering cannot become a verdict.
#include "oracles/compiler/code/passes.h"

typedef struct {
  const Code *code;
  size_t *defined_in; // For each temporary, 1 + the last block that defined it.
  size_t block;
} Validation;

static bool is_readable(const Validation *validation, Register reg) {
  return reg < validation->code->registers.count &&
         (validation->code->registers.items[reg].kind != REGISTER_TEMPORARY ||
          validation->defined_in[reg] == validation->block + 1);
}

static bool has_lane_width(const Code *code, Register reg, unsigned bits) {
  return (code->registers.items[reg].bits > 32) == (bits > 32);
}

static const char *check_instruction(Validation *validation, const Instruction *instruction) {
  const Code *code = validation->code;
  OpcodeTraits traits = opcode_traits[instruction->op];
  if ((traits.operands != ANY && traits.operands != instruction->operand_count) ||
      (traits.results != ANY && traits.results != instruction->result_count))
    return "has the wrong number of operands or results";
  for (size_t i = 0; i < instruction->operand_count; i++) {
    Register operand = instruction->operands[i];
    if (!is_readable(validation, operand))
      return "reads a temporary that its block has not defined";
    bool is_condition = instruction->op == OP_SELECT && i == 2;
    if (instruction->op < OP_BUILTIN &&
        !has_lane_width(code, operand, is_condition ? 1 : instruction->bits))
      return "has operands of different widths";
  }
  RegisterKind wanted = instruction->op == OP_ASSIGN ? REGISTER_VARIABLE : REGISTER_TEMPORARY;
  for (size_t i = 0; i < instruction->result_count; i++) {
    if (code->registers.items[instruction->results[i]].kind != wanted)
      return "writes the wrong kind of register";
    validation->defined_in[instruction->results[i]] = validation->block + 1;
  }
  if (instruction->op == OP_ASSIGN &&
      !has_lane_width(code, instruction->results[0], instruction->bits))
    return "changes a variable's width";
  return NULL;
}

const char *code_validate(const Code *code, Arena *arena) {
  Validation validation = {code, ARENA_ARRAY(arena, size_t, code->registers.count), 0};
  for (; validation.block < code->blocks.count; validation.block++) {
    const Block *block = &code->blocks.items[validation.block];
    for (size_t i = 0; i < block->instructions.count; i++) {
      const Instruction *instruction = &block->instructions.items[i];
      const char *flaw = check_instruction(&validation, instruction);
      if (flaw)
        return arena_printf(arena, "%s %s", opcode_traits[instruction->op].name, flaw);
    }
    if (block->exit == EXIT_BRANCH && !is_readable(&validation, block->condition))
      return "a branch reads a temporary that its block has not defined";
    for (size_t way = 0; way < block_target_count(block); way++)
      if (block->targets[way] >= code->blocks.count)
        return "a block leaves the code";
  }
  return NULL;
}
