// Edits that do without a variable, or without its value. Plain deletion stalls where each
// statement feeds the next. So a variable that is still used gets a trivial value instead: a
// constant, or the variable that flowed into it. That takes a long chain out in a few steps.
#include "harness/reduce/edits.h"

#include <stdlib.h>

// The use, in an expression, of the variable that was declared last; empty if there is none.
static Stretch inflow(const Edits *edits, Stretch value) {
  Binding *const *used_at = edits->names.used_at;
  Stretch latest = {0};
  for (size_t i = value.first; i < value.end; i++) {
    const Binding *used = used_at[i];
    if (used && used->kind != BINDING_FUNCTION && used->declarator.is_plain &&
        used->statement->depth > 1 && (!latest.end || used->name > used_at[latest.first]->name))
      latest = (Stretch){i, i + 1};
  }
  return latest;
}

static void add_values(Edits *edits, const Binding *variable) {
  Stretch value = variable->declarator.value;
  const Token *first = &edits->syntax->tokens[value.first];
  if (token_is(first, "{")) {
    edits_add_text(edits, EDIT_VALUE, 0, value, "{0}");
  } else if (variable->declarator.is_plain && strncmp(first->text, "CLK_", 4)) {
    edits_add_text(edits, EDIT_VALUE, 0, value, "0");
    edits_add_text(edits, EDIT_VALUE, 1, value, "1");
    edits_add_part(edits, EDIT_INFLOW, value, inflow(edits, value));
  }
}

static bool is_changed_at(const Syntax *syntax, size_t use) {
  const Token *token = &syntax->tokens[use];
  return token_is_among(token + 1, ASSIGNMENTS "++ -- ") ||
         (use && token_is_among(token - 1, " ++ -- "));
}

// The variable's first value takes its place everywhere.
static void add_substitution(Edits *edits, const Binding *variable) {
  Stretch value = variable->declarator.value;
  for (size_t i = 0; i < variable->uses.count; i++)
    if (edits->names.used_at[variable->uses.items[i]] != variable ||
        is_changed_at(edits->syntax, variable->uses.items[i]))
      return;
  Edit *edit = edits_add(edits, (EditSite){EDIT_VARIABLE, .whole = variable->tokens});
  const char *text = edits_spell_operand(edits->syntax, value, edits->arena);
  edits_change(edits, edit, variable->tokens, "");
  for (size_t i = 0; i < variable->uses.count; i++)
    edits_change(edits, edit, (Stretch){variable->uses.items[i], variable->uses.items[i] + 1},
                 text);
}

// A value that `whole` gives a variable goes to where that is next read: `a = x; b = a;` becomes
// `b = x;`, and `a = x; a = a + y;` becomes `a = x + y;`.
static void add_forwarding(Edits *edits, const Binding *variable, Stretch whole, Stretch value) {
  for (size_t i = 0; i < variable->uses.count && value.first < value.end; i++) {
    size_t use = variable->uses.items[i];
    if (use < whole.end || edits->names.used_at[use] != variable ||
        is_changed_at(edits->syntax, use))
      continue;
    Edit *edit = edits_add(edits, (EditSite){EDIT_VARIABLE, 1, .whole = whole});
    edits_change(edits, edit, whole, "");
    edits_change(edits, edit, (Stretch){use, use + 1},
                 edits_spell_operand(edits->syntax, value, edits->arena));
    return;
  }
}

// An element of a short array becomes an item of its initialiser: any, unless its index is a
// number.
static void add_items(Edits *edits, const Binding *array, size_t use) {
  enum { MOST_ITEMS = 8 };
  const Syntax *syntax = edits->syntax;
  const Token *open = &syntax->tokens[use + 1];
  if (!token_is(open, "[") || is_changed_at(syntax, open->next - 1))
    return;
  bool is_known = open->next == use + 4 && open[1].kind == TOKEN_LITERAL;
  Stretch rest = syntax_inside(syntax, array->declarator.value.first);
  for (unsigned i = 0; rest.first < rest.end && i < MOST_ITEMS; i++) {
    Stretch item = {rest.first, syntax_find(syntax, rest, " , ")};
    if (item.first < item.end && (!is_known || strtoul(open[1].text, NULL, 0) == i))
      edits_add_text(edits, EDIT_CONSTANT, 3 + i, (Stretch){use, open->next},
                     edits_spell_operand(syntax, item, edits->arena));
    rest.first = item.end + 1;
  }
}

static void add_for_declarator(Edits *edits, const Binding *variable) {
  Stretch value = variable->declarator.value, own = variable->tokens;
  bool is_local = variable->statement->depth > 1;
  if (!variable->uses.count && own.first > variable->statement->tokens.first)
    edits_add_text(edits, EDIT_UNUSED, 0, (Stretch){own.first - 1, own.end}, "");
  if (value.first >= value.end)
    return;
  if (!variable->uses.count) {
    if (binding_is_whole_statement(variable) && edits_has_call(edits, value))
      edits_add_part(edits, EDIT_OPERAND, (Stretch){own.first, value.end}, value);
    return;
  }
  if (is_local) {
    add_values(edits, variable);
    if (is_changed_at(edits->syntax, variable->uses.items[0]) || !variable->declarator.is_plain)
      edits_add_text(edits, EDIT_DETAIL, 0, (Stretch){value.first - 1, value.end}, "");
  }
  if (token_is(&edits->syntax->tokens[value.first], "{"))
    for (size_t i = 0; i < variable->uses.count; i++)
      add_items(edits, variable, variable->uses.items[i]);
  else if (binding_is_whole_statement(variable))
    add_substitution(edits, variable);
}

void edits_of_variables(Edits *edits) {
  const Syntax *syntax = edits->syntax;
  for (size_t i = 0; i < edits->names.bindings.count; i++)
    if (edits->names.bindings.items[i]->kind == BINDING_DECLARATOR)
      add_for_declarator(edits, edits->names.bindings.items[i]);
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    Stretch whole = statement->tokens;
    const Binding *variable = edits->names.used_at[whole.first];
    if (statement->kind == STATEMENT_SIMPLE && statement->parent->kind == STATEMENT_BLOCK &&
        variable && token_is_among(&syntax->tokens[whole.first + 1], ASSIGNMENTS))
      add_forwarding(edits, variable, whole, (Stretch){whole.first + 2, whole.end - 1});
  }
}
