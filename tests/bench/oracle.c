// Times the oracle beside Oclgrind with its checks on, one thread each, on the same files:
//
//   bench_oracle [--alone] [KERNEL...]
//
// Both figures are processor time for the launch alone. Oclgrind's start-up and build are taken
// out by a second run with --quick, which runs only the first and the last group.
//
// The last launches are real applications', which Oclgrind runs in the application itself. The
// oracle gets them as captured on PoCL, once, into the build folder.
#include "oracles/machine/oracle.h"
#include "oracles/support/formats/given.h"
#include "tests/support/command.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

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

#define ALL_CHECKS "--data-races --uninitialized"
#define CAPTURES BUILD_FOLDER "/tests/captures"

// Each command makes one launch. Oclgrind takes FFmpeg's image for uninitialised, and would spend
// its time on saying so, so that check is off there.
static const struct {
  const char *kernel, *package, *checks, *command;
} applications[] = {
    {"fft_fwd", "clfft-client", ALL_CHECKS, "clFFT-client --outPlace -x 1024 -b 64"},
    {"unsharp_local", "ffmpeg", "--data-races",
     "ffmpeg -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi -i testsrc2=s=320x240 "
     "-frames:v 1 -filter_complex format=gray,hwupload,unsharp_opencl,hwdownload,format=gray "
     "-f null -"}};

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
    double start = process_thread_clock();
    const Expectation *expectation =
        oracle_run(oracle, &input, &(OracleOptions){0}, &results, NULL);
    seconds[i] = process_thread_clock() - start;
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

// Runs the `first` arguments, followed by the `words` of a line.
static CommandResult run(Strings first, const char *words, Command command, Arena *arena) {
  for (char *rest = arena_printf(arena, "%s", words); rest;)
    LIST_PUSH(arena, first, strsep(&rest, " "));
  LIST_PUSH(arena, first, NULL);
  command.arguments = first.items;
  CommandResult result;
  Error error;
  require(process_run(&command, arena, &result, &error), &error);
  return result;
}

// How Oclgrind runs a launch: a tool, its checks, and what it is to run.
typedef struct {
  const char *tool, *checks, *subject;
} Peer;

static double time_oclgrind(Peer peer, bool quick, Arena *arena) {
  CommandResult result = run((Strings){0},
                             arena_printf(arena, "%s %s --num-threads 1 %s%s", peer.tool,
                                          peer.checks, quick ? "--quick " : "", peer.subject),
                             (Command){.directory = SOURCE_FOLDER "/tests/bench/kernels"}, arena);
  Error error;
  require((!result.signal && !result.exit_status) || error_set(&error, "%s", result.errors),
          &error);
  return result.cpu_seconds;
}

// oclgrind-kernel takes no images, so such a kernel runs under piglit's host program.
static Peer peer_of_file(const char *file, Arena *arena) {
  return strstr(file, ".sim")
             ? (Peer){"oclgrind-kernel", ALL_CHECKS, file}
             : (Peer){"oclgrind", ALL_CHECKS, arena_printf(arena, PIGLIT_RUNNER " %s", file)};
}

static bool is_chosen(const char *file, char **names) {
  for (char **name = names; *name; name++)
    if (!strncmp(file, *name, strlen(*name)))
      return true;
  return !*names;
}

// Prints a row, and returns its ratio. Without a `peer`, that is 0.
static double compare(const char *name, const char *path, const Peer *peer, Arena *arena) {
  NDRange range;
  double ours = time_oracle(path, arena, &range), theirs = 0;
  printf("%-18s %12.3f", name, 1e3 * ours);
  if (peer) {
    double groups = (double)ndrange_work_items(&range) /
                    (double)(range.local[0] * range.local[1] * range.local[2]);
    theirs = (time_oclgrind(*peer, false, arena) - time_oclgrind(*peer, true, arena)) * groups /
             (groups - 2);
    printf(" %12.0f %7.0fx", 1e3 * theirs, theirs / ours);
  }
  putchar('\n');
  return theirs / ours;
}

// The path of the launch's case. NULL if the application is not there, or did not make it.
static const char *capture(const char *kernel, const char *words, Arena *arena) {
  const char *path = arena_printf(arena, CAPTURES "/%s-1/case.json", kernel);
  const char *first[] = {CLVERDICT, "capture", "-o", (CAPTURES), "--"};
  if (access(path, R_OK))
    run((Strings){first, COUNT_OF(first), COUNT_OF(first)}, words,
        (Command){.environment = (const char *const[]){"OCL_ICD_VENDORS=" POCL_ICD, NULL}}, arena);
  return access(path, R_OK) ? NULL : path;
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
    const char *path = arena_printf(&arena, "%s/tests/bench/kernels/%s", SOURCE_FOLDER, file);
    Peer peer = peer_of_file(file, &arena);
    double ratio =
        compare(file, path, !alone && kernels[i].runs_on_oclgrind ? &peer : NULL, &arena);
    logarithms += ratio > 0 ? log(ratio) : 0;
    count += ratio > 0;
    if (count == i + 1 && (count == FIRST_KINDS || count == COMMON_KINDS))
      printf("geometric mean of these %zu: %.0fx\n", count, exp(logarithms / (double)count));
  }
  for (size_t i = 0; i < COUNT_OF(applications); i++) {
    const char *kernel = applications[i].kernel;
    if (!is_chosen(kernel, argv + 1 + alone))
      continue;
    const char *path = capture(kernel, applications[i].command, &arena);
    Peer peer = {"oclgrind", applications[i].checks, applications[i].command};
    if (path)
      compare(kernel, path, alone ? NULL : &peer, &arena);
    else
      printf("%-18s skipped: it needs Debian's %s, and PoCL\n", kernel, applications[i].package);
  }
  arena_free(&arena);
  return 0;
}
