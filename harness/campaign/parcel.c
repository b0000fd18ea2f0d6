// In an exact campaign a record is saved only with a snapshot of the search that matches it, and
// never after cancelled work. So whenever the campaign is killed, it resumes with the next case.
#include "harness/campaign/state.h"

#include "oracles/support/base/process.h"

Parcel *parcel_create(const Campaign *campaign, Unit *unit, Subject *subject) {
  Arena arena = {0};
  Parcel *parcel = ARENA_NEW(&arena, Parcel);
  Share *shares = ARENA_ARRAY(&arena, Share, campaign->target_count);
  *parcel = (Parcel){.arena = arena, .unit = unit, .subject = subject, .shares = shares};
  return parcel;
}

void parcel_note_hit(Campaign *campaign, Unit *unit, KernelRecord *record, const char *id) {
  record_add_hit(record, id, &unit->arena);
  Strings *findings = &campaign->progress.findings;
  for (size_t i = findings->count; i--;)
    if (!strcmp(findings->items[i], id))
      return;
  LIST_PUSH(&campaign->arena, *findings, arena_printf(&campaign->arena, "%s", id));
  campaign->progress.last_finding = process_clock() - campaign->start;
}

static void add_tally(Member *member, const Tally *more) {
  Tally *tally = member->tally;
  tally->compared += more->compared;
  tally->skipped += more->skipped;
  tally->unconfirmed += more->unconfirmed;
  tally->loss += more->loss;
  if (more->reason && more->reason != member->reason)
    snprintf(member->reason, sizeof member->reason, "%s", more->reason);
  if (more->reason)
    tally->reason = member->reason;
}

// What the targets made of one case.
typedef struct {
  const Expectation *expectation; // Of one that ran it, or NULL.
  uint64_t hash;
  bool has_pass, is_divergent;
} Consensus;

static void explain_status(Subject *subject) {
  KernelRecord *record = &subject->record;
  if (!record->compared)
    return;
  bool is_vacuous = record->status == KERNEL_VACUOUS;
  snprintf(subject->reason, sizeof subject->reason, "%s%s%s%s",
           is_vacuous ? record_vacuity(record) : "", is_vacuous ? subject->uninitialised : "",
           is_vacuous && *subject->limitation ? "; " : "", subject->limitation);
  record->reason = subject->reason;
}

static void count_cases(const Campaign *campaign, Parcel *parcel) {
  Consensus *cases = ARENA_ARRAY(&parcel->arena, Consensus, parcel->case_count);
  for (const Share *share = parcel->shares; share < parcel->shares + campaign->target_count;
       share++)
    for (size_t i = 0; i < share->count; i++) {
      const Result *result = &share->results[i];
      Consensus *one = &cases[result->number];
      if (!one->expectation &&
          (result->result == OBSERVED_PASS || result->result == OBSERVED_FAILURE))
        one->expectation = share->launches[i].expectation;
      if (result->result == OBSERVED_PASS) {
        one->is_divergent |= one->has_pass && one->hash != result->hash;
        one->has_pass = true;
        one->hash = result->hash;
      }
    }
  KernelRecord *record = &parcel->subject->record;
  for (size_t i = 0; i < parcel->case_count; i++) {
    if (cases[i].expectation)
      record_add_case(record, cases[i].expectation);
    const Position *store = cases[i].expectation ? cases[i].expectation->uninitialised_store : NULL;
    if (store && store->file && !*parcel->subject->uninitialised)
      snprintf(parcel->subject->uninitialised, REASON_SIZE, "; %s:%u stores an uninitialised value",
               store->file, store->line);
    record->divergent += cases[i].is_divergent;
  }
}

static void apply_snapshot(const Campaign *campaign, Subject *subject, const Snapshot *snapshot) {
  KernelRecord *record = &subject->record;
  const SearchStatistics *statistics = &snapshot->statistics;
  record->generated = snapshot->generated;
  record->shapes = statistics->shapes;
  // Every part of a stream meets all of these, and one counts them.
  if (!subject->unit->is_split || !campaign->options->shard) {
    record->undefined = statistics->undefined;
    record->undecided = statistics->undecided;
  }
  uint8_t *branches = (uint8_t *)record->branches, *lines = (uint8_t *)record->lines;
  for (size_t i = 0; i < record->branch_count; i++)
    branches[i] |= statistics->branches[i];
  for (size_t i = 0; i < subject->members[subject->lead].kernel->line_count; i++)
    if (subject->physical_lines[i])
      lines[subject->physical_lines[i] - 1] |= statistics->lines[i] ? 3 : 1;
  snprintf(subject->limitation, REASON_SIZE, "%s",
           snapshot->limitation ? snapshot->limitation : "");
  explain_status(subject);
  if (snapshot->reason && !snapshot->generated) {
    record->status = snapshot->failure;
    record->reason = arena_printf(&subject->unit->arena, "%s", snapshot->reason);
  }
}

