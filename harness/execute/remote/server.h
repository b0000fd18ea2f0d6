// The far end of a --worker: answers requests on standard input and output until the first closes.
#pragma once

#include "oracles/support/base/arena.h"

// The line with which it begins.
const char *server_greeting(Arena *arena);
_Noreturn void server_run(void);
