// Lists the driver's devices, and opens one.
#include "harness/worker/device.h"

#include "harness/worker/json_out.h"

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

static void describe(FILE *out, cl_device_id device) {
  cl_int code;
  Status status = {0};
  cl_context context = create_context(device, &code);
  bool has_context = call_succeeded(&status, "clCreateContext", code);
  query_description(out, device, has_context ? context : NULL, has_context ? NULL : status.message);
}

// The loader keeps its reasons to itself. NULL if the library is a driver.
static const char *why_not_loaded(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  return !handle                                          ? dlerror()
         : dlsym(handle, "clGetExtensionFunctionAddress") ? NULL
                                                          : "the library is not an OpenCL driver";
}

void devices_describe(FILE *out, const char *library) {
  cl_device_id devices[MOST_DEVICES];
  cl_uint platform_count;
  unsigned count = list_devices(devices, &platform_count);
  const char *error = platform_count ? NULL : why_not_loaded(library);
  if (error) {
    fputs("{\"error\":", out);
    json_out_text(out, error);
    fputc('}', out);
    return;
  }
  fputs("{\"devices\":[", out);
  for (unsigned i = 0; i < count; i++) {
    fputs(i ? "," : "", out);
    describe(out, devices[i]);
  }
  fputs("]}", out);
}
