// repro.c: the template has the helpers, and keeps those that the case needs; here each launch
// becomes a function of straight-line calls, which for a route are its script. Users' text goes
// only into string literals.
#include "harness/finding/documents.h"
#include "harness/judge/printed.h"
#include "harness/worker/protocol.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/model/module.h"

#include <ctype.h>
#include <math.h>

enum { LARGEST_ARRAY = 256 << 10 }; // In bytes. More goes into a side file.

typedef struct {
  FILE *out;
  Arena *arena;
  const Signature *signature;
  bool wants_guards;
  const char *folder, *function; // The second is the one that is being written.
  Error *error;
  bool has_failed;
  // The helpers that have been called.
  bool arguments, data, buffers, reads_buffers, guards, images, reads_images, samplers, compares,
      latitude, planes, files, plain;
} Writer;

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

// Gives the expression that reads the bytes.
static const char *write_side_file(Writer *writer, const char *name, size_t index,
                                   const uint8_t *bytes, size_t size) {
  Arena *arena = writer->arena;
  const char *file = arena_printf(arena, FINDING_DATA "/%s-%s%zu", writer->function, name, index);
  writer->files = true;
  writer->has_failed =
      writer->has_failed ||
      !folder_make(path_join(arena, writer->folder, FINDING_DATA), writer->error) ||
      !file_write(path_join(arena, writer->folder, file), bytes, size, writer->error);
  return arena_printf(arena, "load(\"%s\", %zu)", file, size);
}

// Declares the shortest pattern, and gives the expression for all of the bytes.
static const char *write_data(Writer *writer, const char *name, size_t index, Scalar scalar,
                              const uint8_t *bytes, size_t size) {
  size_t period = contents_period(bytes, size, scalar_size(scalar));
  writer->data = true;
  if (period > LARGEST_ARRAY)
    return write_side_file(writer, name, index, bytes, size);
  write_array(writer, name, index, scalar, bytes, period);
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

// The same as three side files, each as large as the output: see allow_planes() in the template.
static void write_planes(Writer *writer, const Output *output, const char *name) {
  size_t index = output->argument;
  uint8_t *rules = arena_alloc(writer->arena, 3 * output->size);
  uint8_t *low = rules + output->size, *high = low + output->size;
  Scalar scalar = 0;
  for (size_t offset = 0; offset < output->size; offset += scalar_size(scalar)) {
    Value value = output_value(output, offset, &scalar);
    bool is_range = value.state & VALUE_RANGE;
    bool is_nan = value.state & VALUE_NAN || scalar_is_nan(scalar, value.low);
    unsigned kind = value.state & VALUE_UNKNOWN ? 1
                    : !is_range                 ? (is_nan ? 2 : 0)
                                : (unsigned)strcspn("  fsu", (char[]){kind_letter(scalar), 0});
    rules[offset] = (uint8_t)(kind ? kind << 5 | (unsigned)is_nan << 4 | scalar_size(scalar) : 0);
    // A range between two NaNs has no number in it.
    scalar_store(scalar, low + offset, is_range ? value.low : UINT64_MAX);
    scalar_store(scalar, high + offset, is_range ? value.high : UINT64_MAX);
  }
  const char *first = write_side_file(writer, "rules", index, rules, output->size);
  const char *second = write_side_file(writer, "low", index, low, output->size);
  fprintf(writer->out,
          "  allow_planes(%s, %zu, expected%zu, actual%zu,\n      %s,\n      %s,\n      %s);\n",
          name, output->size, index, index, first, second,
          write_side_file(writer, "high", index, high, output->size));
  writer->latitude = writer->planes = true;
}

static void write_latitude(Writer *writer, const Output *output, const char *name) {
  size_t index = output->argument;
  if (output->size > LARGEST_ARRAY) {
    write_planes(writer, output, name);
    return;
  }
  const char *rows = latitude_rows(output, writer->arena);
  if (*rows)
    fprintf(writer->out,
            "  static const Latitude free%zu[] = {\n%s  };\n"
            "  allow(%s, free%zu, sizeof free%zu / sizeof(Latitude), expected%zu, actual%zu);\n",
            index, rows, name, index, index, index, index);
  writer->latitude |= *rows != '\0';
}

static void write_reading(Writer *writer, const Output *output, const ImageShape *image) {
  size_t index = output->argument, region[] = {image->width, image->height, image->depth};
  if (!output->is_image) {
    fprintf(writer->out, "  char *actual%zu = read_buffer(arg%zu, %zu);\n", index, index,
            output->size);
    writer->reads_buffers = true;
    return;
  }
  image_axis_sizes(image, region);
  fprintf(writer->out, "  char *actual%zu = read_image(arg%zu, %zu, %zu, %zu, %zu);\n", index,
          index, region[0], region[1], region[2], output->size);
  writer->reads_images = true;
}

// With `reads`, it first reads the output.
static void write_comparison(Writer *writer, const Output *output, const Argument *argument,
                             bool reads) {
  FILE *out = writer->out;
  size_t index = output->argument;
  Scalar scalar = contents_scalar(argument);
  const Type *type = output->type;
  if (type->field_count == 1 && !type->is_aggregate &&
      output->size % scalar_size(type->fields->scalar) == 0)
    scalar = type->fields->scalar;
  const char *name = text_c_literal(writer->signature->parameters[index].name, NULL, writer->arena);
  writer->compares = true;
  fputc('\n', out);
  bool is_small = output->size <= LARGEST_ARRAY;
  const char *data = output->written || (reads && !is_small)
                         ? write_data(writer, "result", index, scalar, output->low, output->size)
                         : arena_printf(writer->arena, reads ? "REPEAT(input%zu, %zu)" : "input%zu",
                                        index, output->size);
  fprintf(out, "  char *expected%zu = %s;\n", index, data);
  if (reads)
    write_reading(writer, output, &argument->image);
  write_latitude(writer, output, name);
  fprintf(out, "  compare(%s, '%c', %u, %zu, expected%zu, actual%zu);\n", name, kind_letter(scalar),
          scalar_size(scalar), output->size / scalar_size(scalar), index, index);
}

// Without an expectation, the case only runs.
static void write_launch(Writer *writer, const Case *input, const Expectation *expectation) {
  FILE *out = writer->out;
  const NDRange *range = &input->range;
  writer->plain = true;
  fprintf(out, "  begin(%s);\n", text_c_literal(input->kernel, NULL, writer->arena));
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
            text_c_literal(writer->signature->parameters[i].name, NULL, writer->arena), i,
            input->arguments[i].size, guard_byte(i));
  }
  for (size_t i = 0; expectation && i < expectation->output_count; i++)
    write_comparison(writer, &expectation->outputs[i],
                     &input->arguments[expectation->outputs[i].argument], true);
}

