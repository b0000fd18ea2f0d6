// For a fuzzer that makes the candidates itself, and leaves the accounts and the corpus to a
// search. Candidates come and go as packing.h packs them.
#pragma once

#include "fuzz/search/coverage.h"

// Runs the candidate as it is, but for the pins. If it is defined, it is the search's next case.
bool search_adopt(Search *search, const uint8_t *packed, size_t size, Arena *arena,
                  SearchCase *result, Coverage *coverage);
const uint8_t *search_corpus_packed(const Search *search, size_t index, Arena *arena, size_t *size);
