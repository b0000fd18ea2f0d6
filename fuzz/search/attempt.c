// Chooses the next candidate of a search, and makes it defined.
//
// Until a round has a case, it is *opening*: candidates are seeds, newly generated, or taken from
// the pool. The longer that goes on, the further they may depart from the round's planned shape.
// Once the round has a case, candidates are mutations of that case and of the pool.
#include "fuzz/search/attempt.h"

#include "fuzz/search/generate.h"
#include "fuzz/search/mutate.h"
#include "fuzz/search/shape.h"
#include "fuzz/search/solve.h"

enum {
  HEAVY_ROOM = 2 << 20,
  HEAVY_DOUBLINGS = 5,
  GENTLE_AFTER = 2, // Failures in a row.
  USUAL_STEPS = 2 * 1000 * 1000,
  MOST_PLANNED_STEPS = 80 * 1000 * 1000,
  WORK_PER_TRY = 15 * 1000 * 1000,
};

// After this many tries without a case, a round may give up more of its planned shape.
enum { CHANGE_GROUP_AFTER = 3, ONE_WORK_ITEM_AFTER = 7, REUSE_SHAPE_AFTER = 11 };

static bool take_seed(Search *search, Attempt *attempt) {
  const Signature *signature = search->space.signature;
  while (search->progress.seeds_taken < search->options.seed_count) {
    const Case *seed = search->options.seeds[search->progress.seeds_taken++];
    Error why;
    if ((!seed->kernel || strcmp(seed->kernel, signature->name) == 0) &&
        case_fits_signature(seed, signature, &why)) {
      *attempt =
          (Attempt){ATTEMPT_SEED, candidate_from_case(&search->space, seed, &search->scratch),
                    FREEDOM_ANY_GROUP};
      return true;
    }
  }
  return false;
}

static Candidate adapt_parent(Search *search, const NDRange *range, bool to_solve) {
  Random *random = &search->progress.random;
  const PoolEntry *parent = (to_solve ? pool_choose_frontier : pool_choose)(&search->pool, random);
  Candidate candidate = candidate_copy(&parent->candidate, &search->scratch);
  if (!shape_shares_build(&candidate.input.range, range))
    generate_for_range(&candidate, range, random);
  return candidate;
}

// The round's shape, with no more work-items than the kernel's speed allows.
static NDRange plan_shape(Search *search, uint64_t tries) {
  Progress *progress = &search->progress;
  Random *random = &progress->random;
  NDRange range = shape_choose(&search->space, progress->round, random);
  // With the wrong group size, a kernel may be defined and yet compute nothing that can be checked.
  // So after such cases, try a size that it may have been written for.
  if (tries >= CHANGE_GROUP_AFTER && progress->rejections && random_chance(random, 60))
    shape_choose_usual_group(&search->space, &range, random);
  size_t each = size_max(progress->item_steps, 1);
  shape_limit(&search->space, &range, USUAL_STEPS / each, MOST_PLANNED_STEPS / each);
  // If round after round was defined for one work-item only, spend fewer and fewer on wider shapes.
  if (!tries && random_below(random, progress->narrow_rounds) >= 3)
    shape_limit(&search->space, &range, 1, 1);
  return range;
}

static Attempt propose_opening(Search *search) {
  Progress *progress = &search->progress;
  Random *random = &progress->random;
  // Slow attempts count as several.
  uint64_t tries =
      size_max(progress->round_attempts,
               size_min(progress->round_attempts + progress->round_work / WORK_PER_TRY,
                        progress->best_quality > 1 ? REUSE_SHAPE_AFTER : ONE_WORK_ITEM_AFTER));
  Attempt attempt = {.freedom = tries < CHANGE_GROUP_AFTER    ? FREEDOM_SAME_BUILD
                                : tries < ONE_WORK_ITEM_AFTER ? FREEDOM_ANY_GROUP
                                                              : FREEDOM_ONE_WORK_ITEM};
  if (!tries && take_seed(search, &attempt))
    return attempt;
  // Some behaviour needs the very shape in which it was found.
  bool revisits = progress->round >= SHAPE_PLAN_LENGTH && !tries && random_chance(random, 20);
  if (progress->best_quality > 1 && (revisits || tries >= REUSE_SHAPE_AFTER)) {
    attempt.candidate =
        candidate_copy(&pool_choose(&search->pool, random)->candidate, &search->scratch);
    mutate(&attempt.candidate, random);
    return attempt;
  }
  NDRange range = plan_shape(search, tries);
  if (progress->best_quality > 1 && progress->round_attempts % 2) {
    attempt.candidate = adapt_parent(search, &range, false);
  } else {
    ValueMode mode = progress->round % 2 && !tries ? VALUES_ANY : VALUES_MODEST;
    attempt.candidate = generate_candidate(&search->space, &range, mode, random, &search->scratch);
  }
  return attempt;
}

