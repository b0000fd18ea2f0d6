// Errors go up as values with a message. Only the command line prints them.
#pragma once

#include <stdbool.h>

typedef struct {
  char message[1024];
} Error;

// Sets the message, which may quote the previous one, and returns false: `return error_set(...)`.
// As a macro, it lets compilers and the analyser see that it does.
#define error_set(...) (error_format(__VA_ARGS__), error_false())
void error_format(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
static inline bool error_false(void) {
  return false;
}
