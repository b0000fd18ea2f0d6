// A search exists only during a visit, and is saved bytes in between: its oracle's memory is large.
// The search proves each case on the lead's reading of the kernel. A target that reads it the same
// way shares that expectation, and for any other the oracle runs again.
#include "harness/campaign/state.h"

#include "oracles/support/base/process.h"

enum {
  LARGEST_BATCH = 1024,
  READY_LENGTH = 2,     // A lane with a shorter queue is about to be idle.
  EXACT_LENGTH = 32,    // How far the crew may run ahead of a lane that must run everything,
  BACKLOG_LENGTH = 512, // or of one that need not.
  QUEUED_BYTES = 96 << 20,
};
static const double SECONDS_A_SHARE = 1, SECONDS_BETWEEN_SNAPSHOTS = 0.5, CORPUS_PART = 0.03;

struct Visit {
  Crew *crew;
  Campaign *campaign;
  Subject *subject;
  SearchOptions options;
  Search *search;
  Oracle **oracles; // For each target, once it needs one.
  double end, last_snapshot;
  Arena arena;
};

// What a lane may have of the next batch.
typedef struct {
  enum { GETS_NOTHING, GETS_NOVEL, GETS_ALL } portion;
  double steps;
} Appetite;

static bool has_room(const Lane *lane, size_t length) {
  size_t most_bytes = QUEUED_BYTES / lane->crew->campaign->options->jobs;
  return !lane->length || (lane->length < length && lane->bytes < most_bytes);
}

static bool can_run(const Subject *subject, size_t target) {
  return subject->members[target].kernel && !subject->unit->builds[target].obstacle;
}

// An exact campaign goes at the pace of its slowest lane, and any other at that of its fastest.
static bool may_post(const Crew *crew, const Subject *subject) {
  const Campaign *campaign = crew->campaign;
  size_t concerned = 0, ready = 0;
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Lane *lane = &crew->lanes[t];
    if (campaign->is_exact || !subject || can_run(subject, t)) {
      concerned++;
      ready += campaign->is_exact ? has_room(lane, EXACT_LENGTH)
                                  : has_room(lane, READY_LENGTH) && !lane_is_resting(lane);
    }
  }
  return campaign->stop || ready == concerned || (ready && !campaign->is_exact);
}

static void await_room(Crew *crew, const Subject *subject) {
  while (!may_post(crew, subject))
    campaign_wait(crew->campaign, &crew->has_room, 0.1);
}

void visit_builds(Crew *crew, Unit *unit) {
  Campaign *campaign = crew->campaign;
  Parcel *parcel = parcel_create(campaign, unit, NULL);
  pthread_mutex_lock(&campaign->mutex);
  bool has_waited = false;
  for (size_t t = 0; t < campaign->target_count && !unit->is_copy; t++) {
    Build *build = &unit->builds[t];
    const Lane *lane = &crew->lanes[t];
    if (build->is_posted || build->is_tried)
      continue;
    if (!has_waited)
      await_room(crew, NULL);
    has_waited = true;
    build->is_posted =
        campaign->is_exact || (has_room(lane, BACKLOG_LENGTH) && !lane_is_resting(lane));
    parcel->shares[t].parcel = build->is_posted ? parcel : NULL;
  }
  parcel_post(crew, parcel);
  pthread_mutex_unlock(&campaign->mutex);
}

static unsigned sub_group_size_on(const Visit *visit, size_t target, const NDRange *range) {
  const Kernel *kernel = visit->subject->members[target].kernel;
  Job job = unit_job(visit->subject->unit, target, kernel);
  return kernel->signature.uses_sub_groups
             ? runner_sub_group_size(visit->crew->lanes[target].runner, &job, range)
             : 0;
}

static unsigned lead_sub_group_size(void *context, const NDRange *range) {
  const Visit *visit = context;
  return sub_group_size_on(visit, visit->subject->lead, range);
}

static bool is_over(void *context) {
  const Visit *visit = context;
  return visit->campaign->stop || process_clock() > visit->end;
}

