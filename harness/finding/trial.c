// Runs trials. A change is a build option if it begins with '-', and otherwise a variable.
#include "harness/finding/trial.h"

#include "harness/judge/describe.h"

#include <stdlib.h>

const char *trial_result_text(TrialResult result) {
  return (const char *const[]){"passes", "fails", "not run"}[result];
}

const Trial *trials_find(Trials trials, const char *name) {
  for (size_t i = 0; i < trials.count; i++)
    if (!strcmp(*trials.items[i].change ? trials.items[i].change : trials.items[i].target, name))
      return &trials.items[i];
  return NULL;
}

const Switch *trial_switch(const Target *target, const char *change) {
  for (size_t i = 0; i < target->driver->switches.count; i++) {
    const Switch *one = &target->driver->switches.items[i];
    if (!strcmp(one->change, change) && strtoul(target->about.driver, NULL, 10) >= one->since)
      return one;
  }
  return NULL;
}

static Trial run(Runner *runner, const PreparedTest *test, FailureKind kind, Reruns reruns,
                 Arena *arena) {
  static const TrialResult results[] = {[RECURS_NOT] = TRIAL_PASSES,
                                        [RECURS_ALIKE] = TRIAL_FAILS,
                                        [RECURS_OTHERWISE] = TRIAL_FAILS,
                                        [RECURS_UNKNOWN] = TRIAL_SKIPPED};
  Observation seen;
  TrialResult result =
      results[judge_recurrence(runner, test, (Symptom){kind, NULL}, reruns, arena, &seen)];
  return (Trial){"", "", result,
                 result == TRIAL_PASSES ? "" : describe_observation(test, &seen, arena)};
}

Trial trial_of_test(Runner *runner, const TestCase *test, uint64_t step_budget, FailureKind kind,
                    Reruns reruns, Arena *arena) {
  Attempt attempt = {.test.oracle.step_budget = step_budget};
  Trial trial = {"", "", TRIAL_SKIPPED, "the source is not valid on this device"};
  if (!attempt_prepare(&attempt, runner, test))
    trial.detail = arena_printf(arena, "%s", attempt.observation.summary);
  else if (kind != FAILURE_BUILD_REJECTS_VALID || !attempt.test.compilation.program->rejection)
    trial = run(runner, &attempt.test, kind, reruns, arena);
  attempt_free(&attempt);
  return trial;
}

// The runner's target brings its own options, in place of those of the test's.
static Trial run_anew(Runner *runner, const PreparedTest *test, FailureKind kind, Reruns reruns,
                      Arena *arena) {
  const char *own = test->compilation.target->options, *options = test->compilation.options;
  options += strncmp(options, own, strlen(own)) ? 0 : strlen(own);
  TestCase portable = {*test->compilation.source, options + strspn(options, " "),
                       test->oracle.benign_races, .input = prepared_input(test)};
  if (prepared_itinerary(test))
    portable.itinerary = *prepared_itinerary(test);
  return trial_of_test(runner, &portable, test->oracle.step_budget, kind, reruns, arena);
}

Trial trial_with_change(RunnerPool *pool, const PreparedTest *test, const char *change,
                        FailureKind kind, Reruns reruns, Arena *arena) {
  PreparedTest changed = *test;
  bool is_option = *change == '-', is_route = !strcmp(change, TRIAL_PLAIN_ROUTE);
  if (is_route) {
    changed = prepared_with_itinerary(test, NULL, arena);
    // As a campaign runs it; but guard zones are made of sub-buffers.
    const Itinerary *taken = prepared_itinerary(test);
    reruns.guards =
        taken && taken->legs[PART_MEMORY].route == &route_sub_buffer ? GUARDS_NEVER : GUARDS_ALWAYS;
  }
  if (is_option)
    changed.compilation.options = arena_printf(arena, "%s %s", test->compilation.options, change);
  // A switch may change the size of sub-groups, and with that what is to be expected.
  bool may_differ = test->kernel && test->kernel->signature.uses_sub_groups;
  Trial trial = (may_differ ? run_anew : run)(
      runner_pool_get(pool, test->compilation.target, is_option || is_route ? NULL : change),
      &changed, kind, reruns, arena);
  trial.change = change;
  return trial;
}

Trial trial_on_target(RunnerPool *pool, const Target *other, const PreparedTest *test,
                      FailureKind kind, Reruns reruns, Arena *arena) {
  Trial trial = run_anew(runner_pool_get(pool, other, NULL), test, kind, reruns, arena);
  trial.target = other->about.id;
  return trial;
}
