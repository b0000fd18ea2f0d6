// Reads the tokens of races.c. Every checked access does, so it is inline.
#pragma once

#include "oracles/machine/machine.h"

static inline uint32_t races_group_floor(const Machine *machine, const Object *object,
                                         size_t lane) {
  const uint32_t *floors = machine->group_floors[object->epoch_space];
  return floors ? floors[lane] : machine->tokens[object->epoch_space][lane] & ~machine->lane_mask;
}

static inline size_t races_lane_of(const Machine *machine, uint32_t token) {
  return (token & machine->lane_mask) >> TOKEN_LANE_SHIFT;
}

// The SHARED_BY_ flag that tells how far apart the lane and an unordered access are, or 0.
static inline uint32_t races_relation(const Machine *machine, const Object *object, size_t lane,
                                      uint32_t token) {
  uint32_t mine = machine->tokens[object->epoch_space][lane];
  if (!token || token == mine)
    return 0;
  size_t first = machine->group_first[lane], other = races_lane_of(machine, token);
  if (token & SHARED_BY_GROUPS || token < machine->batch_floor ||
      other - first >= machine->group_size[lane])
    return SHARED_BY_GROUPS;
  if (token < races_group_floor(machine, object, lane))
    return 0;
  size_t size = machine->code->orders_sub_groups ? machine->sub_group_size : 0;
  if (size && (token & SHARED_BY_SUB_GROUPS || (other - first) / size != (lane - first) / size))
    return SHARED_BY_SUB_GROUPS;
  return token < (mine & ~machine->lane_mask) ? 0 : SHARED_BY_ITEMS;
}
