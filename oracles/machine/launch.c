// Sets a launch up, and deals its work-groups out in batches.
#include "oracles/machine/machine.h"
#include "oracles/support/base/size.h"

// Enough lanes that a dispatch costs little beside its loop, and few enough for the cache.
// The first batch has fewer, so that a small budget of steps takes it further.
enum { BATCH_LANES = 1024, FIRST_LANES = 512, BATCH_BYTES = 1 << 20, MAX_GROUP_SIZE = 1 << 16 };

static void choose_local_size(Machine *machine) {
  const NDRange *range = &machine->input->range;
  const Signature *signature = &machine->kernel->signature;
  const size_t *given = range->local[0] ? range->local : signature->required_group;
  // Without barriers or local ids, any grouping gives the same verdict.
  size_t any[3] = {size_min(range->global[0], FIRST_LANES), 1, 1};
  if (!given[0] && signature->observes_groups && ndrange_work_items(range) > 1)
    machine_fault(machine, FAULT_DRIVER_CHOICE, 0,
                  "the kernel can see its local size, but has none");
  for (size_t i = 0; i < 3; i++) {
    machine->local_size[i] = given[0] ? given[i] : any[i];
    machine->group_counts[i] = (range->global[i] - 1) / machine->local_size[i] + 1;
  }
}

// A GPU limits a work-item's, and a CPU keeps a whole group's on one thread's stack.
static bool needs_much_private_memory(const Machine *machine, size_t group_size) {
  enum { OF_A_GROUP = 2 << 20 };
  const Signature *signature = &machine->kernel->signature;
  bool has_group_size = machine->input->range.local[0] || signature->required_group[0];
  return signature->private_bytes > MUCH_PRIVATE_MEMORY ||
         (has_group_size && signature->private_bytes * group_size > OF_A_GROUP);
}

// Ids are progressions only if a batch's groups are evenly spaced. Any two are, but more must lie
// side by side in one row.
static size_t lanes_for(const Machine *machine, size_t group_size) {
  bool has_rows = machine->group_counts[1] * machine->group_counts[2] > 1;
  bool fills_rows = machine->group_counts[0] % size_max(BATCH_LANES / group_size, 1) == 0;
  return machine->study->sample_size || (has_rows && !fills_rows) ? FIRST_LANES : BATCH_LANES;
}

static void size_batches(Machine *machine) {
  const Signature *signature = &machine->kernel->signature;
  size_t group_size = 1, group_count = 1, group_bytes = 1 + signature->local_bytes;
  for (size_t i = 0; i < 3; i++) {
    group_size *= size_min(size_min(machine->local_size[i], machine->input->range.global[i]),
                           MAX_GROUP_SIZE + 1);
    group_count *= size_min(machine->group_counts[i], BATCH_LANES);
  }
  if (group_size > MAX_GROUP_SIZE)
    machine_fault(machine, FAULT_MEMORY_BUDGET, 0, "a group has more than %d work-items",
                  MAX_GROUP_SIZE);
  if (needs_much_private_memory(machine, group_size))
    machine->expectation->caveats |= CAVEAT_LARGE_PRIVATE;
  for (size_t i = 0; i < machine->input->argument_count; i++)
    if (machine->input->arguments[i].kind == ARGUMENT_LOCAL)
      group_bytes += size_min(machine->input->arguments[i].size, BATCH_BYTES);
  bool shares_memory = group_bytes > 1;
  group_bytes += group_size * size_min(signature->private_bytes, BATCH_BYTES);
  size_t groups = size_min(group_count, size_min(lanes_for(machine, group_size) / group_size,
                                                 BATCH_BYTES / group_bytes));
  machine->max_groups =
      groups && !machine->study->runs_groups_singly && !machine->plan.turns ? groups : 1;
  machine->capacity = size_round_up(machine->max_groups * group_size, LANE_BLOCK);
  // Groups that share local memory often leave the work to their first few work-items, and the idle
  // lanes between those of two groups cost more than a large group's dispatches. The first batch
  // has several all the same, so that a race between groups can name both work-items.
  bool is_better_alone =
      shares_memory && group_size >= FIRST_LANES / 2 && !machine->code->uses_atomic_results;
  machine->first_groups = size_min(machine->max_groups, size_max(FIRST_LANES / group_size, 1));
  machine->later_groups = is_better_alone ? 1 : machine->max_groups;
}

static void make_planes(Machine *machine) {
  uint32_t **planes[] = {&machine->numbers,      &machine->zeros,        &machine->slots,
                         &machine->group_first,  &machine->group_size,   &machine->local_ids[0],
                         &machine->local_ids[1], &machine->local_ids[2], &machine->mask,
                         &machine->parked,       &machine->indices};
  for (size_t i = 0; i < COUNT_OF(planes); i++)
    *planes[i] = machine_plane(machine);
  for (uint32_t lane = 0; lane < machine->capacity; lane++)
    machine->numbers[lane] = lane;
  machine->spare_plane =
      machine_reserve(machine, machine->scratch, machine->capacity * sizeof(uint64_t));
  machine->transfer_scratch =
      machine_reserve(machine, machine->scratch, machine->capacity * TRANSFER_SCRATCH);
  machine->groups = machine_allocate(machine, machine->max_groups * sizeof(Group));
}

