// Runs one function on several items at once.
#pragma once

#include <stddef.h>

// Calls `work` on each of the `count` items of `item_size` bytes, each on a thread of its own, and
// waits for all. The caller's thread takes the first item, and any for which no thread would start.
// With an `item_size` of 0, all threads get the same item.
void parallel_for_each(void *items, size_t count, size_t item_size, void *(*work)(void *item));
// Calls `work` for each index below `count`, in order, on up to `jobs` threads. `job` tells them
// apart.
void parallel_for_range(size_t count, unsigned jobs,
                        void (*work)(void *context, size_t index, unsigned job), void *context);
