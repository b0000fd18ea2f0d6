// A candidate as bytes, for a saved search and for AFL++'s queue: the shape and the sizes under a
// checksum, and then the arguments' contents. Any contents make a candidate, so a fuzzer that knows
// nothing of the format can change them.
#pragma once

#include "fuzz/search/candidate.h"

size_t packing_size(const Candidate *candidate);
// Writes packing_size() bytes.
void packing_write(const Candidate *candidate, uint8_t *bytes);
// False unless the candidate fits the kernel. Contents that are cut short end in zeros.
bool packing_read(const Space *space, const uint8_t *bytes, size_t size, Arena *arena,
                  Candidate *candidate);
