// Writes random OpenCL C programs that are short, valid, and defined for most inputs.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

#include <stdbool.h>
#include <stdint.h>

// In each program. One for OpenCL C 3.0 has one more, for an extension.
enum { GENERATED_KERNELS = 4 };

// Narrow things that a driver may get wrong wherever they occur. A built-in is numbered by its row
// in the oracle's table.
typedef enum {
  MOST_BUILTINS = 320,
  CONSTRUCT_FMA = MOST_BUILTINS,
  CONSTRUCT_SATURATED_FLOAT,
  CONSTRUCT_SATURATED_LONG,
  CONSTRUCT_ARRAY_OF_3_VECTORS,
  CONSTRUCT_RECORD_TO_KERNEL, // By value,
  CONSTRUCT_RECORD_TO_HELPER, // and this too.
  CONSTRUCT_IMAGE_READ,
  CONSTRUCT_IMAGE_WRITE,
  CONSTRUCT_SUB_GROUP_FUNCTION,
  CONSTRUCT_WORK_GROUP_FUNCTION,
  CONSTRUCT_FIRST_EXTENSION, // And one for each of the others.
  CONSTRUCT_COUNT = CONSTRUCT_FIRST_EXTENSION + 16,
} Construct;

typedef struct {
  bool has[CONSTRUCT_COUNT];
} Constructs;

typedef struct {
  Source source;       // Its path is "gen-SEED.cl".
  const char *options; // Build options that bring more of it into play, or "".
  Constructs constructs[GENERATED_KERNELS + 1];
} Generated;

// The same on every machine. Kernels that need an optional feature are inside an #if for it.
Generated generator_program(uint64_t seed, Arena *arena);

// A block, with its braces, that is hard to compile and is meant never to run: its barriers may be
// anywhere. It needs nothing in scope but `buffer`, a pointer to writable global memory, or NULL.
const char *generator_fragment(uint64_t seed, const char *buffer, Arena *arena);
