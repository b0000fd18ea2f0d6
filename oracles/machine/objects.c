// The contents of memory: a plane of bytes, and where needed planes of states and of high ends.
// An inexact scalar is known only while it stays whole and aligned; its pieces are unknown.
#include "oracles/machine/machine.h"

enum {
  UNINITIALISED = VALUE_UNKNOWN | VALUE_UNINITIALISED,
  NEEDS_ALL_BYTES = VALUE_RANGE | VALUE_NAN | VALUE_POINTER
};

static size_t original_of(const Machine *machine, size_t argument) {
  const Argument *given = &machine->input->arguments[argument];
  return given->is_alias ? given->alias_of : argument;
}

uint64_t objects_argument_pointer(const Machine *machine, size_t argument) {
  size_t original = original_of(machine, argument);
  return machine->input->arguments[original].size
             ? pointer_to(original + 1) + machine->input->arguments[argument].offset
             : 0;
}

static void describe_argument(Machine *machine, size_t index) {
  const Argument *argument = &machine->input->arguments[index];
  const Parameter *parameter = &machine->kernel->signature.parameters[index];
  Object *object = &machine->objects[original_of(machine, index) + 1];
  if (!argument->is_alias) {
    object->argument = (int)index;
    object->size = argument->size;
    object->low = argument->bytes;
  }
  if (argument->kind == ARGUMENT_IMAGE)
    object->epoch_space = EPOCH_IMAGE;
  if (argument->kind == ARGUMENT_GLOBAL)
    object->space = SPACE_GLOBAL;
  object->is_constant |= argument->kind == ARGUMENT_CONSTANT;
  object->tracked |= parameter->roles & ROLE_WRITTEN && object->space == SPACE_GLOBAL;
}

void objects_create(Machine *machine) {
  const Code *code = machine->code;
  machine->objects = machine_allocate(machine, (code->objects.count + 1) * sizeof(Object));
  machine->objects[addresses_foreign_object(machine)] =
      (Object){.name = "another work-item's variable", .space = SPACE_PRIVATE, .argument = -1};
  for (size_t i = 0; i < code->objects.count; i++) {
    const ObjectInfo *info = &code->objects.items[i];
    Lesson *lesson = &machine->study->objects[i];
    machine->objects[i] =
        (Object){.name = info->name,
                 .space = info->space,
                 .epoch_space = info->space == SPACE_LOCAL ? EPOCH_LOCAL : EPOCH_GLOBAL,
                 .argument = -1,
                 .size = info->size,
                 .alignment = info->alignment,
                 .is_constant = info->is_constant || info->space == SPACE_CONSTANT,
                 .tracked = lesson->written || info->space == SPACE_LOCAL,
                 .low = (uint8_t *)info->low,
                 .high = (uint8_t *)info->high,
                 .states = (uint8_t *)info->states,
                 .lesson = lesson};
  }
  for (size_t i = 0; i < machine->input->argument_count; i++)
    describe_argument(machine, i);
  for (size_t i = 0; i < code->objects.count; i++)
    machine->tracked_spaces |= (unsigned)machine->objects[i].tracked
                               << machine->objects[i].epoch_space;
}

// What the caller will read is made in its arena, which cannot free it, so later attempts reuse it.
// They need the same planes in another order, but those for tracing stores always come second.
static void *output_plane(Machine *machine, Object *object, size_t size) {
  Lesson *lesson = object->lesson;
  if (object->planes_taken == lesson->planes.count)
    LIST_PUSH(machine->lessons, lesson->planes, machine_reserve(machine, machine->results, size));
  else
    machine_count_bytes(machine, size);
  return lesson->planes.items[object->planes_taken++];
}

static bool is_output(const Object *object) {
  return object->argument >= 0 && object->space == SPACE_GLOBAL && object->tracked;
}

// The address is that which byte 0 would have, so that a window is indexed like the whole.
void *object_scratch_plane(Machine *machine, const Object *object, size_t size, unsigned granule,
                           bool is_zeroed) {
  size_t bytes = (((object->total - object->start) >> granule) + (size > 1)) * size;
  void *plane = is_zeroed ? machine_allocate(machine, bytes)
                          : machine_reserve(machine, machine->scratch, bytes);
  return (char *)plane - (object->start >> granule) * size;
}

static uint8_t *new_plane(Machine *machine, Object *object, const uint8_t *contents) {
  uint8_t *plane = is_output(object) && !object->is_window
                       ? output_plane(machine, object, object->total)
                       : object_scratch_plane(machine, object, 1, 0, false);
  return contents ? memcpy(plane, contents, object->total) : plane;
}

