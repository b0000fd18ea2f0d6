// Notices a clang or an LLVM whose output we would misread. self_test.cl has a small kernel for
// each thing that the oracle learns from clang; one run of clang compiles them all, and each must
// give the answer that is written beside it.
#include "oracles/machine/oracle.h"
#include "oracles/support/base/embedded.h"
#include "oracles/support/base/text.h"

#include <stdio.h>

extern const EmbeddedFile self_test_files[];

static void describe_parameter(const Parameter *parameter, FILE *stream) {
  fprintf(stream, "%s: %s%s%s", parameter->name, argument_kind_name(parameter->kind),
          parameter->is_const ? " const" : "", parameter->is_restrict ? " restrict" : "");
  if (parameter->kind == ARGUMENT_IMAGE && !parameter->image_writable)
    fputs(" to read", stream);
  const Type *type = parameter->type;
  for (size_t i = 0; type && i < type->field_count; i++)
    fprintf(stream, " %s[%zu]@%zu", scalar_name(type->fields[i].scalar), type->fields[i].count,
            type->fields[i].offset);
  fprintf(stream, " /%zu; ", type ? type->size : 0);
}

static bool check_signature(const Signature *signature, Arena *arena, Error *error) {
  static const char expected[] =
      "records: global const restrict uchar[1]@0 short[6]@2 ulong[1]@16 float[3]@32 /48; "
      "table: constant const ushort[4]@0 /8; scratch: local char[1]@0 /1; "
      "image: image to read /0; "
      "value: value uchar[1]@0 short[6]@2 ulong[1]@16 float[3]@32 /48; groups of 2x3x4";
  Text text;
  FILE *stream = text_begin(&text);
  for (size_t i = 0; i < signature->parameter_count; i++)
    describe_parameter(&signature->parameters[i], stream);
  const size_t *group = signature->required_group;
  fprintf(stream, "groups of %zux%zux%zu", group[0], group[1], group[2]);
  const char *actual = text_end(&text, arena);
  return !strcmp(actual, expected) || error_set(error, "a kernel's parameters read as %s", actual);
}

// In the words of self_test.cl's comments, with the line of a fault.
static const char *describe_result(const Expectation *expectation, Arena *arena) {
  const Fault *fault = &expectation->fault;
  if (fault->kind)
    return arena_printf(arena, "%s at %s:%u", fault_name(fault->kind), fault->position.file,
                        fault->position.line);
  if (expectation->caveats)
    return "caveat";
  Scalar scalar;
  Value value = output_value(&expectation->outputs[0], 0, &scalar);
  return value_is_exact(value) ? arena_printf(arena, "%d", (int32_t)value.low) : "inexact";
}

static const char *run_check(const Kernel *kernel, Arena *arena, Error *error) {
  int32_t out = 0, one = 1;
  Argument arguments[] = {{ARGUMENT_GLOBAL, SCALAR_INT, (uint8_t *)&out, .size = sizeof out},
                          {ARGUMENT_VALUE, SCALAR_INT, (uint8_t *)&one, .size = sizeof one}};
  Case input = {kernel->signature.name, {1, {1, 1, 1}, {1, 1, 1}, {0}}, arguments, 2};
  if (!case_fits_signature(&input, &kernel->signature, error))
    return error->message;
  Oracle *oracle = oracle_create(kernel);
  const char *result =
      describe_result(oracle_run(oracle, &input, &(OracleOptions){0}, arena, NULL), arena);
  oracle_free(oracle);
  return result;
}

// Each "CHECK(name)" at the start of a line, against the next comment.
static bool run_checks(const Program *program, const Source *source, Arena *arena, Error *error) {
  static const char opening[] = "\nCHECK(", comment[] = "// ";
  for (const char *at = source->text; (at = strstr(at, opening));) {
    at += strlen(opening);
    const char *name = arena_string(arena, at, strcspn(at, ")"));
    at = strstr(at, comment) + strlen(comment);
    const char *expected = arena_string(arena, at, strcspn(at, "\n"));
    unsigned line = 1;
    for (const char *letter = source->text; letter < at; letter++)
      line += *letter == '\n';
    const Kernel *kernel = program_find_kernel(program, name);
    const char *actual = kernel ? run_check(kernel, arena, error) : "no kernel";
    if (strcmp(actual, expected) &&
        strcmp(actual, arena_printf(arena, "%s at %s:%u", expected, source->path, line)))
      return error_set(error, "%s gives \"%s\", where line %u says \"%s\"", name, actual, line,
                       expected);
  }
  return true;
}

static bool check_program(const Program *program, const Source *source, Arena *arena,
                          Error *error) {
  if (program->rejection)
    return error_set(error, "%s", program->rejection);
  const Kernel *kernel = program_find_kernel(program, "parameters");
  if (!kernel)
    return error_set(error, "a kernel is missing");
  return check_signature(&kernel->signature, arena, error) &&
         run_checks(program, source, arena, error);
}

bool program_self_test(Error *error) {
  const Source source = source_of(self_test_files[0].name, self_test_files[0].text);
  Program *program = program_compile(&source, profile_reference(), "-cl-std=CL2.0", error);
  if (!program)
    return false;
  Arena arena = {0};
  bool works = check_program(program, &source, &arena, error);
  arena_free(&arena);
  program_free(program);
  return works || error_set(error,
                            "clverdict would misread this clang's output, so no verdict could be "
                            "trusted; use " CLVERDICT_DEFAULT_CLANG
                            ", or name another in CLVERDICT_CLANG. The self-test found: %s",
                            error->message);
}
