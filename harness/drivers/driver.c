// Reads one family from the table of drivers, which is compiled into the program.
#include "harness/drivers/driver.h"

#include "oracles/support/base/embedded.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"

extern const EmbeddedFile driver_tables[];

enum { USUAL_SLOWNESS = 10 };

static const Driver *read_driver(const json_t *row, Arena *arena) {
  Driver *driver = ARENA_NEW(arena, Driver);
  const json_t *slowness = json_object_get(row, "slowness");
  *driver = (Driver){.name = json_copy_text(row, "name", arena),
                     .defaults = json_copy_texts(row, "defaults", arena),
                     .variables = json_copy_texts(row, "variables", arena),
                     .caches = json_copy_texts(row, "caches", arena),
                     .no_device = json_copy_text(row, "no_device", arena),
                     .fatal_message = json_copy_text(row, "fatal_message", arena),
                     .tracker = json_copy_text(row, "tracker", arena),
                     .runtime_tracker = json_copy_text(row, "runtime_tracker", arena),
                     .slowness = slowness ? json_number_value(slowness) : USUAL_SLOWNESS,
                     .compiles_before_running = json_flag(row, "compiles_before_running"),
                     .allows_any_group = json_flag(row, "allows_any_group")};
  JSON_EACH(one, row, "switches") {
    LIST_PUSH(arena, driver->switches,
              {json_copy_text(one, "change", arena), (unsigned)json_count(one, "since")});
  }
  return driver;
}

static const Driver *find(const char *key, const char *name, Arena *arena) {
  json_t *table = json_loads(driver_tables->text, 0, NULL), *match = NULL;
  JSON_EACH(row, table, "drivers") {
    if (!match && *json_text(row, key) && strstr(name, json_text(row, key)))
      match = row;
  }
  const Driver *driver = read_driver(match, arena);
  json_decref(table);
  return driver;
}

const Driver *driver_for_library(const char *library, Arena *arena) {
  return find("library", path_name(library), arena);
}

const Driver *driver_for_platform(const char *platform, Arena *arena) {
  return find("platform", platform, arena);
}
