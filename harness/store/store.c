// Records, findings and symptoms, into the database and out of it.
#include "harness/store/database.h"

#include "oracles/support/base/file.h"

enum { MOST_PROGRESS_POINTS = 1000 };

void record_add_hit(KernelRecord *record, const char *finding, Arena *arena) {
  for (size_t i = 0; i < record->hits.count; i++)
    if (!strcmp(record->hits.items[i].finding, finding)) {
      record->hits.items[i].count++;
      return;
    }
  LIST_PUSH(arena, record->hits, (Hits){arena_printf(arena, "%s", finding), 1});
}

const char *kernel_status_name(KernelStatus status) {
  static const char *const names[] = {
#define X(constant, name) name,
      KERNEL_STATUSES(X)
#undef X
  };
  return names[status % KERNEL_STATUS_COUNT];
}

const char *record_vacuity(const KernelRecord *record) {
  return record->elements[SHARPNESS_UNCHECKED]
             ? "it writes only values that the specification leaves open, or bounds "
               "too loosely to check"
             : "it wrote nothing to a global buffer or an image";
}

void record_add_case(KernelRecord *record, const Expectation *expectation) {
  record->compared++;
  for (size_t i = 0; i < SHARPNESS_COUNT; i++)
    record->elements[i] += expectation->elements[i];
  record->elements[SHARPNESS_EXACT] += expectation->printout.calls;
  if (record->elements[SHARPNESS_EXACT] || record->elements[SHARPNESS_BOUNDED]) {
    record->status = KERNEL_CHECKED;
    record->reason = NULL;
  } else {
    record->status = KERNEL_VACUOUS;
    record->reason = record_vacuity(record);
  }
}

uint64_t database_target_set(const KernelRecord *record) {
  uint64_t set = 0;
  for (size_t i = 0; i < record->tally_count; i++)
    set += database_target_key(record->tallies[i].target);
  return set;
}

static const void *column_bytes(sqlite3_stmt *row, int column, size_t *size, Arena *arena) {
  const void *bytes = sqlite3_column_blob(row, column);
  *size = (size_t)sqlite3_column_bytes(row, column);
  return *size ? arena_copy(arena, bytes, *size) : NULL;
}

static void load_routes(Store *store, uint64_t id, uint64_t target, Tally *tally, Arena *arena) {
  sqlite3_stmt *row = database_query(
      store, "SELECT route, count FROM routes WHERE record = ? AND target = ?", "nn", id, target);
  while (database_next(store, row)) {
    const char *name = column_text(row, 0, arena);
    for (size_t i = 0; i < ROUTE_COUNT; i++)
      tally->routes[i] += strcmp(routes[i]->name, name) ? 0 : column_number(row, 1);
  }
}

static void load_tally(Store *store, uint64_t id, Tally *tally, Arena *arena) {
  uint64_t target = database_target_key(tally->target);
  sqlite3_stmt *row = database_query(store,
                                     "SELECT compared, skipped, unconfirmed, loss, reason "
                                     "FROM tallies WHERE record = ? AND target = ?",
                                     "nn", id, target);
  while (database_next(store, row)) {
    *tally = (Tally){tally->target, .compared = column_number(row, 0),
                     .unconfirmed = column_number(row, 2), .loss = column_number(row, 3)};
    sqlite3_stmt *skips = database_query(
        store, "SELECT reason, count FROM skips WHERE record = ? AND target = ?", "nn", id, target);
    while (database_next(store, skips))
      tally_skip(tally, column_text(skips, 0, arena), column_number(skips, 1), arena);
    load_routes(store, id, target, tally, arena);
    tally->reason = column_text(row, 4, arena);
    if (!tally->skip_count) // Format 1 has only the latest reason.
      tally_skip(tally, tally->reason, column_number(row, 1), arena);
  }
}

static void copy_column(sqlite3_stmt *row, int column, char *text, size_t size) {
  const char *stored = (const char *)sqlite3_column_text(row, column);
  snprintf(text, size, "%s", stored ? stored : "");
}