// `snapshot` may be NULL.
static void save(const Campaign *campaign, const Subject *subject, const Snapshot *snapshot) {
  Store *store = campaign->options->store;
  if (snapshot && !campaign->options->supply.cases_each)
    store_save_search(store, &subject->record, snapshot->state, snapshot->state_size);
  else
    store_save(store, &subject->record);
}

// A kernel has no target once each has skipped what it got.
static void explain_skips(const Campaign *campaign, Subject *subject) {
  KernelRecord *record = &subject->record;
  if (record->compared || record->status != KERNEL_NOT_REACHED)
    return;
  for (size_t t = 0; t < campaign->target_count; t++)
    if (subject->members[t].tally && !subject->members[t].tally->skipped)
      return;
  record->status = KERNEL_NO_TARGET;
  record->reason =
      arena_printf(&subject->unit->arena, "%s: %s", campaign->targets[subject->lead].about.id,
                   subject->members[subject->lead].reason);
}

static void settle_cases(Campaign *campaign, Parcel *parcel) {
  Subject *subject = parcel->subject;
  for (size_t t = 0; t < campaign->target_count; t++)
    if (subject->members[t].tally)
      add_tally(&subject->members[t], &parcel->shares[t].tally);
  for (size_t t = 0; t < campaign->target_count; t++)
    for (size_t i = 0; campaign->is_exact && i < parcel->shares[t].hits.count; i++)
      parcel_note_hit(campaign, parcel->unit, &subject->record, parcel->shares[t].hits.items[i]);
  count_cases(campaign, parcel);
  explain_status(subject);
  explain_skips(campaign, subject);
  if (parcel->snapshot)
    apply_snapshot(campaign, subject, parcel->snapshot);
  subject->in_flight--;
  if (campaign->is_exact ? parcel->snapshot && !parcel->unit->is_spoilt
                         : !subject->in_flight && !subject->is_being_visited)
    save(campaign, subject, parcel->snapshot);
}

static void settle(Campaign *campaign, Parcel *parcel) {
  if (parcel->subject)
    settle_cases(campaign, parcel);
  parcel->unit->in_flight--;
  for (size_t t = 0; t < campaign->target_count; t++)
    arena_free(&parcel->shares[t].arena);
  Arena arena = parcel->arena;
  arena_free(&arena);
}

void parcel_post(Crew *crew, Parcel *parcel) {
  Campaign *campaign = crew->campaign;
  parcel->bytes = arena_size(&parcel->arena);
  parcel->unit->in_flight++;
  if (parcel->subject)
    parcel->subject->in_flight++;
  // Where order does not matter, the search's progress does not wait for a slow lane.
  if (parcel->subject && parcel->snapshot && !campaign->is_exact) {
    apply_snapshot(campaign, parcel->subject, parcel->snapshot);
    save(campaign, parcel->subject, parcel->snapshot);
    parcel->snapshot = NULL;
  }
  for (size_t t = 0; t < campaign->target_count; t++) {
    Share *share = &parcel->shares[t];
    Lane *lane = &crew->lanes[t];
    if (!share->parcel)
      continue;
    *(lane->first ? &lane->last->next : &lane->first) = share;
    lane->last = share;
    lane->length++;
    lane->bytes += parcel->bytes;
    parcel->pending++;
    pthread_cond_signal(&lane->has_work);
  }
  crew->parcels += parcel->pending || parcel->subject;
  if (!parcel->pending)
    settle(campaign, parcel);
}

void parcel_finish_share(Campaign *campaign, Share *share) {
  Parcel *parcel = share->parcel;
  Unit *unit = parcel->unit;
  unit->is_spoilt |= campaign->is_exact && share->is_cut_short;
  if (share->hits.count || share->tally.unconfirmed)
    parcel->subject->wasted += share->seconds;
  // Where order does not matter, a finding does not wait for a slow lane.
  if (!campaign->is_exact && share->hits.count) {
    for (size_t i = 0; i < share->hits.count; i++)
      parcel_note_hit(campaign, unit, &parcel->subject->record, share->hits.items[i]);
    save(campaign, parcel->subject, NULL);
  }
  if (!--parcel->pending)
    settle(campaign, parcel);
}
