// Lists a source's features. A built-in is any name that is called and that it does not define.
#include "harness/reduce/features.h"

#include "fuzz/syntax/declaration.h"

#include <stdlib.h>

static bool is_defined(const Syntax *syntax, const Token *name) {
  const Statement *file = syntax->statements.items[0];
  for (size_t i = 0; i < file->children.count; i++) {
    const Token *declared = declaration_name(syntax, file->children.items[i]);
    if (declared && token_is(declared, name->text))
      return true;
  }
  return false;
}

// NULL if the token is none.
static const char *feature(const Syntax *syntax, const Token *token, Arena *arena) {
  static const char *const families[] = {"convert",    "vload_half", "vstore_half", "vload",
                                         "vstore",     "read_image", "write_image", "sub_group",
                                         "work_group", "atomic"};
  const char *text = token->text;
  if (token_is_among(token, " for while do "))
    return "loop";
  if (token_is_among(token, " if switch goto struct union constant local volatile "))
    return text;
  if (token->kind != TOKEN_WORD || !token_is(token + 1, "(") || is_defined(syntax, token) ||
      token_is_among(token, " return __attribute__ ") || !strncmp(text, "get_", 4) ||
      !strncmp(text, "as_", 3))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (!strncmp(text, families[i], strlen(families[i])))
      return arena_printf(arena, "%s%s", families[i], strstr(text, "_sat") ? "_sat" : "");
  return text;
}

static int compare_words(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *features_of(const char *text, Arena *arena) {
  Syntax syntax = syntax_parse(text, arena);
  const char **words = ARENA_ARRAY(arena, const char *, syntax.token_count + 1), *all = "";
  size_t count = 0;
  for (size_t i = 0; i < syntax.token_count; i++)
    count += (words[count] = feature(&syntax, &syntax.tokens[i], arena)) != NULL;
  qsort((void *)words, count, sizeof *words, compare_words);
  for (size_t i = 0; i < count; i++)
    if (!i || strcmp(words[i], words[i - 1]))
      all = arena_printf(arena, "%s%s%s", all, i ? " " : "", words[i]);
  return all;
}
