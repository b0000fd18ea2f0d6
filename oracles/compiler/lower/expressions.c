// Integer arithmetic, comparisons, casts and the shuffling of vectors, component by component.
#include "oracles/compiler/lower/lowering.h"

static const struct {
  LLVMOpcode opcode;
  Opcode op, signed_op;
} binaries[] = {{LLVMAdd, OP_ADD, OP_ADD_SIGNED},
                {LLVMSub, OP_SUBTRACT, OP_SUBTRACT_SIGNED},
                {LLVMMul, OP_MULTIPLY, OP_MULTIPLY_SIGNED},
                {LLVMUDiv, OP_DIVIDE, 0},
                {LLVMSDiv, OP_DIVIDE_SIGNED, 0},
                {LLVMURem, OP_REMAINDER, 0},
                {LLVMSRem, OP_REMAINDER_SIGNED, 0},
                {LLVMAnd, OP_AND, 0},
                {LLVMOr, OP_OR, 0},
                {LLVMXor, OP_XOR, 0},
                {LLVMShl, OP_SHIFT_LEFT, 0},
                {LLVMLShr, OP_SHIFT_RIGHT, 0},
                {LLVMAShr, OP_SHIFT_RIGHT_SIGNED, 0}};

// Under strict floating point these are intrinsics, except in a few places that clang overlooks.
static const struct {
  LLVMOpcode opcode;
  const char *mnemonic;
} float_opcodes[] = {{LLVMFAdd, "fadd"},     {LLVMFSub, "fsub"},       {LLVMFMul, "fmul"},
                     {LLVMFDiv, "fdiv"},     {LLVMFNeg, "fneg"},       {LLVMFCmp, "fcmp"},
                     {LLVMFPExt, "fpext"},   {LLVMFPTrunc, "fptrunc"}, {LLVMSIToFP, "sitofp"},
                     {LLVMUIToFP, "uitofp"}, {LLVMFPToSI, "fptosi"},   {LLVMFPToUI, "fptoui"}};

static const struct {
  Opcode op;
  bool swapped, negated;
  unsigned orders;
} predicates[] = {[LLVMIntEQ] = {OP_EQUAL, false, false, ORDER_EQUAL},
                  [LLVMIntNE] = {OP_EQUAL, false, true, ORDER_LESS | ORDER_GREATER},
                  [LLVMIntULT] = {OP_LESS, false, false, ORDER_LESS},
                  [LLVMIntUGT] = {OP_LESS, true, false, ORDER_GREATER},
                  [LLVMIntUGE] = {OP_LESS, false, true, ORDER_GREATER | ORDER_EQUAL},
                  [LLVMIntULE] = {OP_LESS, true, true, ORDER_LESS | ORDER_EQUAL},
                  [LLVMIntSLT] = {OP_LESS_SIGNED, false, false, ORDER_LESS},
                  [LLVMIntSGT] = {OP_LESS_SIGNED, true, false, ORDER_GREATER},
                  [LLVMIntSGE] = {OP_LESS_SIGNED, false, true, ORDER_GREATER | ORDER_EQUAL},
                  [LLVMIntSLE] = {OP_LESS_SIGNED, true, true, ORDER_LESS | ORDER_EQUAL}};

static Register lower_integer_order(Lowering *lowering, LLVMIntPredicate predicate, Register a,
                                    Register b) {
  bool swapped = predicates[predicate].swapped;
  Instruction *compare =
      EMIT(&lowering->builder, predicates[predicate].op, swapped ? b : a, swapped ? a : b);
  compare->immediate = predicates[predicate].negated;
  compare->flags = FLAG_TRACED;
  return builder_result(&lowering->builder, 1);
}

