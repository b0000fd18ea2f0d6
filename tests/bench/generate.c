// bench_generate [SEEDS [FIRST]]: how many generated programs are valid, and for how many kernels
// the search finds a case that checks something. No driver runs.
#include "fuzz/generate/generator.h"
#include "fuzz/search/search.h"

#include <stdio.h>
#include <stdlib.h>

enum { CASES = 4 };

typedef struct {
  size_t valid, all_checked, kernels, checked, lines;
  size_t elements[SHARPNESS_COUNT];
} Totals;

static bool is_checked(const Source *source, const Kernel *kernel, Totals *totals) {
  const Profile *profile = profile_reference();
  Error error;
  Search *search = search_create(&(SearchOptions){kernel, source, &profile, 1, .seed = 1,
                                                  .oracle.sub_group_size = 8, .is_brief = true},
                                 &error);
  Arena arena = {0};
  size_t found = 0, changed = 0;
  for (SearchStatus status = SEARCH_MORE; found < CASES && status == SEARCH_MORE;) {
    SearchBatch batch;
    status = search_next(search, CASES - found, &arena, &batch);
    found += batch.count;
    for (size_t i = 0; i < batch.count; i++) {
      changed += batch.cases[i].expectation->changed;
      for (size_t j = 0; j < SHARPNESS_COUNT; j++)
        totals->elements[j] += batch.cases[i].expectation->elements[j];
    }
  }
  Outcome outcome;
  if (!changed)
    printf("%s %s: %s\n", source->path, kernel->signature.name,
           found ? "nothing to check" : search_failure(search, &outcome));
  search_free(search);
  arena_free(&arena);
  return changed;
}

static void measure(uint64_t seed, Totals *totals) {
  Arena arena = {0};
  Generated generated = generator_program(seed, &arena);
  for (const char *letter = generated.source.text; *letter; letter++)
    totals->lines += *letter == '\n';
  Error error;
  Program *program =
      program_compile(&generated.source, profile_reference(), generated.options, &error);
  if (!program || program->rejection) {
    puts(program ? program->rejection : error.message);
  } else {
    size_t checked = 0;
    for (size_t i = 0; i < program->kernel_count; i++)
      checked += is_checked(&generated.source, &program->kernels[i], totals);
    totals->valid++;
    totals->kernels += program->kernel_count;
    totals->checked += checked;
    totals->all_checked += checked == program->kernel_count;
  }
  if (program)
    program_free(program);
  arena_free(&arena);
}

int main(int argc, char **argv) {
  size_t seeds = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
  uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
  Totals totals = {0};
  for (size_t i = 0; i < seeds; i++)
    measure(first + i, &totals);
  printf("%zu programs, %zu lines: %zu valid, %zu with every kernel checked\n", seeds, totals.lines,
         totals.valid, totals.all_checked);
  printf("%zu kernels: %zu checked\n", totals.kernels, totals.checked);
  printf("elements: %zu exact, %zu bounded, %zu unchecked\n", totals.elements[SHARPNESS_EXACT],
         totals.elements[SHARPNESS_BOUNDED], totals.elements[SHARPNESS_UNCHECKED]);
  return totals.valid != seeds;
}
