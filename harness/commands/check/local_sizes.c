// OpenCL API, clEnqueueNDRangeKernel: with a null local size, the implementation picks one.
#include "harness/commands/check/local_sizes.h"

#include "oracles/support/base/size.h"

#include <stdlib.h>

static void add_sizes(NDRange range, unsigned dimension, const Profile *profile, size_t room,
                      Ranges *ranges, Arena *arena) {
  if (dimension == range.dimensions) {
    LIST_PUSH(arena, *ranges, range);
    return;
  }
  size_t most = size_min(size_min(room, range.global[dimension]),
                         size_max(profile->max_item_sizes[dimension], 1));
  for (size_t size = 1; size <= most; size++) {
    range.local[dimension] = size;
    if (range.global[dimension] % size == 0)
      add_sizes(range, dimension + 1, profile, room / size, ranges, arena);
  }
}

static int largest_first(const void *left, const void *right) {
  const size_t *one = ((const NDRange *)left)->local, *other = ((const NDRange *)right)->local;
  const size_t keys[2][3] = {{one[0] * one[1] * one[2], one[0], one[1]},
                             {other[0] * other[1] * other[2], other[0], other[1]}};
  for (size_t i = 0; i < 3; i++)
    if (keys[0][i] != keys[1][i])
      return keys[0][i] > keys[1][i] ? -1 : 1;
  return 0;
}

static void move_up(Ranges *ranges, size_t from, size_t to) {
  NDRange moved = ranges->items[from];
  memmove(&ranges->items[to + 1], &ranges->items[to], (from - to) * sizeof moved);
  ranges->items[to] = moved;
}

Ranges local_sizes_of(const NDRange *range, const Profile *profile, size_t largest_group,
                      Arena *arena) {
  enum { ORACLES_LARGEST_GROUP = 1 << 16 };
  Ranges ranges = {0};
  size_t room =
      size_min(largest_group ? largest_group : profile->max_group_size, ORACLES_LARGEST_GROUP);
  add_sizes(*range, 0, profile, size_max(room, 1), &ranges, arena);
  if (ranges.count > 1)
    qsort(ranges.items, ranges.count, sizeof *ranges.items, largest_first);
  if (ranges.count > LOCAL_SIZES_THAT_DIFFER_MOST) {
    move_up(&ranges, ranges.count - 1, 1);
    move_up(&ranges, ranges.count / 2 + 1, 2);
  }
  return ranges;
}
