// Keeps the parts of a campaign that any thread may change.
#include "harness/campaign/context.h"

#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"

#include <math.h>
#include <time.h>

enum { FILES_A_SHARD = 4 };

typedef struct Status {
  Progress progress; // Its `programs_seen` is the next to be taken.
  TargetProgress *targets;
  bool has_failed;
  Error error;
} Status;

void campaign_begin(Campaign *campaign) {
  Status *status = campaign->status = ARENA_NEW(&campaign->arena, Status);
  status->progress = (Progress){.program_count = campaign->options->provider.count,
                                .target_count = campaign->target_count};
  status->targets = ARENA_ARRAY(&campaign->arena, TargetProgress, campaign->target_count);
  campaign->verdicts_due = ARENA_ARRAY(&campaign->arena, atomic_uint, campaign->target_count);
  for (size_t t = 0; t < campaign->target_count; t++)
    status->targets[t].target = &campaign->targets[t];
}

bool campaign_end(Campaign *campaign, Error *error) {
  bool ok =
      !campaign->status->has_failed || error_set(error, "%s", campaign->status->error.message);
  arena_free(&campaign->arena);
  return ok;
}

bool campaign_deals_out_files(const Campaign *campaign) {
  return campaign->options->provider.count / FILES_A_SHARD >= campaign->options->shard_count;
}

void campaign_fail(Campaign *campaign, const char *message) {
  pthread_mutex_lock(&campaign->lock);
  if (!campaign->status->has_failed)
    error_set(&campaign->status->error, "%s", message);
  campaign->status->has_failed = campaign->stop = campaign->cancel_runs = campaign->cancel_intake =
      true;
  pthread_mutex_unlock(&campaign->lock);
}

void campaign_postpone(Campaign *campaign, const char *file, const char *why) {
  const CampaignOptions *options = campaign->options;
  // A signal to the whole job ends its workers too.
  if (options->interrupt && *options->interrupt)
    return;
  store_warn(options->store, "%s is not done: %s", file, why);
  if (options->has_postponed)
    *options->has_postponed = true;
}

bool campaign_take_program(Campaign *campaign, size_t *index) {
  const CampaignOptions *options = campaign->options;
  size_t *next = &campaign->status->progress.programs_seen;
  bool has_one = false;
  pthread_mutex_lock(&campaign->lock);
  while (!has_one && *next < options->provider.count) {
    // A listed program says itself whether it is finished, but one that was steered never comes
    // again.
    if (*next < campaign->sums.generated && (*next >= LISTED_PROGRAMS || options->provider.steer))
      *next = campaign->sums.generated;
    *index = (*next)++;
    has_one =
        !campaign_deals_out_files(campaign) || *index % options->shard_count == options->shard;
  }
  pthread_mutex_unlock(&campaign->lock);
  return has_one;
}

Progress campaign_progress(Campaign *campaign, Arena *arena) {
  pthread_mutex_lock(&campaign->lock);
  Progress progress = campaign->status->progress;
  progress.targets =
      arena_copy(arena, campaign->status->targets, campaign->target_count * sizeof(TargetProgress));
  pthread_mutex_unlock(&campaign->lock);
  progress.seconds = process_clock() - campaign->start;
  progress.is_stopping = campaign->stop;
  return progress;
}

void campaign_wait(Campaign *campaign, pthread_cond_t *condition, double seconds) {
  double whole, fraction = modf(process_clock() + seconds, &whole);
  pthread_cond_clockwait(condition, &campaign->lock, CLOCK_MONOTONIC,
                         &(struct timespec){(time_t)whole, (long)(fraction * 1e9)});
}

void campaign_note_hit(Campaign *campaign, const char *finding) {
  Progress *progress = &campaign->status->progress;
  if (text_is_among(finding, progress->findings))
    return;
  LIST_PUSH(&campaign->arena, progress->findings, arena_printf(&campaign->arena, "%s", finding));
  progress->last_finding = process_clock() - campaign->start;
}

TargetProgress *campaign_target_progress(Campaign *campaign, size_t target) {
  return &campaign->status->targets[target];
}
