// OpenCL C, "Async Copies". A copy may happen at any time from its call to its wait, and is ordered
// with nothing else. So the bytes move at once, and until the wait their shadows hold a token of
// the highest epoch, which every access races with. After it they hold one of the batch's lowest.
#include "oracles/machine/races.h"

struct AsyncCopy {
  size_t lane; // The group's first.
  uint32_t event;
  const Instruction *call;
  LIST(Region) reads, writes;
};

static void stamp(Machine *machine, const Region *regions, size_t count, Shadow kind,
                  uint32_t token) {
  for (const Region *region = regions; region < regions + count; region++) {
    Object *object = region->object;
    if (!object->tracked)
      continue;
    uint32_t *shadow = races_shadow(machine, object, kind, region->index | region->size);
    size_t lane = (token & machine->lane_mask) >> TOKEN_LANE_SHIFT;
    for (size_t i = region->index >> object->granule;
         i < (region->index + region->size) >> object->granule; i++)
      shadow[i] = token | (races_relation(machine, object, lane, shadow[i]) & SHARED_BY_GROUPS);
  }
}

typedef enum { UNDER_WAY, FENCED, ENDED } Stage;

// For a copy of the group that begins at `lane`.
static uint32_t token_of(const Machine *machine, size_t lane, Stage stage) {
  uint32_t group = (uint32_t)lane << TOKEN_LANE_SHIFT;
  if (stage == ENDED)
    return machine->batch_floor | group;
  return ~machine->lane_mask | group | SHARED_BY_ITEMS |
         (stage == FENCED ? 0 : SHARED_BY_SUB_GROUPS);
}

static void stamp_copy(Machine *machine, const AsyncCopy *copy, Stage stage) {
  uint32_t token = token_of(machine, copy->lane, stage);
  if (!copy->reads.count)
    return;
  stamp(machine, copy->reads.items, copy->reads.count, SHADOW_COPY_READ, token);
  stamp(machine, copy->writes.items, copy->writes.count, SHADOW_WRITE, token);
}

// Only a barrier orders an earlier access before a copy, and only a copy fence an earlier copy.
static void check_races(Machine *machine, size_t lane, Region region, bool writes) {
  Object *object = region.object;
  if (!object->tracked)
    return;
  races_shadow(machine, object, writes ? SHADOW_WRITE : SHADOW_COPY_READ,
               region.index | region.size);
  uint32_t floor = races_group_floor(machine, object, lane);
  uint32_t fenced = token_of(machine, lane, FENCED);
  for (Shadow kind = 0; kind < SHADOW_COUNT; kind++) {
    if (!object->shadows[kind] || (!writes && kind != SHADOW_WRITE && kind != SHADOW_ATOMIC_WRITE))
      continue;
    for (size_t i = region.index >> object->granule;
         i < (region.index + region.size) >> object->granule; i++) {
      uint32_t token = object->shadows[kind][i];
      if (token != fenced && (token >= floor || races_relation(machine, object, lane, token)))
        races_fault(machine, lane, (Region){object, i << object->granule, 1},
                    writes ? "starts a copy to" : "starts a copy from", kind, token);
    }
  }
}

static uint64_t line_address(Machine *machine, size_t lane, const uint64_t *arguments, size_t side,
                             uint64_t line, uint64_t plane) {
  const uint64_t *pitches =
      &arguments[side == ASYNC_TO ? ASYNC_TO_LINE_PITCH : ASYNC_FROM_LINE_PITCH];
  double estimate = ((double)line * (double)pitches[0] + (double)plane * (double)pitches[1]) *
                    (double)arguments[ASYNC_ELEMENT_BYTES];
  if (estimate + (double)arguments[ASYNC_LINE_LENGTH] * (double)arguments[ASYNC_ELEMENT_BYTES] >
      0x1p38) {
    machine->expectation->fault.first_byte = machine->expectation->fault.end_byte = INT64_MAX / 4;
    machine_fault(machine, FAULT_OUT_OF_BOUNDS, lane,
                  "starts a copy that is larger than any buffer");
  }
  return arguments[side] +
         (line * pitches[0] + plane * pitches[1]) * arguments[ASYNC_ELEMENT_BYTES];
}

