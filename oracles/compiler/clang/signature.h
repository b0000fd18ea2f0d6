// A kernel's parameters and attributes, from the metadata that clang attaches to it.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/signature.h"

#include <llvm-c/Core.h>

// Fills what the declaration shows; lowering adds what the body does, also to the parameters that
// this returns. `unsupported` names a kind of parameter that the oracle lacks, or is NULL.
Parameter *signature_read(LLVMValueRef function, Arena *arena, Signature *signature,
                          const char **unsupported);
