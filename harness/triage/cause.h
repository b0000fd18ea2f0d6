// Computes the cause: the words by which failures are merged into one finding. A finding's id is a
// hash of them, so they hold nothing that changes with the case, the run or the folder.
#pragma once

#include "harness/finding/trial.h"
#include "harness/triage/suspect.h"

// From the failure alone, before any rerun.
const char *cause_of_symptom(const Suspect *suspect, Position store, Arena *arena);
// Whether the switches that avoid it tell this symptom's bugs apart. If so,
// cause_with_workarounds() has the last word.
bool cause_depends_on_workarounds(const Suspect *suspect);
const char *cause_with_workarounds(const Suspect *suspect, const char *symptom, Trials trials,
                                   Arena *arena);
// The one cause, in every kernel, of the failures that need a division by zero; NULL for any other.
const char *cause_of_division(const Suspect *suspect);

const char *cause_id(const Target *target, FailureKind kind, const char *cause, Arena *arena);

// Whether `cause` says no more than which kernel failed, and how.
bool cause_is_only_the_kernel(const Suspect *suspect, const char *cause);
// A cause that holds across kernels, if `trials` show that a switch pinpoints it; or else `cause`.
const char *cause_if_pinpointed(const Suspect *suspect, const char *cause, Trials trials,
                                Arena *arena);
