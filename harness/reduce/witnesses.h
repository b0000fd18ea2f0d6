// Keeps a reduction on its bug. The original's trials serve as witnesses: each switch of the driver
// must keep its verdict, as must the plain route, and one other driver that passed must not fail. A
// smaller test on which a witness changes its mind has become another bug, or our own mistake.
#pragma once

#include "harness/finding/finding.h"
#include "harness/finding/locate.h"
#include "harness/reduce/checks.h"

typedef struct {
  Trial trial;         // As it came out for the original.
  const Target *other; // Its target, if it has one.
  bool is_watched;     // It has changed its mind before, so it is asked about every step.
} Witness;

// Set the first two fields, and zero the rest.
typedef struct {
  Checks *checks; // Its runners and jobs are used.
  Locator *locator;

  Witness *items;
  size_t count;
} Witnesses;

// Makes those of `trials` again that can be witnesses, here and now. If the failure is flaky, a
// switch that passes says little and one that fails may not do so next time, so only another driver
// is one.
void witnesses_choose(Witnesses *witnesses, Trials trials, const PreparedTest *test, Arena *arena);
// Whether all keep their verdicts. One that does not is watched. If `trials` is not NULL, it gets
// the verdicts, and a hang has had the full timeout.
bool witnesses_all_agree(Witnesses *witnesses, const PreparedTest *test, Trials *trials,
                         Arena *arena);
bool witnesses_watched_agree(Witnesses *witnesses, const PreparedTest *test);
// Adds to `trials` each of `earlier` that it lacks, made again for `test` if that can be done here.
void witnesses_complete(Witnesses *witnesses, Trials earlier, const PreparedTest *test,
                        Trials *trials, Arena *arena);
