// Variables of the source. A private scalar or vector whose address is never taken lives in
// registers; everything else is an object in memory.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/llvm/metadata.h"
#include "oracles/compiler/lower/order.h"

enum { UNINITIALISED = VALUE_UNKNOWN | VALUE_UNINITIALISED };

static size_t add_object(Lowering *lowering, LLVMValueRef value, Space space, LLVMTypeRef type,
                         unsigned alignment) {
  size_t length, number = lowering->code->objects.count;
  if (number == MAX_OBJECTS)
    lower_unsupported(lowering, "more than 16,000 variables in memory");
  // clang calls a local variable KERNEL.NAME, and a parameter's copy NAME.addr.
  const char *name = LLVMGetValueName2(value, &length), *dot = strrchr(name, '.');
  if (dot && space == SPACE_PRIVATE)
    length = (size_t)(dot - name);
  else if (dot && dot != name && (dot[1] < '0' || dot[1] > '9'))
    length = strlen(name = dot + 1);
  size_t size = LLVMABISizeOfType(lowering->layout, type);
  LIST_PUSH(lowering->arena, lowering->code->objects,
            {.name = arena_string(lowering->arena, name, length),
             .space = space,
             .size = size,
             .alignment = alignment ? alignment : LLVMABIAlignmentOfType(lowering->layout, type)});
  map_at(&lowering->objects, map_key(value), lowering->scratch)->number = number;
  if (space == SPACE_PRIVATE)
    lowering->signature->private_bytes += size;
  return number;
}

static Register pointer_constant(Lowering *lowering, size_t object) {
  return builder_constant(&lowering->builder, 64, pointer_to(object));
}

// Nothing recurses, so all inlined copies of a function can share its objects.
static size_t private_object(Lowering *lowering, LLVMValueRef value, LLVMTypeRef type,
                             unsigned alignment) {
  size_t object = map_get(&lowering->objects, map_key(value)).number;
  return object ? object : add_object(lowering, value, SPACE_PRIVATE, type, alignment);
}

static void live_for_the_call(Lowering *lowering, size_t object) {
  builder_emit(&lowering->builder, OP_LIFETIME_START, NULL, 0)->immediate = (int64_t)object;
  LIST_PUSH(lowering->scratch, lowering->frame->objects, object);
}

static bool is_lifetime_marker(LLVMValueRef user) {
  size_t length;
  return LLVMIsACallInst(user) &&
         after_prefix(LLVMGetValueName2(LLVMGetCalledValue(user), &length), "llvm.lifetime.");
}

// clang loads and stores a 3-vector as a 4-vector.
static LLVMTypeRef stored_type(LLVMTypeRef type) {
  bool is_triple = LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) == 3;
  return is_triple ? LLVMVectorType(LLVMGetElementType(type), 4) : type;
}

typedef struct {
  bool escapes, has_markers;
  LLVMValueRef start, store; // The marker that begins its lifetime, and one of the stores.
  size_t stores;
  LLVMValueRef stored;
} Uses;

static Uses survey_uses(LLVMValueRef alloca) {
  LLVMTypeRef type = stored_type(LLVMGetAllocatedType(alloca));
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  Uses uses = {.escapes = kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind};
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use), value = user;
    if (is_lifetime_marker(user)) {
      uses.has_markers = true;
      size_t length;
      if (strstr(LLVMGetValueName2(LLVMGetCalledValue(user), &length), ".start"))
        uses.start = user;
      continue;
    }
    if (LLVMIsAStoreInst(user)) {
      uses.stores++;
      uses.store = user;
      uses.stored = value = LLVMGetOperand(user, 0);
    } else if (!LLVMIsALoadInst(user)) {
      uses.escapes = true;
    }
    uses.escapes |= value == alloca || stored_type(LLVMTypeOf(value)) != type;
  }
  return uses;
}

static bool is_parameter_copy(LLVMValueRef alloca) {
  size_t length;
  return strstr(LLVMGetValueName2(alloca, &length), ".addr");
}

// Whether nothing but clang's own checks comes between the declaration and the store.
static bool is_initialisation(Uses uses) {
  LLVMBasicBlockRef block = uses.start ? LLVMGetInstructionParent(uses.start) : NULL;
  while (block && block != LLVMGetInstructionParent(uses.store)) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    bool is_check = LLVMGetNumSuccessors(exit) == 2 && order_is_trap(LLVMGetSuccessor(exit, 1));
    block = is_check ? LLVMGetSuccessor(exit, 0) : NULL;
  }
  return block;
}

static void forget_contents(Lowering *lowering, LLVMValueRef alloca) {
  Parts nothing = parts_filled(lowering, stored_type(LLVMGetAllocatedType(alloca)), UNINITIALISED);
  parts_write(lowering, map_get(&lowering->frame->variables, map_key(alloca)).pointer, &nothing);
}

