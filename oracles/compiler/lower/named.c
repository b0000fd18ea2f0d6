// Fence flags have marks that share no bit, so that `&` on them gives what it does on any driver.
#include "oracles/compiler/lower/named.h"

#include "oracles/compiler/code/code.h"

#include <CL/cl.h>
#include <string.h>

enum { MARK = 0x5c1e0000, FENCE_MARK = 0x12490001, NUMBER_BITS = 0xffff, LAST_FORMAT = 0x10ff };

// Each run of names counts from `first` by `step`.
static const struct {
  const char *names;
  unsigned first, step;
} runs[] = {
    {"LOCAL_MEM_FENCE GLOBAL_MEM_FENCE", FENCE_MARK, FENCE_MARK},
    {"IMAGE_MEM_FENCE", FENCE_MARK *FENCE_IMAGE, 0},
    {"NORMALIZED_COORDS_FALSE NORMALIZED_COORDS_TRUE", MARK, SAMPLER_NORMALISED},
    {"ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE ADDRESS_CLAMP ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT",
     MARK, SAMPLER_CLAMP_TO_EDGE},
    {"FILTER_NEAREST FILTER_LINEAR", MARK | SAMPLER_NEAREST, SAMPLER_LINEAR - SAMPLER_NEAREST},
    {"R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx "
     "sRGBA sBGRA ABGR",
     MARK | CL_R, 1},
    {"SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 "
     "UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 "
     "UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24 UNORM_INT_101010_2",
     MARK | CL_SNORM_INT8, 1}};

static const char *const enumerators[] = {
    "order_relaxed", "order_acquire",     "order_release",        "order_acq_rel",
    "order_seq_cst", "scope_work_item",   "scope_sub_group",      "scope_work_group",
    "scope_device",  "scope_all_devices", "scope_all_svm_devices"};

void named_define(FILE *stream) {
  for (size_t i = 0; i < COUNT_OF(runs); i++) {
    unsigned bits = runs[i].first;
    for (const char *name = runs[i].names; *name; name += strspn(name, " "), bits += runs[i].step) {
      int length = (int)strcspn(name, " ");
      fprintf(stream, "#ifdef CLK_%.*s\n#define CLK_%.*s %#x\n#endif\n", length, name, length, name,
              bits);
      name += length;
    }
  }
  fputs("#if __OPENCL_C_VERSION__ >= 200\n", stream);
  for (size_t i = 0; i < COUNT_OF(enumerators); i++)
    fprintf(stream, "#define memory_%s (%#x | memory_%s)\n", enumerators[i], MARK, enumerators[i]);
  fputs("#endif\n", stream);
}

bool named_recognise(uint64_t bits, uint64_t *number) {
  *number = bits & NUMBER_BITS;
  if (*number && *number < 2 * FENCE_IMAGE && bits == *number * FENCE_MARK)
    return true;
  return bits == (MARK | *number) &&
         (*number < 2 * SAMPLER_LINEAR || (*number >= CL_R && *number <= LAST_FORMAT));
}

bool named_may_be_in(double number) {
  const double float_step = 128;
  for (uint32_t fences = 0; fences < 2 * FENCE_IMAGE; fences++) {
    double alone = fences * FENCE_MARK,
           joined = (fences * FENCE_MARK | MARK) & ~(uint32_t)NUMBER_BITS;
    if ((fences && number >= alone - float_step && number <= alone + float_step) ||
        (number >= joined && number <= joined + (double)LAST_FORMAT + float_step))
      return true;
  }
  return false;
}

bool named_is_name(const char *name, size_t length, Arena *arena) {
  const char *word = arena_printf(arena, " %.*s ", (int)length - 4, name + 4);
  for (size_t i = 0; i < COUNT_OF(runs); i++)
    if (strstr(arena_printf(arena, " %s ", runs[i].names), word))
      return true;
  return false;
}
