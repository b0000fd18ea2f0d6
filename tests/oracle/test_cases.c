// Runs each .cl file under tests/oracle on every SIMD path that this machine has. A file is a
// piglit test, in which comments of the form "# key: value" say more than piglit can: README.md
// here lists them. An argument, a glob, picks the files.
#include "oracles/machine/oracle.h"
#include "oracles/support/base/file.h"
#include "oracles/support/formats/contents.h"
#include "oracles/support/formats/given.h"
#include "oracles/support/formats/number.h"
#include "tests/oracle/difference.h"
#include "tests/support/fixture.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  const Given *given;
  const GivenTest *test;
  const Kernel *kernel;
  Case input;
  const Expectation *expectation;
  Error error;
} Check;

// The last one counts, so that a test overrides [config].
static const char *remark(const GivenTest *test, const char *key) {
  for (size_t i = test->remark_count; i--;)
    if (!strcmp(test->remarks[i].key, key))
      return test->remarks[i].value;
  return NULL;
}

static size_t next_number(char **cursor) {
  return strtoull(contents_next_word(cursor), NULL, 0);
}

static size_t remark_number(const GivenTest *test, const char *key) {
  return remark(test, key) ? strtoull(remark(test, key), NULL, 0) : 0;
}

// The flags of the caveats that a remark names. A name that is none gives a flag that no case has.
static unsigned remark_caveats(const GivenTest *test, const char *key, Arena *arena) {
  char *cursor = arena_printf(arena, "%s", remark(test, key) ? remark(test, key) : "");
  unsigned caveats = 0;
  for (const char *name = NULL; *(name = contents_next_word(&cursor));) {
    unsigned flag = 1;
    while (flag < 1U << CAVEAT_COUNT && strcmp(caveat_name(flag), name))
      flag *= 2;
    caveats |= flag;
  }
  return caveats;
}

// The output of the argument that `*cursor` names. An image is seen as its channels.
static bool take_output(Check *check, char **cursor, Output *output) {
  Expected expected = {.argument = next_number(cursor)};
  if (expected.argument >= check->input.argument_count || check->expectation->outcome)
    return error_set(&check->error, "there is no output %zu", expected.argument);
  *output = expected_output(&expected, &check->input, check->expectation);
  if (!output->is_image)
    output->type = type_of_scalar(check->input.arguments[expected.argument].scalar);
  return true;
}

static bool is_known_as(const char *word, Value value, Scalar scalar) {
  bool is_unknown = value.state & VALUE_UNKNOWN;
  Sharpness sharpness = value_sharpness(value, scalar);
  return !strcmp(word, "any") || (!strcmp(word, "unknown") && is_unknown) ||
         (!strcmp(word, "exact") && sharpness == SHARPNESS_EXACT) ||
         (!strcmp(word, "bounded") && sharpness == SHARPNESS_BOUNDED) ||
         (!strcmp(word, "range") && !is_unknown && !value_is_exact(value));
}

static bool check_known(Check *check, char *cursor) {
  Output output = {0};
  if (!take_output(check, &cursor, &output))
    return false;
  Strings words = {0};
  for (const char *word = NULL; *(word = contents_next_word(&cursor));)
    LIST_PUSH(check->arena, words, word);
  for (size_t i = 0; words.count && i < output.size / output.type->size; i++) {
    Scalar scalar = 0;
    Value value = output_value(&output, i * output.type->size, &scalar);
    if (!is_known_as(words.items[i % words.count], value, scalar))
      return error_set(&check->error, "scalar %zu is %s", i,
                       number_describe(scalar, value, check->arena));
  }
  return words.count || error_set(&check->error, "it names nothing");
}

static bool check_allowed(Check *check, char *cursor, bool should_allow) {
  Output output = {0};
  if (!take_output(check, &cursor, &output))
    return false;
  size_t offset = next_number(&cursor) * output.type->size;
  Scalar scalar = 0;
  uint64_t bits = 0;
  if (offset >= output.size ||
      !number_parse(output.type->fields[0].scalar, contents_next_word(&cursor), &bits))
    return error_set(&check->error, "there is no such scalar or value");
  Value value = output_value(&output, offset, &scalar);
  return value_allows(value, scalar, bits) == should_allow ||
         error_set(&check->error, "it is %s", number_describe(scalar, value, check->arena));
}

