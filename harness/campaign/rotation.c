// Decides which program a job works on next. Every program gets a first turn before any gets a
// second. With a goal, a program gets turns until it has reached that. Without one, a job keeps the
// programs that it met, since its workers have them built, and comes back to whichever has had the
// least time. Time counts for more if it brought nothing new, or only failures.
#include "harness/campaign/time_slice.h"

#include "oracles/support/base/process.h"

#include <math.h>

enum { FIRST_CASES = 16, MOST_RESIDENT = 256, LEAST_RESIDENT = 8 };
static const double FIRST_SECONDS = 0.5, SHORTEST_SLICE = 0.25, LONGEST_SLICE = 2;
static const double STALE_WEIGHT = 4, FAILURE_WEIGHT = 4;

typedef struct {
  size_t index;
  unsigned copy;
  FuzzedProgram *program; // NULL when it is not in memory.
  double charged;
} Entry;

typedef struct {
  Job *job;
  Campaign *campaign;
  Arena arena;
  LIST(Entry) entries;
  size_t resident;
} Rotation;

static bool wants_more(const FuzzedProgram *program) {
  for (size_t i = 0; i < program->kernels.count; i++)
    if (fuzzed_kernel_wants(program->kernels.items[i]))
      return true;
  return false;
}

// A kernel whose failures cost time skips turns, so that the other kernels of its file keep theirs.
// What all of them owe is taken off each and returned, to be charged to the file.
static double share_out_waste(Campaign *campaign, FuzzedProgram *program) {
  double least = INFINITY;
  pthread_mutex_lock(&campaign->lock);
  for (size_t i = 0; i < program->kernels.count; i++)
    if (fuzzed_kernel_wants(program->kernels.items[i]))
      least = fmin(least, program->kernels.items[i]->wasted);
  least = isinf(least) ? 0 : least;
  for (size_t i = 0; i < program->kernels.count; i++)
    program->kernels.items[i]->wasted = fmax(program->kernels.items[i]->wasted - least, 0);
  pthread_mutex_unlock(&campaign->lock);
  return least;
}

static void take_turn(Rotation *rotation, Entry *entry, bool is_first) {
  Campaign *campaign = rotation->campaign;
  FuzzedProgram *program = entry->program;
  double before = process_clock();
  double seconds = fmin(fmax((before - campaign->start) / 200, SHORTEST_SLICE), LONGEST_SLICE);
  bool was_novel = false;
  size_t sliced = 0;
  entry->charged += share_out_waste(campaign, program) * FAILURE_WEIGHT;
  job_post_builds(rotation->job, program);
  for (size_t i = 0; i < program->kernels.count && !campaign->stop; i++) {
    FuzzedKernel *kernel = program->kernels.items[i];
    pthread_mutex_lock(&campaign->lock);
    uint64_t cases = fuzzed_kernel_wants(kernel);
    if (!campaign->goal && kernel->wasted > seconds)
      cases = 0;
    kernel->wasted = fmax(kernel->wasted - seconds / FAILURE_WEIGHT, 0);
    sliced += cases > 0;
    pthread_mutex_unlock(&campaign->lock);
    if (cases && campaign->goal)
      time_slice_run(rotation->job, kernel, cases, INFINITY);
    else if (cases)
      was_novel |= time_slice_run(rotation->job, kernel, is_first ? FIRST_CASES : cases,
                                  is_first ? FIRST_SECONDS : seconds);
  }
  double spent = fmax(process_clock() - before, SHORTEST_SLICE / 10);
  if (!is_first)
    entry->charged += spent * (was_novel ? 1 : STALE_WEIGHT) / fmax((double)sliced, 1);
}

static void unload(Rotation *rotation, Entry *entry) {
  fuzzed_program_free(entry->program);
  entry->program = NULL;
  rotation->resident--;
}

// Lets go of the programs that are done, or are too many to keep in memory.
static void tidy(Rotation *rotation) {
  Campaign *campaign = rotation->campaign;
  size_t most = MOST_RESIDENT / campaign->options->jobs + LEAST_RESIDENT;
  for (size_t i = rotation->entries.count; i--;) {
    Entry *entry = &rotation->entries.items[i];
    if (!entry->program || !job_await_settled(rotation->job, entry->program, 0))
      continue;
    if (!wants_more(entry->program)) {
      if (!campaign->stop || campaign->scheduler->is_repeatable)
        fuzzed_program_mark_finished(entry->program);
      unload(rotation, entry);
      *entry = rotation->entries.items[--rotation->entries.count];
    } else if (campaign->goal && !campaign->stop) {
      take_turn(rotation, entry, false);
    } else if (rotation->resident > most) {
      unload(rotation, entry);
    }
  }
}

