// clverdict check: runs an application, judges the launches that it made, and says for each kernel
// whether the kernel or the driver is at fault.
#include "harness/commands/bug_print.h"
#include "harness/commands/check/kernels.h"
#include "harness/commands/summary.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
  ApplicationOptions application;
  bool benign_races;

  Baseline baseline;
  Targets targets;
  size_t asked_count; // The first targets are those that the user named.
  ApplicationRun run;
  KernelVerdict *kernels;
  Strings drivers, findings; // Ids: the application's drivers, and this run's findings.
  bool *ran;                 // For each target.
  bool has_trouble, has_loose_failure, has_unexplained_end;
} Check;

enum { KEY_BENIGN_RACES = 256 };

static const struct argp_option flags[] = {
    {"benign-races", KEY_BENIGN_RACES, NULL, 0, "allow racing stores of the same bits", 0},
    {0},
};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the type.
static error_t parse(int key, char *value, struct argp_state *state) {
  (void)value;
  ((Check *)state->input)->benign_races |= key == KEY_BENIGN_RACES;
  return key == KEY_BENIGN_RACES ? 0 : ARGP_ERR_UNKNOWN;
}

static void add_once(Strings *list, const char *text, Arena *arena) {
  if (!text_is_among(text, *list))
    LIST_PUSH(arena, *list, text);
}

static LaunchVerdict judge_launch_file(Check *check, Checker *checker, const char *path) {
  SharedOptions *shared = &check->application.shared;
  Arena scratch = {0};
  Given given;
  Error error;
  LaunchVerdict verdict = {LAUNCH_UNSUPPORTED, .reason = "interrupted"};
  if (*checker->intake->cancel)
    return verdict;
  if (!given_read(path, &(SourceOptions){.limits = shared->limits}, &scratch, &given, &error))
    verdict.reason = arena_printf(&shared->arena, "%s", error.message);
  else
    verdict = launch_check(checker, &given, &shared->arena);
  arena_free(&scratch);
  return verdict;
}

static void judge_kernels(Check *check, Checker *checker) {
  Arena *arena = &check->application.shared.arena;
  bool shows_progress = isatty(STDERR_FILENO);
  size_t done = 0;
  for (size_t k = 0; k < check->run.kernels.count; k++) {
    const CapturedKernel *captured = &check->run.kernels.items[k];
    check->kernels[k] = kernel_verdict_begin(captured, arena);
    for (size_t i = 0; i < captured->cases.count; i++) {
      if (shows_progress)
        fprintf(stderr, "\r\033[Kjudging launch %zu of %" PRIu64 ": %.40s", ++done,
                check->run.saved, text_printable(captured->name, arena));
      LaunchVerdict verdict = judge_launch_file(check, checker, captured->cases.items[i]);
      kernel_verdict_add(&check->kernels[k], captured->cases.items[i], &verdict, arena);
      if (verdict.target)
        add_once(&check->drivers, verdict.target, arena);
      for (size_t f = 0; f < verdict.findings.count; f++)
        add_once(&check->findings, verdict.findings.items[f], arena);
      if (verdict.trouble)
        check->has_trouble = cli_fail(EXIT_BAD_INPUT, "%s", verdict.trouble);
      check->has_loose_failure |= verdict.result == LAUNCH_FAIL && !verdict.findings.count;
      check->has_unexplained_end |= verdict.was_last && verdict.result >= LAUNCH_UNDECIDED;
    }
  }
  if (shows_progress)
    fputs("\r\033[K", stderr);
}

static void judge_all(Check *check, const Intake *intake) {
  Arena *arena = &check->application.shared.arena;
  size_t count = check->targets.count;
  Checker checker = {intake, ARENA_ARRAY(arena, CheckedTarget, count), check->benign_races};
  for (size_t i = 0; i < count; i++) {
    checker.targets[i].runner =
        runner_create(&check->targets.items[i], &(RunnerOptions){.cancel = intake->cancel});
    checker.targets[i].is_asked_for = i < check->asked_count;
  }
  check->kernels = ARENA_ARRAY(arena, KernelVerdict, check->run.kernels.count);
  judge_kernels(check, &checker);
  check->ran = ARENA_ARRAY(arena, bool, count);
  for (size_t i = 0; i < count; i++) {
    check->ran[i] = checker.targets[i].has_run;
    attempt_free(&checker.targets[i].attempt);
    runner_free(checker.targets[i].runner);
  }
}

