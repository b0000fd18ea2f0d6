// Gives a campaign's totals the shape that --json prints. views.sql does the arithmetic.
#include "harness/store/folders.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

// Gives each target its `skips`, the commonest first.
static void add_skips(Store *store, json_t *targets, Arena *arena) {
  json_t *rows = database_rows(store, "SELECT * FROM skip_totals ORDER BY count DESC, why");
  json_t *target, *row;
  size_t t, i;
  json_array_foreach(targets, t, target) {
    Tally all = {0};
    json_array_foreach(rows, i, row) {
      if (!strcmp(json_text(row, "target"), json_text(target, "id")) &&
          json_count(row, "is_build") == json_flag(target, "compile_only"))
        tally_skip(&all, json_text(row, "why"), (uint64_t)json_count(row, "count"), arena);
    }
    json_t *skips = json_array();
    for (i = 0; i < all.skip_count; i++)
      json_array_append_new(skips, json_pack("{so sI}", "reason", text_to_json(all.skips[i].reason),
                                             "count", (json_int_t)all.skips[i].count));
    json_object_set_new(target, "skips", skips);
  }
  json_decref(rows);
}

// Gives each target its `routes`: the cases that took each. Every case takes the plain one.
static void add_routes(Store *store, json_t *targets) {
  json_t *rows = database_rows(store, "SELECT * FROM route_totals"), *target, *row;
  size_t t, i;
  json_array_foreach(targets, t, target) {
    json_t *counts = json_object();
    if (!json_flag(target, "compile_only"))
      json_object_set(counts, PLAIN_ROUTE, json_object_get(target, "compared"));
    for (size_t route = 0; route < ROUTE_COUNT; route++)
      json_array_foreach(rows, i, row) {
        if (!strcmp(json_text(row, "target"), json_text(target, "id")) &&
            !strcmp(json_text(row, "route"), routes[route]->name))
          json_object_set(counts, routes[route]->name, json_object_get(row, "count"));
      }
    json_object_set_new(target, "routes", counts);
  }
  json_decref(rows);
}

static json_t *list_targets(Store *store, Arena *arena) {
  json_t *targets = database_rows(
      store,
      "SELECT id, platform, device, driver, "
      "coalesce(iif(compile_only, built, compared), 0) AS compared, "
      "coalesce(iif(compile_only, unbuilt, skipped), 0) AS skipped, max(coalesce(error, '')) AS "
      "error, "
      "coalesce(built, 0) AS programs, coalesce(unconfirmed, 0) AS unconfirmed, compile_only "
      "FROM targets LEFT JOIN (SELECT target, sum(compared * (name != '')) AS compared, "
      "sum(skipped * (name != '')) AS skipped, sum(compared * (name = '')) AS built, "
      "sum(skipped * (name = '')) AS unbuilt, sum(unconfirmed) AS unconfirmed "
      "FROM tally_totals GROUP BY target) ON id = target "
      "WHERE current GROUP BY id ORDER BY NOT usable, compile_only, id");
  size_t i;
  json_t *target;
  json_array_foreach(targets, i, target) {
    json_object_set_new(target, "compile_only", json_boolean(json_count(target, "compile_only")));
  }
  add_skips(store, targets, arena);
  add_routes(store, targets);
  return targets;
}

static const char *kernel_key(const json_t *row, const char *name, Arena *arena) {
  return arena_printf(arena, "%lld %s", json_count(row, "key"), name);
}

// For each kernel_key(), {target: {compared, skipped, reason}}.
static json_t *group_tallies(Store *store, Arena *arena) {
  json_t *rows = database_rows(
      store, "SELECT file AS key, name, target, compared, skipped, reason FROM tally_totals");
  json_t *groups = json_object(), *row;
  size_t i;
  json_array_foreach(rows, i, row) {
    const char *key = kernel_key(row, json_text(row, "name"), arena);
    if (!json_object_get(groups, key))
      json_object_set_new(groups, key, json_object());
    json_object_set_new(json_object_get(groups, key), json_text(row, "target"),
                        json_pack("{sb sI sI sO}", "built_only", !*json_text(row, "name"),
                                  "compared", json_count(row, "compared"), "skipped",
                                  json_count(row, "skipped"), "reason",
                                  json_object_get(row, "reason")));
  }
  json_decref(rows);
  return groups;
}

// For each kernel_key(), its problems, the likeliest to be its own fault first.
static json_t *group_problems(Store *store, Arena *arena) {
  json_t *rows = database_rows(
      store, "SELECT * FROM problem_totals ORDER BY cause, cases DESC, line, kind, file");
  json_t *groups = json_object(), *row;
  size_t i;
  json_array_foreach(rows, i, row) {
    const char *key = kernel_key(row, json_text(row, "name"), arena);
    const char *example = path_join(arena, store->folder, json_text(row, "example"));
    if (!json_object_get(groups, key))
      json_object_set_new(groups, key, json_array());
    json_array_append_new(
        json_object_get(groups, key),
        json_pack("{sO sO sI sO sI so ss}", "kind", json_object_get(row, "kind"), "file",
                  json_object_get(row, "file"), "line", json_count(row, "line"), "message",
                  json_object_get(row, "message"), "cases", json_count(row, "cases"), "case",
                  text_to_json(file_exists(example) ? example : ""), "cause",
                  problem_cause_name((ProblemCause)json_count(row, "cause"))));
  }
  json_decref(rows);
  return groups;
}

