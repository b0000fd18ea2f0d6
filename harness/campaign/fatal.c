// The folder is named by what it holds, so a campaign that resumes writes the same one again.
#include "harness/campaign/fatal.h"

#include "oracles/support/base/file.h"
#include "oracles/support/formats/case_file.h"
#include "oracles/support/formats/source_file.h"

#include <inttypes.h>
#include <xxhash.h>

const char *fatal_keep(Campaign *campaign, const Compilation *compilation,
                       const Signature *signature, const Launch *launch, const char *summary,
                       Arena *arena) {
  Store *store = campaign->options->store;
  const Source *source = compilation->source;
  uint64_t hash =
      XXH3_64bits_withSeed(source->text, source->size, launch ? case_hash(launch->input) : 0);
  const char *name =
      arena_printf(arena, "fatal/%s-%08" PRIx32, compilation->target->about.id, (uint32_t)hash);
  const char *folder = path_join(arena, store_folder(store), name);
  Error error;
  bool ok = folder_make(folder, &error) && source_save(folder, source, &error);
  if (ok && launch) {
    CaseFile file = case_file_of(source, "", compilation->options, launch->input, arena);
    ok = case_file_write(path_join(arena, folder, "case.json"), &file, signature, &error);
  }
  if (!ok)
    campaign_fail(campaign, error.message);
  const char *route = launch && launch->itinerary ? itinerary_text(launch->itinerary, arena) : "";
  const char *reason =
      arena_printf(arena, "%s%s%s; the %s is kept in", summary, *route ? ", by the route " : "",
                   route, launch ? "case" : "program");
  store_warn(store, "%s, on %s: %s %s", source->path, compilation->target->about.id, reason,
             folder);
  return arena_printf(arena, "%s OUT/%s", reason, name);
}
