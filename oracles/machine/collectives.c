// OpenCL C, "Work-group Collective Functions" and "Sub-Group Functions". They order no memory, and
// may combine floats in any order.
#include "oracles/machine/collectives.h"

#include "oracles/semantics/numeric/integer.h"
#include "oracles/semantics/numeric/total.h"
#include "oracles/support/base/size.h"

static Value identity(Combine combine, Scalar scalar) {
  bool is_float = scalar_is_float(scalar);
  switch (combine) {
  case COMBINE_MULTIPLY: return value_exact(is_float ? scalar_round(scalar, 1) : 1);
  case COMBINE_MIN:
    return value_exact(is_float ? scalar_infinity(scalar)
                                : wide_wrap(scalar, wide_greatest(scalar)));
  case COMBINE_MAX:
    return value_exact(is_float ? scalar_round(scalar, -INFINITY)
                                : wide_wrap(scalar, wide_least(scalar)));
  case COMBINE_AND: return value_exact(scalar_mask(scalar));
  default: return is_float ? (Value){scalar_sign_bit(scalar), 0, VALUE_RANGE} : value_exact(0);
  }
}

static size_t first_active(const Machine *machine, size_t lane) {
  while (!machine->mask[lane])
    lane++;
  return lane;
}

uint64_t collectives_common_operand(Machine *machine, size_t index, size_t first, size_t count) {
  const char *use = "an argument of a group's function";
  size_t leader = first_active(machine, first);
  uint64_t common = lanes_need(machine, operand_of(machine, index), leader, use);
  for (size_t lane = leader + 1; !operand_of(machine, index)->uniform && lane < first + count;
       lane++)
    if (machine->mask[lane] && lanes_need(machine, operand_of(machine, index), lane, use) != common)
      machine_fault(machine, FAULT_GROUP_ARGUMENTS, lane, "passes other arguments than %s",
                    work_item_name(machine, leader));
  return common;
}

// The size of a cluster if the instruction has one at operand `index`, or else `otherwise`.
static size_t cluster_size(Machine *machine, size_t index, size_t first, size_t count,
                           size_t otherwise) {
  if (machine->instruction->operand_count <= index)
    return otherwise;
  uint64_t size = collectives_common_operand(machine, index, first, count);
  if (__builtin_popcountll(size) != 1 || size > machine->sub_group_size)
    machine_fault(machine, FAULT_INVALID_ARGUMENT, first_active(machine, first),
                  "asks for clusters of %llu, which is no power of two up to %u",
                  (unsigned long long)size, machine->sub_group_size);
  return size;
}

static void scan_cluster(Machine *machine, size_t first, size_t count) {
  const Instruction *instruction = machine->instruction;
  const FloatMode *mode = &machine->code->mode;
  Combine combine = instruction->combine;
  Lanes *result = result_of(machine, 0);
  Value total = identity(combine, instruction->scalar);
  FloatTotal floats = {.scalar = instruction->scalar};
  for (size_t lane = first; lane < first + count; lane++) {
    if (!machine->mask[lane])
      continue;
    Value before = total, term = lanes_get(operand_of(machine, 0), lane);
    if (scalar_is_float(instruction->scalar)) {
      total_include(&floats, mode, term);
      total = combine == COMBINE_ADD        ? total_sum(&floats, mode)
              : combine == COMBINE_MULTIPLY ? total_product(&floats, mode)
                                            : total_extreme(&floats, mode, combine == COMBINE_MAX);
    } else {
      total = lane_combine(combine, instruction->scalar, total, term);
    }
    if (instruction->immediate != COLLECTIVE_REDUCE)
      lanes_set(machine, result, lane,
                instruction->immediate == COLLECTIVE_SCAN_EXCLUSIVE ? before : total);
  }
  for (size_t lane = first; instruction->immediate == COLLECTIVE_REDUCE && lane < first + count;
       lane++)
    if (machine->mask[lane])
      lanes_set(machine, result, lane, total);
}

// Whether the results of a team may be written straight to the plane.
static bool is_all_exact(const Machine *machine) {
  return machine->active.count > 1 && !operand_of(machine, 0)->states;
}

