// SPIR-V's arithmetic, bit, relational, logical and conversion instructions. Most are one
// instruction of LLVM; lower/module_rules.c adds where they are undefined.
#include "oracles/compiler/spirv/reader.h"

#define ROW(op, ...) {SpvOp##op, __VA_ARGS__}

static const struct {
  SpvOp op;
  const char *mnemonic;
} binaries[] = {ROW(IAdd, "add"),
                ROW(ISub, "sub"),
                ROW(IMul, "mul"),
                ROW(UDiv, "udiv"),
                ROW(SDiv, "sdiv"),
                ROW(UMod, "urem"),
                ROW(SRem, "srem"),
                ROW(FAdd, "fadd"),
                ROW(FSub, "fsub"),
                ROW(FMul, "fmul"),
                ROW(FDiv, "fdiv"),
                ROW(ShiftRightLogical, "lshr"),
                ROW(ShiftRightArithmetic, "ashr"),
                ROW(ShiftLeftLogical, "shl"),
                ROW(BitwiseOr, "or"),
                ROW(BitwiseXor, "xor"),
                ROW(BitwiseAnd, "and"),
                ROW(LogicalOr, "or"),
                ROW(LogicalAnd, "and"),
                ROW(LogicalEqual, "icmp eq"),
                ROW(LogicalNotEqual, "icmp ne"),
                ROW(IEqual, "icmp eq"),
                ROW(INotEqual, "icmp ne"),
                ROW(PtrEqual, "icmp eq"),
                ROW(PtrNotEqual, "icmp ne"),
                ROW(UGreaterThan, "icmp ugt"),
                ROW(SGreaterThan, "icmp sgt"),
                ROW(UGreaterThanEqual, "icmp uge"),
                ROW(SGreaterThanEqual, "icmp sge"),
                ROW(ULessThan, "icmp ult"),
                ROW(SLessThan, "icmp slt"),
                ROW(ULessThanEqual, "icmp ule"),
                ROW(SLessThanEqual, "icmp sle"),
                ROW(FOrdEqual, "fcmp oeq"),
                ROW(FUnordEqual, "fcmp ueq"),
                ROW(FOrdNotEqual, "fcmp one"),
                ROW(FUnordNotEqual, "fcmp une"),
                ROW(FOrdLessThan, "fcmp olt"),
                ROW(FUnordLessThan, "fcmp ult"),
                ROW(FOrdGreaterThan, "fcmp ogt"),
                ROW(FUnordGreaterThan, "fcmp ugt"),
                ROW(FOrdLessThanEqual, "fcmp ole"),
                ROW(FUnordLessThanEqual, "fcmp ule"),
                ROW(FOrdGreaterThanEqual, "fcmp oge"),
                ROW(FUnordGreaterThanEqual, "fcmp uge"),
                ROW(LessOrGreater, "fcmp one"),
                ROW(Ordered, "fcmp ord"),
                ROW(Unordered, "fcmp uno")};

static const struct {
  SpvOp op;
  const char *name, *signs;
} functions[] = {ROW(FRem, "fmod", "s"),
                 ROW(Dot, "dot", "s"),
                 ROW(IsNan, "isnan", "s"),
                 ROW(IsInf, "isinf", "s"),
                 ROW(IsFinite, "isfinite", "s"),
                 ROW(IsNormal, "isnormal", "s"),
                 ROW(SignBitSet, "signbit", "s"),
                 ROW(BitReverse, "bit_reverse", "u"),
                 ROW(BitFieldInsert, "bitfield_insert", "u"),
                 ROW(BitFieldSExtract, "bitfield_extract_signed", "su"),
                 ROW(BitFieldUExtract, "bitfield_extract_unsigned", "u")};

static const char *promises(const Id *result) {
  static const char *const flags[] = {"", " nsw", " nuw", " nsw nuw"};
  return flags[(id_decoration(result, SpvDecorationNoSignedWrap, -1) != NULL) +
               2 * (id_decoration(result, SpvDecorationNoUnsignedWrap, -1) != NULL)];
}

