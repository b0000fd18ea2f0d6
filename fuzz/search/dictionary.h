// Lists the numbers that a kernel's source mentions, so that the search can try them as inputs.
// Code that the preprocessor drops counts too: a driver may define other macros than the oracle.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/model/source.h"

#include <stdint.h>

// One number, as an integer and as a float would take it.
typedef struct {
  uint64_t integer;
  double real;
} Constant;

// A constant, and those before and after its first mention, which often share an expression with
// it.
typedef struct {
  Constant constant, neighbours[2];
} Mention;

typedef struct {
  const Mention *mentions; // Of distinct constants; those that chance would not hit come first.
  size_t count;
  size_t rare_count;
} Dictionary;

// `source` may be NULL.
Dictionary dictionary_scan(const Source *source, Arena *arena);
