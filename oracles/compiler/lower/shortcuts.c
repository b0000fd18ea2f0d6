// The commonest built-ins as a few instructions, which run on all lanes at once. They mean just
// what the table of built-ins says, domains included.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/semantics/numeric/integer.h"

typedef struct {
  Lowering *lowering;
  Builder *builder;
  Scalar scalar; // Of the first parameter.
  unsigned bits;
  Register a, b, c;
} Operands;

static Register constant(const Operands *x, uint64_t value) {
  return builder_constant(x->builder, x->bits, value);
}

static Register less(const Operands *x, Register a, Register b) {
  return builder_compare(x->builder, scalar_is_signed(x->scalar) ? OP_LESS_SIGNED : OP_LESS, a, b,
                         false);
}

static Register unknown_if(const Operands *x, Register condition, Register value) {
  return builder_select(x->builder, condition, builder_value(x->builder, x->bits, value_unknown()),
                        value);
}

static Register least(const Operands *x, Register a, Register b) {
  return builder_select(x->builder, less(x, a, b), a, b);
}

static Register greatest(const Operands *x, Register a, Register b) {
  return builder_select(x->builder, less(x, a, b), b, a);
}

static Register lower_min(const Operands *x) {
  return least(x, x->a, x->b);
}

static Register lower_max(const Operands *x) {
  return greatest(x, x->a, x->b);
}

static Register lower_clamp(const Operands *x) {
  Register clamped = least(x, greatest(x, x->a, x->b), x->c);
  return unknown_if(x, less(x, x->c, x->b), clamped);
}

static Register lower_abs(const Operands *x) {
  Register negated = builder_binary(x->builder, OP_SUBTRACT, constant(x, 0), x->a);
  return builder_select(x->builder, less(x, x->a, constant(x, 0)), negated, x->a);
}

static Register lower_rotate(const Operands *x) {
  Register left = builder_binary(x->builder, OP_SHIFT_LEFT, x->a, x->b);
  Register rest = builder_binary(x->builder, OP_SUBTRACT, constant(x, 0), x->b);
  return builder_binary(x->builder, OP_OR, left,
                        builder_binary(x->builder, OP_SHIFT_RIGHT, x->a, rest));
}

// The specification does not say what a signed overflow inside these functions gives.
static Register wrapping(const Operands *x, Opcode op, Opcode signed_op, Register a, Register b) {
  if (!scalar_is_signed(x->scalar))
    return builder_binary(x->builder, op, a, b);
  EMIT(x->builder, signed_op, a, b)->flags = FLAG_WRAPS | FLAG_IN_BUILTIN;
  return builder_result(x->builder, x->bits);
}

static Register lower_mul24(const Operands *x) {
  Register bias = constant(x, scalar_is_signed(x->scalar) ? 1 << 23 : 0);
  Register a = builder_binary(x->builder, OP_ADD, x->a, bias);
  Register both =
      builder_binary(x->builder, OP_OR, a, builder_binary(x->builder, OP_ADD, x->b, bias));
  Register outside = builder_compare(x->builder, OP_LESS, both, constant(x, 1 << 24), true);
  return unknown_if(x, outside, wrapping(x, OP_MULTIPLY, OP_MULTIPLY_SIGNED, x->a, x->b));
}

static Register lower_mad24(const Operands *x) {
  return wrapping(x, OP_ADD, OP_ADD_SIGNED, lower_mul24(x), x->c);
}

// GPUs fuse a product with a sum through it, as they do through a negation.
static Register lower_fabs(const Operands *x) {
  return lower_float_operation(x->lowering, OP_FLOAT_ABSOLUTE, &x->a, 1, 0);
}

static Register lower_fma(const Operands *x) {
  return lower_float_operation(x->lowering, OP_FLOAT_FMA, (Register[]){x->a, x->b, x->c}, 3, 0);
}

static Register lower_mad(const Operands *x) {
  Register sum = lower_float_operation(x->lowering, OP_FLOAT_MULTIPLY_ADD,
                                       (Register[]){x->a, x->b, x->c}, 3, 0);
  return x->scalar == SCALAR_DOUBLE
             ? lower_caveat(x->lowering, one_part(sum), CAVEAT_DOUBLE_MAD).at[0]
             : sum;
}

static const struct {
  const char *name;
  bool of_floats;
  Register (*lower)(const Operands *x);
} shortcuts[] = {{"min", false, lower_min},       {"max", false, lower_max},
                 {"clamp", false, lower_clamp},   {"abs", false, lower_abs},
                 {"rotate", false, lower_rotate}, {"mul24", false, lower_mul24},
                 {"mad24", false, lower_mad24},   {"fma", true, lower_fma},
                 {"mad", true, lower_mad},        {"fabs", true, lower_fabs}};

static Register convert_integer(const Operands *x, Scalar to, bool saturates) {
  Register value = x->a;
  if (saturates && wide_least(to) > wide_least(x->scalar))
    value = greatest(x, value, constant(x, (uint64_t)wide_least(to)));
  if (saturates && wide_greatest(to) < wide_greatest(x->scalar))
    value = least(x, value, constant(x, (uint64_t)wide_greatest(to)));
  EMIT(x->builder, scalar_is_signed(x->scalar) ? OP_SIGN_EXTEND : OP_RESIZE, value);
  return builder_result(x->builder, 8 * scalar_size(to));
}

// convert_TYPE[N][_sat], with no rounding mode.
static bool lower_convert(const Operands *x, const char *name, Register *result) {
  for (Scalar to = 0; to < SCALAR_BOOL; to++) {
    const char *rest = after_prefix(name, scalar_name(to));
    if (!rest || to == x->scalar)
      continue;
    rest += strspn(rest, "123468");
    bool of_integers = !scalar_is_float(to) && !scalar_is_float(x->scalar);
    if (of_integers && (!*rest || !strcmp(rest, "_sat")))
      *result = convert_integer(x, to, *rest);
    else if (!*rest)
      *result = lower_conversion(x->lowering, x->a, x->scalar, to, ROUNDING_DEFAULT, 0);
    else
      return false;
    return true;
  }
  return false;
}

static bool lower_component(const Operands *x, const char *name, Register *result) {
  const char *target = after_prefix(name, "convert_");
  if (target)
    return lower_convert(x, target, result);
  // Only the full profile says how accurate mad is, and not for halves.
  if (!strcmp(name, "mad") && (x->scalar == SCALAR_HALF || x->lowering->unit->mode.embedded))
    return false;
  for (size_t i = 0; i < COUNT_OF(shortcuts); i++)
    if (shortcuts[i].of_floats == scalar_is_float(x->scalar) && !strcmp(name, shortcuts[i].name)) {
      *result = shortcuts[i].lower(x);
      return true;
    }
  return false;
}

bool lower_shortcut(Lowering *lowering, const Call *call, Scalar scalar, Parts *result) {
  result->count = call->arguments[0].count;
  for (size_t i = 0; i < result->count; i++) {
    Register arguments[3] = {0};
    for (size_t j = 0; j < call->count && j < COUNT_OF(arguments); j++)
      arguments[j] = call->arguments[j].at[i % call->arguments[j].count];
    Operands operands = {lowering,     &lowering->builder, scalar,      8 * scalar_size(scalar),
                         arguments[0], arguments[1],       arguments[2]};
    if (!lower_component(&operands, call->name, &result->at[i]))
      return false;
  }
  return true;
}
