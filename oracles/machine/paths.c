// Takes a work-item both ways at a branch on an inexact value, so that only what depends on the
// branch is lost.
//
// Its lane goes on to the lower block, and a fork, which is a copy of its private state, waits at
// the higher. When that block's turn comes, the lane takes the fork up, or joins it with its own
// state if it has arrived there too. While it has forks the work-item is unsure: what it stores to
// shared memory is joined with what was there, and a fault that it meets may be on no real path.
//
// A loop that an unsure work-item may or may not leave is unrolled for a while. Then its state at
// the loop's head is widened until another trip adds nothing, and that path is dropped.
#include "oracles/machine/guards.h"
#include "oracles/machine/intervals.h"
#include "oracles/machine/snapshot.h"

enum { DROPPED = FINISHED - 1 };          // Where a lane is parked whose own path has been dropped.
enum { FEW_TRIPS = 7, MANY_TRIPS = 300 }; // To unroll a loop without, and with, a counter.

struct Fork {
  Fork *next;
  uint32_t block; // Or FINISHED.
  uint32_t selection;
  uint64_t time; // When a path last came here.
  Snapshot state;
};

// The trips of one work-item round one loop, after each of which it may have left instead.
struct Trips {
  Trips *next;
  uint32_t latch, count;
  uint64_t time, changes; // Paths.time and Paths.changes, as the last one ended.
  bool widens;
  Snapshot state; // With which the present one began.
};

static const Block *block_at(const Machine *machine, uint32_t number) {
  return &machine->code->blocks.items[number];
}

static Fork *new_fork(Machine *machine) {
  Fork *fork = machine->paths.spare_forks;
  if (!fork)
    return machine_allocate(machine, sizeof *fork);
  machine->paths.spare_forks = fork->next;
  return fork;
}

static void free_fork(Machine *machine, Fork *fork) {
  fork->next = machine->paths.spare_forks;
  machine->paths.spare_forks = fork;
}

static Fork *take_fork(Machine *machine, Fork **link) {
  Fork *fork = *link;
  *link = fork->next;
  machine->paths.count--;
  return fork;
}

// Paths are kept apart where a small number tells their next ways apart. That is how clang compiles
// `a && b` in a loop's condition, and a jump out of a variable's scope.
static uint32_t selection_of(const Machine *machine, size_t lane, Register selector) {
  enum { MOST = 16 };
  if (selector == NO_REGISTER)
    return MOST;
  Value value = lanes_get(&machine->registers[selector], lane);
  return value_is_exact(value) && value.low < MOST ? (uint32_t)value.low : MOST;
}

static Register selector_at(Machine *machine, uint32_t block) {
  if (block == FINISHED)
    return NO_REGISTER;
  uint64_t *known = &machine->paths.selectors[block];
  if (!*known)
    *known = 1 + (uint64_t)guard_selector(machine->code, block_at(machine, block));
  return (Register)(*known - 1);
}

// The link to the lane's fork at `block`, with that selection if one is given. NULL if it has none.
static Fork **find_fork(Machine *machine, size_t lane, uint32_t block, const uint32_t *selection) {
  for (Fork **link = &machine->paths.forks[lane]; *link; link = &(*link)->next)
    if ((*link)->block == block && (!selection || (*link)->selection == *selection))
      return link;
  return NULL;
}

// Leaves a copy of the lane's state waiting at `block`.
static void save(Machine *machine, size_t lane, uint32_t block) {
  Paths *paths = &machine->paths;
  uint32_t selection = selection_of(machine, lane, selector_at(machine, block));
  Fork **earlier = find_fork(machine, lane, block, &selection), *fork = new_fork(machine);
  if (block != FINISHED)
    snapshot_capture(machine, lane, block_at(machine, block), &fork->state);
  if (earlier) {
    if (block != FINISHED)
      snapshot_join(machine, &(*earlier)->state, &fork->state, false);
    (*earlier)->time = ++paths->time;
    free_fork(machine, fork);
    return;
  }
  *fork = (Fork){paths->forks[lane], block, selection, ++paths->time, fork->state};
  paths->forks[lane] = fork;
  paths->count++;
}

