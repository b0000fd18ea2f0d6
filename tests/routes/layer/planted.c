// An OpenCL layer that plants faults in a real driver's runtime. PLANTED has their names, each
// between spaces: see layer_install(). The worker has one thread that calls these functions.
#include "tests/support/layer/layer.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WAITS cl_uint count, const cl_event *waits, cl_event *event
typedef void (*Notify)(cl_program, void *);
typedef cl_int (*EnqueueCommands)(cl_uint, cl_command_queue *, void *, WAITS);
typedef void *(*CreateCommands)(cl_uint, const cl_command_queue *, const void *, cl_int *);
enum { MOST = 64, LARGE_ALIGNMENT = 1 << 16 };

static struct {
  char source[1 << 16]; // That of the latest program.
  cl_program reloaded;
  struct {
    void *given, *real;
  } mappings[MOST];
  CreateCommands create_commands;
  EnqueueCommands enqueue_commands;
  bool has_replayed;
  cl_kernel retained;
} state; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static bool is_planted(const char *name) {
  char word[64];
  snprintf(word, sizeof word, " %s ", name);
  const char *names = getenv("PLANTED");
  return names && strstr(names, word);
}

static cl_program remember_source(cl_context context, cl_uint count, const char **strings,
                                  const size_t *lengths, cl_int *code) {
  for (size_t i = 0, end = 0; i < count; i++, end = strlen(state.source))
    snprintf(state.source + end, sizeof state.source - end, "%.*s", lengths ? (int)lengths[i] : -1,
             strings[i]);
  state.reloaded = NULL;
  return next.clCreateProgramWithSource(context, count, strings, lengths, code);
}

// A binary is just the source, and has lost its options.
static cl_program load_source(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                              cl_int *code) {
  cl_program real =
      next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code);
  cl_program_binary_type type = 0;
  next.clGetProgramBuildInfo(real, *devices, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
  if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
    return real;
  next.clReleaseProgram(real);
  return state.reloaded =
             next.clCreateProgramWithSource(context, 1, (const char *[]){state.source}, NULL, code);
}

static cl_int build_reloaded(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, Notify notify, void *data) {
  return next.clBuildProgram(program, count, devices, program == state.reloaded ? "" : options,
                             notify, data);
}

static cl_int compile_without_options(cl_program program, cl_uint count,
                                      const cl_device_id *devices, const char *options,
                                      cl_uint header_count, const cl_program *headers,
                                      const char **names, Notify notify, void *data) {
  (void)options;
  return next.clCompileProgram(program, count, devices, "", header_count, headers, names, notify,
                               data);
}

static cl_program link_library_of_one(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const char *options,
                                      cl_uint input_count, const cl_program *inputs, Notify notify,
                                      void *data, cl_int *code) {
  return next.clLinkProgram(context, count, devices, options,
                            strstr(options, "-create-library") ? 1 : input_count, inputs, notify,
                            data, code);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  if (flags & CL_MEM_USE_HOST_PTR && is_planted("host-pointer-rounded"))
    host = (char *)host - (uintptr_t)host % 16;
  if (!(flags & CL_MEM_COPY_HOST_PTR) || !is_planted("tail-not-copied"))
    return next.clCreateBuffer(context, flags, size, host, code);
  char *words = calloc(1, size);
  memcpy(words, host, size - size % 4);
  cl_mem made = next.clCreateBuffer(context, flags, size, words, code);
  free(words);
  return made;
}

static cl_mem sub_buffer_at_start(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                  const void *region, cl_int *code) {
  cl_buffer_region moved = {0, ((const cl_buffer_region *)region)->size};
  return next.clCreateSubBuffer(parent, flags, type, &moved, code);
}

static cl_command_queue queue_of(cl_event event) {
  cl_command_queue queue = NULL;
  next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void *)&queue,
                      NULL);
  return queue;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *host, WAITS) {
  if (offset && is_planted("read-overruns-host"))
    ((char *)host)[size] = 0;
  cl_event kept[MOST];
  cl_uint kept_count = 0;
  for (cl_uint i = 0; i < count; i++)
    if (!is_planted("other-queue-ignored") || !queue_of(waits[i]) || queue_of(waits[i]) == queue)
      kept[kept_count++] = waits[i];
  return next.clEnqueueReadBuffer(queue, buffer,
                                  blocks && !(count && is_planted("read-does-not-block")), offset,
                                  size, host, kept_count, kept_count ? kept : NULL, event);
}

// What the host writes to such a mapping never reaches the buffer.
static void *map_elsewhere(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                           cl_map_flags flags, size_t offset, size_t size, WAITS, cl_int *code) {
  void *real = next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, waits,
                                       event, code);
  for (size_t i = 0; real && flags == CL_MAP_WRITE_INVALIDATE_REGION && i < MOST; i++)
    if (!state.mappings[i].given) {
      state.mappings[i].real = real;
      return state.mappings[i].given = malloc(size);
    }
  return real;
}

