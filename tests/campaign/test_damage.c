// Nothing is lost on a bad day: when the machine fails for a while, when files are damaged or
// deleted, or when folders move. Commands run inside the fixture's folder.
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#define INSIDE(fixture, ...) RUN(fixture, "env", "-C", (fixture)->folder, __VA_ARGS__)
#define FUZZ(path, out) "fuzz", path, "-o", out, "--json", "--cases", "2", "--pin", "global=1"
#define ON_RUSTICL(path, out) CLVERDICT, FUZZ(path, out), "--icd", RUSTICL_ICD
#define ON_OCLGRIND(path, out) CLVERDICT, FUZZ(path, out), "--icd", OCLGRIND_LIBRARY
// Only the driver is given PLANT.
#define PLANTED(variable) variable, ON_OCLGRIND("k.cl", "out")
#define PLANT "OCLGRIND_BUILD_OPTIONS=-DPLANT"

#define RELEASED SOURCE_FOLDER "/tests/released/1"
#define ID "pocl-3.1-wrong-result-3a24d9f1ff"

static const char kernel[] = "kernel void k(global uint *io) {\n"
                             "  io[get_global_id(0)] *= 3;\n"
                             "#ifdef PLANT\n"
                             "  io[get_global_id(0)]++;\n"
                             "#endif\n}\n";

static long long number_in(CommandResult result, const char *path) {
  json_t *summary = command_json(result);
  long long number = summary_number(summary, path);
  json_decref(summary);
  return number;
}

// The folder of the one finding.
static const char *finding_in(Fixture *fixture, CommandResult result) {
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 1);
  const char *folder = arena_printf(&fixture->arena, "%s", summary_text(summary, "findings.0.dir"));
  json_decref(summary);
  return folder;
}

static void copy_released(Fixture *fixture, const char *name) {
  assert_ok(fixture, folder_copy(RELEASED, fixture_path(fixture, name), &fixture->error));
}

static void mark_reduced(Fixture *fixture, const char *folder) {
  const char *path = fixture_path(fixture, path_join(&fixture->arena, folder, "finding.json"));
  json_t *record = json_load_file(path, 0, NULL);
  json_object_set_new(record, "reduced", json_true());
  assert_int_equal(json_dump_file(record, path, JSON_INDENT(2)), 0);
  json_decref(record);
}

static void assert_reduced(Fixture *fixture, const char *folder) {
  assert_contains(fixture_read(fixture, path_join(&fixture->arena, folder, "finding.json")),
                  "\"reduced\": true");
}

static void resumes_in_full_after(Fixture *fixture, CommandResult disturbed, const char *cause) {
  assert_exit(disturbed, 2);
  assert_contains(disturbed.errors, cause);
  CommandResult result = INSIDE(fixture, ON_OCLGRIND("kernels", "out"));
  assert_exit(result, 0);
  assert_int_equal(number_in(result, "cases.compared"), 4);
  assert_int_equal(number_in(result, "targets.0.skipped"), 0);
}

static void a_file_size_limit_that_stops_clang_is_not_remembered(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "kernels/a.cl", kernel);
  fixture_write(fixture, "kernels/large.cl",
                arena_printf(&fixture->arena, "/*%300000s*/\n%s", "", kernel));
  resumes_in_full_after(fixture,
                        INSIDE(fixture, "prlimit", "--fsize=204800", ON_OCLGRIND("kernels", "out")),
                        "File too large (ulimit -f)");
}

// Makes ./clverdict, whose workers each run a line of shell first.
static void replace_worker(Fixture *fixture, const char *line) {
  assert_exit(INSIDE(fixture, "cp", CLVERDICT, "clverdict"), 0);
  const char *script = arena_printf(
      &fixture->arena, "#!/bin/sh\n%s\nexec '" BUILD_FOLDER "/clverdict-worker' \"$@\"\n", line);
  chmod(fixture_write(fixture, "clverdict-worker", script), 0700);
}

static void a_worker_that_is_killed_is_not_remembered(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "kernels/a.cl", kernel);
  fixture_write(fixture, "kernels/b.cl", kernel);
  replace_worker(fixture, "[ ! -e out/.lock ] || kill -9 $$");
  resumes_in_full_after(
      fixture, INSIDE(fixture, "./clverdict", FUZZ("kernels", "out"), "--icd", OCLGRIND_LIBRARY),
      "SIGKILL");
}

// The system kills each worker once it has had a second, which the planted loop uses up.
static void a_launch_that_is_killed_twice_is_not_remembered(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "k.cl",
                "kernel void k(global uint *io) {\n  *io = 1;\n#ifdef PLANT\n"
                "  for (;;) *(volatile global uint *)io += 1;\n#endif\n}\n");
  replace_worker(fixture, "[ ! -e out/.lock ] || ulimit -t 1");
  CommandResult result = INSIDE(fixture, PLANT, "./clverdict", FUZZ("k.cl", "out"), "--icd",
                                OCLGRIND_LIBRARY, "--cases", "1");
  assert_exit(result, 2);
  assert_contains(result.errors, "k.cl is not done");
  assert_int_equal(number_in(result, "targets.0.skipped"), 0);
}

