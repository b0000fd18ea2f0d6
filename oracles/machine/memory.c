// Loads, stores, copies and lifetimes. Where all lanes access one object within its bounds, the
// checks and the move are loops over all of them; anything else goes lane by lane through access.c.
#include "oracles/machine/intervals.h"
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

static size_t component_count(const Instruction *instruction) {
  return instruction->op == OP_LOAD ? instruction->result_count : instruction->operand_count - 1U;
}

// All the components of a load or a store, as one access.
static Access whole_access(const Instruction *instruction) {
  Access access = instruction->access;
  access.size *= (unsigned)component_count(instruction);
  return access;
}

static bool is_float(Access access) {
  return access.tag == TAG_FLOAT || access.tag == TAG_DOUBLE;
}

static Region access_at(Machine *machine, size_t lane, uint64_t pointer, Access access,
                        bool writes) {
  Region region = access_region(machine, lane, pointer, access.size, access.alignment, writes);
  access_type(machine, lane, region, access.tag, writes);
  return region;
}

// NULL unless the loops can do the load or the store.
static Object *locate_components(Machine *machine, bool writes, Location *location) {
  Access access = machine->instruction->access;
  Object *object =
      locate_all(machine, 0, access, component_count(machine->instruction), writes, location);
  return object && locate_accept(machine, object, location, access.tag, writes) ? object : NULL;
}

// How many of the components from `first` on one loop moves.
static size_t components_at(const Instruction *instruction, size_t first) {
  size_t left = component_count(instruction) - first;
  return left >= MOST_COMPONENTS ? MOST_COMPONENTS : left == 2 ? 2 : 1;
}

static void mend_irregular(Machine *machine, const Object *object, const Location *location,
                           size_t component) {
  size_t size = machine->instruction->access.size;
  Lanes *result = result_of(machine, component);
  EACH_ACTIVE(machine, lane) {
    if (result->planes.state[lane] == LANE_IRREGULAR)
      lanes_set(
          machine, result, lane,
          object_get(object,
                     location_index(location, lane - machine->active.first) + component * size,
                     size));
  }
  result->states &= ~(uint32_t)LANE_IRREGULAR;
}

static void load_all(Machine *machine, Object *object, const Location *location) {
  const Instruction *instruction = machine->instruction;
  size_t size = instruction->access.size;
  if (object->tracked)
    races_access_all(machine, object, location, false);
  for (size_t first = 0, count; first < instruction->result_count; first += count) {
    Transfer transfer;
    locate_transfer(machine, object, location, first * size, &transfer);
    count = components_at(instruction, first);
    for (size_t i = 0; i < count; i++) {
      lanes_open(machine, result_of(machine, first + i));
      transfer.lanes[i] = lanes_output(result_of(machine, first + i), machine->active.first);
    }
    machine->simd->load[__builtin_ctzl(size)][__builtin_ctzl(count)](&transfer);
    for (size_t i = 0; i < count; i++) {
      result_of(machine, first + i)->states = transfer.found[i];
      if (transfer.found[i] & LANE_IRREGULAR)
        mend_irregular(machine, object, location, first + i);
    }
  }
}

static Value load_component(const Machine *machine, size_t lane, Region region, size_t component) {
  region.size = machine->instruction->access.size;
  region.index += component * region.size;
  Value value = object_get(region.object, region.index, region.size);
  return region.object->owners ? addresses_read(machine, lane, region, value) : value;
}

