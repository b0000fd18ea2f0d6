// Until builder_finish, a block's targets are labels. A block is closed, and its assignments are
// written, only when the next one starts.
#include "oracles/compiler/code/builder.h"

#include <assert.h>
#include <string.h>

enum { NOWHERE = UINT32_MAX };

static uint32_t open_block(const Builder *builder) {
  return (uint32_t)builder->code->blocks.count - 1;
}

Block *builder_block(const Builder *builder) {
  return &builder->code->blocks.items[open_block(builder)];
}

static void add_block(Builder *builder) {
  LIST_PUSH(builder->arena, builder->code->blocks, {.exit = EXIT_RETURN, .branch = NO_BRANCH});
}

void builder_start(Builder *builder, Code *code, Arena *arena) {
  *builder = (Builder){.arena = arena, .code = code};
  add_block(builder);
  builder_register(builder, REGISTER_CONSTANT, 32);
  code->registers.items[0].value = value_unknown();
}

Register builder_register(Builder *builder, RegisterKind kind, unsigned bits) {
  LIST_PUSH(builder->arena, builder->code->registers, {.kind = kind, .bits = bits});
  LIST_PUSH(builder->arena, builder->notes, {.block = NOWHERE});
  return (Register)builder->code->registers.count - 1;
}

Register builder_value(Builder *builder, unsigned bits, Value value) {
  uint64_t hash = (value.low + 257 * (uint64_t)bits + value.state) * 0x9e3779b97f4a7c15;
  Register *recent = &builder->recent_constants[(hash >> 32) % COUNT_OF(builder->recent_constants)];
  const RegisterInfo *info = &builder->code->registers.items[*recent];
  if (info->bits != bits || info->value.low != value.low || info->value.state != value.state) {
    *recent = builder_register(builder, REGISTER_CONSTANT, bits);
    builder->code->registers.items[*recent].value = value;
  }
  return *recent;
}

Register builder_constant(Builder *builder, unsigned bits, uint64_t value) {
  return builder_value(builder, bits, value_exact(value & bits_mask(bits)));
}

unsigned builder_bits(const Builder *builder, Register reg) {
  return builder->code->registers.items[reg].bits;
}

bool builder_is_constant(const Builder *builder, Register reg, uint64_t *value) {
  const RegisterInfo *info = &builder->code->registers.items[reg];
  *value = info->value.low;
  return info->kind == REGISTER_CONSTANT && !info->value.state;
}

const Instruction *builder_definition(const Builder *builder, Register reg) {
  if (builder->code->registers.items[reg].kind != REGISTER_TEMPORARY)
    return NULL;
  RegisterNote note = builder->notes.items[reg];
  return &builder->code->blocks.items[note.block].instructions.items[note.instruction];
}

Instruction *builder_emit(Builder *builder, Opcode op, const Register *operands, size_t count) {
  Block *block = builder_block(builder);
  LIST_PUSH(
      builder->arena, block->instructions,
      {.op = op,
       .bits = count ? (uint8_t)builder_bits(builder, operands[0]) : 0,
       .operand_count = (uint16_t)count,
       .operands = count ? arena_copy(builder->arena, operands, count * sizeof *operands) : NULL,
       .position = builder->position});
  builder->instruction_count++;
  return &block->instructions.items[block->instructions.count - 1];
}

Register builder_result(Builder *builder, unsigned bits) {
  Block *block = builder_block(builder);
  uint32_t index = (uint32_t)block->instructions.count - 1;
  Instruction *last = &block->instructions.items[index];
  Register *results = ARENA_ARRAY(builder->arena, Register, last->result_count + 1u);
  if (last->result_count)
    memcpy(results, last->results, last->result_count * sizeof *results);
  else
    last->result_bits = (uint8_t)bits;
  Register result = builder_register(builder, REGISTER_TEMPORARY, bits);
  builder->notes.items[result] = (RegisterNote){.block = open_block(builder), .instruction = index};
  results[last->result_count++] = result;
  last->results = results;
  return result;
}

Register builder_binary(Builder *builder, Opcode op, Register a, Register b) {
  EMIT(builder, op, a, b);
  return builder_result(builder, builder_bits(builder, a));
}

