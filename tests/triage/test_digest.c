// The list that a long campaign ends with. Its bugs are those of the keys that we ship, so no
// driver runs.
#include "harness/commands/bug_print.h"
#include "harness/triage/baseline.h"
#include "oracles/support/base/text.h"
#include "tests/support/fixture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static Bugs shipped_bugs(Fixture *fixture, size_t most) {
  Arena *arena = &fixture->arena;
  Baseline shipped = {0};
  assert_ok(fixture,
            baseline_read(SOURCE_FOLDER "/seeds/bugs/keys.txt", arena, &shipped, &fixture->error));
  Exhibits exhibits = {0};
  for (size_t i = 0; i < shipped.bugs.count && i < most; i++) {
    const KnownBug *bug = &shipped.bugs.items[i];
    const char *id = arena_printf(arena, "finding-%zu", i);
    LIST_PUSH(arena, exhibits,
              {id, arena_printf(arena, "out/findings/%s", id), "target", .title = bug->key,
               .place = "", .summary = "", .deviation = "", .evidence = bug->evidence.items[0]});
  }
  return bugs_group(&exhibits, &(Baseline){0}, &(Decisions){0}, arena);
}

static const char *printed(Fixture *fixture, const Bugs *bugs, bool in_full) {
  fflush(stdout);
  int file = creat(fixture_path(fixture, "list"), 0600), saved = dup(STDOUT_FILENO);
  if (file < 0 || saved < 0 || dup2(file, STDOUT_FILENO) < 0)
    fail_with("cannot redirect the output");
  if (in_full)
    bug_print_in_full(bugs);
  else
    bug_print_list(bugs, NULL, "out");
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(file);
  return fixture_read(fixture, "list");
}

static void a_long_list_fits_two_screens_and_accounts_for_every_bug(void **state) {
  Fixture *fixture = *state;
  Bugs bugs = shipped_bugs(fixture, SIZE_MAX);
  assert_true(bugs.count > 100);
  const char *text = printed(fixture, &bugs, false);
  Strings lines = text_split(text, "\n", &fixture->arena);
  assert_in_range(lines.count, 20, 60);
  size_t accounted = 0;
  for (size_t i = 0; i < lines.count; i++) {
    char *rest;
    size_t more = strtoul(lines.items[i], &rest, 10);
    accounted += !strncmp(rest, " more ", 6) ? more : strstr(rest, "  finding-") != NULL;
  }
  assert_int_equal(accounted, bugs.count);
  assert_contains(text, "more with built-in functions: ");
  assert_contains(text, "clverdict triage out --list");
}

static void a_short_list_gives_each_bug_in_full_and_so_does_a_long_one_on_request(void **state) {
  Fixture *fixture = *state;
  for (int is_long = 0; is_long < 2; is_long++) {
    Bugs bugs = shipped_bugs(fixture, is_long ? SIZE_MAX : 10);
    const char *text = printed(fixture, &bugs, is_long);
    for (size_t i = 0; i < bugs.count; i++)
      assert_contains(text, arena_printf(&fixture->arena, "key: %s\n", bugs.items[i].key));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_long_list_fits_two_screens_and_accounts_for_every_bug),
      FIXTURE_TEST(a_short_list_gives_each_bug_in_full_and_so_does_a_long_one_on_request),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
