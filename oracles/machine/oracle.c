// The entry to the machine: which attempts a case needs, and the verdict that they add up to.
//
// The first attempt stands for every execution at once, and nearly always settles the case. If it
// ends in a doubt (faults.c), a few real executions are tried (witness.c): a fault in one makes the
// case undefined. If they have none, a tolerant attempt finds the outputs that hold in every
// execution that has none, and a caveat says that only some were shown to be defined.
#include "oracles/machine/machine.h"

#include <assert.h>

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

typedef struct {
  Oracle *oracle;
  const Case *input;
  OracleOptions options;
  Arena *arena;
  Trace *trace;
  Expectation *expectation;
  Study study;
  uint64_t spent;
} Inquiry;

// Attempts the case until there is no more to learn. Returns the outcome.
static Outcome run(Inquiry *inquiry, Plan plan, const OracleOptions *options) {
  Oracle *oracle = inquiry->oracle;
  const Kernel *kernel = oracle->kernel;
  Machine *machine = &oracle->machine;
  do {
    arena_reset(&oracle->scratch);
    inquiry->study.attempts++;
    *inquiry->expectation =
        (Expectation){.fault = {.message = "", .position = kernel->position, .argument = -1}};
    *machine = (Machine){.kernel = kernel,
                         .code = kernel->code,
                         .input = inquiry->input,
                         .options = options,
                         .plan = plan,
                         .study = &inquiry->study,
                         .simd = choose_loops(options->simd),
                         .scratch = &oracle->scratch,
                         .lessons = &oracle->lessons,
                         .results = inquiry->arena,
                         .budget = options->step_budget,
                         .expectation = inquiry->expectation,
                         .trace = inquiry->trace};
    if (plan.lean) {
      // What unsafe maths allows is known only roughly, but the precise results are among it.
      Code *precise = arena_copy(&oracle->scratch, kernel->code, sizeof *precise);
      precise->mode.unsafe = precise->mode.unbounded = false;
      machine->code = precise;
    }
    machine_attempt(machine);
  } while (machine->must_restart);
  inquiry->spent += machine->spent;
  return fault_outcome(inquiry->expectation->fault.kind);
}

// Bisects for the fewest instructions that must lean for a fault. The last of them is needed.
static size_t fewest_leaning(Inquiry *inquiry, Plan plan) {
  OracleOptions brief = inquiry->options;
  brief.samples_groups = false;
  brief.step_budget = 2 * inquiry->oracle->machine.spent;
  Expectation faulty = *inquiry->expectation;
  size_t too_few = 0, enough = inquiry->study.inexact.count;
  while (enough - too_few > 1) {
    plan.leaning_count = (too_few + enough) / 2;
    if (run(inquiry, plan, &brief) == OUTCOME_UNDEFINED) {
      enough = plan.leaning_count;
      faulty = *inquiry->expectation;
    } else {
      too_few = plan.leaning_count;
    }
  }
  *inquiry->expectation = faulty;
  return enough;
}

// How a message must end if its fault is that of a witness.
static const char *circumstances(const Inquiry *inquiry, Plan plan) {
  const Study *study = &inquiry->study;
  if (plan.lean > LEAN_MIDDLE)
    return arena_printf(inquiry->arena, ", if the result of %s is as %s as OpenCL allows",
                        witness_name(study->inexact.items[plan.leaning_count - 1], inquiry->arena),
                        plan.lean == LEAN_LOW ? "low" : "high");
  if (plan.lean && study->contends)
    return ", in one legal order of the atomics";
  return plan.lean && study->inexact.count ? ", with one legal choice of the inexact results" : "";
}

