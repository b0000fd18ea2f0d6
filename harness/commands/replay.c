// clverdict replay: whether findings still fail, each in a fresh worker.
#include "harness/commands/bug_list.h"
#include "harness/finding/finding.h"
#include "harness/finding/locate.h"
#include "harness/judge/describe.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"
#include "oracles/support/base/text.h"

enum { EXIT_BISECT_SKIP = 125, EXIT_BISECT_ABORT = 128 };
enum { STEADY_ATTEMPTS = 2, FLAKY_ATTEMPTS = 10 };

typedef struct {
  SharedOptions shared;
  Strings paths;
  unsigned attempts;
  bool bisect, seeks_fix;

  Locator locator;

  size_t counts[RECURS_UNKNOWN + 1];
  Exhibits exhibits;      // Of the findings that were read,
  LIST(unsigned) results; // each with a bit for each Recurrence that it showed.
  json_t *list;           // NULL without --json.
} Replay;

enum { KEY_ATTEMPTS = 256, KEY_BISECT, KEY_BISECT_FIX };

static const struct argp_option options_table[] = {
    {"attempts", KEY_ATTEMPTS, "N", 0,
     "runs before a finding counts as passing (2, or 10 if it did not always fail)", 0},
    {"bisect", KEY_BISECT, NULL, 0,
     "for `git bisect run`: exit with 125 if the driver cannot run it or fails in another way", 0},
    {"bisect-fix", KEY_BISECT_FIX, NULL, 0,
     "the same, to find the commit that fixed it: exit with 0 if it fails, and 1 if it passes", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  Replay *replay = state->input;
  switch (key) {
  case ARGP_KEY_ARG: LIST_PUSH(&replay->shared.arena, replay->paths, value); break;
  case ARGP_KEY_NO_ARGS: argp_error(state, "name a finding's folder, or a campaign's"); break;
  case KEY_ATTEMPTS:
    replay->attempts = (unsigned)cli_parse_number(state, "--attempts", value, 1, 1000000);
    break;
  case KEY_BISECT: replay->bisect = true; break;
  case KEY_BISECT_FIX: replay->bisect = replay->seeks_fix = true; break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

typedef struct {
  const char *folder, *target, *reason, *note;
  Recurrence result;
} Line;

static void report(Replay *replay, const Finding *finding, Line line) {
  static const char *const names[][2] = {{"pass", "passes"},
                                         {"fail", "still fails"},
                                         {"fail", "fails in another way"},
                                         {"skip", "not run"}};
  const char *title = replay->exhibits.items[replay->exhibits.count - 1].title;
  replay->counts[line.result]++;
  replay->results.items[replay->results.count - 1] |= 1U << line.result;
  if (replay->list) {
    json_array_append_new(
        replay->list,
        json_pack("{so so ss so so ss sb so so}", "id", text_to_json(finding->id), "title",
                  text_to_json(title), "kind", failure_kind_name(finding->kind), "dir",
                  text_to_json(line.folder), "target", text_to_json(line.target), "result",
                  names[line.result][0], "same_kind", line.result == RECURS_ALIKE, "reason",
                  text_to_json(line.reason), "note", text_to_json(line.note)));
    return;
  }
  printf("%s\n    %s [%s]: %s\n", text_printable(title, &replay->shared.arena), line.folder,
         line.target, names[line.result][1]);
  if (*line.reason)
    printf("    %s\n", line.reason);
  if (*line.note)
    printf("    note: %s\n", line.note);
  fflush(stdout);
}

// Every other attempt has guard zones, and so the sub-buffers on which the fault was first seen.
static void replay_on(Replay *replay, const char *folder, const Finding *finding,
                      const Target *target) {
  unsigned attempts = replay->attempts                             ? replay->attempts
                      : finding->reproductions < finding->attempts ? FLAKY_ATTEMPTS
                                                                   : STEADY_ATTEMPTS;
  Runner *runner = runner_create(target, NULL);
  Attempt attempt = {.test.oracle.threads = process_core_count()};
  Reruns reruns = {attempts, .restarts = true, GUARDS_EVERY_OTHER_RUN};
  Recurrence result = attempt_prepare(&attempt, runner, &finding->test)
                          ? judge_recurrence(runner, &attempt.test, (Symptom){finding->kind, NULL},
                                             reruns, &attempt.arena, &attempt.observation)
                          : RECURS_UNKNOWN;
  report(replay, finding,
         (Line){folder, target->about.id,
                result == RECURS_NOT
                    ? ""
                    : describe_observation(&attempt.test, &attempt.observation, &attempt.arena),
                locate_variable_changes(&finding->target, target, &attempt.arena), result});
  attempt_free(&attempt);
  runner_free(runner);
}

static bool replay_folder(Replay *replay, const char *folder, Error *error) {
  Arena arena = {0};
  Finding finding;
  Located located = {0};
  bool ok = finding_read(folder, &replay->shared.limits, &arena, &finding, error);
  if (ok) {
    LIST_PUSH(&replay->shared.arena, replay->exhibits,
              exhibit_of(&finding, folder, &replay->shared.arena));
    LIST_PUSH(&replay->shared.arena, replay->results, 0);
  }
  ok = ok && locate_finding(&replay->locator, &finding, &located, error);
  if (ok && !located.count)
    report(replay, &finding, (Line){folder, finding.target.id, error->message, "", RECURS_UNKNOWN});
  for (size_t i = 0; i < located.count; i++)
    replay_on(replay, folder, &finding, located.items[i]);
  arena_free(&arena);
  return ok;
}

// A bug fails if any of its findings does, and passes only if all of them do.
static bool write_junit(Replay *replay, Error *error) {
  Arena *arena = &replay->shared.arena;
  Decisions decisions = {0};
  for (size_t i = 0; i < replay->paths.count; i++)
    if (!docket_read_decisions(replay->paths.items[i], arena, &decisions, error))
      return false;
  Bugs bugs = bugs_group(&replay->exhibits, &(Baseline){0}, &decisions, arena);
  BugTest *tests = ARENA_ARRAY(arena, BugTest, bugs.count);
  for (size_t b = 0; b < bugs.count; b++) {
    const Bug *bug = &bugs.items[b];
    unsigned results = 0;
    for (size_t i = 0; i < bug->findings.count; i++)
      results |= replay->results.items[bug->findings.items[i] - replay->exhibits.items];
    tests[b] = results & (1U << RECURS_ALIKE | 1U << RECURS_OTHERWISE)
                   ? (BugTest){bug, JUNIT_FAILS, "still fails"}
               : results == 1U << RECURS_NOT ? (BugTest){bug, JUNIT_PASSES, "passes"}
                                             : (BugTest){bug, JUNIT_SKIPPED, "not run"};
  }
  return bug_list_write_junit(replay->shared.junit, tests, bugs.count, error);
}

static int replay_all(Replay *replay) {
  Error error;
  if (!program_self_test(&error))
    return cli_fail(EXIT_NOTHING_CHECKED, "%s", error.message);
  replay->locator = (Locator){.options = &replay->shared.targets, .arena = &replay->shared.arena};
  replay->list = replay->shared.json ? json_array() : NULL;
  int status = 0;
  for (size_t i = 0; i < replay->paths.count; i++) {
    Strings folders;
    if (!finding_list(replay->paths.items[i], &replay->shared.arena, &folders, &error))
      status = cli_refuse(&error);
    const char *aside = path_join(&replay->shared.arena, replay->paths.items[i], "superseded");
    if (folder_exists(aside))
      cli_fail(0, "any findings in %s are left out; name them to replay them", aside);
    for (size_t j = 0; j < folders.count && !replay->locator.has_bad_options; j++)
      if (!replay_folder(replay, folders.items[j], &error))
        status = cli_refuse(&error);
  }
  if (replay->shared.junit && !write_junit(replay, &error))
    status = cli_refuse(&error);
  const size_t *counts = replay->counts;
  size_t failing = counts[RECURS_ALIKE] + counts[RECURS_OTHERWISE];
  if (replay->list)
    cli_print_json(json_pack("{si so}", "format", 1, "findings", replay->list));
  else
    printf("%zu still fail, %zu pass, %zu not run\n", failing, counts[RECURS_NOT],
           counts[RECURS_UNKNOWN]);
  if (status)
    return status;
  if (counts[RECURS_ALIKE] || (failing && !replay->bisect))
    return EXIT_FINDINGS;
  return failing || (counts[RECURS_UNKNOWN] && (!counts[RECURS_NOT] || replay->bisect))
             ? EXIT_NOTHING_CHECKED
             : EXIT_NOTHING_FOUND;
}

static int run(void *context) {
  Replay *replay = context;
  int status = replay_all(replay);
  if (replay->bisect && status == EXIT_BAD_INPUT && !replay->exhibits.count)
    return EXIT_BISECT_ABORT;
  if (replay->bisect && status > EXIT_FINDINGS)
    return EXIT_BISECT_SKIP;
  // To git, 0 is always the older state, whatever its name.
  return replay->seeks_fix ? !status : status;
}

int command_replay(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "FINDING|OUT...",
      .description =
          "Says for each finding whether it still fails, and exits with 1 if one does. It runs on "
          "the driver that it was found on, or on those that --icd and --target name. A --worker "
          "must be given again: no command is taken from a finding.",
      .example = "out --icd new-build/pocl.icd",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS | SHOWS_JUNIT,
      .flags = options_table,
      .parse = parse,
      .run = run,
  };
  return cli_run(&line, argc, argv, &(Replay){0});
}
