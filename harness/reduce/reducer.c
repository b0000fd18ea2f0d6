// Drives a reduction: asks the cuts for smaller versions, and keeps those that still fail. For
// speed, proposals are checked several at a time in warm workers. After each stage the result is
// confirmed in a fresh worker and by the witnesses, and saved. If it does not hold, the stage is
// done again with both of those checks on every step.
#include "harness/reduce/reducer.h"

#include "harness/finding/trust.h"
#include "harness/judge/describe.h"
#include "harness/reduce/cuts.h"
#include "harness/reduce/cvise.h"
#include "harness/reduce/witnesses.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/map.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"

#include <math.h>
#include <xxhash.h>

// Without a time limit, C-Vise gets what is left of the first, and at least the second.
static const double USUAL_SECONDS = 80, LEAST_CVISE_SECONDS = 15;
static const double PROGRESS_SECONDS = 1;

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
  Map failed; // The proposals that did not hold, by key_of().
  uint64_t accepted;

  Finding finding; // As it will be saved.
  Witnesses witnesses;
  Symptom symptom;
  uint64_t step_budget;
  unsigned attempts;
  unsigned caveats, extensions; // Those of the original. A smaller version may have no others.
  bool is_strict;
  double deadline;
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

static bool fails(const Reducer *reducer, Runner *runner, Version *version, Reruns reruns) {
  Attempt *attempt = &version->attempt;
  reruns.guards = reducer->witnesses.reruns.guards;
  return judge_recurrence(runner, &attempt->test, reducer->symptom, reruns, &attempt->arena,
                          &attempt->observation) == RECURS_ALIKE;
}

static bool fails_afresh(const Reducer *reducer, Version *version, unsigned runs) {
  Runner *runner = runner_create(reducer->options->target, NULL);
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

static bool is_confirmed(Reducer *reducer, Version *version) {
  return fails_afresh(reducer, version, reducer->attempts) &&
         witnesses_pass(&reducer->witnesses, &version->attempt.test);
}

static void *check(void *context) {
  Checker *checker = context;
  Reducer *reducer = checker->reducer;
  checker->was_run = is_defined(reducer, checker->runner, checker->version);
  checker->holds =
      checker->was_run &&
      (reducer->is_strict ? is_confirmed(reducer, checker->version)
                          : fails(reducer, checker->runner, checker->version, (Reruns){.runs = 1}));
  return NULL;
}

static void study_best(Reducer *reducer) {
  Version *best = reducer->best;
  reducer->syntax = syntax_parse(best->test.source.text, &best->arena);
  reducer->source_weight = weigh_source(best->test.source.text);
  reducer->case_weight = weigh_cases(&best->test);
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
                                  weigh_cases(proposal)) |
         1;
}

static bool should_stop(void *context) {
  const Reducer *reducer = context;
  return *reducer->options->cancel || process_clock() > reducer->deadline;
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
  static Cut *const cuts[] = {cut_history, cut_range, cut_buffers, cut_values};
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
  static Cut *const cuts[] = {cut_control, cut_expressions, cut_variables, cut_parameters};
  for (size_t i = 0; i < COUNT_OF(cuts); i++)
    apply(reducer, cuts[i], 0, 0);
}

// C-Vise may pass through versions that are larger than our best.
static bool is_interesting(void *context, const char *text) {
  Reducer *reducer = context;
  Checker *checker = reducer->checkers;
  TestCase *proposal = &checker->version->test;
  version_set(checker->version, &reducer->best->test);
  Syntax syntax = syntax_parse(text, &checker->version->arena);
  cut_layout(&(CutInput){.syntax = &syntax}, 0, &checker->version->arena, proposal);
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
    cvise_run(reducer->best->test.source.text, &client, &reducer->reduction->cvise);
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
  reducer->reduction->changed = finding->reduced = true;
  return finding_write(reducer->options->folder, finding, prepared_signature(&attempt->test),
                       expectation, error);
}

static bool confirm_best(Reducer *reducer) {
  Checker *checker = reducer->checkers;
  Version *version = checker->version;
  version_set(version, &reducer->best->test);
  version->attempt.test.oracle.trace_stores = true;
  bool holds = is_defined(reducer, checker->runner, version) && is_confirmed(reducer, version);
  version->attempt.test.oracle.trace_stores = false;
  if (holds) {
    checker->version = reducer->saved;
    reducer->saved = version;
  }
  return holds;
}

static bool run_stage(Reducer *reducer, const char *name, void (*stage)(Reducer *), Error *error) {
  reducer->stage = name;
  for (uint64_t before = reducer->accepted;; reducer->is_strict = true) {
    stage(reducer);
    if (reducer->accepted == before)
      return true;
    if (confirm_best(reducer))
      return save(reducer, error);
    version_set(reducer->best, &reducer->saved->test);
    reducer->accepted = before;
    reducer->failed = (Map){0};
    if (!is_defined(reducer, reducer->checkers->runner, reducer->best))
      return error_set(error, "%s", reducer->best->attempt.observation.summary);
    study_best(reducer);
    if (reducer->is_strict)
      return true;
  }
}

