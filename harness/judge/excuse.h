// Decides whether a correct driver might have failed as this one did. An excuse must be shown to
// apply to this very source or case: an error code or a word in a message is never enough.
#pragma once

#include "harness/judge/judge.h"

// `rejection` is of a source that clang accepts. Gives it back as it is, or as a skip that says
// why.
Observation excuse_rejection(Runner *runner, const Compilation *compilation, Observation rejection,
                             Arena *arena);

// Turns each failure among the launches' observations that has an excuse into a skip that says why.
void excuse_launches(Runner *runner, const Workload *workload, const Launch *launches, size_t count,
                     Arena *arena, Observation *observations);

// Whether the failure's summary has an error by which a driver says that the machine or the device
// is unable to work, whatever the program.
bool excuse_blames_machine(const Observation *failure);
// The excuse for that if this process has a limit on its memory, or NULL.
const char *excuse_memory_limit(void);
Observation excuse_apply(Observation failure, const char *excuse, Arena *arena);
