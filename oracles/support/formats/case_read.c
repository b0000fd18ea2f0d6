// Reads case.json. People edit these files, so a key that we do not know is an error rather than a
// setting that is silently lost, and a number may be written in any way that keeps its value.
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"

#include <errno.h>
#include <math.h>

typedef struct {
  const char *path;
  Arena *arena, scratch;
  ContentsTotal total;
  LIST(Expected) expected;
  Error *error;
} Reader;

// `known` has a space on both sides of each key.
static bool has_only_keys(Reader *reader, json_t *object, const char *known) {
  if (!json_is_object(object))
    return error_set(reader->error, "an object in { } is needed here");
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(object, key, value) {
    if (strcmp(key, "comment") &&
        (strchr(key, ' ') || !strstr(known, arena_printf(&reader->scratch, " %s ", key))))
      return error_set(reader->error, "\"%s\" is not a key here; these are:%.*s", key,
                       (int)strlen(known) - 1, known);
  }
  return true;
}

// A key that is left out gives `otherwise`, or an error if that is NULL.
static const char *read_string(Reader *reader, json_t *object, const char *key,
                               const char *otherwise) {
  json_t *value = json_object_get(object, key);
  if (json_is_string(value))
    return arena_string(reader->arena, json_string_value(value), json_string_length(value));
  if (value || !otherwise)
    error_set(reader->error, "\"%s\" needs a string", key);
  return value ? NULL : otherwise;
}

static bool read_scalar(Reader *reader, json_t *value, Scalar scalar, uint64_t *bits) {
  double real = json_real_value(value);
  const char *word = json_is_string(value) ? json_string_value(value) : NULL;
  if (json_is_integer(value))
    word = arena_printf(&reader->scratch, "%lld", json_integer_value(value));
  else if (json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53)
    word = arena_printf(&reader->scratch, "%.0f", real);
  else if (json_is_real(value))
    word = number_decimal(SCALAR_DOUBLE, scalar_round(SCALAR_DOUBLE, real), &reader->scratch);
  return (word && number_parse(scalar, word, bits)) ||
         error_set(reader->error, "%s is not a value of type %s", word ? word : "this",
                   scalar_name(scalar));
}

// A list, or one value that stands for a list of one.
static bool read_list(Reader *reader, json_t *list, const char *key, Contents *contents) {
  contents->values.count = 0;
  for (size_t i = 0; i < (json_is_array(list) ? json_array_size(list) : 1); i++) {
    uint64_t bits = 0;
    if (!read_scalar(reader, json_is_array(list) ? json_array_get(list, i) : list, contents->scalar,
                     &bits))
      return error_set(reader->error, "\"%s\"[%zu]: %s", key, i, reader->error->message);
    LIST_PUSH(&reader->scratch, contents->values, bits);
  }
  return true;
}

// Reads exactly `count` sizes, unless the key is left out or null.
static bool read_sizes(Reader *reader, json_t *object, const char *key, size_t count,
                       size_t *sizes) {
  json_t *list = json_object_get(object, key);
  Contents contents = {.scalar = SCALAR_ULONG};
  if (!list || json_is_null(list))
    return true;
  if (!read_list(reader, list, key, &contents))
    return false;
  if (contents.values.count != count)
    return error_set(reader->error, "\"%s\" needs %zu number%s", key, count, count > 1 ? "s" : "");
  for (size_t i = 0; i < count; i++)
    sizes[i] = contents.values.items[i];
  return true;
}

static bool read_type(Reader *reader, json_t *object, const char *otherwise, Contents *contents) {
  const char *name = read_string(reader, object, "type", otherwise);
  return name && (number_type(name, &contents->scalar, &contents->width) ||
                  error_set(reader->error, "\"%s\" is not a scalar or vector type", name));
}

// A case may come from a stranger, so it reads no file outside its own folder.
uint8_t *side_file_read(const char *path, const char *name, size_t size, Arena *arena,
                        Error *error) {
  if (*name == '/' || strstr(arena_printf(arena, "/%s/", name), "/../")) {
    error_set(error, "the file %s is outside this one's folder", name);
    return NULL;
  }
  const char *side_path = path_join(arena, path_folder(arena, path), name);
  size_t found = 0;
  char *bytes = file_read(side_path, size, arena, &found, error);
  if (bytes ? found != size : errno == EFBIG)
    error_set(error, "%s has %s than the %zu bytes that are needed", side_path,
              bytes ? "fewer" : "more", size);
  return found == size ? (uint8_t *)bytes : NULL;
}

static bool read_side_file(Reader *reader, json_t *object, const Contents *contents,
                           uint8_t **bytes, size_t *size) {
  const char *name = read_string(reader, object, "file", NULL);
  if (name && !contents->elements)
    return error_set(reader->error, "\"file\" needs a \"count\" above 0");
  return name && contents_size(contents, &reader->total, size, reader->error) &&
         (*bytes = side_file_read(reader->path, name, *size, reader->arena, reader->error));
}

