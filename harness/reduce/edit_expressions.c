// Edits inside expressions: one becomes an operand of its own or a constant, or loses a detail.
#include "harness/reduce/cuts.h"
#include "harness/reduce/edits.h"

#include <ctype.h>

enum { DEEPEST = 200 };

// The operator that binds least, or the stretch's end.
static size_t weakest_operator(const Token *tokens, Stretch stretch) {
  static const char *const levels[] = {" || ",    " && ",        " | ",     " ^ ",   " & ",
                                       " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
  for (size_t level = 0; level < COUNT_OF(levels); level++) {
    size_t found = stretch.end;
    for (size_t i = tokens[stretch.first].next; i < stretch.end; i = tokens[i].next)
      if (token_is_among(&tokens[i], levels[level]) &&
          (tokens[i - 1].kind != TOKEN_SIGN || token_is_among(&tokens[i - 1], " ) ] ++ -- ")))
        found = i;
    if (found < stretch.end)
      return found;
  }
  return stretch.end;
}

static void add_for_list(Edits *edits, Stretch list, unsigned depth);

static void add_in_brackets(Edits *edits, Stretch stretch, unsigned depth) {
  const Token *tokens = edits->syntax->tokens;
  for (size_t i = stretch.first; i < stretch.end; i = tokens[i].next) {
    Stretch inside = syntax_inside(edits->syntax, i);
    bool is_cast = token_is(&tokens[i], "(") && tokens[i].next < stretch.end &&
                   (i == stretch.first || tokens[i - 1].kind != TOKEN_WORD) &&
                   !token_is_among(&tokens[tokens[i].next], " . -> [ ++ -- ");
    if (is_cast || table_length(edits->syntax, i))
      continue;
    add_for_list(edits, inside, depth + 1);
    size_t comma = inside.end;
    for (size_t j = inside.first; token_is(&tokens[i], "{") && j < inside.end; j = tokens[j].next)
      comma = token_is(&tokens[j], ",") ? j : comma;
    if (comma < inside.end)
      edits_add_text(edits, EDIT_DETAIL, 0, (Stretch){comma, inside.end}, "");
  }
}

// An expression becomes one of its operands, and then those are treated alike.
static void add_operands(Edits *edits, Stretch whole, unsigned depth) {
  const Syntax *syntax = edits->syntax;
  if (whole.first + 1 >= whole.end || depth > DEEPEST)
    return;
  size_t split = syntax_find(syntax, whole, " ? "), colon = syntax_find(syntax, whole, " : ");
  split = split < whole.end ? split : weakest_operator(syntax->tokens, whole);
  if (split < whole.end) {
    Stretch parts[] = {{whole.first, split}, {split + 1, colon}, {colon + 1, whole.end}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
      edits_add_part(edits, EDIT_OPERAND, whole, parts[i]);
      add_operands(edits, parts[i], depth + 1);
      // An operand may be needed, but not for its value.
      if (parts[i].first < parts[i].end && syntax->tokens[parts[i].first].kind != TOKEN_LITERAL &&
          strncmp(syntax->tokens[parts[i].first].text, "CLK_", 4))
        edits_add_text(edits, EDIT_CONSTANT, 1, parts[i], "1");
    }
    return;
  }
  const Token *first = &syntax->tokens[whole.first];
  size_t open = whole.first + (first->kind == TOKEN_WORD);
  if (token_is(&syntax->tokens[open], "(") && syntax->tokens[open].next == whole.end) {
    for (Stretch rest = syntax_inside(syntax, open); rest.first < rest.end;) {
      size_t comma = syntax_find(syntax, rest, " , ");
      // A constant is offered for the whole anyway.
      if (open == whole.first || syntax->tokens[rest.first].kind != TOKEN_LITERAL ||
          comma > rest.first + 1)
        edits_add_part(edits, EDIT_OPERAND, whole, (Stretch){rest.first, comma});
      // Some built-ins, such as read_imagef, have a form without an argument in the middle.
      if (open > whole.first && !edits->names.used_at[whole.first] && rest.first > open + 1 &&
          comma < rest.end)
        edits_add_text(edits, EDIT_OPERAND, 0, (Stretch){rest.first - 1, comma}, "");
      rest.first = comma + 1;
    }
  } else if (first->kind == TOKEN_SIGN && !token_is_among(&syntax->tokens[first->next], " . -> ")) {
    Stretch operand = {first->next, whole.end}; // Without its cast or its sign.
    edits_add_part(edits, EDIT_OPERAND, whole, operand);
    if (operand.first < operand.end) {
      add_operands(edits, operand, depth + 1);
      return;
    }
  }
  add_in_brackets(edits, whole, depth);
}

// Expressions and declarators between commas and semicolons.
static void add_for_list(Edits *edits, Stretch list, unsigned depth) {
  const Syntax *syntax = edits->syntax;
  for (size_t end = 0; list.first < list.end && depth <= DEEPEST; list.first = end + 1) {
    end = syntax_find(syntax, list, " , ; ");
    size_t equals = syntax_find(syntax, (Stretch){list.first, end}, ASSIGNMENTS);
    Stretch value = {equals < end ? equals + 1 : list.first, end};
    const Token *first = &syntax->tokens[value.first];
    // A maintainer would stop to wonder at barrier(0).
    if (value.first < end && (depth || equals < end) && strncmp(first->text, "CLK_", 4) &&
        (first->kind != TOKEN_LITERAL || value.first + 1 < end)) {
      edits_add_text(edits, EDIT_CONSTANT, 0, value, "0");
      edits_add_text(edits, EDIT_CONSTANT, 1, value, "1");
    }
    add_operands(edits, value, depth);
    if (equals == end)
      continue;
    add_in_brackets(edits, (Stretch){list.first, equals}, depth);
    edits_add_text(edits, EDIT_DETAIL, 0, (Stretch){equals, equals + 1}, "=");
  }
}

static void add_for_number(Edits *edits, size_t index) {
  const char *text = edits->syntax->tokens[index].text;
  Stretch whole = {index, index + 1};
  size_t length = strlen(text);
  edits_add_text(edits, EDIT_CONSTANT, 1, whole, "1");
  if (index && *text != '0' && token_is(&edits->syntax->tokens[index - 1], "[")) {
    Edit *edit = edits_add(edits, (EditSite){EDIT_CONSTANT, .whole = whole});
    edits_change(edits, edit, whole, "0");
    edit->gain = 1; // As weigh_source() counts it.
  }
  while (strchr("uUlL", text[length - 1]))
    length--;
  if (length > 1 || *text != '1')
    edits_add_text(edits, EDIT_DETAIL, 0, whole, arena_string(edits->arena, text, length));
  if (length > 1)
    edits_add_text(edits, EDIT_CONSTANT, 2, whole, "8");
}

static void add_for_tokens(Edits *edits) {
  const Syntax *syntax = edits->syntax;
  for (size_t i = 0; i < syntax->token_count; i++) {
    const Token *token = &syntax->tokens[i];
    if (table_length(syntax, i))
      i = token->next - 1;
    else if (isdigit((unsigned char)*token->text))
      add_for_number(edits, i);
    else if (token_is_among(token, " const volatile restrict static inline read_only unsigned "))
      edits_add_text(edits, EDIT_DETAIL, 0, (Stretch){i, i + 1}, "");
    else if (token_is(token, "__attribute__") && token_is(token + 1, "("))
      edits_add_text(edits, EDIT_DETAIL, 0, (Stretch){i, token[1].next}, "");
  }
}

void edits_of_expressions(Edits *edits) {
  const Syntax *syntax = edits->syntax;
  for (size_t i = 1; i < syntax->statements.count; i++) {
    const Statement *statement = syntax->statements.items[i];
    Stretch whole = statement->tokens;
    const Token *first = &syntax->tokens[whole.first];
    bool is_return = token_is(first, "return");
    if (statement->kind == STATEMENT_CONTROL && token_is(first, "do") && statement->children.count)
      add_in_brackets(edits, (Stretch){statement->children.items[0]->tokens.end, whole.end}, 0);
    else if (statement->kind == STATEMENT_CONTROL && token_is(first + 1, "("))
      add_for_list(edits, syntax_inside(syntax, whole.first + 1), 1);
    if (statement->kind != STATEMENT_SIMPLE || statement->children.count)
      continue;
    add_for_list(edits, (Stretch){whole.first + is_return, whole.end}, is_return);
    // A call may be needed for what it does, and not for its result.
    size_t equals = syntax_find(syntax, whole, ASSIGNMENTS);
    Stretch value = {equals + 1, whole.end - 1};
    if (!declaration_is(syntax, statement) && edits_has_call(edits, value))
      edits_add_part(edits, EDIT_OPERAND, (Stretch){whole.first, value.end}, value);
  }
  add_for_tokens(edits);
}
