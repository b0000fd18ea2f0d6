// The two functions by which the loader knows a layer.
#include "tests/support/layer/layer.h"

#include <string.h>

cl_icd_dispatch next; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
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

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  size_t size =
      num_entries * sizeof(void *) < sizeof next ? num_entries * sizeof(void *) : sizeof next;
  memcpy(&next, target_dispatch, size);
  static cl_icd_dispatch own;
  layer_install(&own);
  *layer_dispatch_ret = &own;
  *num_entries_ret = (cl_uint)(size / sizeof(void *));
  return CL_SUCCESS;
}
