// Data races (OpenCL API, "Memory Ordering Rules"), found from shadow memory and never from the
// order in which the machine happens to run work-items.
//
// For each granule, a shadow holds the token of the last access of its kind: [epoch | lane |
// shared]. A group takes a new epoch for an address space at each barrier that names it, and epochs
// only grow. So an access of my group with a lower epoch is ordered before me, and any other is
// not. The shared bits remember that earlier, unordered accesses were overwritten by this token.
#include "oracles/machine/races.h"

// The kinds of earlier access that each kind conflicts with.
static const unsigned conflicting[] = {
    [SHADOW_WRITE] = (1 << SHADOW_COUNT) - 1,
    [SHADOW_READ] = 1 << SHADOW_WRITE | 1 << SHADOW_ATOMIC_WRITE,
    [SHADOW_ATOMIC_WRITE] = 1 << SHADOW_WRITE | 1 << SHADOW_READ | 1 << SHADOW_COPY_READ,
    [SHADOW_ATOMIC_READ] = 1 << SHADOW_WRITE};

static const char *const verbs[] = {[SHADOW_WRITE] = "writes",
                                    [SHADOW_READ] = "reads",
                                    [SHADOW_ATOMIC_WRITE] = "atomically writes",
                                    [SHADOW_ATOMIC_READ] = "atomically reads",
                                    [SHADOW_COPY_READ] = "reads"};

// The highest epoch is kept for async copies that are under way.
void races_next_epoch(Machine *machine) {
  machine->epoch += machine->lane_mask + 1;
  if (machine->epoch != ~machine->lane_mask)
    return;
  sample_instead(machine, true);
  machine_fault(machine, FAULT_STEP_BUDGET, machine->active.first,
                "is in a launch with more barriers and groups than can be told apart");
}

void races_synchronise(Machine *machine, size_t first, size_t count, EpochSpace space,
                       bool of_sub_group) {
  if (!(machine->tracked_spaces >> space & 1))
    return;
  machine->simd->offset[0](machine->tokens[space] + first, machine->lane_tokens + first,
                           machine->epoch, count);
  if (machine->group_floors[space] && !of_sub_group)
    machine->simd->fill[0](machine->group_floors[space] + first, machine->epoch, count);
}

// A batch's first epoch is before all its accesses: async.c gives it to copies that have ended.
void races_begin_batch(Machine *machine) {
  if (!machine->lane_tokens) {
    machine->lane_mask =
        UINT32_MAX >> __builtin_clz((uint32_t)machine->capacity - 1) << TOKEN_LANE_SHIFT | 7;
    machine->lane_tokens = machine_plane(machine);
    for (uint32_t lane = 0; lane < machine->capacity; lane++)
      machine->lane_tokens[lane] = lane << TOKEN_LANE_SHIFT;
    for (EpochSpace space = 0; space < EPOCH_COUNT; space++) {
      machine->tokens[space] = machine_plane(machine);
      if (machine->code->orders_sub_groups)
        machine->group_floors[space] = machine_plane(machine);
    }
  }
  races_next_epoch(machine);
  machine->batch_floor = machine->epoch;
  races_next_epoch(machine);
  for (EpochSpace space = 0; space < EPOCH_COUNT; space++)
    races_synchronise(machine, 0, machine->lane_count, space, false);
}

static uint32_t *new_shadow(Machine *machine, const Object *object, unsigned granule) {
  return object_scratch_plane(machine, object, sizeof(uint32_t), granule, true);
}

static void refine(Machine *machine, Object *object, unsigned granule) {
  unsigned shift = object->granule - granule;
  for (Shadow shadow = 0; shadow < SHADOW_COUNT; shadow++) {
    const uint32_t *coarse = object->shadows[shadow];
    if (!coarse)
      continue;
    uint32_t *fine = object->shadows[shadow] = new_shadow(machine, object, granule);
    for (size_t i = object->start >> granule; i < object->total >> granule; i++)
      fine[i] = coarse[i >> shift];
  }
  object->granule = granule;
}

uint32_t *races_shadow(Machine *machine, Object *object, Shadow shadow, size_t bits) {
  unsigned granule = (unsigned)__builtin_ctzl(bits | object->stride | 1 << MAX_GRANULE);
  if (!object->shadows_made)
    object->granule = granule;
  else if (granule < object->granule)
    refine(machine, object, granule);
  if (!object->shadows[shadow])
    object->shadows[shadow] = new_shadow(machine, object, object->granule);
  object->shadows_made |= 1U << shadow;
  object->epochs[shadow] = machine->epoch;
  return object->shadows[shadow];
}

static void report(Machine *machine, size_t lane, Region region, const char *verb, Shadow other,
                   uint32_t token) {
  const Object *object = region.object;
  size_t partner = races_lane_of(machine, token);
  const char *who = work_item_name(machine, partner);
  if (token >= ~machine->lane_mask || other == SHADOW_COPY_READ)
    who = "an async copy";
  else if (token < machine->batch_floor || (token & SHARED_BY_GROUPS && partner == lane))
    who = "a work-item of another group";
  else if (partner == lane && token & (SHARED_BY_ITEMS | SHARED_BY_SUB_GROUPS))
    who = "another work-item of its group";
  machine_flag(machine, FAULT_RACE, lane, "%s byte %zu of `%s`, which %s %s, with %s", verb,
               region_offset(region), object->name, who, verbs[other],
               handovers_logs(machine, object) ? "no barrier between them, and no release and "
                                                 "acquire for that memory in a scope that has both"
               : races_relation(machine, object, lane, token) == SHARED_BY_GROUPS
                   ? "nothing to order two groups"
                   : "no barrier for that memory between them");
}

