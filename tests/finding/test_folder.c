// A finding's folder works by itself: repro.c, report.md, replay and the exports.
#include "harness/finding/finding.h"
#include "oracles/support/base/file.h"
#include "tests/finding/case.h"

#include <glob.h>

#define HEADER(arguments)                                                                          \
  "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 4 0 0\nlocal_size: 2 0 0\n" arguments "!*/" \
  "\n"

static const char *inside(Fixture *fixture, const char *folder, const char *name) {
  return path_join(&fixture->arena, folder, name);
}

// With PLANT, out[1] keeps its first value.
static const char *make_lost_store(Fixture *fixture) {
  const char *test = fixture_write(
      fixture, "k.cl",
      HEADER("arg_in: 0 buffer int[4] repeat 77\n") "kernel void k(global int *out) {\n"
                                                    "  int i = get_global_id(0);\n#ifdef PLANT\n  "
                                                    "if (i != 1)\n#endif\n    out[i] = i;\n}\n");
  return make_finding(fixture, test, POCL_ICD, PLANTED, "wrong-result");
}

static void a_finding_replays_and_reproduces_from_a_copy(void **state) {
  Fixture *fixture = *state;
  const char *folder = make_lost_store(fixture);
  const char *program = build_reproducer(fixture, folder);
  CommandResult faulty = run_on(fixture, POCL_ICD, PLANTED, program, NULL);
  assert_exit(faulty, 1);
  assert_contains(faulty.output, "out, scalar 1: expected 1, actual 77");
  assert_exit(run_on(fixture, RUSTICL_ICD, UNPLANTED, program, "rusticl"), 0);
  assert_exit(run_on(fixture, RUSTICL_ICD, UNPLANTED, program, "no such platform"), 125);

  const char *report = fixture_read(fixture, inside(fixture, folder, "report.md"));
  assert_contains(report, "| `out[1]` | 1 | 77");
  assert_contains(report, "- With `-cl-opt-disable`: ");
  assert_contains(report, "github.com/pocl/pocl/issues");

  assert_exit(RUN(fixture, "env", PLANTED, CLVERDICT, "replay", folder), 1);
  assert_exit(RUN(fixture, CLVERDICT, "replay", folder, "--icd", RUSTICL_ICD), 0);
  assert_exit(RUN(fixture, CLVERDICT, "replay", folder, "--target", "none*", "--bisect"), 125);
  assert_exit(RUN(fixture, CLVERDICT, "replay", fixture_path(fixture, "typo"), "--bisect"), 128);
  assert_exit(RUN(fixture, CLVERDICT, "replay", folder, "--target", "none*", "--bisect-fix"), 125);
  assert_exit(RUN(fixture, CLVERDICT, "replay", folder, "--icd", RUSTICL_ICD, "--bisect-fix"), 1);
  assert_exit(RUN(fixture, "env", PLANTED, CLVERDICT, "replay", folder, "--bisect-fix"), 0);
  CommandResult lost = RUN(fixture, CLVERDICT, "replay", folder, folder, "--icd", "typo.icd");
  assert_exit(lost, 2);
  assert_string_equal(lost.errors,
                      "clverdict: --icd: cannot read typo.icd: No such file or directory\n");
}

// Gives the path of the file `name`, which `flag` asks for.
static const char *export_lost_store(Fixture *fixture, const char *flag, const char *name) {
  const char *folder = make_lost_store(fixture), *path = inside(fixture, folder, name);
  assert_exit(RUN(fixture, CLVERDICT, "export", folder, flag), 0);
  assert_exit(RUN(fixture, CLVERDICT, "run", "--oracle-only", path), 0);
  return path;
}

static void oclgrind_runs_an_export(void **state) {
  Fixture *fixture = *state;
  const char *sim = export_lost_store(fixture, "--sim", FINDING_SIM);
  skip_without_program(fixture, "oclgrind-kernel");
  assert_contains(
      RUN(fixture, "env", "-C", path_folder(&fixture->arena, sim), "oclgrind-kernel", sim).output,
      "out[1] = 1\n");
}

