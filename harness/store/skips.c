// Counts skips by reason. Reasons that differ only in their case or their file count as one, and
// there are only so many, so that the counts stay small however long a campaign runs.
#include "harness/store/store.h"

#include "oracles/support/base/text.h"

#include <ctype.h>
#include <fnmatch.h>

enum { LONGEST_REASON = 300 };

// A name such as cl_khr_fp64 and a version such as 2.0 keep their digits.
static void put_without_numbers(const char *word, FILE *out) {
  for (const char *end = word; *word; word = end) {
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.')
      end++;
    end += end == word;
    int length = (int)(end - word);
    bool is_number = isdigit((unsigned char)*word) && !memchr(word, '.', (size_t)length - 1);
    fprintf(out, "%.*s", length, is_number ? "#" : word);
  }
}

// Drops positions in a source, and puts # for paths and numbers.
static const char *normalise(const char *reason, Arena *arena) {
  Text text;
  FILE *out = text_begin(&text);
  char *words = arena_printf(arena, "%s", reason ? reason : ""), *rest;
  for (char *word = strtok_r(words, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest))
    if (fnmatch("*:[0-9]*:", word, 0)) {
      fputs(ftell(out) ? " " : "", out);
      put_without_numbers(fnmatch("*/*/*", word, 0) ? word : "#", out);
    }
  return arena_printf(arena, "%.*s", LONGEST_REASON, text_end(&text, arena));
}

static Skips *find_skips(Tally *tally, const char *reason) {
  Skips *skips = tally->skips;
  while (skips < tally->skips + tally->skip_count && strcmp(skips->reason, reason))
    skips++;
  return skips;
}

void tally_skip(Tally *tally, const char *reason, uint64_t count, Arena *arena) {
  if (!count)
    return;
  Arena scratch = {0};
  const char *normal = normalise(reason, &scratch);
  if (find_skips(tally, normal) - tally->skips >= MOST_SKIP_REASONS - 1)
    normal = OTHER_SKIP_REASONS;
  Skips *skips = find_skips(tally, normal);
  if (skips == tally->skips + tally->skip_count)
    tally->skips[tally->skip_count++] = (Skips){.reason = arena_printf(arena, "%s", normal)};
  skips->count += count;
  tally->skipped += count;
  tally->reason = reason;
  arena_free(&scratch);
}
