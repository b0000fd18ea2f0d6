// Drives a reduction: asks the cuts for smaller versions, and keeps those that still fail. For
// speed, proposals are checked several at a time in warm workers. After each stage the result is
// confirmed in a fresh worker and by the witnesses, and saved. If it does not hold, the stage is
// done again, with the check that it failed made on every step.
#include "harness/reduce/reducer.h"

#include "harness/finding/features.h"
#include "harness/judge/describe.h"
#include "harness/reduce/cuts.h"
#include "harness/reduce/cvise.h"
#include "harness/reduce/witnesses.h"
#include "oracles/support/base/deadline.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/map.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/formats/module_file.h"

#include <math.h>
#include <xxhash.h>

// Without a time limit, C-Vise gets what is left of the first, and at least the second.
static const double USUAL_SECONDS = 80, LEAST_CVISE_SECONDS = 15;
static const double PROGRESS_SECONDS = 1;
enum { FLAKY_RUNS = 5 };

// A test with its own source and cases, and what became of it.
typedef struct {
  TestCase test;
  Attempt attempt;
  Arena arena;
} Version;

typedef struct Reducer Reducer;

// Checks one proposal at a time.
typedef struct {
  Reducer *reducer;
  Runner *runner;
  Version *version;
  size_t number;
  bool was_run, holds;
} Checker;

struct Reducer {
  const ReduceOptions *options;
  Reduction *reduction;
  Arena arena;
  Checker *checkers;
  Version *best, *saved;
  Syntax syntax; // Of the best.
  uint64_t source_weight, case_weight;
  size_t feature_uses; // Of the best, if it matters.
  bool must_lose_feature;
  Map failed; // The proposals that did not hold, by key_of().
  uint64_t accepted;

  Finding finding; // As it will be saved.
  Witnesses witnesses;
  Symptom symptom;
  uint64_t step_budget;
  unsigned attempts;            // Runs in which a version must fail once.
  unsigned caveats, extensions; // Those of the original. A smaller version may have no others.
  Ground ground;
  Wrongness wrongness;
  Trials earlier_trials;
  bool needs_fresh_workers, is_enough, is_stuck;
  double deadline; // For cutting. Confirming and saving get what is left until
  Deadline end;    // this, which cancels the workers.
  const char *stage;
  double progress_due;
};

static void version_set(Version *version, const TestCase *test) {
  Arena *arena = &version->arena;
  arena_reset(arena);
  TestCase *own = &version->test;
  *own = *test;
  own->source.text = arena_string(arena, test->source.text, test->source.size);
  own->input = test->input ? case_copy(test->input, arena) : NULL;
  Case *history = ARENA_ARRAY(arena, Case, test->history_count);
  for (size_t i = 0; i < test->history_count; i++)
    history[i] = *case_copy(&test->history[i], arena);
  own->history = history;
}

static void version_free(Version *version) {
  attempt_free(&version->attempt);
  arena_free(&version->arena);
}

// A slight error of a float must stay one, and a plain failure must not become a doubtful one.
static bool fails(const Reducer *reducer, Runner *runner, Version *version, Reruns reruns) {
  Attempt *attempt = &version->attempt;
  const Observation *seen = &attempt->observation;
  reruns.guards = reducer->witnesses.reruns.guards;
  if (judge_recurrence(runner, &attempt->test, reducer->symptom, reruns, &attempt->arena,
                       &attempt->observation) != RECURS_ALIKE)
    return false;
  bool is_slight =
      reducer->wrongness == VALUE_IS_INACCURATE || reducer->wrongness == VALUE_HAS_OTHER_ZERO;
  return (!is_slight ||
          gravity_wrongness(seen->mismatches, seen->mismatch_count) == reducer->wrongness) &&
         gravity_ground(&attempt->test, seen) <= reducer->ground;
}

