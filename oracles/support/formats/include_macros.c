// Expands macros as C99 6.10.3 does, as far as the name of a file needs it. No #if is evaluated, so
// a definition counts only if it has no rival, or if it was made in a branch that is still open.
#include "oracles/support/formats/include_macros.h"

#include "oracles/support/base/text.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_TOKENS = 4096, MOST_DEPTH = 64, LONGEST_TOKEN = 4096 }; // Against runaway macros.

typedef struct {
  PpToken name;
  size_t depth, branch; // Where it was defined: in open_branches[depth - 1], if depth is not 0.
  bool has_rival, is_expanding;
} Definition;

typedef struct {
  const char *text;
  bool is_spaced;
} Word;
typedef LIST(Word) Words;
typedef LIST(Words) WordLists;

typedef struct {
  IncludeMacros *macros;
  Arena *arena;
  size_t tokens, depth;
  bool has_failed;
} Expansion;

static const char *spell(PpToken token, Arena *arena) {
  char *text = arena_alloc(arena, (size_t)(token.end - token.start) + 1);
  pp_copy(token, text);
  return text;
}

static uint64_t key_of(const char *name, size_t length) {
  return XXH3_64bits(name, length) | 1;
}

static bool is_same_line(const char *one, const char *other) {
  size_t length = (size_t)(pp_next_line(one) - one);
  return length == (size_t)(pp_next_line(other) - other) && !memcmp(one, other, length);
}

static void define(IncludeMacros *macros, PpToken name) {
  MapValue *slot = map_at(&macros->definitions, key_of(name.start, (size_t)(name.end - name.start)),
                          macros->arena);
  const Definition *old = slot->pointer;
  size_t depth = macros->open_branches.count;
  Definition definition = {
      name, depth, depth ? macros->open_branches.items[depth - 1] : 0,
      .has_rival = old && (old->has_rival || !is_same_line(old->name.start, name.start))};
  slot->pointer = arena_copy(macros->arena, &definition, sizeof definition);
}

void include_macros_note(IncludeMacros *macros, PpToken first) {
  if (!first.directive)
    return;
  bool turns = pp_is_directive(first, "else") || pp_is_directive(first, "elif");
  if ((turns || pp_is_directive(first, "endif")) && macros->open_branches.count)
    macros->open_branches.count--;
  if (turns || !strncmp(first.directive, "if", 2))
    LIST_PUSH(macros->arena, macros->open_branches, ++macros->branch_count);
  if (pp_is_directive(first, "define") && pp_next(pp_next(first)).kind == PP_IDENTIFIER)
    define(macros, pp_next(pp_next(first)));
}

char *define_of_option(const char *value, Arena *arena) {
  size_t length = strcspn(value, "=");
  return arena_printf(arena, "#define %.*s %s\n", (int)length, value,
                      value[length] ? value + length + 1 : "1");
}

void include_macros_add_options(IncludeMacros *macros, const char *options) {
  for (const char *word = NULL; (word = text_next_option(&options, macros->arena));) {
    const char *value =
        strncmp(word, "-D", 2) ? NULL : text_option_value(word, &options, macros->arena);
    if (value)
      include_macros_note(macros, pp_first(define_of_option(value, macros->arena)));
  }
}

static void add(Expansion *expansion, Words *words, Word word) {
  expansion->has_failed |= ++expansion->tokens > MOST_TOKENS || strlen(word.text) > LONGEST_TOKEN;
  if (!expansion->has_failed)
    LIST_PUSH(expansion->arena, *words, word);
}

static Words rest_of_line(Expansion *expansion, PpToken token) {
  Words words = {0};
  for (; token.kind != PP_END && token.kind != PP_NEWLINE && !expansion->has_failed;
       token = pp_next(token))
    add(expansion, &words, (Word){spell(token, expansion->arena), token.is_spaced});
  return words;
}

static bool is_at(Words words, size_t index, const char *text) {
  return index < words.count && !strcmp(words.items[index].text, text);
}

static char *join(Words words, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < words.count; i++)
    fprintf(out, "%s%s", i && words.items[i].is_spaced ? " " : "", words.items[i].text);
  return text_end(&text, arena);
}

