// An executor serves one target for one job: it works through a queue of tasks, on its own thread.
#pragma once

#include "harness/campaign/scheduler.h"

typedef struct Executor Executor;

// It signals `has_room` after each task. It lives in `arena`, and takes over `runner`.
Executor *executor_create(Campaign *campaign, size_t target, Runner *runner,
                          pthread_cond_t *has_room, Arena *arena);
// The thread's function, for an Executor. Returns once it is closed and its queue is empty.
void *executor_work(void *context);

// These need the campaign's lock held.
void executor_push(Executor *executor, Task *task);
void executor_close(Executor *executor);
Backlog executor_backlog(const Executor *executor);

// A case's weight in Backlog.step_seconds: each launch costs something by itself.
static inline double executor_steps(const Expectation *expectation) {
  return (double)expectation->steps + 5000;
}
