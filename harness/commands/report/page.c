// The page is a fixed frame, style and script, and the campaign as JSON. The script builds what is
// on the screen from text nodes alone, so nothing that a kernel or a driver says can become markup.
#include "harness/commands/report/page.h"

#include "harness/commands/bug_list.h"
#include "harness/commands/report/detail.h"
#include "harness/finding/template.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <time.h>

extern const EmbeddedFile page_files[];

// Bytes of source that the page shows: for one file, and in all.
enum { LONGEST_SOURCE = 128 << 10, ALL_SOURCES = 16 << 20 };

static const char CONFORMANCE_FILE[] = "conformance.json";

bool page_keep_conformance(const char *out, const json_t *summary, Error *error) {
  json_t *kept =
      json_pack("{si sO}", "format", 1, "conformance", json_object_get(summary, "conformance"));
  Arena arena = {0};
  Text text;
  json_dumpf(kept, text_begin(&text), JSON_COMPACT);
  json_decref(kept);
  const char *bytes = text_end(&text, &arena);
  bool ok = file_write(path_join(&arena, out, CONFORMANCE_FILE), bytes, strlen(bytes), error);
  arena_free(&arena);
  return ok;
}

json_t *page_read_conformance(const char *out) {
  Arena arena = {0};
  json_t *kept = json_load_file(path_join(&arena, out, CONFORMANCE_FILE), 0, NULL);
  json_t *table = json_object_get(kept, "conformance");
  table = json_is_array(table) ? json_incref(table) : json_array();
  json_decref(kept);
  arena_free(&arena);
  return table;
}

static void limit_source(json_t *object, const char *key, size_t *room) {
  size_t size = json_string_length(json_object_get(object, key));
  if (size <= LONGEST_SOURCE && size <= *room)
    *room -= size;
  else
    json_object_set_new(object, key, json_string(""));
}

// The findings are those of the bugs, and so of the folders: the database, which adds their hits,
// may lag behind. The worst bugs come first, so theirs are the last sources to be left out.
static json_t *list_findings(const Bugs *bugs, const json_t *summary, size_t *room) {
  json_t *findings = json_array(), *stored = json_object();
  JSON_EACH(finding, summary, "findings") {
    json_object_set(stored, json_text(finding, "id"), finding);
  }
  for (const Bug *bug = bugs->items; bug && bug < bugs->items + bugs->count; bug++)
    for (size_t i = 0; i < bug->findings.count; i++) {
      const Exhibit *exhibit = bug->findings.items[i];
      json_t *detail = detail_of_finding(exhibit->folder);
      limit_source(detail, "source", room);
      json_t *finding = json_pack(
          "{so so ss so so so so}", "id", text_to_json(exhibit->id), "folder",
          text_to_json(path_name(exhibit->folder)), "kind", failure_kind_name(exhibit->kind),
          "target", text_to_json(exhibit->target), "place", text_to_json(exhibit->place), "summary",
          text_to_json(exhibit->summary), "detail", detail);
      json_object_update_missing(finding, json_object_get(stored, exhibit->id));
      json_array_append_new(findings, finding);
    }
  json_decref(stored);
  bug_list_annotate(bugs, findings);
  return findings;
}

// NULL if the findings cannot be listed.
static json_t *gather(Store *store, const Baseline *baseline, Arena *arena, Error *error) {
  store_lock(store);
  json_t *data = store_summary(store);
  json_object_update_new(data, store_details(store));
  // A campaign that is running cannot commit for as long as we read.
  Error ignored;
  store_commit(store, &ignored);
  store_unlock(store);

  Docket docket;
  if (!docket_read(store_folder(store), NULL, arena, &docket, error)) {
    json_decref(data);
    return NULL;
  }
  Bugs bugs = bugs_group(&docket.exhibits, baseline, &docket.decisions, arena);
  size_t room = ALL_SOURCES;
  json_object_set_new(data, "bugs", bugs_to_json(&bugs, arena));
  json_object_set_new(data, "findings", list_findings(&bugs, data, &room));
  json_object_set_new(data, "unreadable", json_of_texts(docket.damaged));
  JSON_EACH(source, data, "sources") {
    limit_source(source, "text", &room);
  }
  json_object_set_new(data, "conformance", page_read_conformance(store_folder(store)));
  json_object_set_new(data, "written", json_integer(time(NULL)));
  return data;
}

// Inside a script element only a "<" can end it, and in JSON that can be spelt as an escape.
static int write_escaped(const char *bytes, size_t size, void *out) {
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == '<')
      fputs_unlocked("\\u003c", out);
    else
      fputc_unlocked(bytes[i], out);
  return 0;
}

static const char *join_scripts(Arena *arena) {
  static const char *const names[] = {"elements.js", "address.js", "list.js",
                                      "finding.js",  "bugs.js",    "page.js"};
  Strings scripts = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    LIST_PUSH(arena, scripts, embedded_find(page_files, names[i])->text);
  return text_join(scripts, "\n", arena);
}

const char *page_write(Store *store, const Baseline *baseline, Arena *arena, Error *error) {
  json_t *data = gather(store, baseline, arena, error);
  if (!data)
    return NULL;
  Text text;
  json_dump_callback(data, write_escaped, text_begin(&text), JSON_COMPACT | JSON_REAL_PRECISION(6));
  json_decref(data);
  const Blank blanks[] = {{"data", text_end(&text, arena)},
                          {"page.css", embedded_find(page_files, "page.css")->text},
                          {"scripts", join_scripts(arena)},
                          {0}};
  const char *page = template_fill(page_files, "page.html", blanks, arena),
             *path = path_join(arena, store_folder(store), "index.html");
  return store_commit(store, error) && file_write(path, page, strlen(page), error) ? path : NULL;
}