static void fill_result(Machine *machine, size_t first, size_t count, uint64_t bits) {
  const Lanes *result = result_of(machine, 0);
  machine->simd->fill[result->wide](lanes_output(result, first).low, bits, count);
}

// scan_cluster for exact integers.
static void scan_integers(Machine *machine, size_t first, size_t count) {
  const Instruction instruction = *machine->instruction;
  const void *terms = lanes_input(machine, operand_of(machine, 0), 0).low;
  void *results = result_of(machine, 0)->planes.low;
  bool wide = operand_of(machine, 0)->wide;
  uint64_t total = identity(instruction.combine, instruction.scalar).low;
  for (size_t lane = first; lane < first + count; lane++) {
    uint64_t before = total;
    if (machine->mask[lane])
      total = lane_combine_bits(instruction.combine, instruction.scalar, total,
                                plane_get(terms, wide, lane));
    plane_set(results, wide, lane,
              instruction.immediate == COLLECTIVE_SCAN_EXCLUSIVE ? before : total);
  }
  if (instruction.immediate == COLLECTIVE_REDUCE)
    fill_result(machine, first, count, total);
}

static void scan(Machine *machine, size_t first, size_t count) {
  size_t size = cluster_size(machine, 1, first, count, count);
  bool has_integers = is_all_exact(machine) && !scalar_is_float(machine->instruction->scalar);
  for (size_t start = 0; start < count; start += size)
    (has_integers ? scan_integers : scan_cluster)(machine, first + start,
                                                  size_min(size, count - start));
}

static void check_same(Machine *machine, size_t first, size_t count) {
  collectives_common_operand(machine, 0, first, count);
}

// Where a work-item gets its result: from which operand, of which work-item of its team.
typedef struct {
  size_t operand;
  uint64_t id;
} Sender;

static const Sender NOBODY = {0, UINT64_MAX};

static void receive(Machine *machine, size_t first, size_t count, size_t id, Sender sender) {
  Value value = value_unknown();
  if (sender.id < count && machine->mask[first + sender.id])
    value = lanes_get(operand_of(machine, sender.operand), first + sender.id);
  if (machine->mask[first + id])
    lanes_set(machine, result_of(machine, 0), first + id,
              sender.id == id ? value
                              : addresses_handed_over(machine, value, machine->instruction->bits));
}

static Sender broadcaster(Machine *machine, size_t first, size_t count) {
  const Instruction *instruction = machine->instruction;
  if (instruction->immediate == COLLECTIVE_BROADCAST_FIRST)
    return (Sender){0, first_active(machine, first) - first};
  if (instruction->flags & FLAG_NON_UNIFORM)
    return (Sender){0, collectives_common_operand(machine, 1, first, count)};
  const size_t *extent = machine->groups[machine->slots[first]].extent;
  size_t id_count = instruction->operand_count - 1U, source = 0;
  for (size_t i = id_count; i--;) {
    uint64_t id = collectives_common_operand(machine, i + 1, first, count);
    if (id >= (id_count == 1 ? count : extent[i]))
      machine_fault(machine, FAULT_ARRAY_INDEX, first,
                    "broadcasts from the id %llu, which no work-item has", (unsigned long long)id);
    source = source * extent[i] + id;
  }
  bool lacks_ids = !(instruction->flags & FLAG_SUB_GROUP) &&
                   (id_count == 1 ? extent[0] != count : id_count == 2 && extent[2] > 1);
  return lacks_ids ? NOBODY : (Sender){0, source};
}

static void broadcast(Machine *machine, size_t first, size_t count) {
  Sender sender = broadcaster(machine, first, count);
  if (is_all_exact(machine) && sender.id < count && machine->mask[first + sender.id]) {
    fill_result(machine, first, count, lanes_get(operand_of(machine, 0), first + sender.id).low);
    return;
  }
  for (size_t id = 0; id < count; id++)
    receive(machine, first, count, id, sender);
}

