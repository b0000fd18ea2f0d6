// clverdict run: who is to blame, the kernel, the test or the driver.
#include "tests/support/command.h"

#include <string.h>

static const char *write_test(Fixture *fixture, const char *name, const char *expected,
                              const char *body) {
  return fixture_write(fixture, name,
                       arena_printf(&fixture->arena,
                                    "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 4\n"
                                    "arg_out: 0 buffer int[4] %s\n!*/\n"
                                    "kernel void k(global int *out) {\n  %s\n}\n",
                                    expected, body));
}

static const char *field(json_t *summary, size_t index, const char *key) {
  return json_string_value(
      json_object_get(json_array_get(json_object_get(summary, "tests"), index), key));
}

static void an_undefined_case_is_shown_and_reaches_no_driver_unless_forced(void **state) {
  Fixture *fixture = *state;
  const char *test = write_test(fixture, "k.cl", "repeat 0", "out[get_global_id(0) + 1] = 0;");
  CommandResult plain = RUN(fixture, CLVERDICT, "run", "--oracle-only", test);
  assert_exit(plain, 3);
  assert_contains(plain.output, "k.cl:9:");
  assert_contains(plain.output, "9 |   out[get_global_id(0) + 1] = 0;");

  const char *racy = write_test(fixture, "racy.cl", "repeat 0", "out[0] = 5;");
  json_t *forced =
      command_json(RUN(fixture, CLVERDICT, "run", racy, "--icd", RUSTICL_ICD, "--force", "--json"));
  const char *result = NULL, *kind = NULL, *argument = NULL, *hash = NULL;
  assert_int_equal(json_unpack(forced, "{s[{ss s{ss ss} s{ss}}]}", "tests", "result", &result,
                               "fault", "kind", &kind, "argument", &argument, "hashes", "out",
                               &hash),
                   0);
  assert_string_equal(result, "undefined");
  assert_string_equal(kind, "data race");
  assert_string_equal(argument, "out");
  json_decref(forced);
  assert_null(
      strstr(RUN(fixture, CLVERDICT, "run", racy, "--icd", RUSTICL_ICD).output, "hashes to"));
}

static void a_wrong_test_is_no_finding(void **state) {
  Fixture *fixture = *state;
  const char *test =
      write_test(fixture, "k.cl", "0 1 2 4", "out[get_global_id(0)] = get_global_id(0);");
  CommandResult result = RUN(fixture, CLVERDICT, "run", test, "--icd", RUSTICL_ICD, "-o",
                             fixture_path(fixture, "out"));
  assert_exit(result, 1);
  assert_contains(result.output, "the test is wrong: it expects 4 in out[3], where OpenCL gives 3");
  assert_contains(RUN(fixture, CLVERDICT, "replay", fixture_path(fixture, "out")).output,
                  "0 still fail, 0 pass, 0 not run");
}

static void a_wrong_pixel_is_named_by_its_coordinates(void **state) {
  Fixture *fixture = *state;
  const char *test = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\n[test]\nkernel_name: k\ndimensions: 2\nglobal_size: 3 2\n"
      "arg_out: 0 image uchar2 0 0 1 0 2 0 0 1 1 1 2 9 image_type 2d image_width 3 image_height 2 "
      "image_channel_order RG image_channel_data_type UNSIGNED_INT8\n!*/\n"
      "kernel void k(write_only image2d_t out) {\n"
      "  int x = get_global_id(0), y = get_global_id(1);\n"
      "  write_imageui(out, (int2)(x, y), (uint4)(x, y, 0, 0));\n}\n");
  assert_contains(RUN(fixture, CLVERDICT, "run", "--oracle-only", test).output,
                  "it expects 9 in out(2, 1).g, where OpenCL gives 1");
}

static void one_bad_file_does_not_stop_the_others(void **state) {
  Fixture *fixture = *state;
  write_test(fixture, "folder/deep/good.cl", "repeat 1", "out[get_global_id(0)] = 1;");
  CommandResult result =
      RUN(fixture, CLVERDICT, "run", "--oracle-only", "--json", fixture_path(fixture, "gone.cl"),
          write_test(fixture, "invalid.cl", "repeat 1", "out[0] = SIZE;"),
          fixture_path(fixture, "folder"));
  assert_exit(result, 2);
  assert_contains(result.errors, "gone.cl: No such file");
  assert_contains(result.errors, "SIZE");
  json_t *summary = command_json(result);
  assert_string_equal(field(summary, 1, "result"), "skip");
  assert_string_equal(field(summary, 2, "result"), "pass");
  json_decref(summary);
}

