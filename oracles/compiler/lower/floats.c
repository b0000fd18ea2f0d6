// Float operators. A sum that may be contracted takes in the products that feed it, so that the
// machine can compute the fused and the unfused result from the factors.
#include "oracles/compiler/lower/lowering.h"

// In the order of LLVM's predicates, whose numbers are sets of ORDER_ flags.
static const char *const comparisons[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                          "one",   "ord", "uno", "ueq", "ugt", "uge",
                                          "ult",   "ule", "une", "true"};

static const struct {
  const char *mnemonic;
  Opcode op;
  size_t operands;
} operations[] = {{"fadd", OP_FLOAT_ADD, 2},
                  {"fsub", OP_FLOAT_ADD, 2},
                  {"fmul", OP_FLOAT_MULTIPLY, 2},
                  {"fdiv", OP_FLOAT_DIVIDE, 2},
                  {"fneg", OP_FLOAT_NEGATE, 1},
                  {"fma", OP_FLOAT_FMA, 3},
                  {"fmuladd", OP_FLOAT_MULTIPLY_ADD, 3}};

static const struct {
  const char *mnemonic;
  bool is_signed;
} conversions[] = {{"fpext", false},  {"fptrunc", false}, {"sitofp", true},
                   {"uitofp", false}, {"fptosi", true},   {"fptoui", false}};

Register lower_float_operation(Lowering *lowering, Opcode op, const Register *operands,
                               size_t count, unsigned flags) {
  Instruction *instruction = builder_emit(&lowering->builder, op, operands, count);
  instruction->scalar = scalar_with_bits(instruction->bits, true, false);
  instruction->flags = (uint16_t)flags;
  lowering->float_bits |= instruction->bits;
  return builder_result(&lowering->builder, instruction->bits);
}

Register lower_conversion(Lowering *lowering, Register value, Scalar from, Scalar to,
                          Rounding rounding, unsigned flags) {
  Instruction *convert = EMIT(&lowering->builder, OP_CONVERT, value);
  convert->scalar = from;
  convert->flags = (uint16_t)flags;
  convert->conversion.to = to;
  convert->conversion.rounding = rounding;
  lowering->float_bits |= 8 * (scalar_size(from) | scalar_size(to));
  return builder_result(&lowering->builder, 8 * scalar_size(to));
}

static bool is_lax(const FloatMode *mode) {
  return mode->no_signed_zeros || mode->finite_only;
}

// A compiler may turn `x < 0 ? -x : x` into fabs, or `a > b ? a : b` into a maximum. So a float
// that the source only chooses gets the latitude of an operation, unless it is the result of one.
Parts lower_float_copy(Lowering *lowering, Parts values) {
  const FloatMode *mode = &lowering->unit->mode;
  for (size_t i = 0; i < values.count; i++) {
    Scalar scalar = scalar_with_bits(builder_bits(&lowering->builder, values.at[i]), true, false);
    const Instruction *source = builder_definition(&lowering->builder, values.at[i]);
    if (source && source->op == OP_CAVEAT)
      source = builder_definition(&lowering->builder, source->operands[0]);
    if ((!is_lax(mode) && float_mode_support(mode, scalar).subnormals) ||
        (source && source->op >= OP_FLOAT_ADD && source->op <= OP_FLOAT_TWO_PRODUCTS))
      continue;
    EMIT(&lowering->builder, OP_FLOAT_COPY, values.at[i])->scalar = scalar;
    values.at[i] = builder_result(&lowering->builder, 8 * scalar_size(scalar));
    lowering->float_bits |= is_lax(mode) ? 8 * scalar_size(scalar) : 0;
  }
  return values;
}

// Only an operation flushes a subnormal, and only a comparison can make one of a choice.
void lower_settle_float_copies(Lowering *lowering) {
  const Code *code = lowering->code;
  for (size_t i = 0; !is_lax(&code->mode) && i < code->blocks.count; i++)
    for (size_t j = 0; j < code->blocks.items[i].instructions.count; j++) {
      Instruction *instruction = &code->blocks.items[i].instructions.items[j];
      if (instruction->op == OP_FLOAT_COPY && !(lowering->compared_bits & instruction->bits))
        instruction->op = OP_MOVE;
    }
}

static Register negate(Lowering *lowering, Register value) {
  return lower_float_operation(lowering, OP_FLOAT_NEGATE, &value, 1, 0);
}

// Whether `value` is a contractible product, or the negation of one.
static bool find_factors(Lowering *lowering, Register value, Register factors[2]) {
  bool negated = false;
  const Instruction *definition;
  while ((definition = builder_definition(&lowering->builder, value)) &&
         definition->op == OP_FLOAT_NEGATE) {
    value = definition->operands[0];
    negated = !negated;
  }
  if (!definition || definition->op != OP_FLOAT_MULTIPLY || !(definition->flags & FLAG_CONTRACT))
    return false;
  memcpy(factors, definition->operands, 2 * sizeof *factors);
  if (negated)
    factors[0] = negate(lowering, factors[0]);
  return true;
}

