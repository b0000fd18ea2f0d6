// A hash table from non-zero 64-bit keys, or addresses, to one word. It lives in an arena.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdint.h>

typedef union {
  void *pointer;
  uint64_t number;
} MapValue;

typedef struct {
  uint64_t key;
  MapValue value;
} MapEntry;

// A zeroed Map is empty.
typedef struct {
  MapEntry *entries;
  size_t count, capacity;
} Map;

// Zero for a key that is not there.
MapValue map_get(const Map *map, uint64_t key);
// Adds the key with a zero value if it is new. Valid until the next call.
MapValue *map_at(Map *map, uint64_t key, Arena *arena);

static inline uint64_t map_key(const void *address) {
  return (uintptr_t)address;
}
