// Asks the driver about its devices. A query that a device does not know gives zeroes.
#include "harness/worker/device.h"

#include "oracles/support/base/text.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, MOST_NAMES = 256, MOST_FORMATS = 1024 };

#define ERROR(name) {#name, name}
static const struct {
  const char *name;
  cl_int code;
} errors[] = {
    ERROR(CL_DEVICE_NOT_AVAILABLE),
    ERROR(CL_COMPILER_NOT_AVAILABLE),
    ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    ERROR(CL_OUT_OF_RESOURCES),
    ERROR(CL_OUT_OF_HOST_MEMORY),
    ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    ERROR(CL_INVALID_IMAGE_SIZE),
    ERROR(CL_INVALID_BUILD_OPTIONS),
    ERROR(CL_BUILD_PROGRAM_FAILURE),
    ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    ERROR(CL_INVALID_VALUE),
    ERROR(CL_INVALID_DEVICE),
    ERROR(CL_INVALID_CONTEXT),
    ERROR(CL_INVALID_COMMAND_QUEUE),
    ERROR(CL_INVALID_MEM_OBJECT),
    ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    ERROR(CL_INVALID_SAMPLER),
    ERROR(CL_INVALID_BINARY),
    ERROR(CL_INVALID_PROGRAM),
    ERROR(CL_INVALID_PROGRAM_EXECUTABLE),
    ERROR(CL_INVALID_KERNEL_NAME),
    ERROR(CL_INVALID_KERNEL_DEFINITION),
    ERROR(CL_INVALID_KERNEL),
    ERROR(CL_INVALID_ARG_INDEX),
    ERROR(CL_INVALID_ARG_VALUE),
    ERROR(CL_INVALID_ARG_SIZE),
    ERROR(CL_INVALID_KERNEL_ARGS),
    ERROR(CL_INVALID_WORK_DIMENSION),
    ERROR(CL_INVALID_WORK_GROUP_SIZE),
    ERROR(CL_INVALID_WORK_ITEM_SIZE),
    ERROR(CL_INVALID_GLOBAL_OFFSET),
    ERROR(CL_INVALID_EVENT),
    ERROR(CL_INVALID_OPERATION),
    ERROR(CL_INVALID_BUFFER_SIZE),
    ERROR(CL_INVALID_GLOBAL_WORK_SIZE),
    ERROR(CL_INVALID_IMAGE_DESCRIPTOR),
};

bool call_succeeded(Status *status, const char *call, cl_int code) {
  if (code == CL_SUCCESS || status->code)
    return code == CL_SUCCESS;
  *status = (Status){.code = code};
  snprintf(status->message, sizeof status->message, "%s gave error %d", call, code);
  for (size_t i = 0; i < COUNT_OF(errors); i++)
    if (errors[i].code == code)
      snprintf(status->message, sizeof status->message, "%s gave %s", call, errors[i].name);
  return false;
}

static unsigned list_devices(cl_device_id devices[MOST_DEVICES], cl_uint *platform_count) {
  cl_platform_id platforms[MOST_PLATFORMS];
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, platform_count))
    *platform_count = 0;
  unsigned count = 0;
  for (unsigned i = 0; i < *platform_count && i < MOST_PLATFORMS && count < MOST_DEVICES; i++) {
    cl_uint more = 0;
    if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count,
                        &more))
      count += more;
  }
  return count < MOST_DEVICES ? count : MOST_DEVICES;
}

// For a number of any width, on a little-endian host.
static json_int_t number(cl_device_id device, cl_device_info name) {
  size_t size = 0;
  cl_ulong value = 0;
  if (!clGetDeviceInfo(device, name, 0, NULL, &size) && size <= sizeof value)
    clGetDeviceInfo(device, name, size, &value, NULL);
  return value > INT64_MAX ? INT64_MAX : (json_int_t)value;
}

static cl_platform_id platform_of(cl_device_id device) {
  cl_platform_id platform = NULL;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  return platform;
}

static cl_context create_context(cl_device_id device, cl_int *code) {
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)platform_of(device), 0};
  return clCreateContext(properties, 1, &device, NULL, NULL, code);
}

bool device_open(unsigned index, Device *device, Status *status) {
  cl_device_id devices[MOST_DEVICES];
  cl_uint platform_count;
  if (index >= list_devices(devices, &platform_count)) {
    *status = (Status){.code = CL_DEVICE_NOT_FOUND, .message = "the device is no longer there"};
    return false;
  }
  cl_int code;
  device->id = devices[index];
  device->alignment = (size_t)number(device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  device->local_bytes = (cl_ulong)number(device->id, CL_DEVICE_LOCAL_MEM_SIZE);
  device->context = create_context(device->id, &code);
  if (!call_succeeded(status, "clCreateContext", code))
    return false;
  device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
  return call_succeeded(status, "clCreateCommandQueue", code);
}

size_t device_largest_group(const Device *device, cl_kernel kernel) {
  size_t size = SIZE_MAX;
  clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL);
  return size;
}

