// Loads a source and the files that it includes as one text, and finds positions in that text. It
// does not preprocess: which #if holds differs from one device to the next, so every include that
// can be found is put in place, inside whatever #if surrounds it.
#include "oracles/support/formats/source_file.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/map.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"
#include "oracles/support/base/tokenizer.h"
#include "oracles/support/formats/include_macros.h"
#include "oracles/support/formats/module_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

typedef struct File {
  const struct File *parent;
  const char *path, *text;
  const char *name;  // In #line marks.
  uint64_t identity; // 0 for a text that is in no file.
  unsigned depth;
  bool has_included;
} File;

typedef struct {
  Arena *arena;
  const char *path; // Of the source itself.
  Strings folders;  // Searched after the including file's own.
  Map texts;        // By identity: each file is read once.
  const SourceOptions *options;
  const Limits *limits;
  IncludeMacros macros;
  size_t bytes_read; // A file counts each time that it is included.
  FILE *out;
  bool has_marks;
  Error *error;
} Loader;

// A name that needs no escape in a #line mark, and forms no trigraph.
static char *mark_name(const char *name, Arena *arena) {
  char *plain = arena_string(arena, name, strlen(name));
  for (char *c = plain; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr(" +,-./=@_", *c))
      *c = '_';
  return plain;
}

static void mark(Loader *loader, const File *file, unsigned line) {
  fprintf(loader->out, "#line %u \"%s\"\n", line, file->name);
  loader->has_marks = true;
}

// The token after the name of the directive that `first` begins, if that is `name`. Or an empty
// one.
static PpToken operand_of(PpToken first, const char *name) {
  return pp_is_directive(first, name) ? pp_next(pp_next(first)) : pp_first("");
}

static unsigned count_lines(const char *from, const char *to) {
  unsigned lines = 0;
  for (; from < to; from++)
    lines += *from == '\n';
  return lines;
}

// The name in #include "name" or <name>, which a macro may give; or NULL.
static char *included_name(Loader *loader, PpToken first) {
  PpToken token = operand_of(first, "include");
  const char *operand =
      token.kind == PP_IDENTIFIER ? include_macros_expand(&loader->macros, token) : token.start;
  if (!operand || (*operand != '"' && *operand != '<'))
    return NULL;
  size_t length = strcspn(operand + 1, *operand == '"' ? "\"\n" : ">\n");
  char *name = arena_string(loader->arena, operand + 1, length);
  for (char *c = name; (c = strchr(c, '\\'));)
    *c = '/';
  return name;
}

static const char *find_header(const Loader *loader, const char *name) {
  for (size_t i = 0; i < loader->options->header_count; i++)
    if (!strcmp(loader->options->headers[i].name, name))
      return loader->options->headers[i].text;
  return NULL;
}

static const char *find_include(Loader *loader, const File *file, const char *name) {
  if (find_header(loader, name))
    return name;
  const char *path = path_join(loader->arena, path_folder(loader->arena, file->path), name);
  for (size_t i = 0; !file_exists(path); i++) {
    if (i == loader->folders.count)
      return NULL;
    path = path_join(loader->arena, loader->folders.items[i], name);
  }
  return path;
}

// The same for every path to one file.
static uint64_t identity_of(const char *path) {
  struct stat status;
  return stat(path, &status)
             ? 0
             : XXH3_64bits_withSeed(&status.st_ino, sizeof status.st_ino, status.st_dev);
}

static const char *read_once(Loader *loader, const File *file) {
  char *text = file->identity ? map_get(&loader->texts, file->identity).pointer : NULL;
  if (!text)
    text = text_read_within(file->path, loader->limits, LIMIT_SOURCE, loader->arena, loader->error);
  if (file->identity)
    map_at(&loader->texts, file->identity, loader->arena)->pointer = text;
  return text;
}

static bool expand(Loader *loader, File *file);

// Conditions are not evaluated here, so a cycle must be cut. A file that names itself is a
// template, and gets one inner copy. One that comes back through others must have a guard, which
// leaves nothing of it.
static bool include(Loader *loader, const File *parent, const char *path, const char *name) {
  const char *header = find_header(loader, path);
  File file = {parent,
               path,
               header,
               mark_name(name, loader->arena),
               header ? map_key(header) : identity_of(path),
               .depth = parent ? parent->depth + 1 : 0};
  bool names_itself = parent && parent->identity == file.identity;
  if (names_itself && parent->parent && parent->parent->identity == file.identity) {
    fputs("#error a file may include itself only one level deep\n", loader->out);
    return true;
  }
  for (const File *open = parent; open && !names_itself; open = open->parent)
    if (open->identity == file.identity)
      return true;
  if (file.depth > limit_of(loader->limits, LIMIT_NESTING))
    return limit_refuse(loader->error, loader->limits, LIMIT_NESTING,
                        "%s: includes nest too deeply", path);
  if (!header && !(file.text = read_once(loader, &file)))
    return false;
  mark(loader, &file, 1);
  return expand(loader, &file);
}

