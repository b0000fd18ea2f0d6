// Only the signs next to a name count, so arithmetic that a macro of the source adds is not seen.
#include "oracles/compiler/clang/folded.h"

#include "oracles/compiler/lower/named.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

// It begins with a line's end, so that every name has something before it.
static char *without_comments(const char *text, Arena *arena) {
  char *code = arena_printf(arena, "\n%s", text);
  for (char *at = code; (at = strchr(at, '/'));) {
    const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    size_t length = close          ? (size_t)(close + 2 - at)
                    : at[1] == '*' ? strlen(at)
                    : at[1] == '/' ? strcspn(at, "\n")
                                   : 0;
    memset(at, ' ', length);
    at += length ? length : 1;
  }
  return code;
}

// Whether the first sign from `at` on is arithmetic, or a test against a number.
static bool is_computed_with(const char *at, int step) {
  while (*at == ' ')
    at += step;
  if (*at && strchr("*/%^~<>-", *at))
    return true;
  if (*at != '+' && !(*at && strchr("=!", *at) && at[step] && strchr("=!", at[step])))
    return false;
  while (*at && strchr("+=! ", *at))
    at += step;
  while (step < 0 && is_in_word(*at) && is_in_word(at[-1]))
    at--;
  return isdigit((unsigned char)*at);
}

static bool is_in_condition(const char *name) {
  enum { LONGEST = 400 };
  const char *line = name;
  while (line[-1] != '\n' && name - line < LONGEST)
    line--;
  line += strspn(line, " \t");
  const char *word = line + 1 + strspn(line + 1, " \t");
  return *line == '#' &&
         (!strncmp(word, "elif", 4) || (!strncmp(word, "if", 2) && !is_in_word(word[2]))) &&
         !memmem(line, (size_t)(name - line), "defined", 7);
}

const char *folded_find(const char *text, Arena *arena) {
  Arena scratch = {0};
  const char *code = strstr(text, "CLK_") ? without_comments(text, &scratch) : "", *use = NULL;
  for (const char *name = code, *end = NULL; !use && (name = strstr(name, "CLK_")); name = end) {
    for (end = name; is_in_word(*end);)
      end++;
    const char *before = name - 1, *after = end;
    for (; *before == '(' && *after == ')'; before--)
      after++;
    if (!is_in_word(name[-1]) &&
        (is_in_condition(name) || is_computed_with(before, -1) || is_computed_with(after, 1)) &&
        named_is_name(name, (size_t)(end - name), &scratch))
      use = arena_printf(arena, "a use of the number of %.*s, which is the driver's",
                         (int)(end - name), name);
  }
  arena_free(&scratch);
  return use;
}
