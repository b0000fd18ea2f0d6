// Decides which program a crew works on next. Every program gets a first visit before any gets a
// second. With a goal, a program is visited until it has reached that. Without one, a crew keeps
// the programs that it met, since its workers have them built, and comes back to whichever has had
// the least time, where time counts for more if it brought nothing new, or only failures.
#include "harness/campaign/state.h"

#include "oracles/support/base/process.h"

#include <math.h>

enum { FIRST_CASES = 16, MOST_RESIDENT = 256, LEAST_RESIDENT = 8 };
static const double FIRST_SECONDS = 0.5, SHORTEST_VISIT = 0.25, LONGEST_VISIT = 2;
static const double STALE_WEIGHT = 4, FAILURE_WEIGHT = 4;

typedef struct {
  size_t index;
  unsigned copy;
  Unit *unit; // NULL when it is not in memory.
  double charged;
} Entry;

typedef struct {
  Crew *crew;
  Campaign *campaign;
  Arena arena;
  LIST(Entry) entries;
  size_t resident;
} Schedule;

static bool is_settled(Campaign *campaign, const Unit *unit) {
  pthread_mutex_lock(&campaign->mutex);
  bool settled = !unit->in_flight;
  pthread_mutex_unlock(&campaign->mutex);
  return settled;
}

static bool wants_more(const Campaign *campaign, const Unit *unit) {
  for (size_t i = 0; i < unit->subjects.count; i++)
    if (subject_wants(campaign, unit->subjects.items[i]))
      return true;
  return false;
}

// A kernel makes up for the time that its failures took by missing visits, so that the others in
// its file do not suffer. What they all owe is charged to the file, and is the result.
static double share_out_waste(Campaign *campaign, Unit *unit) {
  double least = INFINITY;
  pthread_mutex_lock(&campaign->mutex);
  for (size_t i = 0; i < unit->subjects.count; i++)
    if (subject_wants(campaign, unit->subjects.items[i]))
      least = fmin(least, unit->subjects.items[i]->wasted);
  least = isinf(least) ? 0 : least;
  for (size_t i = 0; i < unit->subjects.count; i++)
    unit->subjects.items[i]->wasted = fmax(unit->subjects.items[i]->wasted - least, 0);
  pthread_mutex_unlock(&campaign->mutex);
  return least;
}

static void visit(Schedule *schedule, Entry *entry, bool is_first) {
  Campaign *campaign = schedule->campaign;
  Unit *unit = entry->unit;
  double before = process_clock();
  double seconds = fmin(fmax((before - campaign->start) / 200, SHORTEST_VISIT), LONGEST_VISIT);
  bool was_novel = false;
  size_t visited = 0;
  entry->charged += share_out_waste(campaign, unit) * FAILURE_WEIGHT;
  visit_builds(schedule->crew, unit);
  for (size_t i = 0; i < unit->subjects.count && !campaign->stop; i++) {
    Subject *subject = unit->subjects.items[i];
    pthread_mutex_lock(&campaign->mutex);
    uint64_t cases = subject_wants(campaign, subject);
    if (!campaign->goal && subject->wasted > seconds)
      cases = 0;
    subject->wasted = fmax(subject->wasted - seconds / FAILURE_WEIGHT, 0);
    visited += cases > 0;
    pthread_mutex_unlock(&campaign->mutex);
    if (cases && campaign->goal)
      visit_subject(schedule->crew, subject, cases, INFINITY);
    else if (cases)
      was_novel |= visit_subject(schedule->crew, subject, is_first ? FIRST_CASES : cases,
                                 is_first ? FIRST_SECONDS : seconds);
  }
  double spent = fmax(process_clock() - before, SHORTEST_VISIT / 10);
  if (!is_first)
    entry->charged += spent * (was_novel ? 1 : STALE_WEIGHT) / fmax((double)visited, 1);
}

static void unload(Schedule *schedule, Entry *entry) {
  unit_free(schedule->campaign, entry->unit);
  entry->unit = NULL;
  schedule->resident--;
}

// Lets go of the programs that are done, or are too many to keep in memory.
static void tidy(Schedule *schedule) {
  Campaign *campaign = schedule->campaign;
  size_t most = MOST_RESIDENT / campaign->options->jobs + LEAST_RESIDENT;
  for (size_t i = schedule->entries.count; i--;) {
    Entry *entry = &schedule->entries.items[i];
    if (!entry->unit || !is_settled(campaign, entry->unit))
      continue;
    if (!wants_more(campaign, entry->unit)) {
      if (!campaign->stop || campaign->is_exact)
        unit_mark_finished(campaign, entry->unit);
      unload(schedule, entry);
      *entry = schedule->entries.items[--schedule->entries.count];
    } else if (campaign->goal && !campaign->stop) {
      visit(schedule, entry, false);
    } else if (schedule->resident > most) {
      unload(schedule, entry);
    }
  }
}