static bool ends_a_branch(PpToken first) {
  return pp_is_directive(first, "else") || pp_is_directive(first, "elif") ||
         pp_is_directive(first, "endif");
}

static void copy_line(Loader *loader, const char *line, const char *end) {
  fwrite(line, 1, (size_t)(end - line), loader->out);
  if (end[-1] != '\n')
    fputc('\n', loader->out);
}

static bool expand(Loader *loader, File *file) {
  bool is_guarded = false;
  unsigned number = 1;
  loader->bytes_read += strlen(file->text);
  for (const char *line = file->text, *end = NULL; *line; line = end) {
    PpToken first = pp_first(line);
    end = pp_next_line(line);
    number += count_lines(line, end - 1) + 1;
    include_macros_note(&loader->macros, first);
    const char *name = included_name(loader, first);
    const char *path = name ? find_include(loader, file, name) : NULL;
    if (path) {
      if (!include(loader, file, path, name))
        return false;
      file->has_included = true;
      mark(loader, file, number);
    } else if (file->parent && !is_guarded && pp_is(operand_of(first, "pragma"), "once")) {
      unsigned long long key = XXH3_64bits(file->text, strlen(file->text));
      fprintf(loader->out, "#ifndef ONCE_%016llX\n#define ONCE_%016llX\n", key, key);
      is_guarded = true;
      mark(loader, file, number);
    } else {
      copy_line(loader, line, end);
      // Marks in a branch that is not taken are skipped with it.
      if (file->has_included && ends_a_branch(first))
        mark(loader, file, number);
    }
    if (size_max(loader->bytes_read, (size_t)ftell(loader->out)) >
        limit_of(loader->limits, LIMIT_SOURCE))
      return limit_refuse(loader->error, loader->limits, LIMIT_SOURCE,
                          "%s: with its includes, the source is too large", loader->path);
  }
  if (is_guarded)
    fputs("#endif\n", loader->out);
  return true;
}

// A relative -I folder is looked for from the working folder, and then from the source's.
static void add_folders(Loader *loader, const char *path, const char *options) {
  const char *own = path_folder(loader->arena, path);
  LIST_PUSH(loader->arena, loader->folders, own);
  for (const char *word = NULL; options && (word = text_next_option(&options, loader->arena));) {
    if (strncmp(word, "-I", 2))
      continue;
    const char *folder = text_option_value(word, &options, loader->arena);
    if (folder) {
      LIST_PUSH(loader->arena, loader->folders, folder);
      LIST_PUSH(loader->arena, loader->folders, path_join(loader->arena, own, folder));
    }
  }
}

bool source_from_text(const char *path, const char *text, const SourceOptions *options,
                      Arena *arena, Source *source, Error *error) {
  Source whole_text = source_of(path, text);
  if (source_is_module(&whole_text))
    return error_set(error, "%s is SPIR-V assembly: make a .spv file of it with spirv-as", path);
  if (options && (options->specializations.count || options->specialization_texts.count))
    return error_set(error, "%s is no SPIR-V module, so it has no specialization constants", path);
  Arena scratch = {0};
  Text body;
  SourceOptions given = options ? *options : (SourceOptions){0};
  Loader loader = {&scratch,
                   path,
                   .options = &given,
                   .limits = &given.limits,
                   .macros.arena = &scratch,
                   .out = text_begin(&body),
                   .error = error};
  File file = {.path = path,
               .text = text,
               .name = mark_name(path_name(path), &scratch),
               .identity = identity_of(path)};
  const char *prelude = given.prelude;
  add_folders(&loader, path, given.build_options);
  include_macros_add_options(&loader.macros, given.build_options ? given.build_options : "");
  bool ok = !prelude || include(&loader, NULL, prelude, path_name(prelude));
  if (prelude)
    mark(&loader, &file, 1);
  ok = ok && expand(&loader, &file);
  const char *whole = text_end(&body, &scratch);
  source->path = arena_string(arena, path, strlen(path));
  source->text = loader.has_marks && !prelude
                     ? arena_printf(arena, "#line 1 \"%s\"\n%s", file.name, whole)
                     : arena_string(arena, whole, strlen(whole));
  source->size = strlen(source->text);
  source->limits = given.limits;
  arena_free(&scratch);
  return ok;
}

