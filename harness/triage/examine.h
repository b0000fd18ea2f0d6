// Gathers the evidence that a stored finding lacks, and writes it into the finding's folder.
#pragma once

#include "harness/finding/finding.h"
#include "harness/finding/locate.h"

typedef enum {
  EXAMINE_SWITCHES, // Only the driver's switches: what a campaign does for each finding.
  // Also a local size of 1, the other installed versions of the driver, the guilty pass and the IR:
  // for the example of a bug.
  EXAMINE_FULLY,
} Depth;

typedef enum {
  EXAMINED,
  EXAMINED_NOT_AS_CANCELLED,
  EXAMINED_NOT_AS_IT_PASSES,
  EXAMINED_NOT_FOR_ERROR
} Examined;

// Whether `target` has a switch that the finding has not been tried with.
bool examine_lacks_switches(const Finding *finding, const Target *target);
// `pool` keeps runners for the next call, and its `cancel` ends this one. For the last two results,
// `why` says more.
Examined examine_finding(const char *folder, Finding finding, const Target *target, Depth depth,
                         Locator *locator, RunnerPool *pool, Error *why);
