// Calls: a function of the source is inlined, and a built-in goes to its family or to the table of
// those that only compute.
#include "oracles/compiler/lower/lowering.h"

#include "oracles/compiler/llvm/metadata.h"

static const struct {
  const char *part_of_name, *feature;
} lacking[] = {{"pipe", "pipes"},
               {"reserve_id", "pipes"},
               {"enqueue_", "device-side enqueue"},
               {"ndrange_", "device-side enqueue"},
               {"get_default_queue", "device-side enqueue"},
               {"_event", "device-side enqueue"},
               {"__get_kernel_", "device-side enqueue"}};

const char *after_prefix(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) ? NULL : text + length;
}

int find_name(const char *const *names, size_t count, const char *name) {
  for (size_t i = 0; name && i < count; i++)
    if (names[i] && !strcmp(names[i], name))
      return (int)i;
  return -1;
}

static _Noreturn void lacks_function(Lowering *lowering, const Call *call) {
  size_t length;
  const char *symbol = LLVMGetValueName2(call->callee, &length);
  if (*symbol != '_' && !after_prefix(symbol, "llvm."))
    lower_reject(lowering, "nothing defines the function", call->name);
  for (size_t i = 0; i < COUNT_OF(lacking); i++)
    if (strstr(call->name, lacking[i].part_of_name))
      lower_unsupported(lowering, lacking[i].feature);
  lower_unsupported(lowering, arena_printf(lowering->scratch, "the function %s", call->name));
}

BuiltinParameter call_parameter(Lowering *lowering, const Call *call, size_t index) {
  BuiltinParameter parameter;
  if (lowering->unit->module_path
          ? !module_call_parameter(lowering, call, index, &parameter)
          : !metadata_builtin_parameter(call->callee, index, lowering->scratch, &parameter))
    lacks_function(lowering, call);
  return parameter;
}

bool lower_computed(Lowering *lowering, const Call *call, const BuiltinParameter *parameters,
                    Parts *result) {
  const BuiltinCall *builtin =
      builtin_resolve(call->name, parameters, call->count, lowering->arena);
  if (!builtin)
    return false;
  if (lower_shortcut(lowering, call, parameters[0].scalar, result))
    return true;
  if (builtin_saturates_floats(builtin))
    lower_note_version(lowering);
  Register inputs[BUILTIN_MAX_INPUTS];
  size_t input_count = 0, pointer = 0;
  uint64_t integers = 0;
  LLVMTypeRef type = LLVMTypeOf(call->instruction);
  unsigned bits = part_bits(lowering, type);
  lowering->float_bits |= is_float_type(type) ? bits : 0;
  for (size_t i = 0; i < call->count; i++) {
    Scalar scalar = parameters[i].scalar;
    lowering->float_bits |= scalar_is_float(scalar) ? 8 * scalar_size(scalar) : 0;
    if (scalar_is_float(scalar) && builtin_compares(builtin))
      lowering->compared_bits |= 8 * scalar_size(scalar);
    pointer = parameters[i].is_pointer ? i : pointer;
    Parts argument = call->arguments[i];
    if (i < 2 && scalar_is_float(scalar) && !strcmp(call->name, "bitselect"))
      argument = lower_float_copy(lowering, argument);
    for (size_t j = 0; !parameters[i].is_pointer && j < argument.count; j++) {
      integers |= (uint64_t)!scalar_is_float(scalar) << input_count;
      inputs[input_count++] = argument.at[j];
    }
  }
  Instruction *instruction = builder_emit(&lowering->builder, OP_BUILTIN, inputs, input_count);
  instruction->builtin = builtin;
  instruction->immediate = (int64_t)integers;
  result->count = part_count(lowering, type);
  for (size_t i = 0; i < result->count; i++)
    result->at[i] = builder_result(&lowering->builder, bits);
  if (!pointer)
    return true;
  Scalar scalar = parameters[pointer].scalar;
  unsigned size = scalar_size(scalar);
  Parts second = {.count = parameters[pointer].width};
  for (size_t i = 0; i < second.count; i++)
    second.at[i] = builder_result(&lowering->builder, 8 * size);
  if (second.count == 3)
    second.at[second.count++] = builder_value(&lowering->builder, 8 * size, value_unknown());
  emit_store(lowering, call_argument(call, pointer), &second,
             (Access){size, size * (unsigned)second.count, tag_of_scalar(lowering, scalar)});
  return true;
}

static bool lower_from_table(Lowering *lowering, const Call *call, Parts *result) {
  BuiltinParameter parameters[BUILTIN_MAX_PARAMETERS];
  if (!call->count || call->count > BUILTIN_MAX_PARAMETERS)
    return false;
  for (size_t i = 0; i < call->count; i++)
    parameters[i] = call_parameter(lowering, call, i);
  return lower_computed(lowering, call, parameters, result);
}