static bool fails_afresh(const Reducer *reducer, Version *version, unsigned runs) {
  Runner *runner =
      runner_create(reducer->options->target, &(RunnerOptions){.cancel = &reducer->end.has_passed});
  bool does = fails(reducer, runner, version, (Reruns){runs, .restarts = true});
  runner_free(runner);
  return does;
}

static bool is_defined(const Reducer *reducer, Runner *runner, Version *version) {
  Attempt *attempt = &version->attempt;
  const PreparedTest *test = &attempt->test;
  attempt->wants_trace = true;
  attempt->test.oracle.step_budget = reducer->step_budget;
  return attempt_prepare(attempt, runner, &version->test) &&
         !strcmp(test->compilation.options, version->test.options) &&
         !(compilation_extensions(&test->compilation) & ~reducer->extensions) &&
         !(test->kernel && prepared_expectation(test)->caveats & ~reducer->caveats);
}

static void *check(void *context) {
  Checker *checker = context;
  Reducer *reducer = checker->reducer;
  checker->was_run = is_defined(reducer, checker->runner, checker->version);
  checker->holds =
      checker->was_run &&
      fails(reducer, checker->runner, checker->version, (Reruns){.runs = reducer->attempts}) &&
      witnesses_watched_agree(&reducer->witnesses, &checker->version->attempt.test) &&
      (!reducer->needs_fresh_workers || fails_afresh(reducer, checker->version, reducer->attempts));
  return NULL;
}

static void study_best(Reducer *reducer) {
  Version *best = reducer->best;
  reducer->syntax = syntax_parse(source_is_module(&best->test.source) ? "" : best->test.source.text,
                                 &best->arena);
  reducer->source_weight = weigh_source(best->test.source.text);
  reducer->case_weight = weigh_cases(&best->test);
  if (reducer->options->is_coarse)
    reducer->feature_uses = features_count_uses(&best->test, &best->arena);

  if (reducer->options->progress && process_clock() >= reducer->progress_due) {
    reducer->options->progress(reducer->stage, &best->test, reducer->reduction->checks);
    reducer->progress_due = process_clock() + PROGRESS_SECONDS;
  }
}

static void accept(Reducer *reducer, Checker *checker) {
  Version *former = reducer->best;
  reducer->best = checker->version;
  checker->version = former;
  reducer->accepted++;
  study_best(reducer);
}

static bool is_lighter(const Reducer *reducer, const TestCase *proposal) {
  uint64_t source = weigh_source(proposal->source.text), cases = weigh_cases(proposal);
  return source <= reducer->source_weight && cases <= reducer->case_weight &&
         source + cases < reducer->source_weight + reducer->case_weight;
}

static uint64_t key_of(const TestCase *proposal) {
  return XXH3_64bits_withSeed(proposal->source.text, proposal->source.size,
                              (proposal->input ? case_hash(proposal->input) : 0) +
                                  weigh_cases(proposal) +
                                  XXH3_64bits(&proposal->itinerary, sizeof(Itinerary))) |
         1;
}

static bool should_stop(void *context) {
  const Reducer *reducer = context;
  return *reducer->options->cancel || reducer->is_enough || process_clock() > reducer->deadline;
}

static void check_proposals(Reducer *reducer, size_t count) {
  parallel_for_each(reducer->checkers, count, sizeof(Checker), check);
  for (size_t i = 0; i < count; i++)
    reducer->reduction->checks += reducer->checkers[i].was_run;
}

