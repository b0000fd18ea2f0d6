// What `fuzz` and `devices` tell a user: statuses, reasons and exit statuses.
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#include <string.h>

#define FUZZ(fixture, ...)                                                                         \
  RUN(fixture, CLVERDICT, "fuzz", "--json", "-o", fixture_path(fixture, "out"), __VA_ARGS__)
#define ONE_ITEM "__attribute__((reqd_work_group_size(1, 1, 1))) "

static const char STORE_ONE[] = "kernel void one(global int *out) { out[get_global_id(0)] = 1; }\n";

static void assert_status(const json_t *summary, const char *key, const char *value,
                          const char *status, const char *reason) {
  const json_t *kernel = summary_find(summary, "kernels", key, value);
  assert_string_equal(summary_text(kernel, "status"), status);
  assert_contains(summary_text(kernel, "reason"), reason);
}

static void gives_each_kernel_a_status_and_goes_on_after_a_bad_file(void **state) {
  Fixture *fixture = *state;
  const char *broken = fixture_write(fixture, "k/broken.cl", "kernel void k( {\n");
  const char *wide =
      fixture_write(fixture, "k/wide.cl", "kernel void k(global double *x) { *x = 1; }\n");
  fixture_write(fixture, "k/a folder/all.cl",
                "kernel void idle(global int *out) {}\n"
                "kernel void overflows(global int *out) { int a[2] = {0}, i = 2; *out = a[i]; }\n"
                "kernel void prints(global int *out) { printf(\"noise\\n\"); *out = 1; }\n");
  fixture_write(fixture, "k/later.cl",
                "kernel void linear(global int *out) { out[get_global_linear_id()] = 1; }\n");
  CommandResult result = FUZZ(fixture, fixture_path(fixture, "missing.cl"),
                              fixture_path(fixture, "k"), "--icd", RUSTICL_ICD, "--cases", "3");
  assert_exit(result, 2);
  assert_contains(result.errors, "missing.cl: No such file");
  json_t *summary = command_json(result);
  assert_status(summary, "file", broken, "invalid-source", "broken.cl:1");
  assert_status(summary, "file", wide, "no-target", "double");
  assert_status(summary, "name", "idle", "vacuous", "nothing");
  assert_status(summary, "name", "overflows", "no-defined-case", "all.cl:2");
  assert_status(summary, "name", "prints", "checked", "");
  assert_status(summary, "name", "linear", "checked", "");
  assert_int_equal(summary_number(summary, "cases.compared"), 9);
  json_decref(summary);
}

static void counts_a_case_once_however_each_target_reads_the_kernel(void **state) {
  Fixture *fixture = *state;
  const char *prelude = fixture_write(fixture, "prelude.h", "#define AT get_global_id(0)\n");
  const char *path =
      fixture_write(fixture, "k.cl",
                    ONE_ITEM "kernel void k(global int *out) {\n"
                             "#if defined(__x86_64__) || defined(__aarch64__)\n"
                             "  out[AT] = 1;\n#else\n  out[AT] = STEP;\n#endif\n}\n");
  CommandResult result =
      FUZZ(fixture, path, "--icd", RUSTICL_ICD, "--icd", POCL_ICD, "--cases", "5", "--prelude",
           prelude, "--build-options", "-DSTEP=2", "--build-options", "-DSTEP=3");
  assert_exit(result, 0);
  json_t *summary = command_json(result), *target;
  assert_int_equal(summary_number(summary, "cases.compared"), 5);
  assert_int_equal(summary_number(summary, "cases.divergent"), 5);
  assert_int_equal(json_array_size(summary_at(summary, "targets")), 4);
  size_t i;
  json_array_foreach(summary_at(summary, "targets"), i, target) {
    assert_int_equal(summary_number(target, "compared"), 5);
  }
  json_decref(summary);
}

static void a_target_with_unsafe_maths_does_not_starve_the_others(void **state) {
  const char *path = fixture_write(*state, "k.cl",
                                   ONE_ITEM "kernel void k(global int *out, float a) {\n"
                                            "  if (sqrt(a) < 2) out[1] = 1;\n  *out = 1;\n}\n");
  json_t *summary =
      command_json(FUZZ(*state, path, "--icd", RUSTICL_ICD, "--cases", "3",
                        "--build-options=-cl-fast-relaxed-math", "--build-options=-cl-mad-enable"));
  assert_int_equal(summary_number(summary, "targets.1.compared"), 3);
  json_decref(summary);
}

