// Chooses the next step for each job. The cheap evidence comes first, for all findings. Reduction
// is the costly step, so it goes to the finding that its bug accounts for least: a finding that has
// what a reduced one needs is probably more of the same, and one that has not is a new bug.
#include "harness/triage/triage.h"

#include "harness/reduce/reducer.h"
#include "harness/triage/examine.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"

#include <math.h>

// A reduction that is not finished by then waits until each other finding has had a turn.
static const double FIRST_TURN_SECONDS = 120, LEAST_TURN_SECONDS = 2;
enum { MOST_TURNS = 4 };

typedef enum {
  STEP_SWITCHES,
  STEP_REDUCE_COARSELY,
  STEP_REDUCE_FULLY,
  STEP_EXAMINE,
  STEP_NONE
} Step;

// For each exhibit.
typedef struct {
  const Target *target; // NULL if it cannot be run here.
  bool lacks_switches, is_busy;
  unsigned turns; // Of a reduction that is not finished.
} Progress;

typedef struct {
  const TriageOptions *options;
  Docket *docket;
  Progress *progress;
  pthread_mutex_t mutex; // Guards all but the options.
  pthread_cond_t step_ended;
  unsigned busy_jobs;
  Arena *arena, bugs_arena;
  Bugs bugs;
  Error *error;
  bool has_failed;
} Triage;

static void regroup(Triage *triage) {
  arena_reset(&triage->bugs_arena);
  triage->bugs = bugs_group(&triage->docket->exhibits, triage->options->baseline,
                            &triage->docket->decisions, &triage->bugs_arena);
}

// The lower its `rank`, the sooner the step is due.
static Step step_for(const Bug *bug, const Exhibit *exhibit, const Progress *progress,
                     double *rank) {
  double accounted = bug_accounts_for(bug, exhibit);
  bool is_example = exhibit == bug->findings.items[0],
       is_told = exhibit->evidence.message.is_telling;
  // Among equals the smaller goes first, as it costs less.
  *rank = (double)exhibit->characters * 1e-9;
  if (!progress->target)
    return STEP_NONE;
  if (progress->lacks_switches && (!is_told || is_example)) {
    *rank -= 2;
    return STEP_SWITCHES;
  }
  // A bug that was known only by this finding's id, or by unreduced findings, still needs an
  // example.
  bool needs_example = is_example && (!bug->known || accounted > 1 ||
                                      accounted < LIKENESS_SETTLED || !bug->known->is_triaged);
  bool may_reduce = progress->turns < MOST_TURNS;
  // Each check of a hang takes seconds.
  *rank += progress->turns + (failure_is_hang(exhibit->kind) ? 0.7 : 0);

  if (!exhibit->is_coarsely_reduced && may_reduce &&
      (needs_example || accounted < LIKENESS_SETTLED)) {
    // A message has told which bug this is, so only a new one's example is pressing.
    *rank += accounted > 1 ? 0.9 : is_told && needs_example && !bug->known ? 0.55 : accounted;
    return STEP_REDUCE_COARSELY;
  }
  // These make the report, and seldom change the grouping.
  *rank += bug->state == BUG_NEW ? 0.6 : 0.75;
  return !needs_example                             ? STEP_NONE
         : !exhibit->is_fully_reduced && may_reduce ? STEP_REDUCE_FULLY
         : !exhibit->is_examined                    ? STEP_EXAMINE
                                                    : STEP_NONE;
}

// Gives the number of steps that are due, and the first of them.
static size_t choose(const Triage *triage, Step *step, size_t *index) {
  double least = INFINITY;
  size_t count = 0;
  for (const Bug *bug = triage->bugs.items; bug && bug < triage->bugs.items + triage->bugs.count;
       bug++)
    for (size_t i = 0; i < bug->findings.count; i++) {
      size_t own = (size_t)(bug->findings.items[i] - triage->docket->exhibits.items);
      double rank;
      Step due = triage->progress[own].is_busy
                     ? STEP_NONE
                     : step_for(bug, bug->findings.items[i], &triage->progress[own], &rank);
      count += due != STEP_NONE;
      if (due != STEP_NONE && rank < least) {
        least = rank;
        *step = due;
        *index = own;
      }
    }
  return count;
}

