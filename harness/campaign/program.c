// Loads and compiles a campaign's programs, and keeps each one's own record: whether it is valid,
// and which targets built it. That record is the same in every stream, so a failed build counts
// once.
#include "harness/campaign/ledger.h"
#include "harness/campaign/time_slice.h"
#include "oracles/support/formats/advice.h"

#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

enum { STREAMS_A_SHARD = 4096 };

static uint64_t mix(uint64_t hash, const char *text) {
  return XXH3_64bits_withSeed(text, strlen(text), hash);
}

// Of all that changes which cases a seed gives, or how they are run.
static uint64_t search_key(const CampaignOptions *options) {
  uint64_t key = options->benign_races + 2U * options->blind + (options->work ? 4 : 0);
  for (size_t i = 0; i < options->pins.count; i++)
    key = mix(key, options->pins.items[i].text);
  for (size_t i = 0; i < options->routes.count; i++)
    if (options->routes.count > 1 || !itinerary_is_plain(&options->routes.items[i].itinerary))
      key = mix(key, options->routes.items[i].text);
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
static void choose_stream(FuzzedProgram *program, unsigned copy) {
  const Campaign *campaign = program->campaign;
  const CampaignOptions *options = campaign->options;
  bool is_shared = !campaign_deals_out_files(campaign) && options->shard_count > 1;
  program->is_split = is_shared && campaign->goal;
  program->is_copy = copy;
  program->search_stream =
      copy + (is_shared && !program->is_split ? options->shard * STREAMS_A_SHARD : 0);
  program->stream =
      name_stream(options, program->search_stream, program->is_split, &program->arena);
}

static void save(const FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  if (!program->is_copy && !program->is_spoilt && !program->provided.is_absent)
    store_save(campaign->options->store, &program->record);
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
void fuzzed_programs_load_sums(Campaign *campaign) {
  const CampaignOptions *options = campaign->options;
  Arena *arena = &campaign->arena;
  Provided first = {0};
  Error ignored;
  options->provider.load(options->provider.context, LISTED_PROGRAMS, arena, &first, &ignored);
  campaign->sums =
      file_record(campaign, arena_printf(arena, "%s and later", first.file), &first.source, arena);
  campaign->sums.stream = name_stream(options, 0, options->shard_count > 1, arena);
  store_load(options->store, &campaign->sums, arena);
}

static FuzzedProgram *load(Campaign *campaign, size_t index, unsigned copy, const bool *get_it) {
  Arena own = {0};
  FuzzedProgram *program = ARENA_NEW(&own, FuzzedProgram);
  *program = (FuzzedProgram){campaign, own, .index = index};
  Arena *arena = &program->arena;
  choose_stream(program, copy);
  const Provider *provider = &campaign->options->provider;
  Error error;
  if (get_it)
    provider->steer(provider->context, index, get_it, arena, &program->provided);
  bool is_read =
      get_it || provider->load(provider->context, index, arena, &program->provided, &error);
  if (!is_read)
    program->provided.source = (Source){0};
  program->provided.source.limits = campaign->options->limits;

  program->builds = ARENA_ARRAY(arena, TargetBuild, campaign->target_count);
  for (size_t t = 0; get_it && t < campaign->target_count; t++)
    if (!get_it[t])
      program->builds[t] = (TargetBuild){.is_posted = true, .is_tried = true, .sits_out = true};
  KernelRecord *record = &program->record;
  *record = file_record(campaign, program->provided.file, &program->provided.source, arena);
  if (campaign->scheduler->is_repeatable)
    store_retry_damaged(campaign->options->store, record, program->stream);
  store_load(campaign->options->store, record, arena);
  if (!is_read) {
    record->status = KERNEL_INVALID_SOURCE;
    record->reason = arena_printf(arena, "%s", error.message);
  }
  if (!is_read || record->status == KERNEL_NOT_REACHED)
    save(program);
  return program;
}

FuzzedProgram *fuzzed_program_load(Campaign *campaign, size_t index, unsigned copy) {
  return load(campaign, index, copy, NULL);
}

FuzzedProgram *fuzzed_program_steer(Campaign *campaign, size_t index, const bool *get_it) {
  return load(campaign, index, 0, get_it);
}

// What the program was finished for. It is kept in `generated`, where a merge prefers it to 0.
static uint64_t finish_key(const FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  uint64_t key = mix(campaign->goal * 2 + campaign->scheduler->is_repeatable, program->stream);
  for (size_t i = 0; i < campaign->options->kernels.count; i++)
    key = mix(key, campaign->options->kernels.items[i]);
  return key >> 1;
}

// One that clang did not take is tried again, since that may have been the machine's fault.
bool fuzzed_program_is_finished(const FuzzedProgram *program) {
  const KernelRecord *record = &program->record;
  return !program->provided.source.text ||
         (record->generated == finish_key(program) && record->status == KERNEL_VACUOUS);
}

void fuzzed_program_mark_finished(FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  for (size_t i = 0; i < program->kernels.count && !program->is_spoilt; i++)
    ledger_note_obstacle(program->kernels.items[i]->ledger);
  // Without a goal, a target that was busy or set aside may get its turn in the next run.
  if (!campaign->goal)
    return;
  program->record.generated = finish_key(program);
  save(program);
}

static bool mentions_wanted_kernel(const Campaign *campaign, const Source *source) {
  const Strings *patterns = &campaign->options->kernels;
  for (size_t i = 0; i < patterns->count; i++)
    if (strpbrk(patterns->items[i], "*?[") || strstr(source->text, patterns->items[i]))
      return true;
  return !patterns->count;
}

static void note_vendor_builtin(FuzzedProgram *program, size_t target, bool has_built) {
  KernelRecord *record = &program->record;
  const Compilation *compilation = &program->builds[target].compilation;
  const char *builtin = record->status == KERNEL_INVALID_SOURCE && compilation->program
                            ? compilation_vendor_builtin(compilation, has_built, &program->arena)
                            : NULL;
  if (builtin) {
    record->status = KERNEL_UNSUPPORTED;
    record->reason = builtin;
  }
}

// For a program that is valid for no target.
static void explain_rejection(FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  KernelRecord *record = &program->record;
  size_t target = 0;
  while (program->builds[target].sits_out)
    target++;
  const TargetBuild *first = &program->builds[target];
  record->reason = advice_add(&program->provided.source, first->obstacle, &program->arena);
  record->status = first->compilation.program ? KERNEL_INVALID_SOURCE : KERNEL_UNSUPPORTED;
  if (first->compilation.program && compilation_suits_some_device(&first->compilation)) {
    record->status = KERNEL_NO_TARGET;
    record->reason =
        arena_printf(&program->arena, "it needs a feature that no target has; for %s, %s",
                     campaign->targets[target].about.id, first->obstacle);
  }
  note_vendor_builtin(program, target, false);
}

static bool postpone(FuzzedProgram *program, const char *why) {
  campaign_postpone(program->campaign, program->record.file, why);
  if (program->record.status == KERNEL_NOT_REACHED) {
    program->record.reason = arena_printf(&program->arena, "%s", why);
    save(program);
  }
  return false;
}

static bool are_all_cut_off(const Campaign *campaign) {
  size_t count = 0;
  for (size_t t = 0; t < campaign->target_count; t++)
    count += target_is_cut_off(&campaign->targets[t]);
  return count == campaign->target_count;
}

// Under --time, it waits for a machine that is out of reach only if there is nothing else to do.
static bool compile_for(FuzzedProgram *program, size_t target, Runner *runner, Error *error) {
  enum { PAUSE_MICROSECONDS = 100000 };
  const Campaign *campaign = program->campaign;
  const Provided *provided = &program->provided;
  bool takes_310 = provided->options_for_310 &&
                   campaign->targets[target].profile.c_versions & C_VERSION_BIT(310);
  const char *options =
      target_options(&campaign->targets[target],
                     takes_310 ? provided->options_for_310 : provided->options, &program->arena);
  while (!judge_compile(runner, &provided->source, options, &program->arena,
                        &program->builds[target].compilation, error)) {
    if (!judge_compile_was_cut_off(error) || campaign->options->cases || campaign->stop ||
        !are_all_cut_off(campaign))
      return false;
    usleep(PAUSE_MICROSECONDS);
  }
  return true;
}

bool fuzzed_program_compile(FuzzedProgram *program, Runner *const *runners) {
  const Campaign *campaign = program->campaign;
  const Source *source = &program->provided.source;
  size_t valid = 0, kernels = 0;
  const char *cut_off = NULL; // The obstacle of a target that sits this program out.
  for (size_t t = 0; t < campaign->target_count && !campaign->stop; t++) {
    TargetBuild *build = &program->builds[t];
    Error error;
    if (build->sits_out)
      continue;
    // What passed a limit for one device does not get the same time again for the next.
    if (t && !build[-1].sits_out && !build[-1].compilation.program &&
        build[-1].obstacle != cut_off &&
        !strcmp(campaign->targets[t].options, campaign->targets[t - 1].options)) {
      *build = build[-1];
    } else if (!compile_for(program, t, runners[t], &error)) {
      *build = (TargetBuild){.is_posted = true, .is_tried = true};
      if (clang_error_is_transient(&error))
        return postpone(program, error.message);
      build->obstacle = arena_printf(&program->arena, "%s", error.message);
      cut_off = judge_compile_was_cut_off(&error) ? build->obstacle : cut_off;
    } else if (!(build->obstacle = build->compilation.program->rejection)) {
      valid++;
      kernels += build->compilation.program->kernel_count;
    }
  }
  if (cut_off && !campaign->stop && (!valid || campaign->options->cases))
    return postpone(program, cut_off);
  // A signal to the whole job ends clang too.
  if (campaign->stop || (campaign->options->interrupt && *campaign->options->interrupt))
    return false;

  fuzzed_kernels_list(program);
  KernelRecord *record = &program->record;
  bool is_wanted = valid ? program->kernels.count || !campaign->options->kernels.count
                         : mentions_wanted_kernel(campaign, source);
  record->status = KERNEL_VACUOUS;
  record->reason =
      kernels || !is_wanted ? NULL : advice_add(source, "the file has no kernel", &program->arena);
  if (!valid && is_wanted)
    explain_rejection(program);
  save(program);
  if (is_wanted && !campaign->options->provider.cases_each)
    store_save_source(campaign->options->store, record->source_hash, source->text);
  return is_wanted;
}

void fuzzed_program_note_build(FuzzedProgram *program, size_t target, const Observation *built,
                               const char *finding, bool is_unconfirmed) {
  Campaign *campaign = program->campaign;
  TargetBuild *build = &program->builds[target];
  KernelRecord *record = &program->record;
  pthread_mutex_lock(&campaign->lock);
  build->is_tried = true;
  if (built->result != OBSERVED_PASS && !build->obstacle)
    build->obstacle = arena_printf(&program->arena, "%s", built->summary);
  if (judge_built_anyway(built))
    note_vendor_builtin(program, target, true);
  bool is_skip = built->result == OBSERVED_SKIP;
  Tally *tally = &record->tallies[target];
  *tally = (Tally){&campaign->targets[target], !is_skip, .unconfirmed = is_unconfirmed,
                   .reason = build->obstacle};
  tally_skip(tally, build->obstacle, is_skip, &program->arena);
  // A build counts once, however often it is repeated.
  for (size_t i = 0; finding && i < record->hits.count; i++)
    finding = strcmp(record->hits.items[i].finding, finding) ? finding : NULL;
  if (finding) {
    record_add_hit(record, finding, &program->arena);
    campaign_note_hit(campaign, finding);
  }
  campaign_target_progress(campaign, target)->compared += !campaign->targets[target].runs_kernels;
  if (!program->is_copy)
    store_save(campaign->options->store, record);
  pthread_mutex_unlock(&campaign->lock);
}

// Adds an unlisted program to the sums, even one that was cut short: a new program is worth as much
// as the rest of its cases.
static void fold(const FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  Store *store = campaign->options->store;
  KernelRecord sums = campaign->sums;
  sums.generated = program->index + 1;
  store_lock(store);
  for (size_t i = 0; i < program->kernels.count; i++) {
    const KernelRecord *record = ledger_record(program->kernels.items[i]->ledger);
    store_fold(store, record, &sums, record->status != KERNEL_NOT_REACHED);
  }
  store_fold(store, &program->record, &sums,
             program->record.status != KERNEL_NOT_REACHED && program->record.reason &&
                 !program->provided.is_absent);
  store_unlock(store);
}

// A steered program never comes again, so what it has not reached is not listed as work to do.
static void pass_for_good(const FuzzedProgram *program) {
  Store *store = program->campaign->options->store;
  const KernelRecord *sums = &program->campaign->sums;
  for (size_t i = 0; i <= program->kernels.count; i++) {
    const KernelRecord *record = i < program->kernels.count
                                     ? ledger_record(program->kernels.items[i]->ledger)
                                     : &program->record;
    if (record->status == KERNEL_NOT_REACHED)
      store_forget(store, record);
  }
  store_note_place(store, sums, program->index + 1);
}

static void teach(const FuzzedProgram *program, const Provider *provider) {
  for (size_t t = 0; t < program->campaign->target_count; t++) {
    if (program->builds[t].spending.running > 0)
      provider->learn(provider->context, &program->provided, NULL, t, &program->builds[t].spending);
    for (size_t i = 0; i < program->kernels.count; i++) {
      const FuzzedKernel *kernel = program->kernels.items[i];
      if (kernel->instances[t].spending.running > 0)
        provider->learn(provider->context, &program->provided, kernel->name, t,
                        &kernel->instances[t].spending);
    }
  }
}

void fuzzed_program_free(FuzzedProgram *program) {
  const Campaign *campaign = program->campaign;
  const Provider *provider = &campaign->options->provider;
  if (provider->count == SIZE_MAX && program->index >= LISTED_PROGRAMS)
    fold(program);
  else if (provider->steer)
    pass_for_good(program);
  if (provider->learn)
    teach(program, provider);
  for (size_t i = 0; i < program->kernels.count; i++)
    time_slice_forget(program->kernels.items[i]);
  for (size_t t = 0; t < campaign->target_count; t++)
    program_free(program->builds[t].compilation.program);
  Arena arena = program->arena;
  arena_free(&arena);
}