// Forgets the lane's trips round the loops that end before `block`.
static void leave_loops(Machine *machine, size_t lane, uint32_t block) {
  Paths *paths = &machine->paths;
  for (Trips **link = &paths->trips[lane]; *link;) {
    Trips *trips = *link;
    if (trips->latch >= block) {
      link = &trips->next;
      continue;
    }
    *link = trips->next;
    paths->widening -= trips->widens;
    trips->next = paths->spare_trips;
    paths->spare_trips = trips;
  }
}

static void assume(Machine *machine, size_t lane, const Guard *guard, const Value before[2],
                   bool way) {
  Value values[] = {before[0], before[1]};
  guard_narrow(machine->code, guard, way, values);
  for (size_t i = 0; i < 2; i++)
    if (guard->sides[i].holder < machine->code->variable_count && !value_is_exact(before[i]))
      lanes_assign(machine, &machine->registers[guard->sides[i].holder], lane, values[i]);
}

static void fork_lane(Machine *machine, size_t lane, const Guard *guard, bool own_way) {
  Value compared[2] = {0};
  for (size_t i = 0; guard->comparison && i < 2; i++)
    compared[i] = lanes_get(&machine->registers[guard->sides[i].holder], lane);
  if (guard->comparison)
    assume(machine, lane, guard, compared, !own_way);
  save(machine, lane, machine->block->targets[!own_way]);
  if (guard->comparison)
    assume(machine, lane, guard, compared, own_way);
}

static void prepare(Machine *machine) {
  Paths *paths = &machine->paths;
  paths->forks = machine_allocate(machine, machine->capacity * sizeof(Fork *));
  paths->trips = machine_allocate(machine, machine->capacity * sizeof(Trips *));
  paths->selectors = machine_allocate(machine, machine->code->blocks.count * sizeof(uint64_t));
  paths->ways.planes.low = machine_plane(machine);
}

const Lanes *paths_fork(Machine *machine, const Lanes *condition) {
  const Block *block = machine->block;
  Paths *paths = &machine->paths;
  if (!paths->forks)
    prepare(machine);
  uint32_t *ways = paths->ways.planes.low;
  bool lower = block->targets[1] < block->targets[0], has_forked = false;
  Guard guard = guard_of(machine->code, block);
  EACH_ACTIVE(machine, lane) {
    Value value = lanes_get(condition, lane);
    ways[lane] = value_is_exact(value) ? (uint32_t)value.low : lower;
    if (value.state & VALUE_UNINITIALISED)
      machine_flag(machine, FAULT_UNINITIALISED, lane, "uses it as a condition");
    if (value_is_exact(value) || block->targets[0] == block->targets[1])
      continue;
    fork_lane(machine, lane, &guard, lower);
    has_forked = true;
  }
  if (has_forked)
    schedule_await(machine, block->targets[!lower]);
  return &paths->ways;
}

static void arrive(Machine *machine, size_t lane, uint32_t block) {
  uint32_t selection = selection_of(machine, lane, selector_at(machine, block));
  bool is_here = machine->mask[lane];
  if (!find_fork(machine, lane, block, is_here ? &selection : NULL))
    return;
  if (is_here || machine->parked[lane] != DROPPED)
    save(machine, lane, is_here ? block : machine->parked[lane]);
  Fork *fork = take_fork(machine, find_fork(machine, lane, block, is_here ? &selection : NULL));
  snapshot_restore(machine, lane, &fork->state);
  free_fork(machine, fork);
  leave_loops(machine, lane, block);
  machine->mask[lane] = UINT32_MAX;
}

