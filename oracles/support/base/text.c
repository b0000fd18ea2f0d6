// Reads users' text files, splits build options, and moves text into and out of JSON. Jansson
// decides what is valid UTF-8, since it must accept the result.
#include "oracles/support/base/text.h"

#include "oracles/support/base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static char *latin1_to_utf8(const char *text, Arena *arena) {
  char *converted = arena_alloc(arena, 2 * strlen(text) + 1), *out = converted;
  for (const unsigned char *in = (const unsigned char *)text; *in; in++) {
    if (*in >= 0x80)
      *out++ = (char)(0xc0 | *in >> 6);
    *out++ = (char)(*in & (*in >= 0x80 ? 0xbf : 0x7f));
  }
  return converted;
}

static bool is_utf8(const char *text) {
  json_t *string = json_string(text);
  bool valid = string != NULL;
  json_decref(string);
  return valid;
}

static void unify_line_ends(char *text) {
  char *out = text;
  for (const char *in = text; *in; in++) {
    if (*in != '\r')
      *out++ = *in;
    else if (in[1] != '\n')
      *out++ = '\n';
  }
  *out = '\0';
}

char *text_after_mark(char *text) {
  return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

char *text_read(const char *path, size_t limit, Arena *arena, Error *error) {
  size_t size = 0;
  char *text = file_read(path, limit, arena, &size, error);
  if (!text)
    return NULL;
  if (strlen(text) != size) {
    bool is_wide = !strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2);
    error_set(error, "%s %s: save it as UTF-8 text", path,
              is_wide ? "is UTF-16" : "has NUL bytes, so it is binary or UTF-16");
    return NULL;
  }
  text = text_after_mark(text);
  unify_line_ends(text);
  return is_utf8(text) ? text : latin1_to_utf8(text, arena);
}

char *text_read_within(const char *path, const Limits *limits, Limit limit, Arena *arena,
                       Error *error) {
  char *text = text_read(path, limit_of(limits, limit), arena, error);
  if (!text && errno == EFBIG)
    limit_refuse(error, limits, limit, "%s is too large", path);
  return text;
}

const char *text_next_option(const char **text, Arena *arena) {
  const char *start = *text;
  while (isspace((unsigned char)*start))
    start++;
  const char *end = start;
  for (bool quoted = false; *end && (quoted || !isspace((unsigned char)*end)); end++)
    quoted ^= *end == '"';
  *text = end;
  return end == start ? NULL : arena_string(arena, start, (size_t)(end - start));
}

const char *text_option_value(const char *option, const char **text, Arena *arena) {
  const char *value = option[2] ? option + 2 : text_next_option(text, arena);
  size_t length = value ? strlen(value) : 0;
  bool quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"';
  return quoted ? arena_string(arena, value + 1, length - 2) : value;
}

bool text_is_among(const char *text, Strings list) {
  for (size_t i = 0; i < list.count; i++)
    if (!strcmp(text, list.items[i]))
      return true;
  return false;
}

bool text_is_selected(const char *name, Strings patterns) {
  for (size_t i = 0; i < patterns.count; i++)
    if (!fnmatch(patterns.items[i], name, 0))
      return true;
  return !patterns.count;
}

json_t *text_to_json(const char *text) {
  if (!text)
    text = "";
  json_t *string = json_string(text);
  if (!string) {
    Arena arena = {0};
    string = json_string(latin1_to_utf8(text, &arena));
    arena_free(&arena);
  }
  return string;
}

static const char *json_advice(const json_error_t *problem) {
  switch (json_error_code(problem)) {
  case json_error_numeric_overflow: return "put the number in quotes";
  case json_error_stack_overflow: return "our formats nest only a few levels deep";
  case json_error_premature_end_of_input: return "the file ends too early";
  default:
    return "JSON has no comments, single quotes, trailing commas or repeated keys, and hex, inf "
           "and nan go in quotes";
  }
}

json_t *text_parse_json(const char *path, const char *text, Error *error) {
  json_error_t problem;
  json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
  if (!json && !*problem.text) // Jansson has no message for this.
    error_set(error, "%s: out of memory", path);
  else if (!json)
    error_set(error, "%s:%d:%d: %s (%s)", path, problem.line, problem.column, problem.text,
              json_advice(&problem));
  return json;
}

