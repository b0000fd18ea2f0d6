// Generates NDRanges. The round's style in `plan` gives the local size. The number of groups and
// the offset are chosen separately, since they can vary without making a driver compile again.
#include "fuzz/search/shape.h"

#include <string.h>

enum { MOST_WORK_ITEMS = 1 << 20, LARGEST_OFFSET = 1 << 30 };

size_t shape_local(const NDRange *range, unsigned axis) {
  return range->local[0] ? range->local[axis] : 1;
}

size_t shape_group_size(const NDRange *range) {
  return shape_local(range, 0) * shape_local(range, 1) * shape_local(range, 2);
}

size_t shape_groups(const NDRange *range, unsigned axis) {
  return (range->global[axis] + shape_local(range, axis) - 1) / shape_local(range, axis);
}

bool shape_has_offset(const NDRange *range) {
  return range->offset[0] || range->offset[1] || range->offset[2];
}

bool shape_equal(const NDRange *left, const NDRange *right) {
  return left->dimensions == right->dimensions && shape_shares_build(left, right) &&
         memcmp(left->global, right->global, sizeof left->global) == 0 &&
         memcmp(left->offset, right->offset, sizeof left->offset) == 0;
}

bool shape_shares_build(const NDRange *left, const NDRange *right) {
  return memcmp(left->local, right->local, sizeof left->local) == 0 &&
         shape_has_offset(left) == shape_has_offset(right) &&
         (left->local[0] || memcmp(left->global, right->global, sizeof left->global) == 0);
}

static unsigned axes_used(const Space *space) {
  return (unsigned)size_max(space->signature->dimensions_used, 1);
}

static void fit_group(const GroupLimits *limits, NDRange *range) {
  size_t *local = range->local;
  for (unsigned axis = 0; axis < 3; axis++)
    local[axis] = size_max(size_min(local[axis], limits->item_sizes[axis]), 1);
  while (shape_group_size(range) > size_max(limits->group_size, 1)) {
    unsigned longest = local[1] > local[0];
    local[local[2] > local[longest] ? 2 : longest] /= 2;
  }
}

// The styles. Each gives the local size along one axis, for a group that spans `axes` of them.

static size_t power_of_two(const Space *space, unsigned axes, Random *random) {
  (void)space;
  return axes == 1 ? (size_t)4 << random_below(random, 7)
                   : (size_t)2 << random_below(random, 6 - axes);
}

static size_t odd(const Space *space, unsigned axes, Random *random) {
  static const size_t sizes[] = {3, 5, 7, 9, 11, 13, 15, 17, 31, 33, 61, 63, 65, 127, 129, 251};
  (void)space;
  return sizes[random_below(random, axes == 1 ? COUNT_OF(sizes) : 7 - axes)];
}

static size_t uneven(const Space *space, unsigned axes, Random *random) {
  static const size_t sizes[] = {6, 12, 10, 20, 24, 36, 48, 96, 100, 192};
  (void)space;
  return sizes[random_below(random, axes == 1 ? COUNT_OF(sizes) : 5 - axes)];
}

static size_t small(const Space *space, unsigned axes, Random *random) {
  (void)space;
  return random_between(random, 2, axes == 1 ? 8 : 4);
}

static size_t any(const Space *space, unsigned axes, Random *random) {
  (void)space;
  return random_between(random, 1, axes == 1 ? 80 : 9);
}

static size_t single(const Space *space, unsigned axes, Random *random) {
  (void)space, (void)axes, (void)random;
  return 1;
}

static size_t from_source(const Space *space, unsigned axes, Random *random) {
  size_t size = power_of_two(space, axes, random);
  uint64_t total = 0;
  for (size_t i = 0; i < space->dictionary.count; i++) {
    uint64_t constant = space->dictionary.mentions[i].constant.integer;
    if (constant > 2 && constant <= space->common.group_size &&
        random_prefers(random, bit_length(constant), &total))
      size = constant;
  }
  return size;
}

static size_t large(const Space *space, unsigned axes, Random *random) {
  size_t size = axes == 1 ? space->common.group_size : 32;
  size >>= random_below(random, 3);
  return size - random_chance(random, 30);
}

// Cut down to a device's limits afterwards.
static size_t largest(const Space *space, unsigned axes, Random *random) {
  (void)axes, (void)random;
  return space->largest.group_size;
}

typedef size_t LocalSize(const Space *space, unsigned axes, Random *random);

static const struct {
  LocalSize *local_size;
  unsigned dimensions; // 0 for those that the kernel uses.
  bool offset, ragged, left_to_driver, one_group;
} plan[SHAPE_PLAN_LENGTH] = {
    {.local_size = power_of_two},
    {.local_size = odd},
    {.local_size = small, .one_group = true},
    {.local_size = power_of_two, .offset = true},
    {.local_size = small, .dimensions = 3},
    {.local_size = uneven, .ragged = true},
    {.local_size = largest},
    {.local_size = any, .left_to_driver = true},
    {.local_size = odd, .dimensions = 2, .offset = true},
    {.local_size = from_source},
    {.local_size = single},
    {.local_size = power_of_two, .one_group = true},
    {.local_size = odd, .dimensions = 3, .offset = true, .ragged = true},
    {.local_size = small},
    {.local_size = any},
    {.local_size = large},
    {.local_size = power_of_two, .dimensions = 2},
};

static void choose_local(const Space *space, NDRange *range, LocalSize *local_size, unsigned axes,
                         Random *random) {
  bool square = random_chance(random, 40);
  for (unsigned axis = 0; axis < 3; axis++) {
    if (axis >= axes)
      range->local[axis] = 1;
    else
      range->local[axis] = axis && square ? range->local[0] : local_size(space, axes, random);
    range->local[axis] = size_max(range->local[axis], 1);
  }
  GroupLimits limits = space->common;
  if (local_size == largest) {
    const Profile *profile = space->profiles[random_below(random, space->profile_count)];
    limits = space->largest;
    if (random_chance(random, 50))
      limits.group_size = profile->max_group_size;
  }
  fit_group(&limits, range);
}

