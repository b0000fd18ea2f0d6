// Reads features from a source's tokens. Names, the spelling of loops, and whether code stands in a
// helper function make no difference: a helper inherits the surroundings of its calls.
#include "harness/finding/features.h"

#include "fuzz/syntax/declaration.h"
#include "harness/finding/module_features.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <stdlib.h>

// Any other feature is the name of a built-in, and so specific.
static const struct Feature {
  const char *name;
  unsigned weight;
  const char *phrase;
} table[] = {
    {"barrier", 3, "a barrier"},
    {"barrier-in-loop", 2, "a barrier in a loop"},
    {"barrier-in-branch", 2, "a barrier in a branch"},
    {"ragged-loop", 2, "a loop whose trips differ between work-items"},
    {"nested-loop", 1, "nested loops"},
    {"loop", 2, "a loop"},
    {"divergent-branch", 1, "a branch on which work-items differ"},
    {"branch", 1, "a uniform branch"},
    {"switch", 1, "a switch"},
    {"jump", 1, "a break, continue or goto"},
    {"return", 1, "an early return"},
    {"work-items", 1, "several work-items"},
    {"union", 3, "a union"},
    {"packed", FEATURE_SPECIFIC, "a packed struct"},
    {"struct-argument", 3, "a struct or union as a kernel's argument"},
    {"struct-parameter", 3, "a struct or union passed to a function"},
    {"struct", 1, "a struct"},
    {"constant-table", 3, "a constant table"},
    {"large-array", FEATURE_SPECIFIC, "a large private array"},
    {"array", 1, "an array"},
    {"pointer-select", 3, "a choice between pointers"},
    {"local", 1, "local memory"},
    {"volatile", 1, "a volatile access"},
    {"vector3", 2, "a vector of 3"},
    {"vector", 1, "a vector"},
    {"half", 2, "halves"},
    {"float", 1, "floats"},
    {"double", 2, "doubles"},
    {"long", 1, "a 64-bit integer"},
    {"narrow", 1, "a char or a short"},
    {"divide", 1, "a division"},
    {"float-multiply", FEATURE_SPECIFIC, "a multiplication"},
    {"float-add", FEATURE_SPECIFIC, "an addition or a subtraction"},

    {"division-by-zero", FEATURE_SPECIFIC, "a division by zero"},
};

static const struct Feature *find_feature(const char *name) {
  for (size_t i = 0; i < COUNT_OF(table); i++)
    if (!strcmp(table[i].name, name))
      return &table[i];
  return NULL;
}

bool feature_is_builtin(const char *feature) {
  return !find_feature(feature);
}

unsigned feature_weight(const char *feature) {
  // These do what operators do, so a reduction often leaves one that the bug does not need.
  static const char *const plain[] = {"min", "max", "select", "isnan", "fabs", "vload", "vstore"};
  const struct Feature *known = find_feature(feature);
  for (size_t i = 0; !known && i < COUNT_OF(plain); i++)
    if (!strcmp(feature, plain[i]))
      return 2;
  return known ? known->weight : FEATURE_SPECIFIC;
}

const char *feature_phrase(const char *feature, Arena *arena) {
  const struct Feature *known = find_feature(feature);
  return known ? known->phrase : arena_printf(arena, "%s()", feature);
}

enum { IN_LOOP = 1, IN_BRANCH = 2, IN_SWITCH = 4 };

typedef struct {
  Syntax syntax;
  const Token *tokens;
  Arena *arena;
  LIST(const Statement *) functions;
  Strings defined;  // Functions, types and macros of the source.
  Strings varying;  // Names whose values may differ between work-items.
  Strings records;  // Words that name a struct or a union.
  uint8_t *context; // IN_ flags for each token, within its own function.
  Strings features;
  size_t uses; // Of all features together.
} Survey;

static bool add_once(Strings *list, const char *text, Arena *arena) {
  bool is_new = !text_is_among(text, *list);
  if (is_new)
    LIST_PUSH(arena, *list, text);
  return is_new;
}

