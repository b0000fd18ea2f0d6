// The features of a SPIR-V module, under the names that features.h gives those of OpenCL C.
#pragma once

#include "oracles/support/model/module.h"

// One entry for each use.
Strings module_features(const Source *source, Arena *arena);