// Whether to solve a comparison now. That is frequent while the search still finds new coverage,
// and never takes most of the work.
static bool is_time_to_solve(Progress *progress) {
  bool is_fresh = progress->defined < 2 * progress->last_novel + 500;
  return progress->solving_work * (is_fresh ? 2 : 16) <= progress->work &&
         random_chance(&progress->random, is_fresh ? 30 : 3);
}

static bool is_time_for_heavy(Progress *progress) {
  return progress->defined >= 3ULL * SHAPE_PLAN_LENGTH &&
         progress->heavy_work * 6 <= progress->work && random_chance(&progress->random, 2);
}

static Attempt propose_variation(Search *search) {
  Progress *progress = &search->progress;
  Random *random = &progress->random;
  const Candidate *base = &search->base.candidate;
  Attempt attempt = {.freedom = FREEDOM_SAME_BUILD};
  Candidate *candidate = &attempt.candidate;
  if (progress->failures >= GENTLE_AFTER && search->base.merit.quality > 1) {
    *candidate = candidate_copy(base, &search->scratch);
    mutate_gently(candidate, random);
    return attempt;
  }
  // Sometimes start afresh, and often if the base case tests nothing, since its mutations are
  // unlikely to.
  if (random_chance(random, search->base.merit.quality > 1 ? 6 : 50)) {
    ValueMode mode = random_chance(random, 50) ? VALUES_ANY : VALUES_MODEST;
    *candidate =
        generate_candidate(&search->space, &base->input.range, mode, random, &search->scratch);
    return attempt;
  }
  bool solves = is_time_to_solve(progress);
  *candidate = random_chance(random, solves ? 70 : 15)
                   ? adapt_parent(search, &base->input.range, solves)
                   : candidate_copy(base, &search->scratch);
  bool is_first_pass = progress->turn < mutate_turn_count(&search->space);
  if (is_first_pass ? progress->round_attempts % 2 : random_chance(random, 4)) {
    mutate_in_turn(candidate, progress->turn++, random);
  } else if (solves) {
    attempt.kind = ATTEMPT_SOLVING;
  } else if (is_time_for_heavy(progress)) {
    attempt.kind = ATTEMPT_HEAVY;
    mutate_heavily(candidate, random);
  } else {
    mutate(candidate, random);
  }
  return attempt;
}

static Attempt propose_blindly(Search *search) {
  Random *random = &search->progress.random;
  NDRange range = search->base.arena ? search->base.candidate.input.range
                                     : shape_choose(&search->space, search->progress.round, random);
  return (Attempt){.candidate = generate_candidate(&search->space, &range, VALUES_ANY, random,
                                                   &search->scratch)};
}

Attempt attempt_propose(Search *search) {
  if (search->options.blind)
    return propose_blindly(search);
  Attempt attempt = search->base.arena ? propose_variation(search) : propose_opening(search);
  if (attempt.kind != ATTEMPT_SEED &&
      (search->progress.failures || !mutate_has_input(&attempt.candidate)))
    mutate_outputs(&attempt.candidate, &search->progress.random);
  return attempt;
}

bool attempt_make_defined(Search *search, Attempt *attempt) {
  Probe *probe = &search->probe;
  Progress *progress = &search->progress;
  Candidate *candidate = &attempt->candidate;
  probe->doublings = (unsigned)progress->doublings;
  probe->item_steps = progress->item_steps;
  probe->case_steps = progress->case_steps;
  if (search->options.blind)
    return probe_run(probe, candidate);
  size_t room = 0;
  if (attempt->kind == ATTEMPT_SEED) {
    probe->doublings = PROBE_MOST_DOUBLINGS;
  } else if (attempt->kind == ATTEMPT_HEAVY) {
    probe->doublings = (unsigned)size_max(probe->doublings, HEAVY_DOUBLINGS);
    room = HEAVY_ROOM;
  } else if (attempt->kind == ATTEMPT_SOLVING) {
    (void)repair(probe, candidate, attempt->freedom, 0, &progress->random);
    if (!solve(probe, candidate, &progress->features, &progress->random))
      mutate(candidate, &progress->random);
  }
  return repair(probe, candidate, attempt->freedom, room, &progress->random);
}
