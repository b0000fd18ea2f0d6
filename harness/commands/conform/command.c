// clverdict conform: every built-in function against the specification's bounds.
#include "harness/commands/conform/matrix.h"
#include "harness/commands/report/page.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"

enum { USUAL_JOB_LIMIT = 8 }; // Each job has a worker for every target.

typedef struct {
  SharedOptions shared;
  const char *out;
  Strings only;
  double seconds;
  uint64_t seed;
  unsigned jobs;
  bool list;
} Options;

enum { KEY_ONLY = 256, KEY_TIME, KEY_SEED, KEY_LIST };

static const struct argp_option options_table[] = {
    {"out", 'o', "OUT", 0, "the folder for findings and junit.xml", 0},
    {"only", KEY_ONLY, "GLOB", 0, "test the functions with such a name; repeatable", 0},
    {"time", KEY_TIME, "SECONDS", 0, "spend this long, on more inputs", 0},
    {"seed", KEY_SEED, "N", 0, "for the random inputs (default 0)", 0},
    {"jobs", 'j', "N", 0, "functions to test at once (default: one a core, up to 8)", 0},
    {"list", KEY_LIST, NULL, 0, "print the functions' names, and run nothing", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  switch (key) {
  case 'o': options->out = value; break;
  case 'j': options->jobs = (unsigned)cli_parse_number(state, "-j", value, 1, 1024); break;
  case KEY_ONLY: LIST_PUSH(&options->shared.arena, options->only, value); break;
  case KEY_TIME: options->seconds = cli_parse_seconds(state, "--time", value); break;
  case KEY_SEED: options->seed = cli_parse_number(state, "--seed", value, 0, UINT64_MAX); break;
  case KEY_LIST: options->list = true; break;
  case ARGP_KEY_END:
    if (!options->out && !options->list)
      argp_error(state, "name a folder for the results with -o OUT");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static void show_progress(const Function *function, size_t done, size_t count) {
  fprintf(stderr, "[%zu/%zu] %s\n", done, count, function->name);
}

static int list_functions(const Suite *suite, bool as_json) {
  json_t *names = json_array();
  for (size_t i = 0; i < suite->functions.count; i++) {
    json_array_append_new(names, json_string(suite->functions.items[i].name));
    if (!as_json)
      puts(suite->functions.items[i].name);
  }
  if (as_json)
    cli_print_json(json_pack("{si sO}", "format", 1, "functions", names));
  json_decref(names);
  return EXIT_NOTHING_FOUND;
}

static int run_suite(Options *options, Suite *suite, SummaryOptions summary_options) {
  Arena *arena = &options->shared.arena;
  double start = process_clock();
  Error error;
  if (!suite_run(suite, options->jobs, options->seconds, arena, &error))
    return cli_refuse(&error);
  const char *junit = matrix_junit(suite, arena);
  if (!file_write(path_join(arena, options->out, "junit.xml"), junit, strlen(junit), &error))
    return cli_refuse(&error);
  json_t *summary = store_summary(suite->intake.store);
  json_object_set_new(summary, "conformance", matrix_json(suite, arena));
  json_object_set_new(summary, "notice", json_string(NOT_CERTIFICATION));
  if (!page_keep_conformance(options->out, summary, &error)) {
    json_decref(summary);
    return cli_refuse(&error);
  }
  if (!options->shared.json)
    matrix_print(suite, stdout, arena);
  summary_options.seconds = process_clock() - start;
  int status = summary_print(options->out, summary, &summary_options);
  return status == EXIT_NOTHING_FOUND && matrix_has_unconfirmed(suite) ? EXIT_FINDINGS : status;
}

static int conform(Options *options, Suite *suite) {
  Arena *arena = &options->shared.arena;
  Targets targets;
  SummaryOptions summary_options = {&options->shared, .targets = &targets};
  Error error;
  if (!suite_select(suite, options->only, arena, &error))
    return cli_refuse(&error);
  if (options->list)
    return list_functions(suite, options->shared.json);
  if (bug_list_read_known(&options->shared, &summary_options.baseline))
    return EXIT_BAD_INPUT;
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  int status = cli_find_targets(&options->shared, &targets);
  if (status)
    return status;
  Store *store = store_open(options->out, &targets, &error);
  if (!store)
    return cli_refuse(&error);
  suite->intake = (Intake){.store = store, .targets = &targets, .cancel = cli_catch_interrupts()};
  summary_warn(store);
  summary_options.interrupt = suite->intake.cancel;
  status = run_suite(options, suite, summary_options);
  summary_warn(store);
  store_close(store);
  return status;
}

static int run(void *context) {
  Options *options = context;
  Suite suite = {.seed = options->seed, .progress = show_progress};
  int status = conform(options, &suite);
  suite_free(&suite);
  return status;
}

int command_conform(int argc, char **argv) {
  static const CommandLine line = {
      .description = "Tests each built-in function, in every type and vector width, against the "
                     "specification's bounds; and the calls of the host API that must "
                     "fail. " NOT_CERTIFICATION,
      .example = "-o out --only 'exp*'",
      .shows = SHOWS_TARGETS | SHOWS_KNOWN,
      .flags = options_table,
      .parse = parse,
      .run = run,
  };
  return cli_run(&line, argc, argv,
                 &(Options){.jobs = (unsigned)size_min(process_core_count(), USUAL_JOB_LIMIT)});
}
