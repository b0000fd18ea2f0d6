// Each driver that the user has named is a file in $XDG_STATE_HOME/clverdict/icds, which holds its
// path. With a file for each, commands that run at once need no lock.
#include "harness/finding/trust.h"

#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/file.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// NULL without a home.
static const char *state_folder(Arena *arena) {
  return path_of_user("XDG_STATE_HOME", ".local/state", "clverdict/icds", arena);
}

void trust_remember(Strings icds) {
  Arena arena = {0};
  const char *state = state_folder(&arena);
  for (size_t i = 0; state && i < icds.count; i++) {
    char folder[PATH_MAX];
    if (!file_exists(icds.items[i]) || !realpath(path_folder(&arena, icds.items[i]), folder))
      continue;
    const char *icd = path_join(&arena, folder, path_name(icds.items[i]));
    const char *note = arena_printf(&arena, "%s/%016" PRIx64, state, XXH3_64bits(icd, strlen(icd)));
    Error ignored;
    if (!file_exists(note) && folder_make(state, &ignored))
      file_write(note, icd, strlen(icd), &ignored);
  }
  arena_free(&arena);
}

bool trust_is_same_driver(const char *one, const char *other) {
  char real[PATH_MAX], other_real[PATH_MAX];
  return realpath(one, real) && realpath(other, other_real) && !strcmp(real, other_real);
}

const char *trust_find_driver(const char *icd, Arena *arena) {
  const char *state = state_folder(arena);
  Strings notes = {0};
  Error ignored;
  if (state)
    folder_list(state, arena, &notes, &ignored);
  for (size_t i = 0; i < notes.count; i++) {
    const char *named =
        file_read(path_join(arena, state, notes.items[i]), PATH_MAX, arena, NULL, &ignored);
    if (named && trust_is_same_driver(named, icd))
      return named;
  }
  return NULL;
}

// Such as -abs(x) in a macro's value. A driver might read it as an option with a joined value, so
// it may not begin as -o does, which writes a file, nor have a slash.
static bool is_negated_call(const char *word) {
  size_t name = strspn(word + 1, "abcdefghijklmnopqrstuvwxyz_0123456789");
  return *word == '-' && word[1] != 'o' && name > 1 && word[1 + name] == '(' && !strchr(word, '/');
}

// Drivers differ on quotes, so what we take for a part of a macro's value may be an option to them.
bool trust_build_options(const char *options, Arena *arena, Error *error) {
  BuildOptions parsed;
  if (!options_parse(options, profile_reference(), arena, &parsed, error))
    return false;
  static const char gaps[] = " \t\n\v\f\r\"'\\";
  char *words = arena_printf(arena, "%s", options), *rest;
  for (char *word = strtok_r(words, gaps, &rest); word; word = strtok_r(NULL, gaps, &rest))
    if ((*word == '@' || !fnmatch("-[!DUI0-9.(][!0-9]*", word, 0)) && !is_negated_call(word) &&
        !options_parse(word, profile_reference(), arena, &parsed, error))
      return false;
  return true;
}
