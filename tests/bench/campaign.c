// Times whole campaigns beside their peers, on the wall, in one run:
//
//   bench_campaign [--icd FILE] [--cases N] [--programs N] [PART...]
//
// The parts are `cases` (a small kernel), `programs` (generated ones), `targets` (three at once),
// `drivers` (beside rusticl), `jobs` (-j), `workers` (--worker, with latency) and `growth`; the
// first two and `drivers` by default. The driver is PoCL unless --icd names another. A bare loop
// gets the campaign's own cases, which the search gives again from the same seed. It loads the
// driver beside our LLVM, which Intel's CPU runtime does not survive.
#include "fuzz/generate/generator.h"
#include "fuzz/search/search.h"
#include "harness/campaign/providers/stream.h"
#include "harness/judge/judge.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/formats/export.h"
#include "oracles/support/formats/source_file.h"
#include "tests/bench/bare/loop.h"
#include "tests/support/command.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define SMALL_KERNEL (SOURCE_FOLDER "/tests/bench/kernels/small.cl")

enum { LARGEST_BATCH = 1024 };

typedef struct {
  Arena arena;
  Error error;
  const char *icd, *folder;
  size_t cases, programs;
  const Target *target;
  Runner *runner;
  unsigned runs;
} Bench;

static const char *new_path(Bench *bench) {
  return arena_printf(&bench->arena, "%s/%u", bench->folder, bench->runs++);
}

static const char *number(Bench *bench, size_t value) {
  return arena_printf(&bench->arena, "%zu", value);
}

typedef struct {
  double seconds, megabytes; // The second is the main process's peak.
  size_t compared, findings;
  size_t by_own_driver, by_other_driver; // What each compared, where there are two.
} Run;

#define FUZZ(bench, ...) fuzz(bench, (const char *const[]){__VA_ARGS__, NULL})
static Run fuzz(Bench *bench, const char *const *more) {
  const char *arguments[24] = {process_sibling("../clverdict", &bench->arena),
                               "fuzz",
                               "--json",
                               "--icd",
                               bench->icd,
                               "-o",
                               new_path(bench)};
  for (size_t i = 0; more[i]; i++)
    arguments[7 + i] = more[i];
  const char *output = new_path(bench);
  int descriptors[] = {-1, open(output, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), -1};
  Process process;
  Run run = {.seconds = -process_clock()};
  require(
      process_start(&(Command){.arguments = arguments}, descriptors, 3, &process, &bench->error),
      &bench->error);
  for (; !process_has_ended(&process); usleep(10000))
    run.megabytes = fmax(run.megabytes, (double)process_usage(&process).resident_bytes / 1e6);
  run.seconds += process_clock();
  CommandResult result;
  process_finish(&process, &result);
  close(descriptors[1]);
  require(result.exit_status < 2 || error_set(&bench->error, "fuzz %s failed", more[0]),
          &bench->error);
  json_t *summary = json_load_file(output, 0, NULL);
  run.findings = json_array_size(json_object_get(summary, "findings"));
  run.compared =
      (size_t)json_integer_value(json_object_get(json_object_get(summary, "cases"), "compared"));
  JSON_EACH(target, summary, "targets") {
    if (!strcmp(json_text(target, "id"), bench->target->about.id))
      run.by_own_driver = (size_t)json_count(target, "compared");
    else
      run.by_other_driver += (size_t)json_count(target, "compared");
  }
  json_decref(summary);
  return run;
}

