// Files compiled into the program by CMake's embed_files(). Its user declares the table:
//   extern const EmbeddedFile templates[];
#pragma once

#include <stddef.h>
#include <string.h>

// A table is sorted by name, and ends with a NULL name.
typedef struct {
  const char *name; // Relative to the embedded folder.
  const char *text; // With a terminator.
  size_t size;
} EmbeddedFile;

static inline const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name) {
  for (; table->name; table++)
    if (!strcmp(table->name, name))
      return table;
  return NULL;
}
