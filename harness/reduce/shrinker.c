// Works in rounds. A round checks several proposals at once, and the best of those that hold takes
// the place of the best version. Edits that held but came second are merged in the next round.
#include "harness/reduce/shrinker.h"

#include "harness/finding/features.h"
#include "harness/reduce/bundle.h"
#include "harness/reduce/cvise.h"
#include "oracles/support/base/size.h"
#include "oracles/support/formats/module_file.h"

#include <xxhash.h>

// A version that ends its worker costs a new one, which on PoCL is as much as five builds.
static const double RESTART_COST = 5;
// How many proposals of a round may be expected to hold, for each job.
static const double HOLDERS_A_JOB = 1.5, RESTARTS_A_JOB = 0.4;

// Past this weight of source, a bundle's fixed cost is the smaller part of it on any driver.
enum { HEAVIEST_BUNDLE = 3000 };

static size_t count_spares(const Shrinker *shrinker) {
  return (size_t)shrinker->checks->jobs * MOST_BUNDLED;
}

static void study_best(Shrinker *shrinker) {
  Version *best = shrinker->best;
  const Source *source = &best->test.source;
  shrinker->syntax = syntax_parse(source_is_module(source) ? "" : source->text, &best->arena);
  shrinker->source_weight = weigh_source(source->text);
  shrinker->case_weight = weigh_cases(&best->test);
  shrinker->has_changed(shrinker->context);
}

bool shrinker_begin(Shrinker *shrinker, const TestCase *test, FailureKind kind, Error *error) {
  Arena *arena = &shrinker->arena;
  shrinker->best = ARENA_NEW(arena, Version);
  shrinker->spares = ARENA_ARRAY(arena, Version *, count_spares(shrinker));
  for (size_t i = 0; i < count_spares(shrinker); i++)
    shrinker->spares[i] = ARENA_NEW(arena, Version);
  bool ends_worker = kind == FAILURE_CRASH || kind == FAILURE_BUILD_CRASH || failure_is_hang(kind);
  shrinker->planner.success_cost = ends_worker ? RESTART_COST : 0;
  version_set(shrinker->best, test);
  if (!checks_begin(shrinker->checks, shrinker->best, kind, arena, error))
    return false;
  study_best(shrinker);
  return true;
}

bool shrinker_go_back(Shrinker *shrinker, const TestCase *test) {
  version_set(shrinker->best, test);
  checks_define(shrinker->checks, &shrinker->best, 1);
  planner_move(&shrinker->planner, NULL);
  study_best(shrinker);
  return shrinker->best->is_defined;
}

void shrinker_free(Shrinker *shrinker) {
  for (size_t i = 0; i < count_spares(shrinker); i++)
    version_free(shrinker->spares[i]);
  version_free(shrinker->best);
  planner_free(&shrinker->planner);
  arena_free(&shrinker->round_arena);
  arena_free(&shrinker->arena);
}

static void swap(Version **one, Version **other) {
  Version *former = *one;
  *one = *other;
  *other = former;
}

// `places` is as for planner_move(), and matters only if the source has changed.
static void accept(Shrinker *shrinker, size_t spare, const size_t *places) {
  size_t expected = places ? places[shrinker->syntax.token_count] : 0;
  bool is_same =
      !strcmp(shrinker->best->test.source.text, shrinker->spares[spare]->test.source.text);
  swap(&shrinker->best, &shrinker->spares[spare]);
  shrinker->accepted++;
  study_best(shrinker);
  if (!is_same)
    planner_move(&shrinker->planner, expected == shrinker->syntax.token_count ? places : NULL);
}

static bool is_lighter(const Shrinker *shrinker, const TestCase *proposal) {
  uint64_t source = weigh_source(proposal->source.text), cases = weigh_cases(proposal);
  return source <= shrinker->source_weight && cases <= shrinker->case_weight &&
         source + cases < shrinker->source_weight + shrinker->case_weight;
}

// Whether the proposal has been made before, and has not held.
static uint64_t *refusal_of(Shrinker *shrinker, const TestCase *proposal) {
  uint64_t key = XXH3_64bits_withSeed(proposal->source.text, proposal->source.size,
                                      (proposal->input ? case_hash(proposal->input) : 0) +
                                          weigh_cases(proposal) +
                                          XXH3_64bits(&proposal->itinerary, sizeof(Itinerary)));
  return &map_at(&shrinker->refused, key | 1, &shrinker->arena)->number;
}

