// A lane builds a program when it first meets it, runs its share of each parcel, and takes each
// failure through triage itself, so that only this target waits for that.
#include "harness/campaign/state.h"

#include "oracles/support/base/process.h"

#include <math.h>

enum {
  EXACT_LOSS_LIMIT = 32, // For a kernel on a target; see observation_loss().
  SHARE_LOSS_LIMIT = 2,  // For a share, where the scheduler deals with the rest.
  MOST_UNCONFIRMED = 16, // In a row. Then ever fewer of a kernel's failures get fresh workers.
  DEATHS_TO_REST = 8,
};
static const double FIRST_REST = 5, LONGEST_REST = 600;
// For a kernel of which there is an endless supply. A usual one takes a few tenths of a second.
static const double MOST_THROWAWAY_SECONDS = 15;

bool lane_is_resting(const Lane *lane) {
  return process_clock() < lane->rest_until;
}

double lane_steps(const Expectation *expectation) {
  return (double)expectation->steps + 5000;
}

static const Target *target_of(const Lane *lane) {
  return &lane->crew->campaign->targets[lane->target];
}

static void set_aside(Lane *lane, const char *reason) {
  Campaign *campaign = lane->crew->campaign;
  store_set_target_error(campaign->options->store, target_of(lane), reason);
  pthread_mutex_lock(&campaign->mutex);
  lane->rest = reason ? fmin(fmax(2 * lane->rest, FIRST_REST), LONGEST_REST) : 0;
  lane->rest_until = campaign->is_exact ? 0 : process_clock() + lane->rest;
  campaign->target_progress[lane->target].is_set_aside = reason;
  pthread_mutex_unlock(&campaign->mutex);
}

// `death` is the crash or hang of a share in which nothing passed, or NULL.
static void check_health(Lane *lane, const Unit *unit, const Observation *death, bool has_passed,
                         Arena *arena) {
  const char *start_error = runner_error(lane->runner, arena);
  if (has_passed)
    lane->deaths = 0;
  else if (death && (!lane->deaths || lane->last_death != unit->index || lane->rest > 0))
    lane->deaths++;
  lane->last_death = unit->index;
  if (start_error)
    set_aside(lane, start_error);
  else if (death && lane->deaths >= DEATHS_TO_REST && !lane->crew->campaign->is_exact)
    set_aside(lane, arena_printf(arena,
                                 "set aside for a while, as it fails on one program after "
                                 "another: %s",
                                 death->summary));
  else if (has_passed && lane->rest > 0)
    set_aside(lane, NULL);
}

// The finding's id, or NULL.
static const char *examine(Lane *lane, Suspect suspect, Share *share) {
  Campaign *campaign = lane->crew->campaign;
  suspect.target = target_of(lane);
  suspect.runner = lane->runner;
  suspect.is_throwaway = campaign->options->supply.cases_each;
  suspect.cure_runner = lane->cure_runner;
  // Once the lane's own worker is cancelled, triage starts one.
  campaign->examinations++;
  if (campaign->cancel_runs)
    suspect.runner = NULL;
  Arena arena = {0};
  const char *id = NULL;
  Error error;
  if (!triage_examine(&campaign->triage, &suspect, &arena, &id, &error))
    campaign_fail(campaign, error.message);
  campaign->examinations--;
  share->is_cut_short |= !id && campaign->cancel_triage;
  id = id ? arena_printf(&share->arena, "%s", id) : NULL;
  arena_free(&arena);
  return id;
}

static bool is_abandoned(Lane *lane, const Observation *observation, Share *share) {
  if (observation->is_host_trouble)
    campaign_fail(lane->crew->campaign, observation->summary);
  bool abandoned = observation->result == OBSERVED_NOTHING || observation->is_host_trouble;
  share->is_cut_short |= abandoned;
  return abandoned;
}

static bool has_hit(const KernelRecord *record, const char *id) {
  for (size_t i = 0; i < record->hits.count; i++)
    if (!strcmp(record->hits.items[i].finding, id))
      return true;
  return false;
}

