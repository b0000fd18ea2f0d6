// Outputs and failures in words, for messages and reports.
#pragma once

#include "harness/judge/attempt.h"

// "out[3]"; in a vector "out[3].s2"; in a struct, or between elements, "out[3], byte 8"; and in an
// image "out(3, 1).g". Of `place`, only the offset and the scalar count.
char *describe_element(const Signature *signature, const Case *input, size_t argument,
                       const Mismatch *place, Arena *arena);
// "out[3] is 5 where 4 is expected", and how many of them there are.
char *describe_mismatch(const Signature *signature, const Case *input, size_t argument,
                        const Mismatch *first, size_t count, Arena *arena);
// One line on a skip, or on a failure as "KIND: what happened".
char *describe_observation(const PreparedTest *test, const Observation *seen, Arena *arena);
// The same for a failure, without its kind.
const char *describe_failure(const PreparedTest *test, const Observation *failure, Arena *arena);
