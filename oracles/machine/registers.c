// Registers as planes of lanes. A plane is made, or made valid, only when something needs it.
#include "oracles/machine/machine.h"

static size_t lane_size(const Lanes *lanes) {
  return lanes->wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

static void *plane_at(const Lanes *lanes, void *plane, size_t lane) {
  return (char *)plane + lane * lane_size(lanes);
}

// The padding keeps the planes of different registers out of the same cache sets.
void lanes_make_planes(Machine *machine, Lanes *lanes) {
  size_t size = machine->capacity * lane_size(lanes) + 64;
  char *block = machine_reserve(machine, machine->scratch,
                                2 * size + machine->capacity * sizeof(uint32_t) + 64);
  lanes->planes = (Planes){block, block + size, (uint32_t *)(block + 2 * size)};
}

// Makes valid, for the lanes from `begin` to `end`, the planes that `states` need.
static void admit(Lanes *lanes, uint32_t states, size_t begin, size_t end) {
  if (states && !lanes->states)
    memset(lanes->planes.state + begin, 0, (end - begin) * sizeof(uint32_t));
  if (states & LANE_HAS_HIGH && !(lanes->states & LANE_HAS_HIGH))
    memcpy(plane_at(lanes, lanes->planes.high, begin), plane_at(lanes, lanes->planes.low, begin),
           (end - begin) * lane_size(lanes));
  lanes->states |= states;
}

static void put(Lanes *lanes, size_t lane, Value value) {
  plane_set(lanes->planes.low, lanes->wide, lane, value.low);
  if (lanes->states)
    lanes->planes.state[lane] = value.state;
  if (lanes->states & LANE_HAS_HIGH)
    plane_set(lanes->planes.high, lanes->wide, lane,
              value.state & LANE_HAS_HIGH ? value.high : value.low);
}

void lanes_set(Machine *machine, Lanes *lanes, size_t lane, Value value) {
  if (machine->active.count == 1) {
    lanes_set_uniform(lanes, value);
    return;
  }
  if (value.state & ~lanes->states)
    admit(lanes, value.state, machine->begin, machine->end);
  put(lanes, lane, value);
}

void lanes_fill(Machine *machine, Lanes *lanes) {
  // A temporary dies with its block, and so with these lanes.
  bool is_temporary =
      machine->code->registers.items[lanes - machine->registers].kind == REGISTER_TEMPORARY;
  size_t begin = is_temporary ? machine->begin : 0;
  size_t count = (is_temporary ? machine->end : machine->capacity) - begin;
  if (!lanes->planes.low)
    lanes_make_planes(machine, lanes);
  Planes planes = lanes_output(lanes, begin);
  if (lanes->is_progression)
    machine->simd->progression[lanes->wide](planes.low, &lanes->progression, begin, count);
  else
    machine->simd->fill[lanes->wide](planes.low, lanes->value.low, count);
  if (lanes->states & LANE_HAS_HIGH)
    machine->simd->fill[lanes->wide](planes.high, lanes->value.high, count);
  if (lanes->states)
    machine->simd->fill[0](planes.state, lanes->states, count);
  lanes->filled = true;
}

void lanes_copy(Machine *machine, Lanes *to, const Lanes *from) {
  if (from->uniform) {
    lanes_set_uniform(to, from->value);
    return;
  }
  if (from->is_progression) {
    lanes_set_progression(to, &from->progression);
    return;
  }
  lanes_open(machine, to);
  size_t count = machine->end - machine->begin;
  Planes source = lanes_output(from, machine->begin), target = lanes_output(to, machine->begin);
  memcpy(target.low, source.low, count * lane_size(to));
  if (from->states & LANE_HAS_HIGH)
    memcpy(target.high, source.high, count * lane_size(to));
  if (from->states)
    memcpy(target.state, source.state, count * sizeof(uint32_t));
  to->states = from->states;
}

void lanes_spread(Machine *machine, Lanes *variable) {
  if ((variable->uniform || variable->is_progression) && !variable->filled)
    lanes_fill(machine, variable);
  variable->uniform = variable->is_progression = false;
}

void lanes_blend(Machine *machine, Lanes *to, Lanes *from) {
  if (to->uniform && from->uniform && !(to->states | from->states) &&
      to->value.low == from->value.low)
    return;
  lanes_spread(machine, to);
  admit(to, from->states, 0, machine->capacity);
  size_t count = machine->end - machine->begin;
  const uint32_t *mask = machine->mask + machine->begin;
  Planes source = lanes_input(machine, from, machine->begin),
         target = lanes_output(to, machine->begin);
  machine->simd->blend[to->wide](target.low, source.low, mask, count);
  if (to->states & LANE_HAS_HIGH)
    machine->simd->blend[to->wide](target.high, source.high, mask, count);
  if (to->states)
    machine->simd->blend[0](target.state, source.state, mask, count);
}

void lanes_assign(Machine *machine, Lanes *variable, size_t lane, Value value) {
  if (variable->uniform && !value.state && !variable->states && value.low == variable->value.low)
    return;
  lanes_spread(machine, variable);
  admit(variable, value.state, 0, machine->capacity);
  put(variable, lane, value);
}

uint64_t lanes_need(Machine *machine, const Lanes *lanes, size_t lane, const char *use) {
  Value value = lanes_get(lanes, lane);
  if (value.state & VALUE_UNINITIALISED)
    machine_fault(machine, FAULT_UNINITIALISED, lane, "uses it as %s", use);
  if (!value_is_exact(value))
    machine_fault(machine, FAULT_UNKNOWN_ADDRESS, lane,
                  "has %s on which correct drivers may differ", use);
  return value.low;
}
