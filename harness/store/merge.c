// Joins a shard into a campaign: first the findings' folders, then, in one transaction, the rows
// that list them.
#include "harness/store/database.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"

#include <sys/stat.h>

extern const EmbeddedFile store_scripts[];

// The copy appears whole, or not at all.
static bool copy_folder(const char *from, const char *to, Arena *arena, Error *error) {
  const char *staged = path_join(arena, path_folder(arena, to), ".merging");
  folder_remove(staged);
  return folder_copy(from, staged, error) && folder_exchange(staged, to, error);
}

static bool copy_findings(Store *store, const char *shard, Error *error) {
  Arena arena = {0};
  bool ok = true;
  sqlite3_stmt *row = database_query(store, "SELECT DISTINCT finding FROM shard.hits", "");
  while (database_next(store, row)) {
    arena_reset(&arena);
    const char *id = path_name(column_text(row, 0, &arena));
    const char *from = finding_folder(shard, id, &arena),
               *to = finding_folder(store->folder, id, &arena);
    if (ok && folder_exists(from) && !folder_exists(to))
      ok = copy_folder(from, to, &arena, error);
  }
  arena_free(&arena);
  return ok;
}

static bool is_same_file(const char *left, const char *right) {
  struct stat one, other;
  return !stat(left, &one) && !stat(right, &other) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

bool store_merge(Store *store, const char *shard, Error *error) {
  Arena arena = {0};
  store_lock(store);
  const char *path = store_commit(store, error) ? database_check(shard, &arena, error) : NULL;
  bool ok = path;
  if (path && !is_same_file(path, store->path)) {
    database_script(store, "COMMIT");
    DATABASE_RUN(store, "ATTACH ? AS shard", "t", path);
    database_script(store, "BEGIN");
    ok = copy_findings(store, shard, error);
    if (ok)
      database_script(store, embedded_find(store_scripts, "merge.sql")->text);
    database_script(store, "COMMIT; DETACH shard; BEGIN");
    ok = ok && store_commit(store, error);
  }
  store_unlock(store);
  arena_free(&arena);
  return ok;
}
