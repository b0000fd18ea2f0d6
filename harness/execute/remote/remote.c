// The runner of a driver behind a --worker. Each call is one request. The far end does all that a
// local runner would, but for judging the outputs: it sends back those that lack the expected hash.
#include "harness/execute/remote/remote.h"

#include "harness/execute/opencl/layout.h"
#include "harness/execute/opencl/opencl.h"
#include "harness/execute/remote/channel.h"
#include "harness/execute/remote/messages.h"
#include "oracles/support/base/file.h"

#include <math.h>
#include <xxhash.h>

enum { KNOWN_LIMITS = 1024, MOST_AHEAD = 16, MOST_FATAL_CASES = 2 }; // The last is for a kernel.
static const double ASKING_PART = 0.02; // Of the time, for a question that gets no answer.

typedef struct {
  Runner runner;
  Channel channel;
  bool restarts; // The next request asks for a fresh process.
  Error error;
  double latency, launch_seconds; // Of a round trip, and of the far end's work on a batch.
  // A search asks for each case.
  struct KnownLimits {
    uint64_t key;
    KernelLimits limits;
    double until;
  } limits[KNOWN_LIMITS];
} Remote;

static uint64_t program_key(const Remote *remote, const Workload *workload) {
  uint64_t key = XXH3_64bits_withSeed(workload->options, strlen(workload->options),
                                      (uintptr_t)remote->runner.target);
  return XXH3_64bits_withSeed(workload->source->text, workload->source->size, key);
}

static uint64_t kernel_key(const Remote *remote, const Workload *workload) {
  const char *name = workload->signature->name;
  return XXH3_64bits_withSeed(name, strlen(name), program_key(remote, workload));
}

static unsigned fatal_requests(const Remote *remote, uint64_t key) {
  return host_suspicion(remote->runner.target->host, key).deaths;
}

static RemoteRequest request_of(Remote *remote, RemoteKind kind, const Workload *workload) {
  const RunnerOptions *options = &remote->runner.options;
  remote->channel.host = remote->runner.target->host;
  remote->channel.cancel = options->cancel;
  remote->channel.waiting = options->waits_briefly ? WAITS_BRIEFLY : WAITS_FOR_REBOOT;
  RemoteRequest request = {kind,
                           .target = remote->runner.target,
                           options->variable,
                           options->patience,
                           options->keep_in,
                           remote->restarts,
                           .workload = *workload};
  remote->restarts = false;
  return request;
}

// Enough batches to keep the far end busy for a round trip, with some to spare: their sizes vary.
static void learn_pace(Remote *remote, RemoteKind kind, double far_seconds) {
  double latency = remote->channel.round_trip - far_seconds;
  if (latency > 0)
    remote->latency += (latency - remote->latency) / (remote->latency > 0 ? 4 : 1);
  if (kind == REMOTE_LAUNCH)
    remote->launch_seconds += (far_seconds - remote->launch_seconds) / 4;
  remote->runner.depth =
      (unsigned)fmin(3 + 2 * remote->latency / (remote->launch_seconds + 1e-6), MOST_AHEAD);
}

// False if it is malformed.
static bool take_reply(Remote *remote, const RemoteRequest *request, const Bytes *in, Arena *arena,
                       RemoteReply *reply) {
  if (!reply_read(request, in, arena, reply))
    return false;
  learn_pace(remote, request->kind, reply->seconds);
  error_set(&remote->error, "%s", reply->error ? reply->error : "");
  remote->runner.start_error = reply->error ? remote->error.message : NULL;
  for (const KeptFile *file = reply->files.items;
       file && file < reply->files.items + reply->files.count; file++)
    file_write_unsynced(path_join(arena, remote->runner.options.keep_in, file->name), file->bytes,
                        file->size, &(Error){0});
  return true;
}

static ChannelResult ask(Remote *remote, const RemoteRequest *request, Sending sending, Bytes *in) {
  Bytes out = {0};
  request_write(request, &out);
  uint64_t group =
      (request->kind == REMOTE_LAUNCH ? kernel_key : program_key)(remote, &request->workload);
  ChannelResult result = channel_ask(&remote->channel, &out, sending, group, in);
  bytes_free(&out);
  return result;
}

