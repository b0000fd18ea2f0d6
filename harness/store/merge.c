// Joins a shard into a campaign: first its folders, then, in one transaction, the rows that list
// them.
#include "harness/store/folders.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"

#include <sys/stat.h>

extern const EmbeddedFile store_scripts[];

// How much a copy of a finding is worth.
typedef enum { COPY_ABSENT, COPY_DAMAGED, COPY_WHOLE, COPY_REDUCED } Copy;

static Copy look_at(const char *folder, Arena *arena, Error *why) {
  Finding finding;
  return !folder_exists(folder)                              ? COPY_ABSENT
         : !finding_read(folder, NULL, arena, &finding, why) ? COPY_DAMAGED
         : finding.reduced                                   ? COPY_REDUCED
                                                             : COPY_WHOLE;
}

// The copy appears whole, or not at all. What it replaces is kept, in OUT/superseded/ID.replaced.
static bool copy_folder(const Store *store, const char *from, const char *to, Arena *arena,
                        Error *error) {
  const char *staged = path_join(arena, store->folder, ".merging");
  const char *aside =
      arena_printf(arena, "%s.replaced", folders_path(store->folder, SUPERSEDED_FOLDER, to, arena));
  folder_remove(staged);
  return folder_copy(from, staged, error) &&
         (!folder_exists(to) || folders_move(to, aside, arena, error)) &&
         folders_move(staged, to, arena, error);
}

// `place` is where in the shard it is.
static bool copy_finding(Store *store, const char *shard, const char *place, const char *id,
                         Arena *arena, Error *error) {
  const char *from = folders_path(shard, place, id, arena);
  const char *to = finding_folder(store->folder, id, arena);
  if (!folder_exists(to))
    to = folders_path(store->folder, SUPERSEDED_FOLDER, id, arena);
  Error why;
  Copy ours = look_at(to, arena, &why), theirs = look_at(from, arena, &why);
  if (theirs == COPY_DAMAGED) {
    store_warn(store, "the finding %s is damaged, and is left out: %s", id, why.message);
    to = folders_path(store->folder, DAMAGED_FOLDER, id, arena);
    return ours || folder_exists(to) || copy_folder(store, from, to, arena, error);
  }
  return theirs <= ours ||
         copy_folder(store, from, ours ? to : folders_path(store->folder, place, id, arena), arena,
                     error);
}

static bool copy_folders(Store *store, const char *shard, Error *error) {
  static const char *const places[] = {"findings", SUPERSEDED_FOLDER, DAMAGED_FOLDER};
  Arena arena = {0}, scratch = {0};
  bool ok = folder_copy(path_join(&arena, shard, "problems"),
                        path_join(&arena, store->folder, "problems"), error);
  for (size_t p = 0; ok && p < COUNT_OF(places); p++) {
    const char *parent = path_join(&arena, shard, places[p]);
    Strings ids = {0};
    ok = !folder_exists(parent) || folder_list(parent, &arena, &ids, error);
    for (size_t i = 0; ok && i < ids.count; i++, arena_reset(&scratch))
      ok = copy_finding(store, shard, places[p], ids.items[i], &scratch, error);
  }
  arena_free(&scratch);
  arena_free(&arena);
  return ok;
}

static bool is_same_folder(const char *left, const char *right) {
  struct stat one, other;
  return !stat(left, &one) && !stat(right, &other) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

// From its first read on, a shard that is running cannot commit, so each hit has its folder.
static bool merge_database(Store *store, const Store *shard, Error *error) {
  database_script(store, "COMMIT");
  DATABASE_RUN(store, "ATTACH ? AS shard", "t", shard->path);
  database_script(store, "BEGIN");
  uint64_t format = DATABASE_RUN(store, "PRAGMA shard.user_version", "");
  bool ok = copy_folders(store, shard->folder, error);
  if (ok) {
    database_script(store, embedded_find(store_scripts, "merge.sql")->text);
    if (format >= 2)
      database_script(store, embedded_find(store_scripts, "merge_2.sql")->text);
    if (format >= 3)
      database_script(store, embedded_find(store_scripts, "merge_3.sql")->text);
    database_script(store, "DROP TABLE newer");
  }
  database_script(store, "COMMIT; DETACH shard; BEGIN");
  return ok;
}

bool store_merge(Store *store, const char *folder, Error *error) {
  if (is_same_folder(folder, store->folder))
    return true;
  store_lock(store);
  Store *shard = store_commit(store, error) ? database_open_to_read(folder, error) : NULL;
  for (const char *warning; shard && (warning = store_take_warning(shard));)
    store_warn(store, "%s", warning);
  bool ok = shard &&
            (shard->is_in_memory ? copy_folders(store, folder, error)
                                 : merge_database(store, shard, error)) &&
            store_commit(store, error);
  store_close(shard);
  store_unlock(store);
  return ok;
}
