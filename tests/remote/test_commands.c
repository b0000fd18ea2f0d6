// Commands with --worker, as a user gives them. Plain shell commands stand in for ssh.
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#define INSIDE(fixture, ...) RUN(fixture, "env", "-C", (fixture)->folder, __VA_ARGS__)
#define NAMED(name) "CLVERDICT_WORKER_NAME=" name " '" WORKER "'"

static void the_same_driver_on_two_machines_is_two_targets(void **state) {
  Fixture *fixture = *state;
  const char *noisy = "echo Welcome; printf 'no newline'; echo mail >&2; " NAMED("Board.example");
  CommandResult result = RUN(fixture, CLVERDICT, "devices", "--json", "--icd", POCL_ICD, "--worker",
                             "local", "--worker", noisy);
  assert_exit(result, 0);
  json_t *devices = command_json(result);
  assert_int_equal(json_array_size(summary_at(devices, "targets")), 2);
  assert_string_equal(
      summary_text(devices, "targets.1.id"),
      arena_printf(&fixture->arena, "%s@board", summary_text(devices, "targets.0.id")));
  assert_string_equal(summary_text(devices, "targets.1.extensions"),
                      summary_text(devices, "targets.0.extensions"));
  assert_string_equal(summary_text(devices, "targets.0.worker"), "");
  assert_string_equal(summary_text(devices, "targets.1.worker"), noisy);
  assert_contains(summary_text(devices, "targets.1.machine"), "Linux");
  json_decref(devices);
}

static void a_worker_that_cannot_serve_is_named_with_the_reason(void **state) {
  Fixture *fixture = *state;
  static const char *const workers[][2] = {
      {"echo 'clverdict-worker speaks protocol 99 (version 7.0)'; cat",
       "speaks protocol 99 (version 7.0), and this clverdict speaks 1-"},
      {"no-such-command", "not found"},
      {"OCL_ICD_VENDORS=. '" WORKER "'", "no OpenCL driver is installed there"}};
  for (size_t i = 0; i < COUNT_OF(workers); i++) {
    CommandResult result = INSIDE(fixture, CLVERDICT, "devices", "--worker", workers[i][0]);
    assert_exit(result, 3);
    assert_contains(result.errors, "--worker");
    assert_contains(result.errors, workers[i][1]);
  }
  // Another machine's driver does not make up for it.
  assert_exit(RUN(fixture, CLVERDICT, "devices", "--worker", "local", "--worker", "no-such-command",
                  "--icd", POCL_ICD, "--target", "pocl"),
              3);
  assert_exit(RUN(fixture, CLVERDICT, "devices", "--worker", " "), 2);
}

// Only the far driver is given PLANT. Its wrong text goes to standard output, beside the stream.
static void a_far_finding_says_where_it_ran_and_replay_runs_no_command_of_it(void **state) {
  Fixture *fixture = *state;
  const char *worker = "touch ran; POCL_EXTRA_BUILD_FLAGS=-DPLANT " NAMED("board");
  fixture_write(fixture, "k.cl",
                "kernel void k(global uint *io) {\n  uint shown = *io *= 3;\n#ifdef PLANT\n  "
                "shown++;\n#endif\n  printf(\"%u\\n\", shown);\n}\n");
  CommandResult result =
      INSIDE(fixture, CLVERDICT, "fuzz", "k.cl", "-o", "out", "--json", "--cases", "1", "--pin",
             "global=1", "--icd", POCL_ICD, "--worker", worker);
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  assert_contains(summary_text(summary, "findings.0.id"), "@board-wrong-result");
  const char *path =
      path_join(&fixture->arena, summary_text(summary, "findings.0.dir"), "finding.json");
  json_t *finding = json_loads(fixture_read(fixture, path), 0, NULL);
  assert_string_equal(summary_text(finding, "target.worker"), worker);
  assert_string_equal(summary_text(finding, "target.environment.0"),
                      "POCL_EXTRA_BUILD_FLAGS=-DPLANT");
  json_decref(finding);
  json_decref(summary);

  assert_int_equal(remove(fixture_path(fixture, "ran")), 0);
  result = INSIDE(fixture, "OCL_ICD_VENDORS=.", "XDG_STATE_HOME=/nonexistent", CLVERDICT, "replay",
                  "out");
  assert_exit(result, 3);
  assert_contains(result.output,
                  "if you trust the command that the finding names, add --worker 'touch ran;");
  assert_false(file_exists(fixture_path(fixture, "ran")));

  // The machine may have another name by now.
  result = INSIDE(fixture, CLVERDICT, "replay", "out", "--worker",
                  "OCL_ICD_VENDORS=" POCL_ICD " POCL_EXTRA_BUILD_FLAGS=-DPLANT " NAMED("other"));
  assert_exit(result, 1);
  assert_contains(result.output, "@other]: still fails");
}

