// Loops between lanes of type Lane and aligned scalars of BITS bits in memory. In the plane of
// states, every byte of an inexact scalar has its flags and its size.

#define Cell WITH_SUFFIX(WITH_SUFFIX(uint, BITS), _t)
#define CELL_BYTES (BITS / 8)
#define EVERY_BYTE(byte) ((Lane)(byte) * (Lane)((Cell) - 1 / 255))
#define SIZE_TAG ((Lane)__builtin_ctz(CELL_BYTES) << VALUE_SIZE_SHIFT)

// `components` is a constant in each instance of these. A lane's components are first packed, which
// is to lay them after those of the lane before, and then parted among the planes of lanes.
INLINE const Cell *NAME(pack)(Cell *packed, const uint8_t *plane, const Location *given,
                              size_t components) {
  const Location location = *given; // No store can change a copy.
  const size_t bytes = components * sizeof(Cell);
  if (location.layout == LAYOUT_CONTIGUOUS && location.width == bytes)
    return (const Cell *)(plane + location.first_index);
  if (location.layout == LAYOUT_RUNS && location.width == bytes) {
    for (size_t i = 0; i < location.count; i += RUN)
      memcpy(packed + i * components, plane + location.indices[i], RUN * bytes);
    return packed;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < location.count; i++)
    memcpy(packed + i * components, plane + location_index(&location, i), bytes);
  return packed;
}

// With `skips_zeroes`, it does nothing and returns false if all that it finds are 0.
INLINE bool NAME(gather)(Lane *const out[], const uint8_t *plane, const Transfer *transfer,
                         size_t components, bool skips_zeroes) {
  const Location *location = transfer->location;
  const size_t count = location->count;
  Cell any = 0;
  if (location->layout == LAYOUT_REPEATS) {
    const uint32_t *indices = location->indices;
    for (size_t c = 0; c < components; c++) {
      Lane *lanes = out[c];
      for (size_t first = 0; first < count; first += RUN) {
        Cell cell = ((const Cell *)(plane + indices[first]))[c];
        any |= cell;
        EACH_LANE(RUN) {
          lanes[first + i] = cell;
        }
      }
    }
    return any || !skips_zeroes;
  }
  if (CELL_BYTES == 4 && components == 4 && count % 4 == 0)
    return gather_quads((uint32_t *const *)out, plane, *location) || !skips_zeroes;
  bool is_direct = components == 1 && CELL_BYTES >= 4;
  const Cell *packed =
      NAME(pack)(is_direct ? (Cell *)out[0] : transfer->scratch, plane, location, components);
  if (skips_zeroes) {
    EACH_LANE_WITH(count * components, reduction(| : any)) {
      any |= packed[i];
    }
    if (!any)
      return false;
  }
  Lane *a = out[0], *b = out[1 % components], *c = out[2 % components], *d = out[3 % components];
  if (packed != (Cell *)a)
    EACH_LANE_FREELY(count) {
      a[i] = packed[i * components];
      if (components > 1)
        b[i] = packed[i * components + 1];
      if (components > 2)
        c[i] = packed[i * components + 2], d[i] = packed[i * components + 3];
    }
  return true;
}

INLINE void NAME(unpack)(uint8_t *plane, const Cell *packed, const Location *given,
                         size_t components) {
  const Location location = *given;
  const size_t count = location.count, bytes = components * sizeof(Cell);
  const Layout layout = location.width == bytes ? location.layout : LAYOUT_SCATTERED;
  if (layout == LAYOUT_CONTIGUOUS && location.is_full) {
    memcpy(plane + location.first_index, packed, count * bytes);
  } else if (layout == LAYOUT_CONTIGUOUS && components == 1) {
    Cell *cells = (Cell *)(plane + location.first_index);
    EACH_LANE(count) {
      Cell active = (Cell)((Cell)0 - (location.mask[i] & 1));
      cells[i] = (packed[i] & active) | (cells[i] & (Cell)~active);
    }
  } else if (layout == LAYOUT_RUNS) {
    for (size_t i = 0; i < count; i += RUN)
      memcpy(plane + location.indices[i], packed + i * components, RUN * bytes);
  } else {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
      if (location.is_full || location.mask[i])
        memcpy(plane + location_index(&location, i), packed + i * components, bytes);
  }
}