// A hand-over between groups shows only if the giver runs first. So whole groups take turns, in
// both directions. Returns the plan that has a fault, or zeroes.
static Plan try_other_turns(Inquiry *inquiry) {
  if (!inquiry->oracle->kernel->code->hands_over || inquiry->expectation->groups_total < 2)
    return (Plan){0};
  for (Turns turns = TURNS_FORWARDS; turns <= TURNS_BACKWARDS; turns++) {
    Plan plan = {LEAN_MIDDLE, SIZE_MAX, .turns = turns};
    if (run(inquiry, plan, &inquiry->options) == OUTCOME_UNDEFINED)
      return plan;
    if (!inquiry->study.contends)
      break;
  }
  return (Plan){0};
}

// Whether it has what a flag or a lock is made of. Counters alone show their races in lock step.
static bool may_signal(const Code *code) {
  bool found = code->hands_over;
  for (const Block *block = code->blocks.items; block < code->blocks.items + code->blocks.count;
       block++)
    for (size_t i = 0; i < block->instructions.count; i++) {
      const Instruction *instruction = &block->instructions.items[i];
      found |= instruction->op == OP_ATOMIC && (instruction->combine == COMBINE_EXCHANGE ||
                                                instruction->combine == COMBINE_COMPARE_EXCHANGE);
    }
  return found;
}

// The same for the work-items of a group. That is slow, so a large launch is run only in part.
static Plan try_turns_of_items(Inquiry *inquiry) {
  enum { MOST_STEPS = 10 * 1000 * 1000 };
  if (!inquiry->study.contends || !may_signal(inquiry->oracle->kernel->code))
    return (Plan){0};
  OracleOptions brief = inquiry->options;
  brief.samples_groups = false;
  brief.step_budget = brief.step_budget < MOST_STEPS ? brief.step_budget : MOST_STEPS;
  for (Turns turns = TURNS_FORWARDS; turns <= TURNS_BACKWARDS; turns++) {
    Plan plan = {LEAN_MIDDLE, SIZE_MAX, .turns = turns, .items_take_turns = true};
    if (run(inquiry, plan, &brief) == OUTCOME_UNDEFINED)
      return plan;
  }
  return (Plan){0};
}

// Returns the plan that gave the verdict.
static Plan look_into_doubt(Inquiry *inquiry) {
  const Machine *machine = &inquiry->oracle->machine;
  Fault *fault = &inquiry->expectation->fault;
  Plan in_turns = try_other_turns(inquiry);
  if (in_turns.lean)
    return in_turns;
  for (Lean lean = LEAN_MIDDLE; lean <= LEAN_HIGH; lean++) {
    Plan plan = {lean, .leaning_count = SIZE_MAX};
    Outcome outcome = run(inquiry, plan, &inquiry->options);
    if (outcome == OUTCOME_UNDEFINED && lean > LEAN_MIDDLE)
      plan.leaning_count = fewest_leaning(inquiry, plan);
    else if (machine->has_doubt && machine->first_unknown)
      fault->message =
          arena_printf(inquiry->arena, "%s; the result of %s is left to the driver", fault->message,
                       witness_name(machine->first_unknown, inquiry->arena));
    if (outcome != OUTCOME_DEFINED)
      return plan;
    if (!inquiry->study.inexact.count)
      break;
  }
  in_turns = try_turns_of_items(inquiry);
  if (!in_turns.lean)
    run(inquiry, (Plan){.is_tolerant = true}, &inquiry->options);
  return in_turns;
}

// Adds the races of the last attempt that are new. A repair needs only one for each buffer.
static void add_races(Inquiry *inquiry, FaultList *list, Repair repair) {
  const FaultList *found = &inquiry->oracle->machine.faults;
  for (size_t i = 0; i < found->count; i++) {
    Fault race = found->items[i];
    bool is_new = race.kind == FAULT_RACE;
    for (size_t j = 0; j < list->count; j++)
      is_new &= !faults_are_alike(&list->items[j], &race) &&
                !(list->items[j].repair == repair && repair == REPAIR_FENCES &&
                  list->items[j].object == race.object);
    race.repair = repair;
    if (is_new)
      LIST_PUSH(inquiry->arena, *list, race);
  }
}

