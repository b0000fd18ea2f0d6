// Says whose fault an undefined candidate is: the kernel's, or that of the search's guesses.
#pragma once

#include "fuzz/search/candidate.h"
#include "fuzz/search/problems.h"

// What the candidate has that may explain the fault, and that the kernel's host need never give it.
// Otherwise NULL.
const char *cause_find_invention(const Candidate *candidate, const Fault *fault);
// For a fault with no such invention.
ProblemCause cause_classify(const Candidate *candidate, const Fault *fault);
