// Trials: the failing test once more, with a switch of the driver or on another target.
#pragma once

#include "harness/judge/attempt.h"

typedef enum { TRIAL_PASSES, TRIAL_FAILS, TRIAL_SKIPPED } TrialResult;

typedef struct {
  const char *target; // The other target's id, or else "" and
  const char *change; // a build option such as "-cl-opt-disable", or NAME=VALUE for a variable.
  TrialResult result;
  const char *detail; // How it failed, or why it was skipped.
} Trial;

typedef LIST(Trial) Trials;

// The change of a trial in which each work-item is a group of its own.
#define TRIAL_LOCAL_SIZE "a local size of 1"
// That of one in which the launch takes no route.
#define TRIAL_PLAIN_ROUTE "the plain route"

// The one with this change or target, or NULL.
const Trial *trials_find(Trials trials, const char *name);
// The target's switch that makes this change; NULL if its driver, or its version, has none such.
const Switch *trial_switch(const Target *target, const char *change);

// "passes", "fails" or "not run".
const char *trial_result_text(TrialResult result);

// `kind` is that of the failure. Both use runners of `pool`, and leave them in it.
Trial trial_with_change(RunnerPool *pool, const PreparedTest *test, const char *change,
                        FailureKind kind, Reruns reruns, Arena *arena);
// Another device may allow other results, so the oracle judges the test again for it.
Trial trial_on_target(RunnerPool *pool, const Target *other, const PreparedTest *test,
                      FailureKind kind, Reruns reruns, Arena *arena);

// Of any test on any runner, with no target or change set. `step_budget` may be 0.
Trial trial_of_test(Runner *runner, const TestCase *test, uint64_t step_budget, FailureKind kind,
                    Reruns reruns, Arena *arena);