// As "KIND: TEXT OF ITS LINE: REPAIR; ...", with the faults in their order.
static bool check_list(Check *check, char *cursor) {
  static const char *const repairs[] = {"none", "fences", "restrict", "same-bits"};
  const Expectation *expectation = check->expectation;
  const char *found = "";
  bool holds = true;
  for (size_t i = 0; i < expectation->fault_count; i++) {
    const Fault *fault = &expectation->faults[i];
    const char *line = source_line(&check->given->source, fault->position, check->arena);
    char kind[64], text[64], repair[16];
    const char *wanted = strsep(&cursor, ";");
    holds &= wanted && sscanf(wanted, " %63[^:]: %63[^:]: %15s", kind, text, repair) == 3 &&
             !strcmp(kind, fault_name(fault->kind)) && line && strstr(line, text) &&
             !strcmp(repair, repairs[fault->repair]);
    found = arena_printf(check->arena, "%s\nline %u: %s: %s", found, fault->position.line,
                         fault->message, repairs[fault->repair]);
  }
  return (holds && !cursor) || error_set(&check->error, "the faults are%s", found);
}

static bool check_printed(Check *check, char *text, bool should_allow) {
  const Printout *printout = &check->expectation->printout;
  if (!strcmp(text, "anything"))
    return !printout->is_known || error_set(&check->error, "its text is checked");
  for (char *bar = text; (bar = strchr(bar, '|'));)
    *bar = '\n';
  if (!printout->is_known)
    return error_set(&check->error, "its text is not checked");
  return printout_allows(printout, text) == should_allow ||
         error_set(&check->error, "%s",
                   should_allow ? printout_describe(printout, text, check->arena)
                                : "that is allowed");
}

static bool check_remark(Check *check, const Remark *demand) {
  static const char settings[] =
      " fault caveats distrusted benign_races sub_group_size "
      "step_budget alias offset samples_groups opencl_version device_lacks ";
  const Fault *fault = &check->expectation->fault;
  const char *key = demand->key;
  char *value = arena_printf(check->arena, "%s", demand->value);
  if (!strcmp(key, "known"))
    return check_known(check, value);
  if (!strcmp(key, "faults"))
    return check_list(check, value);
  if (!strcmp(key, "allows") || !strcmp(key, "forbids"))
    return check_allowed(check, value, *key == 'a');
  if (!strcmp(key, "prints") || !strcmp(key, "misprints"))
    return check_printed(check, value, *key == 'p');
  if (strstr(settings, arena_printf(check->arena, " %s ", key)))
    return true;
  if (strcmp(key, "line") && strcmp(key, "at") && strcmp(key, "message"))
    return error_set(&check->error, "there is no such demand");
  if (!fault->kind)
    return error_set(&check->error, "there is no fault");
  const char *line = source_line(&check->given->source, fault->position, check->arena);
  bool holds = !strcmp(key, "line") ? fault->position.line == next_number(&value)
               : !strcmp(key, "at") ? line && strstr(line, value)
                                    : strstr(fault->message, value) != NULL;
  return holds || error_set(&check->error, "the fault is\n%s",
                            source_show(&check->given->source, fault->position, fault->message,
                                        check->arena));
}

static bool has_known(const GivenTest *test, size_t argument) {
  for (size_t i = 0; i < test->remark_count; i++)
    if (!strcmp(test->remarks[i].key, "known") &&
        strtoull(test->remarks[i].value, NULL, 0) == argument)
      return true;
  return false;
}