void lower_alloca(Lowering *lowering, LLVMValueRef alloca) {
  Frame *frame = lowering->frame;
  LLVMTypeRef type = LLVMGetAllocatedType(alloca);
  if (!LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)))
    lower_unsupported(lowering, "private memory of variable size");
  Uses uses = survey_uses(alloca);
  if (!uses.escapes && uses.stores == 1 && is_pointer_type(type) &&
      (is_parameter_copy(alloca) || is_initialisation(uses)))
    map_at(&frame->only_values, map_key(alloca), lowering->scratch)->pointer = uses.stored;
  if (uses.escapes) {
    size_t object = private_object(lowering, alloca, type, LLVMGetAlignment(alloca));
    parts_bind(lowering, &frame->values, alloca, one_part(pointer_constant(lowering, object)));
    if (!uses.has_markers)
      live_for_the_call(lowering, object);
  } else if (uses.stores == 1 && LLVMIsAArgument(uses.stored) && is_parameter_copy(alloca)) {
    // A parameter that never changes is its argument, and needs no variable.
    parts_bind(lowering, &frame->variables, alloca, parts_of(lowering, uses.stored));
  } else {
    parts_bind(lowering, &frame->variables, alloca,
               parts_new_variables(lowering, part_count(lowering, stored_type(type)),
                                   part_bits(lowering, type)));
    forget_contents(lowering, alloca);
  }
}

// C99 6.7.3.1 binds a local restrict pointer for as long as its block lasts. The last scopes are
// kept for the parameters of called functions, which compilers make far more use of.
static void follow_restrict(Lowering *lowering, LLVMValueRef marker, LLVMValueRef alloca,
                            bool starts) {
  enum { KEPT_SCOPES = 2 };
  Map *scopes = &lowering->frame->scopes;
  uint64_t scope = map_get(scopes, map_key(alloca)).number;
  if (scope && !starts)
    builder_emit(&lowering->builder, OP_RESTRICT_LEAVE, NULL, 0)->immediate = (int64_t)scope;
  if (starts && lowering->next_scope + KEPT_SCOPES < RESTRICT_SCOPES &&
      metadata_is_restrict_variable(marker, alloca, lowering->scratch))
    map_at(scopes, map_key(alloca), lowering->scratch)->number = lowering->next_scope++;
}

// The pointer that the value came from is always at hand, so it counts as another.
Parts lower_assigned(Lowering *lowering, LLVMValueRef alloca, Parts value) {
  uint64_t scope = map_get(&lowering->frame->scopes, map_key(alloca)).number;
  if (!scope)
    return value;
  EMIT(&lowering->builder, OP_RESTRICT_ENTER, value.at[0], value.at[0])->immediate = (int64_t)scope;
  return one_part(builder_result(&lowering->builder, 64));
}

void lower_lifetime(Lowering *lowering, LLVMValueRef marker, bool starts) {
  LLVMValueRef alloca = LLVMGetOperand(marker, LLVMGetNumArgOperands(marker) - 1);
  size_t object = map_get(&lowering->objects, map_key(alloca)).number;
  if (!object && lowering->unit->has_restrict && LLVMIsAAllocaInst(alloca) &&
      is_pointer_type(LLVMGetAllocatedType(alloca)))
    follow_restrict(lowering, marker, alloca, starts);
  if (object)
    builder_emit(&lowering->builder, starts ? OP_LIFETIME_START : OP_LIFETIME_END, NULL, 0)
        ->immediate = (int64_t)object;
  else if (starts && map_get(&lowering->frame->variables, map_key(alloca)).pointer)
    forget_contents(lowering, alloca);
}

Register lower_private_copy(Lowering *lowering, LLVMValueRef parameter, LLVMTypeRef type,
                            unsigned alignment, Register original) {
  size_t object = private_object(lowering, parameter, type, alignment);
  Register copy = pointer_constant(lowering, object);
  Register size =
      builder_constant(&lowering->builder, 64, LLVMABISizeOfType(lowering->layout, type));
  live_for_the_call(lowering, object);
  Instruction *instruction = EMIT(&lowering->builder, OP_COPY, copy, original, size);
  instruction->alignments[0] = alignment;
  instruction->alignments[1] = lowering->frame->caller ? alignment : 1;
  return copy;
}

typedef struct {
  uint8_t *low, *high, *states;
} Contents;

static uint64_t constant_pointer(Lowering *lowering, LLVMValueRef constant) {
  uint64_t pointer;
  if (!builder_is_constant(&lowering->builder, parts_of(lowering, constant).at[0], &pointer))
    lower_unsupported(lowering, "an initialiser that computes with an address");
  return pointer;
}

