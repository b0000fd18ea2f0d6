// Writes a case as a piglit test or an Oclgrind .sim file. piglit has one tolerance for a whole
// buffer, and no way to skip an element. So a buffer is checked only if one tolerance covers all
// that is allowed, and the export fails if that would hide the bug.
#include "oracles/support/formats/export.h"

#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/expected.h"
#include "oracles/support/formats/number.h"

#include <ctype.h>
#include <math.h>

enum { ROW = 8, LARGEST_VECTOR = 128 };

// piglit reads a float as a double first, which only a hex float is sure to survive.
static const char *spell(Scalar scalar, uint64_t bits, bool as_hex, Arena *arena) {
  const char *text = number_decimal(scalar, bits, arena);
  return as_hex && strpbrk(text, ".e") ? number_hex(scalar, bits, arena) : text;
}

static void write_list(FILE *out, Scalar scalar, const uint8_t *bytes, size_t size,
                       bool is_piglit) {
  Arena arena = {0};
  size_t unit = scalar_size(scalar);
  for (size_t i = 0; i < size / unit; i++)
    fprintf(out, "%s%s", i && i % ROW == 0 ? (is_piglit ? " \\\n  " : "\n  ") : " ",
            spell(scalar, scalar_load(scalar, bytes + i * unit), is_piglit, &arena));
  arena_free(&arena);
}

static bool is_vector_size(size_t count) {
  return count && count <= 16 && !(count & (count - 1));
}

static void write_vector_type(FILE *out, Scalar scalar, size_t count) {
  fprintf(out, count > 1 ? "%s%zu" : "%s", scalar_name(scalar), count);
}

// piglit's runner has 2D images only, with each pixel one vector.
static void write_memory(FILE *out, const Argument *argument, Scalar scalar, const uint8_t *bytes) {
  const ImageShape *image = &argument->image;
  size_t period = contents_period(bytes, argument->size, scalar_size(scalar));
  if (argument->kind == ARGUMENT_IMAGE) {
    fputs("image ", out);
    write_vector_type(out, scalar, image_channel_count(image->format));
  } else {
    fprintf(out, "buffer %s[%zu]", scalar_name(scalar), argument->size / scalar_size(scalar));
  }
  fputs(period < argument->size ? " repeat" : "", out);
  write_list(out, scalar, bytes, period, true);
  if (argument->kind == ARGUMENT_IMAGE)
    fprintf(out,
            " \\\n  image_type 2d image_width %zu image_height %zu image_channel_order %s "
            "image_channel_data_type %s",
            image->width, image->height, image_order_name(image->format.order),
            image_type_name(image->format.type));
}

static bool write_piglit_input(FILE *out, size_t index, const Argument *argument,
                               const Parameter *parameter, Error *error) {
  Scalar scalar = contents_scalar(argument);
  if (argument->bytes)
    scalar = contents_spelling(scalar, argument->bytes, argument->size);
  if (argument->is_alias)
    return error_set(error, "it cannot pass one buffer twice");
  if (argument->kind == ARGUMENT_IMAGE &&
      (argument->image.kind != IMAGE_2D || image_is_depth(argument->image.format) ||
       image_is_srgb(argument->image.format) ||
       (parameter->image_readable && parameter->image_writable)))
    return error_set(error, "it has only plain 2D images, each to read or to write");
  if (argument->kind == ARGUMENT_IMAGE && parameter->image_writable)
    return true;
  fprintf(out, "arg_in: %zu ", index);
  if (argument->kind == ARGUMENT_SAMPLER) {
    fprintf(out, "sampler normalized_coords %d addressing_mode %s filter_mode %s",
            !!(argument->sampler & SAMPLER_NORMALISED), sampler_addressing_name(argument->sampler),
            sampler_filter_name(argument->sampler));
  } else if (argument->kind == ARGUMENT_LOCAL) {
    // A NULL value reserves the size of its type.
    if (argument->size > LARGEST_VECTOR)
      return error_set(error, "it cannot give a local argument more than %d bytes", LARGEST_VECTOR);
    fputs("long16 NULL", out);
  } else if (argument->kind == ARGUMENT_VALUE) {
    if (!is_vector_size(argument->size / scalar_size(scalar)))
      scalar = argument->size % 8 ? SCALAR_UCHAR : SCALAR_ULONG;
    if (!is_vector_size(argument->size / scalar_size(scalar)))
      return error_set(error, "it has no type of %zu bytes to pass by value", argument->size);
    write_vector_type(out, scalar, argument->size / scalar_size(scalar));
    write_list(out, scalar, argument->bytes, argument->size, true);
  } else if (!argument->size) {
    fputs("buffer int[1] NULL", out);
  } else {
    write_memory(out, argument, scalar, argument->bytes);
  }
  fputc('\n', out);
  return true;
}

