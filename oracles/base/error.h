// Errors go up as values with a message. Only the command line prints them.
#pragma once

#include <stdbool.h>

typedef struct {
  char message[1024];
} Error;

// Sets the message, which may quote the previous one, and returns false: `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
