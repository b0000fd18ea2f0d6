// Scalars as text, in both directions, without losing a bit.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/value.h"

// The scalar that OpenCL C calls `name`. With `width`, a vector's name will do too.
bool number_type(const char *name, Scalar *scalar, unsigned *width);

// Reads the whole of `word`. An integer is decimal and in its type's range, or is its bits in hex.
// A float is anything that strtod reads and that does not overflow, or "nan:" and its bits in hex.
bool number_parse(Scalar scalar, const char *word, uint64_t *bits);
bool number_parse_size(const char *word, size_t *size);

// Decimal, with the fewest digits that read back as the same bits. Any NaN is "nan" or "-nan".
char *number_decimal(Scalar scalar, uint64_t bits, Arena *arena);
// A hex float, or an integer's bits. number_parse() reads it back exactly, a NaN's payload too.
char *number_hex(Scalar scalar, uint64_t bits, Arena *arena);
// For messages: "3", "0.5 to 0.50000006", "any NaN", "anything".
char *number_describe(Scalar scalar, Value value, Arena *arena);
