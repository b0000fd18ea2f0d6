// Lists source files. Only paths are kept, and a file is read when its turn comes, so that there
// can be very many.
#include "harness/campaign/providers/files.h"

#include "harness/store/store.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/map.h"
#include "oracles/support/formats/recording.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool is_passed_over(const FTSENT *entry) {
  return entry->fts_level > 0 && (entry->fts_name[0] == '.' ||
                                  (entry->fts_info == FTS_D && store_is_campaign(entry->fts_path)));
}

// One that cannot be read is an error, and is still listed among the kernels.
static bool add_file(SourceFiles *files, const char *path, Arena *arena, Error *error) {
  LIST_PUSH(arena, files->paths, path);
  return !access(path, R_OK) || error_set(error, "cannot read %s: %m", path);
}

static bool add_folder(SourceFiles *files, const char *folder, Arena *arena, Error *error) {
  FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!walk)
    return error_set(error, "cannot read %s: %m", folder);
  size_t before = files->paths.count;
  bool ok = true;
  for (FTSENT *entry; (entry = fts_read(walk));) {
    bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
    if (is_passed_over(entry))
      fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR)
      ok = error_set(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    else if (entry->fts_info == FTS_D && recording_is_in(entry->fts_path, arena) &&
             !fts_set(walk, entry, FTS_SKIP))
      ok &= add_file(files, path_join(arena, entry->fts_path, "case.json"), arena, error);
    else if (is_file && (path_has_extension(entry->fts_name, ".cl") ||
                         path_has_extension(entry->fts_name, ".spv")))
      ok &= add_file(files, arena_printf(arena, "%s", entry->fts_path), arena, error);
  }
  fts_close(walk);
  return ok && (files->paths.count > before ||
                error_set(error, "%s holds no .cl file, and no .spv file", folder));
}

bool source_files_add(SourceFiles *files, const char *path, Arena *arena, Error *error) {
  struct stat status;
  if (stat(path, &status))
    return error_set(error, "cannot read %s: %m", path);
  if (S_ISDIR(status.st_mode))
    return add_folder(files, path, arena, error);
  if (!S_ISREG(status.st_mode))
    return error_set(error, "%s is not a plain file, and a campaign reads its sources again", path);
  // No driver may be given a bad module, so to name one is a mistake. In a folder it is only
  // listed.
  Arena scratch = {0};
  bool is_sound = !path_has_extension(path, ".spv") ||
                  source_load(path, &files->options, &scratch, &(Source){0}, error);
  arena_free(&scratch);
  return is_sound && add_file(files, path, arena, error);
}

void source_files_add_bundled(SourceFiles *files, Arena *arena) {
  files->are_bundled = true;
  for (const EmbeddedFile *kernel = bundled_kernels; kernel->name; kernel++)
    LIST_PUSH(arena, files->paths, kernel->name);
  Seeds own = files->seeds;
  files->seeds = (Seeds){0};
  seeds_add_embedded(&files->seeds, bundled_seeds, arena);
  for (size_t i = 0; i < own.files.count; i++)
    LIST_PUSH(arena, files->seeds.files, own.files.items[i]);
}

void source_files_add_captured(SourceFiles *files, Arena *arena) {
  Map seen = {0};
  for (size_t i = 0; i < files->seeds.files.count; i++) {
    const Given *given = &files->seeds.files.items[i];
    if (!given->test_count || !given->tests->recording)
      continue;
    uint64_t key = XXH3_64bits_withSeed(given->source.text, given->source.size,
                                        XXH3_64bits(given->options, strlen(given->options)));
    if (!map_at(&seen, key | 1, arena)->number++)
      LIST_PUSH(arena, files->paths, given->path);
  }
}

void source_files_drop_repeats(SourceFiles *files, Arena *arena) {
  Map seen = {0};
  size_t kept = 0;
  for (size_t i = 0; i < files->paths.count; i++) {
    struct stat file;
    if (stat(files->paths.items[i], &file) ||
        !map_at(&seen, XXH3_64bits((uint64_t[]){file.st_dev, file.st_ino}, 16) | 1, arena)
             ->number++)
      files->paths.items[kept++] = files->paths.items[i];
  }
  files->paths.count = kept;
}

static bool load(void *context, size_t index, Arena *arena, Provided *provided, Error *error) {
  const SourceFiles *files = context;
  const char *path = files->paths.items[index];
  *provided = (Provided){.file = path, .seeds = files->seeds};
  if (files->are_bundled)
    return source_from_text(path, embedded_find(bundled_kernels, path)->text, &files->options,
                            arena, &provided->source, error);
  bool is_test = given_is_test(path, &files->options);
  Given given;
  if (is_test && given_read(path, &files->options, arena, &given, error)) {
    provided->source = given.source;
    provided->options = given.options;
    provided->seeds.files.capacity = provided->seeds.files.count; // So the push makes a copy.
    if (!provided->seeds.files.count)
      provided->seeds = (Seeds){0};
    LIST_PUSH(arena, provided->seeds.files, given);
    return true;
  }
  // To a compiler, a piglit header that makes no sense is only a comment.
  return (!is_test || path_has_extension(path, ".cl")) &&
         source_load(path, &files->options, arena, &provided->source, error);
}

// An application's program may have many kernels that it never launched.
static bool wants(void *context, const Provided *provided, const char *kernel) {
  (void)context;
  bool is_captured = false, is_seeded = false;
  for (size_t i = 0; i < provided->seeds.files.count; i++) {
    const Given *given = &provided->seeds.files.items[i];
    if (!given->test_count || !given->tests->recording)
      continue;
    is_captured |= !strcmp(given->path, provided->file);
    is_seeded |= !strcmp(given->tests->partial.kernel, kernel);
  }
  return !is_captured || is_seeded;
}

Provider source_files_provider(SourceFiles *files) {
  return (Provider){.context = files, .count = files->paths.count, .load = load, .wants = wants};
}