static Register lower_sum(Lowering *lowering, Register a, Register b, unsigned flags) {
  Register operands[4] = {a, b};
  if (!(flags & FLAG_CONTRACT))
    return lower_float_operation(lowering, OP_FLOAT_ADD, operands, 2, flags);
  bool left = find_factors(lowering, a, operands);
  bool right = find_factors(lowering, b, left ? operands + 2 : operands);
  if (left && right)
    return lower_float_operation(lowering, OP_FLOAT_TWO_PRODUCTS, operands, 4, 0);
  if (!left && !right)
    return lower_float_operation(lowering, OP_FLOAT_ADD, operands, 2, flags);
  operands[2] = left ? b : a;
  return lower_float_operation(lowering, OP_FLOAT_MULTIPLY_ADD, operands, 3, 0);
}

static Parts lower_operator(Lowering *lowering, LLVMValueRef instruction, size_t entry) {
  Opcode op = operations[entry].op;
  size_t count = operations[entry].operands;
  bool contract = lowering->unit->mode.mad_enable || lowering->unit->allows_contraction ||
                  (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract);
  unsigned flags = contract ? FLAG_CONTRACT : 0;
  Parts operands[3] = {0};
  for (unsigned i = 0; i < count; i++)
    operands[i] = operand_parts(lowering, instruction, i);
  Parts result = operands[0];
  for (size_t i = 0; i < result.count; i++) {
    Register inputs[] = {operands[0].at[i], operands[1].at[i], operands[2].at[i]};
    if (!strcmp(operations[entry].mnemonic, "fsub"))
      inputs[1] = negate(lowering, inputs[1]);
    result.at[i] = op == OP_FLOAT_ADD ? lower_sum(lowering, inputs[0], inputs[1], flags)
                                      : lower_float_operation(lowering, op, inputs, count, flags);
  }
  return result;
}

static unsigned orders_of(LLVMValueRef instruction) {
  if (LLVMIsAFCmpInst(instruction))
    return LLVMGetFCmpPredicate(instruction);
  unsigned length, orders = 0;
  const char *name = LLVMGetMDString(LLVMGetOperand(instruction, 2), &length);
  while (orders + 1 < COUNT_OF(comparisons) && strncmp(comparisons[orders], name, length))
    orders++;
  return orders;
}

Register lower_float_comparison(Lowering *lowering, Register a, Register b, unsigned orders) {
  Instruction *compare = EMIT(&lowering->builder, OP_FLOAT_COMPARE, a, b);
  compare->scalar = scalar_with_bits(compare->bits, true, false);
  compare->immediate = orders;
  compare->flags = FLAG_TRACED;
  lowering->float_bits |= compare->bits;
  lowering->compared_bits |= compare->bits;
  return builder_result(&lowering->builder, 1);
}

static Parts lower_comparison(Lowering *lowering, LLVMValueRef instruction) {
  Parts a = operand_parts(lowering, instruction, 0), b = operand_parts(lowering, instruction, 1);
  for (size_t i = 0; i < a.count; i++)
    a.at[i] = lower_float_comparison(lowering, a.at[i], b.at[i], orders_of(instruction));
  return a;
}

static Parts lower_cast(Lowering *lowering, LLVMValueRef instruction, bool is_signed) {
  Builder *builder = &lowering->builder;
  LLVMTypeRef source = LLVMTypeOf(LLVMGetOperand(instruction, 0)), target = LLVMTypeOf(instruction);
  unsigned bits = part_bits(lowering, source);
  Scalar from = scalar_with_bits(bits == 1 ? 32 : bits, is_float_type(source), is_signed);
  Scalar to = scalar_with_bits(part_bits(lowering, target), is_float_type(target), is_signed);
  Parts parts = operand_parts(lowering, instruction, 0);
  for (size_t i = 0; i < parts.count; i++) {
    if (bits == 1) {
      EMIT(builder, is_signed ? OP_SIGN_EXTEND : OP_RESIZE, parts.at[i]);
      parts.at[i] = builder_result(builder, 32);
    }
    const RegisterInfo *info = &lowering->code->registers.items[parts.at[i]];
    Value folded = value_unknown();
    if (info->kind == REGISTER_CONSTANT && !info->value.state) {
      folded = value_convert(&lowering->unit->mode, to, from, info->value, ROUNDING_DEFAULT, false);
      lowering->float_bits |= 8 * (scalar_size(from) | scalar_size(to));
    }
    parts.at[i] = folded.state
                      ? lower_conversion(lowering, parts.at[i], from, to, ROUNDING_DEFAULT, 0)
                      : builder_value(builder, 8 * scalar_size(to), folded);
  }
  return parts;
}

bool lower_float(Lowering *lowering, LLVMValueRef instruction, const char *operation,
                 Parts *result) {
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (!strcmp(operation, operations[i].mnemonic)) {
      *result = lower_operator(lowering, instruction, i);
      return true;
    }
  for (size_t i = 0; i < COUNT_OF(conversions); i++)
    if (!strcmp(operation, conversions[i].mnemonic)) {
      *result = lower_cast(lowering, instruction, conversions[i].is_signed);
      return true;
    }
  if (!after_prefix(operation, "fcmp"))
    return false;
  *result = lower_comparison(lowering, instruction);
  return true;
}