// Appends up to `wanted` cases. The first also becomes a piglit test, if `test` asks for one.
static size_t add_cases(Bench *bench, const Kernel *kernel, size_t wanted, bool is_brief,
                        BareProgram *bare, char **test) {
  Profile device = bench->target->profile;
  const Profile *profile = &device;
  size_t largest =
      runner_limits(bench->runner,
                    &(Workload){&bare->source, bare->options, .signature = &kernel->signature},
                    &(NDRange){0})
          .largest_group;
  if (largest && !bench->target->driver->allows_any_group && !kernel->signature.required_group[0])
    device.max_group_size = largest;
  Search *search = search_create(
      &(SearchOptions){kernel, &bare->source, &profile, 1, .seed = 1, .is_brief = is_brief},
      &bench->error);
  require(search, &bench->error);
  Arena scratch = {0};
  size_t count = 0;
  for (SearchStatus status = SEARCH_MORE; status == SEARCH_MORE && count < wanted;
       arena_reset(&scratch)) {
    SearchBatch found;
    status = search_next(search, wanted - count < LARGEST_BATCH ? wanted - count : LARGEST_BATCH,
                         &scratch, &found);
    BareBatch batch = {0};
    for (size_t i = 0; i < found.count; i++)
      LIST_PUSH(&bench->arena, batch, case_copy(found.cases[i].input, &bench->arena));
    if (!found.count)
      continue;
    LIST_PUSH(&bench->arena, bare->batches, batch);
    count += found.count;
    if (test && !*test)
      *test = export_piglit(&(Export){"small", &bare->source, "", &kernel->signature,
                                      found.cases->input, found.cases->expectation, NULL, 0},
                            &bench->arena, &bench->error);
  }
  arena_free(&scratch);
  search_free(search);
  return count;
}

static size_t prepare(Bench *bench, BareProgram *bare, size_t wanted, bool is_brief, char **test) {
  Compilation compilation;
  require(judge_compile(bench->runner, &bare->source, bare->options, &bench->arena, &compilation,
                        &bench->error),
          &bench->error);
  bare->options = compilation.options;
  size_t count = 0;
  for (size_t i = 0; i < compilation.program->kernel_count; i++)
    count += add_cases(bench, &compilation.program->kernels[i], wanted, is_brief, bare, test);
  program_free(compilation.program);
  return count;
}

// The quickest of several runs, after one that fills the cache.
static double time_one_process(Bench *bench, const char *test) {
  const char *path = arena_printf(&bench->arena, "%s.cl", new_path(bench));
  require(test && file_write(path, test, strlen(test), &bench->error), &bench->error);
  const char *environment[] = {arena_printf(&bench->arena, "OCL_ICD_VENDORS=%s", bench->icd),
                               arena_printf(&bench->arena, "POCL_CACHE_DIR=%s", new_path(bench)),
                               NULL};
  Command command = {.arguments = (const char *const[]){PIGLIT_RUNNER, path, NULL},
                     .environment = environment};
  double best = INFINITY;
  for (int i = 0; i < 6; i++) {
    CommandResult result;
    double start = process_clock();
    require(process_run(&command, &bench->arena, &result, &bench->error), &bench->error);
    require(!result.exit_status || error_set(&bench->error, "%s", result.output), &bench->error);
    best = fmin(best, process_clock() - start);
  }
  return best;
}

static void compare_cases(Bench *bench) {
  BareProgram bare = {.options = ""};
  char *test = NULL;
  require(source_load(SMALL_KERNEL, NULL, &bench->arena, &bare.source, &bench->error),
          &bench->error);
  size_t count = prepare(bench, &bare, bench->cases, false, &test);
  runner_restart(bench->runner);
  Run run = FUZZ(bench, SMALL_KERNEL, "--cases", number(bench, bench->cases), "-j1");
  double ours = (double)run.compared / run.seconds;
  double loop = (double)count / bare_loop(bench->icd, &bare, 1, new_path(bench));
  printf("small kernel: %zu cases, %.0f a second\n", run.compared, ours);
  printf("  bare loop: %zu cases, %.0f a second; the campaign reaches %.0f%%\n", count, loop,
         100 * ours / loop);
  if (!file_exists(PIGLIT_RUNNER))
    return;
  double each = time_one_process(bench, test);
  printf("  one process a case: %.1f a second; the campaign is %.0fx\n", 1 / each, ours * each);
}

