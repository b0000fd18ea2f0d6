// Runs a stored finding again, and then each trial that it has not had.
#include "harness/triage/examine.h"

#include "harness/judge/describe.h"
#include "harness/triage/bisect.h"
#include "harness/triage/blame.h"
#include "harness/triage/confirm.h"
#include "oracles/support/base/file.h"

enum { RUNS = 4 };

bool examine_lacks_switches(const Finding *finding, const Target *target) {
  if (itinerary_tests_runtime(&finding->test.itinerary))
    return false;
  for (size_t i = 0; i < target->driver->switches.count; i++)
    if (confirm_wants_switch(target, finding->test.options, finding->trials,
                             &target->driver->switches.items[i]))
      return true;
  return false;
}

// A bug that needs no second work-item in its group is not in how the driver runs groups.
static void try_lone_work_items(Runner *runner, Finding *finding, Arena *arena) {
  const Case *input = finding->test.input;
  if (!input || trials_find(finding->trials, TRIAL_LOCAL_SIZE) ||
      input->range.local[0] * input->range.local[1] * input->range.local[2] == 1)
    return;
  Case *alone = arena_copy(arena, input, sizeof *input);
  alone->range.local[0] = alone->range.local[1] = alone->range.local[2] = 1;
  TestCase test = {finding->test.source, finding->test.options, finding->test.benign_races,
                   .input = alone, .itinerary = finding->test.itinerary};
  Trial trial = trial_of_test(runner, &test, 0, finding->kind, (Reruns){.runs = RUNS}, arena);
  trial.change = TRIAL_LOCAL_SIZE;
  LIST_PUSH(arena, finding->trials, trial);
}

static void try_other_versions(Locator *locator, const PreparedTest *test,
                               const atomic_bool *cancel, Finding *finding, Arena *arena) {
  const Target *own = test->compilation.target;
  const Targets *all = locate_all_installed(locator);
  for (const Target *other = all ? all->items : NULL; other && other < all->items + all->count;
       other++) {
    if (strcmp(other->about.platform, own->about.platform) ||
        !strcmp(other->about.driver, own->about.driver) ||
        trials_find(finding->trials, other->about.id))
      continue;
    RunnerPool pool = {.cancel = cancel};
    LIST_PUSH(arena, finding->trials,
              trial_on_target(&pool, other, test, finding->kind, (Reruns){.runs = RUNS}, arena));
    runner_pool_free(&pool);
  }
}

static void look_inside(const PreparedTest *test, const char *ir_folder, const atomic_bool *cancel,
                        Finding *finding, Arena *arena) {
  // Each step of a bisection must give the same answer every time.
  const char *pass = "";
  Bisection bisection =
      finding->reproductions < finding->attempts
          ? BISECTION_IMPOSSIBLE
          : bisect_passes(test, (Symptom){finding->kind, NULL}, cancel, arena, &pass);
  finding->guilty_pass = bisection == BISECTION_FINDS_PASS ? pass : "";
  finding->fails_without_passes = bisection == BISECTION_FINDS_NONE;
  finding->attachments = bisect_dump_ir(test, ir_folder, cancel, arena);
  finding->attachments_in = ir_folder;
}

static Examined examine(const char *folder, Finding *finding, Attempt *attempt, Runner *runner,
                        Depth depth, Locator *locator, RunnerPool *pool, Error *why) {
  Arena *arena = &attempt->arena;
  const PreparedTest *test = &attempt->test;
  // A backtrace is the same only in a fresh process.
  Reruns reruns = {RUNS, .restarts = depth == EXAMINE_FULLY, GUARDS_EVERY_OTHER_RUN};
  Recurrence recurrence = attempt_prepare(attempt, runner, &finding->test)
                              ? judge_recurrence(runner, test, (Symptom){finding->kind, NULL},
                                                 reruns, arena, &attempt->observation)
                              : RECURS_UNKNOWN;
  if (*pool->cancel)
    return EXAMINED_NOT_AS_CANCELLED;
  if (recurrence != RECURS_ALIKE) {
    const char *changes = locate_variable_changes(&finding->target, runner_target(runner), arena);
    error_set(why, "it does not fail on %s as it did: %s%s%s", runner_target(runner)->about.id,
              recurrence == RECURS_NOT ? "it passes"
                                       : describe_observation(test, &attempt->observation, arena),
              *changes ? "; " : "", changes);
    return EXAMINED_NOT_AS_IT_PASSES;
  }
  TargetIdentity recorded = finding->target;
  finding_describe(finding, test, &attempt->observation, arena);
  recorded.machine = finding->target.machine; // What is added below was seen there.
  finding->target = recorded;
  finding->store = blame_find(test, &attempt->observation, arena).store;
  confirm_switches(pool, test, finding->kind, SWITCHES_ALL, &finding->trials, arena);
  const char *ir_folder = depth == EXAMINE_FULLY ? folder_make_temporary(arena, why) : NULL;
  if (ir_folder) {
    try_other_versions(locator, test, pool->cancel, finding, arena);
    finding->is_examined = true;
  }
  if (ir_folder && !itinerary_tests_runtime(&finding->test.itinerary)) {
    try_lone_work_items(runner, finding, arena);
    look_inside(test, ir_folder, pool->cancel, finding, arena);
  }
  Examined examined = *pool->cancel ? EXAMINED_NOT_AS_CANCELLED
                      : (ir_folder || depth != EXAMINE_FULLY) &&
                              finding_write(folder, finding, prepared_signature(test),
                                            prepared_expectation(test), why)
                          ? EXAMINED
                          : EXAMINED_NOT_FOR_ERROR;
  if (ir_folder)
    folder_remove(ir_folder);
  return examined;
}

Examined examine_finding(const char *folder, Finding finding, const Target *target, Depth depth,
                         Locator *locator, RunnerPool *pool, Error *why) {
  Attempt attempt = {0};
  Examined examined = examine(folder, &finding, &attempt, runner_pool_get(pool, target, NULL),
                              depth, locator, pool, why);
  attempt_free(&attempt);
  return examined;
}