bool source_load(const char *path, const SourceOptions *options, Arena *arena, Source *source,
                 Error *error) {
  if (path_has_extension(path, ".spv"))
    return module_load(path, options, arena, source, error);
  Arena scratch = {0};
  const char *text =
      text_read_within(path, options ? &options->limits : NULL, LIMIT_SOURCE, &scratch, error);
  bool ok = text && source_from_text(path, text, options, arena, source, error);
  arena_free(&scratch);
  return ok;
}

const char *source_saved_name(const Source *source) {
  return source_is_module(source) ? SAVED_MODULE : SAVED_SOURCE;
}

bool source_save(const char *folder, const Source *source, Error *error) {
  Arena arena = {0};
  bool is_module = source_is_module(source);
  bool ok = file_write(path_join(&arena, folder, is_module ? SAVED_DISASSEMBLY : SAVED_SOURCE),
                       source->text, source->size, error);
  if (ok && is_module) {
    Module module = module_of_source(source, &arena);
    ok = file_write(path_join(&arena, folder, SAVED_MODULE), module.words,
                    module.count * sizeof *module.words, error);
  }
  arena_free(&arena);
  return ok;
}

// A .spv file cannot hold the values of its specialization constants, so the disassembly does.
bool source_load_saved(const char *folder, const SourceOptions *options, Arena *arena,
                       Source *source, Error *error) {
  const char *module = path_join(arena, folder, SAVED_MODULE);
  if (!file_exists(module))
    return source_load(path_join(arena, folder, SAVED_SOURCE), options, arena, source, error);
  const char *text =
      file_read(path_join(arena, folder, SAVED_DISASSEMBLY), SIZE_MAX, arena, NULL, error);
  if (!text)
    return false;
  Source disassembly = source_of(module, text);
  SourceOptions all = *options;
  all.specializations = module_of_source(&disassembly, arena).specializations;
  return module_load(module, &all, arena, source, error);
}

// The name in a #line mark, which ends at a quote. It equals `file` but for a leading "./".
static bool mark_names(const char *name, const char *file) {
  name += strncmp(name, "./", 2) ? 0 : 2;
  file += strncmp(file, "./", 2) ? 0 : 2;
  return !strncmp(name, file, strlen(file)) && name[strlen(file)] == '"';
}

// Finds the position's line. `is_marked` tells whether any mark names its file: if none does, the
// file is the source itself, under whatever name the compiler gave it.
static const char *find_line(const Source *source, Position position, bool *is_marked) {
  const char *unmarked = NULL, *name = NULL;
  unsigned long number = 1;
  *is_marked = false;
  for (const char *line = source->text, *scanned = line; *line;) {
    size_t length = strcspn(line, "\n");
    // This runs for each line of a kernel, so only lines with a # are tokenized, and none twice.
    bool may_be_mark = line >= scanned && memchr(line, '#', length);
    scanned = may_be_mark ? pp_next_line(line) : scanned;
    PpToken operand = may_be_mark ? operand_of(pp_first(line), "line") : (PpToken){0};
    if (operand.kind == PP_NUMBER) {
      number = strtoul(operand.start, NULL, 10);
      name = pp_next(operand).kind == PP_STRING ? pp_next(operand).start + 1 : name;
      *is_marked |= name && mark_names(name, position.file);
    } else if (number++ == position.line) {
      if (name && mark_names(name, position.file))
        return line;
      unmarked = name || unmarked ? unmarked : line;
    }
    line += length + (line[length] == '\n');
  }
  return *is_marked ? NULL : unmarked;
}

char *source_line(const Source *source, Position position, Arena *arena) {
  bool is_marked = false;
  const char *line = position.file ? find_line(source, position, &is_marked) : NULL;
  return line ? arena_string(arena, line, strcspn(line, "\n")) : NULL;
}

size_t source_line_number(const Source *source, Position position) {
  bool is_marked = false;
  const char *line = find_line(source, position, &is_marked);
  size_t number = line != NULL;
  for (const char *letter = source->text; line && letter < line; letter++)
    number += *letter == '\n';
  return number;
}

char *source_show(const Source *source, Position position, const char *message, Arena *arena) {
  if (!position.file || !position.line)
    return arena_printf(arena, "%s: %s\n", source->path, message);
  bool is_marked = false;
  const char *line = find_line(source, position, &is_marked);
  bool is_main = !is_marked || !strcmp(position.file, mark_name(path_name(source->path), arena));
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "%s:%u:%u: %s\n", is_main ? source->path : position.file, position.line,
          position.column, message);
  if (line) {
    int length = (int)strcspn(line, "\n");
    fprintf(out, "%5u | %.*s\n      | ", position.line, length, line);
    // Columns count bytes. Tabs stay tabs, and a UTF-8 character takes one place.
    for (int i = 0; i < length && i + 1 < (int)position.column; i++)
      if ((line[i] & 0xc0) != 0x80)
        fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
  }
  return text_end(&text, arena);
}
