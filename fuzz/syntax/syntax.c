// A lexer, a recursive descent over statements alone, and a printer. Tokens keep whether a space
// came before them, so that printing needs to know nothing about expressions.
#include "fuzz/syntax/syntax.h"

#include "oracles/support/base/text.h"

#include <ctype.h>

enum { DEEPEST = 500 };

bool token_is_among(const Token *token, const char *choices) {
  size_t length = strlen(token->text);
  for (const char *at = choices; length && (at = strstr(at + 1, token->text));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

static bool is_word_part(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static size_t comment_length(const char *at) {
  if (!strncmp(at, "//", 2))
    return strcspn(at, "\n");
  if (strncmp(at, "/*", 2))
    return 0;
  const char *end = strstr(at + 2, "*/");
  return end ? (size_t)(end + 2 - at) : strlen(at);
}

static size_t token_length(const char *at, TokenKind *kind) {
  static const char *const long_signs[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                           "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                           "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
  size_t length = 1;
  *kind = TOKEN_LITERAL;
  if (*at == '"' || *at == '\'') {
    while (at[length] && at[length] != '\n' && at[length] != *at)
      length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
  }
  if (isdigit((unsigned char)at[*at == '.'])) {
    while (is_word_part(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
      length++;
    return length;
  }
  *kind = is_word_part(*at) ? TOKEN_WORD : TOKEN_SIGN;
  while (*kind == TOKEN_WORD && is_word_part(at[length]))
    length++;
  for (size_t i = 0; *kind == TOKEN_SIGN && i < COUNT_OF(long_signs); i++)
    if (!strncmp(at, long_signs[i], strlen(long_signs[i])))
      return strlen(long_signs[i]);
  return length;
}

static const char *without_splices(const char *text, Arena *arena) {
  char *joined = arena_alloc(arena, strlen(text) + 1), *out = joined;
  for (; *text; text++)
    if (text[0] == '\\' && text[1] == '\n')
      text++;
    else
      *out++ = *text;
  return joined;
}

// A directive is one token, whose text grows until its line ends. The texts lie end to end in one
// block, so that the last can grow in place.
static void lex(const char *at, Arena *arena, Syntax *syntax) {
  LIST(Token) tokens = {0};
  char *spelt = arena_alloc(arena, 2 * strlen(at) + 1);
  bool is_spaced = false, begins_line = true, in_directive = false;
  for (size_t length = 0; *at; at += length) {
    if ((length = comment_length(at)) || isspace((unsigned char)*at)) {
      begins_line |= *at == '\n';
      in_directive &= *at != '\n';
      is_spaced = true;
      length += !length;
      continue;
    }
    Token token = {.is_spaced = is_spaced};
    length = token_length(at, &token.kind);
    if (!in_directive)
      token.text = ++spelt;
    else if (is_spaced)
      *spelt++ = ' ';
    spelt = mempcpy(spelt, at, length);
    if (!in_directive) {
      if ((in_directive = begins_line && *at == '#'))
        token.kind = TOKEN_DIRECTIVE;
      LIST_PUSH(arena, tokens, token);
    }
    is_spaced = begins_line = false;
  }
  LIST_PUSH(arena, tokens, (Token){"", TOKEN_SIGN, false, 0});
  LIST(size_t) open = {0};
  size_t count = 0;
  for (size_t i = 0; i < tokens.count; i++) {
    Token token = tokens.items[i];
    if (token.kind == TOKEN_DIRECTIVE && !strncmp(token.text, "#line ", 6))
      continue;
    token.next = count + 1;
    if (token_is_among(&token, " ( [ { "))
      LIST_PUSH(arena, open, count);
    else if (token_is_among(&token, " ) ] } ") && open.count)
      tokens.items[open.items[--open.count]].next = count + 1;
    tokens.items[count++] = token;
  }
  syntax->tokens = tokens.items;
  syntax->token_count = count - 1;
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
  lex(without_splices(text, arena), arena, &syntax);
  Statement *file = ARENA_NEW(arena, Statement);
  *file = (Statement){STATEMENT_BLOCK, .tokens = {0, syntax.token_count}};
  LIST_PUSH(arena, syntax.statements, file);
  parse_children(&(Parser){&syntax, arena, 0}, file, file->tokens);
  return syntax;
}

// Two pieces that meet where something was cut must not run into one token.
static bool would_fuse(char left, char right) {
  static const char signs[] = "+-*/%&|^<>=!.#";
  return (is_word_part(left) && is_word_part(right)) ||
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
