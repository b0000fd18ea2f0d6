// Prints bugs for people. A few are given in full. A night on several drivers brings over a
// hundred, so a longer list becomes a digest: for each driver, a line on each of its worst bugs,
// and then a line for each sort of the rest.
#include "harness/commands/bug_print.h"

#include "harness/commands/bug_list.h"
#include "harness/finding/features.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"

enum { MOST_IN_FULL = 10, MOST_FINDINGS_A_BUG = 3 };
// Of a digest: the lines for single bugs, which its drivers share, and the names in a line for
// several.
enum { DIGEST_LINES = 18, LEAST_LINES_A_DRIVER = 3, MOST_NAMES = 18, TITLE_WIDTH = 76 };

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static void print_finding(const Exhibit *exhibit, const json_t *findings, bool in_full,
                          Arena *arena) {
  size_t hits = (size_t)json_count(bug_list_find_finding(findings, exhibit->id), "hits");
  printf("      %s on %s", failure_kind_name(exhibit->kind), exhibit->target);
  if (hits)
    printf(", %zu hit%s", hits, plural(hits));
  printf(": %s\n", text_printable(exhibit->place, arena));
  if (in_full)
    printf("        %s\n", text_printable(exhibit->summary, arena));
  if (in_full && *exhibit->deviation)
    printf("        %s\n", exhibit->deviation);
  printf("        %s\n", text_printable(exhibit->folder, arena));
}

static void print_bug(const Bug *bug, const json_t *findings, Arena *arena) {
  const Exhibit *best = bug->findings.count ? bug->findings.items[0] : NULL;
  size_t count = bug->findings.count;
  printf("  %s: %s", bug->family, text_printable(bug->title, arena));
  if (bug->state == BUG_KNOWN)
    printf(" (%zu finding%s)", count, plural(count));
  putchar('\n');
  if (bug->state != BUG_NEW || !best)
    return;
  printf("    key: %s\n", bug->key);
  const char *like = evidence_known_bug(&best->evidence, arena);
  if (like)
    printf("    looks like our known bug %s\n", like);
  if (best->ground != GROUND_REQUIRED)
    printf("    %s\n", gravity_doubt(best->ground));
  for (size_t i = 0; i < count && i < MOST_FINDINGS_A_BUG; i++)
    print_finding(bug->findings.items[i], findings, !i, arena);
  if (count > MOST_FINDINGS_A_BUG)
    printf("      and %zu more, which --json lists\n", count - MOST_FINDINGS_A_BUG);
}

// In the order in which they get lines of their own. The last has nothing to say in one.
typedef enum {
  SORT_COMPILER,
  SORT_AVOIDABLE,
  SORT_ROUTE,
  SORT_BUILTIN,
  SORT_UNREDUCED,
  SORT_COUNT
} Sort;

static Sort sort_of(const Bug *bug) {
  const Exhibit *best = bug->findings.items[0];
  const Evidence *evidence = &best->evidence;
  if (evidence->tests_runtime)
    return SORT_ROUTE;
  if (evidence->message.is_telling)
    return SORT_COMPILER;
  if (!evidence->is_minimal)
    return evidence->passing.count ? SORT_AVOIDABLE : SORT_UNREDUCED;
  return best->kind == FAILURE_WRONG_RESULT && !evidence->passing.count &&
                 evidence_has_builtin(evidence)
             ? SORT_BUILTIN
             : SORT_COMPILER;
}

// Adds the bug's route or built-in functions, if its sort has such.
static void add_names(const Bug *bug, Strings *names, Arena *arena) {
  const Evidence *evidence = &bug->findings.items[0]->evidence;
  if (sort_of(bug) == SORT_ROUTE && !text_is_among(evidence->route, *names))
    LIST_PUSH(arena, *names, evidence->route);
  for (size_t i = 0; sort_of(bug) == SORT_BUILTIN && i < evidence->features.count; i++) {
    const char *feature = evidence->features.items[i];
    if (feature_is_builtin(feature) && !text_is_among(feature, *names))
      LIST_PUSH(arena, *names, feature);
  }
}

static void print_rest(Sort sort, size_t count, Strings names, Arena *arena) {
  static const char *const phrases[SORT_COUNT] = {
      "in the compiler", "that a switch avoids, not yet reduced", "on routes",
      "with built-in functions",
      "with no known cause until reduced, and perhaps of the bugs above"};
  const char *label = arena_printf(arena, "    %zu more %s", count, phrases[sort]);
  if (names.count > MOST_NAMES) {
    names.count = MOST_NAMES;
    names.items[MOST_NAMES - 1] = "...";
  }
  if (names.count)
    cli_print_list(arena_printf(arena, "%s:", label), names);
  else
    puts(label);
}

static void print_line(const Bug *bug, Arena *arena) {
  const char *title = text_printable(bug->title, arena);
  if (strlen(title) > TITLE_WIDTH) {
    const char *space = memrchr(title, ' ', TITLE_WIDTH - 3);
    title = arena_printf(arena, "%.*s ...", space ? (int)(space - title) : TITLE_WIDTH - 4, title);
  }
  printf("    %-*s  %s\n", TITLE_WIDTH, title, bug->findings.items[0]->id);
}

