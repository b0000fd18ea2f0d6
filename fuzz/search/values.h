// Scalars of every type, and the styles in which buffers are filled with them.
#pragma once

#include "fuzz/search/choice.h"
#include "fuzz/search/dictionary.h"
#include "oracles/support/model/type.h"

// The bits of the `scalar` nearest to `number`. An integer wraps. A long double holds every scalar.
uint64_t number_to_bits(Scalar scalar, long double number);
long double number_from_bits(Scalar scalar, uint64_t bits);

// The edge values of a type, the likeliest to matter first.
enum { EDGE_COUNT = 24, MAIN_EDGE_COUNT = 8 };
uint64_t edge_value(Scalar scalar, unsigned index);
uint64_t edge_choose(Scalar scalar, Random *random);

// Modulo 2^64.
uint64_t odd_inverse(uint64_t odd);

uint64_t constant_bits(Constant constant, Scalar scalar);
const Mention *mention_choose(const Dictionary *dictionary, Random *random);
// A constant of the source, or a number close to it; an edge value if the source has none.
uint64_t constant_choose(const Dictionary *dictionary, Scalar scalar, Random *random);

// constant, function, weight as: modest data, any data, modest indices, any indices
#define FILL_STYLES(X)                                                                             \
  X(COUNTS, counts, 4, 6, 10, 10)                                                                  \
  X(WHOLE, whole, 4, 8, 0, 2)                                                                      \
  X(POSITIVE, positive, 10, 8, 4, 4)                                                               \
  X(SIGNED, signed, 8, 12, 0, 2)                                                                   \
  X(BITS, bits, 0, 7, 0, 1)                                                                        \
  X(WIDE, wide, 0, 7, 0, 1)                                                                        \
  X(CANCELLING, cancelling, 0, 4, 0, 0)                                                            \
  X(ZEROS, zeros, 0, 5, 1, 2)                                                                      \
  X(EDGES, edges, 0, 16, 0, 2)                                                                     \
  X(ODD_LANE, odd_lane, 0, 8, 0, 2)                                                                \
  X(CONSTANTS, constants, 0, 8, 0, 3)                                                              \
  X(SAME, same, 1, 2, 3, 3)                                                                        \
  X(RAMP, ramp, 1, 2, 6, 5)                                                                        \
  X(SHUFFLED, shuffled, 0, 1, 4, 4)                                                                \
  X(SORTED, sorted, 1, 2, 6, 5)                                                                    \
  X(RUNS, runs, 0, 3, 2, 3)                                                                        \
  X(CANARY, canary, 0, 0, 0, 0)

typedef enum {
#define X(constant, ...) FILL_##constant,
  FILL_STYLES(X)
#undef X
      FILL_GIVEN // Contents from outside, which grow by repeating.
} FillStyle;

// An endless sequence of scalars, so that a buffer can grow in its own style.
typedef struct {
  uint64_t seed;
  uint32_t style; // A FillStyle.
  uint32_t bound; // Of ordinary values; at least 1.
} Fill;

// A modest fill is unlikely to overflow. With `indices`, values suit an array of `length` elements.
Fill fill_choose(Random *random, bool modest, bool indices, size_t length);
// Writes `count` scalars of the sequence side by side, from its `first` on.
void fill_run(const Fill *fill, const Dictionary *dictionary, Scalar scalar, size_t first,
              size_t count, uint8_t *bytes);
uint64_t fill_value(const Fill *fill, const Dictionary *dictionary, Scalar scalar, size_t index);