static bool passes_all(const Expected *expected, const Output *output) {
  for (size_t offset = 0; offset < output->size; offset += scalar_size(expected->scalar)) {
    Scalar scalar = 0;
    Value allowed = output_value(output, offset, &scalar),
          passed = expected_value(expected, offset);
    if (allowed.state & VALUE_RANGE &&
        !(value_allows(passed, scalar, allowed.low) && value_allows(passed, scalar, allowed.high)))
      return false;
  }
  return true;
}

// The middle of each range, and the least tolerance that reaches all their ends.
static bool summarise(Output output, Scalar scalar, Arena *arena, Expected *expected) {
  const double widest = 1 << 20;
  uint8_t *bytes = arena_copy(arena, output.low, output.size);
  *expected =
      (Expected){output.argument, scalar, false, bytes, output.size, 0, scalar_is_float(scalar)};
  output.type = type_of_scalar(scalar);
  for (size_t offset = 0; offset < output.size; offset += scalar_size(scalar)) {
    Scalar found = 0;
    Value value = output_value(&output, offset, &found);
    if (found != scalar || value.state & VALUE_UNKNOWN || value.state == (VALUE_RANGE | VALUE_NAN))
      return false;
    if (value.state & VALUE_NAN)
      scalar_store(scalar, bytes + offset, scalar_round(scalar, NAN));
    if (!(value.state & VALUE_RANGE))
      continue;
    int64_t middle = scalar_rank(scalar, value.low) / 2 + scalar_rank(scalar, value.high) / 2;
    scalar_store(scalar, bytes + offset,
                 scalar_is_float(scalar) ? scalar_of_rank(scalar, middle) : (uint64_t)middle);
  }
  while (expected->tolerance <= widest && !passes_all(expected, &output))
    expected->tolerance += 1 + floor(expected->tolerance / 64);
  return expected->tolerance <= widest;
}

static bool catches(const Expected *expected, const Mismatch *mismatch, Arena *arena) {
  uint8_t *wrong = arena_copy(arena, expected->bytes, expected->size);
  Mismatch first;
  if (mismatch->offset + scalar_size(mismatch->scalar) > expected->size)
    return false;
  scalar_store(mismatch->scalar, wrong + mismatch->offset, mismatch->actual);
  return expected_compare(expected, wrong, &first);
}

static bool write_piglit_output(FILE *out, const Export *export, const Output *output, Arena *arena,
                                Error *error) {
  const Argument *argument = &export->input->arguments[output->argument];
  bool has_bug = export->mismatch && export->argument == output->argument;
  Scalar scalar = contents_scalar(argument);
  if (!output->is_image && output->type->field_count == 1 &&
      output->type->fields->scalar != SCALAR_BOOL &&
      output->size % scalar_size(output->type->fields->scalar) == 0)
    scalar = output->type->fields->scalar;
  Expected expected;
  if (!summarise(*output, scalar, arena, &expected))
    return (!has_bug && !output->is_image) ||
           error_set(error, "it must check all of %s, of which a part may be anything",
                     export->signature->parameters[output->argument].name);
  if (has_bug && !catches(&expected, export->mismatch, arena))
    return error_set(error,
                     "a tolerance that passes every correct result passes the wrong one too");
  fprintf(out, "arg_out: %zu ", output->argument);
  write_memory(out, argument, scalar, expected.bytes);
  if (expected.tolerance > 0)
    fprintf(out, " tolerance %.0f%s", expected.tolerance, expected.tolerance_in_ulp ? " ulp" : "");
  fputc('\n', out);
  return true;
}

static void write_sizes(FILE *out, const char *label, const size_t sizes[3]) {
  fprintf(out, "%s%zu %zu %zu\n", label, sizes[0], sizes[1], sizes[2]);
}

static bool has_offset(const NDRange *range) {
  return range->offset[0] || range->offset[1] || range->offset[2];
}