// Takes over the unit.
static void begin(Schedule *schedule, Unit *unit, unsigned copy) {
  Campaign *campaign = schedule->campaign;
  if (unit_is_finished(campaign, unit) || !unit_compile(schedule->crew, unit)) {
    unit_free(campaign, unit);
    return;
  }
  LIST_PUSH(&schedule->arena, schedule->entries, (Entry){unit->index, copy, unit, 0});
  schedule->resident++;
  visit(schedule, &schedule->entries.items[schedule->entries.count - 1], true);
  tidy(schedule);
}

static bool take_program(Campaign *campaign, size_t *index) {
  pthread_mutex_lock(&campaign->mutex);
  if (campaign->next_program == LISTED_PROGRAMS && campaign->sums.generated)
    campaign->next_program = campaign->sums.generated;
  bool has_one = !campaign->stop && campaign->next_program < campaign->options->supply.count;
  *index = campaign->next_program;
  campaign->next_program += has_one;
  campaign->progress.programs_seen = campaign->next_program;
  pthread_mutex_unlock(&campaign->mutex);
  return has_one;
}

// A resumed campaign without a goal begins with the programs that it has not reached.
static void meet_programs(Schedule *schedule) {
  Campaign *campaign = schedule->campaign;
  for (size_t index; take_program(campaign, &index);) {
    if (!campaign_owns(campaign, index))
      continue;
    Unit *unit = unit_load(campaign, index, 0);
    if (campaign->goal || unit->record.status == KERNEL_NOT_REACHED ||
        !unit->supplied.source.text) {
      begin(schedule, unit, 0);
    } else {
      unit_free(campaign, unit);
      LIST_PUSH(&schedule->arena, schedule->entries, (Entry){.index = index});
    }
  }
}

// With fewer programs than crews, a crew searches the same programs along a stream of its own.
static void copy_programs(Schedule *schedule) {
  Campaign *campaign = schedule->campaign;
  unsigned copy = ++campaign->copies;
  for (size_t index = 0; index < campaign->options->supply.count; index++)
    if (campaign_owns(campaign, index))
      LIST_PUSH(&schedule->arena, schedule->entries, (Entry){.index = index, .copy = copy});
}

static Entry *least_charged(Schedule *schedule) {
  Entry *least = schedule->entries.items;
  for (Entry *entry = least; entry < schedule->entries.items + schedule->entries.count; entry++)
    least = entry->charged < least->charged ? entry : least;
  return least;
}

static void revisit(Schedule *schedule) {
  Entry *entry = least_charged(schedule);
  if (!entry->unit) {
    entry->unit = unit_load(schedule->campaign, entry->index, entry->copy);
    schedule->resident++;
    if (unit_is_finished(schedule->campaign, entry->unit) ||
        !unit_compile(schedule->crew, entry->unit)) {
      unload(schedule, entry);
      *entry = schedule->entries.items[--schedule->entries.count];
      return;
    }
  }
  visit(schedule, entry, false);
}

static void await_lanes(Schedule *schedule) {
  pthread_mutex_lock(&schedule->campaign->mutex);
  campaign_wait(schedule->campaign, &schedule->crew->has_room, 0.02);
  pthread_mutex_unlock(&schedule->campaign->mutex);
}

void crew_work(Crew *crew) {
  Campaign *campaign = crew->campaign;
  Schedule schedule = {crew, campaign, .resident = 0};
  meet_programs(&schedule);
  if (!campaign->goal && !schedule.entries.count &&
      campaign->options->supply.count <
          (size_t)campaign->options->jobs * campaign->options->shard_count)
    copy_programs(&schedule);
  while (schedule.entries.count && !campaign->stop) {
    uint64_t before = crew->parcels;
    if (!campaign->goal)
      revisit(&schedule);
    if (crew->parcels == before)
      await_lanes(&schedule);
    tidy(&schedule);
  }
  for (size_t i = 0; i < schedule.entries.count; i++) {
    Entry *entry = &schedule.entries.items[i];
    while (entry->unit && !is_settled(campaign, entry->unit))
      await_lanes(&schedule);
    if (entry->unit)
      unload(&schedule, entry);
  }
  arena_free(&schedule.arena);
}
