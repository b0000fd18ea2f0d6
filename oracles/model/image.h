// Images and samplers as a case describes them. Pixels are packed tightly, x first.
#pragma once

#include "oracles/model/type.h"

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

// Whether the oracle knows the format. The functions below take only such formats.
bool image_format_is_known(ImageFormat format);
unsigned image_channel_count(ImageFormat format);
Scalar image_channel_scalar(ImageFormat format); // How one channel is stored.
// SCALAR_FLOAT, SCALAR_INT or SCALAR_UINT: whether read_imagef, i or ui goes with the format.
Scalar image_colour_scalar(ImageFormat format);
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
