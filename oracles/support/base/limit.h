// The limits on what users give us. They travel with a source, and so reach its kernels, its cases
// and its findings. The command line and finding.json derive their names from the table.
#pragma once

#include "oracles/support/base/error.h"

#include <stdint.h>

// constant, name, usual value and its unit, the most that may be asked for, what it bounds
#define LIMITS(X)                                                                                  \
  X(SOURCE, "source-bytes", 16, M, 1ULL << 30, "the size of a source, with its includes")          \
  X(FILE, "file-bytes", 128, M, 1ULL << 40, "the size of a case.json, .sim or .program_test file") \
  X(BUFFERS, "buffer-bytes", 1, G, 1ULL << 40, "the bytes in all the arguments of a case")         \
  X(WORK_ITEMS, "work-items", 256, M, 1ULL << 62, "the work-items of a case")                      \
  X(NESTING, "nesting", 256, , 2048, "the depth of includes, brackets and calls")                  \
  X(INSTRUCTIONS, "instructions", 2, M, 1ULL << 28, "the size of a kernel after inlining")         \
  X(STEPS, "steps", 500000000, , 1ULL << 62, "the instructions that the oracle runs for a case")   \
  X(MEMORY, "memory", 1, G, 1ULL << 40, "the bytes for compiling a source, or checking a case")    \
  X(COMPILE_TIME, "compile-time", 60, , 1ULL << 20, "the seconds for compiling a source")

typedef enum {
#define X(constant, ...) LIMIT_##constant,
  LIMITS(X)
#undef X
      LIMIT_COUNT
} Limit;

// A zero stands for the usual value, and so does a NULL `const Limits *`.
typedef struct {
  uint64_t chosen[LIMIT_COUNT];
} Limits;

const char *limit_name(Limit limit); // The flag is --max-NAME.
uint64_t limit_of(const Limits *limits, Limit limit);
// Both take a whole number above 0, with K, M or G for powers of 1024.
bool limit_parse_size(const char *text, uint64_t most, uint64_t *size);
bool limit_choose(Limits *limits, Limit limit, const char *text, Error *error);

// As error_set, and then adds the limit's value and the flag that raises it.
#define limit_refuse(error, limits, limit, ...)                                                    \
  (error_format(error, __VA_ARGS__), limit_explain(error, limits, limit), error_false())
void limit_explain(Error *error, const Limits *limits, Limit limit);
