// A program's own record says whether it is valid and which targets built it. It is the same in
// every stream, so that a build that fails counts once.
#include "harness/campaign/state.h"

#include "oracles/support/formats/advice.h"

#include <inttypes.h>
#include <xxhash.h>

enum { STREAMS_A_SHARD = 4096 };

static uint64_t mix(uint64_t hash, const char *text) {
  return XXH3_64bits_withSeed(text, strlen(text), hash);
}

// Of all that changes which cases a seed gives.
static uint64_t search_key(const CampaignOptions *options) {
  uint64_t key = options->benign_races + 2U * options->blind + (options->work ? 4 : 0);
  for (size_t i = 0; i < options->pins.count; i++)
    key = mix(key, options->pins.items[i].text);
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    key += options->limits.chosen[limit] * mix(0, limit_name(limit));
  return key;
}

static const char *name_stream(const CampaignOptions *options, uint64_t search_stream, bool is_part,
                               Arena *arena) {
  const char *whole = arena_printf(arena, "%" PRIu64 " %" PRIu64 " %" PRIx64, options->seed,
                                   search_stream, search_key(options));
  return is_part ? arena_printf(arena, "%s/%u of %u", whole, options->shard, options->shard_count)
                 : whole;
}

// With few files and a goal, the shards split one stream, and so add up to the unsharded campaign.
// Without a goal each has a stream of its own, and the oracle does no work twice.
static void choose_stream(const Campaign *campaign, Unit *unit, unsigned copy) {
  const CampaignOptions *options = campaign->options;
  bool is_shared = !campaign_deals_out_files(campaign) && options->shard_count > 1;
  unit->is_split = is_shared && campaign->goal;
  unit->is_copy = copy;
  unit->search_stream =
      copy + (is_shared && !unit->is_split ? options->shard * STREAMS_A_SHARD : 0);
  unit->stream = name_stream(options, unit->search_stream, unit->is_split, &unit->arena);
}

static void save(const Campaign *campaign, const Unit *unit) {
  if (!unit->is_copy && !unit->is_spoilt && !unit->supplied.is_absent)
    store_save(campaign->options->store, &unit->record);
}

static KernelRecord file_record(const Campaign *campaign, const char *file, const Source *source,
                                Arena *arena) {
  KernelRecord record = {.file = file,
                         .name = "",
                         .source_hash = source->text ? XXH3_64bits(source->text, source->size) : 0,
                         .tallies = ARENA_ARRAY(arena, Tally, campaign->target_count),
                         .tally_count = campaign->target_count,
                         .reason = "the campaign stopped before it came to this file"};
  for (size_t t = 0; t < campaign->target_count; t++)
    record.tallies[t].target = &campaign->targets[t];
  return record;
}

// They go by the first program in them, so that those of another seed or generator are kept apart.
void units_load_sums(Campaign *campaign) {
  const CampaignOptions *options = campaign->options;
  Arena *arena = &campaign->arena;
  Supplied first = {0};
  Error ignored;
  options->supply.load(options->supply.context, LISTED_PROGRAMS, arena, &first, &ignored);
  campaign->sums =
      file_record(campaign, arena_printf(arena, "%s and later", first.file), &first.source, arena);
  campaign->sums.stream = name_stream(options, 0, options->shard_count > 1, arena);
  store_load(options->store, &campaign->sums, arena);
}

Unit *unit_load(Campaign *campaign, size_t index, unsigned copy) {
  Arena own = {0};
  Unit *unit = ARENA_NEW(&own, Unit);
  *unit = (Unit){.arena = own, .index = index};
  Arena *arena = &unit->arena;
  choose_stream(campaign, unit, copy);
  const Supply *supply = &campaign->options->supply;
  Error error;
  bool is_read = supply->load(supply->context, index, arena, &unit->supplied, &error);
  if (!is_read)
    unit->supplied.source = (Source){0};
  unit->supplied.source.limits = campaign->options->limits;

  unit->builds = ARENA_ARRAY(arena, Build, campaign->target_count);
  KernelRecord *record = &unit->record;
  *record = file_record(campaign, unit->supplied.file, &unit->supplied.source, arena);
  store_load(campaign->options->store, record, arena);
  if (!is_read) {
    record->status = KERNEL_INVALID_SOURCE;
    record->reason = arena_printf(arena, "%s", error.message);
  }
  if (!is_read || record->status == KERNEL_NOT_REACHED)
    save(campaign, unit);
  return unit;
}

// What the unit was finished for. It is kept in `generated`, where a merge prefers it to 0.
static uint64_t finish_key(const Campaign *campaign, const Unit *unit) {
  uint64_t key = mix(campaign->goal * 2 + campaign->is_exact, unit->stream);
  for (size_t i = 0; i < campaign->options->kernels.count; i++)
    key = mix(key, campaign->options->kernels.items[i]);
  return key >> 1;
}

bool unit_is_finished(const Campaign *campaign, const Unit *unit) {
  return !unit->supplied.source.text || unit->record.generated == finish_key(campaign, unit);
}

