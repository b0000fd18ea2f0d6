// Reads the bugs that --known names, and finds out which of them are fixed.
#pragma once

#include "harness/triage/bugs.h"

// Adds the bugs of an earlier OUT, or a file with a bug's key or a finding's id on each line.
bool baseline_read(const char *path, Arena *arena, Baseline *baseline, Error *error);
// Adds what the last command on `out` took for known or fixed, for a reader that has no --known.
void baseline_recall(const char *out, Arena *arena, Baseline *baseline);

// Runs each bug's saved examples on those of `targets` that are of its driver's family. A bug is
// fixed if there are such, and each passes. `cancel` ends the work.
void baseline_find_fixed(Baseline *baseline, const Target *const *targets, size_t count,
                         const atomic_bool *cancel);

bool baseline_has_finding(const Baseline *baseline, const char *id);
