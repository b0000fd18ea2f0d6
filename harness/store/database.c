// Opens and locks a campaign. A transaction is always open, and store_commit() begins the next. The
// journal is a rollback journal: a write-ahead log does not work on a cluster's file system.
#include "harness/store/database.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

extern const EmbeddedFile store_scripts[];

enum { FORMAT = 1, APPLICATION = 0x636c7664, BUSY_MILLISECONDS = 60000, LOCK_TRIES = 10 };

static bool succeeded(Store *store, int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
    return true;
  if (!store->has_failed) {
    // SQLite does not keep the system's error when it is a commit that fails.
    int last = errno, kept = sqlite3_system_errno(store->database);
    int cause = code == SQLITE_FULL ? ENOSPC : kept ? kept : last;
    bool has_cause =
        cause && (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    error_set(&store->error, "cannot use %s: %s%s%s", store->path, sqlite3_errmsg(store->database),
              has_cause ? ": " : "", has_cause ? strerror(cause) : "");
  }
  store->has_failed = true;
  return false;
}

sqlite3_stmt *database_query(Store *store, const char *sql, const char *types, ...) {
  sqlite3_stmt *statement = NULL;
  store_lock(store);
  if (store->has_failed ||
      !succeeded(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
    return NULL;
  va_list values;
  va_start(values, types);
  for (int i = 0; types[i]; i++) {
    if (types[i] == 'n') {
      sqlite3_bind_int64(statement, i + 1, (sqlite3_int64)va_arg(values, uint64_t));
    } else if (types[i] == 't') {
      sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_STATIC);
    } else {
      const void *bytes = va_arg(values, const void *);
      sqlite3_bind_blob64(statement, i + 1, bytes, va_arg(values, size_t), SQLITE_STATIC);
    }
  }
  va_end(values);
  return statement;
}

bool database_next(Store *store, sqlite3_stmt *statement) {
  int code = statement ? sqlite3_step(statement) : SQLITE_DONE;
  if (code == SQLITE_ROW)
    return true;
  succeeded(store, code);
  sqlite3_finalize(statement);
  store_unlock(store);
  return false;
}

uint64_t database_finish(Store *store, sqlite3_stmt *statement) {
  uint64_t number = 0;
  while (database_next(store, statement))
    number = column_number(statement, 0);
  return number;
}

const char *database_text(Store *store, sqlite3_stmt *statement, Arena *arena) {
  const char *text = NULL;
  while (database_next(store, statement))
    text = column_text(statement, 0, arena);
  return text;
}

void database_script(Store *store, const char *sql) {
  if (!store->has_failed)
    succeeded(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

const char *column_text(sqlite3_stmt *statement, int column, Arena *arena) {
  const char *text = (const char *)sqlite3_column_text(statement, column);
  return text ? arena_printf(arena, "%s", text) : NULL;
}

static json_t *column_json(sqlite3_stmt *statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
  case SQLITE_INTEGER: return json_integer(sqlite3_column_int64(statement, column));
  case SQLITE_FLOAT: return json_real(sqlite3_column_double(statement, column));
  case SQLITE_BLOB: {
    const uint8_t *bytes = sqlite3_column_blob(statement, column);
    size_t size = (size_t)sqlite3_column_bytes(statement, column);
    Arena arena = {0};
    char *digits = arena_alloc(&arena, size + 1);
    for (size_t i = 0; i < size; i++)
      digits[i] = (char)('0' + (bytes[i] & 7));
    json_t *string = json_string(digits);
    arena_free(&arena);
    return string;
  }
  default: return text_to_json((const char *)sqlite3_column_text(statement, column));
  }
}

json_t *database_rows(Store *store, const char *sql) {
  json_t *rows = json_array();
  for (sqlite3_stmt *row = database_query(store, sql, ""); database_next(store, row);) {
    json_t *object = json_object();
    for (int i = 0; i < sqlite3_column_count(row); i++)
      json_object_set_new(object, sqlite3_column_name(row, i), column_json(row, i));
    json_array_append_new(rows, object);
  }
  return rows;
}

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

static void connect(Store *store, bool may_create) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
  if (!succeeded(store, sqlite3_open_v2(store->path, &store->database, flags, NULL)))
    return;
  sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
  sqlite3_create_function(store->database, "bit_union", 1, SQLITE_UTF8, NULL, NULL, union_step,
                          union_final);
  sqlite3_create_function(store->database, "bit_count", 1, SQLITE_UTF8, NULL, bit_count, NULL,
                          NULL);
  // Changes that spill out of memory shut readers out, and have to wait for them.
  database_script(store, "PRAGMA temp_store = MEMORY; PRAGMA cache_spill = 16000; BEGIN");
  if (may_create && !DATABASE_RUN(store, "SELECT count(*) FROM sqlite_schema", "")) {
    database_script(store, embedded_find(store_scripts, "schema.sql")->text);
    database_script(store, arena_printf(&store->arena,
                                        "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                        APPLICATION, FORMAT));
  }
  uint64_t application = DATABASE_RUN(store, "PRAGMA application_id", "");
  uint64_t format = DATABASE_RUN(store, "PRAGMA user_version", "");
  if (!store->has_failed && application != APPLICATION)
    store->has_failed = !error_set(&store->error, "%s is not a campaign", store->path);
  if (!store->has_failed && format != FORMAT)
    store->has_failed = !error_set(&store->error, "%s has format %d, and this clverdict reads %d",
                                   store->path, (int)format, FORMAT);
  database_script(store, embedded_find(store_scripts, "views.sql")->text);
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
    places[i] = arena_printf(&arena, "%s %s %u %s", target->about.icd,
                             target->about.compiler_device, target->device_index, target->options);
    DATABASE_RUN(store, "UPDATE targets SET current = 0 WHERE id = ? OR place = ?", "tt",
                 target->about.id, places[i]);
  }
  for (size_t i = 0; i < targets->count_with_errors; i++) {
    const Target *target = &targets->items[i];
    // A driver without a device is of interest only to someone who asked for it.
    if (!target->lacks_device || target->requests)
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

Store *store_open(const char *out, const Targets *targets, Error *error) {
  Store *store = store_new(out);
  if (!folder_make(out, error) || !take_lock(store, error))
    return keep_if(store, false);
  connect(store, true);
  if (targets)
    enter_targets(store, targets);
  return keep_if(store, store_commit(store, error));
}

Store *store_open_to_read(const char *out, Error *error) {
  Store *store = store_new(out);
  if (!file_exists(store->path))
    return keep_if(store, error_set(error, "%s is not a campaign: it has no campaign.sqlite", out));
  connect(store, false);
  return keep_if(store, store_commit(store, error));
}

const char *database_check(const char *out, Arena *arena, Error *error) {
  Store *store = store_open_to_read(out, error);
  const char *path = store ? arena_printf(arena, "%s", store->path) : NULL;
  store_close(store);
  return path;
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

const char *store_folder(const Store *store) {
  return store->folder;
}

void store_lock(Store *store) {
  pthread_mutex_lock(&store->mutex);
}

void store_unlock(Store *store) {
  pthread_mutex_unlock(&store->mutex);
}

bool store_commit(Store *store, Error *error) {
  store_lock(store);
  database_script(store, "COMMIT; BEGIN");
  bool ok = !store->has_failed || error_set(error, "%s", store->error.message);
  store_unlock(store);
  return ok;
}

bool store_commit_if_free(Store *store, Error *error) {
  store_lock(store);
  sqlite3_busy_timeout(store->database, 0);
  int code = store->has_failed ? SQLITE_OK
                               : sqlite3_exec(store->database, "COMMIT; BEGIN", NULL, NULL, NULL);
  bool ok = (code == SQLITE_BUSY || succeeded(store, code)) && !store->has_failed;
  sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
  ok = ok || error_set(error, "%s", store->error.message);
  store_unlock(store);
  return ok;
}
