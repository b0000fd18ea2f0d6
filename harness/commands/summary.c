// Prints the summary. The one for people is made from the JSON one, so the two cannot disagree.
#include "harness/commands/summary.h"

#include "harness/commands/bug_print.h"
#include "oracles/support/base/deadline.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <math.h>

enum { MOST_LISTED = 40, MOST_REASONS = 3, MOST_PROBLEMS_LISTED = 10 };

static const char *plural(long long count) {
  return count == 1 ? "" : "s";
}

void summary_warn(Store *store) {
  for (const char *warning; store && (warning = store_take_warning(store));)
    cli_fail(0, "%s", warning);
}

// A finding whose folder is damaged was still found. Gives the number that are not known.
static size_t warn_of_damaged(const json_t *summary, const Baseline *baseline) {
  size_t fresh = 0;
  JSON_EACH(folder, summary, "damaged") {
    cli_fail(0, "%s is a damaged finding, which counts until it is found again or deleted",
             json_string_value(folder));
    fresh += !baseline_has_finding(baseline, path_name(json_string_value(folder)));
  }
  return fresh;
}

// Kernels of that status; of any for NULL.
static long long count_status(const json_t *summary, const char *status) {
  long long count = 0;
  JSON_EACH(kernel, summary, "kernels") {
    if (!status || !strcmp(json_text(kernel, "status"), status))
      count += json_count(kernel, "count");
  }
  return count;
}

