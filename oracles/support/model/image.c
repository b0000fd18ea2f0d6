// The tables of image kinds, channel orders and channel types. A format is known when each of its
// channels is a whole scalar and the API allows the pair (OpenCL API, "Image Format Descriptor").
#include "oracles/support/model/image.h"

#include "oracles/support/base/arena.h"

#include <CL/cl.h>
#include <assert.h>
#include <string.h>
#include <strings.h>

static const struct {
  const char *name;
  unsigned axes;
  bool is_array;
} kinds[IMAGE_KIND_COUNT] = {
    [IMAGE_1D] = {"1d", 1, false},
    [IMAGE_1D_BUFFER] = {"1d_buffer", 1, false},
    [IMAGE_1D_ARRAY] = {"1d_array", 1, true},
    [IMAGE_2D] = {"2d", 2, false},
    [IMAGE_2D_ARRAY] = {"2d_array", 2, true},
    [IMAGE_3D] = {"3d", 3, false},
};

// The groups of channel types that some orders are limited to.
enum { FOR_ANY = 1, FOR_BYTES = 2, FOR_GREY = 4, FOR_DEPTH = 8, FOR_SRGB = 16 };

typedef struct {
  const char *name, *colours;
  uint32_t constant;
  unsigned group;
} ChannelOrder;

#define ORDER(name, colours, group) {#name, colours, CL_##name, group}
static const ChannelOrder orders[] = {
    ORDER(RGBA, "rgba", FOR_ANY),    ORDER(R, "r", FOR_ANY),
    ORDER(A, "a", FOR_ANY),          ORDER(RG, "rg", FOR_ANY),
    ORDER(RA, "ra", FOR_ANY),        ORDER(BGRA, "bgra", FOR_BYTES),
    ORDER(ARGB, "argb", FOR_BYTES),  ORDER(ABGR, "abgr", FOR_BYTES),
    ORDER(INTENSITY, "i", FOR_GREY), ORDER(LUMINANCE, "l", FOR_GREY),
    ORDER(DEPTH, "r", FOR_DEPTH),    ORDER(sRGBA, "rgba", FOR_SRGB),
    ORDER(sBGRA, "bgra", FOR_SRGB),
};

typedef struct {
  const char *name;
  uint32_t constant;
  Scalar stored, colour;
  unsigned groups;
} ChannelType;

#define TYPE(name, stored, colour, groups)                                                         \
  {#name, CL_##name, SCALAR_##stored, SCALAR_##colour, FOR_ANY | (groups)}
static const ChannelType types[] = {
    TYPE(FLOAT, FLOAT, FLOAT, FOR_GREY | FOR_DEPTH),
    TYPE(HALF_FLOAT, HALF, FLOAT, FOR_GREY),
    TYPE(UNORM_INT8, UCHAR, FLOAT, FOR_GREY | FOR_BYTES | FOR_SRGB),
    TYPE(UNORM_INT16, USHORT, FLOAT, FOR_GREY | FOR_DEPTH),
    TYPE(SNORM_INT8, CHAR, FLOAT, FOR_GREY | FOR_BYTES),
    TYPE(SNORM_INT16, SHORT, FLOAT, FOR_GREY),
    TYPE(SIGNED_INT8, CHAR, INT, FOR_BYTES),
    TYPE(SIGNED_INT16, SHORT, INT, 0),
    TYPE(SIGNED_INT32, INT, INT, 0),
    TYPE(UNSIGNED_INT8, UCHAR, UINT, FOR_BYTES),
    TYPE(UNSIGNED_INT16, USHORT, UINT, 0),
    TYPE(UNSIGNED_INT32, UINT, UINT, 0),
};

static_assert(COUNT_OF(orders) * COUNT_OF(types) <= IMAGE_MAX_FORMATS, "room for every format");

static const ChannelOrder *find_order(uint32_t constant) {
  for (size_t i = 0; i < COUNT_OF(orders); i++)
    if (orders[i].constant == constant)
      return &orders[i];
  return NULL;
}

static const ChannelType *find_type(uint32_t constant) {
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (types[i].constant == constant)
      return &types[i];
  return NULL;
}

static const ChannelType *type_of(ImageFormat format) {
  const ChannelType *type = find_type(format.type);
  assert(type);
  return type;
}

static bool is_named(const char *given, const char *name) {
  return strcasecmp(strncasecmp(given, "CL_", 3) == 0 ? given + 3 : given, name) == 0;
}

const char *image_kind_name(ImageKind kind) {
  return kinds[kind].name;
}

const char *image_order_name(uint32_t order) {
  const ChannelOrder *found = find_order(order);
  return found ? found->name : NULL;
}

const char *image_type_name(uint32_t type) {
  const ChannelType *found = find_type(type);
  return found ? found->name : NULL;
}

bool image_kind_named(const char *name, ImageKind *kind) {
  for (ImageKind each = 0; each < IMAGE_KIND_COUNT; each++)
    if (is_named(name, kinds[each].name)) {
      *kind = each;
      return true;
    }
  return false;
}

bool image_order_named(const char *name, uint32_t *order) {
  for (size_t i = 0; i < COUNT_OF(orders); i++)
    if (is_named(name, orders[i].name)) {
      *order = orders[i].constant;
      return true;
    }
  return false;
}

bool image_type_named(const char *name, uint32_t *type) {
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (is_named(name, types[i].name)) {
      *type = types[i].constant;
      return true;
    }
  return false;
}

unsigned image_axis_count(ImageKind kind) {
  return kinds[kind].axes;
}

bool image_is_array(ImageKind kind) {
  return kinds[kind].is_array;
}

unsigned image_axis_sizes(const ImageShape *shape, size_t sizes[IMAGE_MAX_AXES]) {
  unsigned count = image_axis_count(shape->kind);
  sizes[0] = shape->width;
  sizes[1] = shape->height;
  sizes[2] = shape->depth;
  if (image_is_array(shape->kind))
    sizes[count++] = shape->layers;
  return count;
}

size_t image_known_formats(ImageFormat formats[IMAGE_MAX_FORMATS]) {
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(orders); i++)
    for (size_t j = 0; j < COUNT_OF(types); j++)
      if (orders[i].group & types[j].groups)
        formats[count++] = (ImageFormat){orders[i].constant, types[j].constant};
  return count;
}

