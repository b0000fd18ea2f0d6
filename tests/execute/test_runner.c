// The runner against real drivers, with cases and expectations that are written out here, so that
// these tests do not depend on the oracle.
#include "harness/execute/opencl/session.h"
#include "harness/judge/judge.h"
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#include <CL/cl.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ITEMS = 8, CASES = 12 };

// One program for all, since a build is what takes the time. `mode` picks the misbehaviour.
static const char text[] =
    "kernel void add(global int *out, global const int *in, int mode) {\n"
    "  int i = get_global_id(0);\n"
    "  if (mode == 2) out[i + 8] = in[i + 8];\n"
    "  if (mode == 3) *(global volatile int *)(size_t)mode = 0;\n"
    "  while (mode == 4) ((global volatile int *)out)[0]++;\n"
    "  if (mode == 1 && i == 3) return;\n"
    "  out[i] = (in ? in[i] : 0) + 1;\n"
    "}\n"
    "kernel void copy(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  write_imagei(out, at, read_imagei(in, sampler, at + (int2)(1, 0)));\n"
    "}\n";
static const Source source = {"test.cl", text, .size = sizeof text - 1};
static const Parameter parameters[] = {{.name = "out", .kind = ARGUMENT_GLOBAL},
                                       {.name = "in", .kind = ARGUMENT_GLOBAL},
                                       {.name = "mode", .kind = ARGUMENT_VALUE}};
static const Signature signature = {.name = "add", .parameters = parameters, .parameter_count = 3};
static const Workload workload = {&source, "", .signature = &signature};

static Runner *start_on(Fixture *fixture, const char *worker, const char *icd,
                        const RunnerOptions *options) {
  Targets targets;
  TargetOptions wanted = {.icds = {&icd, 1, 1}, .workers = {&worker, 1, 1}};
  assert_ok(fixture, targets_discover(&wanted, &fixture->arena, &targets, &fixture->error));
  assert_int_equal(targets.count, 1);
  return runner_create(&targets.items[0], options);
}

static Runner *start(Fixture *fixture, const char *icd, const RunnerOptions *options) {
  return start_on(fixture, LOCAL_WORKER, icd, options);
}

static Session *session_of(Runner *runner) {
  return (Session *)runner;
}

static Expectation *expect(Arena *arena, const int *values, size_t size) {
  Output output = {.size = size,
                   .type = type_of_scalar(SCALAR_INT),
                   .written = true,
                   .low = arena_copy(arena, values, size)};
  Expectation expectation = {.outputs = arena_copy(arena, &output, sizeof output),
                             .output_count = 1};
  return arena_copy(arena, &expectation, sizeof expectation);
}

static Launch add_case(Arena *arena, int first, int mode) {
  int in[ITEMS], out[ITEMS];
  for (int i = 0; i < ITEMS; i++)
    out[i] = (in[i] = first + i) + 1;
  Argument arguments[] = {
      {ARGUMENT_GLOBAL, .bytes = arena_alloc(arena, sizeof out), .size = sizeof out},
      {ARGUMENT_GLOBAL, .bytes = (uint8_t *)in, .size = sizeof in},
      {ARGUMENT_VALUE, .bytes = (uint8_t *)&mode, .size = sizeof mode}};
  Case input = {"add", {1, {ITEMS, 1, 1}, {ITEMS, 1, 1}, {0}}, arguments, 3};
  return (Launch){case_copy(&input, arena), .expectation = expect(arena, out, sizeof out)};
}

// Runs a batch in which only case 7 misbehaves, and gives its observation.
static Observation run_with_culprit(Fixture *fixture, Runner *runner, int mode) {
  Launch launches[CASES];
  Observation observations[CASES];
  for (int i = 0; i < CASES; i++)
    launches[i] = add_case(&fixture->arena, 100 * i, i == 7 ? mode : 0);
  judge_launch(runner, &workload, launches, CASES, (RunMode){0}, &fixture->arena, observations);
  for (int i = 0; i < CASES; i++)
    if (i != 7 && observations[i].result != OBSERVED_PASS)
      fail_with("case %d: %s", i, observations[i].summary);
  assert_int_equal(observations[7].result, mode ? OBSERVED_FAILURE : OBSERVED_PASS);
  return observations[7];
}

static void check_results_and_guards(Fixture *fixture, Runner *runner) {
  run_with_culprit(fixture, runner, 0);
  Observation missing = run_with_culprit(fixture, runner, 1);
  assert_int_equal(missing.kind, FAILURE_WRONG_RESULT);
  assert_int_equal(missing.mismatch_count, 1);
  assert_int_equal(missing.mismatches[0].offset, 3 * sizeof(int));
  // It copies one guard zone to another.
  Observation stray = run_with_culprit(fixture, runner, 2);
  assert_int_equal(stray.kind, FAILURE_STRAY_WRITE);
  assert_int_equal(stray.actuals[stray.argument].stray_offset, ITEMS * sizeof(int));
}

