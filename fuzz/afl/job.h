// What the custom mutator must know of a campaign, and the format of AFL++'s inputs.
#pragma once

#include "fuzz/search/candidate.h"

// Names the job's file for the mutator.
#define AFL_JOB_VARIABLE "CLVERDICT_AFL_JOB"

typedef struct {
  size_t program; // Its index in the campaign's supply.
  Source source;
  const char *name;
  const char *options;
  Profile profile;
} AflKernel;

typedef struct {
  LIST(AflKernel) kernels;
  LIST(Pin) pins;
  bool benign_races;
} AflJob;

// The file passes between two parts of one build, and no other reads it.
bool afl_job_write(const char *path, const AflJob *job, Error *error);
bool afl_job_read(const char *path, Arena *arena, AflJob *job, Error *error);

// An input is the key of its kernel, and then a packed candidate. Anything else is an input that
// does nothing.
typedef uint32_t AflKey;
AflKey afl_key(const Source *source, const char *kernel);
// 0 for an input that is too short.
AflKey afl_input_key(const uint8_t *bytes, size_t size);
uint8_t *afl_input_join(AflKey key, const uint8_t *packed, size_t packed_size, Arena *arena);

// The constants of the sources, in the syntax of `afl-fuzz -x`.
char *afl_dictionary(const AflJob *job, Arena *arena);
