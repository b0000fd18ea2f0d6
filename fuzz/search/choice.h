// Random choices from ranges and tables, and by weight.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/random.h"
#include "oracles/support/base/size.h"

#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

// From `low` to `high`, both included.
static inline uint64_t random_between(Random *random, uint64_t low, uint64_t high) {
  return low + random_below(random, high - low + 1);
}

// One step of a weighted choice among items that come one by one: whether the item with `weight`
// replaces the one chosen so far. `total` starts at 0.
static inline bool random_prefers(Random *random, uint64_t weight, uint64_t *total) {
  *total += weight;
  return weight && random_below(random, *total) < weight;
}

// 0 for 0; otherwise 1 + floor(log2(number)).
static inline unsigned bit_length(uint64_t number) {
  return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}
