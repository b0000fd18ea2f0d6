// A job is one thread that compiles programs and searches for cases, with an executor for each
// target. It posts a batch and goes on to the next while they build and launch. -j counts jobs.
#pragma once

#include "harness/campaign/scheduler.h"

// Starts a thread with the stack that the oracle needs. If it cannot, the campaign fails.
bool job_start_thread(Campaign *campaign, pthread_t *thread, void *(*work)(void *), void *context);
// Runs CampaignOptions.work, or else job_rotate(), with executors of its own.
void job_run(Campaign *campaign);
// The usual work: takes programs from the campaign, and gives their kernels time slices.
void job_rotate(Job *job);

Campaign *job_campaign(const Job *job);
Runner *const *job_runners(const Job *job); // For each target.
uint64_t job_batch_count(const Job *job);   // Of those that gave an executor or a ledger work.
double *job_corpus_seconds(Job *job);       // What it has spent on saving corpora.

// All of these take the lock.

// Waits until the scheduler lets it post a batch of `kernel`. `quotas` has each target's of the
// batch before, and gets those of this one.
void job_await_quotas(Job *job, const FuzzedKernel *kernel, Quota *quotas);
// For a provider that steers: waits until a target needs another program, and marks those that have
// room for one. False if the campaign has stopped.
bool job_await_takers(Job *job, bool *get_it);
// Queues each task whose `batch` is set.
void job_post(Job *job, Batch *batch);
// Posts the program's builds that are not posted yet.
void job_post_builds(Job *job, FuzzedProgram *program);
// Waits until none of the program's batches is in flight, for at most `seconds`. True if so.
bool job_await_settled(Job *job, const FuzzedProgram *program, double seconds);
// Waits for an executor to finish a task, but only for a moment.
void job_pause(Job *job);
