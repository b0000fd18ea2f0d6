// An installed clverdict needs nothing of the checkout, wherever its prefix is moved.
#include "harness/commands/cli.h"
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#include <glob.h>
#include <unistd.h>

static const char *install(Fixture *fixture) {
  const char *first = fixture_path(fixture, "first"), *moved = fixture_path(fixture, "moved here");
  assert_exit(RUN(fixture, "cmake", "--install", BUILD_FOLDER, "--prefix", first), 0);
  assert_int_equal(rename(first, moved), 0);
  return fixture_path(fixture, "moved here/bin/clverdict");
}

static void the_installed_program_fuzzes_its_bundled_kernels(void **state) {
  Fixture *fixture = *state;
  const char *program = install(fixture);
  assert_contains(RUN(fixture, program, "--version").output, "clverdict " CLVERDICT_VERSION);
  CommandResult result =
      RUN(fixture, "env", "-C", "/", program, "fuzz", "--icd", RUSTICL_ICD, "--kernel",
          "mark_followers", "--cases", "3", "--json", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 0);
  assert_contains(result.output, "\"checked\"");
}

static void the_installed_manual_has_what_it_links_to(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  install(fixture);
  glob_t pages;
  assert_int_equal(
      glob(fixture_path(fixture, "moved here/share/doc/clverdict/{.,docs,seeds/bugs}/*.md"),
           GLOB_BRACE, NULL, &pages),
      0);
  size_t links = 0;
  for (size_t i = 0; i < pages.gl_pathc; i++) {
    const char *page = pages.gl_pathv[i], *folder = path_folder(arena, page);
    for (const char *at = fixture_read(fixture, page); (at = strstr(at, "](")); links++) {
      at += strlen("](");
      const char *link = arena_string(arena, at, strcspn(at, "#)"));
      if (!strstr(link, "://") && access(path_join(arena, folder, link), F_OK))
        fail_with("%s links to %s", page, link);
    }
  }
  assert_int_not_equal(links, 0);
  globfree(&pages);
}

static void the_manual_and_the_completion_know_every_command_and_limit(void **state) {
  Fixture *fixture = *state;
  const char *program = install(fixture);
  const char *manual = fixture_read(fixture, "moved here/share/man/man1/clverdict.1");
  const char *script =
      fixture_path(fixture, "moved here/share/bash-completion/completions/clverdict");
  static const char complete[] = ". \"$1\"; shift; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1));"
                                 "_clverdict \"$1\" \"${!#}\" ''; echo \"${COMPREPLY[*]}\"";
  const char *words = RUN(fixture, "bash", "-c", complete, "bash", script, program, "").output;
#define X(name, summary) assert_contains(words, #name " "), assert_contains(manual, #name " ");
  COMMANDS(X)
#undef X
  const char *flags =
      RUN(fixture, "bash", "-c", complete, "bash", script, program, "replay", "--max").output;
  const char *plain = RUN(fixture, "sed", "s/\\\\-/-/g",
                          fixture_path(fixture, "moved here/share/man/man1/clverdict.1"))
                          .output;
#define X(constant, name, ...)                                                                     \
  assert_contains(flags, "--max-" name), assert_contains(plain, "--max-" name);
  LIMITS(X)
#undef X
  assert_string_equal(
      RUN(fixture, "bash", "-c", complete, "bash", script, program, "run", "--or").output,
      "--oracle-only\n");
}

static void help_has_an_example_and_only_the_flags_that_act(void **state) {
  Fixture *fixture = *state;
#define X(name, summary)                                                                           \
  assert_contains(RUN(fixture, CLVERDICT, #name, "--help").output,                                 \
                  "Example:\n  clverdict " #name " ");
  COMMANDS(X)
#undef X
  assert_contains(RUN(fixture, CLVERDICT, "replay", "--help").output, "--icd");
  const char *help = RUN(fixture, CLVERDICT, "gen", "--help").output;
  assert_null(strstr(help, "--icd"));
  assert_null(strstr(help, "Limits"));
  assert_exit(RUN(fixture, CLVERDICT, "gen", "--icd", POCL_ICD, "--target", "pocl"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_installed_program_fuzzes_its_bundled_kernels),
      FIXTURE_TEST(the_installed_manual_has_what_it_links_to),
      FIXTURE_TEST(help_has_an_example_and_only_the_flags_that_act),
      FIXTURE_TEST(the_manual_and_the_completion_know_every_command_and_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
