// bench_page FOLDER: makes up a small and a very large campaign under FOLDER, and times how long
// their pages take to write and to open in headless Chromium.
#include "harness/commands/report/page.h"
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#include <stdio.h>

enum { KERNELS_A_FINDING = 10, SOURCE_LINES = 40, RUNS = 3 };

static void add_kernel(Store *store, const Target *target, size_t number, Arena *arena) {
  const char *text = arena_printf(arena, "kernel void k%zu(global int *out) {\n", number);
  for (size_t line = 0; line < SOURCE_LINES; line++)
    text = arena_printf(arena, "%s  out[get_global_id(0)] += %zu;\n", text, line * number);
  KernelRecord record = {.file = arena_printf(arena, "kernels/%zu.cl", number),
                         .name = arena_printf(arena, "k%zu", number),
                         .source_hash = number,
                         .tallies = &(Tally){target, .compared = 30},
                         .tally_count = 1,
                         .status = KERNEL_CHECKED,
                         .compared = 30};
  if (number % KERNELS_A_FINDING == 0) {
    Finding finding = {.id = arena_printf(arena, "finding-%zu", number),
                       .kind = FAILURE_BUILD_CRASH,
                       .summary = "SIGSEGV while building",
                       .target = target->about,
                       .file = record.file,
                       .test.source = {record.file, text, .size = strlen(text)}};
    Error error;
    require(finding_write(finding_folder(store_folder(store), finding.id, arena), &finding, NULL,
                          NULL, &error),
            &error);
    store_add_finding(store, target, &finding, NULL);
    record_add_hit(&record, finding.id, arena);
  }
  store_save(store, &record);
  store_save_source(store, number, text);
}

// The least of a few runs, with the start of the browser.
static double seconds_to_open(const char *page, const char *folder, Arena *arena) {
  const char *arguments[] = {"chromium",
                             "--headless",
                             "--no-sandbox",
                             "--disable-gpu",
                             "--disable-background-networking",
                             "--host-resolver-rules=MAP * ~NOTFOUND",
                             arena_printf(arena, "--user-data-dir=%s/profile", folder),
                             arena_printf(arena, "--screenshot=%s/page.png", folder),
                             page,
                             NULL};
  double least = 1e9;
  for (int run = 0; run < RUNS; run++) {
    CommandResult result;
    Error error;
    double before = process_clock();
    require(process_run(&(Command){.arguments = arguments}, arena, &result, &error), &error);
    require(!result.exit_status || error_set(&error, "%s", result.errors), &error);
    least = process_clock() - before < least ? process_clock() - before : least;
  }
  return least;
}

static double measure(const char *parent, size_t kernels) {
  Arena arena = {0}, work = {0};
  const char *folder = arena_printf(&arena, "%s/%zu", parent, kernels);
  Target target = {.about = {"made-up", "", "", "", "", "", "", "", {0}, "", ""},
                   .runs_kernels = true,
                   .options = ""};
  Error error;
  Store *store = store_open(folder, &(Targets){&target, 1, 1, {0}}, &error);
  require(store, &error);
  for (size_t number = 0; number < kernels; number++, arena_reset(&work))
    add_kernel(store, &target, number, &work);
  require(store_commit(store, &error), &error);
  double before = process_clock();
  const char *page = page_write(store, &(Baseline){0}, &arena, &error);
  require(page, &error);
  double writing = process_clock() - before, opening = seconds_to_open(page, folder, &arena);
  printf("%6zu kernels, %5zu findings: written in %.2f s; Chromium starts and draws it in %.2f s\n",
         kernels, kernels / KERNELS_A_FINDING, writing, opening);
  store_close(store);
  arena_free(&work);
  arena_free(&arena);
  return opening;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: bench_page FOLDER\n", stderr);
    return 2;
  }
  double small = measure(argv[1], 10), large = measure(argv[1], 10000);
  printf("The large page takes %.1f times as long to open.\n", large / small);
  return 0;
}
