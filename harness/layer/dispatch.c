// The two entries by which the ICD loader takes a layer (cl_loader_layers). Without a folder to
// save in, the layer hooks nothing.
#include "harness/layer/layer.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <CL/cl_layer.h>
#include <limits.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
Layer layer = {.mutex = PTHREAD_MUTEX_INITIALIZER, .exit_lock = PTHREAD_RWLOCK_INITIALIZER};

static bool begin(const char *folder, Error *error) {
  char path[PATH_MAX];
  if (!folder_make(folder, error) || !(layer.census = census_open(folder, error)))
    return false;
  layer.folder = arena_printf(&layer.arena, "%s", realpath(folder, path) ? path : folder);
  layer.patterns = text_split(layer.census->settings.kernels, " ", &layer.arena);
  layer.start = process_clock();
  layer.census->processes++;
  objects_hook();
  programs_hook();
  kernels_hook();
  traffic_hook();
  launch_hook();
  return true;
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value)
    memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret)
    *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  // A second loader in one process would have us call its drivers for the first one's objects.
  if (layer.start > 0)
    return CL_INVALID_OPERATION;
  size_t size = size_min(num_entries * sizeof(void *), sizeof layer.next);
  memcpy(&layer.next, target_dispatch, size);
  const char *folder = getenv(CAPTURE_VARIABLE);
  Error error;
  if (folder && *folder && !begin(folder, &error))
    fprintf(stderr, "clverdict: nothing is captured: %s\n", error.message);
  *layer_dispatch_ret = &layer.own;
  *num_entries_ret = (cl_uint)(size / sizeof(void *));
  return CL_SUCCESS;
}

// What harness/worker/query.c calls. These are hidden, so the application does not see them.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *used) {
  return layer.next.clGetDeviceInfo(device, name, size, value, used);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *used) {
  return layer.next.clGetPlatformInfo(platform, name, size, value, used);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint most, cl_image_format *formats, cl_uint *count) {
  return layer.next.clGetSupportedImageFormats(context, flags, type, most, formats, count);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_size, const void *input, size_t size, void *value,
                               size_t *used) {
  return layer.next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value,
                                            used);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
  return layer.next.clGetExtensionFunctionAddressForPlatform(platform, name);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