// When all lanes read one place, the first and the last stand for them in the race check.
static bool load_uniform(Machine *machine) {
  const Lanes *pointers = operand_of(machine, 0);
  size_t first = machine->active.first, last = machine->active.last;
  if (pointers->states)
    return false;
  if (first != last) {
    if (!pointers->uniform)
      return false;
    const Object *object = &machine->objects[pointer_object(pointers->value.low)];
    if (object->space == SPACE_PRIVATE || object->watched || object->owners ||
        handovers_logs(machine, object) ||
        (object->space == SPACE_LOCAL && machine->slots[first] != machine->slots[last]))
      return false;
  }
  Region region = access_at(machine, first, lanes_get(pointers, first).low,
                            whole_access(machine->instruction), false);
  races_access(machine, first, region, SHADOW_READ, false);
  if (last != first)
    races_access(machine, last, region, SHADOW_READ, false);
  for (size_t i = 0; i < machine->instruction->result_count; i++)
    lanes_set_uniform(result_of(machine, i), load_component(machine, first, region, i));
  return true;
}

static void load_lane(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  Access access = whole_access(instruction);
  Places places = places_of(machine, lane, 0, access, false);
  for (size_t place = 0; place < places.count; place++) {
    Region region = access_at(machine, lane, places.first + place * places.stride, access, false);
    races_access(machine, lane, region, SHADOW_READ, false);
    for (size_t i = 0; i < instruction->result_count; i++) {
      Value value = load_component(machine, lane, region, i);
      if (place) {
        Value others = lanes_get(result_of(machine, i), lane);
        if ((value.state ^ others.state) & VALUE_UNINITIALISED)
          faults_doubt_initialisation(machine);
        value = value_join(others, value, 8 * instruction->access.size, is_float(access));
      }
      lanes_set(machine, result_of(machine, i), lane, value);
    }
  }
  for (size_t i = 0; !places.are_all && i < instruction->result_count; i++)
    lanes_set(machine, result_of(machine, i), lane, value_unknown());
}

// Packed lanes may read only memory that takes no note of who reads.
static bool needs_lanes_at_home(const Machine *machine) {
  Value pointer = lanes_get(operand_of(machine, 0), machine->active.first);
  const Object *object = &machine->objects[pointer.state ? 0 : pointer_object(pointer.low)];
  return pointer.state || object->tracked || object->watched || object->space == SPACE_PRIVATE;
}

void run_load(Machine *machine) {
  if (machine->packing.loop && needs_lanes_at_home(machine))
    packing_give_up(machine);
  if (load_uniform(machine))
    return;
  Location location;
  Object *object = locate_components(machine, false, &location);
  if (object) {
    load_all(machine, object, &location);
    return;
  }
  packing_give_up(machine);
  size_t count = machine->instruction->result_count;
  machine_charge(machine, (uint64_t)machine->active.count * COST_ACCESS);
  for (size_t i = 0; i < count; i++)
    lanes_open(machine, result_of(machine, i));
  EACH_ACTIVE(machine, lane) {
    load_lane(machine, lane);
  }
}

// False, with nothing stored, if lanes race in a way that may be benign or borne.
static bool store_all(Machine *machine, Object *object, const Location *location) {
  if (object->tracked && !races_access_all(machine, object, location, true))
    return false;
  size_t size = machine->instruction->access.size;
  for (size_t first = 0, count; first < component_count(machine->instruction); first += count) {
    Transfer transfer;
    transfer.stored = 0;
    count = components_at(machine->instruction, first);
    for (size_t i = 0; i < count; i++) {
      Lanes *value = operand_of(machine, first + i + 1);
      transfer.stored |= value->states;
      transfer.lanes[i] = lanes_input(machine, value, machine->active.first);
    }
    object_admit(machine, object, transfer.stored);
    locate_transfer(machine, object, location, first * size, &transfer);
    machine->simd->store[__builtin_ctzl(size)][__builtin_ctzl(count)](&transfer);
  }
  if (object->writers)
    EACH_ACTIVE(machine, lane) {
      object_note_writer(machine, lane,
                         (Region){object, location_index(location, lane - machine->active.first),
                                  location->width});
    }
  return true;
}

