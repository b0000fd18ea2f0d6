// Addresses that pass from one work-item to another. Private variables are "not visible to another
// work-item" (OpenCL API, "Fundamental Memory Regions"), but a pointer names only its variable, and
// each lane finds its own copy there. So a private address that comes from another work-item is
// turned into one of an object with no bytes, and any access through it is a fault.
#include "oracles/machine/lane.h"

Value addresses_handed_over(const Machine *machine, Value value, unsigned bits) {
  uint64_t pointer = address_of(value, bits);
  if (!is_address(value) || !pointer_object(pointer) ||
      machine->objects[pointer_object(pointer)].space != SPACE_PRIVATE)
    return value;
  return pointer_as_integer(
      pointer_to(addresses_foreign_object(machine)) + (uint64_t)pointer_offset(pointer), bits);
}

void addresses_note_owner(const Machine *machine, size_t lane, Region stored) {
  for (size_t i = 0; stored.object->owners && i < stored.size; i++)
    stored.object->owners[stored.index + i] = work_item_number(machine, lane);
}

Value addresses_read(const Machine *machine, size_t lane, Region from, Value value) {
  const uint32_t *owners = from.object->owners;
  if (!owners || owners[from.index] == work_item_number(machine, lane))
    return value;
  return addresses_handed_over(machine, value, 8 * (unsigned)from.size);
}

void addresses_copied(Machine *machine, size_t lane, Region to, Region from) {
  for (size_t i = 0, size; from.object->owners && to.object->states && i < to.size; i += size) {
    uint8_t state = to.object->states[to.index + i];
    size = state & VALUE_POINTER ? (size_t)1 << (state >> VALUE_SIZE_SHIFT) : 1;
    if (size == 1)
      continue;
    Value value = object_get(to.object, to.index + i, size);
    object_put(machine, to.object, to.index + i, size,
               addresses_read(machine, lane, (Region){from.object, from.index + i, size}, value));
  }
}
