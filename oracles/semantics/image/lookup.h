// A read of an image, between placing its coordinates and filtering its texels.
#pragma once

#include "oracles/semantics/image/pixel.h"

enum { MAX_TAPS = 4 }; // A read that may touch more texels along one axis is unknown.

typedef struct {
  int64_t size;
  uint32_t addressing;
  bool linear;
  double low, high;    // Positions in texels. With `linear`, from the centre of texel 0.
  int64_t first, last; // The texels that may contribute, before addressing.
} Axis;

typedef struct {
  const ImageAccess *access;
  const uint8_t *bytes; // If set, the pixels: they are all exact, and need no fetch.
  PixelFormat format;
  Axis axes[IMAGE_MAX_AXES]; // An array's layer is the last.
  unsigned axis_count, filtered_axes;
} Lookup;

// The two halves of image_read: what holds for every work-item, and the rest.
FaultKind lookup_prepare(Lookup *lookup, const ImageAccess *access, const char **why);
FaultKind lookup_read(Lookup *lookup, const Value *coordinates, Value colour[4], const char **why);

// The linear filter, once the axes are placed. False if it meets an infinity or a NaN.
bool lookup_filter(const Lookup *lookup, Value colour[4]);

// The texel that `index` stands for, or -1 if it is outside.
static inline int64_t axis_address(const Axis *axis, int64_t index) {
  int64_t size = axis->size;
  if (index >= 0 && index < size)
    return index;
  switch (axis->addressing) {
  case SAMPLER_CLAMP_TO_EDGE: return index < 0 ? 0 : size - 1;
  case SAMPLER_REPEAT: return (index % size + size) % size;
  case SAMPLER_MIRRORED_REPEAT:
    index = (index % (2 * size) + 2 * size) % (2 * size);
    return index < size ? index : 2 * size - 1 - index;
  default: return -1;
  }
}

static inline void lookup_fetch(const Lookup *lookup, size_t pixel, Value channels[4]) {
  const PixelFormat *format = &lookup->format;
  size_t size = scalar_size(format->stored);
  if (!lookup->bytes)
    lookup->access->fetch(lookup->access->context, pixel, channels);
  for (size_t i = 0; lookup->bytes && i < format->channel_count; i++)
    channels[i] = value_exact(
        scalar_load(format->stored, lookup->bytes + (pixel * format->channel_count + i) * size));
}
