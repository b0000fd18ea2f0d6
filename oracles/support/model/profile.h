// What a device promises, as far as that changes a program's meaning or limits a case.
#pragma once

#include "oracles/support/model/case.h"

typedef struct {
  bool subnormals;       // CL_FP_DENORM
  bool infinities;       // CL_FP_INF_NAN
  bool round_to_nearest; // Otherwise towards zero, as half and the embedded profile may.
} FloatSupport;

typedef struct {
  unsigned opencl_version; // __OPENCL_VERSION__: 120, 300, ...
  unsigned c_version;      // The language without -cl-std: 100, 110 or 120.
  unsigned max_c_version;  // The highest of c_versions, but at most 300.
  uint64_t c_versions;     // The C_VERSION_BIT of each that -cl-std may name.
  const char *extensions;  // Extensions and __opencl_c_ features, separated by spaces.
  const char *macros;      // More -D and -U options that the driver is known to add, or "".
  unsigned spirv_versions; // Bit N is set if it takes SPIR-V 1.N.
  unsigned address_bits;
  bool embedded, images, ragged_groups;
  bool fast_fma;          // FP_FAST_FMAF
  bool exact_divide_sqrt; // CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
  FloatSupport half, single, twice;

  size_t max_group_size, max_item_sizes[3];
  size_t local_bytes, constant_bytes, max_buffer_bytes, max_parameter_bytes;
  unsigned max_constant_arguments;
  // The formats that the device offers for each kind of image, to read and to write.
  struct {
    const ImageFormat *formats;
    size_t count;
  } image_formats[IMAGE_KIND_COUNT][2];
} Profile;

// For a version below 640.
#define C_VERSION_BIT(version) ((uint64_t)1 << (version) / 10)
#define C_VERSIONS_UP_TO(version) (2 * C_VERSION_BIT(version) - 1)

// The extensions whose functions became a part of OpenCL C 3.1.
#define CORE_IN_310                                                                                \
  "cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_subgroup_extended_types "             \
  "cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative"

// A full-profile device with every feature that the oracle knows, for runs with no driver.
const Profile *profile_reference(void);
bool profile_has(const Profile *profile, const char *extension);
// Whether the case is within the device's limits. If not, `why` names the limit.
bool profile_admits(const Profile *profile, const Signature *signature, const Case *input,
                    Error *why);
