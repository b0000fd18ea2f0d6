// The machine that this process runs on, for a bug report.
#pragma once

#include "oracles/support/base/arena.h"

// Its processor, kernel and distribution, in one line.
const char *machine_describe(Arena *arena);
