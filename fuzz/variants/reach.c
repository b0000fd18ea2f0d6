// Finds the statements that no run reached, which a variant may change freely. The oracle traces
// lines, not statements. That is enough, because syntax_print() puts each statement of a block on
// lines of its own.
#include "fuzz/variants/reach.h"

#include "fuzz/syntax/declaration.h"

#include <ctype.h>

Reach reach_begin(const Syntax *syntax, const char *text, Arena *arena) {
  Reach reach = {syntax, ARENA_ARRAY(arena, unsigned, syntax->token_count + 1), .line_count = 1};
  for (size_t i = 0; i < syntax->token_count; i++) {
    for (; isspace((unsigned char)*text); text++)
      reach.line_count += *text == '\n';
    reach.token_lines[i] = (unsigned)reach.line_count;
    text += strnlen(text, strlen(syntax->tokens[i].text));
  }
  reach.has_code = ARENA_ARRAY(arena, bool, reach.line_count + 1);
  reach.is_reached = ARENA_ARRAY(arena, bool, reach.line_count + 1);
  return reach;
}

void reach_add(Reach *reach, const Kernel *kernel, const Trace *trace) {
  for (size_t i = 0; i < kernel->line_count; i++) {
    unsigned line = kernel->lines[i].line;
    if (kernel->lines[i].file && line <= reach->line_count) {
      reach->has_code[line] = true;
      reach->is_reached[line] |= trace->lines[i];
    }
  }
}

// Whether the statement holds a label or a directive, and so cannot be removed. The case labels of
// a switch inside it do not count, and nor does #pragma unroll.
static bool has_entry(const Token *tokens, const Statement *statement, bool is_in_switch) {
  const Token *first = &tokens[statement->tokens.first];
  if (statement->kind == STATEMENT_MARK && !strncmp(first->text, "#pragma unroll", 14))
    return false;
  if (statement->kind == STATEMENT_MARK)
    return !is_in_switch || !token_is_among(first, " case default ");
  for (size_t i = 0; i < statement->children.count; i++)
    if (has_entry(tokens, statement->children.items[i], is_in_switch || token_is(first, "switch")))
      return true;
  return false;
}

bool reach_is_detachable(const Reach *reach, const Statement *statement) {
  const Token *tokens = reach->syntax->tokens, *first = &tokens[statement->tokens.first];
  const Statement *around = statement->parent;
  if (!around || around->kind != STATEMENT_BLOCK || statement->kind == STATEMENT_MARK)
    return false;
  while (around && around->kind != STATEMENT_FUNCTION && around->kind != STATEMENT_SIMPLE)
    around = around->parent;
  // A pragma or an attribute before a loop belongs to it.
  return around && around->kind == STATEMENT_FUNCTION && first[-1].kind != TOKEN_DIRECTIVE &&
         !declaration_is(reach->syntax, statement) && !has_entry(tokens, statement, false);
}

bool reach_is_dead(const Reach *reach, const Statement *statement) {
  bool has_code = false;
  for (unsigned line = reach->token_lines[statement->tokens.first];
       line <= reach->token_lines[statement->tokens.end - 1]; line++) {
    if (reach->is_reached[line])
      return false;
    has_code |= reach->has_code[line];
  }
  return has_code;
}
