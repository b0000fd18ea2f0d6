// Picks the telling line out of a log. Drivers agree on no format, but most are built on clang and
// LLVM, and print what those print.
#include "harness/execute/log.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 300 };

static const char *line_at(const char *start, Arena *arena) {
  size_t length = strcspn(start, "\r\n");
  return arena_string(arena, start, length < LONGEST_LINE ? length : LONGEST_LINE);
}

static const char *line_with(const char *log, const char *word, Arena *arena) {
  const char *found = strcasestr(log, word), *start = found;
  if (!found)
    return NULL;
  while (start > log && start[-1] != '\n')
    start--;
  // A C++ assertion comes after its function's whole signature, which could leave it no room.
  return line_at(found - start > LONGEST_LINE / 2 ? found : start + strspn(start, " \t"), arena);
}

// What follows the first ":LINE:COLUMN:" and the severity.
static const char *without_position(const char *line) {
  for (const char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
    const char *end = colon + strspn(colon, ":0123456789");
    if (end - colon >= 4 && end[-1] == ':' && *end == ' ') {
      line = end + 1;
      break;
    }
  }
  return strncmp(line, "error: ", 7) ? line : line + 7;
}

const char *log_complaint(const char *log, Arena *arena) {
  // Oclgrind gives the reason on the line after its heading.
  const char *heading = strstr(log, "FATAL ERROR ("), *reason = heading ? strchr(heading, '\n') : 0;
  if (reason)
    return line_at(reason + 1, arena);
  static const char *const signs[] = {
      "Assertion", "panicked at", "UNREACHABLE", "error:", "error", "cannot", "fail"};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    const char *line = line_with(log, signs[i], arena);
    if (line)
      return without_position(line);
  }
  return line_at(log + strspn(log, " \t\r\n"), arena);
}

unsigned log_error_line(const char *log) {
  const char *start = strstr(log, "error:");
  while (start && start > log && start[-1] != '\n')
    start--;
  for (; start && *start && *start != '\n'; start++) {
    size_t digits = *start == ':' ? strspn(start + 1, "0123456789") : 0;
    if (digits && start[digits + 1] == ':' && isdigit((unsigned char)start[digits + 2]))
      return (unsigned)strtoul(start + 1, NULL, 10);
  }
  return 0;
}

const char *log_explain(const char *summary, const char *log, Arena *arena) {
  const char *complaint = log_complaint(log, arena);
  return *complaint ? arena_printf(arena, "%s: %s", summary, complaint) : summary;
}

bool log_mentions(const char *text, const char *const *words) {
  for (; *words; words++)
    if (strcasestr(text, *words))
      return true;
  return false;
}

bool log_shows_failed_check(const char *log) {
  static const char *const signs[] = {"assertion",  "panicked at", "unreachable",
                                      "llvm error", "fatal error", NULL};
  return log_mentions(log, signs);
}

bool log_shows_starvation(const char *log) {
  static const char *const signs[] = {"bad_alloc",
                                      "out of memory",
                                      "cannot allocate memory",
                                      "resource temporarily unavailable",
                                      "too many open files",
                                      NULL};
  return log_mentions(log, signs);
}

const char *log_normalise(const char *message, Arena *arena) {
  char *normal = arena_alloc(arena, strlen(message) + 1), *out = normal;
  for (const char *in = message; *in;) {
    unsigned char before = in == message ? ' ' : (unsigned char)in[-1];
    if (*in == '/' && strchr(" '\"(", before) && isalnum((unsigned char)in[1])) {
      in += strcspn(in, " :'\")");
      *out++ = '#';
    } else if (isdigit((unsigned char)*in) && !isalpha(before) && before != '_') {
      in += strspn(in, "0123456789abcdefABCDEFx");
      *out++ = '#';
    } else {
      *out++ = *in++;
    }
  }
  return normal;
}

const char *log_describe_end(int signal, int exit_status, Arena *arena) {
  if (!signal)
    return arena_printf(arena, "exit status %d", exit_status);
  const char *name = sigabbrev_np(signal);
  return name ? arena_printf(arena, "SIG%s", name) : arena_printf(arena, "signal %d", signal);
}