static bool has_name(const char *statements, const char *stem, size_t index, Arena *arena) {
  const char *name = arena_printf(arena, "%s%zu", stem, index);
  for (const char *at = statements; (at = strstr(at, name)); at++)
    if (strchr(" (", at[-1]) && strchr(" ,)", at[strlen(name)]))
      return true;
  return false;
}

// Gives the script's statements.
static const char *write_script(Writer *writer, Script script, const Case *input,
                                const Expectation *expectation) {
  FILE *out = writer->out;
  const char *statements = script_print(script, writer->arena);
  for (size_t i = 0; i < input->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    if (!argument->bytes || !has_name(statements, "input", i, writer->arena))
      continue;
    fprintf(out, "  // %s\n", writer->signature->parameters[i].name);
    fprintf(
        out, "  char *input%zu = %s;\n", i,
        write_data(writer, "first", i, contents_scalar(argument), argument->bytes, argument->size));
    if (has_name(statements, "actual", i, writer->arena))
      fprintf(out, "  char *actual%zu = repeat(\"\", 1, %zu);\n", i, argument->size);
  }
  fprintf(out, "\n%s", statements);
  for (size_t i = 0; expectation && i < expectation->output_count; i++)
    write_comparison(writer, &expectation->outputs[i],
                     &input->arguments[expectation->outputs[i].argument], false);
  return statements;
}

// Writes a function for each launch, and one for a route of the program. Gives the calls to the
// first kind, and adds the statements of all scripts to `scripts`.
static const char *write_functions(Writer *writer, const Finding *finding,
                                   const Expectation *expectation, Strings *scripts) {
  Arena *arena = writer->arena;
  const TestCase *test = &finding->test;
  const char *calls = "";
  for (size_t i = 0; test->input && i <= test->history_count; i++) {
    bool is_last = i == test->history_count;
    const Case *input = is_last ? test->input : &test->history[i];
    bool has_script = delivery_needs_script(is_last ? &test->itinerary : NULL, input);
    Delivery delivery = has_script ? prepared_delivery(finding->prepared, i) : (Delivery){0};
    if (is_last && test->itinerary.legs[PART_PROGRAM].route) {
      LIST_PUSH(arena, *scripts, script_print(script_of_build(&delivery, arena), arena));
      fprintf(writer->out, "\nstatic void build(void) {\n%s}\n",
              scripts->items[scripts->count - 1]);
    }
    // A launch that the device does not allow was not made either.
    Script script = has_script ? script_of_launch(&delivery, arena) : (Script){0};
    if (script.obstacle)
      continue;
    writer->function = is_last ? "test" : arena_printf(arena, "before_%zu", i + 1);
    fprintf(writer->out, "\nstatic void %s(void) {\n", writer->function);
    if (has_script)
      LIST_PUSH(arena, *scripts, write_script(writer, script, input, is_last ? expectation : NULL));
    else
      write_launch(writer, input, is_last ? expectation : NULL);
    fputs(is_last ? "}" : "}\n", writer->out);
    calls = arena_printf(arena, "%s  %s();\n", calls, writer->function);
  }
  return calls;
}

