// Judges the tests of one file that a user gave us: by the oracle alone, or on one target too.
// The oracle judges the driver. A test's own expected values are checked against the oracle first,
// so a wrong test is never taken for a wrong driver.
#pragma once

#include "harness/campaign/intake.h"
#include "oracles/support/formats/given.h"

typedef enum {
  RESULT_PASS,
  RESULT_FAIL,
  RESULT_SKIP,
  RESULT_UNDEFINED,
  RESULT_UNDECIDED,
  RESULT_UNSUPPORTED,
  RESULT_COUNT
} Result;

typedef struct {
  Runner *runner;       // NULL for the oracle alone,
  const char *options;  // which then builds with these too.
  const Intake *intake; // Keeps failures as findings. May be NULL.
  OracleOptions oracle;
  RouteRequests routes; // For a case that passes on the plain one.
  bool force;           // Run a case that is not defined.
  bool dump;            // Fill Verdict.dump.
} RunOptions;

// No string is NULL.
typedef struct {
  const char *name;
  Result result;
  bool is_bad_input;  // A skip for which the file or this machine is to blame.
  const char *reason; // One line.
  const char *detail; // Whole lines: the source with a caret, a build log.
  const char *dump;   // Whole lines: each output's scalars.
  double oracle_seconds;
  size_t elements[SHARPNESS_COUNT]; // As in the Expectation of a defined case.
  bool is_defined;
  const char *failure; // The kind of finding that the driver showed, or "".
  Ground ground;       // Of that failure.
  const char *finding; // Its folder, or "".
  Fault fault;         // Without pointers into the program.
  const char *object;  // The name of the argument that the fault is about, or "".
  // Of a forced run that came to its end: one for each argument, and their names.
  const Actual *actuals;
  const char *const *argument_names;
  size_t actual_count;
} Verdict;

typedef LIST(Verdict) Verdicts;

const char *result_name(Result result);
// One verdict for each test, or one for the build of a file that has none.
Verdicts verdicts_of_file(const RunOptions *options, const Given *given, Arena *arena);
// The verdict on the outputs that a captured launch had in its application, and that driver's id.
Verdict verdict_of_recording(const RunOptions *options, const Given *given, const char **target,
                             Arena *arena);
