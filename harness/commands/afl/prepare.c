// Writes what afl-fuzz starts from. Preparing is a short campaign of its own, so that invalid
// sources, failing builds and kernels with no defined case are on record as `fuzz` would have them.
#include "fuzz/afl/job.h"
#include "fuzz/search/adopt.h"
#include "harness/campaign/time_slice.h"
#include "harness/commands/afl/afl.h"
#include "oracles/support/base/file.h"

#include <math.h>

extern const EmbeddedFile bundled_dictionaries[];

enum { CASES_A_SEED = 3, MOST_SEEDS = 64 };

typedef struct {
  const char *inputs;
  AflJob listing;
  Arena arena;
} Preparation;

static void write_inputs(Preparation *preparation, Campaign *campaign, AflKey key,
                         const Search *search) {
  Arena arena = {0};
  Error error;
  for (size_t i = 0; i < search_corpus_size(search); i++) {
    size_t size = 0;
    const uint8_t *packed = search_corpus_packed(search, i, &arena, &size);
    const char *path = arena_printf(&arena, "%s/%08x-%zu", preparation->inputs, key, i);
    if (!file_write(path, afl_input_join(key, packed, size, &arena), sizeof key + size, &error))
      campaign_fail(campaign, error.message);
  }
  arena_free(&arena);
}

static void add_kernel(Preparation *preparation, const Campaign *campaign,
                       const FuzzedKernel *fuzzed) {
  Arena *arena = &preparation->arena;
  const FuzzedProgram *program = fuzzed->program;
  const Source *source = &program->provided.source;
  AflKernel kernel = {
      .program = program->index,
      .source = {arena_printf(arena, "%s", source->path),
                 arena_string(arena, source->text, source->size), source->size, source->limits},
      .name = arena_printf(arena, "%s", fuzzed->name),
      .options = arena_printf(arena, "%s", program->builds[fuzzed->lead].compilation.options),
      .profile = campaign->targets[fuzzed->lead].profile};
  LIST_PUSH(arena, preparation->listing.kernels, kernel);
}

static void prepare_kernel(Preparation *preparation, Job *job, FuzzedKernel *fuzzed) {
  const Provided *provided = &fuzzed->program->provided;
  SearchOptions seeded = {.kernel = fuzzed->instances[fuzzed->lead].kernel,
                          .source = &provided->source};
  seeds_select(&provided->seeds, &seeded, &preparation->arena);
  time_slice_run(job, fuzzed, 1 + CASES_A_SEED * size_min(seeded.seed_count, MOST_SEEDS), INFINITY);
  TimeSlice *slice = fuzzed->produced ? time_slice_begin(job, fuzzed) : NULL;
  if (!slice)
    return;
  write_inputs(preparation, job_campaign(job), afl_key(&provided->source, fuzzed->name),
               time_slice_search(slice));
  add_kernel(preparation, job_campaign(job), fuzzed);
  time_slice_end(slice);
}

static void prepare_programs(Job *job, void *context) {
  Campaign *campaign = job_campaign(job);
  for (size_t index; !campaign->stop && campaign_take_program(campaign, &index);) {
    FuzzedProgram *program = fuzzed_program_load(campaign, index, 0);
    if (program->provided.source.text && fuzzed_program_compile(program, job_runners(job))) {
      job_post_builds(job, program);
      for (size_t i = 0; i < program->kernels.count && !campaign->stop; i++)
        if (!program->kernels.items[i]->is_exhausted)
          prepare_kernel(context, job, program->kernels.items[i]);
    }
    job_await_settled(job, program, INFINITY);
    fuzzed_program_free(program);
  }
}

// afl-fuzz gives up if all its first inputs crash, so one of them does nothing.
static bool write_files(Preparation *preparation, const char *folder, Error *error) {
  Arena *arena = &preparation->arena;
  const char *dictionary = arena_printf(arena, "%s%s", bundled_dictionaries[0].text,
                                        afl_dictionary(&preparation->listing, arena));
  return file_write(path_join(arena, preparation->inputs, "nothing"), "none", 4, error) &&
         file_write(path_join(arena, folder, "dictionary"), dictionary, strlen(dictionary),
                    error) &&
         afl_job_write(path_join(arena, folder, "job"), &preparation->listing, error);
}

bool afl_prepare(CampaignOptions options, const char *folder, size_t *kernel_count, Error *error) {
  Preparation preparation = {.listing.benign_races = options.benign_races};
  preparation.listing.pins.items = options.pins.items;
  preparation.listing.pins.count = options.pins.count;
  preparation.inputs = path_join(&preparation.arena, folder, "inputs");
  folder_remove(preparation.inputs);
  options.work = prepare_programs;
  options.work_context = &preparation;
  options.jobs = 1;
  options.cases = 0;
  bool ok = folder_make(preparation.inputs, error) && campaign_run(&options, error);
  *kernel_count = preparation.listing.kernels.count;
  ok = ok && (!*kernel_count || write_files(&preparation, folder, error));
  arena_free(&preparation.arena);
  return ok;
}
