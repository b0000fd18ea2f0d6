// Findings are placed one at a time, those with the best evidence first. Each joins the bug whose
// leader it is most like, or else leads a new one. Only leaders are compared with, so that a chain
// of small differences does not join two bugs.
#include "harness/triage/bugs.h"

#include "harness/finding/features.h"
#include "harness/finding/title.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

#include <math.h>
#include <stdlib.h>

const char *bug_state_name(BugState state) {
  return (const char *const[]){"new", "known", "fixed"}[state];
}

Exhibit exhibit_of(const Finding *finding, const char *folder, Arena *arena) {
  Arena scratch = {0};
  Evidence evidence = evidence_of(finding, &scratch);
  const Case *input = finding->test.input;
  Exhibit exhibit = {path_name(folder),
                     folder,
                     finding->target.id,
                     finding->kind,
                     finding->ground,
                     title_of(finding, &evidence, &scratch),
                     title_guilty(finding, &evidence, &scratch),
                     arena_printf(&scratch, "%s%s%s", finding->file, input ? ", " : "",
                                  input ? input->kernel : ""),
                     finding->summary,
                     gravity_describe(finding->deviation, finding->mismatch_count, &scratch),
                     evidence,
                     text_count_nonblank(features_needed_source(&finding->test, &scratch)),
                     finding->is_coarsely_reduced,
                     finding->is_fully_reduced,

                     finding->is_examined};
  exhibit.id = *finding->id ? finding->id : exhibit.id;
  const char **texts[] = {&exhibit.id,     &exhibit.folder, &exhibit.target,  &exhibit.title,
                          &exhibit.guilty, &exhibit.place,  &exhibit.summary, &exhibit.deviation};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    *texts[i] = arena_printf(arena, "%s", *texts[i]);
  evidence_keep(&exhibit.evidence, arena);
  arena_free(&scratch);
  return exhibit;
}

static int by_strength(const void *left, const void *right) {
  const Exhibit *one = *(const Exhibit *const *)left, *other = *(const Exhibit *const *)right;
  if (one->evidence.is_minimal != other->evidence.is_minimal)
    return one->evidence.is_minimal ? -1 : 1;
  if (one->is_fully_reduced != other->is_fully_reduced)
    return one->is_fully_reduced ? -1 : 1;
  if (one->is_coarsely_reduced != other->is_coarsely_reduced)
    return one->is_coarsely_reduced ? -1 : 1;
  if (one->characters != other->characters)
    return one->characters < other->characters ? -1 : 1;
  return strcmp(one->id, other->id);
}

// Only reduced evidence vouches for a reduced finding, unless the earlier run has none. Then it is
// enough that one of its kernels had all that this one needs.
static double likeness_to_known(const KnownBug *known, const Exhibit *exhibit) {
  if (text_is_among(exhibit->id, known->findings))
    return 2;
  double best = 0;
  for (size_t i = 0; i < known->evidence.count && !known->is_fixed; i++) {
    const Evidence *earlier = &known->evidence.items[i];
    if (earlier->is_minimal || !known->is_triaged || !exhibit->evidence.is_minimal)
      best = fmax(best, evidence_likeness(earlier, &exhibit->evidence));
  }
  return best;
}

double bug_accounts_for(const Bug *bug, const Exhibit *exhibit) {
  if (bug->known)
    return likeness_to_known(bug->known, exhibit);
  const Exhibit *leader = bug->findings.items[0];
  // A failure that is shown to break a firm rule is not explained by a bug in a doubtful one.
  return leader == exhibit || exhibit->ground < leader->ground
             ? 0
             : evidence_likeness(&leader->evidence, &exhibit->evidence);
}

static bool is_decided(const Decisions *decisions, const char *id) {
  for (size_t i = 0; i < decisions->split.count; i++)
    if (text_is_among(id, decisions->split.items[i]))
      return true;
  return false;
}

static void place(Bugs *bugs, const Exhibit *exhibit, Arena *arena) {
  Bug *best = NULL;
  double most = 0;
  for (size_t i = 0; i < bugs->count; i++) {
    double likeness = bug_accounts_for(&bugs->items[i], exhibit);
    if (likeness >= LIKENESS_SAME && likeness > most) {
      most = likeness;
      best = &bugs->items[i];
    }
  }
  if (!best) {
    LIST_PUSH(arena, *bugs, {0});
    best = &bugs->items[bugs->count - 1];
  }
  LIST_PUSH(arena, best->findings, exhibit);
}

static bool has_any(const Bug *bug, Strings ids) {
  for (size_t i = 0; i < bug->findings.count; i++)
    if (text_is_among(bug->findings.items[i]->id, ids))
      return true;
  return false;
}

static void join(Bugs *bugs, Strings ids, Arena *arena) {
  Bug *first = NULL;
  for (Bug *bug = bugs->items; bug && bug < bugs->items + bugs->count; bug++) {
    if (!has_any(bug, ids))
      continue;
    for (size_t i = 0; first && i < bug->findings.count; i++)
      LIST_PUSH(arena, first->findings, bug->findings.items[i]);
    if (first)
      *bug = (Bug){0};
    first = first ? first : bug;
  }
  if (first)
    qsort((void *)first->findings.items, first->findings.count, sizeof *first->findings.items,
          by_strength);
}

