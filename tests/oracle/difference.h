// Compares two runs of the oracle that should have given the same.
#pragma once

#include "oracles/machine/oracle.h"

// Both name the first thing that differs, or give NULL.
const char *difference_of_expectations(const Expectation *one, const Expectation *other);
const char *difference_of_runs(const Kernel *kernel, const Expectation *const results[2],
                               const Trace traces[2]);
