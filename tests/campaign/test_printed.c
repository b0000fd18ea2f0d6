// The text of printf, on real drivers: right as it is, and wrong with a planted fault.
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#define PLANT "POCL_EXTRA_BUILD_FLAGS=-DPLANT"

static const char printing_test[] =
    "/*!\n[config]\nname: printing\n[test]\nname: t\nkernel_name: k\nglobal_size: 4\nlocal_size: "
    "2\n"
    "arg_in: 0 buffer int[4] 5 -6 7 8\n!*/\n"
    "#ifdef PLANT\n#define FORMAT \"%4d %.2f\\n\"\n#else\n#define FORMAT \"%04d %.2f\\n\"\n#endif\n"
    "kernel void k(global const int *p) { printf(FORMAT, p[get_global_id(0)], 0.25f); }\n";

static void a_wrong_text_is_found_and_reproduced(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  const char *path = fixture_write(fixture, "printing.cl", printing_test);
  CommandResult right = RUN(fixture, CLVERDICT, "fuzz", path, "--icd", POCL_ICD, "--cases", "12",
                            "--pin", "local=2", "-o", fixture_path(fixture, "right"));
  assert_exit(right, 0);
  assert_contains(right.output, "Checked 1 of 1");
  assert_exit(RUN(fixture, "env", PLANT, CLVERDICT, "run", path, "--icd", POCL_ICD, "--worker",
                  (BUILD_FOLDER "/clverdict-worker")),
              1);
  CommandResult result = RUN(fixture, "env", PLANT, CLVERDICT, "run", path, "--icd", POCL_ICD, "-o",
                             fixture_path(fixture, "out"));
  assert_exit(result, 1);
  assert_contains(result.output, "where \"0005 0.25\\n\" is expected");
  Strings names;
  assert_ok(fixture,
            folder_list(fixture_path(fixture, "out/findings"), arena, &names, &fixture->error));
  assert_int_equal(names.count, 1);
  const char *program = fixture_path(fixture, "repro");
  assert_exit(
      RUN(fixture, "cc", "-std=c99", "-Wall", "-Werror",
          arena_printf(arena, "%s/out/findings/%s/repro.c", fixture->folder, names.items[0]), "-o",
          program, "-lOpenCL", "-lm"),
      0);
  assert_exit(
      RUN(fixture, "env", PLANT, "POCL_KERNEL_CACHE=0", ("OCL_ICD_VENDORS=" POCL_ICD), program), 1);
  assert_exit(RUN(fixture, "env", "POCL_KERNEL_CACHE=0", ("OCL_ICD_VENDORS=" POCL_ICD), program),
              0);
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(a_wrong_text_is_found_and_reproduced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