// The answer needs a build, which the search would rather not wait for.
static size_t ask_largest_group(const Visit *visit) {
  const Campaign *campaign = visit->campaign;
  const Subject *subject = visit->subject;
  bool may_be_any = subject->members[subject->lead].kernel->signature.required_group[0];
  for (size_t i = 0; i < campaign->options->pins.count; i++)
    may_be_any |= pin_is_shape(&campaign->options->pins.items[i]);
  for (size_t t = 0; t < campaign->target_count; t++)
    may_be_any |= subject->members[t].kernel && campaign->targets[t].driver->allows_any_group;
  size_t largest = 0;
  for (size_t t = 0; t < campaign->target_count && !may_be_any; t++)
    if (subject->members[t].kernel) {
      Job job = unit_job(subject->unit, t, subject->members[t].kernel);
      size_t size = runner_largest_group(visit->crew->lanes[t].runner, &job);
      largest = size > largest ? size : largest;
    }
  return largest ? largest : SIZE_MAX;
}

static bool start_search(Visit *visit) {
  const CampaignOptions *options = visit->campaign->options;
  Subject *subject = visit->subject;
  if (!subject->largest_group)
    subject->largest_group = ask_largest_group(visit);
  LIST(const Profile *) profiles = {0};
  for (size_t t = 0; t < visit->campaign->target_count; t++)
    if (subject->members[t].kernel) {
      Profile *profile =
          arena_copy(&visit->arena, &visit->campaign->targets[t].profile, sizeof *profile);
      if (profile->max_group_size > subject->largest_group)
        profile->max_group_size = subject->largest_group;
      LIST_PUSH(&visit->arena, profiles, profile);
    }
  visit->options = (SearchOptions){.kernel = subject->members[subject->lead].kernel,
                                   .source = &subject->unit->supplied.source,
                                   .profiles = profiles.items,
                                   .profile_count = profiles.count,
                                   .seed = options->seed,
                                   .stream = subject->unit->search_stream,
                                   .oracle = {.benign_races = options->benign_races},
                                   .pins = options->pins.items,
                                   .pin_count = options->pins.count,
                                   .is_brief = options->supply.cases_each,
                                   .blind = options->blind,
                                   .context = visit,
                                   .sub_group_size = lead_sub_group_size,
                                   .should_stop = is_over};
  seeds_select(&subject->unit->supplied.seeds, &visit->options, &visit->arena);
  Error error;
  visit->search = search_create(&visit->options, &error);
  if (!visit->search) {
    campaign_fail(visit->campaign,
                  arena_printf(&visit->arena, "%s, kernel %s: %s", subject->record.file,
                               subject->record.name, error.message));
    return false;
  }
  size_t size = subject->search_state_size;
  const void *state = subject->search_state ? subject->search_state
                                            : store_load_search(options->store, &subject->record,
                                                                &visit->arena, &size);
  // A state from another version of the search is lost, and the search begins again.
  if (state)
    search_restore(visit->search, state, size, &error);
  return true;
}

// Returns whether the search is ahead of a lane.
static bool measure_appetites(const Visit *visit, Appetite *appetites) {
  Campaign *campaign = visit->campaign;
  pthread_mutex_lock(&campaign->mutex);
  await_room(visit->crew, visit->subject);
  bool is_ahead = false;
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Lane *lane = &visit->crew->lanes[t];
    is_ahead |= !has_room(lane, READY_LENGTH);
    Appetite *appetite = &appetites[t];
    *appetite =
        (Appetite){GETS_ALL, campaign->is_exact ? 1e300 : SECONDS_A_SHARE / lane->seconds_a_step};
    if (!campaign->is_exact && (!has_room(lane, BACKLOG_LENGTH) || lane_is_resting(lane)))
      appetite->portion = GETS_NOTHING;
    else if (!campaign->is_exact && lane->length > READY_LENGTH)
      appetite->portion = GETS_NOVEL;
  }
  pthread_mutex_unlock(&campaign->mutex);
  return is_ahead;
}

