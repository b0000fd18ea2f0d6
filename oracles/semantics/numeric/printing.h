// The text that one conversion of printf may give for one value, as a pattern of printout.h.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/value.h"

// `head` is the conversion up to its precision, such as "%+8.3". `letter` is its last character.
const char *printing_integer(const char *head, char letter, Value value, unsigned bits,
                             Arena *arena);
const char *printing_float(const char *head, char letter, Value value, Scalar scalar, Arena *arena);
const char *printing_string(const char *head, const char *text, Arena *arena);
