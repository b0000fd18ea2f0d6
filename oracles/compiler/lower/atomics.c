// The atomic functions of OpenCL C 1.1, of its extensions (atom_) and of 2.0.
#include "oracles/compiler/lower/lowering.h"

typedef enum { OPERAND_GIVEN, OPERAND_ZERO, OPERAND_ONE } Operand;

static const struct {
  const char *name;
  Combine combine;
  Operand operand;
} operations[] = {{"add", COMBINE_ADD, OPERAND_GIVEN},
                  {"sub", COMBINE_SUBTRACT, OPERAND_GIVEN},
                  {"inc", COMBINE_ADD, OPERAND_ONE},
                  {"dec", COMBINE_SUBTRACT, OPERAND_ONE},
                  {"min", COMBINE_MIN, OPERAND_GIVEN},
                  {"max", COMBINE_MAX, OPERAND_GIVEN},
                  {"and", COMBINE_AND, OPERAND_GIVEN},
                  {"or", COMBINE_OR, OPERAND_GIVEN},
                  {"xor", COMBINE_XOR, OPERAND_GIVEN},
                  {"xchg", COMBINE_EXCHANGE, OPERAND_GIVEN},
                  {"exchange", COMBINE_EXCHANGE, OPERAND_GIVEN},
                  {"store", COMBINE_EXCHANGE, OPERAND_GIVEN},
                  {"load", COMBINE_LOAD, OPERAND_ZERO},
                  {"flag_test_and_set", COMBINE_EXCHANGE, OPERAND_ONE},
                  {"flag_clear", COMBINE_EXCHANGE, OPERAND_ZERO}};

static Access access_of(const Lowering *lowering, Scalar scalar) {
  return (Access){scalar_size(scalar), scalar_size(scalar), tag_of_scalar(lowering, scalar)};
}

// Whether it is a function of OpenCL C 1.x: the later ones take a pointer to an _Atomic type.
static bool is_legacy(const Call *call) {
  size_t length;
  return !strstr(LLVMGetValueName2(call->callee, &length), "_Atomic");
}

static Register order_at(Lowering *lowering, const Call *call, size_t index) {
  Register order = index < call->count
                       ? lower_named_number(lowering, call_argument(call, index))
                       : builder_constant(&lowering->builder, 32,
                                          is_legacy(call) ? MEMORY_RELAXED : MEMORY_SEQUENTIAL);
  uint64_t number;
  if (!builder_is_constant(&lowering->builder, order, &number) || number != MEMORY_RELAXED)
    lower_note_handover(lowering);
  return order;
}

// The scope is the argument at `scope_index`, if the call has so many. The orders precede it.
static Register emit_atomic(Lowering *lowering, const Call *call, Combine combine, Register operand,
                            Register comparand, size_t scope_index, uint16_t flags) {
  Builder *builder = &lowering->builder;
  Scalar scalar = call_parameter(lowering, call, 0).scalar;
  unsigned bits = 8 * scalar_size(scalar);
  lowering->float_bits |= scalar_is_float(scalar) && combine < COMBINE_EXCHANGE ? bits : 0;
  if (scalar_is_float(scalar) && combine == COMBINE_SUBTRACT) {
    operand = lower_float_operation(lowering, OP_FLOAT_NEGATE, &operand, 1, 0);
    combine = COMBINE_ADD;
  }
  Register scope =
      scope_index < call->count
          ? lower_named_number(lowering, call_argument(call, scope_index))
          : builder_constant(builder, 32, is_legacy(call) ? SCOPE_UNNAMED : SCOPE_DEVICE);
  if (scope_index < call->count)
    lower_note_version(lowering);
  uint64_t number;
  bool is_constant = builder_is_constant(builder, scope, &number);
  lowering->signature->observes_groups |=
      !is_constant || (number != SCOPE_DEVICE && number != SCOPE_UNNAMED);
  if (is_constant && number == SCOPE_SUB_GROUP)
    lowering->signature->uses_sub_groups = lowering->code->orders_sub_groups = true;
  operand = builder_resize(builder, operand, bits);
  if (scalar_is_float(scalar))
    operand = lower_float_copy(lowering, one_part(operand)).at[0];
  comparand = builder_resize(builder, comparand, bits);
  Register order =
      order_at(lowering, call, scope_index - 1 - (combine == COMBINE_COMPARE_EXCHANGE));
  Register on_failure = order_at(lowering, call, scope_index - 1);
  if (combine == COMBINE_LOAD)
    lower_note_handover(lowering);
  Instruction *atomic = EMIT(builder, OP_ATOMIC, call_argument(call, 0), operand, comparand, scope,
                             order, on_failure);
  atomic->flags |= flags;
  atomic->combine = combine;
  atomic->scalar = scalar;
  atomic->immediate = tag_of_scalar(lowering, scalar);
  return builder_result(builder, bits);
}

