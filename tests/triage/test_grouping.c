// The rules of grouping, on evidence that is given as keys, so no driver runs.
#include "harness/execute/log.h"
#include "harness/finding/features.h"
#include "harness/triage/baseline.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/random.h"
#include "oracles/support/base/text.h"
#include "tests/support/fixture.h"

static Evidence read_key(Fixture *fixture, const char *key) {
  Evidence evidence;
  assert_true(evidence_from_key(key, &fixture->arena, &evidence));
  return evidence;
}

static bool is_one_bug(Fixture *fixture, const char *one, const char *other) {
  Evidence left = read_key(fixture, one), right = read_key(fixture, other);
  assert_true(evidence_likeness(&left, &right) == evidence_likeness(&right, &left));
  return evidence_likeness(&left, &right) >= LIKENESS_SAME;
}

static void a_contradiction_keeps_findings_apart(void **state) {
  static const char *const pairs[][2] = {
      {"pocl:wrong-code:needs=loop", "rusticl:wrong-code:needs=loop"},
      {"pocl:crash:says=no-variable", "pocl:crash:says=no-region"},
      {"pocl:wrong-code:passes=cbs", "pocl:wrong-code:passes=cbs,O0"},
      {"pocl:wrong-code:needs=float,tanh", "pocl:wrong-code:needs=float,ldexp"},
      {"pocl:wrong-code:needs=float,sin:value=far",
       "pocl:wrong-code:needs=float,sin:value=zero-sign"},
      {"pocl:wrong-code:passes=cbs:needs=loop,nested-loop,ragged-loop,work-items",
       "pocl:wrong-code:passes=cbs:needs=barrier,barrier-in-branch,branch,return,work-items"},
      {"pocl:wrong-code:blames=remat:needs=barrier,local",
       "pocl:wrong-code:blames=remat:needs=clz"},
      {"pocl:wrong-code:blames=remat", "pocl:wrong-code:passes=cbs"},
      {"pocl:wrong-code:needs=loop",
       "pocl:wrong-code:has=array,barrier,float,loop,mad_sat,vector"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    assert_true(is_one_bug(*state, pairs[i][0], pairs[i][0]));
    if (is_one_bug(*state, pairs[i][0], pairs[i][1]))
      fail_with("%s is taken for %s", pairs[i][0], pairs[i][1]);
  }
}

static void a_large_kernel_joins_a_bug_whose_needs_it_has(void **state) {
  assert_true(is_one_bug(*state, "pocl:wrong-code:needs=read_image,vector",
                         "pocl:wrong-code:has=array,divide,loop,mad24,read_image,vector"));
  assert_true(is_one_bug(*state, "pocl:wrong-code:blames=remat:needs=barrier,local",
                         "pocl:wrong-code:blames=remat"));
  assert_true(is_one_bug(*state, "oclgrind:wrong-code:needs=long,mad_sat",
                         "oclgrind:wrong-code:needs=long,mad_sat,vector"));
}

static const char *features(Fixture *fixture, const char *text) {
  TestCase test = {.source = {.text = text},
                   .input = &(Case){.kernel = "k", .range = {1, {1, 1, 1}, .local = {1, 1, 1}}}};
  return text_join(features_of(&test, &fixture->arena), ",", &fixture->arena);
}

static void names_helpers_and_other_kernels_change_no_feature(void **state) {
  const char *plain = features(
      *state,
      "kernel void k(global int *p) { for (int i = 0; i < get_local_id(0); i++) barrier(1); }");
  assert_string_equal(plain, "barrier,barrier-in-loop,loop,ragged-loop");
  assert_string_equal(
      features(*state, "void wait(void) { barrier(1); }\n"
                       "kernel void idle(global float *f) { *f = sin(*f); }\n"
                       "void spin(int left) { while (left--) wait(); }\n"
                       "kernel void k(global int *q) { int me = get_local_id(0); spin(me); }"),
      plain);
}

static void a_choice_between_pointers_is_a_feature(void **state) {
  assert_string_equal(features(*state, "kernel void k(int n) { int a, b, *p = n ? &a : &b; }"),
                      "pointer-select");
  assert_string_equal(features(*state, "kernel void k(int n) { int a = n ? n & 1 : 2; }"), "");
}

static void an_assertion_is_kept_whole_after_a_long_signature(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  const char *log = arena_printf(arena, "void f(%0280d): Assertion `count == 1' failed.\n", 0);
  assert_string_equal(log_complaint(log, arena), "Assertion `count == 1' failed.");
}

static void operators_count_only_in_plain_arithmetic_on_floats(void **state) {
  assert_string_equal(features(*state, "kernel void k(global float *p) { p[1 + 1] = -p[0] * 0; }"),
                      "float,float-multiply");
  assert_string_equal(features(*state, "kernel void k(global float *p) { *p = *p + 0; }"),
                      "float,float-add");
  assert_string_equal(features(*state, "kernel void k(global float *p) { *p = sin(*p + 1); }"),
                      "float,sin");
  assert_string_equal(
      features(*state, "kernel void k(global int *p) { int a[999]; p[600] = *a * 2; }"),
      "array,large-array");
}

static void a_small_kernel_may_have_needless_parts_until_it_is_reduced(void **state) {
  Evidence known = read_key(*state, "x:wrong-code:needs=add_sat,long"),
           small = read_key(*state, "x:wrong-code:needs=add_sat,clz,long,loop,popcount");
  assert_true(evidence_likeness(&small, &known) < LIKENESS_SAME);
  small.is_presumed_minimal = true;
  assert_true(evidence_likeness(&small, &known) >= LIKENESS_SAME);
}

static const char *grouping(const Exhibits *exhibits, Arena *arena) {
  Bugs bugs = bugs_group(exhibits, &(Baseline){0}, &(Decisions){0}, arena);
  const char *text = "";
  for (size_t b = 0; b < bugs.count; b++)
    for (size_t i = 0; i < bugs.items[b].findings.count; i++)
      text = arena_printf(arena, "%s%s %s\n", text, bugs.items[b].key,
                          bugs.items[b].findings.items[i]->id);
  return text;
}

static void a_bug_in_a_doubtful_rule_takes_in_no_finding_that_breaks_a_firm_one(void **state) {
  Fixture *fixture = *state;
  Exhibit both[] = {{"small", .ground = GROUND_RECOMMENDED,
                     .evidence = read_key(fixture, "x:wrong-code:needs=convert_sat,float")},
                    {"large", .ground = GROUND_RECOMMENDED,
                     .evidence = read_key(fixture, "x:wrong-code:has=convert_sat,float,loop")}};
  Exhibits exhibits = {both, 2, 2};
  assert_int_equal(bugs_group(&exhibits, &(Baseline){0}, &(Decisions){0}, &fixture->arena).count,
                   1);
  both[1].ground = GROUND_REQUIRED;
  assert_int_equal(bugs_group(&exhibits, &(Baseline){0}, &(Decisions){0}, &fixture->arena).count,
                   2);
}

// The keys that we ship also serve as a sample of real evidence.
static void each_shipped_key_names_a_case_and_order_changes_no_group(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  Baseline shipped = {0};
  assert_ok(fixture,
            baseline_read(SOURCE_FOLDER "/seeds/bugs/keys.txt", arena, &shipped, &fixture->error));
  assert_true(shipped.bugs.count > 50);
  assert_int_equal(shipped.findings.count, 0); // No key is taken for a finding's id.
  Exhibits exhibits = {0};
  for (const KnownBug *bug = shipped.bugs.items; bug < shipped.bugs.items + shipped.bugs.count;
       bug++) {
    assert_true(file_exists(arena_printf(arena, SOURCE_FOLDER "/seeds/bugs/%s.cl", bug->title)));
    assert_string_equal(evidence_key(bug->evidence.items, arena), bug->key);
    LIST_PUSH(arena, exhibits, {bug->key, .evidence = bug->evidence.items[0]});
  }
  const char *first = grouping(&exhibits, arena);
  Random random = {1};
  for (size_t i = exhibits.count; i > 1; i--) {
    Exhibit *other = &exhibits.items[random_below(&random, i)], moved = exhibits.items[i - 1];
    exhibits.items[i - 1] = *other;
    *other = moved;
  }
  assert_string_equal(grouping(&exhibits, arena), first);
}

static void the_hint_names_the_known_bug_with_the_same_features(void **state) {
  Fixture *fixture = *state;
  Evidence evidence = read_key(fixture, "pocl:wrong-code:passes=cbs:needs=barrier,barrier-in-"
                                        "branch,branch,divergent-branch,work-items");
  evidence.failing = text_split("O0", ",", &fixture->arena);
  assert_string_equal(evidence_known_bug(&evidence, &fixture->arena),
                      "branches_after_guarded_barrier");
}

static const char *rejection(Fixture *fixture, const char *summary, const char *log) {
  Finding finding = {.kind = FAILURE_BUILD_REJECTS_VALID,
                     .summary = summary,
                     .log = log,
                     .test.source = source_of("k.cl", "")};
  return message_of(&finding, &fixture->arena).text;
}

static void a_missing_function_is_named_without_its_types(void **state) {
  assert_string_equal(rejection(*state, "failed: Symbols not found: [ _Z8shuffle2Dv16_DhS_ ]", ""),
                      "Symbols not found (shuffle2)");
  assert_string_equal(
      rejection(*state, "failed: Error(s) while linking: ",
                "Error(s) while linking: \nCannot find symbol _Z15sub_group_electv in it"),
      "Error(s) while linking (sub_group_elect)");
}

static void a_check_of_the_driver_names_a_crash_inside_a_kernel(void **state) {
  Fixture *fixture = *state;
  Finding finding = {
      .kind = FAILURE_CRASH,
      .summary =
          "SIGABRT while running the kernel: UNREACHABLE executed: any sub_group_elect is wrong",
      .log = "libc.so.6 abort\nlibdriver.so +0x2ec\n(compiled kernel)\n",
      .test.source = source_of("k.cl", "any(sub_group_elect())")};
  Message message = message_of(&finding, &fixture->arena);
  assert_true(message.is_telling && !message.is_in_kernel);
  assert_string_equal(message.text, "UNREACHABLE executed: any is wrong");
  finding.summary = "SIGSEGV while running the kernel";
  assert_true(message_of(&finding, &fixture->arena).is_in_kernel);
}

static void a_bad_key_is_refused(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(fixture, "known", "pocl:crash:nedes=x\n");
  assert_false(baseline_read(path, &fixture->arena, &(Baseline){0}, &fixture->error));
  assert_contains(fixture->error.message, "pocl:crash:nedes=x is no key");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_contradiction_keeps_findings_apart),
      FIXTURE_TEST(a_large_kernel_joins_a_bug_whose_needs_it_has),
      FIXTURE_TEST(names_helpers_and_other_kernels_change_no_feature),
      FIXTURE_TEST(each_shipped_key_names_a_case_and_order_changes_no_group),
      FIXTURE_TEST(operators_count_only_in_plain_arithmetic_on_floats),
      FIXTURE_TEST(a_small_kernel_may_have_needless_parts_until_it_is_reduced),
      FIXTURE_TEST(the_hint_names_the_known_bug_with_the_same_features),
      FIXTURE_TEST(a_missing_function_is_named_without_its_types),
      FIXTURE_TEST(a_check_of_the_driver_names_a_crash_inside_a_kernel),
      FIXTURE_TEST(a_choice_between_pointers_is_a_feature),
      FIXTURE_TEST(an_assertion_is_kept_whole_after_a_long_signature),
      FIXTURE_TEST(a_bug_in_a_doubtful_rule_takes_in_no_finding_that_breaks_a_firm_one),
      FIXTURE_TEST(a_bad_key_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
