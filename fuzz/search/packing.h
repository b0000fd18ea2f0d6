// A draft as bytes, for a saved search and for AFL++'s queue: the shape and the sizes under a
// checksum, and then the arguments' contents. Any contents make a draft, so a fuzzer that knows
// nothing of the format can change them.
#pragma once

#include "fuzz/search/draft.h"

size_t packing_size(const Draft *draft);
// Writes packing_size() bytes.
void packing_write(const Draft *draft, uint8_t *bytes);
// False unless the draft fits the kernel. Contents that are cut short end in zeros.
bool packing_read(const Space *space, const uint8_t *bytes, size_t size, Arena *arena,
                  Draft *draft);