static cl_int unmap_unwritten(cl_command_queue queue, cl_mem buffer, void *mapping, WAITS) {
  for (size_t i = 0; i < MOST; i++)
    if (state.mappings[i].given == mapping) {
      free(mapping);
      state.mappings[i].given = NULL;
      return next.clEnqueueUnmapMemObject(queue, buffer, state.mappings[i].real, count, waits,
                                          event);
    }
  return next.clEnqueueUnmapMemObject(queue, buffer, mapping, count, waits, event);
}

static cl_int fill_short_pattern(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                 size_t period, size_t offset, size_t size, WAITS) {
  return next.clEnqueueFillBuffer(queue, buffer, pattern, period > 16 ? 16 : period, offset, size,
                                  count, waits, event);
}

static cl_int migrate_and_finish(cl_command_queue queue, cl_uint object_count,
                                 const cl_mem *objects, cl_mem_migration_flags flags, WAITS) {
  cl_int code =
      next.clEnqueueMigrateMemObjects(queue, object_count, objects, flags, count, waits, event);
  return code ? code : next.clWaitForEvents(1, event);
}

static cl_int copy_whole_words(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                               size_t to_offset, size_t size, WAITS) {
  return next.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset,
                                  size < 4 ? size : size - size % 4, count, waits, event);
}

static cl_int read_dense_slices(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row, size_t slice, size_t host_row,
                                size_t host_slice, void *host, WAITS) {
  (void)host_slice;
  return next.clEnqueueReadBufferRect(queue, buffer, blocks, origin, host_origin, region, row,
                                      slice, host_row, 0, host, count, waits, event);
}

static cl_int image_from_start(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                               const size_t *origin, const size_t *region, WAITS) {
  (void)offset;
  return next.clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, region, count, waits,
                                         event);
}

static cl_int set_rounded_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  return next.clSetKernelArgSVMPointer(kernel, index,
                                       (const char *)pointer - (uintptr_t)pointer % 64);
}

static cl_int mark_at_once(cl_command_queue queue, WAITS) {
  (void)count, (void)waits;
  return next.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

// The tests' kernels take an int last.
static void forget_value(cl_kernel kernel) {
  cl_uint count = 0;
  next.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  next.clSetKernelArg(kernel, count - 1, sizeof(cl_int), &(cl_int){0});
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local,
                             WAITS) {
  cl_command_queue_properties properties = 0;
  next.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  if (count && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE && is_planted("one-wait-only"))
    count = 1;
  cl_int code = next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                            waits, event);
  if (is_planted("launch-forgets-value"))
    forget_value(kernel);
  return code;
}

static cl_kernel clone_without_value(cl_kernel kernel, cl_int *code) {
  cl_kernel clone = next.clCloneKernel(kernel, code);
  forget_value(clone);
  return clone;
}

static void *create_commands(cl_uint count, const cl_command_queue *queues, const void *properties,
                             cl_int *code) {
  state.has_replayed = false;
  return state.create_commands(count, queues, properties, code);
}

static cl_int replay_once(cl_uint queue_count, cl_command_queue *queues, void *commands, WAITS) {
  if (state.has_replayed)
    return next.clEnqueueMarkerWithWaitList(*queues, count, waits, event);
  state.has_replayed = true;
  return state.enqueue_commands(queue_count, queues, commands, count, waits, event);
}

static void *find_extension(cl_platform_id platform, const char *name) {
  void *real = next.clGetExtensionFunctionAddressForPlatform(platform, name);
  if (real && !strcmp(name, "clCreateCommandBufferKHR")) {
    state.create_commands = (CreateCommands)real;
    return (void *)create_commands;
  }
  if (real && !strcmp(name, "clEnqueueCommandBufferKHR")) {
    state.enqueue_commands = (EnqueueCommands)real;
    return (void *)replay_once;
  }
  return real;
}

static cl_int call_at_once(cl_event event, cl_int status, void (*call)(cl_event, cl_int, void *),
                           void *data) {
  call(event, status, data);
  return CL_SUCCESS;
}

typedef struct {
  void (*call)(cl_event, cl_int, void *);
  cl_event event;
  void *data;
} Callback;

static void *call_when_complete(void *data) {
  Callback *callback = data;
  next.clWaitForEvents(1, &callback->event);
  usleep(900000);
  callback->call(callback->event, CL_COMPLETE, callback->data);
  next.clReleaseEvent(callback->event);
  free(callback);
  return NULL;
}

