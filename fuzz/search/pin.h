// What a user knows of a kernel's contract, which the search must keep to: `--pin TEXT`.
//
//   n=64   scale=0.5   v=1,2,3,4   the value, or a buffer's contents; a list repeats
//   n=1..64                        every scalar of the argument is in this range
//   data[256]   data[256]=0..9     the number of elements of a buffer or local argument
//   global=64,4   local=8,2   global-offset=0,0   the NDRange
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

typedef struct {
  const char *text; // As the user wrote it.
  const char *name;
  size_t elements; // 0 if not pinned.
  const char *const *values;
  size_t value_count;
  bool is_range; // The two values are its ends.
} Pin;

bool pin_parse(const char *text, Arena *arena, Pin *pin, Error *error);
// Whether it is about the NDRange. Otherwise `name` is that of a parameter.
bool pin_is_shape(const Pin *pin);
