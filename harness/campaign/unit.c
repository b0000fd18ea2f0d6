// A program's own record says whether it is valid and which targets built it. It is the same in
// every stream, so that a build that fails counts once.
#include "harness/campaign/state.h"

#include "oracles/formats/advice.h"

#include <fnmatch.h>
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
  return key;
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
  unit->stream = arena_printf(&unit->arena, "%" PRIu64 " %" PRIu64 " %" PRIx64, options->seed,
                              unit->search_stream, search_key(options));
  if (unit->is_split)
    unit->stream = arena_printf(&unit->arena, "%s/%u of %u", unit->stream, options->shard,
                                options->shard_count);
}

static void save(const Campaign *campaign, const Unit *unit) {
  if (!unit->is_copy && !unit->is_spoilt && !unit->supplied.is_absent)
    store_save(campaign->options->store, &unit->record);
}

Unit *unit_load(Campaign *campaign, size_t index, unsigned copy) {
  Arena own = {0};
  Unit *unit = ARENA_NEW(&own, Unit);
  *unit = (Unit){.arena = own, .index = index};
  Arena *arena = &unit->arena;
  choose_stream(campaign, unit, copy);
  const Supply *supply = &campaign->options->supply;
  Source *source = &unit->supplied.source;
  Error error;
  bool is_read = supply->load(supply->context, index, arena, &unit->supplied, &error);
  if (!is_read)
    *source = (Source){0};

  unit->builds = ARENA_ARRAY(arena, Build, campaign->target_count);
  KernelRecord *record = &unit->record;
  *record = (KernelRecord){.file = unit->supplied.file,
                           .name = "",
                           .source_hash = is_read ? XXH3_64bits(source->text, source->size) : 0,
                           .tallies = ARENA_ARRAY(arena, Tally, campaign->target_count),
                           .tally_count = campaign->target_count,
                           .reason = "the campaign stopped before it came to this file"};
  for (size_t t = 0; t < campaign->target_count; t++)
    record->tallies[t].target = &campaign->targets[t];
  store_load(campaign->options->store, record, arena);
  if (!is_read) {
    record->status = KERNEL_INVALID_SOURCE;
    record->reason = arena_printf(arena, "%s", error.message);
  }
  if (!is_read || record->status == KERNEL_NOT_REACHED)
    save(campaign, unit);
  return unit;
}

// What the unit was finished for. It is kept where a kernel's record has its search.
static uint64_t finish_key(const Campaign *campaign, const Unit *unit) {
  uint64_t key = mix(campaign->goal * 2 + campaign->is_exact, unit->stream);
  for (size_t i = 0; i < campaign->options->kernels.count; i++)
    key = mix(key, campaign->options->kernels.items[i]);
  return key;
}

bool unit_is_finished(const Campaign *campaign, const Unit *unit) {
  uint64_t key = finish_key(campaign, unit);
  return !unit->supplied.source.text ||
         (unit->record.search_size == sizeof key && !memcmp(unit->record.search, &key, sizeof key));
}

void unit_mark_finished(const Campaign *campaign, Unit *unit) {
  for (size_t i = 0; i < unit->subjects.count && !unit->is_spoilt; i++)
    subject_note_obstacle(campaign, unit->subjects.items[i]);
  // Without a goal, a target that was busy or set aside may get its turn in the next run.
  if (!campaign->goal)
    return;
  uint64_t key = finish_key(campaign, unit);
  unit->record.search = arena_copy(&unit->arena, &key, sizeof key);
  unit->record.search_size = sizeof key;
  save(campaign, unit);
}

bool unit_wants_kernel(const Campaign *campaign, const char *name) {
  const Strings *patterns = &campaign->options->kernels;
  for (size_t i = 0; i < patterns->count; i++)
    if (!fnmatch(patterns->items[i], name, 0))
      return true;
  return !patterns->count;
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
    if (!compile_for_target(crew->lanes[t].runner, source, options, &unit->arena,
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
  record->reason = kernels || !is_wanted ? NULL : "the file has no kernel";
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

void unit_free(const Campaign *campaign, Unit *unit) {
  const Supply *supply = &campaign->options->supply;
  for (size_t i = 0; i < unit->subjects.count; i++) {
    const KernelRecord *record = &unit->subjects.items[i]->record;
    if (supply->learn && record->compared)
      supply->learn(supply->context, &unit->supplied, record->name, record->hits.count);
    subject_free(unit->subjects.items[i]);
  }
  for (size_t t = 0; t < campaign->target_count; t++)
    if (unit->builds[t].compilation.program)
      program_free(unit->builds[t].compilation.program);
  Arena arena = unit->arena;
  arena_free(&arena);
}