void unit_mark_finished(const Campaign *campaign, Unit *unit) {
  for (size_t i = 0; i < unit->subjects.count && !unit->is_spoilt; i++)
    subject_note_obstacle(campaign, unit->subjects.items[i]);
  // Without a goal, a target that was busy or set aside may get its turn in the next run.
  if (!campaign->goal)
    return;
  unit->record.generated = finish_key(campaign, unit);
  save(campaign, unit);
}

static bool mentions_wanted_kernel(const Campaign *campaign, const Source *source) {
  const Strings *patterns = &campaign->options->kernels;
  for (size_t i = 0; i < patterns->count; i++)
    if (strpbrk(patterns->items[i], "*?[") || strstr(source->text, patterns->items[i]))
      return true;
  return !patterns->count;
}

// For a program that is valid for no target.
static void explain_rejection(const Campaign *campaign, Unit *unit) {
  KernelRecord *record = &unit->record;
  const Build *first = &unit->builds[0];
  record->reason = advice_add(&unit->supplied.source, first->obstacle, &unit->arena);
  record->status = first->compilation.program ? KERNEL_INVALID_SOURCE : KERNEL_UNSUPPORTED;
  if (first->compilation.program &&
      source_suits_some_device(&unit->supplied.source, first->compilation.options)) {
    record->status = KERNEL_NO_TARGET;
    record->reason = arena_printf(&unit->arena, "it needs a feature that no target has; for %s, %s",
                                  campaign->targets[0].about.id, first->obstacle);
  }
}

bool unit_compile(Crew *crew, Unit *unit) {
  const Campaign *campaign = crew->campaign;
  const Source *source = &unit->supplied.source;
  size_t valid = 0, kernels = 0;
  for (size_t t = 0; t < campaign->target_count && !campaign->stop; t++) {
    Build *build = &unit->builds[t];
    const char *options =
        target_options(&campaign->targets[t], unit->supplied.options, &unit->arena);
    Error error;
    // What passed a limit for one device does not get the same time again for the next.
    if (t && !build[-1].compilation.program &&
        !strcmp(campaign->targets[t].options, campaign->targets[t - 1].options)) {
      *build = build[-1];
    } else if (!compile_for_target(crew->lanes[t].runner, source, options, &unit->arena,
                                   &build->compilation, &error)) {
      *build = (Build){.is_posted = true, .is_tried = true};
      build->obstacle = arena_printf(&unit->arena, "%s", error.message);
    } else if (!(build->obstacle = build->compilation.program->rejection)) {
      valid++;
      kernels += build->compilation.program->kernel_count;
    }
  }
  // A signal to the whole job ends clang too.
  if (campaign->stop || (campaign->options->interrupt && *campaign->options->interrupt))
    return false;

  subjects_make(campaign, unit);
  KernelRecord *record = &unit->record;
  bool is_wanted = valid ? unit->subjects.count || !campaign->options->kernels.count
                         : mentions_wanted_kernel(campaign, source);
  record->status = KERNEL_VACUOUS;
  record->reason =
      kernels || !is_wanted ? NULL : advice_add(source, "the file has no kernel", &unit->arena);
  if (!valid && is_wanted)
    explain_rejection(campaign, unit);
  save(campaign, unit);
  if (is_wanted && !campaign->options->supply.cases_each)
    store_save_source(campaign->options->store, record->source_hash, source->text);
  return is_wanted;
}

Job unit_job(const Unit *unit, size_t target, const Kernel *kernel) {
  return (Job){&unit->supplied.source, unit->builds[target].compilation.options,
               kernel ? &kernel->signature : NULL};
}

// Even one that was cut short: a new program is worth as much as the rest of its cases.
static void fold(const Campaign *campaign, const Unit *unit) {
  Store *store = campaign->options->store;
  KernelRecord sums = campaign->sums;
  sums.generated = unit->index + 1;
  store_lock(store);
  for (size_t i = 0; i < unit->subjects.count; i++) {
    const KernelRecord *record = &unit->subjects.items[i]->record;
    store_fold(store, record, &sums, record->status != KERNEL_NOT_REACHED);
  }
  store_fold(store, &unit->record, &sums,
             unit->record.status != KERNEL_NOT_REACHED && unit->record.reason &&
                 !unit->supplied.is_absent);
  store_unlock(store);
}

void unit_free(const Campaign *campaign, Unit *unit) {
  const Supply *supply = &campaign->options->supply;
  if (supply->count == SIZE_MAX && unit->index >= LISTED_PROGRAMS)
    fold(campaign, unit);
  for (size_t i = 0; i < unit->subjects.count; i++) {
    const KernelRecord *record = &unit->subjects.items[i]->record;
    if (supply->learn && record->compared)
      supply->learn(supply->context, &unit->supplied, record->name, record->hits.count);
    arena_free(&unit->subjects.items[i]->search_arena);
  }
  for (size_t t = 0; t < campaign->target_count; t++)
    if (unit->builds[t].compilation.program)
      program_free(unit->builds[t].compilation.program);
  Arena arena = unit->arena;
  arena_free(&arena);
}
