// The functions, besides OpenCL's, that scripts call. The worker includes this file, and repro.c
// gets a copy of each paragraph that it needs. So this is C99, a definition is one paragraph, and
// it may use only those above it, and `fault(WRONG, STRAY or UNABLE, format, ...)`.

// Host memory that the driver gets to see: `size` bytes of `filler`, which begin `skew` bytes into
// a page, between guard zones of the same.
static char *host_block(size_t size, size_t skew, int filler) {
  void *memory = NULL;
  if (posix_memalign(&memory, 4096, 4096 + skew + size + 1024)) {
    fault(UNABLE, "the host has no memory for %zu bytes", size);
    return NULL;
  }
  char *block = (char *)memory + 4096 + skew;
  memset(block - 1024, filler, 1024 + size + 1024);
  return block;
}

static void free_block(char *block) {
  free(block - (uintptr_t)block % 4096 - 4096);
}

static void CL_CALLBACK free_after(cl_mem memory, void *block) {
  (void)memory;
  free_block(block);
}

// The driver may use the block until the memory object is really gone.
static cl_int free_with(cl_mem memory, char *block) {
  return clSetMemObjectDestructorCallback(memory, free_after, block);
}

static void write_noise(char *bytes, size_t size, cl_uint seed) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = (char)((seed = seed * 1664525 + 1013904223) >> 24);
}

// `box` is the bytes in a row, the rows in a slice, and the slices.
static void copy_box(char *to, size_t to_row, size_t to_slice, const void *from, size_t from_row,
                     size_t from_slice, const size_t *box) {
  for (size_t z = 0; z < box[2]; z++)
    for (size_t y = 0; y < box[1]; y++)
      memcpy(to + z * to_slice + y * to_row, (const char *)from + z * from_slice + y * from_row,
             box[0]);
}

static void erase_box(char *to, size_t row, size_t slice, int filler, const size_t *box) {
  for (size_t z = 0; z < box[2]; z++)
    for (size_t y = 0; y < box[1]; y++)
      memset(to + z * slice + y * row, filler, box[0]);
}

static void expect_same(const char *actual, const char *expected, size_t size, const char *what) {
  size_t at = 0;
  if (!memcmp(actual, expected, size))
    return;
  while (at + 1 < size && actual[at] == expected[at])
    at++;
  fault(WRONG, "byte %zu of %s is %d where %d is expected", at, what, actual[at] & 255,
        expected[at] & 255);
}

// `size` if all of the bytes are `filler`.
static size_t first_change(const char *bytes, size_t size, int filler) {
  size_t at = 0;
  if (!size || (*bytes == (char)filler && !memcmp(bytes, bytes + 1, size - 1)))
    return size;
  while (at + 1 < size && bytes[at] == (char)filler)
    at++;
  return at;
}

static void expect_filler(const char *bytes, size_t size, int filler, const char *what) {
  size_t at = first_change(bytes, size, filler);
  if (at < size)
    fault(STRAY, "byte %zu of %s has changed, though no command may touch it", at, what);
}

static void expect_guards(const char *block, size_t size, int filler) {
  size_t before = first_change(block - 1024, 1024, filler);
  size_t after = first_change(block + size, 1024, filler);
  if (before < 1024 || after < 1024)
    fault(STRAY, "a write at byte %ld of a block of host memory, which has %zu bytes",
          before < 1024 ? (long)before - 1024 : (long)(size + after), size);
}

static void expect_pointer(const char *mapped, const char *expected) {
  if (mapped != expected)
    fault(WRONG, "a mapping of CL_MEM_USE_HOST_PTR memory is not at its place in the host's");
}

