// Appends blocks and instructions to a Code, with as many temporaries as it likes.
//
// Within a block, writing a variable only notes its new value, and reading it gives that back. So
// the loads and stores of unoptimised IR cost nothing, and a product is seen to feed a sum.
#pragma once

#include "oracles/compiler/code/code.h"

typedef uint32_t Label;

typedef struct {
  uint32_t block;       // Where a temporary is defined; where a variable's `current` holds.
  uint32_t instruction; // A temporary's definition within that block.
  Register current;
  bool written;
} RegisterNote;

typedef struct {
  Arena *arena;
  Code *code;
  const Position *position; // Given to each new instruction.
  size_t instruction_count;
  LIST(RegisterNote) notes;
  LIST(Register) written; // The variables that the open block has changed.
  LIST(uint32_t) labels;  // The block of each.
  Register recent_constants[1024];
} Builder;

// Opens the first block. Register 0 is an unknown constant.
void builder_start(Builder *builder, Code *code, Arena *arena);
// Turns labels into block numbers.
void builder_finish(Builder *builder);

Register builder_register(Builder *builder, RegisterKind kind, unsigned bits);
Register builder_value(Builder *builder, unsigned bits, Value value);
Register builder_constant(Builder *builder, unsigned bits, uint64_t value);
unsigned builder_bits(const Builder *builder, Register reg);
// Whether `reg` is an exact constant.
bool builder_is_constant(const Builder *builder, Register reg, uint64_t *value);
// NULL unless `reg` is a temporary. Like builder_emit's result, valid until the next instruction.
const Instruction *builder_definition(const Builder *builder, Register reg);

Instruction *builder_emit(Builder *builder, Opcode op, const Register *operands, size_t count);
// Gives the last instruction one more result.
Register builder_result(Builder *builder, unsigned bits);
#define EMIT(builder, op, ...)                                                                     \
  builder_emit(builder, op, (const Register[]){__VA_ARGS__},                                       \
               sizeof((const Register[]){__VA_ARGS__}) / sizeof(Register))
// An operation whose result is as wide as `a`.
Register builder_binary(Builder *builder, Opcode op, Register a, Register b);
Register builder_compare(Builder *builder, Opcode op, Register a, Register b, bool negated);
Register builder_select(Builder *builder, Register condition, Register yes, Register no);
Register builder_resize(Builder *builder, Register value, unsigned bits);
Register builder_pointer_add(Builder *builder, Register pointer, Register index, int64_t scale);

Register builder_read(Builder *builder, Register variable);
void builder_write(Builder *builder, Register variable, Register value);

Block *builder_block(const Builder *builder);
Label builder_label(Builder *builder);
// Starts the label's block. With one predecessor, that just jumped here, that block goes on.
void builder_place(Builder *builder, Label label, bool has_one_predecessor);
void builder_jump(Builder *builder, Label target);
void builder_branch(Builder *builder, Register condition, Label yes, Label no, uint32_t branch);
void builder_return(Builder *builder);
