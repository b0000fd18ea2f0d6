// Compares guided search, AFL++ and blind random inputs, through the command line:
//
//   bench_search coverage SECONDS PATH [OPTION...]   what each reaches in the kernels at PATH
//   bench_search bugs SECONDS FILE... [-- OPTION...] the time to a first finding in each file
//
// A file loses its comments first, and with them any piglit header: only the kernel is given.
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "tests/support/command.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
  const char *name, *command, *option;
} methods[] = {{"guided", "fuzz", NULL}, {"AFL++", "afl", NULL}, {"blind", "fuzz", "--blind"}};

typedef struct {
  Arena arena;
  const char *folder, *seconds;
  char **options;
} Bench;

static Command command_for(Bench *bench, size_t method, const char *path, const char *out) {
  Strings words = {0};
  const char *fixed[] = {
      CLVERDICT, methods[method].command, path, "-o", out, "--time", bench->seconds,
      "--json",  methods[method].option};
  for (size_t i = 0; i < COUNT_OF(fixed) && fixed[i]; i++)
    LIST_PUSH(&bench->arena, words, fixed[i]);
  for (char **option = bench->options; *option; option++)
    LIST_PUSH(&bench->arena, words, *option);
  LIST_PUSH(&bench->arena, words, NULL);
  folder_remove(out);
  return (Command){.arguments = words.items};
}

static double member(json_t *object, const char *group, const char *name) {
  return json_number_value(json_object_get(json_object_get(object, group), name));
}

static void compare_coverage(Bench *bench, const char *path) {
  printf("%-8s %8s %14s %8s %10s\n", "method", "checked", "branch ways", "sharp", "cases");
  for (size_t method = 0; method < COUNT_OF(methods); method++) {
    Command command =
        command_for(bench, method, path, path_join(&bench->arena, bench->folder, "out"));
    CommandResult result;
    Error error;
    require(process_run(&command, &bench->arena, &result, &error), &error);
    json_t *summary = command_json(result);
    double checked = 0, covered = 0, total = 0, sharp = 0, unchecked = 0;
    size_t index = 0;
    json_t *kernel = NULL;
    json_array_foreach(json_object_get(summary, "kernels"), index, kernel) {
      checked += strcmp(json_string_value(json_object_get(kernel, "status")), "checked") == 0;
      covered += member(kernel, "branches", "covered");
      total += member(kernel, "branches", "total");
      sharp += member(kernel, "elements", "exact") + member(kernel, "elements", "bounded");
      unchecked += member(kernel, "elements", "unchecked");
    }
    printf("%-8s %8.0f %7.0f / %4.0f %7.1f%% %10.0f\n", methods[method].name, checked, covered,
           total, 100 * sharp / (sharp + unchecked), member(summary, "cases", "compared"));
    json_decref(summary);
  }
}

static const char *without_comments(Bench *bench, const char *path) {
  Error error;
  const char *next = text_read(path, 1 << 24, &bench->arena, &error);
  require(next, &error);
  Text text;
  FILE *stream = text_begin(&text);
  while (*next) {
    const char *end = strncmp(next, "/*", 2) == 0 ? strstr(next + 2, "*/") : NULL;
    if (end)
      next = end + 2;
    else if (strncmp(next, "//", 2) == 0)
      next = strchrnul(next, '\n');
    else
      fputc(*next++, stream);
  }
  const char *source = text_end(&text, &bench->arena);
  const char *bare = path_join(&bench->arena, bench->folder, "bare.cl");
  require(file_write(bare, source, strlen(source), &error), &error);
  return bare;
}

static bool has_finding(const char *findings) {
  DIR *folder = opendir(findings);
  bool found = false;
  for (struct dirent *entry = NULL; folder && !found && (entry = readdir(folder));)
    found = entry->d_name[0] != '.';
  if (folder)
    closedir(folder);
  return found;
}

static void time_to_finding(Bench *bench, const char *path) {
  printf("%-40s", path_name(path));
  const char *bare = without_comments(bench, path);
  for (size_t method = 0; method < COUNT_OF(methods); method++) {
    const char *out = arena_printf(&bench->arena, "%s/out%zu", bench->folder, method);
    const char *findings = path_join(&bench->arena, out, "findings");
    Command command = command_for(bench, method, bare, out);
    Process process;
    Error error;
    double start = process_clock();
    require(process_start(&command, (const int[]){-1, -1, -1}, 3, &process, &error), &error);
    while (!has_finding(findings) && !process_has_ended(&process))
      usleep(20000);
    double seconds = process_clock() - start;
    kill(process.id, SIGTERM);
    while (!process_has_ended(&process))
      usleep(20000);
    CommandResult result;
    process_finish(&process, &result);
    if (has_finding(findings))
      printf(" %7.1f", seconds);
    else
      printf(" %7s", result.signal || result.exit_status ? "error" : "missed");
  }
  putchar('\n');
}

int main(int argc, char **argv) {
  bool is_coverage = argc >= 4 && strcmp(argv[1], "coverage") == 0;
  if (!is_coverage && (argc < 4 || strcmp(argv[1], "bugs") != 0)) {
    fputs("usage: bench_search coverage SECONDS PATH [OPTION...]\n"
          "       bench_search bugs SECONDS FILE... [-- OPTION...]\n",
          stderr);
    return 2;
  }
  setvbuf(stdout, NULL, _IONBF, 0);
  Bench bench = {.seconds = argv[2], .options = argv + 4};
  Error error;
  bench.folder = folder_make_temporary(&bench.arena, &error);
  require(bench.folder, &error);
  if (is_coverage) {
    compare_coverage(&bench, argv[3]);
  } else {
    int end = 3;
    while (end < argc && strcmp(argv[end], "--") != 0)
      end++;
    bench.options = argv + end + (end < argc);
    printf("%-40s %7s %7s %7s\n", "seconds to a finding", methods[0].name, methods[1].name,
           methods[2].name);
    for (int i = 3; i < end; i++)
      time_to_finding(&bench, argv[i]);
  }
  folder_remove(bench.folder);
  arena_free(&bench.arena);
  return 0;
}
