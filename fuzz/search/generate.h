// Arguments from nothing, by what the kernel does with each: a size gets other values than data.
#pragma once

#include "fuzz/search/draft.h"

// Modest values are those that a host program would pass: a first guess, and the cure for a fault.
typedef enum { TEMPER_MODEST, TEMPER_ANY } Temper;

Draft generate_draft(const Space *space, const NDRange *range, Temper temper, Random *random,
                     Arena *arena);
// The first guess at the bytes of a buffer or local argument.
size_t generate_size(const Draft *draft, size_t argument);
// New contents for one argument, at its present size.
void generate_contents(Draft *draft, size_t argument, Temper temper, Random *random);
uint64_t generate_scalar(const Draft *draft, size_t argument, Scalar scalar, Temper temper,
                         Random *random);
void generate_image(Draft *draft, size_t argument, Temper temper, Random *random);

// Whether the argument decides where the kernel reads and writes, or for how long it runs.
bool parameter_is_structural(const Parameter *parameter);
// Moves a draft to another range. Sizes that were tied to the old range follow, as do the buffers.
void generate_for_range(Draft *draft, const NDRange *range, Random *random);
