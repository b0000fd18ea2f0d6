// Input past a limit is refused by a message that names the flag, and that flag lets it in.
#include "oracles/support/base/limit.h"
#include "oracles/support/base/text.h"
#include "tests/support/command.h"

#include <string.h>
#include <sys/stat.h>

static const char *write_kernel(Fixture *fixture, const char *before, const char *body) {
  return fixture_write(fixture, "k.cl",
                       arena_printf(&fixture->arena,
                                    "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 2000\n"
                                    "arg_in: 0 buffer int[2000] repeat 0\n!*/\n%s\n"
                                    "kernel void k(global int *o) { o += get_global_id(0); %s }\n",
                                    before, body));
}

// `first`, and then `format` for each level: %1$d is its number, and %2$d the one below.
static const char *tower(Fixture *fixture, const char *first, const char *format, int levels) {
  Text text;
  FILE *out = text_begin(&text);
  fputs(first, out);
  for (int level = 1; level <= levels; level++)
    fprintf(out, format, level, level - 1);
  return text_end(&text, &fixture->arena);
}

static const char *nested_calls(Fixture *fixture) {
  return tower(fixture, "void f0(global int *o) { *o = 1; }\n",
               "void f%1$d(global int *o) { f%2$d(o); }\n", 300);
}

static void assert_refused(Fixture *fixture, CommandResult result, const char *flag) {
  assert_in_range(result.exit_status, 2, 3);
  assert_contains(arena_printf(&fixture->arena, "%s%s", result.output, result.errors),
                  arena_printf(&fixture->arena, "%.*s raises it", (int)strcspn(flag, "="), flag));
}

static CommandResult judge(Fixture *fixture, const char *path, const char *flag) {
  return RUN(fixture, CLVERDICT, "run", "--oracle-only", path, flag);
}

static void each_flag_sets_its_limit(void **state) {
  static const char *const flags[][2] = {{"--max-source-bytes=100", "--max-source-bytes=1k"},
                                         {"--max-buffer-bytes=7999", "--max-buffer-bytes=8000"},
                                         {"--max-work-items=1999", "--max-work-items=2000"},
                                         {"--max-instructions=20", "--max-instructions=1K"},
                                         {"--max-steps=2000", "--max-steps=1M"}};
  Fixture *fixture = *state;
  const char *path = write_kernel(fixture, "", "*o = 1;");
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    assert_refused(fixture, judge(fixture, path, flags[i][0]), flags[i][0]);
    assert_exit(judge(fixture, path, flags[i][1]), 0);
  }
  assert_refused(fixture,
                 judge(fixture, fixture_write(fixture, "c.json", "{  }"), "--max-file-bytes=3"),
                 "--max-file-bytes");
}

static void a_value_is_a_whole_number_in_range(void **state) {
  static const char *const bad[] = {"", "0", "-1", "1.5K", "1KB", "3K", "99999999999999999999999"};
  Fixture *fixture = *state;
  Limits limits = {0};
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    assert_false(limit_choose(&limits, LIMIT_NESTING, bad[i], &fixture->error));
  assert_int_equal(limit_of(&limits, LIMIT_NESTING), 256);
  assert_ok(fixture, limit_choose(&limits, LIMIT_NESTING, "2k", &fixture->error));
  assert_int_equal(limit_of(&limits, LIMIT_NESTING), 2048);
}

static void deep_code_needs_more_nesting(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  for (int i = 0; i <= 300; i++)
    fixture_write(fixture, arena_printf(arena, "%d.h", i),
                  i ? arena_printf(arena, "#include \"%d.h\"\n", i - 1) : "");
  const char *const codes[][2] = {{"#include \"300.h\"", ""},
                                  {nested_calls(fixture), "f300(o);"},
                                  {"", arena_printf(arena, "%s%s", tower(fixture, "", "{", 300),
                                                    tower(fixture, "", "}", 300))}};
  for (size_t i = 0; i < COUNT_OF(codes); i++) {
    const char *path = write_kernel(fixture, codes[i][0], codes[i][1]);
    assert_refused(fixture, judge(fixture, path, NULL), "--max-nesting");
    assert_exit(judge(fixture, path, "--max-nesting=400"), 0);
  }
  const char *negations = tower(fixture, "*o = ", "!", 100000);
  assert_refused(
      fixture,
      judge(fixture, write_kernel(fixture, "", arena_printf(arena, "%s1;", negations)), NULL),
      "--max-nesting");
}

