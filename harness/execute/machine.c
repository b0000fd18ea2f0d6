// A CPU driver compiles for the processor that it finds, so a report names that and its widest
// vectors.
#include "harness/execute/machine.h"

#include "oracles/support/base/file.h"

#include <string.h>
#include <sys/utsname.h>

enum { LARGEST_FILE = 1 << 24 };

static const char *read_or_empty(const char *path, Arena *arena) {
  const char *text = file_read(path, LARGEST_FILE, arena, NULL, &(Error){0});
  return text ? text : "";
}

// What follows `key`, up to a quote or the end of the line; or "".
static const char *value_after(const char *text, const char *key, Arena *arena) {
  const char *at = strstr(text, key);
  at = at ? at + strlen(key) : "";
  return arena_string(arena, at, strcspn(at, "\"\n"));
}

const char *machine_describe(Arena *arena) {
  Arena scratch = {0};
  struct utsname host = {0};
  uname(&host);
  const char *all = read_or_empty("/proc/cpuinfo", &scratch);
  const char *processor = value_after(all, "model name\t: ", &scratch);
  const char *system =
      value_after(read_or_empty("/etc/os-release", &scratch), "PRETTY_NAME=\"", &scratch);
  const char *text = arena_printf(arena, "%s%s%s%s %s %s%s%s", processor,
                                  strstr(all, " avx512f") ? " with AVX-512"
                                  : strstr(all, " avx2")  ? " with AVX2"
                                                          : "",
                                  *processor ? ", " : "", host.sysname, host.release, host.machine,
                                  *system ? ", " : "", system);
  arena_free(&scratch);
  return text;
}
