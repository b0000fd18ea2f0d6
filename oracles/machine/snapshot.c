// Saves, restores and joins the private state of a work-item that goes several ways (paths.c).
// A snapshot is the variables that its block needs, and then each private object that is alive.
#include "oracles/machine/snapshot.h"

#include "oracles/machine/intervals.h"

typedef struct {
  Value value;
  Register variable;
} SavedVariable;

// The planes of low bytes, high bytes and states follow it.
typedef struct {
  Object *object;
  uint8_t planes[];
} SavedObject;

static SavedVariable *variables_of(const Snapshot *snapshot) {
  return (SavedVariable *)snapshot->bytes;
}

static size_t size_of_saved(const Object *object) {
  return sizeof(SavedObject) + 3 * object->stride;
}

// The one after `saved`, or the first for NULL.
static SavedObject *next_object(const Snapshot *snapshot, const SavedObject *saved) {
  size_t offset =
      saved ? (size_t)((const uint8_t *)saved - snapshot->bytes) + size_of_saved(saved->object)
            : snapshot->variable_count * sizeof(SavedVariable);
  return offset < snapshot->size ? (SavedObject *)(snapshot->bytes + offset) : NULL;
}

static Object view_of(SavedObject *saved) {
  size_t size = saved->object->stride;
  return (Object){
      .low = saved->planes, .high = saved->planes + size, .states = saved->planes + 2 * size};
}

static void *append(Machine *machine, Snapshot *snapshot, size_t size) {
  if (snapshot->size + size > snapshot->capacity) {
    snapshot->capacity = 2 * snapshot->size + size + 4 * sizeof(SavedVariable);
    uint8_t *bytes = machine_reserve(machine, machine->scratch, snapshot->capacity);
    snapshot->bytes = snapshot->size ? memcpy(bytes, snapshot->bytes, snapshot->size) : bytes;
  }
  snapshot->size += size;
  return snapshot->bytes + snapshot->size - size;
}

static void charge(Machine *machine, const Snapshot *snapshot) {
  machine_charge(machine, COST_ACCESS + snapshot->variable_count * COST_INTEGER +
                              snapshot->size / 16 + machine->privates.count);
}

void snapshot_capture(Machine *machine, size_t lane, const Block *block, Snapshot *snapshot) {
  snapshot->block = block;
  snapshot->size = 0;
  for (size_t word = 0; word <= machine->code->variable_count / 64; word++)
    for (uint64_t live = block->live_in[word]; live; live &= live - 1) {
      Register variable = (Register)(word * 64) + (Register)__builtin_ctzll(live);
      *(SavedVariable *)append(machine, snapshot, sizeof(SavedVariable)) =
          (SavedVariable){lanes_get(&machine->registers[variable], lane), variable};
    }
  snapshot->variable_count = snapshot->size / sizeof(SavedVariable);
  for (size_t i = 0; i < machine->privates.count; i++) {
    Object *object = machine->privates.items[i];
    if (!object->alive[lane])
      continue;
    SavedObject *saved = append(machine, snapshot, size_of_saved(object));
    saved->object = object;
    Object copy = view_of(saved);
    size_t size = object->stride, start = lane * size;
    memcpy(copy.low, object->low + start, size);
    memcpy(copy.high, (object->high ? object->high : object->low) + start, size);
    memcpy(copy.states, object->states + start, size);
  }
  charge(machine, snapshot);
}

void snapshot_restore(Machine *machine, size_t lane, const Snapshot *snapshot) {
  for (size_t i = 0; i < snapshot->variable_count; i++) {
    SavedVariable saved = variables_of(snapshot)[i];
    lanes_assign(machine, &machine->registers[saved.variable], lane, saved.value);
  }
  for (size_t i = 0; i < machine->privates.count; i++)
    machine->privates.items[i]->alive[lane] = 0;
  for (SavedObject *saved = NULL; (saved = next_object(snapshot, saved));) {
    Object *object = saved->object, copy = view_of(saved);
    size_t size = object->stride, start = lane * size;
    object->alive[lane] = UINT32_MAX;
    memcpy(object->low + start, copy.low, size);
    memcpy(object->states + start, copy.states, size);
    if (object->high)
      memcpy(object->high + start, copy.high, size);
    if (object->tags)
      memset(object->tags + start, TAG_ANY, size);
  }
  charge(machine, snapshot);
}

