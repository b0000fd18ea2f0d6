// Runs candidates on the oracle, and keeps count of what that costs.
#pragma once

#include "fuzz/search/candidate.h"

typedef struct {
  const SearchOptions *options;
  Oracle *oracle;
  // The step budget is estimated from the fewest steps that a work-item has needed, and the most
  // that a case needed to reach new code. `doublings` raises it for slow kernels.
  uint64_t item_steps, case_steps;
  unsigned doublings;

  // Of the latest run, until the next.
  const Expectation *expectation;
  Trace trace;
  uint64_t step_budget;

  // These only grow, and the user may reset them. Work is in steps, with a charge for bytes.
  uint64_t work;
  unsigned undefined, undecided;

  Arena arena;
  NDRange asked; // The latest range whose sub-group size the target gave.
  unsigned sub_group_size;
  // If set, it hears of each run that is undefined, also of those that are then repaired.
  void (*on_undefined)(void *context, const Candidate *candidate, const Fault *fault);
  void *context;
} Probe;

enum { PROBE_MOST_DOUBLINGS = 9 };

// `options` must outlive the probe.
Probe probe_create(const SearchOptions *options);
void probe_free(Probe *probe);

// Makes the candidate keep to its space, and tells whether it is defined. One that no device would
// take has a FAULT_MEMORY_BUDGET, and no trace.
bool probe_run(Probe *probe, Candidate *candidate);

// After a defined run: copies the case and its expectation to `arena`. Buffers that were written
// end with their last access, so that a driver's store past it lands in the guard zone.
void probe_export(const Probe *probe, const Candidate *candidate, Arena *arena, SearchCase *result);
// After a defined run: drops most of what the kernel did not reach.
void probe_trim(const Probe *probe, Candidate *candidate);
