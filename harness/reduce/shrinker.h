// Keeps the best version of a finding, and tries to better it with cuts, edits and C-Vise.
#pragma once

#include "harness/reduce/cuts.h"
#include "harness/reduce/planner.h"
#include "harness/reduce/witnesses.h"

// Set the first five fields, and zero the rest.
typedef struct {
  Checks *checks;
  Witnesses *witnesses;
  void *context;
  bool (*should_stop)(void *context);
  void (*has_changed)(void *context); // Called for each new best version.

  bool needs_fresh_workers; // The caller may set this, to have each step confirmed afresh.
  Version *best;
  uint64_t source_weight, case_weight; // Of the best.
  uint64_t accepted, run; // Versions that became the best, and that reached the driver.

  Syntax syntax;    // Of the best.
  Version **spares; // For proposals.
  Map refused;      // The proposals that did not hold, by a hash.
  Planner planner;
  bool has_tried_bundle;
  Arena arena, round_arena;
} Shrinker;

// Makes a copy of `test` the best version, and calls checks_begin() on it. Call shrinker_free()
// whatever it gives.
bool shrinker_begin(Shrinker *shrinker, const TestCase *test, FailureKind kind, Error *error);
// Makes an earlier version the best again, after a false step. False if it is not defined.
bool shrinker_go_back(Shrinker *shrinker, const TestCase *test);
void shrinker_free(Shrinker *shrinker);

// Each of these goes on until it has no more to propose, or should stop.
void shrinker_cut(Shrinker *shrinker, Cut *cut);
// With `must_lose_feature`, an edit is tried only if it takes away the use of a feature.
void shrinker_edit(Shrinker *shrinker, unsigned kinds, bool must_lose_feature);
void shrinker_ask_cvise(Shrinker *shrinker, bool is_thorough, Error *error);
