// Keeps a worker alive and its programs built: starts it, restarts it, and renews one that has
// grown.
#include "harness/execute/opencl/session.h"

#include "harness/execute/log.h"
#include "harness/execute/opencl/layout.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/size.h"

#include <math.h>
#include <xxhash.h>

enum {
  LARGEST_CACHE = 128 << 20,
  LARGEST_GROWTH = 768 << 20, // Of a worker's memory since it started.
};
static const double SECONDS_BETWEEN_CHECKS = 5, LONGEST_PAUSE = 600;
static const double CACHE_SECONDS = 600, REBUILDING_PART = 0.05;

static bool is_cancelled(const Session *session) {
  return session->runner.options.cancel && *session->runner.options.cancel;
}

bool call_give_up(Call *call, Observation obstacle) {
  call->is_over = true;
  call->obstacle = obstacle;
  return false;
}

Reply call_await(const Call *call, double launch_seconds) {
  Session *session = call->session;
  Watch watch = {.fatal_message = session->runner.target->driver->fatal_message,
                 .cancel = session->runner.options.cancel};
  for (size_t i = 0; i < PHASE_COUNT; i++)
    watch.seconds[i] = runner_build_seconds(&session->runner, call->workload);
  watch.seconds[PHASE_LAUNCH] = launch_seconds * session->runner.options.patience;
  watch.seconds[PHASE_FIRST_LAUNCH] += watch.seconds[PHASE_LAUNCH];
  // The worker cannot tell when a script's kernel is compiled. But a compiler does not sleep.
  watch.idle_seconds = call->scripts.launch.size ? watch.seconds[PHASE_LAUNCH] : 0;
  return worker_await(&session->worker, &watch, call->arena);
}

Observation call_observe_end(const Call *call, const Reply *reply, FailureKind crash,
                             FailureKind hang) {
  static const Observed results[] = {[REPLY_CANCELLED] = OBSERVED_NOTHING,
                                     [REPLY_CRASHED] = OBSERVED_FAILURE,
                                     [REPLY_HUNG] = OBSERVED_FAILURE,
                                     [REPLY_KILLED] = OBSERVED_SKIP};
  Observation end = observation_of(results[reply->kind], reply->kind == REPLY_HUNG ? hang : crash,
                                   reply->summary);
  if (reply->kind == REPLY_CRASHED)
    end.summary = log_explain(end.summary, reply->log, call->arena);
  end.is_transient = reply->was_killed_from_outside ||
                     (reply->kind == REPLY_CRASHED && log_shows_starvation(reply->log));
  if (end.is_transient)
    end.result = OBSERVED_SKIP;
  end.log = reply->log;
  end.frames = reply->frames;
  return scratch_excuse(&call->session->scratch, end, call->arena);
}

static bool prepare_scratch(Session *session, Error *error) {
  if (session->environment)
    return true;
  Arena *arena = &session->environment_arena;
  scratch_remove(&session->scratch);
  arena_reset(arena);
  session->cache_time = process_clock();
  if (scratch_make(&session->scratch, arena, error))
    session->environment = scratch_prepare(&session->scratch, session->runner.target,
                                           session->runner.options.variable, arena, error);
  return session->environment;
}

static bool start_worker(Call *call) {
  Session *session = call->session;
  Worker *worker = &session->worker;
  memset(session->slots, 0, sizeof session->slots);
  session->host_trouble =
      !prepare_scratch(session, &session->error) ||
      !worker_start(worker, session->runner.target, session->environment,
                    session->runner.options.keep_in
                        ? path_join(call->arena, session->scratch.folder, RUNNER_LOG)
                        : NULL,
                    &session->error);
  if (session->host_trouble)
    return false;
  Reply reply = call_await(call, 0);
  if (reply.kind == REPLY_ANSWERED && !worker->mailbox->status.code) {
    session->alignment = worker->mailbox->alignment;
    session->largest_resident = process_usage(&worker->process).resident_bytes + LARGEST_GROWTH;
    return true;
  }
  error_set(&session->error, "the driver does not start: %s",
            reply.kind == REPLY_ANSWERED ? worker->mailbox->status.message
                                         : log_explain(reply.summary, reply.log, call->arena));
  worker_stop(worker);
  session->host_trouble = scratch_lacks_room(&session->scratch, &session->error);
  return false;
}

// Most of a cache is for shapes that never come again. But emptying it costs the built programs.
static bool is_cache_stale(const Session *session) {
  double rebuilding = 0;
  for (size_t i = 0; i < PROGRAM_SLOTS; i++)
    rebuilding += session->slots[i].seconds;
  return process_clock() - session->cache_time > fmax(CACHE_SECONDS, rebuilding / REBUILDING_PART);
}

// Drivers leak, and their caches only grow.
static void recycle_if_grown(Session *session) {
  if (!session->scratch.folder || process_clock() < session->next_check)
    return;
  session->next_check = process_clock() + SECONDS_BETWEEN_CHECKS;
  if (is_cache_stale(session) || scratch_size(&session->scratch) > LARGEST_CACHE)
    session->environment = NULL;
  if (worker_is_running(&session->worker) &&
      (!session->environment ||
       process_usage(&session->worker.process).resident_bytes > session->largest_resident))
    worker_stop(&session->worker);
}