static void what_multiplies_is_refused(void **state) {
  Fixture *fixture = *state;
  const char *macros = tower(fixture, "#define M0\n", "#define M%1$d M%2$d M%2$d\n", 40);
  const char *calls = "void f%1$d(global int *o) { f%2$d(o); f%2$d(o); }\n";
  const char *const bombs[][3] = {
      {macros, "M40", "--max-memory=64M"},
      {macros, "M40", "--max-memory=4M"},
      {macros, "M40", "--max-compile-time=1"},
      {"constant int a[2000000000] = {1};", "*o = a[*o];", "--max-memory=1G"},
      {tower(fixture, "void f0(global int *o) {}\n", calls, 40), "f40(o);",
       "--max-instructions=2M"},
      {tower(fixture, "void f0(global int *o) { if (*o) *o = 0; }\n", calls, 40), "f40(o);",
       "--max-instructions=2M"}};
  for (size_t i = 0; i < COUNT_OF(bombs); i++)
    assert_refused(fixture,
                   judge(fixture, write_kernel(fixture, bombs[i][0], bombs[i][1]), bombs[i][2]),
                   bombs[i][2]);
}

static void a_type_with_millions_of_members_is_taken_as_bytes(void **state) {
  Fixture *fixture = *state;
  const char *types = tower(fixture, "typedef struct { char a; int b; } S0;\n",
                            "typedef struct { S%2$d a, b; } S%1$d;\n", 27);
  const char *before =
      arena_printf(&fixture->arena, "%skernel void other(global S27 *s) {}", types);
  assert_exit(judge(fixture, write_kernel(fixture, before, "*o = 1;"), NULL), 0);
}

static void files_without_an_end_are_refused(void **state) {
  Fixture *fixture = *state;
  assert_refused(fixture, judge(fixture, "/dev/zero", NULL), "--max-source-bytes");
  const char *pipe = fixture_path(fixture, "pipe.cl");
  assert_int_equal(mkfifo(pipe, 0600), 0);
  assert_contains(judge(fixture, pipe, NULL).errors, "pipe.cl is empty");
}

static void a_campaign_takes_up_a_kernel_once_its_limit_is_raised(void **state) {
  Fixture *fixture = *state;
  const char *path = write_kernel(fixture, nested_calls(fixture), "f300(o);");
  const char *arguments[] = {CLVERDICT, "fuzz",      path, "--cases=1",
                             "--icd",   RUSTICL_ICD, "-o", fixture_path(fixture, "out"),
                             NULL,      NULL};
  assert_refused(fixture, run_arguments(fixture, arguments), "--max-nesting");
  arguments[COUNT_OF(arguments) - 2] = "--max-nesting=400";
  CommandResult raised = run_arguments(fixture, arguments);
  assert_exit(raised, 0);
  assert_contains(raised.output, "Checked 1 of 1 kernel");
}

static void a_finding_keeps_the_limits_that_it_needs(void **state) {
  Fixture *fixture = *state;
  const char *prelude = arena_printf(
      &fixture->arena, "%skernel void deep(global int *o) { f300(o); }", nested_calls(fixture));
  const char *out = fixture_path(fixture, "out");
  const char *planted = "POCL_EXTRA_BUILD_FLAGS=-DPLANT";
  const char *test = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 1 0 0\narg_in: 0 buffer int[1] 0\n!*/\n"
      "kernel void k(global int *out) {\n#ifndef PLANT\n  *out = 1;\n#endif\n}\n");
  assert_exit(RUN(fixture, "env", planted, CLVERDICT, "run", test, "--prelude",
                  fixture_write(fixture, "p.h", prelude), "--icd", POCL_ICD, "-o", out,
                  "--max-nesting=400"),
              1);
  assert_exit(RUN(fixture, "env", planted, CLVERDICT, "replay", out), 1);
  assert_refused(fixture, RUN(fixture, CLVERDICT, "replay", out, "--max-nesting=200"),
                 "--max-nesting");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(each_flag_sets_its_limit),
      FIXTURE_TEST(a_value_is_a_whole_number_in_range),
      FIXTURE_TEST(deep_code_needs_more_nesting),
      FIXTURE_TEST(what_multiplies_is_refused),
      FIXTURE_TEST(a_type_with_millions_of_members_is_taken_as_bytes),
      FIXTURE_TEST(files_without_an_end_are_refused),
      FIXTURE_TEST(a_campaign_takes_up_a_kernel_once_its_limit_is_raised),
      FIXTURE_TEST(a_finding_keeps_the_limits_that_it_needs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
