// Advice never changes a verdict, so a guess from the message's words is enough.
#include "oracles/support/formats/advice.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool begins_kernel(const char *at) {
  if (strncmp(at, "kernel", 6) || !isspace((unsigned char)at[6]))
    return false;
  at += 6 + strspn(at + 6, " \t\n");
  return !strncmp(at, "void", 4) || !strncmp(at, "__attribute", 11);
}

typedef enum { KERNEL_NONE, KERNEL_PLAIN, KERNEL_WRAPPED } FirstKernel;

// A wrapped one stands in quotes, or in the brackets of a macro.
static FirstKernel first_kernel(const char *at) {
  int brackets = 0;
  bool in_quotes = false;
  for (; *at && !begins_kernel(at); at++) {
    if (!in_quotes && (*at == '#' || !strncmp(at, "//", 2)))
      at = strchr(at, '\n');
    else if (!in_quotes && !strncmp(at, "/*", 2))
      at = strstr(at, "*/");
    else if (at[0] == '\\' && at[1])
      at++;
    else if (*at == '"')
      in_quotes = !in_quotes;
    else if (!in_quotes)
      brackets += (*at == '(') - (*at == ')');
    if (!at)
      return KERNEL_NONE;
  }
  return !*at ? KERNEL_NONE : in_quotes || brackets > 0 ? KERNEL_WRAPPED : KERNEL_PLAIN;
}

const char *advice_add(const Source *source, const char *rejection, Arena *arena) {
  static const char define[] =
      "if the host program defines it, add --build-options -DNAME=VALUE or --prelude FILE";
  static const char *const fixes[][2] = {
      {"file not found", "put the file beside the source, or add --build-options -IFOLDER"},
      {"undeclared", define},
      {"unknown type name", define}};
  FirstKernel first = first_kernel(source->text);
  if (first == KERNEL_WRAPPED)
    return arena_printf(arena,
                        "%s (the kernel is wrapped in a C string or a stringify macro: save the "
                        "OpenCL C inside it as a file of its own)",
                        rejection);
  if (first == KERNEL_PLAIN && strstr(rejection, "has no kernel"))
    return arena_printf(arena,
                        "%s (an #if hides it: add --build-options -DNAME for the macro that the "
                        "host program defines)",
                        rejection);
  for (size_t i = 0; i < COUNT_OF(fixes); i++)
    if (strstr(rejection, fixes[i][0]))
      return arena_printf(arena, "%s (%s)", rejection, fixes[i][1]);
  return rejection;
}
