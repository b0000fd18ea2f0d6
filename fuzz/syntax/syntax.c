// Parses C text into statements, and prints it again with changes. The parser is a recursive
// descent that does not look inside expressions. Each token keeps whether a space came before it,
// so the printer needs no grammar either.
#include "fuzz/syntax/syntax.h"

#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"

enum { DEEPEST = 500 };

bool token_is_among(const Token *token, const char *choices) {
  size_t length = strlen(token->text);
  for (const char *at = choices; length && (at = strstr(at + 1, token->text));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

bool syntax_has_word(const char *text, const char *word) {
  for (const char *at = text; (at = strstr(at, word)); at++)
    if ((at == text || !pp_is_identifier_character(at[-1])) &&
        !pp_is_identifier_character(at[strlen(word)]))
      return true;
  return false;
}

static TokenKind kind_of(PpToken token) {
  return token.directive               ? TOKEN_DIRECTIVE
         : token.kind == PP_IDENTIFIER ? TOKEN_WORD
         : token.kind == PP_PUNCTUATOR ? TOKEN_SIGN
                                       : TOKEN_LITERAL;
}

// Makes the tokens, and links each opening bracket to its end. A whole directive becomes one token:
// the spellings lie end to end in one block, so that the last can grow in place.
static void lex(const char *text, Arena *arena, Syntax *syntax) {
  LIST(Token) tokens = {0};
  LIST(size_t) open = {0};
  char *spelt = arena_alloc(arena, 2 * strlen(text) + 2);
  for (PpToken next = pp_first(text); next.kind != PP_END; next = pp_next(next)) {
    if (next.kind == PP_NEWLINE || pp_is_directive(next, "line"))
      continue;
    if (next.begins_line || !next.directive)
      LIST_PUSH(arena, tokens, (Token){++spelt, kind_of(next), next.is_spaced, tokens.count + 1});
    else if (next.is_spaced)
      *spelt++ = ' ';
    spelt += pp_copy(next, spelt);
    if (kind_of(next) == TOKEN_SIGN && strchr("([{", *next.start))
      LIST_PUSH(arena, open, tokens.count - 1);
    else if (kind_of(next) == TOKEN_SIGN && strchr(")]}", *next.start) && open.count)
      tokens.items[open.items[--open.count]].next = tokens.count;
  }
  syntax->token_count = tokens.count;
  LIST_PUSH(arena, tokens, (Token){"", TOKEN_SIGN, false, tokens.count + 1});
  syntax->tokens = tokens.items;
}

size_t syntax_find(const Syntax *syntax, Stretch stretch, const char *choices) {
  size_t at = stretch.first;
  while (at < stretch.end && !token_is_among(&syntax->tokens[at], choices))
    at = syntax->tokens[at].next;
  return at < stretch.end ? at : stretch.end;
}

typedef struct {
  Syntax *syntax;
  Arena *arena;
  unsigned nesting;
} Parser;

static size_t parse_statement(Parser *parser, Statement *parent, Stretch rest);

static void parse_children(Parser *parser, Statement *block, Stretch inside) {
  while (inside.first < inside.end)
    inside.first = parse_statement(parser, block, inside);
}

static size_t parse_simple(Parser *parser, Statement *statement, Stretch rest) {
  const Token *tokens = parser->syntax->tokens;
  size_t stop = syntax_find(parser->syntax, rest, " ; = { ");
  if (stop < rest.end && token_is(&tokens[stop], "{")) {
    bool is_function = token_is(&tokens[stop - 1], ")") &&
                       !token_is_among(&tokens[rest.first], " typedef return ");
    stop = parse_statement(parser, statement, (Stretch){stop, rest.end});
    statement->kind = is_function ? STATEMENT_FUNCTION : STATEMENT_SIMPLE;
    if (is_function)
      return stop;
  }
  return syntax_find(parser->syntax, (Stretch){stop, rest.end}, " ; ") + 1;
}

static size_t parse_control(Parser *parser, Statement *statement, Stretch rest) {
  const Token *tokens = parser->syntax->tokens, *first = &tokens[rest.first];
  statement->kind = STATEMENT_CONTROL;
  rest.first = token_is(first, "do") ? rest.first + 1 : first[1].next;
  if (rest.first >= rest.end)
    return rest.end;
  rest.first = parse_statement(parser, statement, rest);
  if (token_is(first, "do"))
    return syntax_find(parser->syntax, rest, " ; ") + 1;
  if (token_is(first, "if") && rest.first + 1 < rest.end && token_is(&tokens[rest.first], "else"))
    return parse_statement(parser, statement, (Stretch){rest.first + 1, rest.end});
  return rest.first;
}

// Takes at least one token, and none past the end.
static size_t parse_statement(Parser *parser, Statement *parent, Stretch rest) {
  const Token *first = &parser->syntax->tokens[rest.first];
  Statement *statement = ARENA_NEW(parser->arena, Statement);
  *statement = (Statement){STATEMENT_MARK, rest, parent,
                           .depth = parent->depth + (parent->kind == STATEMENT_BLOCK)};
  LIST_PUSH(parser->arena, parent->children, statement);
  LIST_PUSH(parser->arena, parser->syntax->statements, statement);
  size_t end = first->next;
  if (++parser->nesting > DEEPEST) {
    end = rest.end;
  } else if (token_is(first, "{")) {
    statement->kind = STATEMENT_BLOCK;
    parse_children(parser, statement, (Stretch){rest.first + 1, end - 1});
  } else if (token_is_among(first, " if for while switch do ")) {
    end = parse_control(parser, statement, rest);
  } else if (token_is(first, "case") || (first->kind == TOKEN_WORD && token_is(first + 1, ":"))) {
    end = syntax_find(parser->syntax, rest, " : ") + 1;
  } else if (first->kind != TOKEN_DIRECTIVE) {
    statement->kind = STATEMENT_SIMPLE;
    end = parse_simple(parser, statement, rest);
  }
  parser->nesting--;
  return statement->tokens.end = end < rest.end ? end : rest.end;
}

Syntax syntax_parse(const char *text, Arena *arena) {
  Syntax syntax = {0};
  lex(text, arena, &syntax);
  Statement *file = ARENA_NEW(arena, Statement);
  *file = (Statement){STATEMENT_BLOCK, .tokens = {0, syntax.token_count}};
  LIST_PUSH(arena, syntax.statements, file);
  parse_children(&(Parser){&syntax, arena, 0}, file, file->tokens);
  return syntax;
}

// Two pieces that meet where something was cut must not run into one token.
static bool would_fuse(char left, char right) {
  static const char signs[] = "+-*/%&|^<>=!.#";
  return (pp_is_identifier_character(left) && pp_is_identifier_character(right)) ||
         (left && strchr(signs, left) && strchr(signs, right));
}

static char *join(const Syntax *syntax, Stretch stretch, const char *const *changes, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  char last = 0;
  bool was_changed = false;
  for (size_t i = stretch.first; i < stretch.end; i++) {
    const Token *token = &syntax->tokens[i];
    bool is_changed = changes && changes[i];
    const char *piece = is_changed ? changes[i] : token->text;
    bool is_spaced = token->is_spaced || ((is_changed || was_changed) && would_fuse(last, *piece));
    was_changed = is_changed;
    if (!*piece)
      continue;
    fprintf(out, *piece == '#' ? "%s\n%s\n" : "%s%s", last && is_spaced ? " " : "", piece);
    last = piece[strlen(piece) - 1];
  }
  return text_end(&text, arena);
}

char *syntax_spell(const Syntax *syntax, Stretch stretch, Arena *arena) {
  return join(syntax, stretch, NULL, arena);
}

char *syntax_print(const Syntax *syntax, const char *const *changes, Arena *arena) {
  Syntax changed =
      syntax_parse(join(syntax, (Stretch){0, syntax->token_count}, changes, arena), arena);
  size_t count = changed.token_count;
  // For each token that begins a line, its depth plus one.
  unsigned *starts = ARENA_ARRAY(arena, unsigned, count + 1);
  for (size_t i = 1; i < changed.statements.count; i++) {
    const Statement *statement = changed.statements.items[i];
    if (statement->parent->kind == STATEMENT_BLOCK)
      starts[statement->tokens.first] = statement->depth;
    if (statement->kind == STATEMENT_BLOCK && statement->children.count)
      starts[statement->tokens.end - 1] = statement->depth;
  }
  Text text;
  FILE *out = text_begin(&text);
  for (const Token *token = changed.tokens; token < changed.tokens + count; token++) {
    size_t i = (size_t)(token - changed.tokens);
    bool is_directive = token->kind == TOKEN_DIRECTIVE;
    if (i && (starts[i] || is_directive || token[-1].kind == TOKEN_DIRECTIVE))
      fprintf(out, "\n%*s", starts[i] && !is_directive ? 2 * ((int)starts[i] - 1) : 0, "");
    else if (i && token->is_spaced && !token_is_among(token - 1, " ( [ ") &&
             !token_is_among(token, " ) ] , ; "))
      fputc(' ', out);
    fputs(token->text, out);
  }
  fputc('\n', out);
  return text_end(&text, arena);
}
