// Between the stored channels of a pixel and the colour that a kernel sees.
#pragma once

#include "oracles/semantics/image/sampling.h"

#include <math.h>

// What the conversions need of an access, looked up once.
typedef struct {
  const FloatMode *mode;
  Scalar stored, colour;
  const char *colours; // As image_channel_colours gives them.
  size_t channel_count;
  bool normalised, srgb;
  double step; // What 1 stands for in a normalised channel; otherwise 0.
} PixelFormat;

// False if the function's type of colour does not go with the image's format.
bool pixel_format_of(const ImageAccess *access, PixelFormat *format);
// With no `channels`, the border colour.
void pixel_decode(const PixelFormat *format, const Value *channels, Value colour[4]);
void pixel_encode(const PixelFormat *format, const Value colour[4], Value channels[4]);
double pixel_srgb_to_linear(double c);
// The components of a colour that a channel is: from `first` up to, but without, `end`.
void pixel_components(char letter, size_t *first, size_t *end);

// The ends, as bits, of the floats that a normalised channel may be read as in the full profile.
// Within 1.5 ULPs of the quotient, which is never close to a power of two, lie three floats: the
// nearest and its neighbours. 0, 1 and -1 are exact.
static inline void pixel_unscale(int32_t channel, float greatest, uint32_t *low, uint32_t *high) {
  float quotient = (float)(channel + ((float)channel < -greatest)) / greatest;
  uint32_t nearest;
  memcpy(&nearest, &quotient, sizeof nearest);
  uint32_t is_inner = (nearest & INT32_MAX) - 1 < 0x3f7fffff;
  uint32_t step = nearest >> 31 ? -is_inner : is_inner;
  *low = nearest - step;
  *high = nearest + step;
}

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
