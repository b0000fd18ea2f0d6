// clverdict reduce: shrinks one finding in place.
#include "harness/cli/cli.h"
#include "harness/reduce/reducer.h"
#include "oracles/base/file.h"
#include "oracles/base/process.h"
#include "oracles/base/text.h"
#include "oracles/frontend/program.h"

#include <ctype.h>
#include <inttypes.h>
#include <sched.h>
#include <unistd.h>

typedef struct {
  SharedOptions shared;
  ReduceOptions reduce;
} Options;

typedef struct {
  size_t characters, work_items, bytes; // Characters that are not blank; bytes of arguments.
} Size;

enum { KEY_TIME = 256, KEY_NO_CVISE };

static const struct argp_option options_table[] = {
    {"time", KEY_TIME, "SECONDS", 0,
     "stop after this long; C-Vise gets what the built-in pass leaves", 0},
    {"no-cvise", KEY_NO_CVISE, NULL, 0, "use only the built-in pass", 0},
    {"jobs", 'j', "N", 0, "check this many proposals at once (the processors, up to 8)", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  switch (key) {
  case ARGP_KEY_INIT: state->child_inputs[0] = &options->shared; break;
  case ARGP_KEY_ARG: options->reduce.folder = value; break;
  case KEY_TIME: options->reduce.seconds = cli_parse_seconds(state, "--time", value); break;
  case KEY_NO_CVISE: options->reduce.without_cvise = true; break;
  case 'j': options->reduce.jobs = (unsigned)cli_parse_number(state, "-j", value, 1, 256); break;
  case ARGP_KEY_END:
    if (state->arg_num != 1)
      argp_error(state, "name one finding's folder: OUT/findings/ID");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static Size size_of(const Finding *finding) {
  const Case *input = finding->input;
  Size size = {.work_items = input ? ndrange_work_items(&input->range) : 0};
  for (const char *c = finding->source.text; *c; c++)
    size.characters += !isspace((unsigned char)*c);
  for (size_t i = 0; input && i < input->argument_count; i++)
    size.bytes += input->arguments[i].bytes ? input->arguments[i].size : 0;
  return size;
}

static json_t *size_json(Size size) {
  return json_pack("{sI sI sI}", "characters", (json_int_t)size.characters, "work_items",
                   (json_int_t)size.work_items, "bytes", (json_int_t)size.bytes);
}

static void show_progress(const char *stage, const Finding *best, uint64_t checks) {
  Size size = size_of(best);
  fprintf(stderr, "%s%s: %zu characters, %zu work-items, %zu bytes after %" PRIu64 " checks%s",
          isatty(STDERR_FILENO) ? "\033[K" : "", stage, size.characters, size.work_items,
          size.bytes, checks, isatty(STDERR_FILENO) ? "\r" : "\n");
}

static void show_result(const Options *options, const Reduction *reduction, const Finding *result,
                        double seconds) {
  const char *folder = options->reduce.folder;
  Size before = size_of(options->reduce.finding), after = size_of(result);
  fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
  if (*reduction->cvise.message)
    cli_fail(0, "%s; only the built-in pass ran (Debian's package is cvise)",
             reduction->cvise.message);
  if (options->shared.json) {
    cli_print_json(json_pack("{si so so sf sI sb sb so so}", "format", 1, "id",
                             text_to_json(result->id), "dir", text_to_json(folder), "seconds",
                             seconds, "checks", (json_int_t)reduction->checks, "changed",
                             reduction->changed, "interrupted", (bool)*options->reduce.cancel,
                             "before", size_json(before), "after", size_json(after)));
    return;
  }
  printf("%s\n%zu to %zu characters, %zu to %zu work-items and %zu to %zu bytes, in %.0f s.\n",
         after.characters < 2000 ? result->source.text : "", before.characters, after.characters,
         before.work_items, after.work_items, before.bytes, after.bytes, seconds);
  if (*options->reduce.cancel)
    puts("Interrupted: the same command goes on from here.");
  if (reduction->changed)
    printf("%s/report.md is ready. What it replaces is in %s/.\n", folder, FINDING_ORIGINAL);
}

static int reduce(Options *options) {
  Arena *arena = &options->shared.arena;
  double start = process_clock();
  ReduceOptions *reduce = &options->reduce;
  Finding *finding = ARENA_NEW(arena, Finding), result;
  Locator *locator = ARENA_NEW(arena, Locator);
  *locator = (Locator){.options = &options->shared.targets, .arena = arena};
  Located located;
  Error error;
  if (folder_exists(path_join(arena, reduce->folder, "findings")))
    return cli_fail(EXIT_BAD_INPUT, "%s is a campaign: name one folder in its findings/",
                    reduce->folder);
  if (!finding_read(reduce->folder, arena, finding, &error) ||
      !locate_targets(locator, &finding->target, &located, &error))
    return cli_fail(EXIT_BAD_INPUT, "%s", error.message);
  if (!located.count || !program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  reduce->target = located.items[0];
  for (size_t i = 0; i < located.count; i++)
    if (!strcmp(located.items[i]->about.id, finding->target.id))
      reduce->target = located.items[i];
  reduce->finding = finding;
  reduce->locator = locator;
  reduce->cancel = cli_catch_interrupts();
  Reduction reduction;
  if (!reduce_finding(reduce, &reduction, &error) ||
      !finding_read(reduce->folder, arena, &result, &error)) {
    const char *changes = locate_variable_changes(&finding->target, reduce->target, arena);
    return cli_fail(reduction.cannot_start ? EXIT_NOTHING_CHECKED : EXIT_BAD_INPUT, "%s%s%s",
                    error.message, *changes ? "; " : "", changes);
  }
  show_result(options, &reduction, &result, process_clock() - start);
  return EXIT_NOTHING_FOUND;
}

int command_reduce(int argc, char **argv) {
  static const struct argp parser = {
      .options = options_table,
      .parser = parse,
      .args_doc = "FINDING",
      .doc =
          "Shrinks a finding's range, buffers, values and source in place, and keeps the original. "
          "At every step the case stays defined, and fails in the same way.",
      .children = shared_options,
  };
  cpu_set_t processors;
  int count = sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
  Options options = {
      .reduce = {.jobs = count < 8 ? (unsigned)count : 8, .progress = show_progress}};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  int status = reduce(&options);
  arena_free(&options.shared.arena);
  return status;
}