static bool ensure_worker(Call *call) {
  Session *session = call->session;
  if (worker_is_running(&session->worker) && !process_has_ended(&session->worker.process))
    return true;
  worker_stop(&session->worker);
  if (process_clock() >= session->retry_time) {
    // One worker that does not start may have been unlucky.
    for (int attempt = 0; attempt < 2 && !is_cancelled(session); attempt++)
      if (start_worker(call)) {
        session->pause = 0;
        session->runner.start_error = NULL;
        return true;
      }
    if (is_cancelled(session))
      return call_give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
    session->pause = fmin(2 * session->pause + 1, LONGEST_PAUSE);
    session->retry_time = process_clock() + session->pause;
    session->runner.start_error = session->error.message;
  }
  Observation skip = observation_host_trouble(&session->error, call->arena);
  skip.is_host_trouble = session->host_trouble;
  skip.is_transient = true;
  return call_give_up(call, skip);
}

bool call_reserve(Call *call, size_t size) {
  Error why;
  return worker_reserve(&call->session->worker, size, &why) ||
         call_give_up(call, observation_host_trouble(&why, call->arena));
}

static Observation observe_rejection(const Call *call) {
  const Worker *worker = &call->session->worker;
  const Mailbox *mailbox = worker->mailbox;
  Observation rejection =
      observation_of_status(&mailbox->status, FAILURE_BUILD_REJECTS_VALID, call->arena);
  rejection.log = arena_printf(call->arena, "%.*s%s", (int)sizeof mailbox->build_log,
                               mailbox->build_log, worker_log(worker, call->arena));
  rejection.summary = log_explain(rejection.summary, rejection.log, call->arena);
  return scratch_excuse(&call->session->scratch, rejection, call->arena);
}

// False, with the call not over, if the worker ended for a reason that is not this program.
static bool build(Call *call, Slot *slot, bool is_last_try) {
  Session *session = call->session;
  const char *text = call->workload->source->text, *options = call->workload->options;
  size_t size = call->workload->source->size + 1, options_size = strlen(options) + 1;
  Request request = {.kind = REQUEST_BUILD,
                     .slot = (unsigned)(slot - session->slots),
                     .source = sizeof(Mailbox),
                     .options = sizeof(Mailbox) + size,
                     .makes_kernels = call->workload->makes_kernels};
  size_t end = size_round_up(request.options + options_size, sizeof(uint64_t));
  EncodedScript script = call->scripts.build;
  if (!call_reserve(call, end + script.size))
    return false;
  if (script.size)
    memcpy((char *)session->worker.mailbox + (request.script = end), script.bytes, script.size);
  memcpy((char *)session->worker.mailbox + request.source, text, size);
  memcpy((char *)session->worker.mailbox + request.options, options, options_size);
  *slot = (Slot){0};
  double before = process_clock();
  worker_send(&session->worker, &request);
  Reply reply = call_await(call, 0);
  if (reply.kind != REPLY_ANSWERED) {
    if (!is_last_try && (reply.phase != PHASE_BUILD || reply.kind == REPLY_KILLED))
      return false;
    return call_give_up(call,
                        call_observe_end(call, &reply, FAILURE_BUILD_CRASH, FAILURE_BUILD_HANG));
  }
  if (session->worker.mailbox->status.code)
    return call_give_up(call, observe_rejection(call));
  *slot = (Slot){.key = call->key, .serial = ++session->ticks, .seconds = process_clock() - before};
  return true;
}

Slot *call_ensure_program(Call *call) {
  Session *session = call->session;
  if (is_cancelled(session))
    call_give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
  for (int attempt = 0; !call->is_over && ensure_worker(call); attempt++) {
    Slot *slot = session->slots;
    for (size_t i = 1; i < PROGRAM_SLOTS && slot->key != call->key; i++)
      if (session->slots[i].key == call->key || session->slots[i].used < slot->used)
        slot = &session->slots[i];
    if (slot->key == call->key || build(call, slot, attempt > 0)) {
      slot->used = ++session->ticks;
      return slot;
    }
  }
  return NULL;
}

// All that PoCL specialises a kernel for. Without a local size, the global size decides it.
static uint64_t shape_key(const Call *call, const Slot *slot, const NDRange *range) {
  const size_t *size = range->local[0] ? range->local : range->global;
  size_t widest = range->global[0] | range->global[1] | range->global[2];
  uint64_t words[] = {slot->serial,
                      size[0],
                      size[1],
                      size[2],
                      !range->local[0],
                      widest >= 32768,
                      range->offset[0] || range->offset[1] || range->offset[2]};
  const char *name = call->workload->signature->name;
  return XXH3_64bits_withSeed(words, sizeof words, XXH3_64bits(name, strlen(name)));
}

Shape *call_find_shape(const Call *call, const Slot *slot, const NDRange *range) {
  uint64_t key = shape_key(call, slot, range);
  Shape *shape = &call->session->shapes[key % KNOWN_SHAPES];
  if (shape->key != key)
    *shape = (Shape){.key = key};
  return shape;
}

Call call_begin(Runner *runner, const Workload *workload, Arena *arena) {
  uint64_t key = XXH3_64bits_withSeed(workload->source->text, workload->source->size,
                                      XXH3_64bits(workload->options, strlen(workload->options)));
  recycle_if_grown((Session *)runner);
  return (Call){.session = (Session *)runner, .workload = workload, .key = key | 1, .arena = arena};
}

Observation session_build(Runner *runner, const Workload *workload, Arena *arena) {
  Call call = call_begin(runner, workload, arena);
  return call_ensure_program(&call) ? observation_of(OBSERVED_PASS, 0, "") : call.obstacle;
}

void session_restart(Runner *runner) {
  worker_stop(&((Session *)runner)->worker);
}

void session_release(Runner *runner) {
  Session *session = (Session *)runner;
  worker_stop(&session->worker);
  if (runner->options.keep_in && session->scratch.folder)
    folder_copy(session->scratch.folder, runner->options.keep_in, &(Error){0});
  scratch_remove(&session->scratch);
  arena_free(&session->request_arena);
  arena_free(&session->environment_arena);
}
