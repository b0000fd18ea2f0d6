// One program of a campaign: its source, what each target makes of it, and its kernels.
#pragma once

#include "harness/campaign/context.h"

// The program on one target.
typedef struct {
  Compilation compilation; // Its program is NULL if clang failed.
  bool is_posted, is_tried;
  bool sits_out;        // It was busy when the program was made, and does not get it.
  const char *obstacle; // Why the target cannot run its kernels, once tried; or NULL.
  Spending spending;
} TargetBuild;

typedef struct {
  Campaign *campaign;
  Arena arena;
  size_t index;
  Provided provided;
  uint64_t search_stream; // As SearchOptions.stream,
  const char *stream;     // and as KernelRecord.stream.
  bool is_split;          // Each shard runs a part of the same cases.
  bool is_copy;           // Another job answers for its builds.
  bool is_spoilt;         // Some of its work was cancelled, so its records must not be saved.
  TargetBuild *builds;    // For each target.
  KernelRecord record;    // Of the file as a whole.
  LIST(struct FuzzedKernel *) kernels;
  unsigned in_flight; // Batches.
} FuzzedProgram;

// Fills Campaign.sums, for an endless provider.
void fuzzed_programs_load_sums(Campaign *campaign);
// Reads the program and its record. `copy` is 0, or the number of a job's own copy.
FuzzedProgram *fuzzed_program_load(Campaign *campaign, size_t index, unsigned copy);
// The same for a provider that steers. Only the targets that `get_it` take part.
FuzzedProgram *fuzzed_program_steer(Campaign *campaign, size_t index, const bool *get_it);
// Whether there is nothing more to do for it: it was finished, or could not be read.
bool fuzzed_program_is_finished(const FuzzedProgram *program);
// Compiles it for each target's runner, and lists its kernels. False if it is of no interest.
bool fuzzed_program_compile(FuzzedProgram *program, Runner *const *runners);
// Records a target's build, and the finding that it hit, if any. `is_unconfirmed` if it failed
// once, but not in a fresh worker. Takes the lock.
void fuzzed_program_note_build(FuzzedProgram *program, size_t target, const Observation *built,
                               const char *finding, bool is_unconfirmed);
void fuzzed_program_mark_finished(FuzzedProgram *program);
void fuzzed_program_free(FuzzedProgram *program);
