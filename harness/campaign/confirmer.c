// Works through the failures of each task, and counts each as a hit of a finding or as unconfirmed.
#include "harness/campaign/confirmer.h"

#include "harness/campaign/fatal.h"
#include "harness/campaign/scheduler.h"
#include "oracles/support/base/process.h"

enum {
  MOST_UNCONFIRMED = 16, // In a row. Then ever fewer of a kernel's failures get fresh workers.
  // What may be in line. The end of a campaign has time for only a few more confirmations.
  MOST_TASKS = 32,
  MOST_BYTES = 96 << 20, // In all jobs.
  MOST_KERNELS = 2,
};

struct Confirmer {
  Campaign *campaign;
  size_t target;
  Detours *detours;
  pthread_cond_t *has_room, task_done;
  TaskQueue queue;
  pthread_mutex_t turn; // Guards the rest, so that one failure is taken in at a time.
  RunnerPool switched;  // For the driver's switches.
  double seconds;
};

Confirmer *confirmer_create(Campaign *campaign, size_t target, Detours *detours,
                            pthread_cond_t *has_room, Arena *arena) {
  Confirmer *confirmer = ARENA_NEW(arena, Confirmer);
  *confirmer =
      (Confirmer){campaign, target, detours, has_room, .switched.cancel = &campaign->cancel_intake};
  return confirmer;
}

// For a failure that can be neither confirmed nor dismissed, and that the search may never meet
// again. Gives what it has told the user.
static const char *keep_unsettled(const Confirmer *confirmer, const PreparedTest *test,
                                  const Observation *failure, const char *why, Arena *arena) {
  const Launch *last = test->kernel ? &test->launches[test->launch_count - 1] : NULL;
  const char *what = arena_printf(arena, "a failure (%s) could not be confirmed, as %s",
                                  failure_kind_name(failure->kind), why);
  fatal_keep(confirmer->campaign, &test->compilation, last ? prepared_signature(test) : NULL, last,
             what, arena);
  return what;
}

static const char *take_in(Confirmer *confirmer, Task *task, PreparedTest test,
                           const Observation *failure, IntakeNotes *notes) {
  Campaign *campaign = confirmer->campaign;
  const Provider *provider = &campaign->options->provider;
  Suspect suspect = {test, failure, .is_throwaway = provider->cases_each,
                     .is_of_endless_run = provider->count == SIZE_MAX};
  Arena arena = {0};
  const char *id = NULL;
  Error error;
  Observation disturbance = {0};
  Intake intake = campaign->intake;
  intake.disturbance = &disturbance;
  intake.notes = notes;
  pthread_mutex_lock(&confirmer->turn);
  double before = process_clock();
  if (!intake_failure(&intake, &confirmer->switched, suspect, &arena, &id, &error))
    campaign_fail(campaign, error.message);
  confirmer->seconds += process_clock() - before;
  pthread_mutex_unlock(&confirmer->turn);
  if (!id && (campaign->cancel_intake || disturbance.is_cut_off) &&
      target_is_cut_off(test.compilation.target)) {
    const char *what =
        keep_unsettled(confirmer, &test, failure, "the machine went out of reach", &arena);
    task_is_abandoned(task, &(Observation){OBSERVED_SKIP, .summary = what, .is_transient = true});
    task->is_cut_off = true;
  } else if (!id && campaign->cancel_intake && suspect.is_of_endless_run &&
             !prepared_itinerary(&test)) {
    keep_unsettled(confirmer, &test, failure, "the campaign was stopped", &arena);
    task->is_cut_off = true;
  }
  task->is_cut_short |= !id && campaign->cancel_intake;
  if (disturbance.is_transient)
    task_is_abandoned(task, &disturbance);
  id = id ? arena_printf(&task->arena, "%s", id) : NULL;
  arena_free(&arena);
  return id;
}

static void note_finding(Spending *spending, const char *id, const IntakeNotes *notes) {
  spending->has_finding |= id != NULL;
  spending->signature = notes->is_new ? notes->signature : spending->signature;
}

const char *confirmer_take_in(Confirmer *confirmer, Task *task, PreparedTest test,
                              const Observation *failure, Spending *spending) {
  IntakeNotes notes = {0};
  const char *id = take_in(confirmer, task, test, failure, &notes);
  note_finding(spending, id, &notes);
  return id;
}

static void count_failure(Confirmer *confirmer, Task *task, const TaskFailure *failure) {
  KernelInstance *instance = &task->batch->kernel->instances[confirmer->target];
  bool is_due =
      instance->unconfirmed < MOST_UNCONFIRMED || __builtin_popcountll(instance->unconfirmed) == 1;
  IntakeNotes notes = {0};
  double before = process_clock();
  const char *id = is_due && !task->is_cut_off
                       ? take_in(confirmer, task, failure->test, failure->observation, &notes)
                       : NULL;
  double seconds = process_clock() - before;
  task->seconds += seconds;
  if (prepared_itinerary(&failure->test)) {
    // The time that went into a new finding was well spent.
    detours_charge_failure(confirmer->detours, &notes.needed,
                           notes.is_new ? 0 : failure->seconds + seconds);
  } else {
    instance->spending.confirming += seconds;
    note_finding(&instance->spending, id, &notes);
  }
  if (task->is_cut_off || (!id && confirmer->campaign->cancel_intake))
    return;
  if (id)
    LIST_PUSH(&task->arena, task->hits, id);
  instance->unconfirmed = id ? 0 : instance->unconfirmed + 1;
  task->tally.unconfirmed += !id;
  task->tally.loss += observation_loss(failure->observation);
}

void *confirmer_work(void *context) {
  Confirmer *confirmer = context;
  pthread_mutex_t *lock = &confirmer->campaign->lock;
  pthread_mutex_lock(lock);
  for (Task *task; (task = task_queue_take(&confirmer->queue, lock));) {
    pthread_mutex_unlock(lock);
    for (size_t i = 0; i < task->failures.count; i++)
      count_failure(confirmer, task, &task->failures.items[i]);
    pthread_mutex_lock(lock);
    task_queue_count_off(&confirmer->queue, task);
    task_finish(task);
    pthread_cond_signal(&confirmer->task_done);
    pthread_cond_signal(confirmer->has_room);
  }
  pthread_mutex_unlock(lock);
  runner_pool_free(&confirmer->switched);
  return NULL;
}

static bool is_line_long(const Confirmer *confirmer) {
  const TaskQueue *queue = &confirmer->queue;
  size_t kernels = 0;
  for (const Task *task = queue->first; task; task = task->next) {
    const Task *earlier = queue->first;
    while (earlier->batch->kernel != task->batch->kernel)
      earlier = earlier->next;
    kernels += earlier == task;
  }
  return kernels > MOST_KERNELS || queue->tasks > MOST_TASKS ||
         queue->bytes > MOST_BYTES / confirmer->campaign->options->jobs;
}

void confirmer_submit(Confirmer *confirmer, Task *task) {
  Campaign *campaign = confirmer->campaign;
  // With --cases, batches must be settled in order. With --route, every case needs the detours.
  bool waits_for_verdict = campaign->scheduler->is_repeatable || campaign->options->routes.count;
  task_queue_push(&confirmer->queue, task, false);
  while (waits_for_verdict ? confirmer->queue.tasks : is_line_long(confirmer))
    pthread_cond_wait(&confirmer->task_done, &campaign->lock);
}

void confirmer_close(Confirmer *confirmer) {
  task_queue_close(&confirmer->queue);
}

double confirmer_seconds(const Confirmer *confirmer) {
  return confirmer->seconds;
}
