// A campaign that AFL++ drives, in three parts: prepare its files, launch afl-fuzz, and serve as
// the target that afl-fuzz starts.
#pragma once

#include "harness/campaign/campaign.h"

// Builds each program, runs a first case of each kernel, and writes `job`, `dictionary` and
// `inputs/` in `folder`. Kernels with a defined case are counted; with none, nothing is written.
bool afl_prepare(CampaignOptions options, const char *folder, size_t *kernel_count, Error *error);

// Runs `options->jobs` instances of afl-fuzz on a prepared `folder`, until the time or the cases
// are over. `target` is the command line of this campaign, and ends with NULL. The store is closed
// meanwhile, since the first instance's target writes to it; on failure it may stay NULL.
bool afl_launch(CampaignOptions *options, const char *folder, size_t kernel_count,
                const char *const *target, Error *error);

// Runs afl-fuzz's inputs until it ends. Without afl-fuzz, runs the one on standard input.
bool afl_serve(CampaignOptions options, const char *job_path, Error *error);
