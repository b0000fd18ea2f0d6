// The latitude that a device and its build options give to floating point.
#pragma once

#include "oracles/support/model/profile.h"

typedef struct {
  FloatSupport half, single, twice; // -cl-denorms-are-zero takes their subnormals away.
  bool embedded;
  bool exact_divide_sqrt; // -cl-fp32-correctly-rounded-divide-sqrt
  bool mad_enable;        // -cl-mad-enable, and the options that imply it
  bool no_signed_zeros;   // -cl-no-signed-zeros, likewise
  bool finite_only;       // -cl-finite-math-only, likewise
  bool unsafe;            // -cl-unsafe-math-optimizations, likewise
  // Unsafe maths before OpenCL C 2.0, for which "Relative Error as ULPs" defines no accuracy.
  bool unbounded;
} FloatMode;

static inline FloatSupport float_mode_support(const FloatMode *mode, Scalar scalar) {
  return scalar == SCALAR_HALF ? mode->half : scalar == SCALAR_FLOAT ? mode->single : mode->twice;
}

// The mode in which vload_half and vstore_half convert. They need no half arithmetic, and only the
// embedded profile may flush their subnormals.
static inline FloatMode float_mode_for_half_storage(FloatMode mode) {
  mode.half = (FloatSupport){!mode.embedded, true, mode.single.round_to_nearest};
  return mode;
}
