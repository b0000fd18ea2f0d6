// Watches the application's other commands, to answer two questions about a launch: can we wait for
// it here without a deadlock, and could anything else have written its memory meanwhile?
#include "harness/layer/layer.h"

#include "oracles/support/base/process.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
  void (*function)(cl_event, cl_int, void *);
  void *data;
} Callback;

// A driver's own thread runs callbacks, and may be the one that we would wait for.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static _Thread_local unsigned callback_depth;

static void run_callback(cl_event event, cl_int status, void *context) {
  Callback callback = *(Callback *)context;
  free(context);
  callback_depth++;
  callback.function(event, status, callback.data);
  callback_depth--;
}

static cl_int set_callback(cl_event event, cl_int status,
                           void (*function)(cl_event, cl_int, void *), void *data) {
  Callback *callback = function ? malloc(sizeof *callback) : NULL;
  if (!callback)
    return layer.next.clSetEventCallback(event, status, function, data);
  *callback = (Callback){function, data};
  cl_int code = layer.next.clSetEventCallback(event, status, run_callback, callback);
  if (code)
    free(callback);
  return code;
}

static cl_event create_user_event(cl_context context, cl_int *code) {
  cl_event event = layer.next.clCreateUserEvent(context, code);
  layer.unset_events += event != NULL;
  return event;
}

static cl_int set_user_event(cl_event event, cl_int status) {
  cl_int code = layer.next.clSetUserEventStatus(event, status);
  layer.unset_events -= !code;
  return code;
}

bool traffic_may_wait(void) {
  return !callback_depth && layer.unset_events <= 0;
}

static cl_context context_of(cl_command_queue queue) {
  cl_context context = NULL;
  layer.next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  return context;
}

// Another queue may run a kernel that waits for this launch, so that wait has an end.
static bool drain_other(cl_command_queue queue, double deadline) {
  enum { MICROSECONDS_A_LOOK = 200 };
  cl_event marker = NULL;
  if (layer.next.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker))
    return false;
  layer.next.clFlush(queue);
  cl_int status = CL_QUEUED;
  while (!layer.next.clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                    &status, NULL) &&
         status > CL_COMPLETE && process_clock() < deadline)
    usleep(MICROSECONDS_A_LOOK);
  layer.next.clReleaseEvent(marker);
  return status <= CL_COMPLETE;
}

bool traffic_drain(cl_command_queue queue) {
  const double most_seconds = 2;
  Arena arena = {0};
  LIST(cl_command_queue) others = {0};
  pthread_mutex_lock(&layer.mutex);
  for (size_t i = 0; i < layer.queues.count; i++)
    if (layer.queues.items[i] != queue && !layer.next.clRetainCommandQueue(layer.queues.items[i]))
      LIST_PUSH(&arena, others, layer.queues.items[i]);
  pthread_mutex_unlock(&layer.mutex);
  layer.next.clFlush(queue);
  bool is_drained = true;
  double deadline = process_clock() + most_seconds;
  for (size_t i = 0; i < others.count; i++) {
    if (context_of(others.items[i]) == context_of(queue))
      is_drained &= drain_other(others.items[i], deadline);
    layer.next.clReleaseCommandQueue(others.items[i]);
  }
  arena_free(&arena);
  return !layer.next.clFinish(queue) && is_drained;
}

// clang-format off
// function, the parameters between its queue and its wait list, their names
#define WRITERS(X) \
  X(clEnqueueWriteBuffer, (cl_mem a, cl_bool b, size_t c, size_t d, const void *e), (a, b, c, d, e)) \
  X(clEnqueueWriteBufferRect, \
    (cl_mem a, cl_bool b, Sizes c, Sizes d, Sizes e, size_t f, size_t g, size_t h, size_t i, \
     const void *j), (a, b, c, d, e, f, g, h, i, j)) \
  X(clEnqueueCopyBuffer, (cl_mem a, cl_mem b, size_t c, size_t d, size_t e), (a, b, c, d, e)) \
  X(clEnqueueCopyBufferRect, \
    (cl_mem a, cl_mem b, Sizes c, Sizes d, Sizes e, size_t f, size_t g, size_t h, size_t i), \
    (a, b, c, d, e, f, g, h, i)) \
  X(clEnqueueFillBuffer, (cl_mem a, const void *b, size_t c, size_t d, size_t e), (a, b, c, d, e)) \
  X(clEnqueueWriteImage, (cl_mem a, cl_bool b, Sizes c, Sizes d, size_t e, size_t f, const void *g), \
    (a, b, c, d, e, f, g)) \
  X(clEnqueueCopyImage, (cl_mem a, cl_mem b, Sizes c, Sizes d, Sizes e), (a, b, c, d, e)) \
  X(clEnqueueCopyImageToBuffer, (cl_mem a, cl_mem b, Sizes c, Sizes d, size_t e), (a, b, c, d, e)) \
  X(clEnqueueCopyBufferToImage, (cl_mem a, cl_mem b, size_t c, Sizes d, Sizes e), (a, b, c, d, e)) \
  X(clEnqueueFillImage, (cl_mem a, const void *b, Sizes c, Sizes d), (a, b, c, d)) \
  X(clEnqueueUnmapMemObject, (cl_mem a, void *b), (a, b)) \
  X(clEnqueueSVMMemcpy, (cl_bool a, void *b, const void *c, size_t d), (a, b, c, d)) \
  X(clEnqueueSVMMemFill, (void *a, const void *b, size_t c, size_t d), (a, b, c, d)) \
  X(clEnqueueSVMUnmap, (void *a), (a))
// clang-format on

typedef const size_t *Sizes;
#define UNWRAP(...) __VA_ARGS__
#define X(function, parameters, names)                                                             \
  static cl_int on_##function(cl_command_queue queue, UNWRAP parameters, cl_uint wait_count,       \
                              const cl_event *waits, cl_event *event) {                            \
    layer.writes_begun++;                                                                          \
    cl_int code = layer.next.function(queue, UNWRAP names, wait_count, waits, event);              \
    layer.writes_ended++;                                                                          \
    return code;                                                                                   \
  }
WRITERS(X)
#undef X

void traffic_hook(void) {
  layer.own.clSetEventCallback = set_callback;
  layer.own.clCreateUserEvent = create_user_event;
  layer.own.clSetUserEventStatus = set_user_event;
#define X(function, ...) layer.own.function = on_##function;
  WRITERS(X)
#undef X
}
