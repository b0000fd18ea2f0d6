// A check is a route or a plain case, so its failure is a finding like any other, with a repro.c.
#include "harness/commands/conform/api.h"

#include "harness/routes/failures.h"

// The arguments of no bytes lie around two that are used, whose places must not suffer.
static TestCase empty_local_test(Arena *arena) {
  enum { ITEMS = 8, GROUP = 4 };
  const Argument empty = {ARGUMENT_LOCAL, SCALAR_INT, .size = 0},
                 used = {ARGUMENT_LOCAL, SCALAR_INT, .size = GROUP * sizeof(int32_t)};
  const Argument arguments[] = {{ARGUMENT_GLOBAL, SCALAR_INT,
                                 arena_alloc(arena, ITEMS * sizeof(int32_t)),
                                 .size = ITEMS * sizeof(int32_t)},
                                empty,
                                used,
                                empty,
                                used,
                                empty};
  Case input = {.kernel = "empty_local",
                .range = {.dimensions = 1, .global = {ITEMS, 1, 1}, .local = {GROUP, 1, 1}},
                .arguments = arena_copy(arena, arguments, sizeof arguments),
                .argument_count = COUNT_OF(arguments)};
  const char *text =
      "kernel void empty_local(global int *out, local int *before, local int *a,\n"
      "                        local int *between, local int *b, local int *after) {\n"
      "  int i = get_local_id(0);\n  a[i] = get_global_id(0) + 1;\n  b[i] = 100 * (i + 1);\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n  out[get_global_id(0)] = a[i ^ 1] + b[i ^ 2];\n}\n";
  return (TestCase){source_of("api.cl", text), "",
                    .input = arena_copy(arena, &input, sizeof input)};
}

static Observation run_check(const Examination *examination, Attempt *attempt, Arena *arena) {
  Runner *runner = examination->runner;
  if (!runner_target(runner)->runs_kernels)
    return observation_skip("the target only compiles");
  TestCase *test = ARENA_NEW(arena, TestCase);
  const Route *route = examination->function->route;
  *test = !route ? empty_local_test(arena)
                 : (TestCase){source_of("api.cl", FAILURE_KERNEL), "", .input = failure_case(arena),
                              .itinerary.legs[PART_LAUNCH].route = route};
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
  Observation seen = run_check(examination, &attempt, &arena);
  bool ok = !seen.is_host_trouble || error_set(error, "%s", seen.summary);
  if (seen.result == OBSERVED_FAILURE) {
    runner_restart(examination->runner); // It may have taken a call that it should have refused.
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
