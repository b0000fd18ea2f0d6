// clverdict afl, with the real afl-fuzz and the real PoCL.
#include "harness/commands/afl/server.h"
#include "tests/support/summary.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HIDDEN (SOURCE_FOLDER "/tests/campaign/hidden.cl")
#define PLANT "POCL_EXTRA_BUILD_FLAGS=-DPLANT"
#define AFL(fixture, variable, ...)                                                                \
  RUN(fixture, "env", variable, CLVERDICT, "afl", "--json", "--icd", POCL_ICD, "-o",               \
      fixture_path(fixture, "out"), __VA_ARGS__)

static void skip_without_afl(Fixture *fixture) {
  skip_without_program(fixture, "afl-fuzz");
#ifdef __SANITIZE_ADDRESS__
  skip_with("afl-fuzz cannot load a mutator that is built with AddressSanitizer");
#endif
}

static const char *first_file(Fixture *fixture, const char *pattern) {
  glob_t found;
  assert_int_equal(glob(fixture_path(fixture, pattern), 0, NULL, &found), 0);
  const char *path = arena_printf(&fixture->arena, "%s", found.gl_pathv[0]);
  globfree(&found);
  return path;
}

static CommandResult serve_once(Fixture *fixture, const char *input, const char *out) {
  const char *job =
      arena_printf(&fixture->arena, "CLVERDICT_AFL_JOB=%s", fixture_path(fixture, "out/afl/job"));
  return RUN(fixture, "sh", "-c", "exec \"$@\" < \"$0\"", input, "env", PLANT, job, CLVERDICT,
             "afl", "--serve", "--json", "--icd", POCL_ICD, HIDDEN, "-o",
             fixture_path(fixture, out));
}

static void a_fault_is_a_crash_to_afl_and_a_finding_to_the_user(void **state) {
  Fixture *fixture = *state;
  skip_without_afl(fixture);
  CommandResult result = AFL(fixture, PLANT, HIDDEN, "--kernel", "magic_word", "--cases", "3000");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_string_equal(summary_text(summary, "findings.0.kind"), "wrong-result");
  assert_true(summary_number(summary, "cases.compared") >= 3000);
  json_decref(summary);
  assert_contains(fixture_read(fixture, "out/afl/instances/0/fuzzer_stats"), "persistent");
  first_file(fixture, "out/afl/instances/0/queue/*op:libclverdict-afl*");
  assert_exit(serve_once(fixture, first_file(fixture, "out/afl/instances/0/crashes/id*"), "again"),
              1);
}

static void instances_are_merged_and_a_sound_driver_gives_no_crash(void **state) {
  Fixture *fixture = *state;
  skip_without_afl(fixture);
  CommandResult result =
      AFL(fixture, "SOUND=1", HIDDEN, "--kernel", "magic_*", "--cases", "300", "-j", "2");
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  for (size_t i = 0; i < 2; i++)
    assert_true(summary_number(json_array_get(summary_at(summary, "kernels"), i), "compared") >=
                600);
  json_decref(summary);
  assert_contains(fixture_read(fixture, "out/afl/instances/1/fuzzer_stats"),
                  "saved_crashes     : 0\n");
}

// The stand-in fails as afl-fuzz does when it is stopped before its target has greeted it.
static void a_stop_while_afl_starts_is_no_failure(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "afl-fuzz",
                "#!/bin/sh\ntrap 'exit 1' TERM\nkill -INT $PPID\nwhile sleep 0.1; do :; done\n");
  assert_exit(RUN(fixture, "chmod", "+x", fixture_path(fixture, "afl-fuzz")), 0);
  const char *path = arena_printf(&fixture->arena, "PATH=%s:%s", fixture->folder, getenv("PATH"));
  CommandResult result = AFL(fixture, path, HIDDEN, "--kernel", "magic_word");
  assert_contains(result.errors, "Starting afl-fuzz");
  assert_null(strstr(result.errors, "afl-fuzz failed"));
}

static void a_map_size_that_is_no_plain_number_is_refused(void **state) {
  Fixture *fixture = *state;
  CommandResult result =
      AFL(fixture, "CLVERDICT_AFL_MAP_SIZE=2M", HIDDEN, "--kernel", "magic_word", "--cases", "1");
  assert_exit(result, 2);
  assert_contains(result.errors, "CLVERDICT_AFL_MAP_SIZE must be a plain number");
}

static void prepared_inputs_run_by_hand_and_others_are_refused(void **state) {
  Fixture *fixture = *state;
  assert_exit(AFL(fixture, PLANT, HIDDEN, "--kernel", "magic_long", "--prepare"), 0);
  assert_contains(fixture_read(fixture, "out/afl/dictionary"),
                  "\\xef\\xcd\\xab\\x89\\x67\\x45\\x23\\x01");
  CommandResult result = serve_once(fixture, first_file(fixture, "out/afl/inputs/*-0"), "one");
  assert_exit(result, 0);
  assert_contains(result.output, "\"compared\": 1,");
  result = serve_once(fixture, HIDDEN, "two");
  assert_exit(result, 2);
  assert_contains(result.errors, "no input for a kernel of this job");
  fixture_write(fixture, "out/afl/job", "something else, and long enough to have a size");
  result = serve_once(fixture, HIDDEN, "three");
  assert_exit(result, 2);
  assert_contains(result.errors, "was not written by this version");
}

static void no_status_can_be_taken_for_a_process_id(void **state) {
  enum { STATUS_DESCRIPTOR = 199, PID_MAX_LIMIT = 1 << 22 };
  (void)state;
  int ends[2], statuses[2] = {0};
  assert_int_equal(pipe(ends), 0);
  assert_int_equal(dup2(ends[1], STATUS_DESCRIPTOR), STATUS_DESCRIPTOR);
  afl_server_answer(false);
  afl_server_answer(true);
  assert_int_equal(read(ends[0], statuses, sizeof statuses), sizeof statuses);
  assert_true(WIFSTOPPED(statuses[0]) && !WIFSIGNALED(statuses[0]));
  assert_true(WIFSIGNALED(statuses[1]) && WTERMSIG(statuses[1]) == SIGABRT);
  assert_true(statuses[0] > PID_MAX_LIMIT && statuses[1] > PID_MAX_LIMIT);
  close(STATUS_DESCRIPTOR);
  close(ends[0]);
  close(ends[1]);
}

static void an_edge_anywhere_in_the_map_shows_an_instrumented_driver(void **state) {
  (void)state;
  uint8_t map[64] = {0};
  for (size_t edge = 0; edge < sizeof map; map[edge++] = 0) {
    AflServer server = {map, .map_size = sizeof map};
    afl_server_look_for_driver(&server);
    assert_false(server.is_shared);
    map[edge] = 1;
    afl_server_look_for_driver(&server);
    assert_true(server.is_shared);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_fault_is_a_crash_to_afl_and_a_finding_to_the_user),
      FIXTURE_TEST(instances_are_merged_and_a_sound_driver_gives_no_crash),
      FIXTURE_TEST(a_stop_while_afl_starts_is_no_failure),
      FIXTURE_TEST(a_map_size_that_is_no_plain_number_is_refused),
      FIXTURE_TEST(prepared_inputs_run_by_hand_and_others_are_refused),
      cmocka_unit_test(an_edge_anywhere_in_the_map_shows_an_instrumented_driver),
      cmocka_unit_test(no_status_can_be_taken_for_a_process_id),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
