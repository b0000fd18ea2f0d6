// Drives a reduction through its stages, and saves only what it has confirmed. The shrinker's steps
// are checked hastily, in warm workers. So each time the source has halved, the witnesses are asked
// about it, and after a stage it is run in a fresh worker too. If it does not hold, the shrinker
// goes back to the last version that did, and makes the check that it failed on every step.
#include "harness/reduce/reducer.h"

#include "harness/reduce/shrinker.h"
#include "oracles/support/base/deadline.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/model/module.h"

#include <math.h>

// Without a time limit, C-Vise gets at most this long. spirv-reduce has all the work to do on a
// module.
static const double CVISE_SECONDS = 15, SPIRV_REDUCE_SECONDS = 80;
static const double PROGRESS_SECONDS = 1;
// A long stage is saved this often, or as seldom as keeps that to the given part of its time.
static const double SAVING_SECONDS = 60, SAVING_PART = 0.05;
enum { FLAKY_RUNS = 5, FINAL_RUNS = 3 };

// A version to go back to.
typedef struct {
  Version *version;
  uint64_t accepted; // As the shrinker counted then.
} Landmark;

typedef struct {
  const ReduceOptions *options;
  Reduction *reduction;
  Arena arena;
  Checks checks;
  Witnesses witnesses;
  Shrinker shrinker;
  Landmark saved, witnessed;
  Version *spare;

  Finding finding; // As it will be saved.
  Trials earlier_trials;
  bool is_enough, is_stuck;
  uint64_t pause_weight; // The shrinker pauses once its source is lighter,
  double saving_due;     // or at this time.
  double deadline;       // For cutting. Confirming and saving get what is left until
  Deadline end;          // this, which cancels the workers.
  const char *stage;
  double progress_due;
} Reducer;

static bool is_over(const Reducer *reducer) {
  return *reducer->options->cancel || reducer->is_enough || process_clock() > reducer->deadline;
}

static bool is_saving_due(const Reducer *reducer) {
  return reducer->shrinker.accepted != reducer->saved.accepted &&
         process_clock() > reducer->saving_due;
}

static bool should_stop(void *context) {
  const Reducer *reducer = context;
  return is_over(reducer) || is_saving_due(reducer) ||
         reducer->shrinker.source_weight < reducer->pause_weight;
}

static void show_progress(void *context) {
  Reducer *reducer = context;
  if (reducer->options->progress && process_clock() >= reducer->progress_due) {
    reducer->options->progress(reducer->stage, &reducer->shrinker.best->test,
                               reducer->shrinker.run);
    reducer->progress_due = process_clock() + PROGRESS_SECONDS;
  }
}

// These take out most of a large case in a few checks, and make every later check cheaper.
static void cut_outline(Reducer *reducer) {
  static Cut *const cuts[] = {cut_unnamed, cut_history,    cut_itinerary, cut_range,
                              cut_layout,  cut_directives, cut_unreached};
  reducer->stage = "case";
  for (size_t i = 0; i < COUNT_OF(cuts); i++)
    shrinker_cut(&reducer->shrinker, cuts[i]);
}

// The buffers come last: few of them are left by then, and small ones would make edits undefined.
static void shrink_all(Reducer *reducer) {
  static Cut *const cuts[] = {cut_offsets, cut_buffers, cut_values};
  Shrinker *shrinker = &reducer->shrinker;
  uint64_t before;
  do {
    before = shrinker->accepted;
    cut_outline(reducer);
    reducer->stage = "source";
    shrinker_cut(shrinker, cut_tables);
    shrinker_edit(shrinker, EDITS_ALL, false);
    reducer->stage = "case";
    for (size_t i = 0; i < COUNT_OF(cuts); i++)
      shrinker_cut(shrinker, cuts[i]);
  } while (shrinker->accepted != before);
}

static void shrink_statements(Reducer *reducer) {
  cut_outline(reducer);
  reducer->stage = "statements";
  shrinker_edit(&reducer->shrinker, EDITS_OF_STATEMENTS, false);
}

static void shrink_features(Reducer *reducer) {
  reducer->stage = "features";
  shrinker_edit(&reducer->shrinker, EDITS_ALL & ~EDITS_OF_STATEMENTS, true);
}

// A pause would make the tool begin again.
static void shrink_with_cvise(Reducer *reducer) {
  reducer->stage = source_is_module(&reducer->finding.test.source) ? "spirv-reduce" : "C-Vise";
  reducer->pause_weight = 0;
  reducer->saving_due = INFINITY;
  shrinker_ask_cvise(&reducer->shrinker, reducer->options->seconds > 0, &reducer->reduction->cvise);
}

