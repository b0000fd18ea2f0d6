// Guesses what a rejected source lacks, from the words of the compiler's message and from where its
// first kernel stands. Advice never changes a verdict, so a guess is enough.
#include "oracles/support/formats/advice.h"

#include "oracles/support/base/tokenizer.h"

#include <string.h>

// Whether the token is the keyword that begins a kernel, or a string that holds it.
static bool begins_kernel(PpToken token) {
  const char *word = memmem(token.start, (size_t)(token.end - token.start), "kernel", 6);
  size_t blanks = word ? strspn(word + 6, " \t\n") : 0;
  return blanks &&
         (!strncmp(word + 6 + blanks, "void", 4) || !strncmp(word + 6 + blanks, "__attribute", 11));
}

typedef enum { KERNEL_NONE, KERNEL_PLAIN, KERNEL_WRAPPED } FirstKernel;

// A wrapped one stands in quotes, or in the brackets of a macro.
static FirstKernel first_kernel(const char *text) {
  int brackets = 0;
  bool in_quotes = false; // That span lines, as in a raw string of C++.
  for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token)) {
    if (token.directive && token.kind != PP_IDENTIFIER) // A macro may define the kernel.
      continue;
    if (begins_kernel(token))
      return token.kind == PP_STRING || in_quotes || brackets > 0 ? KERNEL_WRAPPED : KERNEL_PLAIN;
    in_quotes ^= token.kind == PP_STRING && (pp_is(token, "\"") || token.end[-1] != '"');
    brackets += pp_is(token, "(") - pp_is(token, ")");
  }
  return KERNEL_NONE;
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
