// What a SPIR-V module's instructions mean where that is not what OpenCL C's operators mean, and
// the few calls that only the reader of modules makes.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/support/formats/number.h"

static Register constant_like(Builder *builder, Register model, uint64_t value) {
  return builder_constant(builder, builder_bits(builder, model), value);
}

// As with signed overflow, that of an unknown value goes unnoticed.
static void forbid_wrapping(Builder *builder, Register wraps, const char *complaint) {
  Instruction *check = EMIT(builder, OP_CHECK_ARGUMENT, builder_resize(builder, wraps, 32));
  check->immediate = 1;
  check->detail = complaint;
}

static const char signed_wrap[] = "overflows in an instruction that is decorated NoSignedWrap",
                  unsigned_wrap[] = "overflows in an instruction that is decorated NoUnsignedWrap";

// "The resulting value is undefined if Shift is greater than or equal to the bit width."
static Register shift(Builder *builder, LLVMValueRef value, Opcode op, Register a, Register count) {
  unsigned bits = builder_bits(builder, a);
  Register shifted = builder_binary(builder, op, a, count);
  for (int is_signed = 0; op == OP_SHIFT_LEFT && is_signed < 2; is_signed++)
    if (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value)) {
      Register back = builder_binary(builder, is_signed ? OP_SHIFT_RIGHT_SIGNED : OP_SHIFT_RIGHT,
                                     shifted, count);
      forbid_wrapping(builder, builder_compare(builder, OP_EQUAL, back, a, true),
                      is_signed ? signed_wrap : unsigned_wrap);
    }
  uint64_t number;
  if (builder_is_constant(builder, count, &number) && number < bits)
    return shifted;
  Register fits =
      builder_compare(builder, OP_LESS, count, constant_like(builder, count, bits), false);
  return builder_select(builder, fits, shifted, builder_value(builder, bits, value_unknown()));
}

// "Behavior is undefined if Operand 2 is 0", or if the least integer is divided by -1.
static void check_division(Lowering *lowering, Opcode op, Register a, Register b) {
  Builder *builder = &lowering->builder;
  unsigned bits = builder_bits(builder, a);
  uint64_t divisor;
  if (builder_is_constant(builder, b, &divisor) && divisor && divisor != bits_mask(bits))
    return;
  Register is_defined = builder_compare(builder, OP_EQUAL, b, constant_like(builder, b, 0), true);
  if (op >= OP_DIVIDE_SIGNED) {
    Register not_least = builder_compare(
        builder, OP_EQUAL, a, constant_like(builder, a, (uint64_t)1 << (bits - 1)), true);
    Register not_minus_one =
        builder_compare(builder, OP_EQUAL, b, constant_like(builder, b, UINT64_MAX), true);
    is_defined = builder_binary(builder, OP_AND, is_defined,
                                builder_binary(builder, OP_OR, not_least, not_minus_one));
  }
  lower_require(lowering, is_defined, FAULT_INVALID_ARGUMENT,
                "a division is by zero, or overflows");
}

Register lower_module_operator(Lowering *lowering, LLVMValueRef value, Opcode op, Opcode signed_op,
                               Register a, Register b) {
  Builder *builder = &lowering->builder;
  if (op >= OP_SHIFT_LEFT && op <= OP_SHIFT_RIGHT_SIGNED)
    return shift(builder, value, op, a, b);
  if (op >= OP_DIVIDE && op <= OP_REMAINDER_SIGNED)
    check_division(lowering, op, a, b);
  if (signed_op && LLVMGetNUW(value)) {
    Register wide[] = {builder_resize(builder, a, 64), builder_resize(builder, b, 64)};
    Instruction *test = builder_emit(builder, OP_EXCEEDS, wide, 2);
    test->combine = op == OP_ADD        ? COMBINE_ADD
                    : op == OP_SUBTRACT ? COMBINE_SUBTRACT
                                        : COMBINE_MULTIPLY;
    test->scalar = scalar_with_bits(builder_bits(builder, a), false, false);
    forbid_wrapping(builder, builder_result(builder, 1), unsigned_wrap);
  }
  return builder_binary(builder, signed_op && LLVMGetNSW(value) ? signed_op : op, a, b);
}

// The reader's symbols end with the parameters' types, as in _Z5frexp(float4,int4*).
bool module_call_parameter(Lowering *lowering, const Call *call, size_t index,
                           BuiltinParameter *parameter) {
  size_t length;
  const char *at = strrchr(LLVMGetValueName2(call->callee, &length), '(');
  for (size_t i = 0; at && i < index; i++)
    at = strchr(at + 1, ',');
  if (!at++)
    return false;
  length = strcspn(at, "*,)");
  parameter->is_pointer = at[length] == '*';
  return number_type(arena_string(lowering->scratch, at, length), &parameter->scalar,
                     &parameter->width);
}

bool lower_module_call(Lowering *lowering, const Call *call, Parts *result) {
  if (!lowering->unit->module_path)
    return false;
  const char *lacks = after_prefix(call->name, "lacks ");
  if (lacks)
    lower_unsupported(lowering, lacks);
  if (strcmp(call->name, "sampler_of") && strcmp(call->name, "number_of"))
    return false;
  *result = one_part(lower_named_number(lowering, call_argument(call, 0)));
  return true;
}