bool image_format_is_known(ImageFormat format) {
  const ChannelOrder *order = find_order(format.order);
  const ChannelType *type = find_type(format.type);
  return order && type && (order->group & type->groups);
}

const char *image_channel_colours(ImageFormat format) {
  const ChannelOrder *order = find_order(format.order);
  assert(order);
  return order->colours;
}

unsigned image_channel_count(ImageFormat format) {
  return (unsigned)strlen(image_channel_colours(format));
}

Scalar image_channel_scalar(ImageFormat format) {
  return type_of(format)->stored;
}

Scalar image_colour_scalar(ImageFormat format) {
  return type_of(format)->colour;
}

bool image_is_depth(ImageFormat format) {
  return format.order == CL_DEPTH;
}

bool image_is_srgb(ImageFormat format) {
  return format.order == CL_sRGBA || format.order == CL_sBGRA;
}

bool image_is_normalised(ImageFormat format) {
  const ChannelType *type = type_of(format);
  return type->colour == SCALAR_FLOAT && !scalar_is_float(type->stored);
}

bool image_has_valid_extents(const ImageShape *shape, Error *error) {
  static const char *const names[] = {"width", "height", "depth", "layers"};
  const size_t extents[] = {shape->width, shape->height, shape->depth, shape->layers};
  size_t bytes = 4 * sizeof(float); // Of the largest pixel.
  for (size_t i = 0; i < COUNT_OF(extents); i++) {
    bool exists = i == 3 ? image_is_array(shape->kind) : i < image_axis_count(shape->kind);
    if (!extents[i] || (!exists && extents[i] > 1) ||
        __builtin_mul_overflow(bytes, extents[i], &bytes))
      return error_set(error, "a %s image cannot have %zu as its %s", image_kind_name(shape->kind),
                       extents[i], names[i]);
  }
  return true;
}

size_t image_size(const ImageShape *shape) {
  return shape->width * shape->height * shape->depth * shape->layers *
         image_channel_count(shape->format) * scalar_size(image_channel_scalar(shape->format));
}

bool sampler_is_valid(uint32_t sampler) {
  uint32_t filter = sampler & ~(uint32_t)(SAMPLER_NORMALISED | SAMPLER_ADDRESS_MASK);
  return (filter == SAMPLER_NEAREST || filter == SAMPLER_LINEAR) &&
         (sampler & SAMPLER_ADDRESS_MASK) <= SAMPLER_MIRRORED_REPEAT;
}
