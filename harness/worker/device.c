// Lists the driver's devices, and opens one.
#include "harness/worker/device.h"

#include "oracles/support/base/text.h"

#include <dlfcn.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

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
    ERROR(CL_SUCCESS),
    ERROR(CL_MEM_COPY_OVERLAP),
    ERROR(CL_IMAGE_FORMAT_MISMATCH),
    ERROR(CL_MAP_FAILURE),
    ERROR(CL_COMPILE_PROGRAM_FAILURE),
    ERROR(CL_LINKER_NOT_AVAILABLE),
    ERROR(CL_LINK_PROGRAM_FAILURE),
    ERROR(CL_INVALID_QUEUE_PROPERTIES),
    ERROR(CL_INVALID_HOST_PTR),
    ERROR(CL_INVALID_EVENT_WAIT_LIST),
    ERROR(CL_INVALID_COMPILER_OPTIONS),
    ERROR(CL_INVALID_LINKER_OPTIONS),
};

const char *error_name(cl_int code, Arena *arena) {
  for (size_t i = 0; i < COUNT_OF(errors); i++)
    if (errors[i].code == code)
      return errors[i].name;
  return arena_printf(arena, "error %d", code);
}

bool call_succeeded(Status *status, const char *call, cl_int code) {
  if (code == CL_SUCCESS || status->code)
    return code == CL_SUCCESS;
  *status = (Status){.code = code};
  Arena arena = {0};
  snprintf(status->message, sizeof status->message, "%s gave %s", call, error_name(code, &arena));
  arena_free(&arena);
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

static cl_context create_context(cl_device_id device, cl_int *code) {
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)query_platform(device), 0};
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
  device->alignment = (size_t)query_number(device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  device->local_bytes = (cl_ulong)query_number(device->id, CL_DEVICE_LOCAL_MEM_SIZE);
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

static json_t *describe(cl_device_id device) {
  cl_int code;
  Status status = {0};
  cl_context context = create_context(device, &code);
  json_t *about = query_description(device, code ? NULL : context);
  if (!call_succeeded(&status, "clCreateContext", code))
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
