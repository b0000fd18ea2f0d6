// Plans a reduction as probabilistic delta debugging does. Each edit has a chance of keeping the
// case defined and failing, and a group is as large as gives the most weight for a build. If a
// group is refused, its edits come under suspicion, and go on in smaller groups until the culprit
// is alone. That one is not tried again while the source stays much the same.
#include "harness/reduce/planner.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

static const double BUILD_COST = 3;  // In runs of clang and the oracle.
static const double GUESS_COUNT = 4; // A first guess is worth as many trials,
static const double FADING = 0.92;   // and each trial fades those before it.
static const double SURE = 0.99, UNLIKELY = 0.02, SECOND_TRY = 0.1;
static const double FORGIVEN_AT = 0.9; // Of the weight at which an edit was refused.
static const double MOST_DOOM = 0.25;
enum { USUAL_MISSES = 6, MOST_MISSES = 22, MISSES_A_HIT = 2 };

static const double guesses[EDIT_KIND_COUNT][HURDLE_COUNT] = {
#define X(constant, defined, stays) {defined, stays},
    EDIT_KINDS(X)
#undef X
};

typedef struct History History;

// A group that was refused.
typedef struct {
  History **members;
  size_t count;
} Suspicion;

struct History {
  EditSite site;
  bool has_cleared[HURDLE_COUNT];
  const Suspicion *suspicions[HURDLE_COUNT]; // The latest.
  double priors[HURDLE_COUNT];               // Its chances, but for those.
  bool is_refused;
  bool is_second_try;
  Hurdle refused_at;
  double refused_weight;
};

struct Prospect {
  Edit *edit;
  History *history; // NULL until it is tried.
  double gain;      // As far as it is believed.
  double chances[HURDLE_COUNT];
  size_t largest_group;
  bool is_taken;
};

static uint64_t key_of(EditSite site) {
  size_t words[] = {site.kind,      site.variant,    site.whole.first,
                    site.whole.end, site.part.first, site.part.end};
  return XXH3_64bits(words, sizeof words) | 1;
}

static double prior_of(const Planner *planner, const Prospect *prospect, Hurdle hurdle) {
  const History *history = prospect->history;
  EditKind kind = prospect->edit->site.kind;
  if (history && history->has_cleared[hurdle])
    return SURE;
  if (history && history->is_second_try && history->refused_at == hurdle)
    return SECOND_TRY;
  double cleared = planner->counts[kind][hurdle].cleared;
  double chance = (cleared + GUESS_COUNT * guesses[kind][hurdle]) /
                  (cleared + GUESS_COUNT + planner->counts[kind][hurdle].stumbled);
  // The more of the source it takes, the likelier that it takes what the failure needs.
  if (hurdle == HURDLE_FAILS && kind != EDIT_UNUSED)
    chance *= 1 - fmin(prospect->edit->gain / planner->weight, 1);
  return fmax(UNLIKELY, fmin(chance, SURE));
}

// How many of a refused group's edits may still be the culprit, and the chance that one of them
// would be. None, if a smaller group or a lone edit has explained the refusal since.
static size_t count_suspects(const Suspicion *suspicion, Hurdle hurdle, double *guilt) {
  size_t count = 0;
  double innocence = 1;
  for (size_t i = 0; suspicion && i < suspicion->count; i++) {
    const History *member = suspicion->members[i];
    const Suspicion *own = member->suspicions[hurdle];
    if (member->is_refused || (own && own->count < suspicion->count))
      return 0;
    count += own != NULL;
    innocence *= own ? member->priors[hurdle] : 1;
  }
  *guilt = 1 - innocence;
  return count;
}

// Where each statement feeds the next, hundreds of edits promise most of the source, and all are
// refused. So after many misses, large gains are believed less and less, and modest edits get a
// turn.
static double believed_gain(const Planner *planner, const Edit *edit) {
  double excess = (int)planner->misses - USUAL_MISSES;
  return excess > 0 ? fmin(edit->gain, planner->weight / exp2(excess / 2)) : edit->gain;
}

static void assess(const Planner *planner, Prospect *prospect) {
  prospect->gain = believed_gain(planner, prospect->edit);
  prospect->largest_group = SIZE_MAX;
  for (Hurdle hurdle = 0; hurdle < HURDLE_COUNT; hurdle++) {
    const History *history = prospect->history;
    double guilt = 1;
    size_t suspects = history ? count_suspects(history->suspicions[hurdle], hurdle, &guilt) : 0;
    prospect->chances[hurdle] = suspects ? fmax(UNLIKELY, 1 - (1 - history->priors[hurdle]) / guilt)
                                         : prior_of(planner, prospect, hurdle);
    if (suspects && (suspects + 1) / 2 < prospect->largest_group)
      prospect->largest_group = (suspects + 1) / 2;
  }
}