// A shift's count may be of another width than its base. A narrowed one must stay too large.
static const char *second_operand(Reader *reader, const Id *type) {
  Id *second = id_at(reader, 4);
  Operand b = operand_of(reader, second, false);
  if (second->type->bits > type->bits)
    b.text = IR_CALL(reader, "min", b.type, b,
                     {b.type, splat(reader, second->type, type->bits), b.spelling});
  return ir_resize(reader, b.text, type, second->type->bits, type->bits, false);
}

static const char *binary(Reader *reader, const Id *result, const char *mnemonic) {
  Operand a = operand_at(reader, 3);
  SpvOp op = opcode(reader);
  bool may_wrap =
      op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul || op == SpvOpShiftLeftLogical;
  return ir_value(reader, "%s%s %s %s, %s", mnemonic, may_wrap ? promises(result) : "", a.type,
                  a.text, second_operand(reader, id_at(reader, 3)->type));
}

// The remainder with the sign of the divisor.
static const char *signed_modulus(Reader *reader, const Id *result) {
  const char *type = result->type->text, *truth = type_like(reader, result->type, "i1");
  const char *rest = binary(reader, result, "srem"), *divisor = operand_at(reader, 4).text;
  const char *signs = ir_value(reader, "xor %s %s, %s", type, rest, divisor);
  const char *differ = ir_value(reader, "icmp slt %s %s, zeroinitializer", type, signs);
  const char *is_left = ir_value(reader, "icmp ne %s %s, zeroinitializer", type, rest);
  const char *moves = ir_value(reader, "and %s %s, %s", truth, differ, is_left);
  const char *step = ir_value(reader, "select %s %s, %s %s, %s zeroinitializer", truth, moves, type,
                              divisor, type);
  return ir_value(reader, "add %s %s, %s", type, rest, step);
}

// The low half of the result, and its carry, borrow or high half.
static const char *extended_result(Reader *reader, const Id *result) {
  SpvOp op = opcode(reader);
  const Id *type = id_at(reader, 3)->type;
  Operand a = operand_at(reader, 3), halves[] = {a, a};
  halves[0].text = binary(reader, result,
                          op == SpvOpIAddCarry    ? "add"
                          : op == SpvOpISubBorrow ? "sub"
                                                  : "mul");
  if (op == SpvOpUMulExtended || op == SpvOpSMulExtended) {
    halves[1].text = ir_builtin(reader, "mul_hi", type, 3, 5, op == SpvOpSMulExtended ? "s" : "u");
  } else {
    const char *wraps = ir_value(reader, "icmp %s %s %s, %s", op == SpvOpIAddCarry ? "ult" : "ugt",
                                 a.type, halves[0].text, a.text);
    halves[1].text = ir_resize(reader, wraps, type, 1, type->bits, false);
  }
  return ir_members(reader, result->type, halves, COUNT_OF(halves));
}

static const char *fold_components(Reader *reader, const char *mnemonic, Operand vector,
                                   const char *type, uint64_t count) {
  const char *total = ir_component(reader, vector, 0);
  for (uint64_t i = 1; i < count; i++) {
    const char *next = ir_component(reader, vector, i);
    total = ir_value(reader, "%s %s %s, %s", mnemonic, type, total, next);
  }
  return total;
}

// OpenCL has these only for four bytes, whose products cannot overflow 32 bits.
static const char *integer_dot(Reader *reader, const Id *result) {
  unsigned form = opcode(reader) - SpvOpSDotKHR; // Signed, unsigned, mixed; and then again.
  const char *factors[2];
  if (result->type->bits != 32)
    reader_lack(reader, "an integer dot product that is not of 32 bits");
  for (unsigned i = 0; i < 2; i++) {
    Operand packed = operand_at(reader, 3 + i);
    const char *bytes = *packed.type == '<' ? packed.text
                                            : ir_value(reader, "bitcast %s %s to <4 x i8>",
                                                       packed.type, packed.text);
    bool is_signed = form % 3 == 0 || (form % 3 == 2 && !i);
    factors[i] =
        ir_value(reader, "%s <4 x i8> %s to <4 x i32>", is_signed ? "sext" : "zext", bytes);
  }
  Operand products = {"<4 x i32>", ir_value(reader, "mul <4 x i32> %s, %s", factors[0], factors[1]),
                      ""};
  const char *sum = fold_components(reader, "add", products, "i32", 4);
  if (form < 3)
    return sum;
  Operand before = operand_of(reader, id_at(reader, 5), form % 3 != 1);
  return IR_CALL(reader, "add_sat", "i32", before, {"i32", sum, before.spelling});
}

