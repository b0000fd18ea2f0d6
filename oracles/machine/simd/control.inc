// Loops over masks, addresses and the tokens of the race check.

static uint32_t mark_inexact(const Sweep *sweep) {
  const uint32_t *a = sweep->in[0].state, *b = sweep->in[1].state, *mask = sweep->mask;
  uint32_t *states = sweep->out.state, found = 0;
  const size_t count = sweep->count;
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint32_t state = (a[i] | b[i]) & mask[i] ? LANE_IRREGULAR : 0;
    states[i] = state;
    found |= state;
  }
  return found;
}

static void merge_states(uint32_t *states, const uint32_t *more, size_t count) {
  EACH_LANE(count) {
    states[i] |= more[i];
  }
}

static size_t count_set(const uint32_t *mask, const uint32_t *bits, size_t count) {
  uint32_t total = 0;
  EACH_LANE_WITH(count, reduction(+ : total)) {
    total += mask[i] & bits[i] & 1;
  }
  return total;
}

// Gives each lane the mask `active`, an expression, and takes a census.
#define REMASK(active)                                                                             \
  uint32_t total = 0, first = UINT32_MAX, last = 0;                                                \
  PRAGMA(omp simd reduction(+ : total) reduction(min : first) reduction(max : last))               \
  for (uint32_t i = 0; i < (uint32_t)count; i++) {                                                 \
    uint32_t was = mask[i], place = (block & was) | (parked[i] & ~was), now = ALL(active);         \
    mask[i] = now;                                                                                 \
    parked[i] = place;                                                                             \
    total -= now;                                                                                  \
    first = LEAST(first, i | ~now);                                                                \
    last = GREATEST(last, i & now);                                                                \
  }                                                                                                \
  return (Census) {                                                                                \
    total, first, last                                                                             \
  }

// What `parked` says of an active lane is never read.
static Census split(uint32_t *mask, uint32_t *parked, const uint32_t *conditions, uint32_t stay,
                    uint32_t block, size_t count) {
  REMASK(was & (conditions[i] == stay));
}

static Census switch_to(uint32_t *mask, uint32_t *parked, uint32_t block, uint32_t next,
                        size_t count) {
  REMASK(place == next);
}

// An origin's lower half is 0, so that of a pointer is its offset.
INLINE void locate_in(Location *location, uint32_t stride) {
  const uint32_t *halves = (const uint32_t *)location->pointers;
  const uint32_t origin = (uint32_t)(location->origin >> 32);
  const uint32_t *mask = location->mask, *copies = location->copies;
  const uint32_t first_index = location->first_index, width = location->width;
  const size_t count = location->count;
  uint32_t *indices = location->indices, next = first_index;
  uint32_t least = UINT32_MAX, greatest = 0, bits = 0, far = 0, scattered = 0;
  EACH_LANE_FREELY(count) {
    uint32_t active = mask[i], offset = halves[2 * i], index = offset + copies[i] * stride;
    far |= (halves[2 * i + 1] ^ origin) & active;
    bits |= offset & active;
    least = LEAST(least, offset | ~active);
    greatest = GREATEST(greatest, offset & active);
    scattered |= (index ^ next) & active;
    indices[i] = (index & active) | (first_index & ~active);
    next += width;
  }
  location->least = least;
  location->greatest = greatest;
  location->bits = bits;
  location->outside = far || greatest > location->limit;
  location->scattered = scattered;
}

static void locate(Location *location) {
  if (location->stride)
    locate_in(location, location->stride);
  else
    locate_in(location, 0);
}

// races_relation, for code without sub-group barriers.
INLINE uint32_t relation(uint32_t other, uint32_t mine, uint32_t group_first, uint32_t group_size,
                         uint32_t batch_floor, uint32_t lane_mask) {
  uint32_t lane = (other & lane_mask) >> TOKEN_LANE_SHIFT;
  uint32_t foreign = ALL(other < batch_floor) | ALL(lane - group_first >= group_size) |
                     ALL((other & SHARED_BY_GROUPS) != 0);
  uint32_t concurrent = ALL(other >= (mine & ~lane_mask)) & ALL(other != mine);
  return ALL(other != 0) & ((foreign & SHARED_BY_GROUPS) | (concurrent & SHARED_BY_ITEMS));
}

#define RACE_PLANES                                                                                \
  const uint32_t *mask = sweep->mask, *tokens = sweep->tokens, *firsts = sweep->group_first,       \
                 *sizes = sweep->group_size;                                                       \
  const uint32_t batch_floor = sweep->batch_floor, lane_mask = sweep->lane_mask;                   \
  const size_t count = sweep->count
#define RELATION(other) relation(other, tokens[i], firsts[i], sizes[i], batch_floor, lane_mask)

static bool conflicts(const RaceSweep *sweep, const uint32_t *others) {
  RACE_PLANES;
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    found |= RELATION(others[i]) & mask[i];
  }
  return found;
}

static bool race_read(const RaceSweep *sweep) {
  RACE_PLANES;
  uint32_t *readers = sweep->readers;
  if (sweep->writers && conflicts(sweep, sweep->writers))
    return false;
  EACH_LANE(count) {
    uint32_t old = readers[i], new = tokens[i] | RELATION(old);
    readers[i] = (new &mask[i]) | (old & ~mask[i]);
  }
  return true;
}

static bool race_write(const RaceSweep *sweep) {
  if (conflicts(sweep, sweep->writers) || (sweep->readers && conflicts(sweep, sweep->readers)))
    return false;
  blend_32(sweep->writers, sweep->tokens, sweep->mask, sweep->count);
  return true;
}

static size_t count_tokens(const uint32_t *tokens, size_t count) {
  uint32_t total = 0;
  EACH_LANE_WITH(count, reduction(+ : total)) {
    total += tokens[i] != 0;
  }
  return total;
}
