// Built-ins that move data: OpenCL C's "Vector Data Load and Store Functions" and async copies.
#include "oracles/compiler/lower/lowering.h"

#include <stdlib.h>

static const struct {
  const char *suffix;
  Rounding rounding;
} roundings[] = {{"", ROUNDING_DEFAULT},
                 {"_rte", ROUNDING_NEAREST},
                 {"_rtz", ROUNDING_ZERO},
                 {"_rtp", ROUNDING_UP},
                 {"_rtn", ROUNDING_DOWN}};

typedef struct {
  bool is_store, is_half, is_aligned;
  unsigned width;
  Rounding rounding;
} VectorData;

// v(load|store)[a][_half][N][_ROUNDING]
static bool parse_vector_data(const char *name, VectorData *data) {
  const char *rest = after_prefix(name, "vstore");
  *data = (VectorData){.is_store = rest != NULL};
  if (!rest && !(rest = after_prefix(name, "vload")))
    return false;
  data->is_aligned = *rest == 'a';
  rest += data->is_aligned;
  data->is_half = after_prefix(rest, "_half");
  char *suffix;
  unsigned width = (unsigned)strtoul(data->is_half ? rest + strlen("_half") : rest, &suffix, 10);
  data->width = width ? width : 1;
  for (size_t i = 0; i < COUNT_OF(roundings); i++)
    if (!strcmp(suffix, roundings[i].suffix)) {
      data->rounding = roundings[i].rounding;
      return data->width <= MAX_PARTS;
    }
  return false;
}

bool lower_vector_data(Lowering *lowering, const Call *call, Parts *result) {
  VectorData data;
  if (!parse_vector_data(call->name, &data) || call->count != 2U + data.is_store)
    return false;
  Scalar scalar = call_parameter(lowering, call, call->count - 1).scalar;
  unsigned size = scalar_size(scalar);
  unsigned stride = size * (data.width + (data.is_aligned && data.width == 3));
  // Without cl_khr_fp16 no variable can be a half, so programs keep halves in shorts.
  Access access = {size, data.is_aligned ? stride : size,
                   scalar == SCALAR_HALF ? TAG_ANY : tag_of_scalar(lowering, scalar)};
  Register address = builder_pointer_add(&lowering->builder, call_argument(call, call->count - 1),
                                         call_argument(call, call->count - 2), stride);
  Parts parts =
      data.is_store ? call->arguments[0] : emit_load(lowering, address, data.width, access);
  if (data.is_store && !data.is_half && scalar_is_float(scalar))
    parts = lower_float_copy(lowering, parts);
  for (size_t i = 0; data.is_half && i < parts.count; i++)
    parts.at[i] = lower_conversion(
        lowering, parts.at[i], data.is_store ? call_parameter(lowering, call, 0).scalar : scalar,
        data.is_store ? scalar : SCALAR_FLOAT, data.rounding, FLAG_STORAGE_HALF);
  // vstorea_half3 stores a half3, which is as large as a half4.
  if (data.is_store && data.is_aligned && data.width == 3)
    parts.at[parts.count++] = builder_value(&lowering->builder, 8 * size, value_unknown());
  if (data.is_store)
    emit_store(lowering, address, &parts, access);
  else
    *result = parts;
  return true;
}

// A strided copy is one element a line, with the stride on the global side.
static void describe_plain_copy(Lowering *lowering, const Call *call, Register *operands) {
  BuiltinParameter element = call_parameter(lowering, call, 0);
  unsigned size = scalar_size(element.scalar) * (element.width + (element.width == 3));
  operands[ASYNC_TO] = call_argument(call, 0);
  operands[ASYNC_FROM] = call_argument(call, 1);
  operands[ASYNC_ELEMENT_BYTES] = builder_constant(&lowering->builder, 64, size);
  if (call->count == 4) {
    operands[ASYNC_LINE_LENGTH] = call_argument(call, 2);
    operands[ASYNC_TO_LINE_PITCH] = operands[ASYNC_FROM_LINE_PITCH] = call_argument(call, 2);
    return;
  }
  LLVMTypeRef destination = LLVMTypeOf(LLVMGetOperand(call->instruction, 0));
  bool gathers = LLVMGetPointerAddressSpace(destination) == SPACE_LOCAL;
  operands[ASYNC_LINES] = call_argument(call, 2);
  operands[gathers ? ASYNC_FROM_LINE_PITCH : ASYNC_TO_LINE_PITCH] = call_argument(call, 3);
}

// cl_khr_extended_async_copies: both sides have an offset, in elements.
static void describe_extended_copy(Lowering *lowering, const Call *call, Register *operands) {
  static const int flat[] = {ASYNC_ELEMENT_BYTES, ASYNC_LINE_LENGTH, ASYNC_LINES,
                             ASYNC_FROM_LINE_PITCH, ASYNC_TO_LINE_PITCH};
  static const int deep[] = {ASYNC_ELEMENT_BYTES, ASYNC_LINE_LENGTH,     ASYNC_LINES,
                             ASYNC_PLANES,        ASYNC_FROM_LINE_PITCH, ASYNC_FROM_PLANE_PITCH,
                             ASYNC_TO_LINE_PITCH, ASYNC_TO_PLANE_PITCH};
  Builder *builder = &lowering->builder;
  for (size_t i = 0; i < call->count - 5; i++)
    operands[call->count == 10 ? flat[i] : deep[i]] = call_argument(call, 4 + i);
  for (size_t side = ASYNC_TO; side <= ASYNC_FROM; side++) {
    Register bytes = builder_binary(builder, OP_MULTIPLY, call_argument(call, 2 * side + 1),
                                    operands[ASYNC_ELEMENT_BYTES]);
    operands[side] = builder_pointer_add(builder, call_argument(call, 2 * side), bytes, 1);
  }
}

static bool is_copy(const Call *call, const char *kind, size_t count) {
  const char *rest = after_prefix(call->name, "async_work_group_");
  return rest && !strcmp(rest, kind) && call->count == count;
}

bool lower_async_copy(Lowering *lowering, const Call *call, Parts *result) {
  Builder *builder = &lowering->builder;
  bool is_plain = is_copy(call, "copy", 4) || is_copy(call, "strided_copy", 5);
  if (is_plain || is_copy(call, "copy_2D2D", 10) || is_copy(call, "copy_3D3D", 13)) {
    Register operands[ASYNC_OPERANDS];
    for (size_t i = 0; i < ASYNC_OPERANDS; i++)
      operands[i] = builder_constant(builder, 64, 1);
    operands[ASYNC_EVENT] = call_argument(call, call->count - 1);
    (is_plain ? describe_plain_copy : describe_extended_copy)(lowering, call, operands);
    Instruction *copy = builder_emit(builder, OP_ASYNC_COPY, operands, ASYNC_OPERANDS);
    copy->immediate = is_plain;
    *result = one_part(builder_result(builder, 32));
  } else if (is_copy(call, "copy_fence", 1)) {
    Register fences = lower_named_number(lowering, call_argument(call, 0));
    EMIT(builder, OP_ASYNC_FENCE, fences);
  } else if (!strcmp(call->name, "wait_group_events")) {
    EMIT(builder, OP_ASYNC_WAIT, call_argument(call, 0), call_argument(call, 1));
  } else {
    return !strcmp(call->name, "prefetch");
  }
  lowering->signature->observes_groups = true;
  return true;
}
