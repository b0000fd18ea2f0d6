// Takes one test through the steps of judge.h, and says whether a failure is still there. The
// oracle judges the test anew for each target: nothing that a file recorded is taken on trust.
#pragma once

#include "harness/judge/judge.h"

// All that is needed to make a failure happen.
typedef struct {
  Source source;
  const char *options; // Build options.
  bool benign_races;
  const Case *input; // NULL to test only the build.
  // The cases that the same process must run first, if it fails only after them.
  const Case *history;
  size_t history_count;
  Itinerary itinerary; // Of `input`.
} TestCase;

// A test that is compiled and has its expectations. Any runner of its target can run it.
typedef struct {
  Compilation compilation;
  const Kernel *kernel;   // NULL to test only the build.
  OracleOptions oracle;   // Those that gave the expectations.
  const Launch *launches; // The last one is judged, and the others are its history.
  size_t launch_count;
} PreparedTest;

// These three are NULL for a test of the build.
static inline const Case *prepared_input(const PreparedTest *test) {
  return test->kernel ? test->launches[test->launch_count - 1].input : NULL;
}
static inline const Expectation *prepared_expectation(const PreparedTest *test) {
  return test->kernel ? test->launches[test->launch_count - 1].expectation : NULL;
}
static inline const Signature *prepared_signature(const PreparedTest *test) {
  return test->kernel ? &test->kernel->signature : NULL;
}

// NULL for the plain route.
static inline const Itinerary *prepared_itinerary(const PreparedTest *test) {
  return test->kernel ? test->launches[test->launch_count - 1].itinerary : NULL;
}
// The same test, with its last launch on other routes. `itinerary` is copied, and may be NULL.
PreparedTest prepared_with_itinerary(const PreparedTest *test, const Itinerary *itinerary,
                                     Arena *arena);
// What the scripts of launch `index` are made from.
Delivery prepared_delivery(const PreparedTest *test, size_t index);
// The module that the route `spirv` gives the driver in place of the source; or NULL.
const Source *prepared_translation(const PreparedTest *test, Arena *arena);
// The API's functions that its routes add to the last launch, sorted.
Strings prepared_route_calls(const PreparedTest *test, Arena *arena);

// Owns a prepared test. A zeroed Attempt is ready. It can be prepared again, and then keeps a
// program that has not changed.
typedef struct {
  PreparedTest test; // The caller may set the options in `test.oracle` first,
  bool wants_trace;  // and this.
  Trace trace;
  Expecting expecting; // For the last case that came that far,
  Error why;           // and the cause of a failure to prepare.
  Observation observation;
  uint64_t program_key;
  Arena arena, program_arena;
} Attempt;

// Compiles the test, with the target's options before its own, and shows each case defined. If that
// fails, `observation` is a skip that says why. The test must outlive what the attempt holds.
// `runner` is NULL for the oracle alone.
bool attempt_prepare(Attempt *attempt, Runner *runner, const TestCase *test);
void attempt_free(Attempt *attempt);

// Builds and launches. Gives what the build showed unless it passed, and then the last launch.
Observation judge_run(Runner *runner, const PreparedTest *test, RunMode mode, Arena *arena);

// What two failures must share to count as the same.
typedef struct {
  FailureKind kind;
  const char *message; // Without what changes from run to run; NULL if any will do.
} Symptom;

Symptom symptom_of(const PreparedTest *test, const Observation *failure, Arena *arena);

// How often, and how, a test is run again.
typedef struct {
  unsigned runs; // At most, and at least 1: a race in the driver is not lost each time.
  bool restarts; // Each run gets a fresh process.
  // Runs are on plain buffers, as in a vendor's own test, unless only guard zones show the failure.
  enum { GUARDS_IF_NEEDED, GUARDS_ALWAYS, GUARDS_EVERY_OTHER_RUN, GUARDS_NEVER } guards;
} Reruns;

typedef enum { RECURS_NOT, RECURS_ALIKE, RECURS_OTHERWISE, RECURS_UNKNOWN } Recurrence;

// The one rule for "does it still fail?". Runs the test until it does not pass, and leaves the last
// observation in `seen`.
Recurrence judge_recurrence(Runner *runner, const PreparedTest *test, Symptom symptom,
                            Reruns reruns, Arena *arena, Observation *seen);
