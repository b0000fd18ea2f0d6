// Times the oracle beside Oclgrind with its checks on, one thread each, on the same files:
//
//   bench_oracle [--alone] [KERNEL...]
//
// Both figures are processor time for the launch alone. Oclgrind's start-up and build are taken
// out by a second run with --quick, which runs only the first and the last group.
#include "oracles/machine/oracle.h"
#include "oracles/support/formats/given.h"
#include "tests/support/command.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { REPEATS = 20 };

static const struct {
  const char *file;
  bool runs_on_oclgrind;
} kernels[] = {
    {"streaming.sim", true},     {"barriers.sim", true},     {"float_loop.sim", true},
    {"divergent.sim", true},     {"maths.sim", true},        {"sub_word.sim", true},
    {"image.cl", true},          {"half_storage.sim", true}, {"half_arithmetic.cl", false},
    {"double_maths.sim", true},  {"atomics.sim", true},      {"collectives.cl", false},
    {"struct_copies.sim", true}, {"image_write.cl", true},   {"bodies.sim", true},
    {"video.sim", true}};
enum { FIRST_KINDS = 4, COMMON_KINDS = 7 }; // The means are over these, from the first on.

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median of several runs.
static double time_oracle(const char *path, Arena *arena, NDRange *range) {
  Error error;
  Given given;
  Case input;
  require(given_read(path, NULL, arena, &given, &error), &error);
  Program *program = program_compile(&given.source, profile_reference(),
                                     given_options(&given, profile_reference(), arena), &error);
  require(program, &error);
  require(!program->rejection || error_set(&error, "%s", program->rejection), &error);
  const Kernel *kernel = program_find_kernel(program, given.tests->partial.kernel);
  require(given_case(given.tests, &kernel->signature, arena, &input, &error), &error);
  *range = input.range;
  Oracle *oracle = oracle_create(kernel);
  Arena results = {0};
  double seconds[REPEATS];
  for (size_t i = 0; i < REPEATS; i++) {
    arena_reset(&results);
    double start = thread_seconds();
    const Expectation *expectation =
        oracle_run(oracle, &input, &(OracleOptions){0}, &results, NULL);
    seconds[i] = thread_seconds() - start;
    require(expectation->outcome == OUTCOME_DEFINED ||
                error_set(&error, "%s", expectation->fault.message),
            &error);
  }
  arena_free(&results);
  oracle_free(oracle);
  program_free(program);
  qsort(seconds, REPEATS, sizeof *seconds, by_value);
  return seconds[REPEATS / 2];
}

// oclgrind-kernel takes no images, so such a kernel runs under piglit's host program.
static double time_oclgrind(const char *file, bool quick, Arena *arena) {
  bool is_sim = strstr(file, ".sim");
  const char *arguments[9] = {is_sim ? "oclgrind-kernel" : "oclgrind", "--data-races",
                              "--uninitialized", "--num-threads", "1"};
  size_t count = 5;
  if (quick)
    arguments[count++] = "--quick";
  if (!is_sim)
    arguments[count++] = PIGLIT_RUNNER;
  arguments[count] = file;
  Command command = {.arguments = arguments, .directory = SOURCE_FOLDER "/tests/bench/kernels"};
  CommandResult result;
  Error error;
  require(process_run(&command, arena, &result, &error), &error);
  require((!result.signal && !result.exit_status) || error_set(&error, "%s", result.errors),
          &error);
  return result.cpu_seconds;
}

static bool is_chosen(const char *file, char **names) {
  for (char **name = names; *name; name++)
    if (!strncmp(file, *name, strlen(*name)))
      return true;
  return !*names;
}

int main(int argc, char **argv) {
  bool alone = argc > 1 && !strcmp(argv[1], "--alone");
  Arena arena = {0};
  double logarithms = 0;
  size_t count = 0;
  printf("%-18s %12s %12s %8s\n", "kernel", "oracle ms", "Oclgrind ms", "ratio");
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    const char *file = kernels[i].file;
    if (!is_chosen(file, argv + 1 + alone))
      continue;
    NDRange range;
    double ours = time_oracle(
        arena_printf(&arena, "%s/tests/bench/kernels/%s", SOURCE_FOLDER, file), &arena, &range);
    printf("%-18s %12.3f", file, 1e3 * ours);
    if (!alone && kernels[i].runs_on_oclgrind) {
      double groups = (double)ndrange_work_items(&range) /
                      (double)(range.local[0] * range.local[1] * range.local[2]);
      double theirs = (time_oclgrind(file, false, &arena) - time_oclgrind(file, true, &arena)) *
                      groups / (groups - 2);
      printf(" %12.0f %7.0fx", 1e3 * theirs, theirs / ours);
      logarithms += log(theirs / ours);
      count++;
    }
    putchar('\n');
    if (count == i + 1 && (count == FIRST_KINDS || count == COMMON_KINDS))
      printf("geometric mean of these %zu: %.0fx\n", count, exp(logarithms / (double)count));
  }
  arena_free(&arena);
  return 0;
}