unsigned device_sub_group_size(const Device *device, cl_kernel kernel, const NDRange *range) {
  // The core function is from OpenCL 2.1, and an earlier driver has no entry for it.
  __typeof__(&clGetKernelSubGroupInfo) ask = clGetKernelSubGroupInfo;
  if (!number(device->id, CL_DEVICE_MAX_NUM_SUB_GROUPS))
    ask = clGetExtensionFunctionAddressForPlatform(platform_of(device->id),
                                                   "clGetKernelSubGroupInfoKHR");
  size_t size = 0;
  if (!ask || ask(kernel, device->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                  range->dimensions * sizeof(size_t), range->local, sizeof size, &size, NULL))
    return 0;
  return (unsigned)size;
}

static json_t *trimmed(char *text) {
  for (size_t end = strlen(text); end && text[end - 1] == ' ';)
    text[--end] = '\0';
  return text_to_json(text + strspn(text, " "));
}

static json_t *device_text(cl_device_id device, cl_device_info name) {
  char text[32768] = "";
  clGetDeviceInfo(device, name, sizeof text - 1, text, NULL);
  return trimmed(text);
}

static json_t *platform_text(cl_device_id device, cl_platform_info name) {
  char text[1024] = "";
  clGetPlatformInfo(platform_of(device), name, sizeof text - 1, text, NULL);
  return trimmed(text);
}

// [[name, version as 120], ...]
static json_t *versioned_names(cl_device_id device, cl_device_info name) {
  cl_name_version names[MOST_NAMES];
  size_t size = 0;
  json_t *list = json_array();
  if (clGetDeviceInfo(device, name, sizeof names, names, &size))
    return list;
  for (size_t i = 0; i < size / sizeof *names; i++)
    json_array_append_new(list, json_pack("[oi]", text_to_json(names[i].name),
                                          CL_VERSION_MAJOR(names[i].version) * 100 +
                                              CL_VERSION_MINOR(names[i].version) * 10));
  return list;
}

// [[kind, whether to write, order, type], ...]
static json_t *image_formats(cl_device_id device, cl_context context) {
  json_t *list = json_array();
  for (int kind = 0; kind < IMAGE_KIND_COUNT && number(device, CL_DEVICE_IMAGE_SUPPORT); kind++)
    for (int to_write = 0; to_write < 2; to_write++) {
      cl_image_format formats[MOST_FORMATS];
      cl_uint count = 0;
      if (clGetSupportedImageFormats(context, to_write ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                                     image_object_type((ImageKind)kind), MOST_FORMATS, formats,
                                     &count))
        continue;
      for (cl_uint i = 0; i < count && i < MOST_FORMATS; i++)
        json_array_append_new(list,
                              json_pack("[iiii]", kind, to_write, formats[i].image_channel_order,
                                        formats[i].image_channel_data_type));
    }
  return list;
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
};

static json_t *describe(cl_device_id device) {
  size_t sizes[16] = {0};
  clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
  json_t *about =
      json_pack("{so so so so s[III]}", "platform", platform_text(device, CL_PLATFORM_NAME),
                "platform_version", platform_text(device, CL_PLATFORM_VERSION), "c_versions",
                versioned_names(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS), "features",
                versioned_names(device, CL_DEVICE_OPENCL_C_FEATURES), "max_item_sizes",
                (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
  for (size_t i = 0; i < COUNT_OF(properties); i++)
    json_object_set_new(about, properties[i].key,
                        properties[i].is_text ? device_text(device, properties[i].name)
                                              : json_integer(number(device, properties[i].name)));
  cl_int code;
  Status status = {0};
  cl_context context = create_context(device, &code);
  if (call_succeeded(&status, "clCreateContext", code))
    json_object_set_new(about, "image_formats", image_formats(device, context));
  else
    json_object_set_new(about, "error", json_string(status.message));
  return about;
}

json_t *devices_describe(const char *library) {
  cl_device_id devices[MOST_DEVICES];
  cl_uint platform_count;
  unsigned count = list_devices(devices, &platform_count);
  if (!platform_count) {
    // The loader keeps its reasons to itself.
    void *handle = dlopen(library, RTLD_LAZY);
    if (!handle)
      return json_pack("{so}", "error", text_to_json(dlerror()));
    if (!dlsym(handle, "clGetExtensionFunctionAddress"))
      return json_pack("{ss}", "error", "the library is not an OpenCL driver");
  }
  json_t *list = json_array();
  for (unsigned i = 0; i < count; i++)
    json_array_append_new(list, describe(devices[i]));
  return json_pack("{so}", "devices", list);
}