static Value argument_value(Machine *machine, const RegisterInfo *info) {
  const Argument *argument = &machine->input->arguments[info->argument];
  const Parameter *parameter = &machine->kernel->signature.parameters[info->argument];
  if (argument->kind == ARGUMENT_IMAGE)
    return value_exact(info->argument);
  if (argument->kind == ARGUMENT_LOCAL && !argument->size) // Its pointer may be null, or not.
    return value_unknown();
  if (argument->kind == ARGUMENT_SAMPLER)
    return value_exact(argument->sampler);
  if (argument->kind != ARGUMENT_VALUE || parameter->type->is_aggregate)
    return value_exact(restrict_mark_argument(machine, info->argument,
                                              objects_argument_pointer(machine, info->argument)));
  uint64_t bits = 0;
  memcpy(&bits, argument->bytes + info->offset, (info->bits + 7) / 8);
  return value_exact(bits);
}

static void make_registers(Machine *machine) {
  const Code *code = machine->code;
  machine->registers = machine_allocate(machine, code->registers.count * sizeof(Lanes));
  for (size_t i = 0; i < code->registers.count; i++) {
    const RegisterInfo *info = &code->registers.items[i];
    machine->registers[i].wide = info->bits > 32;
    lanes_set_uniform(&machine->registers[i], info->kind == REGISTER_ARGUMENT
                                                  ? argument_value(machine, info)
                                                  : info->value);
  }
}

static void describe_lanes(Machine *machine, size_t slot) {
  const Group *group = &machine->groups[slot];
  size_t lane = group->first;
  for (uint32_t z = 0; z < group->extent[2]; z++)
    for (uint32_t y = 0; y < group->extent[1]; y++)
      for (uint32_t x = 0; x < group->extent[0]; x++, lane++) {
        machine->local_ids[0][lane] = x;
        machine->local_ids[1][lane] = y;
        machine->local_ids[2][lane] = z;
        machine->slots[lane] = (uint32_t)slot;
        machine->group_first[lane] = group->first;
        machine->group_size[lane] = group->size;
      }
}

// The lanes keep their description for as long as batches have the same shape.
static void add_group(Machine *machine, const size_t id[3], bool *reshaped) {
  Group *group = &machine->groups[machine->group_count];
  Group next = {.first = (uint32_t)machine->lane_count, .size = 1};
  for (size_t i = 0; i < 3; i++) {
    size_t size = machine->local_size[i];
    next.id[i] =
        machine->plan.turns == TURNS_BACKWARDS ? machine->group_counts[i] - 1 - id[i] : id[i];
    next.extent[i] = size_min(size, machine->input->range.global[i] - next.id[i] * size);
    next.size *= (uint32_t)next.extent[i];
    *reshaped |= next.extent[i] != group->extent[i];
  }
  *reshaped |= next.first != group->first;
  *group = next;
  if (*reshaped)
    describe_lanes(machine, machine->group_count);
  machine->group_count++;
  machine->lane_count += next.size;
}

static void note_tiling(Machine *machine) {
  const Group *first = machine->groups;
  machine->is_tiled = __builtin_popcount(first->size) == 1 && first->extent[2] == 1;
  for (size_t i = 1; i < machine->group_count; i++)
    machine->is_tiled &= !memcmp(machine->groups[i].extent, first->extent, sizeof first->extent);
  machine->row_shift = (uint8_t)__builtin_ctzl(first->extent[0]);
  machine->group_shift = (uint8_t)__builtin_ctz(first->size);
}

void launch_prepare(Machine *machine) {
  unsigned required = machine->kernel->signature.required_sub_group;
  machine->sub_group_size = required ? required : machine->options->sub_group_size;
  choose_local_size(machine);
  machine->expectation->groups_total =
      machine->group_counts[0] * machine->group_counts[1] * machine->group_counts[2];
  size_batches(machine);
  make_planes(machine);
  objects_create(machine);
  make_registers(machine);
  if (machine->study->sample_size)
    machine->expectation->caveats |= CAVEAT_SOME_GROUPS;
}

void launch_next_group(const Machine *machine, Cursor *cursor, size_t id[3]) {
  cursor->left--;
  if (machine->study->sample_size) {
    sample_next_group(machine, &cursor->step, id);
    return;
  }
  memcpy(id, cursor->id, sizeof cursor->id);
  for (size_t i = 0; i < 3 && ++cursor->id[i] == machine->group_counts[i]; i++)
    cursor->id[i] = 0;
}

// A batch finds nothing of the last in its own memory, so it costs the same wherever it runs.
static void forget_own_memory(Machine *machine) {
  for (size_t i = 0; i < machine->code->objects.count; i++)
    machine->objects[i].ready &= !machine->objects[i].stride;
  machine->privates.count = 0;
}

void launch_run_batch(Machine *machine, Cursor *cursor) {
  bool reshaped = false;
  machine->group_count = machine->lane_count = 0;
  size_t done = machine->expectation->groups_run;
  size_t groups =
      done ? machine->later_groups - done % machine->later_groups : machine->first_groups;
  for (size_t id[3]; cursor->left && machine->group_count < groups;) {
    launch_next_group(machine, cursor, id);
    add_group(machine, id, &reshaped);
  }
  note_tiling(machine);
  forget_own_memory(machine);
  machine->spent_before_batch = machine->spent;
  machine->idle_atomics = 0;
  races_begin_batch(machine);
  handovers_begin_batch(machine);
  restrict_begin_batch(machine);
  schedule_run_batch(machine);
  async_end_batch(machine);
  machine->expectation->groups_run += machine->group_count;
}
