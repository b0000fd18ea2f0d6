// What a device must offer to be given a module: SPIR-V Environment, "Required Capabilities" and
// "OpenCL Extensions".
#include "oracles/compiler/spirv/reader.h"

#include "oracles/compiler/llvm/version.h"

#define NEEDS(capability, extension) {SpvCapability##capability, extension}

// Those that the oracle knows. With NULL, every device has it, or its instructions say what they
// need, or it comes with an extension of SPIR-V that changes no result.
static const struct {
  SpvCapability capability;
  const char *extension;
} capabilities[] = {
    NEEDS(Addresses, NULL),
    NEEDS(Linkage, NULL),
    NEEDS(Kernel, NULL),
    NEEDS(Vector16, NULL),
    NEEDS(Float16Buffer, NULL),
    NEEDS(Int8, NULL),
    NEEDS(Int16, NULL),
    NEEDS(Groups, NULL),
    NEEDS(OptNoneINTEL, NULL),
    NEEDS(UnstructuredLoopControlsINTEL, NULL),
    NEEDS(Int64, "__opencl_c_int64"),
    NEEDS(Float16, "cl_khr_fp16"),
    NEEDS(Float64, "cl_khr_fp64"),
    NEEDS(Int64Atomics, "cl_khr_int64_extended_atomics"),
    NEEDS(ImageBasic, "__opencl_c_images"),
    NEEDS(LiteralSampler, "__opencl_c_images"),
    NEEDS(Sampled1D, "__opencl_c_images"),
    NEEDS(Image1D, "__opencl_c_images"),
    NEEDS(SampledBuffer, "__opencl_c_images"),
    NEEDS(ImageBuffer, "__opencl_c_images"),
    NEEDS(ImageReadWrite, "__opencl_c_read_write_images"),
    NEEDS(GenericPointer, "__opencl_c_generic_address_space"),
    NEEDS(Pipes, "__opencl_c_pipes"),
    NEEDS(DeviceEnqueue, "__opencl_c_device_enqueue"),
    NEEDS(SubgroupDispatch, "__opencl_c_subgroups"),
    NEEDS(GroupNonUniform, "__opencl_c_subgroups"),
    NEEDS(GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"),
    NEEDS(GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"),
    NEEDS(GroupNonUniformBallot, "cl_khr_subgroup_ballot"),
    NEEDS(GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"),
    NEEDS(GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"),
    NEEDS(GroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"),
    NEEDS(GroupNonUniformRotateKHR, "cl_khr_subgroup_rotate"),
    NEEDS(GroupUniformArithmeticKHR, "cl_khr_work_group_uniform_arithmetic"),
    NEEDS(SubgroupShuffleINTEL, "cl_intel_spirv_subgroups"),
    NEEDS(SubgroupBufferBlockIOINTEL, "cl_intel_spirv_subgroups"),
    NEEDS(SubgroupImageBlockIOINTEL, "cl_intel_spirv_subgroups"),
    NEEDS(DotProductKHR, "cl_khr_integer_dot_product"),
    NEEDS(DotProductInput4x8BitKHR, "__opencl_c_integer_dot_product_input_4x8bit"),
    NEEDS(DotProductInput4x8BitPackedKHR, "__opencl_c_integer_dot_product_input_4x8bit_packed"),
    NEEDS(BitInstructions, "cl_khr_extended_bit_ops"),
    NEEDS(ExpectAssumeKHR, "cl_khr_expect_assume"),
    NEEDS(AtomicFloat16AddEXT, "__opencl_c_ext_fp16_global_atomic_add"),
    NEEDS(AtomicFloat32AddEXT, "cl_ext_float_atomics"),
    NEEDS(AtomicFloat64AddEXT, "cl_ext_float_atomics"),
    NEEDS(AtomicFloat16MinMaxEXT, "__opencl_c_ext_fp16_global_atomic_min_max"),
    NEEDS(AtomicFloat32MinMaxEXT, "cl_ext_float_atomics"),
    NEEDS(AtomicFloat64MinMaxEXT, "cl_ext_float_atomics"),
};

// The extensions of SPIR-V that a device has if it has their capabilities, or this one of OpenCL.
static const char *const extensions[][2] = {
    {"SPV_KHR_no_integer_wrap_decoration", "cl_khr_spirv_no_integer_wrap_decoration"},
    {"SPV_KHR_linkonce_odr", "cl_khr_spirv_linkonce_odr"},
    {"SPV_KHR_bit_instructions", NULL},
    {"SPV_KHR_expect_assume", NULL},
    {"SPV_KHR_integer_dot_product", NULL},
    {"SPV_KHR_subgroup_rotate", NULL},
    {"SPV_KHR_uniform_group_instructions", NULL},
    {"SPV_INTEL_subgroups", NULL}};

// With no driver, there is no device to lack anything.
static void miss(Reader *reader, const char *what) {
  if (!reader->translation->lacking && reader->profile != profile_reference())
    reader->translation->lacking = what;
}

void require_of_device(Reader *reader, const char *extension) {
  const Profile *profile = reader->profile;
  Profile core = {.extensions = profile->opencl_version >= 310       ? CORE_IN_310
                                : profile->opencl_version / 100 == 2 ? version_core_features(200)
                                                                     : ""};
  if (extension && !profile_has(profile, extension) && !profile_has(&core, extension))
    miss(reader, extension);
}

void require_capability(Reader *reader) {
  for (size_t i = 0; i < COUNT_OF(capabilities); i++)
    if (capabilities[i].capability == word(reader, 1)) {
      require_of_device(reader, capabilities[i].extension);
      return;
    }
  const char *name = reader->line_text + strspn(reader->line_text, " ");
  name += strcspn(name, " \n");
  reader->module_lacks = TEXT(reader, "the capability%.*s", (int)strcspn(name, "\n"), name);
  reader->translation->doubtful = reader->module_lacks;
}

void require_extension(Reader *reader) {
  const char *name = string_at(reader, reader->instruction, 1);
  for (size_t i = 0; i < COUNT_OF(extensions); i++)
    if (!strcmp(extensions[i][0], name)) {
      require_of_device(reader, extensions[i][1]);
      return;
    }
  reader->translation->doubtful = text_printable(name, reader->arena);
}

// The version is named before anything else that the device lacks.
void require_version(Reader *reader) {
  const Profile *profile = reader->profile;
  unsigned minor = module_minor_version(&reader->module);
  if (reader->module.specializations.count && profile->opencl_version < 220)
    miss(reader, "specialization constants");
  if (profile->address_bits != reader->pointer_bits)
    miss(reader, TEXT(reader, "pointers of %u bits", reader->pointer_bits));
  if (minor < 32 && profile->spirv_versions >> minor & 1)
    return;
  reader->translation->lacking = NULL;
  miss(reader, profile->spirv_versions ? TEXT(reader, "SPIR-V 1.%u", minor) : "SPIR-V");
}
