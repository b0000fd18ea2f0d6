// Routes as the commands show them, on real drivers.
#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "tests/routes/planted.h"
#include "tests/support/summary.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

#define WITH(fixture, faults, ...)                                                                 \
  RUN(fixture, "env", PLANTED_LAYER, planted(fixture, faults), CLVERDICT, __VA_ARGS__)

// `remark` goes into its header.
static const char *write_test(Fixture *fixture, const char *name, const char *remark) {
  return fixture_write(
      fixture, arena_printf(&fixture->arena, "%s.cl", name),
      arena_printf(&fixture->arena,
                   "/*!\n[config]\nname: t\n[test]\n%s\nkernel_name: %s\nglobal_size: 4 0 0\n"
                   "arg_in: 0 buffer int[4] 1 2 3 4\narg_out: 0 buffer int[4] 6 7 8 9\n"
                   "arg_in: 1 int 5\n!*/\n"
                   "kernel void %s(global int *p, int n) { p[get_global_id(0)] += n; }\n",
                   remark, name, name));
}

static const char *first_finding(Fixture *fixture, CommandResult result) {
  json_t *answer = command_json(result);
  const char *folder = arena_printf(&fixture->arena, "%s", summary_text(answer, "tests.0.finding"));
  json_decref(answer);
  return folder;
}

static void devices_says_which_routes_a_target_can_take(void **state) {
  CommandResult result = RUN(*state, CLVERDICT, "devices", "--icd", POCL_ICD);
  assert_contains(result.output, "routes: plain, binary, link, library,");
  assert_contains(result.output, "out-of-order");
}

static void cases_take_a_route_only_if_it_is_named(void **state) {
  Fixture *fixture = *state;
  const char *kernel = fixture_write(
      fixture, "k.cl", "kernel void k(global uint *p) { p[get_global_id(0)] *= 3; }\n");
  const char *out = fixture_path(fixture, "out"), *plain = fixture_path(fixture, "plain");
#define FUZZ CLVERDICT, "fuzz", kernel, "--icd", RUSTICL_ICD, "--cases", "6", "--json", "-o"
  json_t *summary = command_json(RUN(fixture, FUZZ, plain));
  assert_int_equal(json_object_size(summary_at(summary, "targets.0.routes")), 1);
  assert_int_equal(summary_number(summary, "targets.0.routes.plain"), 6);
  json_decref(summary);
  assert_exit(RUN(fixture, FUZZ, out, "--route", "copy"), 0);
  CommandResult merged = RUN(fixture, CLVERDICT, "merge", "-o", fixture_path(fixture, "all"), out);
  assert_contains(merged.output, "also by route: copy 6\n");
}

