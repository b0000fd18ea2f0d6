// The least that a host program must do to run cases: the peer of bench_campaign.
#pragma once

#include "oracles/support/model/case.h"
#include "oracles/support/model/source.h"

// Cases of one kernel and one local size.
typedef LIST(const Case *) BareBatch;

typedef struct {
  Source source;
  const char *options;
  LIST(BareBatch) batches;
} BareProgram;

// Builds each program, and gives as many cases as a worker takes at once one write, their launches,
// and one read. Nothing is checked. This runs in a child with an empty driver cache; after a crash,
// another takes over at the next program. Returns the seconds on the wall.
double bare_loop(const char *icd, const BareProgram *programs, size_t count, const char *cache);