void planner_begin(Planner *planner, const Edits *edits, double weight) {
  Arena *arena = &planner->round_arena;
  arena_reset(arena);
  planner->weight = weight;
  planner->token_count = edits->syntax->token_count;
  planner->doom = ARENA_ARRAY(arena, double, planner->token_count);
  Map known = {0};
  for (size_t i = 0; i < planner->histories.count; i++) {
    History *history = planner->histories.items[i];
    MapValue *value = map_at(&known, key_of(history->site), arena);
    if (!value->pointer || history->is_refused)
      value->pointer = history;
  }
  planner->prospects.items = ARENA_ARRAY(arena, Prospect, edits->all.count);
  planner->prospects.count = edits->all.count;
  for (size_t i = 0; i < edits->all.count; i++) {
    Edit *edit = edits->all.items[i];
    planner->prospects.items[i] =
        (Prospect){edit, .history = map_get(&known, key_of(edit->site)).pointer};
  }
}

static double chance_of(const Prospect *prospect) {
  return prospect->chances[HURDLE_DEFINED] * prospect->chances[HURDLE_FAILS];
}

// By weight saved for the risk to the rest of a group.
static int compare_promise(const void *left, const void *right) {
  const Prospect *one = *(const Prospect *const *)left, *other = *(const Prospect *const *)right;
  double ones = one->gain * chance_of(one) / (1 - chance_of(one));
  double others = other->gain * chance_of(other) / (1 - chance_of(other));
  return ones != others ? (ones < others) - (ones > others) : (one > other) - (one < other);
}

// Whether it overlaps the group, or another group is likely to make it needless.
static bool is_in_the_way(const Planner *planner, const Edit *edit, const bool *is_changed) {
  for (size_t i = 0; i < edit->changes.count; i++) {
    Stretch stretch = edit->changes.items[i].stretch;
    for (size_t token = stretch.first; token < stretch.end; token++)
      if (is_changed[token] || planner->doom[token] > MOST_DOOM)
        return true;
  }
  return false;
}

static double yield_of(const Planner *planner, double gain, double defined, double fails) {
  return gain * defined * fails / (1 + BUILD_COST * defined * (1 + planner->success_cost * fails));
}

bool planner_choose(Planner *planner, Group *group) {
  Arena *arena = &planner->round_arena;
  LIST(Prospect *) open = {0};
  for (size_t i = 0; i < planner->prospects.count; i++) {
    Prospect *prospect = &planner->prospects.items[i];
    if (prospect->is_taken || (prospect->history && prospect->history->is_refused))
      continue;
    assess(planner, prospect);
    LIST_PUSH(arena, open, prospect);
  }
  if (open.count)
    qsort((void *)open.items, open.count, sizeof *open.items, compare_promise);

  *group = (Group){0};
  bool *is_changed = ARENA_ARRAY(arena, bool, planner->token_count);
  double defined = 1, fails = 1;
  for (size_t i = 0, room = SIZE_MAX; i < open.count && group->edits.count < room; i++) {
    Prospect *prospect = open.items[i];
    Edit *edit = prospect->edit;
    if (prospect->largest_group <= group->edits.count ||
        yield_of(planner, group->gain + prospect->gain, defined * prospect->chances[HURDLE_DEFINED],
                 fails * prospect->chances[HURDLE_FAILS]) <=
            yield_of(planner, group->gain, defined, fails) ||
        is_in_the_way(planner, edit, is_changed))
      continue;
    for (size_t j = 0; j < edit->changes.count; j++) {
      Stretch stretch = edit->changes.items[j].stretch;
      memset(is_changed + stretch.first, true, stretch.end - stretch.first);
    }
    prospect->is_taken = true;
    LIST_PUSH(arena, group->edits, edit);
    LIST_PUSH(arena, group->prospects, prospect);
    group->gain += prospect->gain;
    defined *= prospect->chances[HURDLE_DEFINED];
    fails *= prospect->chances[HURDLE_FAILS];
    room = prospect->largest_group < room ? prospect->largest_group : room;
  }
  group->chance = defined * fails;
  for (size_t token = 0; token < planner->token_count; token++)
    planner->doom[token] += is_changed[token] ? group->chance : 0;
  return group->edits.count;
}

// Each kind's rate is of the edits that got over a hurdle, against the groups that did not. A
// refusal is shared among a group's edits, and one of suspects has been counted before.
static void count_trial(Planner *planner, const Group *group, Hurdle hurdle, bool has_cleared) {
  double risks = 0, guilt;
  bool has_faded[EDIT_KIND_COUNT] = {0};
  for (size_t i = 0; i < group->prospects.count; i++) {
    const Prospect *prospect = group->prospects.items[i];
    risks += 1 - prospect->chances[hurdle];
    if (!has_cleared && count_suspects(prospect->history->suspicions[hurdle], hurdle, &guilt))
      return;
  }
  for (size_t i = 0; i < group->prospects.count; i++) {
    const Prospect *prospect = group->prospects.items[i];
    EditKind kind = prospect->edit->site.kind;
    if (prospect->history->has_cleared[hurdle] || prospect->history->is_second_try)
      continue;
    double fading = has_faded[kind] ? 1 : FADING;
    has_faded[kind] = true;
    planner->counts[kind][hurdle].cleared *= fading;
    planner->counts[kind][hurdle].stumbled *= fading;
    if (has_cleared)
      planner->counts[kind][hurdle].cleared++;
    else
      planner->counts[kind][hurdle].stumbled += (1 - prospect->chances[hurdle]) / risks;
  }
}

