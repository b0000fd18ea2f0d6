// Loads, stores, copies and the arithmetic of addresses.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/llvm/metadata.h"

// The names of clang's aliasing types. Any other, such as an enumeration's, goes with every type.
static const char *const tag_names[] = {
    [TAG_SHORT] = "short",        [TAG_INT] = "int",     [TAG_LONG] = "long",
    [TAG_HALF] = "half",          [TAG_FLOAT] = "float", [TAG_DOUBLE] = "double",
    [TAG_POINTER] = "any pointer"};

static Tag tag_named(const char *name) {
  for (Tag tag = TAG_ANY + 1; tag < COUNT_OF(tag_names); tag++)
    if (!strcmp(name, tag_names[tag]))
      return tag;
  return TAG_ANY;
}

// SPIR-V has no rule on aliasing by type.
Tag tag_of_scalar(const Lowering *lowering, Scalar scalar) {
  if (lowering->unit->module_path)
    return TAG_ANY;
  const char *name = scalar_name(scalar);
  return tag_named(name + (*name == 'u'));
}

// clang gives vectors the type of `char`, and the members of unions too.
static Access access_of(Lowering *lowering, LLVMValueRef instruction, LLVMTypeRef type) {
  Access access = {(unsigned)LLVMStoreSizeOfType(lowering->layout, element_type(type)),
                   LLVMGetAlignment(instruction), TAG_ANY};
  LLVMValueRef tbaa = metadata_named(instruction, "tbaa");
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
    access.tag = tag_named(metadata_aliasing_type(tbaa, lowering->scratch));
  else if (tbaa && !lowering->unit->has_unions)
    access.tag =
        tag_of_scalar(lowering, scalar_with_bits(8 * access.size, is_float_type(type), true));
  return access;
}

Parts emit_load(Lowering *lowering, Register address, size_t count, Access access) {
  EMIT(&lowering->builder, OP_LOAD, address)->access = access;
  Parts parts = {.count = count};
  for (size_t i = 0; i < count; i++)
    parts.at[i] = builder_result(&lowering->builder, 8 * access.size);
  return parts;
}

void emit_store(Lowering *lowering, Register address, const Parts *values, Access access) {
  Register operands[1 + MAX_PARTS] = {address};
  for (size_t i = 0; i < values->count; i++)
    operands[1 + i] = builder_resize(&lowering->builder, values->at[i], 8 * access.size);
  builder_emit(&lowering->builder, OP_STORE, operands, 1 + values->count)->access = access;
}

static const Parts *variables_at(const Lowering *lowering, LLVMValueRef address) {
  if (!LLVMIsAAllocaInst(address))
    return NULL;
  return map_get(&lowering->frame->variables, map_key(address)).pointer;
}

static bool are_variables(const Lowering *lowering, const Parts *parts) {
  return lowering->code->registers.items[parts->at[0]].kind == REGISTER_VARIABLE;
}

static Parts load_registers(Lowering *lowering, const Parts *held, LLVMTypeRef type) {
  Parts parts = parts_filled(lowering, type, VALUE_UNKNOWN);
  for (size_t i = 0; i < parts.count && i < held->count; i++)
    parts.at[i] =
        are_variables(lowering, held) ? builder_read(&lowering->builder, held->at[i]) : held->at[i];
  return parts;
}

static Parts load_memory(Lowering *lowering, LLVMValueRef load) {
  Builder *builder = &lowering->builder;
  LLVMTypeRef type = LLVMTypeOf(load);
  unsigned bits = part_bits(lowering, type);
  Access access = access_of(lowering, load, type);
  check_member_array(lowering, LLVMGetOperand(load, 0), type);
  Parts parts;
  if (lower_volatile_guess(lowering, load, access, &parts))
    return parts;
  parts = emit_load(lowering, operand_parts(lowering, load, 0).at[0], part_count(lowering, type),
                    access);
  if (is_pointer_type(type)) {
    lowering->code->loads_pointers = true;
    // Zero bytes are a null pointer where `= {0}` left them, but not in a union or from the host.
    Space space = (Space)LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(load, 0)));
    EMIT(builder, OP_INTEGER_TO_POINTER, parts.at[0])->immediate =
        (access.tag == TAG_ANY && lowering->unit->has_unions) || space == SPACE_GLOBAL ||
        space == SPACE_CONSTANT;
    return one_part(builder_result(builder, 64));
  }
  for (size_t i = 0; i < parts.count; i++)
    parts.at[i] = builder_resize(builder, parts.at[i], bits);
  return parts;
}