static bool stores_same_bits(const Machine *machine, size_t lane, Region region) {
  size_t size = machine->instruction->access.size;
  for (size_t i = 0; i < component_count(machine->instruction); i++) {
    Value old = object_get(region.object, region.index + i * size, size);
    Value new = lanes_get(operand_of(machine, i + 1), lane);
    if (!value_is_exact(old) || !value_is_exact(new) || old.low != new.low)
      return false;
  }
  return true;
}

static void store_lane(Machine *machine, size_t lane) {
  Access access = whole_access(machine->instruction);
  size_t size = machine->instruction->access.size;
  Places places = places_of(machine, lane, 0, access, true);
  for (size_t place = 0; place < places.count; place++) {
    Region region = access_at(machine, lane, places.first + place * places.stride, access, true);
    races_access(machine, lane, region, SHADOW_WRITE,
                 machine->options->benign_races && stores_same_bits(machine, lane, region));
    for (size_t i = 0; i < component_count(machine->instruction); i++) {
      Value value = lanes_get(operand_of(machine, i + 1), lane);
      if (places.is_sure)
        object_put(machine, region.object, region.index + i * size, size, value);
      else
        places_merge(machine, (Region){region.object, region.index + i * size, size}, value,
                     is_float(access));
    }
    addresses_note_owner(machine, lane, region);
  }
}

void run_store(Machine *machine) {
  Location location;
  Object *object = locate_components(machine, true, &location);
  if (object && store_all(machine, object, &location))
    return;
  machine_charge(machine, (uint64_t)machine->active.count * COST_ACCESS);
  EACH_ACTIVE(machine, lane) {
    store_lane(machine, lane);
  }
}

// Untyped bytes at operand `index`, as many as the third operand says. No object has 2^31.
static Access untyped_access(Machine *machine, size_t lane, size_t index) {
  uint64_t size = lanes_need(machine, operand_of(machine, 2), lane, "a size");
  Access access = {(unsigned)size_min(size, 1U << 31), machine->instruction->alignments[index],
                   TAG_ANY};
  machine_charge(machine, COST_ACCESS + size_min(size, 1 << 20) / 4);
  return access;
}

// Checks a copy's or a fill's access to each place. What may be written becomes unknown.
static void touch(Machine *machine, size_t lane, Places places, Access access, bool writes) {
  for (size_t place = 0; place < places.count; place++) {
    Region region = access_at(machine, lane, places.first + place * places.stride, access, writes);
    races_access(machine, lane, region, writes ? SHADOW_WRITE : SHADOW_READ, false);
    if (writes && places.is_sure)
      object_fill(machine, region, value_unknown());
    else if (writes)
      places_forget(machine, region);
  }
}

static bool is_exact_region(Region region) {
  for (size_t i = 0; region.object->states && i < region.size; i++)
    if (region.object->states[region.index + i])
      return false;
  return true;
}

static void copy_region(Machine *machine, size_t lane, Region to, Region from) {
  // C99 6.5.16.1, paragraph 3, for an assignment, and 7.21.2.1 for memcpy.
  if (machine->instruction->flags & FLAG_DISJOINT && to.object == from.object &&
      to.index != from.index && to.index < from.index + from.size &&
      from.index < to.index + to.size) {
    faults_blame(machine, to.object);
    machine_fault(machine, FAULT_RESTRICT, lane, "copies between overlapping parts of `%s`",
                  to.object->name);
  }
  races_access(machine, lane, from, SHADOW_READ, false);
  races_access(machine, lane, to, SHADOW_WRITE,
               machine->options->benign_races && is_exact_region(from) && is_exact_region(to) &&
                   !memcmp(to.object->low + to.index, from.object->low + from.index, to.size));
  object_copy(machine, to, from);
  addresses_copied(machine, lane, to, from);
  addresses_note_owner(machine, lane, to);
}

