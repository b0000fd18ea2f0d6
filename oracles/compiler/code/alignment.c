// Works out how well a kernel's buffers must be aligned. It does not follow pointers, so the
// strictest access to any memory counts for all.
#include "oracles/compiler/code/passes.h"

enum { LARGEST_TYPE = 128 };

static unsigned alignment_of(const Instruction *instruction) {
  switch (instruction->op) {
  case OP_LOAD:
  case OP_STORE: return instruction->access.alignment;
  case OP_COPY:
    if (instruction->alignments[1] > instruction->alignments[0])
      return instruction->alignments[1];
    return instruction->alignments[0];
  case OP_FILL: return instruction->alignments[0];
  case OP_ATOMIC: return scalar_size(instruction->scalar);
  case OP_ASYNC_COPY:
  case OP_POINTER_TO_INTEGER: return LARGEST_TYPE; // The second shows an address's low bits.
  default: return 1;
  }
}

unsigned code_pointer_alignment(const Code *code) {
  unsigned most = 1;
  for (size_t b = 0; b < code->blocks.count; b++)
    for (size_t i = 0; i < code->blocks.items[b].instructions.count; i++) {
      unsigned own = alignment_of(&code->blocks.items[b].instructions.items[i]);
      most = own > most ? own : most;
    }
  return most < LARGEST_TYPE ? most : LARGEST_TYPE;
}
