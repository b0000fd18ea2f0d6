// A program's text, complete in itself: the oracle and every driver get the same bytes.
#pragma once

#include "oracles/support/base/limit.h"

#include <string.h>

typedef struct {
  const char *path; // For messages.
  const char *text; // With its prelude and includes resolved, #line marks, and a terminator.
  size_t size;
  Limits limits;
} Source;

// With the usual limits.
static inline Source source_of(const char *path, const char *text) {
  return (Source){.path = path, .text = text, .size = strlen(text)};
}

typedef struct {
  const char *file; // NULL where there is no position.
  unsigned line, column;
} Position;