static void copy_line(Machine *machine, AsyncCopy *copy, const uint64_t *arguments, uint64_t line,
                      uint64_t plane) {
  size_t lane = copy->lane, size = arguments[ASYNC_LINE_LENGTH] * arguments[ASYNC_ELEMENT_BYTES];
  unsigned alignment =
      machine->instruction->immediate ? (unsigned)arguments[ASYNC_ELEMENT_BYTES] : 1;
  Region from =
      access_region(machine, lane, line_address(machine, lane, arguments, ASYNC_FROM, line, plane),
                    size, alignment, false);
  Region to =
      access_region(machine, lane, line_address(machine, lane, arguments, ASYNC_TO, line, plane),
                    size, alignment, true);
  machine_charge(machine, COST_BUILTIN + size);
  check_races(machine, lane, from, false);
  check_races(machine, lane, to, true);
  access_type(machine, lane, to, TAG_ANY, true);
  object_copy(machine, to, from);
  LIST_PUSH(machine->scratch, copy->reads, from);
  LIST_PUSH(machine->scratch, copy->writes, to);
  stamp(machine, &from, 1, SHADOW_COPY_READ, token_of(machine, lane, UNDER_WAY));
  stamp(machine, &to, 1, SHADOW_WRITE, token_of(machine, lane, UNDER_WAY));
}

// A stride of 0 is undefined, and so are extended copies whose lines or planes overlap.
static bool has_valid_pitches(const uint64_t *arguments) {
  for (size_t pitch = ASYNC_TO_LINE_PITCH; pitch <= ASYNC_FROM_LINE_PITCH; pitch += 2)
    if (arguments[pitch] < arguments[ASYNC_LINE_LENGTH] ||
        (arguments[ASYNC_PLANES] > 1 &&
         (double)arguments[pitch + 1] < (double)arguments[pitch] * (double)arguments[ASYNC_LINES]))
      return false;
  return true;
}

static bool is_pending(Machine *machine, size_t first, uint64_t event) {
  for (size_t i = machine->copies.count; i--; machine_charge(machine, 1))
    if (machine->copies.items[i]->lane == first && machine->copies.items[i]->event == event)
      return true;
  return false;
}

static void start_copy(Machine *machine, size_t first, size_t count) {
  uint64_t arguments[ASYNC_OPERANDS];
  for (size_t i = 0; i < ASYNC_OPERANDS; i++)
    arguments[i] = groups_common_operand(machine, i, first, count);
  if (!has_valid_pitches(arguments))
    machine_fault(machine, FAULT_ASYNC_COPY, first,
                  "gives it a stride that is shorter than a line");
  if (arguments[ASYNC_EVENT] && !is_pending(machine, first, arguments[ASYNC_EVENT]))
    machine_fault(machine, FAULT_ASYNC_COPY, first, "gives it an event that a wait has released");
  AsyncCopy *copy = machine_allocate(machine, sizeof *copy);
  copy->lane = first;
  copy->call = machine->instruction;
  copy->event = arguments[ASYNC_EVENT] ? (uint32_t)arguments[ASYNC_EVENT] : ++machine->event_count;
  uint64_t lines = arguments[ASYNC_LINES], planes = arguments[ASYNC_PLANES];
  if (lines && planes && arguments[ASYNC_LINE_LENGTH] && arguments[ASYNC_ELEMENT_BYTES]) {
    // The far end first, so that a fault tells the search the whole size.
    copy_line(machine, copy, arguments, lines - 1, planes - 1);
    for (uint64_t plane = 0; plane < planes; plane++)
      for (uint64_t line = 0; line < lines - (plane == planes - 1); line++)
        copy_line(machine, copy, arguments, line, plane);
  }
  LIST_PUSH(machine->scratch, machine->copies, copy);
  for (size_t lane = first; lane < first + count; lane++)
    lanes_set(machine, result_of(machine, 0), lane, value_exact(copy->event));
}

