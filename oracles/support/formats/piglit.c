// Parses the header of a piglit test. That is a [config] section and then [test] sections, each of
// "key: value" lines. A test starts from the settings of [config]. The defaults are those of
// piglit's program-tester.c, which differ from its documentation: without a local_size, a group has
// one work-item.
#include "oracles/support/formats/piglit.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/piglit_argument.h"

#include <ctype.h>

typedef struct {
  Argument argument;
  bool is_input, is_output;
} Slot;

// [config], or one [test].
typedef struct {
  GivenTest test;
  unsigned line;
  LIST(Slot) slots;
  LIST(Expected) expected;
  LIST(Remark) remarks;
} Section;

typedef struct {
  Arena *arena;
  Given *given;
  char *cursor;
  unsigned line, next_line;
  Section config, *section; // `section` is NULL before [config].
  LIST(Section *) tests;
  const char *source_file, *source_text;
  ContentsTotal total;
  Error *error;
} Parser;

static char *trim(char *text) {
  while (isspace((unsigned char)*text))
    text++;
  for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]); end--)
    text[end - 1] = '\0';
  return text;
}

// Splits "key: value" in place. NULL if the text has another form.
static char *split_key(char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  char *colon = text + length + strspn(text + length, " \t");
  if (!length || *colon != ':')
    return NULL;
  text[length] = '\0';
  return trim(colon + 1);
}

static void note_remark(Parser *parser, const char *comment) {
  char *key = trim(arena_string(parser->arena, comment, strlen(comment)));
  const char *value = split_key(key);
  if (value && parser->section)
    LIST_PUSH(parser->arena, parser->section->remarks, (Remark){key, value});
}

// The next line without its comment, joined in place with those that a backslash continues.
static char *next_line(Parser *parser) {
  char *joined = parser->cursor, *out = joined;
  parser->line = parser->next_line;
  for (bool continues = true; continues && parser->cursor; parser->next_line++) {
    char *line = strsep(&parser->cursor, "\n"), *comment = strchr(line, '#');
    if (comment) {
      *comment = '\0';
      if (!*trim(line))
        note_remark(parser, comment + 1);
    }
    line = trim(line);
    size_t length = strlen(line);
    memmove(out, line, length + 1);
    out += length;
    if ((continues = length && out[-1] == '\\'))
      out[-1] = ' ';
  }
  return trim(joined);
}

static bool parse_sizes(char *value, bool may_be_null, size_t sizes[3], Error *error) {
  sizes[0] = sizes[1] = sizes[2] = 0;
  if (may_be_null && !strcasecmp(value, "null"))
    return true;
  size_t count = 0;
  for (const char *word = NULL; *(word = contents_next_word(&value)); count++)
    if (count == 3 || *word == '-' || !piglit_integer(word, &sizes[count]))
      return error_set(error, "up to three sizes go here, and '%s' is none of them", word);
  return count || error_set(error, "the sizes are missing");
}

static bool parse_small(const char *value, unsigned scale, unsigned *number, Error *error) {
  uint64_t wide = 0;
  if (!piglit_integer(value, &wide) || wide > 99)
    return error_set(error, "'%s' is not a whole number below 100", value);
  *number = (unsigned)wide * scale;
  return true;
}

static bool add_argument(Parser *parser, char *value, bool is_output) {
  Section *section = parser->section;
  Argument argument;
  Expected expected;
  if (!piglit_argument_parse(value, &parser->total, parser->arena, &argument, &expected,
                             parser->error))
    return false;
  while (section->slots.count <= expected.argument)
    LIST_PUSH(parser->arena, section->slots, (Slot){0});
  Slot *slot = &section->slots.items[expected.argument];
  if (is_output ? slot->is_output : slot->is_input)
    return error_set(parser->error, "argument %zu is given twice", expected.argument);
  if ((slot->is_input || slot->is_output) &&
      (slot->argument.kind != argument.kind || slot->argument.size != argument.size))
    return error_set(parser->error, "arg_in and arg_out differ in the size or kind of argument %zu",
                     expected.argument);
  if (!is_output) {
    *slot = (Slot){argument, true, slot->is_output};
    return true;
  }
  if (argument.kind == ARGUMENT_VALUE || !expected.bytes)
    return error_set(parser->error, "arg_out takes a buffer or an image, with its values");
  LIST_PUSH(parser->arena, section->expected, expected);
  slot->is_output = true;
  if (!slot->is_input) {
    slot->argument = argument;
    slot->argument.bytes =
        memset(arena_alloc(parser->arena, argument.size), CONTENTS_UNSET, argument.size);
  }
  return true;
}

