// Provides generated programs. A new program finds more than a new input does, so each kernel gets
// only enough cases to meet a few local sizes.
#include "harness/campaign/providers/stream.h"

enum { CASES_A_KERNEL = 56 };

static bool load(void *context, size_t index, Arena *arena, Provided *provided, Error *error) {
  (void)error;
  const ProgramStream *stream = context;
  Generated *program = ARENA_NEW(arena, Generated);
  *program = generator_program(stream->seed * STREAM_STRIDE + index, arena);
  *provided = (Provided){.file = program->source.path,
                         .source = program->source,
                         .options = stream->has_standard ? NULL : program->options,
                         .options_for_310 =
                             !stream->has_standard && *program->options ? "-cl-std=CL3.1" : NULL,
                         .is_derived = true,
                         .details = program};
  return true;
}

// Kernels are named k0, k1, ...
static const Constructs *used_by(const Provided *provided, const char *kernel) {
  const Generated *program = provided->details;
  return &program->constructs[kernel[1] - '0'];
}

static bool wants(void *context, const Provided *provided, const char *kernel) {
  ProgramStream *stream = context;
  pthread_mutex_lock(&stream->mutex);
  bool is_blamed = suspicion_blames(&stream->suspicion, used_by(provided, kernel));
  pthread_mutex_unlock(&stream->mutex);
  return !is_blamed;
}

static void learn(void *context, const Provided *provided, const char *kernel, bool has_failed) {
  ProgramStream *stream = context;
  pthread_mutex_lock(&stream->mutex);
  suspicion_note(&stream->suspicion, used_by(provided, kernel), has_failed);
  pthread_mutex_unlock(&stream->mutex);
}

// What a stream of a given length finds must not depend on the order in which programs end.
Provider program_stream_provider(ProgramStream *stream) {
  bool adapts = stream->count == SIZE_MAX;
  stream->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  return (Provider){stream, stream->count,         CASES_A_KERNEL,
                    load,   adapts ? wants : NULL, adapts ? learn : NULL};
}
