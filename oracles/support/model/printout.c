// Holds a driver's text to the patterns, and picks the line to show if it is wrong.
#include "oracles/support/model/printout.h"

#include "oracles/support/base/text.h"

#include <string.h>

#include "oracles/support/model/printout.inc"

Printout printout_copy(Printout printout, Arena *arena) {
  const char **patterns = ARENA_ARRAY(arena, const char *, printout.count);
  for (size_t i = 0; i < printout.count; i++)
    patterns[i] = arena_printf(arena, "%s", printout.patterns[i]);
  printout.patterns = patterns;
  return printout;
}

bool printout_allows(const Printout *printout, const char *text) {
  Arena arena = {0};
  bool allows = patterns_allow(printout->patterns, printout->count, text,
                               arena_alloc(&arena, strlen(text) + 2));
  arena_free(&arena);
  return allows;
}

static Strings lines_of(const char *const *texts, size_t count, Arena *arena) {
  Strings lines = {0};
  for (size_t i = 0; i < count; i++)
    for (const char *at = texts[i]; *at; at += strlen(lines.items[lines.count - 1])) {
      size_t length = strcspn(at, "\n");
      LIST_PUSH(arena, lines, arena_string(arena, at, length + (at[length] != 0)));
    }
  return lines;
}

// Sets `*is_open` if the line leaves something open.
static const char *show(Strings lines, bool *is_open, Arena *arena) {
  enum { LONGEST = 120 };
  for (size_t i = 0; i < lines.count; i++) {
    if (!lines.items[i])
      continue;
    char *line = arena_printf(arena, "%.*s", LONGEST, lines.items[i]);
    for (char *at = line; (at = strpbrk(at, PATTERN_DIGIT PATTERN_NUMBER PATTERN_ANYTHING));) {
      *at = *at == *PATTERN_DIGIT ? '#' : '*';
      *is_open = true;
    }
    return text_c_literal(line, NULL, arena);
  }
  return "nothing more";
}

// Strikes out the lines that are in both, and shows the first that is left of each.
const char *printout_describe(const Printout *printout, const char *text, Arena *arena) {
  Arena scratch = {0};
  Strings wanted = lines_of(printout->patterns, printout->count, &scratch);
  Strings found = lines_of(&text, 1, &scratch);
  char *room = arena_alloc(&scratch, strlen(text) + 2);
  size_t left = wanted.count + found.count;
  for (size_t i = 0; i < wanted.count; i++)
    for (size_t j = 0; j < found.count && wanted.items[i]; j++)
      if (found.items[j] && pattern_matches(wanted.items[i], found.items[j], room)) {
        wanted.items[i] = found.items[j] = NULL;
        left -= 2;
      }
  bool is_open = false;
  const char *written = show(found, &(bool){false}, &scratch),
             *expected = show(wanted, &is_open, &scratch);
  const char *line =
      left ? arena_printf(arena, "printf wrote %s where %s is expected%s", written, expected,
                          is_open ? " (# and * stand for what drivers may differ in)" : "")
           : "printf wrote the lines of a work-item in another order";
  arena_free(&scratch);
  return line;
}
