// Reads a test in any of the three formats, choosing the reader by the file's extension. It also
// does what the formats share: checking a device against the test's requirements, and fitting the
// test to its kernel's signature.
#include "oracles/support/formats/given.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/piglit.h"
#include "oracles/support/formats/sim.h"

#include <ctype.h>
#include <regex.h>

// Whether the file is only a test, rather than a source that may have a test in a comment.
static bool is_data(const char *path) {
  return path_has_extension(path, ".json") || path_has_extension(path, ".sim") ||
         path_has_extension(path, ".program_test");
}

static const Limits *limits_of(const SourceOptions *options) {
  return options ? &options->limits : NULL;
}

bool given_is_test(const char *path, const SourceOptions *options) {
  if (is_data(path) || path_has_extension(path, ".spv"))
    return is_data(path);
  Arena arena = {0};
  Error error;
  const char *text = text_read_within(path, limits_of(options), LIMIT_SOURCE, &arena, &error);
  bool is_test = text && piglit_has_header(text);
  arena_free(&arena);
  return is_test;
}

bool given_load_source(Given *given, const char *name, const char *text,
                       const SourceOptions *options, Arena *arena, Error *error) {
  SourceOptions all = options ? *options : (SourceOptions){0};
  all.build_options =
      arena_printf(arena, "%s %s", given->options, all.build_options ? all.build_options : "");
  if (!name)
    return source_from_text(given->path, text, &all, arena, &given->source, error);
  // oclgrind-kernel looks in the working folder.
  const char *path = path_join(arena, path_folder(arena, given->path), name);
  if (path_has_extension(given->path, ".sim") && !file_exists(path) && file_exists(name))
    path = name;
  return source_load(path, &all, arena, &given->source, error) ||
         error_set(error, "%s: %s", given->path, error->message);
}

static bool read_case(const char *text, const SourceOptions *options, Arena *arena, Given *given,
                      Error *error) {
  CaseFile file;
  if (!case_file_parse(given->path, text, limits_of(options), arena, &file, error))
    return false;
  GivenTest *test = ARENA_NEW(arena, GivenTest);
  *test = (GivenTest){.name = file.input.kernel,
                      .partial = file.input,
                      .expected = file.expected,
                      .expected_count = file.expected_count,
                      .recording =
                          file.recording
                              ? path_join(arena, path_folder(arena, given->path), file.recording)
                              : NULL};
  given->tests = test;
  given->test_count = 1;
  given->options = file.options;
  SourceOptions all = options ? *options : (SourceOptions){0};
  all.specializations = file.specializations;
  return given_load_source(given, file.source ? file.source : SAVED_SOURCE, NULL, &all, arena,
                           error);
}

bool given_read(const char *path, const SourceOptions *options, Arena *arena, Given *given,
                Error *error) {
  *given = (Given){.path = path, .name = path_name(path), .options = ""};
  if (path_has_extension(path, ".spv"))
    return source_load(path, options, arena, &given->source, error);
  const char *text = text_read_within(path, limits_of(options),
                                      is_data(path) ? LIMIT_FILE : LIMIT_SOURCE, arena, error);
  if (!text)
    return false;
  if (!text[strspn(text, " \t\n")])
    return error_set(error, "%s is empty", path);
  if (path_has_extension(path, ".json"))
    return read_case(text, options, arena, given, error);
  return (path_has_extension(path, ".sim") ? sim_read : piglit_read)(text, options, arena, given,
                                                                     error);
}

// Whether a test's pattern is safe to compile. regcomp() takes time and memory exponential in
// nested repetitions, and a pattern for a device's name needs few.
static bool is_simple(const char *pattern) {
  enum { LONGEST = 256, MOST_REPETITIONS = 6 };
  size_t repetitions = 0;
  for (const char *at = pattern; *at; at++) {
    repetitions += strchr("*+?", *at) != NULL;
    if (*at == '{' || at - pattern > LONGEST || (*at == '\\' && isdigit((unsigned char)at[1])))
      return false;
  }
  return repetitions <= MOST_REPETITIONS;
}

static bool matches(const char *what, const char *pattern, const char *name, Error *why) {
  regex_t compiled;
  if (!pattern)
    return true;
  if (!is_simple(pattern))
    return error_set(
        why,
        "its %s_regex is too long, or has a {count}, a back-reference or more than six of * + ?",
        what);
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
    return error_set(why, "its %s_regex is not a regular expression: %s", what, pattern);
  bool found = name && !regexec(&compiled, name, 0, NULL, 0);
  regfree(&compiled);
  return found || error_set(why, "needs a %s that matches %s", what, pattern);
}

