// clverdict report: writes OUT/index.html. It takes no lock, so the campaign may be running.
#include "harness/commands/cli.h"
#include "harness/commands/report/page.h"
#include "oracles/support/base/text.h"

typedef struct {
  SharedOptions shared;
  const char *out;
} ReportOptions;

static error_t parse(int key, char *value, struct argp_state *state) {
  ReportOptions *options = state->input;
  switch (key) {
  case ARGP_KEY_INIT: state->child_inputs[0] = &options->shared; return 0;
  case ARGP_KEY_NO_ARGS: argp_error(state, "a campaign's folder is needed"); return 0;
  case ARGP_KEY_ARG:
    if (options->out)
      return ARGP_ERR_UNKNOWN;
    options->out = value;
    return 0;
  default: return ARGP_ERR_UNKNOWN;
  }
}

int command_report(int argc, char **argv) {
  static const struct argp parser = {
      .parser = parse,
      .args_doc = "OUT",
      .doc = "Writes the campaign in OUT as one page, OUT/index.html, also while it is running.",
      .children = shared_options,
  };
  ReportOptions options = {0};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  Error error;
  Store *store = store_open_to_read(options.out, &error);
  const char *page = store ? page_write(store, &options.shared.arena, &error) : NULL;
  store_close(store);
  if (page && options.shared.json)
    cli_print_json(json_pack("{si so}", "format", 1, "page", text_to_json(page)));
  else if (page)
    puts(page);
  int status = page ? EXIT_NOTHING_FOUND : cli_fail(EXIT_BAD_INPUT, "%s", error.message);
  arena_free(&options.shared.arena);
  return status;
}
