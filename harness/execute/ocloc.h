// Intel Compute Runtime's offline compiler: the real GPU compiler, on a machine without the GPU.
#pragma once

#include "harness/execute/runner.h"
#include "oracles/support/base/process.h"

// One device of each generation. The first is the usual one.
enum { OCLOC_DEVICE_COUNT = 4 };
extern const char *const ocloc_devices[OCLOC_DEVICE_COUNT];

// As runner_build. `command` has everything but its arguments, and an empty `directory` of its own.
Observation ocloc_build(const Target *target, const Job *job, Command command, Arena *arena);
// NULL if ocloc is not installed.
const char *ocloc_version(Arena *arena);
// Asks the compiler of `target->about.compiler_device` what it offers. Sets the profile or the
// error.
void ocloc_describe(Target *target, Arena *arena);