static void adds_to_its_totals_each_time_that_it_is_given_more_time(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl", STORE_ONE);
  // A busy machine may do nothing in so short a run, but no run may lose what another did.
  long long compared = 0;
  for (int run = 0, fruitful = 0; fruitful < 2; run++) {
    assert_in_range(run, 0, 20);
    json_t *summary =
        command_json(FUZZ(fixture, path, "--icd", RUSTICL_ICD, "-j", "2", "--route", "plain",
                          "--time", arena_printf(&fixture->arena, "%d.5", run)));
    long long total = summary_number(summary, "cases.compared");
    assert_true(total >= compared);
    assert_int_equal(summary_number(summary, "targets.0.compared"), total);
    fruitful += total > compared;
    compared = total;
    json_decref(summary);
  }
}

static void names_the_fault_that_keeps_a_kernel_from_being_checked_in_full(void **state) {
  Fixture *fixture = *state;
  const char *path =
      fixture_write(fixture, "k.cl",
                    "kernel void racy(global uint *out, local uint *t) { t[0] = get_local_id(0); "
                    "out[get_global_id(0)] = t[0]; }\n"
                    "kernel void unset(global int *out) { int a[2]; out[get_global_id(0)] = "
                    "a[get_global_id(0) % 2]; }\n"
                    "kernel void sound(global int *out) { out[get_global_id(0)] = 1; }\n");
  json_t *summary = command_json(FUZZ(fixture, path, "--icd", RUSTICL_ICD, "--cases", "10"));
  assert_status(summary, "name", "racy", "checked", "only for groups of 1 work-item");
  assert_status(summary, "name", "racy", "checked", "k.cl:1: data race");
  assert_status(summary, "name", "unset", "vacuous", "k.cl:2 stores an uninitialised value");
  assert_string_equal(summary_text(summary_find(summary, "kernels", "name", "sound"), "reason"),
                      "");
  json_decref(summary);
}

static void blames_no_driver_for_a_kernel_with_the_name_of_a_built_in(void **state) {
  Fixture *fixture = *state;
  const char *path =
      fixture_write(fixture, "k.cl", "kernel void step(global int *out) { *out = 1; }\n");
  CommandResult result = FUZZ(fixture, path, "--icd", POCL_ICD, "--cases", "1");
  assert_exit(result, 3);
  json_t *summary = command_json(result);
  assert_status(summary, "name", "step", "no-target", "rename the kernel");
  json_decref(summary);
}

static void starts_afresh_on_a_kernel_that_has_changed(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl", STORE_ONE);
  assert_exit(FUZZ(fixture, path, "--icd", RUSTICL_ICD, "--cases", "9"), 0);
  fixture_write(fixture, "k.cl",
                "kernel void one(global int *out) { out[get_global_id(0)] = 2; }\n");
  json_t *summary = command_json(
      FUZZ(fixture, fixture_path(fixture, "./k.cl"), "--icd", RUSTICL_ICD, "--cases", "4"));
  assert_int_equal(summary_number(summary_find(summary, "kernels", "name", "one"), "compared"), 4);
  json_decref(summary);
}

static void names_the_cause_of_each_bad_input(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl", STORE_ONE);
  const struct {
    const char *option, *value;
    int status;
    const char *message;
  } inputs[] = {
      {"--shard", "2/2", 2, "from 0 to 1"},
      {"--kernel", "none", 2, "no file has such a kernel"},
      {"--pin", "count=1", 2, "no kernel has a parameter named count"},
      {"--prelude", "absent.h", 2, "absent.h"},
      {"--build-options", "-no-such-option", 2, "-no-such-option"},
      {"--icd", "absent.icd", 2, "absent.icd"},
      {"-o", path, 2, "cannot make the folder"},
      {"--target", "nothing*", 3, "matches no target"},
      {"--icd", fixture_write(fixture, "broken.icd", "libabsent.so\n"), 3, "libabsent.so"},
  };
  for (size_t i = 0; i < COUNT_OF(inputs); i++) {
    CommandResult result = FUZZ(fixture, path, "--icd", RUSTICL_ICD, "--cases", "1",
                                inputs[i].option, inputs[i].value);
    assert_exit(result, inputs[i].status);
    assert_contains(result.errors, inputs[i].message);
  }
}

static void finds_the_installed_drivers_without_any_variable(void **state) {
  CommandResult result = RUN(*state, "env", "-i", CLVERDICT, "devices", "--json", "--target",
                             "pocl", "--target", "rusticl");
  assert_exit(result, 0);
  json_t *listing = command_json(result);
  assert_contains(summary_text(summary_find(listing, "targets", "icd", POCL_ICD), "id"), "pocl-");
  assert_string_equal(summary_text(summary_find(listing, "targets", "icd", RUSTICL_ICD), "error"),
                      "");
  json_decref(listing);
}

