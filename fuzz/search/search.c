// Runs the search for one kernel's cases: decides which candidates to keep, and when to change the
// local size.
//
// The search goes in rounds, one for each local size, because PoCL compiles a kernel again for
// each. A round first finds any defined case near a planned shape. That is its base, which later
// attempts vary within the shape. Each attempt proposes a candidate, repairs it, and keeps it
// unless it is a repeat or tests too little. So that a search can be repeated, its state changes
// only by whole attempts, and never depends on the clock.
#include "fuzz/search/adopt.h"
#include "fuzz/search/attempt.h"
#include "fuzz/search/cause.h"
#include "fuzz/search/packing.h"
#include "fuzz/search/shape.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

// Work is in the probe's units: about a nanosecond each.
enum {
  BATCH_WORK = 1000 * 1000 * 1000,
  BATCH_BYTES = 4 << 20,
  MOST_FAILURES = 2000, // Attempts in a row with no case, after which the search gives up.
  EARLY_ATTEMPTS = 1500,
  MOST_REJECTIONS = 12, // In a row; then a dull case will do.
  MOST_CASE_STEPS = 10 * 1000 * 1000,
  ADOPTED_DOUBLINGS = 2,
};
static const uint64_t most_failed_work = 4ULL * BATCH_WORK;

static void note_undefined(void *context, const Candidate *candidate, const Fault *fault);

Search *search_create(const SearchOptions *options, Error *error) {
  Arena arena = {0};
  Search *search = ARENA_NEW(&arena, Search);
  search->arena = arena;
  search->options = *options;
  search->probe = probe_create(&search->options);
  search->probe.on_undefined = note_undefined;
  search->probe.context = search;
  search->branches = arena_alloc(&search->arena, options->kernel->branch_count);
  search->lines = ARENA_ARRAY(&search->arena, bool, options->kernel->line_count);
  Random stream = {options->stream};
  Random seed = {options->seed};
  search->progress.random.state = random_bits(&seed) ^ random_bits(&stream) << 1;
  if (options->is_brief) {
    const char *name = options->kernel->signature.name;
    const Source *source = options->source;
    search->progress.random.state ^= XXH3_64bits_withSeed(
        name, strlen(name), source ? XXH3_64bits(source->text, source->size) : 0);
    search->progress.round =
        SHAPE_PLAN_LENGTH + random_below(&search->progress.random, SHAPE_PLAN_LENGTH - 2);
  }
  if (space_init(&search->space, &search->options, &search->arena, error))
    return search;
  search_free(search);
  return NULL;
}

void search_free(Search *search) {
  if (!search)
    return;
  probe_free(&search->probe);
  pool_free(&search->pool);
  pool_entry_free(&search->base);
  arena_free(&search->scratch);
  Arena arena = search->arena;
  arena_free(&arena);
}

// ---- Judging

static size_t written_elements(const Expectation *expectation) {
  return expectation->elements[SHARPNESS_EXACT] + expectation->elements[SHARPNESS_BOUNDED] +
         expectation->elements[SHARPNESS_UNCHECKED];
}

static bool skips_every_loop(const Probe *probe) {
  const Kernel *kernel = probe->options->kernel;
  bool has_loop = false;
  for (size_t i = 0; i < kernel->branch_count; i++) {
    const BranchTrace *branch = &probe->trace.branches[i];
    if (kernel->branches[i].leaves_loop && branch->taken[0] && branch->taken[1])
      return false;
    has_loop |= kernel->branches[i].leaves_loop;
  }
  return has_loop;
}

// How much a driver can get wrong in the case, from 1 to MOST_QUALITY. At 1, a driver would pass by
// doing nothing.
static uint32_t quality_of(const Probe *probe, const Candidate *candidate, bool is_finite) {
  const Expectation *expectation = probe->expectation;
  if (!expectation->changed)
    return 1;
  size_t written = size_max(written_elements(expectation), 1);
  size_t quality = MOST_QUALITY * (written - expectation->elements[SHARPNESS_UNCHECKED]) / written;
  if (!is_finite || expectation->caveats & CAVEAT_DIVISION || skips_every_loop(probe))
    quality /= 4;
  if (ndrange_work_items(&candidate->input.range) == 1)
    quality /= 2;
  return (uint32_t)size_max(quality, 2);
}

