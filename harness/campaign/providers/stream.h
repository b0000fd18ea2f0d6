// The programs of `fuzz --generate`.
#pragma once

#include "harness/campaign/provider.h"
#include "harness/triage/bugs.h"

#include <pthread.h>

// Program I of the campaign with seed S is `gen --seed` S * STREAM_STRIDE + I.
#define STREAM_STRIDE UINT64_C(1000000000)

typedef struct {
  uint64_t seed;
  size_t count;      // SIZE_MAX for no end.
  bool has_standard; // The user has chosen a -cl-std, so no program may.
  pthread_mutex_t mutex;
  LIST(struct Experience *) experiences; // For each target, once it steers.
} ProgramStream;

Provider program_stream_provider(ProgramStream *stream);
// Whether a generated kernel can have a name that matches this shell pattern.
bool program_stream_may_have_kernel(const char *pattern);
// The same for an endless stream, which chooses its programs by what these targets make of them.
Provider program_stream_steer(ProgramStream *stream, const Targets *targets, Arena *arena);
// Turns such a stream away from the built-in function that a known bug needs, if there is one.
void program_stream_avoid(ProgramStream *stream, const Targets *targets, const Evidence *known);
