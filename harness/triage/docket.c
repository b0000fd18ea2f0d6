// Reads and writes the files from which bugs are made. The folders of findings are the truth, so
// this needs no database, and serves a folder of any command or release.
#include "harness/triage/docket.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

static const char DECISIONS_FILE[] = "grouping.json", BUGS_FILE[] = "bugs.json";

static bool write_json(const char *out, const char *name, json_t *object, Error *error) {
  Arena arena = {0};
  Text text;
  FILE *stream = text_begin(&text);
  json_dumpf(object, stream, JSON_INDENT(1));
  fputc('\n', stream);
  json_decref(object);
  const char *bytes = text_end(&text, &arena);
  bool ok = file_write(path_join(&arena, out, name), bytes, strlen(bytes), error);
  arena_free(&arena);
  return ok;
}

bool docket_read_decisions(const char *out, Arena *arena, Decisions *decisions, Error *error) {
  const char *path = path_join(arena, out, DECISIONS_FILE);
  if (!file_exists(path))
    return true;
  const char *text = text_read(path, limit_of(NULL, LIMIT_FILE), arena, error);
  json_t *all = text ? text_parse_json(path, text, error) : NULL;
  bool ok =
      all && (text_has_format(all, 1, error) || error_set(error, "%s: %s", path, error->message));
  JSON_EACH(group, all, "joined") {
    LIST_PUSH(arena, decisions->joined, json_copy_texts(group, "findings", arena));
  }
  JSON_EACH(group, all, "split") {
    LIST_PUSH(arena, decisions->split, json_copy_texts(group, "findings", arena));
  }
  json_decref(all);
  return ok;
}

static json_t *groups_to_json(const Strings *groups, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) {
    json_t *group = json_pack("{so}", "findings", json_of_texts(groups[i])), *earlier;
    bool is_needless = !groups[i].count;
    size_t k;
    json_array_foreach(list, k, earlier) is_needless |= json_equal(earlier, group);
    if (!is_needless)
      json_array_append(list, group);
    json_decref(group);
  }
  return list;
}

static bool write_decisions(const char *out, const Decisions *decisions, Error *error) {
  return write_json(out, DECISIONS_FILE,
                    json_pack("{si so so}", "format", 1, "joined",
                              groups_to_json(decisions->joined.items, decisions->joined.count),
                              "split",
                              groups_to_json(decisions->split.items, decisions->split.count)),
                    error);
}

bool docket_adopt_decisions(const char *out, const char *other, Error *error) {
  Arena arena = {0};
  Decisions decisions = {0};
  bool ok = !file_exists(path_join(&arena, other, DECISIONS_FILE)) ||
            (docket_read_decisions(out, &arena, &decisions, error) &&
             docket_read_decisions(other, &arena, &decisions, error) &&
             write_decisions(out, &decisions, error));
  arena_free(&arena);
  return ok;
}

bool docket_read_finding(Docket *docket, const char *folder, const Limits *limits, Arena *arena,
                         Error *error) {
  Arena scratch = {0};
  Finding finding;
  bool ok = finding_read(folder, limits, &scratch, &finding, error);
  if (ok) {
    Exhibit exhibit = exhibit_of(&finding, folder, arena);
    size_t place = 0;
    while (place < docket->exhibits.count && strcmp(docket->exhibits.items[place].folder, folder))
      place++;
    if (place == docket->exhibits.count)
      LIST_PUSH(arena, docket->exhibits, exhibit);
    docket->exhibits.items[place] = exhibit;
  }
  arena_free(&scratch);
  return ok;
}

bool docket_read(const char *path, const Limits *limits, Arena *arena, Docket *docket,
                 Error *error) {
  *docket = (Docket){.out = path};
  Strings folders;
  if (!finding_list(path, arena, &folders, error))
    return false;
  for (size_t i = 0; i < folders.count; i++)
    if (!docket_read_finding(docket, folders.items[i], limits, arena, error))
      LIST_PUSH(arena, docket->damaged, arena_printf(arena, "%s", error->message));
  return docket_read_decisions(path, arena, &docket->decisions, error);
}

