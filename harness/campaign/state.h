// The inside of a campaign. A crew is one thread that compiles programs and searches for cases, and
// a lane for each target: a thread with a worker and a queue. The crew posts each batch of cases as
// a parcel, with a share for each lane, and goes on to the next while they build and launch. The
// lane that is done last settles the parcel into its kernel's record.
//
// Campaign.mutex guards the queues, the records and the counts. Arrays of "each target" are indexed
// as CampaignOptions.targets.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/execute/compilation.h"
#include "harness/triage/triage.h"

#include <pthread.h>

typedef struct Campaign Campaign;
typedef struct Unit Unit;
typedef struct Parcel Parcel;

enum {
  REASON_SIZE = 400,
  LISTED_PROGRAMS = 250, // Of an endless supply. The later ones are only added up.
};

// A kernel on one target.
typedef struct {
  Tally *tally;               // NULL if the target has no part in the subject.
  const Kernel *kernel;       // NULL if it can run none of the cases,
  char reason[REASON_SIZE];   // and why; or else why it skipped the latest.
  uint64_t loss, unconfirmed; // The lane's own counts, which run ahead of the tally.
  double seconds;             // That the lane has spent on it.
} Member;

// A kernel, on the targets for which it has one signature.
typedef struct {
  Unit *unit;
  Member *members; // For each target.
  size_t lead;     // The target whose reading of the kernel steers the search.
  KernelRecord record;
  const size_t *physical_lines; // For each of Kernel.lines, its line in the source's text.
  unsigned in_flight;           // Parcels.
  bool is_being_visited;
  // What the record's reason is made of once a target has run a case, and that reason.
  char limitation[REASON_SIZE], uninitialised[REASON_SIZE], reason[3 * REASON_SIZE];
  double wasted; // Seconds that lanes spent on its failures, until the scheduler makes up for them.

  // The crew's own, which run ahead of the record.
  uint64_t produced;
  size_t largest_group;     // That any target allows the kernel; 0 until they are asked.
  const void *search_state; // NULL where the store has the latest.
  size_t search_state_size;
  Arena search_arena;
  bool is_exhausted, has_unsaved_corpus;
} Subject;

// A program on one target.
typedef struct {
  Compilation compilation; // Its program is NULL if clang failed.
  bool is_posted, is_tried;
  const char *obstacle; // Why the target cannot run its kernels, once tried; or NULL.
} Build;

// A program.
struct Unit {
  Arena arena;
  size_t index;
  Supplied supplied;
  uint64_t search_stream;
  const char *stream;
  bool is_split;  // Each shard runs a part of the same cases.
  bool is_copy;   // Another crew answers for its builds.
  bool is_spoilt; // Some of its work was cancelled, so its records must not be saved.
  Build *builds;  // For each target.
  KernelRecord record;
  LIST(Subject *) subjects;
  unsigned in_flight;
};

typedef struct {
  size_t number; // Which of the parcel's cases.
  unsigned sub_group_size;
  Observed result;
  uint64_t hash;
} Result;

// What one lane has to do for a parcel, and what came of it. With no launches it only builds.
typedef struct Share {
  Parcel *parcel;
  struct Share *next;
  Launch *launches;
  Result *results; // For each launch.
  size_t count;

  Arena arena;
  Tally tally; // What to add, for the cases.
  bool is_cut_short;
  double seconds;
  Strings hits;
} Share;

// Where a search stood after a parcel's cases.
typedef struct {
  const void *state;
  size_t state_size;
  uint64_t generated;
  SearchStatistics statistics;
  KernelStatus failure; // If `reason` is set, the search is exhausted.
  const char *reason;
  const char *limitation; // From search_limitation().
} Snapshot;

struct Parcel {
  Arena arena;
  Unit *unit;
  Subject *subject; // NULL for a parcel that only builds.
  size_t case_count, bytes;
  Share *shares; // For each target.
  unsigned pending;
  const Snapshot *snapshot; // Or NULL.
};

typedef struct {
  Crew *crew;
  size_t target;
  Runner *runner, *cure_runner;
  pthread_t thread;
  pthread_cond_t has_work;
  Share *first, *last;
  size_t length, bytes; // Of the queue, with the share that is running.

  double seconds_a_step;
  unsigned deaths; // Programs in a row on which it only crashed or hung.
  size_t last_death;
  double rest, rest_until;
} Lane;

