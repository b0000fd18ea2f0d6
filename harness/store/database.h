// The store's own view of SQLite. The first failure is kept, and makes every later call do nothing,
// so that only store_commit() needs to be checked.
#pragma once

#include "harness/store/store.h"

#include <pthread.h>
#include <sqlite3.h>

enum { BUSY_MILLISECONDS = 60000 };

struct Store {
  Arena arena;
  const char *folder, *path;
  sqlite3 *database;
  int lock_file; // -1 when it is open only to read.
  pthread_mutex_t mutex;
  bool has_failed, is_damaged;
  Error error;
  bool is_in_memory; // For a reader of a campaign whose database is lost.
  Strings warnings;
  size_t warnings_taken;
};

// Takes the result of a call to SQLite.
bool database_succeeded(Store *store, int code);
// `types` has a letter for each value: n a uint64_t, t a string or NULL, b a pointer and a size_t.
// The values must outlive the statement. The store is locked until it is finalised.
sqlite3_stmt *database_query(Store *store, const char *sql, const char *types, ...);
// Whether there is another row. If not, the statement is finalised.
bool database_next(Store *store, sqlite3_stmt *statement);
// Runs a statement to its end. Gives the first column of its last row, or 0.
#define DATABASE_RUN(store, ...) database_finish(store, database_query(store, __VA_ARGS__))
uint64_t database_finish(Store *store, sqlite3_stmt *statement);
// The same for a text, or NULL.
const char *database_text(Store *store, sqlite3_stmt *statement, Arena *arena);
void database_script(Store *store, const char *sql);
// Each row as an object, by the names of its columns. NULL becomes "", and a blob a string with a
// digit for each byte.
json_t *database_rows(Store *store, const char *sql);

static inline uint64_t column_number(sqlite3_stmt *statement, int column) {
  return (uint64_t)sqlite3_column_int64(statement, column);
}
// NULL for NULL.
const char *column_text(sqlite3_stmt *statement, int column, Arena *arena);

// As store_open_to_read(), but it does not look at the findings' folders.
Store *database_open_to_read(const char *out, Error *error);
uint64_t database_target_key(const Target *target);
uint64_t database_target_set(const KernelRecord *record);
// The file's key. Any other version of it is put aside.
uint64_t database_enter_file(Store *store, const char *file, uint64_t source_hash);
// If OUT has moved, together with the sources, gives the files their new paths.
void database_follow_move(Store *store);
// With all that belongs to it.
void database_delete_record(Store *store, uint64_t id);
// A condition on `records`, and the types and values with which it picks one.
#define RECORD_IS "(file, name, stream, target_set) = (?, ?, ?, ?)"
#define RECORD_KEY(store, record)                                                                  \
  "nttn", database_enter_file(store, (record)->file, (record)->source_hash), (record)->name,       \
      (record)->stream ? (record)->stream : "", database_target_set(record)
