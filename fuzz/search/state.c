// Saves a search as bytes and restores it, so that a campaign can resume. The layout is a header,
// the progress, the coverage arrays, and then each candidate after its merit and size. The round's
// base case is the last candidate.
#include "fuzz/search/state.h"

#include "fuzz/search/packing.h"

#include <xxhash.h>

enum { STATE_VERSION = 2 };

typedef struct {
  uint64_t checksum; // Of all that follows it.
  uint64_t version, branch_count, line_count, pool_count, has_base;
} Head;

typedef struct {
  Merit merit;
  uint64_t size;
} EntryHead;

static const PoolEntry *entry_at(const Search *search, size_t index) {
  return index < search->pool.count ? &search->pool.entries[index] : &search->base;
}

static uint64_t checksum(const uint8_t *bytes, size_t size) {
  return XXH3_64bits(bytes + sizeof(uint64_t), size - sizeof(uint64_t));
}

const void *search_save(const Search *search, Arena *arena, size_t *size) {
  const Kernel *kernel = search->options.kernel;
  Head head = {0,
               STATE_VERSION,
               kernel->branch_count,
               kernel->line_count,
               search->pool.count,
               search->base.arena != NULL};
  *size = sizeof head + sizeof search->progress + head.branch_count + head.line_count;
  for (size_t i = 0; i < head.pool_count + head.has_base; i++)
    *size += sizeof(EntryHead) + packing_size(&entry_at(search, i)->candidate);
  uint8_t *bytes = arena_reserve(arena, *size);
  uint8_t *next = mempcpy(bytes, &head, sizeof head);
  next = mempcpy(next, &search->progress, sizeof search->progress);
  next = mempcpy(next, search->branches, head.branch_count);
  next = mempcpy(next, search->lines, head.line_count);
  for (size_t i = 0; i < head.pool_count + head.has_base; i++) {
    const PoolEntry *entry = entry_at(search, i);
    EntryHead entry_head = {entry->merit, packing_size(&entry->candidate)};
    next = mempcpy(next, &entry_head, sizeof entry_head);
    packing_write(&entry->candidate, next);
    next += entry_head.size;
  }
  scalar_store(SCALAR_ULONG, bytes, checksum(bytes, *size));
  return bytes;
}

static bool read_entries(Search *search, const uint8_t *next, const uint8_t *end, size_t count,
                         PoolEntry *entries) {
  for (size_t i = 0; i < count; i++) {
    EntryHead head;
    if ((size_t)(end - next) < sizeof head)
      return false;
    memcpy(&head, next, sizeof head);
    next += sizeof head;
    entries[i].merit = head.merit;
    if (head.size > (size_t)(end - next) ||
        !packing_read(&search->space, next, head.size, &search->scratch, &entries[i].candidate))
      return false;
    next += head.size;
  }
  return true;
}

bool search_restore(Search *search, const void *saved, size_t size, Error *error) {
  const uint8_t *bytes = saved;
  const Kernel *kernel = search->options.kernel;
  Head head = {0};
  memcpy(&head, bytes, size_min(size, sizeof head));
  if (size < sizeof head || head.checksum != checksum(bytes, size))
    return error_set(error, "the saved search is damaged");
  if (head.version != STATE_VERSION)
    return error_set(error, "the saved search has format %llu, and this version reads %d",
                     (unsigned long long)head.version, STATE_VERSION);
  const uint8_t *branches = bytes + sizeof head + sizeof search->progress;
  size_t fixed = sizeof head + sizeof search->progress + kernel->branch_count + kernel->line_count;
  PoolEntry entries[POOL_CAPACITY + 1] = {0};
  if (head.branch_count != kernel->branch_count || head.line_count != kernel->line_count ||
      size < fixed || head.pool_count > POOL_CAPACITY || head.has_base > 1 ||
      !read_entries(search, bytes + fixed, bytes + size, head.pool_count + head.has_base, entries))
    return error_set(error, "the saved search is for another kernel");

  memcpy(&search->progress, bytes + sizeof head, sizeof search->progress);
  memcpy(search->branches, branches, head.branch_count);
  memcpy(search->lines, branches + head.branch_count, head.line_count);
  for (size_t i = 0; i < head.branch_count; i++)
    search->branches_covered += (size_t)__builtin_popcount(search->branches[i]);
  for (size_t i = 0; i < head.pool_count; i++)
    search->pool.entries[search->pool.count++] =
        pool_entry_create(&entries[i].candidate, entries[i].merit);
  if (head.has_base)
    search->base =
        pool_entry_create(&entries[head.pool_count].candidate, entries[head.pool_count].merit);
  return true;
}
