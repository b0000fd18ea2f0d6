// Cuts of the source. Plain deletion stalls where each statement feeds the next, so a deleted
// declaration that is still used stays, with a trivial value: a constant, or whatever flowed into
// the deleted run. That takes a chain of any length out in a few steps.
#include "fuzz/syntax/declaration.h"
#include "harness/reduce/cuts.h"

#include <ctype.h>

#define ASSIGNMENTS " = += -= *= /= %= &= |= ^= <<= >>= "

typedef struct {
  const Syntax *syntax;
  const Token *tokens;
  const char **changes;
  Arena *arena;
} Editor;

// A CLK_ constant's number is the driver's, and the oracle cannot see it in a folded conversion. So
// no cut may move one into a statement that has no use for it.
static uint64_t count_stray_constants(const char *text) {
  static const char *const users[] = {"barrier",           "fence", "sampler_t", "read_image",
                                      "get_image_channel", "case",  "#define"};
  uint64_t count = 0;
  for (size_t length = 0; *text; text += length + (text[length] != '\0')) {
    length = strcspn(text, ";{}");
    bool is_stray = memmem(text, length, "CLK_", 4);
    for (size_t i = 0; is_stray && i < COUNT_OF(users); i++)
      is_stray = !memmem(text, length, users[i], strlen(users[i]));
    count += is_stray;
  }
  return count;
}

uint64_t weigh_source(const char *text) {
  uint64_t weight = count_stray_constants(text) << 32;
  for (const char *c = text; *c; c++)
    if (!isspace((unsigned char)*c))
      weight += 1U + (isalpha((unsigned char)*c) && (c == text || !isalnum((unsigned char)c[-1])));
  return weight;
}

static Editor begin(const CutInput *best, Arena *arena) {
  const Syntax *syntax = best->syntax;
  return (Editor){syntax, syntax->tokens, syntax_changes(syntax, arena), arena};
}

static bool finish(const Editor *editor, TestCase *proposal) {
  return propose_source(proposal, syntax_print(editor->syntax, editor->changes, editor->arena));
}

static const char *spell(const Editor *editor, Stretch stretch) {
  return syntax_spell(editor->syntax, stretch, editor->arena);
}

bool cut_layout(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  Editor editor = begin(best, arena);
  return !number && finish(&editor, proposal);
}

// A directive may use the name too, anywhere in its text.
static bool is_used(const Editor *editor, const Token *name, Stretch stretch) {
  for (size_t i = stretch.first; name && i < stretch.end; i++) {
    const Token *token = &editor->tokens[i];
    if (editor->changes[i]               ? token_is(name, editor->changes[i])
        : token->kind == TOKEN_DIRECTIVE ? strstr(token->text, name->text) != NULL
                                         : token_is(token, name->text))
      return true;
  }
  return false;
}

static Stretch scope_after(const Statement *statement) {
  return (Stretch){statement->tokens.end, statement->parent->tokens.end};
}

// The variable that was assigned last before the run, of those that the run uses.
static const char *inflow(const Editor *editor, Stretch run) {
  for (size_t i = run.first; i-- > 1;)
    if (editor->tokens[i - 1].kind == TOKEN_WORD &&
        token_is_among(&editor->tokens[i], ASSIGNMENTS) &&
        is_used(editor, &editor->tokens[i - 1], run))
      return editor->tokens[i - 1].text;
  return "0";
}

// Before C23 a label needs a statement, and the drivers' compilers differ in that.
static bool follows_label(const Statement *statement, const Token *first) {
  return statement->tokens.first && statement->kind != STATEMENT_MARK && token_is(first - 1, ":");
}

