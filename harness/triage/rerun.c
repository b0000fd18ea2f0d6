// A rerun is on plain buffers, as in a vendor's own test, so that a finding does not rest on
// sub-buffers. Only a stray write keeps the guard zones that show it.
#include "harness/triage/rerun.h"

#include "harness/execute/batch.h"
#include "harness/run/attempt.h"
#include "harness/run/describe.h"

#include <stdlib.h>

enum { ATTEMPTS = 3, REPEATS = 4, MOST_OTHER_TARGETS = 8 };

static bool is_set(const atomic_bool *flag) {
  return flag && *flag;
}

// Gives the last case's first failure in a few runs, since a race in the driver does not lose each
// time.
static Observation run_last(Runner *runner, const Job *job, const Launch *launches, size_t count,
                            FindingKind kind, Arena *arena) {
  Observation *observations = ARENA_ARRAY(arena, Observation, count);
  RunMode mode = {.plain = kind != FINDING_STRAY_WRITE};
  runner_run(runner, job, launches, count, mode, arena, observations);
  Observation last = observations[count - 1];
  for (int i = 1; i < REPEATS && count == 1 && last.result == OBSERVED_PASS; i++)
    runner_run(runner, job, launches, 1, mode, arena, &last);
  return last;
}

static const Case *failing_case(const Suspect *suspect) {
  return suspect->launch_count ? suspect->launches[suspect->launch_count - 1].input : NULL;
}

static Observation run_again(Runner *runner, const Suspect *suspect, const Job *job, size_t history,
                             Arena *arena) {
  FindingKind kind = suspect->observation->kind;
  if (!finding_is_about_build(kind))
    return run_last(runner, job, suspect->launches + suspect->launch_count - 1 - history,
                    history + 1, kind, arena);
  Observation built = runner_build(runner, job, arena);
  if (kind != FINDING_BUILD_ACCEPTS_INVALID)
    return built;
  if (built.result == OBSERVED_PASS)
    return *suspect->observation;
  if (built.result == OBSERVED_FAILURE && built.kind == FINDING_BUILD_REJECTS_VALID)
    built.result = OBSERVED_PASS;
  return built;
}

// A case may fail in another way than at first, but a build must fail in the way that was judged.
static bool shows_fault(const Suspect *suspect, const Observation *observation) {
  FindingKind first = suspect->observation->kind;
  return observation->result == OBSERVED_FAILURE &&
         (observation->kind == first ||
          (!finding_is_about_build(first) && !finding_is_about_build(observation->kind)));
}

static void try_afresh(Runner *runner, const Suspect *suspect, Confirmation *confirmation,
                       Arena *arena) {
  runner_restart(runner);
  Observation again = run_again(runner, suspect, &suspect->job, confirmation->history, arena);
  confirmation->attempts += again.result != OBSERVED_NOTHING;
  if (again.is_host_trouble || (shows_fault(suspect, &again) && !confirmation->reproductions))
    confirmation->observation = again;
  confirmation->reproductions +=
      shows_fault(suspect, &again) && again.kind == confirmation->observation.kind;
}

// Tries all the cases before it, and then halves them for as long as it still fails.
static void try_with_history(Runner *runner, const Suspect *suspect, Confirmation *confirmation,
                             Arena *arena) {
  for (size_t history = suspect->launch_count - 1; history; history /= 2) {
    Confirmation shorter = {.history = history};
    try_afresh(runner, suspect, &shorter, arena);
    if (!shorter.reproductions)
      return;
    *confirmation = shorter;
  }
}

Confirmation rerun_to_confirm(const Triage *triage, const Suspect *suspect, Arena *arena) {
  Runner *runner = runner_create(suspect->target, &(RunnerOptions){.cancel = triage->cancel});
  Confirmation confirmation = {.observation = observation_of(OBSERVED_PASS, 0, "")};
  unsigned attempts = finding_is_hang(suspect->observation->kind) ? 1 : ATTEMPTS;
  for (unsigned i = 0; i < attempts && !(confirmation.reproductions && is_set(triage->hurry)); i++)
    try_afresh(runner, suspect, &confirmation, arena);
  if (!confirmation.reproductions && !finding_is_about_build(suspect->observation->kind)) {
    try_with_history(runner, suspect, &confirmation, arena);
    for (unsigned i = 1; i < attempts && confirmation.reproductions; i++)
      try_afresh(runner, suspect, &confirmation, arena);
  }
  runner_free(runner);
  return confirmation;
}

