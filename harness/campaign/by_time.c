// The scheduler of --time: the search goes at the pace of the fastest target, and nothing waits
// for a slow one before it is saved. A target that falls behind splits its time between the novel
// cases and whole large batches. PoCL, for one, compiles anew for each local size, so a batch of
// hundreds costs it little more than one novel case does.
#include "harness/campaign/ledger.h"
#include "harness/campaign/scheduler.h"

enum { MOST_TASKS = 512, LOSS_LIMIT = 2 }; // The second is for a task: see observation_loss().
enum { LARGE_BATCH = 100 };
// For a kernel of which there is an endless stream. A usual one takes a few tenths of a second.
static const double MOST_THROWAWAY_SECONDS = 15;

static bool may_post(const Backlog *backlogs, size_t count) {
  bool is_any_concerned = false;
  for (const Backlog *one = backlogs; one < backlogs + count; one++) {
    if (one->is_concerned && !one->is_resting && backlog_is_below(*one, READY_TASKS))
      return true;
    is_any_concerned |= one->is_concerned;
  }
  return !is_any_concerned;
}

static Quota quota(Backlog backlog, size_t case_count) {
  double steps = SECONDS_A_TASK / backlog.step_seconds;
  if (backlog.tasks > READY_TASKS && backlog.may_be_passed && !backlog.is_resting &&
      case_count >= LARGE_BATCH)
    return (Quota){GETS_ALL, steps, .goes_first = true};
  if (backlog.is_resting || !backlog_is_below(backlog, MOST_TASKS))
    return (Quota){.portion = GETS_NOTHING};
  return (Quota){backlog.tasks > READY_TASKS ? GETS_NOVEL : GETS_ALL, .steps = steps};
}

// One batch is enough to say why no target runs a kernel.
static uint64_t cases_wanted(const FuzzedKernel *kernel, uint64_t missing) {
  return kernel->produced && !fuzzed_kernel_runs_anywhere(kernel) ? 0 : missing;
}

static const char *why_skip(const Campaign *campaign, const KernelInstance *instance,
                            unsigned *loss_limit) {
  *loss_limit = LOSS_LIMIT;
  return campaign->options->provider.cases_each && instance->seconds > MOST_THROWAWAY_SECONDS
             ? "the driver is too slow on it, and a new program finds more"
             : NULL;
}

static void post(Batch *batch) {
  if (!batch->snapshot)
    return;
  ledger_add_snapshot(batch->kernel->ledger, batch->snapshot);
  ledger_save(batch->kernel->ledger, batch->snapshot);
  batch->snapshot = NULL;
}

static void finish_task(Task *task) {
  if (!task->hits.count)
    return;
  ledger_add_hits(task->batch->kernel->ledger, task);
  ledger_save(task->batch->kernel->ledger, NULL);
}

static void settle(Batch *batch) {
  ledger_add_cases(batch->kernel->ledger, batch);
  if (!batch->kernel->in_flight && !batch->kernel->is_in_time_slice)
    ledger_save(batch->kernel->ledger, NULL);
}

const Scheduler scheduler_by_time = {false,    may_post, quota,       cases_wanted,
                                     why_skip, post,     finish_task, settle};
