// clverdict report: writes OUT/index.html. It takes no lock, so the campaign may be running.
#include "harness/commands/bug_list.h"
#include "harness/commands/report/page.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/text.h"

typedef struct {
  SharedOptions shared;
  const char *out;
} ReportOptions;

static error_t parse(int key, char *value, struct argp_state *state) {
  ReportOptions *options = state->input;
  switch (key) {
  case ARGP_KEY_NO_ARGS: argp_error(state, "a campaign's folder is needed"); return 0;
  case ARGP_KEY_ARG:
    if (options->out)
      return ARGP_ERR_UNKNOWN;
    options->out = value;
    return 0;
  default: return ARGP_ERR_UNKNOWN;
  }
}

static int report(void *context) {
  ReportOptions *options = context;
  Baseline baseline = {0};
  int status = bug_list_read_known(&options->shared, &baseline);
  if (status)
    return status;
  if (!options->shared.known_paths.count)
    baseline_recall(options->out, &options->shared.arena, &baseline);
  Error error;
  Store *store = store_open_to_read(options->out, &error);
  const char *page = store ? page_write(store, &baseline, &options->shared.arena, &error) : NULL;
  summary_warn(store);
  store_close(store);
  if (page && options->shared.json)
    cli_print_json(json_pack("{si so}", "format", 1, "page", text_to_json(page)));
  else if (page)
    puts(page);
  return page ? EXIT_NOTHING_FOUND : cli_refuse(&error);
}

int command_report(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "OUT",
      .description =
          "Writes the campaign in OUT as one page, OUT/index.html, also while it is running.",
      .example = "out",
      .shows = SHOWS_KNOWN,
      .parse = parse,
      .run = report,
  };
  return cli_run(&line, argc, argv, &(ReportOptions){0});
}
