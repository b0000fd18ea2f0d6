// Loops between lanes of type Lane and aligned scalars of BITS bits in memory. In the plane of
// states, every byte of an inexact scalar has its flags and its size.

#define Cell WITH_SUFFIX(WITH_SUFFIX(uint, BITS), _t)
#define EVERY_BYTE(byte) ((Lane)(byte) * (Lane)((Cell) - 1 / 255))
#define SIZE_TAG ((Lane)__builtin_ctz(BITS / 8) << VALUE_SIZE_SHIFT)

static void NAME(gather)(Lane *out, const uint8_t *plane, const uint32_t *indices, size_t count) {
  if (indices) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
      out[i] = *(const Cell *)(plane + indices[i]);
  } else {
    EACH_LANE(count) {
      out[i] = ((const Cell *)plane)[i];
    }
  }
}

static void NAME(scatter)(uint8_t *plane, const Lane *in, const Transfer *transfer) {
  const uint32_t *indices = transfer->indices, *mask = transfer->mask;
  const size_t count = transfer->count;
  if (indices) {
    for (size_t i = 0; i < count; i++)
      if (mask[i])
        *(Cell *)(plane + indices[i]) = (Cell)in[i];
  } else {
    EACH_LANE(count) {
      Lane active = (Lane)0 - (mask[i] & 1);
      ((Cell *)plane)[i] = (Cell)((in[i] & active) | (((Cell *)plane)[i] & ~active));
    }
  }
}

INLINE uint32_t NAME(decode)(Lane raw) {
  Lane flags = raw & VALUE_FLAGS;
  return ((raw == 0) | (raw == EVERY_BYTE(flags | SIZE_TAG))) ? (uint32_t)flags : LANE_IRREGULAR;
}

static uint32_t NAME(load)(const Transfer *transfer) {
  Lane *lows = transfer->lanes.low, *highs = transfer->lanes.high;
  uint32_t *states = transfer->lanes.state, found = 0;
  const uint32_t *mask = transfer->mask;
  const size_t count = transfer->count;
  NAME(gather)(lows, transfer->low, transfer->indices, count);
  if (!transfer->states)
    return 0;
  NAME(gather)(highs, transfer->states, transfer->indices, count);
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint32_t state = states[i] = NAME(decode)(highs[i]) & mask[i];
    found |= state;
  }
  if (!(found & LANE_HAS_HIGH))
    return found;
  NAME(gather)(highs, transfer->high, transfer->indices, count);
  EACH_LANE(count) {
    Lane low = lows[i], high = highs[i];
    highs[i] = states[i] & LANE_HAS_HIGH ? high : low;
  }
  return found;
}

static void NAME(store)(const Transfer *transfer) {
  NAME(scatter)(transfer->low, transfer->lanes.low, transfer);
  if (transfer->lanes.high)
    NAME(scatter)(transfer->high, transfer->lanes.high, transfer);
  if (!transfer->states)
    return;
  const uint32_t *states = transfer->lanes.state;
  const size_t count = transfer->count;
  Lane *encoded = transfer->scratch;
  EACH_LANE(count) {
    encoded[i] = states[i] ? EVERY_BYTE(states[i] | SIZE_TAG) : 0;
  }
  NAME(scatter)(transfer->states, encoded, transfer);
}

#if BITS >= 32
// Exact values and plain ranges only: the rest needs its bits set.
static bool NAME(tally_ranges)(Tally *tally) {
  const Cell *lows = (const Cell *)tally->low, *first = (const Cell *)tally->first_contents;
  const Cell *highs = tally->high ? (const Cell *)tally->high : lows;
  Cell *states = (Cell *)tally->states;
  const size_t count = tally->count;
  uint32_t any = 0, ranges = 0, narrow = 0, changed = 0;
  EACH_LANE_WITH(count, reduction(| : any)) {
    any |= NAME(decode)(states[i]);
  }
  if (any & ~(uint32_t)(VALUE_PRODUCT | VALUE_RANGE))
    return false;
  EACH_LANE_WITH(count, reduction(+ : ranges, narrow, changed)) {
    uint32_t is_range = (states[i] & VALUE_RANGE) != 0,
             is_narrow = NAME(is_narrow)(lows[i], highs[i]);
    uint32_t outside = (uint32_t)(NAME(flip)(first[i]) < NAME(flip)(lows[i])) |
                       (NAME(flip)(first[i]) > NAME(flip)(highs[i]));
    states[i] = is_range ? EVERY_BYTE(VALUE_RANGE | SIZE_TAG) : 0;
    ranges += is_range;
    narrow += is_range & is_narrow;
    changed += (is_range & is_narrow & outside) | (!is_range & (lows[i] != first[i]));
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
#undef EVERY_BYTE
#undef SIZE_TAG
