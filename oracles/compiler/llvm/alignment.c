// For *(float4 *)(floats + n), where `floats` is an array, clang 22 claims only the alignment of a
// float. An older clang claims that of a float4, as C allows, and its driver may crash.
#include "oracles/compiler/llvm/alignment.h"

#include <llvm-c/Target.h>
#include <stdbool.h>
#include <string.h>

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAConstantExpr(value)
             ? LLVMGetConstOpcode(value) == opcode
             : LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static LLVMValueRef before_casts(LLVMValueRef pointer) {
  while (has_opcode(pointer, LLVMAddrSpaceCast))
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

static bool is_array_of_scalars(LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) != LLVMStructTypeKind;
}

static bool is_named_sum(LLVMValueRef address) {
  size_t length;
  return !strncmp(LLVMGetValueName2(address, &length), "add.ptr", strlen("add.ptr"));
}

// Whether an element's address is the source's `array + n`. A constant has lost its name, so there
// any element of an array counts, if it cannot be a member of a packed struct.
static bool adds_to_array(LLVMValueRef address) {
  LLVMValueRef base = before_casts(LLVMGetOperand(address, 0));
  if (LLVMIsConstant(address))
    return LLVMIsAGlobalVariable(base) && is_array_of_scalars(base);
  if (!is_named_sum(address))
    return false;
  while (is_named_sum(base))
    base = before_casts(LLVMGetOperand(base, 0));
  return LLVMIsAAllocaInst(base) || LLVMIsConstant(base) || has_opcode(base, LLVMGetElementPtr);
}

// A packed struct between the sum and the access lowers what is demanded.
static void restore(LLVMTargetDataRef layout, LLVMValueRef access, LLVMValueRef address,
                    LLVMTypeRef type) {
  unsigned alignment = LLVMABIAlignmentOfType(layout, type);
  for (; has_opcode(address = before_casts(address), LLVMGetElementPtr);
       address = LLVMGetOperand(address, 0)) {
    if (adds_to_array(address)) {
      if (alignment > LLVMGetAlignment(access))
        LLVMSetAlignment(access, alignment);
      return;
    }
    unsigned enclosing = LLVMABIAlignmentOfType(layout, LLVMGetGEPSourceElementType(address));
    alignment = enclosing < alignment ? enclosing : alignment;
  }
}

void alignment_restore(LLVMModuleRef module) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
           each = LLVMGetNextInstruction(each))
        if (LLVMIsALoadInst(each))
          restore(layout, each, LLVMGetOperand(each, 0), LLVMTypeOf(each));
        else if (LLVMIsAStoreInst(each))
          restore(layout, each, LLVMGetOperand(each, 1), LLVMTypeOf(LLVMGetOperand(each, 0)));
}
