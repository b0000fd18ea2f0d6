// Which macros a driver's compiler predefines. No API tells, and a source that tests one takes
// another path there than in the oracle's clang.
#pragma once

#include "harness/execute/runner.h"

// The names that `source` depends on and that only a compiler may define.
Strings macros_reserved_in(const Source *source, Arena *arena);
// The value of each name under the build `options`, with NULL for one that is not defined. NULL if
// the compiler does not answer.
const char **macros_ask(Runner *runner, const Strings *names, const char *options, Arena *arena);
// The same, with what became of the question.
const char **macros_ask_observed(Runner *runner, const Strings *names, const char *options,
                                 Arena *arena, Observation *asked);
// The -U and -D options that give clang the same macro. `value` may be NULL.
const char *macros_as_options(const char *name, const char *value, Arena *arena);