static const char *scale(Reader *reader, const Id *type) {
  const char *components[16], *scalar = operand_at(reader, 4).text;
  for (size_t i = 0; i < COUNT_OF(components); i++)
    components[i] = scalar;
  const char *factor = ir_vector(reader, type, components);
  return ir_value(reader, "fmul %s %s, %s", type->text, operand_at(reader, 3).text, factor);
}

static const char *pointer_distance(Reader *reader, const Id *type) {
  const char *numbers[2];
  for (size_t i = 0; i < 2; i++) {
    Operand pointer = operand_at(reader, 3 + i);
    numbers[i] = ir_value(reader, "ptrtoint %s %s to i64", pointer.type, pointer.text);
  }
  const char *bytes = ir_value(reader, "sub i64 %s, %s", numbers[0], numbers[1]);
  const char *elements =
      ir_value(reader, "sdiv i64 %s, %zu", bytes, (size_t)id_at(reader, 3)->type->element->size);
  return ir_resize(reader, elements, type, 64, type->bits, true);
}

static const char *select_value(Reader *reader) {
  Operand condition = operand_at(reader, 3), yes = operand_at(reader, 4),
          no = operand_at(reader, 5);
  return ir_value(reader, "select %s %s, %s %s, %s %s", condition.type, condition.text, yes.type,
                  yes.text, no.type, no.text);
}

// NULL for an instruction of another family, which need not have a result at all.
static const char *compute(Reader *reader, const Id *result, const Id *type) {
  SpvOp op = opcode(reader);
  for (size_t i = 0; i < COUNT_OF(binaries); i++)
    if (binaries[i].op == op)
      return binary(reader, result, binaries[i].mnemonic);
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (functions[i].op == op)
      return ir_builtin(reader, functions[i].name, type, 3, word_count(reader), functions[i].signs);
  switch (op) {
  case SpvOpSNegate:
    return ir_value(reader, "sub%s %s zeroinitializer, %s", promises(result), type->text,
                    operand_at(reader, 3).text);
  case SpvOpFNegate: return ir_value(reader, "fneg %s %s", type->text, operand_at(reader, 3).text);
  case SpvOpNot:
  case SpvOpLogicalNot:
    return ir_value(reader, "xor %s %s, %s", type->text, operand_at(reader, 3).text,
                    splat(reader, type, -1));
  case SpvOpSMod: return signed_modulus(reader, result);
  case SpvOpVectorTimesScalar: return scale(reader, type);
  case SpvOpSelect: return select_value(reader);
  case SpvOpPtrDiff: return pointer_distance(reader, type);
  case SpvOpSizeOf: return TEXT(reader, "%zu", (size_t)id_at(reader, 3)->type->element->size);
  case SpvOpAny:
  case SpvOpAll:
    return fold_components(reader, op == SpvOpAny ? "or" : "and", operand_at(reader, 3), "i1",
                           id_at(reader, 3)->type->count);
  case SpvOpBitCount: {
    const Id *from = id_at(reader, 3)->type;
    return ir_resize(reader, ir_builtin(reader, "popcount", from, 3, 4, "u"), type, from->bits,
                     type->bits, false);
  }
  default:
    if (op >= SpvOpIAddCarry && op <= SpvOpSMulExtended)
      return extended_result(reader, result);
    return op >= SpvOpSDotKHR && op <= SpvOpSUDotAccSatKHR ? integer_dot(reader, result) : NULL;
  }
}

bool read_arithmetic(Reader *reader) {
  if (opcode(reader) == SpvOpAssumeTrueKHR) {
    IR_CALL(reader, "llvm.assume", "void", operand_at(reader, 1));
    return true;
  }
  Id result = *id_numbered(reader, word(reader, 2));
  result.type = id_numbered(reader, word(reader, 1));
  const char *text = compute(reader, &result, result.type);
  if (text)
    id_define(reader)->text = text;
  return text;
}

