// Runs build/clverdict and other programs as a user would, without a shell.
#pragma once

#include "oracles/support/base/process.h"
#include "tests/support/fixture.h"

#include <jansson.h>

#define CLVERDICT (BUILD_FOLDER "/clverdict")
#define WORKER BUILD_FOLDER "/clverdict-worker"
#define RELAY BUILD_FOLDER "/tests/relay" // See tests/remote/relay/relay.c.
#define POCL_ICD "/etc/OpenCL/vendors/pocl.icd"
#define RUSTICL_ICD "/etc/OpenCL/vendors/rusticl.icd"
#define OCLGRIND_LIBRARY "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
#define PIGLIT_RUNNER "/usr/lib/x86_64-linux-gnu/piglit/bin/cl-program-tester"

// RUN(fixture, CLVERDICT, "run", path). For variables, begin with "env", "NAME=value".
// A program that cannot start, or takes five minutes, fails the test.
#define RUN(fixture, ...) run_arguments(fixture, (const char *const[]){__VA_ARGS__, NULL})
CommandResult run_arguments(Fixture *fixture, const char *const *arguments);

// Fails, and shows all that the program printed, unless it exited with `status`.
#define assert_exit(result, status) check_exit(result, status, __FILE__, __LINE__)
void check_exit(CommandResult result, int status, const char *file, int line);

// The standard output as JSON. The caller releases it.
json_t *command_json(CommandResult result);

// Skips the test unless an optional tool, such as oclgrind, is on PATH.
void skip_without_program(Fixture *fixture, const char *name);
// For a test of a real bug: skips it unless `icd` is the version that has the bug, which `target`
// names as `clverdict devices` does, e.g. "pocl-3.1".
void skip_without_driver(Fixture *fixture, const char *icd, const char *target);

// For a benchmark, which has no test to fail: unless `ok`, prints the error and exits with 2.
#define require(ok, error) ((ok) ? (void)0 : exit_with(error))
_Noreturn void exit_with(const Error *error);
