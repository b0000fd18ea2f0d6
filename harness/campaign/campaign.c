// The calling thread starts the crews, and then only watches: the clock, the interrupt, and when to
// commit.
#include "harness/campaign/state.h"

#include "oracles/support/base/process.h"

#include <malloc.h>
#include <math.h>
#include <time.h>

enum { FILES_A_SHARD = 4, STACK_SIZE = 16 << 20 };
static const double TICK = 0.1, SECONDS_BETWEEN_COMMITS = 1, SECONDS_BETWEEN_TRIMS = 5;
// When time is up, what is running may finish; and a failure in hand is worth waiting for.
static const double RUN_GRACE = 1, TRIAGE_GRACE = 20;

static void cancel(Campaign *campaign) {
  campaign->stop = campaign->cancel_runs = campaign->cancel_triage = true;
}

void campaign_fail(Campaign *campaign, const char *message) {
  pthread_mutex_lock(&campaign->mutex);
  if (!campaign->has_failed)
    error_set(&campaign->error, "%s", message);
  campaign->has_failed = true;
  cancel(campaign);
  pthread_mutex_unlock(&campaign->mutex);
}

bool campaign_deals_out_files(const Campaign *campaign) {
  return campaign->options->supply.count / FILES_A_SHARD >= campaign->options->shard_count;
}

bool campaign_owns(const Campaign *campaign, size_t index) {
  const CampaignOptions *options = campaign->options;
  return !campaign_deals_out_files(campaign) || index % options->shard_count == options->shard;
}

void campaign_wait(Campaign *campaign, pthread_cond_t *condition, double seconds) {
  double whole, fraction = modf(process_clock() + seconds, &whole);
  pthread_cond_clockwait(condition, &campaign->mutex, CLOCK_MONOTONIC,
                         &(struct timespec){(time_t)whole, (long)(fraction * 1e9)});
}

static bool start_thread(Campaign *campaign, pthread_t *thread, void *(*work)(void *), void *what) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  int failure = pthread_create(thread, &attributes, work, what);
  pthread_attr_destroy(&attributes);
  if (failure) {
    *thread = 0;
    campaign_fail(campaign, "cannot start a thread: try a smaller -j");
  }
  return !failure;
}

static void *run_crew(void *context) {
  Crew *crew = context;
  Campaign *campaign = crew->campaign;
  bool has_lanes = true;
  for (Lane *lane = crew->lanes; lane < crew->lanes + campaign->target_count; lane++)
    has_lanes = has_lanes && start_thread(campaign, &lane->thread, lane_work, lane);
  if (has_lanes && campaign->options->work)
    campaign->options->work(crew, campaign->options->work_context);
  else if (has_lanes)
    crew_work(crew);

  pthread_mutex_lock(&campaign->mutex);
  crew->is_closed = true;
  for (size_t t = 0; t < campaign->target_count; t++)
    pthread_cond_signal(&crew->lanes[t].has_work);
  pthread_mutex_unlock(&campaign->mutex);
  for (size_t t = 0; t < campaign->target_count; t++)
    if (crew->lanes[t].thread)
      pthread_join(crew->lanes[t].thread, NULL);

  pthread_mutex_lock(&campaign->mutex);
  campaign->crews_at_work--;
  pthread_cond_signal(&campaign->crew_ended);
  pthread_mutex_unlock(&campaign->mutex);
  return NULL;
}

static void equip_crew(Campaign *campaign, Crew *crew) {
  *crew = (Crew){.campaign = campaign,
                 .lanes = ARENA_ARRAY(&campaign->arena, Lane, campaign->target_count),
                 .has_room = PTHREAD_COND_INITIALIZER};
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Target *target = &campaign->targets[t];
    crew->lanes[t] = (Lane){
        .crew = crew,
        .target = t,
        .runner = runner_create(
            target, &(RunnerOptions){.patience = RUNNER_HASTY, .cancel = &campaign->cancel_runs}),
        .cure_runner = triage_cure_runner(&campaign->triage, target),
        .has_work = PTHREAD_COND_INITIALIZER,
        .seconds_a_step = 2e-9 * target->driver->slowness,
    };
  }
}

// Adding up a large campaign takes a while, so it gets a fixed part of the time.
static double take_stock(Campaign *campaign, double *last_note, bool is_last) {
  Store *store = campaign->options->store;
  double before = process_clock();
  StoreTotals totals = store_totals(store);
  if (is_last || before - *last_note >= (before - campaign->start) / 100) {
    store_note_progress(store, before - *last_note, &totals);
    *last_note = before;
  }
  campaign->progress.totals = totals;
  return process_clock() + fmax(SECONDS_BETWEEN_COMMITS, 50 * (process_clock() - before));
}