// A build counts once, however often it is repeated.
static void record_build(Lane *lane, Unit *unit, const Observation *built, const char *id) {
  Campaign *campaign = lane->crew->campaign;
  Build *build = &unit->builds[lane->target];
  pthread_mutex_lock(&campaign->mutex);
  build->is_tried = true;
  if (built->result != OBSERVED_PASS && !build->obstacle)
    build->obstacle = arena_printf(&unit->arena, "%s", built->summary);
  bool is_skip = built->result == OBSERVED_SKIP;
  unit->record.tallies[lane->target] =
      (Tally){target_of(lane), !is_skip, is_skip, built->result == OBSERVED_FAILURE && !id, 0,
              build->obstacle};
  if (id && !has_hit(&unit->record, id))
    parcel_note_hit(campaign, unit, &unit->record, id);
  campaign->target_progress[lane->target].compared += target_only_builds(target_of(lane));
  if (!unit->is_copy)
    store_save(campaign->options->store, &unit->record);
  pthread_mutex_unlock(&campaign->mutex);
}

static void build(Lane *lane, Share *share) {
  Unit *unit = share->parcel->unit;
  const Compilation *compilation = &unit->builds[lane->target].compilation;
  Job job = unit_job(unit, lane->target, NULL);
  Observation built = runner_build(lane->runner, &job, &share->arena);
  if (is_abandoned(lane, &built, share))
    return;
  const char *id = NULL;
  if (build_is_at_fault(target_of(lane), job.source, compilation, &share->arena, &built)) {
    id = examine(lane, (Suspect){.job = job, .observation = &built}, share);
    // A crash that no fresh worker has is no reason to leave the kernels unchecked.
    if (!id && !compilation->program->rejection &&
        runner_build(lane->runner, &job, &share->arena).result == OBSERVED_PASS)
      built.result = OBSERVED_PASS;
  }
  bool has_died = built.result == OBSERVED_FAILURE &&
                  (built.kind == FINDING_BUILD_CRASH || built.kind == FINDING_BUILD_HANG);
  check_health(lane, unit, has_died ? &built : NULL,
               built.result == OBSERVED_PASS && target_only_builds(target_of(lane)), &share->arena);
  if (!share->is_cut_short && !runner_error(lane->runner, &share->arena))
    record_build(lane, unit, &built, id);
}

static void take_up_failure(Lane *lane, Share *share, size_t index, const Observation *failure) {
  const Campaign *campaign = lane->crew->campaign;
  Member *member = &share->parcel->subject->members[lane->target];
  Suspect suspect = {.job = unit_job(share->parcel->unit, lane->target, member->kernel),
                     .observation = failure,
                     .kernel = member->kernel,
                     .oracle = {.benign_races = campaign->options->benign_races,
                                .sub_group_size = share->results[index].sub_group_size},
                     .launches = share->launches,
                     .launch_count = index + 1};
  bool is_due =
      member->unconfirmed < MOST_UNCONFIRMED || __builtin_popcountll(member->unconfirmed) == 1;
  const char *id = is_due ? examine(lane, suspect, share) : NULL;
  if (id) {
    LIST_PUSH(&share->arena, share->hits, id);
    member->unconfirmed = 0;
  } else {
    share->tally.unconfirmed++;
    member->unconfirmed++;
  }
  share->tally.loss += observation_loss(failure);
}

static void skip_all(Share *share, const char *reason) {
  share->tally.skipped += share->count;
  share->tally.reason = reason;
}

static const Observation *launch(Lane *lane, Share *share, unsigned loss_limit) {
  Member *member = &share->parcel->subject->members[lane->target];
  Job job = unit_job(share->parcel->unit, lane->target, member->kernel);
  Observation *observations = arena_reserve(&share->arena, share->count * sizeof *observations);
  double before = process_clock(), steps = 0;
  runner_run(lane->runner, &job, share->launches, share->count, (RunMode){.loss_limit = loss_limit},
             &share->arena, observations);
  member->seconds += process_clock() - before;
  for (size_t i = 0; i < share->count; i++)
    steps += lane_steps(share->launches[i].expectation);
  pthread_mutex_lock(&lane->crew->campaign->mutex);
  lane->seconds_a_step = sqrt(lane->seconds_a_step * (process_clock() - before + 1e-6) / steps);
  pthread_mutex_unlock(&lane->crew->campaign->mutex);
  return observations;
}

