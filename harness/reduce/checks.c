// The cheap question comes first: clang and the oracle turn a version down in a fraction of the
// time that a driver takes to build it. The driver's answers here only steer the reduction, and
// checks_afresh() confirms whatever is saved. So they may come from a bundle, or a short timeout.
#include "harness/reduce/checks.h"

#include "harness/judge/describe.h"
#include "harness/reduce/bundle.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

#include <math.h>

// A launch then counts as hung after 0.3 s, and 15 times what its steps take natively.
static const double LEAST_PATIENCE = 1.0 / 20;
// For each second that a fresh worker took to build the original. A build then has three times
// that.
static const double PATIENCE_A_SECOND = 1.0 / 30;

void version_set(Version *version, const TestCase *test) {
  Arena *arena = &version->arena;
  arena_reset(arena);
  TestCase *own = &version->test;
  *own = *test;
  own->source.text = arena_string(arena, test->source.text, test->source.size);
  own->input = test->input ? case_copy(test->input, arena) : NULL;
  Case *history = ARENA_ARRAY(arena, Case, test->history_count);
  for (size_t i = 0; i < test->history_count; i++)
    history[i] = *case_copy(&test->history[i], arena);
  own->history = history;
  version->is_defined = version->fails = false;
}

void version_free(Version *version) {
  attempt_free(&version->attempt);
  arena_free(&version->arena);
}

// Runs `test`, which is the version's or its place in a bundle. A slight error of a float must stay
// one, and a plain failure must not become a doubtful one.
static bool fails(const Checks *checks, Runner *runner, Version *version, const PreparedTest *test,
                  Reruns reruns) {
  Attempt *attempt = &version->attempt;
  const Observation *seen = &attempt->observation;
  reruns.guards = checks->reruns.guards;
  if (judge_recurrence(runner, test, checks->symptom, reruns, &attempt->arena,
                       &attempt->observation) != RECURS_ALIKE)
    return false;
  bool is_slight =
      checks->wrongness == VALUE_IS_INACCURATE || checks->wrongness == VALUE_HAS_OTHER_ZERO;
  return (!is_slight ||
          gravity_wrongness(seen->mismatches, seen->mismatch_count) == checks->wrongness) &&
         gravity_ground(&attempt->test, seen) <= checks->ground;
}

static Runner *fresh_runner(const Checks *checks) {
  return runner_create(checks->target, &(RunnerOptions){.cancel = checks->pool.cancel});
}

bool checks_afresh(const Checks *checks, Version *version, unsigned runs) {
  Runner *runner = fresh_runner(checks);
  bool does =
      fails(checks, runner, version, &version->attempt.test, (Reruns){runs, .restarts = true});
  runner_free(runner);
  return does;
}

static void start_runners(Checks *checks, Arena *arena) {
  checks->runners = ARENA_ARRAY(arena, Runner *, checks->jobs);
  checks->runners[0] = runner_pool_get(&checks->pool, checks->target, NULL);
  for (unsigned i = 1; i < checks->jobs; i++)
    checks->runners[i] =
        runner_create(checks->target, &(RunnerOptions){.patience = checks->pool.patience,
                                                       .cancel = checks->pool.cancel});
}

static bool original_fails(Checks *checks, Runner *runner, Version *original) {
  Attempt *attempt = &original->attempt;
  double start = process_clock();
  attempt->wants_trace = true;
  if (!attempt_prepare(attempt, runner, &original->test))
    return false;
  if (checks->symptom.kind == FAILURE_HANG) {
    judge_build(runner, &attempt->test.compilation, &attempt->arena);
    checks->pool.patience =
        fmin(fmax((process_clock() - start) * PATIENCE_A_SECOND, LEAST_PATIENCE), RUNNER_HASTY);
  }
  // The runner is new, so only further runs need a restart.
  Reruns reruns = {checks->attempts, .restarts = checks->attempts > 1};
  if (fails(checks, runner, original, &attempt->test, reruns))
    return true;
  checks->reruns.guards = GUARDS_ALWAYS;
  return checks_afresh(checks, original, checks->attempts);
}

