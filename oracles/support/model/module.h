// A SPIR-V module as a Source. Its text is the module's disassembly, and then comments that hold
// its words and its specialization constants. So it is complete in itself, like any other source,
// and a position in it is the line of an instruction.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

// The value that the host gives a specialization constant.
typedef struct {
  uint32_t id;
  unsigned size; // In bytes: 1, 2, 4 or 8. A bool has 1.
  uint64_t bits;
} Specialization;

typedef LIST(Specialization) Specializations;

typedef struct {
  const uint32_t *words; // With the header, in the host's byte order.
  size_t count;
  Specializations specializations;
} Module;

enum { MODULE_HEADER_WORDS = 5 };

bool source_is_module(const Source *source);
Module module_of_source(const Source *source, Arena *arena);
// `disassembly` has a line for each instruction, and no header.
char *module_text(const Module *module, const char *disassembly, Arena *arena);
// A module's text without its words: input for spirv-as.
char *module_assembly(const Source *source, Arena *arena);
// The rest of its text, which does not depend on the version of the disassembler.
const char *module_essence(const Source *source);
// A later value for one id replaces an earlier one, as with clSetProgramSpecializationConstant.
void module_specialize(Module *module, Specialization given, Arena *arena);

// The instruction after `instruction`, or the first for NULL. NULL after the last whole one.
const uint32_t *module_next(const Module *module, const uint32_t *instruction);
static inline unsigned instruction_opcode(const uint32_t *instruction) {
  return *instruction & 0xffff;
}
static inline size_t instruction_length(const uint32_t *instruction) {
  return *instruction >> 16;
}
// Word `index` of the instruction; 0 past its end.
static inline uint32_t instruction_word(const uint32_t *instruction, size_t index) {
  return index < instruction_length(instruction) ? instruction[index] : 0;
}
// 4 for SPIR-V 1.4.
static inline unsigned module_minor_version(const Module *module) {
  return module->count > 1 ? module->words[1] >> 8 & 0xff : 0;
}
