// Keeps a runner's worker alive and its programs built: starts, restarts and recycles.
#include "harness/execute/call.h"

#include "harness/execute/batch.h"
#include "harness/execute/log.h"
#include "harness/execute/ocloc.h"

#include <math.h>
#include <xxhash.h>

enum {
  LARGEST_CACHE = 128 << 20,
  LARGEST_GROWTH = 768 << 20, // Of a worker's memory since it started.
};
static const double BUILD_SECONDS = 90, SECONDS_BETWEEN_CHECKS = 5, LONGEST_PAUSE = 600;
static const double CACHE_SECONDS = 600, REBUILDING_PART = 0.05;

Runner *runner_create(const Target *target, const RunnerOptions *options) {
  Arena arena = {0};
  Runner *runner = ARENA_NEW(&arena, Runner);
  runner->target = target;
  if (options)
    runner->options = *options;
  if (runner->options.variable)
    runner->options.variable = arena_printf(&arena, "%s", runner->options.variable);
  if (runner->options.patience <= 0)
    runner->options.patience = 1;
  pthread_mutex_init(&runner->mutex, NULL);
  runner->arena = arena;
  return runner;
}

void runner_free(Runner *runner) {
  if (!runner)
    return;
  worker_stop(&runner->worker);
  scratch_remove(&runner->scratch);
  pthread_mutex_destroy(&runner->mutex);
  arena_free(&runner->call);
  arena_free(&runner->environment_arena);
  Arena arena = runner->arena;
  arena_free(&arena);
}

const Target *runner_target(const Runner *runner) {
  return runner->target;
}

void runner_restart(Runner *runner) {
  pthread_mutex_lock(&runner->mutex);
  worker_stop(&runner->worker);
  pthread_mutex_unlock(&runner->mutex);
}

const char *runner_error(Runner *runner, Arena *arena) {
  pthread_mutex_lock(&runner->mutex);
  const char *error = runner->pause > 0 ? arena_printf(arena, "%s", runner->error.message) : NULL;
  pthread_mutex_unlock(&runner->mutex);
  return error;
}

static bool is_cancelled(const Runner *runner) {
  return runner->options.cancel && *runner->options.cancel;
}

bool call_give_up(Call *call, Observation obstacle) {
  call->is_over = true;
  call->obstacle = obstacle;
  return false;
}

static Observation host_trouble(const Error *why, Arena *arena) {
  Observation skip = observation_of(OBSERVED_SKIP, 0, arena_printf(arena, "%s", why->message));
  skip.is_host_trouble = true;
  return skip;
}

Observation call_excuse_full_disk(const Call *call, Observation observation) {
  Error why;
  if (observation.result == OBSERVED_FAILURE && scratch_lacks_room(&call->runner->scratch, &why))
    return host_trouble(&why, call->arena);
  return observation;
}

static double build_seconds(const Call *call) {
  return (BUILD_SECONDS + (double)call->job->source->size * 1.5e-3) *
         call->runner->options.patience;
}

Reply call_await(const Call *call, double launch_seconds) {
  Runner *runner = call->runner;
  Watch watch = {.last_words = runner->target->driver->last_words,
                 .cancel = runner->options.cancel};
  for (size_t i = 0; i < PHASE_COUNT; i++)
    watch.seconds[i] = build_seconds(call);
  watch.seconds[PHASE_LAUNCH] = launch_seconds * runner->options.patience;
  watch.seconds[PHASE_FIRST_LAUNCH] += watch.seconds[PHASE_LAUNCH];
  return worker_await(&runner->worker, &watch, call->arena);
}

Observation call_observe_end(const Call *call, const Reply *reply, FindingKind crash,
                             FindingKind hang) {
  static const Observed results[] = {[REPLY_CANCELLED] = OBSERVED_NOTHING,
                                     [REPLY_CRASHED] = OBSERVED_FAILURE,
                                     [REPLY_HUNG] = OBSERVED_FAILURE,
                                     [REPLY_KILLED] = OBSERVED_SKIP};
  Observation end = observation_of(results[reply->kind], reply->kind == REPLY_HUNG ? hang : crash,
                                   reply->summary);
  if (reply->kind == REPLY_CRASHED)
    end.summary = log_explain(end.summary, reply->log, call->arena);
  if (reply->kind == REPLY_CRASHED && log_shows_starvation(reply->log))
    end.result = OBSERVED_SKIP;
  end.log = reply->log;
  end.frames = reply->frames;
  return call_excuse_full_disk(call, end);
}

