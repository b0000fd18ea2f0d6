// The cases in seeds/bugs, and how a generated program's findings are named and first cut.
#include "fuzz/generate/generator.h"
#include "harness/reduce/cuts.h"
#include "harness/triage/cause.h"
#include "tests/support/command.h"

#include "fuzz/syntax/declaration.h"
#include "oracles/support/base/text.h"
#include <glob.h>

static void each_kept_bug_is_defined_and_expects_what_the_oracle_does(void **state) {
  Fixture *fixture = *state;
  glob_t files;
  assert_int_equal(glob(SOURCE_FOLDER "/seeds/bugs/*.cl", 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    CommandResult result = RUN(fixture, CLVERDICT, "run", "--oracle-only", "--sub-group-size=4",
                               "--json", files.gl_pathv[i]);
    assert_exit(result, 0);
    assert_contains(result.output, "\"pass\"");
  }
  globfree(&files);
}

static void the_page_and_the_readme_agree_with_the_list_of_bugs(void **state) {
  Fixture *fixture = *state;
  assert_exit(RUN(fixture, (SOURCE_FOLDER "/seeds/bugs/make-list"), "--check"), 0);
  const char *counts = strstr(fixture_read(fixture, SOURCE_FOLDER "/docs/bugs.md"), "\n| All |");
  assert_non_null(counts);
  char *end;
  long bugs = strtol(counts + strlen("\n| All |"), &end, 10);
  long grave = strtol(end + strlen(" |"), NULL, 10);
  assert_contains(fixture_read(fixture, SOURCE_FOLDER "/README.md"),
                  arena_printf(&fixture->arena, " %ld distinct bugs, %ld of them", bugs, grave));
}

static void a_stale_page_and_a_case_without_a_bug_are_noticed(void **state) {
  static const char *const faults[][2] = {
      {"sed -i '$d' docs/bugs.md", "> | "},
      {"touch seeds/bugs/stray.cl", "no bug has the case stray"},
      {"rm seeds/bugs/step_at_nan.cl", "there is no case step_at_nan"},
      {"sed -i 's/^kind: crash/kind: odd/' seeds/bugs/list.txt", "needs a known kind"},
      {"sed -i '/^main: passes/d' seeds/bugs/list.txt", "whether main fails or passes"}};
  static const char script[] =
      "mkdir \"$2\" && cd \"$1\" && cp -r --parents seeds/bugs docs/bugs.md "
      "\"$2\" && cd \"$2\" && eval \"$3\" && seeds/bugs/make-list --check 2>&1";
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    const char *copy = fixture_path(fixture, arena_printf(&fixture->arena, "copy%zu", i));
    CommandResult result =
        RUN(fixture, "sh", "-c", script, "sh", SOURCE_FOLDER, copy, faults[i][0]);
    assert_exit(result, 1);
    assert_contains(result.output, faults[i][1]);
  }
}

static void one_cut_leaves_a_kernel_with_just_what_it_needs(void **state) {
  Fixture *fixture = *state;
  for (uint64_t seed = 0; seed < 5; seed++) {
    Generated generated = generator_program(seed, &fixture->arena);
    Syntax syntax = syntax_parse(generated.source.text, &fixture->arena);
    TestCase proposal = {.source = generated.source, .input = &(Case){.kernel = "k2"}};
    assert_true(cut_unnamed(&(CutInput){.syntax = &syntax}, 0, &fixture->arena, &proposal));
    Program *program =
        program_compile(&proposal.source, profile_reference(), generated.options, &fixture->error);
    assert_ok(fixture, program);
    assert_int_equal(program->kernel_count, 1);
    assert_non_null(program_find_kernel(program, "k2"));
    assert_null(strstr(proposal.source.text, "k1_"));
    program_free(program);
  }
}