static void note(Survey *survey, bool has, const char *feature) {
  survey->uses += has;
  if (has)
    add_once(&survey->features, feature, survey->arena);
}

static bool starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

static bool is_call(const Token *token) {
  return token->kind == TOKEN_WORD && token_is(token + 1, "(") &&
         !token_is_among(token,
                         " if for while do switch return sizeof vec_step __attribute__ aligned "
                         "reqd_work_group_size work_group_size_hint vec_type_hint else "
                         "intel_reqd_sub_group_size opencl_unroll_hint ");
}

// A built-in's name without its width, type or rounding. NULL for those that nearly all kernels
// call.
static const char *builtin_family(const char *name, Arena *arena) {
  static const char *const families[] = {"convert",      "vload_half", "vloada_half", "vstore_half",
                                         "vstorea_half", "vload",      "vstore",      "read_image",
                                         "write_image",  "atomic"};
  if ((starts_with(name, "get_") && !starts_with(name, "get_image")) || starts_with(name, "as_"))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (starts_with(name, families[i]))
      return arena_printf(arena, "%s%s", families[i], strstr(name, "_sat") ? "_sat" : "");
  return name;
}

static void list_definitions(Survey *survey) {
  const Statement *file = survey->syntax.statements.items[0];
  for (size_t i = 0; i < file->children.count; i++) {
    const Statement *child = file->children.items[i];
    const Token *name = declaration_name(&survey->syntax, child),
                *first = &survey->tokens[child->tokens.first];
    if (name)
      add_once(&survey->defined, name->text, survey->arena);
    if (starts_with(first->text, "#define "))
      add_once(&survey->defined,
               arena_string(survey->arena, first->text + 8, strcspn(first->text + 8, " (")),
               survey->arena);
    if (child->kind == STATEMENT_FUNCTION && name)
      LIST_PUSH(survey->arena, survey->functions, child);
    else if (token_is(first, "typedef") && token_is_among(first + 1, " struct union "))
      add_once(&survey->records, survey->tokens[child->tokens.end - 2].text, survey->arena);
    else if (child->kind == STATEMENT_SIMPLE &&
             syntax_find(&survey->syntax, child->tokens, " constant __constant ") <
                 child->tokens.end &&
             syntax_find(&survey->syntax, child->tokens, " [ ") < child->tokens.end)
      note(survey, true, "constant-table");
  }
}

static bool varies(const Survey *survey, Stretch stretch) {
  for (const Token *token = &survey->tokens[stretch.first]; token < &survey->tokens[stretch.end];
       token++)
    if (token->kind == TOKEN_WORD &&
        (token_is_among(token, " get_global_id get_local_id get_global_linear_id "
                               "get_local_linear_id get_sub_group_local_id get_sub_group_id ") ||
         text_is_among(token->text, survey->varying)))
      return true;
  return false;
}

static Stretch brackets_after(const Survey *survey, const Token *token) {
  return (Stretch){(size_t)(token + 1 - survey->tokens), token[1].next};
}

// A name varies if it is assigned something that does. So do the parameters of a function that is
// given such a value, and a function that returns one.
static bool spread_variation(Survey *survey) {
  const Syntax *syntax = &survey->syntax;
  bool has_spread = false;
  for (size_t i = 1; i < syntax->token_count; i++) {
    const Token *token = &survey->tokens[i];
    if (token[-1].kind != TOKEN_WORD ||
        !token_is_among(token, " = += -= *= /= %= &= |= ^= <<= >>= "))
      continue;
    size_t end = syntax_find(syntax, (Stretch){i, syntax->token_count}, " , ; ) ");
    if (varies(survey, (Stretch){i, end}))
      has_spread |= add_once(&survey->varying, token[-1].text, survey->arena);
  }
  for (size_t f = 0; f < survey->functions.count; f++) {
    const Statement *function = survey->functions.items[f];
    const Token *name = declaration_name(syntax, function);
    Stretch parameters = brackets_after(survey, name);
    bool is_given = false;
    for (size_t i = function->tokens.end; i < syntax->token_count; i++)
      is_given |= token_is(&survey->tokens[i], name->text) &&
                  varies(survey, brackets_after(survey, &survey->tokens[i]));
    for (size_t i = parameters.first; is_given && i < parameters.end; i++)
      if (survey->tokens[i].kind == TOKEN_WORD && token_is_among(&survey->tokens[i + 1], " , ) "))
        has_spread |= add_once(&survey->varying, survey->tokens[i].text, survey->arena);
    if (varies(survey, function->tokens))
      has_spread |= add_once(&survey->varying, name->text, survey->arena);
  }
  return has_spread;
}

