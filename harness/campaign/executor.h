// An executor serves one target for one job: it works through a queue of tasks, on its own thread.
#pragma once

#include "harness/campaign/scheduler.h"

typedef struct Executor Executor;

// It signals `has_room` after each task. It lives in `arena`, and takes over `runner`. NULL if the
// campaign has failed, for want of a thread.
Executor *executor_start(Campaign *campaign, size_t target, Runner *runner,
                         pthread_cond_t *has_room, Arena *arena);
// Once it is closed: waits until it has finished all its tasks.
void executor_join(Executor *executor);

// These need the campaign's lock held.
void executor_push(Executor *executor, Task *task);
void executor_close(Executor *executor);
Backlog executor_backlog(const Executor *executor);

// A case's weight in Backlog.step_seconds: each launch costs something by itself.
static inline double executor_steps(const Expectation *expectation) {
  return (double)expectation->steps + 5000;
}