// Writes the last confirmed version, with what it showed.
static bool save(Reducer *reducer, Error *error) {
  Finding *finding = &reducer->finding;
  Attempt *attempt = &reducer->saved.version->attempt;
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
  if (reducer->shrinker.accepted) {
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

static void mark_witnessed(Reducer *reducer) {
  version_set(reducer->witnessed.version, &reducer->shrinker.best->test);
  reducer->witnessed.accepted = reducer->shrinker.accepted;
}

static bool witness_best(Reducer *reducer) {
  if (!witnesses_all_agree(&reducer->witnesses, &reducer->shrinker.best->attempt.test, NULL,
                           &reducer->arena))
    return false;
  mark_witnessed(reducer);
  return true;
}

static void plan_saving(Reducer *reducer, double began) {
  double now = process_clock();
  reducer->saving_due = now + fmax(SAVING_SECONDS, (now - began) / SAVING_PART);
}

static bool confirm_best(Reducer *reducer) {
  double began = process_clock();
  Version *version = reducer->spare;
  Trials trials = {0};
  version_set(version, &reducer->shrinker.best->test);
  version->attempt.test.oracle.trace_stores = true;
  checks_define(&reducer->checks, &version, 1);
  version->attempt.test.oracle.trace_stores = false;
  if (!version->is_defined || !checks_afresh(&reducer->checks, version, reducer->checks.attempts)) {
    reducer->shrinker.needs_fresh_workers = true;
    // No version since the saved one has been seen to fail afresh.
    version_set(reducer->witnessed.version, &reducer->saved.version->test);
    reducer->witnessed.accepted = reducer->saved.accepted;
    return false;
  }
  if (!witnesses_all_agree(&reducer->witnesses, &version->attempt.test, &trials, &reducer->arena) ||
      reducer->end.has_passed)
    return false;
  reducer->finding.trials = trials;
  reducer->spare = reducer->saved.version;
  reducer->saved = (Landmark){version, reducer->shrinker.accepted};
  mark_witnessed(reducer);
  plan_saving(reducer, began);
  return true;
}

static unsigned count_precautions(const Reducer *reducer) {
  unsigned count = reducer->shrinker.needs_fresh_workers;
  for (size_t i = 0; i < reducer->witnesses.count; i++)
    count += reducer->witnesses.items[i].is_watched;
  return count;
}

static bool go_back(Reducer *reducer, Landmark landmark, Error *error) {
  Shrinker *shrinker = &reducer->shrinker;
  shrinker->accepted = landmark.accepted;
  return shrinker_go_back(shrinker, &landmark.version->test) || reducer->end.has_passed ||
         error_set(error, "%s", shrinker->best->attempt.observation.summary);
}

static bool run_stage(Reducer *reducer, void (*stage)(Reducer *), Error *error) {
  Shrinker *shrinker = &reducer->shrinker;
  // A witness that hangs costs a timeout and a new worker, so those are asked less often.
  unsigned shrinkage = failure_is_hang(reducer->finding.kind) ? 8 : 2;
  for (;;) {
    unsigned precautions = count_precautions(reducer);
    reducer->pause_weight = shrinker->source_weight / shrinkage;
    stage(reducer);
    if (shrinker->accepted == reducer->saved.accepted)
      return true;
    bool is_done = is_over(reducer) || !should_stop(reducer);
    bool saves = is_done || is_saving_due(reducer);
    if (saves ? confirm_best(reducer) : witness_best(reducer)) {
      if (saves && !save(reducer, error))
        return false;
      if (is_done)
        return true;
      continue;
    }
    // With nothing more to check, the failure is too flaky for this stage.
    reducer->is_stuck = count_precautions(reducer) == precautions;
    if (!go_back(reducer, reducer->witnessed, error))
      return false;
    if (reducer->is_stuck)
      return shrinker->accepted != reducer->saved.accepted && confirm_best(reducer)
                 ? save(reducer, error)
                 : go_back(reducer, reducer->saved, error);
  }
}

typedef struct {
  const Checks *checks;
  Version versions[FINAL_RUNS - 1];
} FinalRuns;

static void run_finally(void *context, size_t index, unsigned job) {
  (void)job;
  FinalRuns *runs = context;
  Version *version = &runs->versions[index];
  version->fails = version->is_defined && checks_afresh(runs->checks, version, 1);
}

// What a report says of other targets, and how often it fails, must be about this version. Its
// confirmation was the first run.
static bool finish(Reducer *reducer, Error *error) {
  Finding *finding = &reducer->finding;
  witnesses_complete(&reducer->witnesses, reducer->earlier_trials,
                     &reducer->saved.version->attempt.test, &finding->trials, &reducer->arena);
  FinalRuns runs = {.checks = &reducer->checks};
  for (size_t i = 0; i < COUNT_OF(runs.versions); i++) {
    version_set(&runs.versions[i], &reducer->saved.version->test);
    checks_define(&reducer->checks, &(Version *){&runs.versions[i]}, 1);
  }
  parallel_for_range(COUNT_OF(runs.versions), reducer->checks.jobs, run_finally, &runs);
  for (size_t i = 0; i < COUNT_OF(runs.versions); i++) {
    finding->attempts += runs.versions[i].fails || !reducer->end.has_passed;
    finding->reproductions += runs.versions[i].fails;
    version_free(&runs.versions[i]);
  }
  finding->is_coarsely_reduced = finding->is_fully_reduced = true;
  return save(reducer, error);
}

static bool run_builtin_stages(Reducer *reducer, Error *error) {
  bool is_coarse = reducer->options->is_coarse;
  uint64_t before;
  do {
    reducer->is_stuck = false;
    if (!run_stage(reducer, is_coarse ? shrink_statements : shrink_all, error))
      return false;
    before = reducer->shrinker.accepted;
    if (is_coarse && !run_stage(reducer, shrink_features, error))
      return false;
  } while (reducer->shrinker.accepted != before);
  reducer->reduction->is_finished = !is_over(reducer) && !reducer->is_stuck;
  return true;
}

static bool run_stages(Reducer *reducer, Error *error) {
  const ReduceOptions *options = reducer->options;
  const Shrinker *shrinker = &reducer->shrinker;
  if (!run_builtin_stages(reducer, error))
    return false;
  // The built-in pass cuts only the case of a module.
  bool is_module = source_is_module(&shrinker->best->test.source);
  if (reducer->reduction->is_finished && (!options->without_cvise || is_module)) {
    double deadline = reducer->deadline, now = process_clock();
    uint64_t before = shrinker->accepted;
    // The built-in pass needs a little time to go over what C-Vise leaves.
    reducer->deadline = options->seconds > 0
                            ? deadline - (deadline - now) / 4
                            : now + (is_module ? SPIRV_REDUCE_SECONDS : CVISE_SECONDS);
    bool ok = run_stage(reducer, shrink_with_cvise, error);
    reducer->deadline = deadline;
    if (!ok || (shrinker->accepted != before && !run_builtin_stages(reducer, error)))
      return false;
  }
  if (!reducer->reduction->is_finished ||
      (!shrinker->accepted && options->finding->is_fully_reduced))
    return true;
  // A finding that could not be made smaller is marked as finished too.
  reducer->reduction->is_finished = shrinker->accepted || confirm_best(reducer);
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
  reducer->checks.attempts = original.reproductions < original.attempts ? FLAKY_RUNS : 1;
}

// Sees the finding fail as it is, and learns how.
static bool take_baseline(Reducer *reducer, Error *error) {
  if (!shrinker_begin(&reducer->shrinker, &reducer->finding.test, reducer->finding.kind, error))
    return false;
  const Version *original = reducer->shrinker.best;
  witnesses_choose(&reducer->witnesses, reducer->earlier_trials, &original->attempt.test,
                   &reducer->arena);
  reducer->finding.attempts = reducer->finding.reproductions = 1;
  reducer->finding.is_fully_reduced = false;
  version_set(reducer->saved.version, &original->test);
  mark_witnessed(reducer);
  return true;
}

bool reduce_finding(const ReduceOptions *options, Reduction *reduction, Error *error) {
  double start = process_clock();
  *reduction = (Reduction){0};
  double seconds = options->seconds > 0 ? options->seconds : INFINITY;
  Version versions[3] = {0};
  Reducer reducer = {options,
                     reduction,
                     .saved.version = &versions[0],
                     .witnessed.version = &versions[1],
                     .spare = &versions[2],
                     .finding = *options->finding,
                     .stage = "start"};
  deadline_start(&reducer.end, seconds, NULL);
  // An interrupt lets a check finish, since the last confirmation needs the same workers.
  reducer.checks = (Checks){options->target, options->jobs, .pool.cancel = &reducer.end.has_passed};
  reducer.witnesses = (Witnesses){&reducer.checks, .locator = options->locator};
  reducer.shrinker = (Shrinker){&reducer.checks, &reducer.witnesses, &reducer, should_stop,
                                .has_changed = show_progress};
  recall_original(&reducer);
  bool ok = take_baseline(&reducer, error);
  // The last confirmation takes about as long as the first has, and for a hang each witness as
  // long.
  double confirming =
      (process_clock() - start) *
      (failure_is_hang(options->finding->kind) ? 1 + (double)reducer.witnesses.count : 1);
  reducer.deadline = start + seconds - fmin(confirming, seconds / 3);
  plan_saving(&reducer, process_clock() - confirming);
  reduction->cannot_start = !ok && !reducer.end.has_passed;
  ok = ok ? run_stages(&reducer, error) : !reduction->cannot_start;
  reduction->checks = reducer.shrinker.run;
  deadline_stop(&reducer.end);
  checks_free(&reducer.checks); // Its list of runners is in the shrinker's arena.
  shrinker_free(&reducer.shrinker);
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    version_free(&versions[i]);
  arena_free(&reducer.arena);
  return ok;
}