// Intel's relative shuffles see their two operands as one row, of twice a sub-group's size.
static Sender shuffler(const Machine *machine, size_t id, uint64_t by) {
  Collective collective = (Collective)machine->instruction->immediate;
  if (collective == COLLECTIVE_SHUFFLE || collective == COLLECTIVE_SHUFFLE_XOR)
    return (Sender){0, collective == COLLECTIVE_SHUFFLE ? by : id ^ by};
  uint64_t size = machine->sub_group_size;
  bool is_up = collective == COLLECTIVE_SHUFFLE_UP;
  if (by >= 2 * size)
    return NOBODY;
  if (machine->instruction->operand_count == 2)
    return (Sender){0, is_up ? id - by : id + by};
  uint64_t place = is_up ? size + id - by : id + by;
  return place < 2 * size ? (Sender){place / size, place % size} : NOBODY;
}

static void shuffle(Machine *machine, size_t first, size_t count) {
  const Lanes *distances = operand_of(machine, machine->instruction->operand_count - 1U);
  for (size_t id = 0; id < count; id++) {
    Value by = machine->mask[first + id] ? lanes_get(distances, first + id) : value_unknown();
    receive(machine, first, count, id, value_is_exact(by) ? shuffler(machine, id, by.low) : NOBODY);
  }
}

// A negative distance has one meaning only where the size divides 2^32.
static void rotate(Machine *machine, size_t first, size_t count) {
  uint64_t by = collectives_common_operand(machine, 1, first, count);
  size_t size = cluster_size(machine, 2, first, count, machine->sub_group_size);
  bool is_clear = by <= INT32_MAX || __builtin_popcountll(size) == 1;
  for (size_t id = 0; id < count; id++)
    receive(machine, first, count, id,
            is_clear ? (Sender){0, id - id % size + (id + by) % size} : NOBODY);
}

// No specification says when work-items that parted are together again. On the way out of a loop
// compilers do differ: some wait there for those that leave in later iterations.
static bool is_sure_of_active_lanes(Machine *machine) {
  return !(machine->instruction->flags & FLAG_WAY_OUT) && !machine->paths.count &&
         machine_leans_on(machine, CAVEAT_ACTIVE_WORK_ITEMS);
}

static void run_sub_group(Machine *machine, size_t first, size_t count, TeamAction *act,
                          bool sees_others) {
  const uint32_t *mask = machine->mask + first;
  size_t present = machine->simd->count_set(mask, mask, count);
  if (!present)
    return;
  act(machine, first, count);
  if (present == count || !sees_others || is_sure_of_active_lanes(machine))
    return;
  for (size_t i = 0; i < machine->instruction->result_count; i++)
    for (size_t id = 0; id < count; id++)
      if (mask[id])
        lanes_set(machine, result_of(machine, i), first + id, value_unknown());
}

void collectives_each_team(Machine *machine, TeamAction *act, bool sees_others) {
  machine_charge(machine, (uint64_t)machine->active.count * COST_FLOAT);
  for (size_t i = 0; i < machine->instruction->result_count; i++)
    lanes_open(machine, result_of(machine, i));
  if (!(machine->instruction->flags & FLAG_NON_UNIFORM)) {
    groups_each_team(machine, "a collective function", act);
    return;
  }
  size_t size = work_item_sub_group_size(machine);
  for (size_t slot = machine->slots[machine->active.first];
       slot <= machine->slots[machine->active.last]; slot++) {
    const Group *group = &machine->groups[slot];
    for (size_t start = 0; start < group->size; start += size)
      run_sub_group(machine, group->first + start, size_min(size, group->size - start), act,
                    sees_others);
  }
}

void run_collective(Machine *machine) {
  Collective collective = (Collective)machine->instruction->immediate;
  collectives_each_team(machine,
                        collective < COLLECTIVE_SAME      ? scan
                        : collective == COLLECTIVE_SAME   ? check_same
                        : collective < COLLECTIVE_SHUFFLE ? broadcast
                        : collective < COLLECTIVE_ROTATE  ? shuffle
                                                          : rotate,
                        true);
}