// Takes over the program.
static void begin(Rotation *rotation, FuzzedProgram *program, unsigned copy) {
  if (fuzzed_program_is_finished(program) ||
      !fuzzed_program_compile(program, job_runners(rotation->job))) {
    fuzzed_program_free(program);
    return;
  }
  LIST_PUSH(&rotation->arena, rotation->entries, (Entry){program->index, copy, program, 0});
  rotation->resident++;
  take_turn(rotation, &rotation->entries.items[rotation->entries.count - 1], true);
  tidy(rotation);
}

// A resumed campaign without a goal begins with the programs that it has not reached.
static void meet_programs(Rotation *rotation) {
  Campaign *campaign = rotation->campaign;
  for (size_t index; !campaign->stop && campaign_take_program(campaign, &index);) {
    FuzzedProgram *program = fuzzed_program_load(campaign, index, 0);
    if (campaign->goal || program->record.status == KERNEL_NOT_REACHED ||
        !program->provided.source.text) {
      begin(rotation, program, 0);
    } else {
      fuzzed_program_free(program);
      LIST_PUSH(&rotation->arena, rotation->entries, (Entry){.index = index});
    }
  }
}

// Each target gets whole programs, as many as it has time for.
static void deal_steered_programs(Rotation *rotation) {
  Campaign *campaign = rotation->campaign;
  bool *get_it = ARENA_ARRAY(&rotation->arena, bool, campaign->target_count);
  for (size_t index;
       job_await_takers(rotation->job, get_it) && campaign_take_program(campaign, &index);) {
    tidy(rotation); // The provider learns from a program as that is unloaded.
    begin(rotation, fuzzed_program_steer(campaign, index, get_it), 0);
  }
}

// With fewer programs than jobs, a job searches the same programs along a stream of its own.
static void copy_programs(Rotation *rotation) {
  Campaign *campaign = rotation->campaign;
  unsigned copy = ++campaign->copies;
  for (size_t index = 0; index < campaign->options->provider.count; index++)
    if (!campaign_deals_out_files(campaign) ||
        index % campaign->options->shard_count == campaign->options->shard)
      LIST_PUSH(&rotation->arena, rotation->entries, (Entry){.index = index, .copy = copy});
}

static Entry *least_charged(Rotation *rotation) {
  Entry *least = rotation->entries.items;
  for (Entry *entry = least; entry < rotation->entries.items + rotation->entries.count; entry++)
    least = entry->charged < least->charged ? entry : least;
  return least;
}

static void take_next_turn(Rotation *rotation) {
  Entry *entry = least_charged(rotation);
  if (!entry->program) {
    entry->program = fuzzed_program_load(rotation->campaign, entry->index, entry->copy);
    rotation->resident++;
    if (fuzzed_program_is_finished(entry->program) ||
        !fuzzed_program_compile(entry->program, job_runners(rotation->job))) {
      unload(rotation, entry);
      *entry = rotation->entries.items[--rotation->entries.count];
      return;
    }
  }
  take_turn(rotation, entry, false);
}

void job_rotate(Job *job) {
  Campaign *campaign = job_campaign(job);
  Rotation rotation = {job, campaign, .resident = 0};
  if (campaign->options->provider.steer)
    deal_steered_programs(&rotation);
  else
    meet_programs(&rotation);
  if (!campaign->goal && !rotation.entries.count &&
      campaign->options->provider.count <
          (size_t)campaign->options->jobs * campaign->options->shard_count)
    copy_programs(&rotation);
  while (rotation.entries.count && !campaign->stop) {
    uint64_t before = job_batch_count(job);
    if (!campaign->goal)
      take_next_turn(&rotation);
    if (job_batch_count(job) == before)
      job_pause(job);
    tidy(&rotation);
  }
  for (size_t i = 0; i < rotation.entries.count; i++) {
    Entry *entry = &rotation.entries.items[i];
    if (entry->program && job_await_settled(job, entry->program, INFINITY))
      unload(&rotation, entry);
  }
  arena_free(&rotation.arena);
}
