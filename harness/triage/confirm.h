// Runs a suspect again: in fresh processes, with the driver's switches, and on the other targets.
#pragma once

#include "harness/finding/trial.h"
#include "harness/triage/suspect.h"

typedef struct {
  // The first failure in a fresh process; or else a pass, or a skip if the machine was in trouble.
  Observation observation;
  unsigned attempts, reproductions;
  PreparedTest test; // The suspect's, with only as much history as the failure needs.
} Confirmation;

static inline bool flag_is_set(const atomic_bool *flag) {
  return flag && *flag;
}

// Once `cancel` is set it gives up, and once `hurry` is set one reproduction is enough. Both may be
// NULL.
Confirmation confirm_failure(const Suspect *suspect, const atomic_bool *cancel,
                             const atomic_bool *hurry, Arena *arena);
// `test` with the last `history` of its earlier launches.
PreparedTest confirm_with_history(const PreparedTest *test, size_t history);

typedef enum { SWITCHES_THAT_PINPOINT, SWITCHES_THAT_SPLIT_FINDINGS, SWITCHES_ALL } SwitchChoice;

// A worker that is kept for trying other targets' failures, since a fresh one can take a second.
// Zeroed, with the pool's `cancel` set, it is ready. The owner frees the pool.
typedef struct {
  pthread_mutex_t turn;
  RunnerPool pool;
} SecondOpinion;

// Whether the target has the switch, it is not on already, and `trials` has not tried it.
bool confirm_wants_switch(const Target *target, const char *options, Trials trials,
                          const Switch *one);
// Both add to `trials`. The plain route counts as a switch.
void confirm_switches(RunnerPool *pool, const PreparedTest *test, FailureKind kind,
                      SwitchChoice choice, Trials *trials, Arena *arena);
// `opinions` has one for each target, or is NULL.
void confirm_elsewhere(const Targets *targets, SecondOpinion *opinions, const PreparedTest *test,
                       FailureKind kind, const atomic_bool *cancel, const atomic_bool *hurry,
                       Trials *trials, Arena *arena);
