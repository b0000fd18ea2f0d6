// A detour is a case that has passed on the plain route, sent once more through others. This
// chooses an executor's detours: for every case if --route asks for some, and otherwise for a small
// share of the time.
#pragma once

#include "harness/campaign/campaign.h"

typedef struct Detours Detours;

// NULL if the campaign takes none. `verdicts_due` is a count that the target's executors share.
Detours *detours_create(const CampaignOptions *options, const Target *target,
                        atomic_uint *verdicts_due, Arena *arena);
// Why the target can take none of the routes that --route names; or NULL.
const char *detours_obstacle(const Detours *detours);
// Whether --route has left out the plain route, so that a case counts only if its detour ran.
bool detours_are_required(const Detours *detours);

// `test` has a task's launches, and `seen` what became of each. Both must outlive the task's
// detours. False if none may be taken for now.
bool detours_begin(Detours *detours, const PreparedTest *test, const Observation *seen);
// The next detour, of launch `*index`. False if there is none for now.
bool detours_next(Detours *detours, size_t *index, Itinerary *itinerary);
// What the latest has cost.
void detours_charge(Detours *detours, double seconds);
// The latest has failed, and might well fail again. So unless --route asks for them, no job takes
// detours on this target until detours_charge_failure().
void detours_await_verdict(Detours *detours);
// What that one has cost, and the routes that it needed to fail. May be called on another thread.
void detours_charge_failure(Detours *detours, const Itinerary *guilty, double seconds);
