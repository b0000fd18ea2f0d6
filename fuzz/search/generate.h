// Makes a candidate's arguments from nothing. The values depend on what the kernel does with each
// argument: one that serves as a size gets other values than one that is data.
#pragma once

#include "fuzz/search/candidate.h"

// Modest values are those that a host program would pass. They are the first guess, and what repair
// falls back on.
typedef enum { VALUES_MODEST, VALUES_ANY } ValueMode;

Candidate generate_candidate(const Space *space, const NDRange *range, ValueMode mode,
                             Random *random, Arena *arena);
// The first guess at the bytes of a buffer or local argument.
size_t generate_size(const Candidate *candidate, size_t argument);
// New contents for one argument, at its present size.
void generate_contents(Candidate *candidate, size_t argument, ValueMode mode, Random *random);
uint64_t generate_scalar(const Candidate *candidate, size_t argument, Scalar scalar, ValueMode mode,
                         Random *random);
void generate_image(Candidate *candidate, size_t argument, ValueMode mode, Random *random);

// Whether the argument decides where the kernel reads and writes, or for how long it runs.
bool parameter_is_structural(const Parameter *parameter);
// Moves a candidate to another range. Sizes that were tied to the old range follow, as do the
// buffers.
void generate_for_range(Candidate *candidate, const NDRange *range, Random *random);