static void mark_contexts(Survey *survey) {
  for (size_t s = 0; s < survey->syntax.statements.count; s++) {
    const Statement *statement = survey->syntax.statements.items[s];
    const Token *first = &survey->tokens[statement->tokens.first];
    uint8_t flags = token_is(first, "switch") ? IN_BRANCH | IN_SWITCH
                    : token_is(first, "if")   ? IN_BRANCH
                                              : IN_LOOP;
    for (size_t c = 0; statement->kind == STATEMENT_CONTROL && c < statement->children.count; c++) {
      Stretch body = statement->children.items[c]->tokens;
      for (size_t i = body.first; i < body.end; i++)
        survey->context[i] =
            (uint8_t)((survey->context[i] & (flags == IN_LOOP ? ~IN_SWITCH : ~0)) | flags);
    }
  }
}

static void note_type(Survey *survey, const char *word) {
  static const char *const types[][2] = {{"half", "half"}, {"float", "float"}, {"double", "double"},
                                         {"long", "long"}, {"char", "narrow"}, {"short", "narrow"},
                                         {"int", NULL}};
  word += starts_with(word, "convert_") ? strlen("convert_")
          : starts_with(word, "as_")    ? strlen("as_")
                                        : 0;
  word += *word == 'u';
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    if (!starts_with(word, types[i][0]))
      continue;
    const char *width = word + strlen(types[i][0]), *rest = width + strspn(width, "0123456789");
    if (*rest && strncmp(rest, "_sat", 4) && strncmp(rest, "_rt", 3))
      continue;
    note(survey, types[i][1], types[i][1]);
    note(survey, rest > width, "vector");
    note(survey, *width == '3', "vector3");
  }
}

// Whether `name` is declared as an array with hundreds of elements, in no named address space.
static bool is_large_private_array(const Survey *survey, const Token *name) {
  enum { LARGE_ARRAY = 512 };
  if (!token_is(name + 1, "[") || name[2].kind != TOKEN_LITERAL ||
      strtoul(name[2].text, NULL, 0) < LARGE_ARRAY)
    return false;
  const Token *token = name;
  while (token > survey->tokens && token[-1].kind == TOKEN_WORD)
    if (token_is_among(--token, " local __local constant __constant return else do "))
      return false;
  return token < name;
}