// The last two are the signs of the operand and of the result.
static const struct {
  SpvOp op;
  const char *narrowing, *widening;
  bool from_signed, to_signed;
} conversions[] = {ROW(ConvertFToU, "fptoui", "fptoui", false, false),
                   ROW(ConvertFToS, "fptosi", "fptosi", true, true),
                   ROW(ConvertSToF, "sitofp", "sitofp", true, true),
                   ROW(ConvertUToF, "uitofp", "uitofp", false, false),
                   ROW(UConvert, "trunc", "zext", false, false),
                   ROW(SConvert, "trunc", "sext", true, true),
                   ROW(FConvert, "fptrunc", "fpext", true, true),
                   ROW(SatConvertSToU, NULL, NULL, true, false),
                   ROW(SatConvertUToS, NULL, NULL, false, true),
                   ROW(ConvertPtrToU, "ptrtoint", "ptrtoint", false, false),
                   ROW(ConvertUToPtr, "inttoptr", "inttoptr", false, false)};

const char *rounding_suffix(uint32_t mode) {
  static const char *const suffixes[] = {[SpvFPRoundingModeRTE] = "_rte",
                                         [SpvFPRoundingModeRTZ] = "_rtz",
                                         [SpvFPRoundingModeRTP] = "_rtp",
                                         [SpvFPRoundingModeRTN] = "_rtn"};
  return suffixes[mode % COUNT_OF(suffixes)];
}

static const char *emit_cast(Reader *reader, const char *mnemonic, const Id *type) {
  Operand from = operand_at(reader, 3);
  return strcmp(from.type, type->text)
             ? ir_value(reader, "%s %s %s to %s", mnemonic, from.type, from.text, type->text)
             : from.text;
}

static const char *convert(Reader *reader, const Id *result, size_t row) {
  const Id *type = result->type;
  const uint32_t *rounding = id_decoration(result, SpvDecorationFPRoundingMode, -1);
  bool saturates =
      !conversions[row].narrowing || id_decoration(result, SpvDecorationSaturatedConversion, -1);
  if (!rounding && !saturates)
    return emit_cast(reader,
                     type->bits < id_at(reader, 3)->type->bits ? conversions[row].narrowing
                                                               : conversions[row].widening,
                     type);
  const char *name =
      TEXT(reader, "convert_%s%s%s", type_spelling(reader, type, conversions[row].to_signed),
           saturates ? "_sat" : "", rounding ? rounding_suffix(*rounding) : "");
  return ir_builtin(reader, name, type, 3, 4, conversions[row].from_signed ? "s" : "u");
}

static void reinterpret(Reader *reader, Id *result) {
  const Id *from = id_at(reader, 3);
  bool from_pointer = from->type->op == SpvOpTypePointer,
       to_pointer = result->type->op == SpvOpTypePointer;
  if (from_pointer && to_pointer) {
    id_alias(result, from);
    result->text = from->query ? "" : emit_cast(reader, "addrspacecast", result->type);
  } else if ((from_pointer || to_pointer) && from->type->count != result->type->count) {
    reader_lack(reader, "a cast between a pointer and a vector");
  } else {
    result->text = emit_cast(reader,
                             from_pointer ? "ptrtoint"
                             : to_pointer ? "inttoptr"
                                          : "bitcast",
                             result->type);
  }
}

bool read_conversion(Reader *reader) {
  SpvOp op = opcode(reader);
  if (op == SpvOpBitcast || op == SpvOpPtrCastToGeneric || op == SpvOpGenericCastToPtr) {
    reinterpret(reader, id_define(reader));
    return true;
  }
  if (op == SpvOpGenericCastToPtrExplicit) {
    uint32_t storage = word(reader, 4);
    const char *name = storage == SpvStorageClassWorkgroup  ? "__to_local"
                       : storage == SpvStorageClassFunction ? "__to_private"
                                                            : "__to_global";
    Id *result = id_define(reader);
    result->text = ir_builtin(reader, name, result->type, 3, 4, "u");
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(conversions); i++)
    if (conversions[i].op == op) {
      Id *result = id_define(reader);
      result->text = convert(reader, result, i);
      return true;
    }
  return false;
}
