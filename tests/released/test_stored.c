// Each numbered folder here is a campaign as a release stored it, with the summary that it printed.
// They never change: a new format gets a migration and a new folder.
#include "fuzz/search/search.h"
#include "oracles/support/formats/source_file.h"
#include "tests/support/summary.h"

#include <sqlite3.h>

#define FORMAT_1 SOURCE_FOLDER "/tests/released/1"
#define FINDING "findings/pocl-3.1-wrong-result-3a24d9f1ff"

static const char campaign[] = FORMAT_1;

static const char *copy_campaign(Fixture *fixture) {
  const char *copy = fixture_path(fixture, "out");
  assert_exit(RUN(fixture, "cp", "-R", campaign, copy), 0);
  return copy;
}

// Later releases may add fields.
static void assert_holds(json_t *now, json_t *then) {
  const char *key;
  json_t *value;
  size_t i;
  assert_non_null(now);
  assert_int_equal(json_array_size(now), json_array_size(then));
  json_array_foreach(then, i, value) assert_holds(json_array_get(now, i), value);
  json_object_foreach(then, key, value) assert_holds(json_object_get(now, key), value);
  assert_true(json_is_array(then) || json_is_object(then) || json_equal(now, then));
}

static void a_campaign_keeps_its_totals_and_has_a_page(void **state) {
  Fixture *fixture = *state;
  const char *copy = copy_campaign(fixture);
  json_t *then = json_load_file(FORMAT_1 "/summary.json", 0, NULL);
  json_t *now = command_json(
      RUN(fixture, "env", "-C", fixture->folder, CLVERDICT, "merge", "--json", "-o", "out", copy));
  assert_non_null(then);
  json_object_del(then, "seconds");
  assert_holds(now, then);
  json_decref(now);
  json_decref(then);
  assert_exit(RUN(fixture, CLVERDICT, "report", copy), 0);
  assert_contains(fixture_read(fixture, "out/index.html"), "marks[2] is 21181015");
}

static void format_2_keeps_its_problems_and_skips(void **state) {
  Fixture *fixture = *state;
  const char *stored = SOURCE_FOLDER "/tests/released/2";
  json_t *then = json_load_file(SOURCE_FOLDER "/tests/released/2/summary.json", 0, NULL);
  json_t *now = command_json(RUN(fixture, "env", "-C", fixture->folder, CLVERDICT, "merge",
                                 "--json", "-o", "out", stored));
  assert_non_null(then);
  json_object_del(then, "seconds");
  assert_holds(now, then);
  json_decref(now);
  json_decref(then);
}

// The campaign that takes it in is migrated first.
static void format_3_keeps_its_routes_in_a_campaign_of_format_2(void **state) {
  Fixture *fixture = *state;
  const char *stored = SOURCE_FOLDER "/tests/released/3", *out = fixture_path(fixture, "out");
  assert_exit(RUN(fixture, "cp", "-R", (SOURCE_FOLDER "/tests/released/2"), out), 0);
  json_t *then = json_load_file(SOURCE_FOLDER "/tests/released/3/summary.json", 0, NULL);
  json_t *now = command_json(RUN(fixture, CLVERDICT, "merge", "--json", "-o", out, stored));
  assert_holds(summary_at(summary_find(now, "targets", "id", "rusticl-22.3"), "routes.events"),
               summary_at(then, "targets.0.routes.events"));
  assert_string_equal(summary_text(now, "bugs.0.key"), summary_text(then, "bugs.0.key"));
  json_decref(now);
  json_decref(then);
  CommandResult result = RUN(fixture, CLVERDICT, "replay", stored, "--icd", POCL_ICD);
  assert_contains(result.output, "0 still fail, 1 pass, 0 not run");
}

static void a_finding_replays(void **state) {
  Fixture *fixture = *state;
  CommandResult result = RUN(fixture, CLVERDICT, "replay", campaign, "--icd", RUSTICL_ICD);
  assert_exit(result, 0);
  assert_contains(result.output, "0 still fail, 1 pass, 0 not run");
}

static void a_saved_case_runs(void **state) {
  Fixture *fixture = *state;
  const char *path =
      FORMAT_1 "/corpus/barrier_branches/mark_followers-b59f115b/06b21e4389012f8d.json";
  assert_exit(RUN(fixture, CLVERDICT, "run", "--oracle-only", path), 0);
}

// They have side files, offsets and recordings. The driver of the second one was made to be wrong.
static void captured_launches_keep_their_verdicts(void **state) {
  CommandResult result = RUN(*state, "env", "-C", (SOURCE_FOLDER "/tests/released/2"), CLVERDICT,
                             "run", "--oracle-only", "captures");
  assert_exit(result, 1);
  assert_contains(result.output, "pass        captures/in_overlapping_views-1/case.json: "
                                 "in_overlapping_views [pocl-3.1, as recorded]\n"
                                 "    elements: 256 exact");
  assert_contains(result.output, "fail        captures/with_image-1/case.json");
}

static void a_search_goes_on_where_it_was(void **state) {
  Fixture *fixture = *state;
  Source source;
  assert_ok(fixture, source_load(FORMAT_1 "/" FINDING "/kernel.cl", NULL, &fixture->arena, &source,
                                 &fixture->error));
  Program *program = program_compile(&source, profile_reference(), "", &fixture->error);
  assert_ok(fixture, program);
  const Profile *profile = profile_reference();
  SearchOptions options = {
      .kernel = program->kernels, .source = &source, .profiles = &profile, .profile_count = 1};
  Search *search = search_create(&options, &fixture->error);
  assert_ok(fixture, search);

  sqlite3 *database;
  sqlite3_stmt *row = NULL;
  sqlite3_open_v2(FORMAT_1 "/campaign.sqlite", &database, SQLITE_OPEN_READONLY, NULL);
  sqlite3_prepare_v2(database, "SELECT state FROM searches", -1, &row, NULL);
  assert_int_equal(sqlite3_step(row), SQLITE_ROW);
  const void *saved = sqlite3_column_blob(row, 0);
  assert_ok(fixture,
            search_restore(search, saved, (size_t)sqlite3_column_bytes(row, 0), &fixture->error));
  SearchStatistics statistics = search_statistics(search);
  assert_int_equal(statistics.defined, 12);
  assert_int_equal(statistics.undefined, 5);
  assert_int_equal(statistics.branches_covered, 6);
  sqlite3_finalize(row);
  sqlite3_close(database);
  search_free(search);
  program_free(program);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_campaign_keeps_its_totals_and_has_a_page),
      FIXTURE_TEST(format_2_keeps_its_problems_and_skips),
      FIXTURE_TEST(format_3_keeps_its_routes_in_a_campaign_of_format_2),
      FIXTURE_TEST(a_finding_replays),
      FIXTURE_TEST(a_saved_case_runs),
      FIXTURE_TEST(captured_launches_keep_their_verdicts),
      FIXTURE_TEST(a_search_goes_on_where_it_was),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
