// C-Vise, or spirv-reduce for a module, as a source of proposals. Its test script only passes each
// file to us and waits for the answer, so that a check costs what it does in the built-in pass: no
// new process loads a driver.
#pragma once

#include "oracles/support/model/source.h"

typedef struct {
  void *context;
  bool (*is_interesting)(void *context, const char *bytes, size_t size);
  bool (*should_stop)(void *context);
  // C-Vise tries every token too, and not only the macros, types and functions that edits.h cannot
  // simplify. That takes many times as long, and seldom gains.
  bool is_thorough;
} CviseClient;

// Runs until the tool ends or the client stops it. False if it is not installed, or fails.
bool cvise_run(const Source *source, const CviseClient *client, Error *error);