// For a request that got no reply, or CHANNEL_ANSWERED for a malformed one.
static Observation observe_silence(Remote *remote, ChannelResult result, Arena *arena) {
  if (result == CHANNEL_CANCELLED)
    return observation_of(OBSERVED_NOTHING, 0, "");
  Observation skip = observation_skip("the worker or its machine died twice on it");
  skip.is_fatal = result == CHANNEL_FATAL;
  if (skip.is_fatal)
    return skip;
  if (result == CHANNEL_ANSWERED)
    channel_close(&remote->channel);
  error_set(&remote->error, "the worker %s: %s",
            result == CHANNEL_ANSWERED ? "is not understood" : "is out of reach",
            result == CHANNEL_ANSWERED ? REMOTE_MALFORMED : remote->channel.why.message);
  remote->runner.start_error = remote->error.message;
  skip.summary = arena_printf(arena, "%s", remote->error.message);
  skip.is_transient = true;
  skip.is_cut_off = result == CHANNEL_CUT_OFF;
  return skip;
}

// A full disk over there is no reason to stop the targets over here.
static Observation without_host_trouble(Observation seen) {
  seen.is_transient |= seen.is_host_trouble;
  seen.is_host_trouble = false;
  return seen;
}

static Observation build(Runner *runner, const Workload *workload, Arena *arena) {
  Remote *remote = (Remote *)runner;
  RemoteRequest request = request_of(remote, REMOTE_BUILD, workload);
  RemoteReply reply;
  Bytes in = {0};
  ChannelResult result = fatal_requests(remote, program_key(remote, workload))
                             ? CHANNEL_FATAL
                             : ask(remote, &request, SENT_WHOLE, &in);
  Observation built = result == CHANNEL_ANSWERED && take_reply(remote, &request, &in, arena, &reply)
                          ? without_host_trouble(*reply.observations)
                          : observe_silence(remote, result, arena);
  bytes_free(&in);
  return built;
}

static KernelLimits limits(Runner *runner, const Workload *workload, const NDRange *range) {
  Remote *remote = (Remote *)runner;
  uint64_t key = XXH3_64bits_withSeed(range->local, sizeof range->local,
                                      kernel_key(remote, workload) + range->dimensions);
  struct KnownLimits *known = &remote->limits[key % KNOWN_LIMITS];
  double start = process_clock();
  if (known->key == key && start < known->until)
    return known->limits;
  if (fatal_requests(remote, program_key(remote, workload)))
    return (KernelLimits){0};
  RemoteRequest request = request_of(remote, REMOTE_LIMITS, workload);
  request.range = *range;
  RemoteReply reply;
  Arena arena = {0};
  Bytes in = {0};
  bool is_answered = ask(remote, &request, SENT_WHOLE, &in) == CHANNEL_ANSWERED &&
                     take_reply(remote, &request, &in, &arena, &reply);
  if (is_answered)
    *known = (struct KnownLimits){key, reply.limits,
                                  reply.limits.largest_group || reply.limits.sub_group_size
                                      ? INFINITY
                                      : start + (process_clock() - start) / ASKING_PART};
  arena_free(&arena);
  bytes_free(&in);
  return is_answered ? known->limits : (KernelLimits){0};
}

// Whatever the far end thought of outputs that it has sent, they are judged here.
static Observation judge_far_outputs(const RemoteRequest *request, size_t index,
                                     const Observation *far, Arena *arena) {
  if (!far->actuals)
    return without_host_trouble(*far);
  Observation seen = layout_check((Actual *)far->actuals, request->workload.signature,
                                  &request->launches[index], request->mode, arena);
  seen.log = seen.result == OBSERVED_FAILURE ? far->log : seen.log;
  seen.printed = far->printed;
  return seen;
}

static void launch_together(Remote *remote, RemoteRequest request, Sending sending, Arena *arena,
                            Observation *observations);

