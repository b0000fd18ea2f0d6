// The trials of a finding that is being reduced. Two that passed serve as witnesses: a switch that
// cured it, and another driver. A smaller case that fails with them has become another bug, or our
// own mistake.
#pragma once

#include "harness/execute/runner.h"
#include "harness/run/locate.h"

// Set the fields above `witnesses`, and zero the rest.
typedef struct {
  const Trial *trials; // Those of the original.
  size_t trial_count;
  const Target *target;
  Locator *locator;
  uint64_t step_budget;
  bool guards;

  struct {
    const Trial *trial; // NULL if there is none.
    Runner *runner;
  } witnesses[2];
} Panel;

// Picks witnesses that pass `finding` here and now.
void panel_convene(Panel *panel, const Finding *finding);
// Whether no witness fails. Safe on several threads.
bool panel_agrees(const Panel *panel, const Finding *finding);
// Gives `finding` every trial that can be made on this machine, made again.
void panel_retry(const Panel *panel, Finding *finding, Arena *arena);
void panel_free(Panel *panel);