static void note_word(Survey *survey, const Token *token, uint8_t own, uint8_t inherited) {
  uint8_t context = own | inherited;
  note_type(survey, token->text);
  if (token_is_among(token, " barrier work_group_barrier ")) {
    note(survey, true, "barrier");
    note(survey, context & IN_LOOP, "barrier-in-loop");
    note(survey, context & IN_BRANCH, "barrier-in-branch");
  } else if (token_is_among(token, " for while ")) {
    note(survey, true, "loop");
    note(survey, context & IN_LOOP, "nested-loop");
    note(survey, varies(survey, brackets_after(survey, token)), "ragged-loop");
  } else if (token_is_among(token, " if switch ")) {
    note(survey, true,
         varies(survey, brackets_after(survey, token)) ? "divergent-branch" : "branch");
  } else if (is_call(token) && !text_is_among(token->text, survey->defined)) {
    const char *family = builtin_family(token->text, survey->arena);
    note(survey, family && (strcmp(family, "convert") || strstr(token->text, "_rt")), family);
    // Each of these waits for its group, as a barrier does.
    note(survey, starts_with(token->text, "sub_group_") || starts_with(token->text, "work_group_"),
         "barrier");
  }
  note(survey, token_is_among(token, " switch union struct volatile packed "), token->text);
  note(survey, token_is_among(token, " local __local "), "local");
  note(survey, token_is(token, "return") && own, "return");
  note(survey,
       token_is_among(token, " goto continue ") || (token_is(token, "break") && !(own & IN_SWITCH)),
       "jump");
  note(survey,
       token > survey->tokens && token[-1].kind == TOKEN_WORD &&
           !token_is_among(token - 1, " return else do ") && token_is(token + 1, "["),
       "array");
  note(survey, is_large_private_array(survey, token), "large-array");
}

static void note_tokens(Survey *survey, Stretch stretch, uint8_t inherited) {
  for (size_t i = stretch.first; i < stretch.end; i++) {
    const Token *token = &survey->tokens[i];
    if (token->kind == TOKEN_WORD)
      note_word(survey, token, survey->context[i], inherited);
    note(survey, token_is_among(token, " / % /= %= "), "divide");
    note(survey, token_is_among(token, " ? : ") && token_is(token + 1, "&"), "pointer-select");
    // A macro's text is one token.
    if (starts_with(token->text, "#define ")) {
      Survey macro = *survey;
      macro.syntax = syntax_parse(token->text + 8, survey->arena);
      macro.tokens = macro.syntax.tokens;
      macro.context = arena_alloc(survey->arena, macro.syntax.token_count + 1);
      note_tokens(&macro, (Stretch){0, macro.syntax.token_count}, inherited);
      survey->features = macro.features;
      survey->uses = macro.uses;
    }
  }
}

static bool takes_record(const Survey *survey, const Statement *function) {
  Stretch list = brackets_after(survey, declaration_name(&survey->syntax, function));
  bool is_record = false, is_pointer = false;
  for (const Token *token = &survey->tokens[list.first]; token < &survey->tokens[list.end];
       token++) {
    is_record |=
        token_is_among(token, " struct union ") || text_is_among(token->text, survey->records);
    is_pointer |= token_is(token, "*");
    if (token_is_among(token, " , ) ") && is_record && !is_pointer)
      return true;
    if (token_is(token, ","))
      is_record = is_pointer = false;
  }
  return false;
}

// From the last function back, since a caller comes after what it calls.
static void note_functions(Survey *survey) {
  size_t count = survey->functions.count, end = survey->syntax.token_count;
  uint8_t *around = arena_alloc(survey->arena, end + 1); // What each token inherits.
  for (size_t f = count; f--;) {
    const Statement *function = survey->functions.items[f];
    const Token *name = declaration_name(&survey->syntax, function);
    uint8_t inherited = 0;
    for (size_t i = function->tokens.end; i < survey->syntax.token_count; i++)
      if (token_is(&survey->tokens[i], name->text))
        inherited |= (survey->context[i] | around[i]) & (IN_LOOP | IN_BRANCH);
    memset(around + function->tokens.first, inherited,
           function->tokens.end - function->tokens.first);
    note_tokens(survey, (Stretch){function->tokens.end, end}, 0);
    note_tokens(survey, function->tokens, inherited);
    end = function->tokens.first;
    bool is_kernel =
        syntax_find(&survey->syntax, function->tokens, " kernel __kernel ") < function->tokens.end;
    note(survey, takes_record(survey, function),
         is_kernel ? "struct-argument" : "struct-parameter");
  }
  note_tokens(survey, (Stretch){0, end}, 0);
}

