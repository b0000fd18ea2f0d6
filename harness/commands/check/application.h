// What `check` and `capture` share: their flags, and running the application under the capture
// layer.
#pragma once

#include "harness/commands/cli.h"
#include "harness/layer/census.h"

// The options of both commands begin with this.
typedef struct {
  SharedOptions shared;
  const char *out;
  const char *const *command; // Ends with NULL.
  CaptureSettings settings;
  double seconds; // 0 for no limit.
} ApplicationOptions;

extern const struct argp application_parser;

// All kernels of one name.
typedef struct {
  const char *name;
  uint64_t launches, missed;
  const char *reason; // Why the first of those that were missed could not be saved; or "".
  Strings cases;      // The path of each saved launch's case.json, in order.
} CapturedKernel;

typedef struct {
  int status; // As a shell gives it.
  uint64_t launches, saved;
  LIST(CapturedKernel) kernels; // By name.
  Strings notes;                // Sentences on what was not captured, and what to do about it.
} ApplicationRun;

// Runs the command, and saves its launches in `folder`. With `replaces`, what was there goes first.
bool application_run(ApplicationOptions *options, const char *folder, bool replaces,
                     ApplicationRun *run, Error *error);
// Adds to `targets` the drivers that the application used and, with `wants_all`, the installed
// ones. It asks the former for the macros that each source tests, and completes the recordings with
// them.
void application_meet_drivers(ApplicationOptions *options, const ApplicationRun *run,
                              bool wants_all, Targets *targets);
