// Our side of AFL++'s fork server protocol, and its coverage map.
//
// Nothing is forked. Drivers run in workers, so this one process can serve every input, and tell
// afl-fuzz that a run crashed without losing its workers and their built programs.
#pragma once

#include "fuzz/search/coverage.h"
#include "oracles/base/process.h"

typedef struct {
  uint8_t *map;
  size_t map_size;
  Process stand_in; // What afl-fuzz kills when a run takes too long.
  uint8_t *input;
} AflServer;

// Whether afl-fuzz, or another of AFL++'s tools, started this process as its target.
bool afl_server_is_wanted(void);
// Call it before any subprocess starts, and afl_server_greet() when ready for inputs.
bool afl_server_open(AflServer *server, Arena *arena, Error *error);
void afl_server_greet(const AflServer *server);
void afl_server_close(AflServer *server);

// Waits for the next input, which is in `path`, or in standard input if that is NULL.
// False when afl-fuzz has ended, or a signal came.
bool afl_server_next(AflServer *server, const char *path, size_t *size);
void afl_server_mark(AflServer *server, uint32_t salt, Feature feature);
void afl_server_answer(bool crashed);
