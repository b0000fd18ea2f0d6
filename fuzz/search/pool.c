// Keeps a search's corpus, and chooses from it what to mutate. The pool is kept small, so that a
// campaign can save all of it often. That is also why a linear scan serves for every operation.
#include "fuzz/search/pool.h"

enum { MOST_BYTES = 512 << 10, FEWEST_ENTRIES = 4, USUAL_BYTES = 8 << 10, USUAL_WORK = 100000 };

PoolEntry pool_entry_create(const Candidate *candidate, Merit merit) {
  Arena own = {0};
  Arena *arena = ARENA_NEW(&own, Arena);
  *arena = own;
  return (PoolEntry){candidate_copy(candidate, arena), merit, arena};
}

void pool_entry_free(PoolEntry *entry) {
  Arena own = entry->arena ? *entry->arena : (Arena){0};
  arena_free(&own);
  *entry = (PoolEntry){0};
}

static uint64_t value(const PoolEntry *entry) {
  return (uint64_t)entry->merit.worth * (entry->merit.quality + 4) * USUAL_BYTES * 16 /
         (case_bytes(&entry->candidate.input) + USUAL_BYTES);
}

static size_t total_bytes(const Pool *pool) {
  size_t bytes = 0;
  for (size_t i = 0; i < pool->count; i++)
    bytes += case_bytes(&pool->entries[i].candidate.input);
  return bytes;
}

static void evict(Pool *pool) {
  size_t least = 0;
  for (size_t i = 1; i < pool->count; i++)
    if (value(&pool->entries[i]) < value(&pool->entries[least]))
      least = i;
  pool_entry_free(&pool->entries[least]);
  pool->count--;
  memmove(&pool->entries[least], &pool->entries[least + 1],
          (pool->count - least) * sizeof *pool->entries);
}

void pool_add(Pool *pool, const Candidate *candidate, Merit merit) {
  if (pool->count == POOL_CAPACITY)
    evict(pool);
  pool->entries[pool->count++] = pool_entry_create(candidate, merit);
  while (pool->count > FEWEST_ENTRIES && total_bytes(pool) > MOST_BYTES)
    evict(pool);
}

static uint64_t weight(Merit merit) {
  return 1 + (uint64_t)bit_length(merit.worth) * (merit.quality + 2) * USUAL_WORK * 64 /
                 (merit.work + USUAL_WORK);
}

const PoolEntry *pool_choose(const Pool *pool, Random *random) {
  uint64_t ends[POOL_CAPACITY];
  uint64_t total = 0;
  for (size_t i = 0; i < pool->count; i++)
    ends[i] = total += weight(pool->entries[i].merit);
  uint64_t drawn = random_below(random, total);
  size_t chosen = 0;
  while (chosen + 1 < pool->count && drawn >= ends[chosen])
    chosen++;
  return &pool->entries[chosen];
}

const PoolEntry *pool_choose_frontier(const Pool *pool, Random *random) {
  for (size_t i = pool->count; i--;)
    if (pool->entries[i].merit.worth >= WAY_WORTH && random_chance(random, 35))
      return &pool->entries[i];
  return pool_choose(pool, random);
}

void pool_free(Pool *pool) {
  while (pool->count)
    pool_entry_free(&pool->entries[--pool->count]);
}