static void a_wrong_route_is_refused_with_the_choices(void **state) {
  Fixture *fixture = *state;
  static const char *const rows[][2] = {{"mmap", "there are plain, binary"},
                                        {"map,pitch=3", "no detail 'pitch'; it has in, out"},
                                        {"fill,pattern=129", "from 0 to 128"},
                                        {"map+fill", "cannot take both map and fill"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    CommandResult result = RUN(fixture, CLVERDICT, "run", "k.cl", "--route", rows[i][0]);
    assert_exit(result, 2);
    assert_contains(result.errors, rows[i][1]);
  }
}

static void one_bug_through_two_kernels_is_one_and_is_reduced(void **state) {
  Fixture *fixture = *state;
  const char *out = fixture_path(fixture, "out");
  CommandResult result =
      WITH(fixture, "pattern-cut-short", "run", "--icd", RUSTICL_ICD, "--json", "-o", out,
           write_test(fixture, "one", "# route: fill,pattern=128,extra=9000,margin=77+clone,twice"),
           write_test(fixture, "two", "# route: fill,pattern=64,extra=700,pieces=3"));
  assert_exit(result, 1);
  const char *finding = first_finding(fixture, result);
  json_t *answer = command_json(result);
  assert_string_equal(summary_text(answer, "tests.1.finding"), finding);
  json_decref(answer);
  assert_string_equal(route_of_finding(fixture, finding), "fill,pattern=128,extra=9000");

  assert_exit(WITH(fixture, "pattern-cut-short", "reduce", "--icd", RUSTICL_ICD, finding), 0);
  const char *route = route_of_finding(fixture, finding);
  assert_contains(route, "fill,pattern=32,extra=");
  assert_in_range(strtoul(strrchr(route, '=') + 1, NULL, 10), 32, 80);
  const char *repro = fixture_read(fixture, path_join(&fixture->arena, finding, "repro.c"));
  assert_contains(repro, "clEnqueueFillBuffer(");
  assert_null(strstr(repro, "clCloneKernel"));
  assert_exit(RUN(fixture, CLVERDICT, "replay", "--icd", RUSTICL_ICD, finding), 0);
  assert_exit(RUN(fixture, CLVERDICT, "export", "--piglit", finding), 2);
}

static void triage_keeps_the_route_of_a_finding(void **state) {
  Fixture *fixture = *state;
  const char *out = fixture_path(fixture, "out");
  const char *finding = first_finding(
      fixture, WITH(fixture, "pattern-cut-short", "run", "--icd", RUSTICL_ICD, "--json", "-o", out,
                    write_test(fixture, "k", "# route: fill,pattern=32,extra=64")));
  CommandResult result = WITH(fixture, "pattern-cut-short", "triage", "--icd", RUSTICL_ICD, out);
  assert_contains(result.errors, "examined");
  assert_contains(result.output, "key: rusticl:runtime:route=fill");
  assert_exit(WITH(fixture, "pattern-cut-short", "replay", "--icd", RUSTICL_ICD, finding), 1);
}

static void a_call_that_does_not_wait_shows_every_time(void **state) {
  Fixture *fixture = *state;
  static const char *const rows[][3] = {
      {"read-does-not-block", "events,blocking,held=2",
       "clEnqueueReadBuffer returned before a user event"},
      {"wait-returns-at-once", "events,unwatched", "clWaitForEvents returned before a user event"},
      {"callback-at-once", "events,callback", "a callback was called before a user event"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    CommandResult result = WITH(fixture, rows[i][0], "run", "--icd", RUSTICL_ICD, "--route",
                                rows[i][1], write_test(fixture, "k", ""));
    assert_exit(result, 1);
    assert_contains(result.output, rows[i][2]);
  }
}

// Without the fill, another command is the one that is held.
static void a_missing_wait_is_put_down_to_no_route_of_memory(void **state) {
  Fixture *fixture = *state;
  CommandResult result =
      WITH(fixture, "other-queue-ignored", "run", "--icd", RUSTICL_ICD, "--json", "-o",
           fixture_path(fixture, "out"),
           write_test(fixture, "k", "# route: fill,pattern=4+two-queues,held=2"));
  assert_exit(result, 1);
  assert_string_equal(route_of_finding(fixture, first_finding(fixture, result)),
                      "two-queues,held=1");
}

// The clFinish matters only if it is for the held command.
static void an_early_finish_is_put_down_to_events_alone(void **state) {
  Fixture *fixture = *state;
  CommandResult result =
      WITH(fixture, "finish-only-flushes", "run", "--icd", POCL_ICD, "--json", "-o",
           fixture_path(fixture, "out"),
           write_test(fixture, "k", "# route: fill,pattern=4+two-queues,held=3,finish,unwatched"));
  assert_exit(result, 1);
  const char *route = route_of_finding(fixture, first_finding(fixture, result));
  assert_string_equal(arena_string(&fixture->arena, route, strcspn(route, ",")), "events");
}

// On PoCL, as rusticl 25.0 gets this copy to an image wrong by itself.
static void small_faults_show(void **state) {
  Fixture *fixture = *state;
  static const char *const rows[][3] = {
      {"image-row-ignored", "image,in,width=2,boxes=1,by-pitches", "wrong-result"},
      {"binary-status-unset", "binary,status", "of binary_status is"},
      {"svm-migration-loses-bytes", "svm,migrate", "wrong-result"},
      {"ends-before-start", "events,profiling,ask", "COMMAND_END is before"},
      {"no-kernels", "query,all-kernels", "no kernel that clCreateKernelsInProgram gave"},
      {"answer-too-wide", "query,device=1", "has 8 bytes where 4 are expected"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const char *test = write_test(fixture, "k", "");
    assert_exit(RUN(fixture, CLVERDICT, "run", "--icd", POCL_ICD, "--route", rows[i][1], test), 0);
    CommandResult result =
        WITH(fixture, rows[i][0], "run", "--icd", POCL_ICD, "--route", rows[i][1], test);
    assert_exit(result, 1);
    assert_contains(result.output, rows[i][2]);
  }
}

static void a_wrong_answer_of_each_query_shows(void **state) {
  Fixture *fixture = *state;
#define ROW(name, route) {name, #name, route}
  static const struct {
    unsigned number;
    const char *name, *route;
  } rows[] = {ROW(CL_CONTEXT_DEVICES, "query,context"),
              ROW(CL_QUEUE_DEVICE, "query,queue"),
              ROW(CL_MEM_OFFSET, "sub-buffer,origin=2+query,buffers"),
              ROW(CL_IMAGE_WIDTH, "query,images"),
              ROW(CL_SAMPLER_FILTER_MODE, "query,samplers"),
              ROW(CL_KERNEL_FUNCTION_NAME, "query,kernel"),
              ROW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, "query,groups"),
              ROW(CL_EVENT_COMMAND_TYPE, "events,ask"),
              ROW(CL_PROGRAM_KERNEL_NAMES, "rebuild,ask-program"),
              ROW(CL_PROGRAM_BINARY_TYPE, "rebuild,ask-program"),
              ROW(CL_KERNEL_ARG_ACCESS_QUALIFIER, "rebuild,parameters")};
#undef ROW
  const char *test = fixture_write(
      fixture, "k.cl",
      "/*!\n[config]\nname: t\n[test]\nkernel_name: k\nglobal_size: 1 0 0\n"
      "arg_out: 0 buffer uint[1] 7\n"
      "arg_in: 1 image uint4 7 0 0 0 image_type 2d image_width 1 image_height 1 "
      "image_channel_order RGBA image_channel_data_type UNSIGNED_INT32\n"
      "arg_in: 2 sampler normalized_coords 0 addressing_mode NONE filter_mode NEAREST\n!*/\n"
      "kernel void k(global uint *p, read_only image2d_t image, sampler_t sampler) {\n"
      "  *p = read_imageui(image, sampler, (int2)0).x;\n}\n");
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    CommandResult result =
        RUN(fixture, "env", PLANTED_LAYER, planted(fixture, "wrong-answer"),
            arena_printf(&fixture->arena, "WRONG_ANSWER=%u", rows[i].number), CLVERDICT, "run",
            "--icd", RUSTICL_ICD, "--route", rows[i].route, test);
    assert_exit(result, 1);
    assert_contains(result.output, rows[i].name);
  }
}

static void a_late_callback_and_a_large_alignment_are_no_faults(void **state) {
  Fixture *fixture = *state;
  assert_exit(WITH(fixture, "callback-late", "run", "--icd", RUSTICL_ICD,
                   write_test(fixture, "k", "# route: events,callback")),
              0);
  assert_exit(WITH(fixture, "large-alignment", "run", "--icd", RUSTICL_ICD,
                   write_test(fixture, "k", "# route: api-sub-buffer-past-end")),
              0);
}

static void a_call_that_must_not_block_is_named(void **state) {
  CommandResult result = WITH(*state, "migration-blocks", "run", "--icd", POCL_ICD,
                              write_test(*state, "k", "# route: write-read,migrate+events"));
  assert_exit(result, 1);
  assert_contains(result.output, " in clEnqueueMigrateMemObjects, which must not block");
}

// Only SVM can pass an offset of 12 bytes. The input is too large for an array in repro.c.
static void a_pointer_into_a_large_buffer_reaches_the_driver_and_repro_c(void **state) {
  Fixture *fixture = *state;
  enum { SIZE = 300000 };
  char *bytes = arena_alloc(&fixture->arena, SIZE);
  for (size_t i = 0; i < SIZE; i++)
    bytes[i] = (char)(i * i / 7 + i / 999);
  assert_ok(fixture, file_write(fixture_path(fixture, "p.bin"), bytes, SIZE, &fixture->error));
  fixture_write(fixture, "kernel.cl",
                "kernel void k(global uint *p, global const uint *q) {\n"
                "  p[get_global_id(0)] += q[get_global_id(0)];\n}\n");
  const char *path =
      fixture_write(fixture, "case.json",
                    "{\"format\": 2, \"kernel\": \"k\", \"global_size\": [8], \"arguments\": ["
                    "{\"kind\": \"global\", \"type\": \"uint\", \"count\": 75000, \"file\": "
                    "\"p.bin\", \"offset\": 12},"
                    "{\"kind\": \"global\", \"same_as\": 0, \"offset\": 280004}]}");
  CommandResult result = WITH(fixture, "interior-pointer-rounded", "run", "--icd", POCL_ICD,
                              "--json", "-o", fixture_path(fixture, "out"), path);
  assert_exit(result, 1);
  const char *program = repro_compile(fixture, first_finding(fixture, result));
  assert_exit(repro_run(fixture, program, POCL_ICD, ""), 0);
  assert_exit(repro_run(fixture, program, POCL_ICD, "interior-pointer-rounded"), 1);
}

static void conform_checks_the_calls_that_must_fail(void **state) {
  Fixture *fixture = *state;
  CommandResult result = WITH(fixture, "status-set-again", "conform", "--icd", RUSTICL_ICD,
                              "--json", "-j", "1", "-o", fixture_path(fixture, "out"), "--only",
                              "api-user-event-set-twice", "--only", "api-*-past-end");
  assert_exit(result, 1);
  json_t *summary = command_json(result);
  const json_t *wrong =
      summary_find(summary, "conformance", "function", "api-user-event-set-twice");
  assert_contains(summary_text(wrong, "failures.0.example"),
                  "clSetUserEventStatus gave CL_SUCCESS where CL_INVALID_OPERATION is required");
  assert_string_equal(
      json_text(summary_find(summary, "conformance", "function", "api-read-past-end"), "result"),
      "pass");
  const char *program =
      repro_compile(fixture, arena_printf(&fixture->arena, "%s/out/findings/%s", fixture->folder,
                                          summary_text(wrong, "failures.0.finding")));
  assert_exit(repro_run(fixture, program, RUSTICL_ICD, ""), 0);
  assert_exit(repro_run(fixture, program, RUSTICL_ICD, "status-set-again"), 1);
  json_decref(summary);
}

static void a_call_that_is_valid_for_this_kernel_need_not_fail(void **state) {
  CommandResult result = RUN(*state, CLVERDICT, "run", "--icd", RUSTICL_ICD,
                             write_test(*state, "k", "# route: api-wrong-local-size"));
  assert_exit(result, 3);
  assert_contains(result.output, "requires groups of one work-item");
}

// Where two errors apply, a driver may give either; and nothing says when a function must be
// defined.
static void conform_does_not_blame_what_the_specification_leaves_open(void **state) {
  Fixture *fixture = *state;
  skip_without_program(fixture, "oclgrind");
  CommandResult result = RUN(fixture, CLVERDICT, "conform", "--icd", OCLGRIND_LIBRARY, "-j", "1",
                             "-o", fixture_path(fixture, "out"), "--only", "api-build-failure",
                             "--only", "api-link-failure");
  assert_exit(result, 0);
  assert_contains(result.output, "a function that nothing defines");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(devices_says_which_routes_a_target_can_take),
      FIXTURE_TEST(cases_take_a_route_only_if_it_is_named),
      FIXTURE_TEST(a_wrong_route_is_refused_with_the_choices),
      FIXTURE_TEST(one_bug_through_two_kernels_is_one_and_is_reduced),
      FIXTURE_TEST(triage_keeps_the_route_of_a_finding),

      FIXTURE_TEST(a_call_that_does_not_wait_shows_every_time),
      FIXTURE_TEST(a_missing_wait_is_put_down_to_no_route_of_memory),
      FIXTURE_TEST(an_early_finish_is_put_down_to_events_alone),
      FIXTURE_TEST(small_faults_show),
      FIXTURE_TEST(a_wrong_answer_of_each_query_shows),
      FIXTURE_TEST(a_late_callback_and_a_large_alignment_are_no_faults),
      FIXTURE_TEST(a_call_that_must_not_block_is_named),
      FIXTURE_TEST(a_pointer_into_a_large_buffer_reaches_the_driver_and_repro_c),
      FIXTURE_TEST(conform_checks_the_calls_that_must_fail),
      FIXTURE_TEST(a_call_that_is_valid_for_this_kernel_need_not_fail),
      FIXTURE_TEST(conform_does_not_blame_what_the_specification_leaves_open),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
