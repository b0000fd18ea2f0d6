// Quotes around one word may be meant to make a string, so those are left for the oracle to refuse.
#include "harness/commands/check/definitions.h"

#include "oracles/support/base/text.h"
#include "oracles/support/model/module.h"

// `definition` is NAME=VALUE.
static void write_definition(const char *definition, FILE *out) {
  const char *equals = strchr(definition, '=');
  fputs("#define ", out);
  for (const char *at = definition; *at; at++)
    if (*at != '"')
      fputc(at == equals || *at == '\n' ? ' ' : *at, out);
  fputc('\n', out);
}

bool definitions_move_to_source(TestCase *test, Arena *arena) {
  if (source_is_module(&test->source))
    return false;
  Strings kept = {0};
  Text text;
  FILE *out = text_begin(&text);
  const char *rest = test->options;
  for (const char *word; (word = text_next_option(&rest, arena));) {
    const char *value = strncmp(word, "-D", 2) ? NULL
                        : word[2]              ? word + 2
                                               : text_next_option(&rest, arena);
    if (value && strchr(value, ' ') && strchr(value, '=') && !strpbrk(value, "'\\"))
      write_definition(value, out);
    else
      LIST_PUSH(arena, kept, value && !word[2] ? arena_printf(arena, "-D %s", value) : word);
  }
  const char *definitions = text_end(&text, arena);
  if (!*definitions)
    return false;
  test->options = text_join(kept, " ", arena);
  test->source.text =
      arena_printf(arena, "%s#line 1 \"kernel.cl\"\n%s", definitions, test->source.text);
  test->source.size = strlen(test->source.text);
  return true;
}
