// piglit and .sim files become the cases that their own runners would launch.
#include "oracles/support/formats/given.h"
#include "tests/support/fixture.h"

#include <glob.h>

static const char piglit_test[] = "/*! Doxygen's. */ /*!\n"
                                  "[config]\n"
                                  "kernel_name: k  # a comment\n"
                                  "global_size: 4 0 0\n"
                                  "clc_version_min: 20\n"
                                  "require_device_extensions: cl_khr_fp64\n"
                                  "require_device_features: int64 pipes\n"
                                  "[ test ]\n"
                                  "# fault: data race\n"
                                  "arg_out: 0 buffer int[3] 1 010 \\ # goes on\n"
                                  "    0xffffffff tolerance 1\n"
                                  "arg_in: 1 buffer float3[2] repeat 1.5 -inf\n"
                                  "arg_in: 2 buffer int[16] NULL\n"
                                  "arg_in: 3 int -7\n"
                                  "!*/\n";
static const char sim_test[] = "# a comment\nk.cl\nk\n4 1 1\n2 1 1\n"
                               "<size=12 range=5:-2:1 dump>\n"
                               "<size=8 uint hex> 3fc00000\n 0xff800000 # two floats\n"
                               "<size=64>\n"
                               "<size=4 fill=-7>\n";

static Signature signature_of_k(Arena *arena) {
  const Type *integer = type_of_scalar(SCALAR_INT);
  Parameter parameters[] = {{"out", ARGUMENT_GLOBAL, .type = integer},
                            {"in", ARGUMENT_CONSTANT, .type = type_of_scalar(SCALAR_FLOAT)},
                            {"scratch", ARGUMENT_LOCAL, .type = integer},
                            {"n", ARGUMENT_VALUE, .type = integer}};
  return (Signature){"k", arena_copy(arena, parameters, sizeof parameters), .parameter_count = 4};
}

static bool read_case(Fixture *fixture, const char *name, const char *text, Given *given,
                      Case *input) {
  Signature signature = signature_of_k(&fixture->arena);
  fixture_write(fixture, "k.cl", "kernel void k();\n");
  return given_read(fixture_write(fixture, name, text), NULL, &fixture->arena, given,
                    &fixture->error) &&
         given_case(given->tests, &signature, &fixture->arena, input, &fixture->error);
}

static void piglit_follows_its_own_runner(void **state) {
  Fixture *fixture = *state;
  Given given;
  Case input;
  assert_ok(fixture, read_case(fixture, "t.cl", piglit_test, &given, &input));
  assert_memory_equal(input.range.global, ((size_t[]){4, 1, 1}), sizeof input.range.global);
  assert_int_equal(input.range.local[0], 1);
  assert_memory_equal(given.tests->expected->bytes, ((int32_t[]){1, 8, -1}), 12);
  assert_true(value_allows(expected_value(given.tests->expected, 8), SCALAR_INT, 0));
  assert_false(value_allows(expected_value(given.tests->expected, 8), SCALAR_INT, 1));
  const uint32_t floats[] = {0x3fc00000, 0xff800000, 0x3fc00000, 0,
                             0xff800000, 0x3fc00000, 0xff800000, 0};
  assert_memory_equal(input.arguments[1].bytes, floats, sizeof floats);
  assert_int_equal(input.arguments[2].size, 64);
  assert_string_equal(given.tests->remarks->value, "data race");

  Profile profile = *profile_reference();
  assert_string_equal(given_options(&given, &profile, &fixture->arena), "-cl-std=CL3.0");
  assert_ok(fixture, given_suits(&given, &profile, NULL, NULL, &fixture->error));
  profile.extensions = "";
  assert_false(given_suits(&given, &profile, NULL, NULL, &fixture->error));
  assert_string_equal(fixture->error.message, "needs cl_khr_fp64");
  profile.extensions = "cl_khr_fp64";
  assert_false(given_suits(&given, &profile, NULL, NULL, &fixture->error));
  assert_string_equal(fixture->error.message, "needs __opencl_c_pipes");
}

static void sim_takes_its_types_from_the_kernel(void **state) {
  Fixture *fixture = *state;
  Given given;
  Case input;
  assert_ok(fixture, read_case(fixture, "t.SIM", sim_test, &given, &input));
  assert_int_equal(input.range.dimensions, 3);
  assert_memory_equal(input.arguments[0].bytes, ((int32_t[]){5, 3, 1}), 12);
  assert_memory_equal(input.arguments[1].bytes, ((uint32_t[]){0x3fc00000, 0xff800000}), 8);
  assert_int_equal(input.arguments[2].size, 64);
  assert_memory_equal(input.arguments[3].bytes, ((int32_t[]){-7}), 4);
}

static void mistakes_are_named_with_their_line(void **state) {
  static const char *const mistakes[][3] = {
      {"a.cl", "\n/*!\n[config]\nglobl_size: 1\n!*/", "a.cl:4: 'globl_size' is not a key"},
      {"a.cl", "/*!\n[config]\n[test]\narg_in: 0 buffer int[2] 1\n!*/", ":4: there are 1 values"},
      {"a.cl", "/*!\n[config]\n[test]\narg_in: 0 int 1,5\n!*/", "'1,5' is not a value of type int"},
      {"a.cl", "/*!\n[config]\n[test]\narg_in: 0 buffer int[99999999999] random\n!*/", "limit"},
      {"a.sim", "k.cl k 1 1 1 1 1 1\n<fill=0>", "a.sim:2: an argument's header needs"},
      {"a.sim", "k.cl k 1 1 1 1 1 1\n<null>\n<null>\n<size=4>\n<size=4> x", "line 5, argument 3"},
      {"a.sim", "gone.cl k 1 1 1 1 1 1", "gone.cl: No such file"},
  };
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
    Given given;
    Case input;
    assert_false(read_case(fixture, mistakes[i][0], mistakes[i][1], &given, &input));
    assert_contains(fixture->error.message, mistakes[i][2]);
  }
}

static void all_of_debians_piglit_is_read(void **state) {
  Fixture *fixture = *state;
  glob_t files;
  if (glob("/usr/lib/*/piglit/{tests/cl/program,generated_tests/cl}/{*,*/*,*/*/*}/"
           "*.{cl,program_test}",
           GLOB_BRACE, NULL, &files))
    skip_with("piglit is not installed");
  size_t tests = 0;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    Arena arena = {0};
    Given given;
    assert_ok(fixture, given_read(files.gl_pathv[i], NULL, &arena, &given, &fixture->error));
    tests += given.test_count;
    arena_free(&arena);
  }
  globfree(&files);
  assert_in_range(tests, 4000, 100000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(piglit_follows_its_own_runner),
      FIXTURE_TEST(sim_takes_its_types_from_the_kernel),
      FIXTURE_TEST(mistakes_are_named_with_their_line),
      FIXTURE_TEST(all_of_debians_piglit_is_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