// `extents` is the width, the height, the depth and the layers.
static cl_mem create_image(cl_context in, cl_mem_flags flags, cl_channel_order order,
                           cl_channel_type type, cl_mem_object_type kind, const size_t *extents,
                           size_t row_pitch, size_t slice_pitch, cl_mem pixels, void *host,
                           cl_int *status) {
  cl_image_format format = {order, type};
  cl_image_desc shape = {.image_type = kind,
                         .image_width = extents[0],
                         .image_height = extents[1],
                         .image_depth = extents[2],
                         .image_array_size = extents[3],
                         .image_row_pitch = row_pitch,
                         .image_slice_pitch = slice_pitch};
  shape.buffer = pixels;
  return clCreateImage(in, flags, &format, &shape, host, status);
}

// A user event that another thread completes after a while, since any call may block until then.
typedef struct {
  cl_event event;
  size_t microseconds;
  pthread_t thread;
  int is_open, is_urgent;
  cl_int status;
} Gate;

static void pause_briefly(void) {
  nanosleep(&(struct timespec){0, 100000}, NULL);
}

static void *keep_gate(void *data) {
  Gate *gate = data;
  for (size_t waited = 0;
       waited < gate->microseconds && !__atomic_load_n(&gate->is_urgent, __ATOMIC_SEQ_CST);
       waited += 160) // What a pause really takes.
    pause_briefly();
  __atomic_store_n(&gate->is_open, 1, __ATOMIC_SEQ_CST);
  gate->status = clSetUserEventStatus(gate->event, CL_COMPLETE);
  return NULL;
}

static Gate *open_later(cl_event event, size_t microseconds) {
  Gate *gate = calloc(1, sizeof *gate);
  if (gate) {
    gate->event = event;
    gate->microseconds = microseconds;
    if (!pthread_create(&gate->thread, NULL, keep_gate, gate))
      return gate;
  }
  free(gate);
  fault(UNABLE, "the host cannot start a thread");
  clSetUserEventStatus(event, CL_COMPLETE);
  return NULL;
}

static cl_int status_of(cl_event event) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status;
}

// Watches commands that depend on the gate until it opens. `names` has a word for each.
static void expect_held(Gate *gate, cl_uint count, const cl_event *events, const char *names) {
  for (;; pause_briefly()) {
    const char *name = names;
    for (cl_uint i = 0; i < count; i++, name += strcspn(name, " ") + 1) {
      int is_complete = status_of(events[i]) == CL_COMPLETE;
      if (__atomic_load_n(&gate->is_open, __ATOMIC_SEQ_CST))
        return;
      if (is_complete) {
        fault(WRONG, "%.*s was complete before a user event that it depends on",
              (int)strcspn(name, " "), name);
        __atomic_store_n(&gate->is_urgent, 1, __ATOMIC_SEQ_CST);
        return;
      }
    }
  }
}

// `call` has waited for a command that depends on the gate.
static void expect_opened(Gate *gate, const char *call) {
  if (!__atomic_load_n(&gate->is_open, __ATOMIC_SEQ_CST))
    fault(WRONG, "%s returned before a user event that it depends on", call);
}

// What the callback of an event has seen. `gate` is NULL unless the event depends on one.
typedef struct {
  Gate *gate;
  int was_early, was_called;
  cl_int status;
} Notice;

static void CL_CALLBACK take_notice(cl_event event, cl_int status, void *data) {
  Notice *notice = data;
  (void)event;
  notice->status = status;
  notice->was_early = notice->gate && !__atomic_load_n(&notice->gate->is_open, __ATOMIC_SEQ_CST);
  __atomic_store_n(&notice->was_called, 1, __ATOMIC_SEQ_CST);
}

static Notice *call_back(cl_event event, Gate *gate, cl_int *status) {
  Notice *notice = calloc(1, sizeof *notice);
  *status = CL_OUT_OF_HOST_MEMORY;
  if (notice) {
    notice->gate = gate;
    *status = clSetEventCallback(event, CL_COMPLETE, take_notice, notice);
  }
  return notice;
}

