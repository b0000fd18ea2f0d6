// Asks a driver about one device. A query that the device does not know gives zeroes.
#pragma once

#include "oracles/support/model/case.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#include <CL/cl.h>
#include <stdio.h>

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

int64_t query_number(cl_device_id device, cl_device_info name);
cl_platform_id query_platform(cl_device_id device);
// The largest, for the local size of `range`.
unsigned query_sub_group_size(cl_device_id device, cl_kernel kernel, const NDRange *range);
// Writes a JSON object with all that a Target needs to know of the device; without a `context`, all
// but its image formats. `error` may be NULL.
void query_description(FILE *out, cl_device_id device, cl_context context, const char *error);
