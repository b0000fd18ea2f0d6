// A program's text, complete in itself: the oracle and every driver get the same bytes.
#pragma once

#include <stddef.h>

typedef struct {
  const char *path; // For messages.
  const char *text; // With its prelude and includes resolved, #line marks, and a terminator.
  size_t size;
} Source;

typedef struct {
  const char *file; // NULL where there is no position.
  unsigned line, column;
} Position;
