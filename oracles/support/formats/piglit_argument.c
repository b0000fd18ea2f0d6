// Parses one argument of a piglit test, with the syntax of piglit's program-tester.c:
//
//   INDEX TYPE VALUES                       INDEX sampler PROPERTIES
//   INDEX buffer TYPE[N] VALUES [tolerance]   INDEX image TYPE VALUES PROPERTIES [tolerance]
//
// where VALUES is a list, `repeat` and a list, `random`, or `NULL`.
#include "oracles/support/formats/piglit_argument.h"

#include "oracles/support/base/random.h"
#include "oracles/support/formats/number.h"

#include <errno.h>
#include <stdlib.h>

enum { INDEX_LIMIT = 4096 };

// name, the value of one that is left out
#define PROPERTIES(X)                                                                              \
  X(image_type, "")                                                                                \
  X(image_width, "1")                                                                              \
  X(image_height, "1")                                                                             \
  X(image_depth, "1")                                                                              \
  X(image_array_size, "1")                                                                         \
  X(image_channel_order, "")                                                                       \
  X(image_channel_data_type, "")                                                                   \
  X(normalized_coords, "")                                                                         \
  X(addressing_mode, "")                                                                           \
  X(filter_mode, "")                                                                               \
  X(tolerance, "0")

typedef struct {
  Contents contents;
  bool is_null, is_random, in_ulp;
#define X(name, otherwise) const char *name;
  PROPERTIES(X)
#undef X
} Words;

bool piglit_integer(const char *word, uint64_t *number) {
  char *end = NULL;
  errno = 0;
  *number = strtoull(word, &end, 0);
  return end != word && !*end && !errno;
}

bool piglit_boolean(const char *word, bool *value, Error *error) {
  *value = !strcasecmp(word, "true") || !strcmp(word, "1");
  return *value || !strcasecmp(word, "false") || !strcmp(word, "0") ||
         error_set(error, "'%s' is neither true nor false", word);
}

// piglit reads every float as a double first.
static bool parse_value(Scalar scalar, const char *word, uint64_t *bits) {
  if (!scalar_is_float(scalar))
    return piglit_integer(word, bits);
  if (!number_parse(SCALAR_DOUBLE, word, bits))
    return false;
  if (scalar_is_nan(SCALAR_DOUBLE, *bits))
    return number_parse(scalar, word, bits);
  *bits = scalar_round(scalar, scalar_to_double(SCALAR_DOUBLE, *bits));
  return true;
}

