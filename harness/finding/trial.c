// Runs trials. A change is a build option if it begins with '-', and otherwise a variable.
#include "harness/finding/trial.h"

#include "harness/judge/describe.h"

const char *trial_result_text(TrialResult result) {
  return (const char *const[]){"passes", "fails", "not run"}[result];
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

Trial trial_with_change(RunnerPool *pool, const PreparedTest *test, const char *change,
                        FailureKind kind, Reruns reruns, Arena *arena) {
  PreparedTest changed = *test;
  bool is_option = *change == '-';
  if (is_option)
    changed.compilation.options = arena_printf(arena, "%s %s", test->compilation.options, change);
  Trial trial = run(runner_pool_get(pool, test->compilation.target, is_option ? NULL : change),
                    &changed, kind, reruns, arena);
  trial.change = change;
  return trial;
}

Trial trial_on_target(RunnerPool *pool, const Target *other, const PreparedTest *test,
                      FailureKind kind, Reruns reruns, Arena *arena) {
  // The other target brings its own options, in place of this one's.
  const char *own = test->compilation.target->options, *options = test->compilation.options;
  options += strncmp(options, own, strlen(own)) ? 0 : strlen(own);
  TestCase portable = {*test->compilation.source, options + strspn(options, " "),
                       test->oracle.benign_races, .input = prepared_input(test)};
  Runner *runner = runner_pool_get(pool, other, NULL);
  Attempt attempt = {.test.oracle.step_budget = test->oracle.step_budget};
  Trial trial = {"", "", TRIAL_SKIPPED, "the source is not valid on this device"};
  if (!attempt_prepare(&attempt, runner, &portable))
    trial.detail = arena_printf(arena, "%s", attempt.observation.summary);
  else if (kind != FAILURE_BUILD_REJECTS_VALID || !attempt.test.compilation.program->rejection)
    trial = run(runner, &attempt.test, kind, reruns, arena);
  trial.target = other->about.id;
  attempt_free(&attempt);
  return trial;
}
