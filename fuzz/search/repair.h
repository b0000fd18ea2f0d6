// Makes a candidate defined, from what the oracle says is wrong with it.
#pragma once

#include "fuzz/search/probe.h"

// How much of the shape a repair may give up.
typedef enum {
  FREEDOM_SAME_BUILD, // The number of groups, but nothing for which a driver compiles again.
  FREEDOM_ANY_GROUP,
  FREEDOM_ONE_WORK_ITEM,
} Freedom;

// Runs the candidate, and changes it until it is defined or the effort is spent. Either way the
// probe holds the run of the candidate as it is left. Buffers grow to `room` bytes before anything
// else is changed instead; 0 is a size that keeps cases quick.
bool repair(Probe *probe, Candidate *candidate, Freedom freedom, size_t room, Random *random);
