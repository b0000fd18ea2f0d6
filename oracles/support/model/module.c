// The words come last, so no string of the module can pass for them.
#include "oracles/support/model/module.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char opening[] = "; SPIR-V 1.", words_mark[] = "\n; The module's words:",
                  specialization_mark[] = "\n; Specialization (id, bytes, bits):";

bool source_is_module(const Source *source) {
  return source->text && !strncmp(source->text, opening, strlen(opening));
}

// The end of the text, if it has no words.
const char *module_essence(const Source *source) {
  const char *last = source->text + source->size;
  for (const char *at = source->text; (at = strstr(at, words_mark)); at++)
    last = at;
  return last;
}

Module module_of_source(const Source *source, Arena *arena) {
  LIST(uint32_t) words = {0};
  Module module = {0};
  const char *start = module_essence(source);
  char *at = (char *)start + (*start ? strlen(words_mark) : 0), *end;
  for (;; at = end) {
    unsigned long word = strtoul(at + strspn(at, "\n;"), &end, 16);
    if (end == at + strspn(at, "\n;"))
      break;
    LIST_PUSH(arena, words, (uint32_t)word);
  }
  while (!strncmp(at, specialization_mark, strlen(specialization_mark))) {
    Specialization given = {.id = (uint32_t)strtoul(at + strlen(specialization_mark), &at, 10)};
    given.size = (unsigned)strtoul(at, &at, 10);
    given.bits = strtoull(at, &at, 16);
    LIST_PUSH(arena, module.specializations, given);
  }
  module.words = words.items;
  module.count = words.count;
  return module;
}

char *module_text(const Module *module, const char *disassembly, Arena *arena) {
  enum { WORDS_A_LINE = 16 };
  char *bytes = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&bytes, &size); // Not text.h, which the worker does not link.
  if (!out)
    abort();
  fprintf(out, "%s%u\n%s%s", opening, module_minor_version(module), disassembly, words_mark);
  for (size_t i = 0; i < module->count; i++)
    fprintf(out, "%s %" PRIx32, i % WORDS_A_LINE ? "" : "\n;", module->words[i]);
  for (size_t i = 0; i < module->specializations.count; i++) {
    const Specialization *given = &module->specializations.items[i];
    fprintf(out, "%s %" PRIu32 " %u 0x%" PRIx64, specialization_mark, given->id, given->size,
            given->bits);
  }
  fputc('\n', out);
  fclose(out);
  char *text = arena_string(arena, bytes, size);
  free(bytes);
  return text;
}

char *module_assembly(const Source *source, Arena *arena) {
  const char *words = module_essence(source), *constants = strstr(words, specialization_mark);
  return arena_printf(arena, "%.*s%s", (int)(words - source->text), source->text,
                      constants ? constants : "");
}

void module_specialize(Module *module, Specialization given, Arena *arena) {
  for (size_t i = 0; i < module->specializations.count; i++)
    if (module->specializations.items[i].id == given.id) {
      module->specializations.items[i] = given;
      return;
    }
  LIST_PUSH(arena, module->specializations, given);
}

const uint32_t *module_next(const Module *module, const uint32_t *instruction) {
  size_t at = instruction ? (size_t)(instruction - module->words) + instruction_length(instruction)
                          : MODULE_HEADER_WORDS;
  if (at >= module->count)
    return NULL;
  size_t length = instruction_length(&module->words[at]);
  return length && length <= module->count - at ? &module->words[at] : NULL;
}