void paths_arrive(Machine *machine, uint32_t block) {
  bool any_left = false;
  for (size_t lane = 0; lane < machine->lane_count; lane++) {
    if (!machine->paths.forks[lane] || !find_fork(machine, lane, block, NULL))
      continue;
    machine->active.first = (uint32_t)lane; // Whom a spent budget names.
    arrive(machine, lane, block);
    any_left |= find_fork(machine, lane, block, NULL) != NULL;
  }
  if (any_left)
    schedule_await(machine, block);
  schedule_activate(machine);
}

// NULL unless one of the lane's paths has left the loop since its last trip.
static Trips *count_trip(Machine *machine, size_t lane, uint32_t latch) {
  Paths *paths = &machine->paths;
  uint64_t last_exit = 0;
  for (const Fork *fork = paths->forks[lane]; fork; fork = fork->next)
    if (fork->block > latch && fork->time > last_exit)
      last_exit = fork->time;
  leave_loops(machine, lane, latch);
  Trips *trips = paths->trips[lane];
  while (trips && trips->latch != latch)
    trips = trips->next;
  if (last_exit <= (trips ? trips->time : 0))
    return NULL;
  if (!trips) {
    trips = paths->spare_trips ? paths->spare_trips : machine_allocate(machine, sizeof *trips);
    paths->spare_trips = trips->next;
    *trips = (Trips){paths->trips[lane], latch, .state = trips->state};
    paths->trips[lane] = trips;
  }
  trips->time = paths->time;
  trips->count++;
  return trips;
}

// Whether another trip, from `head`, could show anything new.
static bool needs_trip(Machine *machine, size_t lane, Trips *trips, const Block *head) {
  Paths *paths = &machine->paths;
  bool is_lock_free = machine->block->ends_lock_free_loop;
  uint32_t first = is_lock_free ? 1 : FEW_TRIPS;
  if (trips->count < first)
    return true;
  Fork *now = new_fork(machine);
  snapshot_capture(machine, lane, head, &now->state);
  if (!trips->widens && trips->count > first &&
      (is_lock_free || trips->count >= MANY_TRIPS ||
       !snapshot_has_counter(&trips->state, &now->state))) {
    if (!is_lock_free)
      machine_doubt(machine, !machine->plan.lean, FAULT_UNKNOWN_BRANCH, lane,
                    "is in a loop that it may never leave");
    // It may have waited for a hand-over, which only a witness can see.
    if (!is_lock_free && machine->code->hands_over && machine->study->contends)
      machine->doubtful_faults |= 1ULL << FAULT_RACE;
    trips->widens = true;
    paths->widening++;
  }
  bool changed = true;
  if (trips->widens) {
    changed = snapshot_join(machine, &trips->state, &now->state, true);
    snapshot_restore(machine, lane, &trips->state);
  } else {
    Snapshot spare = trips->state;
    trips->state = now->state;
    now->state = spare;
  }
  free_fork(machine, now);
  changed |= trips->changes != paths->changes;
  trips->changes = paths->changes;
  return changed;
}

// All the unsure lanes stop together, as they may meet at barriers in the loop.
void paths_go_round(Machine *machine, uint32_t latch, uint32_t head) {
  uint32_t *is_unsure = machine->paths.ways.planes.low;
  bool goes_on = false;
  EACH_ACTIVE(machine, lane) {
    Trips *trips = machine->paths.forks[lane] ? count_trip(machine, lane, latch) : NULL;
    is_unsure[lane] = trips != NULL;
    goes_on |= trips && needs_trip(machine, lane, trips, block_at(machine, head));
  }
  if (goes_on)
    return;
  EACH_ACTIVE(machine, lane) {
    if (is_unsure[lane]) {
      machine->mask[lane] = 0;
      machine->parked[lane] = DROPPED;
    }
  }
  schedule_activate(machine);
}

void paths_end_batch(Machine *machine) {
  for (size_t lane = 0; machine->paths.count && lane < machine->lane_count; lane++) {
    while (machine->paths.forks[lane])
      free_fork(machine, take_fork(machine, &machine->paths.forks[lane]));
    leave_loops(machine, lane, FINISHED);
  }
}
