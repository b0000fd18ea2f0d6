// Puts a generated program together. It has several independent kernels, since most of a driver's
// time goes to starting a build. Each kernel has its own features, and its own weights for their
// productions.
#include "fuzz/generate/generator.h"

#include "fuzz/generate/state.h"
#include "oracles/support/base/text.h"

#include <inttypes.h>

static void choose_style(Generator *generator) {
  generator->weight_bias = random_bits(&generator->random);
  // Where the control flow is under attack, arithmetic would only add to the time of a build.
  generator->depth =
      has(generator, FEATURE_BARRIERS) ? between(generator, 1, 2) : between(generator, 2, 4);
  generator->dimensions = has(generator, FEATURE_DIMENSIONS) ? between(generator, 2, 3) : 1;
  generator->id_type = chance(generator, 50) ? TYPE_UINT : TYPE_INT;
  generator->fence = "CLK_LOCAL_MEM_FENCE";
  palette_choose(generator);
}

static void print_kernel(Generator *generator, FILE *out) {
  choose_style(generator);
  records_define(generator);
  memory_declare_tables(generator);
  function_kernel(generator);

  fputs("\n// Features:", out);
  const char *guard = NULL, *pragmas = "";
  for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
    const char *macro = feature_macro(feature);
    if (!has(generator, feature))
      continue;
    fprintf(out, " %s", feature_name(feature));
    if (macro)
      guard = TEXT(generator, "%s%s defined(%s)", guard ? guard : "#if", guard ? " &&" : "", macro);
    if (macro && !strncmp(macro, "cl_", 3))
      pragmas = TEXT(generator, "%s#pragma OPENCL EXTENSION %s : enable\n", pragmas, macro);
  }
  if (generator->has_extension) { // Its other features need no macro.
    const char *macro = extension_macro(generator->extension);
    guard = TEXT(generator, "#if __OPENCL_C_VERSION__ >= 300 && defined(%s)", macro);
    generator->constructs.has[CONSTRUCT_FIRST_EXTENSION + generator->extension] = true;
  }
  fputc('\n', out);
  if (guard)
    fprintf(out, "%s\n%s", guard, pragmas);
  for (size_t i = !*generator->file.items[0]; i < generator->file.count; i++)
    fprintf(out, "%s\n", generator->file.items[i]);
  if (guard)
    fputs("#endif\n", out);
}

Generated generator_program(uint64_t seed, Arena *arena) {
  const char *options = swarm_wants_c3(seed) ? "-cl-std=CL3.0" : "";
  FeatureSet features[GENERATED_KERNELS];
  swarm_choose(seed, SWARM_CANDIDATES, features);
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "// clverdict gen --seed %" PRIu64 "\n", seed);
  if (*options)
    fprintf(out, "// Build it with %s, where the device has that.\n", options);
  Random random = {seed};
  Arena scratch = {0};
  Generated program = {.options = options};
  for (unsigned i = 0; i < GENERATED_KERNELS + (unsigned)swarm_wants_c3(seed); i++) {
    Generator generator = {
        {random_bits(&random)}, &scratch, features[i % GENERATED_KERNELS], .number = i};
    if (i == GENERATED_KERNELS) {
      generator.has_extension = true;
      generator.extension = below(&generator, extension_count());
    }
    print_kernel(&generator, out);
    program.constructs[i] = generator.constructs;
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  const char *all = text_end(&text, arena);
  program.source = source_of(arena_printf(arena, "gen-%" PRIu64 ".cl", seed), all);
  return program;
}

const char *generator_fragment(uint64_t seed, const char *buffer, Arena *arena) {
  static const Feature optional[] = {
      FEATURE_BARRIERS, FEATURE_LOOPS,   FEATURE_RAGGED_LOOPS, FEATURE_SWITCH,   FEATURE_BREAK,
      FEATURE_CONTINUE, FEATURE_VECTORS, FEATURE_LONGS,        FEATURE_DIVISION, FEATURE_ARRAYS};
  Generator generator = {{seed}, arena, .features = feature_bit(FEATURE_BRANCHES)};
  for (size_t i = 0; i < COUNT_OF(optional); i++)
    generator.features |= chance(&generator, i < 2 ? 75 : 35) ? feature_bit(optional[i]) : 0;
  choose_style(&generator);
  function_fragment(&generator, buffer);
  const char *text = "";
  for (size_t i = 0; i < generator.file.count; i++)
    text = arena_printf(arena, "%s%s\n", text, generator.file.items[i]);
  return text;
}
