// Makes a variant by editing a program's statements. The edits work on tokens, with no knowledge of
// types or macros, so one may be invalid or change the meaning. Each variant is therefore compiled
// and run on the oracle before it is used.
#include "fuzz/variants/variant.h"

#include "fuzz/generate/generator.h"
#include "fuzz/search/choice.h"
#include "fuzz/variants/reach.h"
#include "oracles/support/formats/number.h"

#include <math.h>

enum { TRIES = 4, MOST_HOSTILE = 3 };

typedef struct {
  const VariantBase *base;
  const Reach *reach;
  const Token *tokens;
  const char **changes;
  bool has_changed;
  Random *random;
  Arena *arena;
} Editor;

static const char *text_at(const Editor *editor, size_t token) {
  return editor->changes[token] ? editor->changes[token] : editor->tokens[token].text;
}

static void surround(Editor *editor, size_t token, const char *before, const char *after) {
  editor->changes[token] =
      arena_printf(editor->arena, "%s%s%s", before, text_at(editor, token), after);
  editor->has_changed = true;
}

static Editor begin(const Syntax *syntax, Arena *arena) {
  return (Editor){
      .tokens = syntax->tokens, .changes = syntax_changes(syntax, arena), .arena = arena};
}

static Source finish(const Editor *editor, const Syntax *syntax, const Source *base, Arena *arena) {
  const char *text =
      arena_printf(arena, "%s", syntax_print(syntax, editor->changes, editor->arena));
  return (Source){base->path, text, strlen(text), base->limits};
}

Source variant_layout(const Source *source, Arena *arena) {
  Arena scratch = {0};
  Syntax syntax = syntax_parse(source->text, &scratch);
  Editor editor = begin(&syntax, &scratch);
  for (size_t i = 1; i < syntax.statements.count; i++) {
    const Statement *branch = syntax.statements.items[i];
    Stretch tokens = branch->tokens;
    bool is_plain = branch->parent->kind == STATEMENT_CONTROL && branch->kind == STATEMENT_SIMPLE;
    for (size_t j = tokens.first; is_plain && j < tokens.end; j++)
      is_plain = syntax.tokens[j].kind != TOKEN_DIRECTIVE && !token_is(&syntax.tokens[j], "{");
    if (is_plain) {
      surround(&editor, tokens.first, "{ ", "");
      surround(&editor, tokens.end - 1, "", " }");
    }
  }
  Source result = finish(&editor, &syntax, source, arena);
  arena_free(&scratch);
  return result;
}

// The bracket that opens a function's parameters is the last before its body.
static size_t parameters_of(const Editor *editor, const Statement *function) {
  size_t body = function->children.items[0]->tokens.first, open = function->tokens.first;
  for (size_t i = open; i < body; i = editor->tokens[i].next)
    if (i && token_is(&editor->tokens[i], "(") &&
        !token_is(&editor->tokens[i - 1], "__attribute__"))
      open = i;
  return open;
}

// The case for the kernel that the statement is in, or NULL.
static const Witness *witness_of(const Editor *editor, const Statement *statement) {
  while (statement->kind != STATEMENT_FUNCTION)
    statement = statement->parent;
  size_t open = parameters_of(editor, statement);
  for (size_t i = 0; open && i < editor->base->witness_count; i++)
    if (token_is(&editor->tokens[open - 1], editor->base->witnesses[i].input->kernel))
      return &editor->base->witnesses[i];
  return NULL;
}

// Generated code that is hard to compile and never runs. It writes to one of the kernel's outputs
// if it can, so that no compiler may drop it.
static const char *hostile_code(const Editor *editor, const Statement *statement) {
  const Witness *witness = witness_of(editor, statement);
  const char *buffer = NULL;
  for (size_t i = 0; witness && i < witness->kernel->signature.parameter_count; i++) {
    const Parameter *parameter = &witness->kernel->signature.parameters[i];
    if (parameter->kind == ARGUMENT_GLOBAL && parameter->roles & ROLE_WRITTEN)
      buffer = parameter->name;
  }
  return generator_fragment(random_bits(editor->random), buffer, editor->arena);
}

static void edit_statements(Editor *editor) {
  const Syntax *syntax = editor->reach->syntax;
  unsigned prune_percent = (unsigned)random_between(editor->random, 1, 4) * 25, hostile = 0;
  const Statement *live = NULL;
  uint64_t total = 0;
  for (size_t i = 1, end = 0; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    Stretch tokens = statement->tokens;
    if (tokens.first < end || !reach_is_detachable(editor->reach, statement))
      continue;
    if (!reach_is_dead(editor->reach, statement)) {
      // Inside loops and branches, a barrier gives a compiler the most to do.
      if (editor->reach->is_reached[editor->reach->token_lines[tokens.first]] &&
          random_prefers(editor->random, statement->depth * statement->depth, &total))
        live = statement;
      continue;
    }
    if (random_chance(editor->random, prune_percent)) {
      syntax_replace(editor->changes, tokens, ";");
      end = tokens.end;
      editor->has_changed = true;
    }
    if (hostile < MOST_HOSTILE && random_chance(editor->random, 40)) {
      surround(editor, tokens.first, hostile_code(editor, statement), "");
      hostile++;
    }
  }
  if (live && (!hostile || random_chance(editor->random, 30)))
    surround(editor, live->tokens.first,
             arena_printf(editor->arena, "if (get_num_groups(0) > 0x1000000) %s",
                          hostile_code(editor, live)),
             "");
}

