// gen, fuzz --generate and fuzz --variants, as a user runs them, on PoCL.
#include "tests/support/command.h"

#include <string.h>

static const char *field(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

static void gen_prints_the_same_program_as_text_and_as_json(void **state) {
  Fixture *fixture = *state;
  CommandResult text = RUN(fixture, CLVERDICT, "gen", "--seed", "4");
  assert_exit(text, 0);
  assert_contains(text.output, "kernel void k0(");
  json_t *object = command_json(RUN(fixture, CLVERDICT, "gen", "--seed", "4", "--json"));
  assert_string_equal(field(object, "source"), text.output);
  assert_string_equal(field(object, "build_options"), "-cl-std=CL3.0");
  json_decref(object);
  assert_exit(RUN(fixture, CLVERDICT, "gen", "--seed", "four"), 2);
}

static void gen_prints_the_program_of_a_mix_and_refuses_what_is_none(void **state) {
  Fixture *fixture = *state;
  json_t *object =
      command_json(RUN(fixture, CLVERDICT, "gen", "--seed", "4", "--mix", "l0f", "--json"));
  assert_string_equal(field(object, "file"), "gen-4-l0f.cl");
  assert_contains(field(object, "source"), "// clverdict gen --seed 4 --mix l0f\n");
  json_decref(object);
  static const char *const bad[] = {"", "x00", "l0", "l0f1", "l0g", "l0f.cl"};
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    CommandResult result = RUN(fixture, CLVERDICT, "gen", "--mix", bad[i]);
    assert_exit(result, 2);
    assert_contains(result.errors, "begins with");
  }
}

static void generated_kernels_are_checked_under_their_seeds_name(void **state) {
  Fixture *fixture = *state;
  CommandResult result =
      RUN(fixture, CLVERDICT, "fuzz", "--generate", "--seed", "7", "--programs", "1", "--cases",
          "4", "--kernel", "k0", "--icd", POCL_ICD, "--json", "-o", fixture_path(fixture, "out"));
  json_t *summary = command_json(result), *kernels = json_object_get(summary, "kernels");
  assert_int_equal(json_array_size(kernels), 1);
  assert_string_equal(field(json_array_get(kernels, 0), "file"), "gen-7000000000.cl");
  assert_string_equal(field(json_array_get(kernels, 0), "status"), "checked");
  json_decref(summary);
}

static void options_that_conflict_are_refused(void **state) {
  Fixture *fixture = *state;
  const char *out = fixture_path(fixture, "out");
  CommandResult result = RUN(fixture, CLVERDICT, "fuzz", "--generate", "k.cl", "-o", out);
  assert_exit(result, 2);
  assert_contains(result.errors, "--generate takes no PATH");
  assert_exit(RUN(fixture, CLVERDICT, "fuzz", "--programs", "3", "-o", out), 2);
  result = RUN(fixture, CLVERDICT, "fuzz", "--generate", "--kernel", "scale*", "-o", out);
  assert_exit(result, 2);
  assert_contains(result.errors, "generated kernels are named k0");
}

// The planted fault makes the driver take a branch that only variants have.
static void a_fault_in_code_that_never_runs_shows_in_a_variant_alone(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "k.cl",
                                   "#ifdef PLANT\n#undef get_num_groups\n"
                                   "#define get_num_groups(axis) 0x2000000\n#endif\n"
                                   "kernel void k(global uint *out) {\n"
                                   "  size_t i = get_global_id(0);\n  out[i] += i;\n}\n");
  const char *invalid = fixture_write(fixture, "invalid.cl", "kernel void k(\n");
  CommandResult result = RUN(fixture, "env", "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "fuzz",
                             path, invalid, "--variants", "--cases", "1", "--icd", POCL_ICD,
                             "--json", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 1);
  json_t *summary = command_json(result), *item;
  size_t i, invalid_count = 0;
  json_array_foreach(json_object_get(summary, "findings"), i, item) {
    assert_contains(field(item, "file"), "k.cl#variant");
  }
  json_array_foreach(json_object_get(summary, "kernels"), i, item) {
    invalid_count += !strcmp(field(item, "status"), "invalid-source");
  }
  assert_int_equal(invalid_count, 1);
  json_decref(summary);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(gen_prints_the_same_program_as_text_and_as_json),
      FIXTURE_TEST(gen_prints_the_program_of_a_mix_and_refuses_what_is_none),
      FIXTURE_TEST(generated_kernels_are_checked_under_their_seeds_name),
      FIXTURE_TEST(options_that_conflict_are_refused),
      FIXTURE_TEST(a_fault_in_code_that_never_runs_shows_in_a_variant_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
