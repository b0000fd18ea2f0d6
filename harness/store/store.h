// A campaign's state: OUT/campaign.sqlite. Each kernel has one record, which is saved whole, with
// its search and its hits, so that whatever survives a kill agrees with itself.
// Calls may come from any thread.
#pragma once

#include "fuzz/search/problems.h"
#include "harness/finding/finding.h"

#include <jansson.h>

// constant, name; from the least to the most that can be said for a kernel
#define KERNEL_STATUSES(X)                                                                         \
  X(NOT_REACHED, "not-reached")                                                                    \
  X(INVALID_SOURCE, "invalid-source")                                                              \
  X(NO_TARGET, "no-target")                                                                        \
  X(UNSUPPORTED, "unsupported")                                                                    \
  X(NO_DEFINED_CASE, "no-defined-case")                                                            \
  X(VACUOUS, "vacuous")                                                                            \
  X(CHECKED, "checked")

typedef enum {
#define X(constant, name) KERNEL_##constant,
  KERNEL_STATUSES(X)
#undef X
      KERNEL_STATUS_COUNT
} KernelStatus;
const char *kernel_status_name(KernelStatus status);

typedef struct {
  const char *reason; // Without its numbers and paths.
  uint64_t count;
} Skips;

enum { MOST_SKIP_REASONS = 12 }; // The last stands for all others.
#define OTHER_SKIP_REASONS "other reasons"

// One kernel on one target.
typedef struct {
  const Target *target;
  uint64_t compared, skipped;
  uint64_t unconfirmed;           // Failures that no fresh worker showed again.
  uint64_t loss;                  // As RunMode.loss_limit counts it.
  const char *reason;             // For the latest skip, or NULL.
  Skips skips[MOST_SKIP_REASONS]; // They add up to `skipped`.
  size_t skip_count;
  uint64_t routes[ROUTE_COUNT]; // The launches that took each, besides the plain ones.
} Tally;

// Counts skips. `reason` becomes the tally's as it is, while `arena` takes a copy if it is new.
void tally_skip(Tally *tally, const char *reason, uint64_t count, Arena *arena);

typedef struct {
  const char *finding; // An id.
  uint64_t count;
} Hits;

// What became of one kernel on one set of targets. A file as a whole has the name "": its record
// is listed among the kernels only if the file has no other.
typedef struct {
  // These, with each tally's target, say which record it is.
  const char *file, *name;
  uint64_t source_hash; // Records of the same file with another hash are put aside.
  // Which cases, such as the seed; NULL will do. Streams add up, while the records of one stream
  // are the same cases on other targets. "STREAM/PART" is some of a stream's cases.
  const char *stream;
  Tally *tallies;
  size_t tally_count;

  KernelStatus status;
  const char *reason; // Why it is not checked, or only in part; or NULL.
  uint64_t generated; // Cases taken from the search. For a file, a mark of the caller's.
  uint64_t compared, undefined, undecided, divergent, shapes;
  uint64_t elements[SHARPNESS_COUNT];
  const uint8_t *branches; // As SearchStatistics.branches.
  size_t branch_count;
  const uint8_t *lines; // For each line of the source's text: bit 0 it has code, bit 1 it ran.
  size_t line_count;
  LIST(Hits) hits;
  Problems *problems; // May be NULL, and is then neither loaded nor saved.
} KernelRecord;

void record_add_hit(KernelRecord *record, const char *finding, Arena *arena);
const char *record_vacuity(const KernelRecord *record); // The reason for KERNEL_VACUOUS.
// Counts a case that at least one target ran, and raises the status to vacuous or checked.
void record_add_case(KernelRecord *record, const Expectation *expectation);

typedef struct Store Store;