// The weak form may fail for no reason, so its success is unknown, and then so is what it stores.
static Register lower_compare_exchange(Lowering *lowering, const Call *call, bool is_weak) {
  Builder *builder = &lowering->builder;
  check_atomic_arguments(lowering, call, COMBINE_COMPARE_EXCHANGE, false, 3);
  Access access = access_of(lowering, call_parameter(lowering, call, 0).scalar);
  Register expected = emit_load(lowering, call_argument(call, 1), 1, access).at[0];
  Parts old = one_part(emit_atomic(lowering, call, COMBINE_COMPARE_EXCHANGE, call_argument(call, 2),
                                   expected, 5, is_weak ? FLAG_WEAK : 0));
  emit_store(lowering, call_argument(call, 1), &old, access);
  Register matches = builder_compare(builder, OP_EQUAL, old.at[0], expected, false);
  if (!is_weak)
    return matches;
  Register is_lucky = builder_value(builder, 1, value_unknown());
  EMIT(builder, OP_AND, matches, is_lucky)->flags = FLAG_WEAK;
  return builder_result(builder, 1);
}

// It gives the old value. SPIR-V's has two orders and a scope too.
static Register lower_value_exchange(Lowering *lowering, const Call *call) {
  check_atomic_arguments(lowering, call, COMBINE_COMPARE_EXCHANGE, false, 3);
  return emit_atomic(lowering, call, COMBINE_COMPARE_EXCHANGE, call_argument(call, 2),
                     call_argument(call, 1), 5, 0);
}

static bool lower_listed(Lowering *lowering, const Call *call, const char *name, Parts *result) {
  Builder *builder = &lowering->builder;
  for (size_t i = 0; i < COUNT_OF(operations); i++) {
    if (strcmp(name, operations[i].name))
      continue;
    Operand kind = operations[i].operand;
    Register operand = kind == OPERAND_GIVEN ? call_argument(call, 1)
                                             : builder_constant(builder, 32, kind == OPERAND_ONE);
    size_t order = kind == OPERAND_GIVEN ? 2 : 1;
    bool is_store = !strcmp(name, "store") || !strcmp(name, "flag_clear");
    check_atomic_arguments(lowering, call, operations[i].combine, is_store, order);
    Register old = emit_atomic(lowering, call, operations[i].combine, operand, operand, order + 1,
                               is_store ? FLAG_STORE : 0);
    if (after_prefix(name, "flag_test"))
      old = builder_compare(builder, OP_EQUAL, old, builder_constant(builder, 32, 0), true);
    *result = one_part(old);
    return true;
  }
  return false;
}

