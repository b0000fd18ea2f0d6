// The rules of access.c for all active lanes at once, where they access one object within its
// bounds.
#include "oracles/machine/machine.h"

static bool needs_single_accesses(const Machine *machine, const Object *object, bool writes) {
  const Lesson *lesson = object->lesson;
  return lesson->views_overlap || lesson->holds_addresses ||
         (writes && (object->is_constant || lesson->vague ||
                     (machine->paths.count && object->space != SPACE_PRIVATE)));
}

static Layout layout_of(const Machine *machine, const Location *location,
                        const Progression *indices) {
  if (progression_is_linear(indices) && indices->steps[0] == location->width)
    return LAYOUT_CONTIGUOUS;
  // A run must lie in one row, and so in one group.
  if (machine->active.count != machine->lane_count || !machine->is_tiled ||
      1U << machine->row_shift < RUN)
    return LAYOUT_SCATTERED;
  return indices->steps[0] == location->width ? LAYOUT_RUNS
         : indices->steps[0]                  ? LAYOUT_SCATTERED
                                              : LAYOUT_REPEATS;
}

// As SimdLoops.locate, for pointers that are uniform or a progression. False if that needs the
// loop.
static bool locate_progression(const Machine *machine, const Object *object, const Lanes *pointers,
                               Location *location) {
  size_t first = machine->active.first;
  bool is_whole = machine->active.count == machine->lane_count;
  bool has_one_slot = machine->slots[first] == machine->slots[machine->active.last];
  Progression indices = {pointers->value.low, {0}, machine->row_shift, machine->group_shift};
  if (!pointers->uniform)
    indices = pointers->progression;
  if ((!is_whole && !progression_is_linear(&indices)) ||
      (object->space == SPACE_LOCAL && !has_one_slot && !machine->is_tiled))
    return false;
  indices.start -= location->origin;
  Bounds bounds = progressions_bounds(machine, &indices);
  location->least = (uint32_t)bounds.least;
  location->greatest = (uint32_t)bounds.greatest;
  location->bits =
      location->least | (uint32_t)(indices.steps[0] | indices.steps[1] | indices.steps[2]);
  location->outside = bounds.least < 0 || (uint64_t)bounds.greatest > location->limit;
  if (object->space == SPACE_LOCAL && has_one_slot)
    indices.start += machine->slots[first] * object->stride;
  else
    indices.steps[object->space == SPACE_LOCAL ? 2 : 0] += object->stride;
  location->layout = layout_of(machine, location, &indices);
  if (location->layout != LAYOUT_CONTIGUOUS)
    machine->simd->progression[0](location->indices, &indices, first, location->count);
  return true;
}

Object *locate_all(Machine *machine, size_t operand, Access access, size_t count, bool writes,
                   Location *location) {
  Lanes *pointers = operand_of(machine, operand);
  size_t first = machine->active.first, width = access.size * count;
  if (machine->active.count == 1 || (pointers->states && pointers->uniform))
    return NULL;
  if (pointers->states)
    EACH_ACTIVE(machine, lane) {
      if (pointers->planes.state[lane])
        return NULL;
    }
  uint64_t pointer = lanes_get(pointers, first).low;
  Object *object = &machine->objects[pointer_object(pointer)];
  if (width > object->size || needs_single_accesses(machine, object, writes))
    return NULL;
  if (!object->ready)
    object_prepare(machine, object);
  const uint32_t *copies = object->space == SPACE_LOCAL ? machine->slots : machine->numbers;
  // The rest is still to be found, and zeroes would take as long as that.
  location->count = machine->active.last + 1 - first;
  location->mask = machine->mask + first;
  location->is_full = machine->active.count == location->count;
  location->copies = copies + first;
  location->origin = pointer - (uint64_t)pointer_offset(pointer);
  location->limit = object->size - width;
  location->stride = (uint32_t)object->stride;
  location->first_index =
      (uint32_t)((size_t)pointer_offset(pointer) + copies[first] * object->stride);
  location->width = (uint32_t)width;
  location->indices = machine->indices + first;
  if (!(pointers->uniform || pointers->is_progression) ||
      !locate_progression(machine, object, pointers, location)) {
    location->pointers = lanes_input(machine, pointers, first).low;
    machine->simd->locate(location);
  }
  if (location->outside || (location->bits | object->alignment) & (access.alignment - 1) ||
      location->bits & (access.size - 1))
    return NULL;
  if (object->alive && machine->simd->count_set(location->mask, object->alive + first,
                                                location->count) != machine->active.count)
    return NULL;
  return object;
}

// Where the bytes of all lanes are one block, they count as one access.
static size_t block_count(const Location *location) {
  return location->layout == LAYOUT_CONTIGUOUS && location->is_full ? 1 : location->count;
}

static bool has_types(const Object *object, const Location *location, Tag tag) {
  size_t count = block_count(location), width = location->width * (location->count / count);
  uint8_t differ = 0;
  for (size_t i = 0; tag != TAG_ANY && i < count; i++) {
    const uint8_t *tags = object->tags + location_index(location, i);
    if (!location->mask[i] ||
        (width == sizeof(uint32_t) && scalar_load(SCALAR_UINT, tags) == tag * 0x01010101U))
      continue;
    for (size_t byte = 0; byte < width; byte++)
      differ |= (tags[byte] != tag) & (tags[byte] != TAG_ANY);
  }
  return !differ;
}

static void set_types(Object *object, const Location *location, Tag tag) {
  size_t count = block_count(location), width = location->width * (location->count / count);
  for (size_t i = 0; i < count; i++)
    if (location->mask[i] && width == sizeof(uint32_t))
      scalar_store(SCALAR_UINT, object->tags + location_index(location, i), tag * 0x01010101U);
    else if (location->mask[i])
      memset(object->tags + location_index(location, i), (int)tag, width);
}

bool locate_accept(Machine *machine, Object *object, const Location *location, Tag tag,
                   bool writes) {
  object_note_access(machine, object, location->least, location->greatest + location->width,
                     writes);
  if (access_notes_types(machine, object, tag, writes)) {
    machine_charge(machine, (uint64_t)machine->active.count * COST_INTEGER);
    if (!writes && !has_types(object, location, tag))
      return false;
    if (writes)
      set_types(object, location, tag);
  }
  if (object->watched)
    restrict_access_all(machine, object, location, writes);
  return true;
}