static void delete_statement(const Editor *editor, const Statement *statement, const char *kernel,
                             const char *value) {
  Stretch rest = statement->tokens;
  bool is_function = statement->kind == STATEMENT_FUNCTION, stays = false;
  if (is_function)
    rest.end = statement->children.items[0]->tokens.first;
  const Token *first = &editor->tokens[rest.first];
  // See cut_directives().
  stays = !strncmp(first->text, "#pragma OPENCL EXTENSION", 24);
  if (!strncmp(first->text, "#define ", 8)) {
    const char *name = first->text + 8;
    Token macro = {.text = arena_string(editor->arena, name, strcspn(name, " ("))};
    stays = is_used(editor, &macro, (Stretch){rest.end, editor->syntax->token_count});
  }
  for (; (is_function || declaration_is(editor->syntax, statement)) && rest.first < rest.end;) {
    Declarator declarator = declaration_next(editor->syntax, rest);
    stays |= is_used(editor, declarator.name, scope_after(statement)) ||
             (is_function && declarator.name && token_is(declarator.name, kernel));
    if (declarator.is_plain && declarator.value.first < declarator.value.end &&
        statement->depth > 1)
      syntax_replace(editor->changes, declarator.value,
                     token_is(&editor->tokens[declarator.value.first], "{") ? "{0}" : value);
    rest.first = declarator.end + 1;
  }
  if (!stays)
    syntax_replace(editor->changes, statement->tokens, follows_label(statement, first) ? ";" : "");
}

static bool is_record(const Statement *block) {
  return block->parent && block->parent->kind == STATEMENT_SIMPLE;
}

bool cut_statements(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  enum { VALUES = 2 };
  Editor editor = begin(best, arena);
  size_t skip = number / VALUES, run = best->run;
  for (size_t i = best->syntax->statements.count; i--;) {
    const Statement *block = best->syntax->statements.items[i];
    size_t count = block->children.count, runs = (count + run - 1) / run;
    if (block->kind != STATEMENT_BLOCK || block->depth != best->depth || 2 * count <= run ||
        (count == 1 && is_record(block)))
      continue;
    if (skip >= runs) {
      skip -= runs;
      continue;
    }
    Statement *const *children = block->children.items;
    size_t end = count - skip * run, first = end > run ? end - run : 0;
    // C has no empty struct.
    if (end - first == count && is_record(block))
      first++;
    const char *value = number % VALUES ? "1"
                                        : inflow(&editor, (Stretch){children[first]->tokens.first,
                                                                    children[end - 1]->tokens.end});
    while (end-- > first)
      delete_statement(&editor, children[end], proposal->input ? proposal->input->kernel : "",
                       value);
    return finish(&editor, proposal);
  }
  return false;
}

// A list of replacements, of which only the wanted one is made.
typedef struct {
  Editor editor;
  size_t skip;
  bool is_made;
} Offers;

static void offer(Offers *offers, Stretch stretch, const char *text) {
  if (!offers->is_made && (offers->is_made = !offers->skip--))
    syntax_replace(offers->editor.changes, stretch, text);
}

static void offer_part(Offers *offers, Stretch whole, Stretch part) {
  if (part.first < part.end)
    offer(offers, whole, offers->skip || offers->is_made ? "" : spell(&offers->editor, part));
}

static Stretch inside(Stretch brackets) {
  return (Stretch){brackets.first + 1, brackets.end - 1};
}

// A branch or a loop becomes its body, an else goes, and so do needless braces.
bool cut_control(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  Offers offers = {begin(best, arena), number, false};
  for (size_t i = best->syntax->statements.count; i-- > 1;) {
    const Statement *statement = best->syntax->statements.items[i];
    Statement *const *children = statement->children.items;
    size_t count = statement->children.count;
    StatementKind around = statement->parent->kind;
    for (size_t j = 0; statement->kind == STATEMENT_CONTROL && j < count; j++)
      offer_part(&offers, statement->tokens, children[j]->tokens);
    if (statement->kind == STATEMENT_CONTROL && count == 2)
      offer(&offers, (Stretch){children[0]->tokens.end, statement->tokens.end}, "");
    if (statement->kind == STATEMENT_BLOCK &&
        (around == STATEMENT_BLOCK || (around == STATEMENT_CONTROL && count == 1)))
      offer_part(&offers, statement->tokens, inside(statement->tokens));
  }
  return offers.is_made && finish(&offers.editor, proposal);
}

