// Sends cases to a worker, in batches for speed. The first case of a shape travels alone, since the
// driver may compile for it. After a crash, a batch is taken one case at a time to find the
// culprit. A case that needs a script, as one with a route does, travels alone too.
#include "harness/execute/log.h"
#include "harness/execute/opencl/layout.h"
#include "harness/execute/opencl/session.h"

#include <xxhash.h>

enum {
  BATCH_GUARD = 256, // Bytes on each side of a buffer,
  LONE_GUARD = 8192, // and when its case travels alone.
  BATCH_BYTES = 4 << 20,
};
// The microseconds for which a route holds commands back: in a campaign; when it matters; and when
// the driver may have to compile before it can run one too early.
enum { BRISK_HOLD = 600, FULL_HOLD = 25000, FIRST_HOLD = 1000000 };
// Native code takes about a nanosecond a step, and a maths built-in some tens.
static const double SECONDS_A_STEP = 3e-7, BATCH_STEPS = 2e8;
// Any launch may take as long as the first: rusticl compiles again until its cache has been
// written.
static const double RECOMPILES = 9;
static const double LAUNCH_SECONDS = 6, FORCED_SECONDS = 20;

static double launch_seconds(const Call *call, const Layout *layout) {
  double slowness = call->session->runner.target->driver->slowness;
  double seconds = LAUNCH_SECONDS + (double)layout->request.pool_size * 3e-7;
  for (size_t i = 0; i < layout->request.case_count; i++) {
    const Launch *launch = &layout->launches[i];
    double steps =
        launch->expectation ? (double)launch->expectation->steps : FORCED_SECONDS / SECONDS_A_STEP;
    // Each work-item, each launch and each printed line costs something by itself.
    steps += 10 * (double)ndrange_work_items(&launch->input->range) + 20000;
    seconds +=
        steps * SECONDS_A_STEP * slowness * (call->workload->signature->uses_printf ? 10 : 1);
  }
  // A script may launch its case several times.
  return layout->script.size ? LAUNCH_SECONDS + 4 * (seconds - LAUNCH_SECONDS) : seconds;
}

// Some drivers print that they cannot go on, and then report success.
static void explain_failure(const Call *call, Observation *failure) {
  const char *fatal_message = call->session->runner.target->driver->fatal_message;
  failure->log = worker_log(&call->session->worker, call->arena);
  if (*fatal_message && strstr(failure->log, fatal_message)) {
    const char *log = failure->log;
    *failure =
        observation_of(OBSERVED_FAILURE, FAILURE_CRASH, log_explain(FATAL_ERROR, log, call->arena));
    failure->log = log;
  }
  *failure = scratch_excuse(&call->session->scratch, *failure, call->arena);
}

static Layout lay_out(Call *call, const Launch *launches, size_t count) {
  Session *session = call->session;
  const Signature *signature = call->workload->signature;
  arena_reset(&session->request_arena);
  size_t guard =
      call->mode.plain || call->scripts.launch.size ? 0 : (count == 1 ? LONE_GUARD : BATCH_GUARD);
  Layout layout =
      layout_plan(signature, launches, count, guard, session->alignment, &session->request_arena);
  if (layout.request.pool_size > session->runner.target->profile.max_buffer_bytes)
    layout =
        layout_plan(signature, launches, count, 0, session->alignment, &session->request_arena);
  if (call->scripts.launch.size)
    layout_add_script(&layout, call->scripts.launch);
  return layout;
}

// One request. False if the cases did not each get an observation: then `*end` says why.
static bool exchange(Call *call, const Launch *launches, size_t count, Observation *observations,
                     Observation *end) {
  Session *session = call->session;
  Worker *worker = &session->worker;
  Slot *slot = call_ensure_program(call);
  Layout layout = lay_out(call, launches, count);
  if (!slot || !call_reserve(call, layout.memory_size)) {
    *end = call->obstacle;
    return false;
  }
  Shape *shape = call_find_shape(call, slot, &launches[0].input->range);
  layout.request.slot = (unsigned)(slot - session->slots);
  layout.request.new_shape = !shape->launched;
  layout.request.sees_start = session->runner.target->driver->compiles_before_running;
  layout.request.hold_microseconds = call->mode.is_brisk ? BRISK_HOLD
                                     : shape->launched   ? FULL_HOLD
                                                         : FIRST_HOLD;
  layout_write(&layout, worker->mailbox);
  worker_send(worker, &layout.request);
  if (call->workload->signature->keeps_state)
    *slot = (Slot){0};

  double start = process_clock();
  Reply reply = call_await(call, launch_seconds(call, &layout) + RECOMPILES * shape->first_seconds);
  if (!shape->launched)
    shape->first_seconds = process_clock() - start;
  if (reply.kind != REPLY_ANSWERED) {
    *end = call_observe_end(call, &reply, FAILURE_CRASH, FAILURE_HANG);
    return false;
  }
  if (worker->mailbox->status.code) {
    *end = scratch_excuse(
        &call->session->scratch,
        observation_of_status(&worker->mailbox->status, FAILURE_API_ERROR, call->arena),
        call->arena);
    end->log = worker_log(worker, call->arena);
    worker_stop(worker);
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    observations[i] = layout_read(&layout, worker->mailbox, i, call->workload->signature,
                                  call->mode, call->arena);
    shape->launched |= observations[i].actuals != NULL;
    if (call->workload->signature->uses_printf)
      observations[i].printed = worker_output(worker, call->arena);
    if (observations[i].result == OBSERVED_FAILURE)
      explain_failure(call, &observations[i]);
  }
  return true;
}