// Stores zeroes if `in` is NULL.
INLINE void NAME(scatter)(uint8_t *plane, Lane *const in[], const Transfer *transfer,
                          size_t components) {
  const size_t count = transfer->location->count;
  Cell *packed = transfer->scratch;
  if (CELL_BYTES == 4 && components == 4 && count % 4 == 0 && in && transfer->location->is_full) {
    scatter_quads(plane, (uint32_t *const *)in, *transfer->location);
    return;
  }
  if (!in) {
    memset(packed, 0, count * components * sizeof(Cell));
  } else if (components == 1 && CELL_BYTES >= 4) {
    packed = (Cell *)in[0];
  } else {
    const Lane *a = in[0], *b = in[1 % components], *c = in[2 % components],
               *d = in[3 % components];
    EACH_LANE_FREELY(count) {
      packed[i * components] = (Cell)a[i];
      if (components > 1)
        packed[i * components + 1] = (Cell)b[i];
      if (components > 2)
        packed[i * components + 2] = (Cell)c[i], packed[i * components + 3] = (Cell)d[i];
    }
  }
  NAME(unpack)(plane, packed, transfer->location, components);
}

INLINE uint32_t NAME(decode)(Lane raw) {
  Lane flags = raw & VALUE_FLAGS;
  return ((raw == 0) | (raw == EVERY_BYTE(flags | SIZE_TAG))) ? (uint32_t)flags : LANE_IRREGULAR;
}

static uint32_t NAME(decode_all)(uint32_t *states, const Lane *raw, const Location *location) {
  const uint32_t *mask = location->mask;
  const size_t count = location->count;
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint32_t state = states[i] = NAME(decode)(raw[i]) & mask[i];
    found |= state;
  }
  return found;
}

static void NAME(encode_all)(Lane *raw, const uint32_t *states, size_t count) {
  EACH_LANE(count) {
    raw[i] = states[i] ? EVERY_BYTE(states[i] | SIZE_TAG) : 0;
  }
}

// Memory has a high end only for the states that need one.
static void NAME(complete_highs)(Planes lanes, size_t count) {
  const Lane *lows = lanes.low;
  Lane *highs = lanes.high;
  EACH_LANE(count) {
    Lane low = lows[i], high = highs[i];
    highs[i] = lanes.state[i] & LANE_HAS_HIGH ? high : low;
  }
}

typedef bool NAME(Gather)(Lane *const out[], const uint8_t *plane, const Transfer *transfer,
                          bool skips_zeroes);
typedef void NAME(Scatter)(uint8_t *plane, Lane *const in[], const Transfer *transfer);

INLINE void NAME(load)(Transfer *transfer, size_t components, NAME(Gather) * gather) {
  Lane *lows[MOST_COMPONENTS], *highs[MOST_COMPONENTS];
  for (size_t c = 0; c < components; c++) {
    lows[c] = transfer->lanes[c].low;
    highs[c] = transfer->lanes[c].high;
    transfer->found[c] = 0;
  }
  gather(lows, transfer->low, transfer, false);
  if (!transfer->states || !gather(highs, transfer->states, transfer, true))
    return;
  uint32_t found = 0;
  for (size_t c = 0; c < components; c++)
    found |= transfer->found[c] =
        NAME(decode_all)(transfer->lanes[c].state, highs[c], transfer->location);
  if (!(found & LANE_HAS_HIGH))
    return;
  gather(highs, transfer->high, transfer, false);
  for (size_t c = 0; c < components; c++)
    NAME(complete_highs)(transfer->lanes[c], transfer->location->count);
}

