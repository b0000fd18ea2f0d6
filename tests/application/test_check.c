// `check` and `capture`, on the application in host/ and on a real one, with PoCL as their driver.
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#include <string.h>

// PoCL's cache lasts from one test to the next.
#define INSIDE(fixture, ...)                                                                       \
  RUN(fixture, "env", "-C", (fixture)->folder, ("OCL_ICD_VENDORS=" POCL_ICD),                      \
      ("POCL_CACHE_DIR=" BUILD_FOLDER "/tests/application-cache"),                                 \
      arena_printf(&(fixture)->arena, "XDG_CACHE_HOME=%s/cache", (fixture)->folder), __VA_ARGS__)
#define CHECK CLVERDICT, "check", "-o", "out", "--json"
#define APPLICATION                                                                                \
  (BUILD_FOLDER "/tests/application"), (SOURCE_FOLDER "/tests/application/host/kernels.cl")
#define PLANT "POCL_EXTRA_BUILD_FLAGS=-DPLANT"

static const char *const sound_kernels[] = {
    "hidden_from_host",     "one_buffer_twice", "in_sub_buffers",
    "in_overlapping_views", "in_shared_memory", "with_zeros",
    "with_image",           "sees_local_size",  "from_child"};
// Other commands may have run beside these.
static const char *const crowded_kernels[] = {"behind_user_event", "from_callback"};

static json_t *kernel_in(const json_t *report, const char *name, const char *result) {
  json_t *kernel = summary_find(report, "kernels", "name", name);
  if (strcmp(summary_text(kernel, "result"), result))
    fail_with("%s is %s, not %s: %s", name, summary_text(kernel, "result"), result,
              summary_text(kernel, "reason"));
  return kernel;
}

static json_t *report_of(CommandResult result, int status) {
  assert_exit(result, status);
  return command_json(result);
}

static void every_way_to_launch_is_checked_and_no_result_changes(void **state) {
  Fixture *fixture = *state;
  CommandResult alone = INSIDE(fixture, APPLICATION, "everything"),
                result = INSIDE(fixture, CHECK, "--", APPLICATION, "everything");
  assert_exit(alone, 7);
  assert_contains(result.errors, alone.output);
  json_t *report = report_of(result, 0);
  assert_int_equal(summary_number(report, "command_status"), 7);
  assert_int_equal(summary_number(report, "launches"), 17);
  for (size_t i = 0; i < COUNT_OF(sound_kernels); i++)
    assert_int_equal(summary_number(kernel_in(report, sound_kernels[i], "pass"), "elements.exact"),
                     256);
  for (size_t i = 0; i < COUNT_OF(crowded_kernels); i++)
    kernel_in(report, crowded_kernels[i], "pass");
  assert_int_equal(summary_number(kernel_in(report, "from_threads", "pass"), "checked"), 3);
  kernel_in(report, "linked", "pass");
  assert_int_equal(summary_number(kernel_in(report, "unchecked", "vacuous"), "elements.unchecked"),
                   256);
  json_decref(report);
}

static void a_driver_is_judged_by_its_recording_alone(void **state) {
  Fixture *fixture = *state;
  assert_exit(INSIDE(fixture, PLANT, "CLVERDICT_CLANG=/none", CLVERDICT, "capture", "-o", "saved",
                     "--", APPLICATION, "everything"),
              0);
  json_t *report =
      report_of(INSIDE(fixture, CLVERDICT, "run", "saved", "--oracle-only", "--json"), 1);
  for (size_t i = 0; i < COUNT_OF(sound_kernels); i++) {
    const json_t *test = summary_find(report, "tests", "name", sound_kernels[i]);
    assert_contains(summary_text(test, "target"), "as recorded");
    assert_string_equal(summary_text(test, "result"), "fail");
  }
  for (size_t i = 0; i < COUNT_OF(crowded_kernels); i++)
    assert_string_equal(
        summary_text(summary_find(report, "tests", "name", crowded_kernels[i]), "result"),
        "undecided");
  json_decref(report);

  fixture_write(
      fixture, "saved/from_child-1/kernel.cl",
      "kernel void from_child(global uint *a, global uint *b) { a[get_global_id(0)] = 1; }");
  CommandResult edited = INSIDE(fixture, CLVERDICT, "run", "saved/from_child-1", "--oracle-only");
  assert_exit(edited, 0);
  assert_contains(edited.output, "has changed since its outputs were recorded");
}

