// The policy by which a campaign paces its targets and saves its results. That of --cases
// gives a result that does not depend on timing, and the others get the most out of the time.
#pragma once

#include "harness/campaign/batch.h"

// How far an executor is behind the search.
typedef struct {
  size_t tasks;        // In its queue, with the one that is running.
  bool is_full;        // They hold as much memory as they may.
  bool is_resting;     // Its driver is set aside for a while.
  bool is_concerned;   // It can run the kernel in question.
  bool has_failed;     // That kernel has failed on it.
  size_t tasks_ahead;  // That have gone first, and are not done.
  bool may_be_passed;  // There are none, and such tasks have not had their share of the time.
  double step_seconds; // What it takes for one of executor_steps().
  // For a driver that compiles each local size: the seconds that it has worked beyond those in
  // which the search has worked for it.
  double owed;
  bool is_lingered_for; // The batch before this one had Quota.lingers.
} Backlog;

enum { READY_TASKS = 2 };  // An executor with fewer is about to be idle.
#define SECONDS_A_TASK 1.0 // The aim, under --time.

static inline bool backlog_is_below(Backlog backlog, size_t tasks) {
  return !backlog.tasks || (backlog.tasks < tasks && !backlog.is_full);
}

// What an executor gets of the next batch.
typedef struct {
  enum { GETS_NOTHING, GETS_NEW_CODE, GETS_NOVEL, GETS_ALL } portion;
  double steps;        // No more cases once they add up to this.
  bool wants_snapshot; // The batch should carry the state of the search.
  bool goes_first;     // Ahead of the queue. Such tasks get at most half of a busy executor's
                       // time.
  bool lingers;        // The search should keep this batch's local size for the next one.
} Quota;

typedef struct Scheduler {
  // A campaign that is stopped and resumed ends as one that was not. So a driver that keeps
  // failing is never set aside.
  bool is_repeatable;
  // Whether the search may go on, given each target's backlog.
  bool (*may_post)(const Backlog *backlogs, size_t count);
  Quota (*quota)(Backlog backlog);
  // How many more cases a kernel gets, where its goal calls for `missing`.
  uint64_t (*cases_wanted)(const FuzzedKernel *kernel, uint64_t missing);
  // Why an executor should skip a task, or else NULL and RunMode.loss_limit for it.
  const char *(*why_skip)(const Campaign *, const KernelInstance *, unsigned *loss_limit);

  // The life of a kernel's batch, with the lock held. Each adds to the ledger what is due by then.
  void (*post)(Batch *batch);
  void (*finish_task)(Task *task); // Also for a task that only builds.
  void (*settle)(Batch *batch);
} Scheduler;

extern const Scheduler scheduler_by_cases, scheduler_by_time, scheduler_steered;