// Whether too few of the case's outputs can be checked. Unchecked elements are fine while they stay
// a small share of all, or no larger a share than this kernel has had so far.
static bool has_too_many_unchecked(const Progress *progress, const Expectation *expectation) {
  double unchecked = (double)expectation->elements[SHARPNESS_UNCHECKED];
  double written = (double)written_elements(expectation);
  return (double)progress->unchecked + unchecked > 0.02 * ((double)progress->written + written) &&
         unchecked * (double)progress->written > (double)progress->unchecked * written;
}

// Whether the case tests too little to be a round's base. One that changes no output is used only
// if the kernel seems to have no other kind.
static bool is_too_empty(const Search *search, uint32_t quality) {
  const Progress *progress = &search->progress;
  return quality == 1 && !search->base.arena && !search->options.blind &&
         (progress->best_quality > 1 || progress->attempts < EARLY_ATTEMPTS);
}

static bool should_reject(Search *search, uint32_t quality) {
  Progress *progress = &search->progress;
  if (is_too_empty(search, quality))
    return progress->rejections < 5ULL * MOST_REJECTIONS;
  if (progress->rejections >= MOST_REJECTIONS)
    return false;
  return has_too_many_unchecked(progress, search->probe.expectation) ||
         (4ULL * quality <= progress->best_quality && random_chance(&progress->random, 80));
}

// Whether to drop a case with many unchecked elements even if it is novel. It is kept if it reaches
// new code. A new shape or trip count can be had from a case that checks more.
static bool can_do_better(const Search *search) {
  enum { MANY = 64 };
  const Expectation *expectation = search->probe.expectation;
  if (expectation->elements[SHARPNESS_UNCHECKED] <= MANY)
    return false;
  for (size_t i = 0; i < search->options.kernel->branch_count; i++)
    for (unsigned way = 0; way < 2; way++)
      if (search->probe.trace.branches[i].taken[way] && !(search->branches[i] >> way & 1))
        return false;
  return search->progress.rejections < MOST_REJECTIONS &&
         has_too_many_unchecked(&search->progress, expectation);
}

// Records what the case covered, and gives the worth of what is new in that.
static uint32_t cover(Search *search, const Coverage *coverage) {
  const Kernel *kernel = search->options.kernel;
  const Trace *trace = &search->probe.trace;
  uint32_t worth = 0;
  for (size_t i = 0; i < coverage->count; i++)
    worth += feature_set_add(&search->progress.features, coverage->features[i]);
  for (size_t i = 0; i < kernel->branch_count; i++)
    for (unsigned way = 0; way < 2; way++)
      if (trace->branches[i].taken[way] && !(search->branches[i] >> way & 1)) {
        search->branches[i] |= (uint8_t)(1 << way);
        search->branches_covered++;
        worth += WAY_WORTH;
      }
  for (size_t i = 0; worth && i < kernel->line_count; i++)
    search->lines[i] |= trace->lines[i];
  return worth;
}

static void remember(Search *search, Attempt *attempt, Merit merit) {
  Candidate *candidate = &attempt->candidate;
  PoolEntry *base = &search->base;
  // Replace the base now and then, so that mutations add up, but not by a much slower case or one
  // that tests less.
  bool replaces_base =
      !base->arena || merit.quality > base->merit.quality ||
      (merit.quality == base->merit.quality && attempt->kind != ATTEMPT_HEAVY &&
       random_chance(&search->progress.random,
                     merit.work <= base->merit.work + base->merit.work / 8 ? 12 : 1) &&
       merit.work <= 4 * base->merit.work);
  probe_trim(&search->probe, candidate);
  if (merit.worth)
    pool_add(&search->pool, candidate, merit);
  if (replaces_base && !is_too_empty(search, merit.quality)) {
    pool_entry_free(base);
    *base = pool_entry_create(candidate, merit);
  }
}

static void learn_speed(Progress *progress, const NDRange *range, uint64_t steps) {
  uint64_t each = steps / ndrange_work_items(range) + 1;
  progress->item_steps = progress->item_steps ? size_min(progress->item_steps, each) : each;
  progress->doublings = 0;
}

static Merit measure(Search *search, const Candidate *candidate, const Coverage *coverage) {
  return (Merit){.worth = cover(search, coverage),
                 .quality = quality_of(&search->probe, candidate, coverage->is_finite),
                 .work = search->probe.trace.spent + 2 * case_bytes(&candidate->input)};
}

