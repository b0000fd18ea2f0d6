// The corpus of a search: candidates that once did something new, kept as parents for mutation.
#pragma once

#include "fuzz/search/candidate.h"

enum { POOL_CAPACITY = 64 };

typedef struct {
  uint32_t worth;   // How much was new in it: 1 for a feature, and WAY_WORTH for a way of a branch.
  uint32_t quality; // From 1 to MOST_QUALITY: how much a driver can get wrong in it.
  uint64_t work;    // What one run costs.
} Merit;

enum { MOST_QUALITY = 64, WAY_WORTH = 32 };

typedef struct {
  Candidate candidate;
  Merit merit;
  Arena *arena;
} PoolEntry;

// A zeroed pool is empty.
typedef struct {
  PoolEntry entries[POOL_CAPACITY];
  size_t count;
} Pool;

// A copy of `candidate` with memory of its own.
PoolEntry pool_entry_create(const Candidate *candidate, Merit merit);
void pool_entry_free(PoolEntry *entry);

// Adds a copy. In a pool that is full, of entries or of bytes, the least valuable then leave.
void pool_add(Pool *pool, const Candidate *candidate, Merit merit);
// Prefers the valuable and the quick. The pool is not empty.
const PoolEntry *pool_choose(const Pool *pool, Random *random);
// Prefers the latest to have reached new code: the conditions to solve next are there.
const PoolEntry *pool_choose_frontier(const Pool *pool, Random *random);
void pool_free(Pool *pool);