// Each word of `names`, after `prefix`, is an extension or a feature that the device must have.
static void require_names(Parser *parser, const char **required, const char *prefix,
                          const char *names) {
  char *cursor = arena_printf(parser->arena, "%s", names);
  Text text;
  FILE *stream = text_begin(&text);
  fputs(*required ? *required : "", stream);
  for (const char *name = NULL; *(name = contents_next_word(&cursor));)
    fprintf(stream, " %s%s", prefix, name);
  *required = text_end(&text, parser->arena);
}

static bool set_file_key(Parser *parser, const char *key, const char *value) {
  Given *given = parser->given;
  Requirements *needs = &given->requirements;
  if (!strcmp(key, "clc_version_min"))
    return parse_small(value, 10, &needs->min_c_version, parser->error);
  if (!strcmp(key, "clc_version_max"))
    return parse_small(value, 10, &needs->max_c_version, parser->error);
  if (!strcmp(key, "expect_build_fail"))
    return piglit_boolean(value, &given->expects_rejection, parser->error);
  if (!strcmp(key, "need_image_support"))
    return piglit_boolean(value, &needs->images, parser->error);
  if (!strcmp(key, "require_device_extensions") || !strcmp(key, "require_platform_extensions"))
    require_names(parser, &needs->extensions, "", value);
  else if (!strcmp(key, "require_device_features"))
    require_names(parser, &needs->extensions, "__opencl_c_", value);
  else if (!strcmp(key, "platform_regex"))
    needs->platform_pattern = value;
  else if (!strcmp(key, "device_regex"))
    needs->device_pattern = value;
  else if (!strcmp(key, "build_options"))
    given->options = value;
  else if (!strcmp(key, "program_source_file"))
    parser->source_file = *value ? value : NULL;
  else if (!strcmp(key, "program_binary_file"))
    return error_set(parser->error, "the oracle needs the program's source, not a binary");
  else
    return error_set(parser->error, "'%s' is not a key of [config]", key);
  return true;
}

static bool set_key(Parser *parser, const char *key, char *value) {
  GivenTest *test = &parser->section->test;
  NDRange *range = &test->partial.range;
  if (!strcmp(key, "dimensions"))
    return parse_small(value, 1, &range->dimensions, parser->error);
  if (!strcmp(key, "global_size"))
    return parse_sizes(value, false, range->global, parser->error);
  if (!strcmp(key, "local_size"))
    return parse_sizes(value, true, range->local, parser->error);
  if (!strcmp(key, "global_offset"))
    return parse_sizes(value, true, range->offset, parser->error);
  if (!strcmp(key, "expect_test_fail"))
    return piglit_boolean(value, &test->expects_mismatch, parser->error);
  if (!strcmp(key, "name"))
    test->name = value;
  else if (!strcmp(key, "kernel_name"))
    test->partial.kernel = strcasecmp(value, "null") ? value : NULL;
  else if (parser->section == &parser->config)
    return set_file_key(parser, key, value);
  else if (!strcmp(key, "arg_in") || !strcmp(key, "arg_out"))
    return add_argument(parser, value, !strcmp(key, "arg_out"));
  else
    return error_set(parser->error, "'%s' is not a key of [test]", key);
  return true;
}

static bool begin_section(Parser *parser, const char *name) {
  if (!strcmp(name, "config") && !parser->section) {
    parser->section = &parser->config;
  } else if (!strcmp(name, "test") && parser->section) {
    Section *section = parser->section = ARENA_NEW(parser->arena, Section);
    *section = (Section){.test = parser->config.test, .line = parser->line};
    section->test.name = NULL;
    for (size_t i = 0; i < parser->config.remarks.count; i++)
      LIST_PUSH(parser->arena, section->remarks, parser->config.remarks.items[i]);
    LIST_PUSH(parser->arena, parser->tests, section);
  } else if (!strcmp(name, "program source") && parser->section) {
    // Empty lines in front keep the file's line numbers.
    char *blank = memset(arena_alloc(parser->arena, parser->line + 1), '\n', parser->line);
    parser->source_text =
        arena_printf(parser->arena, "%s%s", blank, parser->cursor ? parser->cursor : "");
    parser->cursor = NULL;
  } else {
    return error_set(parser->error,
                     "[%s] cannot stand here: one [config] comes first, then [test]s", name);
  }
  return true;
}

