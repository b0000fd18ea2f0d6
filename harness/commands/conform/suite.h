// The conformance suite: every overload in the table of built-ins, on every target.
#pragma once

#include "harness/campaign/intake.h"
#include "harness/commands/conform/score.h"

// The rows of the table that share a name, and how they fared.
typedef struct {
  const char *name;
  Probes probes;
  bool is_api;                   // It has no probes, but checks the host API,
  const Route *route;            // by a route of routes/failures.h, if it is not EMPTY_LOCAL_CHECK.
  Score (*scores)[FAMILY_COUNT]; // For each target.
  Arena arena;                   // For the scores' strings.
} Function;

typedef struct {
  Intake intake;
  uint64_t seed;
  void (*progress)(const Function *function, size_t done, size_t count);
  LIST(Function) functions;
  const FloatMode *modes; // For each target.
  double deadline;        // A time of process_clock().
} Suite;

// Takes the functions whose names match one of `patterns`, or all if there are none. False if a
// pattern matches nothing.
bool suite_select(Suite *suite, Strings patterns, Arena *arena, Error *error);
// Runs the suite on `jobs` threads, and saves each function's record. With `seconds`, it spreads
// further rounds over that time, and stops when it is over. False for bad build options, or if the
// results could not be saved.
bool suite_run(Suite *suite, unsigned jobs, double seconds, Arena *arena, Error *error);
// Whether the time is up, or the user has interrupted.
bool suite_is_over(const Suite *suite);
void suite_free(Suite *suite);