static int compare_words(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static Strings sorted(Strings list) {
  if (list.count)
    qsort((void *)list.items, list.count, sizeof *list.items, compare_words);
  return list;
}

static Survey survey_of(const char *text, Arena *arena) {
  Survey survey = {syntax_parse(text, arena), .arena = arena};
  survey.tokens = survey.syntax.tokens;
  survey.context = arena_alloc(arena, survey.syntax.token_count + 1);
  list_definitions(&survey);
  return survey;
}

const char *features_needed_source(const TestCase *test, Arena *arena) {
  if (source_is_module(&test->source))
    return module_assembly(&test->source, arena);
  Syntax syntax = syntax_parse(test->source.text, arena);
  return test->input ? declaration_keep_needed(&syntax, test->input->kernel, arena)
                     : test->source.text;
}

bool features_has_other_kernels(const TestCase *test, Arena *arena) {
  if (source_is_module(&test->source))
    return false;
  Syntax syntax = syntax_parse(test->source.text, arena);
  size_t count = 0;
  for (size_t i = 0; i < syntax.token_count; i++)
    count += token_is_among(&syntax.tokens[i], " kernel __kernel ");
  return test->input && count > 1;
}

// Nearly every kernel adds and multiplies, so that tells something only of a kernel that does
// nothing else, to floats.
static void note_float_operators(Survey *survey) {
  bool has_floats = false;
  for (size_t i = 0; i < survey->features.count; i++) {
    const char *feature = survey->features.items[i];
    bool is_float =
        !strcmp(feature, "half") || !strcmp(feature, "float") || !strcmp(feature, "double");
    has_floats |= is_float;
    if (!is_float && feature_weight(feature) > (feature_is_builtin(feature) ? 2 : 1))
      return;
  }
  for (size_t f = 0; has_floats && f < survey->functions.count; f++) {
    Stretch body = survey->functions.items[f]->children.items[0]->tokens;
    for (size_t i = body.first; i < body.end;
         i = token_is(&survey->tokens[i], "[") ? survey->tokens[i].next : i + 1) {
      const Token *token = &survey->tokens[i];
      bool is_binary = token[-1].kind != TOKEN_SIGN || token_is_among(token - 1, " ) ] ");
      note(survey, is_binary && token_is_among(token, " * *= "), "float-multiply");
      note(survey, is_binary && token_is_among(token, " + += - -= "), "float-add");
    }
  }
}

static Survey survey_test(const TestCase *test, Arena *arena) {
  enum { MOST_ROUNDS = 8 };
  bool is_module = source_is_module(&test->source);
  Survey survey = survey_of(is_module ? "" : features_needed_source(test, arena), arena);
  Strings uses = is_module ? module_features(&test->source, arena) : (Strings){0};
  for (size_t i = 0; i < uses.count; i++)
    note(&survey, true, uses.items[i]);
  mark_contexts(&survey);
  for (int round = 0; round < MOST_ROUNDS && spread_variation(&survey);)
    round++;
  note_functions(&survey);
  note_float_operators(&survey);

  note(&survey, test->input && ndrange_work_items(&test->input->range) > 1, "work-items");
  return survey;
}

Strings features_of(const TestCase *test, Arena *arena) {
  return sorted(survey_test(test, arena).features);
}

size_t features_count_uses(const TestCase *test, Arena *arena) {
  return survey_test(test, arena).uses;
}

const char *features_words(const char *text, Arena *arena) {
  Survey survey = survey_of(text, arena);
  for (const Token *token = survey.tokens; token < survey.tokens + survey.syntax.token_count;
       token++) {
    const char *builtin = is_call(token) && !text_is_among(token->text, survey.defined)
                              ? builtin_family(token->text, arena)
                              : NULL;
    note(&survey, builtin, builtin);
    note(&survey, token_is_among(token, " for while do "), "loop");
    note(&survey, token_is_among(token, " if switch goto struct union constant local volatile "),
         token->text);
  }
  return text_join(sorted(survey.features), " ", arena);
}
