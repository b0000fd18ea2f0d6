// The device on which a launch was captured, as a target. It builds and runs nothing: it is there
// so that the oracle reads the source as that device did, on a machine that does not have its
// driver.
#pragma once

#include "harness/execute/runner.h"
#include "oracles/support/formats/recording.h"

Target recorded_target(const Recording *recording, Arena *arena);
// The recording must outlive the runner.
Runner *recorded_runner(const Target *target, const Recording *recording);
// The first of `targets` that is the same device and driver, on this machine and with no build
// options; or NULL.
const Target *recorded_find_device(const Target *recorded, const Targets *targets);
