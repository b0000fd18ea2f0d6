// Atomics. Those on one word contend if nothing orders them and one of them writes. Then what each
// returns depends on their order, and is unknown: also for the first, which ran before the
// contention showed, so the word is marked and the launch starts again.
#include "oracles/machine/machine.h"

// Object.operations has a set of these for the group's current epoch, and one for the whole launch.
// A set has a bit for each Combine that writes, and these.
enum {
  AT_SUB_GROUP = 1 << COMBINE_LOAD, // The memory scope, in bits that no writing atomic needs.
  AT_GROUP = 1 << COMBINE_SUBTRACT,
  AT_DEVICE = 1 << COMBINE_MULTIPLY,
  SCOPES = AT_SUB_GROUP | AT_GROUP | AT_DEVICE,
  SIGNED_MIN = 1 << 11,
  SIGNED_MAX = 1 << 12,
  ONE_WORD = 1 << 13,
  TWO_WORDS = 1 << 14,
};
enum { LAUNCH_SHIFT = 16, WORD = 4 };

// Enough to mark most contended words in one attempt, and too little to sit out a spin lock.
enum { STEPS_AFTER_CONTENTION = 5 * 1000 * 1000 };

static uint32_t kind_of(const Instruction *instruction) {
  Combine combine = instruction->combine == COMBINE_SUBTRACT ? COMBINE_ADD : instruction->combine;
  if (combine == COMBINE_LOAD)
    return 0;
  uint32_t kind = 1U << combine;
  if (scalar_is_signed(instruction->scalar))
    kind = combine == COMBINE_MIN ? SIGNED_MIN : combine == COMBINE_MAX ? SIGNED_MAX : kind;
  return kind | (scalar_size(instruction->scalar) == WORD ? ONE_WORD : TWO_WORDS);
}

// Without shared virtual memory, the scope of all devices is that of one.
static uint32_t kind_of_scope(uint64_t scope) {
  if (scope == SCOPE_UNNAMED)
    return 0;
  return scope == SCOPE_SUB_GROUP ? AT_SUB_GROUP : scope == SCOPE_WORK_GROUP ? AT_GROUP : AT_DEVICE;
}

// Whether operations of these kinds leave one value in any order.
static bool commute(uint32_t kinds, bool stores_same_value) {
  kinds &= ~(uint32_t)SCOPES;
  return __builtin_popcount(kinds) == 2 && !(kinds & 1 << COMBINE_COMPARE_EXCHANGE) &&
         (stores_same_value || !(kinds & 1 << COMBINE_EXCHANGE));
}

static Value updated(const Machine *machine, size_t lane, Value old) {
  const Instruction *instruction = machine->instruction;
  Value operand = lanes_get(operand_of(machine, 1), lane);
  Value comparand = lanes_get(operand_of(machine, 2), lane);
  if (instruction->combine == COMBINE_EXCHANGE)
    return operand;
  if (instruction->combine != COMBINE_COMPARE_EXCHANGE)
    return lane_combine(instruction->combine, instruction->scalar, old, operand);
  if (!value_is_exact(old) || !value_is_exact(comparand))
    return value_unknown();
  return old.low == comparand.low ? operand : old;
}

// Returns whether the word is marked as contended at this point of the group's run.
static bool mark(Machine *machine, size_t lane, Region region, uint32_t contention) {
  const Object *object = region.object;
  Lesson *lesson = object->lesson;
  if (!machine->code->uses_atomic_results || (!contention && !lesson->contended))
    return false;
  if (!lesson->contended)
    lesson->contended = machine_allocate_in(machine, machine->lessons, object->size + WORD);
  uint32_t *marks =
      &lesson->contended[(object->stride ? region.index % object->stride : region.index) / WORD];
  uint32_t now = 1U << machine->groups[machine->slots[lane]].barriers[object->epoch_space] % 32;
  uint32_t wanted = contention & SHARED_BY_GROUPS ? UINT32_MAX : contention ? now : 0;
  if (wanted & ~*marks && !machine->must_restart) {
    uint64_t enough = 2 * machine->spent + STEPS_AFTER_CONTENTION;
    machine->budget = enough < machine->budget ? enough : machine->budget;
    machine->must_restart = true;
  }
  return (*marks |= wanted) & now;
}

typedef struct {
  uint32_t writers, any; // As races_relation, for earlier writes and for all that contend.
  uint32_t kinds;        // Of the operations that may be unordered with this one, and its own.
} Contention;

