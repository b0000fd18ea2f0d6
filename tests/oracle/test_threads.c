// A launch that is shared out among threads gives just what one thread gives. test_cases.c asks the
// same of every .cl file, but few of those have enough work-groups to meet across threads.
#include "oracles/support/base/random.h"
#include "tests/oracle/difference.h"
#include "tests/support/fixture.h"

enum { WIDTH = 64, HEIGHT = 32, GROUPS = WIDTH / 8 * HEIGHT / 4, WORDS = 4 * WIDTH * HEIGHT };

static const char prelude[] =
    "#define X get_global_id(0)\n"
    "#define Y get_global_id(1)\n"
    "#define I (Y * get_global_size(0) + X)\n"
    "#define N (get_global_size(0) * get_global_size(1))\n"
    "#define FIRST (get_local_id(0) + get_local_id(1) == 0)\n"
    "#define IN(group) (get_group_id(1) * get_num_groups(0) + get_group_id(0) == group)\n"
    "#define F ((global float *)out)\n"
    "#define BYTES ((global uchar *)out)\n";

typedef enum { ALL_SHARED, MOST_SHARED, ANY_SHARED } Sharing; // Of the groups after the first.

static const struct {
  const char *body;
  FaultKind fault;
  Sharing sharing;
} kernels[] = {
    {.body = "out[I] += in[I];"},
    {.body = "out[N - 1 - I] = in[I], out[2 * N + I] = out[3 * N + X];"},
    {.body = "out[X * get_global_size(1) + Y] = in[I];"},
    {.body = "F[I] = Y > 9 ? sqrt((float)in[I]) : Y > 5 ? native_sin((float)X) : 1;"},
    {.body = "BYTES[4 * I] += 1, BYTES[4 * I + 2] = Y;"},
    {.body = "if (Y > 20) out[I] = in[I];"},
    {.body = "if (sqrt((float)X) < 4) F[I] = 1; else F[I] = 2;"},
    {.body = "uint own[4]; for (int i = 0; i < 3; i++) own[i] = in[I + i]; out[I] = own[Y > 12 ? 3 "
             ": X % "
             "3];"},
    {.body = "local uint sum; if (FIRST) sum = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_add(&sum, "
             "in[I]);"
             "barrier(CLK_LOCAL_MEM_FENCE); out[I] = sum;"},
    {.body = "out[I] = ((int2)(Y > 7 ? in[I] : 1) * 77).x / (Y != 17);"},
    {.body = "out[2 * I] = 1, F[2 * I + 1] = 2, out[2 * I] += F[2 * I + 1];"},
    // What only the launch's own machine can do, after which threads may go on.
    {.body = "if (Y > 15) BYTES[4 * I] = 1; else out[I] = 2;", .sharing = MOST_SHARED},
    {.body = "if (IN(60)) atomic_inc(out + N); out[I] = 1;", .sharing = MOST_SHARED},
    {.body = "if (IN(60) && FIRST) printf(\"%u\", in[I]); out[I] = 1;", .sharing = MOST_SHARED},
    {.body = "if (IN(9)) out[I] = 1; if (IN(40)) F[I] = F[I + N];", .sharing = MOST_SHARED},
    {.body = "atomic_add(out + X, in[I]);", .sharing = ANY_SHARED},
    {.body = "out[1 + atomic_inc(out) % N] = 1;", .sharing = ANY_SHARED},
    // Races between groups, near and far, and faults of which the first must be reported.
    {.body = "if (FIRST && (IN(0) || IN(50))) out[7] = X;", .fault = FAULT_RACE},
    {.body = "if (FIRST && (IN(20) || IN(21))) out[7] = X;", .fault = FAULT_RACE},
    {.body = "if (FIRST && IN(10)) out[7] = 1; if (IN(40)) out[N + I] = out[7];",
     .fault = FAULT_RACE},
    {.body = "if (IN(10)) out[N + I] = out[7]; if (FIRST && IN(40)) out[7] = 1;",
     .fault = FAULT_RACE},
    {.body = "if (FIRST && IN(10)) out[7] = out[7]; if (FIRST && IN(63)) BYTES[30] = 1;",
     .fault = FAULT_RACE},
    {.body = "if (FIRST && IN(10)) BYTES[30] = 1; if (FIRST && IN(11)) out[7] = 1;",
     .fault = FAULT_RACE},
    {.body = "if (FIRST && IN(10)) out[7] = 1; if (IN(30)) atomic_inc(out + 7);",
     .fault = FAULT_RACE},
    {.body = "if (FIRST && IN(10)) out[7] = 0; if (IN(11)) while (out[7]);", .fault = FAULT_RACE},
    {.body = "out[I] = in[IN(30) ? 4 * N : 0] + INT_MAX * (1 + IN(31));",
     .fault = FAULT_OUT_OF_BOUNDS},
    {.body = "out[I] = in[IN(30) ? 4 * N : 0]; while (IN(31));", .fault = FAULT_OUT_OF_BOUNDS},
    {.body = "out[I] = 1; while (IN(31));", .fault = FAULT_STEP_BUDGET},
};

static Case make_case(Arena *arena, size_t scale) {
  Argument *arguments = ARENA_ARRAY(arena, Argument, 2);
  Random random = {1};
  for (size_t i = 0; i < 2; i++) {
    size_t size = scale * WORDS * sizeof(uint32_t);
    arguments[i] = (Argument){ARGUMENT_GLOBAL, .bytes = arena_alloc(arena, size), .size = size};
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
      scalar_store(SCALAR_UINT, arguments[i].bytes + at, random_bits(&random));
  }
  return (Case){"k", {2, {WIDTH, HEIGHT * scale, 1}, {8, 4, 1}, {0}}, arguments, 2};
}