static void apply(Reducer *reducer, Cut *cut, unsigned depth, size_t run) {
  size_t number = 0;
  for (bool has_more = true; has_more && !should_stop(reducer);) {
    CutInput best = {&reducer->best->test, &reducer->syntax, &reducer->best->attempt, depth, run};
    size_t count = 0;
    while (has_more && count < reducer->options->jobs) {
      Checker *checker = &reducer->checkers[count];
      TestCase *proposal = &checker->version->test;
      version_set(checker->version, best.test);
      has_more = cut(&best, checker->number = number++, &checker->version->arena, proposal);
      count += has_more && is_lighter(reducer, proposal) &&
               source_is_module(&proposal->source) == source_is_module(&best.test->source) &&
               (!reducer->must_lose_feature ||
                features_count_uses(proposal, &checker->version->arena) < reducer->feature_uses) &&
               !map_at(&reducer->failed, key_of(proposal), &reducer->arena)->number++;
    }
    check_proposals(reducer, count);
    // Only failures are remembered: one that holds but comes second may be proposed again.
    Checker *winner = NULL;
    for (size_t i = count; i--;) {
      if (reducer->checkers[i].holds) {
        winner = &reducer->checkers[i];
        map_at(&reducer->failed, key_of(&winner->version->test), &reducer->arena)->number = 0;
      }
    }
    if (winner) {
      accept(reducer, winner);
      number = winner->number;
      has_more = true;
    }
  }
}

static void shrink_case(Reducer *reducer) {
  apply(reducer, cut_unnamed, 0, 0); // It makes every later check cheaper.
  static Cut *const cuts[] = {cut_history, cut_itinerary, cut_range,
                              cut_offsets, cut_buffers,   cut_values};
  for (size_t i = 0; i < COUNT_OF(cuts); i++)
    apply(reducer, cuts[i], 0, 0);
}

// From the outermost blocks in, and in each from long runs to single statements.
static void shrink_statements(Reducer *reducer) {
  apply(reducer, cut_layout, 0, 0);
  apply(reducer, cut_directives, 0, 0);
  apply(reducer, cut_unreached, 0, 0);
  for (unsigned depth = 0;; depth++) {
    size_t longest = 0, run = 1;
    for (size_t i = 0; i < reducer->syntax.statements.count; i++) {
      const Statement *block = reducer->syntax.statements.items[i];
      if (block->kind == STATEMENT_BLOCK && block->depth == depth &&
          block->children.count > longest)
        longest = block->children.count;
    }
    if (!longest)
      return;
    while (2 * run < longest)
      run *= 2;
    for (; run; run /= 2)
      apply(reducer, cut_statements, depth, run);
  }
}

static void shrink_expressions(Reducer *reducer) {
  static Cut *const cuts[] = {cut_tables, cut_control, cut_expressions, cut_variables,
                              cut_parameters};
  for (size_t i = 0; i < COUNT_OF(cuts); i++)
    apply(reducer, cuts[i], 0, 0);
}

static void shrink_outline(Reducer *reducer) {
  apply(reducer, cut_unnamed, 0, 0);
  apply(reducer, cut_history, 0, 0);
  apply(reducer, cut_itinerary, 0, 0);
  apply(reducer, cut_range, 0, 0);

  shrink_statements(reducer);
}

static void shrink_features(Reducer *reducer) {
  static Cut *const cuts[] = {cut_control, cut_expressions, cut_variables, cut_parameters};
  reducer->must_lose_feature = true;
  for (size_t i = 0; i < COUNT_OF(cuts); i++)
    apply(reducer, cuts[i], 0, 0);
  reducer->must_lose_feature = false;
}

// C-Vise may pass through versions that are larger than our best.
static bool is_interesting(void *context, const char *bytes, size_t size) {
  Reducer *reducer = context;
  Checker *checker = reducer->checkers;
  TestCase *proposal = &checker->version->test;
  version_set(checker->version, &reducer->best->test);
  Arena *arena = &checker->version->arena;
  if (source_is_module(&proposal->source)) {
    Module module = module_of_source(&proposal->source, arena);
    module.words = arena_copy(arena, bytes, size);
    module.count = size / sizeof *module.words;
    if (!module_to_source(proposal->source.path, module,
                          &(SourceOptions){.limits = proposal->source.limits}, arena,
                          &proposal->source, &(Error){0}))
      return false;
  } else {
    Syntax syntax = syntax_parse(bytes, arena);
    cut_layout(&(CutInput){.syntax = &syntax}, 0, arena, proposal);
  }
  if (!strcmp(proposal->source.text, reducer->best->test.source.text))
    return true;
  check_proposals(reducer, 1);
  if (checker->holds && is_lighter(reducer, proposal))
    accept(reducer, checker);
  return checker->holds;
}

