// Recognises declarations, and finds those that a kernel needs. With no type names to go by, it
// takes two words in a row as the start of a declaration, and the last word before the initialiser
// as its name.
#include "fuzz/syntax/declaration.h"

#include <jansson.h>

bool declaration_is(const Syntax *syntax, const Statement *statement) {
  const Token *first = &syntax->tokens[statement->tokens.first], *second = first + 1;
  if (statement->kind != STATEMENT_SIMPLE || first->kind != TOKEN_WORD ||
      token_is_among(first, " return goto "))
    return false;
  while (token_is(second, "*"))
    second++;
  return second->kind == TOKEN_WORD || statement->children.count ||
         token_is(first, "__attribute__");
}

Declarator declaration_next(const Syntax *syntax, Stretch rest) {
  Declarator found = {.is_plain = true, .end = syntax_find(syntax, rest, " , ; ")};
  size_t equals = syntax_find(syntax, (Stretch){rest.first, found.end}, " = ");
  found.value = (Stretch){equals + (equals < found.end), found.end};
  for (size_t i = rest.first; i < equals; i = syntax->tokens[i].next) {
    const Token *token = &syntax->tokens[i];
    found.is_plain &= !token_is_among(token, " * [ ");
    if (token->kind == TOKEN_WORD && !token_is(token, "__attribute__"))
      found.name = token;
  }
  return found;
}

const Token *declaration_name(const Syntax *syntax, const Statement *statement) {
  Stretch head = statement->tokens;
  if (statement->kind == STATEMENT_FUNCTION)
    head.end = statement->children.items[0]->tokens.first;
  return declaration_next(syntax, head).name;
}

static void add_words(json_t *words, const char *text) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  while (*(text += strcspn(text, letters))) {
    size_t length = strspn(text, letters);
    json_object_setn_new(words, text, length, json_null());
    text += length;
  }
}

// C declares a name before its uses, so one pass from the end finds all that is needed. A macro may
// use a name that comes after it.
static bool is_directive(const Token *token, const char *start) {
  return token->kind == TOKEN_DIRECTIVE && !strncmp(token->text, start, strlen(start));
}

// Drops each #if whose declarations are all dropped, with the pragmas that were there for them.
static void drop_emptied_guards(const Syntax *syntax, const char **changes) {
  const Token *tokens = syntax->tokens;
  for (size_t first = 0; first < syntax->token_count; first++) {
    size_t end = first + 1;
    bool has_dropped = false;
    for (; is_directive(&tokens[first], "#if") &&
           (changes[end] || is_directive(&tokens[end], "#pragma"));
         end++)
      has_dropped |= changes[end] != NULL;
    if (has_dropped && is_directive(&tokens[end], "#endif"))
      syntax_replace(changes, (Stretch){first, end + 1}, "");
  }
}

char *declaration_keep_needed(const Syntax *syntax, const char *kernel, Arena *arena) {
  const Statement *file = syntax->statements.items[0];
  const char **changes = syntax_changes(syntax, arena);
  json_t *needed = json_object();
  add_words(needed, kernel);
  for (size_t i = 0; i < syntax->token_count; i++)
    if (syntax->tokens[i].kind == TOKEN_DIRECTIVE)
      add_words(needed, syntax->tokens[i].text);
  bool has_kernel = false;
  for (size_t i = file->children.count; i--;) {
    const Statement *statement = file->children.items[i];
    const Token *name = declaration_name(syntax, statement);
    has_kernel |= name && token_is(name, kernel);
    if (statement->kind != STATEMENT_MARK && !(name && json_object_get(needed, name->text)))
      syntax_replace(changes, statement->tokens, "");
    else
      for (size_t j = statement->tokens.first; j < statement->tokens.end; j++)
        add_words(needed, syntax->tokens[j].text);
  }
  drop_emptied_guards(syntax, changes);
  json_decref(needed);
  return syntax_print(syntax, has_kernel ? changes : NULL, arena);
}
