// C99 6.7.3.1: a byte that is changed during a restrict pointer's scope, and is reached through
// that pointer, is reached through no other. A pointer carries marks of those that it is based on:
// a number for an argument of the kernel, and a flag for each scope of a called function.
//
// An object is watched only if another pointer to it is at hand, which is rare. Even then, only the
// hull of what each pointer reaches is kept at first, since views of one buffer are mostly apart.
// If hulls meet where something changes, the launch starts again with a record of each byte.
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

enum { MARKS = 1 << KERNEL_SCOPES }; // Mark 0 is for the pointers that are not restrict.
// A byte's record has the mark of the first pointer that reached it, and these.
enum { REACHED = MARKS, BY_SEVERAL = 2 * MARKS, CHANGED = 4 * MARKS };

struct Reach {
  Hull marks[MARKS], changed;
  uint8_t *records; // For the kernel's arguments; called functions use Machine.restrict_log.
};

static _Noreturn void too_many(Machine *machine, size_t lane) {
  machine_fault(machine, FAULT_UNSUPPORTED, lane, "has too many restrict pointers to one object");
}

// If a buffer turns out to be written, the launch starts again with it tracked.
static bool may_change(const Object *object) {
  return object->size && !object->is_constant && (object->space != SPACE_GLOBAL || object->tracked);
}

uint64_t restrict_mark_argument(Machine *machine, size_t argument, uint64_t pointer) {
  const Parameter *parameters = machine->kernel->signature.parameters;
  Object *object = &machine->objects[pointer_object(pointer)];
  if (!parameters[argument].is_restrict || !may_change(object))
    return pointer;
  uint64_t views = 0, mark = 1;
  for (size_t i = 0; i < machine->input->argument_count; i++)
    if (pointer_object(objects_argument_pointer(machine, i)) == pointer_object(pointer)) {
      views++;
      mark += i < argument && parameters[i].is_restrict;
    }
  if (views == 1)
    return pointer;
  if (mark >= MARKS)
    too_many(machine, 0);
  if (!object->reach)
    object->reach = machine_allocate(machine, sizeof(Reach));
  object->watched = true;
  return pointer | mark * POINTER_SCOPE(0);
}

static bool may_be_shared(const Machine *machine, size_t lane) {
  Value pointer = lanes_get(operand_of(machine, 0), lane);
  const Object *object = &machine->objects[pointer.state ? 0 : pointer_object(pointer.low)];
  if (!may_change(object))
    return false;
  bool shared =
      machine->code->loads_pointers || (object->space == SPACE_GLOBAL && object->argument < 0);
  for (size_t i = 1; i < machine->instruction->operand_count; i++)
    shared |=
        pointer_object(lanes_get(operand_of(machine, i), lane).low) == pointer_object(pointer.low);
  return shared;
}

static uint64_t watch(Machine *machine, size_t number, size_t lane, uint64_t pointer) {
  RestrictScope *scope = &machine->scopes[number];
  if (!scope->objects)
    *scope = (RestrictScope){machine_plane(machine), machine_plane(machine),
                             machine_allocate(machine, machine->capacity * sizeof(Reach))};
  machine->objects[pointer_object(pointer)].watched = true;
  scope->objects[lane] = (uint32_t)pointer_object(pointer);
  scope->visits[lane] = ++machine->scope_visits;
  scope->reaches[lane] = (Reach){0};
  return pointer | POINTER_SCOPE(number);
}

void run_restrict_enter(Machine *machine) {
  size_t number = (size_t)machine->instruction->immediate;
  bool shared = false;
  EACH_ACTIVE(machine, lane) {
    shared |= may_be_shared(machine, lane);
  }
  Lanes *result = result_of(machine, 0);
  if (!shared) {
    lanes_copy(machine, result, operand_of(machine, 0));
    return;
  }
  if (number >= RESTRICT_SCOPES)
    too_many(machine, machine->active.first);
  lanes_open(machine, result);
  EACH_ACTIVE(machine, lane) {
    Value pointer = lanes_get(operand_of(machine, 0), lane);
    if (may_be_shared(machine, lane))
      pointer = value_exact(watch(machine, number, lane, pointer.low));
    lanes_set(machine, result, lane, pointer);
  }
}

void run_restrict_leave(Machine *machine) {
  size_t number = (size_t)machine->instruction->immediate;
  if (number < RESTRICT_SCOPES && machine->scopes[number].objects)
    machine->simd->blend[0](machine->scopes[number].objects, machine->zeros, machine->mask,
                            machine->capacity);
}

void restrict_begin_batch(Machine *machine) {
  Map *log = &machine->restrict_log;
  if (log->count)
    memset(log->entries, 0, log->capacity * sizeof *log->entries);
  log->count = machine->scope_visits = 0;
}

// Returns whether the hull grew.
static bool include(Hull *hull, Region region) {
  Hull before = *hull;
  hull->first = (uint32_t)(hull->end ? size_min(hull->first, region.index) : region.index);
  hull->end = (uint32_t)size_max(hull->end, region.index + region.size);
  return hull->first != before.first || hull->end != before.end;
}

