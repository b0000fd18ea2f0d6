// Whole files and folders. A write is complete or absent, also after a power cut.
// Every error message names the path.
#pragma once

#include "oracles/support/base/arena.h"
#include "oracles/support/base/error.h"

// The contents, with a terminator; NULL on failure. Past `limit` bytes, errno is EFBIG. `size` may
// be NULL.
char *file_read(const char *path, size_t limit, Arena *arena, size_t *size, Error *error);
// Replaces `path` atomically, and returns once the contents are on the disk.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// The same without waiting for the disk. It outlasts a crash of the process, but not a power cut.
bool file_write_unsynced(const char *path, const void *bytes, size_t size, Error *error);
typedef bool FileWriter(const char *path, const void *bytes, size_t size, Error *error);
bool file_exists(const char *path);

bool folder_exists(const char *path);
// The names in a folder that are not hidden, sorted. On failure there are none.
bool folder_list(const char *path, Arena *arena, Strings *names, Error *error);
// Makes the folder and its parents. One that is there already is fine.
bool folder_make(const char *path, Error *error);
// A new, empty folder under $TMPDIR; NULL on failure.
char *folder_make_temporary(Arena *arena, Error *error);
// Moves the folder `from` to `to` in one step. What was at `to` is then at `from`.
bool folder_exchange(const char *from, const char *to, Error *error);
// Copies a file, or a folder with all that it holds but hidden names. A missing `from` is no error.
bool folder_copy(const char *from, const char *to, Error *error);
// Removes a file, or a folder with all that it holds. Follows no link.
void folder_remove(const char *path);

// `name` in the folder where `./bootstrap drivers` makes a conda environment for each; or NULL.
char *path_in_added_drivers(const char *name, Arena *arena);
// `name` inside `folder`; an absolute `name` as it is.
char *path_join(Arena *arena, const char *folder, const char *name);
char *path_folder(Arena *arena, const char *path);                // "." for a bare name.
const char *path_name(const char *path);                          // What follows the last slash.
bool path_has_extension(const char *path, const char *extension); // As ".cl", in either case.
// `name` in one of the user's XDG base folders: the one that `variable` names, or else `usual` in
// the home folder. NULL without a home.
char *path_of_user(const char *variable, const char *usual, const char *name, Arena *arena);
