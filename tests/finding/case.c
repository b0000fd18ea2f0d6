// Each helper does what a user would type.
#include "tests/finding/case.h"

#include "harness/finding/finding.h"
#include "oracles/support/base/file.h"

const char *make_finding(Fixture *fixture, const char *test, const char *icd, const char *variable,
                         const char *kind) {
  const char *out = fixture_path(fixture, "out"), *moved = fixture_path(fixture, "a finding");
  folder_remove(out);
  folder_remove(moved);
  CommandResult result =
      RUN(fixture, "env", variable, CLVERDICT, "run", test, "--icd", icd, "-o", out);
  assert_exit(result, 1);
  assert_contains(result.output, arena_printf(&fixture->arena, "    %s: ", kind));
  Strings folders;
  assert_ok(fixture, finding_list(out, &fixture->arena, &folders, &fixture->error));
  if (folders.count != 1)
    fail_with("there are %zu findings:\n%s", folders.count, result.output);
  assert_int_equal(rename(folders.items[0], moved), 0);
  return moved;
}

const char *build_reproducer(Fixture *fixture, const char *folder) {
  const char *program = fixture_path(fixture, "repro");
  assert_exit(RUN(fixture, "cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-o", program,
                  path_join(&fixture->arena, folder, "repro.c"), "-lOpenCL", "-lm"),
              0);
  return program;
}

CommandResult run_on(Fixture *fixture, const char *icd, const char *variable, const char *program,
                     const char *argument) {
  return RUN(fixture, "env", arena_printf(&fixture->arena, "OCL_ICD_VENDORS=%s", icd),
             arena_printf(&fixture->arena, "POCL_CACHE_DIR=%s/%s", fixture->folder, variable),
             arena_printf(&fixture->arena, "XDG_CACHE_HOME=%s", fixture->folder), "LP_CL=1",
             variable, program, argument);
}