static void print_driver(Bugs bugs, const char *family, size_t lines, Arena *arena) {
  size_t count = 0, findings = 0;
  Bugs by_sort[SORT_COUNT] = {0};
  for (const Bug *bug = bugs.items; bug < bugs.items + bugs.count; bug++)
    if (!strcmp(bug->family, family)) {
      LIST_PUSH(arena, by_sort[sort_of(bug)], *bug);
      count++;
      findings += bug->findings.count;
    }
  printf("  %s: %zu bug%s in %zu finding%s\n", family, count, plural(count), findings,
         plural(findings));
  size_t listed[SORT_COUNT];
  for (Sort sort = 0; sort < SORT_COUNT; sort++) {
    listed[sort] = sort == SORT_UNREDUCED ? 0 : size_min(by_sort[sort].count, lines);
    lines -= listed[sort];
    for (size_t i = 0; i < listed[sort]; i++)
      print_line(&by_sort[sort].items[i], arena);
  }
  for (Sort sort = 0; sort < SORT_COUNT; sort++) {
    Strings names = {0};
    for (size_t i = listed[sort]; i < by_sort[sort].count; i++)
      add_names(&by_sort[sort].items[i], &names, arena);
    if (listed[sort] < by_sort[sort].count)
      print_rest(sort, by_sort[sort].count - listed[sort], names, arena);
  }
}

// All of `bugs` are new.
static void print_digest(Bugs bugs, Arena *arena) {
  Strings families = {0};
  for (size_t i = 0; i < bugs.count; i++)
    if (!text_is_among(bugs.items[i].family, families))
      LIST_PUSH(arena, families, bugs.items[i].family);
  for (size_t i = 0; i < families.count; i++)
    print_driver(bugs, families.items[i],
                 size_max(DIGEST_LINES / families.count, LEAST_LINES_A_DRIVER), arena);
  const char *folder = path_folder(arena, bugs.items[0].folder);
  printf("Each id is a folder in %s. For every bug in full: clverdict triage %s --list\n",
         text_printable(folder, arena), text_shell_word(path_folder(arena, folder), arena));
}

static void print_each(const Bugs *bugs, BugState state, size_t most, const json_t *findings,
                       Arena *arena) {
  size_t listed = 0, absent = 0;
  for (const Bug *bug = bugs->items; bug < bugs->items + bugs->count; bug++)
    if (bug->state == state && state == BUG_KNOWN && !bug->findings.count)
      absent++;
    else if (bug->state == state && listed++ < most)
      print_bug(bug, findings, arena);
  if (listed > most)
    printf("  and %zu more, which --json lists\n", listed - most);
  if (absent)
    printf("  %zu not met in this run, which --json lists\n", absent);
}

static void print_next(const Bugs *bugs, const char *out, Arena *arena) {
  bool needs_triage = false, is_far = false;
  for (size_t i = 0; i < bugs->count && bugs->items[i].state == BUG_NEW; i++) {
    needs_triage |= !bugs->items[i].findings.items[0]->is_examined;
    for (size_t k = 0; k < bugs->items[i].findings.count; k++)
      is_far |= strchr(bugs->items[i].findings.items[k]->target, '@') != NULL;
  }
  puts("\nNext: each folder has a report.md for the driver's maintainers, and a repro.c.");
  if (needs_triage && out)
    printf("  clverdict triage %s    reduces the findings, and so tells their bugs apart\n",
           text_shell_word(out, arena));
  printf("  clverdict replay %s    says whether it still fails\n",
         text_shell_word(bugs->items[0].folder, arena));
  if (is_far)
    puts("For a finding from another machine, give its --worker again.");
}

static void print_list(const Bugs *bugs, size_t most, const json_t *findings, const char *out) {
  static const char *const headings[] = {"New", "Known", "Fixed, as their saved examples now pass"};
  Arena arena = {0};
  size_t met = 0, count = 0, fresh = bug_list_count(bugs, BUG_NEW),
         fixed = bug_list_count(bugs, BUG_FIXED);
  for (size_t i = 0; i < bugs->count; i++) {
    met += bugs->items[i].findings.count > 0;
    count += bugs->items[i].findings.count;
  }
  printf("\n%zu bug%s in %zu finding%s", met, plural(met), count, plural(count));
  if (fresh < bugs->count)
    printf(": %zu new, %zu known, %zu fixed", fresh, met - fresh, fixed);
  puts(fresh && fresh == bugs->count ? ":" : ".");
  for (BugState state = BUG_NEW; state <= BUG_FIXED; state++) {
    if (fresh < bugs->count && bug_list_count(bugs, state))
      printf("%s:\n", headings[state]);
    if (state == BUG_NEW && fresh > most)
      print_digest((Bugs){.items = bugs->items, .count = fresh}, &arena);
    else
      print_each(bugs, state, most, findings, &arena);
  }
  if (fresh)
    print_next(bugs, out, &arena);
  arena_free(&arena);
}

void bug_print_list(const Bugs *bugs, const json_t *findings, const char *out) {
  print_list(bugs, MOST_IN_FULL, findings, out);
}

void bug_print_in_full(const Bugs *bugs) {
  print_list(bugs, SIZE_MAX, NULL, NULL);
}
