// Describes a bug in one line, from its finding and its evidence.
#pragma once

#include "harness/finding/evidence.h"

// Such as "Wrong result from a barrier in a branch; passes with POCL_WORK_GROUP_METHOD=cbs". It is
// plain text, and names no target.
const char *title_of(const Finding *finding, const Evidence *evidence, Arena *arena);
// The guilty pass, or else the stage that the narrowest workaround turns off; or "".
const char *title_guilty(const Finding *finding, const Evidence *evidence, Arena *arena);
