// Fills templates, such as those of harness/finding/templates. {{name}} is replaced by a value,
// which is not looked at again. Lines from {{#name}} to {{/name}} stay if the value is not empty,
// and those from
// {{^name}} to {{/name}} if it is.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/embedded.h"

#include <stdbool.h>

// A table ends with a NULL name. A NULL value is empty.
typedef struct {
  const char *name, *value;
} Blank;

static inline const char *blank_if(bool condition) {
  return condition ? "yes" : "";
}

char *template_fill(const EmbeddedFile *files, const char *name, const Blank *blanks, Arena *arena);