static void compare_programs(Bench *bench) {
  ProgramStream stream = {.seed = 1, .count = bench->programs};
  Provider provider = program_stream_provider(&stream);
  BareProgram *bare = ARENA_ARRAY(&bench->arena, BareProgram, bench->programs);
  size_t count = 0;
  for (size_t i = 0; i < bench->programs; i++) {
    Generated generated = generator_program(STREAM_STRIDE + i, &bench->arena);
    bare[i] = (BareProgram){.source = generated.source, .options = generated.options};
    count += prepare(bench, &bare[i], provider.cases_each, true, NULL);
  }
  runner_restart(bench->runner);
  Run run = FUZZ(bench, "--generate", "--programs", number(bench, bench->programs), "--cases",
                 number(bench, provider.cases_each), "-j1");
  double loop = bare_loop(bench->icd, bare, bench->programs, new_path(bench));
  printf("generated programs: %zu with %zu cases and %zu findings, %.2f a second\n",
         bench->programs, run.compared, run.findings, (double)bench->programs / run.seconds);
  printf("  bare loop: %zu cases, %.2f programs a second; the campaign reaches %.0f%%\n", count,
         (double)bench->programs / loop, 100 * loop / run.seconds);
}

static void compare_targets(Bench *bench) {
  const char *sets[] = {"--build-options=", "--build-options=-cl-opt-disable",
                        "--build-options=-cl-mad-enable"};
  const char *cases = number(bench, bench->cases);
  double slowest = 0;
  for (size_t i = 0; i < COUNT_OF(sets); i++)
    slowest = fmax(slowest, FUZZ(bench, SMALL_KERNEL, "--cases", cases, "-j1", sets[i]).seconds);
  double together =
      FUZZ(bench, SMALL_KERNEL, "--cases", cases, "-j1", sets[0], sets[1], sets[2]).seconds;
  printf("three targets: %.1f s together, %.1f s for the slowest alone: %.0f%%\n", together,
         slowest, 100 * slowest / together);
}

static void compare_drivers(Bench *bench) {
  const char *own = bench->icd;
  Run together = FUZZ(bench, "--time", "20", "--icd", RUSTICL_ICD),
      alone = FUZZ(bench, "--time", "20");
  bench->icd = RUSTICL_ICD;
  Run other = FUZZ(bench, "--time", "20");
  bench->icd = own;
  const size_t counts[][2] = {{together.by_own_driver, alone.compared},
                              {together.by_other_driver, other.compared}};
  for (size_t i = 0; i < COUNT_OF(counts); i++)
    printf("bundled kernels, %s: %zu cases beside the other driver, %zu alone: %.0f%%\n",
           i ? "rusticl" : bench->target->about.id, counts[i][0], counts[i][1],
           100 * (double)counts[i][0] / (double)counts[i][1]);
}

static void compare_jobs(Bench *bench) {
  for (size_t jobs = 1; jobs <= (size_t)sysconf(_SC_NPROCESSORS_ONLN); jobs *= 2) {
    Run run = FUZZ(bench, SMALL_KERNEL, "--time", "10", "-j", number(bench, jobs));
    printf("-j %zu: %.0f cases a second\n", jobs, (double)run.compared / run.seconds);
  }
}

// The best of three each, in turns, since the differences are small.
static void compare_workers(Bench *bench) {
  static const char *const workers[][2] = {
      {"local", "local"},
      {"through a pipe", "'" WORKER "'"},
      {"with 20 ms added each way", "'" RELAY "' -d 20 '" WORKER "'"}};
  double rates[COUNT_OF(workers)] = {0};
  for (size_t turn = 0; turn < 3 * COUNT_OF(workers); turn++) {
    size_t i = turn % COUNT_OF(workers);
    Run run = FUZZ(bench, SMALL_KERNEL, "--cases", number(bench, bench->cases), "-j1", "--worker",
                   workers[i][1]);
    rates[i] = fmax(rates[i], (double)run.compared / run.seconds);
  }
  for (size_t i = 0; i < COUNT_OF(workers); i++)
    printf("small kernel, %s: %.0f cases a second, %.0f%%\n", workers[i][0], rates[i],
           100 * rates[i] / rates[0]);
}

