// Notices the constructs that kernels fail with. One faulty built-in would otherwise give a finding
// for every tenth program that calls it, and the time would go to confirming those.
#pragma once

#include "fuzz/generate/generator.h"

// Zeroed, it has seen nothing.
typedef struct {
  struct {
    uint64_t kernels, failures;
  } all, with[CONSTRUCT_COUNT];
  Constructs blamed;
} Suspicion;

void suspicion_note(Suspicion *suspicion, const Constructs *used, bool has_failed);
// For a construct that has failed with nothing else beside it.
void suspicion_convict(Suspicion *suspicion, size_t construct);
// Whether one of them has failed so much more often than kernels do in general that it is to blame.
bool suspicion_blames(const Suspicion *suspicion, const Constructs *used);
