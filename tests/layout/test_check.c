// The lint that holds includes to the layers of docs/architecture.md.
#include "tests/support/command.h"

static CommandResult check(Fixture *fixture, const char *file, const char *included) {
  fixture_write(fixture, "oracles/support/base/a.c", "#include \"oracles/support/base/a.h\"\n");
  fixture_write(fixture, "fuzz/a.c", "");
  fixture_write(fixture, "harness/judge/a.c", "");
  fixture_write(fixture, file, arena_printf(&fixture->arena, "\n#include \"%s\"\n", included));
  return RUN(fixture, SOURCE_FOLDER "/tests/layout/check", fixture->folder);
}

static void takes_an_include_from_an_earlier_layer(void **state) {
  assert_exit(check(*state, "harness/judge/a.c", "harness/execute/opencl/session.h"), 0);
}

static void names_an_include_from_a_later_layer(void **state) {
  CommandResult result = check(*state, "harness/judge/a.c", "harness/finding/finding.h");
  assert_exit(result, 1);
  assert_contains(result.output, "harness/judge/a.c:2: may not include harness/finding/finding.h");
}

static void refuses_a_path_that_hides_its_layer(void **state) {
  assert_exit(check(*state, "harness/judge/a.c", "harness/judge/../store/store.h"), 1);
  assert_exit(check(*state, "harness/judge/a.c", "store.h"), 1);
}

static void refuses_a_folder_that_has_no_layer(void **state) {
  assert_exit(check(*state, "harness/other/a.c", "oracles/support/base/a.h"), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(takes_an_include_from_an_earlier_layer),
      FIXTURE_TEST(names_an_include_from_a_later_layer),
      FIXTURE_TEST(refuses_a_path_that_hides_its_layer),
      FIXTURE_TEST(refuses_a_folder_that_has_no_layer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
