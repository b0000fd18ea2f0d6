// Puts a launch between two reads of its memory, and has its case on the disk before it starts.
//
// Usually the application's thread just waits for each step. But a command may depend on a user
// event that the application will set later, and waiting would then never end. So while any is
// unset, all the steps are enqueued at once, behind gates: user events of ours, which a thread
// opens in turn.
#include "harness/layer/capture.h"

#include "oracles/support/base/process.h"

#include <inttypes.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// The arguments of clEnqueueNDRangeKernel.
typedef struct {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  Events waits;
  cl_event *event;
} Call;

typedef struct {
  Capture *capture;
  cl_command_queue queue;
  Events before, after; // The reads.
  _Atomic(cl_event) launch;
  cl_event start_gate, end_gate;
  bool ok;
  Error error;
  sem_t has_ended;
  pthread_t watchdog;
  bool has_watchdog;
} Flight;

static cl_int enqueue(const Call *call, Events waits, cl_event *event) {
  layer.writes_begun++;
  cl_int code = layer.next.clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions,
                                                  call->offset, call->global, call->local,
                                                  (cl_uint)waits.count, waits.items, event);
  layer.writes_ended++;
  return code;
}

// CL_COMPLETE, or an error.
static cl_int wait_for(cl_event event) {
  cl_int code = layer.next.clWaitForEvents(1, &event), status = code;
  layer.next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status < 0 ? status : code;
}

static void finish_reads(Flight *flight, Events reads) {
  for (size_t i = 0; i < reads.count; i++) {
    cl_int code = wait_for(reads.items[i]);
    if (code && flight->ok)
      flight->ok = error_set(
          &flight->error,
          "its memory could not be read, or a command before it failed: OpenCL error %d", code);
    layer.next.clReleaseEvent(reads.items[i]);
  }
}

// Ends the process if the launch hangs. A driver may compile for minutes first, so a second counts
// in full only while the launch is said to be running.
static void *watch(void *context) {
  enum { OTHER_SECONDS_A_SECOND = 10 };
  Flight *flight = context;
  const CaptureSettings *settings = &layer.census->settings;
  uint64_t limit = settings->launch_seconds ? settings->launch_seconds : USUAL_LAUNCH_SECONDS;
  for (uint64_t parts = 0; parts < limit * OTHER_SECONDS_A_SECOND;) {
    struct timespec then;
    clock_gettime(CLOCK_MONOTONIC, &then);
    then.tv_sec++;
    if (!sem_clockwait(&flight->has_ended, CLOCK_MONOTONIC, &then))
      return NULL;
    cl_int status = CL_QUEUED;
    if (flight->launch)
      layer.next.clGetEventInfo(flight->launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                &status, NULL);
    parts += status == CL_RUNNING ? OTHER_SECONDS_A_SECOND : 1;
  }
  Capture *capture = flight->capture;
  capture_save_ending(capture, ENDING_HUNG, 0, &flight->error);
  dprintf(STDERR_FILENO,
          "clverdict: launch %" PRIu64 " of %s has run for over %" PRIu64
          " s, so this process is ended; --launch-time allows longer\n",
          capture->recording.number, capture->snapshot.input.kernel, limit);
  raise(SIGKILL);
  return NULL;
}

// The application's signals are not for our threads.
static bool start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
  sigset_t all, own;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own);
  bool has_started = !pthread_create(thread, NULL, run, context);
  pthread_sigmask(SIG_SETMASK, &own, NULL);
  return has_started;
}

static void take_off(Flight *flight) {
  finish_reads(flight, flight->before);
  flight->ok = flight->ok && capture_save_case(flight->capture, &flight->error);
  sem_init(&flight->has_ended, 0, 0);
  flight->has_watchdog = flight->ok && start_thread(&flight->watchdog, watch, flight);
}

// `refusal` is what the driver answered to the enqueue. Gives the launch's status.
static cl_int await_launch(Flight *flight, cl_int refusal) {
  cl_int code = refusal ? refusal : wait_for(flight->launch);
  sem_post(&flight->has_ended);
  if (flight->has_watchdog)
    pthread_join(flight->watchdog, NULL);
  return code;
}