static void show_progress(Campaign *campaign, Arena *arena) {
  arena_reset(arena);
  pthread_mutex_lock(&campaign->mutex);
  Progress progress = campaign->progress;
  progress.targets =
      arena_copy(arena, campaign->target_progress, campaign->target_count * sizeof(TargetProgress));
  pthread_mutex_unlock(&campaign->mutex);
  progress.seconds = process_clock() - campaign->start;
  progress.is_stopping = campaign->stop;
  if (campaign->options->on_progress)
    campaign->options->on_progress(campaign->options->context, &progress);
}

static void keep_time(Campaign *campaign) {
  const CampaignOptions *options = campaign->options;
  double late = options->seconds > 0 ? process_clock() - campaign->start - options->seconds : -1;
  if (late >= 0)
    campaign->stop = true;
  if (late >= RUN_GRACE)
    campaign->is_overdue = true;
  if (late >= TRIAGE_GRACE || (options->interrupt && *options->interrupt))
    cancel(campaign);
  // Triage borrows the lanes' workers.
  else if (late >= RUN_GRACE && !campaign->examinations)
    campaign->cancel_runs = true;
}

static bool await_crews(Campaign *campaign) {
  pthread_mutex_lock(&campaign->mutex);
  if (campaign->crews_at_work)
    campaign_wait(campaign, &campaign->crew_ended, TICK);
  bool are_done = !campaign->crews_at_work;
  pthread_mutex_unlock(&campaign->mutex);
  return are_done;
}

static void watch(Campaign *campaign) {
  Arena arena = {0};
  Error error;
  double next_commit = 0, next_trim = 0, next_stock = 0, last_note = campaign->start;
  while (!await_crews(campaign)) {
    keep_time(campaign);
    if (process_clock() >= next_stock)
      next_stock = take_stock(campaign, &last_note, false);
    if (process_clock() >= next_commit) {
      if (!store_commit_if_free(campaign->options->store, &error))
        campaign_fail(campaign, error.message);
      next_commit = process_clock() + SECONDS_BETWEEN_COMMITS;
    }
    // Parcels are made on one thread and freed on another, which leaves holes that malloc keeps.
    if (process_clock() >= next_trim) {
      malloc_trim(0);
      next_trim = process_clock() + SECONDS_BETWEEN_TRIMS;
    }
    show_progress(campaign, &arena);
  }
  take_stock(campaign, &last_note, true);
  arena_free(&arena);
}

// Loading a program is what lists it, as not reached.
static void list_unseen_programs(Campaign *campaign) {
  size_t count = campaign->options->supply.count;
  for (size_t i = campaign->next_program; count != SIZE_MAX && i < count; i++)
    if (campaign_owns(campaign, i))
      unit_free(campaign, unit_load(campaign, i, 0));
}

bool campaign_run(const CampaignOptions *options, Error *error) {
  Campaign campaign = {
      .options = options,
      .targets = options->targets->items,
      .target_count = options->targets->count,
      .is_exact = options->cases,
      .goal = options->cases ? options->cases : options->supply.cases_each,
      .start = process_clock(),
      .mutex = PTHREAD_MUTEX_INITIALIZER,
      .crew_ended = PTHREAD_COND_INITIALIZER,
      .crews_at_work = options->jobs,
      .progress = {.program_count = options->supply.count, .target_count = options->targets->count},
  };
  campaign.triage =
      (Triage){options->store, options->targets, &campaign.cancel_triage, &campaign.stop};
  campaign.target_progress = ARENA_ARRAY(&campaign.arena, TargetProgress, campaign.target_count);
  for (size_t t = 0; t < campaign.target_count; t++)
    campaign.target_progress[t].target = &campaign.targets[t];

  store_note_shard(options->store, options->shard, options->shard_count);
  if (options->supply.count == SIZE_MAX)
    units_load_sums(&campaign);
  Crew *crews = ARENA_ARRAY(&campaign.arena, Crew, options->jobs);
  for (size_t i = 0; i < options->jobs; i++)
    equip_crew(&campaign, &crews[i]);
  for (size_t i = 0; i < options->jobs; i++)
    if (!start_thread(&campaign, &crews[i].thread, run_crew, &crews[i]))
      campaign.crews_at_work--;
  watch(&campaign);
  for (size_t i = 0; i < options->jobs; i++) {
    if (crews[i].thread)
      pthread_join(crews[i].thread, NULL);
    for (size_t t = 0; t < campaign.target_count; t++)
      if (!crews[i].lanes[t].thread)
        lane_release(&crews[i].lanes[t]);
  }

  list_unseen_programs(&campaign);
  bool ok = store_finish(options->store, error);
  if (campaign.has_failed)
    ok = error_set(error, "%s", campaign.error.message);
  arena_free(&campaign.arena);
  return ok;
}