static json_t *shape_kernel(const json_t *row, const json_t *tallies, const json_t *problems,
                            Arena *arena) {
  json_t *own = json_object_get(problems, kernel_key(row, json_text(row, "name"), arena));
  // A target that did not run the kernel has at most built its file.
  json_t *targets = json_object();
  json_object_update(targets, json_object_get(tallies, kernel_key(row, "", arena)));
  json_object_update(targets,
                     json_object_get(tallies, kernel_key(row, json_text(row, "name"), arena)));
  return json_pack("{sO sO ss sO sI sI s{sI sI} s{sI sI sI} sI sI sI so so}", "file",
                   json_object_get(row, "shown"), "name", json_object_get(row, "name"), "status",
                   kernel_status_name((KernelStatus)json_count(row, "status")), "reason",
                   json_object_get(row, "reason"), "compared", json_count(row, "compared"),
                   "shapes", json_count(row, "shapes"), "branches", "covered",
                   json_count(row, "covered"), "total", json_count(row, "ways"), "elements",
                   "exact", json_count(row, "exact"), "bounded", json_count(row, "bounded"),
                   "unchecked", json_count(row, "unchecked"), "undefined",
                   json_count(row, "undefined"), "undecided", json_count(row, "undecided"), "count",
                   json_count(row, "kernels"), "targets", targets, "problems",
                   own ? json_incref(own) : json_array());
}

static json_t *list_kernels(Store *store, json_t *cases, Arena *arena) {
  json_t *tallies = group_tallies(store, arena), *problems = group_problems(store, arena);
  json_t *kernels = json_array(), *row;
  json_t *rows = database_rows(
      store, "SELECT key, shown, totals.name, status, reason, compared, undefined, undecided, "
             "divergent, shapes, exact, bounded, unchecked, kernels, covered, ways, "
             "count(*) OVER (PARTITION BY key) AS siblings "
             "FROM kernel_totals AS totals JOIN files ON file = key "
             "ORDER BY shown, key, totals.name");
  size_t i;
  json_array_foreach(rows, i, row) {
    const char *key;
    json_t *count;
    json_object_foreach(cases, key, count) {
      json_integer_set(count, json_integer_value(count) + json_count(row, key));
    }
    // A file that has no complaint of its own was only passed over, for --kernel.
    if (*json_text(row, "name") ||
        (json_count(row, "siblings") == 1 && json_string_length(json_object_get(row, "reason"))))
      json_array_append_new(kernels, shape_kernel(row, tallies, problems, arena));
  }
  json_decref(rows);
  json_decref(tallies);
  json_decref(problems);
  return kernels;
}

static json_t *list_findings(Store *store, Arena *arena) {
  json_t *findings = database_rows(store, "SELECT * FROM finding_totals ORDER BY id"), *finding;
  size_t i;
  json_array_foreach(findings, i, finding) {
    json_t *caveats = json_array();
    for (unsigned bit = 0; bit < CAVEAT_COUNT; bit++)
      if (json_count(finding, "caveats") >> bit & 1)
        json_array_append_new(caveats, json_string(caveat_text(1U << bit)));
    json_object_set_new(finding, "caveats", caveats);
    const char *id = json_text(finding, "id");
    json_object_set_new(finding, "dir", text_to_json(finding_folder(store->folder, id, arena)));
  }
  // The user has dismissed a finding whose folder is gone, until it is hit again.
  for (i = json_array_size(findings); i--;) {
    const char *id = json_string_value(json_object_get(json_array_get(findings, i), "id"));
    if (!folder_exists(finding_folder(store->folder, id, arena)))
      json_array_remove(findings, i);
  }
  return findings;
}

static json_t *list_superseded(Store *store, Arena *arena) {
  json_t *folders = json_array();
  const char *parent = path_join(arena, store->folder, SUPERSEDED_FOLDER);
  sqlite3_stmt *row =
      database_query(store, "SELECT finding FROM hits EXCEPT SELECT id FROM finding_totals", "");
  while (database_next(store, row)) {
    const char *folder = path_join(arena, parent, column_text(row, 0, arena));
    if (folder_exists(folder))
      json_array_append_new(folders, text_to_json(folder));
  }
  return folders;
}

static json_t *list_damaged(Store *store, Arena *arena) {
  json_t *folders = json_array();
  sqlite3_stmt *row = database_query(store, "SELECT id FROM finding_totals ORDER BY id", "");
  while (database_next(store, row)) {
    const char *id = column_text(row, 0, arena);
    if (folders_is_lost(store, id, arena))
      json_array_append_new(folders,
                            text_to_json(folders_path(store->folder, DAMAGED_FOLDER, id, arena)));
  }
  return folders;
}

json_t *store_summary(Store *store) {
  Arena arena = {0};
  store_lock(store);
  json_t *cases =
      json_pack("{si si si si}", "compared", 0, "undefined", 0, "undecided", 0, "divergent", 0);
  json_t *kernels = list_kernels(store, cases, &arena);
  json_t *summary = json_pack("{si sf so so so so}", "format", 1, "seconds", 0.0, "targets",
                              list_targets(store, &arena), "cases", cases, "kernels", kernels,
                              "findings", list_findings(store, &arena));
  json_object_set_new(summary, "superseded", list_superseded(store, &arena));
  json_object_set_new(summary, "damaged", list_damaged(store, &arena));
  store_unlock(store);
  arena_free(&arena);
  return summary;
}

json_t *store_details(Store *store) {
  store_lock(store);
  json_t *sources = database_rows(
      store, "SELECT shown AS file, text, bit_union(lines) AS lines FROM current_records "
             "JOIN files ON file = key JOIN sources USING (hash) GROUP BY key ORDER BY shown");
  json_t *progress = database_rows(store, "SELECT * FROM progress ORDER BY seconds");
  json_t *pictures =
      database_rows(store, "SELECT id, picture FROM findings WHERE picture NOT NULL");
  store_unlock(store);
  return json_pack("{so so so}", "sources", sources, "progress", progress, "pictures", pictures);
}
