// The start-up self-test refuses a clang whose output we would misread. Each such clang is a script
// around the real one, which changes an option or edits the output.
#include "oracles/machine/oracle.h"
#include "tests/support/command.h"

#include <stdlib.h>
#include <sys/stat.h>

// In `options`, as clang reads them, "+" adds an option and "x" removes one. `edit` is for sed.
static void use_clang(Fixture *fixture, const char *options, const char *edit) {
  const char *path = fixture_write(
      fixture, "clang",
      arena_printf(&fixture->arena, "#!/bin/sh\necho >>\"$0.runs\"\n'%s' \"$@\" | sed -E '%s'\n",
                   CLVERDICT_DEFAULT_CLANG, edit));
  assert_int_equal(chmod(path, 0700), 0);
  assert_int_equal(setenv("CLVERDICT_CLANG", path, true), 0);
  assert_int_equal(
      setenv("CCC_OVERRIDE_OPTIONS", arena_printf(&fixture->arena, "# %s", options), true), 0);
}

static void the_real_clang_passes_in_one_run(void **state) {
  Fixture *fixture = *state;
  use_clang(fixture, "", "");
  assert_ok(fixture, program_self_test(&fixture->error));
  assert_string_equal(fixture_read(fixture, "clang.runs"), "\n");
}

static void each_misreading_is_noticed_and_named(void **state) {
  static const struct {
    const char *options, *edit, *noticed;
  } clangs[] = {
      {"+-gline-tables-only", "", "parameters read as"},
      {"", "s/name: \"unsigned char\"/name: \"u8\"/", "parameters read as"},
      {"", "s/(DW_TAG_member.*), offset: 16/\\1/", "parameters read as"},
      {"", "s/!reqd_work_group_size/!group_size/", "groups of 0x0x0"},
      {"", "s/ spir_kernel / /; s/__clang_ocl_kern_imp_/body_/", "a kernel is missing"},
      {"", "s/name: \"unsigned int\"/name: \"int\"/", "signed_built_ins"},
      {"", "s/i32 7, label/i32 70, label/", "switch_cases"},
      {"+-ffp-exception-behavior=ignore", "", "constant_division"},
      {"+-ffp-contract=off", "", "contraction"},
      {"", "s/name: \"int([24])\"/name: \"vector\\1\"/", "signed_vector_overflow"},
      {"+-ftrivial-auto-var-init=zero", "s/%union[.]/%overlay./g", "union_padding"},
      {"x-ftrapv", "", "signed_overflow"},
      {"", "s/(DILocation.line: [0-9]+)/\\10/", "signed overflow at self_test.cl:"},
      {"+-Wno-integer-overflow", "", "constant_overflow"},
      {"+-Wno-unsequenced", "", "unsequenced_effects"},
      {"+-fno-sanitize=array-bounds", "", "array_bounds"},
      {"+-Xclang +-disable-lifetime-markers", "", "lifetimes"},
      {"+-fno-strict-aliasing", "", "aliasing_tags"},
      {"", "s/\"any pointer\"/\"pointer\"/", "pointer_tags"},
      {"", "s/add[.]ptr/sum/g; s/(load i32, .*%sum), align 4/\\1, align 1/", "alignment"},
      {"", "s/, !range ![0-9]+//", "bool_range"},
      {"+-Xclang +-no-enable-noundef-analysis", "", "uninitialised_argument"},
      {"", "s/ noalias / /g", "restrict_parameters"},
      {"", "s/ret void/return/", "cannot read clang's output"},
  };
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(clangs); i++) {
    use_clang(fixture, clangs[i].options, clangs[i].edit);
    if (program_self_test(&fixture->error))
      fail_with("it passes with \"%s\" and \"%s\"", clangs[i].options, clangs[i].edit);
    assert_contains(fixture->error.message, clangs[i].noticed);
  }
}

static void a_command_gives_no_verdict_with_such_a_clang(void **state) {
  Fixture *fixture = *state;
  use_clang(fixture, "+-fno-strict-aliasing", "");
  CommandResult result =
      RUN(fixture, CLVERDICT, "run", "--oracle-only", (SOURCE_FOLDER "/tests/oracle/padding.cl"));
  assert_exit(result, 3);
  assert_contains(result.errors, "would misread this clang's output");
  assert_string_equal(result.output, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(the_real_clang_passes_in_one_run),
                                     FIXTURE_TEST(each_misreading_is_noticed_and_named),
                                     FIXTURE_TEST(a_command_gives_no_verdict_with_such_a_clang)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
