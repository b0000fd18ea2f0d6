// Repeats a finding's trials on the smaller versions of its test.
#include "harness/reduce/witnesses.h"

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

static Trial repeat(Witnesses *witnesses, const Trial *trial, const Target *other,
                    const PreparedTest *test, Arena *arena) {
  RunnerPool *pool = &witnesses->pool;
  return other ? trial_on_target(pool, other, test, witnesses->kind, witnesses->reruns, arena)
               : trial_with_change(pool, test, trial->change, witnesses->kind, witnesses->reruns,
                                   arena);
}

void witnesses_choose(Witnesses *witnesses, Trials trials, bool is_flaky, const PreparedTest *test,
                      Arena *arena) {
  witnesses->items = ARENA_ARRAY(arena, Witness, trials.count);
  bool has_other = false;
  for (const Trial *trial = trials.items; trial && trial < trials.items + trials.count; trial++) {
    const Target *other;
    if (trial->result == TRIAL_SKIPPED ||
        (*trial->change ? is_flaky && !is_of_plain_route(trial)
                        : has_other || trial->result != TRIAL_PASSES) ||
        !find_target(witnesses, trial, test, &other))
      continue;
    Trial now = repeat(witnesses, trial, other, test, arena);
    if (other ? now.result != TRIAL_PASSES : now.result == TRIAL_SKIPPED)
      continue;
    witnesses->items[witnesses->count++] = (Witness){now, other, false};
    has_other |= other != NULL;
  }
}

// A smaller test may use what another driver lacks, so there a skip will do.
static bool agrees(const Witness *witness, Trial now) {
  return witness->other ? now.result != TRIAL_FAILS : now.result == witness->trial.result;
}

bool witnesses_all_agree(Witnesses *witnesses, const PreparedTest *test, Trials *trials,
                         Arena *arena) {
  bool all_agree = true;
  for (Witness *witness = witnesses->items; witness < witnesses->items + witnesses->count;
       witness++) {
    Trial now = repeat(witnesses, &witness->trial, witness->other, test, arena);
    LIST_PUSH(arena, *trials, now);
    if (!agrees(witness, now)) {
      witness->is_watched = true;
      all_agree = false;
    }
  }
  return all_agree;
}

bool witnesses_watched_agree(Witnesses *witnesses, const PreparedTest *test) {
  Arena arena = {0};
  bool all_agree = true;
  for (Witness *witness = witnesses->items;
       all_agree && witness < witnesses->items + witnesses->count; witness++)
    all_agree = !witness->is_watched ||
                agrees(witness, repeat(witnesses, &witness->trial, witness->other, test, &arena));
  arena_free(&arena);
  return all_agree;
}

void witnesses_complete(Witnesses *witnesses, Trials earlier, const PreparedTest *test,
                        Trials *trials, Arena *arena) {
  for (const Trial *trial = earlier.items; trial && trial < earlier.items + earlier.count;
       trial++) {
    const Target *other;
    if (trials_find(*trials, *trial->change ? trial->change : trial->target) ||
        !find_target(witnesses, trial, test, &other))
      continue;
    Trial now = repeat(witnesses, trial, other, test, arena);
    if (!*witnesses->pool.cancel)
      LIST_PUSH(arena, *trials, now);
  }
}
