// Atomics. Those on one word contend if nothing orders them and one of them writes. Then what each
// returns depends on their order, and is unknown: also for the first, which ran before the
// contention showed, so the word is marked and the launch starts again. Only a witness, which is
// one order among the legal ones, takes their results as they come.
#include "oracles/machine/intervals.h"
#include "oracles/machine/races.h"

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

// In lock step, a work-item that waits for another waits for ever.
enum { MOST_IDLE_ATOMICS = 2000 };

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
  if (old.low != comparand.low)
    return old;
  return instruction->flags & FLAG_WEAK && !machine->plan.lean ? value_unknown() : operand;
}

// Returns whether the word is marked as contended at this point of the group's run.
static bool mark(Machine *machine, size_t lane, Region region, uint32_t contention) {
  const Object *object = region.object;
  Lesson *lesson = object->lesson;
  if (!machine->code->uses_atomic_results)
    return false;
  if (machine->study->sample_size && object->tracked && object->space == SPACE_GLOBAL)
    return machine->study->contends = true; // The groups that are not run may use it.
  if (!contention && !lesson->contended)
    return false;
  machine->study->contends = true;
  if (!lesson->contended)
    lesson->contended = machine_allocate_in(machine, machine->lessons, object->size + WORD);
  uint32_t *marks = &lesson->contended[region_offset(region) / WORD];
  uint32_t now = 1U << machine->groups[machine->slots[lane]].barriers[object->epoch_space] % 32;
  uint32_t wanted = contention & SHARED_BY_GROUPS ? UINT32_MAX : contention ? now : 0;
  if (wanted & ~*marks && !machine->must_restart && !machine->plan.lean) {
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

static void prepare_words(Machine *machine, Object *object) {
  if (object->is_window) // Other groups may use the word, so the slice is given up.
    machine_restart(machine);
  races_shadow(machine, object, SHADOW_ATOMIC_WRITE, WORD);
  races_shadow(machine, object, SHADOW_ATOMIC_READ, WORD);
  if (!object->operations)
    object->operations = machine_allocate(machine, object->total + WORD);
}

static Contention contend(Machine *machine, size_t lane, Region region, uint64_t scope) {
  Object *object = region.object;
  bool writes = machine->instruction->combine != COMBINE_LOAD;
  prepare_words(machine, object);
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
    faults_blame(machine, object);
    machine_flag(machine, FAULT_RACE, lane, "uses an atomic on `%s` beside a work-item that %s",
                 object->name, flaw);
  }
  return found;
}

// The atomic's own access comes after what it acquires, and before what it releases.
static void synchronise(Machine *machine, size_t lane, Region region, Value old, uint64_t scope) {
  const Instruction *instruction = machine->instruction;
  bool writes = instruction->combine != COMBINE_LOAD, is_store = instruction->flags & FLAG_STORE;
  bool fails = instruction->combine == COMBINE_COMPARE_EXCHANGE &&
               old.low != lanes_get(operand_of(machine, 2), lane).low;
  uint64_t order = machine->handovers
                       ? lanes_need(machine, operand_of(machine, 4 + fails), lane, "a memory order")
                       : MEMORY_RELAXED;
  if (machine->handovers && !is_store)
    handovers_read(machine, lane, region, order, scope);
  races_access(machine, lane, region, writes ? SHADOW_ATOMIC_WRITE : SHADOW_ATOMIC_READ, false);
  if (machine->handovers && writes && !fails)
    handovers_write(machine, lane, region, is_store, order, scope);
}

static Value returned(Machine *machine, size_t lane, Region region, Value old, Value new,
                      bool is_contended) {
  Value any = counters_update(machine, lane, region, old, new, is_contended);
  return is_contended && !machine->plan.lean ? any : old;
}

static Value run_at(Machine *machine, size_t lane, uint64_t pointer, bool is_sure) {
  const Instruction *instruction = machine->instruction;
  bool writes = instruction->combine != COMBINE_LOAD;
  unsigned size = scalar_size(instruction->scalar);
  Region region = access_region(machine, lane, pointer, size, size, writes);
  Object *object = region.object;
  if (object->space == SPACE_PRIVATE) // OpenCL C, "Restrictions" of the atomic functions.
    machine_fault(machine, FAULT_ALIASING, lane, "uses an atomic on `%s`, which is private",
                  object->name);
  if (instruction->combine != COMBINE_EXCHANGE)
    access_type(machine, lane, region, (Tag)instruction->immediate, false);
  Value old = addresses_read(machine, lane, region, object_get(object, region.index, size));
  Contention contention = {0};
  bool is_volatile_read = false;
  if (object->tracked) {
    uint64_t scope = lanes_need(machine, operand_of(machine, 3), lane, "a scope");
    is_volatile_read = !writes && scope == SCOPE_UNNAMED; // See lower_volatile_guess.
    contention = contend(machine, lane, region, scope);
    synchronise(machine, lane, region, old, scope);
  }
  Value new = old;
  if (writes) {
    if (!scalar_is_float(instruction->scalar) || instruction->combine >= COMBINE_EXCHANGE)
      new = updated(machine, lane, old);
    else
      new = is_sure ? float_atomics_update(machine, region, old,
                                           lanes_get(operand_of(machine, 1), lane),
                                           contention.writers && !machine->plan.lean)
                    : value_unknown();
    bool same = value_is_exact(old) && value_is_exact(new) && old.low == new.low;
    if (contention.writers && !commute(contention.kinds, same) && !machine->plan.lean)
      new = value_unknown();
    if (!same || instruction->combine == COMBINE_MIN || instruction->combine == COMBINE_MAX)
      machine->idle_atomics = 0;
    access_type(machine, lane, region, TAG_ANY, true);
    if (is_sure)
      object_put(machine, object, region.index, size, new);
    else
      places_merge(machine, region, new, false);
    addresses_note_owner(machine, lane, region);
  }
  bool is_contended = mark(machine, lane, region, contention.any);
  if (is_volatile_read && (is_contended || contention.any))
    machine->expectation->caveats |= CAVEAT_VOLATILE_READ;
  return returned(machine, lane, region, old, new, is_contended);
}

static Value run_lane(Machine *machine, size_t lane) {
  unsigned size = scalar_size(machine->instruction->scalar);
  Places places = places_of(machine, lane, 0, (Access){size, size, TAG_ANY},
                            machine->instruction->combine != COMBINE_LOAD);
  Value result = value_unknown();
  for (size_t place = 0; place < places.count; place++) {
    Value old = run_at(machine, lane, places.first + place * places.stride, places.is_sure);
    if (place && (old.state ^ result.state) & VALUE_UNINITIALISED)
      faults_doubt_initialisation(machine);
    result = place ? value_join(result, old, 8 * size, false) : old;
  }
  return places.are_all ? result : value_unknown();
}

// The object, if all lanes do integer arithmetic on words of it, and nothing more is to be noted.
static Object *locate_words(Machine *machine, Location *location) {
  const Instruction *instruction = machine->instruction;
  const Lanes *scope = operand_of(machine, 3);
  if (instruction->combine >= COMBINE_EXCHANGE || instruction->combine == COMBINE_MULTIPLY ||
      scalar_size(instruction->scalar) != WORD || scalar_is_float(instruction->scalar) ||
      operand_of(machine, 1)->states || !scope->uniform || scope->states ||
      scope->value.low == SCOPE_SUB_GROUP || machine->handovers ||
      machine->code->orders_sub_groups || machine->options->trace_stores)
    return NULL;
  Object *object = locate_all(machine, 0, (Access){WORD, WORD, TAG_ANY}, 1, true, location);
  if (!object || !object->tracked || object->watched ||
      access_notes_types(machine, object, (Tag)instruction->immediate, false))
    return NULL;
  object_note_access(machine, object, location->least, location->greatest + WORD, true);
  prepare_words(machine, object);
  return 1U << object->granule == WORD ? object : NULL;
}

static bool meets_plain_access(const Machine *machine, const Object *object, size_t lane,
                               size_t word) {
  const unsigned plain = 1 << SHADOW_WRITE | 1 << SHADOW_READ | 1 << SHADOW_COPY_READ;
  for (unsigned kinds = object->shadows_made & plain; kinds; kinds &= kinds - 1)
    if (races_relation(machine, object, lane, object->shadows[__builtin_ctz(kinds)][word]))
      return true;
  return false;
}

// run_at for the object of locate_words. False, with nothing done, unless the word is exact and
// meets only operations of this very kind: those commute with it, and have no flaw but in scope.
static inline bool update_word(Machine *machine, Object *object, size_t lane, size_t index,
                               uint32_t own) {
  const Instruction *instruction = machine->instruction;
  size_t word = index / WORD;
  if (object->lesson->vague ||
      (object->states && scalar_load(SCALAR_UINT, object->states + index)) ||
      object->shadows[SHADOW_ATOMIC_READ][word] || meets_plain_access(machine, object, lane, word))
    return false;
  uint32_t *writer = &object->shadows[SHADOW_ATOMIC_WRITE][word], kinds = object->operations[word];
  uint32_t contention = races_relation(machine, object, lane, *writer);
  if (*writer < races_group_floor(machine, object, lane))
    kinds = kinds >> LAUNCH_SHIFT << LAUNCH_SHIFT;
  uint32_t others = contention & SHARED_BY_GROUPS ? kinds >> LAUNCH_SHIFT : kinds & UINT16_MAX;
  if (contention && (others & ~own || (contention & SHARED_BY_GROUPS && own & AT_GROUP)))
    return false;
  object->operations[word] = kinds | own | own << LAUNCH_SHIFT;
  *writer = machine->tokens[object->epoch_space][lane] | contention;
  uint64_t old = scalar_load(SCALAR_UINT, object->low + index);
  uint64_t new = lane_combine_bits(instruction->combine, instruction->scalar, old,
                                   lanes_get(operand_of(machine, 1), lane).low);
  scalar_store(SCALAR_UINT, object->low + index, new);
  if (old != new || instruction->combine == COMBINE_MIN || instruction->combine == COMBINE_MAX)
    machine->idle_atomics = 0;
  if (machine->code->uses_atomic_results) {
    Region region = {object, index, WORD};
    bool is_contended = mark(machine, lane, region, contention);
    lanes_set(machine, result_of(machine, 0), lane,
              returned(machine, lane, region, value_exact(old), value_exact(new), is_contended));
  }
  return true;
}

void run_atomic(Machine *machine) {
  Lanes *result = result_of(machine, 0);
  machine_charge(machine, (uint64_t)machine->active.count * COST_ACCESS);
  if (machine->code->orders_sub_groups)
    work_item_sub_group_size(machine);
  if (machine->plan.lean && machine->study->contends && ++machine->idle_atomics > MOST_IDLE_ATOMICS)
    machine_fault(machine, FAULT_ATOMIC_ORDER, machine->active.first,
                  "waits for another work-item, which OpenCL does not promise to run meanwhile");
  lanes_open(machine, result);
  Location location;
  Object *object = locate_words(machine, &location);
  uint32_t own =
      object ? kind_of(machine->instruction) | kind_of_scope(operand_of(machine, 3)->value.low) : 0;
  EACH_ACTIVE(machine, lane) {
    machine->lanes_done = lane;
    if (!object || !update_word(machine, object, lane,
                                location_index(&location, lane - machine->active.first), own))
      lanes_set(machine, result, lane, run_lane(machine, lane));
  }
}
