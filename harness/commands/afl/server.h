// Our side of AFL++'s fork server protocol, and its coverage map.
//
// Nothing is forked. Drivers run in workers, so this one process can serve every input, and tell
// afl-fuzz that a run crashed without losing its workers and their built programs.
#pragma once

#include "fuzz/search/coverage.h"
#include "oracles/support/base/process.h"

#include <stdatomic.h>

typedef struct {
  uint8_t *map;
  size_t map_size;
  bool is_shared;   // An instrumented driver writes to the map too.
  Process stand_in; // What afl-fuzz kills when a run takes too long.
  pid_t fuzzer;
  uint8_t *input;
} AflServer;

// Whether afl-fuzz, or another of AFL++'s tools, started this process as its target.
bool afl_server_is_wanted(void);
// AFL++ 5 has the kernel kill its target as soon as afl-fuzz ends, which would lose what the
// campaign has yet to save. This makes it a request to stop. Only the main thread can do so.
void afl_server_outlive_fuzzer(void);

// The entries that the user wants the map to have; 0 if that is not possible.
size_t afl_server_map_size(Error *error);

bool afl_server_open(AflServer *server, Arena *arena, Error *error);

void afl_server_ask_to_end(const AflServer *server);
void afl_server_close(AflServer *server);

// Waits for the next input, and reads it from standard input. False once afl-fuzz has ended or
// `stop` is set.
bool afl_server_next(AflServer *server, const atomic_bool *stop, size_t *size);
// Sets `is_shared` if the map has an entry. So it must come before this run's first mark.
void afl_server_look_for_driver(AflServer *server);
void afl_server_mark(AflServer *server, uint32_t salt, Feature feature);
void afl_server_answer(bool crashed);
