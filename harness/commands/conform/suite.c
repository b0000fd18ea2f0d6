// Runs the suite and saves its records. Threads take one function at a time, and each has its own
// worker for every target.
#include "harness/commands/conform/suite.h"

#include "harness/commands/conform/api.h"
#include "harness/commands/conform/examine.h"
#include "harness/commands/conform/statements.h"
#include "harness/routes/failures.h"
#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <inttypes.h>

typedef struct {
  Suite *suite;
  unsigned jobs;
  bool deepens;
  Function **order;
  pthread_mutex_t *intake_mutexes;

  pthread_mutex_t mutex; // For the rest.
  size_t next, done;
  bool failed;
  Error *error;
} Run;

static Function *find_function(const Suite *suite, Strings patterns) {
  for (size_t i = 0; i < suite->functions.count; i++)
    if (text_is_selected(suite->functions.items[i].name, patterns))
      return &suite->functions.items[i];
  return NULL;
}

bool suite_select(Suite *suite, Strings patterns, Arena *arena, Error *error) {
  for (size_t i = 0; i < builtin_count + statement_count; i++) {
    const Builtin *builtin =
        i < builtin_count ? &builtin_table[i] : &statement_table[i - builtin_count];
    const char *name = builtin->name;
    if (!text_is_selected(name, patterns))
      continue;
    Function *function = find_function(suite, (Strings){&name, 1, 1});
    if (!function) {
      LIST_PUSH(arena, suite->functions, (Function){.name = name});
      function = &suite->functions.items[suite->functions.count - 1];
    }
    probes_add(&function->probes, builtin, suite->seed, arena);
  }
  for (const Route *route = failure_routes; route->name; route++)
    if (text_is_selected(route->name, patterns))
      LIST_PUSH(arena, suite->functions, (Function){route->name, .is_api = true, .route = route});
  if (text_is_selected(EMPTY_LOCAL_CHECK, patterns))
    LIST_PUSH(arena, suite->functions, (Function){EMPTY_LOCAL_CHECK, .is_api = true});
  for (size_t i = 0; i < patterns.count; i++)
    if (!find_function(suite, (Strings){&patterns.items[i], 1, 1}))
      return error_set(error, "no function is named %s; --list shows the names", patterns.items[i]);
  return true;
}

bool suite_is_over(const Suite *suite) {
  return (suite->intake.cancel && *suite->intake.cancel) || process_clock() > suite->deadline;
}

static size_t part_count(const Function *function) {
  return function->is_api ? 1 : function->probes.count;
}

static void add_hits(KernelRecord *record, const char *finding, uint64_t count, Arena *arena) {
  for (uint64_t i = 0; finding && i < count; i++)
    record_add_hit(record, finding, arena);
}

static void add_scores(KernelRecord *record, Tally *tally, const Score *scores, Arena *arena) {
  uint64_t elements[SHARPNESS_COUNT] = {0};
  for (Family family = 0; family < FAMILY_COUNT; family++) {
    const Score *score = &scores[family];
    tally->compared += score->cases + score->built;
    tally_skip(tally, score->skip_reason, score->skipped, arena);
    tally->reason = score->skip_reason ? score->skip_reason : tally->reason;
    for (Sharpness i = 0; i < SHARPNESS_COUNT; i++)
      elements[i] += score->elements[i];
    add_hits(record, score->breakdown_finding, score->breakdowns, arena);
    for (Miss miss = 0; miss < MISS_COUNT; miss++) {
      const Misses *misses = &score->misses[miss];
      add_hits(record, misses->finding, misses->cases, arena);
      tally->unconfirmed += misses->finding ? 0 : misses->cases;
    }
  }
  for (Sharpness i = 0; i < SHARPNESS_COUNT; i++)
    record->elements[i] = size_max(record->elements[i], elements[i]);
}

static KernelRecord new_record(const Suite *suite, const Function *function, Arena *arena) {
  const Targets *targets = suite->intake.targets;
  KernelRecord record = {.file = arena_printf(arena, "conform/%s.cl", function->name),
                         .name = function->name,
                         .stream = arena_printf(arena, "conform %" PRIu64, suite->seed),
                         .tallies = ARENA_ARRAY(arena, Tally, targets->count),
                         .tally_count = targets->count};
  for (size_t i = 0; i < targets->count; i++)
    record.tallies[i].target = &targets->items[i];
  return record;
}

// The store counts what a compile-only target built in the record of the file as a whole.
static void save_builds(const Suite *suite, const Function *function, KernelRecord *record,
                        Arena *arena) {
  KernelRecord file = new_record(suite, function, arena);
  file.name = "";
  for (size_t i = 0; i < record->tally_count; i++)
    if (!record->tallies[i].target->runs_kernels) {
      file.tallies[i] = record->tallies[i];
      record->tallies[i] =
          (Tally){.target = file.tallies[i].target, .reason = "the target only compiles"};
    }
  store_save(suite->intake.store, &file);
}

// A function that the end of the run cut short does not replace a record that shows as much.
static void save_record(const Suite *suite, const Function *function, const uint64_t *rounds,
                        Arena *arena) {
  const Targets *targets = suite->intake.targets;
  KernelRecord record = new_record(suite, function, arena);
  for (size_t i = 0; i < targets->count; i++)
    add_scores(&record, &record.tallies[i], function->scores[i], arena);
  for (size_t i = 0; i < part_count(function); i++)
    record.compared += rounds[i];
  KernelRecord earlier = new_record(suite, function, arena);
  store_load(suite->intake.store, &earlier, arena);
  if (suite_is_over(suite) && record.compared <= earlier.compared &&
      record.hits.count <= earlier.hits.count)
    return;
  save_builds(suite, function, &record, arena);
  record.generated = record.compared;
  record.shapes = record.compared > 0;
  if (!record.compared) {
    record.status = KERNEL_NO_TARGET;
    record.reason = record.tallies[0].reason;
  } else if (record.elements[SHARPNESS_EXACT] + record.elements[SHARPNESS_BOUNDED]) {
    record.status = KERNEL_CHECKED;
  } else {
    record.status = KERNEL_VACUOUS;
    record.reason = "the specification puts no narrow bound on its results";
  }
  store_save(suite->intake.store, &record);
}

