// Provides generated programs. A new program finds more than a new input does, so each kernel gets
// only enough cases to meet a few local sizes.
#include "harness/campaign/providers/stream.h"

#include "fuzz/generate/steering.h"
#include "harness/finding/features.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASES_A_KERNEL = 56 };

static Provided provide(const ProgramStream *stream, Generated program, Arena *arena) {
  return (Provided){.file = program.source.path,
                    .source = program.source,
                    .options = stream->has_standard ? NULL : program.options,
                    .options_for_310 =
                        !stream->has_standard && *program.options ? "-cl-std=CL3.1" : NULL,
                    .is_derived = true,
                    .details = arena_copy(arena, &program, sizeof program)};
}

static bool load(void *context, size_t index, Arena *arena, Provided *provided, Error *error) {
  (void)error;
  const ProgramStream *stream = context;
  *provided =
      provide(stream, generator_program(stream->seed * STREAM_STRIDE + index, arena), arena);
  return true;
}

static void steer(void *context, size_t index, const bool *get_it, Arena *arena,
                  Provided *provided) {
  ProgramStream *stream = context;
  LIST(Experience *) drivers = {0};
  for (size_t t = 0; t < stream->experiences.count; t++)
    if (get_it[t])
      LIST_PUSH(arena, drivers, stream->experiences.items[t]);
  uint64_t seed = stream->seed * STREAM_STRIDE + index;
  pthread_mutex_lock(&stream->mutex);
  Mix mix = steering_choose(drivers.items, drivers.count, seed);
  pthread_mutex_unlock(&stream->mutex);
  *provided = provide(stream, generator_mixed_program(seed, &mix, arena), arena);
}

static void learn(void *context, const Provided *provided, const char *kernel, size_t target,
                  const Spending *spending) {
  ProgramStream *stream = context;
  const Generated *program = provided->details;
  // Kernels are named k0, k1, ...
  const Traits *traits = kernel ? &program->traits[strtoul(kernel + 1, NULL, 10)] : NULL;
  pthread_mutex_lock(&stream->mutex);
  experience_add(stream->experiences.items[target], program->size, traits,
                 (Lesson){spending->running + spending->confirming, spending->has_finding,
                          spending->signature});
  pthread_mutex_unlock(&stream->mutex);
}

Provider program_stream_provider(ProgramStream *stream) {
  return (Provider){stream, stream->count, CASES_A_KERNEL, .load = load};
}

bool program_stream_may_have_kernel(const char *pattern) {
  char name[16];
  for (int i = 0; i < MOST_GENERATED_KERNELS; i++) {
    snprintf(name, sizeof name, "k%d", i);
    if (!fnmatch(pattern, name, 0))
      return true;
  }
  return false;
}

static FeatureSet lacking_features(const Profile *profile) {
  FeatureSet lacking = profile->images ? 0 : feature_bit(FEATURE_IMAGES);
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
    if (feature != FEATURE_IMAGES && feature_macro(feature) &&
        !profile_has(profile, feature_macro(feature)))
      lacking |= feature_bit(feature);
  return lacking;
}

Provider program_stream_steer(ProgramStream *stream, const Targets *targets, Arena *arena) {
  stream->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  for (size_t t = 0; t < targets->count; t++)
    LIST_PUSH(arena, stream->experiences,
              experience_create(lacking_features(&targets->items[t].profile), arena));
  Provider provider = program_stream_provider(stream);
  provider.steer = steer;
  provider.learn = learn;
  return provider;
}

void program_stream_avoid(ProgramStream *stream, const Targets *targets, const Evidence *known) {
  Arena arena = {0};
  for (size_t t = 0; t < targets->count && known->is_minimal && !known->message.is_telling; t++) {
    bool is_own = !strcmp(evidence_family(&targets->items[t].about, &arena), known->family);
    for (size_t i = 0; is_own && i < known->features.count; i++)
      if (feature_weight(known->features.items[i]) == FEATURE_SPECIFIC)
        experience_note_known(stream->experiences.items[t], known->features.items[i]);
  }
  arena_free(&arena);
}
