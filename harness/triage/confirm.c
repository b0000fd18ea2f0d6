// Shows that a failure does not depend on what else the process had run, and gathers what a
// maintainer will ask: how often it happens, what avoids it, and what other drivers do.
#include "harness/triage/confirm.h"
#include "oracles/support/base/text.h"

enum { ATTEMPTS = 3, RUNS_AN_ATTEMPT = 4, MOST_OTHER_TARGETS = 8 };

static Reruns reruns_of(const PreparedTest *test) {
  return (Reruns){.runs = test->kernel && test->launch_count == 1 ? RUNS_AN_ATTEMPT : 1};
}

PreparedTest confirm_with_history(const PreparedTest *test, size_t history) {
  PreparedTest shorter = *test;
  if (test->kernel) {
    shorter.launches += test->launch_count - 1 - history;
    shorter.launch_count = history + 1;
  }
  return shorter;
}

// A launch may fail in another way in a fresh process than at first, and that way then counts. A
// build must fail in the way that was judged.
static void try_afresh(Runner *runner, FailureKind first, Confirmation *confirmation,
                       Arena *arena) {
  bool has_failed = confirmation->reproductions;
  Symptom symptom = {has_failed ? confirmation->observation.kind : first, NULL};
  Observation seen;
  runner_restart(runner);
  Recurrence recurrence = judge_recurrence(runner, &confirmation->test, symptom,
                                           reruns_of(&confirmation->test), arena, &seen);
  bool counts = recurrence == RECURS_ALIKE ||
                (recurrence == RECURS_OTHERWISE && !has_failed && !failure_is_about_build(first) &&
                 !failure_is_about_build(seen.kind));
  confirmation->attempts += seen.result != OBSERVED_NOTHING;
  confirmation->reproductions += counts;
  if (seen.is_host_trouble || ((counts || seen.is_transient) && !has_failed))
    confirmation->observation = seen;
}

// Tries all the cases before it, and then halves them for as long as it still fails.
static void try_with_history(Runner *runner, const Suspect *suspect, Confirmation *confirmation,
                             Arena *arena) {
  for (size_t history = suspect->test.launch_count - 1; history; history /= 2) {
    Confirmation shorter = {.test = confirm_with_history(&suspect->test, history)};
    try_afresh(runner, suspect->observation->kind, &shorter, arena);
    if (!shorter.reproductions)
      return;
    *confirmation = shorter;
  }
}

Confirmation confirm_failure(const Suspect *suspect, const atomic_bool *cancel,
                             const atomic_bool *hurry, Arena *arena) {
  Runner *runner =
      runner_create(suspect->test.compilation.target, &(RunnerOptions){.cancel = cancel});
  Confirmation confirmation = {observation_of(OBSERVED_PASS, 0, ""),
                               .test = confirm_with_history(&suspect->test, 0)};
  FailureKind kind = suspect->observation->kind;
  unsigned attempts = failure_is_hang(kind) ? 1 : ATTEMPTS;
  for (unsigned i = 0; i < attempts && !(confirmation.reproductions && flag_is_set(hurry)); i++)
    try_afresh(runner, kind, &confirmation, arena);
  if (!confirmation.reproductions && suspect->test.kernel) {
    try_with_history(runner, suspect, &confirmation, arena);
    for (unsigned i = 1; i < attempts && confirmation.reproductions; i++)
      try_afresh(runner, kind, &confirmation, arena);
  }
  runner_free(runner);
  return confirmation;
}

bool confirm_wants_switch(const Target *target, const char *options, Trials trials,
                          const Switch *one) {
  return trial_switch(target, one->change) && !trials_find(trials, one->change) &&
         !strstr(options, one->change) && !text_is_among(one->change, target->about.environment);
}

// The broadest first.
void confirm_switches(RunnerPool *pool, const PreparedTest *test, FailureKind kind,
                      SwitchChoice choice, Trials *trials, Arena *arena) {
  const Target *target = test->compilation.target;
  if (prepared_itinerary(test) && choice == SWITCHES_ALL &&
      !trials_find(*trials, TRIAL_PLAIN_ROUTE))
    LIST_PUSH(arena, *trials,
              trial_with_change(pool, test, TRIAL_PLAIN_ROUTE, kind, reruns_of(test), arena));
  // The switches are the compiler's.
  if (itinerary_tests_runtime(prepared_itinerary(test)))
    return;
  for (size_t i = target->driver->switches.count; i--;) {
    const Switch *one = &target->driver->switches.items[i];
    if ((choice == SWITCHES_ALL ||
         (choice == SWITCHES_THAT_PINPOINT ? one->pinpoints : one->splits_findings)) &&
        confirm_wants_switch(target, test->compilation.options, *trials, one))
      LIST_PUSH(arena, *trials,
                trial_with_change(pool, test, one->change, kind, reruns_of(test), arena));
  }
}

// A worker in which something has failed may be damaged, and is not kept.
static Trial ask(const Target *other, SecondOpinion *kept, const PreparedTest *test,
                 FailureKind kind, const atomic_bool *cancel, Arena *arena) {
  bool is_free = kept && !pthread_mutex_trylock(&kept->turn);
  RunnerPool fresh = {.cancel = cancel}, *pool = is_free ? &kept->pool : &fresh;
  Trial trial = trial_on_target(pool, other, test, kind, (Reruns){.runs = 1}, arena);
  if (trial.result == TRIAL_FAILS)
    runner_restart(runner_pool_get(pool, other, NULL));
  if (is_free)
    pthread_mutex_unlock(&kept->turn);
  runner_pool_free(&fresh);
  return trial;
}

void confirm_elsewhere(const Targets *targets, SecondOpinion *opinions, const PreparedTest *test,
                       FailureKind kind, const atomic_bool *cancel, const atomic_bool *hurry,
                       Trials *trials, Arena *arena) {
  for (size_t i = 0, asked = 0; i < targets->count && asked < MOST_OTHER_TARGETS; i++) {
    const Target *other = &targets->items[i];
    if (other == test->compilation.target || flag_is_set(hurry) || target_is_cut_off(other) ||
        (test->kernel && !other->runs_kernels))
      continue;
    LIST_PUSH(arena, *trials,
              ask(other, opinions ? &opinions[i] : NULL, test, kind, cancel, arena));
    asked++;
  }
}