static bool prepare_scratch(Runner *runner, Error *error) {
  if (runner->environment)
    return true;
  Arena *arena = &runner->environment_arena;
  scratch_remove(&runner->scratch);
  arena_reset(arena);
  runner->cache_time = process_clock();
  if (scratch_make(&runner->scratch, arena, error))
    runner->environment =
        scratch_prepare(&runner->scratch, runner->target, runner->options.variable, arena, error);
  return runner->environment;
}

static bool start_worker(Call *call) {
  Runner *runner = call->runner;
  Worker *worker = &runner->worker;
  memset(runner->slots, 0, sizeof runner->slots);
  runner->host_trouble =
      !prepare_scratch(runner, &runner->error) ||
      !worker_start(worker, runner->target->device_index, runner->environment, &runner->error);
  if (runner->host_trouble)
    return false;
  Reply reply = call_await(call, 0);
  if (reply.kind == REPLY_ANSWERED && !worker->mailbox->status.code) {
    runner->alignment = worker->mailbox->alignment;
    runner->largest_resident = process_usage(&worker->process).resident_bytes + LARGEST_GROWTH;
    return true;
  }
  error_set(&runner->error, "the driver does not start: %s",
            reply.kind == REPLY_ANSWERED ? worker->mailbox->status.message
                                         : log_explain(reply.summary, reply.log, call->arena));
  worker_stop(worker);
  runner->host_trouble = scratch_lacks_room(&runner->scratch, &runner->error);
  return false;
}

// Most of a cache is for shapes that never come again. But emptying it costs the built programs.
static bool is_cache_stale(const Runner *runner) {
  double rebuilding = 0;
  for (size_t i = 0; i < PROGRAM_SLOTS; i++)
    rebuilding += runner->slots[i].seconds;
  return process_clock() - runner->cache_time > fmax(CACHE_SECONDS, rebuilding / REBUILDING_PART);
}

// Drivers leak, and their caches only grow.
static void recycle_if_grown(Runner *runner) {
  if (!runner->scratch.folder || process_clock() < runner->next_check)
    return;
  runner->next_check = process_clock() + SECONDS_BETWEEN_CHECKS;
  if (is_cache_stale(runner) || scratch_size(&runner->scratch) > LARGEST_CACHE)
    runner->environment = NULL;
  if (worker_is_running(&runner->worker) &&
      (!runner->environment ||
       process_usage(&runner->worker.process).resident_bytes > runner->largest_resident))
    worker_stop(&runner->worker);
}

static bool ensure_worker(Call *call) {
  Runner *runner = call->runner;
  if (worker_is_running(&runner->worker) && !process_has_ended(&runner->worker.process))
    return true;
  worker_stop(&runner->worker);
  if (process_clock() >= runner->retry_time) {
    // One worker that does not start may have been unlucky.
    for (int attempt = 0; attempt < 2 && !is_cancelled(runner); attempt++)
      if (start_worker(call)) {
        runner->pause = 0;
        return true;
      }
    if (is_cancelled(runner))
      return call_give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
    runner->pause = fmin(2 * runner->pause + 1, LONGEST_PAUSE);
    runner->retry_time = process_clock() + runner->pause;
  }
  Observation skip = host_trouble(&runner->error, call->arena);
  skip.is_host_trouble = runner->host_trouble;
  return call_give_up(call, skip);
}

bool call_reserve(Call *call, size_t size) {
  Error why;
  return worker_reserve(&call->runner->worker, size, &why) ||
         call_give_up(call, host_trouble(&why, call->arena));
}