// About what a function's usual rounds cost: building matters most, and conversions build quickly.
static double weight_of(const Function *function) {
  return sqrt((double)part_count(function));
}

// The next function, with its share of the time that is left. NULL when there is none to run.
static Function *take_function(Run *run, double *seconds) {
  size_t count = run->suite->functions.count;
  double left = run->suite->deadline - process_clock(), weight = 0;
  Function *function = NULL;
  pthread_mutex_lock(&run->mutex);
  for (size_t i = run->next; i < count; i++)
    weight += weight_of(run->order[i]);
  if (run->next < count && !run->failed && !suite_is_over(run->suite)) {
    function = run->order[run->next++];
    *seconds = run->deepens ? 0.9 * left * fmin(1, run->jobs * weight_of(function) / weight) : 0;
  }
  pthread_mutex_unlock(&run->mutex);
  return function;
}

static void finish_function(Run *run, const Function *function, const Error *failure) {
  pthread_mutex_lock(&run->mutex);
  if (failure && !run->failed) {
    run->failed = true;
    *run->error = *failure;
  }
  run->done++;
  run->suite->progress(function, run->done, run->suite->functions.count);
  pthread_mutex_unlock(&run->mutex);
}

static void *work(void *argument) {
  Run *run = argument;
  const Suite *suite = run->suite;
  const Targets *targets = suite->intake.targets;
  Arena arena = {0};
  Runner **runners = ARENA_ARRAY(&arena, Runner *, targets->count);
  for (size_t i = 0; i < targets->count; i++)
    runners[i] =
        runner_create(&targets->items[i],
                      &(RunnerOptions){.patience = RUNNER_HASTY, .cancel = suite->intake.cancel});
  double seconds;
  for (Function *function; (function = take_function(run, &seconds));) {
    uint64_t *rounds = ARENA_ARRAY(&arena, uint64_t, part_count(function));
    double end = process_clock() + seconds;
    Error error;
    bool sound = true;
    for (size_t i = 0; i < targets->count && sound; i++) {
      double now = process_clock();
      sound = (function->is_api ? examine_api : examine_function)(
          &(Examination){suite, function, i, runners[i], &run->intake_mutexes[i],
                         now + (end - now) / (double)(targets->count - i), rounds},
          &error);
    }
    save_record(suite, function, rounds, &arena);
    sound = sound && store_commit(suite->intake.store, &error);
    finish_function(run, function, sound ? NULL : &error);
  }
  for (size_t i = 0; i < targets->count; i++) {
    const char *trouble = runner_error(runners[i], &arena);
    if (trouble)
      store_set_target_error(suite->intake.store, &targets->items[i], trouble);
    runner_free(runners[i]);
  }
  arena_free(&arena);
  return NULL;
}

static bool find_modes(Suite *suite, Arena *arena, Error *error) {
  const Targets *targets = suite->intake.targets;
  FloatMode *modes = ARENA_ARRAY(arena, FloatMode, targets->count);
  for (size_t i = 0; i < targets->count; i++) {
    BuildOptions options;
    if (!options_parse(targets->items[i].options, &targets->items[i].profile, arena, &options,
                       error))
      return false;
    modes[i] = options.mode;
  }
  suite->modes = modes;
  return true;
}

// The functions that no earlier run in this OUT has reached go first. Each gets a record, so that
// the summary lists it whether or not this run reaches it.
static Function **order_functions(const Suite *suite, Arena *arena) {
  size_t count = suite->functions.count, first = 0, last = count;
  Function **order = ARENA_ARRAY(arena, Function *, count);
  for (size_t i = 0; i < count; i++) {
    KernelRecord record = new_record(suite, &suite->functions.items[i], arena);
    store_load(suite->intake.store, &record, arena);
    store_save(suite->intake.store, &record);
    order[record.status == KERNEL_NOT_REACHED ? first++ : --last] = &suite->functions.items[i];
  }
  return order;
}

bool suite_run(Suite *suite, unsigned jobs, double seconds, Arena *arena, Error *error) {
  size_t count = suite->functions.count, target_count = suite->intake.targets->count;
  if (!find_modes(suite, arena, error))
    return false;
  suite->deadline = seconds > 0 ? process_clock() + seconds : INFINITY;
  Run run = {.suite = suite,
             .jobs = jobs < count ? jobs : (unsigned)count,
             .deepens = seconds > 0,
             .order = order_functions(suite, arena),
             .intake_mutexes = ARENA_ARRAY(arena, pthread_mutex_t, target_count),
             .mutex = PTHREAD_MUTEX_INITIALIZER,
             .error = error};
  for (size_t i = 0; i < target_count; i++)
    pthread_mutex_init(&run.intake_mutexes[i], NULL);
  for (size_t i = 0; i < count; i++) {
    Function *function = &suite->functions.items[i];
    function->scores = arena_alloc(arena, target_count * sizeof *function->scores);
  }
  parallel_for_each(&run, run.jobs, 0, work);
  return !run.failed && store_finish(suite->intake.store, error);
}

void suite_free(Suite *suite) {
  for (size_t i = 0; i < suite->functions.count; i++)
    arena_free(&suite->functions.items[i].arena);
}