// Only the campaign's first worker lives.
static void a_failure_whose_confirming_is_killed_is_found_by_the_next_run(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "k.cl", kernel);
  replace_worker(fixture, "[ ! -e out/.lock ] || mkdir first || kill -9 $$");
  assert_exit(INSIDE(fixture, PLANT, "./clverdict", FUZZ("k.cl", "out"), "--icd", OCLGRIND_LIBRARY),
              2);
  finding_in(fixture, INSIDE(fixture, PLANTED(PLANT)));
}

static void a_saved_search_of_another_format_gets_a_word(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  assert_exit(INSIDE(fixture, ON_RUSTICL("k.cl", "out")), 0);
  uint64_t head[8] = {0, 99};
  head[0] = XXH3_64bits(&head[1], sizeof head - sizeof *head);
  sqlite3 *database;
  sqlite3_stmt *update = NULL;
  sqlite3_open(fixture_path(fixture, "out/campaign.sqlite"), &database);
  sqlite3_prepare_v2(database, "UPDATE searches SET state = ?", -1, &update, NULL);
  sqlite3_bind_blob(update, 1, head, sizeof head, SQLITE_STATIC);
  assert_int_equal(sqlite3_step(update), SQLITE_DONE);
  sqlite3_finalize(update);
  sqlite3_close(database);
  CommandResult result = INSIDE(fixture, ON_RUSTICL("k.cl", "out"), "--cases", "3");
  assert_exit(result, 0);
  assert_contains(result.errors, "k.cl, kernel k: the saved search has format 99");
}

static void a_finding_is_never_written_over(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "k.cl", kernel);
  const char *folder = finding_in(fixture, INSIDE(fixture, PLANTED(PLANT)));
  mark_reduced(fixture, folder);
  folder_remove(fixture_path(fixture, "out/campaign.sqlite"));
  assert_string_equal(finding_in(fixture, INSIDE(fixture, PLANTED(PLANT))), folder);
  assert_reduced(fixture, folder);
  // With other variables it is superseded, and with yet others it is hit again.
  assert_exit(INSIDE(fixture, PLANTED("OCLGRIND_BUILD_OPTIONS=-DSOUND")), 0);
  assert_string_equal(
      finding_in(fixture, INSIDE(fixture, PLANTED("OCLGRIND_BUILD_OPTIONS=-DPLANT=2"))), folder);
  assert_reduced(fixture, folder);
}

static void findings_outlive_their_database(void **state) {
  Fixture *fixture = *state;
  const char *database = fixture_path(fixture, "out/campaign.sqlite");
  const char *const damages[][5] = {{"rm", database},
                                    {"truncate", "-s0", database},
                                    {"truncate", "-s20000", database},
                                    {"shred", "-n1", database}};
  for (size_t i = 0; i < COUNT_OF(damages); i++) {
    folder_remove(fixture_path(fixture, "out"));
    folder_remove(fixture_path(fixture, "merged"));
    copy_released(fixture, "out");
    assert_exit(run_arguments(fixture, damages[i]), 0);
    CommandResult result = INSIDE(fixture, CLVERDICT, "report", "out");
    assert_exit(result, 0);
    assert_contains(result.errors, "the findings are read from their folders");
    assert_contains(fixture_read(fixture, "out/index.html"), "marks[2] is 21181015");
    finding_in(fixture, INSIDE(fixture, CLVERDICT, "merge", "--json", "-o", "merged", "out"));
    result = INSIDE(fixture, CLVERDICT, "merge", "--json", "-o", "out", "out");
    finding_in(fixture, result);
    assert_int_equal(number_in(result, "findings.0.hits"), 11);
  }
}

static void a_reader_leaves_format_1_as_it_is(void **state) {
  Fixture *fixture = *state;
  copy_released(fixture, "old");
  assert_exit(INSIDE(fixture, CLVERDICT, "report", "old"), 0);
  assert_exit(INSIDE(fixture, CLVERDICT, "merge", "-o", "new", "old", "--known", "old"), 0);
  const char *released = RELEASED "/campaign.sqlite";
  assert_exit(INSIDE(fixture, "cmp", "old/campaign.sqlite", released), 0);
}

static void a_damaged_finding_is_set_aside_and_found_again(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  fixture_write(fixture, "k.cl", kernel);
  const char *folder = finding_in(fixture, INSIDE(fixture, PLANTED(PLANT)));
  const char *record = path_join(&fixture->arena, folder, "finding.json");
  fixture_write(fixture, record, "{\"form");
  CommandResult result = INSIDE(fixture, PLANTED(PLANT));
  assert_contains(result.errors, "is damaged, and is set aside in out/damaged/");
  assert_string_equal(finding_in(fixture, result), folder);
  assert_int_equal(number_in(result, "cases.compared"), 2);
  assert_contains(fixture_read(fixture, record), "\"format\": 1");
}

