// Between the stored channels of a pixel and the colour that a kernel sees.
#pragma once

#include "oracles/image/sampling.h"

// What the conversions need of an access, looked up once.
typedef struct {
  const FloatMode *mode;
  Scalar stored, colour;
  const char *colours; // As image_channel_colours gives them.
  bool normalised, srgb;
} PixelFormat;

// False if the function's type of colour does not go with the image's format.
bool pixel_format_of(const ImageAccess *access, PixelFormat *format);
// With no `channels`, the border colour.
void pixel_decode(const PixelFormat *format, const Value *channels, Value colour[4]);
void pixel_encode(const PixelFormat *format, const Value colour[4], Value channels[4]);
