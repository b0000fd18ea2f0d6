// A provider is where a campaign's programs come from. To add a source of programs, fill one in.
#pragma once

#include "fuzz/search/corpus.h"

// One program, which lives in the arena that it was loaded into.
typedef struct {
  const char *file; // Its name in the summary.
  Source source;
  const char *options;         // Build options besides the target's, or NULL.
  const char *options_for_310; // In their place on a device with OpenCL C 3.1, or NULL.
  Seeds seeds;                 // Cases to start from.
  bool is_absent;      // With a failure to load: this index has no program, which is no fault.
  bool is_derived;     // We wrote it, so its undefined cases tell the user nothing.
  const void *details; // The provider's own.
} Provided;

// What a kernel, or a program's build, has cost one target and brought.
typedef struct {
  double running, confirming; // Seconds.
  bool has_finding;
  uint64_t signature; // As in IntakeNotes, if that finding is new; or else 0.
} Spending;

typedef struct {
  void *context;
  size_t count; // SIZE_MAX for no end.
  // With 0, the campaign comes back to each program for as long as it has time. Otherwise a program
  // gets this many cases a kernel, unless --cases says otherwise, and only its totals are kept.
  // Of an endless provider, only the first programs' totals are kept one by one.
  uint64_t cases_each;
  // The same index always gives the same program. Called on several threads. On failure it still
  // sets `file`, which is then listed as invalid.
  bool (*load)(void *context, size_t index, Arena *arena, Provided *provided, Error *error);
  // Whether to fuzz this kernel; or NULL, for all. Called on several threads.
  bool (*wants)(void *context, const Provided *provided, const char *kernel);

  // For an endless provider that steers by results; or NULL. Both are called on several threads.
  // `steer` stands in for `load`, and makes a program for the targets that `get_it`.
  void (*steer)(void *context, size_t index, const bool *get_it, Arena *arena, Provided *provided);
  // `kernel` is NULL for the build.
  void (*learn)(void *context, const Provided *provided, const char *kernel, size_t target,
                const Spending *spending);
} Provider;
