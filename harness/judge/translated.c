// The oracle runs the case on the module too. A module that is not defined for the case reaches no
// driver, and an output is wrong only if the source and the module both rule it out.
#include "harness/judge/translated.h"

#include "harness/judge/excuse.h"
#include "harness/judge/printed.h"

bool launch_is_translated(const Launch *launch) {
  return launch->itinerary && !launch->module &&
         launch->itinerary->legs[PART_PROGRAM].route == &route_spirv;
}

// Fills in `own`, whose input is set. NULL if the module is defined for it; otherwise why not.
static const char *expect_of_module(Runner *runner, const Compilation *compilation,
                                    const Kernel *kernel, const Launch *launch, Launch *own,
                                    Arena *arena) {
  if (!kernel || kernel->unsupported)
    return kernel ? kernel->unsupported : "the module has no such kernel";
  unsigned caveats = launch->expectation->caveats;
  TargetOracle oracle = {
      runner, compilation, kernel,
      .options = {.benign_races = caveats & CAVEAT_BENIGN_RACE,
                  .samples_groups = caveats & CAVEAT_SOME_GROUPS,
                  .step_budget = oracle_patient_budget(&kernel->signature.limits)}};
  Error why;
  Expecting expecting = judge_expect(&oracle, NULL, own, NULL, arena, &why);
  oracle_free(oracle.machine);
  if (expecting == EXPECTED_NOT_DEFINED)
    return arena_printf(arena, "the module is %s: %s", outcome_name(own->expectation->outcome),
                        fault_name(own->expectation->fault.kind));
  if (expecting != EXPECTED_DEFINED)
    return arena_printf(arena, "the case does not suit the module: %s", why.message);
  if (own->sub_group_size && launch->sub_group_size &&
      own->sub_group_size != launch->sub_group_size)
    return "the driver gives the module's kernel other sub-groups";
  return caveats_of_whole_case(own->expectation->caveats & ~caveats)
             ? "the module leans on a rule that its source does not need"
             : NULL;
}

static const Output *output_of(const Expectation *expectation, size_t argument) {
  for (size_t i = 0; i < expectation->output_count; i++)
    if (expectation->outputs[i].argument == argument)
      return &expectation->outputs[i];
  return NULL;
}

// Whether some wrong value is one that the module rules out too, while it allows a right one.
static bool module_agrees(const Expectation *module, const Expectation *source,
                          const Observation *wrong) {
  if (printed_is_blamed(wrong))
    return module->printout.is_known && !printout_allows(&module->printout, wrong->printed);
  const Output *output = output_of(module, wrong->argument),
               *original = output_of(source, wrong->argument);
  for (size_t i = 0; output && original && i < wrong->mismatch_count && i < FAILURE_MISMATCHES;
       i++) {
    const Mismatch *mismatch = &wrong->mismatches[i];
    Output typed = *output;
    Scalar scalar;
    typed.type = original->type;
    Value allowed = output_value(&typed, mismatch->offset, &scalar);
    if (scalar == mismatch->scalar && !value_allows(allowed, scalar, mismatch->actual) &&
        (allowed.state || value_allows(mismatch->expected, scalar, allowed.low)))
      return true;
  }
  return false;
}

static Observation skip_for(const char *why, Arena *arena) {
  return observation_skip(
      arena_printf(arena, "not run as SPIR-V: %.*s", (int)strcspn(why, "\n"), why));
}

Observation judge_translated(Runner *runner, const Workload *workload, const Launch *launch,
                             RunMode mode, Arena *arena) {
  const Target *target = runner_target(runner);
  const char *lack = route_request_obstacle(&(RouteRequest){.itinerary = *launch->itinerary},
                                            &target->profile, &target->runtime, arena);
  if (lack)
    return observation_skip(lack);
  Itinerary itinerary = *launch->itinerary;
  const Translated *translated =
      runner_translate(runner, workload, *itinerary_detail(&itinerary, "optimised"));
  if (translated->obstacle)
    return skip_for(translated->obstacle, arena);
  Compilation compilation = {target, &translated->module, workload->options, translated->program};
  Launch own = {.input = launch->input}, sent = *launch;
  const char *why = expect_of_module(
      runner, &compilation, program_find_kernel(translated->program, launch->input->kernel), launch,
      &own, arena);
  if (why)
    return skip_for(why, arena);
  Observation seen;
  sent.module = &translated->module;
  judge_launch(runner, workload, &sent, 1, mode, arena, &seen);
  if (seen.result != OBSERVED_FAILURE)
    return seen;
  if (seen.kind == FAILURE_WRONG_RESULT)
    return module_agrees(own.expectation, launch->expectation, &seen)
               ? seen
               : observation_skip("the module does not mean what its source does, so a wrong value "
                                  "may be the fault of clang or llvm-spirv");
  const char *excuse = translated->program->build_excuse;
  return excuse_apply(seen, excuse ? arena_printf(arena, "%s", excuse) : NULL, arena);
}