static void a_kernels_faults_are_listed_and_hide_none_of_the_driver(void **state) {
  Fixture *fixture = *state;
  json_t *report =
      report_of(INSIDE(fixture, CHECK, "--junit", "junit.xml", "--", APPLICATION, "mistakes"), 1);
  const json_t *kernel = kernel_in(report, "lacks_fence", "undefined");
  assert_string_equal(summary_text(kernel, "problems.0.kind"), "data race");
  assert_contains(summary_text(kernel, "problems.0.advice"), "CLK_GLOBAL_MEM_FENCE");
  assert_true(file_exists(fixture_path(fixture, summary_text(kernel, "problems.0.case"))));
  kernel = kernel_in(report, "two_problems", "undefined");
  summary_find(kernel, "problems", "kind", "restrict violation");
  summary_find(kernel, "problems", "kind", "uninitialised value");
  assert_string_equal(
      summary_text(kernel_in(report, "past_sub_buffer", "undefined"), "problems.0.kind"),
      "out-of-bounds access");
  assert_contains(summary_text(kernel_in(report, "against_flags", "undefined"), "reason"),
                  "CL_MEM_READ_ONLY");
  assert_int_equal(json_array_size(summary_at(report, "findings")), 0);
  assert_contains(fixture_read(fixture, "junit.xml"), "failures=\"4\"");
  json_decref(report);

  report = report_of(
      INSIDE(fixture, PLANT, CHECK, "--kernel", "lacks_*", "--", APPLICATION, "mistakes"), 1);
  assert_int_equal(
      json_array_size(summary_at(kernel_in(report, "lacks_fence", "fail"), "problems")), 1);
  const char *folder = summary_text(report, "findings.0.dir");
  assert_contains(fixture_read(fixture, path_join(&fixture->arena, folder, "report.md")),
                  "with a repair: every barrier fences");
  assert_exit(INSIDE(fixture, PLANT, CLVERDICT, "replay", folder), 1);
  json_decref(report);
}

// Only the application's driver is wrong, so the failure never shows again.
static void what_the_application_saw_is_a_finding_of_this_run_alone(void **state) {
  Fixture *fixture = *state;
  json_t *report = report_of(INSIDE(fixture, CHECK, "--", "env", PLANT, APPLICATION, "child"), 1);
  assert_contains(summary_text(kernel_in(report, "from_child", "fail"), "reason"),
                  "by itself, the launch passes");
  fixture_write(fixture, "known.txt", summary_text(report, "bugs.0.key"));
  json_decref(report);
  assert_exit(
      INSIDE(fixture, CHECK, "--known", "known.txt", "--", "env", PLANT, APPLICATION, "child"), 0);
  report = report_of(INSIDE(fixture, CHECK, "--", APPLICATION, "child"), 0);
  assert_int_equal(json_array_size(summary_at(report, "findings")), 0);
  json_decref(report);
}

static void a_cached_binary_is_checked_if_its_source_was_ever_seen(void **state) {
  Fixture *fixture = *state;
  fixture_write(
      fixture, "one.cl",
      "kernel void from_child(global uint *a, global uint *b) { a[get_global_id(0)] = *b; }");
  for (size_t run = 0; run < 3; run++) {
    if (run == 2)
      folder_remove(fixture_path(fixture, "cache"));
    json_t *report = report_of(INSIDE(fixture, CHECK, "--", (BUILD_FOLDER "/tests/application"),
                                      run ? "gone.cl" : "one.cl", "child", "binary"),
                               run < 2 ? 0 : 3);
    assert_contains(
        summary_text(kernel_in(report, "from_child", run < 2 ? "pass" : "unsupported"), "reason"),
        run < 2 ? "" : "never seen");
    json_decref(report);
  }
}

