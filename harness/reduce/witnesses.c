// Repeats a finding's trials on the smaller versions of its test, several at once.
#include "harness/reduce/witnesses.h"

#include "oracles/support/base/parallel.h"

static bool is_of_plain_route(const Trial *trial) {
  return !strcmp(trial->change, TRIAL_PLAIN_ROUTE);
}

// False if it cannot be made on this machine. A trial's variable comes from a file, so only a
// switch that this driver is known to have is used.
static bool find_target(Witnesses *witnesses, const Trial *trial, const PreparedTest *test,
                        const Target **other) {
  *other = *trial->change ? NULL : locate_installed(witnesses->locator, trial->target);
  return *other || is_of_plain_route(trial) ||
         trial_switch(test->compilation.target, trial->change);
}

// Trials that are made together.
typedef struct {
  const Checks *checks;
  RunnerPool *pool;
  const PreparedTest *test;
  const Witness *asked;
  Trial *answers;
  Arena *arenas;
} Hearing;

static void repeat(void *context, size_t index, unsigned job) {
  const Hearing *hearing = context;
  const Witness *witness = &hearing->asked[index];
  FailureKind kind = hearing->checks->symptom.kind;
  Reruns reruns = hearing->checks->reruns;
  Arena *arena = &hearing->arenas[job];
  hearing->answers[index] =
      witness->other
          ? trial_on_target(hearing->pool, witness->other, hearing->test, kind, reruns, arena)
          : trial_with_change(hearing->pool, hearing->test, witness->trial.change, kind, reruns,
                              arena);
}

// A trial that `is_recorded` must have had the full timeout.
static Trial *ask(Checks *checks, const Witness *asked, size_t count, const PreparedTest *test,
                  bool is_recorded, Arena *arena) {
  RunnerPool patient = {.cancel = checks->pool.cancel};
  Hearing hearing = {checks,
                     is_recorded && checks->pool.patience < 1 ? &patient : &checks->pool,
                     test,
                     asked,
                     ARENA_ARRAY(arena, Trial, count),
                     ARENA_ARRAY(arena, Arena, checks->jobs)};
  // Trials may share a runner, and a route may keep a module in that.
  parallel_for_range(count, prepared_itinerary(test) ? 1 : checks->jobs, repeat, &hearing);
  for (unsigned job = 0; job < checks->jobs; job++)
    arena_adopt(arena, &hearing.arenas[job]);
  runner_pool_free(&patient);
  return hearing.answers;
}

void witnesses_choose(Witnesses *witnesses, Trials trials, const PreparedTest *test, Arena *arena) {
  Checks *checks = witnesses->checks;
  Witness *items = witnesses->items = ARENA_ARRAY(arena, Witness, trials.count);
  size_t switches = 0;
  const Target *other;
  for (size_t i = 0; i < trials.count; i++) {
    const Trial *trial = &trials.items[i];
    if (*trial->change && trial->result != TRIAL_SKIPPED &&
        (checks->attempts == 1 || is_of_plain_route(trial)) &&
        find_target(witnesses, trial, test, &other))
      items[switches++] = (Witness){.trial = *trial};
  }
  const Trial *now = ask(checks, items, switches, test, false, arena);
  for (size_t i = 0; i < switches; i++)
    if (now[i].result != TRIAL_SKIPPED)
      items[witnesses->count++] = (Witness){.trial = now[i]};
  for (size_t i = 0; i < trials.count; i++) {
    const Trial *trial = &trials.items[i];
    if (*trial->change || trial->result != TRIAL_PASSES ||
        !find_target(witnesses, trial, test, &other))
      continue;
    now = ask(checks, &(Witness){*trial, .other = other}, 1, test, false, arena);
    if (now->result == TRIAL_PASSES) {
      items[witnesses->count++] = (Witness){*now, .other = other};
      return;
    }
  }
}

// A smaller test may use what another driver lacks, so there a skip will do.
static bool agrees(const Witness *witness, Trial now) {
  return witness->other ? now.result != TRIAL_FAILS : now.result == witness->trial.result;
}

bool witnesses_all_agree(Witnesses *witnesses, const PreparedTest *test, Trials *trials,
                         Arena *arena) {
  const Trial *now =
      ask(witnesses->checks, witnesses->items, witnesses->count, test, trials, arena);
  bool all_agree = true;
  for (size_t i = 0; i < witnesses->count; i++) {
    if (trials)
      LIST_PUSH(arena, *trials, now[i]);
    if (!agrees(&witnesses->items[i], now[i])) {
      witnesses->items[i].is_watched = true;
      all_agree = false;
    }
  }
  return all_agree;
}

bool witnesses_watched_agree(Witnesses *witnesses, const PreparedTest *test) {
  Arena arena = {0};
  LIST(Witness) watched = {0};
  for (size_t i = 0; i < witnesses->count; i++)
    if (witnesses->items[i].is_watched)
      LIST_PUSH(&arena, watched, witnesses->items[i]);
  const Trial *now = ask(witnesses->checks, watched.items, watched.count, test, false, &arena);
  bool all_agree = true;
  for (size_t i = 0; i < watched.count; i++)
    all_agree &= agrees(&watched.items[i], now[i]);
  arena_free(&arena);
  return all_agree;
}

void witnesses_complete(Witnesses *witnesses, Trials earlier, const PreparedTest *test,
                        Trials *trials, Arena *arena) {
  LIST(Witness) lacking = {0};
  for (size_t i = 0; i < earlier.count; i++) {
    const Trial *trial = &earlier.items[i];
    const Target *other;
    if (!trials_find(*trials, *trial->change ? trial->change : trial->target) &&
        find_target(witnesses, trial, test, &other))
      LIST_PUSH(arena, lacking, {*trial, .other = other});
  }
  const Trial *now = ask(witnesses->checks, lacking.items, lacking.count, test, true, arena);
  for (size_t i = 0; i < lacking.count && !*witnesses->checks->pool.cancel; i++)
    LIST_PUSH(arena, *trials, now[i]);
}