// Novel cases come first, and at least one is taken. Each keeps its place in the batch.
static void choose_cases(const Visit *visit, const SearchBatch *batch, Appetite appetite,
                         bool *chosen) {
  const CampaignOptions *options = visit->campaign->options;
  for (int wants_novel = 1; wants_novel >= (appetite.portion == GETS_NOVEL); wants_novel--)
    for (size_t i = 0; i < batch->count && appetite.steps > 0; i++) {
      const SearchCase *found = &batch->cases[i];
      if (found->is_novel == wants_novel &&
          (!visit->subject->unit->is_split ||
           found->number % options->shard_count == options->shard)) {
        chosen[i] = true;
        appetite.steps -= lane_steps(found->expectation);
      }
    }
}

// What the oracle said of one case, for one reading of the kernel.
typedef struct {
  uint64_t fingerprint;
  unsigned sub_group_size;
  const Expectation *expectation;
} Reading;

// `readings` has room for one of each target; the first is the search's own.
static const Expectation *expect(Visit *visit, size_t target, const Case *input,
                                 unsigned sub_group_size, Reading *readings, Arena *arena) {
  const Kernel *kernel = visit->subject->members[target].kernel;
  for (; readings->expectation; readings++)
    if (readings->fingerprint == kernel->fingerprint && readings->sub_group_size == sub_group_size)
      return readings->expectation;
  if (!visit->oracles[target])
    visit->oracles[target] = oracle_create(kernel);
  OracleOptions options = visit->options.oracle;
  options.sub_group_size = sub_group_size;
  *readings = (Reading){kernel->fingerprint, sub_group_size,
                        oracle_run(visit->oracles[target], input, &options, arena, NULL)};
  return readings->expectation;
}

static void skip(Share *share, const char *reason) {
  share->tally.skipped++;
  share->tally.reason = reason;
}

static void add_case(Visit *visit, Parcel *parcel, size_t target, const Case *input, size_t number,
                     Reading *readings) {
  const Member *member = &visit->subject->members[target];
  Share *share = &parcel->shares[target];
  Error why;
  if (!member->kernel) {
    skip(share, member->reason);
    return;
  }
  if (!case_fits_signature(input, &member->kernel->signature, &why)) {
    skip(share, arena_printf(&parcel->arena, "%s", why.message));
    return;
  }
  unsigned sub_group_size = sub_group_size_on(visit, target, &input->range);
  const Expectation *expectation =
      expect(visit, target, input, sub_group_size, readings, &parcel->arena);
  if (expectation->outcome != OUTCOME_DEFINED) {
    skip(share, arena_printf(&parcel->arena, "for this device the case is %s: %s",
                             outcome_name(expectation->outcome), expectation->fault.message));
    return;
  }
  share->launches[share->count] = (Launch){input, expectation};
  share->results[share->count++] = (Result){.number = number, .sub_group_size = sub_group_size};
  share->parcel = parcel;
}

static void fill_parcel(Visit *visit, Parcel *parcel, const SearchBatch *batch,
                        const Appetite *appetites) {
  const Subject *subject = visit->subject;
  size_t targets = visit->campaign->target_count, count = batch->count;
  parcel->case_count = count;
  bool *chosen = ARENA_ARRAY(&parcel->arena, bool, targets *count);
  for (size_t t = 0; t < targets; t++)
    if (subject->members[t].tally && appetites[t].portion != GETS_NOTHING) {
      choose_cases(visit, batch, appetites[t], &chosen[t * count]);
      parcel->shares[t].launches = arena_reserve(&parcel->arena, count * sizeof(Launch));
      parcel->shares[t].results = arena_reserve(&parcel->arena, count * sizeof(Result));
    }
  Reading *readings = ARENA_ARRAY(&parcel->arena, Reading, targets + 2);
  for (size_t i = 0; i < count; i++) {
    const Case *input = batch->cases[i].input;
    memset(readings, 0, (targets + 2) * sizeof *readings);
    readings[0] = (Reading){visit->options.kernel->fingerprint,
                            sub_group_size_on(visit, subject->lead, &input->range),
                            batch->cases[i].expectation};
    for (size_t t = 0; t < targets; t++)
      if (chosen[t * count + i])
        add_case(visit, parcel, t, input, i, readings);
  }
}

