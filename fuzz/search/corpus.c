// Reads seeds, and saves a search's corpus. A saved case is named by its hash, so saving again
// touches only what has changed.
#include "fuzz/search/corpus.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/recording.h"

#include <assert.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <xxhash.h>

static bool list_folder(const char *folder, Arena *arena, Strings *paths, Error *error) {
  bool ok = folder_list(folder, arena, paths, error);
  for (size_t i = 0; i < paths->count; i++)
    paths->items[i] = path_join(arena, folder, paths->items[i]);
  return ok;
}

static bool read_file(Seeds *seeds, const char *path, const SourceOptions *options, Arena *arena,
                      Error *error) {
  Given given;
  if (!given_read(path, options, arena, &given, error))
    return false;
  LIST_PUSH(arena, seeds->files, given);
  return true;
}

static bool read_folder(Seeds *seeds, const char *folder, const SourceOptions *options,
                        Arena *arena, Error *error) {
  // The sources in a campaign and in a finding have their prelude already.
  SourceOptions plain = options ? *options : (SourceOptions){0};
  plain.prelude = NULL;
  const char *corpus = path_join(arena, folder, "corpus"),
             *captures = path_join(arena, folder, "captures");
  if (file_exists(path_join(arena, folder, "campaign.sqlite")) ||
      (folder_exists(corpus) && file_exists(path_join(arena, folder, ".lock"))))
    return (!folder_exists(corpus) || read_folder(seeds, corpus, &plain, arena, error)) &&
           (!folder_exists(captures) || read_folder(seeds, captures, &plain, arena, error));
  if (file_exists(path_join(arena, folder, "finding.json")) ||
      file_exists(path_join(arena, folder, RECORDING_NAME))) {
    const char *path = path_join(arena, folder, "case.json");
    return !file_exists(path) || read_file(seeds, path, &plain, arena, error);
  }
  Strings paths = {0};
  bool ok = list_folder(folder, arena, &paths, error);
  for (size_t i = 0; ok && i < paths.count; i++) {
    struct stat status;
    if (lstat(paths.items[i], &status) == 0 && S_ISDIR(status.st_mode))
      ok = read_folder(seeds, paths.items[i], options, arena, error);
    else if (given_is_test(paths.items[i], options))
      ok = read_file(seeds, paths.items[i], options, arena, error);
  }
  return ok;
}

bool seeds_read(Seeds *seeds, const char *path, const SourceOptions *options, Arena *arena,
                Error *error) {
  size_t before = seeds->files.count;
  if (!(folder_exists(path) ? read_folder : read_file)(seeds, path, options, arena, error))
    return false;
  return seeds->files.count > before ||
         error_set(error, "%s holds no case.json, piglit test or .sim file to start from", path);
}

void seeds_add_embedded(Seeds *seeds, const EmbeddedFile *files, Arena *arena) {
  for (const EmbeddedFile *seed = files; seed->name; seed++) {
    CaseFile file;
    Error error;
    bool is_valid = case_file_parse(seed->name, seed->text, NULL, arena, &file, &error);
    assert(is_valid);
    GivenTest *test = ARENA_NEW(arena, GivenTest);
    test->partial = file.input;
    LIST_PUSH(arena, seeds->files, (Given){.path = seed->name, .tests = test, .test_count = 1});
  }
}

static bool is_same_text(const Source *left, const Source *right) {
  return right && left->size == right->size && memcmp(left->text, right->text, left->size) == 0;
}

static bool has_offsets(const Case *input) {
  for (size_t i = 0; i < input->argument_count; i++)
    if (input->arguments[i].offset)
      return true;
  return false;
}