static bool join_value(Machine *machine, Value *into, Value from, unsigned bits, bool widens) {
  Value before = *into;
  if ((before.state ^ from.state) & VALUE_UNINITIALISED)
    faults_doubt_initialisation(machine);
  *into = widens ? value_widen(before, from, bits) : value_join(before, from, bits, false);
  return !value_same(before, *into);
}

// Whether the bytes are one scalar of this size, or all exact.
static bool is_whole(const Object *object, size_t index, size_t size) {
  uint8_t state = state_in_memory(object->states[index] & VALUE_FLAGS, size);
  for (size_t i = 0; i < size; i++)
    if (object->states[index + i] != state)
      return false;
  return true;
}

static bool join_byte(Machine *machine, Object *into, const Object *from, size_t index) {
  uint8_t before = into->states[index], other = from->states[index];
  if (before == other && !(before & LANE_HAS_HIGH) &&
      (before & VALUE_UNKNOWN || into->low[index] == from->low[index]))
    return false;
  if ((before ^ other) & VALUE_UNINITIALISED)
    faults_doubt_initialisation(machine);
  into->states[index] = VALUE_UNKNOWN | ((before | other) & VALUE_UNINITIALISED);
  return into->states[index] != before;
}

// Memory has no types, so exact bytes are taken as words of four.
static bool join_object(Machine *machine, SavedObject *saved, SavedObject *other, bool widens) {
  Object *object = saved->object, into = view_of(saved), from = view_of(other);
  bool changed = false;
  if (!memcmp(saved->planes, other->planes, 3 * object->stride))
    return false;
  machine_charge(machine, object->size * 4);
  for (size_t index = 0, size; index < object->size; index += size) {
    uint8_t state = into.states[index] ? into.states[index] : from.states[index];
    size = state ? (size_t)1 << (state >> VALUE_SIZE_SHIFT) : 4;
    if (index % size || !is_whole(&into, index, size) || !is_whole(&from, index, size)) {
      size = 1;
      changed |= join_byte(machine, &into, &from, index);
      continue;
    }
    Value value = object_get(&into, index, size);
    if (!join_value(machine, &value, object_get(&from, index, size), 8 * (unsigned)size, widens))
      continue;
    changed = true;
    object_admit(machine, object, value.state);
    memcpy(into.low + index, &value.low, size);
    memcpy(into.high + index, &value.high, size);
    memset(into.states + index, state_in_memory(value.state, size), size);
  }
  return changed;
}

bool snapshot_join(Machine *machine, Snapshot *into, const Snapshot *from, bool widens) {
  bool changed = false;
  for (size_t i = 0; i < into->variable_count; i++) {
    SavedVariable *saved = &variables_of(into)[i];
    changed |= join_value(machine, &saved->value, variables_of(from)[i].value,
                          machine->code->registers.items[saved->variable].bits, widens);
  }
  for (SavedObject *other = NULL; (other = next_object(from, other));) {
    SavedObject *saved = NULL;
    while ((saved = next_object(into, saved)) && saved->object != other->object)
      machine_charge(machine, 1);
    if (saved)
      changed |= join_object(machine, saved, other, widens);
    else // It is alive on one way only, and is taken to have ended.
      machine->doubtful_faults |= 1ULL << FAULT_LIFETIME;
  }
  charge(machine, into);
  return changed;
}

bool snapshot_has_counter(const Snapshot *earlier, const Snapshot *later) {
  for (size_t i = 0; i < earlier->variable_count; i++) {
    Value a = variables_of(earlier)[i].value, b = variables_of(later)[i].value;
    if (value_is_exact(a) && value_is_exact(b) && a.low != b.low)
      return true;
  }
  return false;
}
