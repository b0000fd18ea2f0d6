// Keeps a reduction on its bug. Two trials that the original passed serve as witnesses: a switch
// of the driver, and another driver. A smaller test that fails with either has become another bug,
// or our own mistake.
#pragma once

#include "harness/finding/finding.h"
#include "harness/finding/locate.h"

// Set the first four fields, and zero the rest.
typedef struct {
  Trials trials; // Those of the original.
  FailureKind kind;
  Locator *locator;
  Reruns reruns;

  RunnerPool pool;
  const Trial *chosen[2]; // NULL where there is none.
  const Target *other;
} Witnesses;

// Picks witnesses that pass `test` here and now.
void witnesses_choose(Witnesses *witnesses, const PreparedTest *test);
// Whether no witness fails. Safe on several threads.
bool witnesses_pass(Witnesses *witnesses, const PreparedTest *test);
// Makes again, for `test`, every trial of the original that can be made on this machine.
Trials witnesses_repeat_trials(Witnesses *witnesses, const PreparedTest *test, Arena *arena);
