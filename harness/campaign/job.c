// Starts a job's executors, hands them batches, and waits for them.
#include "harness/campaign/job.h"

#include "harness/campaign/executor.h"
#include "oracles/support/base/process.h"

#include <math.h>

enum { STACK_SIZE = 16 << 20 };

struct Job {
  Campaign *campaign;
  Runner **runners; // These three are for each target.
  Executor **executors;
  Backlog *backlogs;
  pthread_cond_t has_room;
  uint64_t batch_count;
  double corpus_seconds;
};

bool job_start_thread(Campaign *campaign, pthread_t *thread, void *(*work)(void *), void *context) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  int failure = pthread_create(thread, &attributes, work, context);
  pthread_attr_destroy(&attributes);
  if (failure)
    campaign_fail(campaign, "cannot start a thread: try a smaller -j");
  return !failure;
}

void job_run(Campaign *campaign) {
  Arena arena = {0};
  size_t count = campaign->target_count, started = 0;
  Job job = {campaign, ARENA_ARRAY(&arena, Runner *, count), ARENA_ARRAY(&arena, Executor *, count),
             ARENA_ARRAY(&arena, Backlog, count), .has_room = PTHREAD_COND_INITIALIZER};
  for (; started < count; started++) {
    job.runners[started] =
        runner_create(&campaign->targets[started],
                      &(RunnerOptions){.patience = RUNNER_HASTY,
                                       .cancel = &campaign->cancel_runs,
                                       .waits_briefly = !campaign->scheduler->is_repeatable});
    job.executors[started] =
        executor_start(campaign, started, job.runners[started], &job.has_room, &arena);
    if (!job.executors[started])
      break;
  }
  if (started == count && campaign->options->work)
    campaign->options->work(&job, campaign->options->work_context);
  else if (started == count)
    job_rotate(&job);
  pthread_mutex_lock(&campaign->lock);
  for (size_t t = 0; t < started; t++)
    executor_close(job.executors[t]);
  pthread_mutex_unlock(&campaign->lock);
  while (started)
    executor_join(job.executors[--started]);
  arena_free(&arena);
}

Campaign *job_campaign(const Job *job) {
  return job->campaign;
}

Runner *const *job_runners(const Job *job) {
  return job->runners;
}

uint64_t job_batch_count(const Job *job) {
  return job->batch_count;
}

double *job_corpus_seconds(Job *job) {
  return &job->corpus_seconds;
}

// Leaves `job->backlogs` up to date. `kernel` and its `latest` quotas are NULL for a build, which
// concerns every target.
static void await_room(Job *job, const FuzzedKernel *kernel, const Quota *latest) {
  Campaign *campaign = job->campaign;
  for (;; campaign_wait(campaign, &job->has_room, 0.1)) {
    for (size_t t = 0; t < campaign->target_count; t++) {
      job->backlogs[t] = executor_backlog(job->executors[t]);
      job->backlogs[t].is_concerned = !kernel || fuzzed_kernel_runs_on(kernel, t);
      job->backlogs[t].is_lingered_for = latest && latest[t].lingers;
      job->backlogs[t].owed = kernel && kernel->may_linger ? job->backlogs[t].owed : 0;
      job->backlogs[t].has_failed = kernel && kernel->instances[t].has_failed;
    }
    if (campaign->stop || campaign->scheduler->may_post(job->backlogs, campaign->target_count))
      return;
  }
}

void job_await_quotas(Job *job, const FuzzedKernel *kernel, Quota *quotas) {
  pthread_mutex_lock(&job->campaign->lock);
  await_room(job, kernel, quotas);
  pthread_mutex_unlock(&job->campaign->lock);
  for (size_t t = 0; t < job->campaign->target_count; t++)
    quotas[t] = job->campaign->scheduler->quota(job->backlogs[t]);
}

// A mere compiler sets the pace only if there is no other kind of target.
bool job_await_takers(Job *job, bool *get_it) {
  enum { PROGRAM_TASKS = 16 }; // About.
  Campaign *campaign = job->campaign;
  bool any_runs = false, is_needed = false;
  for (size_t t = 0; t < campaign->target_count; t++)
    any_runs |= campaign->targets[t].runs_kernels;
  pthread_mutex_lock(&campaign->lock);
  while (!campaign->stop && !is_needed) {
    for (size_t t = 0; t < campaign->target_count; t++) {
      Backlog backlog = executor_backlog(job->executors[t]);
      bool runs = campaign->targets[t].runs_kernels;
      size_t enough = runs ? PROGRAM_TASKS : READY_TASKS;
      get_it[t] = !backlog.is_resting && backlog_is_below(backlog, 2 * enough);
      is_needed |= get_it[t] && runs == any_runs && backlog_is_below(backlog, enough);
    }
    if (!is_needed)
      campaign_wait(campaign, &job->has_room, 0.1);
  }
  pthread_mutex_unlock(&campaign->lock);
  return !campaign->stop;
}

static void queue(Job *job, Batch *batch) {
  batch->bytes = arena_size(&batch->arena);
  batch->program->in_flight++;
  batch->pending = 1;
  for (size_t t = 0; t < job->campaign->target_count; t++)
    if (batch->tasks[t].batch) {
      executor_push(job->executors[t], &batch->tasks[t]);
      batch->pending++;
    }
  job->batch_count += batch->pending > 1 || batch->kernel;
  batch_release(batch);
}

void job_post(Job *job, Batch *batch) {
  pthread_mutex_lock(&job->campaign->lock);
  batch->kernel->in_flight++;
  job->campaign->scheduler->post(batch);
  queue(job, batch);
  pthread_mutex_unlock(&job->campaign->lock);
}

void job_post_builds(Job *job, FuzzedProgram *program) {
  Campaign *campaign = job->campaign;
  Batch *batch = batch_create(program, NULL);
  pthread_mutex_lock(&campaign->lock);
  bool has_waited = false;
  for (size_t t = 0; t < campaign->target_count && !program->is_copy; t++) {
    TargetBuild *build = &program->builds[t];
    if (build->is_posted || build->is_tried)
      continue;
    if (!has_waited)
      await_room(job, NULL, NULL);
    has_waited = true;
    build->is_posted = job->campaign->scheduler->quota(job->backlogs[t]).portion != GETS_NOTHING;
    batch->tasks[t].batch = build->is_posted ? batch : NULL;
  }
  queue(job, batch);
  pthread_mutex_unlock(&campaign->lock);
}

bool job_await_settled(Job *job, const FuzzedProgram *program, double seconds) {
  pthread_mutex_lock(&job->campaign->lock);
  for (double end = process_clock() + seconds; program->in_flight && process_clock() < end;)
    campaign_wait(job->campaign, &job->has_room, fmin(seconds, 0.1));
  bool is_settled = !program->in_flight;
  pthread_mutex_unlock(&job->campaign->lock);
  return is_settled;
}

void job_pause(Job *job) {
  pthread_mutex_lock(&job->campaign->lock);
  campaign_wait(job->campaign, &job->has_room, 0.02);
  pthread_mutex_unlock(&job->campaign->lock);
}
