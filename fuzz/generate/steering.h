// Chooses the programs of an endless campaign by what has brought new bugs for each second of a
// driver's time.
#pragma once

#include "fuzz/generate/suspicion.h"

// What one driver has made of the programs so far.
typedef struct Experience Experience;

// `lacking` are the optional features that the driver does not have.
Experience *experience_create(FeatureSet lacking, Arena *arena);
// Notes that a bug of this built-in function is known already.
void experience_note_known(Experience *experience, const char *builtin);

typedef struct {
  double seconds;
  bool has_failed;
  // Equal for failures that may be of one bug; 0 for one that has only repeated a known failure.
  uint64_t signature;
} Lesson;

// `traits` is NULL for the build of the program as a whole.
void experience_add(Experience *experience, KernelSize size, const Traits *traits, Lesson lesson);

// A mix for the drivers that will all get the program: at least one. It may reorder them.
Mix steering_choose(Experience **drivers, size_t count, uint64_t seed);
