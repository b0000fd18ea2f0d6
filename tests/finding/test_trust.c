// A stranger's finding chooses no library, variable or compiler option.
#include "harness/finding/trial.h"
#include "harness/finding/trust.h"
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#define RELEASED SOURCE_FOLDER "/tests/released/1/findings/pocl-3.1-wrong-result-3a24d9f1ff"
#define NO_DRIVERS(fixture)                                                                        \
  "env", arena_printf(&(fixture)->arena, "OCL_ICD_VENDORS=%s", (fixture)->folder)

// A finding that names a copy of rusticl's .icd file, which discovery does not find.
static const char *write_finding(Fixture *fixture, const char *options, const char **icd) {
  const char *folder = fixture_path(fixture, "finding");
  const char *path = path_join(&fixture->arena, folder, "finding.json");
  *icd = fixture_write(fixture, "private/own.icd", fixture_read(fixture, RUSTICL_ICD));
  assert_ok(fixture, folder_copy(RELEASED, folder, &fixture->error));
  json_t *record = json_load_file(path, 0, NULL);
  json_object_set_new(record, "build_options", json_string(options));
  json_object_update_new(json_object_get(record, "target"),
                         json_pack("{ss ss}", "icd", *icd, "platform", "rusticl"));
  assert_int_equal(json_dump_file(record, path, 0), 0);
  json_decref(record);
  record = json_load_file(path = path_join(&fixture->arena, folder, "case.json"), 0, NULL);
  json_object_set_new(record, "build_options", json_string(options));
  assert_int_equal(json_dump_file(record, path, 0), 0);
  json_decref(record);
  return folder;
}

static void a_driver_is_loaded_only_once_the_user_has_named_it(void **state) {
  Fixture *fixture = *state;
  const char *icd, *folder = write_finding(fixture, "", &icd);
  const char *option = arena_printf(&fixture->arena, "add --icd %s", icd);
  CommandResult result = RUN(fixture, NO_DRIVERS(fixture), CLVERDICT, "replay", folder);
  assert_exit(result, 3);
  assert_contains(result.output, option);
  result = RUN(fixture, NO_DRIVERS(fixture), CLVERDICT, "reduce", folder);
  assert_exit(result, 3);
  assert_contains(result.errors, option);
  result = RUN(fixture, NO_DRIVERS(fixture), CLVERDICT, "export", "--sim", folder);
  assert_exit(result, 3);
  assert_contains(result.errors, option);

  assert_exit(RUN(fixture, CLVERDICT, "devices", "--icd", icd), 0);
  result = RUN(fixture, NO_DRIVERS(fixture), CLVERDICT, "replay", folder);
  assert_exit(result, 0);
  assert_contains(result.output, "1 pass");
}

static void only_our_own_switches_are_tried_again(void **state) {
  Fixture *fixture = *state;
  Target target = {.about.driver = "7.1",
                   .driver = driver_for_library("libpocl.so", &fixture->arena)};
  const char *const strange[] = {"LD_PRELOAD=./a.so", "-cl-opt-disable -fplugin=a.so",
                                 "POCL_EXTRA_BUILD_FLAGS=-w"};
  for (size_t i = 0; i < COUNT_OF(strange); i++)
    assert_null(trial_switch(&target, strange[i]));
  assert_non_null(trial_switch(&target, "-cl-opt-disable"));
  assert_non_null(trial_switch(&target, "POCL_WORK_GROUP_METHOD=cbs"));
}

static void only_build_options_of_opencl_reach_a_driver(void **state) {
  Fixture *fixture = *state;
  const char *const bad[] = {"-fplugin=a.so", "-D\"x -Xclang -load\"", "-I -fplugin=a.so", "-D @a",
                             "-DX=\"1 -oab(x)\""};
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    assert_false(trust_build_options(bad[i], &fixture->arena, &fixture->error));
  assert_ok(fixture,
            trust_build_options("-cl-std=CL3.0 -w -D N=-1 -DM=\"a - b -2\" -DX=\"-abs(x)\" -I inc",
                                &fixture->arena, &fixture->error));
  const char *icd, *folder = write_finding(fixture, bad[0], &icd);
  CommandResult result = RUN(fixture, CLVERDICT, "replay", folder, "--icd", icd);
  assert_exit(result, 2);
  assert_contains(result.errors, "-fplugin=a.so is not a build option");
  result = RUN(fixture, CLVERDICT, "triage", folder, "--icd", icd, "--json");
  assert_contains(result.errors, "-fplugin=a.so is not a build option");
  assert_contains(result.output, "pocl-3.1-wrong-result-3a24d9f1ff");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_driver_is_loaded_only_once_the_user_has_named_it),
      FIXTURE_TEST(only_our_own_switches_are_tried_again),
      FIXTURE_TEST(only_build_options_of_opencl_reach_a_driver),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
