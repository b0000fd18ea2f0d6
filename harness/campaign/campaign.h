// Fuzzes a provider's programs on every target at once, and keeps what it learns in a store.
#pragma once

#include "harness/campaign/provider.h"
#include "harness/store/store.h"

#include <stdatomic.h>

typedef struct {
  const Target *target;
  uint64_t compared; // In this run: cases, or programs for a target that only compiles.
  bool is_set_aside;
} TargetProgress;

typedef struct {
  double seconds;
  size_t programs_seen, program_count; // The count is SIZE_MAX for an endless provider.
  StoreTotals totals;                  // Of the whole campaign, a few seconds ago.
  const TargetProgress *targets;
  size_t target_count;
  Strings findings;    // The ids that this run has hit, in order.
  double last_finding; // When the latest was first hit, as `seconds`.
  bool is_stopping;
} Progress;

// Where a target's time went in one run: seconds on the wall, as a mean over the jobs. Running
// includes what a driver compiles for each local size. Confirming goes on beside the other three.
typedef struct {
  double building, running, confirming, waiting;
} TargetTimes;

typedef struct Job Job;

typedef struct {
  const Targets *targets;
  Store *store;
  Provider provider;
  // With `cases`, every target runs every case that it can, and the result does not depend on
  // timing. Without it, a slow target gets only the most novel cases. 0 is no limit, for either.
  uint64_t cases;
  double seconds;
  uint64_t seed;
  unsigned shard, shard_count; // The count is at least 1,
  unsigned jobs;               // and so is this: how many programs are fuzzed at once.
  Strings kernels;             // Patterns for the names of the kernels to fuzz; none for all.
  LIST(Pin) pins;
  RouteRequests routes; // With none, `cases` takes only the plain route, and `seconds` all.
  Limits limits;
  bool benign_races, blind;
  // Takes the place of job_rotate(), for a campaign whose cases another fuzzer chooses. Or NULL.
  void (*work)(Job *job, void *work_context);
  void *work_context;

  const atomic_bool *interrupt;
  atomic_bool *has_postponed; // Set if a fault of the machine left work for the next run. Or NULL.
  TargetTimes *times;         // For each target, and added to. Or NULL.

  // Called a few times a second, on the caller's thread.
  void (*on_progress)(void *context, const Progress *progress);
  void *context;
} CampaignOptions;

// Returns when the work or the time is over, or on an interrupt, with everything saved. False if
// it could not go on, such as on a full disk; what was saved by then can be resumed.
bool campaign_run(const CampaignOptions *options, Error *error);
