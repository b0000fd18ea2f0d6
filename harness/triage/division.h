// After `x / 0`, some drivers assume that it did not happen. That is one bug in every kernel, but a
// case with such a division may as well fail for another.
#pragma once

#include "harness/triage/suspect.h"

// Whether the failure is shown to need an integer division by zero, or one that overflows.
bool division_is_needed(RunnerPool *pool, const Suspect *suspect);
