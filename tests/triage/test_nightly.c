// A nightly job from end to end: new, known and fixed bugs, the user's corrections and switches,
// and what a report learns from inside the driver.
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "tests/support/summary.h"

#include <string.h>

// A kernel whose built-in is wrong under PLANT, which only the driver is given.
static const char *planted(Fixture *fixture, const char *name, const char *builtin) {
  const char *text =
      arena_printf(&fixture->arena,
                   "kernel void %s(global uint *out, uint x) {\n  uint value = %s(x);\n"
                   "#ifdef PLANT\n  value++;\n#endif\n  out[get_global_id(0)] = value;\n}\n",
                   name, builtin);
  return fixture_write(fixture, arena_printf(&fixture->arena, "%s.cl", name), text);
}

#define FUZZ(fixture, flags, out, ...)                                                             \
  RUN(fixture, "env", ("POCL_EXTRA_BUILD_FLAGS=" flags), CLVERDICT, "fuzz", "--icd", POCL_ICD,     \
      "--cases", "1", "--pin", "global=1", "--json", "-o", fixture_path(fixture, out),             \
      __VA_ARGS__)

static const char *states(Fixture *fixture, CommandResult result, int status) {
  assert_exit(result, status);
  json_t *summary = command_json(result);
  const char *text = "";
  JSON_EACH(bug, summary, "bugs") {
    text = arena_printf(&fixture->arena, "%s%s %s %zu\n", text, json_text(bug, "state"),
                        json_text(bug, "key"), json_array_size(json_object_get(bug, "findings")));
  }
  json_decref(summary);
  return text;
}

static void bugs_are_new_then_known_then_fixed(void **state) {
  Fixture *fixture = *state;
  const char *first = fixture_path(fixture, "first"), *junit = fixture_path(fixture, "ci/bugs.xml");
  assert_string_equal(
      states(fixture, FUZZ(fixture, "-DPLANT", "first", planted(fixture, "a", "clz")), 1),
      "new pocl:wrong-code:needs=clz 1\n");
  // Another kernel with that bug is known, and one with another bug is not.
  const char *same = planted(fixture, "b", "clz"), *other = planted(fixture, "c", "popcount");
  assert_string_equal(
      states(fixture,
             FUZZ(fixture, "-DPLANT", "second", same, other, "--known", first, "--junit", junit),
             1),
      "new pocl:wrong-code:needs=popcount 1\nknown pocl:wrong-code:needs=clz 1\n");
  assert_contains(fixture_read(fixture, "ci/bugs.xml"),
                  "tests=\"2\" failures=\"1\" errors=\"0\" skipped=\"1\"");
  const char *keys = fixture_write(
      fixture, "keys", "pocl:wrong-code:needs=clz # ours\r\npocl:wrong-code:needs=popcount\r\n");
  assert_exit(FUZZ(fixture, "-DPLANT", "second", same, other, "--known", keys), 0);

  // Not to meet a bug is not to see it fixed.
  const char *sound = fixture_write(fixture, "sound.cl",
                                    "kernel void k(global int *p) { p[get_global_id(0)] = 1; }\n");
  assert_string_equal(
      states(fixture, FUZZ(fixture, "-DPLANT", "third", sound, "--known", first), 0),
      "known pocl:wrong-code:needs=clz 0\n");
  assert_string_equal(
      states(fixture, FUZZ(fixture, "", "fourth", sound, "--known", fixture_path(fixture, "third")),
             0),
      "fixed pocl:wrong-code:needs=clz 0\n");

  // The user's word outlasts a resumed campaign, and the latest word holds.
  const char *second = fixture_path(fixture, "second");
  RUN(fixture, CLVERDICT, "triage", second, "--join",
      "pocl:wrong-code:needs=clz pocl:wrong-code:needs=popcount");
  CommandResult joined = FUZZ(fixture, "-DPLANT", "second", same, other);
  assert_string_equal(states(fixture, joined, 1), "new pocl:wrong-code:needs=clz 2\n");
  json_t *summary = command_json(joined);
  CommandResult split = RUN(fixture, CLVERDICT, "triage", second, "--json", "--split",
                            summary_text(summary, "findings.0.id"));
  assert_contains(states(fixture, split, 1), "needs=popcount 1\n");
  CommandResult listed = RUN(fixture, CLVERDICT, "triage", second, "--list");
  assert_contains(listed.output, "key: pocl:wrong-code:needs=popcount\n");
  assert_string_equal(listed.errors, ""); // It took no step.
  json_decref(summary);
  CommandResult unknown = RUN(fixture, CLVERDICT, "triage", second, "--split", "nothing");
  assert_exit(unknown, 2);
  assert_contains(unknown.errors, "that is called nothing");
}

static void a_folder_that_is_no_campaign_is_refused(void **state) {
  Fixture *fixture = *state;
  const char *kernel = planted(fixture, "a", "clz");
  assert_exit(RUN(fixture, CLVERDICT, "triage", fixture->folder), 2);
  assert_exit(FUZZ(fixture, "", "out", kernel, "--known", fixture->folder), 2);
}

