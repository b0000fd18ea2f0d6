// clverdict conform on real drivers. A macro plants a fault in PoCL: it calls another function.
#include "tests/support/command.h"

#include <string.h>

#define CONFORM(fixture, environment, ...)                                                         \
  RUN(fixture, "env", "RUSTICL_ENABLE=llvmpipe", "LP_CL=1", environment, CLVERDICT, "conform",     \
      "-o", fixture_path(fixture, "out"), __VA_ARGS__)
#define USUAL "POCL_EXTRA_BUILD_FLAGS="

static const char *text_of(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  if (!text)
    fail_with("no text named %s", key);
  return text;
}

static const json_t *cell(const json_t *summary, const char *function, const char *type) {
  const json_t *cells = json_object_get(summary, "conformance");
  for (size_t i = 0; i < json_array_size(cells); i++) {
    const json_t *each = json_array_get(cells, i);
    if (!strcmp(text_of(each, "function"), function) && !strcmp(text_of(each, "type"), type))
      return each;
  }
  fail_with("no result for %s of %s", function, type);
}

static double worst(const json_t *result, const char *key) {
  return json_number_value(json_object_get(json_object_get(result, "worst"), key));
}

static const json_t *first(const json_t *object, const char *key) {
  return json_array_get(json_object_get(object, key), 0);
}

static void a_correct_driver_passes_with_its_errors_shown(void **state) {
  Fixture *fixture = *state;
  CommandResult result = CONFORM(fixture, USUAL, "--icd", POCL_ICD, "--only", "log2", "--only",
                                 "native_sqrt", "--only", "vloada_half", "--json");
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  const json_t *log2 = cell(summary, "log2", "float");
  assert_string_equal(text_of(log2, "result"), "pass");
  assert_true(worst(log2, "ulp") > 0.4 && worst(log2, "ulp") <= 3);
  assert_true(worst(log2, "allowed_ulp") == 3);
  assert_string_equal(text_of(cell(summary, "log2", "half"), "result"), "skip");
  assert_contains(text_of(cell(summary, "log2", "half"), "reason"), "cl_khr_fp16");
  assert_string_equal(text_of(cell(summary, "native_sqrt", "float"), "result"), "unchecked");
  assert_string_equal(text_of(cell(summary, "vloada_half", "float"), "result"), "pass");
  json_decref(summary);
  assert_contains(fixture_read(fixture, "out/junit.xml"),
                  "tests=\"5\" failures=\"0\" errors=\"0\" skipped=\"2\"");
}

static void a_wrong_function_becomes_a_finding_that_replays(void **state) {
  Fixture *fixture = *state;
  const char *planted = "POCL_EXTRA_BUILD_FLAGS=-D_cl_mul24=_cl_add_sat";
  CommandResult result = CONFORM(fixture, planted, "--icd", POCL_ICD, "--only", "mul24");
  assert_exit(result, 1);
  assert_contains(result.output, "FAIL mul24 of integer on pocl");
  assert_contains(result.output, "not Khronos certification");
  assert_contains(fixture_read(fixture, "out/junit.xml"), "<failure message=\"value: mul24(");
  assert_exit(RUN(fixture, "env", planted, CLVERDICT, "replay", "--icd", POCL_ICD,
                  fixture_path(fixture, "out")),
              1);
}

// The macros put definitions before the kernel: fast_length of a scalar NaN stores to no memory.
static void a_crash_is_narrowed_to_one_call_in_one_work_item(void **state) {
  Fixture *fixture = *state;
  const char *planted =
      "POCL_EXTRA_BUILD_FLAGS=-D_cl_fast_length=planted "
      "-DPLANTED(T,BODY)=float(__attribute__((overloadable))planted)(T(v)){BODY;return(length(v));}"
      " "
      "-Dcheck_fast_length=unused(){}PLANTED(float,if(isnan(v))*(global/**/volatile/**/int*)8=0)"
      "PLANTED(float2,)PLANTED(float3,)PLANTED(float4,)kernel/**/void/**/check_fast_length";
  CommandResult result =
      CONFORM(fixture, planted, "--icd", POCL_ICD, "--only", "fast_length", "--json");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const json_t *finding = first(summary, "findings");
  assert_string_equal(text_of(finding, "kind"), "crash");
  const char *input = fixture_read(
      fixture, arena_printf(&fixture->arena, "out/findings/%s/case.json", text_of(finding, "id")));
  assert_contains(input, "\"global_size\": [1]");
  assert_contains(input, "nan");
  json_decref(summary);
}