// A key stands for all of its bug's findings, and with `whole_bugs` so does one of them.
static bool resolve(const Docket *docket, const Bugs *bugs, Strings names, bool whole_bugs,
                    Arena *arena, Strings *ids, Error *error) {
  for (size_t n = 0; n < names.count; n++) {
    const char *name = names.items[n];
    size_t length = strlen(name);
    const char *id =
        path_name(arena_string(arena, name, length - (length && name[length - 1] == '/')));
    bool is_found = false;
    for (const Bug *bug = bugs->items; bug && bug < bugs->items + bugs->count; bug++) {
      bool takes_all = !strcmp(bug->key, name);
      for (size_t i = 0; whole_bugs && i < bug->findings.count; i++)
        takes_all |= !strcmp(bug->findings.items[i]->id, id);
      for (size_t i = 0; i < bug->findings.count; i++) {
        const char *own = bug->findings.items[i]->id;
        bool is_named = takes_all || !strcmp(own, id);
        is_found |= is_named;
        if (is_named && !text_is_among(own, *ids))
          LIST_PUSH(arena, *ids, own);
      }
    }
    if (!is_found)
      return error_set(error, "%s has no finding, and no bug with findings, that is called %s",
                       docket->out, name);
  }
  return true;
}

static void withdraw(Strings *groups, size_t count, Strings ids) {
  for (Strings *group = groups; group && group < groups + count; group++) {
    size_t kept = 0;
    for (size_t i = 0; i < group->count; i++)
      if (!text_is_among(group->items[i], ids))
        group->items[kept++] = group->items[i];
    group->count = kept;
  }
}

// The latest decision about a finding is the one that holds.
static bool decide(Docket *docket, const Bugs *bugs, Strings names, bool joins, Arena *arena,
                   Error *error) {
  Decisions *decisions = &docket->decisions;
  Strings ids = {0};
  if (!resolve(docket, bugs, names, joins, arena, &ids, error))
    return false;
  withdraw(decisions->joined.items, decisions->joined.count, ids);
  withdraw(decisions->split.items, decisions->split.count, ids);
  if (joins)
    LIST_PUSH(arena, decisions->joined, ids);
  else
    LIST_PUSH(arena, decisions->split, ids);
  return write_decisions(docket->out, decisions, error);
}

bool docket_join(Docket *docket, const Bugs *bugs, Strings names, Arena *arena, Error *error) {
  return decide(docket, bugs, names, true, arena, error);
}

bool docket_split(Docket *docket, const Bugs *bugs, Strings names, Arena *arena, Error *error) {
  return decide(docket, bugs, names, false, arena, error);
}

json_t *bugs_to_json(const Bugs *bugs, Arena *arena) {
  json_t *list = json_array();
  for (const Bug *bug = bugs->items; bug && bug < bugs->items + bugs->count; bug++) {
    const Exhibit *best = bug->findings.count ? bug->findings.items[0] : NULL;
    Strings ids = {0}, targets = {0};
    for (size_t i = 0; i < bug->findings.count; i++) {
      LIST_PUSH(arena, ids, bug->findings.items[i]->id);
      if (!text_is_among(bug->findings.items[i]->target, targets))
        LIST_PUSH(arena, targets, bug->findings.items[i]->target);
    }
    json_array_append_new(
        list, json_pack("{so so so so ss so so so so ss sb so}", "key", text_to_json(bug->key),
                        "title", text_to_json(bug->title), "driver", text_to_json(bug->family),
                        "kind", text_to_json(bug->kind), "state", bug_state_name(bug->state),
                        "guilty", text_to_json(bug->guilty), "findings", json_of_texts(ids), "dir",
                        text_to_json(bug->folder), "targets", json_of_texts(targets), "ground",
                        best ? ground_name(best->ground) : "", "reduced",
                        best && best->is_fully_reduced, "looks_like",
                        text_to_json(best ? evidence_known_bug(&best->evidence, arena) : NULL)));
  }
  return list;
}

bool docket_save_bugs(const char *out, json_t *bugs, Error *error) {
  return write_json(out, BUGS_FILE, json_pack("{si sO}", "format", 1, "bugs", bugs), error);
}

json_t *docket_saved_bugs(const char *out) {
  Arena arena = {0};
  json_t *saved = json_load_file(path_join(&arena, out, BUGS_FILE), 0, NULL);
  arena_free(&arena);
  return saved;
}