// For ReduceOptions.is_enough: it has become so like a reduced finding that it is that one's bug.
static bool is_settled(void *context, const Finding *finding) {
  Triage *triage = context;
  Arena arena = {0};
  Evidence evidence = evidence_of(finding, &arena);
  bool settled = false;
  pthread_mutex_lock(&triage->mutex);
  for (const Bug *bug = triage->bugs.items; bug && bug < triage->bugs.items + triage->bugs.count;
       bug++)
    settled |= bug->findings.count && bug->findings.items[0]->is_coarsely_reduced &&
               evidence_likeness(&bug->findings.items[0]->evidence, &evidence) >= LIKENESS_SETTLED;
  pthread_mutex_unlock(&triage->mutex);
  arena_free(&arena);
  return settled;
}

static Examined reduce(Triage *triage, const char *folder, const Finding *finding,
                       Progress progress, bool is_coarse, Error *why) {
  const TriageOptions *options = triage->options;
  ReduceOptions reduce = {
      folder,
      finding,
      progress.target,
      options->locator,
      .jobs = 1,
      .seconds = fmin(FIRST_TURN_SECONDS * (1U << progress.turns), options->end - process_clock()),
      .without_cvise = true,
      .is_coarse = is_coarse,
      .cancel = options->cancel,
      .is_enough = is_coarse ? is_settled : NULL,
      .context = triage};
  Reduction reduction;
  if (reduce_finding(&reduce, &reduction, why))
    return EXAMINED;
  return reduction.cannot_start ? EXAMINED_NOT_AS_IT_PASSES : EXAMINED_NOT_FOR_ERROR;
}

static const char *describe_step(Step step, const Exhibit *before, const Exhibit *after,
                                 Arena *arena) {
  if (step == STEP_REDUCE_COARSELY || step == STEP_REDUCE_FULLY)

    return arena_printf(arena, "reduced %s from %zu to %zu characters%s", after->id,
                        before->characters, after->characters,
                        after->is_fully_reduced      ? ", to the end"
                        : after->is_coarsely_reduced ? ""
                                                     : ", so far");
  return arena_printf(arena, step == STEP_EXAMINE ? "examined %s" : "tried the switches on %s",
                      after->id);
}

static void report(Triage *triage, const char *what, Arena *arena) {
  Step step;
  size_t index, left = choose(triage, &step, &index) + triage->busy_jobs, bugs = 0;
  for (size_t i = 0; i < triage->bugs.count; i++)
    bugs += triage->bugs.items[i].findings.count > 0;
  triage->options->report(triage->options->context,
                          arena_printf(arena, "%s; bugs %zu, steps to go %zu", what, bugs, left));
}

// The lock is held before and after, but not during the step.
static void take_step(Triage *triage, Step step, size_t index, RunnerPool *pool) {
  Progress *progress = &triage->progress[index], before = *progress;
  Exhibit exhibit = triage->docket->exhibits.items[index];
  Arena arena = {0};
  Finding finding;
  Error why;
  bool reduces = step == STEP_REDUCE_COARSELY || step == STEP_REDUCE_FULLY;
  progress->is_busy = true;
  triage->busy_jobs++;
  pthread_mutex_unlock(&triage->mutex);
  Examined result =
      !finding_read(exhibit.folder, triage->options->limits, &arena, &finding, &why)
          ? EXAMINED_NOT_AS_IT_PASSES
      : reduces
          ? reduce(triage, exhibit.folder, &finding, before, step == STEP_REDUCE_COARSELY, &why)
          : examine_finding(exhibit.folder, finding, before.target,
                            step == STEP_EXAMINE ? EXAMINE_FULLY : EXAMINE_SWITCHES,
                            triage->options->locator, pool, &why);
  pthread_mutex_lock(&triage->mutex);
  triage->busy_jobs--;
  progress->is_busy = false;
  progress->turns += reduces;
  if (result == EXAMINED && !docket_read_finding(triage->docket, exhibit.folder,
                                                 triage->options->limits, triage->arena, &why))
    result = EXAMINED_NOT_FOR_ERROR;
  if (result == EXAMINED) {

    const Exhibit *after = &triage->docket->exhibits.items[index];
    if (after->is_coarsely_reduced > exhibit.is_coarsely_reduced ||
        after->is_fully_reduced > exhibit.is_fully_reduced)
      progress->turns = 0;
    progress->lacks_switches = false;

    regroup(triage);
    report(triage, describe_step(step, &exhibit, after, &arena), &arena);
  } else if (result == EXAMINED_NOT_AS_IT_PASSES) {
    progress->target = NULL;
    report(triage, arena_printf(&arena, "left %s as it is: %s", exhibit.id, why.message), &arena);
  } else if (result == EXAMINED_NOT_FOR_ERROR) {
    triage->has_failed = !error_set(triage->error, "%s", why.message);
  }
  pthread_cond_broadcast(&triage->step_ended);
  arena_free(&arena);
}

