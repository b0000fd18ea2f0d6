// A list of tasks, linked through the tasks themselves.
#include "harness/campaign/queue.h"

void task_queue_push(TaskQueue *queue, Task *task, bool goes_first) {
  task->next = goes_first ? queue->first : NULL;
  if (!queue->first)
    queue->first = queue->last = task;
  else if (goes_first)
    queue->first = task;
  else {
    queue->last->next = task;
    queue->last = task;
  }
  queue->tasks++;
  queue->bytes += task->batch->bytes;
  pthread_cond_signal(&queue->has_work);
}

Task *task_queue_take(TaskQueue *queue, pthread_mutex_t *lock) {
  while (!queue->first && !queue->is_closed)
    pthread_cond_wait(&queue->has_work, lock);
  Task *task = queue->first;
  queue->first = task ? task->next : NULL;
  return task;
}

void task_queue_count_off(TaskQueue *queue, const Task *task) {
  queue->tasks--;
  queue->bytes -= task->batch->bytes;
}

void task_queue_close(TaskQueue *queue) {
  queue->is_closed = true;
  pthread_cond_signal(&queue->has_work);
}
