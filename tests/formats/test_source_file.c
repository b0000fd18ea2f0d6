// Sources as users save them become one text, whose positions lead back to their files.
#include "oracles/compiler/clang/program.h"
#include "oracles/support/base/file.h"
#include "oracles/support/formats/advice.h"
#include "oracles/support/formats/source_file.h"
#include "oracles/support/formats/units.h"
#include "tests/support/fixture.h"

#include <string.h>

static Source load(Fixture *fixture, const char *name, const char *text, SourceOptions options) {
  Source source;
  assert_ok(fixture, source_load(fixture_write(fixture, name, text), &options, &fixture->arena,
                                 &source, &fixture->error));
  return source;
}

static void encodings_give_the_clean_text(void **state) {
  static const char clean[] = "// caf\xc3\xa9\n#define A \\\n 1\n";
  static const char *const forms[] = {
      "\xef\xbb\xbf// caf\xc3\xa9\n#define A \\\n 1\n", "// caf\xe9\r\n#define A \\\r\n 1\r\n",
      "// caf\xc3\xa9\r#define A \\\r 1\r", "// caf\xc3\xa9\n#define A \\\n 1"};
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    assert_string_equal(load(*state, "it's \"K\".CL", forms[i], (SourceOptions){0}).text, clean);
}

static void utf16_is_refused_with_advice(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_path(fixture, "wide.cl");
  assert_ok(fixture, file_write(path, "\xff\xfek\0e\0", 6, &fixture->error));
  Source source;
  assert_false(source_load(path, NULL, &fixture->arena, &source, &fixture->error));
  assert_contains(fixture->error.message, "wide.cl is UTF-16: save it as UTF-8");
}

static void includes_and_the_prelude_keep_their_lines(void **state) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  fixture_write(fixture, "sub/a.h", "#pragma once\n#include \"b.h\"\nint a;\n");
  fixture_write(fixture, "sub/b.h", "\xef\xbb\xbfint b;\r\n#include \"a.h\"");
  fixture_write(fixture, "far/c.h", "int c;\n");
  SourceOptions options = {fixture_write(fixture, "p.h", "int p;\n"), .build_options = "-I far"};
  Source source =
      load(fixture, "k.cl",
           "#include \"sub\\a.h\"\n/*\n#include \"p.h\"\n*/\n#include <c.h>\n\tint k;\n", options);
  assert_string_equal(source_line(&source, (Position){"p.h", 1, 1}, arena), "int p;");
  assert_string_equal(source_line(&source, (Position){"sub/a.h", 3, 1}, arena), "int a;");
  assert_string_equal(source_line(&source, (Position){"b.h", 1, 1}, arena), "int b;");
  assert_string_equal(source_line(&source, (Position){"c.h", 1, 1}, arena), "int c;");
  assert_contains(source.text, "/*\n#include \"p.h\"\n*/");
  assert_null(strstr(source.text, fixture->folder));
  assert_contains(source_show(&source, (Position){"k.cl", 6, 6}, "here", arena),
                  "/k.cl:6:6: here\n    6 | \tint k;\n      | \t    ^\n");
}

static void a_file_that_includes_itself_is_a_template(void **state) {
  Fixture *fixture = *state;
  Source source =
      load(fixture, "k.cl",
           "#ifndef NAME\n#define NAME a\n#include \"k.cl\"\n#undef NAME\n#define NAME b\n"
           "#include \"k.cl\"\n#else\nkernel void NAME() {}\n#endif\n",
           (SourceOptions){0});
  Program *program = program_compile(&source, profile_reference(), "", &fixture->error);
  assert_ok(fixture, program);
  assert_int_equal(program->kernel_count, 2);
  program_free(program);
  source = load(fixture, "endless.cl", "#include \"endless.cl\"\n", (SourceOptions){0});
  program = program_compile(&source, profile_reference(), "", &fixture->error);
  assert_contains(program->rejection, "include itself");
  program_free(program);
}

static void includes_that_multiply_are_refused(void **state) {
  Fixture *fixture = *state;
  char *filler = memset(arena_alloc(&fixture->arena, 1 << 16), ' ', (1 << 16) - 1);
  for (int i = 0; i < 30; i++)
    fixture_write(fixture, arena_printf(&fixture->arena, "%d.h", i),
                  arena_printf(&fixture->arena, "%s\n#include \"%d.h\"\n#include \"%d.h\"\n",
                               filler, i + 1, i + 1));
  Source source;
  assert_false(
      source_load(fixture_path(fixture, "0.h"), NULL, &fixture->arena, &source, &fixture->error));
  assert_contains(fixture->error.message, "with its includes, the source is too large");
}