static bool write_piglit(FILE *out, const Export *export, Arena *arena, Error *error) {
  const Case *input = export->input;
  const NDRange *range = &input->range;
  if (strpbrk(export->options, "#\n") || strstr(export->options, "*/"))
    return error_set(error, "its header cannot hold these build options");
  fputs("/*!\n[config]\nname: ", out);
  for (const char *c = export->name; *c; c++)
    fputc(isalnum((unsigned char)*c) || strchr("+-.", *c) ? *c : '_', out);
  if (export->options[strspn(export->options, " ")])
    fprintf(out, "\nbuild_options: %s", export->options);
  fprintf(out, "\n\n[test]\nname: %s\nkernel_name: %s\ndimensions: %u\n", input->kernel,
          input->kernel, range->dimensions);
  write_sizes(out, "global_size: ", range->global);
  if (range->local[0])
    write_sizes(out, "local_size: ", range->local);
  else
    fputs("local_size: NULL\n", out);
  if (has_offset(range))
    write_sizes(out, "global_offset: ", range->offset);
  for (size_t i = 0; i < input->argument_count; i++)
    if (!write_piglit_input(out, i, &input->arguments[i], &export->signature->parameters[i], error))
      return false;
  for (size_t i = 0; i < export->expectation->output_count; i++)
    if (!write_piglit_output(out, export, &export->expectation->outputs[i], arena, error))
      return false;
  // piglit's header ends at the file's last "!*/".
  char *source = arena_printf(arena, "%s", export->source->text);
  for (char *mark = source; (mark = strstr(mark, "!*/"));)
    *mark = ' ';
  fprintf(out, "!*/\n\n%s", source);
  return true;
}

char *export_piglit(const Export *export, Arena *arena, Error *error) {
  Text text;
  bool ok = write_piglit(text_begin(&text), export, arena, error) ||
            error_set(error, "piglit's format will not do: %s", error->message);
  char *whole = text_end(&text, arena);
  return ok ? whole : NULL;
}

// A C++ stream reads no infinity, NaN or subnormal, so such floats go as their bits.
static Scalar sim_scalar(const Argument *argument) {
  Scalar scalar = contents_spelling(contents_scalar(argument), argument->bytes, argument->size);
  for (size_t at = 0; scalar_is_float(scalar) && at < argument->size; at += scalar_size(scalar)) {
    double number = fabs(scalar_to_double(scalar, scalar_load(scalar, argument->bytes + at)));
    if (isinf(number) || (number > 0 && number < 0x1p-126))
      return scalar == SCALAR_FLOAT ? SCALAR_UINT : SCALAR_ULONG;
  }
  return scalar;
}

static bool write_sim_argument(FILE *out, const Argument *argument, Arena *arena, Error *error) {
  if (argument->is_alias || argument->kind == ARGUMENT_IMAGE || argument->kind == ARGUMENT_SAMPLER)
    return error_set(error, "it has no images or samplers, and cannot pass one buffer twice");
  if (!argument->bytes || !argument->size) {
    fprintf(out, argument->size ? "<size=%zu uchar>\n" : "<null uchar>\n", argument->size);
    return true;
  }
  Scalar scalar = sim_scalar(argument);
  size_t unit = scalar_size(scalar);
  bool is_fill = contents_period(argument->bytes, argument->size, unit) == unit;
  fprintf(out, "<size=%zu %s%s%s%s>", argument->size, scalar_name(scalar), is_fill ? " fill=" : "",
          is_fill ? number_decimal(scalar, scalar_load(scalar, argument->bytes), arena) : "",
          argument->kind == ARGUMENT_GLOBAL ? " dump" : "");
  write_list(out, scalar, argument->bytes, is_fill ? 0 : argument->size, false);
  fputc('\n', out);
  return true;
}

static bool write_sim(FILE *out, const Export *export, Arena *arena, Error *error) {
  const Case *input = export->input;
  const NDRange *range = &input->range;
  if (has_offset(range))
    return error_set(error, "it has no global offset");
  if (range->dimensions != 3 && strstr(export->source->text, "get_work_dim"))
    return error_set(error, "it always has three dimensions, and the kernel asks how many");
  if (*export->options)
    fprintf(out, "# Give oclgrind-kernel these with --build-options: %.*s\n",
            (int)strcspn(export->options, "\n"), export->options);
  fprintf(out, "kernel.cl\n%s\n", input->kernel);
  write_sizes(out, "", range->global);
  write_sizes(out, "", range->local[0] ? range->local : (const size_t[]){1, 1, 1});
  for (size_t i = 0; i < input->argument_count; i++) {
    fprintf(out, "\n# %s\n", export->signature->parameters[i].name);
    if (!write_sim_argument(out, &input->arguments[i], arena, error))
      return false;
  }
  return true;
}

char *export_sim(const Export *export, Arena *arena, Error *error) {
  Text text;
  bool ok = write_sim(text_begin(&text), export, arena, error) ||
            error_set(error, "a .sim file will not do: %s", error->message);
  char *whole = text_end(&text, arena);
  return ok ? whole : NULL;
}
