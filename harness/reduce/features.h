// The features of a kernel: what it is made of. Once reduced, the findings of one bug tend to have
// the same features.
#pragma once

#include "oracles/support/base/arena.h"

// The built-ins that `text` calls, without their widths and roundings, and its notable keywords:
// sorted, with spaces between them. Work-item functions are left out, as nearly all kernels have
// them.
const char *features_of(const char *text, Arena *arena);