static void a_messy_file_gives_the_clean_result_on_a_driver(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "my dir/it's.h", "\xef\xbb\xbf#define TWO \\\r\n 2 // caf\xe9");
  fixture_write(
      fixture, "my dir/\"K\".CL",
      "\xef\xbb\xbf#include \"it's.h\"\r\nkernel void k(global int *o) { *o = TWO * N + P; }");
  const char *test =
      fixture_write(fixture, "my dir/Case.JSON",
                    "\xef\xbb\xbf{\"format\": 1, \"source\": \"\\\"K\\\".CL\", \"kernel\": \"k\", "
                    "\"global_size\": 1,\r\n"
                    "\"arguments\": [{\"kind\": \"global\", \"type\": \"int\", \"values\": [0],"
                    "\"expected\": {\"values\": [7]}}]}");
  CommandResult result =
      RUN(fixture, CLVERDICT, "run", test, "--icd", RUSTICL_ICD, "--build-options", "-DN=3",
          "--prelude", fixture_write(fixture, "p.h", "#define P 1"), "--dump");
  assert_exit(result, 0);
  assert_contains(result.output, "o[0] = 7\n");
}

static void a_value_in_another_type_gets_a_warning(void **state) {
  static const char *const values[][3] = {
      {"int", "2", "(scale) is given as int, but the kernel takes float"},
      {"float", "2", "[oracle]\n1 pass"},
      {"uchar", "[0, 0, 0, 64]", "[oracle]\n1 pass"}};
  Fixture *fixture = *state;
  fixture_write(fixture, "kernel.cl", "kernel void k(float scale) {}");
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    const char *text =
        arena_printf(&fixture->arena,
                     "{\"format\": 1, \"kernel\": \"k\", \"global_size\": 1, \"arguments\": "
                     "[{\"kind\": \"value\", \"type\": \"%s\", \"values\": %s}]}",
                     values[i][0], values[i][1]);
    assert_contains(
        RUN(fixture, CLVERDICT, "run", "--oracle-only", fixture_write(fixture, "case.json", text))
            .output,
        values[i][2]);
  }
}

// `column` is the target's in the table.
static void check_known_bugs(Fixture *fixture, const char *icd, const char *target, size_t column) {
  static const char *const bugs[][4] = {// The case, and its result on PoCL, rusticl and Oclgrind.
                                        {"dead_barrier_ragged_loop", "wrong-result", "", ""},
                                        {"multi_exit_after_barrier", "wrong-result", "", ""},
                                        {"untaken_printf_spin", "crash", "", ""},
                                        {"struct_param_not_copied", "", "wrong-result", ""},
                                        {"struct_arg_tail_padding", "", "api-error", ""},
                                        {"mad_sat_long_negative", "", "", "wrong-result"}};
  skip_without_driver(fixture, icd, target);
  const char *arguments[5 + COUNT_OF(bugs) + 1] = {CLVERDICT, "run", "--json", "--icd", icd};
  for (size_t i = 0; i < COUNT_OF(bugs); i++)
    arguments[5 + i] = arena_printf(&fixture->arena, "%s/tests/formats/known_bugs/%s.cl",
                                    SOURCE_FOLDER, bugs[i][0]);
  CommandResult result = run_arguments(fixture, arguments);
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  for (size_t i = 0; i < COUNT_OF(bugs); i++) {
    assert_string_equal(field(summary, i, "failure"), bugs[i][column]);
    assert_int_equal(!strcmp(field(summary, i, "result"), "fail"), *bugs[i][column] != '\0');
  }
  json_decref(summary);
}

static void known_bugs_of_pocl_fail(void **state) {
  check_known_bugs(*state, POCL_ICD, "pocl-3.1", 1);
}

static void known_bugs_of_rusticl_fail(void **state) {
  check_known_bugs(*state, RUSTICL_ICD, "rusticl-22.3", 2);
}

static void known_bugs_of_oclgrind_fail(void **state) {
  check_known_bugs(*state, OCLGRIND_LIBRARY, "oclgrind-21.10", 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(an_undefined_case_is_shown_and_reaches_no_driver_unless_forced),
      FIXTURE_TEST(a_wrong_test_is_no_finding),
      FIXTURE_TEST(a_wrong_pixel_is_named_by_its_coordinates),
      FIXTURE_TEST(one_bad_file_does_not_stop_the_others),
      FIXTURE_TEST(a_messy_file_gives_the_clean_result_on_a_driver),
      FIXTURE_TEST(a_value_in_another_type_gets_a_warning),
      FIXTURE_TEST(known_bugs_of_pocl_fail),
      FIXTURE_TEST(known_bugs_of_rusticl_fail),
      FIXTURE_TEST(known_bugs_of_oclgrind_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
