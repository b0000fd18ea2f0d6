// Keeps the oracle from relying on the zeros that clang 20 and later put in padding.
#pragma once

#include "oracles/support/base/arena.h"

#include <llvm-c/Core.h>

// Leaves undefined, in each initialiser, a struct's padding and the bytes of a union beyond the
// member that is given.
void padding_forget_zeros(LLVMModuleRef module, Arena *scratch);