static void count_loss(Call *call, const Observation *observation) {
  call->loss += observation_loss(observation);
  if (call->mode.loss_limit && call->loss >= call->mode.loss_limit && !call->is_over)
    call_give_up(call, observation_skip(RUNNER_LOSS_REASON));
}

static Observation run_alone(Call *call, const Launch *launch) {
  Observation observation;
  // A worker that was ended from outside says nothing about the case.
  if (!exchange(call, launch, 1, &observation, &observation) && observation.result == OBSERVED_SKIP)
    exchange(call, launch, 1, &observation, &observation);
  count_loss(call, &observation);
  return observation;
}

// The program has built plainly, so what goes wrong with another build is a failure of this launch.
static FailureKind as_of_launch(FailureKind kind) {
  return kind == FAILURE_BUILD_CRASH    ? FAILURE_CRASH
         : kind == FAILURE_BUILD_HANG   ? FAILURE_HANG
         : failure_is_about_build(kind) ? FAILURE_API_ERROR
                                        : kind;
}

static Observation run_script(Call *call, const Launch *launch) {
  const Scripts *scripts = launch->scripts;
  Call own = *call;
  own.scripts = *scripts;
  if (scripts->build.size)
    own.key = XXH3_64bits_withSeed(scripts->build.bytes, scripts->build.size, own.key) | 1;
  Observation seen = scripts->obstacle
                         ? observation_skip(arena_printf(call->arena, "%s", scripts->obstacle))
                         : run_alone(&own, launch);
  seen.kind = scripts->build.size ? as_of_launch(seen.kind) : seen.kind;
  count_loss(call, &seen);
  if (scripts->spoils_context)
    worker_stop(&call->session->worker);
  return seen;
}

// A far worker knows only that an output lacks the expected hash, and that output may be right.
static bool may_pass(const Observation *seen) {
  return seen->result == OBSERVED_PASS ||
         (seen->actuals && seen->kind == FAILURE_WRONG_RESULT && !seen->mismatch_count);
}

static void find_culprit(Call *call, const Launch *launches, size_t count, const Observation *end,
                         Observation *observations) {
  bool all_pass = true;
  for (size_t i = 0; i < count; i++) {
    observations[i] = run_alone(call, &launches[i]);
    all_pass &= may_pass(&observations[i]);
  }
  // It takes the whole batch, or luck. Confirming it shows which.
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
                   (observations[i].kind == FAILURE_STRAY_WRITE || *observations[i].log);
  for (size_t i = 0; is_mixed_up && i < count; i++)
    if (observations[i].result != OBSERVED_PASS)
      observations[i] = run_alone(call, &launches[i]);
}

// How many cases, from the first on, can travel together. A case of a shape that is known, but is
// not the first case's, may join too.
static size_t batch_length(Call *call, const Launch *launches, size_t count) {
  const Slot *slot = call_ensure_program(call);
  if (!slot || call->mode.plain || call->workload->signature->keeps_state ||
      call->workload->signature->uses_printf)
    return 1;
  size_t length = 0, bytes = 0;
  double steps = 0;
  for (; length < count && length < BATCH_CASES; length++) {
    const Launch *launch = &launches[length];
    for (size_t i = 0; i < launch->input->argument_count; i++)
      bytes += launch->input->arguments[i].size + call->session->alignment;
    if (!launch->expectation || launch->scripts ||
        !call_find_shape(call, slot, &launch->input->range)->launched)
      break;
    steps += (double)launch->expectation->steps * call->session->runner.target->driver->slowness;
    if (bytes > BATCH_BYTES || steps > BATCH_STEPS)
      break;
  }
  return length ? length : 1;
}

// Whether the worker has just refused the case before `launch` for a local size that both have.
static bool is_refused_too(const Call *call, const Launch *launch, const Observation *before) {
  const Worker *worker = &call->session->worker;
  const size_t *local = launch->input->range.local;
  return before->result == OBSERVED_SKIP && !before->is_transient && !launch[-1].scripts &&
         worker_is_running(worker) &&
         local[0] * local[1] * local[2] > worker->mailbox->largest_group &&
         !memcmp(local, launch[-1].input->range.local, sizeof launch->input->range.local);
}

void session_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                    RunMode mode, Arena *arena, Observation *observations) {
  Call call = call_begin(runner, workload, arena);
  call.mode = mode;
  for (size_t i = 0, length; i < count; i += length) {
    length = call.is_over || launches[i].scripts ? 1 : batch_length(&call, launches + i, count - i);
    if (call.is_over)
      observations[i] = call.obstacle;
    else if (launches[i].scripts)
      observations[i] = run_script(&call, &launches[i]);
    else if (length == 1 && i && is_refused_too(&call, &launches[i], &observations[i - 1]))
      observations[i] = observations[i - 1];
    else if (length == 1)
      observations[i] = run_alone(&call, &launches[i]);
    else
      run_together(&call, launches + i, length, observations + i);
  }
}
