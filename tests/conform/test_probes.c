// The suite's kernels are valid OpenCL C that calls what the table says, and its shortcut past the
// reference machine changes no verdict.
#include "harness/commands/conform/operands.h"
#include "harness/commands/conform/score.h"
#include "harness/commands/conform/statements.h"
#include "oracles/compiler/clang/options.h"
#include "oracles/machine/oracle.h"
#include "oracles/support/base/text.h"
#include "tests/support/fixture.h"

enum { STRIDE = 23 }; // Prime, so that the probes taken differ in type, width and rounding.

// Runs the kernel on the reference machine, and scores the low end of what it allows.
static void check_kernel(Fixture *fixture, const ProbeKernel *kernel, const Kernel *compiled) {
  Arena *arena = &fixture->arena;
  const Case *input = probe_case(kernel, 0, 0, PROBE_ITEMS, arena);
  assert_ok(fixture, case_fits_signature(input, &compiled->signature, &fixture->error));
  Oracle *oracle = oracle_create(compiled);
  const Expectation *expectation = oracle_run(oracle, input, &(OracleOptions){0}, arena, NULL);
  oracle_free(oracle);
  if (expectation->outcome != OUTCOME_DEFINED)
    fail_with("%s: %s", kernel->signature.name, expectation->fault.message);
  Actual actuals[PROBE_MAX_ARRAYS] = {0};
  for (size_t i = 0; i < expectation->output_count; i++)
    actuals[expectation->outputs[i].argument].bytes = expectation->outputs[i].low;
  BuildOptions options;
  assert_ok(fixture, options_parse(NULL, profile_reference(), arena, &options, &fixture->error));
  Score score = {0};
  for (size_t i = 0; i < kernel->probe_count; i++)
    score_add(&score, kernel, i, &options.mode, 0, &(Launch){.input = input}, actuals);
  for (Miss miss = 0; miss < MISS_COUNT; miss++)
    if (score.misses[miss].count)
      fail_with("the machine: %s", example_text(&score.misses[miss].example, arena));
}

static void the_machine_passes_the_suite(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  LIST(ProbeKernel) kernels = {0};
  const char *text = "";
  for (size_t i = 0; i < builtin_count; i++) {
    Probes all = {0};
    LIST(const Probe *) taken = {0};
    probes_add(&all, &builtin_table[i], 0, arena);
    for (size_t j = i % STRIDE % all.count; j < all.count; j += STRIDE)
      if (!probe_lacks(&all.items[j], profile_reference()))
        LIST_PUSH(arena, taken, &all.items[j]);
    if (!taken.count)
      continue;
    LIST_PUSH(arena, kernels, probe_kernel(taken.items, taken.count, arena));
    const ProbeKernel *kernel = &kernels.items[kernels.count - 1];
    text =
        arena_printf(arena, "%s#undef %s\n#define %s kernel%zu\n%s", text, kernel->signature.name,
                     kernel->signature.name, kernels.count - 1, kernel->source.text);
  }
  Program *program = program_compile(&(Source){"suite.cl", text, .size = strlen(text)},
                                     profile_reference(), "-cl-std=CL3.0", &fixture->error);
  assert_ok(fixture, program);
  if (program->rejection)
    fail_with("%s", program->rejection);
  assert_in_range(program->kernel_count, 150, SIZE_MAX);
  for (size_t i = 0; i < kernels.count; i++) {
    const Kernel *compiled = program_find_kernel(program, arena_printf(arena, "kernel%zu", i));
    kernels.items[i].signature.name = compiled->signature.name;
    check_kernel(fixture, &kernels.items[i], compiled);
  }
  program_free(program);
}

// The widest overload of each row stands for the others.
static void each_statement_is_defined_and_changes_its_output(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  LIST(ProbeKernel) kernels = {0};
  Strings texts = {0};
  for (size_t i = 0; i < statement_count; i++) {
    Probes all = {0};
    probes_add(&all, &statement_table[i], 0, arena);
    if (!all.count || probe_lacks(&all.items[all.count - 1], profile_reference()))
      continue;
    const Probe **last = ARENA_NEW(arena, const Probe *);
    *last = &all.items[all.count - 1];
    ProbeKernel kernel = probe_kernel(last, 1, arena);
    LIST_PUSH(arena, texts,
              arena_printf(arena, "#undef %1$s\n#define %1$s kernel%2$zu\n%3$s",
                           kernel.signature.name, kernels.count, kernel.source.text));
    LIST_PUSH(arena, kernels, kernel);
  }
  Source source = source_of("suite.cl", text_join(texts, "", arena));
  Program *program =
      program_compile(&source, profile_reference(), "-cl-std=CL3.0", &fixture->error);
  assert_ok(fixture, program);
  if (program->rejection)
    fail_with("%s", program->rejection);
  assert_in_range(kernels.count, 200, SIZE_MAX);
  for (size_t i = 0; i < kernels.count; i++) {
    Oracle *oracle =
        oracle_create(program_find_kernel(program, arena_printf(arena, "kernel%zu", i)));
    const Expectation *result =
        oracle_run(oracle, probe_case(&kernels.items[i], 0, 0, PROBE_ITEMS, arena),
                   &(OracleOptions){.sub_group_size = 8}, arena, NULL);
    oracle_free(oracle);
    if (result->outcome != OUTCOME_DEFINED || result->changed < PROBE_ITEMS / 8)
      fail_with("%s: %zu values; %s", probe_name(kernels.items[i].probes[0], arena),
                result->changed, result->fault.message);
  }
  program_free(program);
}

static void every_pair_of_edges_is_tried(void **state) {
  const BuiltinParameter floats[] = {{SCALAR_FLOAT, 1, false}, {SCALAR_FLOAT, 1, false}};
  const BuiltinCall *call = builtin_resolve("pow", floats, 2, &((Fixture *)*state)->arena);
  const double edges[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 0x1p-149, 0x1.fffffep127};
  for (size_t pair = 0; pair < COUNT_OF(edges) * COUNT_OF(edges); pair++) {
    bool found = false;
    for (uint64_t sample = 0, x[2]; sample < OPERANDS_EDGE_SAMPLES && !found; sample++) {
      operands_draw(call, 9, sample, x);
      found = x[0] == scalar_round(SCALAR_FLOAT, edges[pair / COUNT_OF(edges)]) &&
              x[1] == scalar_round(SCALAR_FLOAT, edges[pair % COUNT_OF(edges)]);
    }
    assert_true(found);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(the_machine_passes_the_suite),
                                     FIXTURE_TEST(each_statement_is_defined_and_changes_its_output),
                                     FIXTURE_TEST(every_pair_of_edges_is_tried)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
