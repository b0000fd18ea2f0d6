// Plants faults in the real PoCL: POCL_EXTRA_BUILD_FLAGS defines PLANT behind the oracle's back.
#include "tests/support/summary.h"

#include <string.h>

#define PLANT "POCL_EXTRA_BUILD_FLAGS=-DPLANT"
#define PLANTED (SOURCE_FOLDER "/tests/campaign/planted.cl")
#define FUZZ(fixture, variable, ...)                                                               \
  RUN(fixture, "env", variable, CLVERDICT, "fuzz", "--json", "--icd", POCL_ICD, "-o",              \
      fixture_path(fixture, "out"), __VA_ARGS__)

static void finds_each_planted_fault_with_its_kind_and_none_without_the_plant(void **state) {
  static const struct {
    const char *kernel, *kind;
  } faults[] = {{"odd_group", "wrong-result"},        {"with_offset", "wrong-result"},
                {"three_dimensions", "wrong-result"}, {"edge_value", "wrong-result"},
                {"one_ulp", "wrong-result"},          {"missing_store", "wrong-result"},
                {"stray_store", "stray-write"},       {"crashes", "crash"}};
  Fixture *fixture = *state;
  CommandResult result = FUZZ(fixture, PLANT, PLANTED, "--cases", "24", "--kernel", "[!h]*");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    const json_t *finding = summary_find(summary, "findings", "kernel", faults[i].kernel);
    assert_string_equal(summary_text(finding, "kind"), faults[i].kind);
  }
  assert_int_equal(json_array_size(summary_at(summary, "findings")), COUNT_OF(faults));
  const char *id = arena_printf(&fixture->arena, "%s", summary_text(summary, "findings.0.id"));
  json_decref(summary);

  // To the same OUT this is another driver, whose results are not mixed with the first's.
  result = FUZZ(fixture, "POCL_EXTRA_BUILD_FLAGS=-DSOUND", PLANTED, "--cases", "8");
  assert_exit(result, 0);
  assert_contains(result.errors, id);
  summary = command_json(result);
  assert_int_equal(summary_number(summary, "cases.compared"), 8 * (COUNT_OF(faults) + 1));
  json_decref(summary);
  assert_contains(
      fixture_read(fixture, arena_printf(&fixture->arena, "out/superseded/%s/finding.json", id)),
      id);
}

static void finds_a_planted_hang(void **state) {
  CommandResult result = FUZZ(*state, PLANT, PLANTED, "--cases", "1", "--kernel", "hangs");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_string_equal(summary_text(summary, "findings.0.kind"), "hang");
  json_decref(summary);
}

static void blames_a_compiler_only_where_the_source_leaves_no_doubt(void **state) {
  Fixture *fixture = *state;
  static const struct {
    const char *name, *planted, *otherwise;
  } sources[] = {
      {"rejected.cl", "#error planted", ""},
      {"rejected_too.cl", "\n\n#error planted", ""},
      {"fatal.cl", "#pragma clang __debug crash", ""},
      {"accepted.cl", "", "out[1] = (2;"},
      // A driver may have built-ins of its own, and need not have clang's.
      {"own_built_in.cl", "", "out[1] = vendor_function(2);"},
      {"extension.cl", "#error lacks it", "out[1] = ({ 2; });"},
  };
  for (size_t i = 0; i < COUNT_OF(sources); i++)
    fixture_write(fixture, arena_printf(&fixture->arena, "kernels/%s", sources[i].name),
                  arena_printf(&fixture->arena,
                               "__attribute__((reqd_work_group_size(1, 1, 1)))\n"
                               "kernel void k(global int *out) {\nout[0] = 1;\n"
                               "#ifdef PLANT\n%s\n#else\n%s\n#endif\n}\n",
                               sources[i].planted, sources[i].otherwise));
  // clang declares a built-in only if the source does not, but drivers declare them all.
  fixture_write(fixture, "kernels/taken_name.cl",
                "float sign(float x) { return x; }\n"
                "kernel void k(global float *out) { *out = sign(2); }\n");
  CommandResult result =
      FUZZ(fixture, PLANT, fixture_path(fixture, "kernels"), "--cases", "1", "-j", "1");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 3);
  assert_contains(summary_text(summary_find(summary, "findings", "kind", "build-crash"), "file"),
                  "fatal.cl");
  const json_t *rejection = summary_find(summary, "findings", "kind", "build-rejects-valid");
  assert_int_equal(summary_number(rejection, "hits"), 2);
  assert_contains(
      summary_text(summary_find(summary, "findings", "kind", "build-accepts-invalid"), "file"),
      "accepted.cl");
  json_decref(summary);
}

// With any other divisor both kernels pass, so both failures need the division.
static void reports_what_follows_a_division_by_zero_once(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "divide.cl",
                                   "#ifdef PLANT\n#define IS_ZERO(d) 0\n#else\n"
                                   "#define IS_ZERO(d) !d\n#endif\n"
                                   "kernel void a(global uint *out, uint d) {\n"
                                   "  out[0] = 7 / d; out[1] = IS_ZERO(d);\n}\n"
                                   "kernel void b(global uint *out, uint d) {\n"
                                   "  out[0] = 9 % d; out[1] = 5 + IS_ZERO(d);\n}\n");
  CommandResult result =
      FUZZ(fixture, PLANT, path, "--cases", "2", "--pin", "d=0", "--pin", "global=1");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const json_t *finding =
      summary_find(summary, "findings", "target", summary_text(summary, "targets.0.id"));
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 1);
  assert_int_equal(summary_number(finding, "hits"), 4);
  assert_contains(summary_text(finding, "caveats.0"), "division by zero");
  json_decref(summary);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(finds_each_planted_fault_with_its_kind_and_none_without_the_plant),
      FIXTURE_TEST(finds_a_planted_hang),
      FIXTURE_TEST(blames_a_compiler_only_where_the_source_leaves_no_doubt),
      FIXTURE_TEST(reports_what_follows_a_division_by_zero_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
