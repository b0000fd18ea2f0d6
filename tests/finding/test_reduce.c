// Reduction: the cuts by themselves, and a real driver's bug from end to end.
#include "fuzz/syntax/declaration.h"
#include "harness/finding/features.h"
#include "harness/finding/finding.h"
#include "harness/judge/judge.h"
#include "harness/reduce/cuts.h"
#include "harness/reduce/cvise.h"
#include "harness/reduce/edits.h"
#include "oracles/support/base/file.h"
#include "oracles/support/base/random.h"
#include "oracles/support/base/text.h"
#include "tests/finding/case.h"

// NULL past the cut's last proposal.
static const char *propose(Arena *arena, const char *text, Cut *cut, size_t number) {
  Syntax syntax = syntax_parse(text, arena);
  TestCase proposal = {.source.text = text};
  return cut(&(CutInput){.syntax = &syntax}, number, arena, &proposal) ? proposal.source.text
                                                                       : NULL;
}

static void the_layout_is_a_statement_a_line(void **state) {
  Fixture *fixture = *state;
  assert_string_equal(
      propose(&fixture->arena,
              "#line 3 \"x\"\n#define A(x) \\\n x /* y */\nint f( int a ) { // b\n"
              "if (a) { a = - -1; } else return '}'; for (;;) {} }",
              cut_layout, 0),
      "#define A(x) x\nint f(int a) {\n  if (a) {\n    a = - -1;\n  } else return '}';\n"
      "  for (;;) {}\n}\n");
}

