// Keeps the database and the findings' folders in step. A folder that no record has hit is listed
// from its own finding.json, which is how a campaign outlives its database.
#include "harness/store/folders.h"

#include "oracles/support/base/file.h"

#include <unistd.h>

const char *folders_path(const char *out, const char *place, const char *id, Arena *arena) {
  return path_join(arena, path_join(arena, out, place), path_name(id));
}

const char *folders_move(const char *from, const char *to, Arena *arena, Error *error) {
  const char *place = to;
  for (unsigned number = 2; !access(place, F_OK); number++)
    place = arena_printf(arena, "%s.%u", to, number);
  return folder_make(path_folder(arena, to), error) && folder_exchange(from, place, error) ? place
                                                                                           : NULL;
}

// A failure is kept for store_commit().
static const char *move(Store *store, const char *id, const char *from, const char *to,
                        Arena *arena) {
  const char *place = store->has_failed ? NULL
                                        : folders_move(folders_path(store->folder, from, id, arena),
                                                       folders_path(store->folder, to, id, arena),
                                                       arena, &store->error);
  store->has_failed = !place;
  return place;
}

// False if it is damaged.
static bool read_or_set_aside(Store *store, const char *id, Arena *arena, Finding *finding) {
  Error why;
  if (finding_read(finding_folder(store->folder, id, arena), NULL, arena, finding, &why))
    return true;
  const char *place =
      store->lock_file < 0 ? NULL : move(store, id, "findings", DAMAGED_FOLDER, arena);
  store_warn(store, "the finding %s is damaged%s%s: %s", id, place ? ", and is set aside in " : "",
             place ? place : "", why.message);
  return false;
}

void folders_scan(Store *store) {
  Arena arena = {0}, scratch = {0};
  Strings ids;
  Error absent;
  folder_list(path_join(&arena, store->folder, "findings"), &arena, &ids, &absent);
  for (size_t i = 0; i < ids.count && !store->has_failed; i++, arena_reset(&scratch)) {
    const char *id = ids.items[i];
    Finding found;
    if (folder_exists(finding_folder(store->folder, id, &scratch)) &&
        !DATABASE_RUN(store, "SELECT 1 FROM folders WHERE id = ?", "t", id) &&
        read_or_set_aside(store, id, &scratch, &found))
      DATABASE_RUN(store, "INSERT INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "tttttntn", id,
                   failure_kind_name(found.kind), found.target.id, found.file,
                   found.test.input ? found.test.input->kernel : "", found.hits ? found.hits : 1,
                   found.summary, (uint64_t)found.caveats);
  }
  arena_free(&scratch);
  arena_free(&arena);
}

bool folders_is_lost(const Store *store, const char *id, Arena *arena) {
  return folder_exists(folders_path(store->folder, DAMAGED_FOLDER, id, arena)) &&
         !folder_exists(finding_folder(store->folder, id, arena));
}

// False if it has no folder.
static bool bring_back(Store *store, const char *id, Arena *arena) {
  return folder_exists(finding_folder(store->folder, id, arena)) ||
         (folder_exists(folders_path(store->folder, SUPERSEDED_FOLDER, id, arena)) &&
          move(store, id, SUPERSEDED_FOLDER, "findings", arena));
}

bool store_reuse_finding(Store *store, const Target *target, const char *id) {
  Arena arena = {0};
  Finding finding;
  store_lock(store);
  if (bring_back(store, id, &arena) && read_or_set_aside(store, id, &arena, &finding)) {
    finding.id = id;
    sqlite3_stmt *row = database_query(store, "SELECT picture FROM findings WHERE id = ?", "t", id);
    store_add_finding(store, target, &finding, database_text(store, row, &arena));
  }
  bool has_folder = folder_exists(finding_folder(store->folder, id, &arena));
  store_unlock(store);
  arena_free(&arena);
  return has_folder;
}

void store_retry_damaged(Store *store, const KernelRecord *file, const char *stream) {
  Arena arena = {0};
  LIST(uint64_t) records = {0};
  store_lock(store);
  uint64_t key = database_enter_file(store, file->file, file->source_hash);
  sqlite3_stmt *row = database_query(store,
                                     "SELECT id, finding FROM records JOIN hits ON record = id "
                                     "WHERE file = ? AND (stream = ? OR name = '')",
                                     "nt", key, stream);
  while (database_next(store, row))
    if (folders_is_lost(store, column_text(row, 1, &arena), &arena))
      LIST_PUSH(&arena, records, column_number(row, 0));
  for (size_t i = 0; i < records.count; i++)
    database_delete_record(store, records.items[i]);
  if (records.count)
    DATABASE_RUN(store, "UPDATE records SET generated = 0 WHERE file = ? AND name = ''", "n", key);
  store_unlock(store);
  arena_free(&arena);
}

static void update_folder(Store *store, const char *id, uint64_t hits) {
  Arena arena = {0};
  const char *folder = finding_folder(store->folder, id, &arena);
  Finding finding;
  Error error;
  if (!hits && folder_exists(folder))
    move(store, id, "findings", SUPERSEDED_FOLDER, &arena);
  else if (hits && bring_back(store, id, &arena) && !finding_set_hits(folder, hits, &error) &&
           read_or_set_aside(store, id, &arena, &finding))
    store->has_failed = !error_set(&store->error, "%s", error.message);
  arena_free(&arena);
}

bool store_finish(Store *store, Error *error) {
  if (!store_commit(store, error))
    return false;
  folders_scan(store);
  sqlite3_stmt *row = database_query(
      store,
      "SELECT finding, coalesce(totals.hits, 0) FROM (SELECT DISTINCT finding FROM hits) "
      "LEFT JOIN finding_totals AS totals ON finding = id",
      "");
  while (database_next(store, row))
    update_folder(store, path_name((const char *)sqlite3_column_text(row, 0)),
                  column_number(row, 1));
  return store_commit(store, error);
}
