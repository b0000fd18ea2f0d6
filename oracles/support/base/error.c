// Formats into a copy, so that a caller can wrap the message that is already there.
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
