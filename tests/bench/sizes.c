// Measures the oracle on launches of the size that applications make, each in a process of its own:
//
//   bench_sizes [KERNEL...]
//
// Each runs on one thread and then on all cores. The time is wall time, for the oracle and for
// comparing one set of outputs with its answer. The memory is the process's peak, with the
// arguments themselves.
#include "oracles/machine/oracle.h"
#include "oracles/support/base/random.h"
#include "oracles/support/formats/source_file.h"
#include "tests/support/command.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAME_WIDTH = 3840, FRAME_HEIGHT = 2160, ORDER = 1024 };

typedef struct {
  const char *kernel;
  size_t width, height, bytes; // Each argument has so many bytes for each work-item.
  bool shares_buffer;          // The arguments lie one after another in it.
} Size;

static const Size sizes[] = {{"blur_image", FRAME_WIDTH, FRAME_HEIGHT, 4, false},
                             {"gamma_in_place", FRAME_WIDTH, FRAME_HEIGHT, 4, false},
                             {"tone_floats", FRAME_WIDTH, FRAME_HEIGHT, 16, false},
                             {"chequer", FRAME_WIDTH, FRAME_HEIGHT, 4, false},
                             {"list_bright", FRAME_WIDTH, FRAME_HEIGHT, 4, false},
                             {"sgemm_naive", ORDER, ORDER, 4, false},
                             {"sgemm_tiled", ORDER, ORDER, 4, true}};

static uint8_t *contents(const Parameter *parameter, size_t index, size_t size, Arena *arena) {
  uint8_t *bytes = arena_alloc(arena, size);
  Random random = {index};
  bool has_floats =
      parameter->kind != ARGUMENT_IMAGE && parameter->type->fields->scalar == SCALAR_FLOAT;
  for (size_t at = 0; (has_floats || !index) && at < size; at += 4)
    scalar_store(SCALAR_UINT, bytes + at,
                 has_floats ? scalar_round(SCALAR_FLOAT, random_fraction(&random))
                            : random_bits(&random));
  return bytes;
}

static Case make_case(const Size *size, const Signature *signature, Arena *arena, size_t *total) {
  size_t count = signature->parameter_count, each = size->width * size->height * size->bytes;
  Argument *arguments = ARENA_ARRAY(arena, Argument, count);
  for (size_t i = 0; i < count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    arguments[i] = (Argument){parameter->kind, .size = size->shares_buffer ? count * each : each,
                              .is_alias = size->shares_buffer && i,
                              .offset = size->shares_buffer ? i * each : 0};
    if (!arguments[i].is_alias)
      arguments[i].bytes = contents(parameter, i, arguments[i].size, arena);
    if (parameter->kind == ARGUMENT_IMAGE)
      arguments[i].image = (ImageShape){.kind = IMAGE_2D,
                                        .format = {CL_RGBA, CL_UNORM_INT8},
                                        .width = size->width,
                                        .height = size->height,
                                        .depth = 1,
                                        .layers = 1};
  }
  *total = count * each;
  return (Case){
      size->kernel, {2, {size->width, size->height, 1}, {16, 16, 1}, {0}}, arguments, count};
}

// Prints the start of a row, or its end if it has the time that one thread took `alone`.
static double measure(const Program *program, const Size *size, unsigned threads, double alone) {
  Arena arena = {0};
  const Kernel *kernel = program_find_kernel(program, size->kernel);
  size_t bytes = 0;
  Case input = make_case(size, &kernel->signature, &arena, &bytes);
  double start = process_clock();
  OracleOptions options = {.samples_groups = true,
                           .step_budget = oracle_patient_budget(&kernel->signature.limits),
                           .threads = threads};
  const Expectation *answer = oracle_run(oracle_create(kernel), &input, &options, &arena, NULL);
  Error error;
  require(!answer->outcome || error_set(&error, "%s", answer->fault.message), &error);
  for (const Output *output = answer->outputs; output < answer->outputs + answer->output_count;
       output++) {
    uint8_t *actual = arena_copy(&arena, output->low, output->size);
    actual[0] ^= 1; // Or the comparison would be one memcmp.
    output_compare(output, actual, NULL, 0);
  }
  double seconds = process_clock() - start;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  const size_t *elements = answer->elements;
  double checked = (double)(elements[SHARPNESS_EXACT] + elements[SHARPNESS_BOUNDED]);
  if (alone == 0)
    printf("%-16s %10zu %9.0f%% %9.0f%%", size->kernel, bytes / 1000000,
           100 * (double)answer->groups_run / (double)answer->groups_total,
           100 * checked / (checked + (double)elements[SHARPNESS_UNCHECKED]));
  printf(" %8.2f %8ld", seconds, usage.ru_maxrss * 1024 / 1000000);
  if (alone > 0)
    printf(" %7.2fx\n", alone / seconds);
  fflush(stdout);
  return seconds;
}

// In a process of its own, which leaves its time in the shared `seconds`. False if it fails.
static bool measure_apart(const Program *program, const Size *size, unsigned threads,
                          double *seconds) {
  int status = 0;
  if (!fork()) {
    *seconds = measure(program, size, threads, *seconds);
    _exit(EXIT_SUCCESS);
  }
  return wait(&status) > 0 && !status;
}

int main(int argc, char **argv) {
  Arena arena = {0};
  Error error;
  Source source;
  require(source_load(SOURCE_FOLDER "/tests/bench/kernels/sizes.cl", NULL, &arena, &source, &error),
          &error);
  Program *program = program_compile(&source, profile_reference(), "", &error);
  require(program, &error);
  require(!program->rejection || error_set(&error, "%s", program->rejection), &error);
  setvbuf(stdout, NULL, _IOLBF, 0);
  double *seconds =
      mmap(NULL, sizeof *seconds, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(seconds != MAP_FAILED || error_set(&error, "no shared memory"), &error);
  printf("%49s %17s %9u threads\n", "", "one thread", process_core_count());
  printf("%-16s %10s %10s %10s %8s %8s %8s %8s %8s\n", "kernel", "buffers MB", "groups run",
         "checkable", "seconds", "peak MB", "seconds", "peak MB", "ratio");
  int failures = 0;
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    bool is_chosen = argc == 1;
    for (int j = 1; j < argc; j++)
      is_chosen |= !strcmp(argv[j], sizes[i].kernel);
    *seconds = 0;
    failures += is_chosen && !(measure_apart(program, &sizes[i], 1, seconds) &&
                               measure_apart(program, &sizes[i], process_core_count(), seconds));
  }
  program_free(program);
  arena_free(&arena);
  return failures != 0;
}
