// Writes random OpenCL C programs that are short, valid, and defined for most inputs.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

#include "fuzz/generate/swarm.h"
#include "oracles/support/base/error.h"
#include "oracles/support/model/type.h"
#include <stdbool.h>
#include <stdint.h>

// In each program. One for OpenCL C 3.0 has one more, for an extension.
enum { GENERATED_KERNELS = 4 };

// constant, its letter in a mix, the kernels of a program, the least and most statements of each
#define KERNEL_SIZES(X)                                                                            \
  X(TINY, 't', 12, 0, 0) /* One call of a built-in function. */                                    \
  X(SMALL, 's', 6, 2, 6)                                                                           \
  X(MEDIUM, 'm', 4, 6, 18)                                                                         \
  X(LARGE, 'l', 2, 18, 30)

typedef enum {
#define X(constant, ...) SIZE_##constant,
  KERNEL_SIZES(X)
#undef X
      SIZE_COUNT
} KernelSize;

enum { MOST_GENERATED_KERNELS = 12, MIX_CHOICES = 16 };

// For each size, a seed has MIX_CHOICES candidates for each kernel of a program. A mix says which
// of them are taken, so that a campaign can choose its kernels and still name each program.
typedef struct {
  KernelSize size;
  uint8_t choices[MOST_GENERATED_KERNELS];
} Mix;

unsigned mix_kernel_count(KernelSize size);
// As text, it is the size's letter and a hexadecimal digit for each kernel.
bool mix_parse(const char *text, Mix *mix, Error *error);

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

// What is in one kernel.
typedef struct {
  FeatureSet features;
  Constructs constructs;
  unsigned builtin; // For a tiny kernel, the row of its function,
  Scalar scalar;    // and the type that it is called for.
} Traits;

typedef struct {
  Source source;       // Its path is "gen-SEED.cl" or "gen-SEED-MIX.cl".
  const char *options; // Build options that bring more of it into play, or "".
  KernelSize size;
  Traits traits[MOST_GENERATED_KERNELS]; // Of k0, k1, ...
} Generated;

// The same on every machine. Kernels that need an optional feature are inside an #if for it.
Generated generator_program(uint64_t seed, Arena *arena);
Generated generator_mixed_program(uint64_t seed, const Mix *mix, Arena *arena);
// Of one candidate for a mix.
Traits generator_traits(uint64_t seed, KernelSize size, unsigned kernel, unsigned choice);

// A block, with its braces, that is hard to compile and is meant never to run: its barriers may be
// anywhere. It needs nothing in scope but `buffer`, a pointer to writable global memory, or NULL.
const char *generator_fragment(uint64_t seed, const char *buffer, Arena *arena);
