// Writes a list of bugs for programs: as JSON, and as JUnit XML.
#include "harness/commands/bug_list.h"

#include "harness/store/store.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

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

json_t *bug_list_find_finding(const json_t *findings, const char *id) {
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
          bug_list_find_finding(findings, exhibit->id),
          json_pack("{so so ss so sb}", "title", text_to_json(exhibit->title), "bug",
                    text_to_json(bug->key), "ground", ground_name(exhibit->ground), "deviation",
                    text_to_json(exhibit->deviation), "known", bug->state != BUG_NEW));
    }
}
