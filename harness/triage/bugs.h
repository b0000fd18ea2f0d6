// Groups findings into bugs. A bug is a group of findings that seem to share a cause in the driver.
#pragma once

#include "harness/finding/evidence.h"

// What grouping needs of one finding's folder.
typedef struct {
  const char *id, *folder, *target;
  FailureKind kind;
  Ground ground;
  const char *title, *guilty;
  const char *place, *summary, *deviation; // "FILE, KERNEL", and a line each on how it failed.
  Evidence evidence;
  size_t characters; // Of its source, blanks apart.
  bool is_coarsely_reduced, is_fully_reduced, is_examined;
} Exhibit;

typedef LIST(Exhibit) Exhibits;

// It points to nothing of the finding's.
Exhibit exhibit_of(const Finding *finding, const char *folder, Arena *arena);

// A bug of an earlier run.
typedef struct {
  const char *key, *title;
  const char *kind, *guilty;
  LIST(Evidence) evidence; // Of each of its findings, or from its key.
  Strings findings;        // Ids.
  Strings examples;        // The folders of its best findings, where they are at hand.
  bool is_triaged; // Its run reduced findings, so those that it did not vouch for no reduced one.
  bool is_fixed;
} KnownBug;

// What --known names.
typedef struct {
  LIST(KnownBug) bugs;
  Strings findings; // Ids that came with no bug.
} Baseline;

// The user's word on which findings belong together.
typedef struct {
  LIST(Strings) joined; // Each list of ids is in one bug, with whatever is like any of them.
  LIST(Strings) split;  // Each list is a bug, and nothing else is in it.
} Decisions;

typedef enum { BUG_NEW, BUG_KNOWN, BUG_FIXED } BugState;

typedef struct {
  const char *key, *title, *family, *kind, *guilty;
  BugState state;
  const char *folder;             // Its best example, or "".
  LIST(const Exhibit *) findings; // The best first. None for an earlier bug that was not met again.
  const KnownBug *known;          // Or NULL.
} Bug;

typedef LIST(Bug) Bugs;

// New bugs come first, then known and fixed ones, each from the worst down. The result does not
// depend on the order of the exhibits, and points into all three arguments.
Bugs bugs_group(const Exhibits *exhibits, const Baseline *baseline, const Decisions *decisions,
                Arena *arena);
const char *bug_state_name(BugState state);
// How well the rest of its bug accounts for a finding, as evidence_likeness(): 0 for one that leads
// a new bug.
double bug_accounts_for(const Bug *bug, const Exhibit *exhibit);
