// Parses an Oclgrind .sim file. It names a source and a kernel, gives three global and three local
// sizes, and then has for each argument a header such as <size=64 float fill=0 dump>, and its
// values. Those take their type from the kernel unless the header has one, so they stay text until
// the signature is known.
#include "oracles/support/formats/sim.h"

#include "oracles/support/formats/number.h"

struct SimArgument {
  unsigned line;
  const char *type, *fill, *range;
  size_t size;
  bool has_size, is_hex, is_null, is_unset;
  Strings values;
};

static bool parse_header(char *header, SimArgument *argument, Error *error) {
  Scalar scalar = 0;
  for (const char *word = NULL; *(word = contents_next_word(&header));) {
    if (!strncmp(word, "size=", 5) && number_parse_size(word + 5, &argument->size))
      argument->has_size = true;
    else if (!strncmp(word, "fill=", 5))
      argument->fill = word + 5;
    else if (!strncmp(word, "range=", 6))
      argument->range = word + 6;
    else if (number_type(word, &scalar, NULL))
      argument->type = word;
    else if (!strcmp(word, "hex"))
      argument->is_hex = true;
    else if (!strcmp(word, "null"))
      argument->is_null = true;
    else if (!strcmp(word, "noinit"))
      argument->is_unset = true;
    else if (strcmp(word, "dump") && strcmp(word, "ro") && strcmp(word, "wo"))
      return error_set(error, "'%s' does not belong in an argument's header", word);
  }
  return argument->has_size != argument->is_null ||
         error_set(error, "an argument's header needs either size=BYTES or null");
}

typedef struct {
  Strings opening; // The words before the first header.
  LIST(SimArgument) arguments;
} Parts;

static bool parse_line(char *line, unsigned number, Parts *parts, Arena *arena, Error *error) {
  line[strcspn(line, "#")] = '\0';
  while (line) {
    char *words = strsep(&line, "<");
    size_t count = parts->arguments.count;
    Strings *list = count ? &parts->arguments.items[count - 1].values : &parts->opening;
    for (const char *word = NULL; *(word = contents_next_word(&words));)
      LIST_PUSH(arena, *list, word);
    if (!line)
      break;
    char *header = strsep(&line, ">");
    SimArgument argument = {.line = number};
    if (!line)
      return error_set(error, "the argument's header has no '>'");
    if (!parse_header(header, &argument, error))
      return false;
    LIST_PUSH(arena, parts->arguments, argument);
  }
  return true;
}

bool sim_read(const char *text, const SourceOptions *options, Arena *arena, Given *given,
              Error *error) {
  Parts parts = {0};
  char *cursor = arena_string(arena, text, strlen(text));
  for (unsigned number = 1; cursor; number++)
    if (!parse_line(strsep(&cursor, "\n"), number, &parts, arena, error))
      return error_set(error, "%s:%u: %s", given->path, number, error->message);
  const char **words = parts.opening.items;
  GivenTest *test = ARENA_NEW(arena, GivenTest);
  NDRange *range = &test->partial.range;
  bool ok = parts.opening.count == 8;
  for (unsigned d = 0; ok && d < 3; d++)
    ok = number_parse_size(words[2 + d], &range->global[d]) &&
         number_parse_size(words[5 + d], &range->local[d]) && range->local[d];
  if (!ok)
    return error_set(error,
                     "%s must begin with a source file (no spaces in its name), a kernel, three "
                     "global sizes and three local sizes",
                     given->path);
  range->dimensions = 3;
  test->name = test->partial.kernel = words[1];
  test->partial.argument_count = parts.arguments.count;
  test->sim_arguments = parts.arguments.items;
  given->tests = test;
  given->test_count = 1;
  return given_load_source(given, words[0], NULL, options, arena, error);
}

static bool parse_value(const SimArgument *sim, Scalar scalar, const char *word, Arena *arena,
                        uint64_t *bits, Error *error) {
  bool needs_prefix = sim->is_hex && !scalar_is_float(scalar) && !strcasestr(word, "0x");
  bool negative = *word == '-';
  const char *full =
      needs_prefix ? arena_printf(arena, "%s0x%s", negative ? "-" : "", word + negative) : word;
  return number_parse(scalar, full, bits) ||
         error_set(error, "'%s' is not a value of type %s", word, scalar_name(scalar));
}

