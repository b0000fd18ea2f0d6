// Keeps the arguments that each kernel was given, since OpenCL has no way to ask for them.
#include "harness/layer/layer.h"

#include <stdlib.h>
#include <string.h>

char *kernel_name(cl_kernel kernel, Arena *arena) {
  size_t size = 0;
  layer.next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
  char *name = arena_alloc(arena, size + 1);
  layer.next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
  return name;
}

static void release_state(void *context) {
  KernelState *state = context;
  object_release(state->program);
  for (cl_uint i = 0; i < state->argument_count; i++)
    free(state->arguments[i].bytes);
  free(state->name);
  free(state);
}

// As in OpenCL, a kernel holds a reference to its program.
static cl_kernel add_kernel(cl_kernel kernel, cl_program program) {
  cl_uint count = 0;
  if (!kernel || layer.next.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return kernel;
  KernelState *state = calloc(1, sizeof *state + count * sizeof(SetArgument));
  if (!state)
    return kernel;
  Arena arena = {0};
  *state = (KernelState){strdup(kernel_name(kernel, &arena)), program, .argument_count = count};
  arena_free(&arena);
  object_retain(program);
  return object_add(kernel, OBJECT_KERNEL, state, release_state);
}

static void note_argument(cl_kernel kernel, cl_uint index, SetArgument value) {
  KernelState *state = object_state(kernel, OBJECT_KERNEL);
  if (!state || index >= state->argument_count)
    return;
  uint8_t *bytes = value.bytes && value.size ? malloc(value.size) : NULL;
  value.how = value.how == SET_TO_BYTES && !bytes ? SET_NEVER : value.how;
  value.bytes = bytes ? memcpy(bytes, value.bytes, value.size) : NULL;
  free(state->arguments[index].bytes);
  state->arguments[index] = value;
}

static cl_kernel create(cl_program program, const char *name, cl_int *code) {
  return add_kernel(layer.next.clCreateKernel(program, name, code), program);
}

static cl_int create_all(cl_program program, cl_uint most, cl_kernel *kernels, cl_uint *count) {
  cl_uint own_count = 0;
  count = count ? count : &own_count;
  cl_int code = layer.next.clCreateKernelsInProgram(program, most, kernels, count);
  for (cl_uint i = 0; !code && kernels && i < *count && i < most; i++)
    add_kernel(kernels[i], program);
  return code;
}

static cl_kernel clone_kernel(cl_kernel kernel, cl_int *code) {
  const KernelState *original = object_state(kernel, OBJECT_KERNEL);
  cl_kernel copy = layer.next.clCloneKernel(kernel, code);
  KernelState *state =
      original ? object_state(add_kernel(copy, original->program), OBJECT_KERNEL) : NULL;
  if (!state)
    return copy;
  state->follows_pointers = original->follows_pointers;
  for (cl_uint i = 0; i < original->argument_count; i++)
    note_argument(copy, i, original->arguments[i]);
  return copy;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  cl_int code = layer.next.clSetKernelArg(kernel, index, size, value);
  if (!code)
    note_argument(
        kernel, index,
        (SetArgument){value ? SET_TO_BYTES : SET_TO_NULL, size, .bytes = (uint8_t *)value});
  return code;
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer) {
  cl_int code = layer.next.clSetKernelArgSVMPointer(kernel, index, pointer);
  if (!code)
    note_argument(kernel, index, (SetArgument){SET_TO_SVM, .pointer = pointer});
  return code;
}

static cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                 const void *value) {
  cl_int code = layer.next.clSetKernelExecInfo(kernel, name, size, value);
  KernelState *state = object_state(kernel, OBJECT_KERNEL);
  if (!code && state && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    state->follows_pointers = size;
  return code;
}

void *extension_in(cl_context context, const char *name) {
  cl_device_id devices[64] = {0};
  if (layer.next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL))
    return NULL;
  return layer.next.clGetExtensionFunctionAddressForPlatform(query_platform(devices[0]), name);
}

// The functions of extensions do not pass through the loader. Two of them set an argument or make a
// launch that we cannot capture, so the application gets these in their place, which note that.
static void *extension_for(cl_kernel kernel, const char *name) {
  cl_context context = NULL;
  layer.next.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
  return extension_in(context, name);
}

static cl_int set_unified_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  __typeof__(&set_unified_pointer) set = extension_for(kernel, "clSetKernelArgMemPointerINTEL");
  cl_int code = set ? set(kernel, index, pointer) : CL_INVALID_KERNEL;
  if (!code)
    note_argument(kernel, index, (SetArgument){.how = SET_BY_EXTENSION});
  return code;
}

static cl_int record_launch(void *buffer, cl_command_queue queue, const void *properties,
                            cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                            const size_t *global, const size_t *local, cl_uint wait_count,
                            const cl_uint *waits, cl_uint *point, void *handle) {
  __typeof__(&record_launch) record = extension_for(kernel, "clCommandNDRangeKernelKHR");
  cl_int code = record ? record(buffer, queue, properties, kernel, dimensions, offset, global,
                                local, wait_count, waits, point, handle)
                       : CL_INVALID_KERNEL;
  const KernelState *state = object_state(kernel, OBJECT_KERNEL);
  uint64_t number = 0;
  CensusKernel *entry =
      !code && state ? census_count_launch(layer.census, state->name, &number) : NULL;
  if (entry)
    census_note_missed(entry, "it was recorded in a command buffer, and those are not captured");
  if (!code && state)
    program_count_launch(state->program);
  return code;
}

static void *find_extension(cl_platform_id platform, const char *name) {
  void *function = layer.next.clGetExtensionFunctionAddressForPlatform(platform, name);
  return !function                                        ? NULL
         : !strcmp(name, "clSetKernelArgMemPointerINTEL") ? (void *)set_unified_pointer
         : !strcmp(name, "clCommandNDRangeKernelKHR")     ? (void *)record_launch
         : !strcmp(name, "clCreateProgramWithILKHR")      ? (void *)program_create_with_il_khr
                                                          : function;
}

void kernels_hook(void) {
  layer.own.clCreateKernel = create;
  layer.own.clCreateKernelsInProgram = create_all;
  layer.own.clCloneKernel = clone_kernel;
  layer.own.clSetKernelArg = set_argument;
  layer.own.clSetKernelArgSVMPointer = set_svm_argument;
  layer.own.clSetKernelExecInfo = set_execution_info;
  layer.own.clGetExtensionFunctionAddressForPlatform = find_extension;
}
