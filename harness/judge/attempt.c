// The steps of judge.h in order, for one test.
#include "harness/judge/attempt.h"

#include "harness/execute/log.h"
#include "harness/judge/translated.h"
#include "harness/worker/script.h"
#include "oracles/support/formats/source_file.h"

#include <stdlib.h>
#include <xxhash.h>

static bool give_up(Attempt *attempt, const char *what, const char *detail) {
  attempt->observation = observation_skip(
      arena_printf(&attempt->arena, "%s: %.*s", what, (int)strcspn(detail, "\n"), detail));
  return false;
}

static void forget_program(Attempt *attempt) {
  program_free(attempt->test.compilation.program);
  attempt->test.compilation = (Compilation){0};
  arena_free(&attempt->program_arena);
}

static bool compile(Attempt *attempt, Runner *runner, const TestCase *test) {
  const Target *target = runner ? runner_target(runner) : NULL;
  const char *options =
      target ? target_options(target, test->options, &attempt->arena) : test->options;
  Compilation *compilation = &attempt->test.compilation;
  uint64_t key = XXH3_64bits_withSeed(test->source.text, test->source.size,
                                      XXH3_64bits(options, strlen(options)));
  compilation->source = &test->source;
  if (compilation->program && compilation->target == target && key == attempt->program_key)
    return true;
  forget_program(attempt);
  attempt->program_key = key;
  return judge_compile(runner, &test->source, arena_printf(&attempt->program_arena, "%s", options),
                       &attempt->program_arena, compilation, &attempt->why) ||
         give_up(attempt, "the oracle cannot compile it", attempt->why.message);
}

static bool expect(Attempt *attempt, TargetOracle *own, Launch *launch) {
  attempt->expecting =
      judge_expect(own, NULL, launch, attempt->wants_trace ? &attempt->trace : NULL,
                   &attempt->arena, &attempt->why);
  const Expectation *expectation = launch->expectation;
  switch (attempt->expecting) {
  case EXPECTED_DEFINED: return true;
  case EXPECTED_WRONG_ARGUMENTS:
    return give_up(attempt, "the case does not suit the kernel", attempt->why.message);
  case EXPECTED_PAST_DEVICE_LIMITS:
    return give_up(attempt, "the case does not suit the device", attempt->why.message);
  default:
    return give_up(
        attempt,
        arena_printf(&attempt->arena, "the case is %s", outcome_name(expectation->outcome)),
        source_show(own->compilation->source, expectation->fault.position,
                    expectation->fault.message, &attempt->arena));
  }
}

bool attempt_prepare(Attempt *attempt, Runner *runner, const TestCase *test) {
  PreparedTest *prepared = &attempt->test;
  arena_reset(&attempt->arena);
  prepared->kernel = NULL;
  if (!prepared->oracle.step_budget) {
    prepared->oracle.step_budget = oracle_patient_budget(&test->source.limits);
    prepared->oracle.samples_groups |= !test->source.limits.chosen[LIMIT_STEPS];
  }
  prepared->oracle.benign_races = test->benign_races;
  attempt->observation = observation_of(OBSERVED_NOTHING, 0, "");
  if (!compile(attempt, runner, test))
    return false;
  if (!test->input)
    return true;
  const Program *program = prepared->compilation.program;
  if (program->rejection)
    return give_up(attempt, "the source is not valid on this device", program->rejection);
  if (!(prepared->kernel = program_find_kernel(program, test->input->kernel)))
    return give_up(attempt, "the source has no such kernel", test->input->kernel);
  prepared->launch_count = test->history_count + 1;
  Launch *launches = ARENA_ARRAY(&attempt->arena, Launch, prepared->launch_count);
  prepared->launches = launches;
  TargetOracle own = {runner, &prepared->compilation, prepared->kernel, prepared->oracle, NULL};
  bool ok = true;
  for (size_t i = 0; ok && i < prepared->launch_count; i++) {
    launches[i].input = i < test->history_count ? &test->history[i] : test->input;
    ok = expect(attempt, &own, &launches[i]);
  }
  if (!itinerary_is_plain(&test->itinerary))
    launches[test->history_count].itinerary =
        arena_copy(&attempt->arena, &test->itinerary, sizeof test->itinerary);
  oracle_free(own.machine);
  return ok;
}

