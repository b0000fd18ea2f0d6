// LLVM's arithmetic "with overflow", which gives a wrapped result and a flag. clang uses it to trap
// on signed overflow in plain C, and for its __builtin_*_overflow functions.
//
// Where those mix signed and unsigned types, clang extends the operands to a type of an odd width
// that holds them all, such as i33 or i65, and tests whether the result survives a truncation. The
// machine has no such types. It takes each operand as 64 bits with a sign, and asks at once whether
// the exact result fits the type that it is truncated to.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/lower/order.h"

#include <stdlib.h>

static const struct {
  const char *name;
  Combine combine;
  Opcode wrapping, trapping;
} operations[] = {{"add", COMBINE_ADD, OP_ADD, OP_ADD_SIGNED},
                  {"sub", COMBINE_SUBTRACT, OP_SUBTRACT, OP_SUBTRACT_SIGNED},
                  {"mul", COMBINE_MULTIPLY, OP_MULTIPLY, OP_MULTIPLY_SIGNED}};

bool has_odd_width(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return bits == 9 || bits == 17 || bits == 33 || bits == 65;
}

// The first user of `value` that `is_wanted` takes, or NULL.
static LLVMValueRef user_of(LLVMValueRef value, LLVMValueRef (*is_wanted)(LLVMValueRef)) {
  for (LLVMUseRef use = value ? LLVMGetFirstUse(value) : NULL; use; use = LLVMGetNextUse(use))
    if (is_wanted(LLVMGetUser(use)))
      return LLVMGetUser(use);
  return NULL;
}

// What extracts the result (0) or the flag (1) of the call.
static LLVMValueRef field_of(LLVMValueRef call, unsigned index) {
  for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use))
    if (LLVMIsAExtractValueInst(LLVMGetUser(use)) && *LLVMGetIndices(LLVMGetUser(use)) == index)
      return LLVMGetUser(use);
  return NULL;
}

// Whether the negated flag decides a branch to one of clang's traps.
static bool traps(LLVMValueRef call) {
  LLVMValueRef branch =
      user_of(user_of(field_of(call, 1), LLVMIsABinaryOperator), LLVMIsABranchInst);
  return branch && order_is_trap(LLVMGetSuccessor(branch, 1));
}

// An operand in 64 bits. `*is_signed` comes in as the intrinsic's sign, and goes out as its own.
static Register wide_operand(Lowering *lowering, LLVMValueRef operand, bool *is_signed) {
  Builder *builder = &lowering->builder;
  if (has_odd_width(operand) && LLVMIsAConstantInt(operand)) {
    char *text = LLVMPrintValueToString(operand); // LLVM-C has no other way to 65 bits.
    const char *digits = strrchr(text, ' ') + 1;
    uint64_t bits = strtoull(digits, NULL, 10);
    *is_signed = *digits == '-';
    LLVMDisposeMessage(text);
    return builder_constant(builder, 64, bits);
  }
  if (has_odd_width(operand) && (LLVMIsASExtInst(operand) || LLVMIsAZExtInst(operand))) {
    *is_signed = LLVMIsASExtInst(operand);
    operand = LLVMGetOperand(operand, 0);
  }
  Register value = parts_of(lowering, operand).at[0];
  EMIT(builder, *is_signed ? OP_SIGN_EXTEND : OP_RESIZE, value);
  return builder_result(builder, 64);
}

static Parts lower_flagged(Lowering *lowering, LLVMValueRef call, size_t entry, bool is_signed) {
  Builder *builder = &lowering->builder;
  bool a_is_signed = is_signed, b_is_signed = is_signed;
  Register a = wide_operand(lowering, LLVMGetOperand(call, 0), &a_is_signed);
  Register b = wide_operand(lowering, LLVMGetOperand(call, 1), &b_is_signed);
  LLVMValueRef typed = LLVMGetOperand(call, 0);
  LLVMValueRef truncation = user_of(field_of(call, 0), LLVMIsATruncInst);
  if (has_odd_width(typed) && truncation) {
    typed = truncation;
    is_signed = user_of(truncation, LLVMIsASExtInst);
  }
  unsigned bits = part_bits(lowering, LLVMTypeOf(typed));
  Register wrapped = builder_binary(builder, operations[entry].wrapping, a, b);
  wrapped = builder_resize(builder, wrapped, bits);
  Instruction *test = EMIT(builder, OP_EXCEEDS, a, b);
  test->combine = operations[entry].combine;
  test->scalar = scalar_with_bits(bits, false, is_signed);
  test->flags = (uint16_t)((a_is_signed ? FLAG_SIGNED_A : 0) | (b_is_signed ? FLAG_SIGNED_B : 0));
  return (Parts){2, {wrapped, builder_result(builder, 1)}};
}

bool lower_overflow(Lowering *lowering, const Call *call, const char *name, Parts *result) {
  Builder *builder = &lowering->builder;
  for (size_t i = 0; strstr(call->name, ".with.overflow.") && i < COUNT_OF(operations); i++) {
    if (strcmp(name + 1, operations[i].name))
      continue;
    if (*name == 's' && traps(call->instruction)) {
      Register value = builder_binary(builder, operations[i].trapping, call_argument(call, 0),
                                      call_argument(call, 1));
      *result = (Parts){2, {value, builder_constant(builder, 1, 0)}};
    } else {
      *result = lower_caveat(lowering, lower_flagged(lowering, call->instruction, i, *name == 's'),
                             CAVEAT_CLANG_MATHS);
    }
    return true;
  }
  return false;
}

static bool is_odd_result(LLVMValueRef value) {
  return has_odd_width(value) && LLVMIsAExtractValueInst(value);
}

// The instructions around an intrinsic of an odd width, whose work lower_flagged does.
bool lower_odd_width(Lowering *lowering, LLVMValueRef value, LLVMOpcode opcode, Parts *result) {
  if ((opcode == LLVMSExt || opcode == LLVMZExt) && has_odd_width(value))
    *result = (Parts){0};
  else if (opcode == LLVMICmp && is_odd_result(LLVMGetOperand(value, 0)))
    *result = one_part(builder_constant(&lowering->builder, 1, 0));
  else
    return false;
  return true;
}
