// IR types and values as lists of scalar registers.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/lower/named.h"

LLVMTypeRef element_type(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

bool is_float_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(element_type(type));
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool is_pointer_type(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static _Noreturn void lacks_type(Lowering *lowering, LLVMTypeRef type) {
  char *name = LLVMPrintTypeToString(type);
  const char *what = arena_printf(lowering->scratch, "values of the type %.100s", name);
  LLVMDisposeMessage(name);
  lower_unsupported(lowering, what);
}

size_t part_count(Lowering *lowering, LLVMTypeRef type) {
  size_t count = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
  if (count > MAX_PARTS)
    lacks_type(lowering, type);
  return count;
}

unsigned part_bits(Lowering *lowering, LLVMTypeRef type) {
  LLVMTypeRef element = element_type(type);
  switch (LLVMGetTypeKind(element)) {
  case LLVMHalfTypeKind: return 16;
  case LLVMFloatTypeKind:
  case LLVMTargetExtTypeKind: return 32;
  case LLVMDoubleTypeKind:
  case LLVMPointerTypeKind: return 64;
  case LLVMIntegerTypeKind: {
    unsigned bits = LLVMGetIntTypeWidth(element);
    if (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64)
      return bits;
    break;
  }
  default: break;
  }
  lacks_type(lowering, type);
}

Parts parts_filled(Lowering *lowering, LLVMTypeRef type, uint8_t state) {
  Parts parts = {.count = part_count(lowering, type)};
  for (size_t i = 0; i < parts.count; i++)
    parts.at[i] =
        builder_value(&lowering->builder, part_bits(lowering, type), (Value){0, 0, state});
  return parts;
}

// Drivers differ in the bits of NAN.
static Register float_constant(Lowering *lowering, LLVMValueRef constant) {
  unsigned bits = part_bits(lowering, LLVMTypeOf(constant));
  Scalar scalar = scalar_with_bits(bits, true, false);
  LLVMBool lost;
  double number = LLVMConstRealGetDouble(constant, &lost);
  Value value = value_exact(scalar_round(scalar, number));
  value.state = scalar_is_nan(scalar, value.low)                          ? VALUE_NAN
                : !lowering->unit->module_path && named_may_be_in(number) ? VALUE_UNKNOWN
                                                                          : 0;
  return builder_value(&lowering->builder, bits, value);
}

static Register integer_constant(Lowering *lowering, unsigned bits, uint64_t value) {
  uint64_t number;
  Value known = value_exact(value);
  if (lowering->unit->module_path)
    return builder_value(&lowering->builder, bits, known);
  if (named_recognise(value, &number))
    known = value_named(number);
  else if (named_may_be_in((double)value))
    known.state = VALUE_UNKNOWN;
  return builder_value(&lowering->builder, bits, known);
}

Register lower_named_number(Lowering *lowering, Register reg) {
  const RegisterInfo *info = &lowering->code->registers.items[reg];
  if (info->kind == REGISTER_CONSTANT)
    return info->value.state == VALUE_NAMED
               ? builder_constant(&lowering->builder, 32, info->value.low)
               : reg;
  EMIT(&lowering->builder, OP_NAMED_NUMBER, reg);
  return builder_result(&lowering->builder, 32);
}

static Parts constant_parts(Lowering *lowering, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsPoison(constant))
    return parts_filled(lowering, type, VALUE_UNKNOWN);
  if (LLVMIsUndef(constant))
    return parts_filled(lowering, type, VALUE_UNKNOWN | VALUE_UNINITIALISED);
  if (LLVMIsNull(constant))
    return parts_filled(lowering, type, 0);
  if (LLVMIsAConstantExpr(constant))
    return lower_expression(lowering, constant, LLVMGetConstOpcode(constant));
  if (LLVMIsAGlobalVariable(constant))
    return one_part(lower_global(lowering, constant));
  if (LLVMIsAGlobalValue(constant))
    lower_unsupported(lowering, "blocks and device-side enqueue");
  unsigned bits = part_bits(lowering, type);
  if (LLVMIsAConstantInt(constant))
    return one_part(integer_constant(lowering, bits, LLVMConstIntGetZExtValue(constant)));
  if (LLVMIsAConstantFP(constant))
    return one_part(float_constant(lowering, constant));
  Parts parts = {.count = part_count(lowering, type)};
  for (unsigned i = 0; i < parts.count; i++)
    parts.at[i] = constant_parts(lowering, LLVMGetAggregateElement(constant, i)).at[0];
  return parts;
}

Parts parts_of(Lowering *lowering, LLVMValueRef value) {
  if (LLVMIsConstant(value))
    return constant_parts(lowering, value);
  const Parts *parts = map_get(&lowering->frame->values, map_key(value)).pointer;
  if (!parts && has_odd_width(value))
    lacks_type(lowering, LLVMTypeOf(value));
  if (!parts)
    lower_unsupported(lowering, "a fault in clverdict: a value is used before it is lowered");
  return *parts;
}

Parts operand_parts(Lowering *lowering, LLVMValueRef instruction, unsigned index) {
  return parts_of(lowering, LLVMGetOperand(instruction, index));
}

void parts_bind(Lowering *lowering, Map *map, LLVMValueRef value, Parts parts) {
  map_at(map, map_key(value), lowering->scratch)->pointer =
      arena_copy(lowering->scratch, &parts, sizeof parts);
}

Parts parts_new_variables(Lowering *lowering, size_t count, unsigned bits) {
  Parts variables = {.count = count};
  for (size_t i = 0; i < count; i++)
    variables.at[i] = builder_register(&lowering->builder, REGISTER_VARIABLE, bits);
  return variables;
}

Parts parts_read(Lowering *lowering, const Parts *variables) {
  Parts values = {.count = variables->count};
  for (size_t i = 0; i < values.count; i++)
    values.at[i] = builder_read(&lowering->builder, variables->at[i]);
  return values;
}

void parts_write(Lowering *lowering, const Parts *variables, const Parts *values) {
  for (size_t i = 0; i < values->count; i++)
    builder_write(&lowering->builder, variables->at[i], values->at[i]);
}

void parts_check_initialised(Lowering *lowering, const Parts *parts) {
  for (size_t i = 0; i < parts->count; i++) {
    const RegisterInfo *info = &lowering->code->registers.items[parts->at[i]];
    if (info->kind == REGISTER_TEMPORARY || info->value.state & VALUE_UNINITIALISED) {
      builder_emit(&lowering->builder, OP_CHECK_INITIALISED, parts->at, parts->count);
      return;
    }
  }
}
