// The reference device, and the limits that decide whether a device must be able to run a case.
#include "oracles/support/model/profile.h"

#include <CL/cl.h>
#include <string.h>

#define EVERY_TYPE(order)                                                                          \
  {order, CL_UNORM_INT8}, {order, CL_UNORM_INT16}, {order, CL_SNORM_INT8},                         \
      {order, CL_SNORM_INT16}, {order, CL_SIGNED_INT8}, {order, CL_SIGNED_INT16},                  \
      {order, CL_SIGNED_INT32}, {order, CL_UNSIGNED_INT8}, {order, CL_UNSIGNED_INT16},             \
      {order, CL_UNSIGNED_INT32}, {order, CL_HALF_FLOAT}, {                                        \
    order, CL_FLOAT                                                                                \
  }

// The formats that OpenCL 2.0 requires, but for depth and sRGB.
static const ImageFormat reference_formats[] = {
    EVERY_TYPE(CL_R), EVERY_TYPE(CL_RG), EVERY_TYPE(CL_RGBA), {CL_BGRA, CL_UNORM_INT8}};

#define FORMATS {reference_formats, COUNT_OF(reference_formats)}

#define ATOMICS_IN(prefix) prefix "_atomic_add" prefix "_atomic_min_max"
#define FLOAT_ATOMICS(bits)                                                                        \
  ATOMICS_IN(" __opencl_c_ext_fp" bits "_global") ATOMICS_IN(" __opencl_c_ext_fp" bits "_local")

static const Profile reference = {
    .opencl_version = 300,
    .c_version = 120,
    .max_c_version = 300,
    .c_versions = C_VERSIONS_UP_TO(310),
    .extensions = "cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_3d_image_writes "
                  "cl_khr_depth_images cl_khr_global_int32_base_atomics "
                  "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                  "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
                  "cl_khr_int64_extended_atomics cl_khr_extended_async_copies cl_khr_subgroups "
                  "cl_intel_required_subgroup_size __opencl_c_3d_image_writes "
                  "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
                  "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices "
                  "__opencl_c_device_enqueue __opencl_c_generic_address_space __opencl_c_fp64 "
                  "__opencl_c_images __opencl_c_int64 __opencl_c_pipes "
                  "__opencl_c_program_scope_global_variables __opencl_c_read_write_images "
                  "__opencl_c_work_group_collective_functions " CORE_IN_310 " "
                  "__opencl_c_subgroups __opencl_c_integer_dot_product_input_4x8bit_packed "
                  "__opencl_c_integer_dot_product_input_4x8bit cl_khr_subgroup_ballot "
                  "cl_khr_subgroup_clustered_reduce cl_khr_subgroup_non_uniform_arithmetic "
                  "cl_khr_subgroup_non_uniform_vote cl_intel_subgroups cl_intel_subgroups_char "
                  "cl_intel_subgroups_short cl_intel_subgroups_long cl_intel_spirv_subgroups "
                  "cl_intel_subgroup_local_block_io "
                  "cl_ext_float_atomics" FLOAT_ATOMICS("16") FLOAT_ATOMICS("32")
                      FLOAT_ATOMICS("64") " __opencl_c_ext_fp16_global_atomic_load_store "
                                          "__opencl_c_ext_fp16_local_atomic_load_store",
    .macros = "",
    .address_bits = 64,
    .images = true,
    .ragged_groups = true,
    .exact_divide_sqrt = true,
    .half = {true, true, true},
    .single = {true, true, true},
    .twice = {true, true, true},
    .max_group_size = 4096,
    .max_item_sizes = {4096, 4096, 4096},
    .local_bytes = 1 << 20,
    .constant_bytes = 1 << 20,
    .max_buffer_bytes = 1 << 30,
    .max_parameter_bytes = 4096,
    .max_constant_arguments = 64,
    .image_formats = {{FORMATS, FORMATS},
                      {FORMATS, FORMATS},
                      {FORMATS, FORMATS},
                      {FORMATS, FORMATS},
                      {FORMATS, FORMATS},
                      {FORMATS, FORMATS}},
};

const Profile *profile_reference(void) {
  return &reference;
}

bool profile_has(const Profile *profile, const char *extension) {
  size_t length = strlen(extension);
  const char *all = profile->extensions;
  for (const char *at = all; length && (at = strstr(at, extension)); at += length)
    if ((at == all || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}

static bool within(size_t needed, size_t limit, const char *what, Error *why) {
  return needed <= limit ||
         error_set(why, "needs %zu %s, and the device allows %zu", needed, what, limit);
}

static bool admits_range(const Profile *profile, const NDRange *range, Error *why) {
  for (unsigned d = 0; d < range->dimensions; d++) {
    if (profile->address_bits == 32 &&
        !within(range->global[d] + range->offset[d], UINT32_MAX, "global ids", why))
      return false;
    if (!range->local[0])
      continue;
    if (!within(range->local[d], profile->max_item_sizes[d], "work-items along a group", why))
      return false;
    if (range->global[d] % range->local[d] && !profile->ragged_groups)
      return error_set(why, "needs non-uniform work-groups");
  }
  return within(range->local[0] * range->local[1] * range->local[2], profile->max_group_size,
                "work-items in a group", why);
}

static bool offers_format(const Profile *profile, const ImageShape *image, bool to_write) {
  const ImageFormat *formats = profile->image_formats[image->kind][to_write].formats;
  for (size_t i = 0; i < profile->image_formats[image->kind][to_write].count; i++)
    if (formats[i].order == image->format.order && formats[i].type == image->format.type)
      return true;
  return false;
}

static bool admits_argument(const Profile *profile, const Parameter *parameter,
                            const Argument *argument, size_t size, Error *why) {
  switch (argument->kind) {
  case ARGUMENT_GLOBAL: return within(size, profile->max_buffer_bytes, "bytes in a buffer", why);
  case ARGUMENT_CONSTANT:
    return within(size, profile->constant_bytes, "bytes in a constant buffer", why);
  case ARGUMENT_LOCAL:
    return size || profile->c_versions & C_VERSION_BIT(310) ||
           error_set(why, "needs OpenCL 3.1 for a local argument of no bytes");
  case ARGUMENT_SAMPLER: return profile->images || error_set(why, "needs images");
  case ARGUMENT_IMAGE:
    if (!profile->images)
      return error_set(why, "needs images");
    if ((parameter->image_readable && !offers_format(profile, &argument->image, false)) ||
        (parameter->image_writable && !offers_format(profile, &argument->image, true)))
      return error_set(why, "needs an image format for %s that the device lacks", parameter->name);
    return within(size, profile->max_buffer_bytes, "bytes in an image", why);
  default: return true;
  }
}

bool profile_admits(const Profile *profile, const Signature *signature, const Case *input,
                    Error *why) {
  size_t local_bytes = signature->local_bytes, parameter_bytes = 0, constants = 0;
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    size_t size = input->arguments[argument->is_alias ? argument->alias_of : i].size;
    if (!admits_argument(profile, &signature->parameters[i], argument, size, why))
      return false;
    parameter_bytes += argument->kind == ARGUMENT_VALUE ? size : profile->address_bits / 8;
    local_bytes += argument->kind == ARGUMENT_LOCAL ? size : 0;
    constants += argument->kind == ARGUMENT_CONSTANT;
  }
  return admits_range(profile, &input->range, why) &&
         within(local_bytes, profile->local_bytes, "bytes of local memory", why) &&
         within(parameter_bytes, profile->max_parameter_bytes, "bytes of arguments", why) &&
         within(constants, profile->max_constant_arguments, "constant arguments", why);
}
