// Runs one check of the host API on one target: a call that must fail, in the way that the API
// specification fixes.
#pragma once

#include "harness/commands/conform/examine.h"

// The one check that must succeed: a launch with local arguments of no bytes, as OpenCL 3.1 allows.
#define EMPTY_LOCAL_CHECK "api-empty-local"

// As examine_function(), for a Function that is_api.
bool examine_api(const Examination *examination, Error *error);