static void note_size(const NDRange *range, size_t *items, size_t *group) {
  size_t all = ndrange_work_items(range),
         local = range->local[0] * range->local[1] * range->local[2];
  *items = size_max(*items, all);
  *group = size_max(*group, local ? size_min(local, all) : all);
}

static void keep(Search *search, Attempt *attempt, Merit merit, Arena *arena, SearchCase *result) {
  Progress *progress = &search->progress;
  const Expectation *expectation = search->probe.expectation;
  const Candidate *candidate = &attempt->candidate;
  *result = (SearchCase){.number = progress->defined++,
                         .undefined = (unsigned)progress->new_undefined,
                         .undecided = (unsigned)progress->new_undecided,
                         .is_novel = merit.worth,
                         .reaches_new_code = merit.worth >= WAY_WORTH};
  probe_export(&search->probe, candidate, arena, result);
  if (merit.worth)
    progress->last_novel = result->number;
  if (merit.worth >= WAY_WORTH && attempt->kind != ATTEMPT_HEAVY)
    progress->case_steps = size_max(progress->case_steps, size_min(merit.work, MOST_CASE_STEPS));
  if (merit.quality > 1)
    learn_speed(progress, &candidate->input.range, search->probe.trace.spent);
  progress->best_quality = size_max(progress->best_quality, merit.quality);
  progress->written += written_elements(expectation);
  progress->unchecked += expectation->elements[SHARPNESS_UNCHECKED];
  if (written_elements(expectation))
    note_size(&candidate->input.range, &progress->defined_items, &progress->defined_group);
  Case shape = {.range = candidate->input.range};
  progress->shape_bits += feature_set_add(&progress->shapes, (Feature)case_hash(&shape));
  remember(search, attempt, merit);
}

static bool accept(Search *search, Attempt *attempt, Arena *arena, SearchCase *result) {
  enum { SEED_WORTH = 64 };
  Progress *progress = &search->progress;
  uint64_t hash = case_hash(&attempt->candidate.input);
  uint32_t *recent = &progress->recent[(hash >> 32) % COUNT_OF(progress->recent)];
  if (*recent == (uint32_t)hash)
    return false;
  if (attempt->kind != ATTEMPT_SEED && !search->options.blind && can_do_better(search)) {
    progress->rejections++;
    return false;
  }
  Coverage coverage = coverage_collect(&search->probe, &attempt->candidate, &search->scratch);
  Merit merit = measure(search, &attempt->candidate, &coverage);
  merit.worth += attempt->kind == ATTEMPT_SEED ? SEED_WORTH : 0;
  if (!merit.worth && !search->options.blind && should_reject(search, merit.quality)) {
    progress->rejections++;
    return false;
  }
  *recent = (uint32_t)hash;
  keep(search, attempt, merit, arena, result);
  return true;
}

static void describe_obstacle(Obstacle *obstacle, const Fault *fault) {
  if (fault->position.file)
    snprintf(obstacle->text, sizeof obstacle->text, "%s:%u: %s", fault->position.file,
             fault->position.line, fault->message);
  else
    snprintf(obstacle->text, sizeof obstacle->text, "%s", fault->message);
}

static void note_conflict(Progress *progress, const NDRange *range, const Fault *fault) {
  if (fault->kind != FAULT_RACE && fault->kind != FAULT_DIVERGENT_BARRIER &&
      fault->kind != FAULT_GROUP_ARGUMENTS)
    return;
  note_size(range, &progress->conflict_items, &progress->conflict_group);
  if (!progress->conflict.count++)
    describe_obstacle(&progress->conflict, fault);
}

static void note_undefined(void *context, const Candidate *candidate, const Fault *fault) {
  Search *search = context;
  const char *invention = cause_find_invention(candidate, fault);
  if (!invention)
    note_conflict(&search->progress, &candidate->input.range, fault);
  if (search->options.problems)
    problem_log_note(search->options.problems, &candidate->input, fault,
                     invention ? CAUSE_INVENTED : cause_classify(candidate, fault), invention);
}

