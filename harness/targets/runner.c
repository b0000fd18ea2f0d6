// The runner mirrors what its worker holds: which program is in which slot, and which shapes each
// has been launched in. The first case of a shape travels alone, since the driver may compile for
// it; the rest go in batches, and are taken one at a time only to find a culprit.
#include "harness/targets/runner.h"

#include "harness/targets/batch.h"
#include "harness/targets/log.h"
#include "harness/targets/ocloc.h"
#include "harness/targets/scratch.h"
#include "harness/targets/worker.h"

#include <math.h>
#include <pthread.h>
#include <xxhash.h>

enum {
  BATCH_GUARD = 256, // Bytes on each side of a buffer,
  LONE_GUARD = 8192, // and when its case travels alone.
  BATCH_CASES = 256,
  BATCH_BYTES = 4 << 20,
  KNOWN_SHAPES = 4096,
  LARGEST_CACHE = 128 << 20,
  LARGEST_GROWTH = 768 << 20, // Of a worker's memory since it started.
  HANG_LOSS = 8,
};
// Native code takes about a nanosecond a step, and a maths built-in some tens.
static const double SECONDS_A_STEP = 1e-7, BATCH_STEPS = 2e8;
static const double BUILD_SECONDS = 30, LAUNCH_SECONDS = 2, FORCED_SECONDS = 20;
static const double SECONDS_BETWEEN_CHECKS = 5, LONGEST_PAUSE = 600;

typedef struct {
  uint64_t key;    // Of the source and the options; 0 for an empty slot.
  uint64_t serial; // Counts builds.
  uint64_t used;
} Slot;

typedef struct {
  uint64_t key;
  bool launched;
  unsigned sub_group_size;
} Shape;

struct Runner {
  const Target *target;
  RunnerOptions options;
  pthread_mutex_t mutex;
  Arena arena, call; // `call` holds what one request needs.
  Scratch scratch;
  Arena environment_arena;
  const char *const *environment; // NULL when the cache should be emptied.

  Worker worker;
  size_t alignment, first_resident;
  double next_check;
  Slot slots[PROGRAM_SLOTS];
  Shape shapes[KNOWN_SHAPES];
  uint64_t ticks;

  Error error; // Why the latest worker would not start.
  bool host_trouble;
  double retry_time, pause;
};

// What the functions of one call share.
typedef struct {
  Runner *runner;
  const Job *job;
  uint64_t key;
  RunMode mode;
  Arena *arena;
  unsigned loss;
  bool is_over;         // No further case can run,
  Observation obstacle; // for this reason.
} Call;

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
  const char *error = runner->pause ? arena_printf(arena, "%s", runner->error.message) : NULL;
  pthread_mutex_unlock(&runner->mutex);
  return error;
}

unsigned observation_loss(const Observation *observation) {
  if (observation->result != OBSERVED_FAILURE)
    return 0;
  return observation->kind == FINDING_HANG ? HANG_LOSS : observation->kind == FINDING_CRASH;
}

static bool is_cancelled(const Runner *runner) {
  return runner->options.cancel && *runner->options.cancel;
}

static bool give_up(Call *call, Observation obstacle) {
  call->is_over = true;
  call->obstacle = obstacle;
  return false;
}

static Observation host_trouble(const Error *why, Arena *arena) {
  Observation skip = observation_of(OBSERVED_SKIP, 0, arena_printf(arena, "%s", why->message));
  skip.is_host_trouble = true;
  return skip;
}

// A driver that cannot write its cache fails in every way there is.
static Observation excuse_full_disk(const Call *call, Observation observation) {
  Error why;
  if (observation.result == OBSERVED_FAILURE && scratch_lacks_room(&call->runner->scratch, &why))
    return host_trouble(&why, call->arena);
  return observation;
}

static double build_seconds(const Call *call) {
  return (BUILD_SECONDS + (double)call->job->source->size / 2000) * call->runner->options.patience;
}

