// Reads and writes files and folders. So that a crash leaves no half-written file, a write goes to
// a hidden file beside its target, which is synced and then renamed over it.
#include "oracles/support/base/file.h"

#include "oracles/support/base/size.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Opens a file without blocking. A plain open() of a named pipe with no writer would wait for ever;
// this finds it empty.
static FILE *open_to_read(const char *path) {
  enum { MILLISECONDS_FOR_A_WRITER = 2000 };
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return NULL;
  poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, MILLISECONDS_FOR_A_WRITER);
  fcntl(descriptor, F_SETFL, 0);
  return fdopen(descriptor, "rb");
}

char *file_read(const char *path, size_t limit, Arena *arena, size_t *size, Error *error) {
  FILE *file = open_to_read(path);
  if (!file) {
    error_set(error, "cannot read %s: %m", path);
    return NULL;
  }
  // The size is only a first guess: a pipe has none.
  struct stat status = {0};
  fstat(fileno(file), &status);
  size_t capacity = (size_t)status.st_size + 1, used = 0;
  bool too_large = capacity - 1 > limit;
  char *text = too_large ? NULL : arena_reserve(arena, capacity);
  while (!too_large) {
    used += fread(text + used, 1, capacity - used, file);
    too_large = used > limit;
    if (too_large || feof(file) || ferror(file))
      break;
    capacity += size_min(capacity, limit - used) + 1;
    text = memcpy(arena_reserve(arena, capacity), text, used);
  }
  int failure = too_large ? EFBIG : ferror(file) ? errno : 0;
  fclose(file);
  if (too_large)
    error_set(error, "%s is larger than the limit of %zu bytes", path, limit);
  else if (failure)
    error_set(error, "cannot read %s: %s", path, strerror(failure));
  if ((errno = failure))
    return NULL;
  text[used] = '\0';
  if (size)
    *size = used;
  return text;
}

// Makes a rename survive a power cut. Some file systems cannot sync a folder, and need not.
static void sync_folder_of(const char *path) {
  Arena arena = {0};
  int folder = open(path_folder(&arena, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  arena_free(&arena);
}

static bool write_draft(const char *path, const void *bytes, size_t size, bool syncs) {
  FILE *file = fopen(path, "wbe");
  if (!file)
    return false;
  bool ok =
      (!size || fwrite(bytes, size, 1, file)) && !fflush(file) && !(syncs && fsync(fileno(file)));
  return !fclose(file) && ok;
}

static bool replace(const char *path, const void *bytes, size_t size, bool syncs, Error *error) {
  Arena arena = {0};
  char *temporary = arena_printf(&arena, "%s/.draft-%d", path_folder(&arena, path), gettid());
  bool ok = write_draft(temporary, bytes, size, syncs) && !rename(temporary, path);
  if (!ok) {
    error_set(error, "cannot write %s: %m", path);
    unlink(temporary);
  } else if (syncs) {
    sync_folder_of(path);
  }
  arena_free(&arena);
  return ok;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
  return replace(path, bytes, size, true, error);
}

bool file_write_unsynced(const char *path, const void *bytes, size_t size, Error *error) {
  return replace(path, bytes, size, false, error);
}

bool file_exists(const char *path) {
  struct stat status;
  return !stat(path, &status) && !S_ISDIR(status.st_mode);
}

bool folder_exists(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

bool folder_list(const char *path, Arena *arena, Strings *names, Error *error) {
  *names = (Strings){0};
  struct dirent **entries = NULL;
  int count = scandir(path, &entries, is_visible, alphasort);
  if (count < 0)
    return error_set(error, "cannot read %s: %m", path);
  for (int i = 0; i < count; i++) {
    LIST_PUSH(arena, *names, arena_printf(arena, "%s", entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
  return true;
}

bool folder_make(const char *path, Error *error) {
  Arena arena = {0};
  char *parent = arena_string(&arena, path, strlen(path));
  for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(parent, 0777);
    *slash = '/';
  }
  arena_free(&arena);
  if (!mkdir(path, 0777) || (errno == EEXIST && folder_exists(path)))
    return true;
  return error_set(error, "cannot make the folder %s: %m", path);
}

char *folder_make_temporary(Arena *arena, Error *error) {
  const char *parent = getenv("TMPDIR");
  char *path = path_join(arena, parent && *parent ? parent : P_tmpdir, "clverdict-XXXXXX");
  if (mkdtemp(path))
    return path;
  error_set(error, "cannot make the folder %s: %m", path);
  return NULL;
}

// For file systems that cannot exchange two names, such as NFS: nothing is lost at any point.
static bool exchange_in_steps(const char *from, const char *to) {
  Arena arena = {0};
  char *aside = arena_printf(&arena, "%s.old", from);
  bool ok = !rename(to, aside) && !rename(from, to) && !rename(aside, from);
  arena_free(&arena);
  return ok;
}

bool folder_exchange(const char *from, const char *to, Error *error) {
  bool ok = folder_exists(to) ? !renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) ||
                                    (errno == EINVAL && exchange_in_steps(from, to))
                              : !rename(from, to);
  if (!ok)
    return error_set(error, "cannot move %s to %s: %m", from, to);
  sync_folder_of(to);
  return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

void folder_remove(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool folder_copy(const char *from, const char *to, Error *error) {
  Arena arena = {0};
  Strings names = {0};
  size_t size = 0;
  bool ok = true;
  if (file_exists(from)) {
    const char *bytes = file_read(from, SIZE_MAX, &arena, &size, error);
    ok = bytes && file_write(to, bytes, size, error);
  } else if (folder_exists(from)) {
    ok = folder_list(from, &arena, &names, error) && folder_make(to, error);
  }
  for (size_t i = 0; ok && i < names.count; i++)
    ok = folder_copy(path_join(&arena, from, names.items[i]), path_join(&arena, to, names.items[i]),
                     error);
  arena_free(&arena);
  return ok;
}

char *path_join(Arena *arena, const char *folder, const char *name) {
  if (name[0] == '/' || !folder[0] || !strcmp(folder, "."))
    return arena_string(arena, name, strlen(name));
  return arena_printf(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *path_folder(Arena *arena, const char *path) {
  return dirname(arena_string(arena, path, strlen(path)));
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path_name(path), '.');
  return dot && !strcasecmp(dot, extension);
}

// The XDG specification has a relative path ignored.
char *path_of_user(const char *variable, const char *usual, const char *name, Arena *arena) {
  const char *base = getenv(variable), *home = getenv("HOME");
  if (base && *base == '/')
    return path_join(arena, base, name);
  return home && *home == '/' ? path_join(arena, path_join(arena, home, usual), name) : NULL;
}

char *path_in_added_drivers(const char *name, Arena *arena) {
  return path_of_user("XDG_DATA_HOME", ".local/share", path_join(arena, "clverdict/drivers", name),
                      arena);
}
