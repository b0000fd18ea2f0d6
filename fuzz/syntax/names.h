// Which declaration each word of a source refers to, judged by shape and scope alone. Members of
// structs, labels and the variables of a `for` have no bindings.
#pragma once

#include "fuzz/syntax/declaration.h"

typedef enum { BINDING_DECLARATOR, BINDING_PARAMETER, BINDING_FUNCTION } BindingKind;

typedef struct {
  BindingKind kind;
  size_t name;                // Its token.
  const Statement *statement; // For a parameter, its function.
  Stretch tokens;             // The statement, if that declares nothing else.
  Declarator declarator;
  Stretch scope;
  LIST(size_t) uses; // In order. Any directive that holds the name is one.
} Binding;

typedef struct {
  LIST(Binding *) bindings; // In the order of the source.
  Binding **used_at;        // For each token: what it names, or NULL.
} Names;

Names names_find(const Syntax *syntax, Arena *arena);

static inline bool binding_is_whole_statement(const Binding *binding) {
  return binding->tokens.first == binding->statement->tokens.first &&
         binding->tokens.end == binding->statement->tokens.end;
}
// Whether a block is the body of a struct, a union or an enum.
static inline bool block_is_record(const Statement *block) {
  return block->parent && block->parent->kind == STATEMENT_SIMPLE;
}