// The event is complete, but nothing says how soon its callback must come. It gets about 2 s; or a
// tenth of that once the driver has lost one, so that such a bug is quick to isolate.
static void expect_called(Notice *notice) {
  static int milliseconds = 2000;
  for (int waited = 0; !__atomic_load_n(&notice->was_called, __ATOMIC_SEQ_CST);
       nanosleep(&(struct timespec){0, 1000000}, NULL))
    if (++waited > milliseconds) {
      milliseconds = 200;
      fault(WRONG, "the callback of a command that is complete was not called");
      return; // It may still come, so the notice stays.
    }
  if (notice->was_early)
    fault(WRONG, "a callback was called before a user event that it depends on");
  if (notice->status != CL_COMPLETE)
    fault(WRONG, "a callback for CL_COMPLETE got the status %d", notice->status);
  free(notice);
}

static cl_int join_gate(Gate *gate) {
  __atomic_store_n(&gate->is_urgent, 1, __ATOMIC_SEQ_CST);
  pthread_join(gate->thread, NULL);
  cl_int status = gate->status;
  free(gate);
  return status;
}

// `after` is the call that has waited for the command.
static void expect_complete(cl_event event, const char *after) {
  cl_int status = status_of(event);
  if (status < 0)
    fault(WRONG, "after %s a command has ended with the error %d", after, status);
  else if (status != CL_COMPLETE)
    fault(WRONG, "after %s a command has the status %d, where CL_COMPLETE is required", after,
          status);
}

// Its context may be gone by now, so the query may fail.
static void expect_terminated(cl_event event) {
  cl_int status = -1;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status >= 0)
    fault(WRONG, "a command that was terminated has the status %d, which is no error", status);
}

static void expect_failed_build(cl_program failed, cl_device_id on) {
  cl_build_status status = CL_BUILD_NONE;
  size_t size;
  if (clGetProgramBuildInfo(failed, on, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) ||
      clGetProgramBuildInfo(failed, on, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL))
    fault(WRONG, "clGetProgramBuildInfo refuses a program that has failed to build");
  else if (status != CL_BUILD_ERROR)
    fault(WRONG, "a failed program has the build status %d, not CL_BUILD_ERROR", status);
}