static Parts lower_comparison(Lowering *lowering, LLVMValueRef instruction) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
  Parts a = operand_parts(lowering, instruction, 0), b = operand_parts(lowering, instruction, 1);
  if (is_pointer_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
    EMIT(&lowering->builder, OP_POINTER_COMPARE, a.at[0], b.at[0])->immediate =
        predicates[predicate].orders;
    return one_part(builder_result(&lowering->builder, 1));
  }
  for (size_t i = 0; i < a.count; i++)
    a.at[i] = lower_integer_order(lowering, predicate, a.at[i], b.at[i]);
  return a;
}

static Parts select_parts(Lowering *lowering, Parts condition, LLVMValueRef yes, LLVMValueRef no) {
  Parts a = parts_of(lowering, yes), b = parts_of(lowering, no);
  for (size_t i = 0; i < a.count; i++) {
    EMIT(&lowering->builder, OP_SELECT, a.at[i], b.at[i], condition.at[i % condition.count])
        ->flags = is_float_type(LLVMTypeOf(yes)) && is_float_type(LLVMTypeOf(no)) ? FLAG_FLOAT : 0;
    a.at[i] = builder_result(&lowering->builder, part_bits(lowering, LLVMTypeOf(yes)));
  }
  return a;
}

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static LLVMValueRef before_bit_cast(LLVMValueRef value) {
  if (!has_opcode(value, LLVMBitCast))
    return value;
  LLVMValueRef original = LLVMGetOperand(value, 0);
  bool same_lanes = LLVMGetTypeKind(LLVMTypeOf(original)) == LLVMVectorTypeKind &&
                    LLVMGetVectorSize(LLVMTypeOf(original)) == LLVMGetVectorSize(LLVMTypeOf(value));
  return same_lanes ? original : value;
}

// clang writes a vector `c ? a : b` as (b & ~mask) | (a & mask), which would lose a float's range.
static bool lower_vector_choice(Lowering *lowering, LLVMValueRef either, Parts *result) {
  LLVMValueRef no = LLVMGetOperand(either, 0), yes = LLVMGetOperand(either, 1);
  if (!has_opcode(no, LLVMAnd) || !has_opcode(yes, LLVMAnd) ||
      LLVMGetTypeKind(LLVMTypeOf(either)) != LLVMVectorTypeKind)
    return false;
  LLVMValueRef mask = LLVMGetOperand(yes, 1), inverse = LLVMGetOperand(no, 1);
  if (!has_opcode(mask, LLVMSExt) || !has_opcode(LLVMGetOperand(mask, 0), LLVMICmp) ||
      !has_opcode(inverse, LLVMXor) || LLVMGetOperand(inverse, 0) != mask ||
      LLVMGetOperand(inverse, 1) != LLVMConstAllOnes(LLVMTypeOf(mask)))
    return false;
  *result =
      select_parts(lowering, operand_parts(lowering, mask, 0),
                   before_bit_cast(LLVMGetOperand(yes, 0)), before_bit_cast(LLVMGetOperand(no, 0)));
  return true;
}

static Parts lower_binary(Lowering *lowering, LLVMValueRef value, Opcode op, Opcode signed_op) {
  Parts a = operand_parts(lowering, value, 0), b = operand_parts(lowering, value, 1);
  unsigned bits = part_bits(lowering, LLVMTypeOf(value));
  bool may_be_signed = signed_op && a.count > 1 && (lowering->unit->signed_vector_bits & bits);
  for (size_t i = 0; i < a.count; i++) {
    if (lowering->unit->module_path) {
      a.at[i] = lower_module_operator(lowering, value, op, signed_op, a.at[i], b.at[i]);
      continue;
    }
    EMIT(&lowering->builder, may_be_signed ? signed_op : op, a.at[i], b.at[i])->flags =
        may_be_signed ? FLAG_WRAPS : 0;
    a.at[i] = builder_result(&lowering->builder, bits);
  }
  return a;
}

static Parts map_parts(Lowering *lowering, Parts parts, Opcode op, unsigned bits) {
  for (size_t i = 0; i < parts.count; i++) {
    EMIT(&lowering->builder, op, parts.at[i]);
    parts.at[i] = builder_result(&lowering->builder, bits);
  }
  return parts;
}

