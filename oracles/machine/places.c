// Accesses that may or may not happen: those of an unsure work-item (paths.c), and those through an
// inexact address. A few possible places are each accessed in turn. Of many, a load is unknown, and
// a store makes their bytes vague: unknown for the whole launch, whatever else is stored there.
#include "oracles/machine/intervals.h"
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

enum { FEW_PLACES = 64, MOST_ATTEMPTS = 32 };

bool places_is_vague(const Object *object, size_t offset) {
  const uint64_t *vague = object->lesson->vague;
  return vague && vague[offset / 64] >> offset % 64 & 1;
}

void places_blur(Machine *machine, Region region) {
  Object *object = region.object;
  size_t offset = region_offset(region);
  object_admit(machine, object, VALUE_UNKNOWN);
  for (size_t i = 0; i < region.size; i++)
    if (places_is_vague(object, offset + i))
      object->states[region.index + i] = VALUE_UNKNOWN;
}

void places_blur_copies(Machine *machine, Object *object, size_t first, size_t end) {
  for (size_t start = 0; start < object->total; start += size_max(object->stride, object->size))
    places_blur(machine, (Region){object, start + first, end - first});
}

// Returns whether any of the bits was clear.
static bool set_bits(uint64_t *bits, size_t first, size_t end) {
  uint64_t added = 0;
  for (size_t at = first, count; at < end; at += count) {
    count = size_min(end - at, 64 - at % 64);
    uint64_t mask = bits_mask((unsigned)count) << at % 64;
    added |= mask & ~bits[at / 64];
    bits[at / 64] |= mask;
  }
  return added;
}

// What has been read of these bytes was too sharp, so the launch must then be run again.
void places_make_vague(Machine *machine, Object *object, size_t first, size_t end) {
  Lesson *lesson = object->lesson;
  if (first >= lesson->last_vague.first && end <= lesson->last_vague.end)
    return;
  if (machine->study->attempts > MOST_ATTEMPTS) {
    first = 0;
    end = object->size;
  }
  if (!lesson->vague)
    lesson->vague = machine_allocate_in(machine, machine->lessons, object->size / 8 + 8);
  lesson->last_vague = (Hull){(uint32_t)first, (uint32_t)end};
  machine_charge(machine, (end - first) / 32);
  if (!set_bits(lesson->vague, first, end))
    return;
  machine_charge(machine, end - first);
  places_blur_copies(machine, object, first, end);
  machine->must_restart |= object->extent.read || object->operations;
}

void places_merge(Machine *machine, Region region, Value value, bool is_float) {
  Object *object = region.object;
  unsigned bits = 8 * (unsigned)region.size;
  Value old = object_get(object, region.index, region.size);
  bool is_shared = object->space != SPACE_PRIVATE;
  if (!value_same(old, value) && object->epoch_space == EPOCH_IMAGE)
    value = value_unknown(); // A channel's range may be one of integers.
  if (old.state & VALUE_UNINITIALISED || value.state & VALUE_UNINITIALISED)
    faults_doubt_initialisation(machine);
  Value both = machine->paths.widening && is_shared ? value_widen(old, value, bits)
                                                    : value_join(old, value, bits, is_float);
  if (is_shared && !is_float && !value_same(both, old) && !(both.state & VALUE_UNKNOWN))
    both = value_unknown();
  object->merged = true;
  if (value_same(both, old))
    return;
  machine->paths.changes += is_shared;
  object_put(machine, object, region.index, region.size, both);
}

void places_forget(Machine *machine, Region region) {
  for (size_t i = 0; i < region.size; i++)
    places_merge(machine, (Region){region.object, region.index + i, 1}, value_unknown(), false);
  machine_charge(machine, region.size * COST_INTEGER);
}

// Keeps the pointers at which `size` bytes lie inside the object. False if there are none.
static bool clip(Pointers *pointers, const Object *object, size_t size) {
  int64_t first = pointer_offset(pointers->first), stride = (int64_t)pointers->stride;
  if (size > object->size || first > (int64_t)(object->size - size))
    return false;
  uint64_t before = first < 0 ? (uint64_t)((stride - 1 - first) / stride) : 0;
  uint64_t end =
      size_min(pointers->count, (uint64_t)(((int64_t)(object->size - size) - first) / stride) + 1);
  if (before >= end)
    return false;
  *pointers =
      (Pointers){pointers->first + before * pointers->stride, pointers->stride, end - before};
  return true;
}

// The first two and the last stand for all in the checks of alignment and of bounds.
static void pass_over(Machine *machine, size_t lane, Pointers pointers, Access access,
                      bool writes) {
  Object *object = &machine->objects[pointer_object(pointers.first)];
  const uint64_t steps[] = {0, 1, pointers.count - 1};
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    access_region(machine, lane, pointers.first + steps[i] * pointers.stride, access.size,
                  access.alignment, writes);
  if (object->tracked || object->states)
    machine_doubt(machine, true, FAULT_UNKNOWN_ADDRESS, lane,
                  "may access any of many places in `%s`", object->name);
  size_t first = (size_t)pointer_offset(pointers.first);
  object->merged |= writes;
  if (writes)
    places_make_vague(machine, object, first, first + steps[2] * pointers.stride + access.size);
}

Places places_of(Machine *machine, size_t lane, size_t operand, Access access, bool writes) {
  Value address = lanes_get(operand_of(machine, operand), lane);
  Pointers all, inside;
  if (!pointers_of(address, &all))
    access_pointer(machine, operand_of(machine, operand), lane);
  Object *object = &machine->objects[pointer_object(all.first)];
  if (all.count == 1)
    return (Places){all.first, 0, 1, true,
                    object->space == SPACE_PRIVATE || !paths_is_unsure(machine, lane)};
  object->guessed = true;
  inside = all;
  if (!clip(&inside, object, access.size))
    return (Places){all.first, 0, 1, true, true}; // The access will fault.
  // A stray read gives an unknown value, but a stray write could change anything. That is borne
  // only for the sake of lists, whose ends the order of atomics blurs.
  if (inside.count < all.count) {
    Fault *fault = &machine->expectation->fault;
    faults_blame(machine, object);
    fault->first_byte = pointer_offset(all.first);
    fault->end_byte = fault->first_byte + (int64_t)((all.count - 1) * all.stride + access.size);
    machine_doubt(machine, !machine->plan.lean && (!writes || machine->study->contends),
                  FAULT_OUT_OF_BOUNDS, lane, "%s outside `%s`", writes ? "writes" : "reads",
                  object->name);
  }
  if (inside.count > FEW_PLACES && !(writes && object->space == SPACE_PRIVATE)) {
    pass_over(machine, lane, inside, access, writes);
    return (Places){0};
  }
  machine_charge(machine, inside.count * COST_ACCESS);
  return (Places){inside.first, inside.stride, inside.count, inside.count == all.count, false};
}
