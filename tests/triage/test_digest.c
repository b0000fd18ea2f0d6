// The list that a long campaign ends with. Its bugs are those of the keys that we ship, so no
// driver runs.
#include "harness/commands/bug_print.h"
#include "harness/triage/baseline.h"
#include "oracles/support/base/text.h"
#include "tests/support/fixture.h"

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

static const char *printed(Fixture *fixture, const Bugs *bugs) {
  FILE *file = fopen(fixture_path(fixture, "list"), "w");
  assert_non_null(file);
  fflush(stdout);
  int saved = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  bug_print_all(bugs, NULL, "out");
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  fclose(file);
  return fixture_read(fixture, "list");
}

static void a_long_list_fits_two_screens_and_accounts_for_every_bug(void **state) {
  Fixture *fixture = *state;
  Bugs bugs = shipped_bugs(fixture, SIZE_MAX);
  assert_true(bugs.count > 100);
  const char *text = printed(fixture, &bugs);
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
  assert_contains(text, "Each id is a folder in out/findings.");
}

static void a_short_list_gives_each_bug_in_full(void **state) {
  Fixture *fixture = *state;
  Bugs bugs = shipped_bugs(fixture, 10);
  const char *text = printed(fixture, &bugs);
  for (size_t i = 0; i < bugs.count; i++)
    assert_contains(text, arena_printf(&fixture->arena, "key: %s\n", bugs.items[i].key));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_long_list_fits_two_screens_and_accounts_for_every_bug),
      FIXTURE_TEST(a_short_list_gives_each_bug_in_full),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