static void write_scalar(Lowering *lowering, Contents contents, size_t offset,
                         LLVMValueRef constant) {
  size_t size = LLVMStoreSizeOfType(lowering->layout, LLVMTypeOf(constant));
  Value value;
  if (is_pointer_type(LLVMTypeOf(constant))) {
    value = pointer_as_integer(constant_pointer(lowering, constant), (unsigned)(8 * size));
  } else {
    Register reg = parts_of(lowering, constant).at[0];
    const RegisterInfo *info = &lowering->code->registers.items[reg];
    value = info->kind == REGISTER_CONSTANT ? info->value : value_unknown();
  }
  memcpy(contents.low + offset, &value.low, size);
  memcpy(contents.high + offset, &value.high, size);
  memset(contents.states + offset, state_in_memory(value.state, size), size);
}

// Bytes that this leaves alone are padding, and unknown.
static void write_constant(Lowering *lowering, Contents contents, size_t offset, LLVMTypeRef type,
                           LLVMValueRef constant) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (LLVMIsUndef(constant))
    return;
  if (LLVMIsNull(constant) && kind == LLVMArrayTypeKind) {
    memset(contents.states + offset, 0, LLVMABISizeOfType(lowering->layout, type));
  } else if (kind == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      write_constant(lowering, contents, offset + LLVMOffsetOfElement(lowering->layout, type, i),
                     LLVMStructGetTypeAtIndex(type, i), LLVMGetAggregateElement(constant, i));
  } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
    LLVMTypeRef element = LLVMGetElementType(type);
    size_t stride = LLVMABISizeOfType(lowering->layout, element);
    size_t count = kind == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type);
    for (unsigned i = 0; i < count; i++)
      write_constant(lowering, contents, offset + i * stride, element,
                     LLVMGetAggregateElement(constant, i));
  } else {
    write_scalar(lowering, contents, offset, constant);
  }
}

static void initialise(Lowering *lowering, size_t object, LLVMValueRef initialiser) {
  size_t size = lowering->code->objects.items[object].size;
  size_t memory = limit_of(&lowering->signature->limits, LIMIT_MEMORY);
  if (size > memory || arena_size(lowering->arena) + 3 * size > memory)
    lower_refuse(lowering, LIMIT_MEMORY, "program-scope variables that need too much memory");
  Contents contents = {arena_alloc(lowering->arena, size), arena_alloc(lowering->arena, size),
                       memset(arena_alloc(lowering->arena, size), VALUE_UNKNOWN, size)};
  write_constant(lowering, contents, 0, LLVMTypeOf(initialiser), initialiser);
  if (memmem(contents.low, size, UNKNOWN_TEXT, strlen(UNKNOWN_TEXT)))
    memset(contents.states, VALUE_UNKNOWN, size);
  ObjectInfo *info = &lowering->code->objects.items[object];
  info->low = contents.low;
  info->high = contents.high;
  info->states = contents.states;
}

static bool is_string_literal(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  return after_prefix(name, ".str") || after_prefix(name, "__func__.");
}

// clang makes one array of equal string literals, and another compiler need not (C99 6.4.5). So
// each use gets an object of its own, and the machine knows that they may be one.
static size_t another_literal(Lowering *lowering, LLVMValueRef global, size_t first) {
  size_t object = add_object(lowering, global, SPACE_CONSTANT, LLVMGlobalGetValueType(global), 1);
  lowering->code->objects.items[object] = lowering->code->objects.items[first];
  return object;
}

Register lower_global(Lowering *lowering, LLVMValueRef global) {
  size_t length, object = map_get(&lowering->objects, map_key(global)).number;
  if (object && is_string_literal(global) && LLVMGetNextUse(LLVMGetFirstUse(global)))
    object = another_literal(lowering, global, object);
  if (object)
    return pointer_constant(lowering, object);
  if (LLVMIsDeclaration(global))
    lower_reject(lowering, "nothing defines the variable", LLVMGetValueName2(global, &length));
  Space space = (Space)LLVMGetPointerAddressSpace(LLVMTypeOf(global));
  object = add_object(lowering, global, space == SPACE_PRIVATE ? SPACE_CONSTANT : space,
                      LLVMGlobalGetValueType(global), LLVMGetAlignment(global));
  if (space == SPACE_LOCAL) {
    lowering->signature->local_bytes += lowering->code->objects.items[object].size;
    lowering->signature->observes_groups = true;
  } else {
    lowering->code->objects.items[object].is_constant = LLVMIsGlobalConstant(global);
    lowering->code->objects.items[object].is_literal =
        is_string_literal(global) || (lowering->unit->module_path && LLVMIsGlobalConstant(global));
    lowering->signature->static_bytes += lowering->code->objects.items[object].size;
    lowering->signature->keeps_state |= !LLVMIsGlobalConstant(global);
    initialise(lowering, object, LLVMGetInitializer(global));
  }
  return pointer_constant(lowering, object);
}
