// clverdict triage: groups a folder's findings into bugs, and gathers the evidence that this needs.
#include "harness/triage/triage.h"

#include "harness/commands/bug_list.h"
#include "harness/commands/bug_print.h"
#include "harness/store/store.h"
#include "oracles/compiler/clang/program.h"
#include "oracles/support/base/deadline.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

#include <math.h>

typedef struct {
  Strings names;
  bool joins;
} Request;

typedef struct {
  SharedOptions shared;
  const char *out;
  double seconds, start;
  unsigned jobs;
  bool lists;
  LIST(Request) requests;
} Options;

enum { KEY_TIME = 256, KEY_JOIN, KEY_SPLIT, KEY_LIST, USUAL_JOB_LIMIT = 8 };

static const struct argp_option options_table[] = {
    {"time", KEY_TIME, "SECONDS", 0, "stop after this long; the same command goes on from there",
     0},
    {"jobs", 'j', "N", 0, "work on N findings at once (default: one a core, up to 8)", 0},
    {"list", KEY_LIST, NULL, 0, "print every bug in full, and run nothing", 0},
    {"join", KEY_JOIN, "'A B...'", 0,
     "make one bug of those with these findings or keys, and run nothing; repeatable", 0},
    {"split", KEY_SPLIT, "'A...'", 0,
     "make these findings a bug of their own, and run nothing; repeatable", 0},
    {0},
};

// A key has commas of its own.
static Strings split_names(const char *text, Arena *arena) {
  return text_split(text, strchr(text, ':') ? " \t\n" : " \t\n,", arena);
}

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  Arena *arena = &options->shared.arena;
  switch (key) {
  case ARGP_KEY_ARG: options->out = value; break;
  case KEY_TIME: options->seconds = cli_parse_seconds(state, "--time", value); break;
  case 'j': options->jobs = (unsigned)cli_parse_number(state, "-j", value, 1, 256); break;
  case KEY_LIST: options->lists = true; break;
  case KEY_JOIN:
  case KEY_SPLIT:
    if (split_names(value, arena).count < (key == KEY_JOIN ? 2 : 1))
      argp_error(
          state,
          "--join needs two findings or more, and --split at least one, with spaces between them");
    LIST_PUSH(arena, options->requests, {split_names(value, arena), key == KEY_JOIN});
    break;
  case ARGP_KEY_END:
    if (state->arg_num != 1)
      argp_error(state, "name one campaign's folder");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static void report(void *context, const char *line) {
  const Options *options = context;
  Arena arena = {0};
  unsigned seconds = (unsigned)(process_clock() - options->start);
  fprintf(stderr, "[%u:%02u:%02u] %s\n", seconds / 3600, seconds / 60 % 60, seconds % 60,
          text_printable(line, &arena));
  arena_free(&arena);
}

// Those that the user names; or else those that the campaign ran on, as far as they are here.
static Located campaign_targets(Options *options, Locator *locator) {
  Arena *arena = &options->shared.arena;
  Located all = {0}, located;
  Error ignored;
  Store *store = store_open_to_read(options->out, &ignored);
  TargetIdentities recorded = store ? store_targets(store, arena) : (TargetIdentities){0};
  store_close(store);
  for (size_t i = 0;
       i < recorded.count && locate_targets(locator, &recorded.items[i], &located, &ignored); i++)
    for (size_t k = 0; k < located.count; k++)
      if (locate_is_same(&recorded.items[i], located.items[k]))
        LIST_PUSH(arena, all, located.items[k]);
  return all;
}

static int gather_evidence(Options *options, Baseline *baseline, Docket *docket,
                           TriageResult *result) {
  SharedOptions *shared = &options->shared;
  Error error;
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  Locator locator = {.options = &shared->targets, .arena = &shared->arena};
  const atomic_bool *interrupt = cli_catch_interrupts();
  Deadline deadline;
  deadline_start(&deadline, options->start + options->seconds - process_clock(), interrupt);
  if (baseline->bugs.count) {
    Located targets = campaign_targets(options, &locator);
    baseline_find_fixed(baseline, targets.items, targets.count, &deadline.has_passed);
  }
  TriageOptions triage = {baseline,      &locator,     &shared->limits,
                          options->jobs, deadline.end, &deadline.has_passed,
                          report,        options};
  bool ok = triage_run(&triage, docket, &shared->arena, result, &error);
  deadline_stop(&deadline);
  if (ok && result->steps_left)
    fprintf(stderr, "%s, with %zu step%s to go. The same command goes on from here.\n",
            *interrupt ? "Stopped" : "The time is up", result->steps_left,
            result->steps_left == 1 ? "" : "s");
  return ok ? 0 : cli_refuse(&error);
}

static int follow_requests(Options *options, const Baseline *baseline, Docket *docket) {
  Arena *arena = &options->shared.arena;
  Error error;
  for (const Request *one = options->requests.items;
       one < options->requests.items + options->requests.count; one++) {
    Bugs bugs = bugs_group(&docket->exhibits, baseline, &docket->decisions, arena);
    if (!(one->joins ? docket_join : docket_split)(docket, &bugs, one->names, arena, &error))
      return cli_refuse(&error);
  }
  return 0;
}

static int triage(void *context) {
  Options *options = context;
  SharedOptions *shared = &options->shared;
  Baseline baseline = {0};
  Docket docket;
  TriageResult result = {0};
  Error error;
  int status = bug_list_read_known(shared, &baseline);
  if (status)
    return status;
  if (!docket_read(options->out, &shared->limits, &shared->arena, &docket, &error))
    return cli_refuse(&error);
  for (size_t i = 0; i < docket.damaged.count; i++)
    cli_fail(0, "a damaged finding is left out: %s", docket.damaged.items[i]);
  bool runs_nothing = options->requests.count || options->lists;
  // A user who only reads or corrects the grouping has not changed what is known.
  if (runs_nothing && !shared->known_paths.count)
    baseline_recall(options->out, &shared->arena, &baseline);
  if ((status = runs_nothing ? follow_requests(options, &baseline, &docket)
                             : gather_evidence(options, &baseline, &docket, &result)))
    return status;
  Bugs bugs = bugs_group(&docket.exhibits, &baseline, &docket.decisions, &shared->arena);
  json_t *list = bug_list_publish(shared, &docket, &bugs, NULL, 0);
  if (!list)
    return EXIT_BAD_INPUT;
  if (shared->json)
    cli_print_json(json_pack("{si sf sO sI}", "format", 1, "seconds",
                             process_clock() - options->start, "bugs", list, "steps_left",
                             (json_int_t)result.steps_left));
  else if (options->lists)
    bug_print_in_full(&bugs);
  else
    bug_print_list(&bugs, NULL, result.steps_left ? options->out : NULL);
  json_decref(list);
  return bug_list_count(&bugs, BUG_NEW) ? EXIT_FINDINGS
         : docket.damaged.count         ? EXIT_BAD_INPUT
                                        : EXIT_NOTHING_FOUND;
}

int command_triage(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "OUT",
      .description = "Groups the findings in OUT into bugs. To tell bugs apart, it tries the "
                     "driver's switches, reduces findings, and bisects the compiler's passes. It "
                     "exits with 1 if a bug is new.",
      .example = "out --time 600 --known last-night --junit bugs.xml",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS | SHOWS_KNOWN | SHOWS_JUNIT,
      .flags = options_table,
      .parse = parse,
      .run = triage,
  };
  return cli_run(&line, argc, argv,
                 &(Options){.seconds = INFINITY,
                            .start = process_clock(),
                            .jobs = (unsigned)size_min(process_core_count(), USUAL_JOB_LIMIT)});
}