// A captured launch can have two things that the search does not make. A pointer into a buffer
// becomes a buffer of the bytes from there on, and a local size that the kernel can see is chosen.
static void simplify(Case *input, const Signature *signature) {
  enum { USUAL_GROUP = 64 };
  for (size_t i = input->argument_count; i--;) {
    Argument *argument = &input->arguments[i];
    const Argument *owner = argument->is_alias ? &input->arguments[argument->alias_of] : argument;
    if (argument->is_alias && argument->offset == owner->offset)
      argument->offset = 0;
    else if (argument->offset || owner->offset)
      *argument = (Argument){argument->kind, argument->scalar, owner->bytes + argument->offset,
                             .size = owner->size - argument->offset};
  }
  NDRange *range = &input->range;
  if (range->local[0] || !signature->observes_groups)
    return;
  for (range->local[0] = USUAL_GROUP; range->global[0] % range->local[0];)
    range->local[0]--;
}

void seeds_select(const Seeds *seeds, SearchOptions *options, Arena *arena) {
  const Signature *signature = &options->kernel->signature;
  LIST(const Case *) lists[2] = {0}; // For other sources, and for this one.
  for (size_t i = 0; i < seeds->files.count; i++) {
    const Given *given = &seeds->files.items[i];
    for (size_t j = 0; j < given->test_count; j++) {
      const GivenTest *test = &given->tests[j];
      Case input;
      Error why;
      if (test->partial.kernel && strcmp(test->partial.kernel, signature->name) == 0 &&
          given_case(test, signature, arena, &input, &why)) {
        if (test->recording || has_offsets(&input))
          simplify(&input, signature);
        bool is_own = given->source.size && is_same_text(&given->source, options->source);
        LIST_PUSH(arena, lists[is_own], arena_copy(arena, &input, sizeof input));
      }
    }
  }
  options->seeds = lists[lists[1].count > 0].items;
  options->seed_count = lists[lists[1].count > 0].count;
}

const char *corpus_name(const SearchOptions *options, const char *build_options, Arena *arena) {
  const Source *source = options->source;
  const char *name = path_name(source->path);
  // Targets that read a kernel differently have a search each.
  uint64_t hash = XXH3_64bits_withSeed(source->text, source->size, options->kernel->fingerprint);
  hash = XXH3_64bits_withSeed(build_options, strlen(build_options), hash);
  hash = XXH3_64bits_withSeed(&options->profiles[0]->max_group_size, sizeof(size_t), hash);
  return arena_printf(arena, "%.*s/%.100s-%08" PRIx32, (int)strcspn(name, "."), name,
                      options->kernel->signature.name, (uint32_t)hash);
}

static bool save(const char *out, const SearchOptions *options, const char *build_options,
                 const Search *search, Arena *arena, Error *error) {
  const Source *source = options->source;
  const Signature *signature = &options->kernel->signature;
  const char *folder =
      arena_printf(arena, "%s/corpus/%s", out, corpus_name(options, build_options, arena));
  Strings old = {0};
  Strings kept = {0};
  LIST_PUSH(arena, kept, path_join(arena, folder, source_saved_name(source)));
  LIST_PUSH(arena, kept, path_join(arena, folder, SAVED_DISASSEMBLY));
  if (!folder_make(folder, error) || !list_folder(folder, arena, &old, error) ||
      (!text_is_among(kept.items[0], old) && !source_save(folder, source, error)))
    return false;
  for (size_t i = 0; i < search_corpus_size(search); i++) {
    if (!search_corpus_is_notable(search, i))
      continue;
    CaseFile file = case_file_of(source, "", build_options, search_corpus_case(search, i), arena);
    const char *path =
        arena_printf(arena, "%s/%016" PRIx64 ".json", folder, case_hash(&file.input));
    LIST_PUSH(arena, kept, path);
    LIST_PUSH(arena, kept, case_file_data_folder(path, arena));
    if (!text_is_among(path, old) && !case_file_write(path, &file, signature, error))
      return false;
  }
  for (size_t i = 0; i < old.count; i++) {
    bool is_ours = strspn(path_name(old.items[i]), "0123456789abcdef") == 16;
    if (is_ours && !text_is_among(old.items[i], kept))
      folder_remove(old.items[i]);
  }
  return true;
}

bool corpus_save(const char *out, const SearchOptions *options, const char *build_options,
                 const Search *search, Error *error) {
  Arena arena = {0};
  bool ok = !search_corpus_size(search) || save(out, options, build_options, search, &arena, error);
  arena_free(&arena);
  return ok;
}