static void all_wrong_stores_of_a_generated_kernel_have_one_cause(void **state) {
  Fixture *fixture = *state;
  Source source = generator_program(1, &fixture->arena).source;
  Observation failure = {.kind = FAILURE_WRONG_RESULT, .summary = ""};
  for (int is_throwaway = 0; is_throwaway < 2; is_throwaway++) {
    Suspect suspect = {{.compilation.source = &source,
                        .kernel = &(Kernel){0},
                        .launches = &(Launch){.input = &(Case){.kernel = "k0"}},
                        .launch_count = 1},
                       &failure,
                       .is_throwaway = is_throwaway};
    const char *first = cause_of_symptom(&suspect, (Position){"k.cl", 5, 1}, &fixture->arena);
    const char *second = cause_of_symptom(&suspect, (Position){"k.cl", 9, 1}, &fixture->arena);
    assert_int_equal(!strcmp(first, second), is_throwaway);
  }
}

static void surplus_kernels_share_a_cause(void **state) {
  Fixture *fixture = *state;
  const char *causes[2][2];
  for (size_t i = 0; i < 4; i++) {
    Source source = generator_program(i, &fixture->arena).source;
    Suspect suspect = {.test.compilation.source = &source,
                       .observation = &(Observation){.kind = FAILURE_STRAY_WRITE, .summary = ""},
                       .is_throwaway = true,
                       .is_surplus = i / 2};
    causes[i / 2][i % 2] = cause_of_symptom(&suspect, (Position){0}, &fixture->arena);
  }
  assert_string_not_equal(causes[0][0], causes[0][1]);
  assert_string_equal(causes[1][0], causes[1][1]);
}

static void kernels_that_one_switch_pinpoints_share_a_few_causes(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  Target pocl = {.about.driver = "7.1", .driver = driver_for_library("libpocl.so", arena)};
  Trial trial = {"", "POCL_PREGION_VALUE_REMAT=0", .result = TRIAL_PASSES};
  Trials trials = {&trial, 1, 1};
  Strings causes = {0};
  for (uint64_t seed = 0; seed < 40; seed++) {
    Source source = generator_program(seed, arena).source;
    Suspect suspect = {{.compilation = {&pocl, .source = &source},
                        .kernel = &(Kernel){0},
                        .launches = &(Launch){.input = &(Case){.kernel = "k0"}},
                        .launch_count = 1},
                       &(Observation){.kind = FAILURE_WRONG_RESULT, .summary = ""},
                       .is_throwaway = true};
    const char *own = cause_of_symptom(&suspect, (Position){0}, arena);
    assert_true(cause_is_only_the_kernel(&suspect, own));
    trial.result = TRIAL_FAILS;
    assert_string_equal(cause_if_pinpointed(&suspect, own, trials, arena), own);
    trial.result = TRIAL_PASSES;
    const char *shared = cause_if_pinpointed(&suspect, own, trials, arena);
    if (!text_is_among(shared, causes))
      LIST_PUSH(arena, causes, shared);
  }
  assert_int_equal(causes.count, 6);
}

static void an_if_goes_with_the_kernel_that_it_guarded(void **state) {
  Fixture *fixture = *state;
  Syntax syntax = syntax_parse("#if A\n#pragma for all\n#endif\n"
                               "#if B\n#pragma for it\nkernel void one() {}\n#endif\n"
                               "#if C\nkernel void k() {}\n#endif\n",
                               &fixture->arena);
  const char *kept = declaration_keep_needed(&syntax, "k", &fixture->arena);
  assert_contains(kept, "#if A\n#pragma for all\n#endif\n#if C\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(each_kept_bug_is_defined_and_expects_what_the_oracle_does),
      FIXTURE_TEST(the_page_and_the_readme_agree_with_the_list_of_bugs),
      FIXTURE_TEST(a_stale_page_and_a_case_without_a_bug_are_noticed),
      FIXTURE_TEST(all_wrong_stores_of_a_generated_kernel_have_one_cause),
      FIXTURE_TEST(surplus_kernels_share_a_cause),
      FIXTURE_TEST(kernels_that_one_switch_pinpoints_share_a_few_causes),
      FIXTURE_TEST(an_if_goes_with_the_kernel_that_it_guarded),
      FIXTURE_TEST(one_cut_leaves_a_kernel_with_just_what_it_needs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
