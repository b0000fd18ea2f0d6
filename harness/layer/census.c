// Both tables are open-addressed, and a slot is claimed by an atomic exchange of its key. So no
// process holds a lock that its crash could leave locked.
#include "harness/layer/census.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/size.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

// The space is allocated at once, since a store to a hole on a full disk would kill the
// application.
Census *census_open(const char *folder, Error *error) {
  Arena arena = {0};
  const char *path = path_join(&arena, folder, CENSUS_NAME);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  int failure = file < 0 ? 0 : posix_fallocate(file, 0, sizeof(Census));
  void *census = file < 0 || failure
                     ? MAP_FAILED
                     : mmap(NULL, sizeof(Census), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (census == MAP_FAILED)
    error_set(error, "cannot write %s: %s", path, strerror(failure ? failure : errno));
  if (file >= 0)
    close(file);
  arena_free(&arena);
  return census == MAP_FAILED ? NULL : census;
}

void census_close(Census *census) {
  munmap(census, sizeof *census);
}

static bool claim(_Atomic uint64_t *slot, uint64_t key) {
  uint64_t found = 0;
  return atomic_compare_exchange_strong(slot, &found, key) || found == key;
}

CensusKernel *census_count_launch(Census *census, const char *name, uint64_t *number) {
  uint64_t key = XXH3_64bits(name, strlen(name)) | 1;
  for (size_t probe = 0; probe < CENSUS_KERNELS; probe++) {
    size_t index = (key / 2 + probe) % CENSUS_KERNELS;
    CensusKernel *kernel = &census->kernels[index];
    if (!claim(&kernel->key, key))
      continue;
    if ((*number = ++kernel->launches) == 1)
      snprintf(kernel->name, sizeof kernel->name, "%s", name);
    census->latest = index + 1;
    return kernel;
  }
  census->unlisted++;
  return NULL;
}

void census_note_missed(CensusKernel *kernel, const char *reason) {
  if (!kernel->missed++)
    snprintf(kernel->reason, sizeof kernel->reason, "%.*s", (int)sizeof kernel->reason - 1, reason);
}

uint64_t census_count(Census *census, uint64_t key) {
  enum { MOST_PROBES = 256 };
  for (size_t probe = 0; probe < MOST_PROBES; probe++) {
    size_t index = (key / 2 + probe) % CENSUS_COUNTERS;
    if (claim(&census->counters[index].key, key | 1))
      return ++census->counters[index].count;
  }
  return UINT64_MAX;
}

char *census_folder_prefix(const char *kernel, Arena *arena) {
  enum { LONGEST = 100 };
  size_t length = strnlen(kernel, sizeof(((CensusKernel *)NULL)->name) - 1);
  if (length <= LONGEST && !strpbrk(kernel, "/-."))
    return arena_printf(arena, "%s-", kernel);
  return arena_printf(arena, "%.*s_%08x-", (int)size_min(strcspn(kernel, "/-."), LONGEST), kernel,
                      (unsigned)XXH3_64bits(kernel, length));
}
