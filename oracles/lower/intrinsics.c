// LLVM's intrinsics, as clang emits them for operators, copies and its own __builtin_ functions.
#include "oracles/lower/lowering.h"

static const struct {
  const char *name;
  Opcode op;
} checked_operations[] = {
    {"sadd", OP_ADD_SIGNED}, {"ssub", OP_SUBTRACT_SIGNED}, {"smul", OP_MULTIPLY_SIGNED}};

// Those that mean what a built-in of OpenCL C means.
static const struct {
  const char *name, *builtin;
  size_t count;
} equivalents[] = {{"fabs", "fabs", 1},   {"copysign", "copysign", 2}, {"floor", "floor", 1},
                   {"ceil", "ceil", 1},   {"trunc", "trunc", 1},       {"rint", "rint", 1},
                   {"round", "round", 1}, {"sqrt", "sqrt", 1},         {"minnum", "fmin", 2},
                   {"maxnum", "fmax", 2}, {"ctpop", "popcount", 1}};

static bool is_overflow_check(LLVMValueRef instruction) {
  LLVMValueRef exit = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
  size_t length;
  return LLVMGetNumSuccessors(exit) == 2 &&
         after_prefix(LLVMGetValueName2(LLVMBasicBlockAsValue(LLVMGetSuccessor(exit, 1)), &length),
                      "trap");
}

static bool lower_checked(Lowering *lowering, const Call *call, const char *name, Parts *result) {
  Builder *builder = &lowering->builder;
  for (size_t i = 0; i < COUNT_OF(checked_operations); i++)
    if (!strcmp(name, checked_operations[i].name) && is_overflow_check(call->instruction)) {
      Register value = builder_binary(builder, checked_operations[i].op, call_argument(call, 0),
                                      call_argument(call, 1));
      *result = (Parts){2, {value, builder_constant(builder, 1, 0)}};
      return true;
    }
  return false;
}

static bool lower_equivalent(Lowering *lowering, Call call, const char *name, Parts *result) {
  for (size_t i = 0; i < COUNT_OF(equivalents); i++)
    if (!strcmp(name, equivalents[i].name)) {
      LLVMTypeRef type = LLVMTypeOf(call.instruction);
      BuiltinParameter parameter = {
          scalar_with_bits(part_bits(lowering, type), is_float_type(type), false),
          (unsigned)part_count(lowering, type), false};
      call.name = equivalents[i].builtin;
      call.count = equivalents[i].count;
      return lower_computed(lowering, &call, (BuiltinParameter[]){parameter, parameter}, result);
    }
  return false;
}

static Parts lower_byte_swap(Lowering *lowering, Parts parts) {
  Builder *builder = &lowering->builder;
  unsigned bits = builder_bits(builder, parts.at[0]);
  for (size_t i = 0; i < parts.count; i++) {
    Register swapped = builder_constant(builder, bits, 0);
    for (unsigned from = 0; from < bits; from += 8) {
      Register byte = builder_binary(builder, OP_SHIFT_RIGHT, parts.at[i],
                                     builder_constant(builder, bits, from));
      byte = builder_binary(builder, OP_AND, byte, builder_constant(builder, bits, 255));
      byte = builder_binary(builder, OP_SHIFT_LEFT, byte,
                            builder_constant(builder, bits, bits - 8 - from));
      swapped = builder_binary(builder, OP_OR, swapped, byte);
    }
    parts.at[i] = swapped;
  }
  return parts;
}

bool lower_intrinsic(Lowering *lowering, const Call *call, Parts *result) {
  const char *rest = after_prefix(call->name, "llvm.experimental.constrained.");
  rest = rest ? rest : after_prefix(call->name, "llvm.");
  if (!rest)
    return false;
  const char *name = arena_string(lowering->scratch, rest, strcspn(rest, "."));
  if (!strcmp(name, "memcpy") || !strcmp(name, "memmove"))
    lower_copy(lowering, call);
  else if (!strcmp(name, "memset"))
    EMIT(&lowering->builder, OP_FILL, call_argument(call, 0), call_argument(call, 1),
         call_argument(call, 2));
  else if (!strcmp(name, "expect") || !strcmp(name, "annotation"))
    *result = call->arguments[0];
  else if (!strcmp(name, "bswap"))
    *result = lower_byte_swap(lowering, call->arguments[0]);
  else if (!strcmp(name, "trap"))
    lower_fault(lowering, FAULT_UNREACHABLE, "__builtin_trap is called");
  else if (strcmp(name, "dbg") && strcmp(name, "var") && strcmp(name, "prefetch"))
    return lower_checked(lowering, call, name, result) ||
           lower_float(lowering, call->instruction, name, result) ||
           lower_equivalent(lowering, *call, name, result);
  return true;
}
