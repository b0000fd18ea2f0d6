// Mends a launch that is undefined in a way that has one obvious mend, so that the rest of it, and
// the driver, can still be checked. It also words the advice for every kind of fault.
#pragma once

#include "harness/judge/attempt.h"

typedef unsigned Repairs; // A bit for each Repair.

// Changes the test's source or its rules. Every line keeps its number.
void repairs_apply(Repairs repairs, TestCase *test, Arena *arena);
// Such as "every barrier fences all memory"; "" for none.
const char *repairs_describe(Repairs repairs, Arena *arena);
// What the kernel's author most likely has to do.
const char *repair_advice(const Fault *fault);
// The repair of the fault, if it has one that can be made in this source.
Repairs repairs_for(const Fault *fault, const Source *source);