void attempt_free(Attempt *attempt) {
  forget_program(attempt);
  arena_free(&attempt->arena);
}

PreparedTest prepared_with_itinerary(const PreparedTest *test, const Itinerary *itinerary,
                                     Arena *arena) {
  PreparedTest changed = *test;
  Launch *launches = arena_copy(arena, test->launches, test->launch_count * sizeof *launches);
  launches[test->launch_count - 1].itinerary =
      itinerary_is_plain(itinerary) ? NULL : arena_copy(arena, itinerary, sizeof *itinerary);
  changed.launches = launches;
  return changed;
}

Delivery prepared_delivery(const PreparedTest *test, size_t index) {
  Workload workload = compilation_workload(&test->compilation, test->kernel);
  return launch_delivery(&test->launches[index], test->compilation.target, &workload);
}

const Source *prepared_translation(const PreparedTest *test, Arena *arena) {
  if (!test || !test->kernel || !launch_is_translated(&test->launches[test->launch_count - 1]))
    return NULL;
  Delivery delivery = prepared_delivery(test, test->launch_count - 1);
  return script_translation(script_of_build(&delivery, arena));
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Strings prepared_route_calls(const PreparedTest *test, Arena *arena) {
  Strings names = {0};
  if (!prepared_itinerary(test))
    return names;
  Delivery delivery = prepared_delivery(test, test->launch_count - 1);
  if (delivery.itinerary->legs[PART_PROGRAM].route)
    script_list_calls(script_of_build(&delivery, arena), &names, arena);
  script_list_calls(script_of_launch(&delivery, arena), &names, arena);
  if (names.count)
    qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
  return names;
}

Observation judge_run(Runner *runner, const PreparedTest *test, RunMode mode, Arena *arena) {
  Observation built = judge_build(runner, &test->compilation, arena);
  if (!test->kernel || built.result != OBSERVED_PASS)
    return built;
  Workload workload = compilation_workload(&test->compilation, test->kernel);
  Observation *all = ARENA_ARRAY(arena, Observation, test->launch_count);
  judge_launch(runner, &workload, test->launches, test->launch_count, mode, arena, all);
  return all[test->launch_count - 1];
}

Symptom symptom_of(const PreparedTest *test, const Observation *failure, Arena *arena) {
  FailureKind kind = failure->kind;
  if (strstr(failure->summary, SCRIPT_EARLY_WORDS))
    return (Symptom){kind, SCRIPT_EARLY_WORDS};
  if (kind == FAILURE_WRONG_RESULT || kind == FAILURE_STRAY_WRITE || failure_is_hang(kind))
    return (Symptom){kind, NULL};
  // That a compiler crashes on nonsense is another, lesser bug than a crash on a valid source.
  const char *message =
      arena_printf(arena, "%s%s %.*s", test->compilation.program->rejection ? "invalid " : "",
                   failure->summary, (int)strcspn(failure->frames, "\n"), failure->frames);
  return (Symptom){kind, log_normalise(message, arena)};
}

Recurrence judge_recurrence(Runner *runner, const PreparedTest *test, Symptom symptom,
                            Reruns reruns, Arena *arena, Observation *seen) {
  unsigned run = 0;
  do {
    bool has_guards = (symptom.kind == FAILURE_STRAY_WRITE && reruns.guards != GUARDS_NEVER) ||
                      reruns.guards == GUARDS_ALWAYS ||
                      (reruns.guards == GUARDS_EVERY_OTHER_RUN && run % 2);
    if (reruns.restarts)
      runner_restart(runner);
    *seen = judge_run(runner, test, (RunMode){.plain = !has_guards}, arena);
  } while (seen->result == OBSERVED_PASS && ++run < reruns.runs);
  if (seen->result != OBSERVED_FAILURE)
    return seen->result == OBSERVED_PASS ? RECURS_NOT : RECURS_UNKNOWN;
  const char *message = symptom_of(test, seen, arena).message;
  bool is_alike = seen->kind == symptom.kind &&
                  (!symptom.message || (message && !strcmp(symptom.message, message)));
  return is_alike ? RECURS_ALIKE : RECURS_OTHERWISE;
}
