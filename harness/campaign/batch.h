// A batch is some cases of one kernel on their way from the search to the targets, with a task for
// each target's executor. When the last task is done, the batch is settled: its results are
// counted.
#pragma once

#include "harness/campaign/kernel.h"
#include "harness/judge/attempt.h"

typedef struct Batch Batch;

typedef struct {
  size_t number; // Which of the batch's cases.
  Observed result;
  uint64_t hash;
} TaskResult;

// A failure that has yet to be confirmed.
typedef struct {
  PreparedTest test;
  const Observation *observation;
  double seconds; // That it took, if it is a detour's.
} TaskFailure;

// What one executor has to do, and what came of it. With no launches it only builds.
typedef struct Task {
  Batch *batch; // NULL if there is nothing to do.
  struct Task *next;
  Launch *launches;
  TaskResult *results; // For each launch.
  size_t count;
  bool goes_first;       // As in Quota.
  double search_seconds; // That went into its cases, if it got the whole batch.
  bool is_sent_ahead;    // Or that was tried.
  uint64_t ticket;       // As in RunMode, for
  unsigned loss_limit;   // this limit.

  Arena arena;
  Tally tally; // What to add to the record.
  bool is_cut_short;
  bool is_cut_off; // A failure that could not be confirmed has been kept, in place of all the rest.
  double seconds;
  LIST(TaskFailure) failures;
  LIST(Arena) failed_detours; // What those point to.
  Strings hits;               // A finding's id for each failure.
} Task;

// Where a search stood after a batch's cases.
typedef struct {
  const void *state;
  size_t state_size;
  uint64_t generated;
  SearchStatistics statistics;
  KernelStatus failure; // If `reason` is set, the search is exhausted.
  const char *reason;
  const char *limitation;   // From search_limitation().
  const Problems *problems; // Or NULL.
} Snapshot;

struct Batch {
  Arena arena;
  FuzzedProgram *program;
  FuzzedKernel *kernel; // NULL for a batch that only builds.
  size_t case_count, bytes;
  Task *tasks; // For each target.
  unsigned pending;
  const Snapshot *snapshot; // Or NULL.
};

Batch *batch_create(FuzzedProgram *program, FuzzedKernel *kernel);
// With the lock held: counts off one of `pending`, and after the last settles and frees the batch.
void batch_release(Batch *batch);

// Whether the machine, and not the driver, kept `seen` from a result. If so, it leaves the work for
// the next run, or ends the campaign.
bool task_is_abandoned(Task *task, const Observation *seen);
// With the lock held: adds its results to the campaign's, and releases its batch.
void task_finish(Task *task);
