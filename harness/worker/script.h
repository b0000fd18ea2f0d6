// A script is a straight line of calls, to OpenCL and to the helpers of helpers.inc. The routes
// write scripts; the worker runs them, and repro.c is the same script printed as C.
// Every field has a fixed width, and none is a pointer.
#pragma once

#include <stdint.h>

// A function gives an error code; or an object, with the code in a last parameter that the rows
// leave out; or an object or NULL; or nothing.
typedef enum { GIVES_CODE, GIVES_BOTH, GIVES_OBJECT, GIVES_NOTHING } Giving;

// P is a pointer or a handle, Z a size_t, U a cl_uint and I an int. WAITS is the last three
// parameters of a command, from the one with that number on.
// function, what it gives, the type of its object, the API's function if that is another, operands
#define SCRIPT_CALLS(X)                                                                            \
  X(clCreateProgramWithSource, BOTH, "cl_program", "", P(0), U(1), P(2), P(3))                     \
  X(clCreateProgramWithBinary, BOTH, "cl_program", "", P(0), U(1), P(2), P(3), P(4), P(5))         \
  X(clBuildProgram, CODE, "", "", P(0), U(1), P(2), P(3), P(4), P(5))                              \
  X(clCompileProgram, CODE, "", "", P(0), U(1), P(2), P(3), U(4), P(5), P(6), P(7), P(8))          \
  X(clLinkProgram, BOTH, "cl_program", "", P(0), U(1), P(2), P(3), U(4), P(5), P(6), P(7))         \
  X(clGetProgramInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                  \
  X(clGetProgramBuildInfo, CODE, "", "", P(0), P(1), U(2), Z(3), P(4), P(5))                       \
  X(clReleaseProgram, CODE, "", "", P(0))                                                          \
  X(clCreateKernel, BOTH, "cl_kernel", "", P(0), P(1))                                             \
  X(clCloneKernel, BOTH, "cl_kernel", "", P(0))                                                    \
  X(clSetKernelArg, CODE, "", "", P(0), U(1), Z(2), P(3))                                          \
  X(clSetKernelArgSVMPointer, CODE, "", "", P(0), U(1), P(2))                                      \
  X(clEnqueueNDRangeKernel, CODE, "", "", P(0), P(1), U(2), P(3), P(4), P(5), WAITS(6))            \
  X(clReleaseKernel, CODE, "", "", P(0))                                                           \
  X(clCreateBuffer, BOTH, "cl_mem", "", P(0), Z(1), Z(2), P(3))                                    \
  X(clCreateSubBuffer, BOTH, "cl_mem", "", P(0), Z(1), U(2), P(3))                                 \
  X(clEnqueueWriteBuffer, CODE, "", "", P(0), P(1), U(2), Z(3), Z(4), P(5), WAITS(6))              \
  X(clEnqueueReadBuffer, CODE, "", "", P(0), P(1), U(2), Z(3), Z(4), P(5), WAITS(6))               \
  X(clEnqueueCopyBuffer, CODE, "", "", P(0), P(1), P(2), Z(3), Z(4), Z(5), WAITS(6))               \
  X(clEnqueueFillBuffer, CODE, "", "", P(0), P(1), P(2), Z(3), Z(4), Z(5), WAITS(6))               \
  X(clEnqueueWriteBufferRect, CODE, "", "", P(0), P(1), U(2), P(3), P(4), P(5), Z(6), Z(7), Z(8),  \
    Z(9), P(10), WAITS(11))                                                                        \
  X(clEnqueueReadBufferRect, CODE, "", "", P(0), P(1), U(2), P(3), P(4), P(5), Z(6), Z(7), Z(8),   \
    Z(9), P(10), WAITS(11))                                                                        \
  X(clEnqueueCopyBufferRect, CODE, "", "", P(0), P(1), P(2), P(3), P(4), P(5), Z(6), Z(7), Z(8),   \
    Z(9), WAITS(10))                                                                               \
  X(clEnqueueMapBuffer, BOTH, "char *", "", P(0), P(1), U(2), Z(3), Z(4), Z(5), WAITS(6))          \
  X(clEnqueueUnmapMemObject, CODE, "", "", P(0), P(1), P(2), WAITS(3))                             \
  X(clEnqueueMigrateMemObjects, CODE, "", "", P(0), U(1), P(2), Z(3), WAITS(4))                    \
  X(clReleaseMemObject, CODE, "", "", P(0))                                                        \
  X(create_image, BOTH, "cl_mem", "clCreateImage", P(0), Z(1), U(2), U(3), U(4), P(5), Z(6), Z(7), \
    P(8), P(9))                                                                                    \
  X(clEnqueueWriteImage, CODE, "", "", P(0), P(1), U(2), P(3), P(4), Z(5), Z(6), P(7), WAITS(8))   \
  X(clEnqueueReadImage, CODE, "", "", P(0), P(1), U(2), P(3), P(4), Z(5), Z(6), P(7), WAITS(8))    \
  X(clEnqueueCopyImage, CODE, "", "", P(0), P(1), P(2), P(3), P(4), P(5), WAITS(6))                \
  X(clEnqueueCopyBufferToImage, CODE, "", "", P(0), P(1), P(2), Z(3), P(4), P(5), WAITS(6))        \
  X(clEnqueueCopyImageToBuffer, CODE, "", "", P(0), P(1), P(2), P(3), P(4), Z(5), WAITS(6))        \
  X(clEnqueueFillImage, CODE, "", "", P(0), P(1), P(2), P(3), P(4), WAITS(5))                      \
  X(clEnqueueMapImage, BOTH, "char *", "", P(0), P(1), U(2), Z(3), P(4), P(5), P(6), P(7),         \
    WAITS(8))                                                                                      \
  X(clCreateSampler, BOTH, "cl_sampler", "", P(0), U(1), U(2), U(3))                               \
  X(clReleaseSampler, CODE, "", "", P(0))                                                          \
  X(clSVMAlloc, OBJECT, "char *", "", P(0), Z(1), Z(2), U(3))                                      \
  X(clEnqueueSVMMemcpy, CODE, "", "", P(0), U(1), P(2), P(3), Z(4), WAITS(5))                      \
  X(clEnqueueSVMMemFill, CODE, "", "", P(0), P(1), P(2), Z(3), Z(4), WAITS(5))                     \
  X(clEnqueueSVMMap, CODE, "", "", P(0), U(1), Z(2), P(3), Z(4), WAITS(5))                         \
  X(clEnqueueSVMUnmap, CODE, "", "", P(0), P(1), WAITS(2))                                         \
  X(clSVMFree, NOTHING, "", "", P(0), P(1))                                                        \
  X(clCreateCommandQueue, BOTH, "cl_command_queue", "", P(0), P(1), Z(2))                          \
  X(clEnqueueMarkerWithWaitList, CODE, "", "", P(0), WAITS(1))                                     \
  X(clEnqueueBarrierWithWaitList, CODE, "", "", P(0), WAITS(1))                                    \
  X(clFlush, CODE, "", "", P(0))                                                                   \
  X(clFinish, CODE, "", "", P(0))                                                                  \
  X(clReleaseCommandQueue, CODE, "", "", P(0))                                                     \
  X(clCreateUserEvent, BOTH, "cl_event", "", P(0))                                                 \
  X(clSetUserEventStatus, CODE, "", "", P(0), I(1))                                                \
  X(clWaitForEvents, CODE, "", "", U(0), P(1))                                                     \
  X(clReleaseEvent, CODE, "", "", P(0))                                                            \
  X(create_commands, BOTH, "void *", "clCreateCommandBufferKHR", P(0), P(1))                       \
  X(record_kernel, CODE, "", "clCommandNDRangeKernelKHR", P(0), P(1), P(2), U(3), P(4), P(5),      \
    P(6), WAITS(7))                                                                                \
  X(record_copy, CODE, "", "clCommandCopyBufferKHR", P(0), U(1), P(2), P(3), P(4), Z(5), Z(6),     \
    Z(7), WAITS(8))                                                                                \
  X(record_fill, CODE, "", "clCommandFillBufferKHR", P(0), U(1), P(2), P(3), P(4), Z(5), Z(6),     \
    Z(7), WAITS(8))                                                                                \
  X(finalize_commands, CODE, "", "clFinalizeCommandBufferKHR", P(0), P(1))                         \
  X(enqueue_commands, CODE, "", "clEnqueueCommandBufferKHR", P(0), P(1), P(2), WAITS(3))           \
  X(release_commands, CODE, "", "clReleaseCommandBufferKHR", P(0), P(1))                           \
  X(free_with, CODE, "", "clSetMemObjectDestructorCallback", P(0), P(1))                           \
  X(open_later, OBJECT, "Gate *", "", P(0), Z(1))                                                  \
  X(expect_held, NOTHING, "", "", P(0), U(1), P(2), P(3))                                          \
  X(join_gate, CODE, "", "clSetUserEventStatus", P(0))                                             \
  X(expect_complete, NOTHING, "", "", P(0), P(1))                                                  \
  X(expect_terminated, NOTHING, "", "", P(0))                                                      \
  X(host_block, OBJECT, "char *", "", Z(0), Z(1), I(2))                                            \
  X(free_block, NOTHING, "", "", P(0))                                                             \
  X(memcpy, NOTHING, "", "", P(0), P(1), Z(2))                                                     \
  X(memset, NOTHING, "", "", P(0), I(1), Z(2))                                                     \
  X(write_noise, NOTHING, "", "", P(0), Z(1), U(2))                                                \
  X(copy_box, NOTHING, "", "", P(0), Z(1), Z(2), P(3), Z(4), Z(5), P(6))                           \
  X(erase_box, NOTHING, "", "", P(0), Z(1), Z(2), I(3), P(4))                                      \
  X(expect_same, NOTHING, "", "", P(0), P(1), Z(2), P(3))                                          \
  X(expect_filler, NOTHING, "", "", P(0), Z(1), I(2), P(3))                                        \
  X(expect_guards, NOTHING, "", "", P(0), Z(1), I(2))                                              \
  X(expect_pointer, NOTHING, "", "", P(0), P(1))                                                   \
  X(expect_failed_build, NOTHING, "", "", P(0), P(1))                                              \
  X(expect_failed_link, NOTHING, "", "clLinkProgram", P(0), P(1), P(2))                            \
  X(need_binary, NOTHING, "", "", Z(0))                                                            \
  X(clCreateProgramWithIL, BOTH, "cl_program", "", P(0), P(1), Z(2))                               \
  X(clSetProgramSpecializationConstant, CODE, "", "", P(0), U(1), Z(2), P(3))                      \
  X(expect_opened, NOTHING, "", "", P(0), P(1))                                                    \
  X(call_back, BOTH, "Notice *", "clSetEventCallback", P(0), P(1))                                 \
  X(expect_called, NOTHING, "", "", P(0))                                                          \
  X(clGetDeviceInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                   \
  X(clGetContextInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                  \
  X(clGetCommandQueueInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                             \
  X(clGetMemObjectInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                \
  X(clGetImageInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                    \
  X(clGetSamplerInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                  \
  X(clGetKernelInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                   \
  X(clGetKernelWorkGroupInfo, CODE, "", "", P(0), P(1), U(2), Z(3), P(4), P(5))                    \
  X(clGetKernelArgInfo, CODE, "", "", P(0), U(1), U(2), Z(3), P(4), P(5))                          \
  X(clGetEventInfo, CODE, "", "", P(0), U(1), Z(2), P(3), P(4))                                    \
  X(expect_number, NOTHING, "", "", P(0), Z(1), Z(2), Z(3), Z(4), P(5))                            \
  X(expect_object, NOTHING, "", "", P(0), Z(1), P(2), P(3))                                        \
  X(expect_bytes, NOTHING, "", "", P(0), Z(1), P(2), Z(3), P(4))                                   \
  X(expect_sizes, NOTHING, "", "", P(0), Z(1), P(2), P(3))                                         \
  X(expect_listed, NOTHING, "", "", P(0), Z(1), P(2))                                              \
  X(expect_times, CODE, "", "clGetEventProfilingInfo", P(0))                                       \
  X(kernel_among_all, BOTH, "cl_kernel", "clCreateKernelsInProgram", P(0), P(1))                   \
  X(unload_compiler, CODE, "", "clUnloadPlatformCompiler", P(0))                                   \
  X(clRetainContext, CODE, "", "", P(0))                                                           \
  X(clReleaseContext, CODE, "", "", P(0))                                                          \
  X(clRetainCommandQueue, CODE, "", "", P(0))                                                      \
  X(clRetainProgram, CODE, "", "", P(0))                                                           \
  X(clRetainKernel, CODE, "", "", P(0))                                                            \
  X(clRetainMemObject, CODE, "", "", P(0))                                                         \
  X(clRetainSampler, CODE, "", "", P(0))                                                           \
  X(clEnqueueSVMMigrateMem, CODE, "", "", P(0), U(1), P(2), P(3), Z(4), WAITS(5))                  \
  X(copy_natively, CODE, "", "clEnqueueNativeKernel", P(0), P(1), Z(2), Z(3), P(4), I(5), WAITS(6))

typedef enum {
#define X(function, ...) CALL_##function,
  SCRIPT_CALLS(X)
#undef X
      CALL_COUNT
} ScriptCall;

typedef struct {
  const char *function;
  Giving giving;
  const char *type, *api_function;
} ScriptCallTraits;

static const ScriptCallTraits script_calls[] = {
#define X(function, giving, type, api_function, ...)                                               \
  {#function, GIVES_##giving, type, api_function},
    SCRIPT_CALLS(X)
#undef X
};

// The function that a message names.
static inline const char *script_call_name(ScriptCall call) {
  const ScriptCallTraits *traits = &script_calls[call];
  return *traits->api_function ? traits->api_function : traits->function;
}

// Variables hold what calls give. These have their values when a script begins.
enum {
  VARIABLE_NONE,
  VARIABLE_CONTEXT,
  VARIABLE_DEVICE,
  VARIABLE_QUEUE,
  VARIABLE_PROGRAM,
  FIRST_FREE_VARIABLE
};

// What an operand's `index` and `number` mean. The lists lie in the script's data, at `index`, and
// have `number` items of 64 bits.
typedef enum {
  TERM_NUMBER,    // `number`; 0 also serves as NULL.
  TERM_VARIABLE,  // Variable `index`, plus `number` bytes.
  TERM_ADDRESS,   // Of variable `index`.
  TERM_INPUT,     // Byte `number` of the first contents of argument `index`,
  TERM_OUTPUT,    // and of the room for its results.
  TERM_DATA,      // `number` bytes of the script's data, from `index` on.
  TERM_TEXT_LIST, // The same, as a list of one string.
  TERM_SIZES,     // A list of size_t,
  TERM_HANDLES,   // of the values of variables,
  TERM_POINTS,    // and of those as cl_uint.
  TERM_WORD_SIZE, // The size of a pointer, a handle or a size_t.
  TERM_HOLD,      // The microseconds for which a user event holds commands back.
} TermKind;

typedef struct {
  uint32_t kind, index;
  uint64_t number;
} ScriptOperand;

enum { MOST_OPERANDS = 14 };

typedef struct {
  uint32_t call, result; // A ScriptCall, and the variable for its object.
  int32_t required;      // The error code that it must give.
  uint16_t cleans_up;    // It also runs after an error, if its variables have values.
  uint16_t must_not_block;
  ScriptOperand operands[MOST_OPERANDS];
} ScriptStep;

// The steps follow it, and then the data.
typedef struct {
  uint32_t step_count, variable_count;
  uint32_t program, unused; // The variable that a script of a build leaves its program in.
} ScriptHeader;

// Beside OpenCL's own, which are negative: the codes of what a script finds out by itself.
enum { SCRIPT_WRONG = 1, SCRIPT_STRAY, SCRIPT_BAD_CODE };
// How the message ends for a command that did not wait.
#define SCRIPT_EARLY_WORDS "before a user event that it depends on"
// For one that has not ended, though the host has waited for it.
#define SCRIPT_UNFINISHED_WORDS ", where CL_COMPLETE is required"
// For one whose callback never came.
#define SCRIPT_UNCALLED_WORDS "that is complete was not called"
// And for a call that hangs, though it has only to enqueue a command. Its name comes before this.
#define SCRIPT_BLOCKED_WORDS ", which must not block"
