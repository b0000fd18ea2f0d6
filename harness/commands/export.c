// clverdict export: a finding's case as a piglit test or an Oclgrind .sim file, in its folder.
#include "oracles/support/formats/export.h"
#include "harness/commands/cli.h"
#include "harness/finding/finding.h"
#include "harness/finding/locate.h"
#include "harness/judge/attempt.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

typedef struct {
  SharedOptions shared;
  const char *folder;
  bool piglit, sim;
} Options;

enum { KEY_PIGLIT = 256, KEY_SIM };

static const struct argp_option options_table[] = {
    {"piglit", KEY_PIGLIT, NULL, 0, "write FINDING/" FINDING_PIGLIT ", for cl-program-tester", 0},
    {"sim", KEY_SIM, NULL, 0, "write FINDING/" FINDING_SIM ", for oclgrind-kernel", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  switch (key) {
  case KEY_PIGLIT: options->piglit = true; break;
  case KEY_SIM: options->sim = true; break;
  case ARGP_KEY_ARG: options->folder = value; break;
  case ARGP_KEY_END:
    if (state->arg_num != 1 || (!options->piglit && !options->sim))
      argp_error(state, "name one finding's folder, and --piglit, --sim or both");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static int write_exports(Options *options, const Finding *finding, const PreparedTest *test) {
  Arena *arena = &options->shared.arena;
  Export export = {*finding->id ? finding->id : "finding",
                   &finding->test.source,
                   test->compilation.options,
                   prepared_signature(test),
                   prepared_input(test),
                   prepared_expectation(test),
                   finding->mismatch_count ? finding->mismatches : NULL,
                   finding->argument};
  const struct {
    bool is_wanted;
    const char *name;
    char *(*format)(const Export *, Arena *, Error *);
  } formats[] = {{options->piglit, FINDING_PIGLIT, export_piglit},
                 {options->sim, FINDING_SIM, export_sim}};
  json_t *files = json_array();
  int status = 0;
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (!formats[i].is_wanted)
      continue;
    Error error;
    const char *text = formats[i].format(&export, arena, &error);
    const char *path = path_join(arena, options->folder, formats[i].name);
    if (!text || !file_write(path, text, strlen(text), &error))
      status = cli_refuse(&error);
    else if (options->shared.json)
      json_array_append_new(files, text_to_json(path));
    else
      puts(path);
  }
  if (options->shared.json)
    cli_print_json(json_pack("{si sO}", "format", 1, "files", files));
  json_decref(files);
  return status;
}

static int export_finding(void *context) {
  Options *options = context;
  Arena *arena = &options->shared.arena;
  Locator locator = {.options = &options->shared.targets, .arena = arena};
  Finding finding;
  Located located;
  Error error;
  if (!finding_read(options->folder, &options->shared.limits, arena, &finding, &error) ||
      !locate_finding(&locator, &finding, &located, &error))
    return cli_refuse(&error);
  if (source_is_module(&finding.test.source))
    return cli_fail(EXIT_BAD_INPUT, "neither format takes a SPIR-V module: use repro.c");
  if (!finding.test.input || finding.test.history_count || finding.kind == FAILURE_STRAY_WRITE)
    return cli_fail(EXIT_BAD_INPUT, "%s",
                    !finding.test.input
                        ? "a finding about the build has no case: both tools take kernel.cl"
                        : "neither format has guard zones or several launches: use repro.c");
  if (delivery_needs_script(&finding.test.itinerary, finding.test.input))
    return cli_fail(EXIT_BAD_INPUT, "neither tool takes another route through the host API, or "
                                    "passes a pointer into a buffer: use repro.c");
  // The expected values depend on the device's profile.
  if (!located.count)
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  Runner *runner = runner_create(located.items[0], NULL);
  Attempt attempt = {0};
  int status = attempt_prepare(&attempt, runner, &finding.test)
                   ? write_exports(options, &finding, &attempt.test)
                   : cli_fail(EXIT_NOTHING_CHECKED, "%s", attempt.observation.summary);
  attempt_free(&attempt);
  runner_free(runner);
  return status;
}

int command_export(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "FINDING",
      .description = "Writes a finding's case for other tools, where their format can hold it.",
      .example = "--piglit out/findings/ID",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS,
      .flags = options_table,
      .parse = parse,
      .run = export_finding,
  };
  return cli_run(&line, argc, argv, &(Options){0});
}
