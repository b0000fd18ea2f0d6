// The generator's programs, on the oracle alone.
#include "fuzz/generate/generator.h"
#include "fuzz/generate/swarm.h"
#include "oracles/machine/oracle.h"
#include "oracles/support/base/random.h"
#include "tests/support/fixture.h"

#include <xxhash.h>

enum { SEEDS = 60 };

// C leaves the order of operands open, so a careless draw gives other programs under another
// compiler. A change to the generator or to the table of built-ins changes this number too.
// The kernel for an extension comes last, so that the others are those of earlier releases.
static size_t size_without_extension(const Source *source) {
  const char *at = strstr(source->text, "#if __OPENCL_C_VERSION__");
  while (at && strncmp(at, "\n// Features:", strlen("\n// Features:")))
    at--;
  return at ? (size_t)(at - source->text) : source->size;
}

static void a_seed_gives_the_same_program_everywhere(void **state) {
  Fixture *fixture = *state;
  uint64_t hash = 0, whole = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    Source source = generator_program(seed, &fixture->arena).source;
    hash = XXH3_64bits_withSeed(source.text, size_without_extension(&source), hash);
    whole = XXH3_64bits_withSeed(source.text, source.size, whole);
  }
  assert_int_equal(whole, 0x53e9759bd7ec786a);
  assert_int_equal(hash, 0x8cf1f9bba898676d);
}

static void the_largest_seed_works(void **state) {
  Fixture *fixture = *state;
  Source source = generator_program(UINT64_MAX, &fixture->arena).source;
  assert_string_equal(source.path, "gen-18446744073709551615.cl");
  assert_contains(source.text, "kernel void k3(");
}

// Random bits everywhere, in two groups of an odd size. False for a kernel with an image.
static bool make_wild_case(const Signature *signature, Random *random, Arena *arena, Case *input) {
  *input = (Case){signature->name,
                  {3, {14, 1, 1}, {7, 1, 1}, {0}},
                  ARENA_ARRAY(arena, Argument, signature->parameter_count),
                  signature->parameter_count};
  for (size_t axis = 0; axis < 3 && signature->required_group[0]; axis++)
    input->range.global[axis] = input->range.local[axis] = signature->required_group[axis];
  for (size_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    if (parameter->kind == ARGUMENT_IMAGE)
      return false;
    size_t elements = 32 * ndrange_work_items(&input->range) + 128;
    Argument *argument = &input->arguments[i];
    *argument = (Argument){parameter->kind, SCALAR_UCHAR,
                           .size = parameter->type->size *
                                   (parameter->kind == ARGUMENT_VALUE ? 1 : elements)};
    if (parameter->kind != ARGUMENT_LOCAL)
      argument->bytes = arena_alloc(arena, argument->size);
    for (size_t j = 0; argument->bytes && j < argument->size; j++)
      argument->bytes[j] = (uint8_t)random_bits(random);
  }
  return true;
}

// Signed vectors keep to the same bounds as signed scalars, where the oracle can see an overflow.
static bool is_checked_on_wild_input(const Kernel *kernel, FeatureSet features, Arena *arena) {
  Random random = {kernel->line_count};
  Case input;
  if (!make_wild_case(&kernel->signature, &random, arena, &input))
    return false;
  Oracle *oracle = oracle_create(kernel);
  const Expectation *result =
      oracle_run(oracle, &input, &(OracleOptions){.sub_group_size = 4}, arena, NULL);
  oracle_free(oracle);
  bool was_left_to_search =
      result->fault.kind == FAULT_SIGNED_OVERFLOW && features_have(features, FEATURE_PLAIN_SIGNED);
  if (result->outcome != OUTCOME_DEFINED && result->outcome != OUTCOME_UNDECIDED &&
      !was_left_to_search)
    fail_with("%s:%u: %s", result->fault.position.file, result->fault.position.line,
              result->fault.message);
  assert_false(result->caveats & CAVEAT_DIVISION);
  return result->outcome == OUTCOME_DEFINED && result->changed;
}

static void kernels_are_valid_and_defined_whatever_their_input(void **state) {
  Fixture *fixture = *state;
  unsigned checked = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Arena arena = {0};
    Generated generated = generator_program(seed, &arena);
    FeatureSet features[GENERATED_KERNELS];
    swarm_choose(seed, SWARM_CANDIDATES, features);
    Program *program =
        program_compile(&generated.source, profile_reference(), generated.options, &fixture->error);
    assert_ok(fixture, program);
    if (program->rejection)
      fail_with("%s", program->rejection);
    assert_int_equal(program->kernel_count, GENERATED_KERNELS + swarm_wants_c3(seed));
    for (size_t i = 0; i < program->kernel_count; i++)
      checked +=
          is_checked_on_wild_input(&program->kernels[i], features[i % GENERATED_KERNELS], &arena);
    program_free(program);
    arena_free(&arena);
  }
  assert_in_range(checked, SEEDS * GENERATED_KERNELS * 3 / 4, SEEDS * (GENERATED_KERNELS + 1));
}