static void shrink_with_cvise(Reducer *reducer) {
  CviseClient client = {reducer, is_interesting, should_stop};
  if (!should_stop(reducer))
    cvise_run(&reducer->best->test.source, &client, &reducer->reduction->cvise);
}

// Writes the last confirmed version, with what it showed.
static bool save(Reducer *reducer, Error *error) {
  Finding *finding = &reducer->finding;
  Attempt *attempt = &reducer->saved->attempt;
  const Observation *seen = &attempt->observation;
  const Expectation *expectation = prepared_expectation(&attempt->test);
  finding_describe(finding, &attempt->test, seen, &attempt->arena);
  finding->store = (Position){0};
  for (size_t i = 0; expectation && seen->mismatch_count && i < expectation->output_count; i++) {
    const Output *output = &expectation->outputs[i];
    if (output->argument == seen->argument && output->stores &&
        output->stores[seen->mismatches->offset])
      finding->store = *output->stores[seen->mismatches->offset];
  }
  // What was learnt from inside the driver was about a larger test.
  if (reducer->accepted) {
    reducer->reduction->changed = true;
    finding->is_examined = finding->fails_without_passes = false;
    finding->guilty_pass = "";
    finding->attachments = (Strings){0};
  }
  finding->reduced = true;
  const ReduceOptions *options = reducer->options;
  reducer->is_enough = options->is_enough && options->is_enough(options->context, finding);
  return finding_write(reducer->options->folder, finding, prepared_signature(&attempt->test),
                       expectation, error);
}

static bool confirm_best(Reducer *reducer) {
  Checker *checker = reducer->checkers;
  Version *version = checker->version;
  Trials trials = {0};
  version_set(version, &reducer->best->test);
  version->attempt.test.oracle.trace_stores = true;
  bool still_fails = is_defined(reducer, checker->runner, version) &&
                     fails_afresh(reducer, version, reducer->attempts);
  version->attempt.test.oracle.trace_stores = false;
  reducer->needs_fresh_workers |= !still_fails;
  if (!still_fails ||
      !witnesses_all_agree(&reducer->witnesses, &version->attempt.test, &trials, &reducer->arena) ||
      reducer->end.has_passed)
    return false;
  reducer->finding.trials = trials;
  checker->version = reducer->saved;
  reducer->saved = version;
  return true;
}

static unsigned count_precautions(const Reducer *reducer) {
  unsigned count = reducer->needs_fresh_workers;
  for (size_t i = 0; i < reducer->witnesses.count; i++)
    count += reducer->witnesses.items[i].is_watched;
  return count;
}

static bool run_stage(Reducer *reducer, const char *name, void (*stage)(Reducer *), Error *error) {
  reducer->stage = name;
  for (uint64_t before = reducer->accepted;;) {
    unsigned precautions = count_precautions(reducer);
    stage(reducer);
    if (reducer->accepted == before)
      return true;
    if (confirm_best(reducer))
      return save(reducer, error);
    version_set(reducer->best, &reducer->saved->test);
    reducer->accepted = before;
    if (!is_defined(reducer, reducer->checkers->runner, reducer->best) && !reducer->end.has_passed)
      return error_set(error, "%s", reducer->best->attempt.observation.summary);
    study_best(reducer);
    // With nothing more to check, the failure is too flaky for this stage.
    if (count_precautions(reducer) == precautions) {
      reducer->is_stuck = true;
      return true;
    }
  }
}

