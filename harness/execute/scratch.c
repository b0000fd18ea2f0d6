// Makes and removes drivers' scratch folders. A folder is locked for as long as its owner lives, so
// one that is not locked was left by a run that was killed.
#include "harness/execute/scratch.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <fcntl.h>
#include <fts.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { LEAST_ROOM = 8 << 20, LEAST_FILES = 64, SECONDS_TO_LOCK = 10 };

static int lock_folder(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0 || !flock(folder, LOCK_EX | LOCK_NB))
    return folder;
  close(folder);
  return -1;
}

// Some disks take tens of seconds over a cache's thousands of folders. In a session of its own,
// `rm` goes on after we have stopped waiting for it.
static void discard(const char *folder) {
  Command command = {.arguments =
                         (const char *[]){"setsid", "-fw", "rm", "-rf", "--", folder, NULL},
                     .timeout_seconds = 0.5};
  Arena arena = {0};
  CommandResult result;
  Error ignored; // The next run tries again.
  if (!process_run(&command, &arena, &result, &ignored) ||
      (!result.timed_out && result.exit_status))
    folder_remove(folder); // A board may have no such `setsid`.
  arena_free(&arena);
}

static void remove_abandoned(const char *pattern) {
  glob_t found = {0};
  glob(pattern, GLOB_NOSORT, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    struct stat status;
    if (lstat(found.gl_pathv[i], &status) || status.st_uid != getuid() ||
        status.st_mtime > time(NULL) - SECONDS_TO_LOCK)
      continue;
    int lock = lock_folder(found.gl_pathv[i]);
    if (lock >= 0) {
      discard(found.gl_pathv[i]);
      close(lock);
    }
  }
  globfree(&found);
}

// PoCL loads kernels from its cache as libraries, and aborts where files may not be executed.
static const char *choose_parent(Arena *arena, Error *error) {
  const char *temporary = getenv("TMPDIR"), *home = getenv("HOME");
  temporary = temporary && *temporary ? temporary : P_tmpdir;
  struct statvfs disk;
  if (statvfs(temporary, &disk) || !(disk.f_flag & ST_NOEXEC))
    return temporary;
  const char *cache = path_join(arena, home ? home : "/", ".cache");
  if (folder_make(cache, error) && !statvfs(cache, &disk) && !(disk.f_flag & ST_NOEXEC))
    return cache;
  error_set(error, "%s is mounted noexec: set TMPDIR to a folder that is not", temporary);
  return NULL;
}

bool scratch_make(Scratch *scratch, Arena *arena, Error *error) {
  const char *wanted = choose_parent(arena, error);
  if (!wanted)
    return false;
  char *parent = realpath(wanted, NULL);
  if (!parent)
    return error_set(error, "cannot use the temporary folder %s: %m", wanted);
  // A folder that several machines share may have locks that only one of them sees.
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  const char *stem = arena_printf(arena, "%s/clverdict-driver-%s-", parent, host);
  free(parent);
  remove_abandoned(arena_printf(arena, "%s??????", stem));
  char *folder = arena_printf(arena, "%sXXXXXX", stem);
  if (!mkdtemp(folder))
    return error_set(error, "cannot make the folder %s: %m", folder);
  *scratch = (Scratch){folder, lock_folder(folder)};
  return true;
}

void scratch_remove(Scratch *scratch) {
  if (!scratch->folder)
    return;
  discard(scratch->folder);
  close(scratch->lock);
  *scratch = (Scratch){0};
}

// Not file_write(), which waits for the disk.
static bool write_icd(const char *path, const char *library, Error *error) {
  FILE *file = fopen(path, "we");
  if (file)
    fprintf(file, "%s\n", library);
  return (file && !fclose(file)) || error_set(error, "cannot write %s: %m", path);
}

// NULL if the driver has no use for one, or there is no home.
static const char *startup_cache(const Target *target, Arena *arena) {
  const char *name = arena_printf(arena, "clverdict/%s-%016" PRIx64, target->driver->name,
                                  XXH3_64bits(target->library, strlen(target->library)));
  return target->driver->caches_at_startup ? path_of_user("XDG_CACHE_HOME", ".cache", name, arena)
                                           : NULL;
}

void scratch_keep_startup_cache(const Scratch *scratch, const Target *target, Arena *arena) {
  const char *kept = startup_cache(target, arena);
  if (!kept)
    return;
  // Others may be reading it, so it is replaced in one step.
  const char *fresh = arena_printf(arena, "%s-%s", kept, path_name(scratch->folder));
  Error ignored; // Workers then only start slowly.
  if (folder_make(path_folder(arena, kept), &ignored) &&
      folder_copy(path_join(arena, scratch->folder, "cache"), fresh, &ignored) &&
      rename(fresh, kept))
    folder_exchange(fresh, kept, &ignored);
  folder_remove(fresh);
}

const char *const *scratch_prepare(const Scratch *scratch, const Target *target,
                                   const char *variable, Arena *arena, Error *error) {
  const char *cache = path_join(arena, scratch->folder, "cache");
  if (!folder_make(cache, error) ||
      !write_icd(path_join(arena, scratch->folder, "driver.icd"), target->library, error))
    return NULL;
  // The driver checks what it finds in its cache, so a copy that is old or partial does no harm.
  const char *kept = startup_cache(target, arena);
  if (kept)
    folder_copy(kept, cache, &(Error){0});
  Strings changes = {0};

  for (size_t i = 0; i < target->about.environment.count; i++)
    LIST_PUSH(arena, changes, target->about.environment.items[i]);
  for (size_t i = 0; i < target->driver->caches.count; i++)
    LIST_PUSH(arena, changes, arena_printf(arena, "%s=%s", target->driver->caches.items[i], cache));
  LIST_PUSH(arena, changes, arena_printf(arena, "TMPDIR=%s", cache));
  LIST_PUSH(arena, changes, arena_printf(arena, "OCL_ICD_VENDORS=%s/", scratch->folder));
  LIST_PUSH(arena, changes, "OCL_ICD_FILENAMES");
  LIST_PUSH(arena, changes, variable);
  LIST_PUSH(arena, changes, NULL);
  return changes.items;
}

size_t scratch_size(const Scratch *scratch) {
  FTS *walk = fts_open((char *[]){(char *)scratch->folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  if (!walk)
    return 0;
  size_t size = 0;
  for (const FTSENT *entry; (entry = fts_read(walk));)
    if (entry->fts_info == FTS_F || entry->fts_info == FTS_D)
      size += (size_t)entry->fts_statp->st_blocks * S_BLKSIZE;
  fts_close(walk);
  return size;
}

bool scratch_lacks_room(const Scratch *scratch, Error *why) {
  struct statvfs disk;
  struct rlimit largest;
  if (!getrlimit(RLIMIT_FSIZE, &largest) && largest.rlim_cur < LEAST_ROOM)
    return !error_set(why, "cannot write the driver's cache in %s: File too large (ulimit -f)",
                      scratch->folder);
  if (statvfs(scratch->folder, &disk))
    return !error_set(why, "cannot use the driver's cache in %s: %m", scratch->folder);
  if ((disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_ROOM) ||
      (disk.f_files && disk.f_favail < LEAST_FILES))
    return !error_set(why, "cannot write the driver's cache in %s: No space left on device",
                      scratch->folder);
  return false;
}

Observation scratch_excuse(const Scratch *scratch, Observation observation, Arena *arena) {
  Error why;
  return observation.result == OBSERVED_FAILURE && scratch_lacks_room(scratch, &why)
             ? observation_host_trouble(&why, arena)
             : observation;
}
