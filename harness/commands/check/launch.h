// Judges one captured launch: is it defined, and did the application's driver compute it rightly?
#pragma once

#include "harness/campaign/intake.h"
#include "oracles/support/formats/given.h"
#include "oracles/support/formats/recording.h"

// constant, name. A kernel's result is the first of these that any of its launches had.
#define LAUNCH_RESULTS(X)                                                                          \
  X(FAIL, "fail")                                                                                  \
  X(UNDEFINED, "undefined")                                                                        \
  X(PASS, "pass") X(VACUOUS, "vacuous") X(UNDECIDED, "undecided") X(UNSUPPORTED, "unsupported")

typedef enum {
#define X(constant, name) LAUNCH_##constant,
  LAUNCH_RESULTS(X)
#undef X
      LAUNCH_RESULT_COUNT
} LaunchResult;
const char *launch_result_name(LaunchResult result);

// One way in which a launch is undefined. No string is NULL.
typedef struct {
  const char *kind, *message, *advice;
  const char *file;
  unsigned line;
  const char *shown; // Whole lines: the position and the message, and the source with a caret.
} LaunchProblem;

typedef struct {
  LaunchResult result;
  const char *reason;  // One line; may be "".
  const char *target;  // The id of the application's driver.
  const char *failure; // The kind of finding, or "".
  LIST(LaunchProblem) problems;
  Fault fault;      // The first at which the oracle stopped, without pointers into the program.
  Strings findings; // Ids.
  size_t elements[SHARPNESS_COUNT]; // Of the outputs that a driver was held to.
  bool was_last;                    // The application crashed or hung in it.
  const char *trouble;              // A fault of the files or of this machine; or NULL.
} LaunchVerdict;

// A target, and what it keeps from one launch to the next.
typedef struct {
  Runner *runner;
  Attempt attempt;
  bool is_asked_for; // Every launch is run on it, whichever driver the application used.
  bool has_run;
} CheckedTarget;

// Zeroed, it judges by the recording alone.
typedef struct {
  const Intake *intake;   // With the targets that are at hand.
  CheckedTarget *targets; // One for each of those.
  bool benign_races;
} Checker;

// `given` is a case.json with a recording. The verdict lives in `arena`.
LaunchVerdict launch_check(Checker *checker, const Given *given, Arena *arena);