// "values", "repeat" or "file". The number of elements is the list's own unless `contents` has one.
static bool read_bytes(Reader *reader, json_t *object, Contents *contents, uint8_t **bytes,
                       size_t *size) {
  json_t *values = json_object_get(object, "values"), *repeat = json_object_get(object, "repeat");
  if (!values + !repeat + !json_object_get(object, "file") != 2)
    return error_set(reader->error, "either \"values\" or \"repeat\" is needed, or else \"file\"");
  if (!values && !repeat)
    return read_side_file(reader, object, contents, bytes, size);
  if (repeat && !contents->elements)
    return error_set(reader->error, "\"repeat\" needs a \"count\" above 0");
  contents->repeats = repeat;
  if (!read_list(reader, repeat ? repeat : values, repeat ? "repeat" : "values", contents))
    return false;
  if (!contents->elements)
    contents->elements = (contents->values.count + contents->width - 1) / contents->width;
  return contents_size(contents, &reader->total, size, reader->error) &&
         (*bytes = contents_pack(contents, reader->arena, reader->error));
}

static bool read_expected(Reader *reader, json_t *object, size_t index, Contents contents) {
  Expected expected = {index, contents.scalar, contents.width == 3, .tolerance = 0};
  uint8_t *bytes = NULL;
  if (!has_only_keys(reader, object, " values repeat file tolerance ulp ") ||
      !read_bytes(reader, object, &contents, &bytes, &expected.size))
    return false;
  json_t *ulp = json_object_get(object, "ulp"), *tolerance = json_object_get(object, "tolerance");
  json_t *slack = ulp ? ulp : tolerance;
  if (slack && ((ulp && tolerance) || !json_is_number(slack) || json_number_value(slack) < 0))
    return error_set(reader->error, "one of \"tolerance\" and \"ulp\" may be a number from 0 up");
  expected.bytes = bytes;
  expected.tolerance = json_number_value(slack);
  expected.tolerance_in_ulp = ulp;
  LIST_PUSH(reader->arena, reader->expected, expected);
  return true;
}

static bool read_contents(Reader *reader, json_t *object, size_t index, Contents *contents,
                          Argument *argument) {
  json_t *expected = json_object_get(object, "expected");
  argument->scalar = contents->scalar;
  return read_bytes(reader, object, contents, &argument->bytes, &argument->size) &&
         (!expected || read_expected(reader, expected, index, *contents) ||
          error_set(reader->error, "in \"expected\": %s", reader->error->message));
}

static bool read_image(Reader *reader, json_t *object, size_t index, Argument *argument) {
  const char *kind = NULL, *order = NULL, *type = NULL;
  ImageShape *image = &argument->image;
  if (!(kind = read_string(reader, object, "image", NULL)) ||
      !(order = read_string(reader, object, "order", NULL)) ||
      !(type = read_string(reader, object, "channel_type", NULL)) ||
      !image_shape_parse(kind, order, type, image, reader->error))
    return false;
  Contents contents = {.scalar = image_channel_scalar(image->format), .width = 1};
  const char *keys[] = {"width", "height", "depth", "layers"};
  size_t *extents[] = {&image->width, &image->height, &image->depth, &image->layers};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (!read_sizes(reader, object, keys[i], 1, extents[i]))
      return false;
  if (!image_has_valid_extents(image, reader->error))
    return false;
  contents.elements = image_size(image) / scalar_size(contents.scalar);
  return read_contents(reader, object, index, &contents, argument);
}

static bool read_sampler(Reader *reader, json_t *object, Argument *argument) {
  json_t *normalised = json_object_get(object, "normalized");
  const char *addressing = read_string(reader, object, "addressing", "none");
  const char *filter = read_string(reader, object, "filter", "nearest");
  if (normalised && !json_is_boolean(normalised))
    return error_set(reader->error, "\"normalized\" is true or false");
  return addressing && filter &&
         sampler_parse(json_is_true(normalised), addressing, filter, &argument->sampler,
                       reader->error);
}

static bool read_argument(Reader *reader, json_t *object, size_t index, Argument *argument) {
  static const char *const keys[] = {
      [ARGUMENT_VALUE] = " name kind type count values repeat file ",
      [ARGUMENT_GLOBAL] = " name kind type count values repeat file expected same_as offset ",
      [ARGUMENT_CONSTANT] = " name kind type count values repeat file same_as offset ",
      [ARGUMENT_LOCAL] = " name kind type count ",
      [ARGUMENT_IMAGE] = (" name kind image order channel_type width height depth layers values "
                          "repeat file expected "),
      [ARGUMENT_SAMPLER] = " name kind normalized addressing filter "};
  const char *kind = read_string(reader, object, "kind", NULL);
  while (kind && strcmp(kind, argument_kind_name(argument->kind)))
    kind = ++argument->kind < COUNT_OF(keys) ? kind : NULL;
  if (!kind)
    return error_set(reader->error, "\"kind\" is value, global, constant, local, image or sampler");
  if (!has_only_keys(reader, object, keys[argument->kind]))
    return false;
  if (argument->kind == ARGUMENT_IMAGE)
    return read_image(reader, object, index, argument);
  if (argument->kind == ARGUMENT_SAMPLER)
    return read_sampler(reader, object, argument);
  if (!read_sizes(reader, object, "offset", 1, &argument->offset))
    return false;
  if ((argument->is_alias = json_object_get(object, "same_as")))
    return has_only_keys(reader, object, " name kind same_as offset ") &&
           read_sizes(reader, object, "same_as", 1, &argument->alias_of);
  if (argument->kind != ARGUMENT_VALUE && json_is_null(json_object_get(object, "values")))
    return has_only_keys(reader, object, " name kind type values ");
  Contents contents = {0};
  if (!read_type(reader, object, argument->kind == ARGUMENT_LOCAL ? "uchar" : NULL, &contents) ||
      !read_sizes(reader, object, "count", 1, &contents.elements))
    return false;
  argument->scalar = contents.scalar;
  return argument->kind == ARGUMENT_LOCAL
             ? contents_size(&contents, &reader->total, &argument->size, reader->error)
             : read_contents(reader, object, index, &contents, argument);
}

