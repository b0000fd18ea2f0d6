// Runs clverdict and a finding's repro.c on a real driver, with faults of layer/planted.c.
#pragma once

#include "tests/support/command.h"

#define PLANTED_LAYER ("OPENCL_LAYERS=" BUILD_FOLDER "/tests/libplanted_layer.so")

// The variable that plants these faults, whose names have spaces between them.
const char *planted(Fixture *fixture, const char *faults);

// Compiles the finding's repro.c, which must give no warning. Gives the program.
const char *repro_compile(Fixture *fixture, const char *finding);
// `faults` may be "".
CommandResult repro_run(Fixture *fixture, const char *program, const char *icd, const char *faults);
// The field "route" of its finding.json.
const char *route_of_finding(Fixture *fixture, const char *finding);
