// OpenCL C, "Work-Item Functions".
#include "oracles/machine/machine.h"

static uint64_t group_origin(const Machine *machine, const Group *group, size_t dimension) {
  return machine->input->range.offset[dimension] +
         group->id[dimension] * machine->local_size[dimension];
}

void work_item_global_id(const Machine *machine, size_t lane, size_t id[3]) {
  lane = packing_home(machine, lane);
  for (size_t i = 0; i < 3; i++)
    id[i] = group_origin(machine, &machine->groups[machine->slots[lane]], i) +
            machine->local_ids[i][lane];
}

uint32_t work_item_number(const Machine *machine, size_t lane) {
  const NDRange *range = &machine->input->range;
  size_t id[3], linear = 0;
  work_item_global_id(machine, lane, id);
  for (size_t i = 3; i--;)
    linear = linear * range->global[i] + id[i] - range->offset[i];
  return (uint32_t)linear + 1;
}

const char *work_item_name(const Machine *machine, size_t lane) {
  size_t id[3];
  work_item_global_id(machine, lane, id);
  return arena_printf(machine->scratch, "work-item (%zu, %zu, %zu)", id[0], id[1], id[2]);
}

// Drivers fill sub-groups in the order of local ids, but some start a new one with each row.
unsigned work_item_sub_group_size(Machine *machine) {
  unsigned size = machine->sub_group_size;
  if (!size)
    machine_fault(machine, FAULT_DRIVER_CHOICE, machine->active.first,
                  "uses sub-groups, whose size is not known");
  for (size_t i = 0; i < machine->group_count; i++) {
    const Group *group = &machine->groups[i];
    size_t row = group->extent[0];
    bool is_ragged =
        group->size != machine->local_size[0] * machine->local_size[1] * machine->local_size[2];
    if (is_ragged || (row != group->size && row % size))
      machine_fault(machine, FAULT_DRIVER_CHOICE, group->first,
                    "is in a group that drivers divide into sub-groups of %u in several ways",
                    size);
  }
  return size;
}

static uint64_t answer_of_sub_group(const Machine *machine, Query query, size_t lane) {
  size_t size = machine->sub_group_size, inside = lane - machine->group_first[lane];
  size_t rest = machine->group_size[lane] - inside / size * size;
  switch (query) {
  case QUERY_SUB_GROUP_ID: return inside / size;
  case QUERY_SUB_GROUP_LOCAL_ID: return inside % size;
  case QUERY_SUB_GROUP_SIZE: return rest < size ? rest : size;
  case QUERY_MAX_SUB_GROUP_SIZE: return size;
  default: return (machine->group_size[lane] + size - 1) / size;
  }
}

static uint64_t answer(const Machine *machine, Query query, uint64_t dimension, size_t lane) {
  const NDRange *range = &machine->input->range;
  const Group *group = &machine->groups[machine->slots[lane]];
  if (dimension >= 3)
    return query == QUERY_GLOBAL_SIZE || query == QUERY_LOCAL_SIZE ||
           query == QUERY_ENQUEUED_LOCAL_SIZE || query == QUERY_GROUP_COUNT;
  size_t id[3];
  switch (query) {
  case QUERY_DIMENSIONS: return range->dimensions;
  case QUERY_GLOBAL_ID:
    return group_origin(machine, group, dimension) + machine->local_ids[dimension][lane];
  case QUERY_GLOBAL_SIZE: return range->global[dimension];
  case QUERY_GLOBAL_OFFSET: return range->offset[dimension];
  case QUERY_GLOBAL_LINEAR_ID:
    work_item_global_id(machine, lane, id);
    return ((id[2] - range->offset[2]) * range->global[1] + id[1] - range->offset[1]) *
               range->global[0] +
           id[0] - range->offset[0];
  case QUERY_LOCAL_ID: return machine->local_ids[dimension][lane];
  case QUERY_LOCAL_SIZE: return group->extent[dimension];
  case QUERY_ENQUEUED_LOCAL_SIZE: return machine->local_size[dimension];
  case QUERY_LOCAL_LINEAR_ID: return lane - group->first;
  case QUERY_GROUP_ID: return group->id[dimension];
  case QUERY_GROUP_COUNT: return machine->group_counts[dimension];
  default: return answer_of_sub_group(machine, query, lane);
  }
}

