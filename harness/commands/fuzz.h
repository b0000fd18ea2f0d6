// What `fuzz` shares with `afl`: the options, their checks, and the summary.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/campaign/providers/files.h"
#include "harness/campaign/providers/stream.h"
#include "harness/commands/cli.h"

typedef struct FuzzOptions {
  SharedOptions shared;
  CampaignOptions campaign;
  SourceFiles files;
  ProgramStream stream;
  bool generates, varies;
  unsigned jobs; // As given, or 0.
  Strings paths, seed_paths;
  const char *out;
  // Runs the campaign in place of campaign_run(), and may open its store anew. Or NULL.
  bool (*run)(struct FuzzOptions *options, Error *error);
} FuzzOptions;

// Its input is a FuzzOptions.
extern const struct argp fuzz_parser;
#define FUZZ_DEFAULTS                                                                              \
  .shared.targets.compilers = COMPILERS_USUAL, .campaign = {.seed = 1, .shard_count = 1}
// For CommandLine.run.
int fuzz_run(void *context);