static void take_snapshot(Visit *visit, Parcel *parcel, SearchStatus status) {
  Subject *subject = visit->subject;
  const Kernel *kernel = visit->options.kernel;
  Arena *arena = &parcel->arena;
  Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
  snapshot->state = search_save(visit->search, arena, &snapshot->state_size);
  snapshot->generated = subject->produced;
  snapshot->limitation = search_limitation(visit->search, arena);
  SearchStatistics *statistics = &snapshot->statistics;
  *statistics = search_statistics(visit->search);
  statistics->branches = arena_copy(arena, statistics->branches, kernel->branch_count);
  statistics->lines = arena_copy(arena, statistics->lines, kernel->line_count * sizeof(bool));
  if (status == SEARCH_EXHAUSTED) {
    Outcome outcome;
    snapshot->reason = arena_printf(arena, "%s", search_failure(visit->search, &outcome));
    snapshot->failure =
        outcome == OUTCOME_UNSUPPORTED ? KERNEL_UNSUPPORTED : KERNEL_NO_DEFINED_CASE;
  }
  parcel->snapshot = snapshot;
  // The store will get it late, or never.
  if (visit->campaign->is_exact || visit->campaign->options->supply.cases_each) {
    arena_reset(&subject->search_arena);
    subject->search_state =
        arena_copy(&subject->search_arena, snapshot->state, snapshot->state_size);
    subject->search_state_size = snapshot->state_size;
  }
}

static void post(Visit *visit, Parcel *parcel, bool is_last) {
  Campaign *campaign = visit->campaign;
  // Each lane's queue is in order, so parcels that pass through all of them are settled in order.
  for (size_t t = 0; campaign->is_exact && t < campaign->target_count; t++)
    if (visit->subject->members[t].kernel)
      parcel->shares[t].parcel = parcel;
  pthread_mutex_lock(&campaign->mutex);
  // A worker that was cancelled gave no sub-group size, and the search went another way for it.
  visit->subject->unit->is_spoilt |= campaign->is_exact && campaign->cancel_runs;
  visit->subject->is_being_visited = !is_last;
  parcel_post(visit->crew, parcel);
  pthread_mutex_unlock(&campaign->mutex);
}

// Each case is a file that waits for the disk, so until the end this gets a fixed part of the time.
static void save_corpus(Visit *visit) {
  Campaign *campaign = visit->campaign;
  Subject *subject = visit->subject;
  double before = process_clock();
  bool is_due = campaign->goal || campaign->stop || subject->is_exhausted ||
                visit->crew->corpus_seconds < CORPUS_PART * (before - campaign->start);
  if (!is_due || !subject->has_unsaved_corpus || subject->unit->is_copy ||
      campaign->options->supply.cases_each)
    return;
  Error error;
  if (!corpus_save(store_folder(campaign->options->store), &visit->options,
                   subject->unit->builds[subject->lead].compilation.options, visit->search, &error))
    campaign_fail(campaign, error.message);
  subject->has_unsaved_corpus = false;
  visit->crew->corpus_seconds += process_clock() - before;
}

static bool search_and_post(Visit *visit, uint64_t cases) {
  Subject *subject = visit->subject;
  Appetite *appetites = ARENA_ARRAY(&visit->arena, Appetite, visit->campaign->target_count);
  double last_snapshot = process_clock();
  bool was_novel = false;
  for (bool is_last = false; !is_last;) {
    Parcel *parcel = parcel_create(visit->campaign, subject->unit, subject);
    SearchBatch batch;
    SearchStatus status = search_next(visit->search, cases < LARGEST_BATCH ? cases : LARGEST_BATCH,
                                      &parcel->arena, &batch);
    subject->produced += batch.count;
    cases -= batch.count;
    for (size_t i = 0; i < batch.count; i++)
      was_novel |= batch.cases[i].is_novel;
    bool is_ahead = measure_appetites(visit, appetites);
    fill_parcel(visit, parcel, &batch, appetites);

    subject->is_exhausted = status == SEARCH_EXHAUSTED;
    is_last = status != SEARCH_MORE || !cases || is_over(visit);
    // An exact campaign resumes at a snapshot, and a slow lane needs long for what the search finds
    // in a moment.
    if (is_last || (visit->campaign->is_exact && is_ahead) ||
        process_clock() - last_snapshot > SECONDS_BETWEEN_SNAPSHOTS) {
      take_snapshot(visit, parcel, status);
      last_snapshot = process_clock();
    }
    post(visit, parcel, is_last);
  }
  return was_novel;
}

