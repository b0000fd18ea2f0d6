// One thread for each item: the items are few, and each takes long.
#include "oracles/support/base/parallel.h"

#include <pthread.h>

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