static void load_problems(Store *store, uint64_t id, Problems *problems) {
  sqlite3_stmt *row =
      database_query(store,
                     "SELECT line, cases, cause, weight, kind, file, message, example "
                     "FROM problems WHERE record = ? ORDER BY number LIMIT ?",
                     "nn", id, (uint64_t)MOST_PROBLEMS);
  for (problems->count = 0; database_next(store, row);) {
    Problem *one = &problems->items[problems->count++];
    *one = (Problem){.line = (unsigned)column_number(row, 0),
                     .cases = column_number(row, 1),
                     .cause = (ProblemCause)(column_number(row, 2) % CAUSE_COUNT),
                     .weight = column_number(row, 3)};
    copy_column(row, 4, one->kind, sizeof one->kind);
    copy_column(row, 5, one->file, sizeof one->file);
    copy_column(row, 6, one->message, sizeof one->message);
    copy_column(row, 7, one->example, sizeof one->example);
  }
}

static void load_children(Store *store, uint64_t id, KernelRecord *record, Arena *arena) {
  for (size_t i = 0; i < record->tally_count; i++)
    load_tally(store, id, &record->tallies[i], arena);
  if (record->problems)
    load_problems(store, id, record->problems);
  record->hits.count = 0;
  sqlite3_stmt *row =
      database_query(store, "SELECT finding, count FROM hits WHERE record = ?", "n", id);
  while (database_next(store, row))
    LIST_PUSH(arena, record->hits, (Hits){column_text(row, 0, arena), column_number(row, 1)});
}

void store_load(Store *store, KernelRecord *record, Arena *arena) {
  sqlite3_stmt *row = database_query(
      store,
      "SELECT id, status, reason, generated, compared, undefined, undecided, divergent, shapes, "
      "exact, bounded, unchecked, branches, lines FROM records WHERE " RECORD_IS,
      RECORD_KEY(store, record));
  while (database_next(store, row)) {
    record->status = (KernelStatus)(column_number(row, 1) % KERNEL_STATUS_COUNT);
    record->reason = column_text(row, 2, arena);
    uint64_t *counts[] = {&record->generated,   &record->compared,    &record->undefined,
                          &record->undecided,   &record->divergent,   &record->shapes,
                          &record->elements[0], &record->elements[1], &record->elements[2]};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
      *counts[i] = column_number(row, 3 + (int)i);
    record->branches = column_bytes(row, 12, &record->branch_count, arena);
    record->lines = column_bytes(row, 13, &record->line_count, arena);
    load_children(store, column_number(row, 0), record, arena);
  }
}

static void save_tally(Store *store, uint64_t id, const Tally *tally) {
  uint64_t target = database_target_key(tally->target);
  DATABASE_RUN(store, "REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?)", "nnnnnnt", id, target,
               tally->compared, tally->skipped, tally->unconfirmed, tally->loss, tally->reason);
  for (size_t i = 0; i < tally->skip_count; i++)
    DATABASE_RUN(store, "INSERT INTO skips VALUES (?, ?, ?, ?)", "nntn", id, target,
                 tally->skips[i].reason, tally->skips[i].count);
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    if (tally->routes[i])
      DATABASE_RUN(store, "REPLACE INTO routes VALUES (?, ?, ?, ?)", "nntn", id, target,
                   routes[i]->name, tally->routes[i]);
}

