// clverdict merge: joins campaigns, such as the shards of a job array, into one.
#include "harness/commands/report/page.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/process.h"

typedef struct {
  SharedOptions shared;
  Strings shards;
  const char *out;
} MergeOptions;

static const struct argp_option options_table[] = {
    {"out", 'o', "OUT", 0, "the joined campaign; what it holds already is not counted twice", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  MergeOptions *options = state->input;
  switch (key) {
  case ARGP_KEY_ARG: LIST_PUSH(&options->shared.arena, options->shards, value); break;
  case 'o': options->out = value; break;
  case ARGP_KEY_END:
    if (!options->out || !*options->out || !options->shards.count)
      argp_error(state, "-o OUT and at least one SHARD are needed");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

// Of two results for one cell, a failure wins, and otherwise the one with more cases.
static bool says_more(const json_t *cell, const json_t *other) {
  bool fails = !strcmp(json_text(cell, "result"), "fail"),
       other_fails = !strcmp(json_text(other, "result"), "fail");
  return fails != other_fails ? fails
                              : json_count(cell, "compared") > json_count(other, "compared");
}

// Joins the tables of `conform`, if there are any, and adds the result to the summary.
static bool merge_conformance(MergeOptions *options, json_t *summary, Error *error) {
  json_t *cells = json_object(), *joined = json_array(), *cell;
  for (size_t s = 0, i; s <= options->shards.count; s++) {
    json_t *table = page_read_conformance(s ? options->shards.items[s - 1] : options->out);
    json_array_foreach(table, i, cell) {
      const char *key =
          arena_printf(&options->shared.arena, "%s %s %s", json_text(cell, "function"),
                       json_text(cell, "type"), json_text(cell, "target"));
      if (!json_object_get(cells, key) || says_more(cell, json_object_get(cells, key)))
        json_object_set(cells, key, cell);
    }
    json_decref(table);
  }
  const char *key;
  json_object_foreach(cells, key, cell) json_array_append(joined, cell);
  bool is_empty = !json_array_size(joined);
  if (!is_empty)
    json_object_set(summary, "conformance", joined);
  json_decref(joined);
  json_decref(cells);
  return is_empty || page_keep_conformance(options->out, summary, error);
}

static int merge(void *context) {
  MergeOptions *options = context;
  double start = process_clock();
  SummaryOptions summary = {.shared = &options->shared};
  Error error;
  if (bug_list_read_known(&options->shared, &summary.baseline))
    return EXIT_BAD_INPUT;
  Store *store = store_open(options->out, NULL, &error);
  if (!store)
    return cli_refuse(&error);
  // A shard whose job never ran does not keep the others out.
  size_t merged = 0;
  for (size_t i = 0; i < options->shards.count; i++)
    merged += (store_merge(store, options->shards.items[i], &error) &&
               docket_adopt_decisions(options->out, options->shards.items[i], &error)) ||
              cli_fail(false, "%s", error.message);
  const char *missing = store_missing_shards(store, &options->shared.arena);
  if (missing)
    cli_fail(0, "the totals are incomplete, as %s lacks shard %s", options->out, missing);
  int status = EXIT_BAD_INPUT;
  json_t *totals = merged && store_finish(store, &error) ? store_summary(store) : NULL;
  summary_warn(store);
  if (totals && merge_conformance(options, totals, &error)) {
    summary.seconds = process_clock() - start;
    status = summary_print(options->out, json_incref(totals), &summary);
  } else if (merged) {
    cli_refuse(&error);
  }
  json_decref(totals);
  store_close(store);
  return merged == options->shards.count ? status : EXIT_BAD_INPUT;
}

int command_merge(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "-o OUT SHARD...",
      .description =
          "Joins campaigns, from any machines and drivers. Findings with one cause become one.",
      .example = "-o all shard-0 shard-1",
      .shows = SHOWS_KNOWN | SHOWS_JUNIT,
      .flags = options_table,
      .parse = parse,
      .run = merge,
  };
  return cli_run(&line, argc, argv, &(MergeOptions){0});
}
