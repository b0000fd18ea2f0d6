// The scheduler of --time: the search goes at the pace of the fastest target, and nothing waits
// for a slow one before it is saved. A target that falls behind gets only the novel cases.
//
// A driver such as PoCL compiles anew for each local size, and a thousand more cases then cost it
// little. So the search *lingers* at a local size that such a driver has taken, until it has worked
// as long for that driver as the driver itself has. Those batches go ahead of the novel cases.
//
// A steered run has a variant of it. There each program is made for the targets that have room for
// one, so they get all of it without waiting.
#include "harness/campaign/ledger.h"
#include "harness/campaign/scheduler.h"

enum { MOST_TASKS = 512, LOSS_LIMIT = 2 }; // The second is for a task: see observation_loss().
enum { MOST_TASKS_AHEAD = 12 };
// For a kernel of which there is an endless stream. A usual one takes a few tenths of a second.
static const double MOST_THROWAWAY_SECONDS = 15;

static bool may_linger(Backlog backlog) {
  if (backlog.owed <= 0 || !backlog.is_concerned || backlog.has_failed || backlog.is_resting)
    return false;
  return backlog.is_lingered_for ? backlog.tasks_ahead < MOST_TASKS_AHEAD
                                 : backlog.tasks <= READY_TASKS || backlog.may_be_passed;
}

static bool may_post(const Backlog *backlogs, size_t count) {
  bool is_any_concerned = false;
  for (const Backlog *one = backlogs; one < backlogs + count; one++) {
    if ((one->is_concerned && !one->is_resting && backlog_is_below(*one, READY_TASKS)) ||
        may_linger(*one))
      return true;
    is_any_concerned |= one->is_concerned;
  }
  return !is_any_concerned;
}

static Quota quota(Backlog backlog) {
  double steps = SECONDS_A_TASK / backlog.step_seconds;
  bool is_behind = backlog.tasks > READY_TASKS;
  if (may_linger(backlog))
    return (Quota){GETS_ALL, steps, .goes_first = is_behind, .lingers = true};
  if (backlog.is_resting || !backlog_is_below(backlog, MOST_TASKS))
    return (Quota){.portion = GETS_NOTHING};
  // Most novel cases have only a new shape, which is dear for a driver that is owed time.
  return (Quota){!is_behind         ? GETS_ALL
                 : backlog.owed > 0 ? GETS_NEW_CODE
                                    : GETS_NOVEL,
                 .steps = steps};
}

// One batch is enough to say why no target runs a kernel.
static uint64_t cases_wanted(const FuzzedKernel *kernel, uint64_t missing) {
  return kernel->produced && !fuzzed_kernel_runs_anywhere(kernel) ? 0 : missing;
}

static const char *why_skip(const Campaign *campaign, const KernelInstance *instance,
                            unsigned *loss_limit) {
  *loss_limit = LOSS_LIMIT;
  const Provider *provider = &campaign->options->provider;
  if (provider->count == SIZE_MAX && instance->has_failed)
    return "the kernel has failed already, and a new program finds more";
  return provider->cases_each && instance->spending.running > MOST_THROWAWAY_SECONDS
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

static bool may_always_post(const Backlog *backlogs, size_t count) {
  (void)backlogs, (void)count;
  return true;
}

static Quota quota_as_if_idle(Backlog backlog) {
  backlog.tasks = 0;
  return quota(backlog);
}

const Scheduler scheduler_steered = {
    false, may_always_post, quota_as_if_idle, cases_wanted, why_skip, post, finish_task, settle};
