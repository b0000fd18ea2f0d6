// The one driver that the ICD loader shows this process, and its devices.
#pragma once

#include "harness/worker/protocol.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#include <CL/cl.h>
#include <jansson.h>

typedef struct {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  size_t alignment; // In bytes.
  cl_ulong local_bytes;
} Device;

static inline cl_mem_object_type image_object_type(ImageKind kind) {
  static const cl_mem_object_type types[IMAGE_KIND_COUNT] = {
      [IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
      [IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
      [IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
      [IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
      [IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
      [IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
  };
  return types[kind];
}

// True for CL_SUCCESS. Otherwise `status` names the call and its error, unless it has one already.
bool call_succeeded(Status *status, const char *call, cl_int code);

// Devices are numbered through all of the driver's platforms.
bool device_open(unsigned index, Device *device, Status *status);
size_t device_largest_group(const Device *device, cl_kernel kernel);
unsigned device_sub_group_size(const Device *device, cl_kernel kernel, const NDRange *range);

// {"devices": [...]}, each with what a Target needs; or {"error": why the driver does not load}.
json_t *devices_describe(const char *library);