// The precautions that earlier false steps have shown to be needed.
static bool withstands_doubt(Shrinker *shrinker, Version *version) {
  return witnesses_watched_agree(shrinker->witnesses, &version->attempt.test) &&
         (!shrinker->needs_fresh_workers ||
          checks_afresh(shrinker->checks, version, shrinker->checks->attempts));
}

// Checks the first `count` spares, each in a build of its own. Gives the first that holds, or
// `count`.
static size_t check_singly(Shrinker *shrinker, size_t count) {
  Version *defined[count + 1];
  size_t defined_count = 0, winner = count;
  checks_define(shrinker->checks, shrinker->spares, count);
  for (size_t i = 0; i < count; i++)
    if (shrinker->spares[i]->is_defined)
      defined[defined_count++] = shrinker->spares[i];
  checks_run(shrinker->checks, defined, defined_count);
  shrinker->run += defined_count;
  for (size_t i = 0; i < count; i++) {
    Version *version = shrinker->spares[i];
    // One that comes second may be proposed again.
    bool holds = version->fails && (winner < count || withstands_doubt(shrinker, version));
    *refusal_of(shrinker, &version->test) = !holds;
    winner = holds && winner == count ? i : winner;
  }
  return winner;
}

void shrinker_cut(Shrinker *shrinker, Cut *cut) {
  size_t jobs = shrinker->checks->jobs, numbers[jobs], number = 0;
  for (bool has_more = true; has_more && !shrinker->should_stop(shrinker->context);) {
    CutInput best = {&shrinker->best->test, &shrinker->syntax, &shrinker->best->attempt};
    size_t count = 0;
    while (has_more && count < jobs) {
      Version *version = shrinker->spares[count];
      TestCase *proposal = &version->test;
      version_set(version, best.test);
      has_more = cut(&best, numbers[count] = number++, &version->arena, proposal);
      count += has_more && is_lighter(shrinker, proposal) &&
               source_is_module(&proposal->source) == source_is_module(&best.test->source) &&
               !(*refusal_of(shrinker, proposal))++;
    }
    size_t winner = check_singly(shrinker, count);
    if (winner < count) {
      accept(shrinker, winner, NULL);
      number = numbers[winner];
      has_more = true;
    }
  }
}

// A group of edits, and what edits_apply() gave for it. Its version is the spare of the same index.
typedef struct {
  Group group;
  const size_t *places;
} Proposal;

typedef struct {
  Edits edits;
  Proposal *proposals;
  size_t count; // Of those that are defined.
  bool has_tried_any;
} Round;

static void keep_feature_edits(const Shrinker *shrinker, Edits *edits) {
  Version trial = {0};
  size_t kept = 0, uses = features_count_uses(&shrinker->best->test, &trial.arena);
  for (size_t i = 0; i < edits->all.count; i++) {
    version_set(&trial, &shrinker->best->test);
    edits_apply(edits, &edits->all.items[i], 1, &trial.arena, &trial.test);
    if (features_count_uses(&trial.test, &trial.arena) < uses)
      edits->all.items[kept++] = edits->all.items[i];
  }
  edits->all.count = kept;
  version_free(&trial);
}

// Fills proposal `index` with the next group that needs a check. False if there is none.
static bool propose(Shrinker *shrinker, Round *round, size_t index) {
  Version *version = shrinker->spares[index];
  Proposal *proposal = &round->proposals[index];
  Group *group = &proposal->group;
  while (planner_choose(&shrinker->planner, group)) {
    round->has_tried_any = true;
    version_set(version, &shrinker->best->test);
    proposal->places = edits_apply(&round->edits, group->edits.items, group->edits.count,
                                   &shrinker->round_arena, &version->test);
    Source *source = &version->test.source;
    source->text = arena_string(&version->arena, source->text, source->size);
    uint64_t refusal = *refusal_of(shrinker, &version->test);
    if (!refusal && is_lighter(shrinker, &version->test))
      return true;
    planner_report(&shrinker->planner, group, refusal > 1 ? HURDLE_FAILS : HURDLE_DEFINED);
  }
  return false;
}

static void refuse(Shrinker *shrinker, Round *round, size_t index, Hurdle hurdle) {
  *refusal_of(shrinker, &shrinker->spares[index]->test) = 1 + hurdle;
  planner_report(&shrinker->planner, &round->proposals[index].group, hurdle);
}

static size_t count_bundled(const Shrinker *shrinker) {
  return size_min(HEAVIEST_BUNDLE / (shrinker->source_weight + 1), MOST_BUNDLED);
}

