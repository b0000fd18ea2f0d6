// Runs the probes of one function on one target.
#pragma once

#include "harness/commands/conform/suite.h"

#include <pthread.h>

typedef struct {
  const Suite *suite;
  Function *function;
  size_t target;
  Runner *runner;
  pthread_mutex_t *intake_mutex; // The target's.
  double deepen_until;           // Further rounds run until this time of process_clock().
  uint64_t *rounds; // For each of the function's probes, raised to the rounds that it ran here.
} Examination;

// Fills the function's scores for the target. False if clang or the disk failed.
bool examine_function(const Examination *examination, Error *error);