// The host need not pass on the padding of a struct.
static void forget_padding(Machine *machine, Object *object) {
  const Type *type = machine->kernel->signature.parameters[object->argument].type;
  object->states = memset(new_plane(machine, object, NULL), VALUE_UNKNOWN, object->total);
  for (size_t i = 0; i < type->field_count; i++)
    memset(object->states + type->fields[i].offset, 0,
           type->fields[i].count * scalar_size(type->fields[i].scalar));
}

static void make_planes(Machine *machine, Object *object) {
  bool is_shared = object->space == SPACE_GLOBAL || object->space == SPACE_CONSTANT;
  size_t copies = object->space == SPACE_LOCAL ? machine->max_groups : machine->capacity;
  if (object->size > MAX_OBJECT_BYTES / (is_shared ? 1 : copies))
    machine_fault(machine, FAULT_MEMORY_BUDGET, machine->active.first,
                  "uses `%s`, which takes more than the 1 GiB that the oracle has for one object",
                  object->name);
  object->stride = is_shared ? 0 : (object->size + 7) / 8 * 8;
  object->total = is_shared ? object->size : object->stride * copies;
  if (!is_shared) {
    object->low = new_plane(machine, object, NULL);
    object->states = new_plane(machine, object, NULL);
  } else if (object->tracked) {
    object->low = new_plane(machine, object, object->low);
    object->high = object->high ? new_plane(machine, object, object->high) : NULL;
    object->states = object->states ? new_plane(machine, object, object->states) : NULL;
  } else if (object->argument >= 0 &&
             machine->input->arguments[object->argument].kind == ARGUMENT_VALUE) {
    forget_padding(machine, object);
  }
  if (object->space == SPACE_PRIVATE)
    object->alive = machine_plane(machine);
  if (object->lesson->mixes_types)
    object->tags = machine_allocate(machine, object->total);
  if (object->lesson->holds_addresses)
    object->owners = machine_allocate(machine, object->total * sizeof(uint32_t));
  if (machine->options->trace_stores && is_output(object)) {
    size_t stores = object->total * sizeof(void *), writers = object->total * sizeof(uint32_t);
    object->stores = memset(output_plane(machine, object, stores), 0, stores);
    object->writers = memset(output_plane(machine, object, writers), 0, writers);
  }
}

static void clear_local(Machine *machine, Object *object) {
  size_t size = object->stride * machine->group_count;
  memset(object->states, UNINITIALISED, size);
  if (object->tags)
    memset(object->tags, TAG_ANY, size);
  for (Shadow shadow = 0; shadow < SHADOW_COUNT; shadow++)
    if (object->shadows[shadow])
      memset(object->shadows[shadow], 0, (size >> object->granule) * sizeof(uint32_t));
  machine_charge(machine, size / 16);
}

void object_prepare(Machine *machine, Object *object) {
  if (!object->total)
    make_planes(machine, object);
  object->ready = true;
  if (object->space == SPACE_LOCAL)
    clear_local(machine, object);
  if (object->alive) {
    memset(object->alive, 0, machine->capacity * sizeof *object->alive);
    LIST_PUSH(machine->scratch, machine->privates, object);
  }
  if (object->lesson->vague)
    places_blur_copies(machine, object, 0, object->size);
}

void object_note_access(Machine *machine, Object *object, size_t first, size_t end, bool writes) {
  if (writes && !object->tracked && object->space != SPACE_PRIVATE) {
    object->lesson->written = true;
    machine_restart(machine);
  }
  if (object->is_window && (first < object->start || end > object->total))
    window_cover(machine, object, first, end);
  object->guessed |= machine->paths.count != 0;
  Extent *extent = &object->extent;
  extent->first = !extent->end || first < extent->first ? first : extent->first;
  extent->end = end > extent->end ? end : extent->end;
  *(writes ? &extent->written : &extent->read) = true;
}

void object_admit(Machine *machine, Object *object, uint32_t states) {
  if (states & VALUE_POINTER && object->space != SPACE_PRIVATE && !object->owners) {
    object->lesson->holds_addresses = true;
    machine_restart(machine);
  }
  if (states & VALUE_UNINITIALISED && object->space == SPACE_GLOBAL &&
      !machine->expectation->uninitialised_store)
    machine->expectation->uninitialised_store = machine->instruction->position;
  if (states && !object->states) {
    object->states = new_plane(machine, object, NULL);
    memset(object->states + object->start, 0, object->total - object->start);
  }
  if (states & LANE_HAS_HIGH && !object->high)
    object->high = new_plane(machine, object, NULL);
}

