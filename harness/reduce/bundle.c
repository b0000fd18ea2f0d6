// Keeps the versions in a bundle apart with macros, which give the names that each declares a
// suffix of its own.
#include "harness/reduce/bundle.h"

#include "fuzz/syntax/names.h"
#include "oracles/support/base/text.h"
#include "oracles/support/model/module.h"

#define SUFFIXED "%s_version%zu"

bool bundle_admits(const PreparedTest *test) {
  const Source *source = test->compilation.source;
  // The driver has built a kernel with sub-groups already, to tell their size.
  return test->kernel && !source_is_module(source) && !prepared_itinerary(test) &&
         !test->kernel->signature.uses_sub_groups && !test->kernel->signature.keeps_state &&
         !syntax_has_word(source->text, "define") && !syntax_has_word(source->text, "undef");
}

static void add_name(Strings *names, const Token *name, Arena *arena) {
  if (name->kind == TOKEN_WORD && !token_is_among(name, " enum struct union ") &&
      !text_is_among(name->text, *names))
    LIST_PUSH(arena, *names, name->text);
}

// Functions, variables and types at the scope of the file, and all tags and enumerators.
static Strings shared_names(const char *text, Arena *arena) {
  Syntax syntax = syntax_parse(text, arena);
  const Token *tokens = syntax.tokens;
  Names names = names_find(&syntax, arena);
  Strings shared = {0};
  for (size_t i = 0; i < names.bindings.count; i++)
    if (names.bindings.items[i]->kind != BINDING_PARAMETER &&
        names.bindings.items[i]->statement->depth == 1)
      add_name(&shared, names.bindings.items[i]->declarator.name, arena);
  for (size_t i = 0; i + 2 < syntax.token_count; i++) {
    if (token_is_among(&tokens[i], " enum struct union ") && token_is(&tokens[i + 2], "{"))
      add_name(&shared, &tokens[i + 1], arena);
    size_t open = i + 1 + (tokens[i + 1].kind == TOKEN_WORD);
    if (token_is(&tokens[i], "enum") && token_is(&tokens[open], "{"))
      for (Stretch rest = syntax_inside(&syntax, open); rest.first < rest.end;
           rest.first = syntax_find(&syntax, rest, " , ") + 1)
        add_name(&shared, &tokens[rest.first], arena);
  }
  return shared;
}

static void rename_kernel(PreparedTest *test, const char *name, Arena *arena) {
  Kernel *kernel = arena_copy(arena, test->kernel, sizeof *kernel);
  Launch *launches = arena_copy(arena, test->launches, test->launch_count * sizeof *launches);
  kernel->signature.name = name;
  for (size_t i = 0; i < test->launch_count; i++) {
    Case *input = arena_copy(arena, launches[i].input, sizeof *input);
    input->kernel = name;
    launches[i].input = input;
  }
  test->kernel = kernel;
  test->launches = launches;
}

const Source *bundle_join(PreparedTest *tests, size_t count, Arena *arena) {
  Source *source = arena_copy(arena, tests->compilation.source, sizeof *source);
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < count; i++) {
    const char *own = tests[i].compilation.source->text;
    Strings names = shared_names(own, arena);
    for (size_t j = 0; j < names.count; j++)
      fprintf(out, "#define %s " SUFFIXED "\n", names.items[j], names.items[j], i);
    fprintf(out, "%s\n", own);
    for (size_t j = 0; j < names.count; j++)
      fprintf(out, "#undef %s\n", names.items[j]);
    rename_kernel(&tests[i], arena_printf(arena, SUFFIXED, tests[i].kernel->signature.name, i),
                  arena);
    tests[i].compilation.source = source;
  }
  const char *joined = text_end(&text, arena);
  *source = (Source){source->path, joined, strlen(joined), source->limits};
  return source;
}
