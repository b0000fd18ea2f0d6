// An earlier OUT gives more than its keys would: the evidence of every finding, and examples to
// run.
#include "harness/triage/baseline.h"

#include "harness/finding/locate.h"
#include "harness/triage/docket.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <limits.h>
#include <stdlib.h>

enum { LARGEST_LIST = 16 << 20, MOST_EXAMPLES = 3, STEADY_RUNS = 2, FLAKY_RUNS = 10 };

// A bug that several paths name is one. NULL if `key` is no key.
static KnownBug *find_or_add(Baseline *baseline, const char *key, Arena *arena) {
  for (size_t i = 0; i < baseline->bugs.count; i++)
    if (!strcmp(baseline->bugs.items[i].key, key))
      return &baseline->bugs.items[i];
  KnownBug bug = {arena_printf(arena, "%s", key), .guilty = ""};
  Evidence evidence;
  if (!evidence_from_key(bug.key, arena, &evidence))
    return NULL;
  bug.title = bug.key;
  bug.kind = strcmp(evidence.class, "wrong-code") ? evidence.class
                                                  : failure_kind_name(FAILURE_WRONG_RESULT);
  LIST_PUSH(arena, bug.evidence, evidence);
  LIST_PUSH(arena, baseline->bugs, bug);
  return &baseline->bugs.items[baseline->bugs.count - 1];
}

static void add_saved(const char *out, bool as_it_was, Arena *arena, Baseline *baseline) {
  json_t *saved = docket_saved_bugs(out);
  JSON_EACH(entry, saved, "bugs") {
    const char *state = json_text(entry, "state"), *folder = json_copy_text(entry, "dir", arena);
    bool is_wanted = !strcmp(state, "known") || (as_it_was && !strcmp(state, "fixed"));
    KnownBug *bug = is_wanted ? find_or_add(baseline, json_text(entry, "key"), arena) : NULL;
    if (!bug)
      continue;
    bug->title = json_copy_text(entry, "title", arena);
    bug->kind = json_copy_text(entry, "kind", arena);
    bug->guilty = json_copy_text(entry, "guilty", arena);
    bug->is_fixed = !strcmp(state, "fixed");
    Strings ids = json_copy_texts(entry, "findings", arena);
    for (size_t i = 0; i < ids.count; i++)
      LIST_PUSH(arena, bug->findings, ids.items[i]);
    if (!ids.count && *folder && folder_exists(folder))
      LIST_PUSH(arena, bug->examples, folder);
  }
  json_decref(saved);
}

void baseline_recall(const char *out, Arena *arena, Baseline *baseline) {
  add_saved(out, true, arena, baseline);
}

// The bugs that were known to that run stay known, and keep their keys.
static bool read_campaign(const char *out, Arena *arena, Baseline *baseline, Error *error) {
  Docket docket;
  Baseline earlier = {0};
  // A later run must find these examples, although `out` may be a link that is moved each night.
  char *real = arena_alloc(arena, PATH_MAX);
  if (!docket_read(realpath(out, real) ? real : out, NULL, arena, &docket, error))
    return false;
  add_saved(out, false, arena, &earlier);
  bool is_triaged = false;
  for (size_t i = 0; i < docket.exhibits.count; i++)
    is_triaged |= docket.exhibits.items[i].is_coarsely_reduced;
  Bugs bugs = bugs_group(&docket.exhibits, &earlier, &docket.decisions, arena);
  for (const Bug *bug = bugs.items; bug && bug < bugs.items + bugs.count; bug++) {
    KnownBug *known = find_or_add(baseline, bug->key, arena);
    if (!known)
      continue;
    known->title = bug->title;
    known->kind = bug->kind;
    known->guilty = bug->guilty;
    known->is_triaged |= is_triaged;
    // The findings say all that the key does, and also which switches did not help.
    if (bug->findings.count && !bug->known && !known->findings.count)
      known->evidence.count = 0;
    if (!bug->findings.count && *bug->folder)
      LIST_PUSH(arena, known->examples, bug->folder);
    for (size_t i = 0; i < bug->findings.count; i++) {
      const Exhibit *exhibit = bug->findings.items[i];
      LIST_PUSH(arena, known->evidence, exhibit->evidence);
      LIST_PUSH(arena, known->findings, exhibit->id);
      // Beside a reduced example, one that is not may well show another bug.
      if (known->examples.count < MOST_EXAMPLES &&
          exhibit->evidence.is_minimal == bug->findings.items[0]->evidence.is_minimal)
        LIST_PUSH(arena, known->examples, exhibit->folder);
    }
  }
  return true;
}