// What a report says of other targets, and how often it fails, must be about this version.
static bool finish(Reducer *reducer, Error *error) {
  enum { RUNS = 3 };
  Finding *finding = &reducer->finding;
  const atomic_bool *is_over = &reducer->end.has_passed;
  witnesses_complete(&reducer->witnesses, reducer->earlier_trials, &reducer->saved->attempt.test,
                     &finding->trials, &reducer->arena);
  for (Checker *checker = reducer->checkers; finding->attempts < RUNS && !*is_over;) {
    version_set(checker->version, &reducer->saved->test);
    bool does_fail = is_defined(reducer, checker->runner, checker->version) &&
                     fails_afresh(reducer, checker->version, 1);
    finding->attempts += does_fail || !*is_over;
    finding->reproductions += does_fail;
  }
  finding->is_coarsely_reduced = finding->is_fully_reduced = true;

  return save(reducer, error);
}

static bool run_builtin_stages(Reducer *reducer, Error *error) {
  uint64_t before;
  do {
    before = reducer->accepted;
    reducer->is_stuck = false;
    if (reducer->options->is_coarse
            ? !run_stage(reducer, "statements", shrink_outline, error) ||
                  !run_stage(reducer, "features", shrink_features, error)
            : !run_stage(reducer, "case", shrink_case, error) ||
                  !run_stage(reducer, "statements", shrink_statements, error) ||
                  !run_stage(reducer, "expressions", shrink_expressions, error))
      return false;
  } while (reducer->accepted != before);
  reducer->reduction->is_finished = !should_stop(reducer) && !reducer->is_stuck;
  return true;
}

static bool run_stages(Reducer *reducer, double start, Error *error) {
  const ReduceOptions *options = reducer->options;
  if (!run_builtin_stages(reducer, error))
    return false;
  // The built-in pass cuts only the case of a module.
  bool is_module = source_is_module(&reducer->best->test.source);
  if (reducer->reduction->is_finished && (!options->without_cvise || is_module)) {
    double deadline = reducer->deadline;
    uint64_t before = reducer->accepted;
    // The built-in pass needs a little time to go over what C-Vise leaves.
    reducer->deadline = options->seconds > 0
                            ? deadline - (deadline - process_clock()) / 4
                            : fmax(start + USUAL_SECONDS, process_clock() + LEAST_CVISE_SECONDS);
    bool ok = run_stage(reducer, is_module ? "spirv-reduce" : "C-Vise", shrink_with_cvise, error);
    reducer->deadline = deadline;
    if (!ok || (reducer->accepted != before && !run_builtin_stages(reducer, error)))
      return false;
  }
  if (!reducer->reduction->is_finished ||
      (!reducer->accepted && options->finding->is_fully_reduced))
    return true;
  // A finding that could not be made smaller is marked as finished too.
  reducer->reduction->is_finished = reducer->accepted || confirm_best(reducer);
  reducer->finding.is_coarsely_reduced |= reducer->reduction->is_finished;
  return !reducer->reduction->is_finished || (options->is_coarse ? save : finish)(reducer, error);
}

// A reduction that was cut short keeps only its witnesses' trials, but the original has them all.
static void recall_original(Reducer *reducer) {
  const Finding *now = reducer->options->finding;
  Finding original;
  if (!finding_read(path_join(&reducer->arena, reducer->options->folder, FINDING_ORIGINAL),
                    &now->test.source.limits, &reducer->arena, &original, &(Error){0}))
    original = *now;
  for (size_t i = 0; i < now->trials.count + original.trials.count; i++) {
    const Trial *trial = i < now->trials.count ? &now->trials.items[i]
                                               : &original.trials.items[i - now->trials.count];
    if (!trials_find(reducer->earlier_trials, *trial->change ? trial->change : trial->target))
      LIST_PUSH(&reducer->arena, reducer->earlier_trials, *trial);
  }
  reducer->attempts = original.reproductions < original.attempts ? FLAKY_RUNS : 1;
}

