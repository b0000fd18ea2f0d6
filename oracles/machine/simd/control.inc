// Loops over masks and addresses.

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
  location->layout = scattered ? LAYOUT_SCATTERED : LAYOUT_CONTIGUOUS;
}

static void locate(Location *location) {
  if (location->stride)
    locate_in(location, location->stride);
  else
    locate_in(location, 0);
}
// For vectors of four words, and a multiple of four lanes. Returns whether any word is not 0.
INLINE bool gather_quads(uint32_t *const planes[4], const uint8_t *bytes, Location location) {
  uint32_t *const out[] = {planes[0], planes[1], planes[2], planes[3]};
  Quad any = {0};
  for (size_t i = 0; i < location.count; i += 4) {
    Quad quads[4];
    for (size_t j = 0; j < 4; j++)
      any |= quads[j] = *(const Quad *)(bytes + location_index(&location, i + j));
    quads_transpose(quads);
    for (size_t j = 0; j < 4; j++)
      *(Quad *)(out[j] + i) = quads[j];
  }
  return any[0] | any[1] | any[2] | any[3];
}

INLINE void scatter_quads(uint8_t *bytes, uint32_t *const planes[4], Location location) {
  const uint32_t *const in[] = {planes[0], planes[1], planes[2], planes[3]};
  for (size_t i = 0; i < location.count; i += 4) {
    Quad quads[4];
    for (size_t j = 0; j < 4; j++)
      quads[j] = *(const Quad *)(in[j] + i);
    quads_transpose(quads);
    for (size_t j = 0; j < 4; j++)
      *(Quad *)(bytes + location_index(&location, i + j)) = quads[j];
  }
}
