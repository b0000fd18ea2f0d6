// What the hits of one bug have in common, in words. A finding's id is a hash of those words, so
// they hold nothing that changes with the case, the run or the folder.
#pragma once

#include "harness/triage/triage.h"

// From the failure alone, before any rerun.
const char *cause_of_symptom(const Suspect *suspect, const Observation *failure, Position store,
                             Arena *arena);
// Whether cures tell this symptom's bugs apart. If so, cause_with_cures() has the last word.
bool cause_depends_on_cures(const Suspect *suspect, const Observation *failure);
const char *cause_with_cures(const Suspect *suspect, const char *symptom, const Trial *cures,
                             size_t cure_count, Arena *arena);
// After `x / 0`, some drivers assume that it did not happen. That has one cause in every kernel.
// NULL unless this failure may be of that kind.
const char *cause_of_division(const Suspect *suspect, const Observation *failure);

const char *cause_id(const Target *target, FindingKind kind, const char *cause, Arena *arena);