// A variable is replaced by its first value.
bool cut_variables(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  Editor editor = begin(best, arena);
  for (size_t i = best->syntax->statements.count; i-- > 1;) {
    const Statement *statement = best->syntax->statements.items[i];
    if (!declaration_is(editor.syntax, statement))
      continue;
    Declarator only = declaration_next(editor.syntax, statement->tokens);
    Stretch value = only.value, scope = scope_after(statement);
    if (!only.name || value.first == value.end || only.end + 1 != statement->tokens.end || number--)
      continue;
    bool is_primary =
        value.first + 1 == value.end || editor.tokens[value.first + 1].next == value.end;
    const char *text = arena_printf(arena, is_primary ? "%s" : "(%s)", spell(&editor, value));
    for (size_t use = scope.first; use < scope.end; use++)
      if (token_is(&editor.tokens[use], only.name->text) &&
          !token_is_among(&editor.tokens[use - 1], " . -> "))
        editor.changes[use] = text;
    syntax_replace(editor.changes, statement->tokens, "");
    return finish(&editor, proposal);
  }
  return false;
}

// The operator that binds least, or the stretch's end.
static size_t weakest_operator(const Editor *editor, Stretch stretch) {
  static const char *const levels[] = {" || ",    " && ",        " | ",     " ^ ",   " & ",
                                       " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
  for (size_t level = 0; level < COUNT_OF(levels); level++) {
    size_t found = stretch.end;
    for (size_t i = editor->tokens[stretch.first].next; i < stretch.end;
         i = editor->tokens[i].next) {
      const Token *before = &editor->tokens[i - 1];
      if (token_is_among(&editor->tokens[i], levels[level]) &&
          (before->kind != TOKEN_SIGN || token_is_among(before, " ) ] ++ -- ")))
        found = i;
    }
    if (found < stretch.end)
      return found;
  }
  return stretch.end;
}

static void offer_list(Offers *offers, Stretch list, unsigned depth);

static void offer_in_brackets(Offers *offers, Stretch stretch, unsigned depth) {
  const Token *tokens = offers->editor.tokens;
  for (size_t i = stretch.first; i < stretch.end; i = tokens[i].next)
    if (!table_length(offers->editor.syntax, i))
      offer_list(offers, inside((Stretch){i, tokens[i].next}), depth + 1);
}

// An expression becomes one of its operands, and then those are treated alike.
static void offer_operands(Offers *offers, Stretch whole, unsigned depth) {
  const Editor *editor = &offers->editor;
  if (whole.first + 1 >= whole.end || offers->is_made || depth > 200)
    return;
  size_t split = syntax_find(editor->syntax, whole, " ? ");
  size_t colon = syntax_find(editor->syntax, whole, " : ");
  split = split < whole.end ? split : weakest_operator(editor, whole);
  Stretch parts[] = {{whole.first, split}, {split + 1, colon}, {colon + 1, whole.end}};
  for (size_t i = 0; split < whole.end && i < COUNT_OF(parts); i++)
    offer_part(offers, whole, parts[i]);
  for (size_t i = 0; split < whole.end && i < COUNT_OF(parts); i++)
    offer_operands(offers, parts[i], depth + 1);
  if (split < whole.end)
    return;
  const Token *first = &editor->tokens[whole.first];
  size_t open = whole.first + (first->kind == TOKEN_WORD);
  if (token_is(&editor->tokens[open], "(") && editor->tokens[open].next == whole.end) {
    for (Stretch rest = inside((Stretch){open, whole.end}); rest.first < rest.end;) {
      size_t comma = syntax_find(editor->syntax, rest, " , ");
      offer_part(offers, whole, (Stretch){rest.first, comma});
      rest.first = comma + 1;
    }
  } else if (first->kind == TOKEN_SIGN) {
    offer_part(offers, whole, (Stretch){first->next, whole.end}); // Without its cast or its sign.
  }
  offer_in_brackets(offers, whole, depth);
}

// Expressions and declarators between commas and semicolons.
static void offer_list(Offers *offers, Stretch list, unsigned depth) {
  const Editor *editor = &offers->editor;
  for (size_t end = 0; list.first < list.end && !offers->is_made; list.first = end + 1) {
    end = syntax_find(editor->syntax, list, " , ; ");
    size_t equals = syntax_find(editor->syntax, (Stretch){list.first, end}, ASSIGNMENTS);
    Stretch value = {equals < end ? equals + 1 : list.first, end};
    // A maintainer would stop to wonder at barrier(0).
    const Token *first = &editor->tokens[value.first];
    if (value.first < end && (depth || equals < end) && first->kind != TOKEN_LITERAL &&
        strncmp(first->text, "CLK_", 4)) {
      offer(offers, value, "0");
      offer(offers, value, "1");
    }
    offer_operands(offers, value, depth);
    if (equals < end)
      offer_in_brackets(offers, (Stretch){list.first, equals}, depth);
  }
}

bool cut_expressions(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  Offers offers = {begin(best, arena), number, false};
  for (size_t i = best->syntax->statements.count; i-- > 1 && !offers.is_made;) {
    const Statement *statement = best->syntax->statements.items[i];
    Stretch stretch = statement->tokens;
    const Token *first = &offers.editor.tokens[stretch.first];
    bool is_return = token_is(first, "return");
    if (statement->kind == STATEMENT_CONTROL && token_is(first + 1, "("))
      offer_list(&offers, inside((Stretch){stretch.first + 1, first[1].next}), 1);
    else if (statement->kind == STATEMENT_SIMPLE && !statement->children.count)
      offer_list(&offers, (Stretch){stretch.first + is_return, stretch.end}, is_return);
  }
  return offers.is_made && finish(&offers.editor, proposal);
}

static void drop_argument(Case *input, size_t index) {
  if (index >= input->argument_count)
    return;
  Argument *arguments = input->arguments;
  memmove(arguments + index, arguments + index + 1,
          (--input->argument_count - index) * sizeof(Argument));
  for (size_t i = index; i < input->argument_count; i++)
    if (arguments[i].is_alias && arguments[i].alias_of >= index)
      arguments[i].alias_of = arguments[i].alias_of == index ? i : arguments[i].alias_of - 1;
}

// Takes item `index` and a comma out of the list that opens at `open`. False if it has none such.
static bool drop_item(const Editor *editor, size_t open, size_t index) {
  Stretch rest = inside((Stretch){open, editor->tokens[open].next});
  for (size_t i = 0; i < index && rest.first < rest.end; i++)
    rest.first = syntax_find(editor->syntax, rest, " , ") + 1;
  size_t end = syntax_find(editor->syntax, rest, " , ");
  if (rest.first < rest.end)
    syntax_replace(editor->changes,
                   (Stretch){rest.first - (index > 0), end + (!index && end < rest.end)}, "");
  return rest.first < rest.end;
}

// A parameter goes from a function, from each call of it and, for the kernel, from the cases.
bool cut_parameters(const CutInput *best, size_t number, Arena *arena, TestCase *proposal) {
  for (size_t i = 1; i < best->syntax->statements.count; i++) {
    const Statement *function = best->syntax->statements.items[i];
    if (function->kind != STATEMENT_FUNCTION)
      continue;
    Editor editor = begin(best, arena);
    const Token *name = declaration_name(editor.syntax, function);
    size_t count = 0;
    while (name && drop_item(&editor, (size_t)(name + 1 - editor.tokens), count))
      count++;
    if (number >= count) {
      number -= count;
      continue;
    }
    editor = begin(best, arena);
    for (size_t use = 0; use < best->syntax->token_count; use++)
      if (token_is(&editor.tokens[use], name->text))
        drop_item(&editor, use + 1, count - 1 - number);
    for (size_t j = 0; proposal->input && j <= proposal->history_count; j++)
      if (token_is(name, proposal->input->kernel))
        drop_argument((Case *)(j ? &proposal->history[j - 1] : proposal->input),
                      count - 1 - number);
    return finish(&editor, proposal);
  }
  return false;
}