bool lower_atomic(Lowering *lowering, const Call *call, Parts *result) {
  const char *rest = after_prefix(call->name, "atomic_fetch_");
  rest = rest ? rest : after_prefix(call->name, "atomic_");
  rest = rest ? rest : after_prefix(call->name, "atom_");
  if (!rest)
    return false;
  const char *suffix = strstr(rest, "_explicit");
  const char *name = suffix ? arena_string(lowering->scratch, rest, (size_t)(suffix - rest)) : rest;
  const char *strength = after_prefix(name, "compare_exchange_");
  if (strength)
    *result = one_part(lower_compare_exchange(lowering, call, !strcmp(strength, "weak")));
  else if (!strcmp(name, "cmpxchg"))
    *result = one_part(lower_value_exchange(lowering, call));
  else if (!strcmp(name, "init"))
    emit_store(lowering, call_argument(call, 0), &call->arguments[1],
               access_of(lowering, call_parameter(lowering, call, 0).scalar));
  else
    return lower_listed(lowering, call, name, result);
  return true;
}

// The value in the only store to a variable; or NULL.
static LLVMValueRef only_stored_value(LLVMValueRef alloca) {
  LLVMValueRef value = NULL;
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
    if (!LLVMIsAStoreInst(LLVMGetUser(use)))
      continue;
    if (value)
      return NULL;
    value = LLVMGetOperand(LLVMGetUser(use), 0);
  }
  return value;
}

// The parameter or variable from which a pointer is made by casts, offsets and copies.
static LLVMValueRef origin_of(LLVMValueRef pointer) {
  enum { MOST_STEPS = 32 }; // A variable may be assigned from itself.
  for (unsigned step = 0; step < MOST_STEPS; step++) {
    bool is_derived = LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer) ||
                      LLVMIsAConstantExpr(pointer) || LLVMIsALoadInst(pointer);
    LLVMValueRef from = is_derived ? LLVMGetOperand(pointer, 0) : NULL;
    if (LLVMIsALoadInst(pointer) && !LLVMIsAAllocaInst(from))
      break;
    if (LLVMIsALoadInst(pointer) && !(from = only_stored_value(from)))
      return LLVMGetOperand(pointer, 0);
    if (!from)
      break;
    pointer = from;
  }
  return pointer;
}

static bool is_compared_and_exchanged(const Lowering *lowering, LLVMValueRef pointer) {
  LLVMValueRef origin = origin_of(pointer);
  for (LLVMValueRef function = LLVMGetFirstFunction(lowering->unit->module); function;
       function = LLVMGetNextFunction(function)) {
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    if (!after_prefix(name, "_Z14atomic_cmpxchg") && !after_prefix(name, "_Z12atom_cmpxchg"))
      continue;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
      if (origin_of(LLVMGetOperand(LLVMGetUser(use), 0)) == origin)
        return true;
  }
  return false;
}

// OpenCL C 1.x has no atomic load, so a loop on atomic_cmpxchg gets its first guess by a volatile
// read. That is taken to be a relaxed atomic load, whose value is unknown if it contends.
bool lower_volatile_guess(Lowering *lowering, LLVMValueRef load, Access access, Parts *result) {
  Builder *builder = &lowering->builder;
  LLVMTypeRef type = LLVMTypeOf(load);
  LLVMValueRef pointer = LLVMGetOperand(load, 0);
  if (!LLVMGetVolatile(load) || lowering->unit->module_path || is_pointer_type(type) ||
      LLVMGetTypeKind(type) == LLVMVectorTypeKind || (access.size != 4 && access.size != 8) ||
      access.alignment < access.size ||
      LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_PRIVATE ||
      !is_compared_and_exchanged(lowering, pointer))
    return false;
  unsigned bits = 8 * access.size;
  Register address = operand_parts(lowering, load, 0).at[0],
           zero = builder_constant(builder, bits, 0),
           scope = builder_constant(builder, 32, SCOPE_UNNAMED),
           order = builder_constant(builder, 32, MEMORY_RELAXED);
  Instruction *atomic = EMIT(builder, OP_ATOMIC, address, zero, zero, scope, order, order);
  atomic->combine = COMBINE_LOAD;
  atomic->scalar = scalar_with_bits(bits, false, false);
  atomic->immediate = access.tag;
  *result = one_part(builder_result(builder, bits));
  return true;
}
