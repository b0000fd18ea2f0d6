// LLVM's intrinsics, as clang emits them for operators, copies and its own __builtin_ functions.
#include "oracles/compiler/lower/lowering.h"

// Those that mean what a built-in of OpenCL C means, for their first `count` arguments.
static const struct {
  const char *name, *builtin;
  size_t count;
  bool is_signed;
} equivalents[] = {{"fabs", "fabs", 1, false},       {"copysign", "copysign", 2, false},
                   {"floor", "floor", 1, false},     {"ceil", "ceil", 1, false},
                   {"trunc", "trunc", 1, false},     {"rint", "rint", 1, false},
                   {"nearbyint", "rint", 1, false},  {"roundeven", "rint", 1, false},
                   {"round", "round", 1, false},     {"sqrt", "sqrt", 1, false},
                   {"frem", "fmod", 2, false},       {"ldexp", "ldexp", 2, true},
                   {"minnum", "fmin", 2, false},     {"maxnum", "fmax", 2, false},
                   {"ctpop", "popcount", 1, false},  {"bitreverse", "bit_reverse", 1, false},
                   {"ctlz", "clz", 1, false},        {"cttz", "ctz", 1, false},
                   {"umin", "min", 2, false},        {"umax", "max", 2, false},
                   {"smin", "min", 2, true},         {"smax", "max", 2, true},
                   {"abs", "abs", 1, true},          {"uadd.sat", "add_sat", 2, false},
                   {"sadd.sat", "add_sat", 2, true}, {"usub.sat", "sub_sat", 2, false},
                   {"ssub.sat", "sub_sat", 2, true}};

// Those that have the name of a built-in, but no stated accuracy.
static const char *const inexact[] = {"acos", "asin",  "atan", "atan2", "cos",   "cosh",
                                      "exp",  "exp10", "exp2", "log",   "log10", "log2",
                                      "pow",  "sin",   "sinh", "tan",   "tanh"};

// Calls the built-in `name` with the first `count` arguments.
static bool lower_as(Lowering *lowering, const Call *call, const char *name, size_t count,
                     bool is_signed, Parts *result) {
  BuiltinParameter parameters[2];
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call->instruction, i));
    parameters[i] = (BuiltinParameter){
        scalar_with_bits(part_bits(lowering, type), is_float_type(type), is_signed),
        (unsigned)part_count(lowering, type), false};
  }
  Call builtin = *call;
  builtin.name = name;
  builtin.count = count;
  return lower_computed(lowering, &builtin, parameters, result);
}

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
  if (find_name(inexact, COUNT_OF(inexact), name) >= 0)
    return lower_as(lowering, call, name, strcmp(name, "pow") && strcmp(name, "atan2") ? 1 : 2,
                    false, result);
  if (strstr(call->name, ".sat."))
    name = arena_printf(lowering->scratch, "%s.sat", name);
  for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
    if (strcmp(name, equivalents[i].name))
      continue;
    if (!lower_as(lowering, call, equivalents[i].builtin, equivalents[i].count,
                  equivalents[i].is_signed, result))
      return false;
    if (!is_float_type(LLVMTypeOf(call->instruction)) && call->count > equivalents[i].count)
      exclude_edge(lowering, call, equivalents[i].is_signed, result);
    return true;
  }
  return false;
}

// llvm.is.fpclass, as of __builtin_isnan. Its mask has two bits for NaNs, and then eight for the
// ranges from -infinity to +infinity, each of which is tested by comparing.
static Parts lower_class_test(Lowering *lowering, const Call *call) {
  Builder *builder = &lowering->builder;
  uint64_t mask = LLVMConstIntGetZExtValue(LLVMGetOperand(call->instruction, 1));
  if ((mask & 1) != (mask >> 1 & 1) || (mask >> 5 & 1) != (mask >> 6 & 1))
    lower_unsupported(lowering, "a test for a signalling NaN, or for the sign of a zero");
  Parts parts = call->arguments[0];
  unsigned bits = builder_bits(builder, parts.at[0]);
  Scalar scalar = scalar_with_bits(bits, true, false);
  uint64_t infinity = scalar_infinity(scalar), normal = infinity & -infinity;
  const uint64_t ends[][2] = {
      {0, 0}, {1, normal - 1}, {normal, infinity - 1}, {infinity, infinity}};
  for (size_t i = 0; i < parts.count; i++) {
    Register x = parts.at[i];
    Register found = lower_float_comparison(lowering, x, x, mask & 1 ? ORDER_UNORDERED : 0);
    for (unsigned range = 0; range < 8; range++) {
      if (!(mask >> (2 + range) & 1))
        continue;
      bool is_negative = range < 4;
      const uint64_t *magnitudes = ends[is_negative ? 3 - range : range - 4];
      uint64_t sign = is_negative ? scalar_sign_bit(scalar) : 0;
      Register low = builder_constant(builder, bits, sign | magnitudes[is_negative]);
      Register high = builder_constant(builder, bits, sign | magnitudes[!is_negative]);
      Register above = lower_float_comparison(lowering, x, low, ORDER_GREATER | ORDER_EQUAL);
      Register below = lower_float_comparison(lowering, x, high, ORDER_LESS | ORDER_EQUAL);
      found = builder_binary(builder, OP_OR, found, builder_binary(builder, OP_AND, above, below));
    }
    parts.at[i] = found;
  }
  return parts;
}