// A round has a proposal for each job. It takes more, to be bundled, while few are likely to hold.
static bool wants_more(const Shrinker *shrinker, const Round *round, size_t count) {
  double holders = 0, jobs = shrinker->checks->jobs;
  for (size_t i = 0; i < count; i++)
    holders += round->proposals[i].group.chance;
  return count < shrinker->checks->jobs ||
         (shrinker->checks->makes_bundles &&
          count < shrinker->checks->jobs * count_bundled(shrinker) &&
          holders < jobs * (shrinker->planner.success_cost > 0 ? RESTARTS_A_JOB : HOLDERS_A_JOB));
}

// The place of a proposal that is not defined is filled again before the driver is asked.
static void gather(Shrinker *shrinker, Round *round) {
  while (!shrinker->should_stop(shrinker->context)) {
    size_t first = round->count, end = first;
    while (wants_more(shrinker, round, end) && propose(shrinker, round, end))
      end++;
    if (end == first)
      return;
    checks_define(shrinker->checks, shrinker->spares + first, end - first);
    for (size_t i = first; i < end; i++) {
      if (!shrinker->spares[i]->is_defined) {
        refuse(shrinker, round, i, HURDLE_DEFINED);
        continue;
      }
      round->proposals[round->count] = round->proposals[i];
      swap(&shrinker->spares[round->count++], &shrinker->spares[i]);
    }
  }
}

// Of the proposals that fail, the lightest; or the round's count.
static size_t find_lightest(const Shrinker *shrinker, const Round *round) {
  size_t lightest = round->count;
  uint64_t least = UINT64_MAX;
  for (size_t i = 0; i < round->count; i++) {
    uint64_t weight = weigh_source(shrinker->spares[i]->test.source.text);
    if (shrinker->spares[i]->fails && weight < least) {
      least = weight;
      lightest = i;
    }
  }
  return lightest;
}

static void decide(Shrinker *shrinker, Round *round) {
  checks_run(shrinker->checks, shrinker->spares, round->count);
  shrinker->run += round->count;
  size_t winner;
  while ((winner = find_lightest(shrinker, round)) < round->count &&
         !withstands_doubt(shrinker, shrinker->spares[winner]))
    shrinker->spares[winner]->fails = false;
  for (size_t i = 0; i < round->count; i++) {
    if (shrinker->spares[i]->fails)
      planner_report(&shrinker->planner, &round->proposals[i].group, HURDLE_COUNT);
    else
      refuse(shrinker, round, i, HURDLE_FAILS);
  }
  if (winner < round->count)
    accept(shrinker, winner, round->proposals[winner].places);
}

void shrinker_edit(Shrinker *shrinker, unsigned kinds, bool must_lose_feature) {
  Arena *arena = &shrinker->round_arena;
  for (bool has_more = true; has_more && !shrinker->should_stop(shrinker->context);) {
    const TestCase *best = &shrinker->best->test;
    if (!shrinker->has_tried_bundle && count_bundled(shrinker) > 1 &&
        bundle_admits(&shrinker->best->attempt.test)) {
      shrinker->has_tried_bundle = true;
      checks_try_bundle(shrinker->checks, shrinker->best);
    }
    arena_reset(arena);
    Round round = {
        edits_list(&shrinker->syntax, best->input ? best->input->kernel : "", kinds, arena),
        .proposals = ARENA_ARRAY(arena, Proposal, count_spares(shrinker))};
    if (must_lose_feature)
      keep_feature_edits(shrinker, &round.edits);
    planner_begin(&shrinker->planner, &round.edits, (double)weigh_text(best->source.text));
    gather(shrinker, &round);
    decide(shrinker, &round);
    has_more = round.has_tried_any || planner_forgive(&shrinker->planner);
  }
}

// C-Vise may pass through versions that are larger than our best.
static bool is_interesting(void *context, const char *bytes, size_t size) {
  Shrinker *shrinker = context;
  Version *version = shrinker->spares[0];
  TestCase *proposal = &version->test;
  version_set(version, &shrinker->best->test);
  Arena *arena = &version->arena;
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
  if (!strcmp(proposal->source.text, shrinker->best->test.source.text))
    return true;
  bool holds = !*refusal_of(shrinker, proposal) && check_singly(shrinker, 1) == 0;
  if (holds && is_lighter(shrinker, proposal))
    accept(shrinker, 0, NULL);
  return holds;
}

static bool should_stop(void *context) {
  const Shrinker *shrinker = context;
  return shrinker->should_stop(shrinker->context);
}

void shrinker_ask_cvise(Shrinker *shrinker, bool is_thorough, Error *error) {
  if (!should_stop(shrinker))
    cvise_run(&shrinker->best->test.source,
              &(CviseClient){shrinker, is_interesting, should_stop, is_thorough}, error);
}
