// clverdict gen: prints the program that a seed gives.
#include "fuzz/generate/generator.h"
#include "harness/commands/cli.h"

enum { KEY_SEED = 0x100, KEY_MIX };

typedef struct {
  SharedOptions shared;
  uint64_t seed;
  Mix mix;
  bool has_mix;
} GenOptions;

static const struct argp_option options_table[] = {
    {"seed", KEY_SEED, "N", 0, "the same seed gives the same program everywhere (default 1)", 0},
    {"mix", KEY_MIX, "MIX", 0, "which of the seed's kernels to take, as in the name gen-N-MIX.cl",
     0},
    {0},
};

static error_t parse(int key, char *value, struct argp_state *state) {
  GenOptions *options = state->input;
  Error error;
  switch (key) {
  case KEY_SEED: options->seed = cli_parse_number(state, "--seed", value, 0, UINT64_MAX); break;
  case KEY_MIX:
    if (!(options->has_mix = mix_parse(value, &options->mix, &error)))
      argp_error(state, "--mix %s: %s", value, error.message);
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static int generate(void *context) {
  GenOptions *options = context;
  Arena *arena = &options->shared.arena;
  Generated program = options->has_mix
                          ? generator_mixed_program(options->seed, &options->mix, arena)
                          : generator_program(options->seed, arena);
  if (options->shared.json)
    cli_print_json(json_pack("{si ss ss ss}", "format", 1, "file", program.source.path,
                             "build_options", program.options, "source", program.source.text));
  else
    fputs(program.source.text, stdout);
  return EXIT_NOTHING_FOUND;
}

int command_gen(int argc, char **argv) {
  static const CommandLine line = {
      .description = "Prints one generated program. `clverdict fuzz --generate` calls it gen-N.cl, "
                     "or gen-N-MIX.cl. "
                     "The program does not depend on any target.",
      .example = "--seed 7",
      .flags = options_table,
      .parse = parse,
      .run = generate,
  };
  return cli_run(&line, argc, argv, &(GenOptions){.seed = 1});
}
