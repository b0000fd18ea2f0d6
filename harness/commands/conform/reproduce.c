// From a probe's failure to a finding that replays by itself.
#include "harness/commands/conform/reproduce.h"

#include "harness/execute/compilation.h"

static bool examine(const Triage *triage, Runner *runner, Attempt attempt,
                    const Compilation *compilation, Arena *arena, const char **id, Error *error) {
  const Source *source = &attempt.kernel->source;
  const Kernel *kernel = program_find_kernel(compilation->program, attempt.kernel->signature.name);
  if (!kernel)
    return true;
  Observation observation;
  Suspect suspect = {.target = runner_target(runner),
                     .job = {source, compilation->options, &kernel->signature},
                     .observation = &observation,
                     .cause = attempt.cause,
                     .runner = runner};
  observation = runner_build(runner, &suspect.job, arena);
  if (observation.result != OBSERVED_PASS)
    return !build_is_at_fault(suspect.target, source, compilation, arena, &observation) ||
           triage_examine(triage, &suspect, arena, id, error);

  Launch launch = {probe_case(attempt.kernel, attempt.round, attempt.first, attempt.count, arena),
                   NULL};
  Oracle *oracle = oracle_create(kernel);
  launch.expectation = oracle_run(oracle, launch.input, &suspect.oracle, arena, NULL);
  oracle_free(oracle);
  if (launch.expectation->outcome != OUTCOME_DEFINED)
    return true;
  runner_run(runner, &suspect.job, &launch, 1, (RunMode){0}, arena, &observation);
  suspect.kernel = kernel;
  suspect.launches = &launch;
  suspect.launch_count = 1;
  return observation.result != OBSERVED_FAILURE ||
         triage_examine(triage, &suspect, arena, id, error);
}

bool reproduce(const Triage *triage, Runner *runner, Attempt attempt, Arena *arena, const char **id,
               Error *error) {
  const Target *target = runner_target(runner);
  const char *options =
      target_options(target, probe_options(attempt.kernel->probes[0], &target->profile), arena);
  Compilation compilation;
  *id = NULL;
  if (!compile_for_target(runner, &attempt.kernel->source, options, arena, &compilation, error))
    return false;
  bool done = examine(triage, runner, attempt, &compilation, arena, id, error);
  program_free(compilation.program);
  return done;
}