static void every_command_goes_on_past_a_damaged_finding(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  const char *test = "out/corpus/barrier_branches/mark_followers-b59f115b/06b21e4389012f8d.json";
  const struct {
    const char *words[7];
    int status;
    const char *result;
  } commands[] = {
      {{"report", "out"}, 0, "index.html"},
      {{"merge", "-o", "new", "out"}, 1, ID},
      {{"merge", "-o", "out", "out"}, 1, ID},
      {{"replay", "out", "--icd", RUSTICL_ICD}, 2, "1 pass"},
      {{"reduce", "out", "--icd", RUSTICL_ICD}, 2, ID},
      {{"run", test, "-o", "out", "--icd", RUSTICL_ICD}, 0, "1 pass"},
      {{"conform", "--only=isnan", "-o", "out", "--icd", OCLGRIND_LIBRARY}, 1, "isnan"},
  };
  copy_released(fixture, "out");
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    fixture_write(fixture, "out/findings/a-bad-one/finding.json", "{");
    const char *const *words = commands[i].words;
    CommandResult result =
        INSIDE(fixture, CLVERDICT, words[0], words[1], words[2], words[3], words[4], words[5]);
    assert_exit(result, commands[i].status);
    assert_contains(result.errors, "a-bad-one");
    assert_contains(result.output, commands[i].result);
  }
}

static void merge_keeps_the_best_copy_of_a_finding(void **state) {
  Fixture *fixture = *state;
  copy_released(fixture, "damaged");
  copy_released(fixture, "plain");
  copy_released(fixture, "reduced");
  fixture_write(fixture, "damaged/findings/" ID "/finding.json", "");
  mark_reduced(fixture, "reduced/findings/" ID);
  CommandResult result = INSIDE(fixture, CLVERDICT, "merge", "-o", "all", "damaged");
  assert_exit(result, 1);
  assert_contains(result.errors, "all/damaged/" ID);
  finding_in(fixture, INSIDE(fixture, CLVERDICT, "merge", "--json", "-o", "all", "plain", "reduced",
                             "plain", "damaged"));
  assert_reduced(fixture, "all/findings/" ID);
}

static void merge_carries_the_conformance_table(void **state) {
  Fixture *fixture = *state;
  const char *const functions[] = {"sin", "cos"};
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    copy_released(fixture, functions[i]);
    fixture_write(fixture, path_join(&fixture->arena, functions[i], "conformance.json"),
                  arena_printf(&fixture->arena,
                               "{\"format\": 1, \"conformance\": [{\"function\": \"%s\"}]}",
                               functions[i]));
    assert_exit(INSIDE(fixture, CLVERDICT, "merge", "-o", "all", functions[i], functions[i]), 1);
  }
  assert_exit(INSIDE(fixture, CLVERDICT, "report", "all"), 0);
  assert_contains(fixture_read(fixture, "all/index.html"),
                  "\"conformance\":[{\"function\":\"sin\"},{\"function\":\"cos\"}]");
}

static void assert_counts_once(Fixture *fixture, const char *folder, const char *path) {
  CommandResult result =
      RUN(fixture, "env", "-C", fixture_path(fixture, folder), ON_RUSTICL(path, "out"));
  assert_int_equal(number_in(result, "cases.compared"), 2);
}

static void a_project_that_moves_counts_its_kernels_once(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "a/k.cl", kernel);
  assert_counts_once(fixture, "a", "k.cl");
  assert_exit(INSIDE(fixture, "cp", "-R", "a", "b"), 0);
  fixture_write(fixture, "b/k.cl", arena_printf(&fixture->arena, "// Edited.\n%s", kernel));
  assert_counts_once(fixture, "b", fixture_path(fixture, "b/k.cl"));
  // The source alone moves.
  assert_exit(INSIDE(fixture, "mv", "b/k.cl", "k.cl"), 0);
  assert_counts_once(fixture, "b", "../k.cl");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_file_size_limit_that_stops_clang_is_not_remembered),
      FIXTURE_TEST(a_worker_that_is_killed_is_not_remembered),
      FIXTURE_TEST(a_launch_that_is_killed_twice_is_not_remembered),
      FIXTURE_TEST(a_failure_whose_confirming_is_killed_is_found_by_the_next_run),
      FIXTURE_TEST(a_saved_search_of_another_format_gets_a_word),
      FIXTURE_TEST(a_finding_is_never_written_over),
      FIXTURE_TEST(findings_outlive_their_database),
      FIXTURE_TEST(a_reader_leaves_format_1_as_it_is),
      FIXTURE_TEST(a_damaged_finding_is_set_aside_and_found_again),
      FIXTURE_TEST(every_command_goes_on_past_a_damaged_finding),
      FIXTURE_TEST(merge_keeps_the_best_copy_of_a_finding),
      FIXTURE_TEST(merge_carries_the_conformance_table),
      FIXTURE_TEST(a_project_that_moves_counts_its_kernels_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