Register builder_compare(Builder *builder, Opcode op, Register a, Register b, bool negated) {
  EMIT(builder, op, a, b)->immediate = negated;
  return builder_result(builder, 1);
}

Register builder_select(Builder *builder, Register condition, Register yes, Register no) {
  EMIT(builder, OP_SELECT, yes, no, condition);
  return builder_result(builder, builder_bits(builder, yes));
}

Register builder_resize(Builder *builder, Register value, unsigned bits) {
  uint64_t constant;
  if (builder_bits(builder, value) == bits)
    return value;
  if (builder_is_constant(builder, value, &constant))
    return builder_constant(builder, bits, constant);
  EMIT(builder, OP_RESIZE, value);
  return builder_result(builder, bits);
}

Register builder_pointer_add(Builder *builder, Register pointer, Register index, int64_t scale) {
  uint64_t constant;
  if (!scale || (builder_is_constant(builder, index, &constant) && !constant))
    return pointer;
  // The instruction extends its index itself, which saves a pass over the lanes for most
  // subscripts.
  const Instruction *extension = builder_definition(builder, index);
  if (extension && extension->op == OP_SIGN_EXTEND)
    index = extension->operands[0];
  Instruction *add = EMIT(builder, OP_POINTER_ADD, pointer, index);
  add->bits = (uint8_t)builder_bits(builder, index);
  add->immediate = scale;
  return builder_result(builder, 64);
}

Register builder_read(Builder *builder, Register variable) {
  if (builder->notes.items[variable].block != open_block(builder)) {
    EMIT(builder, OP_MOVE, variable);
    Register copy = builder_result(builder, builder_bits(builder, variable));
    builder->notes.items[variable] = (RegisterNote){.block = open_block(builder), .current = copy};
  }
  return builder->notes.items[variable].current;
}

void builder_write(Builder *builder, Register variable, Register value) {
  RegisterNote *note = &builder->notes.items[variable];
  if (note->block != open_block(builder) || !note->written)
    LIST_PUSH(builder->arena, builder->written, variable);
  *note = (RegisterNote){.block = open_block(builder), .current = value, .written = true};
}

static void close_block(Builder *builder) {
  for (size_t i = 0; i < builder->written.count; i++) {
    Register variable = builder->written.items[i];
    Register value = builder->notes.items[variable].current;
    const Instruction *source = builder_definition(builder, value);
    if (source && source->op == OP_MOVE && source->operands[0] == variable &&
        builder->notes.items[value].block == open_block(builder))
      continue; // An untouched component of a vector.
    Instruction *assign = EMIT(builder, OP_ASSIGN, value);
    assign->results = arena_copy(builder->arena, &variable, sizeof variable);
    assign->result_count = 1;
  }
  builder->written.count = 0;
}

Label builder_label(Builder *builder) {
  LIST_PUSH(builder->arena, builder->labels, NOWHERE);
  return (Label)builder->labels.count - 1;
}

void builder_place(Builder *builder, Label label, bool has_one_predecessor) {
  Block *block = builder_block(builder);
  if (has_one_predecessor && block->exit == EXIT_JUMP && block->targets[0] == label) {
    block->exit = EXIT_RETURN;
    return;
  }
  close_block(builder);
  add_block(builder);
  builder->labels.items[label] = open_block(builder);
}

void builder_jump(Builder *builder, Label target) {
  Block *block = builder_block(builder);
  block->exit = EXIT_JUMP;
  block->targets[0] = target;
  block->position = builder->position;
}

void builder_branch(Builder *builder, Register condition, Label yes, Label no, uint32_t branch) {
  builder_jump(builder, no);
  Block *block = builder_block(builder);
  block->exit = EXIT_BRANCH;
  block->condition = condition;
  block->targets[1] = yes;
  block->branch = branch;
}

void builder_return(Builder *builder) {
  builder_block(builder)->exit = EXIT_RETURN;
  builder_block(builder)->position = builder->position;
}

void builder_finish(Builder *builder) {
  close_block(builder);
  for (size_t i = 0; i < builder->code->blocks.count; i++) {
    Block *block = &builder->code->blocks.items[i];
    for (size_t way = 0; way < block_target_count(block); way++) {
      block->targets[way] = builder->labels.items[block->targets[way]];
      assert(block->targets[way] != NOWHERE);
    }
  }
}
