// Invents defined cases for one kernel, steered by the oracle.
//
// But for search_linger(), a search is a stream of cases that follows from its options alone: not
// from the clock, nor from how the stream is cut into batches, nor from whether it was stopped,
// saved and restored.
#pragma once

#include "fuzz/search/pin.h"
#include "oracles/machine/oracle.h"

// What these point to must outlive the search.
typedef struct {
  const Kernel *kernel;
  const Source *source; // For the constants in its text. May be NULL.
  // At least one. Every case is within the limits of one of them, and most suit them all.
  const Profile *const *profiles;
  size_t profile_count;
  uint64_t seed;
  uint64_t stream; // Searches with different streams are independent: one for each shard.
  // `step_budget` is an upper limit, and `sub_group_size` serves where there is no callback.
  OracleOptions oracle;
  // Cases to start from. Those for other kernels, or that do not fit, are ignored.
  const Case *const *seeds;
  size_t seed_count;
  const Pin *pins; // Those that name no parameter of the kernel are ignored.
  size_t pin_count;
  // For a kernel that gets few cases, as one of many: it has some tens with each local size, and
  // each kernel begins with another kind of shape.
  bool is_brief;
  bool blind; // Random inputs, with no feedback and no repair: the benchmark's baseline.
  struct ProblemLog *problems; // Hears of each undefined try. May be NULL.

  // Both may be NULL, and are called on the thread of search_next.
  void *context;
  // Only for a kernel that uses sub-groups: the target's answer for `range`, or 0 if it has none.
  unsigned (*sub_group_size)(void *context, const NDRange *range);
  bool (*should_stop)(void *context); // Asked before each attempt at a case.
} SearchOptions;

typedef struct {
  const Case *input;
  const Expectation *expectation; // Defined.
  uint64_t number;                // Its place in the stream, from 0.
  unsigned undefined, undecided;  // Tries that came to nothing since the case before it.
  bool is_novel;                  // It did something that no earlier case did.
  bool reaches_new_code;          // That includes a way of a branch, or it is a seed.
} SearchCase;

typedef enum {
  SEARCH_MORE,      // The batch has at least one case.
  SEARCH_STOPPED,   // should_stop said so. The batch may be empty, and the search can go on.
  SEARCH_EXHAUSTED, // No further case was found, or will be. The batch may be empty.
} SearchStatus;

// Cases with one local size.
typedef struct {
  SearchCase *cases;
  size_t count;
} SearchBatch;

typedef struct {
  uint64_t defined, undefined, undecided;
  uint64_t shapes; // Distinct NDRanges among the defined cases; an estimate past some thousands.
  uint64_t last_novel;                     // The number of the latest novel case.
  size_t branches_covered, branches_total; // Each way of each branch, in defined cases.
  const uint8_t *branches;                 // As Kernel.branches: bit 0 false, bit 1 true was taken.
  const bool *lines;                       // As Kernel.lines.
} SearchStatistics;

// For use on one thread at a time.
typedef struct Search Search;

// NULL if a pin does not suit the kernel.
Search *search_create(const SearchOptions *options, Error *error);
void search_free(Search *search);

// Finds up to `limit` cases, which live in `arena`. A batch ends early where the local size changes
// (every few cases at first, later every few hundred), or after about a second's work or 4 MB.
SearchStatus search_next(Search *search, size_t limit, Arena *arena, SearchBatch *batch);
// While this is set, the search keeps its local size, for as long as that gives cases.
void search_linger(Search *search, bool lingers);

// Valid until the next search_next.
SearchStatistics search_statistics(const Search *search);
// After SEARCH_EXHAUSTED: one line on why, with the source position of the commonest fault.
// `outcome` is OUTCOME_UNSUPPORTED for a construct that the oracle lacks.
const char *search_failure(const Search *search, Outcome *outcome);

// If work-items raced, or parted at a barrier, in all but the smallest shapes: one line that says
// so, with the source position. Otherwise NULL.
const char *search_limitation(const Search *search, Arena *arena);

// The cases that are kept for mutation: at most 64. Valid until the next search_next.
size_t search_corpus_size(const Search *search);
const Case *search_corpus_case(const Search *search, size_t index);
// Whether it is worth a file: it was a seed or the first to reach some code, or it is small.
bool search_corpus_is_notable(const Search *search, size_t index);

// The whole state, corpus included, as versioned bytes: usually about 100 kilobytes.
const void *search_save(const Search *search, Arena *arena, size_t *size);
// For a new search with the options of the saved one. On failure it stays as it was created.
bool search_restore(Search *search, const void *bytes, size_t size, Error *error);
