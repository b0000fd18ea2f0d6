// Builds programs and launches cases on one target, of any kind. There is nothing to set up: name
// the program in every call, and the runner keeps it built. Calls may come from any thread.
#pragma once

#include "harness/execute/observation.h"
#include "harness/execute/target.h"
#include "harness/routes/script.h"
#include "oracles/compiler/clang/program.h"

#include <pthread.h>
#include <stdatomic.h>

// The patience of a caller whose hangs are confirmed later. It blames no driver by itself.
#define RUNNER_HASTY (1.0 / 3)

// Zeroes are the defaults.
typedef struct {
  const char *variable;      // One more NAME=VALUE for the driver.
  double patience;           // Multiplies the time after which a driver counts as hung.
  const atomic_bool *cancel; // Once set, calls return at once with OBSERVED_NOTHING.
  // A folder that gets, as the runner is freed, the files that the driver wrote, and all that it
  // printed as RUNNER_LOG. Or NULL.
  const char *keep_in;
  // Calls give up within seconds on a machine that is out of reach, and do not wait for a reboot.
  bool waits_briefly;
} RunnerOptions;

#define RUNNER_LOG "driver.log"

// A program as a driver gets it, and one of its kernels.
typedef struct {
  const Source *source;
  const char *options;        // Every build option.
  const Signature *signature; // Not needed for runner_build.
  // The build also makes every kernel, since some compilers do most of their work only then. For a
  // program that will not be launched.
  bool makes_kernels;
} Workload;

// As harness/worker/script.h lays it out. With no bytes, the usual calls are made.
typedef struct {
  const void *bytes;
  size_t size;
} EncodedScript;

// A launch's route, as calls that a worker can make without knowing of routes.
typedef struct {
  const char *obstacle; // As in Script.
  EncodedScript build, launch;
  bool spoils_context; // As in Route.
} Scripts;

typedef struct {
  const Case *input;
  const Expectation *expectation; // Defined; or NULL for a case that is only to be run.
  unsigned sub_group_size;        // That the expectation assumes.
  bool fits_sub_buffers;          // They can pass its arguments with offsets: see routes/views.h.
  const Itinerary *itinerary;     // NULL for the plain route.
  const Scripts *scripts;         // Callers leave it NULL: see launches_with_scripts().
  const Source *module;           // As in Delivery.
} Launch;

static inline Delivery launch_delivery(const Launch *launch, const Target *target,
                                       const Workload *workload) {
  return (Delivery){launch->itinerary, &target->profile,    &target->runtime,
                    workload->source,  workload->options,   workload->signature,
                    launch->input,     launch->expectation, launch->fits_sub_buffers,
                    launch->module};
}

// Zeroes are the defaults: one write and one read for all the cases, with guard zones.
typedef struct {
  bool plain;      // One case at a time, each buffer on its own, and so no guard zones.
  bool keep_bytes; // Fill Actual.bytes.
  bool is_brisk;   // A route holds commands back only briefly, and so may miss a missing wait.
  // Skip the remaining cases once observation_loss() adds up to this; 0 for no limit.
  unsigned loss_limit;
  // Turns the pass of a launch that ran to its end into a failure, if its outputs are wrong. It is
  // called while they are still in the worker's memory, which saves copying those that are right.
  void (*check)(const Signature *, const Launch *, Observation *, Arena *);
  uint64_t ticket; // From runner_send_ahead() for this same call, or 0.
} RunMode;

#define RUNNER_LOSS_REASON "the kernel crashed or hung too often" // The summary of those skips.

// What a driver allows one kernel. Each is 0 if it has no answer.
typedef struct {
  size_t largest_group;
  unsigned sub_group_size; // For the local size that was asked about.
} KernelLimits;

typedef struct Runner Runner;

// Each runner has a driver cache of its own, under $TMPDIR. The target must outlive the runner.
// `options` may be NULL. The driver is loaded on first use.
Runner *runner_create(const Target *target, const RunnerOptions *options);
void runner_free(Runner *runner);
const Target *runner_target(const Runner *runner);
// The next call gets a fresh process.
void runner_restart(Runner *runner);
// Why the driver would not start the last time, or NULL. It is tried again after a pause.
const char *runner_error(Runner *runner, Arena *arena);

// A source that does not build gives FAILURE_BUILD_REJECTS_VALID, whether or not it is valid.
Observation runner_build(Runner *runner, const Workload *workload, Arena *arena);
// Builds a tiny program, and remembers whether it did. A remembered answer has no summary or log.
Observation runner_probe(Runner *runner, const char *text, const char *options, Arena *arena);
// Runs cases of one kernel in order, and fills `count` observations. After a crash or a hang the
// driver restarts, the culprit is found, and the other cases still run. If the program does not
// build, every observation says so.
void runner_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                   RunMode mode, Arena *arena, Observation *observations);
KernelLimits runner_limits(Runner *runner, const Workload *workload, const NDRange *range);

// How many launches are worth sending ahead, so that a far driver never waits for the network; 0
// for a local one. It takes no lock.
unsigned runner_depth(const Runner *runner);
// Starts a later call of runner_launch(), and gives its RunMode.ticket. Those calls must come in
// the same order, but any may be left out.
uint64_t runner_send_ahead(Runner *runner, const Workload *workload, const Launch *launches,
                           size_t count, RunMode mode);

// A workload's source as a SPIR-V module, and the oracle's reading of that.
typedef struct {
  const char *obstacle; // Why there is no module for this target, or NULL.
  Source module;
  Program *program;
} Translated;

// It lasts until the runner translates another workload, so only one thread may call this.
const Translated *runner_translate(Runner *runner, const Workload *workload, bool optimises);

// Runners that are kept for later use, one for each target and variable. Zeroed, with `cancel` set
// or NULL, it is ready.
typedef struct {
  const atomic_bool *cancel;
  double patience; // As in RunnerOptions.
  pthread_mutex_t mutex;
  Arena arena;
  LIST(Runner *) runners;
} RunnerPool;

// `variable` is as in RunnerOptions, or NULL.
Runner *runner_pool_get(RunnerPool *pool, const Target *target, const char *variable);
void runner_pool_free(RunnerPool *pool);
