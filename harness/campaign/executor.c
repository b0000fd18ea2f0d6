// Works through a target's queue, and measures what its work costs, for the scheduler.
#include "harness/campaign/executor.h"

#include "harness/campaign/job.h"
#include "harness/campaign/serve.h"
#include "oracles/support/base/process.h"

#include <math.h>

enum { QUEUED_BYTES = 96 << 20 }; // For one target, in all jobs.
static const double MOST_OWED_SECONDS = 5;

struct Executor {
  Server server;
  TaskQueue queue;
  pthread_cond_t *has_room;
  pthread_t thread, confirming_thread;
  double step_seconds;
  size_t tasks_ahead;  // That went to the head of the queue, and have yet to finish.
  double first_credit; // Seconds that such tasks may still take.
  double owed;         // As in Backlog.
  TargetTimes times;
};

void executor_push(Executor *executor, Task *task) {
  task_queue_push(&executor->queue, task, task->goes_first);
  executor->tasks_ahead += task->goes_first;
  executor->owed = fmax(executor->owed - task->search_seconds, -SECONDS_A_TASK);
}

Backlog executor_backlog(const Executor *executor) {
  const Server *server = &executor->server;
  // Tasks that are on their way to a far driver are no sign that it is behind.
  size_t depth = runner_depth(server->runner), tasks = executor->queue.tasks;
  return (Backlog){.tasks = tasks > depth ? tasks - depth : tasks > 0,
                   .is_full =
                       executor->queue.bytes >= QUEUED_BYTES / server->campaign->options->jobs,
                   .is_resting = server->health.is_cut_off || health_is_resting(&server->health),
                   .is_concerned = true,
                   .tasks_ahead = executor->tasks_ahead,
                   .may_be_passed = !executor->tasks_ahead && executor->first_credit >= 0,
                   .step_seconds = executor->step_seconds,
                   .owed = executor->owed};
}

// Sends `task` and those that are queued behind it, as far as their programs are built.
static void send_ahead(Executor *executor, Task *task) {
  Server *server = &executor->server;
  unsigned depth = runner_depth(server->runner);
  for (unsigned i = 0; depth && i <= depth && task &&
                       (!task->count || task->batch->program->builds[server->target].is_tried);
       i++) {
    serve_ahead(server, task);
    pthread_mutex_lock(&server->campaign->lock);
    task = i ? task->next : executor->queue.first;
    pthread_mutex_unlock(&server->campaign->lock);
  }
}

// Gives the seconds that its launches took.
static double serve(Executor *executor, Task *task) {
  Server *server = &executor->server;
  // When time is up, an executor that keeps pace finishes what it has, and a backlog is dropped.
  task->is_cut_short = server->campaign->cancel_runs || health_is_resting(&server->health);
  double start = process_clock(), launching = 0;
  if (!task->is_cut_short && !task->batch->program->builds[server->target].is_tried)
    serve_build(server, task);
  double built = process_clock();
  if (task->count && !task->is_cut_short) {
    send_ahead(executor, task);
    launching = serve_cases(server, task);
  }
  task->seconds = process_clock() - built;
  executor->times.building += built - start;
  executor->times.running += task->seconds;
  return launching;
}

static void learn_costs(Executor *executor, const Task *task, double launching) {
  double steps = 0;
  for (size_t i = 0; i < task->count; i++)
    steps += executor_steps(task->launches[i].expectation);
  // A short task cannot show that a driver is slow, as most of that time may be a compile.
  if (launching > 0 && (launching > SECONDS_A_TASK || launching < executor->step_seconds * steps))
    executor->step_seconds = sqrt(executor->step_seconds * launching / steps);
  if (runner_target(executor->server.runner)->driver->compiles_each_local_size)
    executor->owed = fmin(executor->owed + launching, MOST_OWED_SECONDS);
  executor->tasks_ahead -= task->goes_first;
  executor->first_credit = task->goes_first
                               ? executor->first_credit - task->seconds
                               : fmin(executor->first_credit + task->seconds, SECONDS_A_TASK);
}

static void *work(void *context) {
  Executor *executor = context;
  pthread_mutex_t *lock = &executor->server.campaign->lock;
  double start = process_clock();
  pthread_mutex_lock(lock);
  for (Task *task; (task = task_queue_take(&executor->queue, lock));) {
    pthread_mutex_unlock(lock);
    double launching = serve(executor, task);
    pthread_mutex_lock(lock);
    task_queue_count_off(&executor->queue, task);
    learn_costs(executor, task, launching);
    if (task->failures.count)
      confirmer_submit(executor->server.confirmer, task);
    else
      task_finish(task);
    pthread_cond_signal(executor->has_room);
    executor->times.waiting =
        process_clock() - start - executor->times.building - executor->times.running;
  }
  confirmer_close(executor->server.confirmer);
  pthread_mutex_unlock(lock);
  runner_free(executor->server.runner);
  return NULL;
}

Executor *executor_start(Campaign *campaign, size_t target, Runner *runner,
                         pthread_cond_t *has_room, Arena *arena) {
  Executor *executor = ARENA_NEW(arena, Executor);
  Detours *detours = detours_create(campaign->options, &campaign->targets[target],
                                    &campaign->verdicts_due[target], arena);
  Confirmer *confirmer = confirmer_create(campaign, target, detours, has_room, arena);
  *executor = (Executor){
      {campaign, target, runner, detours, confirmer, {campaign, target, .runner = runner}},
      .has_room = has_room,
      .step_seconds = 2e-9 * campaign->targets[target].driver->slowness};
  if (job_start_thread(campaign, &executor->confirming_thread, confirmer_work, confirmer)) {
    if (job_start_thread(campaign, &executor->thread, work, executor))
      return executor;
    pthread_mutex_lock(&campaign->lock);
    confirmer_close(confirmer);
    pthread_mutex_unlock(&campaign->lock);
    pthread_join(executor->confirming_thread, NULL);
  }
  runner_free(runner);
  return NULL;
}

void executor_close(Executor *executor) {
  task_queue_close(&executor->queue);
}

void executor_join(Executor *executor) {
  Campaign *campaign = executor->server.campaign;
  const CampaignOptions *options = campaign->options;
  pthread_join(executor->thread, NULL);
  pthread_join(executor->confirming_thread, NULL);
  if (!options->times)
    return;
  pthread_mutex_lock(&campaign->lock);
  TargetTimes *sum = &options->times[executor->server.target];
  sum->building += executor->times.building / options->jobs;
  sum->running += executor->times.running / options->jobs;
  sum->waiting += executor->times.waiting / options->jobs;
  sum->confirming += confirmer_seconds(executor->server.confirmer) / options->jobs;
  pthread_mutex_unlock(&campaign->lock);
}
