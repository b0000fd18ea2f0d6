// A private folder under $TMPDIR for one driver's cache and litter, and the environment that
// points the driver and the ICD loader at it.
#pragma once

#include "harness/execute/observation.h"
#include "harness/execute/target.h"

typedef struct {
  const char *folder; // NULL until it is made.
  int lock;
} Scratch;

// Also removes the folders that killed runs left behind.
bool scratch_make(Scratch *scratch, Arena *arena, Error *error);
void scratch_remove(Scratch *scratch);
// Gives changes for Command.environment with which the loader finds only the target's driver.
// `variable` is one more, or NULL. NULL on failure.
const char *const *scratch_prepare(const Scratch *scratch, const Target *target,
                                   const char *variable, Arena *arena, Error *error);
// Keeps the cache of a worker that has started and built nothing, for Driver.caches_at_startup.
// scratch_prepare() then begins each cache as a copy of it.
void scratch_keep_startup_cache(const Scratch *scratch, const Target *target, Arena *arena);
size_t scratch_size(const Scratch *scratch); // In bytes.
// Whether the disk is so full that a driver may fail through no fault of its own. Then `why` says
// so.
bool scratch_lacks_room(const Scratch *scratch, Error *why);
// A driver that cannot write its cache fails in every way there is, so then a failure is a skip.
Observation scratch_excuse(const Scratch *scratch, Observation observation, Arena *arena);
