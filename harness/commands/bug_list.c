// Writes a list of bugs in each of its forms.
#include "harness/commands/bug_list.h"

#include "harness/store/store.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

enum { MOST_BUGS = 40, MOST_FINDINGS_A_BUG = 3 };

int bug_list_read_known(SharedOptions *options, Baseline *baseline) {
  Error error;
  for (size_t i = 0; i < options->known_paths.count; i++)
    if (!baseline_read(options->known_paths.items[i], &options->arena, baseline, &error))
      return cli_refuse(&error);
  return 0;
}

size_t bug_list_count(const Bugs *bugs, BugState state) {
  size_t count = 0;
  for (size_t i = 0; i < bugs->count; i++)
    count += bugs->items[i].state == state;
  return count;
}

static void write_test(FILE *out, const BugTest *test, Arena *arena) {
  static const char *const tags[] = {NULL, "failure", "skipped"};
  const Bug *bug = test->bug;
  fprintf(out, "    <testcase classname=\"%s\" name=\"%s\">", text_to_xml(bug->family, arena),
          text_to_xml(bug->key, arena));
  if (tags[test->result])
    fprintf(out, "<%s message=\"%s: %s\"/>", tags[test->result], test->message,
            text_to_xml(bug->title, arena));
  fprintf(out, "<system-out>%s: %s", test->message, text_to_xml(bug->title, arena));
  for (size_t i = 0; i < bug->findings.count; i++)
    fprintf(out, "\n%s", text_to_xml(bug->findings.items[i]->folder, arena));
  fputs("</system-out></testcase>\n", out);
}

bool bug_list_write_junit(const char *path, const BugTest *tests, size_t count, Error *error) {
  Arena arena = {0};
  size_t counts[JUNIT_SKIPPED + 1] = {0};
  for (size_t i = 0; i < count; i++)
    counts[tests[i].result]++;
  Text text;
  FILE *out = text_begin(&text);
  fprintf(
      out,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clverdict\">\n"
      "  <testsuite name=\"bugs\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
      count, counts[JUNIT_FAILS], counts[JUNIT_SKIPPED]);
  for (size_t i = 0; i < count; i++)
    write_test(out, &tests[i], &arena);
  fputs("  </testsuite>\n</testsuites>\n", out);
  const char *xml = text_end(&text, &arena);
  bool ok =
      folder_make(path_folder(&arena, path), error) && file_write(path, xml, strlen(xml), error);
  arena_free(&arena);
  return ok;
}

json_t *bug_list_publish(SharedOptions *options, const Docket *docket, const Bugs *bugs,
                         const BugTest *more, size_t more_count) {
  Arena *arena = &options->arena;
  BugTest *tests = ARENA_ARRAY(arena, BugTest, bugs->count + more_count);
  for (size_t i = 0; i < more_count; i++)
    tests[bugs->count + i] = more[i];
  for (size_t i = 0; i < bugs->count; i++) {
    BugState state = bugs->items[i].state;
    tests[i] = (BugTest){&bugs->items[i],
                         state == BUG_NEW     ? JUNIT_FAILS
                         : state == BUG_KNOWN ? JUNIT_SKIPPED
                                              : JUNIT_PASSES,
                         bug_state_name(state)};
  }
  json_t *list = bugs_to_json(bugs, arena);
  Error error;
  if ((!store_is_campaign(docket->out) || docket_save_bugs(docket->out, list, &error)) &&
      (!options->junit ||
       bug_list_write_junit(options->junit, tests, bugs->count + more_count, &error)))
    return list;
  cli_refuse(&error);
  json_decref(list);
  return NULL;
}

static json_t *find_finding(const json_t *findings, const char *id) {
  for (size_t i = 0; i < json_array_size(findings); i++)
    if (!strcmp(json_text(json_array_get(findings, i), "id"), id))
      return json_array_get(findings, i);
  return NULL;
}

void bug_list_annotate(const Bugs *bugs, json_t *findings) {
  for (const Bug *bug = bugs->items; bug && bug < bugs->items + bugs->count; bug++)
    for (size_t i = 0; i < bug->findings.count; i++) {
      const Exhibit *exhibit = bug->findings.items[i];
      json_object_update_new(
          find_finding(findings, exhibit->id),
          json_pack("{so so ss so sb}", "title", text_to_json(exhibit->title), "bug",
                    text_to_json(bug->key), "ground", ground_name(exhibit->ground), "deviation",
                    text_to_json(exhibit->deviation), "known", bug->state != BUG_NEW));
    }
}

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static void print_finding(const Exhibit *exhibit, const json_t *findings, bool in_full,
                          Arena *arena) {
  size_t hits = (size_t)json_count(find_finding(findings, exhibit->id), "hits");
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

void bug_list_print(const Bugs *bugs, const json_t *findings, const char *out) {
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
    size_t listed = 0, absent = 0;
    if (fresh < bugs->count && bug_list_count(bugs, state))
      printf("%s:\n", headings[state]);
    for (const Bug *bug = bugs->items; bug < bugs->items + bugs->count; bug++)
      if (bug->state == state && state == BUG_KNOWN && !bug->findings.count)
        absent++;
      else if (bug->state == state && listed++ < MOST_BUGS)
        print_bug(bug, findings, &arena);
    if (listed > MOST_BUGS)
      printf("  and %zu more, which --json lists\n", listed - MOST_BUGS);
    if (absent)
      printf("  %zu not met in this run, which --json lists\n", absent);
  }
  if (fresh)
    print_next(bugs, out, &arena);
  arena_free(&arena);
}
