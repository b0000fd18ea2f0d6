// Proposals are checked several at a time, in warm workers, for speed. After each stage the result
// is confirmed in a fresh worker, and by the witnesses of panel.h, and then saved.
// If it does not hold, the stage is done again with both of those checks on every step.
#include "harness/reduce/reducer.h"

#include "harness/execute/log.h"
#include "harness/reduce/cuts.h"
#include "harness/reduce/cvise.h"
#include "harness/reduce/panel.h"
#include "harness/run/describe.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <math.h>
#include <pthread.h>
#include <xxhash.h>

// Without a time limit, C-Vise gets what is left of the first, and at least the second.
static const double USUAL_SECONDS = 80, LEAST_CVISE_SECONDS = 15;
static const double PROGRESS_SECONDS = 1;

// A finding with its own source and cases, and what became of it.
typedef struct {
  Finding finding;
  Attempt attempt;
  Arena arena;
} Version;

typedef struct Reducer Reducer;

// Checks one proposal at a time.
typedef struct {
  const Reducer *reducer;
  Runner *runner;
  Version *version;
  size_t number;
  bool was_run, holds;
} Lane;

struct Reducer {
  const ReduceOptions *options;
  Reduction *reduction;
  Arena arena;
  Lane *lanes;
  Version *best, *saved;
  Syntax syntax; // Of the best.
  uint64_t source_weight, case_weight;
  LIST(uint64_t) tried;
  uint64_t accepted;

  Panel panel;
  const char *symptom;
  unsigned caveats, attempts;
  unsigned liberties; // Those that the original takes.
  bool is_strict;
  double deadline;
  const char *stage;
  double progress_due;
};

static void version_set(Version *version, const Finding *finding) {
  Arena *arena = &version->arena;
  arena_reset(arena);
  Finding *own = &version->finding;
  *own = *finding;
  own->source.text = arena_string(arena, finding->source.text, finding->source.size);
  own->input = finding->input ? case_copy(finding->input, arena) : NULL;
  Case *history = ARENA_ARRAY(arena, Case, finding->history_count);
  for (size_t i = 0; i < finding->history_count; i++)
    history[i] = *case_copy(&finding->history[i], arena);
  own->history = history;
}

static void version_free(Version *version) {
  attempt_free(&version->attempt);
  arena_free(&version->arena);
}

// What two failures of one kind must share to count as the same.
static const char *symptom_of(Attempt *attempt) {
  const Observation *seen = &attempt->observation;
  if (seen->kind == FINDING_WRONG_RESULT || seen->kind == FINDING_STRAY_WRITE ||
      finding_is_hang(seen->kind))
    return "";
  // A valid source must stay valid: that a compiler crashes on nonsense is another, lesser bug.
  return log_normalise(arena_printf(&attempt->arena, "%s%s %.*s",
                                    attempt->compilation.program->rejection ? "invalid " : "",
                                    seen->summary, (int)strcspn(seen->frames, "\n"), seen->frames),
                       &attempt->arena);
}

static bool fails_alike(const Reducer *reducer, Runner *runner, Version *version) {
  const Observation *seen = &version->attempt.observation;
  attempt_run(&version->attempt, runner, &version->finding, reducer->panel.guards);
  return seen->result == OBSERVED_FAILURE && seen->kind == version->finding.kind &&
         (!reducer->symptom || !strcmp(symptom_of(&version->attempt), reducer->symptom));
}

static bool fails_afresh(const Reducer *reducer, Version *version, unsigned attempts) {
  Runner *runner = runner_create(reducer->options->target, NULL);
  bool fails = false;
  for (unsigned i = 0; i < attempts && !fails; i++) {
    runner_restart(runner);
    fails = fails_alike(reducer, runner, version);
  }
  runner_free(runner);
  return fails;
}

static bool is_defined(const Reducer *reducer, Runner *runner, Version *version) {
  Attempt *attempt = &version->attempt;
  attempt->oracle.step_budget = reducer->panel.step_budget;
  return attempt_prepare(attempt, runner, &version->finding) &&
         !strcmp(attempt->job.options, version->finding.options) &&
         !(compilation_liberties(&attempt->compilation) & ~reducer->liberties) &&
         !(attempt->expectation && attempt->expectation->caveats & ~reducer->caveats);
}

static void *check(void *context) {
  Lane *lane = context;
  const Reducer *reducer = lane->reducer;
  lane->was_run = is_defined(reducer, lane->runner, lane->version);
  lane->holds = lane->was_run &&
                (reducer->is_strict ? fails_afresh(reducer, lane->version, reducer->attempts) &&
                                          panel_agrees(&reducer->panel, &lane->version->finding)
                                    : fails_alike(reducer, lane->runner, lane->version));
  return NULL;
}

static void study_best(Reducer *reducer) {
  Version *best = reducer->best;
  reducer->syntax = syntax_parse(best->finding.source.text, &best->arena);
  reducer->source_weight = weigh_source(best->finding.source.text);
  reducer->case_weight = weigh_cases(&best->finding);
  if (reducer->options->progress && process_clock() >= reducer->progress_due) {
    reducer->options->progress(reducer->stage, &best->finding, reducer->reduction->checks);
    reducer->progress_due = process_clock() + PROGRESS_SECONDS;
  }
}

