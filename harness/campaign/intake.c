// Most failures repeat a finding, so the cheapest question comes first: is the symptom known, then
// is the cause known, and only then is the failure confirmed and written up.
#include "harness/campaign/intake.h"

#include "harness/execute/log.h"
#include "harness/triage/blame.h"
#include "harness/triage/cause.h"
#include "harness/triage/confirm.h"
#include "harness/triage/division.h"
#include "harness/triage/isolate.h"
#include "harness/worker/script.h"

#include <xxhash.h>

// Two bugs can spoil one statement, each in its own shapes. So the driver's switches are tried
// again for a few local sizes, and no more often than this.
enum { SHAPE_CLASSES = 8 };
// Of one kind on one target. Generated programs never end, and their findings would fill a disk.
enum { MOST_THROWAWAY_FINDINGS = 500 };

typedef struct {
  const Intake *intake;
  RunnerPool *pool;
  const Target *target;
  Suspect suspect;
  Blame blame;
  const char *symptom, *cause;
  Trials trials;
  Arena *arena;
} Examination;

static void look_at_failure(Examination *examination) {
  const Suspect *suspect = &examination->suspect;
  examination->blame = blame_find(&suspect->test, suspect->observation, examination->arena);
  examination->symptom = cause_of_symptom(suspect, examination->blame.store, examination->arena);
  examination->cause = examination->symptom;
}

static void look_for_division(Examination *examination) {
  Suspect *suspect = &examination->suspect;
  suspect->needs_division = division_is_needed(examination->pool, suspect);
  if (suspect->needs_division)
    examination->cause = cause_of_division(suspect);
}

static const char *symptom_key(const Examination *examination, bool with_shape) {
  const Suspect *suspect = &examination->suspect;
  const char *key =
      arena_printf(examination->arena, "%s: %s", failure_kind_name(suspect->observation->kind),
                   examination->symptom);
  if (!with_shape || !cause_depends_on_workarounds(suspect))
    return key;
  const NDRange *range = &prepared_input(&suspect->test)->range;
  uint64_t shape = XXH3_64bits_withSeed(range->local, sizeof range->local,
                                        range->offset[0] || range->offset[1] || range->offset[2]);
  return arena_printf(examination->arena, "%s, shape %d", key, (int)(shape % SHAPE_CLASSES));
}

static void try_switches(Examination *examination, const PreparedTest *test, SwitchChoice choice) {
  confirm_switches(examination->pool, test, examination->suspect.observation->kind, choice,
                   &examination->trials, examination->arena);
}

static void add_workarounds_to_cause(Examination *examination) {
  examination->cause = cause_with_workarounds(&examination->suspect, examination->symptom,
                                              examination->trials, examination->arena);
}

// Whether it is worth asking first if a switch pinpoints the failure, which costs one build. Most
// failures of an endless run are of a few such bugs.
static bool may_be_pinpointed(const Examination *examination) {
  const Suspect *suspect = &examination->suspect;
  return suspect->is_of_endless_run && !suspect->is_surplus &&
         !prepared_itinerary(&suspect->test) &&
         cause_is_only_the_kernel(suspect, examination->cause);
}

static void add_pinpointing_to_cause(Examination *examination) {
  examination->cause = cause_if_pinpointed(&examination->suspect, examination->cause,
                                           examination->trials, examination->arena);
}

static const char *id_of(const Examination *examination) {
  return cause_id(examination->target, examination->suspect.observation->kind, examination->cause,
                  examination->arena);
}

static bool is_known(const Examination *examination) {
  return store_has_finding(examination->intake->store, examination->target, id_of(examination));
}

static uint64_t signature_of(const Examination *examination) {
  const char *text = cause_is_only_the_kernel(&examination->suspect, examination->cause)
                         ? failure_kind_name(examination->suspect.observation->kind)
                         : examination->cause;
  for (size_t i = 0; i < examination->trials.count; i++)
    if (examination->trials.items[i].result == TRIAL_PASSES)
      text = arena_printf(examination->arena, "%s %s", text, examination->trials.items[i].change);
  return XXH3_64bits(text, strlen(text)) | 1;
}