static bool parse_line(Parser *parser) {
  char *line = next_line(parser);
  size_t length = strlen(line);
  if (!length)
    return true;
  if (*line == '[' && line[length - 1] == ']') {
    line[length - 1] = '\0';
    return begin_section(parser, trim(line + 1));
  }
  char *value = split_key(line);
  if (!value || !parser->section)
    return error_set(parser->error, "'%.40s' is not \"key: value\" in a section", line);
  return set_key(parser, line, value);
}

static bool finish_test(Parser *parser, const Section *section, size_t number, GivenTest *test) {
  *test = section->test;
  parser->line = section->line;
  Case *partial = &test->partial;
  if (!partial->kernel)
    return error_set(parser->error, "the test has no kernel_name");
  if (!test->name)
    test->name = arena_printf(parser->arena, "%s #%zu", partial->kernel, number);
  for (unsigned d = partial->range.dimensions; d < 3; d++) {
    partial->range.global[d] = partial->range.local[d] = 1;
    partial->range.offset[d] = 0;
  }
  partial->argument_count = section->slots.count;
  partial->arguments = ARENA_ARRAY(parser->arena, Argument, partial->argument_count);
  for (size_t i = 0; i < partial->argument_count; i++) {
    const Slot *slot = &section->slots.items[i];
    if (!slot->is_input && !slot->is_output)
      return error_set(parser->error, "the test has no arg_in or arg_out for argument %zu", i);
    partial->arguments[i] = slot->argument;
  }
  test->expected = section->expected.items;
  test->expected_count = section->expected.count;
  test->remarks = section->remarks.items;
  test->remark_count = section->remarks.count;
  return true;
}

static bool parse_header(Parser *parser) {
  const Limits *limits = parser->total.limits;
  size_t before = arena_size(parser->arena);
  while (parser->cursor) {
    if (!parse_line(parser))
      return false;
    // A short line can stand for thousands of arguments or remarks. A buffer may be held twice.
    if (arena_size(parser->arena) >
        before + limit_of(limits, LIMIT_MEMORY) + 2 * parser->total.bytes)
      return limit_refuse(parser->error, limits, LIMIT_MEMORY, "the tests need too much memory");
  }
  Given *given = parser->given;
  GivenTest *tests = ARENA_ARRAY(parser->arena, GivenTest, parser->tests.count);
  for (size_t i = 0; i < parser->tests.count; i++)
    if (!finish_test(parser, parser->tests.items[i], i + 1, &tests[i]))
      return false;
  given->name = parser->config.test.name ? parser->config.test.name : given->name;
  given->tests = tests;
  given->test_count = parser->tests.count;
  given->remarks = parser->config.remarks.items;
  given->remark_count = parser->config.remarks.count;
  return !given->expects_rejection || !given->test_count ||
         error_set(parser->error, "a program that must not build can have no [test]");
}

// Other comments begin with /*! too: Doxygen's.
static const char *find_header(const char *text, size_t *length) {
  for (const char *end = NULL; (text = strstr(text, "/*!")); text = end) {
    if (!(end = strstr(text += 3, "*/")))
      return NULL;
    *length = (size_t)(end - text) - (end > text && end[-1] == '!');
    if (memmem(text, *length, "[config]", 8) || memmem(text, *length, "[test]", 6))
      return text;
  }
  return NULL;
}

bool piglit_has_header(const char *text) {
  size_t length = 0;
  return find_header(text, &length);
}

bool piglit_read(const char *text, const SourceOptions *options, Arena *arena, Given *given,
                 Error *error) {
  bool is_source = !path_has_extension(given->path, ".program_test");
  size_t length = strlen(text);
  const char *header = is_source ? find_header(text, &length) : text;
  Parser parser = {.arena = arena,
                   .given = given,
                   .cursor = header ? arena_string(arena, header, length) : NULL,
                   .next_line = 1,
                   .total.limits = options ? &options->limits : NULL,
                   .config.test.partial.range = {1, {1, 1, 1}, {1, 1, 1}, {0}},
                   .error = error};
  for (const char *at = text; header && at < header; at++)
    parser.next_line += *at == '\n';
  if (!parse_header(&parser))
    return error_set(error, "%s:%u: %s", given->path, parser.line, error->message);
  if (is_source || parser.source_text)
    return given_load_source(given, NULL, is_source ? text : parser.source_text, options, arena,
                             error);
  if (!parser.source_file)
    return error_set(error, "%s has no program_source_file and no [program source]", given->path);
  return given_load_source(given, parser.source_file, NULL, options, arena, error);
}
