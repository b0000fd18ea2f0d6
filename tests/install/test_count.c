// tests/count, which ends `./bootstrap test`, on the log of a real CTest run.
#include "tests/support/command.h"

#include <stdlib.h>
#include <string.h>

static void passes(void **state) {
  assert_non_null(state);
}

static void skips(void **state) {
  (void)state;
  skip_with("it lacks %s", "a tool");
}

static void fails(void **state) {
  assert_null(state);
}

static void dies(void **state) {
  (void)state;
  _Exit(1);
}

// This program is also the one that is counted. A leak fails it after its last case has passed.
static int play(const char *part) {
  const struct CMUnitTest mixed[] = {cmocka_unit_test(skips), cmocka_unit_test(fails),
                                     cmocka_unit_test(passes)},
                          dying[] = {cmocka_unit_test(passes), cmocka_unit_test(dies)},
                          sound[] = {cmocka_unit_test(passes)};
  if (!strcmp(part, "mixed"))
    return cmocka_run_group_tests(mixed, NULL, NULL);
  if (!strcmp(part, "dying"))
    return cmocka_run_group_tests(dying, NULL, NULL);
  return cmocka_run_group_tests(sound, NULL, NULL) + !strcmp(part, "leaking");
}

static void each_case_is_counted_once_as_what_it_was(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "CTestTestfile.cmake",
                "foreach(part mixed dying leaking sound)\n"
                "  add_test(${part} \"" BUILD_FOLDER "/tests/test_install_count\" ${part})\n"
                "endforeach()\n");
  RUN(fixture, "ctest", "--test-dir", fixture->folder);
  CommandResult result = RUN(fixture, (SOURCE_FOLDER "/tests/count"),
                             fixture_path(fixture, "Testing/Temporary/LastTest.log"));
  assert_string_equal(result.output, "skipped: mixed skips: it lacks a tool\n"
                                     "failed: mixed fails\n"
                                     "failed: dying dies\n"
                                     "failed: leaking\n"
                                     "4 passed, 3 failed, 1 skipped\n");
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(each_case_is_counted_once_as_what_it_was)};
  return argc > 1 ? play(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
