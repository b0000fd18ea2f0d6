// The programs of `fuzz --generate`.
#pragma once

#include "fuzz/generate/suspicion.h"
#include "harness/campaign/provider.h"

#include <pthread.h>

// Program I of the campaign with seed S is `gen --seed` S * STREAM_STRIDE + I.
#define STREAM_STRIDE UINT64_C(1000000000)

typedef struct {
  uint64_t seed;
  size_t count;      // SIZE_MAX for no end.
  bool has_standard; // The user has chosen a -cl-std, so no program may.
  pthread_mutex_t mutex;
  Suspicion suspicion;
} ProgramStream;

Provider program_stream_provider(ProgramStream *stream);
