// Images and samplers as a case describes them. Pixels are packed tightly, x first.
#pragma once

#include "oracles/support/base/error.h"
#include "oracles/support/model/type.h"

typedef enum {
  IMAGE_1D,
  IMAGE_1D_BUFFER,
  IMAGE_1D_ARRAY,
  IMAGE_2D,
  IMAGE_2D_ARRAY,
  IMAGE_3D,
  IMAGE_KIND_COUNT
} ImageKind;

// cl_channel_order and cl_channel_type, with the values of CL/cl.h.
typedef struct {
  uint32_t order, type;
} ImageFormat;

typedef struct {
  ImageKind kind;
  ImageFormat format;
  size_t width, height, depth, layers; // 1 where the kind has no such extent.
} ImageShape;

// Kinds are named "1d", "1d_buffer", "1d_array", "2d", "2d_array" and "3d". Orders and channel
// types have their names in CL/cl.h without the "CL_": "RGBA", "UNORM_INT8". Unknown ones have
// NULL.
const char *image_kind_name(ImageKind kind);
const char *image_order_name(uint32_t order);
const char *image_type_name(uint32_t type);
// These ignore case, and take a name with or without the "CL_". False if there is no such name.
bool image_kind_named(const char *name, ImageKind *kind);
bool image_order_named(const char *name, uint32_t *order);
bool image_type_named(const char *name, uint32_t *type);

// The axes that a sampler filters along: 1 to 3. An array's layer is one more coordinate.
unsigned image_axis_count(ImageKind kind);
bool image_is_array(ImageKind kind);
// Fills `sizes` with the extent along each coordinate, the layer too, and returns their number.
enum { IMAGE_MAX_AXES = 3 };
unsigned image_axis_sizes(const ImageShape *shape, size_t sizes[IMAGE_MAX_AXES]);

// Fills `formats` with each format that the oracle knows, and returns their number.
enum { IMAGE_MAX_FORMATS = 160 };
size_t image_known_formats(ImageFormat formats[IMAGE_MAX_FORMATS]);
// Whether the oracle knows the format. The functions below take only such formats.
bool image_format_is_known(ImageFormat format);
unsigned image_channel_count(ImageFormat format);
Scalar image_channel_scalar(ImageFormat format); // How one channel is stored.
// SCALAR_FLOAT, SCALAR_INT or SCALAR_UINT: whether read_imagef, i or ui goes with the format.
Scalar image_colour_scalar(ImageFormat format);
bool image_is_depth(ImageFormat format);
bool image_is_srgb(ImageFormat format);
bool image_is_normalised(ImageFormat format); // UNORM or SNORM.
// The colour that each stored channel holds: 'r', 'g', 'b', 'a', 'l' (luminance) or 'i'
// (intensity).
const char *image_channel_colours(ImageFormat format);
// Whether each extent is one that the kind can have, and the size in bytes is no overflow.
bool image_has_valid_extents(const ImageShape *shape, Error *error);
size_t image_size(const ImageShape *shape); // In bytes.

// A sampler is one flag of each group, with the values that clang gives the CLK_ constants.
enum {
  SAMPLER_NORMALISED = 1,
  SAMPLER_ADDRESS_NONE = 0,
  SAMPLER_CLAMP_TO_EDGE = 2,
  SAMPLER_CLAMP = 4,
  SAMPLER_REPEAT = 6,
  SAMPLER_MIRRORED_REPEAT = 8,
  SAMPLER_ADDRESS_MASK = 14,
  SAMPLER_NEAREST = 16,
  SAMPLER_LINEAR = 32,
};
bool sampler_is_valid(uint32_t sampler);