static void run(Lane *lane, Share *share) {
  const Campaign *campaign = lane->crew->campaign;
  Unit *unit = share->parcel->unit;
  Member *member = &share->parcel->subject->members[lane->target];
  const char *obstacle = unit->builds[lane->target].obstacle;
  if (obstacle || (campaign->is_exact && member->loss >= EXACT_LOSS_LIMIT)) {
    skip_all(share, obstacle ? obstacle : RUNNER_LOSS_REASON);
    return;
  }
  if (!campaign->is_exact && campaign->options->supply.cases_each &&
      member->seconds > MOST_THROWAWAY_SECONDS) {
    skip_all(share, "the driver is too slow on it, and a new program finds more");
    return;
  }
  const Observation *death = NULL,
                    *observations =
                        launch(lane, share,
                               campaign->is_exact ? (unsigned)(EXACT_LOSS_LIMIT - member->loss)
                                                  : SHARE_LOSS_LIMIT);
  bool has_passed = false;
  for (size_t i = 0; i < share->count; i++) {
    Observation observation = observations[i];
    if (is_abandoned(lane, &observation, share))
      continue;
    // The program built before, so this is chance, or it would have been found then.
    if (observation.result == OBSERVED_FAILURE && finding_is_about_build(observation.kind))
      observation.result = OBSERVED_SKIP;
    share->results[i].result = observation.result;
    share->results[i].hash = observation.hash;
    has_passed |= observation.result == OBSERVED_PASS;
    death = observation_loss(&observation) ? &observations[i] : death;
    if (observation.result == OBSERVED_SKIP) {
      share->tally.skipped++;
      share->tally.reason = observation.summary;
      continue;
    }
    share->tally.compared++;
    if (observation.result == OBSERVED_FAILURE)
      take_up_failure(lane, share, i, &observation);
  }
  member->loss += share->tally.loss;
  check_health(lane, unit, has_passed ? NULL : death, has_passed, &share->arena);
}

static void serve(Lane *lane, Share *share) {
  const Campaign *campaign = lane->crew->campaign;
  // When time is up, a lane that keeps pace finishes what it has, and a backlog is dropped.
  if (campaign->is_overdue || campaign->cancel_runs || lane_is_resting(lane)) {
    share->is_cut_short = true;
    return;
  }
  if (!share->parcel->unit->builds[lane->target].is_tried)
    build(lane, share);
  double before = process_clock();
  if (share->count && !share->is_cut_short)
    run(lane, share);
  share->seconds = process_clock() - before;
}

void lane_release(Lane *lane) {
  runner_free(lane->runner);
  runner_free(lane->cure_runner);
}

void *lane_work(void *context) {
  Lane *lane = context;
  Campaign *campaign = lane->crew->campaign;
  pthread_mutex_lock(&campaign->mutex);
  while (lane->first || !lane->crew->is_closed) {
    Share *share = lane->first;
    if (!share) {
      pthread_cond_wait(&lane->has_work, &campaign->mutex);
      continue;
    }
    lane->first = share->next;
    pthread_mutex_unlock(&campaign->mutex);
    serve(lane, share);
    pthread_mutex_lock(&campaign->mutex);
    lane->length--;
    lane->bytes -= share->parcel->bytes;
    if (!share->parcel->subject)
      share->parcel->unit->builds[lane->target].is_posted = false;
    campaign->target_progress[lane->target].compared += share->tally.compared;
    parcel_finish_share(campaign, share);
    pthread_cond_signal(&lane->crew->has_room);
  }
  pthread_mutex_unlock(&campaign->mutex);
  lane_release(lane);
  return NULL;
}
