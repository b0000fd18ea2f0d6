// LLVM's -opt-bisect-limit=N runs only the first N optional passes, and prints each with its
// number. It counts for as long as a process lives, so each try gets a runner, and a cache, of its
// own.
#include "harness/triage/bisect.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_LOG = 256 << 20, LARGEST_DUMP = 8 << 20, MOST_DUMPS = 4 };

// `keep_in` is as in RunnerOptions.
static Recurrence run_with(const PreparedTest *test, Symptom symptom, const char *variable,
                           const char *keep_in, const atomic_bool *cancel) {
  Arena arena = {0};
  Runner *runner = runner_create(test->compilation.target,
                                 &(RunnerOptions){variable, .cancel = cancel, .keep_in = keep_in});
  Recurrence recurrence =
      judge_recurrence(runner, test, symptom, (Reruns){.runs = 1}, &arena, &(Observation){0});
  runner_free(runner);
  arena_free(&arena);
  return recurrence;
}

static Recurrence run_to(const PreparedTest *test, Symptom symptom, long limit, const char *keep_in,
                         const atomic_bool *cancel, Arena *arena) {
  return run_with(test, symptom,
                  arena_printf(arena, "%s%ld", test->compilation.target->driver->bisect, limit),
                  keep_in, cancel);
}

// The names of the passes that a whole run has, in order; none if it does not fail.
static Strings list_passes(const PreparedTest *test, Symptom symptom, const atomic_bool *cancel,
                           Arena *arena) {
  static const char mark[] = "BISECT: running pass (";
  Strings passes = {0};
  Error ignored;
  const char *folder = folder_make_temporary(arena, &ignored);
  if (!folder)
    return passes;
  const char *log =
      run_to(test, symptom, -1, folder, cancel, arena) == RECURS_ALIKE
          ? file_read(path_join(arena, folder, RUNNER_LOG), LARGEST_LOG, arena, NULL, &ignored)
          : NULL;
  for (char *name; log && (log = strstr(log, mark)); log = name) {
    size_t number = strtoul(log + strlen(mark), &name, 10);
    name += strspn(name, ") ");
    const char *line = arena_string(arena, name, strcspn(name, "\n")), *end = strstr(line, " on ");
    if (number == passes.count + 1)
      LIST_PUSH(arena, passes,
                arena_string(arena, line, end ? (size_t)(end - line) : strlen(line)));
  }
  folder_remove(folder);
  return passes;
}

Bisection bisect_passes(const PreparedTest *test, Symptom symptom, const atomic_bool *cancel,
                        Arena *arena, const char **pass) {
  // The option makes the driver print, and that would be taken for a crash's message.
  symptom.message = NULL;
  Strings passes = *test->compilation.target->driver->bisect
                       ? list_passes(test, symptom, cancel, arena)
                       : (Strings){0};
  if (!passes.count)
    return BISECTION_IMPOSSIBLE;
  Recurrence without = run_to(test, symptom, 0, NULL, cancel, arena);
  if (without == RECURS_ALIKE)
    return BISECTION_FINDS_NONE;
  // With some passes missing a driver may fail in another way, which is no sign of this bug. But a
  // pass is guilty only if the test passes just before it.
  long good = 0, bad = (long)passes.count;
  while (bad - good > 1 && !(cancel && *cancel)) {
    long middle = good + (bad - good) / 2;
    Recurrence now = run_to(test, symptom, middle, NULL, cancel, arena);
    *(now == RECURS_ALIKE ? &bad : &good) = middle;
    without = now == RECURS_ALIKE ? without : now;
  }
  *pass = passes.items[bad - 1];
  return bad - good == 1 && without == RECURS_NOT ? BISECTION_FINDS_PASS : BISECTION_IMPOSSIBLE;
}

Strings bisect_dump_ir(const PreparedTest *test, const char *folder, const atomic_bool *cancel,
                       Arena *arena) {
  const Driver *driver = test->compilation.target->driver;
  Strings names = {0};
  Error ignored;
  char *all =
      *driver->dump && driver->dump_files.count ? folder_make_temporary(arena, &ignored) : NULL;
  if (!all)
    return names;
  run_with(test, (Symptom){0}, driver->dump, all, cancel);
  FTS *walk = fts_open((char *[]){all, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  for (const FTSENT *file; walk && names.count < MOST_DUMPS && (file = fts_read(walk));) {
    const char *name = arena_printf(arena, "%s", file->fts_name);
    if (file->fts_info == FTS_F && file->fts_statp->st_size > 0 &&
        file->fts_statp->st_size <= LARGEST_DUMP && text_is_selected(name, driver->dump_files) &&
        !text_is_among(name, names) &&
        folder_copy(file->fts_path, path_join(arena, folder, name), &ignored))
      LIST_PUSH(arena, names, name);
  }
  if (walk)
    fts_close(walk);
  folder_remove(all);
  return names;
}