// Gives the record's id.
static uint64_t save(Store *store, const KernelRecord *record) {
  sqlite3_stmt *row = database_query(
      store,
      "REPLACE INTO records VALUES ((SELECT id FROM records "
      "WHERE (file, name, stream, target_set) = (?1, ?2, ?3, ?4)), "
      "?1, ?2, ?3, ?4, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0)",
      "nttnntnnnnnnnnnbb", database_enter_file(store, record->file, record->source_hash),
      record->name, record->stream ? record->stream : "", database_target_set(record),
      (uint64_t)record->status, record->reason, record->generated, record->compared,
      record->undefined, record->undecided, record->divergent, record->shapes, record->elements[0],
      record->elements[1], record->elements[2], record->branches, record->branch_count,
      record->lines, record->line_count);
  database_finish(store, row);
  uint64_t id = (uint64_t)sqlite3_last_insert_rowid(store->database);
  DATABASE_RUN(store, "DELETE FROM skips WHERE record = ?", "n", id);
  for (size_t i = 0; i < record->tally_count; i++)
    save_tally(store, id, &record->tallies[i]);
  for (size_t i = 0; record->problems && i < record->problems->count; i++) {
    const Problem *one = &record->problems->items[i];
    DATABASE_RUN(store, "REPLACE INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "nnttnnnntt",
                 id, (uint64_t)i, one->kind, one->file, (uint64_t)one->line, one->cases,
                 (uint64_t)one->cause, one->weight, one->message, one->example);
  }
  DATABASE_RUN(store, "DELETE FROM hits WHERE record = ?", "n", id);
  for (size_t i = 0; i < record->hits.count; i++)
    DATABASE_RUN(store, "REPLACE INTO hits VALUES (?, ?, ?)", "ntn", id,
                 record->hits.items[i].finding, record->hits.items[i].count);
  return id;
}

void store_save(Store *store, const KernelRecord *record) {
  store_lock(store);
  save(store, record);
  store_unlock(store);
}

void database_delete_record(Store *store, uint64_t id) {
  static const char *const statements[] = {
      "DELETE FROM records WHERE id = ?",     "DELETE FROM searches WHERE record = ?",
      "DELETE FROM tallies WHERE record = ?", "DELETE FROM skips WHERE record = ?",
      "DELETE FROM hits WHERE record = ?",    "DELETE FROM problems WHERE record = ?",
      "DELETE FROM routes WHERE record = ?"};
  for (size_t i = 0; i < COUNT_OF(statements); i++)
    DATABASE_RUN(store, statements[i], "n", id);
}

void store_save_search(Store *store, const KernelRecord *record, const void *state, size_t size) {
  store_lock(store);
  DATABASE_RUN(store, "REPLACE INTO searches VALUES (?, ?)", "nb", save(store, record), state,
               size);
  store_unlock(store);
}

const void *store_load_search(Store *store, const KernelRecord *record, Arena *arena,
                              size_t *size) {
  const void *state = NULL;
  sqlite3_stmt *row = database_query(
      store, "SELECT state FROM searches JOIN records ON record = id WHERE " RECORD_IS,
      RECORD_KEY(store, record));
  while (database_next(store, row))
    state = column_bytes(row, 0, size, arena);
  return state;
}

void store_save_source(Store *store, uint64_t source_hash, const char *text) {
  DATABASE_RUN(store, "INSERT OR IGNORE INTO sources VALUES (?, ?)", "nt", source_hash, text);
}

StoreTotals store_totals(Store *store) {
  StoreTotals totals = {0};
  sqlite3_stmt *row = database_query(
      store,
      "SELECT sum(compared), sum(kernels), sum(kernels * (status = ?)), sum(covered), "
      "sum(ways), (SELECT count(*) FROM finding_totals) "
      "FROM kernel_totals WHERE name != ''",
      "n", (uint64_t)KERNEL_CHECKED);
  while (database_next(store, row))
    totals = (StoreTotals){column_number(row, 0), column_number(row, 1), column_number(row, 2),
                           column_number(row, 3), column_number(row, 4), column_number(row, 5)};
  return totals;
}

