// Cuts that take out most of a large program, such as a generated one, in a check or two: what the
// kernel does not name, what its case does not reach, and the directives that are left over.
#include "fuzz/syntax/declaration.h"
#include "fuzz/variants/reach.h"
#include "harness/reduce/cuts.h"

bool cut_unnamed(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  return !number && proposal->input &&
         propose_source(proposal,
                        declaration_keep_needed(best->syntax, proposal->input->kernel, arena));
}

// Code that never runs can still be what a compiler trips over; then this fails, at one check.
bool cut_unreached(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  const Syntax *syntax = best->syntax;
  if (number || !best->attempt->test.kernel)
    return false;
  Reach reach = reach_begin(syntax, best->test->source.text, arena);
  reach_add(&reach, best->attempt->test.kernel, &best->attempt->trace);
  const char **changes = syntax_changes(syntax, arena);
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    if (reach_is_detachable(&reach, statement) && reach_is_dead(&reach, statement))
      syntax_replace(changes, statement->tokens, "");
  }
  return propose_source(proposal, syntax_print(syntax, changes, arena));
}

static bool is_directive(const Token *token, const char *start) {
  return token->kind == TOKEN_DIRECTIVE && !strncmp(token->text, start, strlen(start));
}

// Other compilers may insist on a pragma that clang does without, so one goes only with its type.
static bool is_idle_pragma(const Syntax *syntax, const char *const *changes, size_t index) {
  const char *text = syntax->tokens[index].text;
  const char *type = strstr(text, "cl_khr_fp64")   ? "double"
                     : strstr(text, "cl_khr_fp16") ? "half"
                                                   : NULL;
  if (!type || !is_directive(&syntax->tokens[index], "#pragma OPENCL EXTENSION"))
    return false;
  bool is_used = false;
  for (size_t i = 0; i < syntax->token_count; i++) {
    if (i < index && !changes[i] && token_is(&syntax->tokens[i], text))
      return true;
    is_used |= i > index && strstr(syntax->tokens[i].text, type);
  }
  return !is_used;
}

// Both ends of each #if that has no #else go, first all at once and then one by one.
bool cut_directives(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  const Syntax *syntax = best->syntax;
  const char **changes = syntax_changes(syntax, arena);
  size_t pairs = 0, open = SIZE_MAX;
  for (size_t i = 0; i < syntax->token_count; i++) {
    const Token *token = &syntax->tokens[i];
    bool closes = open != SIZE_MAX && is_directive(token, "#endif");
    if (closes && (++pairs == number || !number))
      changes[open] = changes[i] = "";
    if (is_directive(token, "#if"))
      open = i;
    else if (closes || is_directive(token, "#el"))
      open = SIZE_MAX;
    else if (is_idle_pragma(syntax, changes, i))
      changes[i] = "";
  }
  return number <= pairs && propose_source(proposal, syntax_print(syntax, changes, arena));
}
