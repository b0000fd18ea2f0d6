// clverdict gen: prints the program that a seed gives.
#include "fuzz/generate/generator.h"
#include "harness/commands/cli.h"

enum { KEY_SEED = 0x100 };

typedef struct {
  SharedOptions shared;
  uint64_t seed;
} GenOptions;

static error_t parse(int key, char *value, struct argp_state *state) {
  GenOptions *options = state->input;
  switch (key) {
  case ARGP_KEY_INIT: state->child_inputs[0] = &options->shared; break;
  case KEY_SEED: options->seed = cli_parse_number(state, "--seed", value, 0, UINT64_MAX); break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

int command_gen(int argc, char **argv) {
  static const struct argp_option options_table[] = {
      {"seed", KEY_SEED, "N", 0, "the same seed gives the same program everywhere (default 1)", 0},
      {0},
  };
  static const struct argp parser = {
      .options = options_table,
      .parser = parse,
      .doc = "Prints one generated program. `clverdict fuzz --generate` calls it gen-N.cl. The "
             "program does not depend on any target.",
      .children = shared_options,
  };
  GenOptions options = {.seed = 1};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  Generated program = generator_program(options.seed, &options.shared.arena);
  if (options.shared.json)
    cli_print_json(json_pack("{si ss ss ss}", "format", 1, "file", program.source.path,
                             "build_options", program.options, "source", program.source.text));
  else
    fputs(program.source.text, stdout);
  arena_free(&options.shared.arena);
  return EXIT_NOTHING_FOUND;
}
