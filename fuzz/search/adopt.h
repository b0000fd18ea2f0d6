// Lets another fuzzer, such as AFL++, make the candidates, while a search checks them and keeps the
// statistics and the corpus. Candidates are passed as the bytes of packing.h.
#pragma once

#include "fuzz/search/coverage.h"

// Runs the candidate as it is, but for the pins. If it is defined, it is the search's next case.
bool search_adopt(Search *search, const uint8_t *packed, size_t size, Arena *arena,
                  SearchCase *result, Coverage *coverage);
const uint8_t *search_corpus_packed(const Search *search, size_t index, Arena *arena, size_t *size);