// Every target is little-endian.
static Parts lower_bit_cast(Lowering *lowering, LLVMValueRef cast) {
  Builder *builder = &lowering->builder;
  LLVMTypeRef source = LLVMTypeOf(LLVMGetOperand(cast, 0)), target = LLVMTypeOf(cast);
  unsigned from = part_bits(lowering, source), to = part_bits(lowering, target);
  Parts parts = operand_parts(lowering, cast, 0), result = {.count = part_count(lowering, target)};
  if (is_float_type(source))
    parts = map_parts(lowering, lower_float_copy(lowering, parts), OP_FLOAT_BITS, from);
  if (from == to)
    return parts;
  for (size_t i = 0; from > to && i < result.count; i++) {
    Register shift = builder_constant(builder, from, i * to % from);
    result.at[i] = builder_resize(
        builder, builder_binary(builder, OP_SHIFT_RIGHT, parts.at[i * to / from], shift), to);
  }
  for (size_t i = 0; from < to && i < parts.count; i++) {
    Register *whole = &result.at[i * from / to], piece = builder_resize(builder, parts.at[i], to);
    size_t shift = i * from % to;
    if (shift)
      piece = builder_binary(builder, OP_SHIFT_LEFT, piece, builder_constant(builder, to, shift));
    *whole = shift ? builder_binary(builder, OP_OR, *whole, piece) : piece;
  }
  return lowering->unit->module_path ? result
                                     : lower_caveat(lowering, result, CAVEAT_RESHAPED_BITS);
}

static Register is_lane(Builder *builder, Register index, size_t lane) {
  Register number = builder_constant(builder, builder_bits(builder, index), lane);
  return builder_compare(builder, OP_EQUAL, index, number, false);
}

static Register lower_extract(Lowering *lowering, LLVMValueRef value) {
  Builder *builder = &lowering->builder;
  Parts vector = operand_parts(lowering, value, 0);
  Register index = operand_parts(lowering, value, 1).at[0];
  Register result = parts_filled(lowering, LLVMTypeOf(value), VALUE_UNKNOWN).at[0];
  uint64_t lane;
  if (lowering->unit->module_path &&
      !(builder_is_constant(builder, index, &lane) && lane < vector.count))
    EMIT(builder, OP_CHECK_INDEX, index)->immediate = (int64_t)vector.count;
  if (builder_is_constant(builder, index, &lane))
    return lane < vector.count ? vector.at[lane] : result;
  for (size_t i = 0; i < vector.count; i++)
    result = builder_select(builder, is_lane(builder, index, i), vector.at[i], result);
  return result;
}

static Parts lower_insert(Lowering *lowering, LLVMValueRef value) {
  Builder *builder = &lowering->builder;
  Parts vector = operand_parts(lowering, value, 0);
  Register element = operand_parts(lowering, value, 1).at[0];
  Register index = operand_parts(lowering, value, 2).at[0];
  uint64_t lane;
  if (builder_is_constant(builder, index, &lane) && lane < vector.count) {
    vector.at[lane] = element;
    return vector;
  }
  EMIT(builder, OP_CHECK_INDEX, index)->immediate = (int64_t)vector.count;
  for (size_t i = 0; i < vector.count; i++)
    vector.at[i] = builder_select(builder, is_lane(builder, index, i), element, vector.at[i]);
  return vector;
}

static Parts lower_shuffle(Lowering *lowering, LLVMValueRef shuffle) {
  Parts a = operand_parts(lowering, shuffle, 0), b = operand_parts(lowering, shuffle, 1);
  Parts result = parts_filled(lowering, LLVMTypeOf(shuffle), VALUE_UNKNOWN);
  bool is_padding = LLVMIsUndef(LLVMGetOperand(shuffle, 1));
  for (unsigned i = 0; i < result.count; i++) {
    size_t lane = (size_t)LLVMGetMaskValue(shuffle, i);
    if (lane < a.count)
      result.at[i] = a.at[lane];
    else if (lane < 2 * a.count && !is_padding)
      result.at[i] = b.at[lane - a.count];
  }
  return result;
}

