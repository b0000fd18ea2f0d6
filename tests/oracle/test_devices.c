// The oracle's rules follow what each device says of itself.
#include "oracles/compiler/clang/program.h"
#include "oracles/support/model/expectation.h"
#include "tests/support/command.h"

static CommandResult run_with(Fixture *fixture, const char *icd, const char *options) {
  const char *test =
      fixture_write(fixture, "k.cl",
                    arena_printf(&fixture->arena,
                                 "/*!\n[config]\nbuild_options: %s\n[test]\nkernel_name: k\n"
                                 "arg_in: 0 buffer float[2] 1 3\n!*/\n"
                                 "kernel void k(global float *x) { x[0] /= x[1]; }\n",
                                 options));
  return RUN(fixture, CLVERDICT, "run", test, "--icd", icd);
}

static void a_language_that_the_device_does_not_list_is_skipped(void **state) {
  skip_without_driver(*state, POCL_ICD, "pocl-3.1");
  CommandResult result = run_with(*state, POCL_ICD, "-cl-std=CL2.0");
  assert_exit(result, 3);
  assert_contains(result.output, "the device lacks OpenCL C 2.0");
  assert_exit(run_with(*state, POCL_ICD, "-cl-std=CL3.0"), 0);
}

static void a_driver_need_not_know_a_vendors_option(void **state) {
  CommandResult result = run_with(*state, POCL_ICD, "-cl-nv-maxrregcount=32 -fno-bin-llvmir -O3");
  assert_exit(result, 3);
  assert_contains(result.output, "-O3 is one vendor's build option");
  result = run_with(*state, POCL_ICD, "-cl-nv-maxrregcount=@file");
  assert_contains(result.output, "its effect is unknown");
}

static void exact_division_is_asked_only_where_it_is_offered(void **state) {
  static const char option[] = "-cl-fp32-correctly-rounded-divide-sqrt";
  assert_exit(run_with(*state, POCL_ICD, option), 0);
  skip_without_driver(*state, RUSTICL_ICD, "rusticl-22.3");
  CommandResult result = run_with(*state, RUSTICL_ICD, option);
  assert_exit(result, 3);
  assert_contains(result.output, "the device lacks the build option");
}

// rusticl 22.3 aborts on the first.
static void no_finding_rests_on_quotes_in_an_option(void **state) {
  assert_exit(run_with(*state, RUSTICL_ICD, "-DV=\"3\""), 3);
  assert_exit(run_with(*state, RUSTICL_ICD, "-D V='a'"), 3);
  assert_exit(run_with(*state, RUSTICL_ICD, "-D V=3"), 0);
}

static Program *compile_for(Fixture *fixture, unsigned opencl_version, const char *options,
                            const char *body) {
  Profile profile = *profile_reference();
  profile.opencl_version = opencl_version;
  Source source =
      source_of("k.cl", arena_printf(&fixture->arena,
                                     "kernel void k(global int *out, float x) { %s }", body));
  Program *program = program_compile(&source, &profile, options, &fixture->error);
  assert_ok(fixture, program);
  return program;
}

static void an_option_that_is_newer_than_the_device_is_not_its_fault(void **state) {
  Program *old = compile_for(*state, 120, "-cl-uniform-work-group-size", "");
  Program *new = compile_for(*state, 200, "-cl-uniform-work-group-size", "");
  assert_true(old->rejection && old->rejection_is_optional);
  assert_null(new->rejection);
  program_free(old);
  program_free(new);
}

static bool reads_alike_in_3_0_and_3_1(Fixture *fixture, const char *body) {
  Program *before = compile_for(fixture, 300, "-cl-std=CL3.0", body);
  Program *after = compile_for(fixture, 310, "-cl-std=CL3.0", body);
  bool is_alike = before->kernels[0].fingerprint == after->kernels[0].fingerprint;
  program_free(before);
  program_free(after);
  return is_alike;
}

// A campaign gives one expectation to all targets on which a kernel has the same fingerprint.
static void a_fingerprint_has_the_version_only_where_a_rule_needs_it(void **state) {
  assert_true(reads_alike_in_3_0_and_3_1(*state, "atomic_add(out, convert_int(x));"));
  assert_false(reads_alike_in_3_0_and_3_1(*state, "*out = convert_int_sat(x);"));
  assert_false(reads_alike_in_3_0_and_3_1(*state,
                                          "atomic_store_explicit((global atomic_int *)out, 1, "
                                          "memory_order_relaxed, memory_scope_work_group);"));
}

static void the_least_firm_caveat_gives_the_ground(void **state) {
  (void)state;
  assert_string_equal(ground_name(caveats_ground(CAVEAT_DIVISION)), "required");
  assert_string_equal(ground_name(caveats_ground(CAVEAT_DIVISION | CAVEAT_SATURATED_NAN)),
                      "recommended");
  assert_string_equal(ground_name(caveats_ground(CAVEAT_SATURATED_NAN | CAVEAT_LARGE_PRIVATE)),
                      "unclear");
  assert_int_equal(caveats_of_whole_case(CAVEAT_OTHER_SPACE | CAVEAT_LARGE_PRIVATE),
                   CAVEAT_LARGE_PRIVATE);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_language_that_the_device_does_not_list_is_skipped),
      FIXTURE_TEST(a_driver_need_not_know_a_vendors_option),
      FIXTURE_TEST(exact_division_is_asked_only_where_it_is_offered),
      FIXTURE_TEST(no_finding_rests_on_quotes_in_an_option),
      FIXTURE_TEST(an_option_that_is_newer_than_the_device_is_not_its_fault),
      FIXTURE_TEST(a_fingerprint_has_the_version_only_where_a_rule_needs_it),
      cmocka_unit_test(the_least_firm_caveat_gives_the_ground),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
