// The summary tells what the drivers were spared: a kernel's own problems, and each skip's reason.
#include "harness/store/store.h"
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#define HERE SOURCE_FOLDER "/tests/campaign/"
#define FUZZ(fixture, path, ...)                                                                   \
  RUN(fixture, CLVERDICT, "fuzz", (const char *){path}, "--icd", RUSTICL_ICD, "-o",                \
      fixture_path(fixture, "out"), __VA_ARGS__)

static json_t *merged_summary(Fixture *fixture) {
  CommandResult result = RUN(fixture, CLVERDICT, "merge", "--json", "-o",
                             fixture_path(fixture, "merged"), fixture_path(fixture, "out"));
  folder_remove(fixture_path(fixture, "out"));
  return command_json(result);
}

static void a_race_that_some_cases_avoid_comes_first_with_a_case(void **state) {
  Fixture *fixture = *state;
  CommandResult result = FUZZ(fixture, HERE "carry_race.cl", "--cases", "20");
  assert_exit(result, 0);
  assert_contains(result.output, "carry_race.cl:9, running: data race");
  assert_null(strstr(result.output, "out-of-bounds"));
  assert_exit(FUZZ(fixture, HERE "carry_race.cl", "--cases", "25"), 0);

  json_t *summary = merged_summary(fixture), *problems = summary_at(summary, "kernels.0.problems");
  assert_string_equal(summary_text(problems, "0.kind"), "data race");
  assert_int_equal(summary_number(problems, "0.line"), 9);
  assert_string_equal(summary_text(problems, "0.cause"), "kernel");
  const json_t *last = json_array_get(problems, json_array_size(problems) - 1);
  assert_string_equal(summary_text(last, "cause"), "invented");
  result = RUN(fixture, CLVERDICT, "run", "--oracle-only", summary_text(problems, "0.case"));
  assert_contains(result.output, summary_text(problems, "0.message"));
  json_decref(summary);
  assert_exit(RUN(fixture, CLVERDICT, "report", fixture_path(fixture, "merged")), 0);
  assert_contains(fixture_read(fixture, "merged/index.html"), "byte 0 of `carry`");
}

static void a_race_that_needs_two_arguments_to_be_one_is_not_blamed(void **state) {
  CommandResult result = FUZZ(*state, HERE "float_add_by_cas.cl", "--cases", "60");
  assert_exit(result, 0);
  assert_null(strstr(result.output, "race"));
}

static void an_overrun_is_shown_where_no_longer_buffer_would_help(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl",
                                   "kernel void own(global int *io, uint n) {\n"
                                   "  int four[4] = {0};\n"
                                   "  for (uint i = 0; i <= n % 5; i++) four[i] = 1;\n"
                                   "  io[get_global_id(0)] = four[3];\n}\n"
                                   "kernel void given(global int *pinned) {\n"
                                   "  pinned[get_global_id(0)] = 1;\n}\n");
  CommandResult result = FUZZ(fixture, path, "--cases", "30", "--pin", "pinned[8]");
  assert_contains(result.output, "k.cl:3, own: index out of range");
  assert_contains(result.output, "k.cl:7, given: out-of-bounds access");
  assert_null(strstr(result.output, "k.cl:4"));
}

static void run_counts_the_elements_that_it_checks(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\nname: k\nkernel_name: k\n[test]\nname: t\ndimensions: 1\n"
      "global_size: 1 0 0\narg_in: 0 buffer float[4] 2 2 2 2\n!*/\n"
      "kernel void k(global float *x) { float open; x[0] = x[1] = 1; x[2] = sin(x[2]); "
      "x[3] = open; }\n");
  assert_contains(RUN(fixture, CLVERDICT, "run", "--oracle-only", path).output,
                  "elements: 2 exact, 1 bounded, 1 unchecked");
  json_t *result = command_json(RUN(fixture, CLVERDICT, "run", "--oracle-only", "--json", path));
  assert_int_equal(summary_number(result, "tests.0.elements.exact"), 2);
  assert_int_equal(summary_number(result, "tests.0.elements.bounded"), 1);
  assert_int_equal(summary_number(result, "tests.0.elements.unchecked"), 1);
  json_decref(result);
}

// rusticl has no double, and Oclgrind has.
static void skips_are_counted_by_reason_through_resume_and_merge(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  const char *path = fixture_write(
      fixture, "k.cl", "kernel void k(global double *x) { x[get_global_id(0)] = 1; }\n");
  FUZZ(fixture, path, "--icd", OCLGRIND_LIBRARY, "--cases", "3");
  CommandResult result = FUZZ(fixture, path, "--icd", OCLGRIND_LIBRARY, "--cases", "5");
  assert_contains(result.output,
                  "5 skipped\n    it compared nothing, so it was not tested\n    5: ");
  json_t *summary = merged_summary(fixture);
  const json_t *skips =
      summary_at(summary_find(summary, "targets", "platform", "rusticl"), "skips");
  assert_int_equal(json_array_size(skips), 1);
  assert_int_equal(summary_number(skips, "0.count"), 5);
  assert_string_equal(summary_text(skips, "0.reason"),
                      "error: use of type 'double' requires cl_khr_fp64 support");
  json_decref(summary);
}

static void reasons_are_bounded_and_still_add_up(void **state) {
  Fixture *fixture = *state;
  Tally tally = {0};
  for (int i = 0; i < 26; i++) {
    tally_skip(&tally, arena_printf(&fixture->arena, "a group of %d", i), 1, &fixture->arena);
    tally_skip(&tally, arena_printf(&fixture->arena, "no %c", 'a' + i), 2, &fixture->arena);
  }
  assert_int_equal(tally.skipped, 3 * 26);
  assert_int_equal(tally.skip_count, MOST_SKIP_REASONS);
  assert_int_equal(tally.skips[0].count, 26);
  assert_string_equal(tally.skips[MOST_SKIP_REASONS - 1].reason, OTHER_SKIP_REASONS);
  assert_int_equal(tally.skips[MOST_SKIP_REASONS - 1].count, 2 * (26 - (MOST_SKIP_REASONS - 2)));
}

static void assert_has_fields(const json_t *object, json_t *model) {
  const char *key;
  json_t *value;
  json_object_foreach(model, key, value) summary_at(object, key);
}

static void without_a_target_the_fields_are_the_same(void **state) {
  Fixture *fixture = *state;
  const char *path = HERE "carry_race.cl";
  json_t *usual = command_json(FUZZ(fixture, path, "--cases", "1", "--json"));
  CommandResult result =
      RUN(fixture, CLVERDICT, "fuzz", path, "--json", "-o", fixture_path(fixture, "none"), "--icd",
          fixture_write(fixture, "broken.icd", "/no/such/library.so\n"));
  assert_exit(result, 3);
  json_t *without = command_json(result);
  assert_has_fields(without, usual);
  assert_has_fields(summary_at(without, "targets.0"), summary_at(usual, "targets.0"));
  json_decref(without);
  json_decref(usual);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_race_that_some_cases_avoid_comes_first_with_a_case),
      FIXTURE_TEST(a_race_that_needs_two_arguments_to_be_one_is_not_blamed),
      FIXTURE_TEST(an_overrun_is_shown_where_no_longer_buffer_would_help),
      FIXTURE_TEST(run_counts_the_elements_that_it_checks),
      FIXTURE_TEST(skips_are_counted_by_reason_through_resume_and_merge),
      FIXTURE_TEST(reasons_are_bounded_and_still_add_up),
      FIXTURE_TEST(without_a_target_the_fields_are_the_same),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
