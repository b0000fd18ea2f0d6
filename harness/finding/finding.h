// A finding, and its folder: kernel.cl, case.json, finding.json, repro.c and report.md.
// The folder needs nothing outside itself, and appears or changes in one step.
#pragma once

#include "oracles/support/model/expectation.h"

// constant, name
#define FINDING_KINDS(X)                                                                           \
  X(WRONG_RESULT, "wrong-result")                                                                  \
  X(STRAY_WRITE, "stray-write")                                                                    \
  X(CRASH, "crash")                                                                                \
  X(HANG, "hang")                                                                                  \
  X(API_ERROR, "api-error")                                                                        \
  X(BUILD_CRASH, "build-crash")                                                                    \
  X(BUILD_HANG, "build-hang")                                                                      \
  X(BUILD_REJECTS_VALID, "build-rejects-valid")                                                    \
  X(BUILD_ACCEPTS_INVALID, "build-accepts-invalid")

typedef enum {
#define X(constant, name) FINDING_##constant,
  FINDING_KINDS(X)
#undef X
      FINDING_KIND_COUNT
} FindingKind;

// Any string below may be NULL when a finding is written, and is "" once it has been read.

// The target that failed, as it described itself.
typedef struct {
  const char *id;
  const char *platform, *platform_version, *device, *device_version, *driver;
  const char *icd;             // The .icd file or library that was loaded.
  const char *compiler_device; // For a compile-only target, ocloc's -device.
  // "NAME=value" for each variable that the driver reads and that was set. Ends with NULL.
  const char *const *environment;
} FindingTarget;

typedef enum { TRIAL_PASSES, TRIAL_FAILS, TRIAL_SKIPPED } TrialResult;

// The same case again: on another target, or on the same one with a build option or a variable.
typedef struct {
  const char *target; // The other target's id; or
  const char *change; // such as "-cl-opt-disable" or "POCL_WORK_GROUP_METHOD=cbs".
  TrialResult result;
  const char *detail; // How it failed, or why it was skipped.
} Trial;

enum { FINDING_MISMATCHES = 8 };

typedef struct {
  const char *id; // Also the folder's name.
  FindingKind kind;
  const char *cause;   // What its hits have in common: triage's key.
  const char *summary; // One line: the signal, the API call and its error, the compiler's message.
  const char *log;     // The build log, the top frames, or what the driver printed.
  FindingTarget target;

  const char *file;    // Where the source came from.
  Source source;       // kernel.cl
  const char *options; // Every build option: the target's and the test's.
  bool benign_races;
  unsigned sub_group_size; // As OracleOptions.
  const Case *input;       // NULL for a finding about the build.
  // The cases that the same worker must run first, if it fails only after them.
  const Case *history;
  size_t history_count;

  // For a wrong result or a stray write: the first argument that is wrong.
  size_t argument;
  size_t mismatch_count; // All of them; the first FINDING_MISMATCHES are described.
  Mismatch mismatches[FINDING_MISMATCHES];
  Position store;       // The statement that stored the first, if known.
  int64_t stray_offset; // The first byte written outside the buffer, from the buffer's start.
  unsigned caveats;     // Expectation.caveats

  uint64_t hits;
  unsigned attempts, reproductions; // In fresh workers.
  const Trial *trials;
  size_t trial_count;
  bool reduced;
} Finding;

const char *finding_kind_name(FindingKind kind);
static inline bool finding_is_about_build(FindingKind kind) {
  return kind >= FINDING_BUILD_CRASH;
}
static inline bool finding_is_hang(FindingKind kind) {
  return kind == FINDING_HANG || kind == FINDING_BUILD_HANG;
}

// In a finding's folder: the finding as it was before it was reduced, and what `export` writes.
#define FINDING_ORIGINAL "original"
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