// A driver may leave an undefined function until it is called, so the link need not fail.
static void expect_failed_link(cl_context in, cl_device_id on, cl_program object) {
  cl_int status;
  cl_program linked = clLinkProgram(in, 1, &on, "", 1, &object, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    fault(UNABLE, "the driver links a call of a function that nothing defines");
  else if (status != CL_LINK_PROGRAM_FAILURE)
    fault(WRONG, "a link that fails gave error %d, not CL_LINK_PROGRAM_FAILURE", status);
  else if (!linked)
    fault(WRONG, "a link that fails gave no program, and so its log is lost");
  else
    expect_failed_build(linked, on);
  if (linked)
    clReleaseProgram(linked);
}

static void need_binary(size_t size) {
  if (!size)
    fault(UNABLE, "the driver offers no binary of the program");
}

// `answer` is the `size` bytes that a query has given, and `name` is what was asked.
static int has_size(size_t size, size_t expected, const char *name) {
  if (size != expected)
    fault(WRONG, "%s has %zu bytes where %zu are expected", name, size, expected);
  return size == expected;
}

// A `most` of SIZE_MAX is no limit.
static void expect_number(const char *answer, size_t size, size_t width, size_t least, size_t most,
                          const char *name) {
  cl_uint narrow = 0;
  unsigned long long number = 0;
  if (!has_size(size, width, name))
    return;
  memcpy(width == sizeof narrow ? (void *)&narrow : (void *)&number, answer, width);
  number |= narrow;
  if (least == most && number != least)
    fault(WRONG, "%s is %llu where %zu is expected", name, number, least);
  else if (number < least)
    fault(WRONG, "%s is %llu where at least %zu is required", name, number, least);
  else if (number > most && most != SIZE_MAX)
    fault(WRONG, "%s is %llu where at most %zu is allowed", name, number, most);
}

static void expect_object(const char *answer, size_t size, const void *expected, const char *name) {
  if (has_size(size, sizeof expected, name) && memcmp(answer, (const void *)&expected, size))
    fault(WRONG, "%s is not %s", name, expected ? "what the object was made with" : "NULL");
}

static void expect_bytes(const char *answer, size_t size, const void *expected, size_t length,
                         const char *name) {
  if (has_size(size, length, name))
    expect_same(answer, expected, size, name);
}

static void expect_sizes(const char *answer, size_t size, const size_t *three, const char *name) {
  expect_bytes(answer, size, three, 3 * sizeof *three, name);
}

static void expect_listed(const char *answer, size_t size, const char *name) {
  for (size_t start = 0, end = 0; end < size; end++)
    if (answer[end] == ';' || !answer[end]) {
      if (end - start == strlen(name) && !memcmp(answer + start, name, end - start))
        return;
      start = end + 1;
    }
  fault(WRONG, "CL_PROGRAM_KERNEL_NAMES lacks the name of a kernel");
}

// A command is queued, is submitted, starts and ends in that order.
static cl_int expect_times(cl_event event) {
  static const char *const names[] = {"QUEUED", "SUBMIT", "START", "END"};
  cl_ulong times[4] = {0};
  for (cl_uint i = 0; i < 4; i++) {
    cl_int status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, sizeof *times,
                                            &times[i], NULL);
    if (status != CL_SUCCESS)
      return status;
    if (i && times[i] < times[i - 1])
      fault(WRONG, "CL_PROFILING_COMMAND_%s is before CL_PROFILING_COMMAND_%s", names[i],
            names[i - 1]);
  }
  return CL_SUCCESS;
}

// Creates all of a program's kernels at once, and keeps the one that has this name.
static cl_kernel kernel_among_all(cl_program of, const char *name, cl_int *status) {
  cl_uint count = 0;
  cl_kernel kept = NULL;
  *status = clCreateKernelsInProgram(of, 0, NULL, &count);
  cl_kernel *all = calloc(count + 1, sizeof(cl_kernel));
  char *own = calloc(1, strlen(name) + 1);
  if (*status == CL_SUCCESS)
    *status = all && own ? clCreateKernelsInProgram(of, count, all, NULL) : CL_OUT_OF_HOST_MEMORY;
  for (cl_uint i = 0; *status == CL_SUCCESS && i < count; i++)
    if (!kept && !clGetKernelInfo(all[i], CL_KERNEL_FUNCTION_NAME, strlen(name) + 1, own, NULL) &&
        !strcmp(own, name))
      kept = all[i];
    else
      clReleaseKernel(all[i]);
  if (*status == CL_SUCCESS && !kept)
    fault(WRONG, "no kernel that clCreateKernelsInProgram gave has the name of this one");
  free((void *)all);
  free(own);
  return kept;
}

