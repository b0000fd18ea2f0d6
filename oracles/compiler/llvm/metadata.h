// What clang's metadata says beyond the IR's own types: signedness, members, qualifiers.
#pragma once

#include "oracles/semantics/builtins/builtin.h"
#include "oracles/support/base/arena.h"

#include <llvm-c/Core.h>

// The node called `kind` on an instruction or a function, or NULL.
LLVMValueRef metadata_named(LLVMValueRef owner, const char *kind);
// NULL where the operand is null or absent.
LLVMValueRef metadata_operand(LLVMValueRef node, size_t index);
const char *metadata_string(LLVMValueRef node, size_t index, Arena *arena);
uint64_t metadata_number(LLVMValueRef node, size_t index);

// The attribute called `name` of a function's parameter or of a call's argument, or NULL.
LLVMAttributeRef metadata_attribute(LLVMValueRef owner, unsigned index, const char *name);
// What that says of a pointer's alignment; 1 if nothing.
unsigned metadata_alignment(LLVMValueRef owner, unsigned index);

// The name of the type in an access's `tbaa` node: "int", "any pointer"; or "".
const char *metadata_aliasing_type(LLVMValueRef tag, Arena *arena);

// The function's name in the source, without mangling.
const char *metadata_function_name(LLVMValueRef function, Arena *arena);
// Whether the variable whose lifetime this call of llvm.lifetime.start begins is a restrict
// pointer.
bool metadata_is_restrict_variable(LLVMValueRef marker, LLVMValueRef alloca, Arena *arena);
// The layout of a parameter, or of what it points to. `name` becomes the type's.
const Type *metadata_parameter_type(LLVMValueRef function, size_t index, const char *name,
                                    Arena *arena);
// False unless the parameter is a scalar, a vector, or a pointer to one.
bool metadata_builtin_parameter(LLVMValueRef function, size_t index, Arena *arena,
                                BuiltinParameter *parameter);

typedef struct {
  enum { BYTE_OF_MEMBER, BYTE_OF_PADDING, BYTE_OF_UNION } kind;
  size_t start, size; // Of the outermost union around the byte.
} ByteOwner;
// What the byte at `offset` is in the declared type of a global variable.
ByteOwner metadata_byte_owner(LLVMValueRef global, size_t offset);
