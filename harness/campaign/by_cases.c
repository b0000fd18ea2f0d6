// The scheduler of --cases: every target runs every case, at the pace of the slowest. A record is
// saved only with the state of the search that matches it, and never after cancelled work. So
// whenever the campaign is killed, it resumes with the next case.
#include "harness/campaign/ledger.h"
#include "harness/campaign/scheduler.h"
#include "oracles/support/base/size.h"

#include <math.h>

enum {
  MOST_TASKS = 32,
  LOSS_LIMIT = 32, // For a kernel on a target: see observation_loss().
  MOST_TRIES_A_CASE = 4,
};

static bool may_post(const Backlog *backlogs, size_t count) {
  while (count && backlog_is_below(backlogs[count - 1], MOST_TASKS))
    count--;
  return !count;
}

// A slow target needs long for what the search finds in a moment, and work since the last snapshot
// is lost in a kill.
static Quota quota(Backlog backlog) {
  return (Quota){GETS_ALL, INFINITY, .wants_snapshot = !backlog_is_below(backlog, READY_TASKS)};
}

// Cases that every target skipped are made up for, within reason.
static uint64_t cases_wanted(const FuzzedKernel *kernel, uint64_t missing) {
  uint64_t goal = kernel->program->campaign->goal, most = MOST_TRIES_A_CASE * goal;
  uint64_t compared = ledger_record(kernel->ledger)->compared;
  if (missing || kernel->program->is_split || compared >= goal || kernel->produced >= most ||
      !fuzzed_kernel_runs_anywhere(kernel))
    return missing;
  return size_min(goal - compared, most - kernel->produced);
}

static const char *why_skip(const Campaign *campaign, const KernelInstance *instance,
                            unsigned *loss_limit) {
  (void)campaign;
  *loss_limit = (unsigned)(LOSS_LIMIT - instance->loss);
  return instance->loss >= LOSS_LIMIT ? RUNNER_LOSS_REASON : NULL;
}

static void post(Batch *batch) {
  const Campaign *campaign = batch->program->campaign;
  // Each queue is in order, so batches that pass through all of them are settled in order.
  for (size_t t = 0; t < campaign->target_count; t++)
    if (batch->kernel->instances[t].kernel)
      batch->tasks[t].batch = batch;
  // A worker that was cancelled gave no sub-group size, and the search went another way for it.
  batch->program->is_spoilt |= campaign->cancel_runs;
}

static void finish_task(Task *task) {
  task->batch->program->is_spoilt |= task->is_cut_short;
}

static void settle(Batch *batch) {
  Ledger *ledger = batch->kernel->ledger;
  for (size_t t = 0; t < batch->program->campaign->target_count; t++)
    ledger_add_hits(ledger, &batch->tasks[t]);
  ledger_add_cases(ledger, batch);
  if (batch->snapshot)
    ledger_add_snapshot(ledger, batch->snapshot);
  if (batch->snapshot && !batch->program->is_spoilt)
    ledger_save(ledger, batch->snapshot);
}

const Scheduler scheduler_by_cases = {true,     may_post, quota,       cases_wanted,
                                      why_skip, post,     finish_task, settle};
