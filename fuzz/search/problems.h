// A kernel's problems: the kinds of undefined behaviour that its search has met, line by line, each
// with a case that shows it. Noting them has no effect on the search.
#pragma once

#include "fuzz/search/search.h"

// What it takes to meet a problem, from the likeliest to be the kernel's own fault to the least.
typedef enum {
  CAUSE_KERNEL,   // Only that the line runs, on several work-items for a race.
  CAUSE_LAUNCH,   // A launch that a host might well make.
  CAUSE_VALUES,   // Values of arguments that the kernel may not be meant for.
  CAUSE_INVENTED, // Something of the search's own, such as a short buffer.
  CAUSE_COUNT,
} ProblemCause;
const char *problem_cause_name(ProblemCause cause);

enum { MOST_PROBLEMS = 16 }; // Of one kernel. The least likely make room.

typedef struct {
  char kind[48], file[256]; // These and the line say which problem it is.
  unsigned line;
  uint64_t cases;
  // The rest is of its best case: one with the likeliest cause, and a small one among those.
  ProblemCause cause;
  uint64_t weight; // Its bytes and work-items.
  char message[400];
  char example[400]; // Its path inside OUT.
} Problem;

typedef struct {
  Problem items[MOST_PROBLEMS];
  size_t count;
} Problems;

// Zeroed, it is empty.
typedef struct ProblemLog {
  Problems problems;
  struct {
    Case *input; // NULL once it is saved.
    Arena arena;
  } examples[MOST_PROBLEMS];
} ProblemLog;

// `invention` says what the search invented, or is NULL.
void problem_log_note(ProblemLog *log, const Case *input, const Fault *fault, ProblemCause cause,
                      const char *invention);
// Writes the new examples to OUT/problems/FILE/KERNEL-HASH/, and sets their paths.
bool problem_log_save(ProblemLog *log, const char *out, const SearchOptions *options,
                      const char *build_options, Error *error);
void problem_log_free(ProblemLog *log);