static void accept_lane(Reducer *reducer, Lane *lane) {
  Version *former = reducer->best;
  reducer->best = lane->version;
  lane->version = former;
  reducer->accepted++;
  study_best(reducer);
}

static bool is_lighter(const Reducer *reducer, const Finding *proposal) {
  uint64_t source = weigh_source(proposal->source.text), cases = weigh_cases(proposal);
  return source <= reducer->source_weight && cases <= reducer->case_weight &&
         source + cases < reducer->source_weight + reducer->case_weight;
}

static uint64_t key_of(const Finding *proposal) {
  return XXH3_64bits_withSeed(proposal->source.text, proposal->source.size,
                              (proposal->input ? case_hash(proposal->input) : 0) +
                                  weigh_cases(proposal));
}

// Notes the proposal as tried.
static bool is_new(Reducer *reducer, const Finding *proposal) {
  uint64_t key = key_of(proposal);
  for (size_t i = 0; i < reducer->tried.count; i++)
    if (reducer->tried.items[i] == key)
      return false;
  LIST_PUSH(&reducer->arena, reducer->tried, key);
  return true;
}

static bool should_stop(void *context) {
  const Reducer *reducer = context;
  return *reducer->options->cancel || process_clock() > reducer->deadline;
}

static void check_lanes(Reducer *reducer, size_t count) {
  pthread_t threads[count];
  size_t started = 1;
  while (started < count &&
         !pthread_create(&threads[started], NULL, check, &reducer->lanes[started]))
    started++;
  for (size_t i = 0; i < count; i++) {
    if (i && i < started)
      pthread_join(threads[i], NULL);
    else
      check(&reducer->lanes[i]);
    reducer->reduction->checks += reducer->lanes[i].was_run;
  }
}

static void apply(Reducer *reducer, Cut *cut, unsigned depth, size_t run) {
  size_t number = 0;
  for (bool has_more = true; has_more && !should_stop(reducer);) {
    Subject subject = {&reducer->best->finding, &reducer->syntax, &reducer->best->attempt, depth,
                       run};
    size_t count = 0;
    while (has_more && count < reducer->options->jobs) {
      Lane *lane = &reducer->lanes[count];
      Finding *proposal = &lane->version->finding;
      version_set(lane->version, subject.finding);
      has_more = cut(&subject, lane->number = number++, &lane->version->arena, proposal);
      count += has_more && is_lighter(reducer, proposal) && is_new(reducer, proposal);
    }
    if (count)
      check_lanes(reducer, count);
    // Only failures are remembered: one that holds but comes second may be proposed again.
    Lane *winner = NULL;
    for (size_t i = count; i--;) {
      if (reducer->lanes[i].holds) {
        winner = &reducer->lanes[i];
        reducer->tried.items[reducer->tried.count - count + i] = 0;
      }
    }
    if (winner) {
      accept_lane(reducer, winner);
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
  Lane *lane = reducer->lanes;
  Finding *proposal = &lane->version->finding;
  version_set(lane->version, &reducer->best->finding);
  Syntax syntax = syntax_parse(text, &lane->version->arena);
  cut_layout(&(Subject){.syntax = &syntax}, 0, &lane->version->arena, proposal);
  if (!strcmp(proposal->source.text, reducer->best->finding.source.text))
    return true;
  check_lanes(reducer, 1);
  if (lane->holds && is_lighter(reducer, proposal))
    accept_lane(reducer, lane);
  return lane->holds;
}

static void shrink_with_cvise(Reducer *reducer) {
  CviseClient client = {reducer, is_interesting, should_stop};
  if (!should_stop(reducer))
    cvise_run(reducer->best->finding.source.text, &client, &reducer->reduction->cvise);
}

// Writes `version`, which has just failed, with what it showed.
static bool save(Reducer *reducer, Version *version, Error *error) {
  Finding finding = version->finding;
  Attempt *attempt = &version->attempt;
  const Observation *seen = &attempt->observation;
  finding.reduced = true;
  finding.target = reducer->options->target->about;
  describe_finding(seen, attempt->job.signature, &attempt->arena, &finding);
  const Expectation *expectation = attempt->expectation;
  finding.store = (Position){0};
  finding.caveats = expectation ? expectation->caveats : 0;
  finding.sub_group_size = attempt->oracle.sub_group_size;
  for (size_t i = 0; expectation && finding.mismatch_count && i < expectation->output_count; i++) {
    const Output *output = &expectation->outputs[i];
    if (output->argument == seen->argument && output->stores &&
        output->stores[seen->mismatches->offset])
      finding.store = *output->stores[seen->mismatches->offset];
  }
  reducer->reduction->changed = true;
  return finding_write(reducer->options->folder, &finding, attempt->job.signature, expectation,
                       error);
}

static bool confirm_best(Reducer *reducer) {
  Lane *lane = reducer->lanes;
  version_set(lane->version, &reducer->best->finding);
  lane->version->attempt.oracle.trace_stores = true;
  bool holds = is_defined(reducer, lane->runner, lane->version) &&
               fails_afresh(reducer, lane->version, reducer->attempts) &&
               panel_agrees(&reducer->panel, &lane->version->finding);
  lane->version->attempt.oracle.trace_stores = false;
  if (holds) {
    Version *former = reducer->saved;
    reducer->saved = lane->version;
    lane->version = former;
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
      return save(reducer, reducer->saved, error);
    version_set(reducer->best, &reducer->saved->finding);
    reducer->accepted = before;
    reducer->tried.count = 0;
    if (!is_defined(reducer, reducer->lanes->runner, reducer->best))
      return error_set(error, "%s", attempt_summary(&reducer->best->attempt));
    study_best(reducer);
    if (reducer->is_strict)
      return true;
  }
}

// What a report says of other targets and switches, and how often it fails, must be about this
// case.
static bool finish(Reducer *reducer, Error *error) {
  enum { RUNS = 3 };
  const ReduceOptions *options = reducer->options;
  Version *saved = reducer->saved;
  if (!*options->cancel)
    panel_retry(&reducer->panel, &saved->finding, &reducer->arena);
  for (Lane *lane = reducer->lanes; saved->finding.attempts < RUNS && !*options->cancel;) {
    saved->finding.attempts++;
    version_set(lane->version, &saved->finding);
    saved->finding.reproductions +=
        is_defined(reducer, lane->runner, lane->version) && fails_afresh(reducer, lane->version, 1);
  }
  return save(reducer, saved, error);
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
                    &options->finding->source.limits, &reducer->arena, &original, &ignored))
    original = *options->finding;
  reducer->panel =
      (Panel){original.trials, original.trial_count, options->target, .locator = options->locator};
  reducer->attempts = original.reproductions < original.attempts ? 5 : 1;
}

