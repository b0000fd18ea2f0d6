// A campaign that is killed, stopped, starved of disk or cut into shards ends as an undisturbed
// one. rusticl is the driver, as it starts and builds fastest; and it has a bug with structs to
// find.
#include "harness/store/store.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/random.h"
#include "tests/support/summary.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define FUZZ_WORDS(fixture, out)                                                                   \
  CLVERDICT, "fuzz", fixture_path(fixture, "kernels"), "--icd", RUSTICL_ICD, "--json", "-o",       \
      fixture_path(fixture, out)
#define CASES "300"

static void write_kernels(Fixture *fixture) {
  fixture_write(
      fixture, "kernels/pair.cl",
      "kernel void twice(global uint *out, global const uint *in, uint n) {\n"
      "  size_t i = get_global_id(0);\n"
      "  if (i < n) out[i] = in[i] * 2;\n}\n"
      "typedef struct { int key; char tag; } Record;\n"
      "kernel void padded(global int *out, Record r) { out[get_global_id(0)] = r.key; }\n");
  fixture_write(fixture, "kernels/float.cl",
                "kernel void root(global float *x) {\n"
                "  x[get_global_id(0)] = sqrt(x[get_global_id(0)]);\n}\n");
}

static Process start(Fixture *fixture, int errors, const char *const *arguments) {
  Process process;
  assert_ok(fixture, process_start(&(Command){.arguments = arguments}, (int[]){-1, -1, errors}, 3,
                                   &process, &fixture->error));
  return process;
}

static int await_end(Process *process) {
  while (!process_has_ended(process))
    usleep(1000);
  CommandResult result;
  process_finish(process, &result);
  return result.exit_status;
}

// One of the process's children that serves cases, or 0.
static pid_t find_worker(Fixture *fixture, pid_t parent) {
  glob_t lists = {0};
  glob(arena_printf(&fixture->arena, "/proc/%d/task/*/children", parent), 0, NULL, &lists);
  pid_t worker = 0;
  for (size_t i = 0; i < lists.gl_pathc && !worker; i++) {
    const char *list = file_read(lists.gl_pathv[i], 4096, &fixture->arena, NULL, &fixture->error);
    pid_t child = list ? (pid_t)strtol(list, NULL, 10) : 0;
    const char *words = file_read(arena_printf(&fixture->arena, "/proc/%d/cmdline", child), 4096,
                                  &fixture->arena, NULL, &fixture->error);
    if (words && *words && !strcmp(words + strlen(words) + 1, "serve"))
      worker = child;
  }
  globfree(&lists);
  return worker;
}

static pid_t await_worker(Fixture *fixture, const Process *process) {
  pid_t worker;
  while (!(worker = find_worker(fixture, process->id))) {
    assert_false(process_has_ended(process));
    usleep(5000);
  }
  return worker;
}

// A limit on the size of files, set once it is at work, fails its writes as a full disk would.
static void run_out_of_room(Fixture *fixture) {
  int errors[2];
  assert_int_equal(pipe(errors), 0);
  Process process = start(fixture, errors[1],
                          (const char *[]){FUZZ_WORDS(fixture, "out"), "--cases", CASES, NULL});
  close(errors[1]);
  await_worker(fixture, &process);
  assert_int_equal(prlimit(process.id, RLIMIT_FSIZE, &(struct rlimit){1, 1}, NULL), 0);
  const char *said = file_read(arena_printf(&fixture->arena, "/dev/fd/%d", errors[0]), 1 << 20,
                               &fixture->arena, NULL, &fixture->error);
  close(errors[0]);
  assert_contains(said, "File too large");
  assert_int_equal(await_end(&process), 2);
}

static const char *undisturbed(Fixture *fixture, double *seconds) {
  double before = process_clock();
  CommandResult result = RUN(fixture, FUZZ_WORDS(fixture, "whole"), "--cases", CASES);
  *seconds = process_clock() - before;
  json_t *summary = command_json(result);
  assert_int_equal(summary_number(summary, "cases.compared"), 3 * strtol(CASES, NULL, 10));
  json_decref(summary);
  return summary_totals(fixture, result);
}

static void ends_the_same_after_kills_and_a_full_disk(void **state) {
  Fixture *fixture = *state;
  write_kernels(fixture);
  double seconds;
  const char *expected = undisturbed(fixture, &seconds);

  run_out_of_room(fixture);
  Random random = {1};
  for (int i = 0; i < 20; i++) {
    Process process =
        start(fixture, -1, (const char *[]){FUZZ_WORDS(fixture, "out"), "--cases", CASES, NULL});
    usleep((useconds_t)(seconds * 5e5 * random_fraction(&random)));
    kill(process.id, i % 4 ? SIGKILL : SIGTERM);
    await_end(&process);
  }
  assert_string_equal(
      summary_totals(fixture, RUN(fixture, FUZZ_WORDS(fixture, "out"), "--cases", CASES)),
      expected);
}

static uint64_t cases_saved(Fixture *fixture) {
  Store *store = store_open_to_read(fixture_path(fixture, "out"), &fixture->error);
  if (!store)
    return 0;
  uint64_t count = store_totals(store).compared;
  store_close(store);
  return count;
}