// Ends the capture, which holds the flight.
static void land(Flight *flight, cl_int refusal, cl_int code) {
  Capture *capture = flight->capture;
  bool was_ok = flight->ok;
  finish_reads(flight, flight->after);
  if (code ? was_ok : flight->ok && !capture->is_precaution)
    flight->ok = capture_save_ending(capture,
                                     refusal ? ENDING_REFUSED
                                     : code  ? ENDING_FAILED
                                             : ENDING_COMPLETE,
                                     code, &flight->error);
  capture_end(capture, flight->ok ? NULL : &flight->error);
}

static void read_outputs(Flight *flight) {
  cl_event launch = flight->launch;
  Capture *capture = flight->capture;
  flight->ok =
      flight->ok && snapshot_read(&capture->snapshot, flight->queue, (Events){&launch, 1, 1},
                                  capture->after, &flight->after, &flight->error);
}

static void hand_over(const Call *call, cl_event event) {
  if (call->event && event)
    *call->event = event;
  else if (event)
    layer.next.clReleaseEvent(event);
}

static cl_int fly_directly(Flight *flight, const Call *call) {
  Capture *capture = flight->capture;
  bool is_precaution = capture->is_precaution;
  double start = process_clock();
  uint64_t writes = layer.writes_ended;
  bool is_alone = traffic_drain(call->queue);
  flight->ok = snapshot_read(&capture->snapshot, call->queue, call->waits, capture->before,
                             &flight->before, &flight->error);
  take_off(flight);
  double launched = process_clock();
  cl_event launch = NULL;
  cl_int refusal = enqueue(call, call->waits, &launch);
  flight->launch = launch;
  cl_int code = await_launch(flight, refusal);
  start += process_clock() - launched;
  if (!code && !is_precaution) {
    read_outputs(flight);
    finish_reads(flight, flight->after);
    flight->after.count = 0;
  }
  if (!is_alone || layer.writes_begun != writes + 1)
    capture->recording.doubt = "other commands ran meanwhile";
  land(flight, refusal, code);
  hand_over(call, launch);
  pthread_mutex_lock(&layer.mutex);
  layer.spent += is_precaution ? process_clock() - start : 0;
  pthread_mutex_unlock(&layer.mutex);
  return refusal;
}

static void open_gate(cl_event gate) {
  layer.next.clSetUserEventStatus(gate, CL_COMPLETE);
  layer.next.clReleaseEvent(gate);
}

static void *open_gates(void *context) {
  Flight *flight = context;
  cl_event launch = flight->launch, end_gate = flight->end_gate;
  cl_command_queue queue = flight->queue;
  layer.next.clFlush(queue);
  take_off(flight);
  flight->capture->entry->waiting--;
  open_gate(flight->start_gate);
  land(flight, 0, await_launch(flight, !launch));
  if (launch)
    layer.next.clReleaseEvent(launch);
  pthread_rwlock_rdlock(&layer.exit_lock);
  open_gate(end_gate);
  layer.next.clReleaseCommandQueue(queue);
  pthread_rwlock_unlock(&layer.exit_lock);
  return NULL;
}

// Keeps the application from taking its driver down under one of our threads.
static void wait_at_exit(void) {
  pthread_rwlock_wrlock(&layer.exit_lock);
  pthread_rwlock_unlock(&layer.exit_lock);
}

static void register_wait_at_exit(void) {
  atexit(wait_at_exit);
}

static void release_launch(void *launch) {
  layer.next.clReleaseEvent(launch);
}

// The application's event must not complete before the outputs are read, or its next command could
// change them. So it gets a marker behind the last gate, which stands in for the launch's own
// event.
static void enqueue_stand_in(Flight *flight, const Call *call) {
  cl_event launch = flight->launch, marker = NULL;
  layer.next.clRetainEvent(launch);
  if (layer.next.clEnqueueMarkerWithWaitList(call->queue, 2, (cl_event[]){launch, flight->end_gate},
                                             &marker)) {
    hand_over(call, launch);
    return;
  }
  if (call->event)
    object_add(marker, OBJECT_STAND_IN, launch, release_launch);
  else
    release_launch(launch);
  hand_over(call, marker);
}