static size_t count_kernels(const Check *check, LaunchResult result) {
  size_t count = 0;
  for (size_t k = 0; k < check->run.kernels.count; k++)
    count += check->kernels[k].result == result && check->kernels[k].results[result];
  return count;
}

// A driver's failure that has a finding is its bug's test, so that --known can excuse it.
static BugTest *kernel_tests(Check *check) {
  Arena *arena = &check->application.shared.arena;
  BugTest *tests = ARENA_ARRAY(arena, BugTest, check->run.kernels.count);
  for (size_t k = 0; k < check->run.kernels.count; k++) {
    const KernelVerdict *kernel = &check->kernels[k];
    Bug *named = ARENA_NEW(arena, Bug);
    *named = (Bug){.key = kernel->captured->name, .title = kernel->reason, .family = "kernels"};
    bool fails =
        kernel->problems.count || (kernel->result == LAUNCH_FAIL && !kernel->findings.count);
    tests[k] = (BugTest){named,
                         fails                           ? JUNIT_FAILS
                         : kernel->result == LAUNCH_PASS ? JUNIT_PASSES
                                                         : JUNIT_SKIPPED,
                         launch_result_name(kernel->result)};
  }
  return tests;
}

static void print_for_people(Check *check, const Bugs *bugs, const json_t *findings) {
  Arena *arena = &check->application.shared.arena;
  const ApplicationRun *run = &check->run;
  printf("\nThe application ended with status %d, after %" PRIu64 " launch%s%s%s.\n", run->status,
         run->launches, run->launches == 1 ? "" : "es", check->drivers.count ? " on " : "",
         text_join(check->drivers, " and ", arena));
  Strings others = {0};
  for (size_t i = 0; i < check->asked_count; i++)
    if (check->ran[i] && !text_is_among(check->targets.items[i].about.id, check->drivers))
      LIST_PUSH(arena, others, check->targets.items[i].about.id);
  if (others.count)
    printf("The defined launches were also run on %s.\n", text_join(others, " and ", arena));
  // The gravest come last, where the eye is.
  for (LaunchResult result = LAUNCH_RESULT_COUNT; result--;)
    for (size_t k = 0; k < run->kernels.count; k++)
      if (check->kernels[k].result == result)
        kernel_verdict_print(&check->kernels[k], arena);
  if (bugs->count)
    bug_print_list(bugs, findings, check->application.out);
  Strings counts = {0};
  for (LaunchResult result = 0; result < LAUNCH_RESULT_COUNT; result++)
    if (count_kernels(check, result))
      LIST_PUSH(arena, counts,
                arena_printf(arena, "%zu %s%s", count_kernels(check, result),
                             launch_result_name(result),
                             result == LAUNCH_FAIL        ? " (the driver's fault)"
                             : result == LAUNCH_UNDEFINED ? " (the kernel's fault)"
                                                          : ""));
  if (counts.count)
    printf("\nKernels: %s.\n", text_join(counts, ", ", arena));
  for (size_t i = 0; i < run->notes.count; i++)
    puts(text_printable(run->notes.items[i], arena));
  if (run->saved)
    printf("%s holds the application's kernels and data, so share it as you would those.\n",
           check->application.out);
}

static void print_json(Check *check, json_t *bugs, json_t *findings) {
  json_t *kernels = json_array();
  for (size_t k = 0; k < check->run.kernels.count; k++)
    json_array_append_new(
        kernels, kernel_verdict_json(&check->kernels[k], &check->application.shared.arena));
  cli_print_json(json_pack("{si si sI so so sO sO so}", "format", 1, "command_status",
                           check->run.status, "launches", (json_int_t)check->run.launches,
                           "drivers", json_of_texts(check->drivers), "kernels", kernels, "findings",
                           findings, "bugs", bugs, "notes", json_of_texts(check->run.notes)));
}