static Program *compile(Fixture *fixture, const char *text) {
  Source source = source_of("threads.cl", arena_printf(&fixture->arena, "%s%s", prelude, text));
  Program *program = program_compile(&source, profile_reference(), "", &fixture->error);
  assert_ok(fixture, program);
  if (program->rejection)
    fail_with("%s", program->rejection);
  return program;
}

// Returns the expectation, and how many groups were shared out.
static const Expectation *compare(Fixture *fixture, const Kernel *kernel, const Case *input,
                                  OracleOptions options, size_t *shared) {
  Oracle *oracle = oracle_create(kernel);
  const Expectation *results[2];
  Trace traces[2];
  for (options.threads = 1; options.threads <= 4; options.threads++) {
    size_t i = options.threads > 1;
    results[i] = oracle_run(oracle, input, &options, &fixture->arena, &traces[i]);
    const char *difference = i ? difference_of_runs(kernel, results, traces) : NULL;
    if (difference)
      fail_with("%u threads change the %s of %s", options.threads, difference,
                kernel->signature.name);
  }
  oracle_free(oracle);
  assert_int_equal(traces[0].groups_in_slices, 0);
  *shared = traces[1].groups_in_slices;
  return results[0];
}

static void threads_change_no_result_and_hide_no_race(void **state) {
  Fixture *fixture = *state;
  const char *text = "";
  for (size_t i = 0; i < COUNT_OF(kernels); i++)
    text = arena_printf(&fixture->arena,
                        "%skernel void k%zu(global const uint *in, global uint *out) { %s }\n",
                        text, i, kernels[i].body);
  Program *program = compile(fixture, text);
  Case input = make_case(&fixture->arena, 1);
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    const Kernel *kernel = program_find_kernel(program, arena_printf(&fixture->arena, "k%zu", i));
    size_t shared;
    OracleOptions options = {.has_least_slices = true, .step_budget = 2000000};
    const Expectation *result = compare(fixture, kernel, &input, options, &shared);
    size_t least = kernels[i].sharing == ANY_SHARED    ? 0
                   : kernels[i].fault                  ? 9
                   : kernels[i].sharing == MOST_SHARED ? GROUPS * 3 / 4
                                                       : GROUPS - 1;
    if (result->fault.kind != kernels[i].fault || shared < least)
      fail_with("%s: %zu groups were shared out: %s", kernels[i].body, shared,
                result->fault.message);
    options.lists_faults = options.benign_races = true;
    compare(fixture, kernel, &input, options, &shared);
  }
  program_free(program);
}

static void views_of_one_buffer_are_held_to_restrict_across_threads(void **state) {
  Fixture *fixture = *state;
  Program *program = compile(
      fixture, "kernel void k(global const uint *restrict in, global uint *restrict out) {\n"
               "  out[I] = in[N - 1 - I];\n"
               "}\n");
  Case input = make_case(&fixture->arena, 1);
  for (size_t gap = 0; gap < 2; gap++) {
    input.arguments[1] = (Argument){ARGUMENT_GLOBAL, .size = input.arguments[0].size,
                                    .is_alias = true, .offset = WORDS / 2 * (1 + gap)};
    size_t shared;
    const Expectation *result = compare(fixture, program->kernels, &input,
                                        (OracleOptions){.has_least_slices = true}, &shared);
    assert_int_equal(result->outcome, gap ? OUTCOME_DEFINED : OUTCOME_UNDEFINED);
    assert_true(!gap || shared == GROUPS - 1);
  }
  program_free(program);
}

// With the slices that users get: whole, as a sample, and with too little memory for many.
static void a_long_launch_is_shared_out(void **state) {
  Fixture *fixture = *state;
  Program *program = compile(fixture, "kernel void k(global const uint *in, global uint *out) {\n"
                                      "  uint sum = 0;\n"
                                      "  for (uint i = 0; i < 40 + Y / 8; i++) sum += in[I] >> i;\n"
                                      "  out[X * get_global_size(1) + Y] = sum;\n"
                                      "}\n");
  Case input = make_case(&fixture->arena, 24);
  size_t shared;
  const Expectation *result =
      compare(fixture, program->kernels, &input, (OracleOptions){0}, &shared);
  assert_int_equal(result->outcome, OUTCOME_DEFINED);
  assert_true(shared > result->groups_total / 2);
  OracleOptions sampled = {.samples_groups = true, .step_budget = result->steps * 3 / 4};
  result = compare(fixture, program->kernels, &input, sampled, &shared);
  assert_true(result->caveats & CAVEAT_SOME_GROUPS);
  assert_true(shared > result->groups_run / 2);
  sampled.has_least_slices = true; // Then it is in a slice that the pace proves too slow.
  assert_true(compare(fixture, program->kernels, &input, sampled, &shared)->caveats);
  Kernel cramped = *program->kernels;
  cramped.signature.limits.chosen[LIMIT_MEMORY] = 3 * input.arguments[1].size;
  result = compare(fixture, &cramped, &input, (OracleOptions){0}, &shared);
  assert_int_equal(result->outcome, OUTCOME_DEFINED);
  assert_true(shared < result->groups_total / 2);
  program_free(program);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(threads_change_no_result_and_hide_no_race),
      FIXTURE_TEST(views_of_one_buffer_are_held_to_restrict_across_threads),
      FIXTURE_TEST(a_long_launch_is_shared_out)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
