// The choice of programs, on real candidates with a simulated driver.
#include "fuzz/generate/steering.h"
#include "oracles/semantics/builtins/table.h"
#include "tests/support/fixture.h"

typedef Lesson Driver(KernelSize size, const Traits *traits, Random *random);

typedef struct {
  unsigned programs[SIZE_COUNT];
  unsigned kernels, with[FEATURE_COUNT]; // Without the tiny ones,
  unsigned builtins[MOST_BUILTINS];      // which are counted here.
} Counts;

static Counts simulate(Experience *experience, Driver *driver, uint64_t programs) {
  Counts counts = {0};
  Random random = {1};
  for (uint64_t seed = 0; seed < programs; seed++) {
    Mix mix = steering_choose(&experience, 1, seed);
    counts.programs[mix.size]++;
    for (unsigned kernel = 0; kernel < mix_kernel_count(mix.size); kernel++) {
      Traits traits = generator_traits(seed, mix.size, kernel, mix.choices[kernel]);
      experience_add(experience, mix.size, &traits, driver(mix.size, &traits, &random));
      counts.builtins[traits.builtin] += mix.size == SIZE_TINY;
      counts.kernels += mix.size != SIZE_TINY;
      for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        counts.with[feature] += mix.size != SIZE_TINY && features_have(traits.features, feature);
    }
  }
  return counts;
}

static Lesson fails_when_small(KernelSize size, const Traits *traits, Random *random) {
  (void)traits;
  bool fails = size == SIZE_SMALL && random_chance(random, 10);
  return (Lesson){0.3, fails, fails ? random_bits(random) | 1 : 0};
}

static void the_size_that_brings_new_bugs_gets_most_programs(void **state) {
  Fixture *fixture = *state;
  Counts counts = simulate(experience_create(0, &fixture->arena), fails_when_small, 80);
  assert_in_range(counts.programs[SIZE_SMALL], 45, 79);
}

// Tiny kernels are slow, so that there are few.
static Lesson repeats_with_unions(KernelSize size, const Traits *traits, Random *random) {
  bool fails = features_have(traits->features, FEATURE_UNIONS) && random_chance(random, 70);
  return (Lesson){size == SIZE_TINY ? 10 : 0.3, fails, fails};
}

static Lesson never_fails(KernelSize size, const Traits *traits, Random *random) {
  (void)traits, (void)random;
  return (Lesson){.seconds = size == SIZE_TINY ? 10 : 0.3};
}

static void a_feature_whose_failures_repeat_is_taken_less(void **state) {
  Fixture *fixture = *state;
  Counts usual = simulate(experience_create(0, &fixture->arena), never_fails, 150);
  Counts steered = simulate(experience_create(0, &fixture->arena), repeats_with_unions, 150);
  assert_in_range(steered.with[FEATURE_UNIONS] * usual.kernels / steered.kernels, 1,
                  usual.with[FEATURE_UNIONS] * 3 / 4);
}

static Lesson only_tiny_is_quick(KernelSize size, const Traits *traits, Random *random) {
  (void)random;
  assert_false(features_have(traits->features, FEATURE_DOUBLES));
  bool fails = size == SIZE_TINY && !strcmp(builtin_table[traits->builtin].name, "tanh");
  return (Lesson){size == SIZE_TINY ? 0.01 : 100, fails, fails};
}

static size_t row_of(const char *name) {
  size_t row = 0;
  while (strcmp(builtin_table[row].name, name))
    row++;
  return row;
}

static void tiny_kernels_sweep_the_functions_and_shun_those_with_a_known_bug(void **state) {
  Fixture *fixture = *state;
  Experience *experience = experience_create(feature_bit(FEATURE_DOUBLES), &fixture->arena);
  experience_note_known(experience, "fract");
  Counts counts = simulate(experience, only_tiny_is_quick, 80);
  static const char *const sound[] = {"acos", "rotate", "shuffle2", "convert_int_sat", "divide"};
  for (size_t i = 0; i < COUNT_OF(sound); i++)
    assert_in_range(counts.builtins[row_of(sound[i])], 3, 9);
  assert_in_range(counts.builtins[row_of("tanh")], 1, 2);
  assert_in_range(counts.builtins[row_of("fract")], 0, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_size_that_brings_new_bugs_gets_most_programs),
      FIXTURE_TEST(a_feature_whose_failures_repeat_is_taken_less),
      FIXTURE_TEST(tiny_kernels_sweep_the_functions_and_shun_those_with_a_known_bug),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
