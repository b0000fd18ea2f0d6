// Writes random OpenCL C programs that are short, valid, and defined for most inputs.
#pragma once

#include "oracles/base/arena.h"
#include "oracles/model/source.h"

#include <stdint.h>

enum { GENERATED_KERNELS = 4 }; // In each program.

typedef struct {
  Source source;       // Its path is "gen-SEED.cl".
  const char *options; // Build options that bring more of it into play, or "".
} Generated;

// The same on every machine. Kernels that need an optional feature are inside an #if for it.
Generated generator_program(uint64_t seed, Arena *arena);

// A block, with its braces, that is hard to compile and is meant never to run: its barriers may be
// anywhere. It needs nothing in scope but `buffer`, a pointer to writable global memory, or NULL.
const char *generator_fragment(uint64_t seed, const char *buffer, Arena *arena);
