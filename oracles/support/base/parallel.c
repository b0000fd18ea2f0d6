// One thread for each item: the items are few, and each takes long.
#include "oracles/support/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

void parallel_for_each(void *items, size_t count, size_t item_size, void *(*work)(void *item)) {
  pthread_t threads[count + 1];
  size_t started = 1;
  while (started < count &&
         !pthread_create(&threads[started], NULL, work, (char *)items + started * item_size))
    started++;
  for (size_t i = 0; i < count; i++)
    if (i && i < started)
      pthread_join(threads[i], NULL);
    else
      work((char *)items + i * item_size);
}

typedef struct {
  size_t count;
  void (*work)(void *context, size_t index, unsigned job);
  void *context;
  atomic_size_t next_index;
  atomic_uint next_job;
} Range;

static void *take_from_range(void *context) {
  Range *range = context;
  unsigned job = range->next_job++;
  for (size_t index; (index = range->next_index++) < range->count;)
    range->work(range->context, index, job);
  return NULL;
}

void parallel_for_range(size_t count, unsigned jobs,
                        void (*work)(void *context, size_t index, unsigned job), void *context) {
  parallel_for_each(&(Range){count, work, .context = context}, count < jobs ? count : jobs, 0,
                    take_from_range);
}
