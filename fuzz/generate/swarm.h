// Swarm testing: each kernel is made from a few features, so that those are dense in it and the
// others cannot hide or crowd out what they would show.
#pragma once

#include "oracles/support/base/random.h"
#include <stdbool.h>
#include <stdint.h>

// constant, name, percent of kernels with barriers, of those without, the macro that it needs
#define FEATURES(X)                                                                                \
  X(BARRIERS, "barriers", 100, 0, NULL)                                                            \
  X(LOCAL_MEMORY, "local-memory", 45, 5, NULL)                                                     \
  X(GLOBAL_EXCHANGE, "global-exchange", 10, 0, NULL)                                               \
  X(REDUCTIONS, "reductions", 20, 0, NULL)                                                         \
  X(ASYNC_COPIES, "async-copies", 6, 0, NULL)                                                      \
  X(ATOMICS, "atomics", 10, 10, NULL)                                                              \
  X(LOOPS, "loops", 70, 45, NULL)                                                                  \
  X(RAGGED_LOOPS, "ragged-loops", 45, 35, NULL)                                                    \
  X(LONG_LOOPS, "long-loops", 10, 30, NULL)                                                        \
  X(BRANCHES, "branches", 75, 50, NULL)                                                            \
  X(SWITCH, "switch", 20, 15, NULL)                                                                \
  X(BREAK, "break", 35, 25, NULL)                                                                  \
  X(CONTINUE, "continue", 25, 20, NULL)                                                            \
  X(RETURN, "return", 30, 15, NULL)                                                                \
  X(GOTO, "goto", 20, 12, NULL)                                                                    \
  X(CALLS, "calls", 30, 30, NULL)                                                                  \
  X(DEAD_CODE, "dead-code", 25, 8, NULL)                                                           \
  X(VECTORS, "vectors", 20, 55, NULL)                                                              \
  X(NARROW, "narrow-integers", 20, 45, NULL)                                                       \
  X(LONGS, "64-bit-integers", 15, 40, NULL)                                                        \
  X(FLOATS, "floats", 25, 40, NULL)                                                                \
  X(BUILTINS, "built-ins", 12, 60, NULL)                                                           \
  X(CONVERSIONS, "conversions", 10, 40, NULL)                                                      \
  X(DIVISION, "division", 15, 35, NULL)                                                            \
  X(PLAIN_SIGNED, "unguarded-signed", 20, 20, NULL)                                                \
  X(ARRAYS, "arrays", 30, 30, NULL)                                                                \
  X(STRUCTS, "structs", 12, 30, NULL)                                                              \
  X(UNIONS, "unions", 5, 15, NULL)                                                                 \
  X(POINTERS, "pointers", 15, 25, NULL)                                                            \
  X(TABLES, "constant-tables", 8, 20, NULL)                                                        \
  X(VECTOR_MEMORY, "vload-vstore", 5, 20, NULL)                                                    \
  X(QUALIFIERS, "qualifiers", 15, 15, NULL)                                                        \
  X(DIMENSIONS, "dimensions", 30, 15, NULL)                                                        \
  X(DOUBLES, "doubles", 5, 18, "cl_khr_fp64")                                                      \
  X(HALVES, "halves", 1, 3, "cl_khr_fp16")                                                         \
  X(IMAGES, "images", 3, 8, "__IMAGE_SUPPORT__")                                                   \
  X(SUB_GROUPS, "sub-groups", 35, 25, "__opencl_c_subgroups")                                      \
  X(COLLECTIVES, "work-group-functions", 35, 25, "__opencl_c_work_group_collective_functions")     \
  X(PRINTF, "printf", 6, 6, NULL)                                                                  \
  X(SAMPLERS, "sampler-arguments", 50, 50, NULL)                                                   \
  X(GLOBAL_TABLES, "global-tables", 15, 25, "__opencl_c_program_scope_global_variables")

typedef enum {
#define X(constant, ...) FEATURE_##constant,
  FEATURES(X)
#undef X
      FEATURE_COUNT,
  FEATURE_ALWAYS = FEATURE_COUNT,
  // From here on they come only in a mix, so that a seed alone gives the program that it always
  // has.
  FIRST_FEATURE_OF_MIXES = FEATURE_PRINTF,
} Feature;

typedef uint64_t FeatureSet;

static inline FeatureSet feature_bit(Feature feature) {
  return (FeatureSet)1 << feature;
}
static inline bool features_have(FeatureSet set, Feature feature) {
  return feature == FEATURE_ALWAYS || set & feature_bit(feature);
}
const char *feature_name(Feature feature);
const char *feature_macro(Feature feature); // NULL if every device has it.

// Whether the program is meant for OpenCL C 3.0. Only then has it the features that need that.
bool swarm_wants_c3(uint64_t seed);
// The features of each of the program's kernels. The first needs nothing optional. Consecutive
// seeds steer away from the mixes before them; `candidates` is how hard, and 1 is not at all.
enum { SWARM_CANDIDATES = 8 };
void swarm_choose(uint64_t seed, unsigned candidates, FeatureSet *kernels);
// A random mix for one kernel of that seed's program, with no regard to the other seeds.
FeatureSet swarm_draw(uint64_t seed, unsigned kernel, Random *random);
