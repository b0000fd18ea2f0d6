// The value of one arg_in or arg_out line of a piglit test.
#pragma once

#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/expected.h"

// Reads `line`, which it cuts up. Every buffer comes out as global; NULL ones have no bytes, but do
// have their size. `expected` gets the index and the tolerance too.
bool piglit_argument_parse(char *line, ContentsTotal *total, Arena *arena, Argument *argument,
                           Expected *expected, Error *error);
// An integer in C's notation, which wraps as it does in piglit.
bool piglit_integer(const char *word, uint64_t *number);
bool piglit_boolean(const char *word, bool *value, Error *error);
