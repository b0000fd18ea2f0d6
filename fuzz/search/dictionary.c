// A scan for number and character literals that knows only comments, strings and names.
#include "fuzz/search/dictionary.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTANTS = 1024, LARGEST_COMMON = 16 };

typedef struct {
  LIST(Mention) distinct;
  Constant previous;
  size_t waiting; // The mentions from here on lack the neighbour after them.
} Scan;

static void add(Scan *scan, Constant constant, Arena *arena) {
  for (size_t i = 0; i < scan->distinct.count; i++) {
    Constant known = scan->distinct.items[i].constant;
    if (known.integer == constant.integer && known.real == constant.real)
      return;
  }
  if (scan->distinct.count < MOST_CONSTANTS)
    LIST_PUSH(arena, scan->distinct, (Mention){constant, {scan->previous, scan->previous}});
}

static void mention(Scan *scan, Constant constant, bool after_minus, Arena *arena) {
  for (; scan->waiting < scan->distinct.count; scan->waiting++)
    scan->distinct.items[scan->waiting].neighbours[1] = constant;
  add(scan, constant, arena);
  if (after_minus)
    add(scan, (Constant){-constant.integer, -constant.real}, arena);
  scan->previous = constant;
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

static Scan scan_text(const char *text, Arena *arena) {
  Scan found = {0};
  bool after_minus = false;
  while (*text) {
    char first = *text;
    if (isdigit((unsigned char)first) || (first == '.' && isdigit((unsigned char)text[1]))) {
      Constant constant;
      text = read_number(text, &constant);
      mention(&found, constant, after_minus, arena);
    } else if (first == '\'' && text[1] && text[2] == '\'') {
      mention(&found, (Constant){(unsigned char)text[1], (unsigned char)text[1]}, false, arena);
      text += 3;
    } else {
      text = skip(text);
    }
    after_minus = first == '-' || (after_minus && first == ' ');
  }
  return found;
}

static bool is_rare(Constant constant) {
  return fabs(constant.real) > (double)LARGEST_COMMON || constant.real != floor(constant.real);
}

Dictionary dictionary_scan(const Source *source, Arena *arena) {
  Scan found = scan_text(source ? source->text : "", arena);
  Mention *sorted = ARENA_ARRAY(arena, Mention, found.distinct.count);
  Dictionary dictionary = {.mentions = sorted};
  for (size_t i = 0; i < found.distinct.count; i++)
    if (is_rare(found.distinct.items[i].constant))
      sorted[dictionary.count++] = found.distinct.items[i];
  dictionary.rare_count = dictionary.count;
  for (size_t i = 0; i < found.distinct.count; i++)
    if (!is_rare(found.distinct.items[i].constant))
      sorted[dictionary.count++] = found.distinct.items[i];
  return dictionary;
}
