// The end of fuzz, conform, afl and merge: what was checked, what was not and why, and what next.
#pragma once

#include "harness/commands/bug_list.h"
#include "harness/store/store.h"

typedef struct {
  SharedOptions *shared;
  double seconds;
  const Targets *targets;       // For the requests that ran nothing. May be NULL.
  const atomic_bool *interrupt; // Needed with `targets`.
  Baseline baseline;            // Bugs that do not fail the run.
  bool had_no_share;            // It is a shard for which there was no work, which is no failure.
  bool has_generated_kernels;   // Their names mean nothing to the user, so they are only counted.
} SummaryOptions;

// Prints the store's new warnings to standard error. `store` may be NULL.
void summary_warn(Store *store);

// Prints `summary`, from store_summary() with any fields that the command added, and the bugs of
// `out`, as JSON or for people. Releases it, and returns the exit status.
int summary_print(const char *out, json_t *summary, SummaryOptions *options);
// The JSON of a command that found no target to use, and so has no campaign.
void summary_print_without_targets(const Targets *targets);
