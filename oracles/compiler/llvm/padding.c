// C99 6.2.6.1 leaves padding unspecified, and a driver with an older clang leaves garbage there.
// Zeroed padding looks like a member of type char or char[N], so the variable's declared type has
// to tell them apart: an alloca has it, and a global has it in its debug information.
#include "oracles/compiler/llvm/padding.h"

#include "oracles/compiler/llvm/metadata.h"

#include <llvm-c/Target.h>

typedef struct {
  LLVMTargetDataRef layout;
  Arena *arena;
  LLVMValueRef variable; // An alloca or a global.
} Initialiser;

static bool is_union(LLVMTypeRef type) {
  const char *name = LLVMGetStructName(type);
  return name && !strncmp(name, "union.", strlen("union."));
}

static ByteOwner owner_in_type(LLVMTargetDataRef layout, LLVMTypeRef type, size_t offset) {
  for (size_t start = 0;;) {
    size_t size = LLVMABISizeOfType(layout, type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (offset - start >= size)
      return (ByteOwner){.kind = BYTE_OF_PADDING};
    if (kind == LLVMArrayTypeKind) {
      type = LLVMGetElementType(type);
      start = offset - (offset - start) % LLVMABISizeOfType(layout, type);
    } else if (kind != LLVMStructTypeKind) {
      return (ByteOwner){.kind = BYTE_OF_MEMBER};
    } else if (is_union(type)) {
      return (ByteOwner){BYTE_OF_UNION, start, size};
    } else {
      unsigned member = LLVMElementAtOffset(layout, type, offset - start);
      start += LLVMOffsetOfElement(layout, type, member);
      type = LLVMStructGetTypeAtIndex(type, member);
    }
  }
}

static bool is_zero_bytes(LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMIsNull(constant) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) == 8;
}

// Whether element `index` of a struct constant, which lies at `start`, is padding. clang writes a
// union as a struct of two: the member that is given, and the rest.
static bool is_padding(const Initialiser *initialiser, LLVMTypeRef type, size_t start,
                       unsigned index) {
  LLVMTargetDataRef layout = initialiser->layout;
  LLVMValueRef variable = initialiser->variable;
  size_t offset = start + LLVMOffsetOfElement(layout, type, index);
  ByteOwner owner = LLVMIsAAllocaInst(variable)
                        ? owner_in_type(layout, LLVMGetAllocatedType(variable), offset)
                        : metadata_byte_owner(variable, offset);
  if (owner.kind != BYTE_OF_UNION)
    return owner.kind == BYTE_OF_PADDING;
  return index == 1 && LLVMCountStructElementTypes(type) == 2 &&
         (LLVMIsLiteralStruct(type) || is_union(type)) && owner.start == start &&
         owner.size == LLVMABISizeOfType(layout, type);
}

// A zero of a declared type has no padding spelt out, and neither has an array of scalars.
static bool may_spell_padding(LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsUndef(constant) &&
         (LLVMIsLiteralStruct(type) || !LLVMIsNull(constant));
}

static LLVMValueRef without_zeros(const Initialiser *initialiser, LLVMValueRef constant,
                                  size_t start) {
  if (!may_spell_padding(constant))
    return constant;
  LLVMTypeRef type = LLVMTypeOf(constant);
  bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
  unsigned count =
      is_array ? (unsigned)LLVMGetArrayLength2(type) : LLVMCountStructElementTypes(type);
  LLVMValueRef *elements = ARENA_ARRAY(initialiser->arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef element = LLVMGetAggregateElement(constant, i);
    size_t offset = is_array ? i * LLVMABISizeOfType(initialiser->layout, LLVMTypeOf(element))
                             : LLVMOffsetOfElement(initialiser->layout, type, i);
    elements[i] = !is_array && is_zero_bytes(element) && is_padding(initialiser, type, start, i)
                      ? LLVMGetUndef(LLVMTypeOf(element))
                      : without_zeros(initialiser, element, start + offset);
  }
  return is_array ? LLVMConstArray2(LLVMGetElementType(type), elements, count)
                  : LLVMConstNamedStruct(type, elements, count);
}

static bool is_called(LLVMValueRef value, const char *prefix) {
  size_t length;
  return !strncmp(LLVMGetValueName2(value, &length), prefix, strlen(prefix));
}

// The global's own type, or that of the private variable that clang made it to initialise.
static LLVMValueRef initialised_variable(LLVMValueRef global) {
  if (!is_called(global, "__const.") && !is_called(global, "constinit"))
    return global;
  LLVMUseRef use = LLVMGetFirstUse(global);
  LLVMValueRef copy = use ? LLVMIsAMemCpyInst(LLVMGetUser(use)) : NULL;
  return copy && LLVMIsAAllocaInst(LLVMGetOperand(copy, 0)) ? LLVMGetOperand(copy, 0) : global;
}

// Between the stores of an initialiser that is not constant, clang clears each gap through an
// address with no name. An address that the source computes has one.
static bool clears_a_gap(LLVMValueRef call) {
  LLVMValueRef address = LLVMIsAGetElementPtrInst(LLVMGetOperand(call, 0));
  size_t name_length = 0;
  if (address)
    LLVMGetValueName2(address, &name_length);
  return address && !name_length && !LLVMIsInBounds(address) && LLVMIsNull(LLVMGetOperand(call, 1));
}

static void remove_clearing(LLVMValueRef memset_function) {
  for (LLVMUseRef use = LLVMGetFirstUse(memset_function); use;) {
    LLVMValueRef call = LLVMGetUser(use);
    use = LLVMGetNextUse(use);
    if (!LLVMIsAMemSetInst(call) || !clears_a_gap(call))
      continue;
    LLVMValueRef address = LLVMGetOperand(call, 0);
    LLVMInstructionEraseFromParent(call);
    if (!LLVMGetFirstUse(address))
      LLVMInstructionEraseFromParent(address);
  }
}

void padding_forget_zeros(LLVMModuleRef module, Arena *scratch) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    Initialiser initialiser = {LLVMGetModuleDataLayout(module), scratch,
                               initialised_variable(global)};
    if (!LLVMIsDeclaration(global))
      LLVMSetInitializer(global, without_zeros(&initialiser, LLVMGetInitializer(global), 0));
  }
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (is_called(function, "llvm.memset."))
      remove_clearing(function);
}