// llvm.frexp returns both results. Unlike OpenCL C's, its exponent of an infinity or a NaN is open.
static Parts lower_frexp(Lowering *lowering, const Call *call) {
  Builder *builder = &lowering->builder;
  Register x = call_argument(call, 0);
  unsigned bits = builder_bits(builder, x);
  Scalar scalar = scalar_with_bits(bits, true, false);
  const BuiltinParameter parameters[] = {{scalar, 1, false}, {SCALAR_INT, 1, true}};
  lowering->float_bits |= bits;
  EMIT(builder, OP_BUILTIN, x)->builtin = builtin_resolve("frexp", parameters, 2, lowering->arena);
  Register fraction = builder_result(builder, bits), exponent = builder_result(builder, 32);
  for (int is_negative = 0; is_negative < 2; is_negative++) {
    Register infinity = builder_constant(
        builder, bits, scalar_infinity(scalar) | (is_negative ? scalar_sign_bit(scalar) : 0));
    exponent = builder_select(
        builder, lower_float_comparison(lowering, x, infinity, ORDER_EQUAL | ORDER_UNORDERED),
        builder_value(builder, 32, value_unknown()), exponent);
  }
  return (Parts){2, {fraction, exponent}};
}

// llvm.ptrmask, as of __builtin_align_down: the pointer, less the bits that the mask clears.
static Parts lower_pointer_mask(Lowering *lowering, const Call *call) {
  Builder *builder = &lowering->builder;
  unsigned bits = builder_bits(builder, call_argument(call, 1));
  Register cleared = builder_binary(builder, OP_XOR, call_argument(call, 1),
                                    builder_constant(builder, bits, UINT64_MAX));
  EMIT(builder, OP_POINTER_TO_INTEGER, call_argument(call, 0));
  Register excess = builder_binary(builder, OP_AND, builder_result(builder, bits), cleared);
  return one_part(builder_pointer_add(builder, call_argument(call, 0), excess, -1));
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

// __builtin_assume_aligned has its pointer, alignment and offset in a bundle.
static void lower_assume(Lowering *lowering, const Call *call) {
  if (!LLVMGetNumOperandBundles(call->instruction)) {
    lower_require(lowering, call_argument(call, 0), FAULT_UNREACHABLE,
                  lowering->unit->module_path ? "what OpAssumeTrueKHR promises is false"
                                              : "what __builtin_assume promises is false");
    return;
  }
  LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call->instruction, 0);
  size_t length;
  bool is_alignment = after_prefix(LLVMGetOperandBundleTag(bundle, &length), "align");
  LLVMValueRef operands[3] = {0};
  for (unsigned i = 0; i < LLVMGetNumOperandBundleArgs(bundle) && i < COUNT_OF(operands); i++)
    operands[i] = LLVMGetOperandBundleArgAtIndex(bundle, i);
  LLVMDisposeOperandBundle(bundle);
  if (!is_alignment || !LLVMIsAConstantInt(operands[1]))
    lower_unsupported(lowering, "an assumption about a pointer");
  Register pointer = parts_of(lowering, operands[0]).at[0];
  if (operands[2])
    pointer =
        builder_pointer_add(&lowering->builder, pointer, parts_of(lowering, operands[2]).at[0], -1);
  lower_require_alignment(lowering, pointer, LLVMConstIntGetZExtValue(operands[1]));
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

// Only a __builtin_ function gives a source one of these, so no specification says what it
// computes.
static bool lower_computation(Lowering *lowering, const Call *call, const char *name,
                              Parts *result) {
  if (!strcmp(name, "fshl") || !strcmp(name, "fshr"))
    *result = lower_funnel_shift(lowering, call, !strcmp(name, "fshl"));
  else if (!strcmp(name, "bswap"))
    *result = lower_byte_swap(lowering, call->arguments[0]);
  else if (after_prefix(call->name, "llvm.is.fpclass"))
    *result = lower_class_test(lowering, call);
  else if (after_prefix(call->name, "llvm.frexp.f"))
    *result = lower_frexp(lowering, call);
  else if (!lower_equivalent(lowering, call, name, result))
    return false;
  *result = lower_caveat(lowering, *result, CAVEAT_CLANG_MATHS);
  return true;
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
  else if (!strcmp(name, "expect") || !strcmp(name, "annotation"))
    *result = call->arguments[0];
  else if (!strcmp(name, "ptrmask"))
    *result = lower_pointer_mask(lowering, call);
  else if (!strcmp(name, "trap"))
    lower_fault(lowering, FAULT_UNREACHABLE, "__builtin_trap is called");
  else if (strcmp(name, "dbg") && strcmp(name, "var") && strcmp(name, "prefetch"))
    return lower_overflow(lowering, call, name, result) ||
           lower_float(lowering, call->instruction, name, result) ||
           lower_computation(lowering, call, name, result);
  return true;
}
