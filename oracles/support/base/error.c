// Sets an error's message. It formats into a copy, so that the new message may quote the old one.
#include "oracles/support/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, const char *format, ...) {
  Error next;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.message, sizeof next.message, format, arguments);
  va_end(arguments);
  *error = next;
}