void run_async_copy(Machine *machine) {
  lanes_open(machine, result_of(machine, 0));
  groups_each_team(machine, "an async copy", start_copy);
}

static void fence_copies(Machine *machine, size_t first, size_t count) {
  uint64_t fences = groups_common_operand(machine, 0, first, count);
  for (size_t i = 0; i < machine->copies.count; i++) {
    const AsyncCopy *copy = machine->copies.items[i];
    if (copy->lane != first || !copy->reads.count)
      continue;
    uint32_t token = token_of(machine, first, FENCED);
    if (fences >> copy->reads.items->object->epoch_space & 1)
      stamp(machine, copy->reads.items, copy->reads.count, SHADOW_COPY_READ, token);
    if (fences >> copy->writes.items->object->epoch_space & 1)
      stamp(machine, copy->writes.items, copy->writes.count, SHADOW_WRITE, token);
  }
}

void run_async_fence(Machine *machine) {
  groups_each_team(machine, "a copy fence", fence_copies);
}

static uint32_t event_at(Machine *machine, size_t lane, size_t index) {
  size_t size = machine->code->pointer_size;
  uint64_t pointer = access_pointer(machine, operand_of(machine, 1), lane) + index * size;
  Region region = access_region(machine, lane, pointer, size, 1, false);
  Lanes event = {0};
  lanes_set_uniform(&event, object_get(region.object, region.index, size));
  return (uint32_t)lanes_need(machine, &event, lane, "an event");
}

static void end_copies(Machine *machine, size_t first, uint32_t event) {
  size_t kept = 0, count = machine->copies.count;
  machine_charge(machine, count);
  for (size_t i = 0; i < count; i++) {
    AsyncCopy *copy = machine->copies.items[i];
    if (copy->lane == first && copy->event == event)
      stamp_copy(machine, copy, ENDED);
    else
      machine->copies.items[kept++] = copy;
  }
  machine->copies.count = kept;
  // A wait is defined only "for events that identify" copies, which a zero does not.
  if (kept == count)
    machine_fault(machine, FAULT_ASYNC_COPY, first, "waits for an event that %s",
                  event ? "it has waited for before" : "no copy gave");
}

static void wait_for_copies(Machine *machine, size_t first, size_t count) {
  int32_t events = (int32_t)groups_common_operand(machine, 0, first, count);
  for (size_t i = 0; (int64_t)i < events; i++) {
    uint32_t event = event_at(machine, first, i);
    for (size_t lane = first + 1; lane < first + count; lane++)
      if (event_at(machine, lane, i) != event)
        machine_fault(machine, FAULT_GROUP_ARGUMENTS, lane, "waits for another event than %s",
                      work_item_name(machine, first));
    bool is_repeat = false;
    for (size_t j = 0; j < i; j++)
      is_repeat |= event_at(machine, first, j) == event;
    if (!is_repeat)
      end_copies(machine, first, event);
  }
  // A copy that is still under way may share its source with one that has ended.
  for (size_t i = 0; i < machine->copies.count; i++)
    if (machine->copies.items[i]->lane == first)
      stamp_copy(machine, machine->copies.items[i], UNDER_WAY);
}

void run_async_wait(Machine *machine) {
  groups_each_team(machine, "wait_group_events", wait_for_copies);
}

void async_end_batch(Machine *machine) {
  if (!machine->copies.count)
    return;
  machine->instruction = machine->copies.items[0]->call;
  machine_fault(machine, FAULT_ASYNC_COPY, machine->copies.items[0]->lane,
                "ends without waiting for this copy");
}
