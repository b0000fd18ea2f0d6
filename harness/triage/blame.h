// Traces a wrong result back to the statement and the work-items that should have stored it.
#pragma once

#include "harness/judge/attempt.h"

typedef struct {
  // Of several statements, the first in the source. Its `file` is NULL if the kernel stores to none
  // of the wrong values.
  Position store;
  // JSON: {"global": [x, y, z], "local": [x, y, z], "items": "..."}, with a digit for each of the
  // first work-items: 0 if no output is its store, 1 if all such are right, 2 if not. Or NULL.
  const char *picture;
} Blame;

// Empty for any other kind of failure.
Blame blame_find(const PreparedTest *test, const Observation *failure, Arena *arena);
