// clverdict run: given cases, one file at a time and on every target at once.
#include "harness/campaign/providers/files.h"
#include "harness/commands/cli.h"
#include "harness/commands/run/verdict.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/parallel.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"

#include <inttypes.h>

typedef struct {
  SharedOptions shared;
  SourceFiles files;
  const char *out, *prelude;
  bool oracle_only;
  RunOptions run; // What all columns have in common.
} Options;

// One target, or the oracle alone with one set of build options, and its work on one file.
typedef struct {
  RunOptions run;
  const char *id;
  const Given *given;
  Arena arena;
  Verdicts verdicts;

} Column;

typedef struct {
  size_t results[RESULT_COUNT];
  size_t vacuous; // Passes of a case in which no element could be checked.
  bool has_bad_input, has_forced;
  bool *ran;     // For each column.
  json_t *tests; // NULL without --json.
} Totals;

enum {
  KEY_ORACLE_ONLY = 256,
  KEY_FORCE,
  KEY_DUMP,
  KEY_PRELUDE,
  KEY_SPECIALIZE,
  KEY_BENIGN_RACES,
  KEY_SUB_GROUP_SIZE,
  KEY_ROUTE,
};

static const struct argp_option options_table[] = {
    {"oracle-only", KEY_ORACLE_ONLY, NULL, 0,
     "use no driver: is each case defined, and are its expected values allowed?", 0},
    {"force", KEY_FORCE, NULL, 0, "run a case that is not defined, and show hashes with no verdict",
     0},
    {"out", 'o', "OUT", 0, "keep failures as findings in this folder", 0},
    {"dump", KEY_DUMP, NULL, 0, "print every output: the driver's, or what the oracle allows", 0},
    {"prelude", KEY_PRELUDE, "FILE", 0, "put this text before each source", 0},
    {"specialize", KEY_SPECIALIZE, "ID=VALUE", 0,
     "set a specialization constant of each SPIR-V module; repeatable", 0},
    {"benign-races", KEY_BENIGN_RACES, NULL, 0, "allow racing stores of the same bits", 0},
    {"sub-group-size", KEY_SUB_GROUP_SIZE, "N", 0, "the size to assume with --oracle-only", 0},
    {"route", KEY_ROUTE, "NAME", 0,
     "also send each case through this route of the host API; repeatable", 0},
    {0},
};

// A folder stands for its case.json, or else for its .cl files. Whatever is wrong with a path is
// reported when its turn comes.
static void add_path(Options *options, const char *path) {
  Arena *arena = &options->shared.arena;
  const char *own_case = path_join(arena, path, "case.json");
  Error ignored;
  if (file_exists(own_case))
    path = own_case;
  if (!folder_exists(path) || !source_files_add(&options->files, path, arena, &ignored))
    LIST_PUSH(arena, options->files.paths, path);
}

