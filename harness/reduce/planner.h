// Chooses which edits to try together, and learns from what becomes of them.
#pragma once

#include "harness/reduce/edits.h"
#include "oracles/support/base/map.h"

// What a trial of edits must get over, in this order. The first costs only clang and the oracle.
typedef enum { HURDLE_DEFINED, HURDLE_FAILS, HURDLE_COUNT } Hurdle;

typedef struct Prospect Prospect;

// Edits that do not overlap, to be made in one version.
typedef struct {
  LIST(Edit *) edits;
  double gain;
  double chance; // That it gets over both hurdles.
  LIST(Prospect *) prospects;
} Group;

// Set `success_cost`, and zero the rest.
typedef struct {
  double success_cost; // In builds: what a version costs if it fails, as by ending its worker.

  struct {
    double cleared, stumbled;
  } counts[EDIT_KIND_COUNT][HURDLE_COUNT];
  LIST(struct History *) histories; // Of the edits that have been tried.
  LIST(Prospect) prospects;         // The edits of the present version.
  size_t token_count;
  double weight;
  unsigned misses; // Rises with each build that gains nothing, and falls with each that does.
  double *doom;    // For each token, the chance that a group of this round takes it away.
  Arena arena, round_arena;
} Planner;

// Starts a round with the edits of the present version, whose source has this `weight`.
void planner_begin(Planner *planner, const Edits *edits, double weight);
// The most promising group of the edits that this round has left. False if there is none.
bool planner_choose(Planner *planner, Group *group);
// The group got over the hurdles before this one. HURDLE_COUNT if it got over all.
void planner_report(Planner *planner, const Group *group, Hurdle stumbled_at);
// The source has changed, and `places` is what edits_apply() gave. With NULL, all edits are new.
void planner_move(Planner *planner, const size_t *places);
// Gives another try to the edits that were refused when the source was larger. False if the
// round has none such.
bool planner_forgive(Planner *planner);
void planner_free(Planner *planner);
