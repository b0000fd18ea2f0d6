// A check is a route, so its failure is a finding like any other route's, with a repro.c.
#include "harness/commands/conform/api.h"

#include "harness/routes/failures.h"

static Observation take_route(const Examination *examination, Attempt *attempt, Arena *arena) {
  Runner *runner = examination->runner;
  if (!runner_target(runner)->runs_kernels)
    return observation_skip("the target only compiles");
  TestCase *test = ARENA_NEW(arena, TestCase);
  *test = (TestCase){source_of("api.cl", FAILURE_KERNEL), "", .input = failure_case(arena),
                     .itinerary.legs[PART_LAUNCH].route = examination->function->route};
  return attempt_prepare(attempt, runner, test)
             ? judge_run(runner, &attempt->test, (RunMode){0}, arena)
             : attempt->observation;
}

static bool report(const Examination *examination, Suspect suspect, Score *score, Arena *arena,
                   Error *error) {
  Arena *kept = &examination->function->arena;
  RunnerPool pool = {.cancel = examination->suite->intake.cancel};
  const char *id = NULL;
  pthread_mutex_lock(examination->intake_mutex);
  bool ok = intake_failure(&examination->suite->intake, &pool, suspect, arena, &id, error);
  pthread_mutex_unlock(examination->intake_mutex);
  runner_pool_free(&pool);
  const char *what = arena_printf(kept, "%s: %s", failure_kind_name(suspect.observation->kind),
                                  suspect.observation->summary);
  if (id) {
    score->breakdowns = 1;
    score->breakdown = what;
    score->breakdown_finding = arena_printf(kept, "%s", id);
  } else {
    score->skip_reason = arena_printf(kept, "not confirmed: %s", what);
  }
  return ok;
}

bool examine_api(const Examination *examination, Error *error) {
  Score *score = &examination->function->scores[examination->target][FAMILY_API];
  Arena arena = {0};
  Attempt attempt = {0};
  Observation seen = take_route(examination, &attempt, &arena);
  bool ok = !seen.is_host_trouble || error_set(error, "%s", seen.summary);
  if (seen.result == OBSERVED_FAILURE) {
    runner_restart(examination->runner); // It has taken a call that it should have refused.
    ok = report(examination, (Suspect){attempt.test, .observation = &seen}, score, &arena, error);
  } else if (seen.result == OBSERVED_SKIP) {
    score->skip_reason = arena_printf(&examination->function->arena, "%s", seen.summary);
  }
  if (seen.result == OBSERVED_PASS || score->breakdowns)
    score->cases = score->elements[SHARPNESS_EXACT] = *examination->rounds = 1;
  score->skipped = score->skip_reason != NULL;
  attempt_free(&attempt);
  arena_free(&arena);
  return ok;
}
