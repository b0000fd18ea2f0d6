// Which LLVM a build accepts. Each is a script that answers as llvm-config does.
#include "tests/support/command.h"

#include <sys/stat.h>

static CommandResult configure_with(Fixture *fixture, const char *version) {
  fixture_write(fixture, "llvm/llvm-c/Core.h", "");
  fixture_write(fixture, "llvm/clang", "");
  const char *config = fixture_write(
      fixture, "llvm/config",
      arena_printf(&fixture->arena,
                   "#!/bin/sh\nif [ $1 = --version ]; then echo %s; else dirname \"$0\"; fi\n",
                   version));
  assert_int_equal(chmod(config, 0700), 0);
  return RUN(fixture, "cmake", arena_printf(&fixture->arena, "-DLLVM_CONFIG=%s", config), "-P",
             (SOURCE_FOLDER "/oracles/compiler/llvm/llvm.cmake"));
}

static void an_old_llvm_is_refused_and_a_newer_one_draws_a_warning(void **state) {
  CommandResult result = configure_with(*state, "18.1.8");
  assert_exit(result, 1);
  assert_contains(result.errors, "CMake Error");
  assert_contains(result.errors, "old.");
  result = configure_with(*state, "20.1.0");
  assert_exit(result, 0);
  assert_string_equal(result.errors, "");
  result = configure_with(*state, "99.0.0git");
  assert_exit(result, 0);
  assert_contains(result.errors, "LLVM 99 is newer than");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(an_old_llvm_is_refused_and_a_newer_one_draws_a_warning)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
