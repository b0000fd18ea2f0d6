// The four steps by which a case is judged on a target: compile it with clang, build it on the
// driver, have the oracle compute what to expect, and launch it. attempt.h takes one test through
// all four; a campaign takes the same steps in batches, on two threads.
#pragma once

#include "harness/execute/runner.h"
#include "oracles/machine/oracle.h"

// The oracle's reading of a source, as one target would read it.
typedef struct {
  const Target *target; // NULL for the oracle alone.
  const Source *source;
  const char *options; // Those given, with -cl-std if the source needs one.
  Program *program;    // The caller frees it.
} Compilation;

// `kernel` may be NULL.
static inline Workload compilation_workload(const Compilation *compilation, const Kernel *kernel) {
  return (Workload){compilation->source, compilation->options,
                    .signature = kernel ? &kernel->signature : NULL};
}
// A bit for each extension of clang that the source uses, and that C99 forbids.
unsigned compilation_extensions(const Compilation *compilation);
// If clang rejects the source for calling a vendor's own built-in, a sentence that names it; or
// NULL. Any unknown function is one if a driver `has_built` the source, and otherwise its name must
// tell.
const char *compilation_vendor_builtin(const Compilation *compilation, bool has_built,
                                       Arena *arena);
// Whether a device with every feature could build it.
bool compilation_suits_some_device(const Compilation *compilation);

// Compiles with the target's profile, or the reference profile if `runner` is NULL. Where the
// source tests a macro that only the driver can define, the driver is asked. A source that is valid
// only in a later OpenCL C that the target has is compiled as that. False as for program_compile.
bool judge_compile(Runner *runner, const Source *source, const char *options, Arena *arena,
                   Compilation *compilation, Error *error);
// Whether that error is only that the target's machine is out of reach.
bool judge_compile_was_cut_off(const Error *error);

// Passes if the driver agrees with clang on whether the source is valid. A disagreement is a
// failure only where the driver is at fault beyond doubt, and otherwise a skip that says why.
Observation judge_build(Runner *runner, const Compilation *compilation, Arena *arena);

// Whether the driver built a source that clang rejects, with or without blame.
static inline bool judge_built_anyway(const Observation *built) {
  return built->kind == FAILURE_BUILD_ACCEPTS_INVALID;
}

// The oracle's machine for one kernel of a compilation. Set the first four fields; `runner` is NULL
// for the oracle alone.
typedef struct {
  Runner *runner;
  const Compilation *compilation;
  const Kernel *kernel;
  OracleOptions options;
  Oracle *machine; // Made on first use. The caller frees it.
} TargetOracle;

// What the target would answer for OracleOptions.sub_group_size.
unsigned target_oracle_sub_group_size(const TargetOracle *own, const NDRange *range);

// Expectations that one case has been given already. Targets that read a kernel in the same way
// share one, so that the oracle runs once.
typedef LIST(struct KnownExpectation {
  uint64_t fingerprint;
  Launch launch;
}) KnownExpectations;

typedef enum {
  EXPECTED_DEFINED,
  EXPECTED_NOT_DEFINED, // The launch's expectation says why.
  EXPECTED_WRONG_ARGUMENTS,
  EXPECTED_PAST_DEVICE_LIMITS,
} Expecting;

// Fills the rest of `launch`, whose `input` is set, for the plain route. For the last two results,
// `why` says more. `known` and `trace` may be NULL.
Expecting judge_expect(TargetOracle *own, KnownExpectations *known, Launch *launch, Trace *trace,
                       Arena *arena, Error *why);

// As runner_launch(), and holds each launch's outputs and guard zones to its expectation.
void judge_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                  RunMode mode, Arena *arena, Observation *observations);
// The same for outputs that are at hand already: one Actual, with its bytes, for each argument.
Observation judge_outputs(const Signature *signature, const Launch *launch, const Actual *actuals,
                          Arena *arena);
