// Runs one check of the host API on one target: a call that must fail, in the way that the API
// specification fixes.
#pragma once

#include "harness/commands/conform/examine.h"

// As examine_function(), for a Function that has a route.
bool examine_api(const Examination *examination, Error *error);