// Drivers' messages and users' file names must not steer the terminal.
static void print_plain(const char *text) {
  for (; *text; text++)
    putchar((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text);
}

static void print_place(const json_t *object, const char *kernel_key) {
  print_plain(json_text(object, "file"));
  if (*json_text(object, kernel_key))
    printf(", %s", json_text(object, kernel_key));
}

static void print_skips(const json_t *target) {
  long long rest = json_count(target, "skipped");
  JSON_EACH(skips, target, "skips") {
    if (skips_index >= MOST_REASONS || !strcmp(json_text(skips, "reason"), OTHER_SKIP_REASONS))
      continue;
    printf("    %lld: ", json_count(skips, "count"));
    print_plain(json_text(skips, "reason"));
    putchar('\n');
    rest -= json_count(skips, "count");
  }
  if (rest > 0)
    printf("    %lld: for other reasons, which --json lists\n", rest);
}

static void print_routes(const json_t *target) {
  json_t *counts = json_object_get(target, "routes"), *count;
  const char *name;
  Arena arena = {0};
  Strings items = {0};
  json_object_foreach(counts, name, count) {
    if (strcmp(name, PLAIN_ROUTE))
      LIST_PUSH(&arena, items, arena_printf(&arena, "%s %lld", name, json_integer_value(count)));
  }
  if (items.count)
    cli_print_list("    also by route:", items);
  arena_free(&arena);
}

static void print_times(const json_t *target) {
  json_t *times = json_object_get(target, "seconds"), *seconds;
  const char *name;
  Arena arena = {0};
  Strings items = {0};
  json_object_foreach(times, name, seconds)
      LIST_PUSH(&arena, items, arena_printf(&arena, "%s %.1f", name, json_real_value(seconds)));
  if (items.count)
    cli_print_list("    seconds:", items);
  arena_free(&arena);
}

static bool compared_nothing(const json_t *target) {
  return !json_count(target, "compared") && !*json_text(target, "error");
}

static void print_targets(const json_t *summary) {
  JSON_EACH(target, summary, "targets") {
    bool only_builds = json_flag(target, "compile_only");
    printf("  %-28s %lld %s", json_text(target, "id"), json_count(target, "compared"),
           only_builds ? "compiled" : "compared");
    if (json_count(target, "skipped"))
      printf(", %lld skipped", json_count(target, "skipped"));
    if (json_count(target, "unconfirmed"))
      printf(", %lld failed once but not in a fresh worker", json_count(target, "unconfirmed"));
    if (*json_text(target, "error")) {
      fputs("; ", stdout);
      print_plain(json_text(target, "error"));
    }
    putchar('\n');
    if (compared_nothing(target))
      printf("    it %s nothing, so it was not tested\n", only_builds ? "compiled" : "compared");
    print_skips(target);
    print_routes(target);
    print_times(target);
  }
}

static bool is_unchecked(const json_t *kernel) {
  const char *status = json_text(kernel, "status");
  return strcmp(status, "checked") && strcmp(status, "not-reached");
}

static bool is_checked_in_part(const json_t *kernel) {
  return !strcmp(json_text(kernel, "status"), "checked") && *json_text(kernel, "reason");
}

// Kernels with one reason stand together, above it.
static void print_kernels(const json_t *summary, const char *heading,
                          bool (*belongs)(const json_t *)) {
  json_t *groups = json_object(), *member, *group;
  size_t i, count = 0;
  JSON_EACH(kernel, summary, "kernels") {
    if (!belongs(kernel) || count++ >= MOST_LISTED)
      continue;
    if (!json_object_get(groups, json_text(kernel, "reason")))
      json_object_set_new(groups, json_text(kernel, "reason"), json_array());
    json_array_append(json_object_get(groups, json_text(kernel, "reason")), kernel);
  }
  if (count)
    printf("\n%s:\n", heading);
  const char *reason;
  json_object_foreach(groups, reason, group) {
    json_array_foreach(group, i, member) {
      fputs("  ", stdout);
      print_place(member, "name");
      printf(is_unchecked(member) ? ": %s\n" : "\n", json_text(member, "status"));
    }
    fputs("    ", stdout);
    print_plain(reason);
    putchar('\n');
  }
  if (count > MOST_LISTED)
    printf("  and %zu more, which --json lists\n", count - MOST_LISTED);
  json_decref(groups);
}

static void print_unchecked_counts(const json_t *summary) {
  Arena arena = {0};
  Strings statuses = {0}, items = {0};
  JSON_EACH(kernel, summary, "kernels") {
    const char *status = json_text(kernel, "status");
    if (!is_unchecked(kernel) || text_is_among(status, statuses))
      continue;
    LIST_PUSH(&arena, statuses, status);
    LIST_PUSH(&arena, items,
              arena_printf(&arena, "%lld %s", count_status(summary, status), status));
  }
  if (items.count)
    cli_print_list("Not checked, for reasons that --json lists:", items);
  arena_free(&arena);
}

static void print_problem(const json_t *kernel, const json_t *problem) {
  Arena arena = {0};
  print_plain(arena_printf(&arena, "  %s:%lld, %s: %s", json_text(problem, "file"),
                           json_count(problem, "line"), json_text(kernel, "name"),
                           json_text(problem, "message")));
  if (*json_text(problem, "case")) {
    fputs("\n    clverdict run ", stdout);
    print_plain(text_shell_word(json_text(problem, "case"), &arena));
  }
  putchar('\n');
  arena_free(&arena);
}

// Whether no likelier problem of the kernel has the same kind. One race shows at both its lines.
static bool is_first_of_its_kind(const json_t *kernel, const json_t *problem) {
  JSON_EACH(other, kernel, "problems") {
    if (!strcmp(json_text(other, "kind"), json_text(problem, "kind")))
      return other == problem;
  }
  return false;
}

// Leaves out the search's ordinary wrong guesses, of which every kernel has some. For each cause,
// kernels of which the summary has said nothing yet come first.
static void print_problems(const json_t *summary) {
  size_t listed = 0, likely = 0;
  for (unsigned pass = 0; pass < 2 * CAUSE_VALUES; pass++) {
    const char *cause = problem_cause_name(pass / 2);
    JSON_EACH(kernel, summary, "kernels") {
      bool is_mentioned = *json_text(kernel, "reason");
      JSON_EACH(problem, kernel, "problems") {
        if (strcmp(json_text(problem, "cause"), cause) || is_mentioned != pass % 2)
          continue;
        if (!likely++)
          puts("\nProblems that may be the kernel's own fault, the likeliest first:");
        if (listed < MOST_PROBLEMS_LISTED && is_first_of_its_kind(kernel, problem)) {
          print_problem(kernel, problem);
          listed++;
        }
      }
    }
  }
  if (likely > listed)
    printf("  and %zu more, which --json and `clverdict report` list\n", likely - listed);
}

static void print_superseded(const json_t *summary, FILE *out) {
  const json_t *folders = json_object_get(summary, "superseded");
  size_t count = json_array_size(folders);
  if (count)
    fprintf(out,
            "\nNot counted, as the source, the driver's version or its variables have changed "
            "since: %zu earlier finding%s, which `clverdict replay` can try again:\n",
            count, plural((long long)count));
  for (size_t i = 0; i < count && i < MOST_LISTED; i++)
    fprintf(out, "  %s\n", json_string_value(json_array_get(folders, i)));
}

static void print_for_people(const json_t *summary, const SummaryOptions *options) {
  const json_t *cases = json_object_get(summary, "cases");
  long long kernels = count_status(summary, NULL);
  printf("Checked %lld of %lld kernel%s with %lld case%s; this run took %.1f s.\n",
         count_status(summary, "checked"), kernels, plural(kernels), json_count(cases, "compared"),
         plural(json_count(cases, "compared")), options->seconds);
  print_targets(summary);
  if (json_count(cases, "undefined") || json_count(cases, "undecided"))
    printf("No driver ran the %lld undefined and %lld undecided cases that were tried.\n",
           json_count(cases, "undefined"), json_count(cases, "undecided"));
  if (json_count(cases, "divergent"))
    printf("In %lld case%s the targets differed, within what the specification allows.\n",
           json_count(cases, "divergent"), plural(json_count(cases, "divergent")));
  if (options->has_generated_kernels)
    print_unchecked_counts(summary);
  else
    print_kernels(summary, "Not checked", is_unchecked);
  long long unreached = count_status(summary, "not-reached");
  if (unreached)
    printf("\n%lld not reached: the same command again goes on from here.\n", unreached);
  if (!options->has_generated_kernels)
    print_kernels(summary, "Checked only in part, as the kernel itself may be at fault",
                  is_checked_in_part);
  print_problems(summary);
  print_superseded(summary, stdout);
}

// Whether anything was checked, and on each target that was asked for. If not, `why` says so.
static bool did_its_job(const json_t *summary, const Targets *targets, Error *why) {
  Arena arena = {0};
  bool *ran = ARENA_ARRAY(&arena, bool, targets ? targets->count : 0);
  bool has_device = false, has_compiled = false;
  JSON_EACH(target, summary, "targets") {
    bool only_builds = json_flag(target, "compile_only");
    has_device |= !only_builds && !*json_text(target, "error");
    has_compiled |= only_builds && json_count(target, "compared");
    for (size_t t = 0; targets && t < targets->count; t++)
      ran[t] |= !strcmp(targets->items[t].about.id, json_text(target, "id")) &&
                json_count(target, "compared");
  }
  // Where no kernel had a case to run, that is no news about the targets.
  bool had_cases = json_count(json_object_get(summary, "cases"), "compared") ||
                   count_status(summary, "no-target");
  bool did = !targets || targets_answer_requests(targets, had_cases ? ran : NULL, why);
  arena_free(&arena);
  // A compiler alone can only be asked to build, but only if that is what the user asked for.
  bool wants_builds = !has_device && has_compiled && (!targets || targets->requests.count);
  return did && (count_status(summary, "checked") || wants_builds ||
                 error_set(why, "nothing could be checked"));
}

// Running the examples of known bugs may add this part to a run's time, or this many seconds.
static void find_fixed_bugs(SummaryOptions *options, Arena *arena) {
  static const double PART = 0.2, LEAST_SECONDS = 60;
  const Targets *targets = options->targets;
  if (!targets || !options->baseline.bugs.count)
    return;
  const Target **each = ARENA_ARRAY(arena, const Target *, targets->count);
  for (size_t i = 0; i < targets->count; i++)
    each[i] = &targets->items[i];
  Deadline deadline;
  deadline_start(&deadline, fmax(PART * options->seconds, LEAST_SECONDS), options->interrupt);
  baseline_find_fixed(&options->baseline, each, targets->count, &deadline.has_passed);
  deadline_stop(&deadline);
  if (deadline.has_passed)
    cli_fail(
        0, "not every known bug was tried again, so some may be fixed; `clverdict triage` goes on");
}

int summary_print(const char *out, json_t *summary, SummaryOptions *options) {
  Arena *arena = &options->shared->arena;
  json_t *findings = json_object_get(summary, "findings");
  Docket docket;
  size_t damaged = warn_of_damaged(summary, &options->baseline);
  Error why;
  find_fixed_bugs(options, arena);
  bool is_read = docket_read(out, NULL, arena, &docket, &why) || cli_fail(false, "%s", why.message);
  Bugs bugs = bugs_group(&docket.exhibits, &options->baseline, &docket.decisions, arena);
  json_t *list = is_read ? bug_list_publish(options->shared, &docket, &bugs, NULL, 0) : NULL;
  if (!list) {
    json_decref(summary);
    return EXIT_BAD_INPUT;
  }
  bug_list_annotate(&bugs, findings);
  json_object_set_new(summary, "seconds", json_real(options->seconds));
  bool did = options->had_no_share || did_its_job(summary, options->targets, &why);
  if (options->shared->json) {
    print_superseded(summary, stderr);
    JSON_EACH(target, summary, "targets") {
      if (compared_nothing(target))
        cli_fail(0, "%s compared nothing, so it was not tested", json_text(target, "id"));
    }
    json_t *whole = json_pack("{si so}", "format", 1, "bugs", list);
    json_object_update_new(whole, summary);
    cli_print_json(whole);
  } else {
    print_for_people(summary, options);
    bug_print_list(&bugs, findings, out);
    json_decref(list);
    json_decref(summary);
  }
  fflush(stdout);
  int status = did ? EXIT_NOTHING_FOUND : cli_fail(EXIT_NOTHING_CHECKED, "%s", why.message);
  return bug_list_count(&bugs, BUG_NEW) || damaged ? EXIT_FINDINGS : status;
}

void summary_print_without_targets(const Targets *targets) {
  json_t *summary = store_summary_without_campaign(targets);
  json_object_set_new(summary, "bugs", json_array());
  cli_print_json(summary);
}