static bool read_range(Reader *reader, json_t *object, NDRange *range) {
  json_t *global = json_object_get(object, "global_size");
  size_t count = json_is_array(global) ? json_array_size(global) : 1;
  if (!global || json_is_null(global) || count < 1 || count > 3)
    return error_set(reader->error, "\"global_size\" needs one to three numbers");
  *range = (NDRange){(unsigned)count, {1, 1, 1}, {0, 1, 1}, {0}};
  return read_sizes(reader, object, "global_size", count, range->global) &&
         read_sizes(reader, object, "local_size", count, range->local) &&
         read_sizes(reader, object, "global_offset", count, range->offset);
}

static bool read_specializations(Reader *reader, json_t *list, Specializations *all) {
  if (list && !json_is_array(list))
    return error_set(reader->error, "\"specializations\" needs a list");
  for (size_t i = 0; i < json_array_size(list); i++) {
    json_t *object = json_array_get(list, i);
    Contents type = {0};
    uint64_t id = 0, bits = 0;
    if (!has_only_keys(reader, object, " id type value ") ||
        !read_type(reader, object, NULL, &type) ||
        !read_scalar(reader, json_object_get(object, "id"), SCALAR_UINT, &id) ||
        !read_scalar(reader, json_object_get(object, "value"), type.scalar, &bits))
      return error_set(reader->error, "specialization %zu: %s", i, reader->error->message);
    LIST_PUSH(reader->arena, *all, {(uint32_t)id, scalar_size(type.scalar), bits});
  }
  return true;
}

static bool read_file(Reader *reader, json_t *object, CaseFile *file) {
  Case *input = &file->input;
  if (!text_has_format(object, CASE_FILE_FORMAT, reader->error) ||
      !has_only_keys(reader, object,
                     " format source build_options recording kernel global_size local_size "
                     "global_offset arguments specializations ") ||
      !read_specializations(reader, json_object_get(object, "specializations"),
                            &file->specializations) ||
      !(file->source = read_string(reader, object, "source", "")) ||
      !(file->options = read_string(reader, object, "build_options", "")) ||
      !(file->recording = read_string(reader, object, "recording", "")) ||
      !(input->kernel = read_string(reader, object, "kernel", NULL)) ||
      !read_range(reader, object, &input->range))
    return false;
  file->source = *file->source ? file->source : NULL;
  file->recording = *file->recording ? file->recording : NULL;
  json_t *arguments = json_object_get(object, "arguments");
  if (!json_is_array(arguments))
    return error_set(reader->error, "\"arguments\" needs a list");
  input->argument_count = json_array_size(arguments);
  input->arguments = ARENA_ARRAY(reader->arena, Argument, input->argument_count);
  for (size_t i = 0; i < input->argument_count; i++) {
    Argument *argument = &input->arguments[i];
    if (!read_argument(reader, json_array_get(arguments, i), i, argument))
      return error_set(reader->error, "argument %zu: %s", i, reader->error->message);
    if (argument->is_alias && argument->alias_of < i) {
      argument->size = input->arguments[argument->alias_of].size;
      argument->scalar = input->arguments[argument->alias_of].scalar;
    }
    arena_reset(&reader->scratch);
  }
  file->expected = reader->expected.items;
  file->expected_count = reader->expected.count;
  return true;
}

bool case_file_parse(const char *path, const char *text, const Limits *limits, Arena *arena,
                     CaseFile *file, Error *error) {
  Reader reader = {.path = path, .arena = arena, .total.limits = limits, .error = error};
  *file = (CaseFile){0};
  json_t *object = text_parse_json(path, text, error);
  bool ok = object &&
            (read_file(&reader, object, file) || error_set(error, "%s: %s", path, error->message));
  json_decref(object);
  arena_free(&reader.scratch);
  return ok;
}

bool case_file_read(const char *path, const Limits *limits, Arena *arena, CaseFile *file,
                    Error *error) {
  Arena scratch = {0};
  const char *text = text_read_within(path, limits, LIMIT_FILE, &scratch, error);
  bool ok = text && case_file_parse(path, text, limits, arena, file, error);
  arena_free(&scratch);
  return ok;
}
