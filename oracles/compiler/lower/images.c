// OpenCL C's image read, write and query functions. An image is its argument's number, and a
// sampler its flags.
#include "oracles/compiler/lower/lowering.h"

static const char *const queries[] = {[IMAGE_QUERY_WIDTH] = "get_image_width",
                                      [IMAGE_QUERY_HEIGHT] = "get_image_height",
                                      [IMAGE_QUERY_DEPTH] = "get_image_depth",
                                      [IMAGE_QUERY_LAYERS] = "get_image_array_size",
                                      [IMAGE_QUERY_ORDER] = "get_image_channel_order",
                                      [IMAGE_QUERY_TYPE] = "get_image_channel_data_type"};

static const struct {
  const char *suffix;
  Scalar scalar;
} colours[] = {{"f", SCALAR_FLOAT}, {"h", SCALAR_HALF}, {"i", SCALAR_INT}, {"ui", SCALAR_UINT}};

static Register emit_query(Lowering *lowering, const Call *call, size_t query) {
  EMIT(&lowering->builder, OP_IMAGE_QUERY, call_argument(call, 0))->immediate = (int64_t)query;
  return builder_result(&lowering->builder, part_bits(lowering, LLVMTypeOf(call->instruction)));
}

static bool lower_image_query(Lowering *lowering, const Call *call, Parts *result) {
  if (!strcmp(call->name, "get_image_dim")) {
    *result = parts_filled(lowering, LLVMTypeOf(call->instruction), 0);
    for (size_t i = 0; i < result->count && i <= IMAGE_QUERY_DEPTH; i++)
      result->at[i] = emit_query(lowering, call, i);
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    if (!strcmp(call->name, queries[i])) {
      *result = one_part(emit_query(lowering, call, i));
      return true;
    }
  return false;
}

// Appends the coordinates at argument `index` to `count` operands. A fourth one is ignored.
static Instruction *emit_access(Lowering *lowering, const Call *call, Opcode op, Register *operands,
                                size_t count, size_t index) {
  for (size_t i = 0; i < call->arguments[index].count && i < 3; i++)
    operands[count++] = call->arguments[index].at[i];
  Instruction *access = builder_emit(&lowering->builder, op, operands, count);
  bool is_float = is_float_type(LLVMTypeOf(LLVMGetOperand(call->instruction, (unsigned)index)));
  access->coordinate = is_float ? SCALAR_FLOAT : SCALAR_INT;
  lowering->float_bits |= 16 | 32;
  return access;
}

static bool lower_read(Lowering *lowering, const Call *call, Scalar colour, Parts *result) {
  bool has_sampler =
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call->instruction, 1))) == LLVMTargetExtTypeKind;
  if (call->count != 2U + has_sampler)
    return false; // Mipmaps and multi-sample images.
  Register operands[5] = {call_argument(call, 0), call_argument(call, has_sampler)};
  Instruction *read = emit_access(lowering, call, OP_IMAGE_READ, operands, 2, call->count - 1);
  read->scalar = colour;
  read->flags = has_sampler ? FLAG_SAMPLER : 0;
  for (size_t i = 0; i < 4; i++)
    result->at[i] = builder_result(&lowering->builder, 8 * scalar_size(colour));
  result->count = part_count(lowering, LLVMTypeOf(call->instruction));
  return true;
}

static bool lower_write(Lowering *lowering, const Call *call, Scalar colour) {
  if (call->count != 3)
    return false;
  lower_note_version(lowering);
  Register operands[8] = {call_argument(call, 0)};
  for (size_t i = 0; i < 4; i++)
    operands[1 + i] = call->arguments[2].at[i % call->arguments[2].count];
  emit_access(lowering, call, OP_IMAGE_WRITE, operands, 5, 1)->scalar = colour;
  return true;
}

bool lower_image_function(Lowering *lowering, const Call *call, Parts *result) {
  if (!strcmp(call->name, "__translate_sampler_initializer")) {
    uint64_t number;
    if (builder_is_constant(&lowering->builder, call_argument(call, 0), &number))
      lower_fault(lowering, FAULT_DRIVER_CHOICE, "a sampler is not made of CLK_ names and `|`");
    *result = one_part(lower_named_number(lowering, call_argument(call, 0)));
    return true;
  }
  const char *read = after_prefix(call->name, "read_image");
  const char *suffix = read ? read : after_prefix(call->name, "write_image");
  for (size_t i = 0; suffix && i < COUNT_OF(colours); i++)
    if (!strcmp(suffix, colours[i].suffix))
      return read ? lower_read(lowering, call, colours[i].scalar, result)
                  : lower_write(lowering, call, colours[i].scalar);
  return lower_image_query(lowering, call, result);
}
