// The programs that a user names: files and folders, or else the bundled kernels.
#pragma once

#include "harness/campaign/provider.h"

// kernels/*.cl, and seeds/kernels/*.json.
extern const EmbeddedFile bundled_kernels[], bundled_seeds[];

typedef struct {
  Strings paths;
  bool are_bundled; // Then the paths are names in bundled_kernels[].
  SourceOptions options;
  Seeds seeds; // For every file.
} SourceFiles;

// Adds a file, or every .cl file and captured launch under a folder, in order. Hidden names and
// campaigns are passed over. A folder without any is an error.
bool source_files_add(SourceFiles *files, const char *path, Arena *arena, Error *error);
void source_files_add_bundled(SourceFiles *files, Arena *arena);
// Adds each distinct program of the captured launches among the seeds.
void source_files_add_captured(SourceFiles *files, Arena *arena);
// Drops each path that leads to the same file as an earlier one.
void source_files_drop_repeats(SourceFiles *files, Arena *arena);

// A test, such as a piglit file or a case.json, gives its source, its options and its cases.
Provider source_files_provider(SourceFiles *files);