static Reply await(const Call *call, double launch_seconds) {
  Runner *runner = call->runner;
  Watch watch = {.last_words = runner->target->driver->last_words,
                 .cancel = runner->options.cancel};
  for (size_t i = 0; i < PHASE_COUNT; i++)
    watch.seconds[i] = build_seconds(call);
  watch.seconds[PHASE_LAUNCH] = launch_seconds * runner->options.patience;
  watch.seconds[PHASE_FIRST_LAUNCH] += watch.seconds[PHASE_LAUNCH];
  return worker_await(&runner->worker, &watch, call->arena);
}

static const char *with_complaint(const char *summary, const char *log, Arena *arena) {
  const char *complaint = log_complaint(log, arena);
  return *complaint ? arena_printf(arena, "%s: %s", summary, complaint) : summary;
}

static Observation observe_end(const Call *call, const Reply *reply, FindingKind crash,
                               FindingKind hang) {
  static const Observed results[] = {[REPLY_CANCELLED] = OBSERVED_NOTHING,
                                     [REPLY_CRASHED] = OBSERVED_FAILURE,
                                     [REPLY_HUNG] = OBSERVED_FAILURE,
                                     [REPLY_KILLED] = OBSERVED_SKIP};
  Observation end = observation_of(results[reply->kind], reply->kind == REPLY_HUNG ? hang : crash,
                                   reply->summary);
  if (reply->kind == REPLY_CRASHED)
    end.summary = with_complaint(end.summary, reply->log, call->arena);
  end.log = reply->log;
  end.frames = reply->frames;
  return excuse_full_disk(call, end);
}

static bool prepare_scratch(Runner *runner, Error *error) {
  if (!runner->scratch.folder && !scratch_make(&runner->scratch, &runner->arena, error))
    return false;
  if (!runner->environment) {
    arena_reset(&runner->environment_arena);
    runner->environment =
        scratch_prepare(&runner->scratch, runner->target, runner->options.variable,
                        &runner->environment_arena, error);
  }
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
  Reply reply = await(call, 0);
  if (reply.kind == REPLY_ANSWERED && !worker->mailbox->status.code) {
    runner->alignment = worker->mailbox->alignment;
    runner->first_resident = process_usage(&worker->process).resident_bytes;
    return true;
  }
  error_set(&runner->error, "the driver does not start: %s",
            reply.kind == REPLY_ANSWERED ? worker->mailbox->status.message
                                         : with_complaint(reply.summary, reply.log, call->arena));
  worker_stop(worker);
  runner->host_trouble = scratch_lacks_room(&runner->scratch, &runner->error);
  return false;
}

// Drivers leak, and their caches only grow.
static void recycle_if_grown(Runner *runner) {
  if (!runner->scratch.folder || process_clock() < runner->next_check)
    return;
  runner->next_check = process_clock() + SECONDS_BETWEEN_CHECKS;
  if (scratch_size(&runner->scratch) > LARGEST_CACHE)
    runner->environment = NULL;
  if (worker_is_running(&runner->worker) &&
      (!runner->environment || process_usage(&runner->worker.process).resident_bytes >
                                   runner->first_resident + LARGEST_GROWTH))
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
      return give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
    runner->pause = fmin(2 * runner->pause + 1, LONGEST_PAUSE);
    runner->retry_time = process_clock() + runner->pause;
  }
  Observation skip = host_trouble(&runner->error, call->arena);
  skip.is_host_trouble = runner->host_trouble;
  return give_up(call, skip);
}

static bool reserve(Call *call, size_t size) {
  Error why;
  return worker_reserve(&call->runner->worker, size, &why) ||
         give_up(call, host_trouble(&why, call->arena));
}

