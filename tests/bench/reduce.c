// bench_reduce [--against CLVERDICT] [--icd FILE]... [FINDING]...: reduces a copy of each finding
// with the default options, and prints the time, the checks and the sizes. Each --icd adds the
// first findings of a seeded campaign of generated programs on that driver; with no argument, PoCL
// does.
// --against reduces each with another build too.
#include "harness/finding/finding.h"
#include "oracles/support/base/file.h"
#include "tests/support/command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { FINDINGS_A_DRIVER = 3, PROGRAMS_A_RUN = 20, MOST_PROGRAMS = 400 };
enum { SECONDS, PROCESSOR, CHECKS, BEFORE, AFTER, COLUMNS };

typedef struct {
  const char *program;
  LIST(double) columns[COLUMNS];
} Contender;

// With that of the workers, clang and C-Vise.
static double children_seconds(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static CommandResult run(const char *const *arguments, int worst_status, Arena *arena) {
  CommandResult result;
  Error error;
  require(process_run(&(Command){.arguments = arguments}, arena, &result, &error), &error);
  require((!result.signal && result.exit_status <= worst_status) ||
              error_set(&error, "%s %s failed: %s", arguments[0], arguments[1], result.errors),
          &error);
  return result;
}

static void add_findings(const char *icd, const char *out, Strings *findings, Arena *arena) {
  Strings found = {0};
  Error error;
  // Each run resumes the campaign.
  for (unsigned programs = PROGRAMS_A_RUN;
       programs <= MOST_PROGRAMS && found.count < FINDINGS_A_DRIVER; programs += PROGRAMS_A_RUN) {
    run((const char *[]){CLVERDICT, "fuzz", "--generate", "--programs",
                         arena_printf(arena, "%u", programs), "--cases", "8", "-j2", "--icd", icd,
                         "-o", out, NULL},
        1, arena);
    found = (Strings){0};
    require(finding_list(out, arena, &found, &error), &error);
  }
  for (size_t i = 0; i < found.count && i < FINDINGS_A_DRIVER; i++)
    LIST_PUSH(arena, *findings, found.items[i]);
}

static void print_row(const double *row, const char *name, const char *note) {
  printf("%8.1f %9.1f %7.0f %7.0f %6.0f  %s%s\n", row[SECONDS], row[PROCESSOR], row[CHECKS],
         row[BEFORE], row[AFTER], name, note);
  fflush(stdout);
}

static double characters(const json_t *json, const char *when) {
  return json_number_value(json_object_get(json_object_get(json, when), "characters"));
}

static void measure(Contender *contender, const char *finding, const char *copy, const char *note,
                    Arena *arena) {
  Error error;
  require(folder_copy(finding, copy, &error), &error);
  double start = process_clock(), spent = children_seconds();
  CommandResult result =
      run((const char *[]){contender->program, "reduce", copy, "--json", NULL}, 0, arena);
  json_t *json = json_loads(result.output, 0, NULL);
  require(json_is_true(json_object_get(json, "finished")) ||
              error_set(&error, "the reduction of %s did not finish", finding),
          &error);
  double row[COLUMNS] = {process_clock() - start, children_seconds() - spent,
                         json_number_value(json_object_get(json, "checks")),
                         characters(json, "before"), characters(json, "after")};
  for (size_t i = 0; i < COLUMNS; i++)
    LIST_PUSH(arena, contender->columns[i], row[i]);
  print_row(row, path_name(finding), note);
  json_decref(json);
  folder_remove(copy);
}

static int compare_numbers(const void *left, const void *right) {
  double one = *(const double *)left, other = *(const double *)right;
  return (one > other) - (one < other);
}

static void print_medians(const Contender *contender, const char *note) {
  double row[COLUMNS];
  for (size_t i = 0; i < COLUMNS; i++) {
    double *values = contender->columns[i].items;
    size_t count = contender->columns[i].count;
    qsort(values, count, sizeof *values, compare_numbers);
    row[i] = (values[(count - 1) / 2] + values[count / 2]) / 2;
  }
  print_row(row, "median", note);
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"against", required_argument, NULL, 'a'}, {"icd", required_argument, NULL, 'i'}, {0}};
  static const char *const notes[] = {"", ", by the other build"};
  Arena arena = {0};
  Error error;
  Contender contenders[] = {{.program = CLVERDICT}, {0}};
  Strings icds = {0}, findings = {0};
  for (int key; (key = getopt_long(argc, argv, "", options, NULL)) != -1;) {
    if (key == 'a')
      contenders[1].program = optarg;
    else if (key == 'i')
      LIST_PUSH(&arena, icds, optarg);
    else
      return 2;
  }
  for (int i = optind; i < argc; i++)
    LIST_PUSH(&arena, findings, argv[i]);
  if (!icds.count && !findings.count)
    LIST_PUSH(&arena, icds, POCL_ICD);
  const char *folder = folder_make_temporary(&arena, &error);
  require(folder, &error);
  for (size_t i = 0; i < icds.count; i++)
    add_findings(icds.items[i], arena_printf(&arena, "%s/%zu", folder, i), &findings, &arena);

  size_t count = contenders[1].program ? 2 : 1;
  puts(findings.count ? " seconds processor  checks  before  after (characters)" : "No findings.");
  for (size_t i = 0; i < findings.count * count; i++)
    measure(&contenders[i % count], findings.items[i / count], path_join(&arena, folder, "copy"),
            notes[i % count], &arena);
  for (size_t i = 0; i < count && findings.count; i++)
    print_medians(&contenders[i], notes[i]);
  folder_remove(folder);
  arena_free(&arena);
  return !findings.count;
}
