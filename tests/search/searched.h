// The fixture of the search's tests: compiles a kernel from text, and searches it on the oracle
// alone.
#pragma once

#include "fuzz/search/search.h"
#include "tests/support/fixture.h"

typedef struct {
  Fixture *fixture;
  Program *program;
  SearchOptions options; // For the first kernel of the text, with seed 1.
  Search *search;        // The latest, or NULL.
  SearchStatus status;
  LIST(SearchCase) cases; // All that have been taken.
} SearchedKernel;

SearchedKernel *searched_open(void **state, const char *text);
void searched_close(SearchedKernel *searched);
// Replaces the search by a new one with the present options, and forgets the cases.
void searched_restart(SearchedKernel *searched);
// Takes `count` more cases, or as many as there are.
void searched_take(SearchedKernel *searched, size_t count);
void searched_pin(SearchedKernel *searched, const char *text);

// The `index`th scalar of an argument that has one type of scalar.
uint64_t case_scalar(const Case *input, size_t argument, size_t index);
size_t case_scalar_count(const Case *input, size_t argument);

// Counts the cases for which `condition` holds. It may use `input`, `range` and `expectation`.
#define COUNT_CASES(searched, condition)                                                           \
  ({                                                                                               \
    size_t matches = 0;                                                                            \
    for (size_t at = 0; at < (searched)->cases.count; at++) {                                      \
      const Case *input = (searched)->cases.items[at].input;                                       \
      const Expectation *expectation = (searched)->cases.items[at].expectation;                    \
      const NDRange *range = &input->range;                                                        \
      (void)range, (void)expectation;                                                              \
      matches += (condition) != 0;                                                                 \
    }                                                                                              \
    matches;                                                                                       \
  })
