// Two rules on the members of structs and unions. The machine knows only whole objects, so these
// are read from the types in the IR's address arithmetic.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/llvm/metadata.h"

static bool is_element_pointer(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

// What the IR shows `pointer` to point to, or NULL.
static LLVMTypeRef pointee_type(LLVMValueRef pointer) {
  if (LLVMIsAAllocaInst(pointer))
    return LLVMGetAllocatedType(pointer);
  if (LLVMIsAGlobalVariable(pointer))
    return LLVMGlobalGetValueType(pointer);
  if (!is_element_pointer(pointer))
    return NULL;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(pointer); i++)
    type = LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(
                     type, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, i)))
               : LLVMGetElementType(type);
  return type;
}

static bool is_union(LLVMTypeRef type) {
  const char *name =
      type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && after_prefix(name, "union.");
}

// C99 6.2.6.1, paragraph 7: a store to a member of a union leaves the bytes past that member
// unspecified. The IR names no member: it uses the union's address as that of the member's type.
void forget_rest_of_unions(Lowering *lowering, LLVMValueRef pointer, LLVMTypeRef member) {
  for (;; pointer = LLVMGetOperand(pointer, 0)) {
    LLVMTypeRef whole = pointee_type(pointer);
    if (is_union(whole))
      emit_unknown_bytes(lowering, parts_of(lowering, pointer).at[0],
                         LLVMABISizeOfType(lowering->layout, member),
                         LLVMABISizeOfType(lowering->layout, whole));
    if (!is_element_pointer(pointer) || LLVMGetNumOperands(pointer) < 3)
      return;
    member = LLVMGetGEPSourceElementType(pointer);
  }
}

// A value of the IR, in one inlined call.
typedef struct {
  LLVMValueRef value;
  const Frame *frame;
} Origin;

// One step back along a pointer's way: through a sum, a cast, a variable that keeps its first
// value, or a parameter. The value is NULL where the way is lost.
static Origin came_from(Origin origin) {
  LLVMValueRef value = origin.value;
  if ((LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2) ||
      LLVMIsAAddrSpaceCastInst(value))
    return (Origin){LLVMGetOperand(value, 0), origin.frame};
  if (LLVMIsALoadInst(value))
    return (Origin){map_get(&origin.frame->only_values, map_key(LLVMGetOperand(value, 0))).pointer,
                    origin.frame};
  for (unsigned i = 0;
       LLVMIsAArgument(value) && origin.frame->call && i < LLVMCountParams(origin.frame->function);
       i++)
    if (LLVMGetParam(origin.frame->function, i) == value &&
        !metadata_attribute(origin.frame->function, i, "byval"))
      return (Origin){LLVMGetOperand(origin.frame->call, i), origin.frame->caller};
  return (Origin){0};
}

static bool selects_from(LLVMValueRef value, LLVMTypeKind kind) {
  return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 3 &&
         LLVMGetTypeKind(LLVMGetGEPSourceElementType(value)) == kind;
}

// C99 6.5.6: a pointer into an array stays in that array, although the struct around it goes on.
// clang checks a subscript of the array itself, but not of a pointer that was taken from it.
void check_member_array(Lowering *lowering, LLVMValueRef pointer, LLVMTypeRef type) {
  enum { MOST_STEPS = 32 };
  Builder *builder = &lowering->builder;
  if (lowering->unit->module_path)
    return;
  Origin origin = came_from((Origin){pointer, lowering->frame});
  for (int steps = 0; origin.value && !selects_from(origin.value, LLVMArrayTypeKind); steps++)
    origin = steps < MOST_STEPS ? came_from(origin) : (Origin){0};
  if (!origin.value || !selects_from(LLVMGetOperand(origin.value, 0), LLVMStructTypeKind))
    return;
  LLVMTypeRef array = LLVMGetGEPSourceElementType(origin.value);
  const Parts *start =
      map_get(&origin.frame->values, map_key(LLVMGetOperand(origin.value, 0))).pointer;
  uint64_t size = LLVMABISizeOfType(lowering->layout, array),
           width = LLVMStoreSizeOfType(lowering->layout, type);
  // Any object may be walked as bytes, and a flexible array has no size.
  if (!start || width == 1 || !size)
    return;
  Register distance =
      builder_binary(builder, OP_SUBTRACT, parts_of(lowering, pointer).at[0], start->at[0]);
  distance = builder_binary(builder, OP_AND, distance,
                            builder_constant(builder, 64, 2 * POINTER_BIAS - 1));
  Instruction *check = EMIT(builder, OP_CHECK_INDEX, distance);
  check->immediate = size < width ? 0 : (int64_t)(size - width + 1);
  check->detail = "leaves the array in a struct that its pointer came from";
}
