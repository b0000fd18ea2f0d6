// Computes what a launch may give, and holds the driver's outputs to that.
#include "harness/judge/judge.h"

#include "harness/judge/excuse.h"
#include "harness/judge/printed.h"
#include "harness/judge/translated.h"
#include "harness/routes/views.h"

unsigned target_oracle_sub_group_size(const TargetOracle *own, const NDRange *range) {
  if (!own->runner)
    return own->options.sub_group_size;
  if (!own->kernel->signature.uses_sub_groups || !range->local[0])
    return 0;
  Workload workload = compilation_workload(own->compilation, own->kernel);
  return runner_limits(own->runner, &workload, range).sub_group_size;
}

static bool fits_sub_buffers(const TargetOracle *own, const Launch *launch,
                             const OracleOptions *options) {
  const Expectation *expectation = launch->expectation;
  if (!own->runner || expectation->outcome != OUTCOME_DEFINED ||
      expectation->caveats & (CAVEAT_SOME_GROUPS | CAVEAT_SOME_EXECUTIONS))
    return false;
  Arena arena = {0};
  const Case *apart = views_apart(launch->input, expectation, &arena);
  bool fits =
      apart && oracle_run(own->machine, apart, options, &arena, NULL)->outcome == OUTCOME_DEFINED;
  arena_free(&arena);
  return fits;
}

Expecting judge_expect(TargetOracle *own, KnownExpectations *known, Launch *launch, Trace *trace,
                       Arena *arena, Error *why) {
  const Kernel *kernel = own->kernel;
  const Target *target = own->compilation->target;
  if (!case_fits_signature(launch->input, &kernel->signature, why))
    return EXPECTED_WRONG_ARGUMENTS;
  if (!profile_admits(target ? &target->profile : profile_reference(), &kernel->signature,
                      launch->input, why))
    return EXPECTED_PAST_DEVICE_LIMITS;
  OracleOptions options = own->options;
  options.sub_group_size = launch->sub_group_size =
      target_oracle_sub_group_size(own, &launch->input->range);
  *launch = (Launch){launch->input, .sub_group_size = launch->sub_group_size};
  for (size_t i = 0; known && i < known->count; i++)
    if (known->items[i].fingerprint == kernel->fingerprint &&
        known->items[i].launch.sub_group_size == launch->sub_group_size)
      *launch = known->items[i].launch;
  if (!launch->expectation) {
    own->machine = own->machine ? own->machine : oracle_create(kernel);
    launch->expectation = oracle_run(own->machine, launch->input, &options, arena, trace);
    launch->fits_sub_buffers = fits_sub_buffers(own, launch, &options);
    if (known)
      LIST_PUSH(arena, *known, {kernel->fingerprint, *launch});
  }
  return launch->expectation->outcome == OUTCOME_DEFINED ? EXPECTED_DEFINED : EXPECTED_NOT_DEFINED;
}

static void blame(Observation *seen, FailureKind kind, size_t argument, const char *summary) {
  seen->result = OBSERVED_FAILURE;
  seen->kind = kind;
  seen->argument = argument;
  seen->summary = summary;
}

static void check_output(const Output *output, const Signature *signature, Observation *seen,
                         Arena *arena) {
  const Actual *actual = &seen->actuals[output->argument];
  if (actual->size != output->size || actual->hash == output_hash(output->low, output->size))
    return;
  Mismatch mismatches[FAILURE_MISMATCHES];
  size_t count = output_compare(output, actual->bytes, mismatches, FAILURE_MISMATCHES);
  if (!count)
    return;
  seen->mismatch_count = count;
  seen->mismatches = arena_copy(arena, mismatches, sizeof mismatches);
  blame(seen, FAILURE_WRONG_RESULT, output->argument,
        arena_printf(arena, "%zu wrong value%s in %s, the first in element %zu", count,
                     count == 1 ? "" : "s", signature->parameters[output->argument].name,
                     mismatches[0].offset / (output->type->size ? output->type->size : 1)));
}

static void check(const Signature *signature, const Launch *launch, Observation *seen,
                  Arena *arena) {
  const Expectation *expectation = launch->expectation;
  if (!expectation)
    return;
  for (size_t i = 0; i < signature->parameter_count && seen->result == OBSERVED_PASS; i++)
    if (seen->actuals[i].has_stray_write)
      blame(seen, FAILURE_STRAY_WRITE, i,
            arena_printf(arena, "a write at byte %lld of %s, which has %zu bytes",
                         (long long)seen->actuals[i].stray_offset, signature->parameters[i].name,
                         launch->input->arguments[i].size));
  for (size_t i = 0; i < expectation->output_count && seen->result == OBSERVED_PASS; i++)
    check_output(&expectation->outputs[i], signature, seen, arena);
}

static void judge_together(Runner *runner, const Workload *workload, const Launch *launches,
                           size_t count, RunMode mode, Arena *arena, Observation *observations) {
  runner_launch(runner, workload, launches, count, mode, arena, observations);
  for (size_t i = 0; i < count; i++)
    printed_judge(runner, &launches[i], &observations[i], arena);
  excuse_launches(runner, workload, launches, count, arena, observations);
}

void judge_launch(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                  RunMode mode, Arena *arena, Observation *observations) {
  mode.check = check;
  for (size_t first = 0, end; first < count; first = end + 1) {
    for (end = first; end < count && !launch_is_translated(&launches[end]);)
      end++;
    if (end > first)
      judge_together(runner, workload, launches + first, end - first, mode, arena,
                     observations + first);
    if (end < count)
      observations[end] = judge_translated(runner, workload, &launches[end], mode, arena);
  }
}

Observation judge_outputs(const Signature *signature, const Launch *launch, const Actual *actuals,
                          Arena *arena) {
  Observation seen = observation_of(OBSERVED_PASS, 0, "");
  seen.actuals = actuals;
  check(signature, launch, &seen, arena);
  return seen;
}
