// Binds words to declarations. Each declaration, in order, claims the words of its scope that have
// its name, so an inner one takes them from an outer one.
#include "fuzz/syntax/names.h"

typedef struct {
  const Syntax *syntax;
  Arena *arena;
  Names names;
} Binder;

static void bind(Binder *binder, Binding binding) {
  const Token *tokens = binder->syntax->tokens, *name = binding.declarator.name;
  if (!name)
    return;
  binding.name = (size_t)(name - tokens);
  Binding *own = arena_copy(binder->arena, &binding, sizeof binding);
  LIST_PUSH(binder->arena, binder->names.bindings, own);
  binder->names.used_at[binding.name] = NULL;
  for (size_t i = binding.scope.first; i < binding.scope.end; i++)
    if (i != binding.name && token_is(&tokens[i], name->text) &&
        !(i && token_is_among(&tokens[i - 1], " . -> ")))
      binder->names.used_at[i] = own;
}

static void bind_function(Binder *binder, const Statement *function) {
  const Syntax *syntax = binder->syntax;
  const Token *name = declaration_name(syntax, function);
  if (!name)
    return;
  // A prototype may have let calls come first.
  bind(binder, (Binding){BINDING_FUNCTION,
                         .statement = function,
                         function->tokens,
                         {.name = name},
                         {0, syntax->token_count}});
  for (Stretch rest = syntax_inside(syntax, (size_t)(name + 1 - syntax->tokens));
       rest.first < rest.end;) {
    Declarator one = declaration_next(syntax, rest);
    if (one.name && !token_is(one.name, "void"))
      bind(binder, (Binding){BINDING_PARAMETER,
                             .statement = function,
                             {rest.first, one.end},
                             one,
                             function->children.items[0]->tokens});
    rest.first = one.end + 1;
  }
}

static void bind_declarators(Binder *binder, const Statement *statement) {
  for (Stretch rest = statement->tokens; rest.first < rest.end;) {
    Declarator one = declaration_next(binder->syntax, rest);
    bool is_alone = rest.first == statement->tokens.first && one.end + 1 >= rest.end;
    bind(binder, (Binding){BINDING_DECLARATOR,
                           .statement = statement,
                           is_alone ? rest : (Stretch){rest.first, one.end},
                           one,
                           {one.end, statement->parent->tokens.end}});
    rest.first = one.end + 1;
  }
}

Names names_find(const Syntax *syntax, Arena *arena) {
  Binder binder = {syntax, arena, {.used_at = ARENA_ARRAY(arena, Binding *, syntax->token_count)}};
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    if (statement->kind == STATEMENT_FUNCTION)
      bind_function(&binder, statement);
    else if (declaration_is(syntax, statement) && !block_is_record(statement->parent))
      bind_declarators(&binder, statement);
  }
  Names names = binder.names;
  for (size_t i = 0; i < syntax->token_count; i++) {
    const Token *token = &syntax->tokens[i];
    if (names.used_at[i])
      LIST_PUSH(arena, names.used_at[i]->uses, i);
    for (size_t j = 0; token->kind == TOKEN_DIRECTIVE && j < names.bindings.count; j++)
      if (syntax_has_word(token->text, names.bindings.items[j]->declarator.name->text))
        LIST_PUSH(arena, names.bindings.items[j]->uses, i);
  }
  return names;
}