// Makes `out` or resumes it, and holds it against a second writer. Results of a target whose
// driver has changed are put aside, as are damaged findings and a damaged database. A finding's
// folder is listed whether or not the database knows of it. `targets` may be NULL.
Store *store_open(const char *out, const Targets *targets, Error *error);
// For a campaign that may be running. Nothing can be saved.
Store *store_open_to_read(const char *out, Error *error);
// Whether a command has used the folder as its OUT.
bool store_is_campaign(const char *folder);
// Notes something that the user should hear of, but that stops nothing.
void store_warn(Store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The oldest warning that has not been taken, or NULL.
const char *store_take_warning(Store *store);
// Commits nothing.
void store_close(Store *store);
const char *store_folder(const Store *store);
// Keeps other threads out between several calls.
void store_lock(Store *store);
void store_unlock(Store *store);

// Fills the rest of a record whose first five fields are set. A new one stays as it is.
void store_load(Store *store, KernelRecord *record, Arena *arena);
void store_save(Store *store, const KernelRecord *record);
// Saves the record together with the state of its search.
void store_save_search(Store *store, const KernelRecord *record, const void *state, size_t size);
// NULL if it has none.
const void *store_load_search(Store *store, const KernelRecord *record, Arena *arena, size_t *size);
void store_forget(Store *store, const KernelRecord *record);
// Removes a record, and adds it to those of many files. `sums` says which, as for store_load(), and
// takes the files' own records; its `generated` is kept if that has risen. With `is_listed`, the
// record counts as one kernel of its status.
void store_fold(Store *store, const KernelRecord *record, const KernelRecord *sums, bool is_listed);
// Raises only the `generated` of `sums`.
void store_note_place(Store *store, const KernelRecord *sums, uint64_t generated);
void store_save_source(Store *store, uint64_t source_hash, const char *text);
void store_note_shard(Store *store, unsigned shard, unsigned count);
// Such as "1/4, 3/4": those that belong with the shards that are here, but are not. Or NULL.
const char *store_missing_shards(Store *store, Arena *arena);
// Those that the campaign last ran on: their ids, platforms, files and compilers' devices.
typedef LIST(TargetIdentity) TargetIdentities;
TargetIdentities store_targets(Store *store, Arena *arena);
void store_set_target_error(Store *store, const Target *target, const char *message);

// The id of the finding that a symptom was traced to, or NULL.
const char *store_find_symptom(Store *store, const Target *target, const char *symptom,
                               Arena *arena);
void store_add_symptom(Store *store, const Target *target, const char *symptom, const char *id);
bool store_has_finding(Store *store, const Target *target, const char *id);
// If the finding has a folder already, whatever driver or database it was for, enters that one.
bool store_reuse_finding(Store *store, const Target *target, const char *id);
// Forgets the kernels of a file whose cases in `stream` hit a finding that was since damaged, so
// that those cases are run again.
void store_retry_damaged(Store *store, const KernelRecord *file, const char *stream);
size_t store_count_findings(Store *store, const Target *target, FailureKind kind);
// Once its folder is written. `picture` is as in Blame, or NULL.
void store_add_finding(Store *store, const Target *target, const Finding *finding,
                       const char *picture);

// Makes all changes so far durable. False if that, or any call since the store was opened, failed.
bool store_commit(Store *store, Error *error);
// The same, but while someone reads the campaign, the changes are left for the next call.
bool store_commit_if_free(Store *store, Error *error);
// Commits, and brings the findings' folders up to date: their hit counts, and which of them are in
// OUT/superseded since their kernel or driver has changed.
bool store_finish(Store *store, Error *error);

typedef struct {
  uint64_t compared, kernels, checked, branches_covered, branches, findings;
} StoreTotals;
StoreTotals store_totals(Store *store);
// Adds a point to the campaign's history, `seconds` of fuzzing after the one before.
void store_note_progress(Store *store, double seconds, const StoreTotals *totals);

// The whole campaign, as `--json` prints it. The caller releases it.
json_t *store_summary(Store *store);
// The same for a command that has no usable target, and so no campaign.
json_t *store_summary_without_campaign(const Targets *targets);
// What a page shows besides: {"sources": [{file, text, lines}], "progress": [...],
// "pictures": [{id, picture}]}.
json_t *store_details(Store *store);
// Adds the campaign in `folder`. What is here already is not counted twice. Of two copies of a
// finding, a reduced one wins.
bool store_merge(Store *store, const char *folder, Error *error);
