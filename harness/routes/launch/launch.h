// What the routes of the launch share.
#pragma once

#include "harness/routes/memory/transfer.h"

// One set of a case's arguments, on the device.
typedef struct {
  Transfer **transfers; // For each argument; NULL unless it has memory of its own.
  Term *values;         // For each: its memory object, SVM pointer or sampler; or NOTHING.
} ArgumentCopy;

typedef struct {
  Term is_normalised, addressing, filter;
} SamplerTerms;

SamplerTerms launch_sampler_terms(uint32_t flags);

// Each call makes and loads a new set, by the itinerary's route for memory.
ArgumentCopy launch_load(Plan *plan);
Term launch_create_kernel(Plan *plan);
// Sets every argument, or with `only_memory` those that are memory.
void launch_set_arguments(Plan *plan, Term kernel, ArgumentCopy copy, bool only_memory);
// Sets the arguments to the memory of `decoy` and to other values than the case's. A kernel must
// not be launched so.
void launch_spoil_arguments(Plan *plan, Term kernel, ArgumentCopy decoy);
// The terms of the case's range: dimensions, offset, global size and local size.
void launch_range(Plan *plan, Term range[4]);
void launch_enqueue(Plan *plan, Term kernel);
// The results of this set are the ones that are judged.
void launch_fetch(Plan *plan, ArgumentCopy copy);
// Refuses a kernel whose second launch would see the first's variables.
void launch_expect_repeats(Plan *plan);

// Loads, launches and fetches.
void launch_once(Plan *plan);
