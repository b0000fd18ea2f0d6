// A driver is excused only for a reason that applies, and blamed only where it is at fault.
#include "tests/support/summary.h"

#include <string.h>

#define FAULT(name) (SOURCE_FOLDER "/tests/campaign/faults/" name ".cl")
#define PLANT "POCL_EXTRA_BUILD_FLAGS=-DPLANT"
#define LAYER ("OPENCL_LAYERS=" BUILD_FOLDER "/tests/libfaulty_layer.so")
#define RUN_ON(fixture, icd, ...)                                                                  \
  RUN(fixture, "env", PLANT, CLVERDICT, "run", "--icd", icd, __VA_ARGS__)

static void assert_says(CommandResult result, int status, const char *words) {
  assert_exit(result, status);
  assert_contains(result.output, words);
}

static const char *write_test(Fixture *fixture, const char *options, const char *body) {
  return fixture_write(
      fixture, "k.cl",
      arena_printf(&fixture->arena,
                   "/*!\n[config]\nbuild_options: %s\n[test]\nkernel_name: k\n"
                   "global_size: 4 0 0\nlocal_size: 4 0 0\n"
                   "arg_in: 0 buffer uint[4] 1 2 3 4\n!*/\n"
                   "kernel void k(global uint *x) {\nsize_t i = get_global_id(0);\n%s\n}\n",
                   options, body));
}

static void a_word_does_not_excuse_a_rejection(void **state) {
  assert_says(RUN_ON(*state, POCL_ICD, FAULT("excuse_vector_size")), 1, "build-rejects-valid");
  const char *path = write_test(*state, "-Werror",
                                "x[i] = __builtin_popcount(x[i]);\n#ifdef PLANT\n"
                                "#error unsupported extension: too many\n#endif");
  assert_says(RUN_ON(*state, POCL_ICD, path), 1, "build-rejects-valid");
}

static void sub_groups_do_not_excuse_a_device_that_has_them(void **state) {
  if (!strstr(RUN(*state, CLVERDICT, "devices", "--json", "--target", "pocl*").output,
              "__opencl_c_subgroups"))
    skip_with("it needs a PoCL that has sub-groups");
  assert_says(
      RUN(*state, "env", PLANT, CLVERDICT, "run", "--target", "pocl*", FAULT("excuse_sub_group")),
      1, "build-rejects-valid");
}

static void a_rejection_that_is_explained_is_skipped(void **state) {
  const char *path =
      write_test(*state, "-Werror", "x[i] = 1;\n#ifdef PLANT\n#warning planted\n#endif");
  assert_says(RUN_ON(*state, POCL_ICD, path), 3, "it builds without -Werror");
  skip_without_driver(*state, POCL_ICD, "pocl-3.1"); // Its clang is older than this built-in.
  path = write_test(*state, "", "x[i] = __builtin_elementwise_bitreverse(x[i]);");
  assert_says(RUN_ON(*state, POCL_ICD, path), 3, "is no part of OpenCL C");
}

static void only_a_large_case_may_run_out_of_resources(void **state) {
  const char *path = write_test(*state, "", "x[i] = 7;");
  assert_says(
      RUN(*state, "env", LAYER, "FAULTY_FINISH=-5", CLVERDICT, "run", "--icd", RUSTICL_ICD, path),
      1, "api-error: clFinish gave CL_OUT_OF_RESOURCES");
  assert_says(
      RUN(*state, "env", LAYER, "FAULTY_FINISH=-6", CLVERDICT, "run", "--icd", RUSTICL_ICD, path),
      3, "cannot run even a kernel of one store");
  path = write_test(*state, "", "uint big[5000]; big[x[i]] = 7; x[i] = big[x[i]];");
  assert_says(
      RUN(*state, "env", LAYER, "FAULTY_FINISH=-5", CLVERDICT, "run", "--icd", POCL_ICD, path), 3,
      "it needs much private memory");
}

static void a_fatal_error_is_excused_only_by_an_extension(void **state) {
  skip_without_driver(*state, OCLGRIND_LIBRARY, "oclgrind-21.10");
  const char *path =
      write_test(*state, "", "uint p; x[i] = 7 + __builtin_mul_overflow(x[i], x[i], &p);");
  assert_says(RUN_ON(*state, OCLGRIND_LIBRARY, path), 3, "__builtin_mul_overflow is no part");
  // The optimiser makes an intrinsic of this, which Oclgrind lacks.
  path = write_test(*state, "", "uint v = x[i]; x[i] = 7 + ((v & (v - 1)) == 0 && v);");
  assert_says(RUN_ON(*state, OCLGRIND_LIBRARY, path), 1, "crash: a fatal error");
}

static void a_crash_on_a_rebuild_is_a_finding(void **state) {
  Fixture *fixture = *state;
  const char *mark =
      arena_printf(&fixture->arena, "FAULTY_REBUILD=%s", fixture_path(fixture, "mark"));
  assert_says(RUN(fixture, "env", LAYER, mark, CLVERDICT, "fuzz",
                  write_test(fixture, "", "x[i] = 7;"), "--icd", RUSTICL_ICD, "--cases", "2", "-o",
                  fixture_path(fixture, "out")),
              1, "build-crash");
}

