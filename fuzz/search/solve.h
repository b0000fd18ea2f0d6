// Steers a comparison of the kernel to an order of its operands that no case has shown yet.
#pragma once

#include "fuzz/search/coverage.h"

// The probe holds a run of `candidate`. Changes the candidate, with a few more runs if need be.
// False if no comparison depends on the arguments. Afterwards the candidate may be undefined, and
// is not yet run.
bool solve(Probe *probe, Candidate *candidate, const FeatureSet *seen, Random *random);
