// The short cuts by which the reducer checks versions, on PoCL with planted faults: bundles, the
// short timeout of a hang, and witnesses that are asked only now and then.
#include "harness/reduce/bundle.h"
#include "harness/reduce/checks.h"
#include "tests/finding/case.h"

#include <stdlib.h>

// Makes versions of a kernel `k` that has one buffer of one int, which is 0. The first is the
// original.
static Version **begin(Fixture *fixture, const char *flags, FailureKind kind,
                       const char *const *texts, size_t count, Checks *checks) {
  Arena *arena = &fixture->arena;
  const char *icd = POCL_ICD;
  Targets targets;
  setenv("POCL_EXTRA_BUILD_FLAGS", flags, true);
  assert_ok(fixture, targets_discover(&(TargetOptions){.icds = {&icd, 1, 1}}, arena, &targets,
                                      &fixture->error));
  Argument buffer = {.kind = ARGUMENT_GLOBAL, .bytes = arena_alloc(arena, 4), .size = 4};
  Case input = {.kernel = "k",
                .range = {.dimensions = 1, .global = {1, 1, 1}, .local = {1, 1, 1}},
                .arguments = &buffer,
                .argument_count = 1};
  Version **versions = ARENA_ARRAY(arena, Version *, count);
  for (size_t i = 0; i < count; i++)
    version_set(versions[i] = ARENA_NEW(arena, Version),
                &(TestCase){source_of("k.cl", texts[i]), "", .input = &input});
  *checks = (Checks){targets.items, .jobs = 1, .attempts = 1};
  assert_ok(fixture, checks_begin(checks, versions[0], kind, arena, &fixture->error));
  checks_define(checks, versions, count);
  for (size_t i = 0; i < count; i++)
    assert_true(versions[i]->is_defined);
  return versions;
}

static void end(Checks *checks, Version **versions, size_t count) {
  checks_free(checks);
  for (size_t i = 0; i < count; i++)
    version_free(versions[i]);
  unsetenv("POCL_EXTRA_BUILD_FLAGS");
}

#define SHARED                                                                                     \
  "enum { A = 3 }; typedef struct s { int m; } S; constant int t[1] = {A};\n"                      \
  "kernel void k(global int *p);\n"
#define KERNEL "kernel void k(global int *p) { S s = {*p}; *p = f(s); }\n"

static void versions_in_a_bundle_keep_their_own_verdicts(void **state) {
  static const char *const texts[] = {
      SHARED "int f(S s) { while (s.m < *t) s.m++; return s.m; }\n" KERNEL,
      SHARED "int f(S s) { return s.m + 5; }\n" KERNEL,
      SHARED "int f(S s) { while (s.m < 7) s.m++; return s.m; }\n" KERNEL,
      "#define while(c) if (c)\n" SHARED "int f(S s) { return 1; }\n" KERNEL};
  Checks checks;
  Version **versions =
      begin(*state, "-Dwhile(c)=if(c)", FAILURE_WRONG_RESULT, texts, COUNT_OF(texts), &checks);
  checks_try_bundle(&checks, versions[0]);
  assert_true(checks.makes_bundles);
  checks_run(&checks, versions, 3);
  assert_true(versions[0]->fails && !versions[1]->fails && versions[2]->fails);
  assert_false(bundle_admits(&versions[3]->attempt.test));
  // A version that passes shows nothing about bundles.
  checks_try_bundle(&checks, versions[1]);
  assert_false(checks.makes_bundles);
  end(&checks, versions, COUNT_OF(texts));
}

static void a_hang_is_told_from_a_pass_with_a_short_timeout(void **state) {
  static const char *const texts[] = {
      "kernel void k(volatile global int *p) { while (*p < 9) *p |= 9; }",
      "kernel void k(volatile global int *p) { *p = 9; }",
      "kernel void k(volatile global int *p) { while (!*p) *p = 1; }"};
  Checks checks;
  Version **versions =
      begin(*state, "-Dwhile(c)=while(1)", FAILURE_HANG, texts, COUNT_OF(texts), &checks);
  assert_true(checks.pool.patience <= RUNNER_HASTY);
  checks_run(&checks, versions + 1, 2);
  assert_true(!versions[1]->fails && versions[2]->fails);
  end(&checks, versions, COUNT_OF(texts));
}

// Two faults are planted. That of `switch` needs the optimiser, and has the far shorter source.
static void a_reduction_goes_back_when_it_has_slipped_to_another_bug(void **state) {
  Fixture *fixture = *state;
  static const char plant[] =
      "POCL_EXTRA_BUILD_FLAGS=-Dwhile(c)=if(c) -Dswitch(c)=switch(__builtin_constant_p(c))";
  const char *path = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 1 0 0\narg_in: 0 buffer int[2] 0 "
      "0\n!*/\n"
      "int the_function_that_counts_up_to_two(int number) { while (number < 2) number++; return "
      "number; }\n"
      "kernel void k(global int *p) {\n"
      "  int z = 0; switch (z) { case 0: *p = 1; }\n"
      "  p[1] = the_function_that_counts_up_to_two(0);\n}\n");
  const char *folder = make_finding(fixture, path, POCL_ICD, plant, "wrong-result");
  assert_exit(RUN(fixture, "env", plant, CLVERDICT, "reduce", folder, "--no-cvise", "-j2"), 0);
  const char *reduced = fixture_read(fixture, "a finding/kernel.cl");
  assert_contains(reduced, "while");
  assert_null(strstr(reduced, "switch"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(versions_in_a_bundle_keep_their_own_verdicts),
      FIXTURE_TEST(a_hang_is_told_from_a_pass_with_a_short_timeout),
      FIXTURE_TEST(a_reduction_goes_back_when_it_has_slipped_to_another_bug),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