static cl_int fly_behind_gates(Flight *flight, const Call *call) {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_wait_at_exit);
  Capture *capture = flight->capture;
  cl_context context = NULL;
  layer.next.clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  if (capture->is_precaution ||
      !(flight->start_gate = layer.next.clCreateUserEvent(context, NULL)) ||
      !(flight->end_gate = layer.next.clCreateUserEvent(context, NULL))) {
    error_set(&flight->error, "the driver makes no user event");
    capture_end(capture, &flight->error);
    return enqueue(call, call->waits, call->event);
  }
  capture->recording.doubt = "other commands may have run meanwhile";
  flight->ok = snapshot_read(&capture->snapshot, call->queue, call->waits, capture->before,
                             &flight->before, &flight->error);
  Events waits = {0};
  for (size_t i = 0; i <= call->waits.count; i++)
    LIST_PUSH(&capture->arena, waits,
              i < call->waits.count ? call->waits.items[i] : flight->start_gate);
  cl_event launch = NULL;
  cl_int refusal = enqueue(call, waits, &launch);
  if ((flight->launch = launch)) {
    read_outputs(flight);
    enqueue_stand_in(flight, call);
  } else {
    flight->ok = error_set(&flight->error, "the driver refused it with OpenCL error %d", refusal);
  }
  layer.next.clRetainCommandQueue(call->queue);
  pthread_t thread;
  capture->entry->waiting++;
  if (start_thread(&thread, open_gates, flight)) {
    pthread_detach(thread);
  } else { // The reads still write to the capture's memory, so that stays.
    capture->entry->waiting--;
    census_note_missed(capture->entry, "no thread could be started to save it");
    open_gate(flight->start_gate);
    open_gate(flight->end_gate);
  }
  return refusal;
}

// False for a call that launches nothing.
static bool read_range(const Call *call, NDRange *range) {
  if (call->dimensions < 1 || call->dimensions > 3 || !call->global ||
      !call->waits.count != !call->waits.items)
    return false;
  *range = (NDRange){call->dimensions, {1, 1, 1}, {0, 1, 1}, {0}};
  for (cl_uint d = 0; d < call->dimensions; d++) {
    range->global[d] = call->global[d];
    range->local[d] = call->local ? call->local[d] : range->local[d];
    range->offset[d] = call->offset ? call->offset[d] : 0;
  }
  return ndrange_work_items(range);
}

static cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                           const size_t *offset, const size_t *global, const size_t *local,
                           cl_uint wait_count, const cl_event *waits, cl_event *event) {
  Call call = {
      queue, kernel, dimensions, offset, global, local, {(cl_event *)waits, wait_count, wait_count},
      event};
  NDRange range;
  Capture *capture = read_range(&call, &range) ? capture_begin(queue, kernel, &range) : NULL;
  if (!capture)
    return enqueue(&call, call.waits, event);
  Flight *flight = ARENA_NEW(&capture->arena, Flight);
  flight->capture = capture;
  flight->queue = queue;
  // A kernel may also wait for the host, through memory that the two share.
  bool may_wait = traffic_may_wait() && !capture->snapshot.host_shares;
  return (may_wait ? fly_directly : fly_behind_gates)(flight, &call);
}

// OpenCL defines a task as this launch.
static cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                          const cl_event *waits, cl_event *event) {
  return launch_range(queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, wait_count, waits, event);
}

static cl_event launch_behind(cl_event event) {
  cl_event launch = object_state(event, OBJECT_STAND_IN);
  return launch ? launch : event;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *used) {
  return layer.next.clGetEventInfo(name == CL_EVENT_COMMAND_TYPE ? launch_behind(event) : event,
                                   name, size, value, used);
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                 size_t *used) {
  return layer.next.clGetEventProfilingInfo(launch_behind(event), name, size, value, used);
}

void launch_hook(void) {
  layer.own.clEnqueueNDRangeKernel = launch_range;
  layer.own.clEnqueueTask = launch_task;
  layer.own.clGetEventInfo = get_event_info;
  layer.own.clGetEventProfilingInfo = get_profiling_info;
}
