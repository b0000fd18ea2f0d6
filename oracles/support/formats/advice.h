// Tells the user what to do about a source that is rejected only because its host program would
// have completed it, such as by defining a macro.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

// `rejection`, followed by the likely fix if there is one.
const char *advice_add(const Source *source, const char *rejection, Arena *arena);
