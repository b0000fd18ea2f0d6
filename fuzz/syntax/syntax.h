// Just enough of C's shape to cut a source along it: tokens, brackets and statements. It takes any
// text, since every cut is checked by a real compiler afterwards.
#pragma once

#include "oracles/support/base/arena.h"

#include <stdbool.h>
#include <string.h>

typedef enum { TOKEN_WORD, TOKEN_LITERAL, TOKEN_SIGN, TOKEN_DIRECTIVE } TokenKind;

typedef struct {
  const char *text;
  TokenKind kind;
  bool is_spaced; // White space came before it.
  size_t next;    // The token after it, or after the bracket that it opens.
} Token;

// The tokens from `first` up to, but without, `end`.
typedef struct {
  size_t first, end;
} Stretch;

typedef enum {
  STATEMENT_SIMPLE,   // Up to a semicolon. Its child, if any, is the body of a struct.
  STATEMENT_BLOCK,    // Its children are its statements.
  STATEMENT_CONTROL,  // if, for, while, do or switch. Its children are its branches.
  STATEMENT_FUNCTION, // Its child is its body.
  STATEMENT_MARK,     // A label or a directive.
} StatementKind;

typedef struct Statement {
  StatementKind kind;
  Stretch tokens;
  const struct Statement *parent;
  LIST(struct Statement *) children;
  unsigned depth; // The blocks around it. The file is a block of depth 0, without braces.
} Statement;

typedef struct {
  const Token *tokens; // One more follows the last, with an empty text.
  size_t token_count;
  LIST(Statement *) statements; // Each before its children.
} Syntax;

// Drops comments and #line marks.
Syntax syntax_parse(const char *text, Arena *arena);
// The text with a statement a line, where token i is replaced by `changes[i]` if that is not NULL.
// `changes` may be NULL.
char *syntax_print(const Syntax *syntax, const char *const *changes, Arena *arena);
// Changes for syntax_print(): at first none, and then `text` in place of a stretch.
static inline const char **syntax_changes(const Syntax *syntax, Arena *arena) {
  return ARENA_ARRAY(arena, const char *, syntax->token_count + 1);
}
static inline void syntax_replace(const char **changes, Stretch stretch, const char *text) {
  for (size_t i = stretch.first; i < stretch.end; i++)
    changes[i] = i == stretch.first ? text : "";
}
char *syntax_spell(const Syntax *syntax, Stretch stretch, Arena *arena);

// `choices` has a space on both sides of each.
bool token_is_among(const Token *token, const char *choices);
static inline bool token_is(const Token *token, const char *text) {
  return !strcmp(token->text, text);
}
// The first token of the stretch, outside brackets, that is among `choices`; or its end.
size_t syntax_find(const Syntax *syntax, Stretch stretch, const char *choices);
// What is between the bracket at `open` and its partner; empty if no bracket opens there.
static inline Stretch syntax_inside(const Syntax *syntax, size_t open) {
  size_t next = syntax->tokens[open].next;
  return (Stretch){open + 1, next > open + 1 ? next - 1 : next};
}
// Whether `text` holds `word`, and not just as a part of a longer one.
bool syntax_has_word(const char *text, const char *word);