// Whether the active lanes' global ids in the first dimension are consecutive, and small.
static bool is_one_row(const Machine *machine, size_t first_slot, size_t last_slot) {
  const Group *first = &machine->groups[first_slot];
  uint64_t origin = group_origin(machine, first, 0);
  bool is_row = origin < INT32_MAX - machine->capacity;
  for (const Group *group = first; group <= &machine->groups[last_slot]; group++)
    is_row &= group->extent[0] == group->size &&
              group_origin(machine, group, 0) == origin + group->first - first->first;
  return is_row;
}

// For a tiled batch. False unless the answers of its groups' first lanes are evenly spaced, and all
// are small. `rises` is whether a local id is added to them.
static bool answer_by_tiles(Machine *machine, Query query, size_t dimension, bool rises) {
  const Group *groups = machine->groups;
  uint64_t start = answer(machine, query, dimension, 0), distance = 0;
  for (size_t slot = 0; slot < machine->group_count; slot++) {
    uint64_t own = answer(machine, query, dimension, groups[slot].first);
    distance = slot == 1 ? own - start : distance;
    if (own != start + slot * distance || own >= INT32_MAX - machine->capacity)
      return false;
  }
  Progression ids = {start, {0, 0, distance}, machine->row_shift, machine->group_shift};
  if (rises && dimension == 0) {
    ids.steps[0] = 1;
    ids.steps[groups->extent[1] > 1 ? 1 : 2] -= groups->extent[0];
  } else if (rises && dimension == 1) {
    ids.steps[1] = 1;
    ids.steps[2] -= groups->extent[1];
  }
  lanes_set_progression(result_of(machine, 0), &ids);
  return true;
}

// Within a group, these answers are that of its first lane plus a local id, or plus nothing.
static void answer_by_groups(Machine *machine, Query query, size_t dimension) {
  Lanes *result = result_of(machine, 0);
  size_t first = machine->slots[machine->active.first], last = machine->slots[machine->active.last];
  bool varies = (query == QUERY_GLOBAL_ID || query == QUERY_LOCAL_ID) &&
                machine->local_size[dimension] > 1 && machine->active.count > 1;
  uint64_t used = bits_mask(machine->instruction->result_bits);
  uint64_t common = answer(machine, query, dimension, machine->active.first);
  bool uniform = !varies;
  for (size_t slot = first + 1; uniform && slot <= last; slot++)
    uniform = answer(machine, query, dimension, machine->groups[slot].first) == common;
  if (uniform) {
    lanes_set_uniform(result, value_exact(common & used));
    return;
  }
  if ((query == QUERY_GLOBAL_ID || (query == QUERY_LOCAL_ID && first == last)) && dimension == 0 &&
      is_one_row(machine, first, last)) {
    lanes_set_progression(
        result, &(Progression){
                    common - machine->active.first, {1}, machine->row_shift, machine->group_shift});
    return;
  }
  if (machine->is_tiled && answer_by_tiles(machine, query, dimension, varies))
    return;
  const uint32_t *ids = varies ? machine->local_ids[dimension] : machine->zeros;
  lanes_open(machine, result);
  if (query == QUERY_LOCAL_ID) {
    machine->simd->offset[result->wide](result->planes.low, ids, 0, machine->capacity);
    return;
  }
  for (size_t slot = first; slot <= last; slot++) {
    const Group *group = &machine->groups[slot];
    machine->simd->offset[result->wide](lanes_output(result, group->first).low, ids + group->first,
                                        answer(machine, query, dimension, group->first),
                                        group->size);
  }
}

void run_work_item(Machine *machine) {
  Query query = (Query)machine->instruction->immediate;
  const Lanes *dimensions = operand_of(machine, 0);
  if (query >= QUERY_SUB_GROUP_ID) {
    work_item_sub_group_size(machine);
  } else if (dimensions->uniform && !dimensions->states && dimensions->value.low < 3 &&
             query != QUERY_GLOBAL_LINEAR_ID && query != QUERY_LOCAL_LINEAR_ID) {
    answer_by_groups(machine, query, dimensions->value.low);
    return;
  }
  Lanes *result = result_of(machine, 0);
  lanes_open(machine, result);
  EACH_ACTIVE(machine, lane) {
    Value dimension = lanes_get(dimensions, lane);
    lanes_set(machine, result, lane,
              value_is_exact(dimension) ? value_exact(answer(machine, query, dimension.low, lane))
                                        : value_unknown());
  }
}
