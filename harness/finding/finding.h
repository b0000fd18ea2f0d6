// A finding, and its folder: kernel.cl, case.json, finding.json, repro.c and report.md.
// The folder needs nothing outside itself, and appears or changes in one step.
#pragma once

#include "harness/finding/trial.h"
#include "harness/judge/gravity.h"

// Any string may be NULL when a finding is written, and is "" once it has been read.
typedef struct {
  const char *id; // Also the folder's name.
  FailureKind kind;
  const char *cause;   // What its hits have in common: see triage/cause.h.
  const char *summary; // One line: the signal, the API call and its error, the compiler's message.
  const char *log;     // The build log, the top frames, or what the driver printed.
  TargetIdentity target;

  const char *file;        // Where the source came from.
  const char *repairs;     // What `check` changed in an application's launch, to make it defined.
  TestCase test;           // Its options are all of them: the target's and the test's own.
  unsigned sub_group_size; // As OracleOptions.
  Strings route_calls;     // As prepared_route_calls().
  // What finding_describe() was given, for the scripts of repro.c. NULL once it has been read.
  const PreparedTest *prepared;

  // For a wrong result or a stray write: the first argument that is wrong.
  size_t argument;
  size_t mismatch_count; // All of them; the first FAILURE_MISMATCHES are described.
  Mismatch mismatches[FAILURE_MISMATCHES];
  Position store;       // The statement that stored the first, if known.
  int64_t stray_offset; // The first byte written outside the buffer, from the buffer's start.
  unsigned caveats;     // Expectation.caveats

  Ground ground;
  Deviation deviation;

  uint64_t hits;
  unsigned attempts, reproductions; // In fresh workers.
  Trials trials;
  bool reduced;             // It is no longer the test that was found,
  bool is_coarsely_reduced; // no statement and no feature can be cut,
  bool is_fully_reduced;    // and nor can anything else.

  // What triage has learnt from inside the driver, about this version of the test.
  bool is_examined;
  const char *guilty_pass;    // The first of LLVM's with which it fails.
  bool fails_without_passes;  // It fails with all of them skipped.
  Strings attachments;        // Names in FINDING_IR.
  const char *attachments_in; // The folder that has them, until the finding is written.
} Finding;

// Fills in the target, the test, and what `failure` showed. `test` must last until it is written.
void finding_describe(Finding *finding, const PreparedTest *test, const Observation *failure,
                      Arena *arena);

// In a finding's folder: the finding as it was before it was reduced, the driver's IR, and what
// `export` writes.
#define FINDING_ORIGINAL "original"
#define FINDING_DATA "repro.data"   // The large buffers of repro.c.
#define FINDING_TRANSLATION "spirv" // A folder with the module of the route `spirv`.
#define FINDING_IR "ir"
#define FINDING_PIGLIT "piglit.cl"
#define FINDING_SIM "case.sim"

// OUT/findings/ID
char *finding_folder(const char *out, const char *id, Arena *arena);

// Writes the whole folder, in place of one that is there. `signature` and `expectation` are those
// of the finding's case on its target, and NULL for a finding about the build. The first
// reduced finding keeps the one that it replaces.
bool finding_write(const char *folder, const Finding *finding, const Signature *signature,
                   const Expectation *expectation, Error *error);
// Its source gets the limits under which it was found, but for those that `limits` chooses.
bool finding_read(const char *folder, const Limits *limits, Arena *arena, Finding *finding,
                  Error *error);
// Changes the count in finding.json, and nothing else.
bool finding_set_hits(const char *folder, uint64_t hits, Error *error);

// The folders at `path`, sorted: itself if it is a finding, or else those of its campaign.
bool finding_list(const char *path, Arena *arena, Strings *folders, Error *error);
