// One try at a finding on one target. The oracle judges the case anew each time, with that target's
// profile: nothing that the finding recorded is taken on trust.
#pragma once

#include "harness/execute/compilation.h"
#include "oracles/machine/oracle.h"

// A zeroed Attempt is ready. It can be prepared again, and then keeps a program that has not
// changed.
typedef struct {
  Compilation compilation;
  uint64_t program_key;
  Job job;
  const Kernel *kernel;           // These three are empty for a finding about the build.
  const Expectation *expectation; // Of the finding's own case.
  Trace trace;
  const Launch *launches; // Its history, and then that case.
  size_t launch_count;
  OracleOptions oracle; // The caller may set `step_budget` and `trace_stores`.
  Observation observation;
  Arena arena, program_arena;
} Attempt;

// Compiles, and shows each case defined. If that fails, `observation` is a skip that says why.
// The finding must outlive what the attempt holds.
bool attempt_prepare(Attempt *attempt, Runner *runner, const Finding *finding);
// Fills `observation`, with guard zones only if the finding needs them or `guards` asks for them.
// `runner` may be another of the same target.
void attempt_run(Attempt *attempt, Runner *runner, const Finding *finding, bool guards);
// One line on the observation.
const char *attempt_summary(Attempt *attempt);
void attempt_free(Attempt *attempt);