static uint64_t read_bits(const uint8_t *bytes, size_t size) {
  static const Scalar scalars[] = {SCALAR_UCHAR, SCALAR_USHORT, SCALAR_UINT, SCALAR_ULONG};
  return scalar_load(scalars[__builtin_ctzl(size)], bytes);
}

Value object_get(const Object *object, size_t index, size_t size) {
  Value value = value_exact(read_bits(object->low + index, size));
  if (!object->states || !read_bits(object->states + index, size))
    return value;
  const uint8_t *states = object->states + index;
  uint8_t any = 0;
  bool whole = index % size == 0 && states[0] == state_in_memory(states[0] & VALUE_FLAGS, size);
  for (size_t i = 0; i < size; i++) {
    any |= states[i] & VALUE_FLAGS;
    whole &= states[i] == states[0];
  }
  if (!whole)
    return any & ~VALUE_PRODUCT ? (Value){0, 0, VALUE_UNKNOWN | (any & VALUE_UNINITIALISED)}
                                : value;
  value.state = any;
  if (any & LANE_HAS_HIGH)
    value.high = read_bits(object->high + index, size);
  return value;
}

void object_note_writer(const Machine *machine, size_t lane, Region region) {
  if (!region.object->writers)
    return;
  uint32_t number = work_item_number(machine, lane);
  for (size_t i = 0; i < region.size; i++) {
    region.object->stores[region.index + i] = machine->instruction->position;
    region.object->writers[region.index + i] = number;
  }
}

void object_put(Machine *machine, Object *object, size_t index, size_t size, Value value) {
  if (value.state & NEEDS_ALL_BYTES && index % size)
    value = value_unknown();
  object_admit(machine, object, value.state);
  memcpy(object->low + index, &value.low, size);
  if (value.state & LANE_HAS_HIGH)
    memcpy(object->high + index, &value.high, size);
  if (object->states)
    memset(object->states + index, state_in_memory(value.state, size), size);
  if (object->lesson->vague)
    places_blur(machine, (Region){object, index, size});
}

void object_fill(Machine *machine, Region region, Value byte) {
  Object *object = region.object;
  uint8_t state = value_is_exact(byte) ? 0 : VALUE_UNKNOWN | (byte.state & VALUE_UNINITIALISED);
  object_admit(machine, object, state);
  memset(object->low + region.index, (int)byte.low, region.size);
  if (object->states)
    memset(object->states + region.index, state, region.size);
  if (object->lesson->vague)
    places_blur(machine, region);
}

static void forget_broken_scalars(uint8_t *states, Region to, Region from) {
  for (size_t i = 0; i < to.size; i++) {
    size_t size = (size_t)1 << (states[i] >> VALUE_SIZE_SHIFT), inside = (from.index + i) % size;
    if (states[i] & NEEDS_ALL_BYTES &&
        ((to.index - from.index) % size || inside > i || i - inside + size > to.size))
      states[i] = VALUE_UNKNOWN;
  }
}

// Or-ed.
static uint8_t all_states(const uint8_t *states, size_t size) {
  uint64_t all = 0;
  size_t i = 0;
  for (; i + sizeof all <= size; i += sizeof all)
    all |= scalar_load(SCALAR_ULONG, states + i);
  for (; i < size; i++)
    all |= states[i];
  for (unsigned shift = 32; shift >= 8; shift /= 2)
    all |= all >> shift;
  return (uint8_t)all;
}

void object_copy(Machine *machine, Region to, Region from) {
  Object *target = to.object;
  const Object *source = from.object;
  uint8_t states = source->states ? all_states(source->states + from.index, from.size) : 0;
  object_admit(machine, target, states);
  memmove(target->low + to.index, source->low + from.index, to.size);
  if (states & LANE_HAS_HIGH)
    memmove(target->high + to.index, source->high + from.index, to.size);
  if (states)
    memmove(target->states + to.index, source->states + from.index, to.size);
  else if (target->states)
    memset(target->states + to.index, 0, to.size);
  if (states & NEEDS_ALL_BYTES && (to.index | from.index | to.size) % sizeof(uint64_t))
    forget_broken_scalars(target->states + to.index, to, from);
  if (target->lesson->vague)
    places_blur(machine, to);
}