static bool views_meet(const Reach *reach, size_t mark_count) {
  for (size_t i = 1; reach->changed.end && i < mark_count; i++)
    for (size_t j = 0; j < i; j++) {
      Hull a = reach->marks[i], b = reach->marks[j];
      if (size_max(size_max(a.first, b.first), reach->changed.first) <
          size_min(size_min(a.end, b.end), reach->changed.end))
        return true;
    }
  return false;
}

static void extend(Machine *machine, Reach *reach, size_t mark, size_t mark_count, Region region,
                   bool writes) {
  bool has_grown = include(&reach->marks[mark], region);
  has_grown |= writes && include(&reach->changed, region);
  if (has_grown && views_meet(reach, mark_count)) {
    region.object->lesson->views_overlap = true;
    machine_restart(machine);
  }
}

static void include_hull(Hull *hull, Hull other) {
  if (other.end)
    include(hull, (Region){NULL, other.first, other.end - other.first});
}

static Reach joined(Reach reach, const Reach *other) {
  for (size_t i = 0; i < MARKS; i++)
    include_hull(&reach.marks[i], other->marks[i]);
  include_hull(&reach.changed, other->changed);
  return reach;
}

bool restrict_can_merge(const Object *object, const Object *other) {
  Reach both = joined(*object->reach, other->reach);
  return !views_meet(&both, MARKS);
}

void restrict_merge(Object *object, const Object *other) {
  *object->reach = joined(*object->reach, other->reach);
}

static uint8_t note(Machine *machine, size_t lane, const Object *object, uint64_t record,
                    size_t mark, bool writes) {
  record |= !record ? REACHED | mark : record % MARKS != mark ? BY_SEVERAL : 0U;
  record |= writes ? CHANGED : 0;
  if (record & BY_SEVERAL && record & CHANGED) {
    faults_blame(machine, object);
    machine->expectation->fault.repair = REPAIR_RESTRICT;
    machine_flag(machine, FAULT_RESTRICT, lane,
                 "accesses a changed byte of `%s` both through a restrict pointer and another",
                 object->name);
    return 0; // So that a list of faults does not have each later use of the byte too.
  }
  return (uint8_t)record;
}

static size_t argument_mark(uint64_t pointer) {
  return pointer / POINTER_SCOPE(0) % MARKS;
}

static void access_as_argument(Machine *machine, size_t lane, size_t mark, Region region,
                               bool writes) {
  Object *object = region.object;
  Reach *reach = object->reach;
  if (!object->lesson->views_overlap) {
    extend(machine, reach, mark, MARKS, region, writes);
    return;
  }
  if (!reach->records)
    reach->records = machine_allocate(machine, object->total);
  machine_charge(machine, region.size);
  for (size_t i = region.index; i < region.index + region.size; i++)
    reach->records[i] = note(machine, lane, object, reach->records[i], mark, writes);
}

static void access_in_scope(Machine *machine, size_t lane, size_t number, uint64_t pointer,
                            Region region, bool writes) {
  const RestrictScope *scope = &machine->scopes[number];
  size_t mark = (pointer & POINTER_SCOPE(number)) != 0;
  if (scope->objects[lane] != pointer_object(pointer))
    return;
  if (!region.object->lesson->views_overlap) {
    extend(machine, &scope->reaches[lane], mark, 2, region, writes);
    return;
  }
  Map *log = &machine->restrict_log;
  machine_charge(machine, region.size * COST_INTEGER);
  for (size_t i = region.index; i < region.index + region.size; i++) {
    size_t capacity = log->capacity;
    MapValue *record = map_at(log, (uint64_t)scope->visits[lane] << 32 | i, machine->scratch);
    record->number = note(machine, lane, region.object, record->number, mark, writes);
    if (log->capacity != capacity)
      machine_count_bytes(machine, log->capacity * sizeof *log->entries);
  }
}

void restrict_access(Machine *machine, size_t lane, uint64_t pointer, Region region, bool writes) {
  if (region.object->reach)
    access_as_argument(machine, lane, argument_mark(pointer), region, writes);
  for (size_t number = KERNEL_SCOPES; number < RESTRICT_SCOPES; number++)
    if (machine->scopes[number].objects)
      access_in_scope(machine, lane, number, pointer, region, writes);
}

void restrict_access_all(Machine *machine, Object *object, const Location *location, bool writes) {
  size_t span = location->greatest + location->width - location->least;
  if (object->reach)
    extend(machine, object->reach, argument_mark(location->origin), MARKS,
           (Region){object, location->least, span}, writes);
  for (size_t number = KERNEL_SCOPES; number < RESTRICT_SCOPES; number++) {
    if (!machine->scopes[number].objects)
      continue;
    machine_charge(machine, (uint64_t)machine->active.count * 4);
    EACH_ACTIVE(machine, lane) {
      access_in_scope(
          machine, lane, number, location->origin,
          (Region){object, location_index(location, lane - machine->active.first), location->width},
          writes);
    }
  }
}
