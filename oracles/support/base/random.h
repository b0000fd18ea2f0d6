// Seeded random numbers (SplitMix64). A seed gives the same stream on every machine, provided that
// no expression draws twice: C leaves the order of its operands open.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
  uint64_t bits = random->state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// From 0 to `limit` - 1; 0 when `limit` is 0.
static inline uint64_t random_below(Random *random, uint64_t limit) {
#ifdef __SIZEOF_INT128__
  return (uint64_t)((unsigned __int128)random_bits(random) * limit >> 64);
#else // Only the worker builds for 32 bits, and it draws no cases.
  return limit ? random_bits(random) % limit : 0;
#endif
}

static inline bool random_chance(Random *random, unsigned percent) {
  return random_below(random, 100) < percent;
}

// From 0 up to, but without, 1.
static inline double random_fraction(Random *random) {
  return (double)(random_bits(random) >> 11) * 0x1p-53;
}