// The reader decides whether to set them: the fault may be in what they turn on.
static const char *variable_notes(const TargetIdentity *target, Arena *arena) {
  const char *notes = "";
  for (const char **variable = target->environment.items;
       variable && variable < target->environment.items + target->environment.count; variable++)
    notes = arena_printf(
        arena, "%s  if (!getenv(%s))\n    puts(\"Note: the fault was seen with \" %s);\n", notes,
        text_c_literal(arena_string(arena, *variable, strcspn(*variable, "=")), NULL, arena),
        text_c_literal(*variable, NULL, arena));
  return notes;
}

static const char *module_words(const Module *module, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < module->count; i++)
    fprintf(out, "%s0x%08x,", i % 8 ? " " : i ? "\n    " : "    ", module->words[i]);
  return text_end(&text, arena);
}

static const char *specializations(const Module *module, Arena *arena) {
  const char *calls = "";
  for (size_t i = 0; i < module->specializations.count; i++) {
    const Specialization *given = &module->specializations.items[i];
    calls = arena_printf(
        arena,
        "%s  check(clSetProgramSpecializationConstant(program, %u, %u, &(cl_%s){0x%llx}),\n"
        "        \"clSetProgramSpecializationConstant\");\n",
        calls, given->id, given->size, scalar_name(scalar_with_bits(8 * given->size, false, false)),
        (unsigned long long)given->bits);
  }
  return calls;
}

extern const EmbeddedFile printout_files[];

// The patterns as an initialiser that ends with NULL; or "" if the finding is not about them.
static const char *printed_patterns(const Finding *finding, const Expectation *expectation,
                                    Arena *arena) {
  if (finding->kind != FAILURE_WRONG_RESULT || finding->mismatch_count ||
      !printed_is_checked(expectation, &finding->test.itinerary))
    return "";
  Strings lines = {0};
  for (size_t i = 0; i < expectation->printout.count; i++)
    LIST_PUSH(arena, lines, text_c_literal(expectation->printout.patterns[i], "    ", arena));
  LIST_PUSH(arena, lines, "    NULL");
  return text_join(lines, ",\n", arena);
}

bool reproducer_write(const char *folder, const Finding *finding, const Signature *signature,
                      const Expectation *expectation, Error *error) {
  FailureKind kind = finding->kind;
  Arena own = {0}, *arena = &own;
  Text launches;
  Writer writer = {text_begin(&launches),       arena,  signature,
                   kind == FAILURE_STRAY_WRITE, folder, .error = error};
  Strings scripts = {0};
  const char *calls = write_functions(&writer, finding, expectation, &scripts);
  const char *statements = text_join(scripts, "", arena);
  const char *helpers = script_helpers(statements, arena);
  const Itinerary *itinerary = &finding->test.itinerary;
  const TargetIdentity *target = &finding->target;
  const Source *translation = prepared_translation(finding->prepared, arena);
  const Source *source = translation ? translation : &finding->test.source;
  bool is_module = source_is_module(source);
  Module module = is_module ? module_of_source(source, arena) : (Module){0};
  const char *patterns = printed_patterns(finding, expectation, arena);
  if (*patterns)
    calls = arena_printf(arena, "%.*s  test_text();\n",
                         (int)(strlen(calls) - strlen("  test();\n")), calls);
  const Blank blanks[] = {
      {"kind", failure_kind_name(kind)},
      {"file", text_c_literal(finding->file ? path_name(finding->file) : NULL, NULL, arena)},
      {"source", is_module ? "" : text_c_literal(source->text, "    ", arena)},
      {"module", is_module ? module_words(&module, arena) : ""},
      {"module_folder", translation ? FINDING_TRANSLATION "/" : ""},
      {"patterns", patterns},
      {"pattern_rules", strstr(printout_files->text, "// Each work-item")},
      {"specializations", specializations(&module, arena)},
      {"options", itinerary->legs[PART_PROGRAM].route && !strstr(statements, " options,")
                      ? ""
                      : text_c_literal(finding->test.options, NULL, arena)},
      {"platform", text_c_literal(target->platform, NULL, arena)},
      {"platform_version", text_c_literal(target->platform_version, NULL, arena)},
      {"device", text_c_literal(target->device, NULL, arena)},
      {"variables", variable_notes(target, arena)},
      {"launches", text_end(&launches, arena)},
      {"calls", calls},
      {"route", itinerary_is_plain(itinerary) ? "" : itinerary_text(itinerary, arena)},
      {"scripts", blank_if(scripts.count)},
      {"is_recent", blank_if(scripts.count || is_module)},
      {"helpers", helpers},
      {"has_fault", blank_if(strstr(helpers, "fault("))},
      {"requires", blank_if(strstr(statements, "  require("))},
      {"builds_otherwise", blank_if(itinerary->legs[PART_PROGRAM].route)},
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
      HELPER(planes),
      HELPER(files),
      HELPER(plain),
      {0},
  };
  const char *text = template_fill(finding_templates, "repro.c.in", blanks, arena);
  bool ok = !writer.has_failed &&
            file_write(path_join(arena, folder, "repro.c"), text, strlen(text), error);
  arena_free(arena);
  return ok;
}