// This is legal.
static cl_int call_late(cl_event event, cl_int status, void (*call)(cl_event, cl_int, void *),
                        void *data) {
  (void)status;
  Callback *callback = malloc(sizeof *callback);
  *callback = (Callback){call, event, data};
  next.clRetainEvent(event);
  pthread_t thread;
  pthread_create(&thread, NULL, call_when_complete, callback);
  pthread_detach(thread);
  return CL_SUCCESS;
}

// So are these two.
static cl_int claim_large_alignment(cl_device_id device, cl_device_info name, size_t size,
                                    void *value, size_t *needed) {
  cl_int code = next.clGetDeviceInfo(device, name, size, value, needed);
  if (value && name == CL_DEVICE_MEM_BASE_ADDR_ALIGN)
    *(cl_uint *)value = 8 * LARGE_ALIGNMENT;
  return code;
}

static cl_mem need_large_alignment(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                   const void *region, cl_int *code) {
  if (((const cl_buffer_region *)region)->origin % LARGE_ALIGNMENT == 0)
    return next.clCreateSubBuffer(parent, flags, type, region, code);
  *code = CL_MISALIGNED_SUB_BUFFER_OFFSET;
  return NULL;
}

static cl_int image_from_first_row(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                   const size_t *origin, const size_t *region, size_t offset,
                                   WAITS) {
  return next.clEnqueueCopyImageToBuffer(queue, image, buffer, (size_t[]){origin[0], 0, origin[2]},
                                         region, offset, count, waits, event);
}

static cl_program load_without_status(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const size_t *sizes,
                                      const unsigned char **binaries, cl_int *statuses,
                                      cl_int *code) {
  (void)statuses;
  return next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, NULL, code);
}

static cl_int finish_nothing(cl_command_queue queue) {
  return next.clFlush(queue);
}

static cl_int wait_for_nothing(cl_uint count, const cl_event *events) {
  (void)count, (void)events;
  return CL_SUCCESS;
}

static cl_int set_status_again(cl_event event, cl_int status) {
  next.clSetUserEventStatus(event, status);
  return CL_SUCCESS;
}