static void guards_go_and_a_pragma_stays_with_its_type(void **state) {
  Fixture *fixture = *state;
  assert_string_equal(
      propose(&fixture->arena,
              "#if A\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#pragma OPENCL EXTENSION "
              "cl_khr_fp16 : enable\n#endif\n"
              "#if B\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#else\n#endif\ndouble2 x;",
              cut_directives, 0),
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#if B\n#else\n#endif\ndouble2 x;\n");
}

static void a_drivers_constant_never_becomes_a_value(void **state) {
  (void)state;
  assert_true(weigh_source("out[0] = CLK_FILTER_NEAREST;") >
              weigh_source("out[0] = read_imagef(image, CLK_FILTER_NEAREST, at);"));
  assert_true(weigh_source("barrier(CLK_LOCAL_MEM_FENCE);") <
              weigh_source("x = 1; barrier(CLK_LOCAL_MEM_FENCE);"));
}

static void a_table_loses_whole_parts(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  static const char text[] =
      "int t[16] = {0, f(1, 1), 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};";
  assert_contains(propose(arena, text, cut_tables, 0), "= {0,");
  assert_null(strstr(propose(arena, text, cut_tables, 0), "f("));
  assert_contains(propose(arena, text, cut_tables, 2), "8, 9, 10, 11, 12, 13, 14, 15}");
  assert_null(strstr(propose(arena, text, cut_tables, 2), "7,"));
  assert_contains(propose(arena, text, cut_tables, 13), "f(1, 1), 4, 5");
  assert_null(propose(arena, text, cut_tables, 15));
  Syntax syntax = syntax_parse(text, arena);
  Edits edits = edits_list(&syntax, "", EDITS_ALL, arena);
  for (size_t i = 0; i < edits.all.count; i++) // No item has an edit of its own.
    assert_in_range(edits.all.items[i]->site.whole.first, 0, 6);
}

static void a_kernel_keeps_what_its_macros_name(void **state) {
  Fixture *fixture = *state;
  Syntax syntax = syntax_parse("#define CALL used()\nint used() { return 1; }\nint idle() { return "
                               "2; }\nkernel void k() { CALL; }",
                               &fixture->arena);
  const char *kept = declaration_keep_needed(&syntax, "k", &fixture->arena);
  assert_contains(kept, "int used");
  assert_null(strstr(kept, "idle"));
  assert_contains(declaration_keep_needed(&syntax, "made_by_a_macro", &fixture->arena), "idle");
}

static void ingredients_leave_out_names_widths_and_ids(void **state) {
  Fixture *fixture = *state;
  assert_string_equal(
      features_words(
          "int own(int x) { return (x); } kernel void k(global float4 *p) {"
          "while (own(get_local_id(0))) *p = fract(convert_float4_rtz(convert_int4_sat(*p)), p);"
          "for (;;) barrier(1); }",
          &fixture->arena),
      "barrier convert convert_sat fract loop");
}

// rusticl gives +0 for sign(-0), in each of two kernels.
static void a_campaign_is_reduced_and_its_findings_grouped(void **state) {
  Fixture *fixture = *state;
  const char *out = fixture_path(fixture, "out");
  const char *path =
      fixture_write(fixture, "k.cl",
                    "/*!\n[config]\nglobal_size: 1 0 0\n"
                    "[test]\nkernel_name: a\narg_in: 0 buffer float[2] -0.0 3\n"
                    "[test]\nkernel_name: b\narg_in: 0 buffer float[2] -0.0 3\n!*/\n"
                    "kernel void a(global float *p) { p[1] = fabs(p[1]); p[0] = sign(p[0]); }\n"
                    "kernel void b(global float *p) { if (p[1] > 0) p[1] = sign(p[0]); }\n");
  assert_exit(RUN(fixture, CLVERDICT, "run", path, "--icd", RUSTICL_ICD, "-o", out), 1);
  CommandResult first = RUN(fixture, CLVERDICT, "reduce", out, "--no-cvise", "-j2");
  assert_exit(first, 0);
  assert_contains(first.errors, "[2 of 2]");
  assert_contains(first.output, "1 bug in 2 findings");
  assert_contains(first.output, "Zero of the wrong sign with sign()");
  json_t *again = command_json(RUN(fixture, CLVERDICT, "reduce", out, "--json"));
  json_t *second = json_array_get(json_object_get(again, "findings"), 1);
  assert_true(json_is_false(json_object_get(second, "changed")));
  assert_true(json_is_true(json_object_get(second, "finished")));
  assert_string_equal(json_string_value(json_object_get(second, "ingredients")), "sign");
  json_decref(again);
}

// rusticl's fault needs the first member alone, and clang would only warn if the others went before
// their values.
static void a_struct_loses_members_only_with_their_values(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, RUSTICL_ICD, "rusticl-22.3");
  const char *path =
      fixture_write(fixture, "k.cl",
                    "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 1 0 0\narg_in: 0 buffer "
                    "float[1] -0.0\n!*/\n"
                    "typedef struct { float a; int b; int c; } S;\n"
                    "kernel void k(global float *p) { S s = {*p, 2, 3}; *p = sign(s.a); }\n");
  const char *folder = make_finding(fixture, path, RUSTICL_ICD, UNPLANTED, "wrong-result");
  assert_exit(RUN(fixture, CLVERDICT, "reduce", folder, "--no-cvise", "-j2"), 0);
  Source reduced = source_of("k.cl", fixture_read(fixture, "a finding/kernel.cl"));
  assert_null(strstr(reduced.text, "int c;"));
  Compilation compilation = {
      .program = program_compile(&reduced, profile_reference(), "", &fixture->error)};
  assert_ok(fixture, compilation.program);
  assert_int_equal(compilation_extensions(&compilation), 0);
  program_free(compilation.program);
}

