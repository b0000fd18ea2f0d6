// The steps that replay, reduce and export have in common.
#include "harness/run/attempt.h"

#include "harness/execute/batch.h"
#include "harness/run/describe.h"
#include "oracles/support/formats/source_file.h"

#include <xxhash.h>

static bool give_up(Attempt *attempt, const char *what, const char *detail) {
  attempt->observation = observation_of(
      OBSERVED_SKIP, 0,
      arena_printf(&attempt->arena, "%s: %.*s", what, (int)strcspn(detail, "\n"), detail));
  return false;
}

static void forget_program(Attempt *attempt) {
  if (attempt->compilation.program)
    program_free(attempt->compilation.program);
  attempt->compilation = (Compilation){0};
  arena_free(&attempt->program_arena);
}

static bool compile(Attempt *attempt, Runner *runner, const Finding *finding) {
  const Target *target = runner_target(runner);
  const char *options = target_options(target, finding->options, &attempt->arena);
  uint64_t key = XXH3_64bits_withSeed(finding->source.text, finding->source.size,
                                      XXH3_64bits(options, strlen(options)) ^ target->version_key);
  if (attempt->compilation.program && key == attempt->program_key)
    return true;
  forget_program(attempt);
  attempt->program_key = key;
  Error error;
  return compile_for_target(runner, &finding->source,
                            arena_printf(&attempt->program_arena, "%s", options),
                            &attempt->program_arena, &attempt->compilation, &error) ||
         give_up(attempt, "the oracle cannot compile it", error.message);
}

static bool expect(Attempt *attempt, Runner *runner, Oracle *oracle, Launch *launch) {
  const Signature *signature = attempt->job.signature;
  Error error;
  if (!case_fits_signature(launch->input, signature, &error))
    return give_up(attempt, "the case does not suit the kernel", error.message);
  if (!profile_admits(&runner_target(runner)->profile, signature, launch->input, &error))
    return give_up(attempt, "the case does not suit the device", error.message);
  attempt->oracle.sub_group_size =
      signature->uses_sub_groups
          ? runner_sub_group_size(runner, &attempt->job, &launch->input->range)
          : 0;
  const Expectation *expectation = attempt->expectation = launch->expectation =
      oracle_run(oracle, launch->input, &attempt->oracle, &attempt->arena, &attempt->trace);
  return expectation->outcome == OUTCOME_DEFINED ||
         give_up(
             attempt,
             arena_printf(&attempt->arena, "the case is %s", outcome_name(expectation->outcome)),
             source_show(attempt->job.source, expectation->fault.position,
                         expectation->fault.message, &attempt->arena));
}

bool attempt_prepare(Attempt *attempt, Runner *runner, const Finding *finding) {
  arena_reset(&attempt->arena);
  attempt->kernel = NULL;
  attempt->expectation = NULL;
  if (!attempt->oracle.step_budget)
    attempt->oracle.step_budget = oracle_patient_budget(&finding->source.limits);
  attempt->oracle.benign_races = finding->benign_races;
  attempt->observation = observation_of(OBSERVED_NOTHING, 0, "");
  if (!compile(attempt, runner, finding))
    return false;
  const Program *program = attempt->compilation.program;
  attempt->job = (Job){&finding->source, attempt->compilation.options, NULL};
  if (!finding->input)
    return true;
  if (program->rejection)
    return give_up(attempt, "the source is not valid on this device", program->rejection);
  if (!(attempt->kernel = program_find_kernel(program, finding->input->kernel)))
    return give_up(attempt, "the source has no such kernel", finding->input->kernel);
  attempt->job.signature = &attempt->kernel->signature;
  attempt->launch_count = finding->history_count + 1;
  Launch *launches = ARENA_ARRAY(&attempt->arena, Launch, attempt->launch_count);
  attempt->launches = launches;
  Oracle *oracle = oracle_create(attempt->kernel);
  bool ok = true;
  for (size_t i = 0; ok && i < attempt->launch_count; i++) {
    launches[i].input = i < finding->history_count ? &finding->history[i] : finding->input;
    ok = expect(attempt, runner, oracle, &launches[i]);
  }
  oracle_free(oracle);
  return ok;
}

void attempt_run(Attempt *attempt, Runner *runner, const Finding *finding, bool guards) {
  Observation *observation = &attempt->observation;
  *observation = runner_build(runner, &attempt->job, &attempt->arena);
  build_is_at_fault(runner_target(runner), attempt->job.source, &attempt->compilation,
                    &attempt->arena, observation);
  if (!finding->input || observation->result != OBSERVED_PASS)
    return;
  Observation *all = ARENA_ARRAY(&attempt->arena, Observation, attempt->launch_count);
  RunMode mode = {.plain = !guards && finding->kind != FINDING_STRAY_WRITE};
  runner_run(runner, &attempt->job, attempt->launches, attempt->launch_count, mode, &attempt->arena,
             all);
  *observation = all[attempt->launch_count - 1];
}

const char *attempt_summary(Attempt *attempt) {
  const Observation *seen = &attempt->observation;
  if (seen->result != OBSERVED_FAILURE)
    return seen->summary;
  const Case *input = attempt->kernel ? attempt->launches[attempt->launch_count - 1].input : NULL;
  return describe_failure(seen, attempt->job.signature, input, &attempt->arena);
}

void attempt_free(Attempt *attempt) {
  forget_program(attempt);
  arena_free(&attempt->arena);
}
