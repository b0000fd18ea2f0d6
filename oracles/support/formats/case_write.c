// Writes case.json for people: an argument a line where it fits, patterns as "repeat", and long
// lists in rows. Jansson would put each value on a line of its own.
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/formats/source_file.h"

// The most bytes of one argument that are written as text. A captured application waits while its
// launch is written, and nobody reads that file for its values.
enum { MOST_INLINE_BYTES = 64 << 10, MOST_INLINE_CAPTURED_BYTES = 256 };

static void write_string(FILE *out, const char *before, const char *text) {
  json_t *string = text_to_json(text);
  fputs(before, out);
  json_dumpf(string, out, JSON_ENCODE_ANY);
  json_decref(string);
}

// Writes a list of sizes. Huge ones become strings, since many readers of JSON keep only 53 bits of
// a number.
static void write_sizes(FILE *out, const char *key, const size_t *sizes, unsigned count) {
  fprintf(out, "  \"%s\": [", key);
  for (unsigned d = 0; d < count; d++)
    fprintf(out, sizes[d] >> 53 ? "%s\"0x%zx\"" : "%s%zu", d ? ", " : "", sizes[d]);
  fputs("],\n", out);
}

static void write_values(FILE *out, Scalar scalar, const uint8_t *bytes, size_t size,
                         bool needs_count) {
  size_t unit = scalar_size(scalar), period = contents_period(bytes, size, unit);
  bool as_hex = scalar_is_float(scalar) || unit == 8;
  size_t row = as_hex ? 4 : unit == 4 ? 8 : 16, count = period / unit;
  if (period < size && needs_count)
    fprintf(out, "\"count\": %zu, ", size / unit);
  fprintf(out, "\"%s\": [", period < size ? "repeat" : "values");
  Arena arena = {0};
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = scalar_load(scalar, bytes + i * unit);
    fputs(i ? "," : "", out);
    fputs(count > row && i % row == 0 ? "\n      " : i ? " " : "", out);
    fprintf(out, as_hex ? "\"%s\"" : "%s",
            (as_hex ? number_hex : number_decimal)(scalar, bits, &arena));
    arena_reset(&arena);
  }
  arena_free(&arena);
  fputc(']', out);
}

static void write_specializations(FILE *out, const Specializations *all) {
  for (size_t i = 0; i < all->count; i++) {
    const Specialization *given = &all->items[i];
    fprintf(out, "%s{\"id\": %u, \"type\": \"%s\", \"value\": \"0x%llx\"}%s",
            i ? ", " : ",\n  \"specializations\": [", given->id,
            scalar_name(scalar_with_bits(8 * given->size, false, false)),
            (unsigned long long)given->bits, i + 1 < all->count ? "" : "]");
  }
}

static void write_image(FILE *out, const ImageShape *image) {
  fprintf(out, ", \"image\": \"%s\", \"order\": \"%s\", \"channel_type\": \"%s\",\n     ",
          image_kind_name(image->kind), image_order_name(image->format.order),
          image_type_name(image->format.type));
  fprintf(out, "\"width\": %zu, ", image->width);
  if (image_axis_count(image->kind) > 1)
    fprintf(out, "\"height\": %zu, ", image->height);
  if (image_axis_count(image->kind) > 2)
    fprintf(out, "\"depth\": %zu, ", image->depth);
  if (image_is_array(image->kind))
    fprintf(out, "\"layers\": %zu, ", image->layers);
}

// `side_file` holds its bytes, or is NULL.
static void write_argument(FILE *out, const Argument *argument, const Expected *expected,
                           const char *side_file) {
  fprintf(out, "\"kind\": \"%s\"", argument_kind_name(argument->kind));
  Scalar scalar = contents_scalar(argument);
  bool is_image = argument->kind == ARGUMENT_IMAGE;
  if (expected && !is_image)
    scalar = expected->scalar;
  if (argument->is_alias) {
    fprintf(out, ", \"same_as\": %zu", argument->alias_of);
  } else if (argument->kind == ARGUMENT_SAMPLER) {
    fprintf(out, ", \"normalized\": %s, \"addressing\": \"%s\", \"filter\": \"%s\"",
            argument->sampler & SAMPLER_NORMALISED ? "true" : "false",
            sampler_addressing_name(argument->sampler), sampler_filter_name(argument->sampler));
  } else if (argument->kind == ARGUMENT_LOCAL) {
    fprintf(out, ", \"type\": \"%s\", \"count\": %zu", scalar_name(scalar),
            argument->size / scalar_size(scalar));
  } else if (!argument->size) {
    fputs(", \"values\": null", out);
  } else {
    if (is_image)
      write_image(out, &argument->image);
    else
      fprintf(out, ", \"type\": \"%s\", ", scalar_name(scalar));
    if (side_file && !is_image)
      fprintf(out, "\"count\": %zu, ", argument->size / scalar_size(scalar));
    if (side_file)
      write_string(out, "\"file\": ", side_file);
    else
      write_values(out, scalar, argument->bytes, argument->size, !is_image);
  }
  if (argument->offset)
    fprintf(out, ", \"offset\": %zu", argument->offset);
  if (expected) {
    fputs(",\n     \"expected\": {", out);
    if (expected->tolerance > 0)
      fprintf(out, "\"%s\": %.17g, ", expected->tolerance_in_ulp ? "ulp" : "tolerance",
              expected->tolerance);
    write_values(out, scalar, expected->bytes, expected->size, false);
    fputc('}', out);
  }
}