static void piglit_runs_an_export(void **state) {
  Fixture *fixture = *state;
  const char *test = export_lost_store(fixture, "--piglit", FINDING_PIGLIT);
  glob_t tester;
  if (glob("/usr/lib/*/piglit/bin/cl-program-tester", 0, NULL, &tester))
    skip_with("piglit is not installed");
  assert_exit(run_on(fixture, POCL_ICD, PLANTED, tester.gl_pathv[0], test), 1);
  assert_exit(run_on(fixture, POCL_ICD, UNPLANTED, tester.gl_pathv[0], test), 0);
  globfree(&tester);
}

// Ranges, NaNs, unknown values, a struct, an image and a sampler: each needs code in repro.c.
static void awkward_text_and_values_come_through(void **state) {
  static const char source[] = HEADER(
      "arg_in: 0 buffer float[16] repeat -0.0 inf nan 1e-40\n"
      "arg_in: 1 buffer long[8] repeat 0x8000000000000000 5\n"
      "arg_in: 2 image float4 repeat 1 2 3 4 image_type 2d image_width 2 image_height 2 "
      "image_channel_order RGBA image_channel_data_type FLOAT\n"
      "arg_in: 3 sampler normalized_coords 0 addressing_mode CLAMP filter_mode NEAREST\n"
      "arg_in: 4 buffer int[2] NULL\n") "// \"quotes\", a \\ backslash, ``` and ````, */ ?\?( ?\?! "
                                        "%s {{source}} caf\xc3\xa9\n"
                                        "typedef struct { char c; float f; long l; } record;\n"
                                        "kernel void k(global float4 *out, global record *r, "
                                        "read_only image2d_t image,\n"
                                        "              sampler_t sampler, local int *unused) {\n"
                                        "  int i = get_global_id(0);\n"
                                        "  float x = read_imagef(image, sampler, (int2)(1, 1)).y + "
                                        "i + '\"' - '\\\\' + 58;\n"
                                        "  r[i].f = exp(x);\n"
                                        "#ifdef PLANT\n"
                                        "  x += i == 3;\n"
                                        "#endif\n"
                                        "  out[i] = (float4)(sin(x), sqrt(-2.0f - i), "
                                        "native_cos(2.0f + i), -0.0f);\n"
                                        "}\n";
  static const char name[] = "it's \"a\" `b` \\ ?\?( *.cl";
  Fixture *fixture = *state;
  const char *folder = make_finding(fixture, fixture_write(fixture, name, source), POCL_ICD,
                                    PLANTED, "wrong-result");
  const char *report = fixture_read(fixture, inside(fixture, folder, "report.md"));
  assert_contains(report, arena_printf(&fixture->arena, "\n`````c\n%s`````\n", source));
  assert_contains(report, name);
  assert_contains(report, "`sin` of a float is within 4 ULP");

  const char *program = build_reproducer(fixture, folder);
  CommandResult faulty = run_on(fixture, POCL_ICD, PLANTED, program, NULL);
  assert_exit(faulty, 1);
  assert_contains(faulty.output, "out, scalar 12: expected -0.958");
  assert_contains(faulty.output, "FAIL: 1 wrong");
  assert_contains(faulty.output, name);
  assert_exit(run_on(fixture, POCL_ICD, UNPLANTED, program, NULL), 0);
  size_t size = 0;
  const char *binary = file_read(program, SIZE_MAX, &fixture->arena, &size, &fixture->error);
  assert_non_null(memmem(binary, size, source, sizeof source));

  CommandResult cured = RUN(fixture, CLVERDICT, "replay", folder, "--attempts", "1");
  assert_exit(cured, 0);
  assert_contains(cured.output, "it was found with " PLANTED);
  CommandResult refused = RUN(fixture, CLVERDICT, "export", folder, "--piglit", "--sim");
  assert_exit(refused, 2);
  assert_contains(refused.errors, "of which a part may be anything");
  assert_contains(refused.errors, "it has no images");
}

