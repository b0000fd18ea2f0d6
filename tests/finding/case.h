// Findings for tests: made by the real program from a piglit test, on a real driver.
#pragma once

#include "tests/support/command.h"

#define PLANTED "POCL_EXTRA_BUILD_FLAGS=-DPLANT"
#define UNPLANTED "POCL_EXTRA_BUILD_FLAGS="

// Runs `test` on `icd`, with `variable` set, and demands one finding of `kind`. Gives its folder,
// which has been moved out of its campaign.
const char *make_finding(Fixture *fixture, const char *test, const char *icd, const char *variable,
                         const char *kind);
// Compiles the finding's repro.c as strictly as a vendor might, and gives the program.
const char *build_reproducer(Fixture *fixture, const char *folder);
// Runs a program with the driver `icd` alone.
CommandResult run_on(Fixture *fixture, const char *icd, const char *variable, const char *program,
                     const char *argument);