void shape_choose_usual_group(const Space *space, NDRange *range, Random *random) {
  LocalSize *local_size = random_chance(random, 50) ? power_of_two : from_source;
  unsigned axes = (unsigned)random_between(random, 1, axes_used(space));
  range->dimensions = (unsigned)size_max(range->dimensions, axes_used(space));
  choose_local(space, range, local_size, random_chance(random, 70) ? axes_used(space) : axes,
               random);
  shape_choose_groups(space, range, USUAL_WORK_ITEMS, random);
}

void shape_choose_groups(const Space *space, NDRange *range, size_t work_items, Random *random) {
  size_t room = size_max(work_items / shape_group_size(range), 2);
  size_t most = work_items > USUAL_WORK_ITEMS || random_chance(random, 30) ? room : 4;
  if (shape_group_size(range) == 1)
    most = size_max(most, 32);
  bool ragged = space->ragged_groups && random_chance(random, 30);
  unsigned first = (unsigned)random_below(random, 3);
  for (unsigned turn = 0; turn < 3; turn++) {
    unsigned axis = (first + turn) % 3;
    size_t local = shape_local(range, axis);
    bool spans = axis < range->dimensions && (axis < axes_used(space) || local > 1);
    size_t groups = spans ? random_between(random, 1, size_min(room, most)) : 1;
    room /= groups;
    range->global[axis] = groups * local - (ragged ? random_below(random, local) : 0);
  }
}

void shape_choose_offset(NDRange *range, Random *random) {
  static const size_t limits[] = {3, 3, 16, 16, 100, 1000};
  size_t limit = random_chance(random, 4) ? LARGEST_OFFSET : RANDOM_ITEM(random, limits);
  for (unsigned axis = 0; axis < range->dimensions; axis++)
    range->offset[axis] = random_between(random, 1, axis ? size_min(limit, 16) : limit);
  if (range->dimensions > 1 && random_chance(random, 25))
    range->offset[random_below(random, range->dimensions)] = 0;
}

NDRange shape_choose(const Space *space, uint64_t round, Random *random) {
  __auto_type style = plan[round % COUNT_OF(plan)];
  if (round >= COUNT_OF(plan)) { // After one pass, traits also come in other combinations.
    style.offset |= random_chance(random, 10);
    if (random_chance(random, 15))
      style.dimensions = (unsigned)random_between(random, 1, 3);
  }
  NDRange range = {.dimensions = style.dimensions ? style.dimensions : axes_used(space)};
  choose_local(space, &range, style.local_size, range.dimensions, random);
  if (space->fixes_local)
    memcpy(range.local, space->fixed.local, sizeof range.local);
  shape_choose_groups(space, &range, USUAL_WORK_ITEMS, random);
  if (style.one_group)
    memcpy(range.global, range.local, sizeof range.global);
  if (style.ragged && space->ragged_groups)
    range.global[0] += random_between(random, 1, size_max(range.local[0] - 1, 1));
  if (style.offset)
    shape_choose_offset(&range, random);
  if (style.left_to_driver && !space->signature->observes_groups)
    range.local[0] = 0;
  shape_conform(space, &range);
  return range;
}

static void conform_axis(const Space *space, NDRange *range, unsigned axis, size_t room) {
  size_t *global = &range->global[axis];
  size_t *local = &range->local[axis];
  *global = space->fixes_global ? space->fixed.global[axis] : size_max(size_min(*global, room), 1);
  range->offset[axis] = space->fixes_offset ? space->fixed.offset[axis]
                                            : size_min(range->offset[axis], LARGEST_OFFSET);
  if (space->ragged_groups || !range->local[0])
    return;
  if (!space->fixes_global)
    *global = size_max(*global / *local, 1) * *local;
  while (*global % *local)
    --*local;
}

void shape_conform(const Space *space, NDRange *range) {
  range->dimensions = (unsigned)size_min(size_max(range->dimensions, space->fixed.dimensions), 3);
  if (space->fixes_global)
    range->dimensions = space->fixed.dimensions;
  for (unsigned axis = range->dimensions; axis < 3; axis++) {
    range->global[axis] = range->local[axis] = 1;
    range->offset[axis] = 0;
  }
  if (space->fixes_local) {
    memcpy(range->local, space->fixed.local, sizeof range->local);
  } else if (range->local[0] || space->signature->observes_groups) {
    fit_group(&space->largest, range);
  } else {
    for (unsigned axis = 0; axis < range->dimensions; axis++)
      range->local[axis] = 0;
  }
  size_t room = MOST_WORK_ITEMS;
  for (unsigned axis = 0; axis < range->dimensions; axis++) {
    conform_axis(space, range, axis, room);
    room = size_max(room / range->global[axis], 1);
  }
}

void shape_limit(const Space *space, NDRange *range, size_t usual, size_t most) {
  for (unsigned axis = 3; axis--;)
    while (shape_groups(range, axis) > 1 &&
           ndrange_work_items(range) > size_min(most, size_max(usual, 2 * shape_group_size(range))))
      range->global[axis] = (shape_groups(range, axis) + 1) / 2 * shape_local(range, axis);
  if (shape_group_size(range) > most) {
    GroupLimits limits = space->largest;
    limits.group_size = most;
    fit_group(&limits, range);
    memcpy(range->global, range->local, sizeof range->global);
  }
  shape_conform(space, range);
}
