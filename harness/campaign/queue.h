// The tasks that wait for one thread. The campaign's lock guards it.
#pragma once

#include "harness/campaign/batch.h"

// Zeroed, it is empty.
typedef struct {
  Task *first, *last;
  size_t tasks, bytes; // These count a task until it is done, and not only until it is taken.
  bool is_closed;      // No more will come.
  pthread_cond_t has_work;
} TaskQueue;

void task_queue_push(TaskQueue *queue, Task *task, bool goes_first);
// Waits for a task. NULL once the queue is closed and empty.
Task *task_queue_take(TaskQueue *queue, pthread_mutex_t *lock);
void task_queue_count_off(TaskQueue *queue, const Task *task);
void task_queue_close(TaskQueue *queue);
