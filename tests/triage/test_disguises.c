// How well triage groups real bugs. Each folder of disguises/DRIVER holds one bug three times: as
// it is, with other names and helpers, and among unrelated code. The labels are model-labelled.
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"
#include "tests/support/summary.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *label, *key;
} Sample;

static void measure(Fixture *fixture, const char *driver, const char *icd) {
  enum { COUNT = 12 };
  Arena *arena = &fixture->arena;
  const char *out = fixture_path(fixture, "out");
  const char *command[COUNT + 8] = {CLVERDICT, "run", "--json", "--icd", icd, "-o", out};
  glob_t files;
  assert_int_equal(
      glob(arena_printf(arena, SOURCE_FOLDER "/tests/triage/disguises/%s/*/*.cl", driver), 0, NULL,
           &files),
      0);
  assert_int_equal(files.gl_pathc, COUNT);
  memcpy((void *)&command[7], (void *)files.gl_pathv, COUNT * sizeof *command);
  json_t *run = command_json(run_arguments(fixture, command));
  globfree(&files);
  json_t *triage = command_json(RUN(fixture, CLVERDICT, "triage", out, "--json"));
  assert_int_equal(summary_number(triage, "steps_left"), 0);

  Sample samples[COUNT] = {0};
  JSON_EACH(test, run, "tests") {
    Sample *sample = &samples[test_index % COUNT];
    sample->label = path_folder(arena, json_text(test, "file"));
    JSON_EACH(bug, triage, "bugs") {
      if (text_is_among(path_name(json_text(test, "finding")),
                        json_copy_texts(bug, "findings", arena)))
        sample->key = json_text(bug, "key");
    }
  }
  unsigned truly = 0, grouped = 0, both = 0; // Pairs.
  for (size_t i = 0; i < COUNT; i++) {
    if (!samples[i].key)
      fail_with("case %zu is in no bug", i);
    for (size_t k = 0; k < i; k++) {
      bool is_same = !strcmp(samples[i].label, samples[k].label),
           is_grouped = !strcmp(samples[i].key, samples[k].key);
      truly += is_same;
      grouped += is_grouped;
      both += is_same && is_grouped;
    }
  }
  if (both < 0.95 * grouped || both < 0.8 * truly)
    fail_with("%u pairs are grouped, %u share a bug, and %u both:\n%s", grouped, truly, both,
              fixture_read(fixture, "out/bugs.json"));
  json_decref(run);
  json_decref(triage);
}

static void four_bugs_of_pocl_are_told_apart(void **state) {
  if (!getenv("CLVERDICT_LONG_TESTS"))
    skip_with("PoCL compiles for minutes in it; CLVERDICT_LONG_TESTS=1 runs it");
  skip_without_driver(*state, POCL_ICD, "pocl-3.1");
  measure(*state, "pocl", POCL_ICD);
}

static void four_bugs_of_rusticl_are_told_apart(void **state) {
  skip_without_driver(*state, RUSTICL_ICD, "rusticl-22.3");
  measure(*state, "rusticl", RUSTICL_ICD);
  Fixture *fixture = *state;
  assert_exit(RUN(fixture, "grep", "-rq", "--include=driver.log", "OpCapability", fixture->folder),
              0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(four_bugs_of_pocl_are_told_apart),
      FIXTURE_TEST(four_bugs_of_rusticl_are_told_apart),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
