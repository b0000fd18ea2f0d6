// What `fuzz` shares with `afl`: the options, their checks, and the summary.
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/campaign/files.h"
#include "harness/commands/cli.h"
#include "harness/generate/stream.h"

typedef struct FuzzOptions {
  SharedOptions shared;
  CampaignOptions campaign;
  SourceFiles files;
  ProgramStream stream;
  bool generates, varies;
  Strings paths, seed_paths, known_paths;
  const char *out;
  // Runs the campaign in place of campaign_run(), and may open its store anew. Or NULL.
  bool (*run)(struct FuzzOptions *options, Error *error);
} FuzzOptions;

// Its input is a FuzzOptions.
extern const struct argp fuzz_parser;
FuzzOptions fuzz_defaults(void);
// The result is the exit status.
int fuzz_run(FuzzOptions *options);
