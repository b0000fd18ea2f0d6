// Puts translation units one after another, and keeps each out of the next one's way: its macros
// are undefined at its end, a declaration that an earlier unit made in the same words is left out,
// and a private name that is taken is renamed by a macro. Nothing is preprocessed, so a macro that
// hides a declaration can defeat this. A caller must not take the result for the program beyond
// doubt.
#include "oracles/support/formats/units.h"

#include "oracles/support/base/text.h"
#include "oracles/support/formats/include_macros.h"

#include <string.h>
#include <xxhash.h>

// One at file scope: up to its semicolon, or the end of its function's body.
typedef struct {
  const char *start, *end;
  uint64_t hash; // Of its tokens.
  PpToken name, tag;
  bool is_static, is_typedef, has_directive, uses_renamed;
} Declaration;

typedef struct {
  Arena *arena;
  Map declarations, names; // The number of the first unit that had each, from 1.
  size_t unit;
  Strings renamed; // In this unit.
} Joiner;

static uint64_t hash_of(PpToken token, uint64_t seed) {
  return XXH3_64bits_withSeed(token.start, (size_t)(token.end - token.start), seed) | 1;
}

static bool is_any(PpToken token, const char *characters) {
  return token.kind == PP_PUNCTUATOR && token.end == token.start + 1 &&
         strchr(characters, *token.start);
}

static const char *spell(PpToken token, Arena *arena) {
  return arena_string(arena, token.start, (size_t)(token.end - token.start));
}

// Reads the declaration from `*cursor` on. At the end of the text, its `end` is NULL.
static Declaration read_declaration(Joiner *joiner, PpToken *cursor) {
  Declaration found = {.name = pp_first("")};
  PpToken before = pp_first("");
  bool is_named = false, is_function = false, follows_struct = false;
  for (int depth = 0; !found.end && cursor->kind != PP_END; *cursor = pp_next(*cursor)) {
    PpToken token = *cursor;
    found.has_directive |= token.directive && found.start;
    if (token.directive || token.kind == PP_NEWLINE)
      continue;
    found.start = found.start ? found.start : token.start;
    found.hash = hash_of(token, found.hash);
    for (size_t i = 0; i < joiner->renamed.count; i++)
      found.uses_renamed |= pp_is(token, joiner->renamed.items[i]);
    if (!depth && !is_named && token.kind == PP_IDENTIFIER && !pp_is(token, "__attribute__")) {
      found.is_static |= pp_is(token, "static");
      found.is_typedef |= pp_is(token, "typedef");
      follows_struct =
          pp_is(found.name, "struct") || pp_is(found.name, "union") || pp_is(found.name, "enum");
      found.name = token;
    } else if (!depth && !is_named && is_any(token, "(=[,") && !pp_is(before, "__attribute__")) {
      is_named = true;
      is_function = is_any(token, "(");
    } else if (!depth && !is_named && follows_struct && is_any(token, "{")) {
      found.tag = found.name;
    }
    depth += is_any(token, "([{") - is_any(token, ")]}");
    if (!depth && is_any(token, is_function ? ";}" : ";"))
      found.end = token.end;
    before = token;
  }
  return found;
}

static bool was_in_earlier_unit(Joiner *joiner, Map *map, uint64_t key) {
  MapValue *first = map_at(map, key, joiner->arena);
  first->number = first->number ? first->number : joiner->unit;
  return first->number < joiner->unit;
}

static void claim_name(Joiner *joiner, PpToken name, bool is_private) {
  if (name.kind == PP_IDENTIFIER && was_in_earlier_unit(joiner, &joiner->names, hash_of(name, 0)) &&
      is_private && !text_is_among(spell(name, joiner->arena), joiner->renamed))
    LIST_PUSH(joiner->arena, joiner->renamed, spell(name, joiner->arena));
}

// The text without its repeated declarations, and with each line in its place.
static char *drop_repeats(Joiner *joiner, const char *text) {
  char *kept = arena_string(joiner->arena, text, strlen(text));
  PpToken cursor = pp_first(text);
  for (Declaration one; (one = read_declaration(joiner, &cursor)).end;) {
    if (was_in_earlier_unit(joiner, &joiner->declarations, one.hash) && !one.is_static &&
        !one.has_directive && !one.uses_renamed &&
        (one.is_typedef || memchr(one.start, '{', (size_t)(one.end - one.start)))) {
      for (char *letter = kept + (one.start - text); letter < kept + (one.end - text); letter++)
        *letter = *letter == '\n' ? '\n' : ' ';
      continue;
    }
    claim_name(joiner, one.tag, true);
    claim_name(joiner, one.name, one.is_static || one.is_typedef);
  }
  return kept;
}

// Gives its -D options as directives, and leaves in `others` what applies to the whole program.
static const char *split_options(const char *options, Strings *others, Arena *arena) {
  Strings directives = {0};
  for (const char *word = NULL; (word = text_next_option(&options, arena));) {
    bool has_value = !strncmp(word, "-D", 2) || !strncmp(word, "-I", 2);
    const char *value = has_value ? text_option_value(word, &options, arena) : NULL;
    if (value && word[1] == 'D')
      LIST_PUSH(arena, directives, define_of_option(value, arena));
    else if (!has_value)
      LIST_PUSH(arena, *others, word);
  }
  return text_join(directives, "", arena);
}

static void write_unit(Joiner *joiner, const char *defines, const char *text, FILE *out) {
  joiner->renamed.count = 0;
  text = drop_repeats(joiner, text);
  for (size_t i = 0; i < joiner->renamed.count; i++)
    defines = arena_printf(joiner->arena, "%s#define %s %s_of_unit_%zu\n", defines,
                           joiner->renamed.items[i], joiner->renamed.items[i], joiner->unit);
  text =
      arena_printf(joiner->arena, "%s#line 1 \"unit-%zu.cl\"\n%s\n", defines, joiner->unit, text);
  fputs(text, out);
  for (const char *line = text; *line; line = pp_next_line(line)) {
    PpToken first = pp_first(line), name = pp_next(pp_next(first));
    // A unit may define one of OpenCL's own macros, for a compiler that lacks it.
    if (pp_is_directive(first, "define") && strncmp(name.start, "cl_", 3) &&
        strncmp(name.start, "M_", 2) && !pp_is(name, "NULL"))
      fprintf(out, "#undef %s\n", spell(name, joiner->arena));
  }
}

bool units_join(const Unit *units, size_t count, Arena *arena, Unit *joined, Error *error) {
  *joined = units[0];
  if (count == 1)
    return true;
  Joiner joiner = {.arena = arena};
  Text text;
  FILE *out = text_begin(&text);
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    Strings others = {0};
    joiner.unit = i + 1;
    write_unit(&joiner, split_options(units[i].options, &others, arena), units[i].text, out);
    const char *options = text_join(others, " ", arena);
    ok = !i || !strcmp(options, joined->options) ||
         error_set(error, "its program links units with different options, \"%s\" and \"%s\"",
                   joined->options, options);
    joined->options = options;
  }
  joined->text = text_end(&text, arena);
  return ok;
}