static error_t parse(int key, char *value, struct argp_state *state) {
  Options *options = state->input;
  OracleOptions *oracle = &options->run.oracle;
  const TargetOptions *targets = &options->shared.targets;
  switch (key) {
  case ARGP_KEY_ARG: add_path(options, value); break;
  case ARGP_KEY_NO_ARGS: argp_error(state, "name a case.json, a piglit .cl or a .sim file"); break;
  case 'o': options->out = value; break;
  case KEY_ORACLE_ONLY: options->oracle_only = true; break;
  case KEY_FORCE: options->run.force = true; break;
  case KEY_ROUTE:
    cli_parse_route(state, value, &options->run.routes, &options->shared.arena);
    break;
  case KEY_DUMP: options->run.dump = true; break;
  case KEY_SPECIALIZE:
    LIST_PUSH(&options->shared.arena, options->shared.specializations, value);
    break;
  case KEY_PRELUDE: options->prelude = value; break;
  case KEY_BENIGN_RACES: oracle->benign_races = true; break;
  case KEY_SUB_GROUP_SIZE:
    oracle->sub_group_size = (unsigned)cli_parse_number(state, "--sub-group-size", value, 1, 1024);
    break;
  case ARGP_KEY_END:

    options->files.options = cli_source_options(&options->shared, options->prelude);
    if (options->oracle_only &&
        (options->run.force || options->run.routes.count || options->out || targets->icds.count ||
         targets->patterns.count || targets->workers.count))
      argp_error(state, "--oracle-only uses no driver, so it takes no --force, --route, -o, --icd, "
                        "--target or --worker");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static json_t *fault_json(const Verdict *verdict, Arena *arena) {
  const Fault *fault = &verdict->fault;
  json_t *work_item = json_array();
  for (size_t d = 0; d < 3; d++)
    json_array_append_new(work_item,
                          fault->work_item[d] >> 53
                              ? json_string(arena_printf(arena, "0x%zx", fault->work_item[d]))
                              : json_integer((json_int_t)fault->work_item[d]));
  return json_pack("{ss so so si si so so}", "kind", fault_name(fault->kind), "message",
                   text_to_json(fault->message), "file", text_to_json(fault->position.file), "line",
                   fault->position.line, "column", fault->position.column, "work_item", work_item,
                   "argument", text_to_json(verdict->object));
}

static json_t *verdict_json(Column *column, const Verdict *verdict) {
  json_t *test = json_pack("{so so so ss so sf ss so}", "file", text_to_json(column->given->path),
                           "name", text_to_json(verdict->name), "target", text_to_json(column->id),
                           "result", result_name(verdict->result), "reason",
                           text_to_json(verdict->reason), "oracle_seconds", verdict->oracle_seconds,
                           "failure", verdict->failure, "finding", text_to_json(verdict->finding));
  json_object_set_new(test, "elements", cli_elements_json(verdict->elements));
  if (*verdict->failure)
    json_object_set_new(test, "ground", json_string(ground_name(verdict->ground)));
  if (verdict->fault.kind)
    json_object_set_new(test, "fault", fault_json(verdict, &column->arena));
  if (*verdict->dump)
    json_object_set_new(test, "dump", text_to_json(verdict->dump));
  json_t *hashes = verdict->actuals ? json_object() : NULL;
  for (size_t i = 0; verdict->actuals && i < verdict->actual_count; i++)
    if (verdict->actuals[i].size)
      json_object_set_new(hashes, verdict->argument_names[i],
                          json_sprintf("0x%016" PRIx64, verdict->actuals[i].hash));
  if (hashes)
    json_object_set_new(test, "hashes", hashes);
  return test;
}

static void print_indented(const char *text) {
  for (size_t length = 0; *text; text += length + (text[length] == '\n'))
    if ((length = strcspn(text, "\n")))
      printf("    %.*s\n", (int)length, text);
}

static bool checks_elements(const Verdict *verdict) {
  return verdict->elements[SHARPNESS_EXACT] || verdict->elements[SHARPNESS_BOUNDED];
}

static void print_verdict(const Column *column, const Verdict *verdict) {
  printf("%-11s %s: %s [%s]\n", result_name(verdict->result), column->given->path, verdict->name,
         column->id);
  print_indented(verdict->reason);
  print_indented(verdict->detail);
  const size_t *elements = verdict->elements;
  if (verdict->result != RESULT_SKIP && (checks_elements(verdict) || elements[SHARPNESS_UNCHECKED]))
    printf("    elements: %zu exact, %zu bounded, %zu unchecked\n", elements[SHARPNESS_EXACT],
           elements[SHARPNESS_BOUNDED], elements[SHARPNESS_UNCHECKED]);
  for (size_t i = 0; i < verdict->actual_count; i++)
    if (verdict->actuals[i].size)
      printf("    forced: %s hashes to %016" PRIx64 "\n", verdict->argument_names[i],
             verdict->actuals[i].hash);
  print_indented(verdict->dump);
  if (*verdict->finding)
    printf("    kept in %s\n", verdict->finding);
}

static void report_column(Column *column, bool *ran, Totals *totals) {
  for (size_t i = 0; i < column->verdicts.count; i++) {
    const Verdict *verdict = &column->verdicts.items[i];
    bool was_forced = column->run.force && (verdict->actuals || *verdict->failure);
    totals->results[verdict->result]++;
    totals->vacuous +=
        verdict->result == RESULT_PASS && verdict->is_defined && !checks_elements(verdict);
    totals->has_bad_input |= verdict->is_bad_input;
    totals->has_forced |= was_forced;
    *ran |= verdict->result == RESULT_PASS || verdict->result == RESULT_FAIL || was_forced;
    if (!totals->tests) {
      print_verdict(column, verdict);
      continue;
    }
    json_array_append_new(totals->tests, verdict_json(column, verdict));
    if (verdict->is_bad_input)
      cli_fail(EXIT_BAD_INPUT, "%s: %s", column->given->path, verdict->reason);
  }
  fflush(stdout);
}

static void *judge_column(void *context) {
  Column *column = context;
  column->verdicts = verdicts_of_file(&column->run, column->given, &column->arena);
  return NULL;
}

// A captured launch has one more column: the driver of the application, as it was recorded.
// Gives whether that says all that the oracle alone would.
static bool report_recording(Options *options, const Given *given, Totals *totals) {
  Column column = {.given = given};
  bool ran = false;
  LIST_PUSH(&column.arena, column.verdicts,
            verdict_of_recording(&options->run, given, &column.id, &column.arena));
  report_column(&column, &ran, totals);
  bool is_judged = column.verdicts.items[0].result != RESULT_UNSUPPORTED;
  arena_free(&column.arena);
  return is_judged && options->oracle_only && !options->run.dump &&
         !options->shared.targets.build_options.count;
}

static void run_file(Options *options, const char *path, Column *columns, size_t count,
                     Totals *totals) {
  Arena arena = {0};
  Given given;
  Error error;
  if (given_read(path, &options->files.options, &arena, &given, &error)) {
    if (given.test_count && given.tests->recording && report_recording(options, &given, totals))
      count = 0;
    for (size_t i = 0; i < count; i++) {
      columns[i].given = &given;
      columns[i].run.oracle.threads = (unsigned)(process_core_count() / count);
    }
    parallel_for_each(columns, count, sizeof *columns, judge_column);
    for (size_t i = 0; i < count; i++) {
      report_column(&columns[i], &totals->ran[i], totals);
      arena_free(&columns[i].arena);
    }
  } else {
    totals->has_bad_input = cli_refuse(&error);
    if (totals->tests)
      json_array_append_new(totals->tests,
                            json_pack("{so ss ss ss so sf ss ss so}", "file", text_to_json(path),
                                      "name", "", "target", "", "result", result_name(RESULT_SKIP),
                                      "reason", text_to_json(error.message), "oracle_seconds", 0.0,
                                      "failure", "", "finding", "", "elements",
                                      cli_elements_json((size_t[SHARPNESS_COUNT]){0})));
  }
  arena_free(&arena);
}

static int conclude(const Totals *totals, const Targets *targets) {
  if (totals->tests) {
    cli_print_json(json_pack("{si so}", "format", 1, "tests", totals->tests));
  } else {
    printf("%zu pass, %zu fail", totals->results[RESULT_PASS], totals->results[RESULT_FAIL]);
    for (Result result = RESULT_SKIP; result < RESULT_COUNT; result++)
      if (totals->results[result])
        printf(", %zu %s", totals->results[result], result_name(result));
    puts(totals->results[RESULT_UNDEFINED] && targets && !totals->has_forced
             ? "\nAn undefined case is the kernel's fault, not a driver's. --force runs it anyway."
             : "");
    if (totals->vacuous)
      printf("In %zu of the passes, the kernel wrote no element that could be checked.\n",
             totals->vacuous);
  }
  Error why;
  if (totals->has_bad_input)
    return EXIT_BAD_INPUT;
  if (totals->results[RESULT_FAIL])
    return EXIT_FINDINGS;
  if (!totals->results[RESULT_PASS])
    return EXIT_NOTHING_CHECKED;
  if (targets && !targets_answer_requests(targets, totals->ran, &why))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", why.message);
  return EXIT_NOTHING_FOUND;
}

// Without targets, each set of build options has a column.
static int run_files(Options *options, const Targets *targets, const atomic_bool *cancel) {
  Arena *arena = &options->shared.arena;
  const Strings *sets = &options->shared.targets.build_options;
  size_t count = targets ? targets->count : sets->count + !sets->count;
  Column *columns = ARENA_ARRAY(arena, Column, count);
  for (size_t i = 0; i < count; i++) {
    RunOptions *run = &columns[i].run;
    *run = options->run;
    if (targets) {
      run->runner = runner_create(&targets->items[i], &(RunnerOptions){.cancel = cancel});
      columns[i].id = targets->items[i].about.id;
    } else {
      run->options = sets->count ? sets->items[i] : "";
      columns[i].id = arena_printf(arena, "oracle%s%s", *run->options ? " " : "", run->options);
    }
  }
  Totals totals = {.ran = ARENA_ARRAY(arena, bool, count),
                   .tests = options->shared.json ? json_array() : NULL};
  for (size_t i = 0; i < options->files.paths.count && !(cancel && *cancel); i++)
    run_file(options, options->files.paths.items[i], columns, count, &totals);
  for (size_t i = 0; targets && i < count; i++)
    runner_free(columns[i].run.runner);
  int status = conclude(&totals, targets);
  return cancel && *cancel && !status ? cli_fail(EXIT_NOTHING_CHECKED, "interrupted") : status;
}

static int run(void *context) {
  Options *options = context;
  Error error;
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  if (options->oracle_only)
    return run_files(options, NULL, NULL);
  Targets targets;
  int status = cli_find_targets(&options->shared, &targets);
  if (status)
    return status;
  Intake intake = {.targets = &targets, .cancel = cli_catch_interrupts()};
  if (options->out && !(intake.store = store_open(options->out, &targets, &error)))
    return cli_refuse(&error);
  summary_warn(intake.store);
  options->run.intake = intake.store ? &intake : NULL;
  status = run_files(options, &targets, intake.cancel);
  options->run.intake = NULL;
  if (!intake.store)
    return status;
  if (!store_finish(intake.store, &error))
    status = cli_refuse(&error);
  summary_warn(intake.store);
  store_close(intake.store);
  return status;
}

int command_run(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "FILE|FOLDER...",
      .description =
          "Runs given cases: case.json files, piglit tests (.cl, .program_test) and Oclgrind's "
          ".sim files. The oracle says whether each is defined, and judges every driver by it.",
      .example = "out/findings/ID/case.json --dump",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS,
      .flags = options_table,
      .parse = parse,
      .run = run,
  };
  return cli_run(&line, argc, argv, &(Options){0});
}
