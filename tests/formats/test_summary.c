// The end of a campaign tells people why something was not checked.
#include "tests/support/command.h"

static void it_gives_each_reason_once(void **state) {
  Fixture *fixture = *state;
  const char *source =
      fixture_write(fixture, "k.cl",
                    "kernel void a(global double *o) { o[get_global_id(0)] = 1; }\n"
                    "kernel void b(global double *o) {}\n"
                    "kernel void c(global double *o) {}\n");
  CommandResult result = RUN(fixture, CLVERDICT, "fuzz", source, "--cases=1", "--icd", RUSTICL_ICD,
                             "--icd", POCL_ICD, "-o", fixture_path(fixture, "out"));
  assert_contains(result.output, "3 skipped\n    ");
  assert_contains(result.output, "requires cl_khr_fp64");
  assert_contains(
      result.output,
      arena_printf(&fixture->arena, "b: vacuous\n  %s, c: vacuous\n    it wrote nothing", source));
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(it_gives_each_reason_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
