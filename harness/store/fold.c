// Adds up the records of an endless stream of programs, which would otherwise fill the disk and the
// summary. There is one sum for each status, named after it, which says how many kernels it holds.
#include "harness/store/database.h"

void store_forget(Store *store, const KernelRecord *record) {
  store_lock(store);
  uint64_t file = database_enter_file(store, record->file, record->source_hash);
  database_delete_record(store, DATABASE_RUN(store, "SELECT id FROM records WHERE " RECORD_IS,
                                             RECORD_KEY(store, record)));
  DATABASE_RUN(
      store,
      "DELETE FROM files WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE file = ?1)",
      "n", file);
  store_unlock(store);
}

// Gives the id of the sums' record of that name.
static uint64_t add_counts(Store *store, const KernelRecord *record, const KernelRecord *sums,
                           const char *name) {
  return DATABASE_RUN(
      store,
      "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, "
      "1, bit_count(?16), 2 * coalesce(length(?16), 0)) ON CONFLICT DO UPDATE SET "
      "reason = excluded.reason, generated = max(generated, excluded.generated), "
      "compared = compared + excluded.compared, undefined = undefined + excluded.undefined, "
      "undecided = undecided + excluded.undecided, divergent = divergent + excluded.divergent, "
      "shapes = shapes + excluded.shapes, exact = exact + excluded.exact, "
      "bounded = bounded + excluded.bounded, unchecked = unchecked + excluded.unchecked, "
      "folded = folded + 1, folded_covered = folded_covered + excluded.folded_covered, "
      "folded_ways = folded_ways + excluded.folded_ways RETURNING id",
      "nttnntnnnnnnnnnb", database_enter_file(store, sums->file, sums->source_hash), name,
      sums->stream, database_target_set(sums), (uint64_t)record->status,
      *name ? record->reason : NULL, sums->generated, record->compared, record->undefined,
      record->undecided, record->divergent, record->shapes, record->elements[0],
      record->elements[1], record->elements[2], record->branches, record->branch_count);
}

// Comes before the tally's own counts are added. Sums of format 1 have skips without reasons.
static void add_skips(Store *store, const Tally *tally, uint64_t id) {
  uint64_t target = database_target_key(tally->target);
  if (tally->skip_count)
    DATABASE_RUN(store,
                 "INSERT INTO skips SELECT ?1, ?2, ?3, skipped FROM tallies "
                 "WHERE (record, target) = (?1, ?2) AND skipped "
                 "AND NOT EXISTS (SELECT 1 FROM skips WHERE (record, target) = (?1, ?2))",
                 "nnt", id, target, OTHER_SKIP_REASONS);
  for (size_t i = 0; i < tally->skip_count; i++)
    DATABASE_RUN(store,
                 "INSERT INTO skips SELECT ?1, ?2, iif(count(*) < ?3 OR max(reason = ?4), ?4, ?5), "
                 "?6 FROM skips WHERE (record, target) = (?1, ?2) "
                 "ON CONFLICT DO UPDATE SET count = count + excluded.count",
                 "nnnttn", id, target, (uint64_t)MOST_SKIP_REASONS - 1, tally->skips[i].reason,
                 OTHER_SKIP_REASONS, tally->skips[i].count);
}

static void add_routes(Store *store, const Tally *tally, uint64_t id) {
  for (size_t i = 0; i < ROUTE_COUNT; i++)
    if (tally->routes[i])
      DATABASE_RUN(store,
                   "INSERT INTO routes VALUES (?, ?, ?, ?) "
                   "ON CONFLICT DO UPDATE SET count = count + excluded.count",
                   "nntn", id, database_target_key(tally->target), routes[i]->name,
                   tally->routes[i]);
}

static void add_children(Store *store, const KernelRecord *record, uint64_t id) {
  for (size_t i = 0; i < record->tally_count; i++) {
    add_skips(store, &record->tallies[i], id);
    add_routes(store, &record->tallies[i], id);
  }
  for (const Tally *tally = record->tallies; tally < record->tallies + record->tally_count; tally++)
    DATABASE_RUN(store,
                 "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, 0, ?) ON CONFLICT DO UPDATE SET "
                 "compared = compared + excluded.compared, skipped = skipped + excluded.skipped, "
                 "unconfirmed = unconfirmed + excluded.unconfirmed, "
                 "reason = coalesce(excluded.reason, reason)",
                 "nnnnnt", id, database_target_key(tally->target), tally->compared, tally->skipped,
                 tally->unconfirmed, tally->reason);
  for (size_t i = 0; i < record->hits.count; i++)
    DATABASE_RUN(store,
                 "INSERT INTO hits VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + "
                 "excluded.count",
                 "ntn", id, record->hits.items[i].finding, record->hits.items[i].count);
}

void store_fold(Store *store, const KernelRecord *record, const KernelRecord *sums,
                bool is_listed) {
  char name[32];
  snprintf(name, sizeof name, "(%s)", kernel_status_name(record->status));
  store_lock(store);
  store_forget(store, record);
  if (!*record->name)
    add_children(store, record, add_counts(store, record, sums, ""));
  if (is_listed) {
    uint64_t id = add_counts(store, record, sums, name);
    if (*record->name)
      add_children(store, record, id);
  }
  store_unlock(store);
}

void store_note_place(Store *store, const KernelRecord *sums, uint64_t generated) {
  KernelRecord raised = *sums;
  raised.generated = generated;
  store_lock(store);
  add_counts(store, &(KernelRecord){.status = KERNEL_VACUOUS}, &raised, "");
  store_unlock(store);
}
