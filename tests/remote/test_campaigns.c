// Campaigns over connections that drop, and on machines that die. Commands run inside the fixture's
// folder, where each worker's command notes its process id.
#include "oracles/support/base/file.h"
#include "oracles/support/base/random.h"
#include "tests/support/summary.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <unistd.h>

#define INSIDE(fixture, ...) RUN(fixture, "env", "-C", (fixture)->folder, __VA_ARGS__)
#define FUZZ(out, worker)                                                                          \
  CLVERDICT, "fuzz", "k.cl", "-o", out, "--json", "-j1", "--pin", "local=2", "--icd", RUSTICL_ICD, \
      "--worker", worker
#define NOTED(command) ("echo $$ >>started; exec " command)

enum { TICK_MICROSECONDS = 10000, MOST_TICKS = 12000 };

static const char kernel[] =
    "kernel void k(global uint *io, uint n) { io[get_global_id(0)] ^= n; }\n";

static Process start(Fixture *fixture, const char *const *arguments) {
  int output = open(fixture_path(fixture, "summary"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  Process process;
  assert_ok(fixture,
            process_start(&(Command){arguments, .directory = fixture->folder},
                          (int[]){-1, output, STDERR_FILENO}, 3, &process, &fixture->error));
  close(output);
  return process;
}
#define START(fixture, ...) start(fixture, (const char *const[]){__VA_ARGS__, NULL})

static CommandResult finish(Fixture *fixture, Process *process) {
  for (int i = 0; i < MOST_TICKS && !process_has_ended(process); i++)
    usleep(TICK_MICROSECONDS);
  CommandResult result = {(char *)fixture_read(fixture, "summary"), .errors = ""};
  process_finish(process, &result);
  return result;
}

// The process id of command `number`, from 1, once it has started; 0 if the campaign ends first.
static pid_t await_command(Fixture *fixture, const Process *campaign, size_t number) {
  for (int i = 0; i < MOST_TICKS && !process_has_ended(campaign); i++, usleep(TICK_MICROSECONDS)) {
    char *at = (char *)fixture_read(fixture, "started");
    long id = 0;
    for (size_t k = 0; k < number; k++)
      id = strtol(at, &at, 10);
    if (id)
      return (pid_t)id;
  }
  return 0;
}

// Discovery takes the first two connections. Each of the next is killed at a random byte.
static void twenty_kills_of_the_transport_change_no_result(void **state) {
  enum { KILLS = 20, LONGEST_LIFE = 80000 };
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  const char *lives = "0\n0\n";
  Random random = {1};
  for (size_t i = 0; i < KILLS; i++)
    lives = arena_printf(&fixture->arena, "%s%d\n", lives,
                         1 + (int)random_below(&random, LONGEST_LIFE));
  fixture_write(fixture, "lives", lives);
  const char *worker =
      "life=$(head -n 1 lives); sed -i 1d lives; exec '" RELAY "' -b \"$life\" '" WORKER "'";
  CommandResult calm =
      INSIDE(fixture, FUZZ("calm", ("'" WORKER "'")), "--pin", "global=16", "--cases", "4000");
  CommandResult stormy =
      INSIDE(fixture, FUZZ("stormy", worker), "--pin", "global=16", "--cases", "4000");
  assert_exit(calm, 0);
  assert_exit(stormy, 0);
  assert_string_equal(fixture_read(fixture, "lives"), "");
  assert_string_equal(summary_totals(fixture, stormy), summary_totals(fixture, calm));
}

static void a_campaign_that_resumes_without_a_machine_keeps_its_results(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  assert_exit(INSIDE(fixture, FUZZ("out", ("'" WORKER "'")), "--cases", "9", "--route", "map"), 0);
  json_t *summary = command_json(INSIDE(fixture, FUZZ("out", "local"), "--cases", "9"));
  assert_int_equal(json_array_size(summary_at(summary, "targets")), 2);
  assert_int_equal(summary_number(summary, "targets.1.compared"), 9);
  assert_int_equal(summary_number(summary, "targets.1.routes.map"), 9);
  json_decref(summary);
}

// Only the third connection, which is the campaign's first, has a line printed into a reply.
static void a_print_inside_a_reply_changes_no_result(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  const char *worker = "echo >>started; [ $(wc -l <started) = 3 ] && noise='-n 2000'; '" RELAY
                       "' $noise '" WORKER "'";
  CommandResult result = INSIDE(fixture, FUZZ("out", worker), "--cases", "500");
  assert_exit(result, 0);
  json_t *summary = command_json(result);
  assert_int_equal(summary_number(summary, "targets.0.compared"), 500);
  json_decref(summary);
  assert_string_equal(fixture_read(fixture, "started"), "\n\n\n\n");
}

// 0x21454944 lies in memory as "DIE!".
static void a_case_that_kills_the_machine_is_kept_and_is_no_finding(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  CommandResult result = INSIDE(fixture, FUZZ("out", "'" RELAY "' -k 'DIE!' '" WORKER "'"),
                                "--cases", "3", "--pin", "n=0x21454944");
  assert_exit(result, 3);
  assert_contains(result.errors, "died twice on it; the case is kept in out/fatal/");
  json_t *summary = command_json(result);
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 0);
  json_decref(summary);
  Strings kept;
  assert_ok(fixture, folder_list(fixture_path(fixture, "out/fatal"), &fixture->arena, &kept,
                                 &fixture->error));
  assert_int_equal(kept.count, 2);
  const char *path = arena_printf(&fixture->arena, "out/fatal/%s/case.json", kept.items[0]);
  assert_exit(INSIDE(fixture, CLVERDICT, "run", path, "--oracle-only"), 0);
}

// The machine answers discovery, and never again. Its driver must also be asked for a macro.
static void other_targets_go_on_while_a_machine_is_out_of_reach(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  fixture_write(fixture, "macro.cl",
                "#ifndef __unheard_of__\nkernel void m(global uint *io) { io[get_global_id(0)]++; "
                "}\n#endif\n");
  fixture_write(fixture, "started", "");
  const char *worker =
      "echo $$ >>started; [ $(wc -l <started) -le 2 ] || { echo no route >&2; exit 255; }; '" WORKER
      "'";
  Process campaign = START(fixture, FUZZ("out", worker), "macro.cl", "--worker", "local", "--pin",
                           "global=2", "--route", "plain");
  Strings searched = {0};
  for (int i = 0; i < MOST_TICKS && searched.count < 2; i++, usleep(TICK_MICROSECONDS))
    folder_list(fixture_path(fixture, "out/corpus"), &fixture->arena, &searched, &fixture->error);
  assert_int_not_equal(await_command(fixture, &campaign, 2 + 7), 0); // The pauses add up to 6 s.
  kill(campaign.id, SIGINT);
  json_t *summary = command_json(finish(fixture, &campaign));
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 0);
  assert_string_equal(summary_text(summary_find(summary, "kernels", "name", "m"), "status"),
                      "checked");
  assert_int_not_equal(summary_number(summary, "targets.0.compared"), 0);
  assert_int_equal(summary_number(summary, "targets.1.compared"), 0);
  assert_contains(summary_text(summary, "targets.1.error"),
                  "out of reach: it ended with exit status 255 before a worker answered: no route");
  json_decref(summary);
}

