// Steering away from a faulty construct, on real programs with a simulated driver.
#include "fuzz/generate/suspicion.h"
#include "oracles/semantics/builtins/table.h"
#include "oracles/support/base/random.h"
#include "tests/support/fixture.h"

enum { PROGRAMS = 500 };

typedef struct {
  unsigned exposed, findings, spared;
} Tally;

// Two in a hundred kernels fail for other reasons, and half of those that have `faulty`.
static Tally simulate(Construct faulty) {
  Suspicion suspicion = {0};
  Random random = {1};
  Tally tally = {0};
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    Arena arena = {0};
    Generated program = generator_program(seed, &arena);
    for (size_t i = 0; i < GENERATED_KERNELS; i++) {
      const Constructs *called = &program.traits[i].constructs;
      bool is_hit = faulty < CONSTRUCT_COUNT && called->has[faulty] && random_chance(&random, 50);
      tally.exposed += is_hit;
      bool is_spared = suspicion_blames(&suspicion, called);
      tally.spared += is_spared;
      tally.findings += is_hit && !is_spared;
      if (!is_spared)
        suspicion_note(&suspicion, called, is_hit || random_chance(&random, 2));
    }
    arena_free(&arena);
  }
  return tally;
}

static void a_faulty_construct_gives_a_few_findings_and_no_more(void **state) {
  (void)state;
  Construct mad_sat = 0;
  while (strcmp(builtin_table[mad_sat].name, "mad_sat"))
    mad_sat++;
  const Construct faults[] = {mad_sat, CONSTRUCT_ARRAY_OF_3_VECTORS, CONSTRUCT_IMAGE_READ};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    Tally tally = simulate(faults[i]);
    assert_in_range(tally.exposed, 20, PROGRAMS);
    assert_in_range(tally.findings, 1, 8);
  }
}

static void other_failures_cost_few_kernels(void **state) {
  (void)state;
  assert_in_range(simulate(CONSTRUCT_COUNT).spared, 0, PROGRAMS * GENERATED_KERNELS / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_faulty_construct_gives_a_few_findings_and_no_more),
      cmocka_unit_test(other_failures_cost_few_kernels),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