INLINE void NAME(store)(const Transfer *transfer, size_t components, NAME(Scatter) * scatter) {
  const size_t count = transfer->location->count;
  Lane *lows[MOST_COMPONENTS], *highs[MOST_COMPONENTS], *raw[MOST_COMPONENTS];
  for (size_t c = 0; c < components; c++) {
    lows[c] = transfer->lanes[c].low;
    highs[c] = transfer->lanes[c].high;
    raw[c] = (Lane *)transfer->scratch + (components + c) * count;
    if (transfer->stored)
      NAME(encode_all)(raw[c], transfer->lanes[c].state, count);
  }
  scatter(transfer->low, lows, transfer);
  if (transfer->stored & LANE_HAS_HIGH)
    scatter(transfer->high, highs, transfer);
  if (transfer->states)
    scatter(transfer->states, transfer->stored ? raw : NULL, transfer);
}

#define TRANSFER_LOOPS(n)                                                                          \
  static bool NAME(gather_##n)(Lane *const out[], const uint8_t *plane, const Transfer *transfer,  \
                               bool skips_zeroes) {                                                \
    return NAME(gather)(out, plane, transfer, n, skips_zeroes);                                    \
  }                                                                                                \
  static void NAME(scatter_##n)(uint8_t *plane, Lane *const in[], const Transfer *transfer) {      \
    NAME(scatter)(plane, in, transfer, n);                                                         \
  }                                                                                                \
  static void NAME(load_##n)(Transfer * transfer) {                                                \
    NAME(load)(transfer, n, NAME(gather_##n));                                                     \
  }                                                                                                \
  static void NAME(store_##n)(const Transfer *transfer) {                                          \
    NAME(store)(transfer, n, NAME(scatter_##n));                                                   \
  }
TRANSFER_LOOPS(1)
TRANSFER_LOOPS(2)
TRANSFER_LOOPS(4)
#undef TRANSFER_LOOPS

#if BITS >= 32
// Exact values and plain ranges only: the rest needs its bits set.
static bool NAME(tally_ranges)(Tally *tally) {
  const Cell *lows = (const Cell *)tally->low, *first = (const Cell *)tally->first_contents;
  const Cell *highs = tally->high ? (const Cell *)tally->high : lows;
  Cell *states = (Cell *)tally->states;
  const size_t count = tally->count;
  Lane any = 0, ranges = 0, narrow = 0, changed = 0;
  EACH_LANE_WITH(count, reduction(| : any)) {
    Lane flags = states[i] & (VALUE_PRODUCT | VALUE_RANGE);
    any |= states[i] ? states[i] ^ EVERY_BYTE(flags | SIZE_TAG) : 0;
  }
  if (any)
    return false;
  EACH_LANE_WITH(count, reduction(+ : ranges, narrow, changed)) {
    Cell low = lows[i], high = highs[i], before = first[i];
    bool is_range = states[i] & VALUE_RANGE, is_narrow = is_range & NAME(is_narrow)(low, high);
    bool is_outside =
        (Lane)(NAME(flip)(before) < NAME(flip)(low)) | (NAME(flip)(before) > NAME(flip)(high));
    states[i] = is_range ? EVERY_BYTE(VALUE_RANGE | SIZE_TAG) : 0;
    ranges += is_range;
    narrow += is_narrow;
    changed += (is_narrow & is_outside) | (!is_range & (low != before));
  }
  tally->elements[SHARPNESS_EXACT] = tally->written - ranges;
  tally->elements[SHARPNESS_BOUNDED] = narrow;
  tally->elements[SHARPNESS_UNCHECKED] = ranges - narrow;
  tally->changed = changed;
  return true;
}
#endif

static bool NAME(tally)(Tally *tally) {
  if (tally->states)
#if BITS >= 32
    return NAME(tally_ranges)(tally);
#else
    return false;
#endif
  const Cell *lows = (const Cell *)tally->low, *first = (const Cell *)tally->first_contents;
  const size_t count = tally->count;
  uint32_t changed = 0;
  EACH_LANE_WITH(count, reduction(+ : changed)) {
    changed += lows[i] != first[i];
  }
  tally->elements[SHARPNESS_EXACT] = tally->written;
  tally->changed = changed;
  return true;
}

#undef Cell
#undef CELL_BYTES
#undef EVERY_BYTE
#undef SIZE_TAG