static void goes_on_without_an_installed_driver_that_is_broken(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "vendors/broken.icd", "libabsent.so\r\n");
  fixture_write(fixture, "vendors/sound.icd", fixture_read(fixture, RUSTICL_ICD));
  CommandResult result =
      RUN(fixture, "env",
          arena_printf(&fixture->arena, "OCL_ICD_VENDORS=%s", fixture_path(fixture, "vendors")),
          CLVERDICT, "fuzz", fixture_write(fixture, "k.cl", STORE_ONE), "--cases", "1", "-o",
          fixture_path(fixture, "out"));
  assert_exit(result, 0);
  assert_contains(result.errors, "broken.icd is left out: the driver does not load: libabsent.so:");
}

static void builds_with_intels_offline_compiler(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "ocloc");
  fixture_write(fixture, "k/valid.cl", STORE_ONE);
  fixture_write(fixture, "k/invalid.cl", "kernel void k( {\n");
  CommandResult result =
      FUZZ(fixture, fixture_path(fixture, "k"), "--target", "ocloc-tgllp", "--cases", "1");
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  assert_int_equal(summary_number(summary, "targets.0.programs"), 2);
  assert_status(summary, "name", "one", "no-target", "compile");
  json_decref(summary);
}

// PoCL loads its kernels as libraries, and aborts if it cannot.
// Mesa gives an entry of its cache the suffix .tmp until it is whole.
static void keeps_all_that_a_driver_caches_as_it_starts(void **state) {
  Fixture *fixture = *state;
  assert_exit(RUN(fixture, "env",
                  arena_printf(&fixture->arena, "XDG_CACHE_HOME=%s", fixture->folder), CLVERDICT,
                  "devices", "--icd", RUSTICL_ICD),
              0);
  const char *kept = fixture_path(fixture, "clverdict");
  if (!file_exists(kept))
    skip_with("this rusticl caches nothing as it starts");
  assert_string_equal(RUN(fixture, "find", kept, "-name", "*.tmp").output, "");
}

static void keeps_the_cache_out_of_a_temporary_folder_that_is_noexec(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl", STORE_ONE);
  fixture_write(fixture, "tmp/empty", "");
  const char *temporary = fixture_path(fixture, "tmp");
#define WITH_NOEXEC(home, ...)                                                                     \
  RUN(fixture, "env", arena_printf(&fixture->arena, "TMPDIR=%s", temporary),                       \
      arena_printf(&fixture->arena, "HOME=%s", home), "unshare", "-rm", "sh", "-c",                \
      "mount -t tmpfs -o noexec none \"$TMPDIR\" && exec \"$@\"", "sh", __VA_ARGS__)
  if (WITH_NOEXEC("/", "true").exit_status)
    skip_with("this user cannot mount in a namespace");
  assert_exit(WITH_NOEXEC(fixture->folder, CLVERDICT, "fuzz", path, "--icd", POCL_ICD, "--cases",
                          "1", "-o", fixture_path(fixture, "out")),
              0);
  assert_true(folder_exists(fixture_path(fixture, ".cache")));

  CommandResult result = WITH_NOEXEC(temporary, CLVERDICT, "fuzz", path, "--icd", POCL_ICD,
                                     "--cases", "2", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 3);
  assert_contains(result.errors, "is mounted noexec: set TMPDIR");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(gives_each_kernel_a_status_and_goes_on_after_a_bad_file),
      FIXTURE_TEST(counts_a_case_once_however_each_target_reads_the_kernel),
      FIXTURE_TEST(a_target_with_unsafe_maths_does_not_starve_the_others),
      FIXTURE_TEST(adds_to_its_totals_each_time_that_it_is_given_more_time),
      FIXTURE_TEST(names_the_fault_that_keeps_a_kernel_from_being_checked_in_full),
      FIXTURE_TEST(blames_no_driver_for_a_kernel_with_the_name_of_a_built_in),
      FIXTURE_TEST(starts_afresh_on_a_kernel_that_has_changed),
      FIXTURE_TEST(names_the_cause_of_each_bad_input),
      FIXTURE_TEST(finds_the_installed_drivers_without_any_variable),
      FIXTURE_TEST(goes_on_without_an_installed_driver_that_is_broken),
      FIXTURE_TEST(builds_with_intels_offline_compiler),
      FIXTURE_TEST(keeps_all_that_a_driver_caches_as_it_starts),
      FIXTURE_TEST(keeps_the_cache_out_of_a_temporary_folder_that_is_noexec),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
