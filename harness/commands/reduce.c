// clverdict reduce: shrinks one finding in place, or all of a campaign.
#include "harness/commands/bug_list.h"
#include "harness/commands/bug_print.h"
#include "harness/finding/features.h"
#include "harness/reduce/reducer.h"
#include "oracles/compiler/clang/program.h"
#include "oracles/machine/oracle.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"
#include "oracles/support/model/module.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
  SharedOptions shared;
  const char *path;
  ReduceOptions reduce;
} Options;

typedef struct {
  size_t characters, work_items, bytes; // Characters that are not blank; bytes of arguments.
} Size;

enum { KEY_TIME = 256, KEY_NO_CVISE };

static const struct argp_option options_table[] = {
    {"time", KEY_TIME, "SECONDS", 0,
     "give a finding this long; C-Vise gets what the built-in pass leaves, for all its passes", 0},
    {"no-cvise", KEY_NO_CVISE, NULL, 0, "use only the built-in pass", 0},
    {"jobs", 'j', "N", 0, "check this many proposals at once (the processors, up to 8)", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  switch (key) {
  case ARGP_KEY_ARG: options->path = value; break;
  case KEY_TIME: options->reduce.seconds = cli_parse_seconds(state, "--time", value); break;
  case KEY_NO_CVISE: options->reduce.without_cvise = true; break;
  case 'j': options->reduce.jobs = (unsigned)cli_parse_number(state, "-j", value, 1, 256); break;
  case ARGP_KEY_END:
    if (state->arg_num != 1)
      argp_error(state, "name one finding's folder, OUT/findings/ID, or a campaign's");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static size_t module_bytes(const Source *source) {
  Arena arena = {0};
  size_t bytes = module_of_source(source, &arena).count * sizeof(uint32_t);
  arena_free(&arena);
  return bytes;
}

static Size size_of(const TestCase *test) {
  const Case *input = test->input;
  Size size = {source_is_module(&test->source) ? module_bytes(&test->source)
                                               : text_count_nonblank(test->source.text),
               .work_items = input ? ndrange_work_items(&input->range) : 0};
  for (size_t i = 0; input && i < input->argument_count; i++)
    size.bytes += input->arguments[i].bytes ? input->arguments[i].size : 0;
  return size;
}

static json_t *size_json(Size size) {
  return json_pack("{sI sI sI}", "characters", (json_int_t)size.characters, "work_items",
                   (json_int_t)size.work_items, "bytes", (json_int_t)size.bytes);
}

static void show_progress(const char *stage, const TestCase *best, uint64_t checks) {
  Size size = size_of(best);
  fprintf(stderr, "%s%s: %zu characters, %zu work-items, %zu bytes after %" PRIu64 " checks%s",
          isatty(STDERR_FILENO) ? "\033[K" : "", stage, size.characters, size.work_items,
          size.bytes, checks, isatty(STDERR_FILENO) ? "\r" : "\n");
}

// What became of one finding.
typedef struct {
  const char *folder;
  Finding before, after;
  Reduction reduction;
  double seconds;
  int status;
  Error error; // If there is a status.
} Entry;

static int shrink(Options *options, Entry *entry, Arena *arena) {
  double start = process_clock();
  ReduceOptions reduce = options->reduce;
  const Finding *finding = reduce.finding = &entry->before;
  Error *error = &entry->error;
  Located located;
  if (!locate_finding(reduce.locator, finding, &located, error))
    return EXIT_BAD_INPUT;
  if (!located.count)
    return EXIT_NOTHING_CHECKED;
  reduce.folder = entry->folder;
  reduce.target = located.items[0];
  for (size_t i = 0; i < located.count; i++)
    if (!strcmp(located.items[i]->about.id, finding->target.id))
      reduce.target = located.items[i];
  if (!locate_is_same_machine(&finding->target, reduce.target))
    cli_fail(0, "%s was found on %s, and is reduced on %s, which its report will then describe",
             finding->id, text_printable(finding->target.id, arena), reduce.target->about.id);
  bool ok = reduce_finding(&reduce, &entry->reduction, error) &&
            finding_read(reduce.folder, &options->shared.limits, arena, &entry->after, error);
  entry->seconds = process_clock() - start;
  fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
  if (*entry->reduction.cvise.message)
    cli_fail(0, "%s; only the built-in pass ran", entry->reduction.cvise.message);
  if (ok)
    return EXIT_NOTHING_FOUND;
  entry->after = *finding;
  const char *changes = locate_variable_changes(&finding->target, reduce.target, arena);
  error_set(error, "%s%s%s", error->message, *changes ? "; " : "", changes);
  return entry->reduction.cannot_start ? EXIT_NOTHING_CHECKED : EXIT_BAD_INPUT;
}

static json_t *entry_json(const Options *options, const Entry *entry, Arena *arena) {
  return json_pack(
      "{si so so sf sI sb sb sb so so so so}", "format", 1, "id", text_to_json(entry->after.id),
      "dir", text_to_json(entry->folder), "seconds", entry->seconds, "checks",
      (json_int_t)entry->reduction.checks, "changed", entry->reduction.changed, "finished",
      entry->after.is_fully_reduced, "interrupted", (bool)*options->reduce.cancel, "before",
      size_json(size_of(&entry->before.test)), "after", size_json(size_of(&entry->after.test)),
      "ingredients", text_to_json(features_words(entry->after.test.source.text, arena)), "error",
      text_to_json(entry->status ? entry->error.message : ""));
}

static void show_sizes(FILE *out, const Entry *entry) {
  Size before = size_of(&entry->before.test), after = size_of(&entry->after.test);
  fprintf(out, "%zu to %zu characters, %zu to %zu work-items and %zu to %zu bytes, in %.0f s.%s\n",
          before.characters, after.characters, before.work_items, after.work_items, before.bytes,
          after.bytes, entry->seconds,
          entry->after.is_fully_reduced ? ""
                                        : " Not finished: the same command goes on from here.");
}

static bool has_export(const char *folder, Arena *arena) {
  return file_exists(path_join(arena, folder, FINDING_PIGLIT)) ||
         file_exists(path_join(arena, folder, FINDING_SIM));
}

static int reduce_one(Options *options, const char *folder) {
  Arena *arena = &options->shared.arena;
  Entry entry = {.folder = folder};
  options->reduce.progress = show_progress;
  bool had_export = has_export(folder, arena);
  int status = finding_read(folder, &options->shared.limits, arena, &entry.before, &entry.error)
                   ? shrink(options, &entry, arena)
                   : EXIT_BAD_INPUT;
  if (status)
    return cli_fail(status, "%s", entry.error.message);
  if (options->shared.json) {
    cli_print_json(entry_json(options, &entry, arena));
    return status;
  }
  const Source *source = &entry.after.test.source;
  if (size_of(&entry.after.test).characters < 2000)
    fputs(source_is_module(source) ? module_assembly(source, &options->shared.arena) : source->text,
          stdout);
  putchar('\n');
  show_sizes(stdout, &entry);
  if (entry.reduction.changed)
    printf("%s/report.md is ready. What it replaces is in %s/.\n", folder, FINDING_ORIGINAL);
  if (had_export && !has_export(folder, arena))
    puts("What `export` wrote was of the larger case: export it again.");
  return status;
}

static void show_bugs(Options *options) {
  Arena *arena = &options->shared.arena;
  Docket docket;
  docket_read(options->path, &options->shared.limits, arena, &docket, &(Error){0});
  Bugs bugs = bugs_group(&docket.exhibits, &(Baseline){0}, &docket.decisions, arena);
  bug_print_list(&bugs, NULL, NULL);
}

// One finding that cannot be read or does not fail does not stop the others.
static int reduce_all(Options *options, const Strings *folders) {
  json_t *list = json_array();
  size_t done = 0;
  bool has_bad_input = false;
  for (size_t i = 0;
       i < folders->count && !*options->reduce.cancel && !options->reduce.locator->has_bad_options;
       i++) {
    Arena arena = {0};
    Entry entry = {.folder = folders->items[i], .status = EXIT_BAD_INPUT};
    if (finding_read(entry.folder, &options->shared.limits, &arena, &entry.before, &entry.error)) {
      entry.after = entry.before;
      entry.status = entry.before.is_fully_reduced ? 0 : shrink(options, &entry, &arena);
      json_array_append_new(list, entry_json(options, &entry, &arena));
    }
    if (entry.status) {
      cli_fail(0, "%s: %s", entry.folder, entry.error.message);
    } else if (entry.seconds > 0) {
      fprintf(stderr, "[%zu of %zu] %s: ", i + 1, folders->count, entry.after.id);
      show_sizes(stderr, &entry);
    }
    done += !entry.status;
    has_bad_input |= entry.status == EXIT_BAD_INPUT;
    arena_free(&arena);
  }
  if (options->shared.json)
    cli_print_json(json_pack("{si sO}", "format", 1, "findings", list));
  else
    show_bugs(options);
  json_decref(list);

  return has_bad_input             ? EXIT_BAD_INPUT
         : done || !folders->count ? EXIT_NOTHING_FOUND
                                   : EXIT_NOTHING_CHECKED;
}

static int reduce(void *context) {
  Options *options = context;
  Arena *arena = &options->shared.arena;
  Strings folders;
  Error error;
  if (!finding_list(options->path, arena, &folders, &error))
    return cli_refuse(&error);
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  Locator *locator = options->reduce.locator = ARENA_NEW(arena, Locator);
  *locator = (Locator){.options = &options->shared.targets, .arena = arena};
  options->reduce.cancel = cli_catch_interrupts();
  bool is_one =
      file_exists(options->path) || file_exists(path_join(arena, options->path, "finding.json"));
  int status = is_one && folders.count == 1 ? reduce_one(options, folders.items[0])
                                            : reduce_all(options, &folders);
  if (*options->reduce.cancel)
    fputs("Interrupted: the same command goes on from here.\n", stderr);
  return status;
}

int command_reduce(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "FINDING|OUT",
      .description =
          "Shrinks a finding's range, buffers, values and source in place, and keeps the original. "
          "At every step the case stays defined, and fails in the same way. Given a campaign, it "
          "does so for each finding, and lists their bugs.",
      .example = "out --time 120",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS,
      .flags = options_table,
      .parse = parse,
      .run = reduce,
  };
  return cli_run(&line, argc, argv,
                 &(Options){.reduce.jobs = (unsigned)size_min(process_core_count(), 8)});
}