// Counts a fault, so that search_failure() can name the commonest. The table is small: a new fault
// takes over the rarest entry, and its count.
static void note_obstacle(Progress *progress, const Fault *fault) {
  Obstacle *chosen = progress->obstacles;
  for (Obstacle *next = chosen; next < progress->obstacles + COUNT_OF(progress->obstacles);
       next++) {
    if (next->kind == fault->kind && next->line == fault->position.line) {
      next->count++;
      return;
    }
    if (next->count < chosen->count)
      chosen = next;
  }
  *chosen =
      (Obstacle){.count = chosen->count + 1, .kind = fault->kind, .line = fault->position.line};
  describe_obstacle(chosen, fault);
}

static void account(Search *search, AttemptKind kind) {
  Progress *progress = &search->progress;
  Probe *probe = &search->probe;
  progress->attempts++;
  progress->round_attempts++;
  progress->work += probe->work;
  progress->round_work += probe->work;
  progress->failed_work += probe->work;
  progress->heavy_work += kind == ATTEMPT_HEAVY ? probe->work : 0;
  progress->solving_work += kind == ATTEMPT_SOLVING ? probe->work : 0;
  progress->undefined += probe->undefined;
  progress->new_undefined += probe->undefined;
  progress->undecided += probe->undecided;
  progress->new_undecided += probe->undecided;
  probe->work = probe->undefined = probe->undecided = 0;
}

static bool attempt_case(Search *search, Arena *arena, SearchCase *result) {
  Progress *progress = &search->progress;
  arena_reset(&search->scratch);
  Attempt attempt = attempt_propose(search);
  bool is_defined = attempt_make_defined(search, &attempt);
  account(search, attempt.kind);
  if (is_defined && accept(search, &attempt, arena, result)) {
    progress->round_cases++;
    progress->failures = progress->failed_work = progress->rejections = 0;
    progress->new_undefined = progress->new_undecided = 0;
    return true;
  }
  progress->failures++;
  const Fault *fault = &search->probe.expectation->fault;
  if (!is_defined) {
    note_obstacle(progress, fault);
    // Raise the step budget until there is a useful case: some kernels take long whatever they are
    // given.
    if (fault->kind == FAULT_STEP_BUDGET && progress->best_quality <= 1)
      progress->doublings = size_min(progress->doublings + 1, PROBE_MOST_DOUBLINGS);
  }
  return false;
}

bool search_adopt(Search *search, const uint8_t *packed, size_t size, Arena *arena,
                  SearchCase *result, Coverage *coverage) {
  arena_reset(&search->scratch);
  Attempt attempt = {0};
  if (!packing_read(&search->space, packed, size, &search->scratch, &attempt.candidate))
    return false;
  search->probe.item_steps = search->progress.item_steps;
  search->probe.case_steps = search->progress.case_steps;
  search->probe.doublings = ADOPTED_DOUBLINGS;
  bool is_defined = probe_run(&search->probe, &attempt.candidate);
  account(search, attempt.kind);
  if (!is_defined)
    return false;
  *coverage = coverage_collect(&search->probe, &attempt.candidate, arena);
  keep(search, &attempt, measure(search, &attempt.candidate, coverage), arena, result);
  return true;
}

const uint8_t *search_corpus_packed(const Search *search, size_t index, Arena *arena,
                                    size_t *size) {
  const Candidate *candidate = &search->pool.entries[index].candidate;
  *size = packing_size(candidate);
  uint8_t *bytes = arena_reserve(arena, *size);
  packing_write(candidate, bytes);
  return bytes;
}

// ---- Rounds

// Whether to move on to another local size. The first rounds are short, so that every kind of shape
// is seen early. Later ones grow until a driver's compilation is a small part of each.
static bool round_is_over(const Search *search) {
  enum { STALLED = 100 };
  static const struct {
    unsigned cases, million_steps;
  } passes[] = {{3, 50}, {24, 50}, {192, 100}, {1536, 200}, {8192, 500}};
  const Progress *progress = &search->progress;
  if (!search->base.arena)
    return progress->round_attempts >= MOST_OPENING_ATTEMPTS;
  size_t pass = size_min(progress->round / SHAPE_PLAN_LENGTH, COUNT_OF(passes) - 1);
  size_t usual_groups = shape_group_size(&search->base.candidate.input.range) / USUAL_WORK_ITEMS;
  size_t cases = size_max(passes[pass].cases / size_max(2 * usual_groups, 1), 2);
  bool is_spent = progress->round_cases >= cases ||
                  progress->round_work >= passes[pass].million_steps * 1000000ULL;
  return (is_spent && !search->lingers) || progress->failures >= STALLED;
}