static void a_report_gives_the_bound_of_sqrt(void **state) {
  Fixture *fixture = *state;
  const char *path = fixture_write(
      fixture, "root.cl",
      HEADER(
          "arg_in: 0 buffer float[4] repeat 2\n") "kernel void k(global float *out) {\n  out += "
                                                  "get_global_id(0);\n  *out = sqrt(*out);\n"
                                                  "#ifdef PLANT\n  *out *= 1.00001f;\n#endif\n}\n");
  const char *folder = make_finding(fixture, path, POCL_ICD, PLANTED, "wrong-result");
  assert_contains(fixture_read(fixture, inside(fixture, folder, "report.md")),
                  "`sqrt` of a float is within 3 ULP");
}

static void each_kind_of_fault_has_a_reproducer(void **state) {
  static const char *const plants[][2] = {{"stray-write", "out[-3] = 1;"},
                                          {"crash", "*(global volatile int *)(size_t)*out = 1;"},
                                          {"build-rejects-valid", "nonsense;"}};
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(plants); i++) {
    const char *source = arena_printf(
        &fixture->arena,
        HEADER("arg_in: 0 buffer int[4] repeat 8\n") "kernel void k(global int *out) {\n#ifdef "
                                                     "PLANT\n%s\n#endif\n"
                                                     "  out[get_global_id(0)] = 16;\n}\n",
        plants[i][1]);
    const char *folder = make_finding(fixture, fixture_write(fixture, "k.cl", source), POCL_ICD,
                                      PLANTED, plants[i][0]);
    const char *program = build_reproducer(fixture, folder);
    CommandResult faulty = run_on(fixture, POCL_ICD, PLANTED, program, NULL);
    assert_true(faulty.signal || faulty.exit_status == 1);
    assert_exit(run_on(fixture, RUSTICL_ICD, UNPLANTED, program, NULL), 0);
  }
}

static void a_rewrite_keeps_the_original_and_the_users_files(void **state) {
  Fixture *fixture = *state;
  const char *folder = fixture_path(fixture, "findings/one");
  Finding finding = {.id = "one",
                     .kind = FAILURE_BUILD_HANG,
                     .test.source = source_of("", "first\n"),
                     .summary = "not \xff UTF-8",
                     .hits = 1},
          read;
  assert_ok(fixture, finding_write(folder, &finding, NULL, NULL, &fixture->error));
  build_reproducer(fixture, folder);
  fixture_write(fixture, "findings/one/notes.txt", "mine");
  finding.reduced = true;
  finding.test.source.text = "second\n";
  assert_ok(fixture, finding_write(folder, &finding, NULL, NULL, &fixture->error));
  finding.test.source.text = "third\n";
  assert_ok(fixture, finding_write(folder, &finding, NULL, NULL, &fixture->error));
  assert_ok(fixture, finding_set_hits(folder, 7, &fixture->error));
  assert_ok(fixture, finding_read(folder, NULL, &fixture->arena, &read, &fixture->error));
  assert_string_equal(read.test.source.text, "third\n");
  assert_int_equal(read.hits, 7);
  assert_string_equal(fixture_read(fixture, "findings/one/original/kernel.cl"), "first\n");
  assert_string_equal(fixture_read(fixture, "findings/one/notes.txt"), "mine");
  assert_string_equal(RUN(fixture, "ls", "-A", fixture_path(fixture, "findings")).output, "one\n");

  fixture_write(fixture, "findings/one/finding.json", "{\"format\": 2}");
  CommandResult result = RUN(fixture, CLVERDICT, "replay", fixture->folder);
  assert_exit(result, 2);
  assert_contains(result.errors, "one/finding.json: it has format 2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_finding_replays_and_reproduces_from_a_copy),
      FIXTURE_TEST(oclgrind_runs_an_export),
      FIXTURE_TEST(piglit_runs_an_export),
      FIXTURE_TEST(awkward_text_and_values_come_through),
      FIXTURE_TEST(a_report_gives_the_bound_of_sqrt),
      FIXTURE_TEST(each_kind_of_fault_has_a_reproducer),
      FIXTURE_TEST(a_rewrite_keeps_the_original_and_the_users_files),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