static void launch_one_by_one(Remote *remote, RemoteRequest request, Arena *arena,
                              Observation *observations) {
  RemoteRequest one = request;
  one.count = 1;
  one.mode.ticket = 0;
  unsigned loss = 0;
  for (size_t i = 0; i < request.count; i++, one.launches++, one.restarts = false) {
    if (i && observations[i - 1].is_cut_off)
      observations[i] = observations[i - 1];
    else if (request.mode.loss_limit && loss >= request.mode.loss_limit)
      observations[i] = observation_skip(RUNNER_LOSS_REASON);
    else
      launch_together(remote, one, SENT_FROM_SUSPECT_BATCH, arena, &observations[i]);
    loss += observation_loss(&observations[i]);
  }
}

static bool has_killed_too_often(const Remote *remote, const Workload *workload) {
  return fatal_requests(remote, kernel_key(remote, workload)) >= MOST_FATAL_CASES ||
         fatal_requests(remote, program_key(remote, workload));
}

static void launch_together(Remote *remote, RemoteRequest request, Sending sending, Arena *arena,
                            Observation *observations) {
  if (has_killed_too_often(remote, &request.workload)) {
    for (size_t i = 0; i < request.count; i++)
      observations[i] = observation_skip("the worker or its machine died too often on this kernel");
    return;
  }
  Bytes in = {0};
  RemoteReply reply;
  ChannelResult result =
      request.mode.ticket && channel_claim(&remote->channel, request.mode.ticket, &in)
          ? CHANNEL_ANSWERED
          : ask(remote, &request, sending, &in);
  if (result == CHANNEL_SUSPECT) {
    launch_one_by_one(remote, request, arena, observations);
  } else if (result == CHANNEL_ANSWERED && take_reply(remote, &request, &in, arena, &reply)) {
    for (size_t i = 0; i < request.count; i++)
      observations[i] = judge_far_outputs(&request, i, &reply.observations[i], arena);
  } else {
    Observation silence = observe_silence(remote, result, arena);
    for (size_t i = 0; i < request.count; i++)
      observations[i] = silence;
  }
  bytes_free(&in);
}

static RemoteRequest launch_request(Remote *remote, const Workload *workload,
                                    const Launch *launches, size_t count, RunMode mode,
                                    Arena *arena) {
  RemoteRequest request = request_of(remote, REMOTE_LAUNCH, workload);
  request.launches = launches_with_scripts(remote->runner.target, workload, launches, count, arena);
  request.count = count;
  request.mode = mode;
  return request;
}

static void launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                   RunMode mode, Arena *arena, Observation *observations) {
  Remote *remote = (Remote *)runner;
  Arena scripts = {0};
  launch_together(remote, launch_request(remote, workload, launches, count, mode, &scripts),
                  count > 1 ? SENT_AS_BATCH : SENT_WHOLE, arena, observations);
  arena_free(&scripts);
}

static uint64_t send_ahead(Runner *runner, const Workload *workload, const Launch *launches,
                           size_t count, RunMode mode) {
  Remote *remote = (Remote *)runner;
  if (remote->restarts || !remote->channel.link.is_greeted ||
      fatal_requests(remote, kernel_key(remote, workload)) ||
      has_killed_too_often(remote, workload))
    return 0;
  Arena scripts = {0};
  Bytes out = {0};
  RemoteRequest request = launch_request(remote, workload, launches, count, mode, &scripts);
  request_write(&request, &out);
  uint64_t ticket = channel_send_ahead(&remote->channel, &out);
  bytes_free(&out);
  arena_free(&scripts);
  return ticket;
}

static void restart(Runner *runner) {
  ((Remote *)runner)->restarts = true;
}

static void release(Runner *runner) {
  channel_close(&((Remote *)runner)->channel);
}

const TargetKind remote_kind = {.list = remote_list,
                                .describe = remote_describe,
                                .runner_size = sizeof(Remote),
                                .build = build,
                                .launch = launch,
                                .send_ahead = send_ahead,
                                .limits = limits,
                                .restart = restart,
                                .release = release};
