// The end of fuzz, conform, afl and merge: what was checked, what was not and why, and what next.
#pragma once

#include "harness/commands/cli.h"
#include "harness/store/store.h"

typedef struct {
  bool json;
  double seconds;
  const Targets *targets; // For the requests that ran nothing. May be NULL.
  Strings known;          // Findings that do not fail the run: see known_findings_read().
  bool had_no_share;      // It is a shard for which there was no work, which is no failure.
} SummaryOptions;

// Prints the store's new warnings to standard error. `store` may be NULL.
void summary_warn(Store *store);

// Reads a list of finding ids, one a line with # for comments, or takes those of a campaign's OUT.
bool known_findings_read(const char *path, Arena *arena, Strings *known, Error *error);

// Prints `summary`, from store_summary() with any fields that the command added, as JSON or for
// people. Releases it, and returns the exit status.
int summary_print(json_t *summary, const SummaryOptions *options);
// The JSON of a command that found no target to use, and so has no campaign.
void summary_print_without_targets(const Targets *targets);
