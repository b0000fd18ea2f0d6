// The one place that starts, watches and reaps subprocesses.
#pragma once

#include "oracles/base/arena.h"
#include "oracles/base/error.h"

typedef struct {
  const char *const *arguments; // Ends with NULL. The first is looked up in PATH.
  const char *input;            // Standard input; NULL for none.
  size_t input_size;
  double timeout_seconds; // 0 for none.
} Command;

typedef struct {
  char *output, *errors; // Standard output and standard error, each with a terminator.
  size_t output_size;
  int exit_status; // Meaningful when `signal` is 0.
  int signal;
  bool timed_out;
} CommandResult;

// Runs `command` to its end, from any thread. False only if it could not be started.
bool process_run(const Command *command, Arena *arena, CommandResult *result, Error *error);