static const char *known_state(Fixture *fixture, const char *out, const char *worker) {
  json_t *summary = command_json(INSIDE(fixture, CLVERDICT, "fuzz", "k.cl", "-o", out, "--json",
                                        "--cases", "1", "--pin", "global=1", "--known", "out",
                                        "--icd", POCL_ICD, "--worker", worker));
  const char *state = arena_printf(&fixture->arena, "%s", summary_text(summary, "bugs.0.state"));
  json_decref(summary);
  return state;
}

static void another_machine_is_never_taken_for_a_findings_own(void **state) {
  Fixture *fixture = *state;
  fixture_write(
      fixture, "k.cl",
      "kernel void k(global uint *io) {\n  *io *= 3;\n#ifdef PLANT\n  ++*io;\n#endif\n}\n");
  CommandResult result =
      INSIDE(fixture, CLVERDICT, "fuzz", "k.cl", "-o", "out", "--cases", "1", "--pin", "global=1",
             "--icd", POCL_ICD, "--worker", ("POCL_EXTRA_BUILD_FLAGS=-DPLANT " NAMED("board")));
  assert_exit(result, 1);
  assert_contains(result.output, "give its --worker again");
  assert_exit(INSIDE(fixture, CLVERDICT, "report", "out"), 0);
  assert_contains(fixture_read(fixture, "out/index.html"), "clverdict replay --worker COMMAND");
  assert_string_equal(known_state(fixture, "here", "local"), "known");
  assert_string_equal(known_state(fixture, "there", NAMED("board")), "fixed");
  assert_contains(INSIDE(fixture, CLVERDICT, "reduce", "out", "--icd", POCL_ICD).errors,
                  "@board, and is reduced on pocl");
  assert_contains(
      INSIDE(fixture, CLVERDICT, "devices", "--icd", "no.icd", "--worker", (NAMED("board"))).errors,
      "--icd no.icd, on board: ");
}

static void the_worker_builds_by_itself(void **state) {
  Fixture *fixture = *state;
  const char *source = SOURCE_FOLDER "/harness/worker";
  assert_exit(INSIDE(fixture, "cmake", "-S", source, "-B", "build", "-G", "Ninja",
                     "-DCMAKE_BUILD_TYPE=None"),
              0);
  assert_exit(INSIDE(fixture, "cmake", "--build", "build"), 0);
  assert_exit(INSIDE(fixture, "cmake", "--install", "build", "--prefix", "prefix"), 0);
  assert_exit(INSIDE(fixture, CLVERDICT, "devices", "--icd", POCL_ICD, "--worker",
                     "prefix/bin/clverdict-worker"),
              0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_same_driver_on_two_machines_is_two_targets),
      FIXTURE_TEST(a_worker_that_cannot_serve_is_named_with_the_reason),
      FIXTURE_TEST(a_far_finding_says_where_it_ran_and_replay_runs_no_command_of_it),
      FIXTURE_TEST(another_machine_is_never_taken_for_a_findings_own),
      FIXTURE_TEST(the_worker_builds_by_itself),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
