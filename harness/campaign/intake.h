// Takes a failure into a campaign's folder: confirms it, names its cause, and writes it up as a
// finding, unless a finding with that cause is there already.
#pragma once

#include "harness/store/store.h"
#include "harness/triage/confirm.h"
#include "harness/triage/suspect.h"

// What became of a failure, besides its finding's id.
typedef struct {
  Itinerary needed; // The routes that it needs. Plain if that was not worked out.
  bool is_new;      // It has become a finding,
  // with this hash of the cheap evidence. Findings that differ in it are of different bugs.
  uint64_t signature;
} IntakeNotes;

typedef struct {
  Store *store;
  const Targets *targets;    // For second opinions.
  const atomic_bool *cancel; // Once set, it gives up. May be NULL.
  const atomic_bool *hurry;  // Once set, it still confirms but asks no other target. May be NULL.
  Observation *disturbance;  // Gets the transient skip that kept it from confirming. May be NULL.
  IntakeNotes *notes;        // May be NULL.
  SecondOpinion *opinions;   // For each of `targets`; or NULL, for a fresh worker each time.
} Intake;

// `*id` becomes the finding's id, for record_add_hit(), or NULL if the failure did not show again.
// `pool` keeps the runners that try the driver's switches, for the next call. False if the folder
// could not be written. Safe on several threads.
bool intake_failure(const Intake *intake, RunnerPool *pool, Suspect suspect, Arena *arena,
                    const char **id, Error *error);