static bool write_up(const Examination *examination, const Confirmation *confirmation,
                     Error *error) {
  const PreparedTest *test = &confirmation->test;
  Finding finding = {.id = id_of(examination),
                     .cause = examination->cause,
                     .file = test->compilation.source->path,
                     .repairs = examination->suspect.repairs,
                     .store = examination->blame.store,
                     .hits = 1,
                     .attempts = confirmation->attempts,
                     .reproductions = confirmation->reproductions,
                     .trials = examination->trials};
  finding_describe(&finding, test, &confirmation->observation, examination->arena);
  Store *store = examination->intake->store;
  store_lock(store);
  bool ok = true;
  if (!is_known(examination) && !store_reuse_finding(store, examination->target, finding.id) &&
      (ok = finding_write(finding_folder(store_folder(store), finding.id, examination->arena),
                          &finding, prepared_signature(test), prepared_expectation(test), error)))
    store_add_finding(store, examination->target, &finding, examination->blame.picture);
  store_unlock(store);
  IntakeNotes *notes = examination->intake->notes;
  if (notes) {
    notes->is_new = true;
    notes->signature = signature_of(examination);
  }
  return ok;
}

// Leaves `examination->cause` NULL if the failure does not show again.
static bool confirm(Examination *examination, Error *error) {
  const Intake *intake = examination->intake;
  Suspect *suspect = &examination->suspect;
  Confirmation *confirmation = ARENA_NEW(examination->arena, Confirmation);
  *confirmation = confirm_failure(suspect, intake->cancel, intake->hurry, examination->arena);
  if (confirmation->observation.is_host_trouble)
    return error_set(error, "%s", confirmation->observation.summary);
  if (confirmation->observation.is_transient && intake->disturbance)
    *intake->disturbance = confirmation->observation;
  if (!confirmation->reproductions && suspect->is_proven && !flag_is_set(intake->cancel)) {
    confirmation->observation = *suspect->observation;
    examination->cause = examination->symptom;
    examination->trials.count = 0; // It passes without them too.
    return write_up(examination, confirmation, error);
  }
  if (!confirmation->reproductions || flag_is_set(intake->cancel)) {
    examination->cause = NULL;
    return true;
  }
  suspect->observation = &confirmation->observation;
  look_at_failure(examination);
  look_for_division(examination);
  bool needs_switches = cause_depends_on_workarounds(suspect);
  if (confirmation->test.launch_count > 1)
    examination->trials.count = 0; // They were made without the history that it needs.
  if (needs_switches)
    try_switches(examination, &confirmation->test, SWITCHES_THAT_SPLIT_FINDINGS);
  // What does not always fail may pass with a switch by chance.
  if (needs_switches && confirmation->reproductions == confirmation->attempts)
    add_workarounds_to_cause(examination);
  if (may_be_pinpointed(examination) && confirmation->reproductions == confirmation->attempts)
    add_pinpointing_to_cause(examination);
  if (is_known(examination))
    return true;
  // Bugs are told apart by these, so there is time for them even in a hurry.
  try_switches(examination, &confirmation->test, SWITCHES_ALL);
  confirm_elsewhere(intake->targets, intake->opinions, &confirmation->test,
                    suspect->observation->kind, intake->cancel, intake->hurry, &examination->trials,
                    examination->arena);
  if (!flag_is_set(intake->cancel))
    return write_up(examination, confirmation, error);
  examination->cause = NULL;
  return true;
}

static bool take_in(const Intake *intake, RunnerPool *pool, Suspect suspect, Arena *arena,
                    const char **id, Error *error);

// Leaves `*id` NULL unless the driver's sub-buffers are at fault.
static bool blame_sub_buffers(const Examination *examination, const char *key, const char **id,
                              Error *error) {
  const Intake *intake = examination->intake;
  Suspect suspect = examination->suspect;
  if (!suspect.test.kernel || flag_is_set(intake->cancel) ||
      !isolate_sub_buffers(runner_pool_get(examination->pool, examination->target, NULL), &suspect,
                           examination->arena))
    return true;
  bool ok = take_in(intake, examination->pool, suspect, examination->arena, id, error);
  if (*id)
    store_add_symptom(intake->store, examination->target, key, *id);
  return ok;
}