// Checks one launch of a kernel with this body, and gives the kernel's reason.
static const char *check_body(Fixture *fixture, const char *variable, const char *options,
                              const char *body, const char *result) {
  Arena *arena = &fixture->arena;
  fixture_write(fixture, "one.cl",
                arena_printf(arena,
                             "\xef\xbb\xbf// caf\xe9\nkernel void from_child(global uint *a, "
                             "global uint *b) {\n%s\n}\n",
                             body));
  json_t *report = command_json(INSIDE(fixture, CHECK, "--", "env", variable,
                                       arena_printf(arena, "OPTIONS=%s", options),
                                       (BUILD_FOLDER "/tests/application"), "one.cl", "child"));
  const char *reason =
      arena_printf(arena, "%s", summary_text(kernel_in(report, "from_child", result), "reason"));
  json_decref(report);
  return reason;
}

static void a_source_is_read_as_its_driver_built_it(void **state) {
  static const char planted[] = "#ifdef PLANT\n++\n#endif\na[get_global_id(0)];",
                    quoted[] = "-D N=3 -DT=\"unsigned char\"";
  Fixture *fixture = *state;
  check_body(
      fixture, "A=", "",
      "#define HAS(x) __has_builtin(x)\n#if HAS(__builtin_ia32_pause)\n#define X86 "
      "1\n#else\n#define X86 0\n#endif\n"
      "a[get_global_id(0)] = X86 + 2 * __has_builtin(__builtin_clz) + 4 * HAS(__builtin_none);",
      "pass");
  check_body(fixture, "A=", quoted, "a[get_global_id(0)] = (T)(N * b[get_global_id(0)]);", "pass");
  assert_contains(
      check_body(fixture, "A=", quoted, "a[get_global_id(0)] = b[(T)N + 253];", "undefined"),
      "line 3: out-of-bounds");
  assert_contains(check_body(fixture, PLANT, quoted, planted, "undecided"), "quotes in -D");
  skip_without_driver(fixture, POCL_ICD, "pocl-3.1");
  check_body(fixture, "A=", "-cl-std=CL2.0", "a[get_global_id(0)] = __OPENCL_C_VERSION__;", "pass");
  assert_contains(check_body(fixture, PLANT, "-cl-std=CL2.0", planted, "undecided"),
                  "the device does not list OpenCL C 2.0");
}

static void a_launch_that_never_starts_is_named(void **state) {
  Fixture *fixture = *state;
  json_t *report = report_of(INSIDE(fixture, CHECK, "--", APPLICATION, "abandon"), 3);
  assert_contains(summary_text(kernel_in(report, "behind_user_event", "unsupported"), "reason"),
                  "still waiting");
  json_decref(report);
}

static void the_launch_that_ends_the_application_is_kept(void **state) {
  Fixture *fixture = *state;
  json_t *report = report_of(INSIDE(fixture, CHECK, "--", APPLICATION, "crash"), 1);
  assert_int_not_equal(summary_number(report, "command_status"), 7);
  assert_contains(summary_text(kernel_in(report, "fifth_is_wild", "undefined"), "problems.0.case"),
                  "fifth_is_wild-5/");
  json_decref(report);
  report = report_of(
      INSIDE(fixture, CHECK, "--launch-time", "1", "--max-steps", "1M", "--", APPLICATION, "hang"),
      3);
  assert_contains(summary_text(kernel_in(report, "spins", "undecided"), "reason"),
                  "the application hung in this launch");
  json_decref(report);
}

