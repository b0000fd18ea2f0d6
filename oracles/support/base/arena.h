// Memory that dies all at once: one arena for each program and each case.
// Running out of memory ends the process, so no allocation here returns NULL.
#pragma once

#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
  ArenaChunk *chunks;
} Arena;

// Zeroed, and aligned to 16 bytes.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// Not zeroed, and aligned to a cache line.
void *arena_reserve(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
// The first `length` bytes of `text`, with a terminator.
char *arena_string(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

// What was allocated from `other`, which is then empty, lives on until `arena` is reset or freed.
void arena_adopt(Arena *arena, Arena *other);
size_t arena_size(const Arena *arena); // The bytes in use.
// Forgets every allocation, and keeps memory for the next ones.
void arena_reset(Arena *arena);
// The same, but keeps room for as much again, however much that is.
void arena_recycle(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

// A growing array. A zeroed list is empty. LIST_PUSH may move the items.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }
#define LIST_PUSH(arena, list, ...)                                                                \
  do {                                                                                             \
    __typeof__(*(list).items) pushed_item = __VA_ARGS__;                                           \
    if ((list).count == (list).capacity)                                                           \
      (list).items = arena_grow(arena, (list).items, &(list).capacity, sizeof pushed_item);        \
    (list).items[(list).count++] = pushed_item;                                                    \
  } while (0)
void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef LIST(const char *) Strings;