// Sees the finding fail as it is, and learns how.
static bool take_baseline(Reducer *reducer, Error *error) {
  Version *best = reducer->best;
  Attempt *attempt = &best->attempt;
  const PreparedTest *test = &attempt->test;
  const Observation *seen = &attempt->observation;
  version_set(best, &reducer->finding.test);
  attempt->wants_trace = true;
  bool does_fail = attempt_prepare(attempt, reducer->checkers->runner, &best->test);
  if (does_fail && !fails_afresh(reducer, best, reducer->attempts)) {
    reducer->witnesses.reruns.guards = GUARDS_ALWAYS;
    does_fail = fails_afresh(reducer, best, reducer->attempts);
  }
  if (!does_fail)
    return error_set(
        error, "it does not fail on %s as it did: %s", reducer->options->target->about.id,
        seen->result == OBSERVED_PASS ? "it passes"
                                      : describe_observation(test, seen, &attempt->arena));
  reducer->symptom = symptom_of(test, seen, &reducer->arena);
  reducer->ground = gravity_ground(test, seen);
  reducer->wrongness = gravity_wrongness(seen->mismatches, seen->mismatch_count);
  reducer->extensions = compilation_extensions(&test->compilation);
  if (test->kernel) {
    reducer->caveats = prepared_expectation(test)->caveats;
    // An endless loop shows quickly. The budget counts a lone work-item's step as 32.
    reducer->step_budget = 64 * prepared_expectation(test)->steps + 10000000;
  }
  witnesses_choose(&reducer->witnesses, reducer->earlier_trials, reducer->attempts > 1, test,
                   &reducer->arena);
  best->test.options = arena_printf(&reducer->arena, "%s", test->compilation.options);
  reducer->finding.attempts = reducer->finding.reproductions = 1;
  reducer->finding.is_fully_reduced = false;
  version_set(reducer->saved, &best->test);
  study_best(reducer);
  return true;
}

bool reduce_finding(const ReduceOptions *options, Reduction *reduction, Error *error) {
  double start = process_clock();
  *reduction = (Reduction){0};
  double seconds = options->seconds > 0 ? options->seconds : INFINITY;
  Reducer reducer = {options,
                     reduction,
                     .finding = *options->finding,
                     .symptom.kind = options->finding->kind,
                     .ground = GROUND_UNCLEAR,
                     .stage = "start"};
  deadline_start(&reducer.end, seconds, NULL);
  reducer.witnesses = (Witnesses){options->finding->kind,
                                  options->locator,
                                  {.runs = 1},
                                  .pool.cancel = &reducer.end.has_passed};
  Version *versions = ARENA_ARRAY(&reducer.arena, Version, options->jobs + 2);
  reducer.best = &versions[options->jobs];
  reducer.saved = &versions[options->jobs + 1];
  reducer.checkers = ARENA_ARRAY(&reducer.arena, Checker, options->jobs);
  recall_original(&reducer);
  // An interrupt lets a check finish, since the last confirmation needs the same workers.
  RunnerOptions waiting = {.patience = failure_is_hang(options->finding->kind) ? RUNNER_HASTY : 1,
                           .cancel = &reducer.end.has_passed};
  for (size_t i = 0; i < options->jobs; i++)
    reducer.checkers[i] =
        (Checker){&reducer, runner_create(options->target, &waiting), .version = &versions[i]};
  bool ok = take_baseline(&reducer, error);
  // The last confirmation takes about as long as the first has.
  reducer.deadline = start + seconds - fmin(process_clock() - start, seconds / 3);
  reduction->cannot_start = !ok && !reducer.end.has_passed;
  ok = ok ? run_stages(&reducer, start, error) : !reduction->cannot_start;
  deadline_stop(&reducer.end);
  for (size_t i = 0; i < options->jobs; i++)
    runner_free(reducer.checkers[i].runner);
  runner_pool_free(&reducer.witnesses.pool);
  for (size_t i = 0; i < options->jobs + 2; i++)
    version_free(&versions[i]);
  arena_free(&reducer.arena);
  return ok;
}
