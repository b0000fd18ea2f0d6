// What read_image and write_image compute. The machine owns the pixels, and checks their races.
#pragma once

#include "oracles/semantics/numeric/float_mode.h"
#include "oracles/support/model/expectation.h"

typedef struct {
  const ImageShape *shape;
  const FloatMode *mode;
  bool has_sampler;
  uint32_t sampler;
  Scalar coordinate; // SCALAR_INT or SCALAR_FLOAT.
  Scalar colour; // SCALAR_FLOAT, SCALAR_HALF, SCALAR_INT or SCALAR_UINT, by the function's name.
  // Gives the stored channels of the pixel with this index.
  void (*fetch)(void *context, size_t pixel, Value *channels);
  void *context;
} ImageAccess;

// Both take as many `coordinates` as the kind of image has, the layer last. They return FAULT_NONE,
// or the fault with a constant phrase in `why`. A depth image uses the first of the four colours.
FaultKind image_read(const ImageAccess *access, const Value *coordinates, Value colour[4],
                     const char **why);
// Computes the pixel to store to, and its channels.
FaultKind image_write(const ImageAccess *access, const Value *coordinates, const Value colour[4],
                      size_t *pixel, Value channels[4], const char **why);