static void each_liberty_that_clang_takes_has_its_own_bit(void **state) {
  Fixture *fixture = *state;
  static const char *const bodies[] = {"int a[1] = {0};",
                                       "int a[1] = {0, 1};",
                                       "int a[1] = {};",
                                       "struct {} s;",
                                       "*p = *p ?: 1;",
                                       "struct { int a[0], b; } s;",
                                       "int;",
                                       "int a, *b = *p ? &a : *p;",
                                       "int a; float b; void *c = *p ? &a : &b;",
                                       "int a; float *b = &a;",
                                       "*p = p == 1;",
                                       "struct { int a } s;"};
  unsigned seen = 0;
  for (size_t i = 0; i < COUNT_OF(bodies); i++) {
    Source source = source_of(
        "k.cl", arena_printf(&fixture->arena, "kernel void k(global int *p) { %s }\n", bodies[i]));
    Compilation compilation = {
        .program = program_compile(&source, profile_reference(), "", &fixture->error)};
    assert_ok(fixture, compilation.program);
    unsigned extensions = compilation_extensions(&compilation);
    assert_int_equal(__builtin_popcount(extensions & ~seen), i > 0);
    seen |= extensions;
    program_free(compilation.program);
  }
}

// The sanitizers are this test's other half.
static void cuts_and_edits_end_on_any_text(void **state) {
  (void)state;
  static const char *const pieces[] = {"{",   "}",    "(",     ")",    "[",  "]",      ";",
                                       ",",   "=",    "?",     ":",    "*",  "if ",    "else ",
                                       "do ", "for ", "case ", "int ", "x ", "f(",     "1",
                                       "\"",  "\n#",  "\n",    "/*",   "\\", "return "};
  static Cut *const cuts[] = {cut_layout, cut_directives, cut_tables};
  Random random = {3};
  for (int round = 0; round < 3000; round++) {
    Arena arena = {0};
    const char *text = round % 2 ? "int f(int x) {" : "";
    for (uint64_t n = random_below(&random, 30); n--;)
      text = arena_printf(&arena, "%s%s", text, pieces[random_below(&random, COUNT_OF(pieces))]);
    for (size_t i = 0; i < COUNT_OF(cuts); i++)
      for (size_t number = 0; propose(&arena, text, cuts[i], number); number++)
        assert_in_range(number, 0, 1000);
    Syntax syntax = syntax_parse(text, &arena);
    Edits edits = edits_list(&syntax, "f", EDITS_ALL, &arena);
    assert_in_range(edits.all.count, 0, 1000);
    for (size_t i = 0; i < edits.all.count; i++)
      edits_apply(&edits, &edits.all.items[i], 1, &arena, &(TestCase){0});
    arena_free(&arena);
  }
}

typedef struct {
  bool has_inlined;
} Watcher;

static bool keeps_the_store(void *context, const char *text, size_t size) {
  (void)size;
  bool is_interesting = strstr(text, "out[0] =") && strstr(text, "77");
  ((Watcher *)context)->has_inlined |= is_interesting && !strstr(text, "= VALUE");
  return is_interesting;
}

static bool has_inlined(void *context) {
  return ((Watcher *)context)->has_inlined;
}

static void cvise_asks_us_about_its_proposals(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "cvise");
  Watcher watcher = {0};
  const char *text = "#define VALUE 77\nkernel void k(global int *out) { out[0] = VALUE; }\n";
  Source source = {.text = text, .size = strlen(text)};
  assert_ok(fixture,
            cvise_run(&source, &(CviseClient){&watcher, keeps_the_store, has_inlined, false},
                      &fixture->error));
  assert_true(watcher.has_inlined);
}

