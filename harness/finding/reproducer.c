// repro.c: the template has the helpers, and keeps those that the case needs; here each launch
// becomes a function of straight-line calls. Users' text goes only into string literals.
#include "harness/finding/documents.h"
#include "harness/worker/protocol.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"

#include <ctype.h>
#include <math.h>

typedef struct {
  FILE *out;
  Arena *arena;
  const Signature *signature;
  bool wants_guards;
  // The helpers that have been called.
  bool arguments, data, buffers, reads_buffers, guards, images, reads_images, samplers, compares,
      latitude;
} Writer;

// A C string literal, with one piece for each line if there is an `indent`.
static char *literal(const char *bytes, const char *indent, Arena *arena) {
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

static const char *constant(Scalar scalar, uint64_t bits, Arena *arena) {
  const char *text = number_decimal(scalar, bits, arena);
  if (scalar == SCALAR_LONG && bits == scalar_sign_bit(scalar))
    return "CL_LONG_MIN";
  if (!scalar_is_float(scalar))
    return scalar == SCALAR_ULONG ? arena_printf(arena, "%su", text) : text;
  if (isinf(scalar_to_double(scalar, bits)))
    return *text == '-' ? "-INFINITY" : "INFINITY";
  if (bits == scalar_sign_bit(scalar))
    return "-0.0";
  return scalar == SCALAR_FLOAT && strpbrk(text, ".e") ? arena_printf(arena, "%sf", text) : text;
}

static void write_array(Writer *writer, const char *name, size_t index, Scalar scalar,
                        const uint8_t *bytes, size_t size) {
  Scalar stored = contents_spelling(scalar, bytes, size);
  size_t unit = scalar_size(scalar);
  fprintf(writer->out, "  static const cl_%s %s%zu[] = {%s", scalar_name(stored), name, index,
          stored == scalar
              ? ""
              : arena_printf(writer->arena, " // The bits of each %s.", scalar_name(scalar)));
  Arena scratch = {0};
  int column = stored == scalar && size <= 8 * unit && size <= 32 ? 0 : 100;
  for (size_t offset = 0; offset < size; offset += unit) {
    uint64_t bits = scalar_load(scalar, bytes + offset);
    const char *text =
        (stored == scalar ? constant(scalar, bits, &scratch) : number_hex(stored, bits, &scratch));
    fputs(offset ? "," : "", writer->out);
    if (column + (int)strlen(text) > 96)
      column = fprintf(writer->out, "\n      %s", text);
    else
      column += 1 + fprintf(writer->out, "%s%s", offset ? " " : "", text);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  fputs("};\n", writer->out);
}

// Declares the shortest pattern, and gives the expression for all of the bytes.
static const char *write_data(Writer *writer, const char *name, size_t index, Scalar scalar,
                              const uint8_t *bytes, size_t size) {
  writer->data = true;
  write_array(writer, name, index, scalar, bytes,
              contents_period(bytes, size, scalar_size(scalar)));
  return arena_printf(writer->arena, "REPEAT(%s%zu, %zu)", name, index, size);
}

static char *upper_case(const char *text, Arena *arena) {
  char *upper = arena_printf(arena, "%s", text);
  for (char *c = upper; *c; c++)
    *c = (char)toupper(*c);
  return upper;
}

// sRGB and depth formats have no names in the 1.2 headers, so the format is in numbers.
static void write_image(Writer *writer, size_t index, const Argument *argument, const char *data) {
  const ImageShape *image = &argument->image;
  const Parameter *parameter = &writer->signature->parameters[index];
  bool has_buffer = image->kind == IMAGE_1D_BUFFER;
  writer->images = true;
  writer->buffers |= has_buffer;
  fprintf(writer->out,
          "  cl_image_format format%zu = {0x%X, 0x%X}; // %s, %s\n"
          "  cl_image_desc shape%zu = {.image_type = CL_MEM_OBJECT_IMAGE%s, .image_width = %zu,\n"
          "      .image_height = %zu, .image_depth = %zu, .image_array_size = %zu};\n",
          index, image->format.order, image->format.type, image_order_name(image->format.order),
          image_type_name(image->format.type), index,
          upper_case(image_kind_name(image->kind), writer->arena), image->width, image->height,
          image->depth, image->layers);
  if (has_buffer)
    fprintf(writer->out, "  shape%zu.buffer = buffer(%s, %zu);\n", index, data, argument->size);
  fprintf(writer->out, "  cl_mem arg%zu = image(CL_MEM_%s, format%zu, shape%zu, %s);\n", index,
          !parameter->image_writable  ? "READ_ONLY"
          : parameter->image_readable ? "READ_WRITE"
                                      : "WRITE_ONLY",
          index, index, has_buffer ? "NULL" : data);
}

static bool is_own_buffer(const Argument *argument) {
  return argument_kind_is_buffer(argument->kind) && argument->size && !argument->is_alias;
}

static void write_argument(Writer *writer, size_t index, const Argument *argument) {
  FILE *out = writer->out;
  writer->arguments = true;
  fprintf(out, "\n  // %s\n", writer->signature->parameters[index].name);
  if (argument->kind == ARGUMENT_LOCAL) {
    fprintf(out, "  set(%zu, %zu, NULL);\n", index, argument->size);
    return;
  }
  if (argument->kind == ARGUMENT_VALUE) {
    write_array(writer, "arg", index, contents_scalar(argument), argument->bytes, argument->size);
  } else if (argument->kind == ARGUMENT_SAMPLER) {
    writer->samplers = true;
    fprintf(out, "  cl_sampler arg%zu = sampler(CL_%s, CL_ADDRESS_%s, CL_FILTER_%s);\n", index,
            argument->sampler & SAMPLER_NORMALISED ? "TRUE" : "FALSE",
            upper_case(sampler_addressing_name(argument->sampler), writer->arena),
            upper_case(sampler_filter_name(argument->sampler), writer->arena));
  } else if (argument->is_alias) {
    fprintf(out, "  cl_mem arg%zu = arg%zu;\n", index, argument->alias_of);
  } else if (!argument->size) {
    fprintf(out, "  cl_mem arg%zu = NULL;\n", index);
  } else {
    const char *data = write_data(writer, "input", index, contents_scalar(argument),
                                  argument->bytes, argument->size);
    if (argument->kind == ARGUMENT_IMAGE)
      write_image(writer, index, argument, data);
    else if (writer->wants_guards)
      fprintf(out, "  cl_mem arg%zu = guarded(%s, %zu, '\\x%02x');\n", index, data, argument->size,
              guard_byte(index));
    else
      fprintf(out, "  cl_mem arg%zu = buffer(%s, %zu);\n", index, data, argument->size);
    writer->buffers |= argument->kind != ARGUMENT_IMAGE;
  }
  fprintf(out, "  set(%zu, sizeof arg%zu, &arg%zu);\n", index, index, index);
}

static void write_sizes(FILE *out, const size_t *sizes, unsigned count, bool is_given) {
  fputs(is_given ? ", (size_t[]){" : ", NULL", out);
  for (unsigned d = 0; is_given && d < count; d++)
    fprintf(out, "%zu%s%s", sizes[d], sizes[d] >> 31 ? "u" : "", d + 1 < count ? ", " : "}");
}

static char kind_letter(Scalar scalar) {
  return (char)(scalar_is_float(scalar) ? 'f' : scalar_is_signed(scalar) ? 's' : 'u');
}

static const char *range_end(Scalar scalar, uint64_t bits, Arena *arena) {
  double number = scalar_to_double(scalar, bits);
  return isinf(number) ? (number < 0 ? "-INFINITY" : "INFINITY")
                       : arena_printf(arena, "%a", number);
}

// The rows of a Latitude table; empty if every byte is exact.
static const char *latitude_rows(const Output *output, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  Scalar scalar = 0, other = 0;
  for (size_t offset = 0, end = 0; offset < output->size; offset = end) {
    Value value = output_value(output, offset, &scalar);
    end = offset + scalar_size(scalar);
    if (value.state & VALUE_UNKNOWN) {
      while (end < output->size && output_value(output, end, &other).state & VALUE_UNKNOWN)
        end += scalar_size(other);
      fprintf(out, "      {%zu, %zu, '?', 0, 0, 0},\n", offset, end - offset);
    } else if (value.state & VALUE_RANGE) {
      fprintf(out, "      {%zu, %zu, '%c', %s, %s, %d},\n", offset, end - offset,
              kind_letter(scalar), range_end(scalar, value.low, arena),
              range_end(scalar, value.high, arena), !!(value.state & VALUE_NAN));
    } else if (value.state & VALUE_NAN || scalar_is_nan(scalar, value.low)) {
      fprintf(out, "      {%zu, %zu, 'f', NAN, NAN, 1},\n", offset, end - offset);
    }
  }
  return text_end(&text, arena);
}

static void write_comparison(Writer *writer, const Output *output, const Argument *argument) {
  FILE *out = writer->out;
  size_t index = output->argument;
  Scalar scalar = contents_scalar(argument);
  const Type *type = output->type;
  if (type->field_count == 1 && !type->is_aggregate &&
      output->size % scalar_size(type->fields->scalar) == 0)
    scalar = type->fields->scalar;
  const char *name = literal(writer->signature->parameters[index].name, NULL, writer->arena);
  writer->compares = true;
  fputc('\n', out);
  const char *data =
      output->written ? write_data(writer, "result", index, scalar, output->low, output->size)
                      : arena_printf(writer->arena, "REPEAT(input%zu, %zu)", index, output->size);
  fprintf(out, "  char *expected%zu = %s, *actual%zu = ", index, data, index);
  if (output->is_image) {
    const ImageShape *image = &argument->image;
    size_t region[] = {image->width, image->height, image->depth};
    if (image_is_array(image->kind))
      region[image_axis_count(image->kind)] = image->layers;
    fprintf(out, "read_image(arg%zu, %zu, %zu, %zu, %zu);\n", index, region[0], region[1],
            region[2], output->size);
    writer->reads_images = true;
  } else {
    fprintf(out, "read_buffer(arg%zu, %zu);\n", index, output->size);
    writer->reads_buffers = true;
  }
  const char *rows = latitude_rows(output, writer->arena);
  if (*rows)
    fprintf(out,
            "  static const Latitude free%zu[] = {\n%s  };\n"
            "  allow(%s, free%zu, sizeof free%zu / sizeof(Latitude), expected%zu, actual%zu);\n",
            index, rows, name, index, index, index, index);
  writer->latitude |= *rows != '\0';
  fprintf(out, "  compare(%s, '%c', %u, %zu, expected%zu, actual%zu);\n", name, kind_letter(scalar),
          scalar_size(scalar), output->size / scalar_size(scalar), index, index);
}

// Without an expectation, the case only runs.
static void write_launch(Writer *writer, const char *function, const Case *input,
                         const Expectation *expectation) {
  FILE *out = writer->out;
  const NDRange *range = &input->range;
  fprintf(out, "\nstatic void %s(void) {\n  begin(%s);\n", function,
          literal(input->kernel, NULL, writer->arena));
  for (size_t i = 0; i < input->argument_count; i++)
    write_argument(writer, i, &input->arguments[i]);
  fprintf(out, "\n  launch(%u", range->dimensions);
  write_sizes(out, range->offset, range->dimensions,
              range->offset[0] || range->offset[1] || range->offset[2]);
  write_sizes(out, range->global, range->dimensions, true);
  write_sizes(out, range->local, range->dimensions, range->local[0]);
  fputs(");\n", out);
  for (size_t i = 0; writer->wants_guards && i < input->argument_count; i++) {
    if (!is_own_buffer(&input->arguments[i]))
      continue;
    writer->guards = writer->reads_buffers = true;
    fprintf(out, "  check_guards(%s, arg%zu, %zu, '\\x%02x');\n",
            literal(writer->signature->parameters[i].name, NULL, writer->arena), i,
            input->arguments[i].size, guard_byte(i));
  }
  for (size_t i = 0; expectation && i < expectation->output_count; i++)
    write_comparison(writer, &expectation->outputs[i],
                     &input->arguments[expectation->outputs[i].argument]);
  fputs("}", out);
}

// The reader decides whether to set them: the fault may be in what they turn on.
static const char *variable_notes(const TargetIdentity *target, Arena *arena) {
  const char *notes = "";
  for (const char **variable = target->environment.items;
       variable && variable < target->environment.items + target->environment.count; variable++)
    notes = arena_printf(
        arena, "%s  if (!getenv(%s))\n    puts(\"Note: the fault was seen with \" %s);\n", notes,
        literal(arena_string(arena, *variable, strcspn(*variable, "=")), NULL, arena),
        literal(*variable, NULL, arena));
  return notes;
}

char *reproducer_format(const Finding *finding, const Signature *signature,
                        const Expectation *expectation, Arena *arena) {
  FailureKind kind = finding->kind;
  Text launches;
  Writer writer = {text_begin(&launches), arena, signature,
                   .wants_guards = kind == FAILURE_STRAY_WRITE};
  const char *calls = "";
  for (size_t i = 0; finding->test.input && i <= finding->test.history_count; i++) {
    bool is_last = i == finding->test.history_count;
    const char *function = is_last ? "test" : arena_printf(arena, "before_%zu", i + 1);
    write_launch(&writer, function, is_last ? finding->test.input : &finding->test.history[i],
                 is_last ? expectation : NULL);
    fputs(is_last ? "" : "\n", writer.out);
    calls = arena_printf(arena, "%s  %s();\n", calls, function);
  }
  const TargetIdentity *target = &finding->target;
  const Blank blanks[] = {
      {"kind", failure_kind_name(kind)},
      {"file", literal(finding->file ? path_name(finding->file) : NULL, NULL, arena)},
      {"source", literal(finding->test.source.text, "    ", arena)},
      {"options", literal(finding->test.options, NULL, arena)},
      {"platform", literal(target->platform, NULL, arena)},
      {"platform_version", literal(target->platform_version, NULL, arena)},
      {"device", literal(target->device, NULL, arena)},
      {"variables", variable_notes(target, arena)},
      {"launches", text_end(&launches, arena)},
      {"calls", calls},
      {"seconds", kind == FAILURE_HANG         ? "30"
                  : kind == FAILURE_BUILD_HANG ? "90"
                                               : ""},
      {"api_error", blank_if(kind == FAILURE_API_ERROR)},
      {"crash", blank_if(kind == FAILURE_CRASH)},
      {"must_build", blank_if(kind == FAILURE_BUILD_REJECTS_VALID)},
      {"must_not_build", blank_if(kind == FAILURE_BUILD_ACCEPTS_INVALID)},
      {"must_survive", blank_if(kind == FAILURE_BUILD_CRASH || kind == FAILURE_BUILD_HANG)},
#define HELPER(name) {#name, blank_if(writer.name)}
      HELPER(arguments),
      HELPER(data),
      HELPER(buffers),
      HELPER(reads_buffers),
      HELPER(guards),
      HELPER(images),
      HELPER(reads_images),
      HELPER(samplers),
      HELPER(compares),
      HELPER(latitude),
      {0},
  };
  return template_fill(finding_templates, "repro.c.in", blanks, arena);
}
