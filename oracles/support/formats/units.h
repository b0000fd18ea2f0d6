// Makes one source of the translation units that a host program compiled apart and linked.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

typedef struct {
  const char *text;    // With its includes in place.
  const char *options; // Build options.
} Unit;

// False if the units' options differ in more than macros and folders.
bool units_join(const Unit *units, size_t count, Arena *arena, Unit *joined, Error *error);