// Whether it had room to write, which it returns, is the driver's business.
static bool lower_printf(Lowering *lowering, const Call *call, Parts *result) {
  if (strcmp(call->name, "printf"))
    return false;
  lowering->signature->uses_printf = true;
  lowering->code->has_printf_buffer = !lowering->unit->profile->embedded;
  lowering->device_traits |= lowering->code->has_printf_buffer ? 0 : TRAIT_SMALL_PRINTF_BUFFER;
  size_t count = 0, used = 0;
  for (unsigned i = 0; i < call->count; i++)
    count += call->arguments[i].count;
  Register *operands = ARENA_ARRAY(lowering->scratch, Register, count);
  Printed *printed = ARENA_ARRAY(lowering->arena, Printed, count);
  for (unsigned i = 0; i < call->count; i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call->instruction, i));
    for (size_t part = 0; part < call->arguments[i].count; part++) {
      operands[used] = call->arguments[i].at[part];
      printed[used++] = (Printed){is_pointer_type(type) ? PRINTED_POINTER
                                  : is_float_type(type) ? PRINTED_FLOAT
                                                        : PRINTED_INTEGER,
                                  part_bits(lowering, type), (unsigned)call->arguments[i].count};
    }
  }
  builder_emit(&lowering->builder, OP_PRINTF, operands, count)->printed = printed;
  *result = parts_filled(lowering, LLVMTypeOf(call->instruction), VALUE_UNKNOWN);
  return true;
}

static bool lower_space_function(Lowering *lowering, const Call *call, Parts *result) {
  static const char *const names[] = {[SPACE_PRIVATE] = "__to_private",
                                      [SPACE_GLOBAL] = "__to_global",
                                      [SPACE_LOCAL] = "__to_local"};
  if (!strcmp(call->name, "get_fence")) { // Any flags that are valid for the pointer.
    *result = parts_filled(lowering, LLVMTypeOf(call->instruction), VALUE_UNKNOWN);
    return true;
  }
  for (size_t space = 0; space < COUNT_OF(names); space++)
    if (names[space] && !strcmp(call->name, names[space])) {
      EMIT(&lowering->builder, OP_POINTER_IN_SPACE, call_argument(call, 0))->immediate =
          (int64_t)space;
      *result = one_part(builder_result(&lowering->builder, 64));
      return true;
    }
  return false;
}

// SPIR-V has some instructions for more types than OpenCL C has functions for.
static bool has_result_type(Lowering *lowering, const Call *call, const Parts *result) {
  LLVMTypeRef type = LLVMTypeOf(call->instruction);
  return LLVMGetTypeKind(type) == LLVMVoidTypeKind ||
         (result->count == part_count(lowering, type) &&
          builder_bits(&lowering->builder, result->at[0]) == part_bits(lowering, type));
}

static Parts lower_builtin(Lowering *lowering, const Call *call) {
  static LowerFamily *const families[] = {
      lower_module_call, lower_intrinsic,      lower_work_item,      lower_synchronisation,
      lower_collective,  lower_async_copy,     lower_atomic,         lower_printf,
      lower_vector_data, lower_image_function, lower_space_function, lower_from_table};
  size_t length;
  const char *symbol = LLVMGetValueName2(call->callee, &length);
  bool is_reserved = *symbol == '_' || after_prefix(symbol, "llvm.") || !strcmp(symbol, "printf");
  Parts result = {0};
  for (size_t i = 0; is_reserved && i < COUNT_OF(families); i++)
    if (families[i](lowering, call, &result)) {
      if (!lowering->unit->module_path || has_result_type(lowering, call, &result))
        return result;
      break;
    }
  lacks_function(lowering, call);
}

static Parts *lower_arguments(Lowering *lowering, LLVMValueRef instruction, size_t count) {
  Parts *arguments = ARENA_ARRAY(lowering->scratch, Parts, count);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef argument = LLVMGetOperand(instruction, i);
    if (LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMMetadataTypeKind ||
        (has_odd_width(argument) && LLVMIsAIntrinsicInst(instruction)))
      continue;
    arguments[i] = parts_of(lowering, argument);
    if (metadata_attribute(instruction, i, "noundef"))
      parts_check_initialised(lowering, &arguments[i]);
  }
  return arguments;
}

Parts lower_call(Lowering *lowering, LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  if (LLVMIsAInlineAsm(callee))
    lower_unsupported(lowering, "inline assembly");
  if (!LLVMIsAFunction(callee))
    lower_unsupported(lowering, "blocks and device-side enqueue");
  Call call = {instruction, callee, metadata_function_name(callee, lowering->scratch),
               LLVMGetNumArgOperands(instruction), NULL};
  const char *marker = after_prefix(call.name, "llvm.lifetime.");
  if (marker) {
    lower_lifetime(lowering, instruction, *marker == 's');
    return (Parts){0};
  }
  if (LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee))
    lower_reject(lowering, "the arguments do not fit the definition of", call.name);
  call.arguments = lower_arguments(lowering, instruction, call.count);
  if (LLVMIsDeclaration(callee))
    return lower_builtin(lowering, &call);
  Parts result = lower_function(lowering, callee, instruction, call.arguments);
  // C99 6.9.1: falling off a function's end is undefined if the caller uses the value.
  if (result.count && LLVMGetFirstUse(instruction))
    builder_emit(&lowering->builder, OP_CHECK_RETURNED, result.at, result.count);
  return result;
}
