// Spends time on a folder's findings so as to tell their bugs apart: tries the drivers' switches,
// reduces, and bisects. Each step is saved in its finding's folder, so a later run goes on from
// there.
#pragma once

#include "harness/finding/locate.h"
#include "harness/triage/docket.h"

typedef struct {
  const Baseline *baseline;
  Locator *locator;
  const Limits *limits;
  unsigned jobs;
  double end;                // As process_clock(); or INFINITY.
  const atomic_bool *cancel; // Set at that time, or earlier.
  // Is given one line for each step that has ended. Calls do not overlap.
  void (*report)(void *context, const char *line);
  void *context;
} TriageOptions;

typedef struct {
  size_t steps_left; // That a later run would begin with.

} TriageResult;

// Brings `docket` up to date too. False if a folder could not be written.
bool triage_run(const TriageOptions *options, Docket *docket, Arena *arena, TriageResult *result,
                Error *error);