// Splits the list whose "(" is at `*index`, and moves `*index` to its ")".
static WordLists split_list(Expansion *expansion, Words words, size_t *index) {
  WordLists lists = {0};
  LIST_PUSH(expansion->arena, lists, {0});
  for (size_t depth = 1; ++*index < words.count;) {
    depth += is_at(words, *index, "(");
    if (is_at(words, *index, ")") && !--depth)
      return lists;
    if (depth == 1 && is_at(words, *index, ","))
      LIST_PUSH(expansion->arena, lists, {0});
    else
      add(expansion, &lists.items[lists.count - 1], words.items[*index]);
  }
  expansion->has_failed = true;
  return lists;
}

static Words expand(Expansion *expansion, Words words);

// The body from `start`, with its parameters replaced, and # and ## carried out.
static Words substitute(Expansion *expansion, Words body, size_t start, WordLists parameters,
                        WordLists arguments) {
  Words result = {0};
  expansion->has_failed |= parameters.count != arguments.count;
  for (size_t i = start; i < body.count && !expansion->has_failed; i++) {
    if (is_at(body, i, "#") || is_at(body, i, "##"))
      continue;
    bool is_quoted = i > start && is_at(body, i - 1, "#"),
         is_pasted = i > start && is_at(body, i - 1, "##");
    Words piece = {&body.items[i], 1, 1};
    for (size_t p = 0; p < parameters.count; p++)
      if (is_at(parameters.items[p], 0, body.items[i].text))
        piece = is_quoted || is_pasted || is_at(body, i + 1, "##")
                    ? arguments.items[p]
                    : expand(expansion, arguments.items[p]);
    Word quoted = {
        is_quoted ? arena_printf(expansion->arena, "\"%s\"", join(piece, expansion->arena)) : "",
        false};
    piece = is_quoted ? (Words){&quoted, 1, 1} : piece;
    for (size_t w = 0; w < piece.count; w++) {
      Word word = {piece.items[w].text, w ? piece.items[w].is_spaced : body.items[i].is_spaced};
      if (!w && is_pasted && result.count) {
        Word left = result.items[--result.count];
        word = (Word){arena_printf(expansion->arena, "%s%s", left.text, word.text), left.is_spaced};
      }
      add(expansion, &result, word);
    }
  }
  return result;
}

static bool is_certain(const IncludeMacros *macros, const Definition *definition) {
  return !definition->has_rival || !definition->depth ||
         (definition->depth <= macros->open_branches.count &&
          macros->open_branches.items[definition->depth - 1] == definition->branch);
}

static Words expand(Expansion *expansion, Words words) {
  Words result = {0};
  expansion->has_failed |= ++expansion->depth > MOST_DEPTH;
  for (size_t i = 0; i < words.count && !expansion->has_failed; i++) {
    Word word = words.items[i];
    Definition *definition =
        map_get(&expansion->macros->definitions, key_of(word.text, strlen(word.text))).pointer;
    Words body = definition ? rest_of_line(expansion, pp_next(definition->name)) : (Words){0};
    bool is_function = is_at(body, 0, "(") && !body.items[0].is_spaced;
    if (!definition || definition->is_expanding || (is_function && !is_at(words, i + 1, "("))) {
      add(expansion, &result, word);
      continue;
    }
    expansion->has_failed |= !is_certain(expansion->macros, definition);
    WordLists parameters = {0}, arguments = {0};
    size_t end = 0;
    if (is_function) {
      i++;
      parameters = split_list(expansion, body, &end);
      arguments = split_list(expansion, words, &i);
    }
    Words replaced = substitute(expansion, body, end + is_function, parameters, arguments);
    definition->is_expanding = true;
    replaced = expand(expansion, replaced);
    definition->is_expanding = false;
    for (size_t w = 0; w < replaced.count; w++)
      add(expansion, &result,
          (Word){replaced.items[w].text, w ? replaced.items[w].is_spaced : word.is_spaced});
  }
  expansion->depth--;
  return result;
}

char *include_macros_expand(IncludeMacros *macros, PpToken operand) {
  Arena scratch = {0};
  Expansion expansion = {macros, .arena = &scratch};
  Words words = expand(&expansion, rest_of_line(&expansion, operand));
  char *text = expansion.has_failed ? NULL : join(words, macros->arena);
  arena_free(&scratch);
  return text;
}