// The machine answers discovery and the campaign's own connection, but none that would confirm.
static void a_failure_that_an_outage_leaves_unconfirmed_is_kept(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl",
                "kernel void k(global uint *io) {\n  io[get_global_id(0)] *= 3;\n#ifdef PLANT\n  "
                "io[get_global_id(0)]++;\n#endif\n}\n");
  fixture_write(fixture, "started", "");
  const char *worker = "echo $$ >>started; [ $(wc -l <started) -le 3 ] || exit 255; "
                       "POCL_EXTRA_BUILD_FLAGS=-DPLANT '" WORKER "'";
  Process campaign =
      START(fixture, CLVERDICT, "fuzz", "k.cl", "-o", "out", "--json", "-j1", "--pin", "global=1",
            "--route", "plain", "--icd", POCL_ICD, "--worker", worker);
  assert_int_not_equal(await_command(fixture, &campaign, 3 + 7), 0); // The pauses add up to 6 s.
  kill(campaign.id, SIGINT);
  json_t *summary = command_json(finish(fixture, &campaign));
  assert_int_equal(json_array_size(summary_at(summary, "findings")), 0);
  assert_int_equal(summary_number(summary, "targets.0.unconfirmed"), 0);
  json_decref(summary);
  Strings kept;
  assert_ok(fixture, folder_list(fixture_path(fixture, "out/fatal"), &fixture->arena, &kept,
                                 &fixture->error));
  const char *path = arena_printf(&fixture->arena, "out/fatal/%s/case.json", kept.items[0]);
  assert_exit(
      INSIDE(fixture, "POCL_EXTRA_BUILD_FLAGS=-DPLANT", CLVERDICT, "run", path, "--icd", POCL_ICD),
      1);
}

// The first child of the process, once it has one.
static pid_t await_child(Fixture *fixture, pid_t parent) {
  const char *command = arena_printf(&fixture->arena, "cat /proc/%d/task/*/children", parent);
  for (int i = 0; i < MOST_TICKS; i++, usleep(TICK_MICROSECONDS)) {
    long child = strtol(RUN(fixture, "sh", "-c", command).output, NULL, 10);
    if (child)
      return (pid_t)child;
  }
  fail_with("process %d has no child", parent);
}

// `setsid` puts the worker beyond the campaign's own signals, as another machine would. Its driver
// is stopped, and so will never end by itself.
static void no_far_process_or_cache_outlives_a_campaign_that_is_killed(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "k.cl", kernel);
  fixture_write(fixture, "started", "");
  assert_ok(fixture, folder_make(fixture_path(fixture, "far"), &fixture->error));
  Process campaign = START(fixture, FUZZ("out", NOTED("env TMPDIR=far setsid -fw '" WORKER "'")),
                           "--route", "plain");
  pid_t worker = await_child(fixture, await_command(fixture, &campaign, 3)),
        driver = await_child(fixture, worker);
  struct pollfd ends[] = {{pidfd_open(worker, 0), POLLIN, 0}, {pidfd_open(driver, 0), POLLIN, 0}};
  kill(driver, SIGSTOP);
  process_finish(&campaign, NULL);
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    assert_int_equal(poll(&ends[i], 1, 60000), 1);
    close(ends[i].fd);
  }
  Strings left = {.count = 1};
  for (int i = 0; i < MOST_TICKS && left.count; i++, usleep(TICK_MICROSECONDS))
    assert_ok(fixture,
              folder_list(fixture_path(fixture, "far"), &fixture->arena, &left, &fixture->error));
  assert_int_equal(left.count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(twenty_kills_of_the_transport_change_no_result),
      FIXTURE_TEST(a_campaign_that_resumes_without_a_machine_keeps_its_results),
      FIXTURE_TEST(a_print_inside_a_reply_changes_no_result),
      FIXTURE_TEST(a_case_that_kills_the_machine_is_kept_and_is_no_finding),
      FIXTURE_TEST(other_targets_go_on_while_a_machine_is_out_of_reach),
      FIXTURE_TEST(a_failure_that_an_outage_leaves_unconfirmed_is_kept),
      FIXTURE_TEST(no_far_process_or_cache_outlives_a_campaign_that_is_killed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