static void release(Visit *visit) {
  search_free(visit->search);
  for (size_t t = 0; t < visit->campaign->target_count; t++)
    if (visit->oracles[t])
      oracle_free(visit->oracles[t]);
  Arena arena = visit->arena;
  arena_free(&arena);
}

// Where only totals are kept, a search that is resumed finds its earlier cases again, and passes
// over them. False if it was stopped first.
static bool catch_up(Visit *visit) {
  uint64_t produced = visit->campaign->options->supply.cases_each ? visit->subject->produced : 0;
  Arena arena = {0};
  SearchStatus status = SEARCH_MORE;
  for (uint64_t found;
       status == SEARCH_MORE && (found = search_statistics(visit->search).defined) < produced;) {
    SearchBatch batch;
    arena_reset(&arena);
    status = search_next(visit->search, produced - found, &arena, &batch);
  }
  arena_free(&arena);
  return status != SEARCH_STOPPED;
}

bool visit_subject(Crew *crew, Subject *subject, uint64_t cases, double seconds) {
  Visit visit = {crew, crew->campaign, subject, .end = process_clock() + seconds};
  visit.oracles = ARENA_ARRAY(&visit.arena, Oracle *, visit.campaign->target_count);
  bool was_novel = false;
  if (start_search(&visit) && catch_up(&visit)) {
    was_novel = search_and_post(&visit, cases);
    subject->has_unsaved_corpus |= was_novel;
    save_corpus(&visit);
  }
  release(&visit);
  return was_novel;
}

Visit *visit_begin(Crew *crew, Subject *subject) {
  Arena arena = {0};
  Visit *visit = ARENA_NEW(&arena, Visit);
  Oracle **oracles = ARENA_ARRAY(&arena, Oracle *, crew->campaign->target_count);
  *visit = (Visit){crew, crew->campaign, subject, .oracles = oracles, .arena = arena};
  if (start_search(visit))
    return visit;
  release(visit);
  return NULL;
}

Search *visit_search(const Visit *visit) {
  return visit->search;
}

static uint64_t count_hits(const KernelRecord *record) {
  uint64_t count = 0;
  for (size_t i = 0; i < record->hits.count; i++)
    count += record->hits.items[i].count;
  return count;
}

bool visit_run_case(Visit *visit, SearchCase *found) {
  Campaign *campaign = visit->campaign;
  Subject *subject = visit->subject;
  Parcel *parcel = parcel_create(campaign, subject->unit, subject);
  Appetite *appetites = ARENA_ARRAY(&parcel->arena, Appetite, campaign->target_count);
  measure_appetites(visit, appetites);
  fill_parcel(visit, parcel, &(SearchBatch){found, 1}, appetites);
  subject->produced++;
  subject->has_unsaved_corpus |= found->is_novel;
  if (process_clock() - visit->last_snapshot > SECONDS_BETWEEN_SNAPSHOTS) {
    take_snapshot(visit, parcel, SEARCH_MORE);
    visit->last_snapshot = process_clock();
  }
  pthread_mutex_lock(&campaign->mutex);
  uint64_t hits = count_hits(&subject->record);
  pthread_mutex_unlock(&campaign->mutex);
  post(visit, parcel, false);
  pthread_mutex_lock(&campaign->mutex);
  while (subject->in_flight)
    campaign_wait(campaign, &visit->crew->has_room, 0.1);
  bool has_hit = count_hits(&subject->record) > hits;
  pthread_mutex_unlock(&campaign->mutex);
  return has_hit;
}

void visit_end(Visit *visit) {
  Parcel *parcel = parcel_create(visit->campaign, visit->subject->unit, visit->subject);
  take_snapshot(visit, parcel, SEARCH_MORE);
  post(visit, parcel, true);
  save_corpus(visit);
  release(visit);
}
