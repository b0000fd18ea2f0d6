// The suite judges results straight from the table. Before a failure becomes a finding, it goes the
// way of any other case: through clang, the reference machine and triage.
#pragma once

#include "harness/commands/conform/probe.h"
#include "harness/triage/triage.h"

typedef struct {
  const ProbeKernel *kernel;
  uint64_t round;
  size_t first, count; // As for probe_case.
  const char *cause;
} Attempt;

// `*id` becomes the finding's id, or NULL if the driver was not shown to be at fault. False if the
// oracle could not be asked, or the finding not written.
bool reproduce(const Triage *triage, Runner *runner, Attempt attempt, Arena *arena, const char **id,
               Error *error);
