// Writes random OpenCL C programs that are short, valid, and defined for most inputs.
#pragma once

#include "oracles/base/arena.h"
#include "oracles/model/source.h"

#include <stdbool.h>
#include <stdint.h>

enum { GENERATED_KERNELS = 4 }; // In each program.

enum { MOST_BUILTINS = 320 };

// Rows of the oracle's table of built-ins.
typedef struct {
  bool rows[MOST_BUILTINS];
} BuiltinSet;

typedef struct {
  Source source;                          // Its path is "gen-SEED.cl".
  const char *options;                    // Build options that bring more of it into play, or "".
  BuiltinSet builtins[GENERATED_KERNELS]; // Those that each kernel drew from the table.
} Generated;

// The same on every machine. Kernels that need an optional feature are inside an #if for it.
Generated generator_program(uint64_t seed, Arena *arena);

// A block, with its braces, that is hard to compile and is meant never to run: its barriers may be
// anywhere. It needs nothing in scope but `buffer`, a pointer to writable global memory, or NULL.
const char *generator_fragment(uint64_t seed, const char *buffer, Arena *arena);