// rusticl lets a callee change its caller's struct. It builds ten times as fast as PoCL.
static void a_buried_bug_is_dug_out(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, RUSTICL_ICD, "rusticl-22.3");
  Text text;
  FILE *out = text_begin(&text);
  fputs("/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 32 2 0\nlocal_size: 8 1 0\n"
        "dimensions: 2\narg_in: 0 buffer uint[500] repeat 9\narg_in: 1 buffer uint[500] random\n"
        "arg_in: 2 int 2\n!*/\n"
        "typedef struct { int a[6]; } box;\n"
        "void bump(box b, int at) { b.a[at] += 50; }\n"
        "kernel void k(global uint *out, global const uint *in, int at) {\n"
        "  box mine = {{1, 2, 3, 4, 5, 6}};\n  bump(mine, at);\n  uint t0 = mine.a[at];\n",
        out);
  for (int i = 1; i <= 120; i++)
    fprintf(out, "  uint t%d = t%d * %du + in[%d];\n", i, i - 1, 2 * i + 1, i);
  fputs("  out[get_global_id(1) * 32 + get_global_id(0)] = t120;\n}\n", out);
  const char *source = text_end(&text, &fixture->arena);
  const char *folder = make_finding(fixture, fixture_write(fixture, "k.cl", source), RUSTICL_ICD,
                                    UNPLANTED, "wrong-result");
  assert_exit(RUN(fixture, CLVERDICT, "reduce", folder, "--no-cvise", "-j2"), 0);
  Finding reduced;
  assert_ok(fixture, finding_read(folder, NULL, &fixture->arena, &reduced, &fixture->error));
  assert_in_range(reduced.test.source.size, 80, 300);
  assert_int_equal(ndrange_work_items(&reduced.test.input->range), 1);
  assert_int_equal(reduced.test.input->arguments[0].size, 4);
  assert_int_equal(reduced.reproductions, 3);
  assert_string_equal(fixture_read(fixture, "a finding/original/kernel.cl"), source);
  assert_exit(RUN(fixture, CLVERDICT, "run", "--oracle-only", folder), 0);
  const char *program = build_reproducer(fixture, folder);
  assert_exit(run_on(fixture, RUSTICL_ICD, UNPLANTED, program, NULL), 1);
  assert_exit(run_on(fixture, POCL_ICD, UNPLANTED, program, NULL), 0);

  CommandResult elsewhere = RUN(fixture, CLVERDICT, "reduce", folder, "--icd", POCL_ICD);
  assert_exit(elsewhere, 3);
  assert_contains(elsewhere.errors, "it passes");
}

static void a_switch_that_the_driver_lacks_is_not_tried(void **state) {
  Fixture *fixture = *state;
  skip_without_driver(fixture, POCL_ICD, "pocl-3.1");
  const char *out = fixture_path(fixture, "out");
  const char *seed = SOURCE_FOLDER "/seeds/bugs/missing_alpha_channel.cl";
  assert_exit(RUN(fixture, CLVERDICT, "run", seed, "--icd", POCL_ICD, "-o", out), 1);

  Strings folders;
  Finding found;
  assert_ok(fixture,
            finding_list(out, &fixture->arena, &folders, &fixture->error) &&
                finding_read(folders.items[0], NULL, &fixture->arena, &found, &fixture->error));
  assert_non_null(trials_find(found.trials, "POCL_WORK_GROUP_SPECIALIZATION=0"));
  assert_null(trials_find(found.trials, "POCL_WORK_GROUP_METHOD=cbs"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_layout_is_a_statement_a_line),
      FIXTURE_TEST(guards_go_and_a_pragma_stays_with_its_type),
      FIXTURE_TEST(a_drivers_constant_never_becomes_a_value),
      FIXTURE_TEST(a_table_loses_whole_parts),
      FIXTURE_TEST(a_kernel_keeps_what_its_macros_name),
      FIXTURE_TEST(ingredients_leave_out_names_widths_and_ids),
      FIXTURE_TEST(a_campaign_is_reduced_and_its_findings_grouped),
      FIXTURE_TEST(a_struct_loses_members_only_with_their_values),
      FIXTURE_TEST(each_liberty_that_clang_takes_has_its_own_bit),
      FIXTURE_TEST(cuts_and_edits_end_on_any_text),
      FIXTURE_TEST(cvise_asks_us_about_its_proposals),
      FIXTURE_TEST(a_switch_that_the_driver_lacks_is_not_tried),
      FIXTURE_TEST(a_buried_bug_is_dug_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