static void a_rejection_gets_advice(void **state) {
  static const char *const cases[][3] = {
      {"STRINGIFY(\n__kernel void k() {}\n)", "unknown type name", "stringify macro"},
      {"R\"CL(\nkernel void k() {}\n)CL\"", "expected", "stringify macro"},
      {"char *s = \"// \\\"\\n\"\n\"kernel void k() {}\";", "expected", "C string"},
      {"// 1) \" (\n#if (\n/* ( */ kernel void k(T x) {}", "unknown type name 'T'", "-DNAME=VALUE"},
      {"#ifdef USE\nkernel void k() {}\n#endif\n", "the file has no kernel", "an #if hides it"},
      {"#include \"a.h\"\n", "'a.h' file not found", "-IFOLDER"}};
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(advice_add(&(Source){.text = cases[i][0]}, cases[i][1], &fixture->arena),
                    cases[i][2]);
  assert_string_equal(
      advice_add(&(Source){.text = "kernel void k( {"}, "expected", &fixture->arena), "expected");
}

static void a_macro_may_name_an_include(void **state) {
  static const struct {
    const char *text;
    bool is_found;
  } sources[] = {
      {"#define F \"dir/a-1.h\"\n#include F\n", true},
      {"#define S(x) #x\n#define Q(x) S(x)\n#include Q(FOLDER/a-1.h)\n", true},
      {"#define S(x) #x\n#define Q(x) S(x)\n#define P(a, b) a##b\n#include Q(P(d, ir)/a-1.h)\n",
       true},
      {"#define F \"b.h\"\n#undef F\n#if X\n#define F <dir/a-1.h>\n#include F\n#endif\n", true},
      {"#if X\n#define F \"b.h\"\n#else\n#define F \"dir/a-1.h\"\n#endif\n#include F\n", false},
      {"#define S(x) #x\n#include S(FOLDER/a-1.h)\n", false},
      {"#define F G G\n#define G F F\n#include F\n", false},
  };
  fixture_write(*state, "dir/a-1.h", "int found;\n");
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    Source source =
        load(*state, "k.cl", sources[i].text, (SourceOptions){.build_options = "-D FOLDER=dir"});
    if (!strstr(source.text, "int found;") == sources[i].is_found)
      fail_with("source %zu became:\n%s", i, source.text);
  }
}

static void joined_units_keep_their_own_names(void **state) {
  Fixture *fixture = *state;
#define HEADER                                                                                     \
  "#ifndef H\n#define H\nenum { ONE = 1 };\nstruct Both { int a; };\nint f(struct Both "           \
  "b);\n#endif\n"
  Unit units[] = {
      {HEADER
       "typedef char Own;\ntypedef struct { Own o; } Outer;\nstatic constant int n[] = {1};\n"
       "int f(struct Both b) { char ok[sizeof(Outer) == SIZE ? 1 : -1]; return n[0]; }",
       "-DSIZE=1 -w"},
      {HEADER
       "typedef long Own;\ntypedef struct { Own o; } Outer;\nstatic constant int n[] = {2};\n"
       "kernel void k(global int *x) { char ok[sizeof(Outer) == SIZE ? 1 : -1]; *x = f((struct "
       "Both){n[0]}); }",
       "-w -D SIZE=8"}};
  Unit joined;
  assert_ok(fixture, units_join(units, 2, &fixture->arena, &joined, &fixture->error));
  assert_string_equal(joined.options, "-w");
  Source source = source_of("k.cl", joined.text);
  Program *program = program_compile(&source, profile_reference(), joined.options, &fixture->error);
  assert_ok(fixture, program);
  assert_string_equal(program->rejection ? program->rejection : "", "");
  program_free(program);
  units[1].options = "-cl-fast-relaxed-math";
  assert_false(units_join(units, 2, &fixture->arena, &joined, &fixture->error));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_macro_may_name_an_include),
      FIXTURE_TEST(joined_units_keep_their_own_names),
      FIXTURE_TEST(a_rejection_gets_advice),
      FIXTURE_TEST(encodings_give_the_clean_text),
      FIXTURE_TEST(utf16_is_refused_with_advice),
      FIXTURE_TEST(includes_and_the_prelude_keep_their_lines),
      FIXTURE_TEST(a_file_that_includes_itself_is_a_template),
      FIXTURE_TEST(includes_that_multiply_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