bool checks_begin(Checks *checks, Version *original, FailureKind kind, Arena *arena, Error *error) {
  Attempt *attempt = &original->attempt;
  const PreparedTest *test = &attempt->test;
  const Observation *seen = &attempt->observation;
  checks->symptom.kind = kind;
  checks->ground = GROUND_UNCLEAR;
  checks->reruns.runs = 1;
  checks->pool.patience = kind == FAILURE_BUILD_HANG ? RUNNER_HASTY : 1;
  bool is_hang = failure_is_hang(kind);
  Runner *first =
      is_hang ? fresh_runner(checks) : runner_pool_get(&checks->pool, checks->target, NULL);
  original->is_defined = original->fails = original_fails(checks, first, original);
  if (is_hang)
    runner_free(first);
  start_runners(checks, arena);
  if (!original->fails)
    return error_set(error, "it does not fail on %s as it did: %s", checks->target->about.id,
                     seen->result == OBSERVED_PASS
                         ? "it passes"
                         : describe_observation(test, seen, &attempt->arena));
  checks->symptom = symptom_of(test, seen, arena);
  checks->ground = gravity_ground(test, seen);
  checks->wrongness = gravity_wrongness(seen->mismatches, seen->mismatch_count);
  checks->extensions = compilation_extensions(&test->compilation);
  if (test->kernel) {
    checks->caveats = prepared_expectation(test)->caveats;
    // An endless loop shows quickly. The budget counts a lone work-item's step as 32.
    checks->step_budget = 64 * prepared_expectation(test)->steps + 10000000;
  }
  original->test.options = arena_printf(arena, "%s", test->compilation.options);
  return true;
}

void checks_free(Checks *checks) {
  for (unsigned i = 1; i < checks->jobs; i++)
    runner_free(checks->runners[i]);
  runner_pool_free(&checks->pool);
}

typedef struct {
  const Checks *checks;
  Version **versions;
  size_t count, builds;
} Batch;

static void define(void *context, size_t index, unsigned job) {
  const Batch *batch = context;
  const Checks *checks = batch->checks;
  Version *version = batch->versions[index];
  Attempt *attempt = &version->attempt;
  const PreparedTest *test = &attempt->test;
  attempt->wants_trace = true;
  attempt->test.oracle.step_budget = checks->step_budget;
  version->is_defined = attempt_prepare(attempt, checks->runners[job], &version->test) &&
                        !strcmp(test->compilation.options, version->test.options) &&
                        !(compilation_extensions(&test->compilation) & ~checks->extensions) &&
                        !(test->kernel && prepared_expectation(test)->caveats & ~checks->caveats);
}

void checks_define(const Checks *checks, Version **versions, size_t count) {
  parallel_for_range(count, checks->jobs, define, &(Batch){checks, versions, .count = count});
}

// False if the bundle does not build, and no version has been run.
static bool run_bundle(const Checks *checks, Runner *runner, Version **versions, size_t count) {
  Arena arena = {0};
  PreparedTest *tests = ARENA_ARRAY(&arena, PreparedTest, count);
  for (size_t i = 0; i < count; i++)
    tests[i] = versions[i]->attempt.test;
  Workload workload = {bundle_join(tests, count, &arena), .options = tests->compilation.options};
  bool is_built = runner_build(runner, &workload, &arena).result == OBSERVED_PASS;
  for (size_t i = 0; is_built && i < count; i++)
    versions[i]->fails =
        fails(checks, runner, versions[i], &tests[i], (Reruns){.runs = checks->attempts});
  arena_free(&arena);
  return is_built;
}

static void run_share(void *context, size_t index, unsigned job) {
  const Batch *batch = context;
  const Checks *checks = batch->checks;
  size_t first = index * batch->count / batch->builds;
  size_t count = (index + 1) * batch->count / batch->builds - first;
  Version **versions = batch->versions + first;
  bool is_bundle = count > 1;
  for (size_t i = 0; i < count; i++)
    is_bundle &= bundle_admits(&versions[i]->attempt.test);
  if (is_bundle && run_bundle(checks, checks->runners[job], versions, count))
    return;
  for (size_t i = 0; i < count; i++)
    versions[i]->fails = fails(checks, checks->runners[job], versions[i],
                               &versions[i]->attempt.test, (Reruns){.runs = checks->attempts});
}

void checks_run(const Checks *checks, Version **versions, size_t count) {
  Batch batch = {checks, versions, count,
                 checks->makes_bundles ? size_min(count, checks->jobs) : count};
  parallel_for_range(batch.builds, checks->jobs, run_share, &batch);
}

void checks_try_bundle(Checks *checks, Version *version) {
  Version *twice[] = {version, version};
  checks->makes_bundles =
      run_bundle(checks, checks->runners[0], twice, COUNT_OF(twice)) && version->fails;
}
