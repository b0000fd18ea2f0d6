// Between the stored channels of a pixel and the colour that a kernel sees.
#pragma once

#include "oracles/image/sampling.h"

#include <math.h>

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
// The components of a colour that a channel is: from `first` up to, but without, `end`.
void pixel_components(char letter, size_t *first, size_t *end);

// The integers that colours from `low` to `high` may become in a normalised channel, before they
// saturate: those within 0.6 of the scaled colour, which is itself a rounded product. The two least
// signed integers both stand for -1, and either is taken.
static inline void pixel_scale(double low, double high, int64_t greatest, int64_t *first,
                               int64_t *last) {
  const int64_t bias = 1 << 18; // Makes the numbers positive, so that a cast rounds them down.
  low = (low < -2 ? -2 : low > 2 ? 2 : low) * (double)greatest;
  high = (high < -1 ? -1 : high > 2 ? 2 : high) * (double)greatest;
  *first = bias - (int64_t)((double)bias - low + fabs(low) * 0x1p-23 + 0.6);
  *last = (int64_t)((double)bias + high + fabs(high) * 0x1p-23 + 0.6) - bias;
}
