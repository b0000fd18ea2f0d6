// Looks for a neighbour of the failing case: one that differs as little as possible, and only in
// what flows to a divisor, so that no division is by zero. If the driver gets the neighbour right,
// the failure needs the division.
#include "harness/triage/division.h"

#include "oracles/support/base/size.h"

enum { MOST_ORACLE_RUNS = 24, RUNS = 4 };

typedef struct {
  const Suspect *suspect;
  const Case *failing;
  TargetOracle oracle;
  unsigned oracle_runs;
  Launch best; // Its input is NULL until there is a neighbour.
  Arena arena;
} Search;

// Keeps `input` as the best if it has no bad division, and still checks the value that was wrong.
static bool try_case(Search *search, const Case *input) {
  const Observation *failure = search->suspect->observation;
  Launch launch = {.input = input};
  Error ignored;
  search->oracle_runs++;
  if (judge_expect(&search->oracle, NULL, &launch, NULL, &search->arena, &ignored) !=
          EXPECTED_DEFINED ||
      launch.expectation->caveats & CAVEAT_DIVISION)
    return false;
  for (size_t i = 0; i < launch.expectation->output_count; i++) {
    const Output *output = &launch.expectation->outputs[i];
    Scalar scalar;
    if (output->argument == failure->argument &&
        output_value(output, failure->mismatches[0].offset, &scalar).state & VALUE_UNKNOWN)
      return false;
  }
  search->best = launch;
  return true;
}

// Makes each 0 and -1 a 1 or, for a divisor such as `a - b`, adds 1 to every value.
static void nudge(Argument *argument, bool adds_one) {
  Scalar scalar = argument->scalar;
  for (size_t at = 0; at + scalar_size(scalar) <= argument->size; at += scalar_size(scalar)) {
    uint64_t bits = scalar_load(scalar, argument->bytes + at);
    if (scalar_is_float(scalar))
      bits = adds_one || !bits ? scalar_round(scalar, scalar_to_double(scalar, bits) + 1) : bits;
    else if (adds_one)
      bits++;
    else if (!bits || (scalar_is_signed(scalar) && bits == scalar_mask(scalar)))
      bits = 1;
    scalar_store(scalar, argument->bytes + at, bits);
  }
}

static void find_neighbour(Search *search) {
  const Signature *signature = &search->oracle.kernel->signature;
  LIST(size_t) divisors = {0};
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Argument *argument = &search->failing->arguments[i];
    size_t owner = argument->is_alias ? argument->alias_of : i;
    if (signature->parameters[i].roles & ROLE_DIVISOR && search->failing->arguments[owner].bytes)
      LIST_PUSH(&search->arena, divisors, owner);
  }
  // First all of them, and then each alone.
  for (size_t turn = 0; divisors.count && turn <= divisors.count && !search->best.input &&
                        search->oracle_runs < MOST_ORACLE_RUNS;
       turn++) {
    Case *input = case_copy(search->failing, &search->arena);
    for (size_t i = 0; i < divisors.count; i++)
      if (!turn || i == turn - 1)
        nudge(&input->arguments[divisors.items[i]], turn);
    try_case(search, input);
  }
}

// Takes back the changes that no division needs: whole arguments, then their halves, and so on.
static void come_closer(Search *search) {
  for (size_t parts = 1; parts <= MOST_ORACLE_RUNS; parts *= 2)
    for (size_t i = 0; i < search->failing->argument_count; i++) {
      const Argument *old = &search->failing->arguments[i];
      size_t step = size_round_up(old->size / parts, scalar_size(old->scalar));
      for (size_t at = 0; old->bytes && step && at < old->size; at += step) {
        size_t size = size_min(step, old->size - at);
        if (search->oracle_runs >= MOST_ORACLE_RUNS ||
            !memcmp(search->best.input->arguments[i].bytes + at, old->bytes + at, size) ||
            (parts > 1 && size == old->size))
          continue;
        Case *input = case_copy(search->best.input, &search->arena);
        memcpy(input->arguments[i].bytes + at, old->bytes + at, size);
        try_case(search, input);
      }
    }
}

static Recurrence rerun(Search *search, const Launch *launch) {
  PreparedTest test = search->suspect->test;
  test.launches = launch;
  test.launch_count = 1;
  Observation seen;
  return judge_recurrence(search->oracle.runner, &test, (Symptom){FAILURE_WRONG_RESULT, NULL},
                          (Reruns){.runs = RUNS}, &search->arena, &seen);
}

bool division_is_needed(RunnerPool *pool, const Suspect *suspect) {
  const PreparedTest *test = &suspect->test;
  const Observation *failure = suspect->observation;
  if (!test->kernel || prepared_itinerary(test) ||
      !(prepared_expectation(test)->caveats & CAVEAT_DIVISION))
    return false;
  if (failure->kind != FAILURE_WRONG_RESULT || suspect->cause)
    return failure->kind == FAILURE_CRASH && strstr(failure->summary, "SIGFPE");
  Search search = {suspect, prepared_input(test),
                   .oracle = {runner_pool_get(pool, test->compilation.target, NULL),
                              &test->compilation, test->kernel, test->oracle, NULL}};
  find_neighbour(&search);
  if (search.best.input)
    come_closer(&search);
  // That the neighbour passes says nothing unless the case itself fails in the same worker.
  bool is_needed = search.best.input &&
                   rerun(&search, &test->launches[test->launch_count - 1]) == RECURS_ALIKE &&
                   rerun(&search, &search.best) == RECURS_NOT;
  oracle_free(search.oracle.machine);
  arena_free(&search.arena);
  return is_needed;
}
