// Reads one family from the table that is compiled into the program, with the user's own laid over
// it.
#include "harness/drivers/driver.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <ctype.h>
#include <stdlib.h>

extern const EmbeddedFile driver_tables[];

static const double USUAL_SLOWNESS = 10;
enum { LARGEST_TABLE = 1 << 20 };

static bool is_name(const char *name, const char *also) {
  while (isalnum((unsigned char)*name) || (*name && strchr(also, *name)))
    name++;
  return !*name;
}

static bool check_switches(json_t *owner, Error *error) {
  JSON_EACH(one, owner, "switches") {
    const char *name = "", *change = "", *stage;
    int number;
    json_error_t why;
    if (json_unpack_ex(one, &why, JSON_STRICT, "{ss ss s?s s?i s?b}", "name", &name, "change",
                       &change, "stage", &stage, "since", &number, "pinpoints", &number))
      return error_set(error, "switch %zu: %s", one_index + 1, why.text);
    if (!*name || !is_name(name, "_"))
      return error_set(error, "switch %zu: a name has only letters, digits and _", one_index + 1);
    if (*change != '-' && !strchr(change + !!*change, '='))
      return error_set(error, "switch %s: a change is a build option, or NAME=VALUE", name);
  }
  return true;
}

static bool check_driver(json_t *row, Error *error) {
  static const char *const lists[] = {"defaults", "variables", "caches", "dump_files"};
  json_error_t why;
  if (json_unpack_ex(
          row, &why, JSON_VALIDATE_ONLY,
          "{ss s?s s?s s?[] s?[] s?[] s?[] s?[] s?s s?s s?s s?s s?s s?s s?F s?b s?b s?b s?b !}",
          "name", "library", "platform", "defaults", "variables", "caches", "dump_files",
          "switches", "bisect", "dump", "no_device", "fatal_message", "tracker", "runtime_tracker",
          "slowness", "compiles_before_running", "compiles_each_local_size", "caches_at_startup",
          "allows_any_group"))
    return error_set(error, "%s", why.text);
  if (!*json_text(row, "name") || !is_name(json_text(row, "name"), "-"))
    return error_set(error, "a name has only letters, digits and -");
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    JSON_EACH(item, row, lists[i]) {
      if (!json_string_length(item))
        return error_set(error, "\"%s\" is a list of strings", lists[i]);
    }
  if (json_object_get(row, "slowness") && json_number_value(json_object_get(row, "slowness")) <= 0)
    return error_set(error, "\"slowness\" is above 0");
  return check_switches(row, error);
}

static bool check_table(json_t *table, Error *error) {
  json_error_t why;
  if (!text_has_format(table, 1, error))
    return false;
  if (json_unpack_ex(table, &why, JSON_VALIDATE_ONLY, "{si s?[] s?[] !}", "format", "drivers",
                     "switches"))
    return error_set(error, "%s", why.text);
  JSON_EACH(row, table, "drivers") {
    if (!check_driver(row, error))
      return error_set(error, "driver %zu: %s", row_index + 1, error->message);
  }
  return check_switches(table, error);
}

// `*table` stays NULL if the user has none.
static bool read_own_table(json_t **table, Error *error) {
  Arena arena = {0};
  const char *named = getenv("CLVERDICT_DRIVERS");
  named = named && *named ? named : NULL;
  const char *path =
      named ? named : path_of_user("XDG_CONFIG_HOME", ".config", "clverdict/drivers.json", &arena);
  bool ok = true;
  if (named || (path && file_exists(path))) {
    const char *text = text_read(path, LARGEST_TABLE, &arena, error);
    json_t *read = text ? text_parse_json(path, text, error) : NULL;
    ok = read && (check_table(read, error) || error_set(error, "%s: %s", path, error->message));
    *table = ok ? json_incref(read) : NULL;
    json_decref(read);
  }
  arena_free(&arena);
  return ok;
}

bool drivers_check_own(Error *error) {
  json_t *table = NULL;
  bool ok = read_own_table(&table, error);
  json_decref(table);
  return ok;
}

// The user's switches come before ours, and any other member takes the place of ours.
static void extend(json_t *ours, json_t *theirs) {
  json_t *switches = json_array();
  json_array_extend(switches, json_object_get(theirs, "switches"));
  json_array_extend(switches, json_object_get(ours, "switches"));
  json_object_update(ours, theirs);
  json_object_set_new(ours, "switches", switches);
}

// A family that only the user has comes first.
static json_t *read_table(void) {
  json_t *table = json_loads(driver_tables->text, 0, NULL), *own = NULL;
  read_own_table(&own, &(Error){0});
  JSON_EACH(theirs, own, "drivers") {
    json_t *same = NULL;
    JSON_EACH(ours, table, "drivers") {
      same = strcmp(json_text(ours, "name"), json_text(theirs, "name")) ? same : ours;
    }
    if (same)
      extend(same, theirs);
    else
      json_array_insert(json_object_get(table, "drivers"), 0, theirs);
  }
  json_object_del(own, "drivers");
  extend(table, own);
  json_decref(own);
  return table;
}

static void add_switches(Driver *driver, const json_t *owner, Arena *arena) {
  JSON_EACH(one, owner, "switches") {
    LIST_PUSH(arena, driver->switches,
              {json_copy_text(one, "name", arena), json_copy_text(one, "change", arena),
               (unsigned)json_count(one, "since"), json_copy_text(one, "stage", arena),
               json_flag(one, "splits_findings"), json_flag(one, "pinpoints")});
  }
}

static Driver *read_driver(const json_t *row, Arena *arena) {
  Driver *driver = ARENA_NEW(arena, Driver);
  const json_t *slowness = json_object_get(row, "slowness");
  *driver = (Driver){.name = json_copy_text(row, "name", arena),
                     .is_known_by_platform = row && !*json_text(row, "library"),
                     .defaults = json_copy_texts(row, "defaults", arena),
                     .variables = json_copy_texts(row, "variables", arena),
                     .caches = json_copy_texts(row, "caches", arena),
                     .bisect = json_copy_text(row, "bisect", arena),
                     .dump = json_copy_text(row, "dump", arena),
                     .dump_files = json_copy_texts(row, "dump_files", arena),
                     .no_device = json_copy_text(row, "no_device", arena),
                     .fatal_message = json_copy_text(row, "fatal_message", arena),
                     .tracker = json_copy_text(row, "tracker", arena),
                     .runtime_tracker = json_copy_text(row, "runtime_tracker", arena),
                     .slowness = slowness ? json_number_value(slowness) : USUAL_SLOWNESS,
                     .compiles_before_running = json_flag(row, "compiles_before_running"),
                     .compiles_each_local_size = json_flag(row, "compiles_each_local_size"),
                     .caches_at_startup = json_flag(row, "caches_at_startup"),
                     .allows_any_group = json_flag(row, "allows_any_group")};
  add_switches(driver, row, arena);
  return driver;
}

static const Driver *find(const char *key, const char *name, Arena *arena) {
  json_t *table = read_table(), *match = NULL;
  JSON_EACH(row, table, "drivers") {
    if (!match && *json_text(row, key) && strstr(name, json_text(row, key)))
      match = row;
  }
  Driver *driver = read_driver(match, arena);
  add_switches(driver, table, arena);
  json_decref(table);
  return driver;
}

const Driver *driver_for_library(const char *library, Arena *arena) {
  return find("library", path_name(library), arena);
}

const Driver *driver_for_platform(const char *platform, Arena *arena) {
  return find("platform", platform, arena);
}