static bool predates_cure(const Target *target) {
  return strtoul(target->about.driver, NULL, 10) < target->driver->cure_since;
}

Runner *triage_cure_runner(const Triage *triage, const Target *target) {
  const char *cure = predates_cure(target) ? NULL : target->driver->cure;
  for (const char *const *set = target->about.environment; cure && *set; set++)
    if (!strcmp(*set, cure))
      return NULL;
  return cure ? runner_create(target, &(RunnerOptions){.variable = cure, .cancel = triage->cancel})
              : NULL;
}

static void try_cure(Runner *runner, const Suspect *suspect, const Job *job, size_t history,
                     const char *change, Trials *trials, Arena *arena) {
  Observation observation = run_again(runner, suspect, job, history, arena);
  Trial trial = describe_trial(&observation, job->signature, failing_case(suspect), arena);
  trial.change = change;
  LIST_PUSH(arena, *trials, trial);
}

void rerun_with_cures(const Triage *triage, const Suspect *suspect, size_t history, Trials *trials,
                      Arena *arena) {
  static const char no_optimiser[] = "-cl-opt-disable";
  if (!strstr(suspect->job.options, no_optimiser)) {
    Job job = suspect->job;
    job.options = arena_printf(arena, "%s %s", job.options, no_optimiser);
    Runner *own = suspect->runner
                      ? NULL
                      : runner_create(suspect->target, &(RunnerOptions){.cancel = triage->cancel});
    try_cure(own ? own : suspect->runner, suspect, &job, history, no_optimiser, trials, arena);
    runner_free(own);
  }
  if (finding_is_about_build(suspect->observation->kind))
    return;
  if (predates_cure(suspect->target))
    LIST_PUSH(arena, *trials,
              (Trial){.change = suspect->target->driver->cure,
                      .result = TRIAL_SKIPPED,
                      .detail = "this version of the driver does not have it"});
  Runner *own = suspect->cure_runner ? NULL : triage_cure_runner(triage, suspect->target);
  Runner *runner = own ? own : suspect->cure_runner;
  if (runner)
    try_cure(runner, suspect, &suspect->job, history, suspect->target->driver->cure, trials, arena);
  runner_free(own);
}

// Another device may allow other results, so an attempt has the oracle judge the case again for it.
static Trial try_elsewhere(Runner *runner, const Suspect *suspect, Arena *arena) {
  const char *own = suspect->target->options, *more = suspect->job.options;
  if (!strncmp(more, own, strlen(own)))
    more += strlen(own);
  Finding finding = {
      .kind = suspect->observation->kind,
      .source = *suspect->job.source,
      .options = more + strspn(more, " "),
      .benign_races = suspect->oracle.benign_races,
      .input = failing_case(suspect),
  };
  Attempt attempt = {0};
  if (attempt_prepare(&attempt, runner, &finding))
    attempt_run(&attempt, runner, &finding, false);
  Trial trial = describe_trial(&attempt.observation, attempt.job.signature, finding.input, arena);
  if (trial.result == TRIAL_PASSES && finding.kind == FINDING_BUILD_REJECTS_VALID &&
      attempt.compilation.program->rejection)
    trial = (Trial){.result = TRIAL_SKIPPED, .detail = "the source is not valid on this device"};
  attempt_free(&attempt);
  return trial;
}

void rerun_elsewhere(const Triage *triage, const Suspect *suspect, Trials *trials, Arena *arena) {
  size_t asked = 0;
  for (size_t i = 0; i < triage->targets->count && asked < MOST_OTHER_TARGETS; i++) {
    const Target *other = &triage->targets->items[i];
    if (!strcmp(other->about.id, suspect->target->about.id) || is_set(triage->hurry) ||
        (target_only_builds(other) && !finding_is_about_build(suspect->observation->kind)))
      continue;
    Runner *runner = runner_create(other, &(RunnerOptions){.cancel = triage->cancel});
    Trial trial = try_elsewhere(runner, suspect, arena);
    runner_free(runner);
    trial.target = other->about.id;
    LIST_PUSH(arena, *trials, trial);
    asked++;
  }
}
