// Finds where a source relies on the number of a CLK_ constant or the size of an opaque type, which
// are the driver's to choose. The preprocessor and clang's folding leave no trace of that in the
// IR, so this reads the text.
#pragma once

#include "oracles/support/base/arena.h"

// The first such use, in words; or NULL.
const char *folded_find(const char *text, Arena *arena);