static void refuse(const Planner *planner, History *history, Hurdle hurdle) {
  history->is_refused = true;
  history->refused_at = hurdle;
  history->refused_weight = planner->weight;
}

static void suspect(Planner *planner, const Group *group, Hurdle hurdle) {
  size_t count = group->prospects.count;
  Suspicion *suspicion = ARENA_NEW(&planner->arena, Suspicion);
  *suspicion = (Suspicion){ARENA_ARRAY(&planner->arena, History *, count), count};
  for (size_t i = 0; i < count; i++) {
    Prospect *prospect = group->prospects.items[i];
    History *history = suspicion->members[i] = prospect->history;
    history->priors[hurdle] = prior_of(planner, prospect, hurdle);
    history->suspicions[hurdle] = suspicion;
    history->has_cleared[hurdle] = false;
    prospect->is_taken = false;
    if (count == 1)
      refuse(planner, history, hurdle);
  }
  // Its edits may go on in this round.
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < group->edits.items[i]->changes.count; j++) {
      Stretch stretch = group->edits.items[i]->changes.items[j].stretch;
      for (size_t token = stretch.first; token < stretch.end; token++)
        planner->doom[token] -= group->chance;
    }
}

// The last suspect of a group needs no build to convict it.
static void acquit(const Planner *planner, History *history, Hurdle hurdle) {
  const Suspicion *suspicion = history->suspicions[hurdle];
  double guilt;
  history->has_cleared[hurdle] = true;
  history->suspicions[hurdle] = NULL;
  if (hurdle != HURDLE_FAILS || count_suspects(suspicion, hurdle, &guilt) != 1)
    return;
  for (size_t i = 0; i < suspicion->count; i++)
    if (suspicion->members[i]->suspicions[hurdle] == suspicion)
      refuse(planner, suspicion->members[i], hurdle);
}

void planner_report(Planner *planner, const Group *group, Hurdle stumbled_at) {
  for (size_t i = 0; i < group->prospects.count; i++) {
    Prospect *prospect = group->prospects.items[i];
    if (prospect->history)
      continue;
    prospect->history = ARENA_NEW(&planner->arena, History);
    prospect->history->site = prospect->edit->site;
    LIST_PUSH(&planner->arena, planner->histories, prospect->history);
  }
  for (Hurdle hurdle = 0; hurdle < stumbled_at; hurdle++) {
    count_trial(planner, group, hurdle, true);
    for (size_t i = 0; i < group->prospects.count; i++)
      acquit(planner, group->prospects.items[i]->history, hurdle);
  }
  for (size_t i = 0; i < group->prospects.count; i++)
    group->prospects.items[i]->history->is_refused = false;
  if (stumbled_at == HURDLE_FAILS && planner->misses < MOST_MISSES)
    planner->misses++;
  if (stumbled_at == HURDLE_COUNT && planner->misses >= MISSES_A_HIT)
    planner->misses -= MISSES_A_HIT;
  if (stumbled_at < HURDLE_COUNT) {
    count_trial(planner, group, stumbled_at, false);
    suspect(planner, group, stumbled_at);
  }
}

static Stretch moved(Stretch stretch, const size_t *places) {
  return (Stretch){places[stretch.first], places[stretch.end]};
}

void planner_move(Planner *planner, const size_t *places) {
  size_t kept = 0;
  for (size_t i = 0; places && i < planner->histories.count; i++) {
    History *history = planner->histories.items[i];
    EditSite *site = &history->site;
    site->whole = moved(site->whole, places);
    site->part = moved(site->part, places);
    if (site->whole.first < site->whole.end)
      planner->histories.items[kept++] = history;
  }
  planner->histories.count = kept;
}

// Statements are few, and each that stays needlessly shows, so any change gives them another try.
static bool is_forgiven(const Planner *planner, const History *history) {
  bool is_deletion = history->site.kind == EDIT_STATEMENT || history->site.kind == EDIT_UNUSED;
  return planner->weight < (is_deletion ? 1 : FORGIVEN_AT) * history->refused_weight;
}

bool planner_forgive(Planner *planner) {
  bool has_any = false;
  for (size_t i = 0; i < planner->prospects.count; i++) {
    History *history = planner->prospects.items[i].history;
    if (history && history->is_refused && is_forgiven(planner, history)) {
      *history = (History){history->site, .is_second_try = true, history->refused_at};
      has_any = true;
    }
  }
  return has_any;
}

void planner_free(Planner *planner) {
  arena_free(&planner->arena);
  arena_free(&planner->round_arena);
}
