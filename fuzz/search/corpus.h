// Cases as files, on their way into a search and out of it: seeds, and the saved corpus.
#pragma once

#include "fuzz/search/search.h"
#include "oracles/support/base/embedded.h"
#include "oracles/support/formats/given.h"

// Zeroed, it has none.
typedef struct {
  LIST(Given) files;
} Seeds;

// Adds a test (case.json, piglit or .sim), all those under a folder, or a campaign's corpus.
// `options` may be NULL. A path without any test is an error.
bool seeds_read(Seeds *seeds, const char *path, const SourceOptions *options, Arena *arena,
                Error *error);
// Adds case.json files that are compiled into the program, and name no source.
void seeds_add_embedded(Seeds *seeds, const EmbeddedFile *files, Arena *arena);
// Sets `options->seeds` to those that suit its kernel: by name and signature, and if any were made
// for this very source, only those.
void seeds_select(const Seeds *seeds, SearchOptions *options, Arena *arena);

// FILE/KERNEL-HASH: what the folders of a search's saved cases are called.
const char *corpus_name(const SearchOptions *options, const char *build_options, Arena *arena);
// Brings OUT/corpus/FILE/KERNEL-HASH/ up to date with the search's notable cases, as case.json
// files beside a copy of the source. Only new ones are written. Safe on several threads, for
// different kernels.
bool corpus_save(const char *out, const SearchOptions *options, const char *build_options,
                 const Search *search, Error *error);
