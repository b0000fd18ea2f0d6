// The cure for a source that is rejected because a host program would have done something to it.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

// `rejection`, and after it the likely cure if there is one.
const char *advice_add(const Source *source, const char *rejection, Arena *arena);