// `side_files` has a name or NULL for each argument.
static char *format(const CaseFile *file, const Signature *signature, const char **side_files,
                    Arena *arena) {
  const Case *input = &file->input;
  bool needs_latest = file->recording || file->specializations.count;
  for (size_t i = 0; i < input->argument_count; i++)
    needs_latest |= side_files[i] || input->arguments[i].offset;
  const NDRange *range = &input->range;
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "{\n  \"format\": %d", needs_latest ? CASE_FILE_FORMAT : 1);
  if (file->source)
    write_string(out, ",\n  \"source\": ", file->source);
  if (file->options && *file->options)
    write_string(out, ",\n  \"build_options\": ", file->options);
  write_specializations(out, &file->specializations);
  if (file->recording)
    write_string(out, ",\n  \"recording\": ", file->recording);
  write_string(out, ",\n  \"kernel\": ", input->kernel);
  fputs(",\n", out);
  write_sizes(out, "global_size", range->global, range->dimensions);
  if (range->local[0])
    write_sizes(out, "local_size", range->local, range->dimensions);
  if (range->offset[0] || range->offset[1] || range->offset[2])
    write_sizes(out, "global_offset", range->offset, range->dimensions);
  fputs("  \"arguments\": [", out);
  for (size_t i = 0; i < input->argument_count; i++) {
    const Expected *expected = NULL;
    for (size_t j = 0; j < file->expected_count; j++)
      expected = file->expected[j].argument == i ? &file->expected[j] : expected;
    fputs(i ? ",\n    {" : "\n    {", out);
    if (signature && i < signature->parameter_count) {
      write_string(out, "\"name\": ", signature->parameters[i].name);
      fputs(", ", out);
    }
    write_argument(out, &input->arguments[i], expected, side_files[i]);
    fputc('}', out);
  }
  fputs("\n  ]\n}\n", out);
  return text_end(&text, arena);
}

char *case_file_format(const CaseFile *file, const Signature *signature, Arena *arena) {
  return format(file, signature, ARENA_ARRAY(arena, const char *, file->input.argument_count),
                arena);
}

char *case_file_data_folder(const char *path, Arena *arena) {
  size_t extension = path_has_extension(path, ".json") ? strlen(".json") : 0;
  return arena_printf(arena, "%.*s.data", (int)(strlen(path) - extension), path);
}

static bool needs_side_file(const CaseFile *file, const Argument *argument) {
  size_t most = file->recording ? MOST_INLINE_CAPTURED_BYTES : MOST_INLINE_BYTES;
  return argument->bytes && !argument->is_alias && argument->size > most &&
         contents_period(argument->bytes, argument->size, scalar_size(contents_scalar(argument))) >
             most;
}

// The side files come first, so that a case never names one that is missing.
static bool write_with(FileWriter *write, const char *path, const CaseFile *file,
                       const Signature *signature, Error *error) {
  Arena arena = {0};
  const char *folder = case_file_data_folder(path, &arena);
  const char **side_files = ARENA_ARRAY(&arena, const char *, file->input.argument_count);
  bool ok = true;
  for (size_t i = 0; ok && i < file->input.argument_count; i++) {
    const Argument *argument = &file->input.arguments[i];
    if (!needs_side_file(file, argument))
      continue;
    side_files[i] = arena_printf(&arena, "%s/%zu.bin", path_name(folder), i);
    ok = folder_make(folder, error) && write(arena_printf(&arena, "%s/%zu.bin", folder, i),
                                             argument->bytes, argument->size, error);
  }
  const char *text = ok ? format(file, signature, side_files, &arena) : NULL;
  ok = ok && write(path, text, strlen(text), error);
  arena_free(&arena);
  return ok;
}

bool case_file_write(const char *path, const CaseFile *file, const Signature *signature,
                     Error *error) {
  return write_with(file_write, path, file, signature, error);
}

bool case_file_write_unsynced(const char *path, const CaseFile *file, const Signature *signature,
                              Error *error) {
  return write_with(file_write_unsynced, path, file, signature, error);
}

CaseFile case_file_of(const Source *source, const char *folder, const char *options,
                      const Case *input, Arena *arena) {
  CaseFile file = {arena_printf(arena, "%s%s", folder, source_saved_name(source)), options,
                   .input = *input};
  if (source_is_module(source))
    file.specializations = module_of_source(source, arena).specializations;
  return file;
}