// START:STEP:END, summed step by step in the argument's own type.
static bool expand_range(const SimArgument *sim, Argument *argument, Arena *arena, Error *error) {
  Scalar scalar = argument->scalar;
  char *cursor = arena_string(arena, sim->range, strlen(sim->range));
  uint64_t parts[3];
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    if (!cursor)
      return error_set(error, "a range is START:STEP:END");
    if (!parse_value(sim, scalar, strsep(&cursor, i < 2 ? ":" : ""), arena, &parts[i], error))
      return false;
  }
  uint64_t value = parts[0], last = value;
  argument->bytes = arena_alloc(arena, argument->size);
  for (size_t at = 0; at < argument->size; at += scalar_size(scalar)) {
    scalar_store(scalar, argument->bytes + at, last = value);
    value = scalar_is_float(scalar) ? scalar_round(scalar, scalar_to_double(scalar, value) +
                                                               scalar_to_double(scalar, parts[1]))
                                    : (value + parts[1]) & scalar_mask(scalar);
  }
  return scalar_to_double(scalar, last) == scalar_to_double(scalar, parts[2]) ||
         error_set(error, "the range is at %s, not at its end, when the buffer is full",
                   number_decimal(scalar, last, arena));
}

static bool read_values(const SimArgument *sim, Contents *contents, Arena *arena, Error *error) {
  contents->repeats = sim->fill || sim->is_unset;
  const char *const *words = sim->fill ? &sim->fill : sim->values.items;
  for (size_t i = 0; i < (contents->repeats ? 1 : sim->values.count); i++) {
    uint64_t bits = CONTENTS_UNSET * UINT64_C(0x0101010101010101);
    if (!sim->is_unset && !parse_value(sim, contents->scalar, words[i], arena, &bits, error))
      return false;
    LIST_PUSH(arena, contents->values, bits);
  }
  return true;
}

static bool convert(const SimArgument *sim, const Parameter *parameter, ContentsTotal *total,
                    Arena *arena, Argument *argument, Error *error) {
  const Type *type = parameter->type;
  if (!type)
    return error_set(error, "a .sim file cannot give an image or a sampler");
  bool needs_none = parameter->kind == ARGUMENT_LOCAL || sim->is_null;
  if (sim->values.count && (needs_none || sim->fill || sim->range || sim->is_unset))
    return error_set(error, "the header leaves no room for the value '%s'", sim->values.items[0]);
  Contents contents = {.scalar = SCALAR_UCHAR, .width = 1};
  if (sim->type)
    number_type(sim->type, &contents.scalar, NULL);
  else if (!type->is_aggregate && type->field_count)
    contents.scalar = type->fields[0].scalar;
  else if (!needs_none && !sim->is_unset)
    return error_set(error, "the header needs a scalar type for the values of %s", type->name);
  if (sim->size % scalar_size(contents.scalar))
    return error_set(error, "%zu bytes are no whole number of %s", sim->size,
                     scalar_name(contents.scalar));
  contents.elements = sim->size / scalar_size(contents.scalar);
  *argument = (Argument){.kind = parameter->kind, .scalar = contents.scalar};
  if (!contents_size(&contents, total, &argument->size, error))
    return false;
  if (sim->range && !needs_none)
    return expand_range(sim, argument, arena, error);
  Arena scratch = {0};
  bool ok = needs_none || (read_values(sim, &contents, &scratch, error) &&
                           (argument->bytes = contents_pack(&contents, arena, error)));
  arena_free(&scratch);
  return ok;
}

bool sim_argument(const GivenTest *test, size_t index, const Parameter *parameter,
                  ContentsTotal *total, Arena *arena, Argument *argument, Error *error) {
  const SimArgument *sim = &test->sim_arguments[index];
  return convert(sim, parameter, total, arena, argument, error) ||
         error_set(error, "line %u, argument %zu (%s): %s", sim->line, index, parameter->name,
                   error->message);
}
