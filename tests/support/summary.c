// Failures show the whole summary, which usually says what went wrong.
#include "tests/support/summary.h"

#include <stdlib.h>
#include <string.h>

json_t *summary_at(const json_t *summary, const char *path) {
  json_t *value = (json_t *)summary;
  for (const char *step = path; value && *step;) {
    size_t length = strcspn(step, ".");
    value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                 : json_object_getn(value, step, length);
    step += length + (step[length] == '.');
  }
  if (!value)
    fail_with("no %s in %s", path, json_dumps(summary, JSON_INDENT(1)));
  return value;
}

long long summary_number(const json_t *summary, const char *path) {
  assert_true(json_is_integer(summary_at(summary, path)));
  return json_integer_value(summary_at(summary, path));
}

const char *summary_text(const json_t *summary, const char *path) {
  assert_true(json_is_string(summary_at(summary, path)));
  return json_string_value(summary_at(summary, path));
}

json_t *summary_find(const json_t *summary, const char *list, const char *key, const char *value) {
  json_t *found = NULL, *item;
  size_t i, count = 0;
  json_array_foreach(summary_at(summary, list), i, item) {
    if (!strcmp(summary_text(item, key), value)) {
      found = item;
      count++;
    }
  }
  if (count != 1)
    fail_with("%zu %s have the %s %s in %s", count, list, key, value,
              json_dumps(summary_at(summary, list), JSON_INDENT(1)));
  return found;
}

const char *summary_totals(Fixture *fixture, CommandResult result) {
  json_t *summary = command_json(result), *finding;
  json_object_del(summary, "seconds");
  size_t i;
  json_array_foreach(summary_at(summary, "findings"), i, finding) {
    // These are of whichever hit came first.
    json_object_del(finding, "summary");
    json_object_del(finding, "dir");
    json_object_del(finding, "deviation");
  }
  json_t *bug;
  json_array_foreach(summary_at(summary, "bugs"), i, bug) json_object_del(bug, "dir");

  json_t *kernel, *problem;
  json_array_foreach(summary_at(summary, "kernels"), i, kernel) {
    size_t j;
    json_array_foreach(summary_at(kernel, "problems"), j, problem) {
      const char *inside_out = strstr(summary_text(problem, "case"), "/problems/");
      assert_non_null(inside_out);
      json_object_set_new(problem, "case", json_string(inside_out));
    }
  }
  char *text = json_dumps(summary, JSON_INDENT(1));
  const char *totals = arena_printf(&fixture->arena, "%s", text);
  free(text);
  json_decref(summary);
  return totals;
}
