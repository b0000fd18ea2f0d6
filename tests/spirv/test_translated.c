// The oracle's own tests, compiled to SPIR-V by clang and llvm-spirv. What the source defines, the
// module must not contradict.
#include "oracles/compiler/clang/to_module.h"
#include "oracles/machine/oracle.h"
#include "oracles/support/formats/given.h"
#include "oracles/support/formats/module_file.h"
#include "tests/support/fixture.h"

#include <stdlib.h>

typedef struct {
  size_t defined, agreed, contradicted;
} Tally;

static const Expectation *expect(const Program *program, const GivenTest *test, Arena *arena) {
  const Kernel *kernel = program_find_kernel(program, test->partial.kernel);
  Case input;
  if (!kernel || !given_case(test, &kernel->signature, arena, &input, &(Error){0}))
    return NULL;
  Oracle *oracle = oracle_create(kernel);
  const Expectation *result = oracle_run(
      oracle, &input, &(OracleOptions){.sub_group_size = 4, .step_budget = 1000000}, arena, NULL);
  oracle_free(oracle);
  return result;
}

// Whether each exact value of the module's is one that the source allows.
static bool agrees(const Expectation *source, const Expectation *module) {
  for (size_t i = 0; i < source->output_count; i++) {
    Output output = module->outputs[i];
    output.type = source->outputs[i].type;
    Scalar scalar = 0, other = 0;
    for (size_t at = 0; at < output.size; at += scalar_size(scalar)) {
      Value allowed = output_value(&source->outputs[i], at, &scalar),
            value = output_value(&output, at, &other);
      if (scalar == other && !value.state && !value_allows(allowed, scalar, value.low))
        return false;
    }
  }
  return true;
}

static void compare(Fixture *fixture, const Given *given, const Program *original, bool optimises,
                    Tally *tally) {
  Arena *arena = &fixture->arena;
  const char *options = given_options(given, profile_reference(), arena);
  Source module;
  if (!to_module(&given->source, profile_reference(), options, optimises, arena, &module,
                 &fixture->error)) {
    print_message("%s\n", fixture->error.message);
    return;
  }
  Program *program = program_compile(&module, profile_reference(), options, &fixture->error);
  assert_ok(fixture, program);
  for (size_t i = 0; i < given->test_count; i++) {
    const Expectation *wanted = expect(original, &given->tests[i], arena);
    if (!wanted || wanted->outcome != OUTCOME_DEFINED || wanted->caveats)
      continue;
    const Expectation *found = expect(program, &given->tests[i], arena);
    tally->defined++;
    if (!found || found->outcome != OUTCOME_DEFINED)
      print_message("%s: %s: %s\n", given->name, given->tests[i].name,
                    found ? found->fault.message : "no case");
    else if (agrees(wanted, found))
      tally->agreed++;
    else if (++tally->contradicted)
      print_error("%s: %s: CONTRADICTED\n", given->name, given->tests[i].name);
  }
  program_free(program);
}

static void modules_mean_what_their_sources_do(void **state) {
  static const char *const names[] = {"../spirv/handles", "atomics",   "barriers",     "bounds",
                                      "floats",           "integers",  "padding",      "pointers",
                                      "sub_groups",       "version_2", "float_atomics"};
  Fixture *fixture = *state;
  if (!to_module_is_possible())
    skip_with("no llvm-spirv is installed with a clang of its version");
  Tally tally = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Given given;
    assert_ok(fixture, given_read(arena_printf(&fixture->arena, SOURCE_FOLDER "/tests/oracle/%s.cl",
                                               names[i]),
                                  NULL, &fixture->arena, &given, &fixture->error));
    Program *original = program_compile(&given.source, profile_reference(),
                                        given_options(&given, profile_reference(), &fixture->arena),
                                        &fixture->error);
    assert_ok(fixture, original);
    compare(fixture, &given, original, false, &tally);
    compare(fixture, &given, original, true, &tally);
    program_free(original);
  }
  print_message("%zu of %zu agree\n", tally.agreed, tally.defined);
  assert_int_equal(tally.contradicted, 0);
  assert_in_range(tally.agreed, 40 + tally.defined / 2, SIZE_MAX);
}

static void an_older_translator_is_tried_if_the_newest_fails(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  if (!module_find_tool("llvm-spirv-15", arena) || !module_find_tool("clang-15", arena) ||
      !module_find_tool("llvm-spirv-19", arena))
    skip_with("it needs llvm-spirv-19, which fails on printf, and llvm-spirv-15 with its clang");
  Source source = source_of("k.cl", "kernel void k(int n) { printf(\"%d\", n); }\n"), module;
  assert_ok(fixture,
            to_module(&source, profile_reference(), "", false, arena, &module, &fixture->error));
  assert_contains(module.text, " printf ");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(modules_mean_what_their_sources_do),
      FIXTURE_TEST(an_older_translator_is_tried_if_the_newest_fails)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
