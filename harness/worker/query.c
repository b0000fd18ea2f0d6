// The capture layer links this file too, and forwards each OpenCL function that it calls: see
// harness/layer/dispatch.c.
#include "harness/worker/query.h"

#include "harness/worker/json_out.h"
#include "oracles/support/base/size.h"

#include <CL/cl_ext.h>
#include <inttypes.h>

enum { MOST_NAMES = 256, MOST_FORMATS = 1024 };

// For a number of any width, on a little-endian host.
int64_t query_number(cl_device_id device, cl_device_info name) {
  size_t size = 0;
  cl_ulong value = 0;
  if (!clGetDeviceInfo(device, name, 0, NULL, &size) && size <= sizeof value)
    clGetDeviceInfo(device, name, size, &value, NULL);
  return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

cl_platform_id query_platform(cl_device_id device) {
  cl_platform_id platform = NULL;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  return platform;
}

unsigned query_sub_group_size(cl_device_id device, cl_kernel kernel, const NDRange *range) {
  // The core function is from OpenCL 2.1, and an earlier driver has no entry for it.
  __typeof__(&clGetKernelSubGroupInfo) ask = clGetKernelSubGroupInfo;
  if (!query_number(device, CL_DEVICE_MAX_NUM_SUB_GROUPS))
    ask = clGetExtensionFunctionAddressForPlatform(query_platform(device),
                                                   "clGetKernelSubGroupInfoKHR");
  size_t size = 0;
  if (!ask || ask(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                  range->dimensions * sizeof(size_t), range->local, sizeof size, &size, NULL))
    return 0;
  return (unsigned)size;
}

// Each member but the last ends with a comma.
static void write_text(FILE *out, const char *key, char *text) {
  for (size_t end = strlen(text); end && text[end - 1] == ' ';)
    text[--end] = '\0';
  fprintf(out, "\"%s\":", key);
  json_out_text(out, text + strspn(text, " "));
  fputc(',', out);
}

static void write_device_text(FILE *out, const char *key, cl_device_id device,
                              cl_device_info name) {
  char text[32768] = "";
  clGetDeviceInfo(device, name, sizeof text - 1, text, NULL);
  write_text(out, key, text);
}

static void write_platform_text(FILE *out, const char *key, cl_device_id device,
                                cl_platform_info name) {
  char text[1024] = "";
  clGetPlatformInfo(query_platform(device), name, sizeof text - 1, text, NULL);
  write_text(out, key, text);
}

// [[name, version as 120], ...]
static void write_versioned_names(FILE *out, const char *key, cl_device_id device,
                                  cl_device_info name) {
  cl_name_version names[MOST_NAMES];
  size_t size = 0;
  if (clGetDeviceInfo(device, name, sizeof names, names, &size))
    size = 0;
  fprintf(out, "\"%s\":[", key);
  for (size_t i = 0; i < size / sizeof *names; i++) {
    fputs(i ? ",[" : "[", out);
    json_out_text(out, names[i].name);
    fprintf(out, ",%u]",
            CL_VERSION_MAJOR(names[i].version) * 100 + CL_VERSION_MINOR(names[i].version) * 10);
  }
  fputs("],", out);
}

// As CL_MAKE_VERSION; 0 if the device does not say.
static int64_t extension_version(cl_device_id device, const char *extension) {
  cl_name_version names[MOST_NAMES];
  size_t size = 0;
  if (!clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof names, names, &size))
    for (size_t i = 0; i < size / sizeof *names; i++)
      if (!strncmp(names[i].name, extension, sizeof names[i].name))
        return names[i].version;
  return 0;
}

