// C99 6.7.3.1: a byte that is changed during a restrict pointer's scope, and is reached through
// that pointer, is reached through no other. Pointers carry a flag for each scope that they are
// based on. A scope is watched only if another pointer to its object is at hand, which is rare.
#include "oracles/machine/machine.h"

enum { THROUGH_IT = 1, THROUGH_ANOTHER = 2, CHANGED = 4, MAX_LOGGED_BYTES = 1 << 22 };

static uint64_t watch(Machine *machine, size_t number, size_t lane, uint64_t pointer,
                      uint32_t visit) {
  RestrictScope *scope = &machine->scopes[number];
  if (!scope->objects)
    *scope = (RestrictScope){machine_plane(machine), machine_plane(machine)};
  machine->objects[pointer_object(pointer)].watched = true;
  scope->objects[lane] = (uint32_t)pointer_object(pointer);
  scope->visits[lane] = visit;
  return pointer | POINTER_SCOPE(number);
}

static _Noreturn void too_many(Machine *machine, size_t lane) {
  machine_fault(machine, FAULT_UNSUPPORTED, lane, "has too many restrict pointers to one object");
}

// A kernel's scope is the whole launch, so all lanes share one visit.
uint64_t restrict_mark_argument(Machine *machine, size_t argument, uint64_t pointer) {
  bool shared = false;
  for (size_t i = 0; pointer && i < machine->input->argument_count; i++)
    shared |= i != argument && objects_argument_pointer(machine, i) == pointer;
  if (!shared || !machine->kernel->signature.parameters[argument].is_restrict)
    return pointer;
  uint32_t number = machine->scope_visits++;
  if (number == KERNEL_SCOPES)
    too_many(machine, 0);
  for (size_t lane = 0; lane < machine->capacity; lane++)
    watch(machine, number, lane, pointer, number + 1);
  return pointer | POINTER_SCOPE(number);
}

static bool may_be_shared(const Machine *machine, size_t lane) {
  Value pointer = lanes_get(operand_of(machine, 0), lane);
  const Object *object = &machine->objects[pointer.state ? 0 : pointer_object(pointer.low)];
  // If a buffer turns out to be written, the launch starts again with it tracked.
  if (!object->size || object->is_constant || (object->space == SPACE_GLOBAL && !object->tracked))
    return false;
  bool shared =
      machine->code->loads_pointers || (object->space == SPACE_GLOBAL && object->argument < 0);
  for (size_t i = 1; i < machine->instruction->operand_count; i++)
    shared |=
        pointer_object(lanes_get(operand_of(machine, i), lane).low) == pointer_object(pointer.low);
  return shared;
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
      pointer = value_exact(watch(machine, number, lane, pointer.low, ++machine->scope_visits));
    lanes_set(machine, result, lane, pointer);
  }
}

void run_restrict_leave(Machine *machine) {
  size_t number = (size_t)machine->instruction->immediate;
  if (number < RESTRICT_SCOPES && machine->scopes[number].objects)
    machine->simd->blend[0](machine->scopes[number].objects, machine->zeros, machine->mask,
                            machine->capacity);
}

void restrict_access(Machine *machine, size_t lane, uint64_t pointer, Region region, bool writes) {
  for (size_t number = 0; number < RESTRICT_SCOPES; number++) {
    const RestrictScope *scope = &machine->scopes[number];
    if (!scope->objects || scope->objects[lane] != pointer_object(pointer))
      continue;
    unsigned flags =
        (pointer & POINTER_SCOPE(number) ? THROUGH_IT : THROUGH_ANOTHER) | (writes ? CHANGED : 0);
    machine_charge(machine, region.size * COST_INTEGER);
    if (machine->restrict_log.count + region.size > MAX_LOGGED_BYTES)
      machine_fault(machine, FAULT_MEMORY_BUDGET, lane,
                    "is in a launch with too many accesses beside restrict pointers to check");
    for (size_t i = region.index; i < region.index + region.size; i++) {
      uint64_t key = (uint64_t)scope->visits[lane] << 32 | i;
      if ((map_at(&machine->restrict_log, key, machine->scratch)->number |= flags) !=
          (THROUGH_IT | THROUGH_ANOTHER | CHANGED))
        continue;
      machine->expectation->fault.argument = region.object->argument;
      machine_fault(machine, FAULT_RESTRICT, lane,
                    "accesses a changed byte of `%s` both through a restrict pointer and another",
                    region.object->name);
    }
  }
}
