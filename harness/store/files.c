// Says which row of `files` a source is. It stays the same row however the user spells its path,
// and wherever the project's folder is moved, so that its kernels count once.
#include "harness/store/database.h"

#include "oracles/support/base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <xxhash.h>

static const char *identity(const char *file, Arena *arena) {
  char real[PATH_MAX];
  return file_exists(file) && realpath(path_folder(arena, file), real)
             ? path_join(arena, real, path_name(file))
             : file;
}

// For a file that is new at `path`. A row is the same file if two of these three hold: it has the
// same text, the user wrote the same path for it, and nothing is where it was. Such rows follow it.
static void claim_moved_rows(Store *store, const char *file, const char *path, uint64_t hash,
                             Arena *arena) {
  const char *old = NULL;
  sqlite3_stmt *row = database_query(
      store,
      "SELECT path, hash = ?1 AND shown = ?2 FROM files WHERE (hash = ?1 OR shown = ?2) "
      "AND +name = ?3 ORDER BY shown = ?2 DESC, hash = ?1 DESC, current DESC",
      "ntt", hash, file, path_name(file));
  while (database_next(store, row)) {
    const char *there = column_text(row, 0, arena);
    if (!old && (column_number(row, 1) || (*there == '/' && !file_exists(there))))
      old = there;
  }
  if (old)
    DATABASE_RUN(store, "UPDATE files SET path = ? WHERE path = ?", "tt", path, old);
}

static uint64_t find_key(Store *store, const char *path, uint64_t hash) {
  return DATABASE_RUN(store,
                      "SELECT key FROM files WHERE path = ? AND +hash = ? ORDER BY current, key",
                      "tn", path, hash);
}

uint64_t database_enter_file(Store *store, const char *file, uint64_t source_hash) {
  Arena arena = {0};
  const char *path = identity(file, &arena);
  store_lock(store);
  uint64_t key = find_key(store, path, source_hash);
  if (!key) {
    claim_moved_rows(store, file, path, source_hash, &arena);
    key = find_key(store, path, source_hash);
  }
  if (!key) {
    // A file that has moved away keeps the key of its first path.
    key = XXH3_64bits_withSeed(path, strlen(path), source_hash);
    while (DATABASE_RUN(store, "SELECT 1 FROM files WHERE key = ?", "n", key))
      key++;
  }
  DATABASE_RUN(store, "UPDATE files SET current = 0 WHERE path = ? AND key != ? AND current", "tn",
               path, key);
  DATABASE_RUN(store,
               "INSERT INTO files VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET current = 1, "
               "shown = excluded.shown WHERE NOT current OR shown != excluded.shown",
               "ntttn", key, path, path_name(file), file, source_hash);
  store_unlock(store);
  arena_free(&arena);
  return key;
}

// Takes the folders that two paths end in off both.
static void drop_common_end(char *one, char *other) {
  for (char *end, *other_end;
       (end = strrchr(one, '/')) && (other_end = strrchr(other, '/')) && !strcmp(end, other_end);)
    *end = *other_end = '\0';
}

void database_follow_move(Store *store) {
  Arena arena = {0};
  char now[PATH_MAX];
  const char *home = database_text(store, database_query(store, "SELECT * FROM home", ""), &arena);
  if (realpath(store->folder, now) && (!home || strcmp(home, now))) {
    database_script(store, "DELETE FROM home");
    DATABASE_RUN(store, "INSERT INTO home VALUES (?)", "t", now);
    char *then = arena_printf(&arena, "%s", home ? home : now);
    drop_common_end(then, now);
    Strings paths = {0};
    sqlite3_stmt *row = database_query(
        store, "SELECT DISTINCT path FROM files WHERE instr(path, ? || '/') = 1", "t", then);
    while (database_next(store, row))
      LIST_PUSH(&arena, paths, column_text(row, 0, &arena));
    for (size_t i = 0; i < paths.count; i++) {
      const char *path = arena_printf(&arena, "%s%s", now, paths.items[i] + strlen(then));
      if (file_exists(path))
        DATABASE_RUN(store, "UPDATE files SET path = ? WHERE path = ?", "tt", path, paths.items[i]);
    }
  }
  arena_free(&arena);
}