static void a_compile_only_target_builds_and_passes_nothing(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "ocloc");
  CommandResult result =
      CONFORM(fixture, USUAL, "--target", "ocloc-tgllp", "--only", "fast_length", "--json");
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  assert_string_equal(text_of(cell(summary, "fast_length", "float"), "result"), "unchecked");
  assert_int_equal(json_integer_value(json_object_get(first(summary, "targets"), "compared")), 4);
  json_decref(summary);
}

static void a_run_that_is_cut_short_keeps_earlier_results(void **state) {
  Fixture *fixture = *state;
  assert_exit(CONFORM(fixture, USUAL, "--icd", POCL_ICD, "--only", "fast_length"), 0);
  CommandResult result =
      CONFORM(fixture, USUAL, "--icd", POCL_ICD, "--only", "fast_length", "--time", "0.05");
  assert_contains(result.output, "with 16 cases");
}

static void an_inaccurate_function_has_its_error_measured(void **state) {
  Fixture *fixture = *state;
  CommandResult result = CONFORM(fixture, "POCL_EXTRA_BUILD_FLAGS=-D_cl_log2=_cl_log", "--icd",
                                 POCL_ICD, "--only", "log2", "--json");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const json_t *log2 = cell(summary, "log2", "float");
  assert_true(worst(log2, "ulp") > 3);
  assert_string_equal(text_of(first(log2, "failures"), "kind"), "accuracy");
  json_decref(summary);
}

static void it_finds_the_error_of_rusticls_tgamma(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, RUSTICL_ICD, "rusticl-22.3");
  CommandResult result =
      CONFORM(fixture, USUAL, "--icd", RUSTICL_ICD, "--only", "tgamma", "--json");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const json_t *tgamma = cell(summary, "tgamma", "float");
  assert_true(worst(tgamma, "ulp") > 16);
  assert_string_equal(text_of(first(tgamma, "failures"), "kind"), "accuracy");
  assert_string_equal(text_of(first(summary, "findings"), "kernel"), "check_tgamma");
  json_decref(summary);
}

static void a_name_that_matches_nothing_is_refused(void **state) {
  Fixture *fixture = *state;
  CommandResult result = CONFORM(fixture, USUAL, "--only", "sin", "--only", "sine");
  assert_exit(result, 2);
  assert_contains(result.errors, "sine");
  result = RUN(fixture, CLVERDICT, "conform", "--list", "--only", "convert_int*");
  assert_exit(result, 0);
  assert_string_equal(result.output, "convert_int\nconvert_int_sat\n");
}

static void empty_local_arguments_are_tried_from_opencl_3_1_on(void **state) {
  Fixture *fixture = *state;
  json_t *summary = command_json(
      CONFORM(fixture, USUAL, "--icd", POCL_ICD, "--only", "api-empty-local", "--json"));
  const json_t *result = cell(summary, "api-empty-local", "api");
  if (strstr(RUN(fixture, CLVERDICT, "devices", "--icd", POCL_ICD).output, "OpenCL C up to 3.1"))
    assert_string_equal(text_of(result, "result"), "pass");
  else
    assert_contains(text_of(result, "reason"), "needs OpenCL 3.1 for a local argument of no bytes");
  json_decref(summary);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_correct_driver_passes_with_its_errors_shown),
      FIXTURE_TEST(a_wrong_function_becomes_a_finding_that_replays),
      FIXTURE_TEST(a_crash_is_narrowed_to_one_call_in_one_work_item),
      FIXTURE_TEST(a_compile_only_target_builds_and_passes_nothing),
      FIXTURE_TEST(a_run_that_is_cut_short_keeps_earlier_results),
      FIXTURE_TEST(an_inaccurate_function_has_its_error_measured),
      FIXTURE_TEST(it_finds_the_error_of_rusticls_tgamma),
      FIXTURE_TEST(empty_local_arguments_are_tried_from_opencl_3_1_on),
      FIXTURE_TEST(a_name_that_matches_nothing_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