void search_linger(Search *search, bool lingers) {
  search->lingers = lingers;
}

static void next_round(Search *search) {
  Progress *progress = &search->progress;
  if (search->base.arena)
    progress->narrow_rounds = ndrange_work_items(&search->base.candidate.input.range) == 1
                                  ? progress->narrow_rounds + 1
                                  : 0;
  pool_entry_free(&search->base);
  progress->round++;
  progress->round_attempts = progress->round_cases = progress->round_work = 0;
}

static bool is_exhausted(const Search *search) {
  const Progress *progress = &search->progress;
  return search->options.kernel->unsupported || progress->failures >= MOST_FAILURES ||
         progress->failed_work >= most_failed_work * (progress->defined ? 4 : 1);
}

SearchStatus search_next(Search *search, size_t limit, Arena *arena, SearchBatch *batch) {
  const SearchOptions *options = &search->options;
  uint64_t last_work = search->progress.work + BATCH_WORK;
  size_t bytes = 0;
  LIST(SearchCase) found = {0};
  SearchStatus status = SEARCH_MORE;
  while (!found.count ||
         (found.count < limit && bytes < BATCH_BYTES && search->progress.work < last_work)) {
    if (found.count && !search->base.arena)
      break;
    if (round_is_over(search)) {
      if (found.count)
        break;
      next_round(search);
    }
    if (is_exhausted(search))
      status = SEARCH_EXHAUSTED;
    else if (!limit || (options->should_stop && options->should_stop(options->context)))
      status = SEARCH_STOPPED;
    if (status != SEARCH_MORE)
      break;
    SearchCase result;
    if (attempt_case(search, arena, &result)) {
      LIST_PUSH(arena, found, result);
      bytes += case_bytes(result.input);
    }
  }
  *batch = (SearchBatch){found.items, found.count};
  return status;
}

SearchStatistics search_statistics(const Search *search) {
  const Progress *progress = &search->progress;
  // Linear counting: the number of distinct hashes that would set this many bits.
  double bits = 8.0 * sizeof progress->shapes;
  double shapes = -bits * log(1 - fmin((double)progress->shape_bits, bits - 1) / bits);
  return (SearchStatistics){.defined = progress->defined,
                            .undefined = progress->undefined,
                            .undecided = progress->undecided,
                            .shapes = size_min((size_t)llround(shapes), progress->defined),
                            .last_novel = progress->last_novel,
                            .branches_covered = search->branches_covered,
                            .branches_total = 2 * search->options.kernel->branch_count,
                            .branches = search->branches,
                            .lines = search->lines};
}

const char *search_failure(const Search *search, Outcome *outcome) {
  *outcome = OUTCOME_UNSUPPORTED;
  if (search->options.kernel->unsupported)
    return search->options.kernel->unsupported;
  const Obstacle *obstacles = search->progress.obstacles;
  const Obstacle *commonest = obstacles;
  for (size_t i = 1; i < COUNT_OF(search->progress.obstacles); i++)
    if (obstacles[i].count > commonest->count)
      commonest = &obstacles[i];
  *outcome = fault_outcome(commonest->kind);
  return commonest->count ? commonest->text : "every case has been tried";
}

const char *search_limitation(const Search *search, Arena *arena) {
  enum { FEW = 4 };
  const Progress *progress = &search->progress;
  size_t items = progress->defined_items, group = progress->defined_group;
  bool is_range = items && items <= FEW && progress->conflict_items > items;
  if (!is_range && !(group && group <= FEW && progress->conflict_group > group))
    return NULL;
  size_t most = is_range ? items : group;
  return arena_printf(arena, "it was defined only for %s of %s%zu work-item%s; otherwise %s",
                      is_range ? "ranges" : "groups", most > 1 ? "up to " : "", most,
                      most > 1 ? "s" : "", progress->conflict.text);
}

size_t search_corpus_size(const Search *search) {
  return search->pool.count;
}

const Case *search_corpus_case(const Search *search, size_t index) {
  return &search->pool.entries[index].candidate.input;
}

bool search_corpus_is_notable(const Search *search, size_t index) {
  enum { SMALL_BYTES = 1024 };
  const PoolEntry *entry = &search->pool.entries[index];
  return entry->merit.worth >= WAY_WORTH || case_bytes(&entry->candidate.input) <= SMALL_BYTES;
}