static bool take_in(const Intake *intake, RunnerPool *pool, Suspect suspect, Arena *arena,
                    const char **id, Error *error) {
  const Target *target = suspect.test.compilation.target;
  FailureKind kind = suspect.observation->kind;
  suspect.is_surplus = suspect.is_throwaway &&
                       store_count_findings(intake->store, target, kind) >= MOST_THROWAWAY_FINDINGS;
  if (failure_is_about_build(kind))
    suspect = (Suspect){{.compilation = suspect.test.compilation},
                        suspect.observation,
                        .is_surplus = suspect.is_surplus};
  Examination examination = {intake, pool, target, suspect, .arena = arena};
  look_at_failure(&examination);
  const char *key = symptom_key(&examination, true), *broad_key = symptom_key(&examination, false);
  if ((*id = store_find_symptom(intake->store, target, key, arena)))
    return true;
  // A stray write is confirmed with guard zones, and anything else without.
  if (kind == FAILURE_STRAY_WRITE && !blame_sub_buffers(&examination, key, id, error))
    return false;
  if (*id)
    return true;

  look_for_division(&examination);
  PreparedTest alone = confirm_with_history(&suspect.test, 0);
  if (may_be_pinpointed(&examination)) {
    try_switches(&examination, &alone, SWITCHES_THAT_PINPOINT);
    add_pinpointing_to_cause(&examination);
  } else if (cause_depends_on_workarounds(&examination.suspect)) {
    try_switches(&examination, &alone, SWITCHES_THAT_SPLIT_FINDINGS);
    add_workarounds_to_cause(&examination);
  }
  if (flag_is_set(intake->cancel))
    return true;
  if (!is_known(&examination) && !confirm(&examination, error))
    return false;
  if (!examination.cause)
    return kind == FAILURE_STRAY_WRITE || blame_sub_buffers(&examination, key, id, error);
  *id = id_of(&examination);
  // A statement that is wrong without such a division explains the cases with one, but not the
  // other way round.
  if (!examination.suspect.needs_division) {
    store_add_symptom(intake->store, target, key, *id);
    store_add_symptom(intake->store, target, broad_key, *id);
  }
  return true;
}

// A failure that says what it is need not be isolated twice, which is costly for a crash, and where
// each run holds commands back. Or NULL.
static const char *route_key(const Suspect *suspect, Arena *arena) {
  const Observation *failure = suspect->observation;
  if (strstr(failure->summary, SCRIPT_UNFINISHED_WORDS) ||
      strstr(failure->summary, SCRIPT_UNCALLED_WORDS))
    return log_normalise(failure->summary, arena);
  if (!observation_loss(failure) && failure->kind != FAILURE_API_ERROR)
    return NULL;
  return arena_printf(arena, "%s on a route: %s", failure_kind_name(failure->kind),
                      cause_of_symptom(suspect, (Position){0}, arena));
}

bool intake_failure(const Intake *intake, RunnerPool *pool, Suspect suspect, Arena *arena,
                    const char **id, Error *error) {
  if (!prepared_itinerary(&suspect.test))
    return take_in(intake, pool, suspect, arena, id, error);
  const Target *target = suspect.test.compilation.target;
  const char *key = route_key(&suspect, arena);
  *id = key ? store_find_symptom(intake->store, target, key, arena) : NULL;
  suspect.test = confirm_with_history(&suspect.test, 0);
  bool is_due = !*id && isolate_route(runner_pool_get(pool, target, NULL), &suspect, arena);
  if (is_due && intake->notes && prepared_itinerary(&suspect.test))
    intake->notes->needed = *prepared_itinerary(&suspect.test);
  if (is_due && !take_in(intake, pool, suspect, arena, id, error))
    return false;
  if (is_due && key && *id)
    store_add_symptom(intake->store, target, key, *id);
  return true;
}
