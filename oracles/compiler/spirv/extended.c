// The extended instruction set OpenCL.std, and the image instructions: each is a function of
// OpenCL C.
#include "oracles/compiler/spirv/reader.h"

#include <CL/cl.h>
#include <spirv/unified1/OpenCL.std.h>

// Names in the order of their numbers. Integer operands are signed, unless a name has their signs
// after a colon.
static const struct {
  uint32_t first;
  const char *names;
} runs[] = {
    {OpenCLstd_Acos,
     "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos "
     "cosh "
     "cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot "
     "ilogb "
     "ldexp lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag modf nan:u nextafter pow "
     "pown "
     "powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi "
     "tgamma trunc "
     "half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr "
     "half_recip half_rsqrt half_sin half_sqrt half_tan native_cos native_divide native_exp "
     "native_exp2 "
     "native_exp10 native_log native_log2 native_log10 native_powr native_recip native_rsqrt "
     "native_sin "
     "native_sqrt native_tan clamp degrees max min mix radians step smoothstep sign cross distance "
     "length "
     "normalize fast_distance fast_length fast_normalize"},
    {OpenCLstd_SAbs, "abs abs_diff add_sat add_sat:u hadd hadd:u rhadd rhadd:u clamp clamp:u clz "
                     "ctz mad_hi mad_sat:u "
                     "mad_sat max max:u min min:u mul_hi rotate sub_sat sub_sat:u upsample:u "
                     "upsample:su popcount mad24 "
                     "mad24:u mul24 mul24:u"},
    {OpenCLstd_Vloadn,
     "vload vstore vload_half vload_half vstore_half vstore_half vstore_half vstore_half "
     "vloada_half "
     "vstorea_half vstorea_half shuffle:u shuffle2:u printf prefetch bitselect select"},
    {OpenCLstd_UAbs, "abs:u abs_diff:u mul_hi:u mad_hi:u"}};

enum { FIRST_OPERAND = 5 };

static char *name_of(Reader *reader, uint32_t number) {
  for (size_t i = COUNT_OF(runs); i--;) {
    if (number < runs[i].first)
      continue;
    const char *name = runs[i].names;
    for (; *name && number > runs[i].first; number--) {
      name += strcspn(name, " ");
      name += *name == ' ';
    }
    return arena_string(reader->arena, name, strcspn(name, " "));
  }
  return NULL;
}

// A load ends with its width, which its type shows too. A store may end with a rounding mode.
static const char *move_vector(Reader *reader, const char *name, const Id *type) {
  bool is_store = name[1] == 's';
  size_t end = FIRST_OPERAND + 2U + is_store;
  unsigned width = (unsigned)(is_store ? id_at(reader, FIRST_OPERAND)->type : type)->count;
  name = TEXT(reader, "%s%.0u%s", name, width > 1 ? width : 0,
              is_store && word_count(reader) > end ? rounding_suffix(word(reader, end)) : "");
  return ir_builtin(reader, name, is_store ? NULL : type, FIRST_OPERAND, end, "u");
}

// OpenCL.std lets s_abs promise that its operand is not the least integer.
static void check_absolute(Reader *reader, const Id *result) {
  if (id_decoration(result, SpvDecorationNoSignedWrap, -1))
    ir_value(reader, "sub nsw %s zeroinitializer, %s", result->type->text,
             operand_at(reader, FIRST_OPERAND).text);
}

bool read_extended(Reader *reader) {
  if (opcode(reader) != SpvOpExtInst)
    return false;
  const char *set = id_numbered(reader, word(reader, 3))->text;
  if (strstr(set, "DebugInfo") || strstr(set, "SPIRV.debug") ||
      !strncmp(set, "NonSemantic.", strlen("NonSemantic.")))
    return true;
  Id *result = id_define(reader);
  uint32_t number = word(reader, 4);
  char *name = strcmp(set, "OpenCL.std") ? NULL : name_of(reader, number);
  if (!name || !*name) {
    reader_lack(reader, TEXT(reader, "the instruction %u of %s", number,
                             text_printable(set, reader->arena)));
    return true;
  }
  char *signs = strchr(name, ':');
  if (signs)
    *signs++ = 0;
  if (number == OpenCLstd_SAbs)
    check_absolute(reader, result);
  result->text = *name == 'v' ? move_vector(reader, name, result->type)
                              : ir_builtin(reader, name, result->type, FIRST_OPERAND,
                                           word_count(reader), signs ? signs : "s");
  return true;
}