// OpenCL API, "Memory Scopes": atomics race unless their scopes are inclusive. NULL if they are.
static const char *flaw_of_scopes(const Machine *machine, Contention found) {
  if ((found.any & SHARED_BY_GROUPS && found.kinds & (AT_GROUP | AT_SUB_GROUP)) ||
      (found.any & SHARED_BY_SUB_GROUPS && found.kinds & AT_SUB_GROUP))
    return "is outside its memory scope";
  if (found.any && machine->code->opencl_version < 310 &&
      __builtin_popcount(found.kinds & SCOPES) > 1)
    return "names another memory scope, which needs OpenCL 3.1";
  return NULL;
}

static Contention contend(Machine *machine, size_t lane, Region region, uint64_t scope) {
  Object *object = region.object;
  bool writes = machine->instruction->combine != COMBINE_LOAD;
  races_shadow(machine, object, SHADOW_ATOMIC_WRITE, WORD);
  races_shadow(machine, object, SHADOW_ATOMIC_READ, WORD);
  if (!object->operations)
    object->operations = machine_allocate(machine, object->total + WORD);
  if (scope == SCOPE_SUB_GROUP && !machine->code->orders_sub_groups)
    machine_fault(machine, FAULT_UNSUPPORTED, lane, "has memory_scope_sub_group in a variable");
  uint32_t own = kind_of(machine->instruction) | kind_of_scope(scope);
  uint32_t floor = races_group_floor(machine, object, lane);
  Contention found = {0};
  for (size_t index = region.index; index < region.index + region.size; index += WORD) {
    uint32_t writer = object->shadows[SHADOW_ATOMIC_WRITE][index >> object->granule];
    uint32_t reader = object->shadows[SHADOW_ATOMIC_READ][index >> object->granule];
    uint32_t *kinds = &object->operations[index / WORD];
    if (writer < floor && reader < floor)
      *kinds = *kinds >> LAUNCH_SHIFT << LAUNCH_SHIFT;
    *kinds |= own | own << LAUNCH_SHIFT;
    found.writers |= races_relation(machine, object, lane, writer);
    found.any |= found.writers | (writes ? races_relation(machine, object, lane, reader) : 0);
    found.kinds |= found.any & SHARED_BY_GROUPS ? *kinds >> LAUNCH_SHIFT : *kinds & UINT16_MAX;
  }
  const char *flaw = flaw_of_scopes(machine, found);
  if (flaw) {
    machine->expectation->fault.argument = object->argument;
    machine_fault(machine, FAULT_RACE, lane, "uses an atomic on `%s` beside a work-item that %s",
                  object->name, flaw);
  }
  return found;
}

static Value run_lane(Machine *machine, size_t lane) {
  const Instruction *instruction = machine->instruction;
  bool writes = instruction->combine != COMBINE_LOAD;
  unsigned size = scalar_size(instruction->scalar);
  uint64_t pointer = access_pointer(machine, operand_of(machine, 0), lane);
  Region region = access_region(machine, lane, pointer, size, size, writes);
  Object *object = region.object;
  if (object->space == SPACE_PRIVATE) // OpenCL C, "Restrictions" of the atomic functions.
    machine_fault(machine, FAULT_ALIASING, lane, "uses an atomic on `%s`, which is private",
                  object->name);
  if (instruction->combine != COMBINE_EXCHANGE)
    access_type(machine, lane, region, (Tag)instruction->immediate, false);
  Value old = addresses_read(machine, lane, region, object_get(object, region.index, size));
  Contention contention = {0};
  if (object->tracked) {
    contention = contend(machine, lane, region,
                         lanes_need(machine, operand_of(machine, 3), lane, "a scope"));
    races_access(machine, lane, region, writes ? SHADOW_ATOMIC_WRITE : SHADOW_ATOMIC_READ, false);
  }
  if (writes) {
    Value new =
        scalar_is_float(instruction->scalar) && instruction->combine < COMBINE_EXCHANGE
            ? float_atomics_update(machine, region, old, lanes_get(operand_of(machine, 1), lane),
                                   contention.writers)
            : updated(machine, lane, old);
    bool same = value_is_exact(old) && value_is_exact(new) && old.low == new.low;
    access_type(machine, lane, region, TAG_ANY, true);
    object_put(machine, object, region.index, size,
               contention.writers && !commute(contention.kinds, same) ? value_unknown() : new);
    addresses_note_owner(machine, lane, region);
  }
  return mark(machine, lane, region, contention.any) ? value_unknown() : old;
}

void run_atomic(Machine *machine) {
  Lanes *result = result_of(machine, 0);
  machine_charge(machine, (uint64_t)machine->active.count * COST_ACCESS);
  if (machine->code->orders_sub_groups)
    work_item_sub_group_size(machine);
  lanes_open(machine, result);
  EACH_ACTIVE(machine, lane) {
    lanes_set(machine, result, lane, run_lane(machine, lane));
  }
}
