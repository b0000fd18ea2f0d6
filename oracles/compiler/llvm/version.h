// Hides how the supported versions of clang and LLVM differ. Nothing outside this folder asks which
// one is in use.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

#include <llvm-c/Core.h>

// Parses clang's output, and rewrites it to the form that every supported clang has in common.
// `ir` ends with a NUL after `size` bytes. The module belongs to `context`. NULL if it is no IR.
LLVMModuleRef version_parse(LLVMContextRef context, const char *ir, size_t size, Arena *scratch,
                            Error *error);

// The same for IR that is not clang's, and needs no rewriting.
LLVMModuleRef version_parse_plain(LLVMContextRef context, const char *ir, size_t size,
                                  Error *error);

// The __opencl_c_ features, between spaces, that are part of this version of OpenCL C.
const char *version_core_features(unsigned c_version);

// Options with which every clang accepts the invalid code that the oldest only warns of. They would
// override -pedantic-errors.
const char *version_lenient_options(void);

// What clang `major` needs for the SPIR-V translator of its version to read its output.
const char *version_options_for_translator(unsigned major);

// The constant that leads a switch to its successor `index`, which is not 0, the default.
LLVMValueRef version_switch_case(LLVMValueRef instruction, unsigned index);

// Where a debug-information type's own operands begin, after those that all types have.
size_t version_first_type_operand(void);
