// Outputs and failures in words, for messages and reports.
#pragma once

#include "harness/execute/runner.h"

// "out[3]"; in a vector "out[3].s2"; in a struct, or between elements, "out[3], byte 8"; and in an
// image "out(3, 1).g". Of `place`, only the offset and the scalar count.
char *describe_element(const Signature *signature, const Case *input, size_t argument,
                       const Mismatch *place, Arena *arena);
// "out[3] is 5 where 4 is expected", and how many of them there are.
char *describe_mismatch(const Signature *signature, const Case *input, size_t argument,
                        const Mismatch *first, size_t count, Arena *arena);
// "KIND: what happened". `signature` and `input` may be NULL for a failure of the build.
char *describe_failure(const Observation *failure, const Signature *signature, const Case *input,
                       Arena *arena);
// Its result and detail.
Trial describe_trial(const Observation *observation, const Signature *signature, const Case *input,
                     Arena *arena);
// Fills what a finding says of its failure: the summary, the log, and the wrong values.
// Its `input` must be set.
void describe_finding(const Observation *failure, const Signature *signature, Arena *arena,
                      Finding *finding);