static Observation observe_rejection(const Call *call) {
  const Worker *worker = &call->runner->worker;
  const Mailbox *mailbox = worker->mailbox;
  Observation rejection =
      observation_of_status(&mailbox->status, FINDING_BUILD_REJECTS_VALID, call->arena);
  rejection.log = arena_printf(call->arena, "%.*s%s", (int)sizeof mailbox->build_log,
                               mailbox->build_log, worker_log(worker, call->arena));
  rejection.summary = log_explain(rejection.summary, rejection.log, call->arena);
  return call_excuse_full_disk(call, rejection);
}

// False, with the call not over, if the worker ended for a reason that is not this program.
static bool build(Call *call, Slot *slot, bool is_last_try) {
  Runner *runner = call->runner;
  const char *text = call->job->source->text, *options = call->job->options;
  size_t size = call->job->source->size + 1, options_size = strlen(options) + 1;
  Request request = {.kind = REQUEST_BUILD,
                     .slot = (unsigned)(slot - runner->slots),
                     .source = sizeof(Mailbox),
                     .options = sizeof(Mailbox) + size};
  if (!call_reserve(call, request.options + options_size))
    return false;
  memcpy((char *)runner->worker.mailbox + request.source, text, size);
  memcpy((char *)runner->worker.mailbox + request.options, options, options_size);
  *slot = (Slot){0};
  double before = process_clock();
  worker_send(&runner->worker, &request);
  Reply reply = call_await(call, 0);
  if (reply.kind != REPLY_ANSWERED) {
    if (!is_last_try && (reply.phase != PHASE_BUILD || reply.kind == REPLY_KILLED))
      return false;
    return call_give_up(call,
                        call_observe_end(call, &reply, FINDING_BUILD_CRASH, FINDING_BUILD_HANG));
  }
  if (runner->worker.mailbox->status.code)
    return call_give_up(call, observe_rejection(call));
  *slot = (Slot){.key = call->key, .serial = ++runner->ticks, .seconds = process_clock() - before};
  return true;
}

Slot *call_ensure_program(Call *call) {
  Runner *runner = call->runner;
  if (is_cancelled(runner))
    call_give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
  for (int attempt = 0; !call->is_over && ensure_worker(call); attempt++) {
    Slot *slot = runner->slots;
    for (size_t i = 1; i < PROGRAM_SLOTS && slot->key != call->key; i++)
      if (runner->slots[i].key == call->key || runner->slots[i].used < slot->used)
        slot = &runner->slots[i];
    if (slot->key == call->key || build(call, slot, attempt > 0)) {
      slot->used = ++runner->ticks;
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
  const char *name = call->job->signature->name;
  return XXH3_64bits_withSeed(words, sizeof words, XXH3_64bits(name, strlen(name)));
}

Shape *call_find_shape(const Call *call, const Slot *slot, const NDRange *range) {
  uint64_t key = shape_key(call, slot, range);
  Shape *shape = &call->runner->shapes[key % KNOWN_SHAPES];
  if (shape->key != key)
    *shape = (Shape){.key = key};
  return shape;
}

Call call_begin(Runner *runner, const Job *job, Arena *arena) {
  uint64_t key = XXH3_64bits_withSeed(job->source->text, job->source->size,
                                      XXH3_64bits(job->options, strlen(job->options)));
  pthread_mutex_lock(&runner->mutex);
  recycle_if_grown(runner);
  return (Call){.runner = runner, .job = job, .key = key | 1, .arena = arena};
}

void call_end(Call *call) {
  pthread_mutex_unlock(&call->runner->mutex);
}

static Observation build_offline(const Call *call) {
  Runner *runner = call->runner;
  Error why;
  if (!prepare_scratch(runner, &why))
    return host_trouble(&why, call->arena);
  Command command = {.environment = runner->environment,
                     .directory = runner->scratch.folder,
                     .timeout_seconds = 2 * build_seconds(call),
                     .cancel = runner->options.cancel};
  return call_excuse_full_disk(call, ocloc_build(runner->target, call->job, command, call->arena));
}

Observation runner_build(Runner *runner, const Job *job, Arena *arena) {
  Call call = call_begin(runner, job, arena);
  Observation observation = observation_of(OBSERVED_PASS, 0, "");
  if (target_only_builds(runner->target))
    observation = build_offline(&call);
  else if (!call_ensure_program(&call))
    observation = call.obstacle;
  call_end(&call);
  return observation;
}