// Without SignExtend or ZeroExtend, an integer image may be of either sign. Then only signed ones
// are checked.
static const char *access_name(Reader *reader, const char *verb, const Id *colour,
                               size_t mask_index) {
  enum { SIGNS = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask };
  uint32_t mask = word(reader, mask_index);
  const Id *level = mask & SpvImageOperandsLodMask ? id_at(reader, mask_index + 1) : NULL;
  if (mask & ~(uint32_t)(SIGNS | SpvImageOperandsLodMask) ||
      (level && level->op != SpvOpConstantNull && (!level->is_number || level->value)))
    reader_lack(reader, "mipmapped and multi-sample images");
  Scalar scalar = type_scalar(colour, true);
  return TEXT(reader, "%s_image%s", verb,
              scalar == SCALAR_HALF                   ? "h"
              : scalar == SCALAR_FLOAT                ? "f"
              : mask & SpvImageOperandsZeroExtendMask ? "ui"
                                                      : "i");
}

static const char *sample(Reader *reader, const Id *type) {
  const Id *pair = id_at(reader, 3);
  if (pair->op != SpvOpSampledImage) {
    reader_lack(reader, "a sampled image that is passed on");
    return "";
  }
  Operand image =
      operand_of(reader, id_numbered(reader, instruction_word(pair->definition, 3)), true);
  Operand sampler =
      operand_of(reader, id_numbered(reader, instruction_word(pair->definition, 4)), true);
  return IR_CALL(reader, access_name(reader, "read", type, 5), type->text, image, sampler,
                 operand_at(reader, 4));
}

static const char *query_size(Reader *reader, const Id *type) {
  enum { ARRAYED = 5 };
  static const char *const sizes[] = {"get_image_width", "get_image_height", "get_image_depth"};
  const Id *image = id_at(reader, 3)->type;
  const char *components[COUNT_OF(sizes)];
  if (image->op != SpvOpTypeImage || type->count > COUNT_OF(sizes))
    return "";
  for (size_t i = 0; i < type->count; i++) {
    bool is_layers = i + 1 == type->count && instruction_word(image->definition, ARRAYED);
    components[i] = ir_builtin(reader, is_layers ? "get_image_array_size" : sizes[i],
                               scalar_type(type), 3, 4, "s");
  }
  return ir_vector(reader, type, components);
}

// SPIR-V numbers formats in the API's order, but from 0.
static const char *query_format(Reader *reader, const Id *type, const char *name, unsigned first) {
  Operand named = {"i32", IR_CALL(reader, name, "i32", operand_at(reader, 3)), "uint"};
  const char *number = IR_CALL(reader, "number_of", "i32", named);
  return ir_resize(reader, ir_value(reader, "sub i32 %s, %u", number, first), type, 32, type->bits,
                   false);
}

bool read_image(Reader *reader) {
  const Id *type = id_numbered(reader, word(reader, 1));
  const char *text = "";
  switch (opcode(reader)) {
  case SpvOpImageWrite:
    ir_builtin(reader, access_name(reader, "write", id_at(reader, 3)->type, 4), NULL, 1, 4, "s");
    return true;
  case SpvOpSampledImage: break;
  case SpvOpImageSampleExplicitLod: text = sample(reader, type); break;
  case SpvOpImageRead:
    text = ir_builtin(reader, access_name(reader, "read", type, 5), type, 3, 5, "s");
    break;
  case SpvOpImageQuerySizeLod:
    if (number_at(reader, 4))
      reader_lack(reader, "mipmapped and multi-sample images");
    __attribute__((fallthrough));
  case SpvOpImageQuerySize: text = query_size(reader, type); break;
  case SpvOpImageQueryOrder:
    text = query_format(reader, type, "get_image_channel_order", CL_R);
    break;
  case SpvOpImageQueryFormat:
    text = query_format(reader, type, "get_image_channel_data_type", CL_SNORM_INT8);
    break;
  default: return false;
  }
  id_define(reader)->text = text;
  return true;
}
