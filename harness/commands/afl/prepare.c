// Preparing is a short campaign of its own, so that invalid sources, failing builds and kernels
// with no defined case are on record as `fuzz` would have them.
#include "fuzz/afl/job.h"
#include "fuzz/search/adopt.h"
#include "harness/campaign/state.h"
#include "harness/commands/afl/afl.h"
#include "oracles/support/base/file.h"

#include <math.h>

extern const EmbeddedFile bundled_dictionaries[];

enum { CASES_A_SEED = 3, MOST_SEEDS = 64 };

typedef struct {
  const char *inputs;
  AflJob job;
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

static void add_kernel(Preparation *preparation, const Campaign *campaign, const Subject *subject) {
  Arena *arena = &preparation->arena;
  const Unit *unit = subject->unit;
  const Source *source = &unit->supplied.source;
  AflKernel kernel = {
      .program = unit->index,
      .source = {arena_printf(arena, "%s", source->path),
                 arena_string(arena, source->text, source->size), source->size, source->limits},
      .name = arena_printf(arena, "%s", subject->record.name),
      .options = arena_printf(arena, "%s", unit->builds[subject->lead].compilation.options),
      .profile = campaign->targets[subject->lead].profile};
  LIST_PUSH(arena, preparation->job.kernels, kernel);
}

static void prepare_subject(Preparation *preparation, Crew *crew, Subject *subject) {
  const Supplied *supplied = &subject->unit->supplied;
  SearchOptions seeded = {.kernel = subject->members[subject->lead].kernel,
                          .source = &supplied->source};
  seeds_select(&supplied->seeds, &seeded, &preparation->arena);
  visit_subject(crew, subject, 1 + CASES_A_SEED * size_min(seeded.seed_count, MOST_SEEDS),
                INFINITY);
  Visit *visit = subject->produced ? visit_begin(crew, subject) : NULL;
  if (!visit)
    return;
  write_inputs(preparation, crew->campaign, afl_key(&supplied->source, subject->record.name),
               visit_search(visit));
  add_kernel(preparation, crew->campaign, subject);
  visit_end(visit);
}

static void prepare_programs(Crew *crew, void *context) {
  Campaign *campaign = crew->campaign;
  for (size_t index = 0; index < campaign->options->supply.count && !campaign->stop; index++) {
    Unit *unit = campaign_owns(campaign, index) ? unit_load(campaign, index, 0) : NULL;
    if (unit && unit->supplied.source.text && unit_compile(crew, unit)) {
      visit_builds(crew, unit);
      for (size_t i = 0; i < unit->subjects.count && !campaign->stop; i++)
        if (!unit->subjects.items[i]->is_exhausted)
          prepare_subject(context, crew, unit->subjects.items[i]);
    }
    pthread_mutex_lock(&campaign->mutex);
    while (unit && unit->in_flight)
      campaign_wait(campaign, &crew->has_room, 0.1);
    campaign->next_program = campaign->progress.programs_seen = index + 1;
    pthread_mutex_unlock(&campaign->mutex);
    if (unit)
      unit_free(campaign, unit);
  }
}

// afl-fuzz gives up if all its first inputs crash, so one of them does nothing.
static bool write_files(Preparation *preparation, const char *folder, Error *error) {
  Arena *arena = &preparation->arena;
  const char *dictionary = arena_printf(arena, "%s%s", bundled_dictionaries[0].text,
                                        afl_dictionary(&preparation->job, arena));
  return file_write(path_join(arena, preparation->inputs, "nothing"), "none", 4, error) &&
         file_write(path_join(arena, folder, "dictionary"), dictionary, strlen(dictionary),
                    error) &&
         afl_job_write(path_join(arena, folder, "job"), &preparation->job, error);
}

bool afl_prepare(CampaignOptions options, const char *folder, size_t *kernel_count, Error *error) {
  Preparation preparation = {.job.benign_races = options.benign_races};
  preparation.job.pins.items = options.pins.items;
  preparation.job.pins.count = options.pins.count;
  preparation.inputs = path_join(&preparation.arena, folder, "inputs");
  folder_remove(preparation.inputs);
  options.work = prepare_programs;
  options.work_context = &preparation;
  options.jobs = 1;
  options.cases = 0;
  bool ok = folder_make(preparation.inputs, error) && campaign_run(&options, error);
  *kernel_count = preparation.job.kernels.count;
  ok = ok && (!*kernel_count || write_files(&preparation, folder, error));
  arena_free(&preparation.arena);
  return ok;
}
