// Runs cases on one target, and judges what comes back. The runner keeps a worker alive, and the
// worker keeps programs built, so there is nothing to set up: name the program in every call.
// Whatever the driver does is an observation, never an error. Calls may come from any thread.
#pragma once

#include "harness/execute/target.h"

#include <stdatomic.h>

// The patience of a caller whose hangs triage confirms. It blames no driver by itself.
#define RUNNER_HASTY (1.0 / 3)

// Zeroes are the defaults.
typedef struct {
  const char *variable;      // One more NAME=VALUE for the driver.
  double patience;           // Multiplies the time after which a worker counts as hung.
  const atomic_bool *cancel; // Once set, calls return at once with OBSERVED_NOTHING.
} RunnerOptions;

typedef struct {
  const Source *source;
  const char *options;        // Every build option: see target_options() and Compilation.
  const Signature *signature; // Not needed for runner_build.
} Job;

typedef struct {
  const Case *input;
  // Defined. With NULL the case is forced: it passes if it runs to its end, and has hashes.
  const Expectation *expectation;
} Launch;

typedef enum {
  OBSERVED_NOTHING, // Cancelled.
  OBSERVED_PASS,
  OBSERVED_SKIP, // Past a limit of the device, an honest refusal, or no worker would start.
  OBSERVED_FAILURE,
} Observed;

// A global buffer or writable image after the launch.
typedef struct {
  size_t size;          // 0 for any other argument, and for aliases and NULL.
  uint64_t hash;        // As output_hash().
  const uint8_t *bytes; // With RunMode.keep_bytes, or after a failure. Otherwise NULL.
} Actual;

typedef struct {
  Observed result;
  bool is_host_trouble; // A skip that is about this machine, such as a full disk.
  // For a failure. A source that does not build is FINDING_BUILD_REJECTS_VALID, whether or not
  // it is valid: see build_is_at_fault().
  FindingKind kind;
  const char *summary; // One line on a failure or a skip. Never NULL, nor are the next two.
  const char *log;     // The build log, or what the driver printed as it failed.
  const char *frames;  // The top of a crash's stack, one frame a line.

  const Actual *actuals; // One for each argument, if the launch ran to its end. Otherwise NULL.
  uint64_t hash;         // Of all the actuals' hashes.
  // As in Finding. `argument` is an index of the case's arguments.
  size_t argument, mismatch_count;
  const Mismatch *mismatches;
  int64_t stray_offset;
} Observation;

// Zeroes are the defaults: one write and one read for all the cases, with guard zones.
typedef struct {
  bool plain;      // One case at a time, each buffer on its own, and so no guard zones.
  bool keep_bytes; // Fill Actual.bytes.
  // Skip the remaining cases once crashes and hangs have cost this much; 0 for no limit.
  unsigned loss_limit;
} RunMode;

#define RUNNER_LOSS_REASON "the kernel crashed or hung too often" // The summary of those skips.

// What a failure costs in restarts and waiting, as RunMode.loss_limit counts it.
unsigned observation_loss(const Observation *observation);

typedef struct Runner Runner;

// Each runner has a driver cache of its own, under $TMPDIR. The target must outlive the runner.
// `options` may be NULL. The worker starts on first use.
Runner *runner_create(const Target *target, const RunnerOptions *options);
void runner_free(Runner *runner);
const Target *runner_target(const Runner *runner);
// The next call gets a fresh worker.
void runner_restart(Runner *runner);

// Passes if the program builds.
Observation runner_build(Runner *runner, const Job *job, Arena *arena);
// Runs cases of one kernel in order, and fills `count` observations. After a crash or a hang the
// worker restarts, the culprit is found, and the other cases still run. If the program does not
// build, every observation says so.
void runner_run(Runner *runner, const Job *job, const Launch *launches, size_t count, RunMode mode,
                Arena *arena, Observation *observations);
// For OracleOptions.sub_group_size; 0 if the target has no answer.
unsigned runner_sub_group_size(Runner *runner, const Job *job, const NDRange *range);

// CL_KERNEL_WORK_GROUP_SIZE; 0 if the target has no answer.
size_t runner_largest_group(Runner *runner, const Job *job);

// Why the latest worker would not start, or NULL. It is tried again after a pause.
const char *runner_error(Runner *runner, Arena *arena);