// For copies of one size, from one object to another. False if the lanes must be run one by one.
static bool copy_all(Machine *machine) {
  const unsigned *alignments = machine->instruction->alignments;
  const Lanes *sizes = operand_of(machine, 2);
  size_t size = sizes->value.low;
  if (!sizes->uniform || sizes->states || !size || machine->plan.is_tolerant ||
      machine->options->trace_stores)
    return false;
  Location from, to;
  Object *source = locate_all(machine, 1, (Access){1, alignments[1], TAG_ANY}, size, false, &from);
  if (!source || !locate_accept(machine, source, &from, TAG_ANY, false))
    return false;
  from.indices = memcpy((uint32_t *)machine->spare_plane + machine->active.first, from.indices,
                        from.count * sizeof(uint32_t));
  Object *target = locate_all(machine, 0, (Access){1, alignments[0], TAG_ANY}, size, true, &to);
  if (!target || target == source || !locate_accept(machine, target, &to, TAG_ANY, true))
    return false;
  if (source->tracked)
    races_access_all(machine, source, &from, false);
  if (target->tracked && !races_access_all(machine, target, &to, true))
    return false;
  machine_charge(machine, machine->active.count * (COST_ACCESS + size_min(size, 1 << 20) / 4) * 2);
  // Blocks of whole words cut no scalar in two, so the lanes' copies can be one.
  if (to.is_full && to.layout == LAYOUT_CONTIGUOUS && from.layout == LAYOUT_CONTIGUOUS &&
      (size | to.first_index | from.first_index) % sizeof(uint64_t) == 0) {
    object_copy(machine, (Region){target, to.first_index, to.count * size},
                (Region){source, from.first_index, to.count * size});
    return true;
  }
  for (size_t i = 0; i < to.count; i++)
    if (to.mask[i])
      object_copy(machine, (Region){target, location_index(&to, i), size},
                  (Region){source, location_index(&from, i), size});
  return true;
}

void run_copy(Machine *machine) {
  if (copy_all(machine))
    return;
  EACH_ACTIVE(machine, lane) {
    Access read = untyped_access(machine, lane, 1), write = untyped_access(machine, lane, 0);
    if (!read.size)
      continue;
    Places from = places_of(machine, lane, 1, read, false),
           to = places_of(machine, lane, 0, write, true);
    if (from.count == 1 && from.are_all && to.is_sure) {
      Region source = access_at(machine, lane, from.first, read, false);
      copy_region(machine, lane, access_at(machine, lane, to.first, write, true), source);
    } else {
      touch(machine, lane, from, read, false);
      touch(machine, lane, to, write, true);
    }
  }
}

void run_fill(Machine *machine) {
  EACH_ACTIVE(machine, lane) {
    Access access = untyped_access(machine, lane, 0);
    Places to = access.size ? places_of(machine, lane, 0, access, true) : (Places){0};
    if (!to.is_sure) {
      touch(machine, lane, to, access, true);
      continue;
    }
    Region region = access_at(machine, lane, to.first, access, true);
    races_access(machine, lane, region, SHADOW_WRITE, false);
    object_fill(machine, region, lanes_get(operand_of(machine, 1), lane));
  }
}

void run_lifetime(Machine *machine) {
  Object *object = &machine->objects[machine->instruction->immediate];
  if (!object->size)
    return;
  if (!object->ready)
    object_prepare(machine, object);
  bool starts = machine->instruction->op == OP_LIFETIME_START;
  size_t first = machine->active.first, count = machine->active.last + 1 - first;
  const uint32_t *mask = machine->mask + first;
  machine->simd->blend[0](object->alive + first, starts ? mask : machine->zeros, mask, count);
  if (!starts)
    return;
  machine_charge(machine, machine->active.count * object->stride / 16);
  size_t run = count == machine->active.count ? count : 1;
  for (size_t lane = first; lane < first + count; lane += run) {
    if (!machine->mask[lane])
      continue;
    size_t index = lane * object->stride, size = run * object->stride;
    memset(object->states + index, VALUE_UNKNOWN | VALUE_UNINITIALISED, size);
    if (object->tags)
      memset(object->tags + index, TAG_ANY, size);
  }
}
