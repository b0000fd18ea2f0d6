// Runs statements on a campaign's database. A transaction is always open, and store_commit() begins
// the next.
#include "harness/store/database.h"

#include "oracles/support/base/text.h"

#include <errno.h>
#include <stdarg.h>

enum { MOST_WARNINGS = 100 };

bool database_succeeded(Store *store, int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
    return true;
  if (!store->has_failed) {
    store->is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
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
      !database_succeeded(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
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
  database_succeeded(store, code);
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
    database_succeeded(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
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

const char *store_folder(const Store *store) {
  return store->folder;
}

void store_warn(Store *store, const char *format, ...) {
  char text[2048];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  store_lock(store);
  const char *warning =
      store->warnings.count < MOST_WARNINGS ? text : "further warnings are left out";
  if (!text_is_among(warning, store->warnings))
    LIST_PUSH(&store->arena, store->warnings, arena_printf(&store->arena, "%s", warning));
  store_unlock(store);
}

const char *store_take_warning(Store *store) {
  store_lock(store);
  const char *warning = store->warnings_taken < store->warnings.count
                            ? store->warnings.items[store->warnings_taken++]
                            : NULL;
  store_unlock(store);
  return warning;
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
  bool ok = (code == SQLITE_BUSY || database_succeeded(store, code)) && !store->has_failed;
  sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
  ok = ok || error_set(error, "%s", store->error.message);
  store_unlock(store);
  return ok;
}