Parts lower_load(Lowering *lowering, LLVMValueRef load) {
  const Parts *held = variables_at(lowering, LLVMGetOperand(load, 0));
  Parts parts =
      held ? load_registers(lowering, held, LLVMTypeOf(load)) : load_memory(lowering, load);
  if (metadata_named(load, "range"))
    EMIT(&lowering->builder, OP_CHECK_BOOL, parts.at[0]);
  return parts;
}

static Register add_bytes(Lowering *lowering, Register pointer, uint64_t bytes) {
  Builder *builder = &lowering->builder;
  uint64_t base;
  if (builder_is_constant(builder, pointer, &base) && base && bytes + INT32_MAX < UINT32_MAX)
    return builder_constant(builder, 64, base + bytes);
  return builder_pointer_add(builder, pointer, builder_constant(builder, 64, bytes), 1);
}

void emit_unknown_bytes(Lowering *lowering, Register base, uint64_t from, uint64_t to) {
  Builder *builder = &lowering->builder;
  if (from >= to)
    return;
  Register address = add_bytes(lowering, base, from);
  EMIT(builder, OP_FILL, address, builder_value(builder, 8, value_unknown()),
       builder_constant(builder, 64, to - from))
      ->alignments[0] = 1;
}

void lower_store(Lowering *lowering, LLVMValueRef store) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
  Parts values = operand_parts(lowering, store, 0);
  const Parts *held = variables_at(lowering, LLVMGetOperand(store, 1));
  if (held) {
    values = lower_assigned(lowering, LLVMGetOperand(store, 1), values);
    if (are_variables(lowering, held))
      parts_write(lowering, held, &values);
    return;
  }
  check_member_array(lowering, LLVMGetOperand(store, 1), type);
  if (is_float_type(type))
    values = lower_float_copy(lowering, values);
  if (is_pointer_type(type)) {
    EMIT(&lowering->builder, OP_POINTER_TO_INTEGER, values.at[0]);
    values.at[0] = builder_result(&lowering->builder, 8 * lowering->code->pointer_size);
  } else if (values.count == 3) {
    values.at[values.count++] = parts_filled(lowering, type, VALUE_UNKNOWN).at[0];
  }
  emit_store(lowering, operand_parts(lowering, store, 1).at[0], &values,
             access_of(lowering, store, type));
  if (lowering->unit->has_unions)
    forget_rest_of_unions(lowering, LLVMGetOperand(store, 1), type);
}

Register lower_element_pointer(Lowering *lowering, LLVMValueRef pointer) {
  Builder *builder = &lowering->builder;
  Register address = operand_parts(lowering, pointer, 0).at[0];
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(pointer); i++) {
    Register index = operand_parts(lowering, pointer, i).at[0];
    uint64_t number;
    bool is_constant = builder_is_constant(builder, index, &number);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      address = add_bytes(lowering, address,
                          LLVMOffsetOfElement(lowering->layout, type, (unsigned)number));
      type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    uint64_t stride = LLVMABISizeOfType(lowering->layout, type);
    int64_t bytes;
    if (is_constant &&
        !__builtin_mul_overflow(bits_signed(number, builder_bits(builder, index)), stride, &bytes))
      address = add_bytes(lowering, address, (uint64_t)bytes);
    else
      address = builder_pointer_add(builder, address, index, (int64_t)stride);
  }
  return address;
}

void lower_fill(Lowering *lowering, const Call *call) {
  EMIT(&lowering->builder, OP_FILL, call_argument(call, 0), call_argument(call, 1),
       call_argument(call, 2))
      ->alignments[0] = metadata_alignment(call->instruction, 0);
}

// C99 6.2.6.1: assigning a struct need not copy its padding. `tbaa.struct` lists its members.
void lower_copy(Lowering *lowering, const Call *call, bool may_overlap) {
  Register to = call_argument(call, 0), size = call_argument(call, 2);
  Instruction *copy = EMIT(&lowering->builder, OP_COPY, to, call_argument(call, 1), size);
  copy->flags = may_overlap ? 0 : FLAG_DISJOINT;
  for (unsigned i = 0; i < 2; i++)
    copy->alignments[i] = metadata_alignment(call->instruction, i);
  LLVMValueRef members = metadata_named(call->instruction, "tbaa.struct");
  uint64_t total, covered = 0;
  if (!members || !builder_is_constant(&lowering->builder, size, &total))
    return;
  for (size_t i = 0; metadata_operand(members, i); i += 3) {
    uint64_t start = metadata_number(members, i), end = start + metadata_number(members, i + 1);
    emit_unknown_bytes(lowering, to, covered, start);
    covered = end > covered ? end : covered;
  }
  emit_unknown_bytes(lowering, to, covered, total);
}