static void a_user_adds_a_switch(void **state) {
  Fixture *fixture = *state;
  const char *kernel = planted(fixture, "a", "clz");
  const char *variable = arena_printf(
      &fixture->arena, "CLVERDICT_DRIVERS=%s",
      fixture_write(
          fixture, "drivers.json",
          "{\"format\": 1, \"drivers\": [{\"name\": \"pocl\", \"switches\": [{\"name\": "
          "\"bare\", \"change\": \"POCL_EXTRA_BUILD_FLAGS=-w\", \"stage\": \"the flags\"}]}]}"));
  CommandResult result = RUN(fixture, "env", variable, "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT,
                             "fuzz", kernel, "--icd", POCL_ICD, "--cases", "1", "--pin", "global=1",
                             "-o", fixture_path(fixture, "out"));
  assert_contains(result.output, "key: pocl:wrong-code:passes=bare:needs=clz\n");
  assert_contains(result.output, "; passes with POCL_EXTRA_BUILD_FLAGS=-w\n");

  fixture_write(fixture, "drivers.json",
                "{\"format\": 1, \"drivers\": [{\"name\": \"pocl\", \"swiches\": []}]}");
  result = RUN(fixture, "env", variable, CLVERDICT, "devices");
  assert_exit(result, 2);
  assert_contains(result.errors, "swiches");
}

static void triage_resumes_and_writes_a_report_fit_to_file(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, POCL_ICD, "pocl-3.1");
  const char *out = fixture_path(fixture, "out");
  assert_exit(RUN(fixture, CLVERDICT, "run",
                  (SOURCE_FOLDER "/seeds/bugs/branches_after_guarded_barrier.cl"), "--icd",
                  POCL_ICD, "-o", out),
              1);
  json_t *cut = command_json(RUN(fixture, CLVERDICT, "triage", out, "--json", "--time", "0.01"));
  assert_true(summary_number(cut, "steps_left") > 0);
  assert_true(json_is_false(summary_at(cut, "bugs.0.reduced")));
  json_t *stopped = command_json(RUN(fixture, CLVERDICT, "reduce", summary_text(cut, "bugs.0.dir"),
                                     "--json", "--time", "0.01"));
  assert_true(json_is_false(summary_at(stopped, "finished")));

  json_t *whole = command_json(RUN(fixture, CLVERDICT, "triage", out, "--json"));
  assert_true(json_is_true(summary_at(whole, "bugs.0.reduced")));
  assert_string_equal(summary_text(whole, "bugs.0.guilty"), "SimplifyCFGPass");
  assert_string_equal(summary_text(whole, "bugs.0.looks_like"), "branches_after_guarded_barrier");
  const char *folder = summary_text(whole, "bugs.0.dir"),
             *report = fixture_read(fixture, path_join(&fixture->arena, folder, "report.md"));
  assert_contains(report, "# Wrong result in SimplifyCFGPass with a barrier in a branch");
  assert_contains(report, "- With `-cl-opt-disable`: passes");
  assert_null(strstr(report, SOURCE_FOLDER));
  assert_null(strstr(report, fixture->folder));
  assert_true(file_exists(path_join(&fixture->arena, folder, "ir/parallel.bc")));

  const char *junit = fixture_path(fixture, "replay.xml");
  assert_contains(RUN(fixture, CLVERDICT, "replay", out, "--junit", junit).output,
                  summary_text(whole, "bugs.0.title"));
  assert_contains(fixture_read(fixture, junit), "<failure message=\"still fails: ");
  json_decref(cut);
  json_decref(stopped);
  json_decref(whole);
}

static void an_abort_has_a_backtrace(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, POCL_ICD, "pocl-3.1");
  CommandResult result =
      RUN(fixture, CLVERDICT, "run", (SOURCE_FOLDER "/seeds/bugs/barrier_after_inner_loop.cl"),
          "--icd", POCL_ICD);
  assert_contains(result.output, "SIGABRT");
  assert_contains(result.output, "\n    libpocl.so");
}

// Before OpenCL 3.1 a saturated NaN only "should" be 0. The second kernel leans on that rule too,
// but fails elsewhere.
static void a_failure_has_the_ground_of_the_rule_that_it_breaks(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\nglobal_size: 1 0 0\n"
      "[test]\nkernel_name: k\narg_in: 0 buffer int[2] 5 5\narg_in: 1 float nan\narg_in: 2 int 0\n"
      "[test]\nkernel_name: k\narg_in: 0 buffer int[2] 5 5\narg_in: 1 float nan\narg_in: 2 int "
      "1\n!*/\n"
      "kernel void k(global int *out, float x, int at) {\n"
      "  out[0] = convert_int_sat(x);\n  out[1] = 100;\n#ifdef PLANT\n  out[at] += "
      "10;\n#endif\n}\n");
  CommandResult result = RUN(fixture, "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "run",
                             path, "--icd", POCL_ICD);
  static const char doubt[] = "the specification only recommends another result";
  const char *first = strstr(result.output, doubt);
  assert_non_null(first);
  assert_null(strstr(first + 1, doubt));
  assert_contains(first, "1 of 2 values is wrong, by up to 10% of the largest expected value");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(bugs_are_new_then_known_then_fixed),
      FIXTURE_TEST(a_folder_that_is_no_campaign_is_refused),
      FIXTURE_TEST(a_user_adds_a_switch),
      FIXTURE_TEST(an_abort_has_a_backtrace),
      FIXTURE_TEST(a_failure_has_the_ground_of_the_rule_that_it_breaks),

      FIXTURE_TEST(triage_resumes_and_writes_a_report_fit_to_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
