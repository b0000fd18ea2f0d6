// The page is a fixed frame, style and script, and the campaign as JSON. The script builds what is
// on the screen from text nodes alone, so nothing that a kernel or a driver says can become markup.
#include "harness/commands/report/page.h"

#include "harness/finding/template.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/number.h"
#include "oracles/support/formats/source_file.h"

#include <time.h>

extern const EmbeddedFile page_files[];

// Bytes of source that the page shows: for one file, and in all.
enum { LONGEST_SOURCE = 128 << 10, ALL_SOURCES = 16 << 20, LONGEST_LOG = 4000 };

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

static bool fits(size_t size, size_t *room) {
  bool does = size <= LONGEST_SOURCE && size <= *room;
  *room -= does ? size : 0;
  return does;
}

static json_t *mismatch_rows(const Finding *finding, Arena *arena) {
  json_t *rows = json_array();
  for (size_t i = 0; i < finding->mismatch_count && i < FAILURE_MISMATCHES; i++) {
    const Mismatch *one = &finding->mismatches[i];
    json_array_append_new(rows, json_pack("[ssss]",
                                          arena_printf(arena, "%s %zu", scalar_name(one->scalar),
                                                       one->offset / scalar_size(one->scalar)),
                                          number_describe(one->scalar, one->expected, arena),
                                          number_decimal(one->scalar, one->actual, arena),
                                          number_hex(one->scalar, one->actual, arena)));
  }
  return rows;
}

static json_t *trial_rows(const Finding *finding) {

  json_t *rows = json_array();
  for (size_t i = 0; i < finding->trials.count; i++) {
    const Trial *trial = &finding->trials.items[i];
    json_array_append_new(
        rows, json_pack("[oso]", text_to_json(*trial->target ? trial->target : trial->change),
                        trial_result_text(trial->result), text_to_json(trial->detail)));
  }
  return rows;
}

// A folder that cannot be read is said so on the page, and spoils nothing else.
static json_t *describe_finding(const char *folder, size_t *room) {
  Arena arena = {0};
  Finding finding;
  Error error;
  json_t *detail;
  if (finding_read(folder, NULL, &arena, &finding, &error)) {
    const char *statement =
        finding.store.file ? source_line(&finding.test.source, finding.store, &arena) : NULL;
    detail = json_pack(
        "{so so so so si si sb so so so}", "cause", text_to_json(finding.cause), "options",
        text_to_json(finding.test.options), "statement", text_to_json(statement), "log",
        text_to_json(arena_printf(&arena, "%.*s", LONGEST_LOG, finding.log)), "attempts",
        finding.attempts, "reproductions", finding.reproductions, "reduced", finding.reduced,
        "mismatches", mismatch_rows(&finding, &arena), "trials", trial_rows(&finding), "source",
        text_to_json(fits(finding.test.source.size, room) ? finding.test.source.text : ""));
  } else {
    detail = json_pack("{so}", "error", text_to_json(error.message));
  }
  arena_free(&arena);
  return detail;
}

static json_t *gather(Store *store, Arena *arena) {
  store_lock(store);
  json_t *data = store_summary(store), *item;
  json_object_update_new(data, store_details(store));
  // A campaign that is running cannot commit for as long as we read.
  Error ignored;
  store_commit(store, &ignored);
  store_unlock(store);

  size_t i, room = ALL_SOURCES;
  json_array_foreach(json_object_get(data, "findings"), i, item) {
    const char *id = json_string_value(json_object_get(item, "id"));
    json_object_set_new(item, "detail",
                        describe_finding(finding_folder(store_folder(store), id, arena), &room));
  }
  json_array_foreach(json_object_get(data, "sources"), i, item) {
    if (!fits(json_string_length(json_object_get(item, "text")), &room))
      json_object_set_new(item, "text", json_string(""));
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

const char *page_write(Store *store, Arena *arena, Error *error) {
  json_t *data = gather(store, arena);
  Text text;
  json_dump_callback(data, write_escaped, text_begin(&text), JSON_COMPACT | JSON_REAL_PRECISION(6));
  json_decref(data);
  const Blank blanks[] = {{"data", text_end(&text, arena)},
                          {"page.css", embedded_find(page_files, "page.css")->text},
                          {"page.js", embedded_find(page_files, "page.js")->text},
                          {0}};
  const char *page = template_fill(page_files, "page.html", blanks, arena),
             *path = path_join(arena, store_folder(store), "index.html");
  return store_commit(store, error) && file_write(path, page, strlen(page), error) ? path : NULL;
}