static cl_platform_id platform_of(cl_device_id of) {
  cl_platform_id platform = NULL;
  clGetDeviceInfo(of, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
  return platform;
}

static cl_int unload_compiler(cl_device_id of) {
  return clUnloadPlatformCompiler(platform_of(of));
}

// The driver replaces the handle in `buffer` by a pointer to the buffer's bytes.
typedef struct {
  char *host;
  size_t offset, size;
  int writes;
  void *buffer;
} NativeCopy;

static void CL_CALLBACK copy_in_kernel(void *arguments) {
  const NativeCopy *copy = arguments;
  char *bytes = (char *)copy->buffer + copy->offset;
  memcpy(copy->writes ? bytes : copy->host, copy->writes ? copy->host : bytes, copy->size);
}

// Writes or reads a buffer by a native kernel, which is a function of the host.
static cl_int copy_natively(cl_command_queue in, cl_mem buffer, size_t offset, size_t size,
                            void *host, int writes, cl_uint count, const cl_event *waits,
                            cl_event *event) {
  NativeCopy copy = {host, offset, size, writes, buffer};
  const void *place = (const void *)&copy.buffer;
  return clEnqueueNativeKernel(in, copy_in_kernel, &copy, sizeof copy, 1, &buffer, &place, count,
                               waits, event);
}

// Headers disagree on the functions of cl_khr_command_buffer, so their types are spelt out below.
static void *extension_function(cl_device_id of, const char *name) {
  return clGetExtensionFunctionAddressForPlatform(platform_of(of), name);
}

static void *create_commands(cl_device_id on, cl_command_queue in, cl_int *status) {
  void *(*call)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
      extension_function(on, "clCreateCommandBufferKHR");
  *status = CL_INVALID_OPERATION;
  return call ? call(1, &in, NULL, status) : NULL;
}

static cl_int record_kernel(cl_device_id on, void *commands, cl_kernel recorded, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint count, const cl_uint *waits, cl_uint *point) {
  cl_int (*call)(void *, void *, const void *, cl_kernel, cl_uint, const size_t *, const size_t *,
                 const size_t *, cl_uint, const cl_uint *, cl_uint *, void *) =
      extension_function(on, "clCommandNDRangeKernelKHR");
  return call(commands, NULL, NULL, recorded, dimensions, offset, global, local, count, waits,
              point, NULL);
}

// Version 0.9.5 of the extension added the parameter `properties`.
static cl_int record_copy(cl_device_id on, cl_uint has_properties, void *commands, cl_mem from,
                          cl_mem to, size_t from_offset, size_t to_offset, size_t size,
                          cl_uint count, const cl_uint *waits, cl_uint *point) {
  void *function = extension_function(on, "clCommandCopyBufferKHR");
  cl_int (*early)(void *, void *, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_uint *,
                  cl_uint *, void *) = function;
  cl_int (*late)(void *, void *, const void *, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
                 const cl_uint *, cl_uint *, void *) = function;
  return has_properties ? late(commands, NULL, NULL, from, to, from_offset, to_offset, size, count,
                               waits, point, NULL)
                        : early(commands, NULL, from, to, from_offset, to_offset, size, count,
                                waits, point, NULL);
}

static cl_int record_fill(cl_device_id on, cl_uint has_properties, void *commands, cl_mem to,
                          const void *pattern, size_t period, size_t offset, size_t size,
                          cl_uint count, const cl_uint *waits, cl_uint *point) {
  void *function = extension_function(on, "clCommandFillBufferKHR");
  cl_int (*early)(void *, void *, cl_mem, const void *, size_t, size_t, size_t, cl_uint,
                  const cl_uint *, cl_uint *, void *) = function;
  cl_int (*late)(void *, void *, const void *, cl_mem, const void *, size_t, size_t, size_t,
                 cl_uint, const cl_uint *, cl_uint *, void *) = function;
  return has_properties
             ? late(commands, NULL, NULL, to, pattern, period, offset, size, count, waits, point,
                    NULL)
             : early(commands, NULL, to, pattern, period, offset, size, count, waits, point, NULL);
}

static cl_int finalize_commands(cl_device_id on, void *commands) {
  cl_int (*call)(void *) = extension_function(on, "clFinalizeCommandBufferKHR");
  return call(commands);
}

static cl_int enqueue_commands(cl_command_queue in, cl_device_id on, void *commands, cl_uint count,
                               const cl_event *waits, cl_event *event) {
  cl_int (*call)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *) =
      extension_function(on, "clEnqueueCommandBufferKHR");
  return call(1, &in, commands, count, waits, event);
}

static cl_int release_commands(cl_device_id on, void *commands) {
  cl_int (*call)(void *) = extension_function(on, "clReleaseCommandBufferKHR");
  return call(commands);
}