// The values must be allowed and, unless `known` says otherwise, nothing else may be.
static bool check_values(Check *check, const Expected *expected) {
  Output output = expected_output(expected, &check->input, check->expectation);
  Mismatch first;
  if (expected_conflicts(expected, &output, &first))
    return error_set(&check->error, "argument %zu, scalar %zu is %s, not %s", expected->argument,
                     first.offset / scalar_size(expected->scalar),
                     number_describe(first.scalar, first.expected, check->arena),
                     number_decimal(first.scalar, first.actual, check->arena));
  output.type = output.is_image ? output.type : type_of_scalar(expected->scalar);
  size_t size = scalar_size(expected->scalar);
  for (size_t at = 0; at < expected->size && !has_known(check->test, expected->argument);
       at += size) {
    Scalar scalar = 0;
    Value wanted = expected_value(expected, at), value = output_value(&output, at, &scalar);
    bool is_inside = expected->tolerance > 0 && value.state == VALUE_RANGE &&
                     value_allows(wanted, scalar, value.low) &&
                     value_allows(wanted, scalar, value.high);
    bool is_exact = value_sharpness(value, scalar) == SHARPNESS_EXACT &&
                    (expected->tolerance > 0 || value.state || scalar != expected->scalar ||
                     value_allows(value, scalar, scalar_load(scalar, expected->bytes + at)));
    if (!(wanted.state & VALUE_UNKNOWN) && !is_inside && !is_exact)
      return error_set(&check->error,
                       "argument %zu, scalar %zu is %s, which is too wide or the other zero",
                       expected->argument, at / size, number_describe(scalar, value, check->arena));
  }
  return true;
}

static bool check_expectation(Check *check) {
  const GivenTest *test = check->test;
  const Fault *fault = &check->expectation->fault;
  const char *wanted = remark(test, "fault") ? remark(test, "fault") : fault_name(FAULT_NONE);
  if (strcmp(fault_name(fault->kind), wanted) ||
      check->expectation->outcome != fault_outcome(fault->kind))
    return error_set(&check->error, "the fault should be %s, but is %s", wanted,
                     fault->kind ? source_show(&check->given->source, fault->position,
                                               fault->message, check->arena)
                                 : "none");
  for (size_t i = 0; i < test->remark_count; i++)
    if (!check_remark(check, &test->remarks[i]))
      return error_set(&check->error, "# %s: %s: %s", test->remarks[i].key, test->remarks[i].value,
                       check->error.message);
  if (fault->kind)
    return true;
  if (check->expectation->caveats != remark_caveats(test, "caveats", check->arena))
    return error_set(&check->error, "the caveats are %#x", check->expectation->caveats);
  for (size_t i = 0; i < test->expected_count; i++)
    if (!check_values(check, &test->expected[i]))
      return false;
  return true;
}

// Threads must change nothing at all. The case is cut into the most slices that it can have.
static bool check_threads(Check *check, Oracle *oracle, OracleOptions options) {
  const Expectation *results[2];
  Trace traces[2];
  options.simd = SIMD_BEST;
  options.has_least_slices = true;
  for (unsigned i = 0; i < 2; i++) {
    options.threads = 1 + 2 * i;
    results[i] = oracle_run(oracle, &check->input, &options, check->arena, &traces[i]);
  }
  const char *difference = difference_of_runs(check->kernel, results, traces);
  return !difference || error_set(&check->error, "threads change its %s", difference);
}

static bool make_views(Check *check) {
  for (size_t i = 0; i < check->test->remark_count; i++) {
    if (strcmp(check->test->remarks[i].key, "alias"))
      continue;
    char *cursor = arena_printf(check->arena, "%s", check->test->remarks[i].value);
    size_t alias = next_number(&cursor), original = next_number(&cursor);
    if (alias >= check->input.argument_count || original >= alias)
      return error_set(&check->error, "an alias is of an earlier argument");
    Argument *argument = &check->input.arguments[alias];
    *argument =
        (Argument){argument->kind, argument->scalar,    NULL, check->input.arguments[original].size,
                   true,           .alias_of = original};
  }
  char *cursor = arena_printf(check->arena, "%s",
                              remark(check->test, "offset") ? remark(check->test, "offset") : "");
  for (size_t i = 0; *cursor && i < check->input.argument_count; i++)
    check->input.arguments[i].offset = next_number(&cursor);
  return true;
}