void store_note_progress(Store *store, double seconds, const StoreTotals *totals) {
  DATABASE_RUN(
      store,
      "INSERT INTO progress SELECT coalesce(max(seconds), 0) + ? / 1e3, ?, ?, ? FROM progress",
      "nnnn", (uint64_t)(seconds * 1e3), totals->compared, totals->branches_covered,
      totals->findings);
  // The history stays short: when it is full, every other point goes.
  DATABASE_RUN(
      store,
      "DELETE FROM progress WHERE (SELECT count(*) FROM progress) > ? AND rowid IN (SELECT "
      "rowid FROM (SELECT rowid, row_number() OVER (ORDER BY seconds DESC) AS number "
      "FROM progress) WHERE number % 2 = 0)",
      "n", (uint64_t)MOST_PROGRESS_POINTS);
}

void store_note_shard(Store *store, unsigned shard, unsigned count) {
  DATABASE_RUN(store, "REPLACE INTO shards VALUES (?, ?)", "nn", (uint64_t)count, (uint64_t)shard);
}

const char *store_missing_shards(Store *store, Arena *arena) {

  sqlite3_stmt *row = database_query(
      store,
      "WITH RECURSIVE parts(count, number) AS (SELECT DISTINCT count, 0 FROM shards UNION ALL "
      "SELECT count, number + 1 FROM parts WHERE number + 1 < count) "
      "SELECT group_concat(number || '/' || count, ', ') FROM "
      "(SELECT * FROM parts EXCEPT SELECT * FROM shards)",
      "");
  return database_text(store, row, arena);
}

// A place is the file, the compiler's device, the device's index and the build options.
TargetIdentities store_targets(Store *store, Arena *arena) {
  TargetIdentities targets = {0};
  sqlite3_stmt *row =
      database_query(store,
                     "SELECT id, coalesce(platform, ''), coalesce(place, ''), iif(compile_only, "
                     "coalesce(device, ''), '') FROM targets WHERE current AND usable",
                     "");
  while (database_next(store, row)) {
    const char *place = column_text(row, 2, arena), *end = strstr(place, "  ");
    LIST_PUSH(arena, targets,
              {column_text(row, 0, arena), column_text(row, 1, arena),
               .icd = arena_string(arena, place, end ? (size_t)(end - place) : 0),
               .compiler_device = column_text(row, 3, arena)});
  }
  return targets;
}

void store_set_target_error(Store *store, const Target *target, const char *message) {
  DATABASE_RUN(store, "UPDATE targets SET error = ?1 WHERE key = ?2 AND error IS NOT ?1", "tn",
               message, database_target_key(target));
}

size_t store_count_findings(Store *store, const Target *target, FailureKind kind) {
  return DATABASE_RUN(store, "SELECT count(*) FROM findings WHERE kind = ? AND target = ?", "tn",
                      failure_kind_name(kind), database_target_key(target));
}

// One whose folder the user has removed is written again.
bool store_has_finding(Store *store, const Target *target, const char *id) {
  Arena arena = {0};
  bool has = DATABASE_RUN(store, "SELECT 1 FROM findings WHERE id = ? AND target = ?", "tn", id,
                          database_target_key(target)) &&
             folder_exists(finding_folder(store->folder, id, &arena));
  arena_free(&arena);
  return has;
}

const char *store_find_symptom(Store *store, const Target *target, const char *symptom,
                               Arena *arena) {

  sqlite3_stmt *row =
      database_query(store, "SELECT finding FROM symptoms WHERE target = ? AND symptom = ?", "nt",
                     database_target_key(target), symptom);
  const char *id = database_text(store, row, arena);
  return id && store_has_finding(store, target, id) ? id : NULL;
}

void store_add_symptom(Store *store, const Target *target, const char *symptom, const char *id) {
  DATABASE_RUN(store, "REPLACE INTO symptoms VALUES (?, ?, ?)", "ntt", database_target_key(target),
               symptom, id);
}

void store_add_finding(Store *store, const Target *target, const Finding *finding,
                       const char *picture) {
  DATABASE_RUN(store, "REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "tnttttnt",
               finding->id, database_target_key(target), failure_kind_name(finding->kind),
               finding->file, finding->test.input ? finding->test.input->kernel : "",
               finding->summary, (uint64_t)finding->caveats, picture);
}
