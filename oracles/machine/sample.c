// Picks the work-groups to run when a launch is too long to run them all. A grid over the range
// comes first, from its corners inwards, since mistakes gather at the edges. Then come pairs of
// neighbours, which may race with each other, a golden fraction of the launch apart.
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

enum { GRID = 5, GRID_POINTS = GRID * GRID * GRID };

static size_t grid_line(size_t count, size_t which) {
  const size_t lines[GRID] = {0, count - 1, count / 2, count / 4, count - 1 - count / 4};
  return lines[which];
}

// The first of the grid's lines that is at `id`, or GRID.
static size_t grid_line_at(size_t count, size_t id) {
  size_t which = 0;
  while (which < GRID && grid_line(count, which) != id)
    which++;
  return which;
}

// Each pass over the grid takes the points that need one more line. Passes go up and down in turn,
// so the last group comes second.
static bool grid_point(const Machine *machine, size_t step, size_t id[3]) {
  size_t pass = step / GRID_POINTS, point = step % GRID_POINTS, innermost = 0;
  point = pass % 2 ? GRID_POINTS - 1 - point : point;
  for (size_t i = 0; i < 3; i++, point /= GRID) {
    id[i] = grid_line(machine->group_counts[i], point % GRID);
    if (grid_line_at(machine->group_counts[i], id[i]) != point % GRID)
      return false;
    innermost = size_max(innermost, point % GRID);
  }
  return innermost == pass;
}

static size_t stride_for(size_t count) {
  for (size_t stride = (size_t)((double)count * 0.6180339887) + 1;; stride++)
    if (size_common_divisor(count, stride) == 1)
      return stride;
}

static bool scattered_point(const Machine *machine, size_t step, size_t id[3]) {
  size_t total = machine->expectation->groups_total, pairs = (total + 1) / 2;
  size_t number =
      (size_t)((unsigned __int128)(step / 2) * stride_for(pairs) % pairs) * 2 + step % 2;
  bool is_on_grid = true;
  if (number >= total)
    return false;
  for (size_t i = 0; i < 3; number /= machine->group_counts[i++]) {
    id[i] = number % machine->group_counts[i];
    is_on_grid &= grid_line_at(machine->group_counts[i], id[i]) < GRID;
  }
  return !is_on_grid;
}

void sample_next_group(const Machine *machine, size_t *step, size_t id[3]) {
  const size_t grid_steps = (size_t)GRID * GRID_POINTS;
  for (bool is_new = false; !is_new; ++*step)
    is_new = *step < grid_steps ? grid_point(machine, *step, id)
                                : scattered_point(machine, *step - grid_steps, id);
}

// A sample takes half of the budget, since its groups may cost more than those seen so far.
static _Noreturn void shrink(Machine *machine, double groups) {
  machine->study->sample_size = groups < 1 ? 1 : (size_t)groups;
  machine_restart(machine);
}

static double affordable_groups(const Machine *machine, size_t groups, uint64_t spent) {
  return (double)groups * (double)machine->budget / (double)spent;
}

bool sample_is_due(const Machine *machine, size_t groups, uint64_t spent) {
  return machine->options->samples_groups && !machine->study->sample_size &&
         !machine->must_restart && spent >= machine->budget / 16 &&
         affordable_groups(machine, groups, spent) < (double)machine->expectation->groups_total;
}

void sample_check_pace(Machine *machine) {
  size_t groups = machine->expectation->groups_run;
  if (sample_is_due(machine, groups, machine->spent))
    shrink(machine, affordable_groups(machine, groups, machine->spent) / 2);
}

// A batch that takes most of the steps by itself may never end, and a sample must not hide that.
void sample_instead(Machine *machine, bool is_for_steps) {
  size_t done = machine->expectation->groups_run;
  if (!machine->options->samples_groups || machine->must_restart || machine->is_of_slice)
    return;
  if (!done && machine->group_count > 1) {
    machine->study->runs_groups_singly = true;
    machine_restart(machine);
  }
  if (done && (!is_for_steps || machine->spent_before_batch > machine->spent / 2))
    shrink(machine, (double)done / 2);
}
