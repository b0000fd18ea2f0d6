// However a campaign ends, or fails to begin, the user learns why.
#include "oracles/support/base/file.h"
#include "tests/support/summary.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *write_kernel(Fixture *fixture) {
  return fixture_write(fixture, "k.cl",
                       "kernel void k(global uint *io) { io[get_global_id(0)] += 1; }\n");
}

// Ends an endless campaign after its first line of progress: by `signal`, or else by closing the
// pipe that takes those lines.
static void ends_with_a_summary(Fixture *fixture, int signal) {
  int errors[2], output = creat(fixture_path(fixture, "summary"), 0600);
  assert_int_equal(pipe(errors), 0);
  Command command = {.arguments = (const char *[]){CLVERDICT, "fuzz", write_kernel(fixture),
                                                   "--icd", RUSTICL_ICD, "--route", "plain", "-o",
                                                   fixture_path(fixture, "out"), NULL}};
  Process process;
  assert_ok(fixture,
            process_start(&command, (int[]){-1, output, errors[1]}, 3, &process, &fixture->error));
  close(errors[1]);
  close(output);
  char first;
  assert_int_equal(read(errors[0], &first, 1), 1);
  assert_int_equal(signal ? kill(process.id, signal) : close(errors[0]), 0);
  while (!process_has_ended(&process))
    usleep(10000);
  CommandResult result;
  process_finish(&process, &result);
  assert_int_equal(result.signal, 0);
  assert_contains(fixture_read(fixture, "summary"), "0 findings.");
}

static void a_hangup_ends_it_with_a_summary(void **state) {
  ends_with_a_summary(*state, SIGHUP);
}

static void a_closed_pipe_ends_it_with_a_summary(void **state) {
  ends_with_a_summary(*state, 0);
}

static void a_target_that_matches_nothing_says_which_drivers_did_not_load(void **state) {
  Fixture *fixture = *state;
  const char *icd = fixture_write(fixture, "broken.icd", "/no/such/libvendor.so\n");
  CommandResult result = RUN(fixture, CLVERDICT, "fuzz", write_kernel(fixture), "--icd", icd,
                             "--target", "vendor*", "-o", fixture_path(fixture, "out"));
  assert_exit(result, 3);
  assert_contains(result.errors, "broken.icd is left out");
  assert_contains(result.errors, "libvendor.so");
}

static void the_merge_job_of_slurm_is_no_array(void **state) {
  Fixture *fixture = *state;
  chmod(fixture_write(fixture, "sbatch", "#!/bin/sh\necho \"$* $SBATCH_ARRAY_INX\" >\"$0.last\"\n"),
        0700);
  const char *script = SOURCE_FOLDER "/harness/commands/slurm/clverdict-slurm";
  assert_exit(RUN(fixture, "env", "CLVERDICT=true", "SBATCH_ARRAY_INX=0-3%1",
                  arena_printf(&fixture->arena, "PATH=%s:/usr/bin:/bin", fixture->folder), script,
                  "4", fixture_path(fixture, "out"), "--array=0-3%2", "-a", "0-3%2", "-a0-3%2",
                  "--array", "0-3%2", "--account=ours", "--", "kernels"),
              0);
  const char *merge = fixture_read(fixture, "sbatch.last");
  assert_contains(merge, "merge.log --account=ours --dependency");
  assert_null(strstr(merge, "0-3%"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_hangup_ends_it_with_a_summary),
      FIXTURE_TEST(a_closed_pipe_ends_it_with_a_summary),
      FIXTURE_TEST(a_target_that_matches_nothing_says_which_drivers_did_not_load),
      FIXTURE_TEST(the_merge_job_of_slurm_is_no_array),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