// The search runs thousands of cases ahead of Oclgrind. If the first save waited for them all,
// a job that is often pre-empted would never get on.
static void a_slow_target_has_its_first_cases_saved(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  const char *path = fixture_write(
      fixture, "k.cl", "kernel void k(global uint *io) { io[get_global_id(0)] += 1; }\n");
  Process process = start(fixture, -1,
                          (const char *[]){CLVERDICT, "fuzz", path, "--icd", OCLGRIND_LIBRARY,
                                           "--pin", "global=256", "--cases", "100000", "-o",
                                           fixture_path(fixture, "out"), NULL});
  uint64_t saved;
  while (!(saved = cases_saved(fixture)) && !process_has_ended(&process))
    usleep(50000);
  process_finish(&process, NULL);
  assert_in_range(saved, 1, 3000);
}

static void shards_add_up_to_the_whole_however_often_they_are_merged(void **state) {
  Fixture *fixture = *state;
  write_kernels(fixture);
  RUN(fixture, FUZZ_WORDS(fixture, "whole"), "--cases", "20");
  // More cases in the same OUT go on from where it was.
  const char *expected =
      summary_totals(fixture, RUN(fixture, FUZZ_WORDS(fixture, "whole"), "--cases", "40"));
  RUN(fixture, FUZZ_WORDS(fixture, "a"), "--cases", "40", "--shard", "0/2");
  RUN(fixture, FUZZ_WORDS(fixture, "b"), "--cases", "40", "--shard", "1/2");
  const char *out = fixture_path(fixture, "merged"), *a = fixture_path(fixture, "a");
  assert_contains(RUN(fixture, CLVERDICT, "merge", "-o", out, a).errors, "lacks shard 1/2");
  CommandResult merged =
      RUN(fixture, CLVERDICT, "merge", "--json", "-o", out, a, fixture_path(fixture, "b"));
  assert_string_equal(summary_totals(fixture, merged), expected);
  merged = RUN(fixture, CLVERDICT, "merge", "--json", "-o", out, a, a, out);
  assert_string_equal(summary_totals(fixture, merged), expected);
  merged = RUN(fixture, FUZZ_WORDS(fixture, "merged"), "--cases", "40");
  assert_string_equal(summary_totals(fixture, merged), expected);

  json_t *summary = command_json(merged), *finding;
  size_t i;
  json_array_foreach(summary_at(summary, "findings"), i, finding) {
    assert_true(file_exists(path_join(&fixture->arena, summary_text(finding, "dir"), "repro.c")));
  }
  json_decref(summary);
  assert_exit(
      RUN(fixture, CLVERDICT, "merge", "-o", out, a, "--known", fixture_path(fixture, "whole")), 0);
}

static bool is_alive(Fixture *fixture, pid_t id) {
  const char *status = file_read(arena_printf(&fixture->arena, "/proc/%d/stat", id), 4096,
                                 &fixture->arena, NULL, &fixture->error);
  return status && !strstr(status, ") Z ");
}

static void refuses_a_second_writer_and_leaves_no_worker_when_killed(void **state) {
  Fixture *fixture = *state;
  write_kernels(fixture);
  Process process =
      start(fixture, -1, (const char *[]){FUZZ_WORDS(fixture, "out"), "--kernel", "twice", NULL});
  await_worker(fixture, &process);
  CommandResult second = RUN(fixture, FUZZ_WORDS(fixture, "out"), "--cases", "1");
  assert_exit(second, 2);
  assert_contains(second.errors, "in use by another clverdict");
  assert_exit(RUN(fixture, CLVERDICT, "report", fixture_path(fixture, "out")), 0);

  // A stopped worker cannot notice that its socket has closed. A campaign replaces its workers now
  // and then, so the one that was found may have ended.
  pid_t worker;
  do
    kill(worker = await_worker(fixture, &process), SIGSTOP);
  while (!is_alive(fixture, worker));
  kill(process.id, SIGKILL);
  for (int i = 0; i < 3000 && is_alive(fixture, worker); i++)
    usleep(10000);
  assert_false(is_alive(fixture, worker));
  process_finish(&process, NULL);
}

static void a_reader_only_puts_off_a_commit(void **state) {
  Fixture *fixture = *state;
  Store *writer = store_open(fixture->folder, NULL, &fixture->error);
  Store *reader = store_open_to_read(fixture->folder, &fixture->error);
  assert_ok(fixture, writer && reader);
  assert_null(store_missing_shards(reader, &fixture->arena));
  store_note_shard(writer, 0, 2);
  assert_ok(fixture, store_commit_if_free(writer, &fixture->error));
  assert_null(store_missing_shards(reader, &fixture->arena));

  assert_ok(fixture, store_commit(reader, &fixture->error));
  assert_ok(fixture, store_commit_if_free(writer, &fixture->error));
  assert_string_equal(store_missing_shards(reader, &fixture->arena), "1/2");
  store_close(reader);
  store_close(writer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(ends_the_same_after_kills_and_a_full_disk),
      FIXTURE_TEST(a_slow_target_has_its_first_cases_saved),
      FIXTURE_TEST(shards_add_up_to_the_whole_however_often_they_are_merged),
      FIXTURE_TEST(refuses_a_second_writer_and_leaves_no_worker_when_killed),
      FIXTURE_TEST(a_reader_only_puts_off_a_commit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