static cl_int build_once(cl_program program, cl_uint count, const cl_device_id *devices,
                         const char *options, Notify notify, void *data) {
  cl_build_status status = CL_BUILD_NONE;
  if (count)
    next.clGetProgramBuildInfo(program, *devices, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                               NULL);
  return status == CL_BUILD_SUCCESS
             ? CL_SUCCESS
             : next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int skip_native_kernel(cl_command_queue queue, void (*call)(void *), void *arguments,
                                 size_t size, cl_uint buffer_count, const cl_mem *buffers,
                                 const void **places, WAITS) {
  (void)call, (void)arguments, (void)size, (void)buffer_count, (void)buffers, (void)places;
  return next.clEnqueueMarkerWithWaitList(queue, count, waits, event);
}

static cl_int migrate_nothing(cl_command_queue queue, cl_uint pointer_count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, WAITS) {
  (void)pointer_count, (void)flags;
  return next.clEnqueueSVMMemFill(queue, (void *)*pointers, "", 1, *sizes, count, waits, event);
}

static cl_int note_retained(cl_kernel kernel) {
  return next.clRetainKernel(state.retained = kernel);
}

// As if the kernel had been freed, but with no crash that needs luck.
static cl_int release_as_last(cl_kernel kernel) {
  if (kernel == state.retained)
    forget_value(kernel);
  state.retained = NULL;
  return next.clReleaseKernel(kernel);
}

static cl_int create_no_kernels(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count) {
  (void)program, (void)room, (void)kernels;
  if (count)
    *count = 0;
  return CL_SUCCESS;
}

// The first byte is wrong for one name: the number in WRONG_ANSWER, or else CL_MEM_SIZE.
static cl_int spoil_answer(cl_uint name, void *value, cl_int code) {
  const char *wrong = getenv("WRONG_ANSWER");
  if (value && name == (wrong ? strtoul(wrong, NULL, 0) : CL_MEM_SIZE))
    *(unsigned char *)value ^= 0x40;
  return code;
}

#define ANSWER cl_uint name, size_t size, void *value, size_t *needed
#define WRONG_QUERY(Kind, Type)                                                                    \
  static cl_int wrong_##Kind(Type object, ANSWER) {                                                \
    return spoil_answer(name, value, next.clGet##Kind##Info(object, name, size, value, needed));   \
  }
#define WRONG_QUERY_OF_TWO(Kind, Type, Second)                                                     \
  static cl_int wrong_##Kind(Type object, Second second, ANSWER) {                                 \
    return spoil_answer(name, value,                                                               \
                        next.clGet##Kind##Info(object, second, name, size, value, needed));        \
  }
// clang-format off
#define QUERIES(ONE, TWO) \
  ONE(Context, cl_context) \
  ONE(CommandQueue, cl_command_queue) \
  ONE(MemObject, cl_mem) \
  ONE(Image, cl_mem) \
  ONE(Sampler, cl_sampler) \
  ONE(Program, cl_program) \
  ONE(Kernel, cl_kernel) \
  ONE(Event, cl_event) \
  TWO(ProgramBuild, cl_program, cl_device_id) \
  TWO(KernelWorkGroup, cl_kernel, cl_device_id) \
  TWO(KernelArg, cl_kernel, cl_uint)
// clang-format on

QUERIES(WRONG_QUERY, WRONG_QUERY_OF_TWO)

static cl_int widen_answer(cl_device_id device, ANSWER) {
  cl_int code = next.clGetDeviceInfo(device, name, size, value, needed);
  if (!value && needed && *needed == sizeof(cl_uint))
    *needed = 2 * sizeof(cl_uint);
  return code;
}

static cl_int end_before_start(cl_event event, ANSWER) {
  cl_int code = next.clGetEventProfilingInfo(event, name, size, value, needed);
  if (name == CL_PROFILING_COMMAND_END)
    memset(value, 0, size);
  return code;
}

#define PLANT(name, function, replacement)                                                         \
  own->function = is_planted(name) ? replacement : own->function

// The first three look for their own faults.
void layer_install(cl_icd_dispatch *own) {
  own->clCreateBuffer = create_buffer;
  own->clEnqueueReadBuffer = read_buffer;
  own->clEnqueueNDRangeKernel = enqueue_kernel;
  PLANT("binary-loses-options", clCreateProgramWithSource, remember_source);
  PLANT("binary-loses-options", clCreateProgramWithBinary, load_source);
  PLANT("binary-loses-options", clBuildProgram, build_reloaded);
  PLANT("compile-loses-options", clCompileProgram, compile_without_options);
  PLANT("library-loses-object", clLinkProgram, link_library_of_one);
  PLANT("origin-ignored", clCreateSubBuffer, sub_buffer_at_start);
  PLANT("unmap-writes-nothing", clEnqueueMapBuffer, map_elsewhere);
  PLANT("unmap-writes-nothing", clEnqueueUnmapMemObject, unmap_unwritten);
  PLANT("pattern-cut-short", clEnqueueFillBuffer, fill_short_pattern);
  PLANT("copy-loses-tail", clEnqueueCopyBuffer, copy_whole_words);
  PLANT("slice-pitch-ignored", clEnqueueReadBufferRect, read_dense_slices);
  PLANT("image-offset-ignored", clEnqueueCopyBufferToImage, image_from_start);
  PLANT("interior-pointer-rounded", clSetKernelArgSVMPointer, set_rounded_pointer);
  PLANT("marker-drops-waits", clEnqueueMarkerWithWaitList, mark_at_once);
  PLANT("clone-loses-value", clCloneKernel, clone_without_value);
  PLANT("replayed-once", clGetExtensionFunctionAddressForPlatform, find_extension);
  PLANT("migration-blocks", clEnqueueMigrateMemObjects, migrate_and_finish);
  PLANT("callback-at-once", clSetEventCallback, call_at_once);
  PLANT("wait-returns-at-once", clWaitForEvents, wait_for_nothing);
  PLANT("status-set-again", clSetUserEventStatus, set_status_again);
  PLANT("callback-late", clSetEventCallback, call_late);
  PLANT("large-alignment", clGetDeviceInfo, claim_large_alignment);
  PLANT("large-alignment", clCreateSubBuffer, need_large_alignment);
  PLANT("image-row-ignored", clEnqueueCopyImageToBuffer, image_from_first_row);
  PLANT("binary-status-unset", clCreateProgramWithBinary, load_without_status);
  PLANT("finish-only-flushes", clFinish, finish_nothing);
  PLANT("built-only-once", clBuildProgram, build_once);
  PLANT("native-kernel-skipped", clEnqueueNativeKernel, skip_native_kernel);
  PLANT("svm-migration-loses-bytes", clEnqueueSVMMigrateMem, migrate_nothing);
  PLANT("retain-ignored", clRetainKernel, note_retained);
  PLANT("retain-ignored", clReleaseKernel, release_as_last);
  PLANT("no-kernels", clCreateKernelsInProgram, create_no_kernels);
  PLANT("answer-too-wide", clGetDeviceInfo, widen_answer);
  PLANT("ends-before-start", clGetEventProfilingInfo, end_before_start);
#define PLANT_ANSWER(Kind, ...) PLANT("wrong-answer", clGet##Kind##Info, wrong_##Kind);
  QUERIES(PLANT_ANSWER, PLANT_ANSWER)
}
