// The bugs of a command's folder, as every command ends with them: read, grouped, compared with
// --known, and written as JSON and as JUnit XML.
#pragma once

#include "harness/commands/cli.h"
#include "harness/triage/baseline.h"
#include "harness/triage/docket.h"

// Reads each path of --known. Gives 0, or the exit status after a message.
int bug_list_read_known(SharedOptions *options, Baseline *baseline);

// One test of a JUnit file.
typedef struct {
  const Bug *bug;
  enum { JUNIT_PASSES, JUNIT_FAILS, JUNIT_SKIPPED } result;
  const char *message;
} BugTest;

// Saves the list in the docket's folder if that is a campaign, and writes --junit with `more` tests
// after those of the bugs. Gives the list as JSON, which the caller releases; or NULL after a
// message.
json_t *bug_list_publish(SharedOptions *options, const Docket *docket, const Bugs *bugs,
                         const BugTest *more, size_t more_count);
// Adds to each of a summary's `findings` its title, bug, ground and deviation, and whether it is
// known.
void bug_list_annotate(const Bugs *bugs, json_t *findings);
// NULL if none of a summary's `findings` has that id.
json_t *bug_list_find_finding(const json_t *findings, const char *id);
size_t bug_list_count(const Bugs *bugs, BugState state);

bool bug_list_write_junit(const char *path, const BugTest *tests, size_t count, Error *error);