// The case is run with both repairs for races, and then without each that it used. So a race is
// given a repair only if it was seen to go away with it.
static FaultList list_faults(Inquiry *inquiry, Plan plan) {
  const Machine *machine = &inquiry->oracle->machine;
  OracleOptions benign = inquiry->options;
  benign.benign_races = true;
  plan.lists = plan.is_tolerant = plan.has_all_fences = plan.blurs_races = true;
  run(inquiry, plan, &benign);
  FaultList list = machine->faults;
  bool lacks_fence = machine->lacks_fence;
  plan.blurs_races = false;
  if (inquiry->expectation->caveats & CAVEAT_BENIGN_RACE && !inquiry->options.benign_races) {
    run(inquiry, plan, &inquiry->options);
    add_races(inquiry, &list, REPAIR_SAME_BITS);
  }
  plan.has_all_fences = false;
  if (lacks_fence) {
    run(inquiry, plan, &inquiry->options);
    add_races(inquiry, &list, REPAIR_FENCES);
  }
  return list;
}

// The first fault stays the first, unless it proves to be an echo of a race that showed later.
static FaultList all_faults(Inquiry *inquiry, Plan plan) {
  Expectation first = *inquiry->expectation;
  FaultList found = list_faults(inquiry, plan), list = {0};
  *inquiry->expectation = first;
  bool has_race = false;
  for (size_t i = 0; i < found.count; i++) {
    has_race |= found.items[i].kind == FAULT_RACE;
    if (faults_are_alike(&first.fault, &found.items[i]) && first.fault.kind == found.items[i].kind)
      LIST_PUSH(inquiry->arena, list, found.items[i]);
  }
  if (!list.count && (!has_race || first.fault.kind == FAULT_RACE))
    LIST_PUSH(inquiry->arena, list, first.fault);
  for (size_t i = 0; i < found.count; i++)
    if (!list.count || !faults_are_alike(&list.items[0], &found.items[i]))
      LIST_PUSH(inquiry->arena, list, found.items[i]);
  return list;
}

Expectation *oracle_run(Oracle *oracle, const Case *input, const OracleOptions *options,
                        Arena *arena, Trace *trace) {
  const Code *code = oracle->kernel->code;
  Expectation *expectation = ARENA_NEW(arena, Expectation);
  Inquiry inquiry = {oracle, input, *options, arena, trace, .expectation = expectation};
  if (!options->step_budget)
    inquiry.options.step_budget = limit_of(&oracle->kernel->signature.limits, LIMIT_STEPS);
  arena_reset(&oracle->lessons);
  inquiry.study.objects = ARENA_ARRAY(&oracle->lessons, Lesson, code ? code->objects.count : 1);
  inquiry.study.runs_groups_singly = options->has_least_slices;
  Plan plan = {0};
  run(&inquiry, plan, &inquiry.options);
  if (oracle->machine.has_doubt)
    plan = look_into_doubt(&inquiry);
  trace_finish(&oracle->machine);
  if (trace)
    trace->spent = inquiry.spent;

  Outcome outcome = fault_outcome(expectation->fault.kind);
  FaultList faults = {&expectation->fault, outcome != OUTCOME_DEFINED, 1};
  if (outcome == OUTCOME_UNDEFINED && options->lists_faults)
    faults = all_faults(&inquiry, plan);
  for (size_t i = 0; outcome == OUTCOME_UNDEFINED && plan.lean && i < faults.count; i++)
    faults.items[i].message =
        arena_printf(arena, "%s%s", faults.items[i].message, circumstances(&inquiry, plan));
  expectation->outcome = outcome;
  expectation->fault = faults.items[0];
  expectation->faults = faults.items;
  expectation->fault_count = faults.count;
  expectation->groups_run =
      inquiry.study.sample_size ? inquiry.study.sample_size : expectation->groups_total;
  return expectation;
}
