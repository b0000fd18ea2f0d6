// Collects the number and character constants of a source from its tokens.
#include "fuzz/search/dictionary.h"

#include "oracles/support/base/tokenizer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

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

static Constant read_number(const char *text) {
  char *integer_end = NULL;
  char *real_end = NULL;
  uint64_t integer = strtoull(text, &integer_end, 0);
  double real = strtod(text, &real_end);
  return real_end > integer_end ? (Constant){real < 0x1p63 ? (uint64_t)real : 0, real}
                                : (Constant){integer, (double)integer};
}

static Scan scan_text(const char *text, Arena *arena) {
  Scan found = {0};
  bool after_minus = false;
  for (PpToken token = pp_first(text); token.kind != PP_END; token = pp_next(token)) {
    const char *at = token.start;
    if (token.kind == PP_NUMBER && !pp_is_directive(token, "line"))
      mention(&found, read_number(at), after_minus, arena);
    else if (token.kind == PP_CHARACTER && token.end == at + 3 && at[2] == '\'')
      mention(&found, (Constant){(unsigned char)at[1], (unsigned char)at[1]}, false, arena);
    else if (token.kind == PP_CHARACTER && at[1] == '\\' && isdigit((unsigned char)at[2]))
      mention(&found, read_number(at + 2), false, arena); // Such as '\0'.
    after_minus = pp_is(token, "-");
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