static void *work(void *context) {
  Triage *triage = context;
  RunnerPool pool = {.cancel = triage->options->cancel};
  pthread_mutex_lock(&triage->mutex);
  while (!triage->has_failed && !*pool.cancel &&
         process_clock() + LEAST_TURN_SECONDS < triage->options->end) {
    Step step = STEP_NONE;
    size_t index = 0;
    if (choose(triage, &step, &index))
      take_step(triage, step, index, &pool);
    else if (triage->busy_jobs)
      pthread_cond_wait(&triage->step_ended, &triage->mutex);
    else
      break;
  }
  pthread_mutex_unlock(&triage->mutex);
  runner_pool_free(&pool);
  return NULL;
}

// Evidence is gathered only on the version of the driver that the finding is of, as its id says so.
static bool find_target(Triage *triage, size_t index, Strings *complaints, Error *error) {
  const TriageOptions *options = triage->options;
  Arena arena = {0};
  Finding finding;
  Located located = {0};
  Error why;
  bool is_read = finding_read(triage->docket->exhibits.items[index].folder, options->limits, &arena,
                              &finding, &why);
  bool ok = !is_read || locate_finding(options->locator, &finding, &located, &why) ||
            !options->locator->has_bad_options || error_set(error, "%s", why.message);
  Progress *progress = &triage->progress[index];
  for (size_t i = 0; i < located.count && !progress->target; i++)
    if (locate_is_same(&finding.target, located.items[i]))
      progress->target = located.items[i];
  if (progress->target)
    progress->lacks_switches = examine_lacks_switches(&finding, progress->target);
  else if (located.count)
    error_set(&why, "%s is not among the drivers in use: name it with %s", finding.target.id,
              *finding.target.worker ? "--worker" : "--icd");
  if (ok && !progress->target && !text_is_among(why.message, *complaints)) {
    LIST_PUSH(triage->arena, *complaints, arena_printf(triage->arena, "%s", why.message));
    options->report(options->context,
                    arena_printf(&arena, "some findings are grouped only by what they recorded: %s",
                                 why.message));
  }
  arena_free(&arena);
  return ok;
}

bool triage_run(const TriageOptions *options, Docket *docket, Arena *arena, TriageResult *result,
                Error *error) {
  size_t count = docket->exhibits.count;
  Triage triage = {options,
                   docket,
                   ARENA_ARRAY(arena, Progress, count),
                   PTHREAD_MUTEX_INITIALIZER,
                   PTHREAD_COND_INITIALIZER,
                   .arena = arena,
                   .error = error};
  Strings complaints = {0};
  for (size_t i = 0; i < count; i++)
    if (!find_target(&triage, i, &complaints, error))
      return false;
  if (count)
    locate_all_installed(options->locator); // From here on the jobs only read the locator.
  regroup(&triage);
  parallel_for_each(&triage, options->jobs, 0, work);
  Step step;
  size_t index;
  *result = (TriageResult){.steps_left = choose(&triage, &step, &index)};
  arena_free(&triage.bugs_arena);
  return !triage.has_failed;
}
