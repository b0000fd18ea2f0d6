// LLVM's intrinsics, as clang emits them for operators, copies and its own __builtin_ functions.
#include "oracles/compiler/lower/lowering.h"

// Those that mean what a built-in of OpenCL C means, for their first `count` arguments.
static const struct {
  const char *name, *builtin;
  size_t count;
  bool is_signed;
} equivalents[] = {{"fabs", "fabs", 1, false},      {"copysign", "copysign", 2, false},
                   {"floor", "floor", 1, false},    {"ceil", "ceil", 1, false},
                   {"trunc", "trunc", 1, false},    {"rint", "rint", 1, false},
                   {"round", "round", 1, false},    {"sqrt", "sqrt", 1, false},
                   {"minnum", "fmin", 2, false},    {"maxnum", "fmax", 2, false},
                   {"ctpop", "popcount", 1, false}, {"bitreverse", "bit_reverse", 1, false},
                   {"ctlz", "clz", 1, false},       {"cttz", "ctz", 1, false},
                   {"umin", "min", 2, false},       {"umax", "max", 2, false},
                   {"smin", "min", 2, true},        {"smax", "max", 2, true},
                   {"abs", "abs", 1, true}};

// The last argument of llvm.ctlz and llvm.cttz says whether 0 gives poison, and that of llvm.abs
// whether the least integer does.
static void exclude_edge(Lowering *lowering, const Call *call, bool is_signed, Parts *result) {
  Builder *builder = &lowering->builder;
  unsigned bits = builder_bits(builder, result->at[0]);
  Register edge = builder_constant(builder, bits, (uint64_t)is_signed << (bits - 1));
  for (size_t i = 0; i < result->count; i++) {
    Register is_edge = builder_compare(builder, OP_EQUAL, call->arguments[0].at[i], edge, false);
    result->at[i] =
        builder_select(builder, builder_binary(builder, OP_AND, is_edge, call_argument(call, 1)),
                       builder_value(builder, bits, value_unknown()), result->at[i]);
  }
}

static bool lower_equivalent(Lowering *lowering, const Call *call, const char *name,
                             Parts *result) {
  for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
    if (strcmp(name, equivalents[i].name))
      continue;
    LLVMTypeRef type = LLVMTypeOf(call->instruction);
    BuiltinParameter parameter = {
        scalar_with_bits(part_bits(lowering, type), is_float_type(type), equivalents[i].is_signed),
        (unsigned)part_count(lowering, type), false};
    Call builtin = *call;
    builtin.name = equivalents[i].builtin;
    builtin.count = equivalents[i].count;
    if (!lower_computed(lowering, &builtin, (BuiltinParameter[]){parameter, parameter}, result))
      return false;
    if (!is_float_type(type) && call->count > builtin.count)
      exclude_edge(lowering, call, equivalents[i].is_signed, result);
    return true;
  }
  return false;
}

// The upper or lower half of two words that are joined and then shifted: a rotation, if they are
// one.
static Parts lower_funnel_shift(Lowering *lowering, const Call *call, bool is_left) {
  Builder *builder = &lowering->builder;
  Parts parts = call->arguments[0];
  unsigned bits = builder_bits(builder, parts.at[0]);
  Opcode towards = is_left ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT,
         away = is_left ? OP_SHIFT_RIGHT : OP_SHIFT_LEFT;
  for (size_t i = 0; i < parts.count; i++) {
    Register count = call->arguments[2].at[i];
    Register kept = builder_binary(builder, towards, call->arguments[!is_left].at[i], count);
    // In two steps, since a shift by the whole width would be none.
    Register rest =
        builder_binary(builder, OP_XOR, count, builder_constant(builder, bits, bits - 1));
    Register entering = builder_binary(builder, away, call->arguments[is_left].at[i], rest);
    entering = builder_binary(builder, away, entering, builder_constant(builder, bits, 1));
    parts.at[i] = builder_binary(builder, OP_OR, kept, entering);
  }
  return parts;
}

static void lower_assume(Lowering *lowering, const Call *call) {
  Builder *builder = &lowering->builder;
  if (LLVMGetNumOperandBundles(call->instruction))
    lower_unsupported(lowering, "an assumption about a pointer");
  Label fails = builder_label(builder), holds = builder_label(builder);
  builder_branch(builder, call_argument(call, 0), holds, fails, NO_BRANCH);
  builder_place(builder, fails, false);
  lower_fault(lowering, FAULT_UNREACHABLE, "what __builtin_assume promises is false");
  builder_return(builder);
  builder_place(builder, holds, false);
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
    lower_copy(lowering, call, !strcmp(name, "memmove"));
  else if (!strcmp(name, "memset"))
    lower_fill(lowering, call);
  else if (!strcmp(name, "assume"))
    lower_assume(lowering, call);
  else if (!strcmp(name, "fshl") || !strcmp(name, "fshr"))
    *result = lower_funnel_shift(lowering, call, !strcmp(name, "fshl"));
  else if (!strcmp(name, "expect") || !strcmp(name, "annotation"))
    *result = call->arguments[0];
  else if (!strcmp(name, "bswap"))
    *result = lower_byte_swap(lowering, call->arguments[0]);
  else if (!strcmp(name, "trap"))
    lower_fault(lowering, FAULT_UNREACHABLE, "__builtin_trap is called");
  else if (strcmp(name, "dbg") && strcmp(name, "var") && strcmp(name, "prefetch"))
    return lower_overflow(lowering, call, name, result) ||
           lower_float(lowering, call->instruction, name, result) ||
           lower_equivalent(lowering, call, name, result);
  return true;
}
