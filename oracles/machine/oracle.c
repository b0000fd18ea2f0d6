// The entry to the machine: attempts at a case, and the faults and budgets that end them.
#include "oracles/machine/machine.h"

#include "oracles/support/base/text.h"

#include <assert.h>
#include <stdarg.h>

struct Oracle {
  const Kernel *kernel;
  Arena own, scratch, lessons;
  Machine machine;
};

bool oracle_has_simd(Simd simd) {
#ifdef __x86_64__
  if (simd == SIMD_AVX2)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (simd == SIMD_AVX512)
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
#endif
  return simd == SIMD_BEST || simd == SIMD_PORTABLE;
}

static const SimdLoops *choose_loops(Simd simd) {
  assert(oracle_has_simd(simd));
  if (simd == SIMD_AVX512 || (simd == SIMD_BEST && oracle_has_simd(SIMD_AVX512)))
    return &simd_avx512;
  if (simd == SIMD_AVX2 || (simd == SIMD_BEST && oracle_has_simd(SIMD_AVX2)))
    return &simd_avx2;
  return &simd_portable;
}

Oracle *oracle_create(const Kernel *kernel) {
  Arena own = {0};
  Oracle *oracle = ARENA_NEW(&own, Oracle);
  oracle->kernel = kernel;
  oracle->own = own;
  return oracle;
}

void oracle_free(Oracle *oracle) {
  if (!oracle)
    return;
  Arena own = oracle->own;
  arena_free(&oracle->scratch);
  arena_free(&oracle->lessons);
  arena_free(&own);
}

void machine_fault(Machine *machine, FaultKind kind, size_t lane, const char *format, ...) {
  Fault *fault = &machine->expectation->fault;
  Text text;
  FILE *message = text_begin(&text);
  fprintf(message, "%s: ", fault_name(kind));
  if (machine->block) {
    const Instruction *instruction = machine->instruction;
    const Position *position = instruction ? instruction->position : machine->block->position;
    fault->position = position ? *position : fault->position;
    fault->inputs =
        instruction && kind != FAULT_STEP_BUDGET ? instruction->inputs[0] : machine->block->inputs;
    if (kind == FAULT_DIVERGENT_BARRIER || kind == FAULT_RACE)
      fault->inputs |= machine->block->inputs | ARGUMENT_SET_RANGE;
    work_item_global_id(machine, lane, fault->work_item);
    fprintf(message, "%s ", work_item_name(machine, lane));
  }
  va_list arguments;
  va_start(arguments, format);
  vfprintf(message, format, arguments);
  va_end(arguments);
  fault->kind = kind;
  fault->message = text_end(&text, machine->results);
  longjmp(machine->escape, 1);
}

void machine_restart(Machine *machine) {
  machine->must_restart = true;
  longjmp(machine->escape, 1);
}

static _Noreturn void refuse(Machine *machine, FaultKind kind, Limit limit, const char *what) {
  Limits limits = machine->kernel->signature.limits;
  limits.chosen[LIMIT_STEPS] = machine->budget;
  Error error;
  limit_refuse(&error, &limits, limit, "%s", what);
  machine_fault(machine, kind, machine->active.first, "%s", error.message);
}

void machine_out_of_steps(Machine *machine) {
  // A caller's smaller budget, or that for a wait, is none of the user's limits.
  if (machine->budget >= limit_of(&machine->kernel->signature.limits, LIMIT_STEPS))
    refuse(machine, FAULT_STEP_BUDGET, LIMIT_STEPS, "is still running: it may never end");
  machine_fault(machine, FAULT_STEP_BUDGET, machine->active.first,
                "is still running after %llu steps of the launch: it may never end",
                (unsigned long long)machine->budget);
}

void *machine_reserve(Machine *machine, Arena *arena, size_t size) {
  if (size > machine->bytes_left)
    refuse(machine, FAULT_MEMORY_BUDGET, LIMIT_MEMORY, "needs too much memory to be checked");
  machine->bytes_left -= size;
  return arena_reserve(arena, size);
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

static void attempt(Machine *machine) {
  if (setjmp(machine->escape))
    return;
  trace_begin(machine);
  if (machine->kernel->unsupported)
    machine_fault(machine, FAULT_UNSUPPORTED, 0, "%s", machine->kernel->unsupported);
  launch_run(machine);
  machine->block = NULL;
  if (!machine->must_restart)
    outputs_collect(machine);
}

Expectation *oracle_run(Oracle *oracle, const Case *input, const OracleOptions *options,
                        Arena *arena, Trace *trace) {
  const Code *code = oracle->kernel->code;
  const Limits *limits = &oracle->kernel->signature.limits;
  Machine *machine = &oracle->machine;
  Expectation *expectation = ARENA_NEW(arena, Expectation);
  arena_reset(&oracle->lessons);
  Lesson *lessons = ARENA_ARRAY(&oracle->lessons, Lesson, code ? code->objects.count : 1);
  do {
    arena_reset(&oracle->scratch);
    *expectation = (Expectation){
        .fault = {.message = "", .position = oracle->kernel->position, .argument = -1}};
    *machine = (Machine){.kernel = oracle->kernel,
                         .code = code,
                         .input = input,
                         .options = options,
                         .simd = choose_loops(options->simd),
                         .scratch = &oracle->scratch,
                         .lessons = &oracle->lessons,
                         .results = arena,
                         .bytes_left = limit_of(limits, LIMIT_MEMORY),
                         .budget = options->step_budget ? options->step_budget
                                                        : limit_of(limits, LIMIT_STEPS),
                         .expectation = expectation,
                         .object_lessons = lessons,
                         .trace = trace};
    attempt(machine);
  } while (machine->must_restart);
  trace_finish(machine);
  expectation->outcome = fault_outcome(expectation->fault.kind);
  expectation->faults = &expectation->fault;
  expectation->fault_count = expectation->outcome != OUTCOME_DEFINED;
  return expectation;
}
