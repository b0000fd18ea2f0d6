// An OpenCL layer that adds to a real driver the faults that none here can be made to show.
//
//   FAULTY_FINISH=CODE   clFinish gives this error
//   FAULTY_REBUILD=FILE  the first clFinish makes FILE and kills its worker; later builds abort
#include <CL/cl_layer.h>

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The loader gives a layer no other place for its state.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static cl_icd_dispatch own, next;

static cl_int finish(cl_command_queue queue) {
  const char *code = getenv("FAULTY_FINISH"), *mark = getenv("FAULTY_REBUILD");
  if (mark && open(mark, O_CREAT | O_EXCL | O_CLOEXEC, 0600) >= 0)
    raise(SIGKILL);
  cl_int status = next.clFinish(queue);
  return code ? (cl_int)strtol(code, NULL, 10) : status;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
  const char *mark = getenv("FAULTY_REBUILD");
  if (mark && !access(mark, F_OK))
    abort();
  return next.clBuildProgram(program, count, devices, options, notify, data);
}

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
  own.clFinish = finish;
  own.clBuildProgram = build;
  *layer_dispatch_ret = &own;
  *num_entries_ret = (cl_uint)(size / sizeof(void *));
  return CL_SUCCESS;
}
