// What the results of one function, for one family of types, showed on one target.
#pragma once

#include "harness/commands/conform/probe.h"
#include "harness/execute/runner.h"

// The rows of the matrix go by a function's gentype. A check of the host API has one row.
typedef enum {
  FAMILY_INTEGER,
  FAMILY_HALF,
  FAMILY_FLOAT,
  FAMILY_DOUBLE,
  FAMILY_API,
  FAMILY_COUNT
} Family;

// The ways to be wrong. Each has its own example and finding, so that one does not hide another.
typedef enum {
  MISS_ACCURACY,  // A finite result with too large an error.
  MISS_VALUE,     // An exact result, an infinity or a NaN.
  MISS_ZERO_SIGN, // The right zero but for its sign.
  MISS_COUNT
} Miss;

// One scalar of one result.
typedef struct {
  const Probe *probe; // NULL if there is no example.
  uint64_t round;
  size_t item;
  unsigned output; // As builtin_evaluate counts them.
  Value expected;
  uint64_t actual;
  double error, allowed; // In ULPs; both 0 where the result has no bound in ULPs.
} Example;

typedef struct {
  uint64_t count, cases; // Wrong scalars, and the rounds of probes that had any.
  Example example;       // The worst.
  const char *finding;   // An id, or NULL.
} Misses;

typedef struct {
  uint64_t elements[SHARPNESS_COUNT];
  uint64_t cases, skipped; // A case is one round of one probe.
  uint64_t built;          // Probes that a compile-only target built.
  bool is_partial;         // A probe that the device should have did not run.
  Example worst;           // The largest error, in proportion to the allowed one.
  Misses misses[MISS_COUNT];
  // Probes that did not build or did not run to their end, and the first of those.
  unsigned breakdowns;
  const char *breakdown, *breakdown_finding;
  const char *skip_reason; // Why the latest probe that did not run did not.
} Score;

Family family_of(const Probe *probe);
const char *family_name(Family family);
const char *miss_name(Miss miss);

// Judges one probe's part of a launch. Only a probe of SYNTAX_STATEMENT needs an expectation.
void score_add(Score *score, const ProbeKernel *kernel, size_t probe, const FloatMode *mode,
               uint64_t round, const Launch *launch, const Actual *actuals);
bool score_failed(const Score *score);

// Whether its error is the larger in proportion, or `known` is no example.
bool example_is_worse(const Example *example, const Example *known);
// The operands that the example's result depends on, such as "(0x1.8p+1, 3)".
char *example_operands(const Example *example, Arena *arena);
// Such as "pow(float4, float4) lane 2 at (0x0p+0, -inf) gives 0x0p+0; allowed: inf".
char *example_text(const Example *example, Arena *arena);
