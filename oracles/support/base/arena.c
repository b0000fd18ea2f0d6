// Allocates by moving a pointer through a chain of chunks that double in size. Under
// AddressSanitizer the gaps between allocations are poisoned, so an overrun shows as it would with
// malloc.
#include "oracles/support/base/arena.h"

#include "oracles/support/base/size.h"

#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CACHE_LINE = 64, GAP = 8, FIRST_CHUNK = 16 << 10, LARGEST_KEPT_CHUNK = 32 << 20 };
enum { EXIT_STATUS_NO_MEMORY = 2 }; // As for any input that we cannot take.

struct ArenaChunk {
  ArenaChunk *previous;
  size_t used, size;
  _Alignas(CACHE_LINE) char bytes[];
};

static ArenaChunk *add_chunk(Arena *arena, size_t needed) {
  size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK;
  if (size > LARGEST_KEPT_CHUNK)
    size = LARGEST_KEPT_CHUNK;
  ArenaChunk *chunk = NULL;
  if (needed < SIZE_MAX / 2) {
    if (size < needed + GAP)
      size = size_round_up(needed + GAP, CACHE_LINE);
    chunk = aligned_alloc(CACHE_LINE, sizeof *chunk + size);
  }
  if (!chunk) {
    fprintf(stderr, "clverdict: out of memory (%zu more bytes needed)\n", needed);
    _exit(EXIT_STATUS_NO_MEMORY);
  }
  *chunk = (ArenaChunk){.previous = arena->chunks, .size = size};
  ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
  return arena->chunks = chunk;
}

static inline void *take(Arena *arena, size_t size, size_t alignment) {
  ArenaChunk *chunk = arena->chunks;
  size_t start = chunk ? size_round_up(chunk->used, alignment) : 0;
  if (!chunk || start > chunk->size || size > chunk->size - start) {
    chunk = add_chunk(arena, size);
    start = 0;
  }
  chunk->used = start + size + GAP;
  ASAN_UNPOISON_MEMORY_REGION(chunk->bytes + start, size);
  return chunk->bytes + start;
}

void *arena_alloc(Arena *arena, size_t size) {
  return memset(take(arena, size, 16), 0, size);
}

void *arena_reserve(Arena *arena, size_t size) {
  return take(arena, size, CACHE_LINE);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = take(arena, size, 16);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = take(arena, size, 8);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
  size_t old_size = *capacity * item_size;
  *capacity = *capacity ? *capacity * 2 : 8;
  void *grown = take(arena, *capacity * item_size, 16);
  return old_size ? memcpy(grown, items, old_size) : grown;
}

void arena_adopt(Arena *arena, Arena *other) {
  ArenaChunk **end = &arena->chunks;
  while (*end)
    end = &(*end)->previous;
  *end = other->chunks;
  other->chunks = NULL;
}

size_t arena_size(const Arena *arena) {
  size_t size = 0;
  for (const ArenaChunk *chunk = arena->chunks; chunk; chunk = chunk->previous)
    size += chunk->used;
  return size;
}

static void free_chunks(ArenaChunk *chunk) {
  while (chunk) {
    ArenaChunk *previous = chunk->previous;
    free(chunk);
    chunk = previous;
  }
}

static void empty_chunk(ArenaChunk *chunk) {
  chunk->used = 0;
  ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
}

void arena_reset(Arena *arena) {
  ArenaChunk *kept = arena->chunks;
  if (!kept || kept->size > LARGEST_KEPT_CHUNK) {
    arena_free(arena);
    return;
  }
  free_chunks(kept->previous);
  kept->previous = NULL;
  empty_chunk(kept);
}

void arena_recycle(Arena *arena) {
  if (arena->chunks && arena->chunks->previous) {
    size_t size = arena_size(arena);
    arena_free(arena);
    add_chunk(arena, size + size / 2);
  }
  if (arena->chunks)
    empty_chunk(arena->chunks);
}

void arena_free(Arena *arena) {
  free_chunks(arena->chunks);
  arena->chunks = NULL;
}