static const char **property(Words *words, const char *word) {
#define X(name, otherwise)                                                                         \
  if (!strcmp(word, #name))                                                                        \
    return &words->name;
  PROPERTIES(X)
#undef X
  return NULL;
}

static bool parse_words(char *cursor, Words *words, Arena *arena, Error *error) {
  Contents *contents = &words->contents;
  for (const char *word = NULL; *(word = contents_next_word(&cursor));) {
    uint64_t bits = 0;
    const char **value = NULL;
    if (parse_value(contents->scalar, word, &bits))
      LIST_PUSH(arena, contents->values, bits);
    else if ((value = property(words, word)))
      *value = contents_next_word(&cursor);
    else if (!strcasecmp(word, "repeat") && !contents->values.count)
      contents->repeats = true;
    else if (!strcasecmp(word, "random"))
      words->is_random = true;
    else if (!strcasecmp(word, "null"))
      words->is_null = true;
    else if (!strcasecmp(word, "ulp") && scalar_is_float(contents->scalar))
      words->in_ulp = true;
    else
      return error_set(error, "'%s' is not a value of type %s", word,
                       scalar_name(contents->scalar));
  }
  return true;
}

// TYPE, or for a buffer TYPE[N].
static bool parse_type(char *word, bool is_buffer, Contents *contents, Error *error) {
  char *open = strchr(word, '['), *close = strchr(word, ']');
  contents->elements = 1;
  if (is_buffer) {
    if (!open || !close || close[1])
      return error_set(error, "a buffer's type is written as int[4], not as '%s'", word);
    *open = *close = '\0';
    if (!number_parse_size(open + 1, &contents->elements))
      return error_set(error, "'%s' is not a buffer's length", open + 1);
  }
  return number_type(word, &contents->scalar, &contents->width) ||
         error_set(error, "'%s' is not a scalar or vector type", word);
}

static bool parse_image(Words *words, ImageShape *image, Error *error) {
  if (!image_shape_parse(words->image_type, words->image_channel_order,
                         words->image_channel_data_type, image, error))
    return false;
  const char *texts[] = {words->image_width, words->image_height, words->image_depth,
                         words->image_array_size};
  size_t *extents[] = {&image->width, &image->height, &image->depth, &image->layers};
  for (size_t i = 0; i < COUNT_OF(extents); i++)
    if (!number_parse_size(texts[i], extents[i]))
      return error_set(error, "'%s' is not the extent of an image", texts[i]);
  if (!image_has_valid_extents(image, error))
    return false;
  words->contents.elements = image->width * image->height * image->depth * image->layers;
  return true;
}

static bool fill(const Words *words, Arena *arena, Argument *argument, Error *error) {
  if (words->is_null)
    return argument->kind != ARGUMENT_IMAGE || error_set(error, "an image cannot be NULL");
  if (!words->is_random)
    return (argument->bytes = contents_pack(&words->contents, arena, error));
  Random random = {argument->size};
  argument->bytes = arena_alloc(arena, argument->size);
  for (size_t i = 0; i < argument->size; i++)
    argument->bytes[i] = (uint8_t)random_bits(&random);
  return true;
}

static bool parse(char *cursor, ContentsTotal *total, Arena *scratch, Arena *arena,
                  Argument *argument, Expected *expected, Error *error) {
#define X(name, otherwise) .name = (otherwise),
  Words words = {PROPERTIES(X)};
#undef X
  char *word = contents_next_word(&cursor);
  if (!number_parse_size(word, &expected->argument) || expected->argument >= INDEX_LIMIT)
    return error_set(error, "'%s' is not the index of an argument", word);
  word = contents_next_word(&cursor);
  if (!strcmp(word, "sampler")) {
    bool normalised = false;
    argument->kind = ARGUMENT_SAMPLER;
    return parse_words(cursor, &words, scratch, error) &&
           piglit_boolean(words.normalized_coords, &normalised, error) &&
           sampler_parse(normalised, words.addressing_mode, words.filter_mode, &argument->sampler,
                         error);
  }
  if (!strcmp(word, "buffer") || !strcmp(word, "image")) {
    argument->kind = *word == 'b' ? ARGUMENT_GLOBAL : ARGUMENT_IMAGE;
    word = contents_next_word(&cursor);
  }
  if (!parse_type(word, argument->kind == ARGUMENT_GLOBAL, &words.contents, error) ||
      !parse_words(cursor, &words, scratch, error) ||
      (argument->kind == ARGUMENT_IMAGE && !parse_image(&words, &argument->image, error)) ||
      !contents_size(&words.contents, total, &argument->size, error) ||
      !fill(&words, arena, argument, error))
    return false;
  char *end = NULL;
  expected->tolerance = strtod(words.tolerance, &end);
  if (end == words.tolerance || *end || !(expected->tolerance >= 0))
    return error_set(error, "'%s' is not a tolerance", words.tolerance);
  expected->tolerance_in_ulp = words.in_ulp;
  expected->scalar = argument->scalar = words.contents.scalar;
  expected->skips_fourth = words.contents.width == 3;
  expected->bytes = words.is_random ? NULL : argument->bytes;
  expected->size = argument->size;
  return true;
}

bool piglit_argument_parse(char *line, ContentsTotal *total, Arena *arena, Argument *argument,
                           Expected *expected, Error *error) {
  Arena scratch = {0};
  *argument = (Argument){0};
  *expected = (Expected){0};
  bool ok = parse(line, total, &scratch, arena, argument, expected, error);
  arena_free(&scratch);
  return ok;
}
