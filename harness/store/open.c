// Opens and locks a campaign: makes its database, migrates an old one, or replaces a damaged one.
// The journal is a rollback journal: a write-ahead log does not work on a cluster's file system.
#include "harness/store/folders.h"
#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

extern const EmbeddedFile store_scripts[];

enum { FORMAT = 3, APPLICATION = 0x636c7664, LOCK_TRIES = 10 };

// bit_union(BLOB): an aggregate. A blob of another length than the first is of other code.
typedef struct {
  uint8_t *bytes;
  int size;
} Union;

static void union_step(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  Union *all = sqlite3_aggregate_context(context, sizeof *all);
  const uint8_t *bytes = sqlite3_value_blob(values[0]);
  int size = sqlite3_value_bytes(values[0]);
  if (all && size && !all->bytes && (all->bytes = sqlite3_malloc(size)))
    memset(all->bytes, 0, (size_t)(all->size = size));
  for (int i = 0; all && all->bytes && size == all->size && i < size; i++)
    all->bytes[i] |= bytes[i];
}

static void union_final(sqlite3_context *context) {
  Union *all = sqlite3_aggregate_context(context, 0);
  if (all && all->bytes)
    sqlite3_result_blob(context, all->bytes, all->size, sqlite3_free);
}

static void bit_count(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  const uint8_t *bytes = sqlite3_value_blob(values[0]);
  int bits = 0;
  for (int i = sqlite3_value_bytes(values[0]); i--;)
    bits += __builtin_popcount(bytes[i]);
  sqlite3_result_int(context, bits);
}

static Store *store_new(const char *out) {
  Arena arena = {0};
  Store *store = ARENA_NEW(&arena, Store);
  store->folder = arena_printf(&arena, "%s", out);
  // SQLite takes a name that begins with "file:" for a URI.
  store->path = arena_printf(&arena, "%s%s", strncmp(out, "file:", 5) ? "" : "./",
                             path_join(&arena, out, "campaign.sqlite"));
  store->lock_file = -1;
  store->mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  store->arena = arena;
  return store;
}

static bool is_writer(const Store *store) {
  return store->lock_file >= 0 || store->is_in_memory;
}

// A reader changes nothing, so its new tables are temporary.
static void migrate(Store *store, const char *schema, const char *for_writer) {
  static const char create[] = "CREATE TABLE";
  const char *script = embedded_find(store_scripts, schema)->text;
  for (const char *at; !is_writer(store) && (at = strstr(script, create));)
    script = arena_printf(&store->arena, "%.*sCREATE TEMP TABLE%s", (int)(at - script), script,
                          at + strlen(create));
  database_script(store, script);
  if (is_writer(store))
    database_script(store, for_writer);
}

static void check_pages(Store *store) {
  const char *verdict =
      database_text(store, database_query(store, "PRAGMA quick_check(1)", ""), &store->arena);
  if (verdict && strcmp(verdict, "ok"))
    store->has_failed = store->is_damaged = !error_set(&store->error, "%s is damaged", store->path);
}

// May be called again, to begin afresh. True if the database had no tables.
static bool open_database(Store *store) {
  sqlite3_close(store->database);
  store->has_failed = store->is_damaged = false;
  int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (is_writer(store) ? SQLITE_OPEN_CREATE : 0);
  const char *path = store->is_in_memory ? ":memory:" : store->path;
  if (!database_succeeded(store, sqlite3_open_v2(path, &store->database, flags, NULL)))
    return false;
  sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
  sqlite3_create_function(store->database, "bit_union", 1, SQLITE_UTF8, NULL, NULL, union_step,
                          union_final);
  sqlite3_create_function(store->database, "bit_count", 1, SQLITE_UTF8, NULL, bit_count, NULL,
                          NULL);
  // Changes that spill out of memory shut readers out, and have to wait for them.
  database_script(store, "PRAGMA temp_store = MEMORY; PRAGMA cache_spill = 16000; BEGIN");
  bool is_new =
      !DATABASE_RUN(store, "SELECT count(*) FROM sqlite_schema", "") && !store->has_failed;
  if (is_new && is_writer(store)) {
    database_script(store, embedded_find(store_scripts, "schema.sql")->text);
    database_script(store, arena_printf(&store->arena,
                                        "PRAGMA application_id = %d; PRAGMA user_version = 1",
                                        APPLICATION));
  }
  uint64_t application = DATABASE_RUN(store, "PRAGMA application_id", "");
  uint64_t format = DATABASE_RUN(store, "PRAGMA user_version", "");
  if (!store->has_failed && application != APPLICATION)
    store->has_failed = !error_set(&store->error, "%s is not a campaign", store->path);
  if (!store->has_failed && (!format || format > FORMAT))
    store->has_failed =
        !error_set(&store->error, "%s has format %d, and this clverdict reads up to %d",
                   store->path, (int)format, FORMAT);
  check_pages(store);
  if (format < 2)
    migrate(store, "schema_2.sql",
            "CREATE INDEX files_by_shown ON files (shown); PRAGMA user_version = 2");
  if (format < 3)
    migrate(store, "schema_3.sql", "PRAGMA user_version = 3");
  database_script(store, embedded_find(store_scripts, "views.sql")->text);
  return is_new;
}