// A bug that the user split off is known only by its findings' ids, as its evidence is another's.
static void split_off(Bugs *bugs, const Exhibit *const *order, size_t count, Strings ids,
                      Arena *arena) {
  Bug *bug = NULL;
  for (size_t i = 0; i < bugs->count; i++) {
    const KnownBug *known = bugs->items[i].known;
    bool is_same = known && !bugs->items[i].findings.count && known->findings.count == ids.count;
    for (size_t k = 0; is_same && k < ids.count; k++)
      is_same = text_is_among(ids.items[k], known->findings);
    bug = is_same ? &bugs->items[i] : bug;
  }
  if (!bug) {
    LIST_PUSH(arena, *bugs, {0});
    bug = &bugs->items[bugs->count - 1];
  }
  for (size_t i = 0; i < count; i++)
    if (text_is_among(order[i]->id, ids))
      LIST_PUSH(arena, bug->findings, order[i]);
}

static bool is_taken(const Bugs *bugs, const Bug *asking, const char *key) {
  for (size_t i = 0; i < bugs->count; i++)
    if (&bugs->items[i] != asking && bugs->items[i].key && !strcmp(bugs->items[i].key, key))
      return true;
  return false;
}

// A known bug keeps its key, so that it is the same test in every night's report.
static void describe(const Bugs *bugs, Bug *bug, const Baseline *baseline, Arena *arena) {
  const KnownBug *known = bug->known;
  if (known) {
    bug->state = known->is_fixed && !bug->findings.count ? BUG_FIXED : BUG_KNOWN;
    bug->title = known->title;
    bug->family = known->evidence.items[0].family;
    bug->kind = known->kind;
    bug->guilty = known->guilty;
    bug->folder = known->examples.count ? known->examples.items[0] : "";
  }
  if (!bug->findings.count)
    return;
  const Exhibit *best = bug->findings.items[0];
  if (!known || !known->examples.count || best->evidence.is_minimal) {
    bug->title = best->title;
    bug->guilty = best->guilty;
  }
  bug->family = best->evidence.family;
  bug->kind = failure_kind_name(best->kind);
  bug->folder = best->folder;
  if (known)
    return;
  bug->state = has_any(bug, baseline->findings) ? BUG_KNOWN : BUG_NEW;
  const char *key = bug->key = evidence_key(&best->evidence, arena);
  for (unsigned number = 2; is_taken(bugs, bug, bug->key); number++)
    bug->key = arena_printf(arena, "%s:n=%u", key, number);
}

// Wrong code comes first, then crashes and hangs, then failures of the build and the API, then edge
// cases of built-ins, and last what the specification does not plainly forbid.
static unsigned mildness(const Bug *bug) {
  if (!bug->findings.count)
    return 100;
  const Exhibit *best = bug->findings.items[0];
  const Evidence *evidence = &best->evidence;
  bool is_of_builtin = evidence->is_minimal && evidence->wrongness != VALUE_IS_NO_FLOAT &&
                       !evidence->passing.count && evidence_has_builtin(evidence);
  unsigned rank = is_of_builtin ? 3U + (evidence->wrongness != VALUE_IS_FAR)
                  : best->kind == FAILURE_WRONG_RESULT || best->kind == FAILURE_STRAY_WRITE ? 0
                  : best->kind == FAILURE_API_ERROR || best->kind >= FAILURE_BUILD_REJECTS_VALID
                      ? 2
                      : 1;
  return 10 * best->ground + rank;
}

static int by_urgency(const void *left, const void *right) {
  const Bug *one = left, *other = right;
  if (one->state != other->state)
    return one->state < other->state ? -1 : 1;
  if (mildness(one) != mildness(other))
    return mildness(one) < mildness(other) ? -1 : 1;
  if (one->findings.count != other->findings.count)
    return one->findings.count > other->findings.count ? -1 : 1;
  return strcmp(one->key, other->key);
}

Bugs bugs_group(const Exhibits *exhibits, const Baseline *baseline, const Decisions *decisions,
                Arena *arena) {
  const Exhibit **order = ARENA_ARRAY(arena, const Exhibit *, exhibits->count + 1);
  for (size_t i = 0; i < exhibits->count; i++)
    order[i] = &exhibits->items[i];
  qsort((void *)order, exhibits->count, sizeof *order, by_strength);
  Bugs all = {0}, bugs = {0};
  for (size_t i = 0; i < baseline->bugs.count; i++)
    LIST_PUSH(arena, all, {baseline->bugs.items[i].key, .known = &baseline->bugs.items[i]});
  for (size_t i = 0; i < exhibits->count; i++)
    if (!is_decided(decisions, order[i]->id))
      place(&all, order[i], arena);
  for (size_t i = 0; i < decisions->split.count; i++)
    split_off(&all, order, exhibits->count, decisions->split.items[i], arena);
  for (size_t i = 0; i < decisions->joined.count; i++)
    join(&all, decisions->joined.items[i], arena);
  for (size_t i = 0; i < all.count; i++) {
    if (!all.items[i].known && !all.items[i].findings.count)
      continue;
    describe(&all, &all.items[i], baseline, arena);
    LIST_PUSH(arena, bugs, all.items[i]);
  }
  if (bugs.count)
    qsort(bugs.items, bugs.count, sizeof *bugs.items, by_urgency);
  return bugs;
}