static void a_crash_on_an_invalid_source_is_a_finding(void **state) {
  skip_without_driver(*state, RUSTICL_ICD, "rusticl-22.3");
  CommandResult result =
      RUN(*state, CLVERDICT, "fuzz", FAULT("recursive_helper"), "--icd", RUSTICL_ICD, "--cases",
          "1", "--json", "-o", fixture_path(*state, "out"));
  assert_says(result, 1, "invalid-source");
  json_t *summary = command_json(result);
  assert_string_equal(summary_text(summary, "findings.0.kind"), "build-crash");
  assert_contains(summary_text(summary, "findings.0.summary"), "the source is invalid");
  json_decref(summary);
}

static void ocloc_is_blamed_for_giving_up_but_not_for_an_option(void **state) {
  skip_without_program(*state, "ocloc");
  const char *path = write_test(*state, "-cl-std=CL1.0", "x[i] = 7;");
  assert_exit(RUN(*state, CLVERDICT, "run", path, "--target", "ocloc-tgllp"), 3);
  if (!strstr(RUN(*state, CLVERDICT, "devices", "--json", "--target", "ocloc-tgllp").output,
              "22.43"))
    skip_with("it needs a bug of ocloc 22.43");
  assert_says(RUN(*state, CLVERDICT, "run", FAULT("checked_multiply"), "--target", "ocloc-tgllp"),
              1, "build-crash");
}

static void a_division_by_zero_does_not_merge_what_fails_without_it(void **state) {
  CommandResult result = RUN(*state, "env", PLANT, CLVERDICT, "fuzz", FAULT("division_merges"),
                             "--icd", POCL_ICD, "--cases", "1", "--pin", "n=0", "--pin", "global=1",
                             "--json", "-o", fixture_path(*state, "out"));
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 2);
  json_decref(summary);
}

static void a_vendors_built_in_is_unsupported(void **state) {
  const char *path = write_test(*state, "", "x[i] = amd_bitalign(x[i], 1u, 2u);");
  assert_says(RUN_ON(*state, RUSTICL_ICD, path), 3, "the vendor's built-in amd_bitalign");
  CommandResult result = RUN(*state, CLVERDICT, "fuzz", path, "--icd", RUSTICL_ICD, "--cases", "1",
                             "-o", fixture_path(*state, "out"));
  assert_says(result, 3, "k.cl: unsupported");
  path = write_test(*state, "", "#ifdef PLANT\n#define own(x) x\n#endif\nx[i] = own(2);");
  assert_says(RUN_ON(*state, POCL_ICD, path), 3, "the vendor's built-in own");
}

static void what_opencl_leaves_open_blames_no_driver(void **state) {
  static const char *const undefined[] = {
      FAULT("private_pointer_shared"), FAULT("printf_null_string"), FAULT("invalid_memory_order"),
      FAULT("mixed_scopes_before_3_1")};
  for (size_t i = 0; i < COUNT_OF(undefined); i++)
    assert_contains(RUN_ON(*state, POCL_ICD, undefined[i]).output, "1 undefined");
  static const char *const icds[] = {POCL_ICD, RUSTICL_ICD};
  for (size_t i = 0; i < COUNT_OF(icds); i++) {
    assert_says(RUN_ON(*state, icds[i], FAULT("string_tails_shared"), FAULT("zero_is_not_null"),
                       FAULT("vstorea_half3_fourth")),
                0, "3 pass");
    assert_contains(RUN_ON(*state, icds[i], FAULT("quoted_define"), FAULT("cl20_not_listed"),
                           FAULT("exact_divide_not_offered"))
                        .output,
                    " 0 fail");
  }
}

static void a_finding_on_unclear_ground_carries_its_caveat(void **state) {
  Fixture *fixture = *state;
  static const char *const faults[][2] = {{FAULT("large_private_array"), "large-private-memory"},
                                          {FAULT("to_local_of_global"), "other-address-space"}};
  size_t findings = 0;
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    const char *out = fixture_path(fixture, faults[i][1]);
    CommandResult result =
        RUN(fixture, CLVERDICT, "run", faults[i][0], "--target", "pocl*", "-o", out);
    findings += result.exit_status == 1;
    if (result.exit_status == 1)
      assert_contains(result.output, "the specification is unclear here");

    if (result.exit_status == 1)
      assert_exit(RUN(fixture, "grep", "-rq", "--include=finding.json",
                      arena_printf(&fixture->arena, "\"%s\"", faults[i][1]), out),
                  0);
  }
  if (!findings)
    skip_with("it needs a PoCL that fails one of these");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_word_does_not_excuse_a_rejection),
      FIXTURE_TEST(sub_groups_do_not_excuse_a_device_that_has_them),
      FIXTURE_TEST(a_rejection_that_is_explained_is_skipped),
      FIXTURE_TEST(only_a_large_case_may_run_out_of_resources),
      FIXTURE_TEST(a_fatal_error_is_excused_only_by_an_extension),
      FIXTURE_TEST(a_crash_on_a_rebuild_is_a_finding),
      FIXTURE_TEST(a_crash_on_an_invalid_source_is_a_finding),
      FIXTURE_TEST(ocloc_is_blamed_for_giving_up_but_not_for_an_option),
      FIXTURE_TEST(a_division_by_zero_does_not_merge_what_fails_without_it),
      FIXTURE_TEST(a_vendors_built_in_is_unsupported),
      FIXTURE_TEST(what_opencl_leaves_open_blames_no_driver),
      FIXTURE_TEST(a_finding_on_unclear_ground_carries_its_caveat),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
