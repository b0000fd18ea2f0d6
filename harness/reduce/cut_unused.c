// Cuts that take out most of a large program, such as a generated one, in a check or two: what the
// kernel does not name, and what its case does not reach.
#include "fuzz/variants/reach.h"
#include "harness/reduce/cuts.h"

#include <jansson.h>

static void erase(const char **changes, Stretch stretch) {
  for (size_t i = stretch.first; i < stretch.end; i++)
    changes[i] = "";
}

static bool finish(const Syntax *syntax, const char **changes, Arena *arena, Finding *proposal) {
  proposal->source.text = syntax_print(syntax, changes, arena);
  proposal->source.size = strlen(proposal->source.text);
  return true;
}

// Of a function, a type or a variable: the last word before its body or its value.
static const char *declared_name(const Syntax *syntax, const Statement *statement) {
  Stretch head = statement->tokens;
  head.end = statement->kind == STATEMENT_FUNCTION ? statement->children.items[0]->tokens.first
                                                   : syntax_find(syntax, head, " = ; ");
  const char *name = "";
  for (size_t i = head.first; i < head.end; i = syntax->tokens[i].next)
    if (syntax->tokens[i].kind == TOKEN_WORD && !token_is(&syntax->tokens[i], "__attribute__"))
      name = syntax->tokens[i].text;
  return name;
}

// C declares a name before its uses, so one pass from the end finds all that is needed.
bool cut_unnamed(const Subject *subject, size_t number, Arena *arena, Finding *proposal) {
  const Syntax *syntax = subject->syntax;
  const Statement *file = syntax->statements.items[0];
  if (number || !proposal->input)
    return false;
  const char **changes = ARENA_ARRAY(arena, const char *, syntax->token_count + 1);
  json_t *needed = json_pack("{sn}", proposal->input->kernel);
  for (size_t i = file->children.count; i--;) {
    const Statement *statement = file->children.items[i];
    if (statement->kind != STATEMENT_MARK &&
        !json_object_get(needed, declared_name(syntax, statement))) {
      erase(changes, statement->tokens);
      continue;
    }
    for (size_t j = statement->tokens.first; j < statement->tokens.end; j++)
      json_object_set_new_nocheck(needed, syntax->tokens[j].text, json_null());
  }
  json_decref(needed);
  return finish(syntax, changes, arena, proposal);
}

// Code that never runs can still be what a compiler trips over; then this fails, at one check.
bool cut_unreached(const Subject *subject, size_t number, Arena *arena, Finding *proposal) {
  const Syntax *syntax = subject->syntax;
  if (number || !subject->attempt->kernel)
    return false;
  Reach reach = reach_begin(syntax, subject->finding->source.text, arena);
  reach_add(&reach, subject->attempt->kernel, &subject->attempt->trace);
  const char **changes = ARENA_ARRAY(arena, const char *, syntax->token_count + 1);
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    if (reach_is_detachable(&reach, statement) && reach_is_dead(&reach, statement))
      erase(changes, statement->tokens);
  }
  return finish(syntax, changes, arena, proposal);
}
