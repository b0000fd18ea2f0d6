// Reads what compilers and drivers print.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdbool.h>

// The line that best says what went wrong, without any file name and position before it; or "".
const char *log_complaint(const char *log, Arena *arena);
// The line of the source at which the first error is; 0 if it has none, as a linker's.
unsigned log_error_line(const char *log);
// `summary`, and after it the log's complaint if it has one.
const char *log_explain(const char *summary, const char *log, Arena *arena);
// Whether `text` holds one of `words`, which end with NULL, in either case.
bool log_mentions(const char *text, const char *const *words);
// Whether it ran out of memory, threads or files. Under `ulimit` or a job's limits, a sound driver
// has no better way out than to crash.
bool log_shows_starvation(const char *log);
// A message without what changes from one hit of a bug to the next: paths and numbers.
const char *log_normalise(const char *message, Arena *arena);
// How a process ended: "SIGSEGV", or "exit status 3".
const char *log_describe_end(int signal, int exit_status, Arena *arena);
// Whether the driver stopped at a check of its own, such as an assertion.
bool log_shows_failed_check(const char *log);
