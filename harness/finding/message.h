// What a crash or an error says of its cause, in words that another input and another build of the
// driver would give too.
#pragma once

#include "harness/finding/finding.h"

typedef struct {
  // The assertion or the complaint, or else the top named frames; with no address, offset, path,
  // number or name that belongs to the input. "" if there is none.
  const char *text;
  bool is_telling;   // It names one fault. "Segmentation violation" does not.
  bool is_in_kernel; // A crash of the compiled kernel, and so a sign of wrong code.
  const char *pass;  // The compiler's pass that was running, where the driver says so; or "".
} Message;

Message message_of(const Finding *finding, Arena *arena);

// A finding's log is what the driver printed, and then the frames of a crash, one a line.
const char *message_backtrace(const Finding *finding);
// The plain name of the first mangled one, which is how a linker names a built-in that it lacks; or
// NULL.
const char *message_mangled_function(const char *log, Arena *arena);
