// What a program compiles to does not depend on the version of clang.
#include "oracles/compiler/clang/program.h"
#include "tests/support/fixture.h"

static Program *compile(Fixture *fixture, const char *text, const char *macros) {
  Profile profile = *profile_reference();
  profile.macros = macros;
  Source source = source_of("k.cl", text);
  Program *program = program_compile(&source, &profile, "", &fixture->error);
  assert_ok(fixture, program);
  return program;
}

// So a kernel is checked, and yet a driver that refuses it is not blamed.
static void a_pointer_of_another_type_is_refused_only_by_a_strict_check(void **state) {
  static const char text[] = "kernel void k(global float *out) { global int *bits = out; }";
  Program *lenient = compile(*state, text, ""), *strict = compile(*state, text, "-pedantic-errors");
  assert_null(lenient->rejection);
  assert_contains(strict->rejection, "incompatible pointer types");
  program_free(lenient);
  program_free(strict);
}

static void a_kernel_that_another_calls_keeps_its_name(void **state) {
  Program *program = compile(*state,
                             "kernel void called(global int *out) { *out = 1; }\n"
                             "kernel void caller(global int *out) { called(out); }",
                             "");
  assert_int_equal(program->kernel_count, 2);
  assert_string_equal(program->kernels[0].signature.name, "called");
  assert_string_equal(program->kernels[1].signature.name, "caller");
  program_free(program);
  program = compile(*state, "kernel void absent(void); kernel void k(void) { absent(); }", "");
  assert_contains(program->rejection, "nothing defines the function 'absent'");
  program_free(program);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_pointer_of_another_type_is_refused_only_by_a_strict_check),
      FIXTURE_TEST(a_kernel_that_another_calls_keeps_its_name)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
