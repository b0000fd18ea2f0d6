// Puts a generated program together. It has several independent kernels, since most of a driver's
// time goes to starting a build. Each kernel has its own features, and its own weights for their
// productions.
#include "fuzz/generate/generator.h"

#include "fuzz/generate/state.h"
#include "oracles/support/base/text.h"

#include <inttypes.h>

static const struct {
  char letter;
  unsigned kernels, least_statements, most_statements;
} sizes[] = {
#define X(constant, ...) {__VA_ARGS__},
    KERNEL_SIZES(X)
#undef X
};
static const char mix_digits[] = "0123456789abcdef";

unsigned mix_kernel_count(KernelSize size) {
  return sizes[size].kernels;
}

bool mix_parse(const char *text, Mix *mix, Error *error) {
  for (KernelSize size = 0; size < SIZE_COUNT; size++) {
    unsigned count = sizes[size].kernels;
    if (*text != sizes[size].letter)
      continue;
    if (strspn(text + 1, mix_digits) != count || text[count + 1])
      return error_set(error, "a mix that begins with '%c' has %u more characters, of 0-9 and a-f",
                       *text, count);
    *mix = (Mix){.size = size};
    for (unsigned i = 0; i < count; i++)
      mix->choices[i] = (uint8_t)(strchr(mix_digits, text[i + 1]) - mix_digits);
    return true;
  }
  return error_set(error, "a mix begins with the size of its kernels: t, s, m or l");
}

static const char *mix_text(const Mix *mix, Arena *arena) {
  char *text = arena_alloc(arena, MOST_GENERATED_KERNELS + 2);
  *text = sizes[mix->size].letter;
  for (unsigned i = 0; i < sizes[mix->size].kernels; i++)
    text[i + 1] = mix_digits[mix->choices[i]];
  return text;
}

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

static Traits write_kernel(Generator *generator) {
  if (generator->has_extension) {
    generator->extension = below(generator, extension_count());
    generator->constructs.has[CONSTRUCT_FIRST_EXTENSION + generator->extension] = true;
  }
  if (generator->size == SIZE_TINY) {
    tiny_kernel(generator, generator->number);
  } else {
    choose_style(generator);
    records_define(generator);
    memory_declare_tables(generator);
    function_kernel(generator, sizes[generator->size].least_statements,
                    sizes[generator->size].most_statements);
  }
  return (Traits){generator->features, generator->constructs, generator->builtin,
                  generator->scalar};
}

static void print_kernel(Generator *generator, FILE *out) {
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
  if (generator->has_extension) // Its other features need no macro.
    guard = TEXT(generator, "#if __OPENCL_C_VERSION__ >= 300 && defined(%s)",
                 extension_macro(generator->extension));
  fputc('\n', out);
  if (guard)
    fprintf(out, "%s\n%s", guard, pragmas);
  for (size_t i = !*generator->file.items[0]; i < generator->file.count; i++)
    fprintf(out, "%s\n", generator->file.items[i]);
  if (guard)
    fputs("#endif\n", out);
}

// `mix` is the text of one, or NULL.
static Generated write_program(uint64_t seed, const char *mix, Generator *kernels, unsigned count,
                               Arena *arena) {
  Generated program = {.options = swarm_wants_c3(seed) ? "-cl-std=CL3.0" : "",
                       .size = kernels->size};
  Text text;
  FILE *out = text_begin(&text);
  fprintf(out, "// clverdict gen --seed %" PRIu64 "%s%s\n", seed, mix ? " --mix " : "",
          mix ? mix : "");
  if (*program.options)
    fprintf(out, "// Build it with %s, where the device has that.\n", program.options);
  Arena scratch = {0};
  for (unsigned i = 0; i < count; i++, arena_reset(&scratch)) {
    kernels[i].arena = &scratch;
    program.traits[i] = write_kernel(&kernels[i]);
    print_kernel(&kernels[i], out);
  }
  arena_free(&scratch);
  const char *all = text_end(&text, arena);
  program.source = source_of(
      arena_printf(arena, "gen-%" PRIu64 "%s%s.cl", seed, mix ? "-" : "", mix ? mix : ""), all);
  return program;
}

Generated generator_program(uint64_t seed, Arena *arena) {
  FeatureSet features[GENERATED_KERNELS];
  swarm_choose(seed, SWARM_CANDIDATES, features);
  Random random = {seed};
  Generator kernels[GENERATED_KERNELS + 1];
  for (unsigned i = 0; i < COUNT_OF(kernels); i++)
    kernels[i] = (Generator){{random_bits(&random)},
                             .features = features[i % GENERATED_KERNELS],
                             .number = i,
                             .size = SIZE_MEDIUM,
                             .has_extension = i == GENERATED_KERNELS};
  return write_program(seed, NULL, kernels, GENERATED_KERNELS + (unsigned)swarm_wants_c3(seed),
                       arena);
}

// In a program for OpenCL C 3.0, the kernels of odd number call an extension.
static Generator candidate(uint64_t seed, KernelSize size, unsigned kernel, unsigned choice) {
  Random random = {seed};
  random.state = random_bits(&random) +
                 ((uint64_t)size * MOST_GENERATED_KERNELS + kernel) * MIX_CHOICES + choice;
  Generator generator = {{random_bits(&random)}, .number = kernel, .size = size};
  if (size != SIZE_TINY) {
    generator.has_extension = swarm_wants_c3(seed) && kernel % 2;
    generator.features = swarm_draw(seed, generator.has_extension ? 0 : kernel, &generator.random);
  }
  return generator;
}

Generated generator_mixed_program(uint64_t seed, const Mix *mix, Arena *arena) {
  Generator kernels[MOST_GENERATED_KERNELS];
  for (unsigned i = 0; i < COUNT_OF(kernels); i++)
    kernels[i] = candidate(seed, mix->size, i, mix->choices[i]);
  return write_program(seed, mix_text(mix, arena), kernels, sizes[mix->size].kernels, arena);
}

Traits generator_traits(uint64_t seed, KernelSize size, unsigned kernel, unsigned choice) {
  Arena scratch = {0};
  Generator generator = candidate(seed, size, kernel, choice);
  generator.arena = &scratch;
  Traits traits = write_kernel(&generator);
  arena_free(&scratch);
  return traits;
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
