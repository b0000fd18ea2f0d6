// Starts a campaign's jobs, and then only watches: the clock, the interrupt, and when to commit.
#include "harness/campaign/job.h"

#include "oracles/support/base/process.h"

#include <malloc.h>
#include <math.h>

static const double TICK = 0.1, SECONDS_BETWEEN_COMMITS = 1, SECONDS_BETWEEN_TRIMS = 5;
// When time is up, what is running may finish; and a failure in hand is worth waiting for.
static const double RUN_GRACE = 1, INTAKE_GRACE = 20;

typedef struct {
  Campaign campaign;
  _Atomic unsigned jobs_at_work;
  pthread_cond_t job_ended;
  StoreTotals totals;
  double last_note; // When a point was last added to the campaign's history.
} Watch;

static void *run_job(void *context) {
  Watch *watch = context;
  job_run(&watch->campaign);
  pthread_mutex_lock(&watch->campaign.lock);
  watch->jobs_at_work--;
  pthread_cond_signal(&watch->job_ended);
  pthread_mutex_unlock(&watch->campaign.lock);
  return NULL;
}

// Adding up a large campaign takes a while, so it gets a fixed part of the time. Returns when it is
// next due.
static double add_up(Watch *watch, bool is_last) {
  Store *store = watch->campaign.options->store;
  double before = process_clock();
  watch->totals = store_totals(store);
  if (is_last || before - watch->last_note >= (before - watch->campaign.start) / 100) {
    store_note_progress(store, before - watch->last_note, &watch->totals);
    watch->last_note = before;
  }
  return process_clock() + fmax(SECONDS_BETWEEN_COMMITS, 50 * (process_clock() - before));
}

static void keep_time(Campaign *campaign) {
  const CampaignOptions *options = campaign->options;
  double late = options->interrupt && *options->interrupt ? INFINITY
                : options->seconds > 0 ? process_clock() - campaign->start - options->seconds
                                       : -1;
  if (late >= 0)
    campaign->stop = true;
  if (late >= RUN_GRACE)
    campaign->cancel_runs = true;
  if (late >= INTAKE_GRACE)
    campaign->cancel_intake = true;
}

static bool await_jobs(Watch *watch) {
  pthread_mutex_lock(&watch->campaign.lock);
  if (watch->jobs_at_work)
    campaign_wait(&watch->campaign, &watch->job_ended, TICK);
  bool are_done = !watch->jobs_at_work;
  pthread_mutex_unlock(&watch->campaign.lock);
  return are_done;
}

static void keep_watch(Watch *watch) {
  Campaign *campaign = &watch->campaign;
  const CampaignOptions *options = campaign->options;
  Arena arena = {0};
  Error error;
  for (double next_commit = 0, next_trim = 0, next_sum = 0; !await_jobs(watch);
       arena_reset(&arena)) {
    keep_time(campaign);
    if (process_clock() >= next_sum)
      next_sum = add_up(watch, false);
    if (process_clock() >= next_commit) {
      if (!store_commit_if_free(options->store, &error))
        campaign_fail(campaign, error.message);
      next_commit = process_clock() + SECONDS_BETWEEN_COMMITS;
    }
    // Batches are made on one thread and freed on another, which leaves holes that malloc keeps.
    if (process_clock() >= next_trim) {
      malloc_trim(0);
      next_trim = process_clock() + SECONDS_BETWEEN_TRIMS;
    }
    Progress progress = campaign_progress(campaign, &arena);
    progress.totals = watch->totals;
    if (options->on_progress)
      options->on_progress(options->context, &progress);
  }
  add_up(watch, true);
  arena_free(&arena);
}

bool campaign_run(const CampaignOptions *options, Error *error) {
  Watch watch = {{options, options->targets->items, options->targets->count,
                  options->cases            ? &scheduler_by_cases
                  : options->provider.steer ? &scheduler_steered
                                            : &scheduler_by_time,
                  options->cases ? options->cases : options->provider.cases_each, process_clock(),
                  .lock = PTHREAD_MUTEX_INITIALIZER},
                 options->jobs,
                 PTHREAD_COND_INITIALIZER,
                 .last_note = process_clock()};
  Campaign *campaign = &watch.campaign;
  campaign->intake =
      (Intake){options->store, options->targets, &campaign->cancel_intake, .hurry = &campaign->stop,
               .opinions = ARENA_ARRAY(&campaign->arena, SecondOpinion, campaign->target_count)};
  for (size_t t = 0; t < campaign->target_count; t++)
    campaign->intake.opinions[t].pool.cancel = &campaign->cancel_intake;
  campaign_begin(campaign);
  store_note_shard(options->store, options->shard, options->shard_count);
  bool is_endless = options->provider.count == SIZE_MAX;
  if (is_endless)
    fuzzed_programs_load_sums(campaign);

  pthread_t *threads = ARENA_ARRAY(&campaign->arena, pthread_t, options->jobs);
  unsigned started = 0;
  while (started < options->jobs && job_start_thread(campaign, &threads[started], run_job, &watch))
    started++;
  watch.jobs_at_work -= options->jobs - started;
  keep_watch(&watch);
  while (started)
    pthread_join(threads[--started], NULL);
  for (size_t t = 0; t < campaign->target_count; t++)
    runner_pool_free(&campaign->intake.opinions[t].pool);

  // Loading a program is what lists it, as not reached.
  for (size_t index; !is_endless && campaign_take_program(campaign, &index);)
    fuzzed_program_free(fuzzed_program_load(campaign, index, 0));
  bool is_saved = store_finish(options->store, error);
  return campaign_end(campaign, error) && is_saved;
}
