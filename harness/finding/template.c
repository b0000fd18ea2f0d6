// Expands a template. The templates are ours, so a mistake in one is an assertion.
#include "harness/finding/template.h"

#include "oracles/support/base/text.h"

#include <assert.h>

static const char *value_of(const Blank *blanks, const char *name) {
  while (blanks->name && strcmp(blanks->name, name))
    blanks++;
  assert(blanks->name);
  return blanks->value ? blanks->value : "";
}

char *template_fill(const EmbeddedFile *files, const char *name, const Blank *blanks,
                    Arena *arena) {
  const EmbeddedFile *file = embedded_find(files, name);
  assert(file);
  Text text;
  FILE *out = text_begin(&text);
  const char *at = file->text;
  for (const char *open = NULL; (open = strstr(at, "{{"));) {
    fwrite(at, 1, (size_t)(open - at), out);
    const char *tag = arena_string(arena, open + 2, strcspn(open + 2, "}"));
    at = open + strlen(tag) + 4;
    if (!strchr("#^/", *tag)) {
      fputs(value_of(blanks, tag), out);
      continue;
    }
    if (*tag != '/' && (*tag == '#') == !*value_of(blanks, tag + 1)) {
      const char *close = arena_printf(arena, "{{/%s}}", tag + 1), *end = strstr(at, close);
      assert(end);
      at = end + strlen(close);
    }
    at += *at == '\n';
  }
  fputs(at, out);
  return text_end(&text, arena);
}