// What a report says of other targets and switches, and how often it fails, must be about this
// version.
static bool finish(Reducer *reducer, Error *error) {
  enum { RUNS = 3 };
  const atomic_bool *cancel = reducer->options->cancel;
  Finding *finding = &reducer->finding;
  if (!*cancel)
    finding->trials = witnesses_repeat_trials(&reducer->witnesses, &reducer->saved->attempt.test,
                                              &reducer->arena);
  for (Checker *checker = reducer->checkers; finding->attempts < RUNS && !*cancel;
       finding->attempts++) {
    version_set(checker->version, &reducer->saved->test);
    finding->reproductions += is_defined(reducer, checker->runner, checker->version) &&
                              fails_afresh(reducer, checker->version, 1);
  }
  return save(reducer, error);
}

static bool run_stages(Reducer *reducer, double start, Error *error) {
  const ReduceOptions *options = reducer->options;
  for (bool may_ask = !options->without_cvise;;) {
    uint64_t before = reducer->accepted;
    if (!run_stage(reducer, "case", shrink_case, error) ||
        !run_stage(reducer, "statements", shrink_statements, error) ||
        !run_stage(reducer, "expressions", shrink_expressions, error))
      return false;
    if (reducer->accepted == before && may_ask) {
      double deadline = reducer->deadline;
      if (options->seconds == 0)
        reducer->deadline = fmax(start + USUAL_SECONDS, process_clock() + LEAST_CVISE_SECONDS);
      if (!run_stage(reducer, "C-Vise", shrink_with_cvise, error))
        return false;
      reducer->deadline = deadline;
      may_ask = false;
    }
    if (reducer->accepted == before)
      break;
  }
  // A finding that could not be made smaller is marked as reduced too.
  bool is_unmarked = !reduce_is_finished(options->finding) && !*options->cancel;
  return !(reducer->accepted || (is_unmarked && confirm_best(reducer))) || finish(reducer, error);
}

// An interrupted reduction saves no trials, but the original has them.
static void recall_trials(Reducer *reducer) {
  const ReduceOptions *options = reducer->options;
  Finding original;
  Error ignored;
  if (!finding_read(path_join(&reducer->arena, options->folder, FINDING_ORIGINAL),
                    &options->finding->test.source.limits, &reducer->arena, &original, &ignored))
    original = *options->finding;
  reducer->witnesses = (Witnesses){trust_trials(original.trials, options->target, &reducer->arena),
                                   options->finding->kind, options->locator, .reruns.runs = 1};
  reducer->attempts = original.reproductions < original.attempts ? 5 : 1;
}

// Sees the finding fail as it is, and learns how.
static bool take_baseline(Reducer *reducer, Error *error) {
  Version *best = reducer->best;
  Attempt *attempt = &best->attempt;
  const PreparedTest *test = &attempt->test;
  version_set(best, &reducer->finding.test);
  attempt->wants_trace = true;
  bool does_fail = attempt_prepare(attempt, reducer->checkers->runner, &best->test);
  if (does_fail && !fails_afresh(reducer, best, reducer->attempts)) {
    reducer->witnesses.reruns.guards = GUARDS_ALWAYS;
    does_fail = fails_afresh(reducer, best, reducer->attempts);
  }
  if (!does_fail)
    return error_set(error, "it does not fail on %s as it did: %s",
                     reducer->options->target->about.id,
                     attempt->observation.result == OBSERVED_PASS
                         ? "it passes"
                         : describe_observation(test, &attempt->observation, &attempt->arena));
  reducer->symptom = symptom_of(test, &attempt->observation, &reducer->arena);
  reducer->extensions = compilation_extensions(&test->compilation);
  if (test->kernel) {
    reducer->caveats = prepared_expectation(test)->caveats;
    // An endless loop shows quickly. The budget counts a lone work-item's step as 32.
    reducer->step_budget = 64 * prepared_expectation(test)->steps + 10000000;
  }
  witnesses_choose(&reducer->witnesses, test);
  best->test.options = arena_printf(&reducer->arena, "%s", test->compilation.options);
  reducer->finding.trials = (Trials){0};
  reducer->finding.attempts = reducer->finding.reproductions = 1;
  version_set(reducer->saved, &best->test);
  study_best(reducer);
  return true;
}

bool reduce_finding(const ReduceOptions *options, Reduction *reduction, Error *error) {
  double start = process_clock();
  *reduction = (Reduction){0};
  Reducer reducer = {options,
                     reduction,
                     .finding = *options->finding,
                     .symptom.kind = options->finding->kind,
                     .stage = "start",
                     .deadline = options->seconds > 0 ? start + options->seconds : INFINITY};
  Version *versions = ARENA_ARRAY(&reducer.arena, Version, options->jobs + 2);
  reducer.best = &versions[options->jobs];
  reducer.saved = &versions[options->jobs + 1];
  reducer.checkers = ARENA_ARRAY(&reducer.arena, Checker, options->jobs);
  recall_trials(&reducer);
  // An interrupt lets a check finish, since the last confirmation needs the same workers.
  RunnerOptions waiting = {.patience = failure_is_hang(options->finding->kind) ? RUNNER_HASTY : 1};
  for (size_t i = 0; i < options->jobs; i++)
    reducer.checkers[i] =
        (Checker){&reducer, runner_create(options->target, &waiting), .version = &versions[i]};
  reduction->cannot_start = !take_baseline(&reducer, error);
  bool ok = !reduction->cannot_start && run_stages(&reducer, start, error);
  for (size_t i = 0; i < options->jobs; i++)
    runner_free(reducer.checkers[i].runner);
  runner_pool_free(&reducer.witnesses.pool);
  for (size_t i = 0; i < options->jobs + 2; i++)
    version_free(&versions[i]);
  arena_free(&reducer.arena);
  return ok;
}
