// The race check of machine/races.c, for plain accesses in code without sub-group barriers.

// races_relation for lane i. Each group has its own local memory, so no token there is another's.
INLINE uint32_t relation(const RaceSweep *sweep, size_t i, uint32_t other, bool is_local) {
  uint32_t mine = sweep->tokens[i], lane = (other & sweep->lane_mask) >> TOKEN_LANE_SHIFT;
  uint32_t concurrent = ALL(other >= (mine & ~sweep->lane_mask)) & ALL(other != mine);
  if (is_local)
    return concurrent & SHARED_BY_ITEMS;
  uint32_t foreign = ALL(other < sweep->batch_floor) |
                     ALL(lane - sweep->group_first[i] >= sweep->group_size[i]) |
                     ALL((other & SHARED_BY_GROUPS) != 0);
  return ALL(other != 0) &
         ((foreign & SHARED_BY_GROUPS) | (~foreign & concurrent & SHARED_BY_ITEMS));
}

// These take `count` lanes from `first` on, each with the next granule of a shadow.
INLINE bool conflicts(const RaceSweep *sweep, const uint32_t *mask, size_t first, size_t count,
                      const uint32_t *shadow, bool is_local) {
  uint32_t found = 0;
  if (!is_local && count > RUN && !tokens_meet(shadow, mask + first, count))
    return false;
  EACH_LANE_WITH(count, reduction(| : found)) {
    found |= relation(sweep, first + i, shadow[i], is_local) & mask[first + i];
  }
  return found;
}

// False, with nothing recorded, if there is a race.
INLINE bool sweep_run(const RaceSweep *sweep, const uint32_t *mask, size_t first, size_t count,
                      size_t granule, bool is_local, bool writes) {
  uint32_t *own = sweep->own + granule;
  if ((sweep->others && conflicts(sweep, mask, first, count, sweep->others + granule, is_local)) ||
      (writes && conflicts(sweep, mask, first, count, own, is_local)))
    return false;
  EACH_LANE(count) {
    uint32_t old = own[i], active = mask[first + i];
    uint32_t new =
        sweep->tokens[first + i] | (writes ? 0 : relation(sweep, first + i, old, is_local));
    own[i] = (new &active) | (old & ~active);
  }
  return true;
}

// Most granules of a buffer have no token yet, which a branch finds soonest.
INLINE bool sweep_granule(const RaceSweep *sweep, size_t lane, size_t granule, bool is_local,
                          bool writes) {
  uint32_t other = sweep->others ? sweep->others[granule] : 0, old = sweep->own[granule];
  if (other && relation(sweep, lane, other, is_local))
    return false;
  uint32_t shared = is_local || old ? relation(sweep, lane, old, is_local) : 0;
  if (writes && shared)
    return false;
  sweep->own[granule] = sweep->tokens[lane] | shared;
  return true;
}

INLINE size_t sweep_all(const RaceSweep *given, bool is_local, bool writes) {
  const RaceSweep copy = *given, *sweep = &copy; // No store can change a copy.
  const Location *location = sweep->location;
  const uint32_t *mask = location->mask, *indices = location->indices;
  const size_t count = location->count, granules = location->width >> sweep->granule;
  const Layout layout = granules == 1 ? location->layout : LAYOUT_SCATTERED;
  size_t lane = 0;
  if (layout == LAYOUT_CONTIGUOUS)
    return sweep_run(sweep, mask, 0, count, location->first_index >> sweep->granule, is_local,
                     writes)
               ? count
               : 0;
  if (layout == LAYOUT_RUNS) {
    while (lane < count &&
           sweep_run(sweep, mask, lane, RUN, indices[lane] >> sweep->granule, is_local, writes))
      lane += RUN;
    return lane;
  }
  if (layout == LAYOUT_REPEATS && !writes) { // The first and the last of a run tell all.
    while (lane < count &&
           sweep_granule(sweep, lane, indices[lane] >> sweep->granule, is_local, false) &&
           sweep_granule(sweep, lane + RUN - 1, indices[lane] >> sweep->granule, is_local, false))
      lane += RUN;
    return lane;
  }
  if (granules == 1) {
    while (lane < count &&
           (!mask[lane] ||
            sweep_granule(sweep, lane, indices[lane] >> sweep->granule, is_local, writes)))
      lane++;
    return lane;
  }
  for (; lane < count; lane++)
    for (size_t i = 0; mask[lane] && i < granules; i++)
      if (!sweep_granule(sweep, lane, (location_index(location, lane) >> sweep->granule) + i,
                         is_local, writes))
        return lane;
  return count;
}

#define RACE_LOOP(name, is_local, writes)                                                          \
  static size_t name(const RaceSweep *sweep) {                                                     \
    return sweep_all(sweep, is_local, writes);                                                     \
  }
RACE_LOOP(race_read_global, false, false)
RACE_LOOP(race_write_global, false, true)
RACE_LOOP(race_read_local, true, false)
RACE_LOOP(race_write_local, true, true)

static size_t count_tokens(const uint32_t *tokens, size_t count) {
  uint32_t total = 0;
  EACH_LANE_WITH(count, reduction(+ : total)) {
    total += tokens[i] != 0;
  }
  return total;
}
