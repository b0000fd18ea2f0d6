// Edits that delete a statement, or put a part of it in its place.
#include "harness/reduce/edits.h"

// Before C23 a label needs a statement, and the drivers' compilers differ in that.
static bool follows_label(const Statement *statement, const Token *first) {
  return statement->tokens.first && statement->kind != STATEMENT_MARK && token_is(first - 1, ":");
}

static bool is_mentioned(const Syntax *syntax, const char *name, size_t from) {
  for (size_t i = from; i < syntax->token_count; i++)
    if (syntax_has_word(syntax->tokens[i].text, name))
      return true;
  return false;
}

static bool begins_with(const Token *token, const char *start) {
  return !strncmp(token->text, start, strlen(start));
}

// A conditional's directives go together, and cut_directives() sees to extensions.
static bool is_needed_directive(const Edits *edits, size_t index) {
  static const char *const starts[] = {"#pragma OPENCL EXTENSION", "#if", "#el", "#endif"};
  const char *text = edits->syntax->tokens[index].text;
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (begins_with(&edits->syntax->tokens[index], starts[i]))
      return true;
  return !strncmp(text, "#define ", 8) &&
         is_mentioned(edits->syntax, arena_string(edits->arena, text + 8, strcspn(text + 8, " (")),
                      index + 1);
}

// C has no empty struct.
static bool is_needed_member(const Edits *edits, const Statement *member) {
  const Token *tokens = edits->syntax->tokens, *name = declaration_name(edits->syntax, member);
  for (size_t i = member->tokens.end; name && i < edits->syntax->token_count; i++)
    if (token_is(&tokens[i], name->text) && token_is_among(&tokens[i - 1], " . -> "))
      return true;
  return member->parent->children.count == 1;
}

static void add_deletions(Edits *edits) {
  const Syntax *syntax = edits->syntax;
  // For the first token of each statement.
  bool *is_needed = ARENA_ARRAY(edits->arena, bool, syntax->token_count + 1);
  for (size_t i = 0; i < edits->names.bindings.count; i++) {
    const Binding *binding = edits->names.bindings.items[i];
    is_needed[binding->statement->tokens.first] |=
        binding->kind != BINDING_PARAMETER &&
        (binding->uses.count || token_is(binding->declarator.name, edits->kernel));
  }
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    Stretch whole = statement->tokens;
    const Token *first = &syntax->tokens[whole.first];
    if (statement->parent->kind != STATEMENT_BLOCK || is_needed[whole.first] ||
        (first->kind == TOKEN_DIRECTIVE && is_needed_directive(edits, whole.first)) ||
        (block_is_record(statement->parent) && is_needed_member(edits, statement)))
      continue;
    bool is_unused = statement->depth == 1 ||
                     (declaration_is(syntax, statement) && !block_is_record(statement->parent) &&
                      !edits_has_call(edits, whole));
    edits_add_text(edits, is_unused ? EDIT_UNUSED : EDIT_STATEMENT, 0, whole,
                   follows_label(statement, first) ? ";" : "");
  }
}

// A branch or a loop becomes its body, an else goes, and so do needless braces.
static void add_unwrappings(Edits *edits, const Statement *statement) {
  Statement *const *children = statement->children.items;
  size_t count = statement->children.count;
  Stretch whole = statement->tokens;
  StatementKind around = statement->parent->kind;
  for (size_t i = 0; statement->kind == STATEMENT_CONTROL && i < count; i++)
    edits_add_part(edits, EDIT_CONTROL, whole, children[i]->tokens);
  if (statement->kind == STATEMENT_CONTROL && count == 2)
    edits_add_text(edits, EDIT_CONTROL, 0, (Stretch){children[0]->tokens.end, whole.end}, "");
  if (statement->kind != STATEMENT_BLOCK)
    return;
  if (around == STATEMENT_BLOCK || (around == STATEMENT_CONTROL && count == 1))
    edits_add_part(edits, EDIT_DETAIL, whole, (Stretch){whole.first + 1, whole.end - 1});
}

// The #if at `first` goes, whole or but for one of its branches.
static void add_conditional(Edits *edits, size_t first) {
  const Syntax *syntax = edits->syntax;
  LIST(size_t) bounds = {0};
  for (size_t i = first, depth = 0; i < syntax->token_count && (depth || i == first); i++) {
    const Token *token = &syntax->tokens[i];
    depth += begins_with(token, "#if");
    if (depth == 1 && (i == first || begins_with(token, "#el") || begins_with(token, "#endif")))
      LIST_PUSH(edits->arena, bounds, i);
    depth -= begins_with(token, "#endif");
  }
  if (bounds.count < 2)
    return;
  Stretch whole = {first, bounds.items[bounds.count - 1] + 1};
  edits_add_text(edits, EDIT_CONTROL, 0, whole, "");
  for (size_t i = 1; i < bounds.count; i++)
    edits_add_part(edits, EDIT_CONTROL, whole, (Stretch){bounds.items[i - 1] + 1, bounds.items[i]});
}

void edits_of_statements(Edits *edits) {
  add_deletions(edits);
  for (size_t i = 0; i < edits->syntax->token_count; i++)
    if (begins_with(&edits->syntax->tokens[i], "#if"))
      add_conditional(edits, i);
  for (size_t i = 1; i < edits->syntax->statements.count; i++) {
    const Statement *statement = edits->syntax->statements.items[i];
    add_unwrappings(edits, statement);
    if (statement->parent->kind == STATEMENT_CONTROL && statement->kind == STATEMENT_SIMPLE)
      edits_add_text(edits, EDIT_STATEMENT, 0, statement->tokens, ";");
  }
}