static Observation observe_rejection(const Call *call) {
  const Worker *worker = &call->runner->worker;
  const Mailbox *mailbox = worker->mailbox;
  Observation rejection =
      observation_of_status(&mailbox->status, FINDING_BUILD_REJECTS_VALID, call->arena);
  rejection.log = arena_printf(call->arena, "%.*s%s", (int)sizeof mailbox->build_log,
                               mailbox->build_log, worker_log(worker, call->arena));
  rejection.summary = with_complaint(rejection.summary, rejection.log, call->arena);
  return excuse_full_disk(call, rejection);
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
  if (!reserve(call, request.options + options_size))
    return false;
  memcpy((char *)runner->worker.mailbox + request.source, text, size);
  memcpy((char *)runner->worker.mailbox + request.options, options, options_size);
  *slot = (Slot){0};
  worker_send(&runner->worker, &request);
  Reply reply = await(call, 0);
  if (reply.kind != REPLY_ANSWERED) {
    if (!is_last_try && (reply.phase != PHASE_BUILD || reply.kind == REPLY_KILLED))
      return false;
    return give_up(call, observe_end(call, &reply, FINDING_BUILD_CRASH, FINDING_BUILD_HANG));
  }
  if (runner->worker.mailbox->status.code)
    return give_up(call, observe_rejection(call));
  *slot = (Slot){.key = call->key, .serial = ++runner->ticks};
  return true;
}

