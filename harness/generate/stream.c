// A new program finds more than a new input does, so each kernel gets only enough cases to meet a
// few local sizes.
#include "harness/generate/stream.h"

#include "fuzz/generate/generator.h"

enum { CASES_A_KERNEL = 56 };

static bool load(void *context, size_t index, Arena *arena, Supplied *supplied, Error *error) {
  (void)error;
  const ProgramStream *stream = context;
  Generated program = generator_program(stream->seed * STREAM_STRIDE + index, arena);
  *supplied = (Supplied){.file = program.source.path,
                         .source = program.source,
                         .options = stream->has_standard ? NULL : program.options};
  return true;
}

Supply program_stream_supply(ProgramStream *stream) {
  return (Supply){stream, stream->count, CASES_A_KERNEL, load};
}
