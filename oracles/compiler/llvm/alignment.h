// Keeps misaligned accesses visible in the output of clang 22 and later.
#pragma once

#include <llvm-c/Core.h>

// Makes each load and store at `array + n` demand the alignment of its type.
void alignment_restore(LLVMModuleRef module);
