// The search as a user meets it, on the real PoCL: hidden faults, the starter kernels, and corpora.
#include "tests/support/summary.h"

#include "harness/campaign/providers/files.h"

#include <glob.h>

#define FUZZ(fixture, out, ...)                                                                    \
  RUN(fixture, "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "fuzz", "--json", "--icd",      \
      POCL_ICD, "-o", fixture_path(fixture, out), __VA_ARGS__)

static void finds_faults_that_only_rare_inputs_show(void **state) {
  CommandResult result =
      FUZZ(*state, "out", (SOURCE_FOLDER "/tests/campaign/hidden.cl"), "--cases", "15000");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const char *kernels[] = {"magic_word", "magic_long", "related_elements", "sign_of_zero"};
  for (size_t i = 0; i < COUNT_OF(kernels); i++)
    assert_string_equal(
        summary_text(summary_find(summary, "findings", "kernel", kernels[i]), "kind"),
        "wrong-result");
  json_decref(summary);
}

static void checks_every_starter_kernel(void **state) {
  CommandResult result = FUZZ(*state, "out", "--cases", "3");
  json_t *summary = command_json(result);
  size_t index = 0;
  json_t *kernel = NULL;
  json_array_foreach(summary_at(summary, "kernels"), index, kernel) {
    assert_string_equal(summary_text(kernel, "status"), "checked");
  }
  assert_true(index >= 10);
  size_t findings = json_array_size(summary_at(summary, "findings"));
  assert_in_range(findings, 0, 1);
  assert_exit(result, (int)findings);
  if (findings)
    assert_string_equal(summary_text(summary, "findings.0.kernel"), "mark_followers");
  json_decref(summary);
}

static void a_starter_kernel_shows_a_bug_of_pocl(void **state) {
  skip_without_driver(*state, POCL_ICD, "pocl-3.1");
  CommandResult result = FUZZ(*state, "out", "--kernel", "mark_followers", "--cases", "3");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_string_equal(summary_text(summary, "findings.0.kernel"), "mark_followers");
  json_decref(summary);
}

static void every_starter_seed_is_a_defined_case(void **state) {
  glob_t seeds;
  assert_int_equal(glob(SOURCE_FOLDER "/seeds/kernels/*.json", 0, NULL, &seeds), 0);
  for (size_t i = 0; i < seeds.gl_pathc; i++) {
    json_t *report =
        command_json(RUN(*state, CLVERDICT, "run", "--oracle-only", "--json", seeds.gl_pathv[i]));
    assert_string_equal(summary_text(report, "tests.0.result"), "pass");
    json_decref(report);
  }
  globfree(&seeds);
}

static long long ways_covered(CommandResult result) {
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  long long covered = summary_number(summary, "kernels.0.branches.covered");
  json_decref(summary);
  return covered;
}

// No search inverts a square in a few cases.
static void a_test_seeds_a_campaign_and_its_corpus_the_next(void **state) {
  Fixture *fixture = *state;
  const char *source = "__attribute__((reqd_work_group_size(1, 1, 1)))\n"
                       "kernel void k(global uint *out, uint key) {\n"
                       "  out[1] = key;\n"
                       "  if (rotate(key * key, 16u) * key == 0xff7b7d93) *out = 1;\n"
                       "}\n";
  const char *kernel = fixture_write(fixture, "k.cl", source);
  const char *test = fixture_write(
      fixture, "tests/k.cl",
      arena_printf(
          &fixture->arena,
          "/*!\n[config]\nname: k\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\n"
          "arg_out: 0 buffer uint[2] 1 87654321\narg_in: 1 uint 87654321\n!*/\n%s",
          source));
  assert_int_equal(ways_covered(FUZZ(fixture, "bare", kernel, "--cases", "9")), 1);
  assert_int_equal(ways_covered(FUZZ(fixture, "seeded", kernel, "--cases", "9", "--seeds", test)),
                   2);
  const char *earlier = fixture_path(fixture, "seeded");
  assert_int_equal(ways_covered(FUZZ(fixture, "next", kernel, "--cases", "9", "--seeds", earlier)),
                   2);

  glob_t saved;
  assert_int_equal(glob(fixture_path(fixture, "next/corpus/k/k-*/*.json"), 0, NULL, &saved), 0);
  assert_exit(RUN(fixture, CLVERDICT, "run", "--icd", POCL_ICD, saved.gl_pathv[0]), 0);
  globfree(&saved);
}

static void seeds_that_cannot_be_read_are_refused(void **state) {
  Fixture *fixture = *state;
  Seeds seeds = {0};
  fixture_write(fixture, "bare/k.cl", "kernel void k() {}\n");
  assert_false(
      seeds_read(&seeds, fixture_path(fixture, "bare"), NULL, &fixture->arena, &fixture->error));
  assert_contains(fixture->error.message, "holds no case.json");
  fixture_write(fixture, "broken/deep/case.json", "{");
  assert_false(
      seeds_read(&seeds, fixture_path(fixture, "broken"), NULL, &fixture->arena, &fixture->error));
  assert_contains(fixture->error.message, "deep/case.json");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(finds_faults_that_only_rare_inputs_show),
      FIXTURE_TEST(checks_every_starter_kernel),
      FIXTURE_TEST(a_starter_kernel_shows_a_bug_of_pocl),
      FIXTURE_TEST(every_starter_seed_is_a_defined_case),
      FIXTURE_TEST(a_test_seeds_a_campaign_and_its_corpus_the_next),
      FIXTURE_TEST(seeds_that_cannot_be_read_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