static void launches_are_chosen_within_the_disk_budget_and_can_be_fuzzed(void **state) {
  Fixture *fixture = *state;
  json_t *report = report_of(
      INSIDE(fixture, CLVERDICT, "capture", "-o", "saved", "--json", "--", APPLICATION, "repeat"),
      0);
  assert_int_equal(summary_number(report, "launches"), 10);
  assert_int_equal(json_array_size(summary_at(report, "kernels.0.cases")), 3);
  json_decref(report);
  assert_exit(INSIDE(fixture, CLVERDICT, "capture", "-o", "saved", "--launch", "9", "--launch", "1",
                     "--", APPLICATION, "repeat"),
              0);
  assert_string_equal(INSIDE(fixture, "ls", "-A", "saved").output,
                      "repeated-1\nrepeated-1.2\nrepeated-2\nrepeated-3\nrepeated-9\n");
  CommandResult result = INSIDE(fixture, CHECK, "--disk", "1K", "--", APPLICATION, "repeat");
  assert_exit(result, 3);
  assert_contains(result.output, "disk budget");
  result = INSIDE(fixture, CLVERDICT, "check", "-o", "out", "--disk", "128K", "--", APPLICATION,
                  "repeat");
  assert_exit(result, 0);
  assert_contains(result.output, "repeated: 1 of 10 launches checked");
  assert_contains(result.output, "had no room for 2 of the kernels' further launches");

  report = report_of(INSIDE(fixture, CLVERDICT, "fuzz", "--seeds", "saved", "-o", "fuzzed",
                            "--cases", "4", "--json"),
                     0);
  assert_int_equal(json_array_size(summary_at(report, "kernels")), 1);
  assert_string_equal(summary_text(report, "kernels.0.name"), "repeated");
  assert_int_equal(summary_number(report, "kernels.0.compared"), 4);
  json_decref(report);
}

static void a_command_without_launches_passes_nothing(void **state) {
  Fixture *fixture = *state;
  CommandResult result =
      INSIDE(fixture, CLVERDICT, "check", "-o", "out", "--", "sh", "-c", "echo said; exit 4");
  assert_exit(result, 3);
  assert_contains(result.output, "said\n\nThe application ended with status 4");
  assert_contains(result.output, "No process loaded the capture layer");
  result = INSIDE(fixture, CHECK, "--", "./missing");
  assert_exit(result, 2);
  assert_contains(result.errors, "cannot start ./missing");
  assert_exit(INSIDE(fixture, CHECK), 2);
  assert_contains(INSIDE(fixture, CHECK, "--time", "0.1", "--", "sleep", "100").output,
                  "ended by --time");
}

static void an_installation_checks_clffts_own_client(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "clFFT-client");
  assert_exit(
      RUN(fixture, "cmake", "--install", BUILD_FOLDER, "--prefix", fixture_path(fixture, "prefix")),
      0);
  CommandResult result =
      INSIDE(fixture, "prefix/bin/clverdict", "check", "-o", "out", "--json", "--", "clFFT-client",
             "--cpu", "--outPlace", "--lenX", "8", "--profile", "1");
  json_t *report = report_of(result, 0);
  const json_t *kernel = kernel_in(report, "fft_fwd", "pass");
  assert_int_not_equal(
      summary_number(kernel, "elements.exact") + summary_number(kernel, "elements.bounded"), 0);
  json_decref(report);
}

int main(int count, char **arguments) {
  if (count > 1)
    cmocka_set_test_filter(arguments[1]);
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_way_to_launch_is_checked_and_no_result_changes),
      FIXTURE_TEST(a_driver_is_judged_by_its_recording_alone),
      FIXTURE_TEST(a_kernels_faults_are_listed_and_hide_none_of_the_driver),
      FIXTURE_TEST(what_the_application_saw_is_a_finding_of_this_run_alone),
      FIXTURE_TEST(a_cached_binary_is_checked_if_its_source_was_ever_seen),
      FIXTURE_TEST(a_source_is_read_as_its_driver_built_it),
      FIXTURE_TEST(a_launch_that_never_starts_is_named),
      FIXTURE_TEST(the_launch_that_ends_the_application_is_kept),
      FIXTURE_TEST(launches_are_chosen_within_the_disk_budget_and_can_be_fuzzed),
      FIXTURE_TEST(a_command_without_launches_passes_nothing),
      FIXTURE_TEST(an_installation_checks_clffts_own_client),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