static bool take_lock(Store *store, Error *error) {
  const char *path = path_join(&store->arena, store->folder, ".lock");
  store->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (store->lock_file < 0)
    return error_set(error, "cannot write in %s: %m", store->folder);
  // A writer that was just killed takes a moment to go. Some cluster file systems have no locks.
  for (int i = 0; i < LOCK_TRIES; i++, usleep(50 * 1000))
    if (!flock(store->lock_file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
      return true;
  return error_set(error, "%s is in use by another clverdict that is still running", store->folder);
}

uint64_t database_target_key(const Target *target) {
  return XXH3_64bits_withSeed(target->about.id, strlen(target->about.id), target->version_key);
}

// A target supersedes one with its id, or one that came from the same place.
static void enter_targets(Store *store, const Targets *targets) {
  Arena arena = {0};
  const char **places = ARENA_ARRAY(&arena, const char *, targets->count_with_errors);
  DATABASE_RUN(store, "DELETE FROM targets WHERE NOT usable", "");
  for (size_t i = 0; i < targets->count; i++) {
    const Target *target = &targets->items[i];
    const char *host = target->about.id + strcspn(target->about.id, "@");
    places[i] =
        arena_printf(&arena, "%s %s %u %s%.*s", target->about.icd, target->about.compiler_device,
                     target->device_index, target->options, (int)strcspn(host, "+"), host);
    DATABASE_RUN(store, "UPDATE targets SET current = 0 WHERE id = ? OR place = ?", "tt",
                 target->about.id, places[i]);
  }
  for (size_t i = 0; i < targets->count_with_errors; i++) {
    const Target *target = &targets->items[i];
    // A driver without a device is of interest only to someone who asked for it, or has no other.
    if (!target->lacks_device || target->requests || !targets->count)
      DATABASE_RUN(store, "REPLACE INTO targets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)", "ntttttnnt",
                   database_target_key(target), target->about.id, places[i], target->about.platform,
                   target->about.device, target->about.driver, (uint64_t)!target->runs_kernels,
                   (uint64_t)!target->error, target->error);
  }
  arena_free(&arena);
}

static Store *keep_if(Store *store, bool is_open) {
  if (is_open)
    return store;
  store_close(store);
  return NULL;
}

static bool has_findings(Store *store) {
  return folder_exists(path_join(&store->arena, store->folder, "findings"));
}

static void warn_of_loss(Store *store) {
  store_warn(store,
             "%s is %s: the findings are read from their folders, and the other results are lost",
             store->path, store->is_damaged ? "damaged" : "missing or empty");
}

// Keeps the damaged file, in OUT/damaged.
static bool begin_again(Store *store, Error *error) {
  Arena *arena = &store->arena;
  warn_of_loss(store);
  sqlite3_close(store->database);
  store->database = NULL;
  if (!folders_move(store->path, folders_path(store->folder, DAMAGED_FOLDER, store->path, arena),
                    arena, error))
    return false;
  open_database(store);
  return true;
}

Store *store_open(const char *out, const Targets *targets, Error *error) {
  Store *store = store_new(out);
  if (!folder_make(out, error) || !take_lock(store, error))
    return keep_if(store, false);
  if (open_database(store) && has_findings(store))
    warn_of_loss(store);
  if (store->is_damaged && !begin_again(store, error))
    return keep_if(store, false);
  database_follow_move(store);
  if (targets)
    enter_targets(store, targets);
  folders_scan(store);
  return keep_if(store, store_commit(store, error));
}

Store *database_open_to_read(const char *out, Error *error) {
  Store *store = store_new(out);
  bool exists = file_exists(store->path);
  if (!exists && !has_findings(store))
    return keep_if(store, error_set(error, "%s is not a campaign: it has no campaign.sqlite", out));
  if ((!exists || open_database(store) || store->is_damaged) && has_findings(store)) {
    warn_of_loss(store);
    store->is_in_memory = true;
    open_database(store);
  }
  return keep_if(store, store_commit(store, error));
}

Store *store_open_to_read(const char *out, Error *error) {
  Store *store = database_open_to_read(out, error);
  if (!store)
    return NULL;
  folders_scan(store);
  return keep_if(store, store_commit(store, error));
}

json_t *store_summary_without_campaign(const Targets *targets) {
  Store *store = store_new("");
  store->is_in_memory = true;
  open_database(store);
  enter_targets(store, targets);
  json_t *summary = store_summary(store);
  store_close(store);
  return summary;
}

bool store_is_campaign(const char *folder) {
  Arena arena = {0};
  bool is_one = file_exists(path_join(&arena, folder, "campaign.sqlite")) ||
                (file_exists(path_join(&arena, folder, ".lock")) &&
                 (folder_exists(path_join(&arena, folder, "findings")) ||
                  folder_exists(path_join(&arena, folder, "corpus"))));
  arena_free(&arena);
  return is_one;
}

void store_close(Store *store) {
  if (!store)
    return;
  sqlite3_close(store->database);
  if (store->lock_file >= 0)
    close(store->lock_file);
  Arena arena = store->arena;
  arena_free(&arena);
}