static Generated mixed_program(uint64_t seed, Arena *arena) {
  Mix mix = {.size = (KernelSize)(seed % SIZE_COUNT)};
  for (size_t i = 0; i < COUNT_OF(mix.choices); i++)
    mix.choices[i] = (uint8_t)((seed + i) % MIX_CHOICES);
  return generator_mixed_program(seed, &mix, arena);
}

static void so_are_those_of_a_mix_of_any_size(void **state) {
  Fixture *fixture = *state;
  uint64_t hash = 0;
  size_t checked = 0, all = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    Generated generated = mixed_program(seed, &fixture->arena);
    hash = XXH3_64bits_withSeed(generated.source.text, generated.source.size, hash);
    Program *program =
        program_compile(&generated.source, profile_reference(), generated.options, &fixture->error);
    assert_ok(fixture, program);
    if (program->rejection)
      fail_with("%s", program->rejection);
    assert_int_equal(program->kernel_count, mix_kernel_count(generated.size));
    for (size_t i = 0; i < program->kernel_count; i++, all++)
      checked += is_checked_on_wild_input(&program->kernels[i], generated.traits[i].features,
                                          &fixture->arena);
    program_free(program);
  }
  assert_in_range(checked, all * 3 / 4, all);
  assert_int_equal(hash, 0x3f22cb49a09a3b9b);
}

static void the_features_of_mixes_give_valid_kernels(void **state) {
  Fixture *fixture = *state;
  static const char *const signs[] = {"]\\n\", ", ", sampler_t sampler", "\nglobal const "};
  for (size_t sign = 0; sign < COUNT_OF(signs); sign++) {
    unsigned found = 0;
    for (uint64_t seed = 0; seed < 1000 && found < 3; seed++) {
      Generated generated = mixed_program(seed, &fixture->arena);
      if (!strstr(generated.source.text, signs[sign]))
        continue;
      found++;
      Program *program = program_compile(&generated.source, profile_reference(), generated.options,
                                         &fixture->error);
      assert_ok(fixture, program);
      if (program->rejection)
        fail_with("%s", program->rejection);
      assert_int_equal(program->kernel_count, mix_kernel_count(generated.size));
      for (size_t i = 0; i < program->kernel_count; i++)
        is_checked_on_wild_input(&program->kernels[i], generated.traits[i].features,
                                 &fixture->arena);
      program_free(program);
    }
    assert_int_equal(found, 3);
  }
}

static void a_device_with_nothing_optional_gets_a_kernel(void **state) {
  Fixture *fixture = *state;
  Profile plain = *profile_reference();
  plain.extensions = "";
  plain.images = false;
  size_t kernels = 0;
  for (uint64_t seed = 0; seed < 15; seed++) {
    Source source = generator_program(seed, &fixture->arena).source;
    Program *program = program_compile(&source, &plain, "", &fixture->error);
    assert_ok(fixture, program);
    assert_non_null(program_find_kernel(program, "k0"));
    kernels += program->kernel_count;
    program_free(program);
  }
  assert_in_range(kernels, 15, 15 * GENERATED_KERNELS - 1);
}

static unsigned triples_tried(unsigned candidates, uint64_t seeds) {
  FeatureSet thirds[FEATURE_COUNT][FEATURE_COUNT] = {0};
  unsigned count = 0;
  for (uint64_t seed = 0; seed < seeds; seed++) {
    FeatureSet kernels[GENERATED_KERNELS];
    swarm_choose(seed, candidates, kernels);
    for (size_t k = 0; k < GENERATED_KERNELS; k++)
      for (Feature first = 0; first < FEATURE_COUNT; first++)
        for (Feature second = 0; second < first; second++)
          if (features_have(kernels[k], first) && features_have(kernels[k], second)) {
            FeatureSet lower = kernels[k] & (feature_bit(second) - 1);
            count += (unsigned)__builtin_popcountll(lower & ~thirds[first][second]);
            thirds[first][second] |= lower;
          }
  }
  return count;
}

static void steering_tries_more_mixes_than_chance(void **state) {
  (void)state;
  assert_in_range(triples_tried(SWARM_CANDIDATES, 50), triples_tried(1, 50) * 11 / 10, UINT32_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_seed_gives_the_same_program_everywhere),
      FIXTURE_TEST(the_largest_seed_works),
      FIXTURE_TEST(kernels_are_valid_and_defined_whatever_their_input),
      FIXTURE_TEST(so_are_those_of_a_mix_of_any_size),
      FIXTURE_TEST(the_features_of_mixes_give_valid_kernels),
      FIXTURE_TEST(a_device_with_nothing_optional_gets_a_kernel),
      cmocka_unit_test(steering_tries_more_mixes_than_chance),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