// Any other word is taken for a finding's id.
static bool begins_as_key(const char *word, Arena *arena) {
  Strings parts = text_split(word, ":", arena);
  static const char *const classes[] = {"wrong-code", "runtime", "runtime-hang"};
  bool does = false;
  for (size_t i = 0; parts.count > 1 && i < COUNT_OF(classes); i++)
    does |= !strcmp(parts.items[1], classes[i]);
  for (FailureKind kind = 0; parts.count > 1 && kind < FAILURE_KIND_COUNT; kind++)
    does |= !strcmp(parts.items[1], failure_kind_name(kind));
  return does;
}

bool baseline_read(const char *path, Arena *arena, Baseline *baseline, Error *error) {
  if (folder_exists(path))
    return read_campaign(path, arena, baseline, error);
  const char *text = text_read(path, LARGEST_LIST, arena, error);
  Strings lines = text ? text_split(text, "\n", arena) : (Strings){0};
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i] + strspn(lines.items[i], " \t"),
               *word = arena_string(arena, line, strcspn(line, " \t#"));
    const char *comment = strchr(line, '#');
    bool is_key = begins_as_key(word, arena);
    KnownBug *bug = is_key ? find_or_add(baseline, word, arena) : NULL;
    if (is_key && !bug)
      return error_set(error, "%s: %s is no key of a bug", path, word);
    if (bug && comment && comment[1 + strspn(comment + 1, " \t")])
      bug->title = comment + 1 + strspn(comment + 1, " \t");
    else if (!bug && *word)
      LIST_PUSH(arena, baseline->findings, word);
  }
  return text;
}

// RECURS_NOT only if it ran on its own machine, and passed wherever it ran. The same driver on
// another machine may have another device.
static Recurrence replay(const char *folder, const char *family, const Target *const *targets,
                         size_t count, RunnerPool *pool) {
  Arena arena = {0};
  Finding finding;
  Recurrence result = RECURS_UNKNOWN;
  bool is_read = finding_read(folder, NULL, &arena, &finding, &(Error){0});
  for (size_t t = 0; is_read && t < count && result != RECURS_ALIKE; t++) {
    if (strcmp(evidence_family(&targets[t]->about, &arena), family) ||
        strcmp(targets[t]->about.compiler_device, finding.target.compiler_device))
      continue;
    Runner *runner = runner_pool_get(pool, targets[t], NULL);
    Attempt attempt = {0};
    Reruns reruns = {finding.reproductions < finding.attempts ? FLAKY_RUNS : STEADY_RUNS,
                     .guards = GUARDS_EVERY_OTHER_RUN};
    Recurrence own = attempt_prepare(&attempt, runner, &finding.test)
                         ? judge_recurrence(runner, &attempt.test, (Symptom){finding.kind, NULL},
                                            reruns, &arena, &attempt.observation)
                         : RECURS_UNKNOWN;
    if (own == RECURS_NOT && locate_is_same_machine(&finding.target, targets[t]))
      result = RECURS_NOT;
    else if (own != RECURS_NOT && own != RECURS_UNKNOWN)
      result = RECURS_ALIKE;
    attempt_free(&attempt);
  }
  arena_free(&arena);
  return result;
}

void baseline_find_fixed(Baseline *baseline, const Target *const *targets, size_t count,
                         const atomic_bool *cancel) {
  RunnerPool pool = {.cancel = cancel};
  for (size_t b = 0; b < baseline->bugs.count && !*cancel; b++) {
    KnownBug *bug = &baseline->bugs.items[b];
    bool passes = bug->examples.count;
    for (size_t i = 0; passes && i < bug->examples.count; i++)
      passes = replay(bug->examples.items[i], bug->evidence.items[0].family, targets, count,
                      &pool) == RECURS_NOT;
    bug->is_fixed = passes && !*cancel;
  }
  runner_pool_free(&pool);
}

bool baseline_has_finding(const Baseline *baseline, const char *id) {
  for (size_t i = 0; i < baseline->bugs.count; i++)
    if (text_is_among(id, baseline->bugs.items[i].findings))
      return true;
  return text_is_among(id, baseline->findings);
}
