// Shares a long launch out among threads, with the very results that one thread would give.
//
// The threads run slices of the launch (slices.c) side by side, and merge them in the launch's own
// order. A slice that cannot be merged is run again by the launch's machine, which so meets every
// fault, race and lesson itself, in the state that it would have had anyway.
#include "oracles/machine/slices.h"

#include "oracles/support/base/parallel.h"
#include "oracles/support/base/size.h"

#include <pthread.h>

enum {
  MOST_THREADS = 16,   // One thread merges at a time, and more would only wait for that.
  SLICES_A_THREAD = 2, // So that none need wait for a slower one.
  SLICE_STEPS = 4 << 20,
  STEPS_A_BYTE = 64, // So many take several times as long as to copy and merge a byte of a window.
  MOST_FAILURES = 8, // Then the groups are taken to interact throughout.
};

typedef struct {
  Slice slice;
  bool is_done;
} Slot;

typedef struct {
  Machine *machine; // Only the thread that is merging may use it.
  const Machine *pattern;
  size_t bytes, most_batches; // For each slice.
  Slot *slots;                // A ring.
  size_t slot_count;
  pthread_mutex_t lock; // For all below, and each slot's `is_done`.
  pthread_cond_t change;
  Cursor cursor;
  size_t batches; // Of the next slice.
  size_t begun, merged;
  bool is_merging, has_failed;
} Crew;

static Slot *slot_at(const Crew *crew, size_t number) {
  return &crew->slots[number % crew->slot_count];
}

// How many batches take about `steps`, judged by some that took `spent`.
static size_t batches_for(const Machine *machine, uint64_t steps, size_t batches, uint64_t spent) {
  return machine->options->has_least_slices
             ? 1
             : 1 + (size_t)((double)steps * (double)batches / (double)spent);
}

// Short slices keep windows small. But where the groups' accesses are interleaved, each slice
// copies the same bytes again, so slices grow until that is a small part of their work or of their
// windows.
static uint64_t steps_after(uint64_t spent, Footprint footprint) {
  uint64_t growth = footprint.overlap > footprint.bytes / 8 * 7 ? 8
                    : footprint.overlap > footprint.bytes / 4   ? 2
                                                                : 1;
  return size_max(SLICE_STEPS, size_min(growth * spent, footprint.overlap * STEPS_A_BYTE));
}

// These two are called with the lock, and let go of it while they work.
static void run_next(Crew *crew) {
  Slot *slot = slot_at(crew, crew->begun++);
  size_t groups = crew->pattern->later_groups;
  size_t batches = size_min(crew->batches, crew->most_batches);
  slice_begin(&slot->slice, crew->pattern, &crew->cursor, batches * groups, crew->bytes);
  slot->is_done = false;
  pthread_mutex_unlock(&crew->lock);
  slice_run(&slot->slice, crew->pattern);
  pthread_mutex_lock(&crew->lock);
  slot->is_done = true;
}

static void merge_next(Crew *crew) {
  const Slice *slice = &slot_at(crew, crew->merged)->slice;
  crew->is_merging = true;
  pthread_mutex_unlock(&crew->lock);
  uint64_t steps = steps_after(slice->machine.spent, slice_footprint(crew->machine, slice));
  bool is_merged = slice_merge(crew->machine, slice);
  pthread_mutex_lock(&crew->lock);
  crew->is_merging = false;
  crew->has_failed = !is_merged;
  crew->merged += is_merged;
  if (is_merged) // It grows by steps, since the next groups may cost far more than these.
    crew->batches =
        size_min(batches_for(crew->pattern, steps, slice->spent.count, slice->machine.spent),
                 8 * slice->spent.count);
  for (size_t i = crew->merged; !is_merged && i < crew->begun; i++)
    slice_cancel(&slot_at(crew, i)->slice);
  pthread_cond_broadcast(&crew->change);
}

static void *work(void *context) {
  Crew *crew = context;
  pthread_mutex_lock(&crew->lock);
  while (!crew->has_failed && (crew->cursor.left || crew->merged < crew->begun)) {
    if (!crew->is_merging && crew->merged < crew->begun && slot_at(crew, crew->merged)->is_done)
      merge_next(crew);
    else if (crew->cursor.left && crew->begun - crew->merged < crew->slot_count)
      run_next(crew);
    else
      pthread_cond_wait(&crew->change, &crew->lock);
  }
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

// Moves the cursor past the slices that were merged. Returns how many groups will be left after the
// one that was not. Together, slices may take half as much memory as the launch itself.
static size_t run_crew(Machine *machine, Cursor *cursor, size_t *threads) {
  Arena arena = {0};
  size_t slot_count = *threads * SLICES_A_THREAD;
  Crew crew = {.machine = machine,
               .pattern = slices_pattern(machine, &arena),
               .most_batches = 1 + cursor->left / machine->later_groups / slot_count,
               .bytes = machine_memory_budget(machine) / 2 / slot_count,
               .slots = ARENA_ARRAY(&arena, Slot, slot_count),
               .slot_count = slot_count,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .change = PTHREAD_COND_INITIALIZER,
               .cursor = *cursor,
               .batches = batches_for(machine, SLICE_STEPS,
                                      machine->expectation->groups_run / machine->later_groups,
                                      machine->spent)};
  parallel_for_each(&crew, *threads, 0, work);
  const Slice *failed = &slot_at(&crew, crew.merged)->slice;
  *cursor = crew.has_failed ? failed->start : crew.cursor;
  size_t left = crew.has_failed ? failed->end.left : 0;
  if (crew.has_failed && failed->expectation.fault.kind == FAULT_MEMORY_BUDGET)
    *threads /= 2;
  for (size_t i = 0; i < slot_count; i++)
    slice_free(&crew.slots[i].slice);
  arena_free(&arena);
  return left;
}

// The first batches are run alone: they show the pace, and teach most of the lessons. So is an
// attempt that looks like ending early, for a sample.
static bool is_worth_threads(const Machine *machine, const Cursor *cursor) {
  double steps_left =
      (double)machine->spent * (double)cursor->left / (double)machine->expectation->groups_run;
  bool needs_sample = machine->options->samples_groups && !machine->study->sample_size &&
                      steps_left > (double)machine->budget;
  return machine->options->has_least_slices ||
         (machine->spent >= SLICE_STEPS / 4 && steps_left >= 2 * SLICE_STEPS && !needs_sample);
}

void threads_run_launch(Machine *machine) {
  size_t sample_size = machine->study->sample_size;
  Cursor cursor = {.left = sample_size ? sample_size : machine->expectation->groups_total};
  size_t threads = size_min(machine->options->threads, MOST_THREADS), alone_until = cursor.left;
  for (unsigned crews = 0; cursor.left;) {
    launch_run_batch(machine, &cursor);
    sample_check_pace(machine);
    if (threads > 1 && crews < MOST_FAILURES && cursor.left && cursor.left <= alone_until &&
        machine->expectation->groups_run % machine->later_groups == 0 &&
        is_worth_threads(machine, &cursor) && slices_suit(machine)) {
      alone_until = run_crew(machine, &cursor, &threads);
      crews++;
    }
  }
}