// [[kind, whether to write, order, type], ...]
static void write_image_formats(FILE *out, cl_device_id device, cl_context context) {
  const char *comma = "";
  fputs("\"image_formats\":[", out);
  for (int kind = 0; kind < IMAGE_KIND_COUNT && query_number(device, CL_DEVICE_IMAGE_SUPPORT);
       kind++)
    for (int to_write = 0; to_write < 2; to_write++) {
      cl_image_format formats[MOST_FORMATS];
      cl_uint count = 0;
      if (clGetSupportedImageFormats(context, to_write ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                                     image_object_type((ImageKind)kind), MOST_FORMATS, formats,
                                     &count))
        continue;
      for (cl_uint i = 0; i < count && i < MOST_FORMATS; i++, comma = ",")
        fprintf(out, "%s[%d,%d,%u,%u]", comma, kind, to_write, formats[i].image_channel_order,
                formats[i].image_channel_data_type);
    }
  fputs("],", out);
}

static const struct {
  const char *key;
  cl_device_info name;
  bool is_text;
} properties[] = {
    {"device", CL_DEVICE_NAME, true},
    {"device_version", CL_DEVICE_VERSION, true},
    {"driver", CL_DRIVER_VERSION, true},
    {"c_version", CL_DEVICE_OPENCL_C_VERSION, true},
    {"profile", CL_DEVICE_PROFILE, true},
    {"extensions", CL_DEVICE_EXTENSIONS, true},
    {"il_version", CL_DEVICE_IL_VERSION, true},
    {"compiler", CL_DEVICE_COMPILER_AVAILABLE, false},
    {"little_endian", CL_DEVICE_ENDIAN_LITTLE, false},
    {"address_bits", CL_DEVICE_ADDRESS_BITS, false},
    {"images", CL_DEVICE_IMAGE_SUPPORT, false},
    {"ragged_groups", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, false},
    {"half", CL_DEVICE_HALF_FP_CONFIG, false},
    {"single", CL_DEVICE_SINGLE_FP_CONFIG, false},
    {"double", CL_DEVICE_DOUBLE_FP_CONFIG, false},
    {"max_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE, false},
    {"local_bytes", CL_DEVICE_LOCAL_MEM_SIZE, false},
    {"constant_bytes", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, false},
    {"max_buffer_bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE, false},
    {"max_parameter_bytes", CL_DEVICE_MAX_PARAMETER_SIZE, false},
    {"max_constant_arguments", CL_DEVICE_MAX_CONSTANT_ARGS, false},
    {"alignment_bits", CL_DEVICE_MEM_BASE_ADDR_ALIGN, false},
    {"linker", CL_DEVICE_LINKER_AVAILABLE, false},
    {"queue_properties", CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, false},
    {"execution", CL_DEVICE_EXECUTION_CAPABILITIES, false},
    {"svm", CL_DEVICE_SVM_CAPABILITIES, false},
    // Not every version of the headers has the names of cl_khr_command_buffer.
    {"command_buffer_capabilities", 0x12A9, false},
    {"command_buffer_needs", 0x12AA, false},
};

void query_description(FILE *out, cl_device_id device, cl_context context, const char *error) {
  fputc('{', out);
  if (error) {
    fputs("\"error\":", out);
    json_out_text(out, error);
    fputc(',', out);
  }
  write_platform_text(out, "platform", device, CL_PLATFORM_NAME);
  write_platform_text(out, "platform_version", device, CL_PLATFORM_VERSION);
  write_versioned_names(out, "c_versions", device, CL_DEVICE_OPENCL_C_ALL_VERSIONS);
  write_versioned_names(out, "features", device, CL_DEVICE_OPENCL_C_FEATURES);
  size_t sizes[16] = {0};
  clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
  fprintf(out, "\"max_item_sizes\":[%zu,%zu,%zu],", size_min(sizes[0], SIZE_MAX / 2),
          size_min(sizes[1], SIZE_MAX / 2), size_min(sizes[2], SIZE_MAX / 2));
  for (size_t i = 0; i < COUNT_OF(properties); i++)
    if (properties[i].is_text)
      write_device_text(out, properties[i].key, device, properties[i].name);
    else
      fprintf(out, "\"%s\":%" PRId64 ",", properties[i].key,
              query_number(device, properties[i].name));
  if (context)
    write_image_formats(out, device, context);
  fprintf(out, "\"command_buffer_version\":%" PRId64 "}",
          extension_version(device, "cl_khr_command_buffer"));
}
