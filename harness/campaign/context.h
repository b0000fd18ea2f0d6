// What all the threads of a running campaign share: its options, its one lock, its flags for
// stopping, and its progress. Arrays "for each target" are indexed as `targets`.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/campaign/intake.h"

// Of an endless provider, only so many programs are listed one by one. The rest are added up.
enum { LISTED_PROGRAMS = 250 };

typedef struct {
  const CampaignOptions *options;
  const Target *targets;
  size_t target_count;
  const struct Scheduler *scheduler;
  uint64_t goal; // Cases a kernel; 0 for no end.
  double start;
  Intake intake;
  KernelRecord
      sums; // Of the unlisted programs. `generated` is the index after the last that was steered or
            // unlisted. Set in this order: no new work; no more runs; no more confirming.
  atomic_bool stop, cancel_runs, cancel_intake;
  atomic_uint copies;        // How many jobs work on copies of the programs.
  atomic_uint *verdicts_due; // For each target: its failures on routes that wait to be confirmed.
  pthread_mutex_t lock;      // Guards the queues, the records and the counts.
  Arena arena;
  struct Status *status;
} Campaign;

void campaign_begin(Campaign *campaign);
// False, with its first error, if it has failed.
bool campaign_end(Campaign *campaign, Error *error);

// With few files, every shard takes them all and the cases are dealt out instead.
bool campaign_deals_out_files(const Campaign *campaign);

// These take the lock.

// Stops everything.
void campaign_fail(Campaign *campaign, const char *message);
// Notes that a fault of the machine, which may pass, kept some work on `file` from being done. The
// caller saves nothing that would keep the next run from doing it.
void campaign_postpone(Campaign *campaign, const char *file, const char *why);
// The next of this shard's programs that no job has taken. False if there is none.
bool campaign_take_program(Campaign *campaign, size_t *index);
// Without the totals. It lives in `arena`.
Progress campaign_progress(Campaign *campaign, Arena *arena);

// These need it held.

void campaign_wait(Campaign *campaign, pthread_cond_t *condition, double seconds);
void campaign_note_hit(Campaign *campaign, const char *finding);
TargetProgress *campaign_target_progress(Campaign *campaign, size_t target);