// The slot of the call's program in a running worker; NULL if the call is over.
static Slot *ensure_program(Call *call) {
  Runner *runner = call->runner;
  if (is_cancelled(runner))
    give_up(call, observation_of(OBSERVED_NOTHING, 0, ""));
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

static Shape *find_shape(const Call *call, const Slot *slot, const NDRange *range) {
  uint64_t key = shape_key(call, slot, range);
  Shape *shape = &call->runner->shapes[key % KNOWN_SHAPES];
  if (shape->key != key)
    *shape = (Shape){.key = key};
  return shape;
}

static double launch_seconds(const Call *call, const Layout *layout) {
  double slowness = call->runner->target->driver->slowness;
  double seconds = LAUNCH_SECONDS + (double)layout->request.pool_size * 1e-7;
  for (size_t i = 0; i < layout->request.case_count; i++) {
    const Launch *launch = &layout->launches[i];
    double steps =
        launch->expectation ? (double)launch->expectation->steps : FORCED_SECONDS / SECONDS_A_STEP;
    // Each work-item, each launch and each printed line costs something by itself.
    steps += 10 * (double)ndrange_work_items(&launch->input->range) + 20000;
    seconds += steps * SECONDS_A_STEP * slowness * (call->job->signature->uses_printf ? 10 : 1);
  }
  return seconds;
}

// Some drivers print that they cannot go on, and then report success.
static void explain_failure(const Call *call, Observation *failure) {
  static const char *const lacks[] = {"unsupported", "undefined external", "not supported", NULL};
  const char *last_words = call->runner->target->driver->last_words;
  failure->log = worker_log(&call->runner->worker, call->arena);
  if (last_words && strstr(failure->log, last_words)) {
    const char *log = failure->log, *summary = with_complaint("a fatal error", log, call->arena);
    *failure = observation_of(log_mentions(summary, lacks) ? OBSERVED_SKIP : OBSERVED_FAILURE,
                              FINDING_CRASH, summary);
    failure->log = log;
  }
  *failure = excuse_full_disk(call, *failure);
}

static Layout lay_out(Call *call, const Launch *launches, size_t count) {
  Runner *runner = call->runner;
  const Signature *signature = call->job->signature;
  arena_reset(&runner->call);
  size_t guard = call->mode.plain ? 0 : (count == 1 ? LONE_GUARD : BATCH_GUARD);
  Layout layout =
      batch_lay_out(signature, launches, count, guard, runner->alignment, &runner->call);
  if (layout.request.pool_size > runner->target->profile.max_buffer_bytes)
    layout = batch_lay_out(signature, launches, count, 0, runner->alignment, &runner->call);
  return layout;
}

// One request. False if the cases did not each get an observation: then `*end` says why.
static bool exchange(Call *call, const Launch *launches, size_t count, Observation *observations,
                     Observation *end) {
  Runner *runner = call->runner;
  Worker *worker = &runner->worker;
  Slot *slot = ensure_program(call);
  Layout layout = lay_out(call, launches, count);
  if (!slot || !reserve(call, layout.memory_size)) {
    *end = call->obstacle;
    return false;
  }
  Shape *shape = find_shape(call, slot, &launches[0].input->range);
  layout.request.slot = (unsigned)(slot - runner->slots);
  layout.request.new_shape = !shape->launched;
  layout.request.sees_start = runner->target->driver->compiles_before_running;
  batch_write(&layout, worker->mailbox);
  worker_send(worker, &layout.request);
  if (call->job->signature->keeps_state)
    *slot = (Slot){0};

  Reply reply = await(call, launch_seconds(call, &layout));
  if (reply.kind != REPLY_ANSWERED) {
    *end = observe_end(call, &reply, FINDING_CRASH, FINDING_HANG);
    return false;
  }
  if (worker->mailbox->status.code) {
    *end = excuse_full_disk(
        call, observation_of_status(&worker->mailbox->status, FINDING_API_ERROR, call->arena));
    end->log = worker_log(worker, call->arena);
    worker_stop(worker);
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    observations[i] = batch_judge(&layout, worker->mailbox, i, call->job->signature,
                                  call->mode.keep_bytes, call->arena);
    shape->launched |= observations[i].actuals != NULL;
    if (observations[i].result == OBSERVED_FAILURE)
      explain_failure(call, &observations[i]);
  }
  return true;
}

static void count_loss(Call *call, const Observation *observation) {
  call->loss += observation_loss(observation);
  if (call->mode.loss_limit && call->loss >= call->mode.loss_limit && !call->is_over)
    give_up(call, observation_of(OBSERVED_SKIP, 0, RUNNER_LOSS_REASON));
}

static Observation run_alone(Call *call, const Launch *launch) {
  Observation observation;
  // A worker that was ended from outside says nothing about the case.
  if (!exchange(call, launch, 1, &observation, &observation) && observation.result == OBSERVED_SKIP)
    exchange(call, launch, 1, &observation, &observation);
  count_loss(call, &observation);
  return observation;
}

static void find_culprit(Call *call, const Launch *launches, size_t count, const Observation *end,
                         Observation *observations) {
  bool all_pass = true;
  for (size_t i = 0; i < count; i++) {
    observations[i] = run_alone(call, &launches[i]);
    all_pass &= observations[i].result == OBSERVED_PASS;
  }
  // It takes the whole batch, or luck. Triage finds out which.
  if (all_pass && end->result == OBSERVED_FAILURE) {
    observations[count - 1] = *end;
    count_loss(call, end);
  }
}

static void run_together(Call *call, const Launch *launches, size_t count,
                         Observation *observations) {
  Observation end;
  if (!exchange(call, launches, count, observations, &end)) {
    find_culprit(call, launches, count, &end, observations);
    return;
  }
  // A stray write may have gone on into another case's buffers, and the log is of all the cases.
  bool is_mixed_up = false;
  for (size_t i = 0; i < count; i++)
    is_mixed_up |= observations[i].result != OBSERVED_PASS &&
                   (observations[i].kind == FINDING_STRAY_WRITE || *observations[i].log);
  for (size_t i = 0; is_mixed_up && i < count; i++)
    if (observations[i].result != OBSERVED_PASS)
      observations[i] = run_alone(call, &launches[i]);
}

static bool is_admitted(const Call *call, const Launch *launch, Observation *skip) {
  Error why;
  if (profile_admits(&call->runner->target->profile, call->job->signature, launch->input, &why))
    return true;
  *skip = observation_of(OBSERVED_SKIP, 0, arena_printf(call->arena, "%s", why.message));
  return false;
}

// How many cases, from the first on, can travel together. A case of a shape that is known, but is
// not the first case's, may join too.
static size_t batch_length(Call *call, const Launch *launches, size_t count) {
  const Slot *slot = ensure_program(call);
  if (!slot || call->mode.plain || call->job->signature->keeps_state)
    return 1;
  size_t length = 0, bytes = 0;
  double steps = 0;
  for (Observation skip; length < count && length < BATCH_CASES; length++) {
    const Launch *launch = &launches[length];
    for (size_t i = 0; i < launch->input->argument_count; i++)
      bytes += launch->input->arguments[i].size + call->runner->alignment;
    if (!launch->expectation || !find_shape(call, slot, &launch->input->range)->launched ||
        !is_admitted(call, launch, &skip))
      break;
    steps += (double)launch->expectation->steps * call->runner->target->driver->slowness;
    if (bytes > BATCH_BYTES || steps > BATCH_STEPS)
      break;
  }
  return length ? length : 1;
}

static Call begin_call(Runner *runner, const Job *job, Arena *arena) {
  uint64_t key = XXH3_64bits_withSeed(job->source->text, job->source->size,
                                      XXH3_64bits(job->options, strlen(job->options)));
  pthread_mutex_lock(&runner->mutex);
  recycle_if_grown(runner);
  return (Call){.runner = runner, .job = job, .key = key | 1, .arena = arena};
}

static void end_call(Call *call) {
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
  return excuse_full_disk(call, ocloc_build(runner->target, call->job, command, call->arena));
}

Observation runner_build(Runner *runner, const Job *job, Arena *arena) {
  Call call = begin_call(runner, job, arena);
  Observation observation = observation_of(OBSERVED_PASS, 0, "");
  if (target_only_builds(runner->target))
    observation = build_offline(&call);
  else if (!ensure_program(&call))
    observation = call.obstacle;
  end_call(&call);
  return observation;
}

void runner_run(Runner *runner, const Job *job, const Launch *launches, size_t count, RunMode mode,
                Arena *arena, Observation *observations) {
  Call call = begin_call(runner, job, arena);
  call.mode = mode;
  if (target_only_builds(runner->target))
    give_up(&call, observation_of(OBSERVED_SKIP, 0, "the target only compiles"));
  for (size_t i = 0, length; i < count; i += length) {
    length = 1;
    if (call.is_over)
      observations[i] = call.obstacle;
    else if (!is_admitted(&call, &launches[i], &observations[i]))
      continue;
    else if ((length = batch_length(&call, launches + i, count - i)) == 1)
      observations[i] = run_alone(&call, &launches[i]);
    else
      run_together(&call, launches + i, length, observations + i);
  }
  end_call(&call);
}

static unsigned ask_sub_group_size(Call *call, const NDRange *range) {
  Runner *runner = call->runner;
  const Slot *slot = ensure_program(call);
  if (!slot)
    return 0;
  Shape *shape = find_shape(call, slot, range);
  const char *name = call->job->signature->name;
  Request request = {.kind = REQUEST_SUB_GROUP_SIZE,
                     .slot = (unsigned)(slot - runner->slots),
                     .cases = sizeof(Mailbox),
                     .case_count = 1,
                     .kernel = sizeof(Mailbox) + sizeof(SharedCase)};
  if (shape->sub_group_size || !reserve(call, request.kernel + strlen(name) + 1))
    return shape->sub_group_size;
  char *memory = (char *)runner->worker.mailbox;
  *(SharedCase *)(memory + request.cases) = (SharedCase){.range = *range};
  memcpy(memory + request.kernel, name, strlen(name) + 1);
  worker_send(&runner->worker, &request);
  if (await(call, 0).kind == REPLY_ANSWERED)
    shape->sub_group_size = (unsigned)runner->worker.mailbox->sub_group_size;
  return shape->sub_group_size;
}

unsigned runner_sub_group_size(Runner *runner, const Job *job, const NDRange *range) {
  if (!range->local[0] || target_only_builds(runner->target))
    return 0;
  Arena arena = {0};
  Call call = begin_call(runner, job, &arena);
  unsigned size = ask_sub_group_size(&call, range);
  end_call(&call);
  arena_free(&arena);
  return size;
}
