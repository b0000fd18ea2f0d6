// Shrinks a finding. Every version that is kept is defined, by the oracle, and fails on the same
// target in the same way: with the same kind and message, and the same verdict from each switch.
#pragma once

#include "harness/finding/finding.h"
#include "harness/finding/locate.h"

#include <stdatomic.h>

typedef struct {
  const char *folder;
  const Finding *finding; // As read from it.
  const Target *target;
  Locator *locator; // For the other targets that the finding lists.
  unsigned jobs;
  double seconds; // For everything; 0 lets the built-in pass finish.
  bool without_cvise;
  // Cuts statements, but no expression unless a feature goes with it. That shows what the bug
  // needs, in far fewer checks.
  bool is_coarse;
  const atomic_bool *cancel; // Once set, the best version so far is saved.
  void (*progress)(const char *stage, const TestCase *best, uint64_t checks); // May be NULL.
  // Asked about each version that is saved; if so, the reduction ends there. May be NULL.
  bool (*is_enough)(void *context, const Finding *saved);
  void *context;
} ReduceOptions;

typedef struct {
  uint64_t checks; // Proposals that reached the driver.
  bool changed;
  bool is_finished;  // The built-in pass found nothing more to cut.
  Error cvise;       // Why C-Vise did not run to its end or its time, or "".
  bool cannot_start; // For an error: the finding does not fail here.
} Reduction;

bool reduce_finding(const ReduceOptions *options, Reduction *reduction, Error *error);
