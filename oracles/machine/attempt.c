// One attempt at a case, and the budgets that bound it.
#include "oracles/machine/machine.h"

#include "oracles/support/base/size.h"

#include <sys/mman.h>

void machine_restart(Machine *machine) {
  machine->must_restart = true;
  longjmp(machine->escape, 1);
}

static _Noreturn void refuse(Machine *machine, FaultKind kind, Limit limit, uint64_t value,
                             const char *what) {
  Limits limits = machine->kernel->signature.limits;
  limits.chosen[limit] = value;
  Error error;
  limit_refuse(&error, &limits, limit, "%s", what);
  machine_fault(machine, kind, machine->active.first, "%s", error.message);
}

void machine_out_of_steps(Machine *machine) {
  if (machine->is_of_slice)
    machine_restart(machine);
  sample_instead(machine, true);
  const char *cause = machine->spent_before_batch > machine->budget / 2
                          ? "the launch has too many work-groups"
                          : "it may never end";
  // A caller's smaller budget, or that for a wait, is none of the user's limits.
  if (machine->budget >= limit_of(&machine->kernel->signature.limits, LIMIT_STEPS))
    refuse(machine, FAULT_STEP_BUDGET, LIMIT_STEPS, machine->budget,
           arena_printf(machine->scratch, "is still running: %s", cause));
  machine_fault(machine, FAULT_STEP_BUDGET, machine->active.first,
                "is still running after %llu steps of the launch: %s",
                (unsigned long long)machine->budget, cause);
}

// Unless the user has set the limit, it grows with the buffers, whose shadows are most of the need.
size_t machine_memory_budget(const Machine *machine) {
  enum { FOR_EACH_BYTE = 10 };
  const Limits *limits = &machine->kernel->signature.limits;
  size_t bytes = 0;
  for (size_t i = 0; !limits->chosen[LIMIT_MEMORY] && i < machine->input->argument_count; i++)
    if (machine->input->arguments[i].bytes && !machine->input->arguments[i].is_alias)
      bytes += machine->input->arguments[i].size;
  return size_max(limit_of(limits, LIMIT_MEMORY), FOR_EACH_BYTE * bytes);
}

void machine_count_bytes(Machine *machine, size_t size) {
  if (size > machine->bytes_left) {
    sample_instead(machine, false);
    refuse(machine, FAULT_MEMORY_BUDGET, LIMIT_MEMORY, machine_memory_budget(machine),
           "needs too much memory to be checked");
  }
  machine->bytes_left -= size;
}

// With small pages, the first touch of a frame's planes takes as long as a simple kernel does.
void *machine_reserve(Machine *machine, Arena *arena, size_t size) {
  enum { HUGE_PAGE = 2 << 20 };
  machine_count_bytes(machine, size);
  char *bytes = arena_reserve(arena, size);
  size_t skipped = -(uintptr_t)bytes % HUGE_PAGE;
  if (size >= 2 * (size_t)HUGE_PAGE)
    madvise(bytes + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return bytes;
}

void *machine_allocate_in(Machine *machine, Arena *arena, size_t size) {
  return memset(machine_reserve(machine, arena, size), 0, size);
}

void *machine_allocate(Machine *machine, size_t size) {
  return machine_allocate_in(machine, machine->scratch, size);
}

uint32_t *machine_plane(Machine *machine) {
  return machine_allocate(machine, machine->capacity * sizeof(uint32_t));
}

void machine_attempt(Machine *machine) {
  machine->bytes_left = machine_memory_budget(machine);
  if (setjmp(machine->escape))
    return;
  trace_begin(machine);
  if (machine->kernel->unsupported)
    machine_fault(machine, FAULT_UNSUPPORTED, 0, "%s", machine->kernel->unsupported);
  launch_prepare(machine);
  threads_run_launch(machine);
  machine->block = NULL;
  if (!machine->must_restart && !machine->plan.lean && !machine->plan.lists)
    outputs_collect(machine);
}