static Run grow_work_items(Bench *bench, size_t factor) {
  const char *pin = arena_printf(&bench->arena, "global=%zu", 16384 * factor);
  return FUZZ(bench, SMALL_KERNEL, "--cases", "2000", "-j1", "--pin", "local=32", "--pin", pin);
}

static Run grow_buffer(Bench *bench, size_t factor) {
  const char *pin = arena_printf(&bench->arena, "out[%zu]", 65536 * factor);
  return FUZZ(bench, SMALL_KERNEL, "--cases", "2000", "-j1", "--pin", "local=32", "--pin", pin);
}

static Run grow_kernels(Bench *bench, size_t factor) {
  const char *folder = new_path(bench);
  require(folder_make(folder, &bench->error), &bench->error);
  for (size_t i = 0; i < 100 * factor; i++) {
    const char *text =
        arena_printf(&bench->arena,
                     "kernel void k(global uint *out) { out[get_global_id(0)] += %zu; }\n", i + 1);
    const char *path = arena_printf(&bench->arena, "%s/%zu.cl", folder, i);
    require(file_write(path, text, strlen(text), &bench->error), &bench->error);
  }
  return FUZZ(bench, folder, "--cases", "5", "-j1", "--pin", "local=32");
}

static void compare_growth(Bench *bench) {
  static const struct {
    const char *name;
    Run (*run)(Bench *bench, size_t factor);
  } sizes[] = {
      {"work-items", grow_work_items}, {"buffer size", grow_buffer}, {"kernels", grow_kernels}};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    Run usual = sizes[i].run(bench, 1), large = sizes[i].run(bench, 10);
    printf("ten times the %s: %.1f to %.1f s (%.1fx), %.0f to %.0f MB (%.1fx), %zu and %zu cases\n",
           sizes[i].name, usual.seconds, large.seconds, large.seconds / usual.seconds,
           usual.megabytes, large.megabytes, large.megabytes / usual.megabytes, usual.compared,
           large.compared);
  }
}

static const struct {
  const char *name;
  void (*run)(Bench *bench);
} parts[] = {{"cases", compare_cases},     {"programs", compare_programs},
             {"targets", compare_targets}, {"drivers", compare_drivers},
             {"jobs", compare_jobs},       {"workers", compare_workers},
             {"growth", compare_growth}};

int main(int argc, char **argv) {
  Bench bench = {.icd = POCL_ICD, .cases = 200000, .programs = 30};
  int first = 1;
  for (; first + 1 < argc && argv[first][0] == '-'; first += 2)
    if (!strcmp(argv[first], "--icd"))
      bench.icd = argv[first + 1];
    else
      *(strcmp(argv[first], "--cases") ? &bench.programs : &bench.cases) =
          strtoul(argv[first + 1], NULL, 10);
  Targets targets;
  require(targets_discover(&(TargetOptions){.icds = {&bench.icd, 1, 1}}, &bench.arena, &targets,
                           &bench.error) &&
              targets_answer_requests(&targets, NULL, &bench.error),
          &bench.error);
  bench.folder = folder_make_temporary(&bench.arena, &bench.error);
  require(bench.folder, &bench.error);
  bench.target = targets.items;
  bench.runner = runner_create(bench.target, NULL);
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    bool is_chosen = first == argc && (i < 2 || parts[i].run == compare_drivers);
    for (int j = first; j < argc; j++)
      is_chosen |= !strcmp(argv[j], parts[i].name);
    if (is_chosen)
      parts[i].run(&bench);
  }
  runner_free(bench.runner);
  folder_remove(bench.folder);
  arena_free(&bench.arena);
  return 0;
}
