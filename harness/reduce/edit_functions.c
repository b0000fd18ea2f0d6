// Edits that drop a parameter, or put a function's body in the place of its only call.
#include "harness/reduce/edits.h"

#include "oracles/support/base/text.h"

// Item `index` of the list that opens at `open`; empty if it has none such.
static Stretch find_item(const Syntax *syntax, size_t open, size_t index) {
  Stretch rest = syntax_inside(syntax, open);
  for (; index && rest.first < rest.end; index--)
    rest.first = syntax_find(syntax, rest, " , ") + 1;
  return (Stretch){rest.first, rest.first < rest.end ? syntax_find(syntax, rest, " , ") : 0};
}

static void drop_item(Edits *edits, Edit *edit, size_t open, size_t index) {
  Stretch item = find_item(edits->syntax, open, index);
  if (item.first >= item.end)
    return;
  if (index)
    item.first--;
  else
    item.end += token_is(&edits->syntax->tokens[item.end], ",");
  edits_change(edits, edit, item, "");
}

static size_t index_of(const Syntax *syntax, const Binding *function, const Binding *parameter) {
  size_t index = 0;
  for (size_t i = function->name + 2; i < parameter->tokens.first; i = syntax->tokens[i].next)
    index += token_is(&syntax->tokens[i], ",");
  return index;
}

// It goes from the function, from each call of it and, for the kernel, from the cases.
static void add_parameter(Edits *edits, const Binding *function, const Binding *parameter) {
  size_t index = index_of(edits->syntax, function, parameter);
  Edit *edit = edits_add(edits, (EditSite){EDIT_PARAMETER, .whole = parameter->tokens});
  drop_item(edits, edit, function->name + 1, index);
  for (size_t i = 0; i < function->uses.count; i++)
    drop_item(edits, edit, function->uses.items[i] + 1, index);
  edit->argument = token_is(function->declarator.name, edits->kernel) ? index + 1 : 0;
}

// The innermost statement of a block that holds the token.
static const Statement *statement_at(const Syntax *syntax, size_t token) {
  for (size_t i = syntax->statements.count; i-- > 1;) {
    const Statement *statement = syntax->statements.items[i];
    if (statement->tokens.first <= token && token < statement->tokens.end &&
        statement->parent->kind == STATEMENT_BLOCK)
      return statement;
  }
  return NULL;
}

static bool is_spelt_outside(const Syntax *syntax, const char *name, Stretch function) {
  for (size_t i = 0; i < syntax->token_count; i++)
    if ((i < function.first || i >= function.end) && token_is(&syntax->tokens[i], name))
      return true;
  return false;
}

static void rename_binding(Token *tokens, const Binding *binding, const char *name) {
  tokens[binding->name].text = name;
  for (size_t i = 0; i < binding->uses.count; i++)
    if (tokens[binding->uses.items[i]].kind == TOKEN_WORD)
      tokens[binding->uses.items[i]].text = name;
}

// Gives the function's variables names that are free where it is called, and writes the
// declarations that stand for its parameters. An argument that is only a name needs none.
static Syntax bind_arguments(const Edits *edits, const Binding *function, FILE *out) {
  const Syntax *syntax = edits->syntax;
  Syntax renamed = *syntax;
  Token *tokens =
      arena_copy(edits->arena, syntax->tokens, (syntax->token_count + 1) * sizeof(Token));
  renamed.tokens = tokens;
  for (size_t i = 0; i < edits->names.bindings.count; i++) {
    const Binding *own = edits->names.bindings.items[i];
    if (own->name <= function->name || own->name >= function->tokens.end)
      continue;
    const char *name = own->declarator.name->text;
    for (unsigned number = 2; is_spelt_outside(syntax, name, function->tokens); number++)
      name = arena_printf(edits->arena, "%s%u", own->declarator.name->text, number);
    rename_binding(tokens, own, name);
    if (own->kind != BINDING_PARAMETER || !own->uses.count)
      continue;
    Stretch argument =
        find_item(syntax, function->uses.items[0] + 1, index_of(syntax, function, own));
    if (argument.first + 1 == argument.end && tokens[argument.first].kind == TOKEN_WORD)
      rename_binding(tokens, own, tokens[argument.first].text);
    else
      fprintf(out, "%s = %s; ", syntax_spell(&renamed, own->tokens, edits->arena),
              syntax_spell(syntax, argument, edits->arena));
  }
  return renamed;
}

// The body goes before the statement with the call, and what it returns takes the call's place.
static void add_inlining(Edits *edits, const Binding *function) {
  const Syntax *syntax = edits->syntax;
  Stretch call = {function->uses.items[0], syntax->tokens[function->uses.items[0] + 1].next};
  const Statement *caller = statement_at(syntax, call.first);
  const Statement *body = function->statement->children.items[0];
  if (!caller || caller->depth < 2 || call.first < function->tokens.end ||
      !token_is(&syntax->tokens[call.first + 1], "("))
    return;
  Stretch statements = syntax_inside(syntax, body->tokens.first), result = {0};
  const Statement *last =
      body->children.count ? body->children.items[body->children.count - 1] : NULL;
  if (last && token_is(&syntax->tokens[last->tokens.first], "return")) {
    statements.end = last->tokens.first;
    result = (Stretch){last->tokens.first + 1, last->tokens.end - 1};
  }
  Text text;
  FILE *out = text_begin(&text);
  Syntax renamed = bind_arguments(edits, function, out);
  fprintf(out, "%s %s %s", syntax_spell(&renamed, statements, edits->arena),
          syntax_spell(syntax, (Stretch){caller->tokens.first, call.first}, edits->arena),
          result.first < result.end ? edits_spell_operand(&renamed, result, edits->arena) : "");
  Edit *edit = edits_add(edits, (EditSite){EDIT_FUNCTION, .whole = function->tokens});
  edits_change(edits, edit, function->tokens, "");
  edits_change(edits, edit, (Stretch){caller->tokens.first, call.end},
               text_end(&text, edits->arena));
  // What is learnt about the body's other edits is lost as it moves, so it had better move early.
  edit->gain = (double)(body->tokens.end - body->tokens.first) / 2;
}

void edits_of_functions(Edits *edits) {
  const Binding *function = NULL;
  for (size_t i = 0; i < edits->names.bindings.count; i++) {
    const Binding *binding = edits->names.bindings.items[i];
    if (binding->kind == BINDING_FUNCTION)
      function = binding;
    if (binding->kind == BINDING_FUNCTION && binding->uses.count == 1 &&
        !token_is(binding->declarator.name, edits->kernel))
      add_inlining(edits, binding);
    else if (function && binding->kind == BINDING_PARAMETER && !binding->uses.count)
      add_parameter(edits, function, binding);
  }
}
