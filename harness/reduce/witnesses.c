// Repeats a finding's trials on the smaller versions of its test.
#include "harness/reduce/witnesses.h"

// `other` is the trial's target, if it has one.
static Trial repeat(Witnesses *witnesses, const Trial *trial, const Target *other,
                    const PreparedTest *test, Arena *arena) {
  RunnerPool *pool = &witnesses->pool;
  return *trial->change
             ? trial_with_change(pool, test, trial->change, witnesses->kind, witnesses->reruns,
                                 arena)
             : trial_on_target(pool, other, test, witnesses->kind, witnesses->reruns, arena);
}

// From the last trial back: a driver's own switch says more than -cl-opt-disable does.
void witnesses_choose(Witnesses *witnesses, const PreparedTest *test) {
  Arena arena = {0};
  for (size_t i = witnesses->trials.count; i--;) {
    const Trial *trial = &witnesses->trials.items[i];
    bool is_elsewhere = !*trial->change;
    if (trial->result != TRIAL_PASSES || witnesses->chosen[is_elsewhere] ||
        (is_elsewhere && !(witnesses->other = locate_installed(witnesses->locator, trial->target))))
      continue;
    if (repeat(witnesses, trial, witnesses->other, test, &arena).result == TRIAL_PASSES)
      witnesses->chosen[is_elsewhere] = trial;
  }
  arena_free(&arena);
}

bool witnesses_pass(Witnesses *witnesses, const PreparedTest *test) {
  Arena arena = {0};
  bool pass = true;
  for (size_t i = 0; pass && i < COUNT_OF(witnesses->chosen); i++)
    pass = !witnesses->chosen[i] ||
           repeat(witnesses, witnesses->chosen[i], witnesses->other, test, &arena).result !=
               TRIAL_FAILS;
  arena_free(&arena);
  return pass;
}

Trials witnesses_repeat_trials(Witnesses *witnesses, const PreparedTest *test, Arena *arena) {
  Trials trials = {0};
  for (size_t i = 0; i < witnesses->trials.count; i++) {
    const Trial *trial = &witnesses->trials.items[i];
    const Target *other =
        *trial->change ? NULL : locate_installed(witnesses->locator, trial->target);
    // A driver ignores a variable that it does not have.
    if (trial->result == TRIAL_SKIPPED && *trial->change && *trial->change != '-')
      LIST_PUSH(arena, trials, *trial);
    else if (*trial->change || other)
      LIST_PUSH(arena, trials, repeat(witnesses, trial, other, test, arena));
  }
  return trials;
}
