// The rules for one work-item's access: bounds, alignment, lifetime, constness and type.
#include "oracles/machine/machine.h"

uint64_t access_pointer(Machine *machine, const Lanes *pointers, size_t lane) {
  return lanes_need(machine, pointers, lane, "an address");
}

// For the search: the bytes that the instruction wants of this object, over all its lanes.
static void note_wanted_bytes(Machine *machine, uint64_t pointer, size_t size) {
  const Instruction *instruction = machine->instruction;
  Fault *fault = &machine->expectation->fault;
  int64_t least = pointer_offset(pointer), greatest = least;
  if (instruction->op == OP_LOAD || instruction->op == OP_STORE || instruction->op == OP_ATOMIC ||
      instruction->op == OP_COPY)
    for (size_t operand = 0; operand <= (instruction->op == OP_COPY); operand++)
      EACH_ACTIVE(machine, lane) {
        Value other = lanes_get(operand_of(machine, operand), lane);
        int64_t offset = pointer_offset(other.low);
        if (other.state || pointer_object(other.low) != pointer_object(pointer))
          continue;
        least = offset < least ? offset : least;
        greatest = offset > greatest ? offset : greatest;
      }
  fault->first_byte = least;
  fault->end_byte = greatest + (int64_t)(size < POINTER_BIAS ? size : POINTER_BIAS);
}

static _Noreturn void refuse(Machine *machine, size_t lane, uint64_t pointer, size_t size,
                             unsigned alignment, bool writes) {
  const Object *object = &machine->objects[pointer_object(pointer)];
  const char *verb = writes ? "writes" : "reads";
  long long offset = pointer_offset(pointer);
  faults_blame(machine, object);
  if (!pointer_object(pointer))
    machine_fault(machine, FAULT_NULL_POINTER, lane, "%s through it", verb);
  if (pointer_object(pointer) == addresses_foreign_object(machine))
    machine_fault(machine, FAULT_NOT_ITS_MEMORY, lane,
                  "%s through a pointer to a variable of another work-item", verb);
  if (size > object->size || (size_t)offset > object->size - size) {
    note_wanted_bytes(machine, pointer, size);
    machine_fault(machine, FAULT_OUT_OF_BOUNDS, lane,
                  "%s %zu bytes at byte %lld of `%s`, which has %zu", verb, size, offset,
                  object->name, object->size);
  }
  if (writes && object->is_constant)
    machine_fault(machine, FAULT_READ_ONLY, lane, "writes to `%s`", object->name);
  if (object->alive && !object->alive[lane])
    machine_fault(machine, FAULT_LIFETIME, lane, "%s `%s`", verb, object->name);
  machine_fault(machine, FAULT_MISALIGNED, lane,
                "%s a type aligned to %u at byte %lld of `%s`, which is aligned to %u", verb,
                alignment, offset, object->name, object->alignment);
}

Region access_region(Machine *machine, size_t lane, uint64_t pointer, size_t size,
                     unsigned alignment, bool writes) {
  Object *object = &machine->objects[pointer_object(pointer)];
  size_t offset = (size_t)pointer_offset(pointer);
  if (!object->ready && object->size)
    object_prepare(machine, object);
  if (size > object->size || offset > object->size - size || (writes && object->is_constant) ||
      (offset | object->alignment) & (alignment - 1) || (object->alive && !object->alive[lane]))
    refuse(machine, lane, pointer, size, alignment, writes);
  object_note_access(machine, object, offset, offset + size, writes);
  size_t copy = object->space == SPACE_LOCAL ? machine->slots[lane] : lane;
  Region region = {object, offset + copy * object->stride, size};
  if (writes && object->writers)
    object_note_writer(machine, lane, region);
  if (object->watched)
    restrict_access(machine, lane, pointer, region, writes);
  return region;
}

// Most objects are read as the one type that they are written as, and need no plane of tags.
bool access_notes_types(Machine *machine, Object *object, Tag tag, bool writes) {
  if (object->tags)
    return true;
  if (tag != TAG_ANY && writes)
    object->tags_stored |= 1U << tag;
  if (tag != TAG_ANY && !writes)
    object->tags_read |= 1U << tag;
  if (tag != TAG_ANY && !writes && object->tags_stored & ~(1U << tag)) {
    object->lesson->mixes_types = true;
    machine_restart(machine);
  }
  return false;
}

// C99 6.5, paragraphs 6 and 7.
void access_type(Machine *machine, size_t lane, Region region, Tag tag, bool writes) {
  static const char *const names[] = {
      [TAG_SHORT] = "a short",    [TAG_INT] = "an int",    [TAG_LONG] = "a long",
      [TAG_HALF] = "a half",      [TAG_FLOAT] = "a float", [TAG_DOUBLE] = "a double",
      [TAG_POINTER] = "a pointer"};
  if (!access_notes_types(machine, region.object, tag, writes))
    return;
  uint8_t *tags = region.object->tags + region.index;
  if (writes)
    memset(tags, (int)tag, region.size);
  for (size_t i = 0; !writes && tag != TAG_ANY && i < region.size; i++)
    if (tags[i] != TAG_ANY && tags[i] != tag) {
      faults_blame(machine, region.object);
      machine_fault(machine, FAULT_ALIASING, lane, "reads %s from `%s`, where %s was stored",
                    names[tag], region.object->name, names[tags[i]]);
    }
}
