// The rules of access.c for all active lanes at once, where they access one object within its
// bounds.
#include "oracles/machine/machine.h"

static bool needs_single_accesses(const Machine *machine, const Object *object, bool writes) {
  const Lesson *lesson = object->lesson;
  return lesson->views_overlap || lesson->holds_addresses ||
         (writes && (object->is_constant || lesson->vague ||
                     (machine->paths.count && object->space != SPACE_PRIVATE)));
}

// As SimdLoops.locate, for accesses that follow one another from `pointer` on.
static void locate_row(const Machine *machine, uint64_t pointer, Location *location) {
  uint64_t least = pointer - location->origin;
  uint64_t greatest = least + (location->count - 1) * location->width;
  location->least = (uint32_t)least;
  location->greatest = (uint32_t)greatest;
  location->bits = location->least | location->width;
  location->outside = least > location->limit || greatest > location->limit;
  machine->simd->progression[0](location->indices, location->first_index, location->width,
                                location->count);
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
  *location = (Location){
      .count = machine->active.last + 1 - first,
      .mask = machine->mask + first,
      .copies = copies + first,

      .origin = pointer - (uint64_t)pointer_offset(pointer),
      .limit = object->size - width,
      .stride = (uint32_t)object->stride,
      .first_index = (uint32_t)((size_t)pointer_offset(pointer) + copies[first] * object->stride),
      .width = (uint32_t)width,
      .indices = machine->indices + first};
  if (pointers->is_progression && pointers->step == (int64_t)width &&
      (!object->stride || copies[first] == copies[machine->active.last])) {
    locate_row(machine, pointer, location);
  } else {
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

static bool has_types(const Object *object, const Location *location, Tag tag) {
  for (size_t i = 0; tag != TAG_ANY && i < location->count; i++) {
    const uint8_t *tags = object->tags + location->indices[i];
    for (size_t byte = 0; location->mask[i] && byte < location->width; byte++)
      if (tags[byte] != tag && tags[byte] != TAG_ANY)
        return false;
  }
  return true;
}

bool locate_accept(Machine *machine, Object *object, const Location *location, Tag tag,
                   bool writes) {
  object_note_access(machine, object, location->least, location->greatest + location->width,
                     writes);
  if (access_notes_types(machine, object, tag, writes)) {
    machine_charge(machine, (uint64_t)machine->active.count * COST_INTEGER);
    if (!writes && !has_types(object, location, tag))
      return false;
    for (size_t i = 0; writes && i < location->count; i++)
      if (location->mask[i])
        memset(object->tags + location->indices[i], (int)tag, location->width);
  }
  if (object->watched)
    restrict_access_all(machine, object, location, writes);
  return true;
}