// A race between groups shows again at its other access when the next group runs, which is no news.
void races_fault(Machine *machine, size_t lane, Region region, const char *verb, Shadow other,
                 uint32_t token) {
  Object *object = region.object;
  bool of_groups = races_relation(machine, object, lane, token) == SHARED_BY_GROUPS;
  if (!of_groups || !object->has_race_of_groups) {
    size_t listed = machine->faults.count;
    faults_blame(machine, object);
    if (!faults_pass_over(machine, FAULT_RACE, lane))
      report(machine, lane, region, verb, other, token);
    object->has_race_of_groups |= of_groups && machine->faults.count > listed;
  }
  if (machine->plan.blurs_races || !machine->plan.lists)
    places_make_vague(machine, object, region_offset(region),
                      region_offset(region) + ((size_t)1 << object->granule));
}

void races_access(Machine *machine, size_t lane, Region region, Shadow kind, bool same_bits) {
  Object *object = region.object;
  if (!object->tracked)
    return;
  uint32_t *own = races_shadow(machine, object, kind, region.index | region.size);
  size_t end = (region.index + region.size) >> object->granule;
  for (size_t i = region.index >> object->granule; i < end; i++) {
    for (unsigned kinds = conflicting[kind] & object->shadows_made; kinds; kinds &= kinds - 1) {
      Shadow other = (Shadow)__builtin_ctz(kinds);
      uint32_t token = object->shadows[other][i];
      bool is_copy = token >= ~machine->lane_mask || other == SHADOW_COPY_READ;
      Region granule = {object, i << object->granule, (size_t)1 << object->granule};
      if (!races_relation(machine, object, lane, token) ||
          (!is_copy && handovers_order(machine, lane, granule, kind, other)))
        continue;
      if (!same_bits || other != SHADOW_WRITE || is_copy)
        races_fault(machine, lane, granule, verbs[kind], other, token);
      else
        machine->expectation->caveats |= CAVEAT_BENIGN_RACE;
    }
    own[i] =
        machine->tokens[object->epoch_space][lane] | races_relation(machine, object, lane, own[i]);
  }
  if (handovers_logs(machine, object))
    handovers_log(machine, lane, region, kind);
}

// Whether a barrier has come since the last access of this kind, for every group that is active.
static bool is_past(const Machine *machine, const Object *object, Shadow kind) {
  if (object->space != SPACE_LOCAL || machine->copies.count)
    return false;
  for (size_t slot = machine->slots[machine->active.first];
       slot <= machine->slots[machine->active.last]; slot++)
    if (races_group_floor(machine, object, machine->groups[slot].first) <= object->epochs[kind])
      return false;
  return true;
}

// Returns the first lane that it has not checked: that after the last, unless there is a race.
static size_t sweep(Machine *machine, Object *object, const Location *location, bool writes) {
  size_t first = machine->active.first;
  Shadow other = writes ? SHADOW_READ : SHADOW_WRITE;
  RaceSweep sweep = {.location = location,
                     .tokens = machine->tokens[object->epoch_space] + first,
                     .group_first = machine->group_first + first,
                     .group_size = machine->group_size + first,
                     .batch_floor = machine->batch_floor,
                     .lane_mask = machine->lane_mask,
                     .granule = object->granule,
                     .own = object->shadows[writes ? SHADOW_WRITE : SHADOW_READ],
                     .others = is_past(machine, object, other) ? NULL : object->shadows[other]};
  return first + machine->simd->race[object->space == SPACE_LOCAL][writes](&sweep);
}

// Whether an atomic or an async copy may race with one of the accesses.
static bool meets_rarer_access(const Machine *machine, const Object *object,
                               const Location *location, bool writes) {
  unsigned kinds = conflicting[writes ? SHADOW_WRITE : SHADOW_READ] & object->shadows_made &
                   ~(1U << SHADOW_WRITE | 1U << SHADOW_READ);
  for (; kinds; kinds &= kinds - 1) {
    if (is_past(machine, object, (Shadow)__builtin_ctz(kinds)))
      continue;
    const uint32_t *shadow = object->shadows[__builtin_ctz(kinds)];
    for (size_t i = 0; i < location->count; i++) {
      size_t start = location_index(location, i),
             end = (start + location->width) >> object->granule;
      for (size_t j = start >> object->granule; location->mask[i] && j < end; j++)
        if (races_relation(machine, object, machine->active.first + i, shadow[j]))
          return true;
    }
  }
  return false;
}

bool races_access_all(Machine *machine, Object *object, const Location *location, bool writes) {
  Shadow kind = writes ? SHADOW_WRITE : SHADOW_READ;
  races_shadow(machine, object, kind, location->bits | location->width);
  size_t lane = machine->active.first;
  if (!handovers_logs(machine, object) && !machine->code->orders_sub_groups &&
      !meets_rarer_access(machine, object, location, writes))
    lane = sweep(machine, object, location, writes);
  if (lane <= machine->active.last && writes &&
      (machine->options->benign_races || machine->plan.is_tolerant))
    return false;
  for (; lane <= machine->active.last; lane++)
    if (machine->mask[lane])
      races_access(
          machine, lane,
          (Region){object, location_index(location, lane - machine->active.first), location->width},
          kind, false);
  return true;
}
