// A scan for number and character literals that knows only comments, strings and names.
#include "fuzz/search/dictionary.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTANTS = 1024, LARGEST_COMMON = 16 };

typedef LIST(Constant) Constants;

static void add(Constants *list, Constant constant, Arena *arena) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].integer == constant.integer && list->items[i].real == constant.real)
      return;
  if (list->count < MOST_CONSTANTS)
    LIST_PUSH(arena, *list, constant);
}

static const char *read_number(const char *text, Constant *constant) {
  char *integer_end = NULL;
  char *real_end = NULL;
  uint64_t integer = strtoull(text, &integer_end, 0);
  double real = strtod(text, &real_end);
  if (real_end > integer_end)
    *constant = (Constant){real < 0x1p63 ? (uint64_t)real : 0, real};
  else
    *constant = (Constant){integer, (double)integer};
  return real_end > integer_end ? real_end : integer_end;
}

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// Past the comment, string, name or line mark at `text`; otherwise past one character.
static const char *skip(const char *text) {
  if (strncmp(text, "//", 2) == 0 || strncmp(text, "#line", 5) == 0)
    return strchrnul(text, '\n');
  if (strncmp(text, "/*", 2) == 0) {
    const char *end = strstr(text + 2, "*/");
    return end ? end + 2 : strchr(text, '\0');
  }
  if (*text == '"') {
    text += 1 + strcspn(text + 1, "\"\n");
    return *text ? text + 1 : text;
  }
  if (!is_name_character(*text))
    return text + 1;
  while (is_name_character(*text))
    text++;
  return text;
}

static Constants scan(const char *text, Arena *arena) {
  Constants found = {0};
  bool after_minus = false;
  while (*text) {
    char first = *text;
    if (isdigit((unsigned char)first) || (first == '.' && isdigit((unsigned char)text[1]))) {
      Constant constant;
      text = read_number(text, &constant);
      add(&found, constant, arena);
      if (after_minus)
        add(&found, (Constant){-constant.integer, -constant.real}, arena);
    } else if (first == '\'' && text[1] && text[2] == '\'') {
      add(&found, (Constant){(unsigned char)text[1], (unsigned char)text[1]}, arena);
      text += 3;
    } else {
      text = skip(text);
    }
    after_minus = first == '-' || (after_minus && first == ' ');
  }
  return found;
}

static bool is_rare(Constant constant) {
  return fabs(constant.real) > LARGEST_COMMON || constant.real != floor(constant.real);
}

Dictionary dictionary_scan(const Source *source, Arena *arena) {
  Constants found = scan(source ? source->text : "", arena);
  Constant *sorted = ARENA_ARRAY(arena, Constant, found.count);
  Dictionary dictionary = {.constants = sorted};
  for (size_t i = 0; i < found.count; i++)
    if (is_rare(found.items[i]))
      sorted[dictionary.count++] = found.items[i];
  dictionary.rare_count = dictionary.count;
  for (size_t i = 0; i < found.count; i++)
    if (!is_rare(found.items[i]))
      sorted[dictionary.count++] = found.items[i];
  return dictionary;
}