// NULL for what has no literal.
static const char *literal_of(const Parameter *parameter, const Argument *argument, Arena *arena) {
  const Type *type = parameter->type;
  if (parameter->kind != ARGUMENT_VALUE || type->is_aggregate)
    return NULL;
  Scalar scalar = type->fields->scalar;
  const char *name = scalar_name(scalar), *text = "";
  for (unsigned i = 0; i < type->width; i++) {
    uint64_t bits = scalar_load(scalar, argument->bytes + i * scalar_size(scalar));
    if (scalar_is_float(scalar) && !isfinite(scalar_to_double(scalar, bits)))
      return NULL;
    const char *suffix = scalar == SCALAR_DOUBLE ? "" : scalar_is_float(scalar) ? "f" : "u";
    text = arena_printf(arena, "%s%s(%s)%s%s", text, i ? ", " : "", name,
                        number_hex(scalar, bits, arena), suffix);
  }
  return type->width > 1 ? arena_printf(arena, "(%s%u)(%s)", name, type->width, text) : text;
}

// Turns arguments into constants, by assigning to them at the top of the kernel. The parameters
// stay, so that cases and pins still fit.
static void fix_arguments(Editor *editor, const Statement *function, const Witness *witness) {
  const Signature *signature = &witness->kernel->signature;
  size_t open = parameters_of(editor, function);
  Stretch rest = {open + 1, editor->tokens[open].next - 1};
  for (size_t i = 0; i < signature->parameter_count && rest.first < rest.end; i++) {
    const Parameter *parameter = &signature->parameters[i];
    Stretch own = {rest.first, syntax_find(editor->reach->syntax, rest, " , ")};
    rest.first = own.end + 1;
    const char *value = literal_of(parameter, &witness->input->arguments[i], editor->arena);
    if (!value || !token_is(&editor->tokens[own.end - 1], parameter->name) ||
        random_chance(editor->random, 40))
      continue;
    for (size_t j = own.first; j < own.end; j++)
      if (token_is(&editor->tokens[j], "const"))
        editor->changes[j] = "";
    surround(editor, function->children.items[0]->tokens.first, "",
             arena_printf(editor->arena, " %s = %s;", parameter->name, value));
  }
}

static void edit_functions(Editor *editor) {
  const Statement *file = editor->reach->syntax->statements.items[0];
  for (size_t i = 0; i < file->children.count; i++) {
    const Statement *function = file->children.items[i];
    const Witness *witness =
        function->kind == STATEMENT_FUNCTION ? witness_of(editor, function) : NULL;
    if (witness)
      fix_arguments(editor, function, witness);
  }
}

static const Expectation *run(const VariantBase *base, const Kernel *kernel, const Case *input,
                              Arena *arena, Trace *trace) {
  Oracle *oracle = oracle_create(kernel);
  const Expectation *expectation = oracle_run(oracle, input, &base->oracle, arena, trace);
  oracle_free(oracle);
  return expectation;
}

static bool are_alike(const Expectation *left, const Expectation *right) {
  if (right->outcome != OUTCOME_DEFINED || left->output_count != right->output_count)
    return false;
  for (size_t i = 0; i < left->output_count; i++) {
    const Output *one = &left->outputs[i], *other = &right->outputs[i];
    Scalar scalar, same;
    for (size_t at = 0; at < one->size; at += scalar_size(scalar)) {
      Value first = output_value(one, at, &scalar), second = output_value(other, at, &same);
      if (first.state != second.state || (!(first.state & VALUE_UNKNOWN) &&
                                          (first.low != second.low || first.high != second.high)))
        return false;
    }
  }
  return true;
}

static bool is_equivalent(const VariantBase *base, const Expectation *const *expectations,
                          const Source *variant, Arena *arena) {
  Error ignored;
  Program *program = program_compile(variant, base->profile, base->options, &ignored);
  if (!program)
    return false;
  bool holds = true;
  for (size_t i = 0; holds && i < base->witness_count; i++) {
    const Case *input = base->witnesses[i].input;
    const Kernel *kernel = program_find_kernel(program, input->kernel);
    holds = kernel && case_fits_signature(input, &kernel->signature, &ignored) &&
            are_alike(expectations[i], run(base, kernel, input, arena, NULL));
  }
  program_free(program);
  return holds;
}

bool variant_make(const VariantBase *base, uint64_t seed, Arena *arena, Source *variant) {
  Arena scratch = {0};
  Syntax syntax = syntax_parse(base->source->text, &scratch);
  Reach reach = reach_begin(&syntax, base->source->text, &scratch);
  const Expectation **expectations =
      ARENA_ARRAY(&scratch, const Expectation *, base->witness_count);
  for (size_t i = 0; i < base->witness_count; i++) {
    const Witness *witness = &base->witnesses[i];
    Trace trace;
    expectations[i] = run(base, witness->kernel, witness->input, &scratch, &trace);
    reach_add(&reach, witness->kernel, &trace);
  }
  Random random = {seed};
  bool is_made = false;
  for (unsigned try = 0; !is_made && base->witness_count && try < TRIES; try++) {
    Editor editor = begin(&syntax, &scratch);
    editor.base = base;
    editor.reach = &reach;
    editor.random = &random;
    // The last tries make one kind of edit each, in case the other is what cannot be made here.
    if (try != TRIES - 1)
      edit_statements(&editor);
    if (try == TRIES - 1 || (try != TRIES - 2 && random_chance(&random, 50)))
      edit_functions(&editor);
    *variant = finish(&editor, &syntax, base->source, arena);
    is_made = editor.has_changed && is_equivalent(base, expectations, variant, &scratch);
  }
  arena_free(&scratch);
  return is_made;
}
