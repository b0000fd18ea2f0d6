// What a launch may write with printf.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdbool.h>

// In a pattern, these stand for what the specification leaves open. A text that has one of these
// bytes, or a zero, has PATTERN_ANYTHING in its place.
#define PATTERN_DIGIT "\1"
#define PATTERN_NUMBER "\2"
#define PATTERN_ANYTHING "\3"

// A driver's buffer has 1 MiB in the full profile, and may drop what does not fit. Nothing says how
// much of it a call takes, so only a launch that prints far less is checked.
enum { PRINTOUT_MOST_CALLS = 1024, PRINTOUT_MOST_BYTES = 32 << 10 };

typedef struct {
  bool is_known; // False too for a kernel without printf.
  size_t calls;
  const char *const *patterns; // One for each work-item that prints.
  size_t count;
} Printout;

Printout printout_copy(Printout printout, Arena *arena);
// For one that is known.
bool printout_allows(const Printout *printout, const char *text);
// One line on how a text that is not allowed differs.
const char *printout_describe(const Printout *printout, const char *text, Arena *arena);