bool given_suits(const Given *given, const Profile *profile, const char *platform,
                 const char *device, Error *why) {
  const Requirements *needs = &given->requirements;
  if (needs->min_c_version > profile->max_c_version)
    return error_set(why, "needs OpenCL C %.1f", needs->min_c_version / 100.0);
  if (needs->images && !profile->images)
    return error_set(why, "needs images");
  Arena arena = {0};
  char *cursor = arena_printf(&arena, "%s", needs->extensions ? needs->extensions : "");
  bool ok = true;
  for (const char *name = NULL; ok && *(name = contents_next_word(&cursor));)
    // Before OpenCL 3.0 no feature is listed, but the full profile has always had long.
    ok = profile_has(profile, name) || (!strcmp(name, "__opencl_c_int64") && !profile->embedded) ||
         error_set(why, "needs %s", name);
  arena_free(&arena);
  return ok && matches("platform", needs->platform_pattern, platform, why) &&
         matches("device", needs->device_pattern, device, why);
}

// As in piglit, a highest version lowers the language. -cl-std cannot name 1.0, and a device with
// 3.0 need not have 2.0.
const char *given_options(const Given *given, const Profile *profile, Arena *arena) {
  const Requirements *needs = &given->requirements;
  unsigned version =
      needs->min_c_version > profile->c_version ? profile->max_c_version : profile->c_version;
  if (needs->max_c_version && version > needs->max_c_version)
    version = needs->max_c_version;
  if (version == profile->c_version || version < 110 || strstr(given->options, "-cl-std"))
    return given->options;
  return arena_printf(arena, "%s%s-cl-std=CL%.1f", given->options, *given->options ? " " : "",
                      version / 100.0);
}

// piglit has one word for every buffer, and gives a local argument as NULL: then a value has the
// size of its type, and a buffer that of a cl_mem. We take a buffer's own size where it is more.
static void settle_kind(const Parameter *parameter, Argument *argument) {
  bool is_buffer = argument_kind_is_buffer(argument->kind);
  bool is_null =
      (is_buffer || argument->kind == ARGUMENT_VALUE) && !argument->bytes && !argument->is_alias;
  if (parameter->kind == ARGUMENT_LOCAL && is_null) {
    argument->kind = ARGUMENT_LOCAL;
    if (is_buffer && argument->size && argument->size < sizeof(void *))
      argument->size = sizeof(void *);
    return;
  }
  if ((is_buffer || is_null) && argument_kind_is_buffer(parameter->kind))
    argument->kind = parameter->kind;
  if (is_null)
    argument->size = 0;
}

static bool is_all_zero(const Argument *argument) {
  return !argument->bytes[0] && !memcmp(argument->bytes, argument->bytes + 1, argument->size - 1);
}

// The capture layer sees only bytes. It cannot tell their type, nor a null buffer from a zero or
// from local memory of a pointer's size.
static void settle_captured(const Parameter *parameter, Argument *argument) {
  bool has_pointers_size = argument->size == sizeof(uint32_t) || argument->size == sizeof(uint64_t);
  if (argument_kind_is_buffer(parameter->kind) && has_pointers_size &&
      (argument->kind == ARGUMENT_LOCAL ||
       (argument->kind == ARGUMENT_VALUE && is_all_zero(argument))))
    *argument = (Argument){.kind = parameter->kind};
  if (parameter->type && !parameter->type->is_aggregate)
    argument->scalar = parameter->type->fields[0].scalar;
}

bool given_case(const GivenTest *test, const Signature *signature, Arena *arena, Case *input,
                Error *error) {
  *input = test->partial;
  if (input->argument_count != signature->parameter_count)
    return case_fits_signature(input, signature, error);
  input->arguments = ARENA_ARRAY(arena, Argument, input->argument_count);
  ContentsTotal total = {.limits = &signature->limits};
  for (size_t i = 0; i < input->argument_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (!test->sim_arguments) {
      input->arguments[i] = test->partial.arguments[i];
      if (test->recording)
        settle_captured(parameter, &input->arguments[i]);
      settle_kind(parameter, &input->arguments[i]);
    } else if (!sim_argument(test, i, parameter, &total, arena, &input->arguments[i], error)) {
      return false;
    }
  }
  return case_fits_signature(input, signature, error);
}

// Whether the kernel reads the argument as another type than the test wrote. Plain bytes, zeros and
// a difference of sign alone are harmless.
static bool is_misread(const Argument *argument, const Type *type) {
  if (!argument->bytes || !argument->size || !type || type->is_aggregate)
    return false;
  Scalar given = argument->scalar, taken = type->fields[0].scalar;
  return given != SCALAR_UCHAR && (scalar_size(taken) > 1 || argument->kind == ARGUMENT_VALUE) &&
         (scalar_is_float(given) != scalar_is_float(taken) ||
          scalar_size(given) != scalar_size(taken)) &&
         !is_all_zero(argument);
}

const char *given_warning(const Case *input, const Signature *signature, Arena *arena) {
  for (size_t i = 0; i < input->argument_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (is_misread(&input->arguments[i], parameter->type))
      return arena_printf(arena,
                          "warning: argument %zu (%s) is given as %s, but the kernel takes %s: its "
                          "bits are passed, not its value",
                          i, parameter->name, scalar_name(input->arguments[i].scalar),
                          parameter->type->name);
  }
  return "";
}
