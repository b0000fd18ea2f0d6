// A slice is a run of batches that another thread makes ahead of its turn, on a machine of its own.
#pragma once

#include "oracles/machine/machine.h"

// A zeroed Slice is ready, and keeps its memory from one use to the next.
typedef struct {
  Machine machine;
  Study study;
  Expectation expectation;
  Arena arena, kept;    // For this use, and for all.
  size_t *spans;        // For each object: how much of it the last use accessed. NULL at first.
  Cursor start, end;    // Of the launch, before and after it.
  LIST(uint64_t) spent; // The slice's own steps, after each of its batches.
  bool is_complete;     // Otherwise it met something that only the launch's own machine may handle.
} Slice;

// Whether the rest of the attempt may be made of slices.
bool slices_suit(const Machine *machine);

// A copy of the machine's settings and lessons, in `arena`, which stays as it is while slices
// merge.
const Machine *slices_pattern(const Machine *machine, Arena *arena);

// Readies the slice for the next `groups` of the cursor, which it moves past them.
void slice_begin(Slice *slice, const Machine *pattern, Cursor *cursor, size_t groups, size_t bytes);
void slice_run(Slice *slice, const Machine *pattern);
void slice_free(Slice *slice);
// Any thread may call it, between slice_begin and the end of slice_run.
void slice_cancel(Slice *slice);

// Leaves the machine just as if it had run the slice itself. False, with nothing changed, if it
// would have met a fault, a lesson or the end of a budget, or if that is not sure.
bool slice_merge(Machine *machine, const Slice *slice);

// The bytes that a slice's windows needed, and how many lie among those of the machine's groups.
typedef struct {
  size_t bytes, overlap;
} Footprint;
Footprint slice_footprint(const Machine *machine, const Slice *slice);
