// Lists a source's edits, weighs them, and makes those that were chosen.
#include "harness/reduce/edits.h"

#include "harness/reduce/cuts.h"

Edit *edits_add(Edits *edits, EditSite site) {
  Edit *edit = ARENA_NEW(edits->arena, Edit);
  edit->site = site;
  LIST_PUSH(edits->arena, edits->all, edit);
  return edit;
}

void edits_change(Edits *edits, Edit *edit, Stretch stretch, const char *text) {
  if (stretch.first < stretch.end)
    LIST_PUSH(edits->arena, edit->changes, {stretch, text, false});
}

void edits_add_text(Edits *edits, EditKind kind, unsigned variant, Stretch whole,
                    const char *text) {
  edits_change(edits, edits_add(edits, (EditSite){kind, variant, .whole = whole}), whole, text);
}

// Only what is around the part changes, so other edits can be made inside it.
void edits_add_part(Edits *edits, EditKind kind, Stretch whole, Stretch part) {
  if (part.first >= part.end)
    return;
  Edit *edit = edits_add(edits, (EditSite){kind, 0, whole, part});
  if (whole.first < part.first)
    LIST_PUSH(edits->arena, edit->changes, {{whole.first, part.first}, "", true});
  edits_change(edits, edit, (Stretch){part.end, whole.end}, "");
}

const char *edits_spell_operand(const Syntax *syntax, Stretch expression, Arena *arena) {
  const Token *tokens = syntax->tokens;
  size_t end = tokens[expression.first].next;
  if (tokens[expression.first].kind == TOKEN_WORD)
    while (end < expression.end && token_is_among(&tokens[end], " ( [ . -> "))
      end = token_is_among(&tokens[end], " ( [ ") ? tokens[end].next : end + 2;
  return arena_printf(arena, end == expression.end ? "%s" : "(%s)",
                      syntax_spell(syntax, expression, arena));
}

bool edits_has_call(const Edits *edits, Stretch stretch) {
  for (size_t i = stretch.first; i < stretch.end; i++)
    if (edits->names.used_at[i] && edits->names.used_at[i]->kind == BINDING_FUNCTION)
      return true;
  return false;
}

// A declaration goes with its last use, so each use carries a share of its weight.
typedef struct {
  const Names *names;
  double *before; // For each token: the weight of all before it.
  double *shares; // For the token of each name that is declared: what one use carries.
} Scales;

static double weigh_plainly(const Scales *scales, Stretch stretch) {
  return scales->before[stretch.end] - scales->before[stretch.first];
}

static double weigh_shares(const Scales *scales, Stretch stretch) {
  double weight = 0;
  for (size_t i = stretch.first; i < stretch.end; i++) {
    const Binding *used = scales->names->used_at[i];
    weight += used && used->name < stretch.first ? scales->shares[used->name] : 0;
  }
  return weight;
}

static Scales make_scales(const Edits *edits) {
  size_t count = edits->syntax->token_count;
  Scales scales = {&edits->names, ARENA_ARRAY(edits->arena, double, count + 1),
                   ARENA_ARRAY(edits->arena, double, count + 1)};
  for (size_t i = 0; i < count; i++)
    scales.before[i + 1] = scales.before[i] + (double)weigh_text(edits->syntax->tokens[i].text);
  for (size_t i = 0; i < edits->names.bindings.count; i++) {
    const Binding *binding = edits->names.bindings.items[i];
    if (binding->uses.count)
      scales.shares[binding->name] =
          (weigh_plainly(&scales, binding->tokens) + weigh_shares(&scales, binding->tokens)) /
          (double)binding->uses.count;
  }
  return scales;
}

// False if it does not lighten the source by itself.
static bool weigh(const Scales *scales, Edit *edit) {
  bool moves_text = edit->site.kind == EDIT_VARIABLE || edit->site.kind == EDIT_FUNCTION;
  bool has_bonus = edit->gain > 0;
  double saved = 0;
  for (size_t i = 0; i < edit->changes.count; i++) {
    const Change *change = &edit->changes.items[i];
    saved += weigh_plainly(scales, change->stretch) - (double)weigh_text(change->text);
    edit->gain += moves_text ? 0 : weigh_shares(scales, change->stretch);
  }
  edit->gain += saved;
  return saved > 0 || (saved == 0 && has_bonus);
}

