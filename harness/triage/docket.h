// The findings of one folder and what is known of their bugs, read from its files:
//   findings/ID/     the evidence
//   grouping.json    the bugs that the user has joined or split
//   bugs.json        the bugs as the last command listed them, with their states
#pragma once

#include "harness/triage/bugs.h"

#include <jansson.h>

typedef struct {
  const char *out;
  Exhibits exhibits;
  Decisions decisions;
  Strings damaged; // Why each finding that is left out could not be read.
} Docket;

// `path` is a campaign, a folder of findings, or one finding.
bool docket_read(const char *path, const Limits *limits, Arena *arena, Docket *docket,
                 Error *error);
// Reads one finding's folder, in place of the exhibit that it had. False if it is damaged.
bool docket_read_finding(Docket *docket, const char *folder, const Limits *limits, Arena *arena,
                         Error *error);

// Each of `names` is a finding's id or folder, or the key of one of `bugs`. Both save the decision.
bool docket_join(Docket *docket, const Bugs *bugs, Strings names, Arena *arena, Error *error);
bool docket_split(Docket *docket, const Bugs *bugs, Strings names, Arena *arena, Error *error);
// Adds to `decisions` those that are saved in `out`, if any.
bool docket_read_decisions(const char *out, Arena *arena, Decisions *decisions, Error *error);
// Saves in `out` the decisions of the campaign `other`, as for a merge.
bool docket_adopt_decisions(const char *out, const char *other, Error *error);

// A list as the "bugs" of --json. The caller releases it.
json_t *bugs_to_json(const Bugs *bugs, Arena *arena);
bool docket_save_bugs(const char *out, json_t *bugs, Error *error);
// What was saved, or NULL. The caller releases it.
json_t *docket_saved_bugs(const char *out);