static void check_aliased_and_null_buffers(Fixture *fixture, Runner *runner) {
  static const int ones[ITEMS] = {1, 1, 1, 1, 1, 1, 1, 1};
  Launch launches[2];
  for (size_t i = 0; i < 2; i++) {
    launches[i] = add_case(&fixture->arena, 5, 0);
    launches[i].input->arguments[1] = (Argument){ARGUMENT_GLOBAL, .is_alias = i == 0};
    launches[i].expectation = expect(&fixture->arena, ones, sizeof ones);
  }
  for (int plain = 0; plain < 2; plain++) {
    Observation observations[2];
    judge_launch(runner, &workload, launches, 2, (RunMode){.plain = plain}, &fixture->arena,
                 observations);
    assert_int_equal(observations[0].result, OBSERVED_PASS);
    assert_int_equal(observations[1].result, OBSERVED_PASS);
  }
}

static void check_images(Fixture *fixture, Runner *runner) {
  static const Parameter images[] = {{"out", ARGUMENT_IMAGE, .image_writable = true},
                                     {"in", ARGUMENT_IMAGE, .image_readable = true},
                                     {"sampler", .kind = ARGUMENT_SAMPLER}};
  int in[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, out[16] = {0};
  const int shifted[16] = {5, 6, 7, 8, 5, 6, 7, 8, 13, 14, 15, 16, 13, 14, 15, 16};
  ImageShape shape = {IMAGE_2D, {CL_RGBA, CL_SIGNED_INT32}, 2, 2, 1, 1};
  Argument arguments[] = {
      {ARGUMENT_IMAGE, .bytes = (uint8_t *)out, .size = sizeof out, .image = shape},
      {ARGUMENT_IMAGE, .bytes = (uint8_t *)in, .size = sizeof in, .image = shape},
      {ARGUMENT_SAMPLER, .sampler = SAMPLER_CLAMP_TO_EDGE | SAMPLER_NEAREST}};
  Case input = {"copy", {2, {2, 2, 1}, {0}, {0}}, arguments, 3};
  Signature copy = {.name = "copy", .parameters = images, .parameter_count = 3};
  Observation observation;
  judge_launch(runner, &(Workload){&source, "", .signature = &copy}, &(Launch){.input = &input}, 1,
               (RunMode){.keep_bytes = true}, &fixture->arena, &observation);
  assert_string_equal(observation.summary, "");
  assert_memory_equal(observation.actuals[0].bytes, shifted, sizeof shifted);
}

static void runs_every_kind_of_argument_on_each_driver(void **state) {
  const char *const icds[] = {POCL_ICD, RUSTICL_ICD};
  for (size_t i = 0; i < COUNT_OF(icds); i++) {
    Runner *runner = start(*state, icds[i], NULL);
    check_results_and_guards(*state, runner);
    check_aliased_and_null_buffers(*state, runner);
    check_images(*state, runner);
    runner_free(runner);
  }
}

static void finds_the_case_that_crashed_or_hung_and_runs_the_rest(void **state) {
  Runner *runner = start(*state, POCL_ICD, &(RunnerOptions){.patience = 0.08});
  Observation crash = run_with_culprit(*state, runner, 3);
  assert_int_equal(crash.kind, FAILURE_CRASH);
  assert_contains(crash.summary, "SIGSEGV");
  assert_contains(crash.frames, "(compiled kernel)");
  assert_int_equal(run_with_culprit(*state, runner, 4).kind, FAILURE_HANG);
  runner_free(runner);
}

static void a_far_driver_is_observed_as_a_local_one_is(void **state) {
  Fixture *fixture = *state;
  Runner *runner = start_on(fixture, "'" WORKER "'", POCL_ICD,
                            &(RunnerOptions){.patience = 0.08, .keep_in = fixture->folder});
  check_results_and_guards(fixture, runner);
  check_aliased_and_null_buffers(fixture, runner);
  check_images(fixture, runner);
  assert_int_not_equal(runner_limits(runner, &workload, &(NDRange){0}).largest_group, 0);
  Observation crash = run_with_culprit(fixture, runner, 3);
  assert_contains(crash.summary, "SIGSEGV");
  assert_contains(crash.frames, "(compiled kernel)");
  assert_int_equal(run_with_culprit(fixture, runner, 4).kind, FAILURE_HANG);

  // Each ticket has its own results, whichever others are left out or come between.
  Launch launches[3];
  uint64_t tickets[3];
  for (int i = 0; i < 3; i++) {
    launches[i] = add_case(&fixture->arena, 10 * i, i == 2);
    assert_true(tickets[i] = runner_send_ahead(runner, &workload, &launches[i], 1, (RunMode){0}));
  }
  run_with_culprit(fixture, runner, 0);
  for (int i = 1; i < 3; i++) {
    Observation seen;
    judge_launch(runner, &workload, &launches[i], 1,
                 (RunMode){.keep_bytes = true, .ticket = tickets[i]}, &fixture->arena, &seen);
    assert_int_equal(seen.result, i == 2 ? OBSERVED_FAILURE : OBSERVED_PASS);
    assert_int_equal(*(const int *)seen.actuals[0].bytes, 10 * i + 1);
  }
  runner_free(runner);
  assert_true(file_exists(fixture_path(fixture, RUNNER_LOG)));
}

static pid_t only_child(void) {
  char path[64], line[32] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
  FILE *children = fopen(path, "re");
  if (!children)
    fail_with("cannot read %s", path);
  assert_non_null(fgets(line, sizeof line, children));
  fclose(children);
  return (pid_t)strtol(line, NULL, 10);
}

static void *continue_later(void *worker) {
  usleep(1200 * 1000);
  kill(*(pid_t *)worker, SIGCONT);
  return NULL;
}

static void blames_no_driver_for_a_worker_that_was_stopped_or_killed(void **state) {
  Runner *runner = start(*state, RUSTICL_ICD, &(RunnerOptions){.patience = 0.08});
  run_with_culprit(*state, runner, 0);
  pid_t worker = only_child();
  kill(worker, SIGSTOP);
  pthread_t thread;
  pthread_create(&thread, NULL, continue_later, &worker);
  run_with_culprit(*state, runner, 0);
  pthread_join(thread, NULL);
  assert_int_equal(only_child(), worker);

  kill(worker, SIGKILL);
  run_with_culprit(*state, runner, 0);
  runner_free(runner);
}

static void says_why_a_program_does_not_build(void **state) {
  Fixture *fixture = *state;
  Runner *runner = start(fixture, RUSTICL_ICD, NULL);
  static const char broken[] = "kernel void k(void) { nonsense; }\n";
  Workload build = {&(Source){"broken.cl", broken, .size = sizeof broken - 1}, .options = ""};
  Observation rejection = runner_build(runner, &build, &fixture->arena);
  assert_int_equal(rejection.result, OBSERVED_FAILURE);
  assert_int_equal(rejection.kind, FAILURE_BUILD_REJECTS_VALID);
  assert_contains(rejection.summary, "undeclared identifier 'nonsense'");
  runner_free(runner);
}

// The header's arrival shows whether the runner builds again.
static void a_question_does_not_soon_repeat_a_build_that_failed(void **state) {
  Fixture *fixture = *state;
  Runner *runner = start(fixture, RUSTICL_ICD, NULL);
  const char *late =
      arena_printf(&fixture->arena, "#include \"%s\"\n", fixture_path(fixture, "late.h"));
  Workload asked = {&(Source){"k.cl", late, .size = strlen(late)}, "", .signature = &signature};
  assert_int_equal(runner_limits(runner, &asked, &(NDRange){0}).largest_group, 0);
  fixture_write(fixture, "late.h", text);
  assert_int_equal(runner_limits(runner, &asked, &(NDRange){0}).largest_group, 0);
  assert_int_equal(
      runner_limits(runner, &asked, &(NDRange){1, {8, 1, 1}, {8, 1, 1}, {0}}).sub_group_size, 0);
  assert_int_equal(session_of(runner)->ticks, 0);
  assert_int_not_equal(runner_limits(runner, &workload, &(NDRange){0}).largest_group, 0);
  for (size_t i = 0; i < KNOWN_SILENCES; i++)
    session_of(runner)->silences[i].until = 0;
  assert_int_not_equal(runner_limits(runner, &asked, &(NDRange){0}).largest_group, 0);
  runner_free(runner);
}

// Runs a batch with the periodic check due, and says whether that brought a new worker.
static bool is_renewed(Fixture *fixture, Runner *runner) {
  pid_t before = session_of(runner)->worker.process.id;
  session_of(runner)->next_check = 0;
  run_with_culprit(fixture, runner, 0);
  return session_of(runner)->worker.process.id != before;
}

static void renews_a_worker_that_has_grown_or_whose_cache_is_full_or_old(void **state) {
  Fixture *fixture = *state;
  Runner *runner = start(fixture, RUSTICL_ICD, NULL);
  run_with_culprit(fixture, runner, 0);
  const char *litter = fixture_write(
      fixture, path_join(&fixture->arena, session_of(runner)->scratch.folder, "cache/litter"), "");
  assert_false(is_renewed(fixture, runner));

  session_of(runner)->largest_resident =
      process_usage(&session_of(runner)->worker.process).resident_bytes / 2;
  assert_true(is_renewed(fixture, runner));
  assert_false(is_renewed(fixture, runner));

  int file = open(litter, O_WRONLY | O_CLOEXEC);
  assert_int_equal(posix_fallocate(file, 0, 129 << 20), 0);
  close(file);
  assert_true(is_renewed(fixture, runner));
  assert_true(scratch_size(&session_of(runner)->scratch) < 128 << 20);

  session_of(runner)->cache_time -= 3600;
  assert_true(is_renewed(fixture, runner));
  runner_free(runner);
}

static void builds_in_the_users_folder_and_launches_in_its_own(void **state) {
  Fixture *fixture = *state;
  fixture_write(fixture, "near/near.h", "kernel void k(void) {}\n");
  assert_int_equal(chdir(fixture->folder), 0);
  Runner *runner = start(fixture, RUSTICL_ICD, NULL);
  run_with_culprit(fixture, runner, 0);
  char *folder = realpath(arena_printf(&fixture->arena, "/proc/%d/cwd", only_child()), NULL);
  assert_contains(folder, session_of(runner)->scratch.folder);
  free(folder);
  static const char near[] = "#include \"near.h\"\n";
  Workload build = {&(Source){"k.cl", near, .size = sizeof near - 1}, .options = "-Inear"};
  assert_string_equal(runner_build(runner, &build, &fixture->arena).summary, "");
  runner_free(runner);
  assert_int_equal(chdir("/"), 0);
}

// The compiler waits for ever to open a pipe that nobody writes to.
static void ends_a_build_that_hangs_and_builds_the_next(void **state) {
  Fixture *fixture = *state;
  const char *pipe = fixture_path(fixture, "pipe.h");
  assert_int_equal(mkfifo(pipe, 0600), 0);
  const char *stuck = arena_printf(&fixture->arena, "#include \"%s\"\n", pipe);
  Runner *runner = start(fixture, RUSTICL_ICD, NULL);
  // Loading the driver may take longer than the hang is given.
  assert_int_equal(runner_build(runner, &workload, &fixture->arena).result, OBSERVED_PASS);
  runner->options.patience = 0.016;
  Observation hang = runner_build(
      runner, &(Workload){&(Source){"stuck.cl", stuck, .size = strlen(stuck)}, .options = ""},
      &fixture->arena);
  assert_int_equal(hang.result, OBSERVED_FAILURE);
  assert_int_equal(hang.kind, FAILURE_BUILD_HANG);
  runner->options.patience = 1;
  assert_int_equal(runner_build(runner, &workload, &fixture->arena).result, OBSERVED_PASS);
  runner_free(runner);
}

// As a driver whose linker gets no processor.
static void a_process_that_waits_for_a_stopped_child_is_not_idle(void **state) {
  Fixture *fixture = *state;
  const char *arguments[] = {"sh", "-c", "sh -c 'kill -STOP $$'; exit", NULL};
  Process process;
  assert_ok(fixture, process_start(&(Command){.arguments = arguments}, (int[]){-1, -1, -1}, 3,
                                   &process, &fixture->error));
  usleep(300 * 1000);
  assert_false(process_usage(&process).is_idle);
  process_finish(&process, NULL);
}

static void a_driver_that_compiles_again_has_not_hung(void **state) {
  Fixture *fixture = *state;
#ifdef __SANITIZE_ADDRESS__
  skip_with("under AddressSanitizer's malloc, llvmpipe needs a minute for this");
#endif
  const char *path = SOURCE_FOLDER "/tests/execute/slow_to_compile.cl";
  CommandResult result = RUN(fixture, "env", "MESA_SHADER_CACHE_DISABLE=true", CLVERDICT, "run",
                             path, "--icd", RUSTICL_ICD);
  assert_exit(result, 0);
  assert_contains(result.output, "2 pass");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(runs_every_kind_of_argument_on_each_driver),
      FIXTURE_TEST(finds_the_case_that_crashed_or_hung_and_runs_the_rest),
      FIXTURE_TEST(a_far_driver_is_observed_as_a_local_one_is),
      FIXTURE_TEST(blames_no_driver_for_a_worker_that_was_stopped_or_killed),
      FIXTURE_TEST(says_why_a_program_does_not_build),
      FIXTURE_TEST(a_question_does_not_soon_repeat_a_build_that_failed),
      FIXTURE_TEST(renews_a_worker_that_has_grown_or_whose_cache_is_full_or_old),
      FIXTURE_TEST(builds_in_the_users_folder_and_launches_in_its_own),
      FIXTURE_TEST(ends_a_build_that_hangs_and_builds_the_next),
      FIXTURE_TEST(a_driver_that_compiles_again_has_not_hung),
      FIXTURE_TEST(a_process_that_waits_for_a_stopped_child_is_not_idle),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
