// clverdict afl: the options and the summary of `fuzz`, around a campaign that afl-fuzz drives.
#include "harness/commands/afl/afl.h"
#include "harness/commands/afl/server.h"

#include "fuzz/afl/job.h"
#include "harness/commands/fuzz.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/process.h"

#include <stdlib.h>

enum { KEY_PREPARE = 0x200, KEY_SERVE };

typedef struct {
  FuzzOptions fuzz; // First, so that its `run` finds the rest.
  bool only_prepares, serves;

  const char *const *arguments;
} AflOptions;

static const struct argp_option options_table[] = {
    {"prepare", KEY_PREPARE, NULL, 0, "only write OUT/afl, for running afl-fuzz by hand", 0},
    {"serve", KEY_SERVE, NULL, 0,
     "be the target of afl-fuzz; without afl-fuzz, run the input on standard input", 0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  (void)value;
  AflOptions *options = state->input;
  switch (key) {
  case KEY_PREPARE: options->only_prepares = true; break;
  case KEY_SERVE: options->serves = true; break;
  case ARGP_KEY_END:
    if (options->only_prepares && options->serves)
      argp_error(state, "give either --prepare or --serve");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static bool run_campaign(FuzzOptions *fuzz, Error *error) {
  const AflOptions *options = (AflOptions *)fuzz;
  CampaignOptions *campaign = &fuzz->campaign;
  Arena *arena = &fuzz->shared.arena;
  const char *folder = path_join(arena, fuzz->out, "afl");
  if (options->serves) {
    const char *job = getenv(AFL_JOB_VARIABLE);
    return afl_serve(*campaign, job ? job : path_join(arena, folder, "job"), error);
  }
  double start = process_clock();
  size_t kernel_count = 0;
  if (!afl_server_map_size(error) || !afl_prepare(*campaign, folder, &kernel_count, error))
    return false;
  double left = campaign->seconds - (process_clock() - start);
  if (options->only_prepares || !kernel_count || *campaign->interrupt)
    return true;
  if (campaign->seconds > 0 && left <= 0) {
    fputs("Preparing took all of --time, so afl-fuzz was not started.\n", stderr);
    return true;
  }
  campaign->seconds = campaign->seconds > 0 ? left : 0;
  campaign->jobs = fuzz->jobs ? fuzz->jobs : 1;
  fprintf(stderr, "Starting afl-fuzz; `afl-whatsup %s/instances` shows how it goes.\n", folder);
  return afl_launch(campaign, folder, kernel_count, options->arguments, error);
}

int command_afl(int argc, char **argv) {
  static const CommandLine line = {
      .arguments = "[PATH...] -o OUT",
      .description =
          "Does the job of `clverdict fuzz` with AFL++'s afl-fuzz choosing the inputs. A crash to "
          "afl-fuzz is a confirmed finding in OUT. Here -j is the number of instances.",
      .example = "my-kernels/ -o out --time 600 -j 2",
      .shows = SHOWS_TARGETS | SHOWS_LIMITS | SHOWS_KNOWN | SHOWS_JUNIT,
      .flags = options_table,
      .parse = parse,
      .more = &fuzz_parser,
      .run = fuzz_run,
  };
  AflOptions options = {.fuzz = {FUZZ_DEFAULTS, .run = run_campaign}};
  // A copy, since parsing reorders them.
  options.arguments = arena_copy(&options.fuzz.shared.arena, argv + 1, (size_t)argc * sizeof *argv);
  return cli_run(&line, argc, argv, &options);
}