static int exit_status(const Check *check, const Bugs *bugs, bool was_interrupted) {
  bool has_problems = false, has_checked = false;
  for (size_t k = 0; k < check->run.kernels.count; k++) {
    has_problems |= check->kernels[k].problems.count > 0;
    has_checked |= check->kernels[k].result <= LAUNCH_PASS;
  }
  Error why;
  if (has_problems || check->has_loose_failure || bug_list_count(bugs, BUG_NEW))
    return EXIT_FINDINGS;
  if (check->has_trouble)
    return EXIT_BAD_INPUT;
  if (was_interrupted || !has_checked || check->has_unexplained_end)
    return cli_fail(EXIT_NOTHING_CHECKED,
                    was_interrupted ? "interrupted"
                    : !has_checked
                        ? "nothing could be checked"
                        : "the launch in which the application ended could not be checked");
  if (check->asked_count && !targets_answer_requests(&check->targets, check->ran, &why))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", why.message);
  return EXIT_NOTHING_FOUND;
}

// OUT keeps the findings of earlier runs too, but a verdict is on this run alone.
static int report(Check *check, const json_t *summary, bool was_interrupted) {
  SharedOptions *shared = &check->application.shared;
  Docket docket;
  Error error;
  if (!docket_read(check->application.out, NULL, &shared->arena, &docket, &error))
    return cli_refuse(&error);
  size_t kept = 0;
  for (size_t i = 0; i < docket.exhibits.count; i++)
    if (text_is_among(docket.exhibits.items[i].id, check->findings))
      docket.exhibits.items[kept++] = docket.exhibits.items[i];
  docket.exhibits.count = kept;
  Bugs bugs = bugs_group(&docket.exhibits, &check->baseline, &docket.decisions, &shared->arena);
  json_t *list = bug_list_publish(shared, &docket, &bugs, kernel_tests(check),
                                  check->run.kernels.count),
         *findings = json_array();
  JSON_EACH(finding, summary, "findings") {
    if (text_is_among(json_text(finding, "id"), check->findings))
      json_array_append(findings, finding);
  }
  bug_list_annotate(&bugs, findings);
  if (list && shared->json)
    print_json(check, list, findings);
  else if (list)
    print_for_people(check, &bugs, findings);
  fflush(stdout);
  int status = list ? exit_status(check, &bugs, was_interrupted) : EXIT_BAD_INPUT;
  json_decref(findings);
  json_decref(list);
  return status;
}

static int judge_and_report(Check *check) {
  Error error;
  Intake intake = {store_open(check->application.out, &check->targets, &error), &check->targets,
                   .cancel = cli_catch_interrupts()};
  if (!intake.store)
    return cli_refuse(&error);
  summary_warn(intake.store);
  judge_all(check, &intake);
  if (!store_finish(intake.store, &error))
    check->has_trouble = cli_refuse(&error);
  summary_warn(intake.store);
  json_t *summary = store_summary(intake.store);
  int status = report(check, summary, *intake.cancel);
  json_decref(summary);
  store_close(intake.store);
  return status;
}

// Whatever can be refused is, before the application runs.
static int run_check(void *context) {
  Check *check = context;
  SharedOptions *shared = &check->application.shared;
  const TargetOptions *asked = &shared->targets;
  Error error;
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s\n`clverdict capture` needs no clang.", error.message);
  int status = bug_list_read_known(shared, &check->baseline);
  if (!status && (asked->icds.count || asked->patterns.count || asked->workers.count ||
                  asked->build_options.count))
    status = cli_find_targets(shared, &check->targets);
  if (status)
    return status;
  check->asked_count = check->targets.count;
  Store *store = store_open(check->application.out, NULL, &error);
  if (!store)
    return cli_refuse(&error);
  summary_warn(store);
  bool has_run = store_commit(store, &error) &&
                 application_run(&check->application,
                                 path_join(&shared->arena, check->application.out, "captures"),
                                 true, &check->run, &error);
  store_close(store);
  if (!has_run)
    return cli_refuse(&error);
  application_meet_drivers(&check->application, &check->run, true, &check->targets);
  return judge_and_report(check);
}

int command_check(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "-o OUT -- COMMAND...",
      .description = "Runs an application on its own driver, and judges the launches that it "
                     "makes. Each kernel passes, is at "
                     "fault itself, or shows a fault of the driver, which becomes a finding in "
                     "OUT. With --icd, --target, --worker or "
                     "--build-options, the launches are also run on those targets.",
      .example = "-o out -- ./my-application input.dat",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS | SHOWS_KNOWN | SHOWS_JUNIT,
      .flags = flags,
      .parse = parse,
      .more = &application_parser,
      .run = run_check,
  };
  return cli_run(&line, argc, argv, &(Check){0});
}