static Parts lower_space_cast(Lowering *lowering, LLVMValueRef cast) {
  Parts pointer = operand_parts(lowering, cast, 0);
  Space space = (Space)LLVMGetPointerAddressSpace(LLVMTypeOf(cast));
  if (space != SPACE_GENERIC)
    EMIT(&lowering->builder, OP_CHECK_SPACE, pointer.at[0])->immediate = space;
  return pointer;
}

static Parts lower_other(Lowering *lowering, LLVMValueRef value, LLVMOpcode opcode) {
  Parts result;
  if (opcode == LLVMOr && lower_vector_choice(lowering, value, &result))
    return result;
  for (size_t i = 0; i < COUNT_OF(binaries); i++)
    if (binaries[i].opcode == opcode)
      return lower_binary(lowering, value, binaries[i].op, binaries[i].signed_op);
  for (size_t i = 0; i < COUNT_OF(float_opcodes); i++)
    if (float_opcodes[i].opcode == opcode &&
        lower_float(lowering, value, float_opcodes[i].mnemonic, &result))
      return result;
  char *text = LLVMPrintValueToString(value);
  const char *start = text + strspn(text, " ");
  const char *what =
      arena_printf(lowering->scratch, "the instruction `%.*s`", (int)strcspn(start, ",!"), start);
  LLVMDisposeMessage(text);
  lower_unsupported(lowering, what);
}

static Parts lower_cast(Lowering *lowering, LLVMValueRef cast, Opcode op) {
  Parts parts = operand_parts(lowering, cast, 0);
  unsigned bits = part_bits(lowering, LLVMTypeOf(cast));
  if (op == OP_INTEGER_TO_POINTER) {
    lowering->code->loads_pointers = true;
    EMIT(&lowering->builder, op, parts.at[0])->immediate = 1;
    return one_part(builder_result(&lowering->builder, bits));
  }
  if (op != OP_RESIZE)
    return map_parts(lowering, parts, op, bits);
  for (size_t i = 0; i < parts.count; i++)
    parts.at[i] = builder_resize(&lowering->builder, parts.at[i], bits);
  return parts;
}

Parts lower_expression(Lowering *lowering, LLVMValueRef value, LLVMOpcode opcode) {
  Parts result;
  if (lower_odd_width(lowering, value, opcode, &result))
    return result;
  switch (opcode) {
  case LLVMICmp: return lower_comparison(lowering, value);
  case LLVMTrunc:
  case LLVMZExt: return lower_cast(lowering, value, OP_RESIZE);
  case LLVMSExt: return lower_cast(lowering, value, OP_SIGN_EXTEND);
  case LLVMPtrToInt: return lower_cast(lowering, value, OP_POINTER_TO_INTEGER);
  case LLVMIntToPtr: return lower_cast(lowering, value, OP_INTEGER_TO_POINTER);
  case LLVMBitCast: return lower_bit_cast(lowering, value);
  case LLVMAddrSpaceCast: return lower_space_cast(lowering, value);
  case LLVMGetElementPtr: return one_part(lower_element_pointer(lowering, value));
  case LLVMExtractElement: return one_part(lower_extract(lowering, value));
  case LLVMInsertElement: return lower_insert(lowering, value);
  case LLVMShuffleVector: return lower_shuffle(lowering, value);
  case LLVMExtractValue: // Of checked arithmetic or frexp, the only aggregates that are values.
    return one_part(operand_parts(lowering, value, 0).at[*LLVMGetIndices(value) % MAX_PARTS]);
  case LLVMSelect: {
    Parts condition = operand_parts(lowering, value, 0);
    parts_check_initialised(lowering, &condition);
    return select_parts(lowering, condition, LLVMGetOperand(value, 1), LLVMGetOperand(value, 2));
  }
  default: return lower_other(lowering, value, opcode);
  }
}