struct Crew {
  Campaign *campaign;
  Lane *lanes; // For each target.
  pthread_t thread;
  pthread_cond_t has_room;
  bool is_closed;        // It posts no more.
  uint64_t parcels;      // How many it has posted to a lane.
  double corpus_seconds; // Spent on saving corpora.
};

struct Campaign {
  const CampaignOptions *options;
  const Target *targets;
  size_t target_count;
  bool is_exact; // Every target runs every case.
  uint64_t goal; // Cases a kernel; 0 for no end.
  Triage triage;
  double start;
  // In this order: no new work; no queued work; no more runs; no more triage.
  atomic_bool stop, is_overdue, cancel_runs, cancel_triage;

  pthread_mutex_t mutex;
  pthread_cond_t crew_ended;
  Arena arena;
  _Atomic unsigned crews_at_work, copies, examinations;
  size_t next_program;
  KernelRecord sums; // Of the unlisted programs. `generated` is the index after the last of them.
  Progress progress;
  TargetProgress *target_progress;
  bool has_failed;
  Error error;
};

// campaign.c

// Stops everything. The first error is the campaign's. Takes the mutex.
void campaign_fail(Campaign *campaign, const char *message);
// With few files, every shard takes them all and the cases are dealt out instead.
bool campaign_deals_out_files(const Campaign *campaign);
// Whether this shard has the program at all.
bool campaign_owns(const Campaign *campaign, size_t index);
// With the mutex held.
void campaign_wait(Campaign *campaign, pthread_cond_t *condition, double seconds);

// crew.c

// Returns once all that it has posted is settled.
void crew_work(Crew *crew);

// unit.c

// Fills Campaign.sums, for an endless supply.
void units_load_sums(Campaign *campaign);
// Reads the program and its own record. `copy` is 0, or the number of a crew's copy.
Unit *unit_load(Campaign *campaign, size_t index, unsigned copy);
// Whether there is nothing more to do for it: it was finished, or could not be read.
bool unit_is_finished(const Campaign *campaign, const Unit *unit);
// Compiles it for each target, and makes its subjects. False if it is of no interest.
bool unit_compile(Crew *crew, Unit *unit);
void unit_mark_finished(const Campaign *campaign, Unit *unit);
void unit_free(const Campaign *campaign, Unit *unit);
Job unit_job(const Unit *unit, size_t target, const Kernel *kernel);

// subject.c

void subjects_make(const Campaign *campaign, Unit *unit);
// Saves that no target could build it, if that is so and no skipped case has said it yet.
void subject_note_obstacle(const Campaign *campaign, Subject *subject);
// How many more cases it should get, once its parcels are settled; UINT64_MAX for no end.
uint64_t subject_wants(const Campaign *campaign, const Subject *subject);

// visit.c

// Posts the unit's builds that are not posted yet.
void visit_builds(Crew *crew, Unit *unit);
// Searches and posts until `cases` are found or `seconds` have passed. True if any was novel.
bool visit_subject(Crew *crew, Subject *subject, uint64_t cases, double seconds);

// A visit whose cases come from outside, through search_adopt(). NULL if the campaign has failed.
typedef struct Visit Visit;
Visit *visit_begin(Crew *crew, Subject *subject);
Search *visit_search(const Visit *visit);
// Runs the case on every target, and waits for them. True if it hit a finding.
bool visit_run_case(Visit *visit, SearchCase *found);
void visit_end(Visit *visit);

// parcel.c

Parcel *parcel_create(const Campaign *campaign, Unit *unit, Subject *subject);
// Queues each share whose `parcel` is set. It and the next need the mutex held.
void parcel_post(Crew *crew, Parcel *parcel);
void parcel_finish_share(Campaign *campaign, Share *share);

// Counts a hit in a record. With the mutex held.
void parcel_note_hit(Campaign *campaign, Unit *unit, KernelRecord *record, const char *id);

// lane.c

void *lane_work(void *context); // A Lane.
// Frees its runners. lane_work() ends with this, so that the lanes do it side by side.
void lane_release(Lane *lane);
bool lane_is_resting(const Lane *lane);
// A case's weight in Lane.seconds_a_step.
double lane_steps(const Expectation *expectation);