// Sees the finding fail as it is, and learns how.
static bool take_baseline(Reducer *reducer, Error *error) {
  Version *best = reducer->best;
  Lane *lane = reducer->lanes;
  Attempt *attempt = &best->attempt;
  version_set(best, reducer->options->finding);
  bool fails = attempt_prepare(attempt, lane->runner, &best->finding);
  if (fails && !fails_afresh(reducer, best, reducer->attempts)) {
    reducer->panel.guards = true;
    fails = fails_afresh(reducer, best, reducer->attempts);
  }
  if (!fails)
    return error_set(
        error, "it does not fail on %s as it did: %s", reducer->options->target->about.id,
        attempt->observation.result == OBSERVED_PASS ? "it passes" : attempt_summary(attempt));
  reducer->symptom = arena_printf(&reducer->arena, "%s", symptom_of(attempt));
  reducer->liberties = compilation_liberties(&attempt->compilation);
  if (attempt->expectation) {
    reducer->caveats = attempt->expectation->caveats;
    // An endless loop shows quickly. The budget counts a lone work-item's step as 32.
    reducer->panel.step_budget = 64 * attempt->expectation->steps + 10000000;
  }
  panel_convene(&reducer->panel, &best->finding);
  best->finding.options = arena_printf(&reducer->arena, "%s", attempt->job.options);
  best->finding.trials = NULL;
  best->finding.trial_count = 0;
  best->finding.attempts = best->finding.reproductions = 1;
  version_set(reducer->saved, &best->finding);
  study_best(reducer);
  return true;
}

bool reduce_finding(const ReduceOptions *options, Reduction *reduction, Error *error) {
  double start = process_clock();
  *reduction = (Reduction){0};
  Reducer reducer = {options, reduction, .stage = "start",
                     .deadline = options->seconds > 0 ? start + options->seconds : INFINITY};
  Version *versions = ARENA_ARRAY(&reducer.arena, Version, options->jobs + 2);
  reducer.best = &versions[options->jobs];
  reducer.saved = &versions[options->jobs + 1];
  reducer.lanes = ARENA_ARRAY(&reducer.arena, Lane, options->jobs);
  recall_trials(&reducer);
  // An interrupt lets a check finish, since the last confirmation needs the same workers.
  RunnerOptions waiting = {.patience = finding_is_hang(options->finding->kind) ? RUNNER_HASTY : 1};
  for (size_t i = 0; i < options->jobs; i++)
    reducer.lanes[i] =
        (Lane){&reducer, runner_create(options->target, &waiting), .version = &versions[i]};
  reduction->cannot_start = !take_baseline(&reducer, error);
  bool ok = !reduction->cannot_start && run_stages(&reducer, start, error);
  for (size_t i = 0; i < options->jobs; i++)
    runner_free(reducer.lanes[i].runner);
  panel_free(&reducer.panel);
  for (size_t i = 0; i < options->jobs + 2; i++)
    version_free(&versions[i]);
  arena_free(&reducer.arena);
  return ok;
}