bool text_has_format(const json_t *object, int format, Error *error) {
  double found = json_number_value(json_object_get(object, "format"));
  if (found > format)
    return error_set(error, "it has format %g, and this clverdict reads up to %d: use a newer one",
                     found, format);
  return (found >= 1 && found == (int)found) || error_set(error, "it needs \"format\": %d", format);
}

const char *text_shell_word(const char *word, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  bool is_plain = *word;
  for (const char *c = word; *c; c++) {
    is_plain &= isalnum((unsigned char)*c) || strchr("+,-./:=@_", *c);
    fprintf(out, *c == '\'' ? "'\\'%c" : "%c", *c);
  }
  const char *escaped = text_end(&text, arena);
  return is_plain ? escaped : arena_printf(arena, "'%s'", escaped);
}

FILE *text_begin(Text *text) {
  text->stream = open_memstream(&text->bytes, &text->size);
  if (!text->stream)
    abort();
  return text->stream;
}

char *text_end(Text *text, Arena *arena) {
  if (fclose(text->stream))
    abort();
  char *copy = arena_string(arena, text->bytes, text->size);
  free(text->bytes);
  return copy;
}

char *text_to_xml(const char *text, Arena *arena) {
  Text escaped;
  FILE *out = text_begin(&escaped);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    if (strchr("<>&\"\n", *at))
      fprintf(out, "&#%d;", *at);
    else
      fputc(*at < ' ' || *at > '~' ? '?' : *at, out);
  }
  return text_end(&escaped, arena);
}

const char *text_slug(const char *text, Arena *arena) {
  char *result = arena_alloc(arena, strlen(text) + 1), *out = result;
  for (bool has_gap = false; *text; text++) {
    bool is_kept = isalnum((unsigned char)*text) || *text == '.';
    if (is_kept && has_gap && out > result)
      *out++ = '-';
    if (is_kept)
      *out++ = (char)tolower((unsigned char)*text);
    has_gap = !is_kept;
  }
  return result;
}

Strings text_split(const char *text, const char *separators, Arena *arena) {
  Strings pieces = {0};
  for (size_t length; *(text += strspn(text, separators)); text += length)
    LIST_PUSH(arena, pieces, arena_string(arena, text, length = strcspn(text, separators)));
  return pieces;
}

const char *text_join(Strings pieces, const char *separator, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < pieces.count; i++)
    fprintf(out, "%s%s", i ? separator : "", pieces.items[i]);
  return text_end(&text, arena);
}

size_t text_count_nonblank(const char *text) {
  size_t count = 0;
  for (; *text; text++)
    count += !isspace((unsigned char)*text);
  return count;
}

const char *text_printable(const char *text, Arena *arena) {
  char *copy = arena_printf(arena, "%s", text);
  for (char *at = copy; *at; at++)
    if (iscntrl((unsigned char)*at))
      *at = ' ';
  return copy;
}

json_t *json_of_texts(Strings texts) {
  json_t *list = json_array();
  for (size_t i = 0; i < texts.count; i++)
    json_array_append_new(list, text_to_json(texts.items[i]));
  return list;
}

char *text_c_literal(const char *bytes, const char *indent, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "%s\"", indent ? indent : "");
  for (const char *c = bytes; c && *c; c++) {
    bool ends_trigraph = *c == '?' && c > bytes && c[-1] == '?';
    if (*c == '\n' && indent && c[1])
      fprintf(out, "\\n\"\n%s\"", indent);
    else if (*c == '\n' || *c == '\t')
      fputs(*c == '\n' ? "\\n" : "\\t", out);
    else if (*c == '"' || *c == '\\' || ends_trigraph)
      fprintf(out, "\\%c", *c);
    else if (isprint((unsigned char)*c))
      fputc(*c, out);
    else
      fprintf(out, "\\%03o", (unsigned char)*c);
  }
  fputc('"', out);
  return text_end(&text, arena);
}
