// Shortens tables: long lists in braces, such as a transform's twiddle factors. Cutting their items
// one by one would cost a check for each, so whole parts go at once.
#include "harness/reduce/cuts.h"

enum { LEAST_ITEMS = 16, MOST_PARTS = 8 };

// The token at which the list's item `index` begins; or the list's end.
static size_t find_item(const Syntax *syntax, Stretch list, size_t index) {
  for (; index && list.first < list.end; index--)
    list.first = syntax_find(syntax, list, " , ") + 1;
  return list.first < list.end ? list.first : list.end;
}

size_t table_length(const Syntax *syntax, size_t open) {
  if (!open || !token_is(&syntax->tokens[open], "{") ||
      !token_is_among(&syntax->tokens[open - 1], " = { , "))
    return 0;
  size_t count = 0;
  for (Stretch rest = {open + 1, syntax->tokens[open].next - 1}; rest.first < rest.end; count++)
    rest.first = find_item(syntax, rest, 1);
  return count >= LEAST_ITEMS ? count : 0;
}

// Of each table, first all but one item go, and then each half, quarter and eighth, from the end.
bool cut_tables(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  enum { PROPOSALS = 2 * MOST_PARTS - 1 };
  const Syntax *syntax = best->syntax;
  for (size_t open = 0; open < syntax->token_count; open++) {
    size_t count = table_length(syntax, open), parts = 1;
    if (!count)
      continue;
    if (number >= PROPOSALS) {
      number -= PROPOSALS;
      continue;
    }
    for (; number >= parts; parts *= 2)
      number -= parts;
    size_t end = parts - number;
    Stretch list = {open + 1, syntax->tokens[open].next - 1};
    const char **changes = syntax_changes(syntax, arena);
    syntax_replace(changes,
                   (Stretch){find_item(syntax, list, parts == 1 ? 1 : count * (end - 1) / parts),
                             find_item(syntax, list, count * end / parts)},
                   "");
    return propose_source(proposal, syntax_print(syntax, changes, arena));
  }
  return false;
}