Edits edits_list(const Syntax *syntax, const char *kernel, unsigned kinds, Arena *arena) {
  Edits edits = {syntax, kernel, arena, .names = names_find(syntax, arena)};
  edits_of_statements(&edits);
  edits_of_variables(&edits);
  if (kinds & ~(unsigned)EDITS_OF_STATEMENTS) {
    edits_of_functions(&edits);
    edits_of_expressions(&edits);
  }
  Scales scales = make_scales(&edits);
  size_t kept = 0;
  for (size_t i = 0; i < edits.all.count; i++)
    if (kinds >> edits.all.items[i]->site.kind & 1 && weigh(&scales, edits.all.items[i]))
      edits.all.items[kept++] = edits.all.items[i];
  edits.all.count = kept;
  return edits;
}

static bool has_lost_its_uses(const Binding *binding, const char *const *changes) {
  for (size_t i = 0; i < binding->uses.count; i++)
    if (!changes[binding->uses.items[i]])
      return false;
  for (size_t i = binding->scope.first; binding->uses.count && i < binding->scope.end; i++)
    if (changes[i] && syntax_has_word(changes[i], binding->declarator.name->text))
      return false;
  return binding->uses.count;
}

// C declares a name before its uses, so one pass from the end finds all that has become unused. A
// call may matter for what it does, so a variable that it initialises stays.
static void sweep(const Edits *edits, const char **changes) {
  for (size_t i = edits->names.bindings.count; i--;) {
    const Binding *binding = edits->names.bindings.items[i];
    if (binding->kind != BINDING_PARAMETER && binding_is_whole_statement(binding) &&
        !changes[binding->tokens.first] && !changes[binding->name] &&
        !token_is(binding->declarator.name, edits->kernel) &&
        !edits_has_call(edits, binding->declarator.value) && has_lost_its_uses(binding, changes))
      syntax_replace(changes, binding->tokens, "");
  }
}

static void drop_argument(Case *input, size_t index) {
  Argument *arguments = input->arguments;
  memmove(arguments + index, arguments + index + 1,
          (--input->argument_count - index) * sizeof(Argument));
  for (size_t i = index; i < input->argument_count; i++)
    if (arguments[i].is_alias && arguments[i].alias_of >= index)
      arguments[i].alias_of = arguments[i].alias_of == index ? i : arguments[i].alias_of - 1;
}

static void drop_arguments(Case *input, Edit *const *chosen, size_t count) {
  for (size_t argument = input->argument_count; argument; argument--)
    for (size_t i = 0; i < count; i++)
      if (chosen[i]->argument == argument)
        drop_argument(input, argument - 1);
}

const size_t *edits_apply(const Edits *edits, Edit *const *chosen, size_t count, Arena *arena,
                          TestCase *proposal) {
  Syntax syntax = *edits->syntax;
  size_t end = syntax.token_count;
  const char **changes = syntax_changes(&syntax, arena);
  bool *is_prefix = ARENA_ARRAY(arena, bool, end);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < chosen[i]->changes.count; j++) {
      const Change *change = &chosen[i]->changes.items[j];
      syntax_replace(changes, change->stretch, change->text);
      memset(is_prefix + change->stretch.first, change->is_prefix,
             change->stretch.end - change->stretch.first);
    }
  sweep(edits, changes);

  Token *tokens = arena_copy(arena, syntax.tokens, (end + 1) * sizeof(Token));
  size_t *places = ARENA_ARRAY(arena, size_t, end + 1);
  for (size_t i = 0; i < end; i++) {
    tokens[i + 1].is_spaced = tokens[i + !is_prefix[i]].is_spaced;
    places[i + 1] = places[i] + (!changes[i]    ? 1
                                 : !*changes[i] ? 0
                                                : syntax_parse(changes[i], arena).token_count);
  }
  syntax.tokens = tokens;
  propose_source(proposal, syntax_print(&syntax, changes, arena));
  for (size_t i = 0; proposal->input && i <= proposal->history_count; i++)
    drop_arguments((Case *)(i ? &proposal->history[i - 1] : proposal->input), chosen, count);
  return places;
}