static bool check_test(Check *check, const Program *program) {
  static const char *const paths[] = {
      [SIMD_PORTABLE] = "portable", [SIMD_AVX2] = "AVX2", [SIMD_AVX512] = "AVX-512"};
  const GivenTest *test = check->test;
  const Kernel *kernel = check->kernel = program_find_kernel(program, test->partial.kernel);
  if (!kernel)
    return error_set(&check->error, "there is no kernel %s", test->partial.kernel);
  if (!given_case(test, &kernel->signature, check->arena, &check->input, &check->error) ||
      !make_views(check))
    return false;
  OracleOptions options = {.benign_races = remark(test, "benign_races"),
                           .lists_faults = remark(test, "faults"),
                           .samples_groups = remark(test, "samples_groups"),
                           .distrusted = remark_caveats(test, "distrusted", check->arena),
                           .step_budget = remark_number(test, "step_budget"),
                           .sub_group_size = (unsigned)remark_number(test, "sub_group_size")};
  // One oracle serves all paths, so that what a run leaves behind shows in the next.
  Oracle *oracle = oracle_create(kernel);
  const Expectation *first = NULL;
  bool ok = true;
  for (options.simd = SIMD_PORTABLE; ok && options.simd <= SIMD_AVX512; options.simd++) {
    if (!oracle_has_simd(options.simd))
      continue;
    check->expectation = oracle_run(oracle, &check->input, &options, check->arena, NULL);
    first = first ? first : check->expectation;
    const char *difference = difference_of_expectations(first, check->expectation);
    ok = check_expectation(check) &&
         (!difference ||
          error_set(&check->error, "it differs from the portable path in its %s", difference));
    if (!ok)
      error_set(&check->error, "%s: %s", paths[options.simd], check->error.message);
  }
  ok = ok && check_threads(check, oracle, options);
  oracle_free(oracle);
  return ok;
}

static const char *config_remark(const Given *given, const char *key) {
  return remark(&(GivenTest){.remarks = given->remarks, .remark_count = given->remark_count}, key);
}

static Program *compile(const Given *given, Arena *arena, Error *error) {
  Profile profile = *profile_reference();
  const char *version = config_remark(given, "opencl_version");
  if (version) {
    profile.opencl_version = (unsigned)strtoul(version, NULL, 10);
    profile.c_versions = C_VERSIONS_UP_TO(profile.opencl_version);
  }
  char *extensions = arena_printf(arena, "%s", profile.extensions);
  const char *lacking = config_remark(given, "device_lacks");
  char *cursor = arena_printf(arena, "%s", lacking ? lacking : "");
  for (const char *name = NULL; *(name = contents_next_word(&cursor));) {
    char *listed = strstr(extensions, name);
    assert_non_null(listed);
    memset(listed, ' ', strlen(name));
  }
  profile.extensions = extensions;
  return program_compile(&given->source, &profile, given_options(given, &profile, arena), error);
}

static size_t count_failures(const Given *given, const Program *program, Arena *arena) {
  const char *wanted = config_remark(given, "rejection");
  if (!program->rejection != !given->expects_rejection ||
      (wanted && (!program->rejection || !strstr(program->rejection, wanted))) ||
      (!program->rejection && !given->test_count)) {
    print_error("%s: %s\n", given->path,
                program->rejection ? program->rejection : "is valid, and has no test");
    return 1;
  }
  size_t failures = 0;
  for (size_t i = 0; i < given->test_count; i++) {
    Check check = {.arena = arena, .given = given, .test = &given->tests[i]};
    if (!check_test(&check, program) && ++failures)
      print_error("%s: %s: %s\n", path_name(given->path), check.test->name, check.error.message);
  }
  return failures;
}

static void test_file(void **state) {
  Arena arena = {0};
  Given given;
  Error error;
  Program *program =
      given_read(*state, NULL, &arena, &given, &error) ? compile(&given, &arena, &error) : NULL;
  size_t failures = program ? count_failures(&given, program, &arena) : 0;
  arena_free(&arena);
  if (!program)
    fail_with("%s", error.message);
  program_free(program);
  assert_int_equal(failures, 0);
}

int main(int argc, char **argv) {
  glob_t files;
  if (chdir(SOURCE_FOLDER "/tests/oracle") || glob("{.,*}/*.cl", GLOB_BRACE, NULL, &files))
    return EXIT_FAILURE;
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  Arena arena = {0};
  struct CMUnitTest *tests = ARENA_ARRAY(&arena, struct CMUnitTest, files.gl_pathc);
  for (size_t i = 0; i < files.gl_pathc; i++)
    tests[i] = (struct CMUnitTest){path_name(files.gl_pathv[i]), test_file,
                                   .initial_state = files.gl_pathv[i]};
  int failures = _cmocka_run_group_tests("oracle", tests, files.gl_pathc, NULL, NULL);
  arena_free(&arena);
  globfree(&files);
  return failures != 0;
}
