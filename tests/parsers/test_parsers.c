// Our parsers on what fuzzing starts from, on what it has found, and on text that is slow to read
// unless reading is linear.
#include "fuzz/afl/job.h"
#include "oracles/support/base/file.h"
#include "tests/parsers/parsers.h"
#include "tests/support/fixture.h"

#define SAMPLES SOURCE_FOLDER "/tests/parsers/samples"

static void feed_folder(Fixture *fixture, const char *folder, bool are_accepted) {
  Strings names;
  assert_ok(fixture, folder_list(folder, &fixture->arena, &names, &fixture->error));
  assert_true(names.count);
  for (size_t i = 0; i < names.count; i++) {
    size_t size = 0;
    const char *bytes = file_read(path_join(&fixture->arena, folder, names.items[i]), SIZE_MAX,
                                  &fixture->arena, &size, &fixture->error);
    assert_ok(fixture, bytes);
    if (parsers_feed(fixture->folder, bytes, size) != are_accepted)
      fail_with("%s is %s", names.items[i], are_accepted ? "refused" : "accepted");
  }
}

static void the_samples_are_accepted(void **state) {
  feed_folder(*state, SAMPLES, true);
}

static void what_once_did_harm_is_refused(void **state) {
  feed_folder(*state, SOURCE_FOLDER "/tests/parsers/refused", false);
}

// The sanitizers, and the assertions in parsers.c, are this test's other half.
static void damaged_samples_are_read_or_explained(void **state) {
  static const char *const pieces[] = {"\n", " ", "\\", "#",  "[", "]", "<",  ">",    ":",     "\"",
                                       "0",  "-", "9",  "*/", ",", "=", "{}", "null", "repeat"};
  enum { ROUNDS = 300 };
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  Strings names;
  assert_ok(fixture, folder_list(SAMPLES, arena, &names, &fixture->error));
  Random random = {7};
  for (size_t i = 0; i < names.count; i++) {
    const char *sample = fixture_read(fixture, path_join(arena, SAMPLES, names.items[i]));
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      size_t at = random_below(&random, strlen(sample)), cut = random_below(&random, 6);
      const char *text =
          arena_printf(arena, "%.*s%s%s", (int)at, sample, RANDOM_ITEM(&random, pieces),
                       sample + at + strnlen(sample + at, cut));
      accepted += parsers_feed(fixture->folder, text, strlen(text));
    }
    assert_true(accepted);
  }
}

// Quadratic reading would take hours, or all the memory that there is.
static void long_runs_are_read_once(void **state) {
  static const struct {
    const char *start, *piece;
    size_t count;
    bool is_accepted;
  } runs[] = {{"text\n#define TABLE ", "1,", 200000, true},
              {"text\n", "/* ", 1000000, true},
              {"options\n", "-w ", 300000, true},
              {"piglit\n[config]\n", "require_device_extensions: cl_khr_fp64\n", 100000, false},
              {"piglit\n[config]\n", "[test]\narg_in: 4000 int 0\n", 100000, false}};
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(runs); i++) {
    char *text = arena_alloc(&fixture->arena,
                             strlen(runs[i].start) + runs[i].count * strlen(runs[i].piece) + 1);
    char *end = stpcpy(text, runs[i].start);
    for (size_t n = 0; n < runs[i].count; n++)
      end = stpcpy(end, runs[i].piece);
    assert_int_equal(parsers_feed(fixture->folder, text, (size_t)(end - text)),
                     runs[i].is_accepted);
  }
}

static void a_job_for_afl_with_any_byte_changed_is_refused(void **state) {
  Fixture *fixture = *state;
  AflKernel kernel = {0, source_of("k.cl", "kernel void k() {}"), "k", "", *profile_reference()};
  AflJob job = {.kernels = {&kernel, 1, 1}}, read;
  const char *path = fixture_path(fixture, "job");
  assert_ok(fixture, afl_job_write(path, &job, &fixture->error));
  assert_ok(fixture, afl_job_read(path, &fixture->arena, &read, &fixture->error));
  assert_string_equal(read.kernels.items[0].source.text, kernel.source.text);
  size_t size = 0;
  char *bytes = file_read(path, SIZE_MAX, &fixture->arena, &size, &fixture->error);
  for (size_t i = 0; i < size; i += size / 20) {
    bytes[i] ^= 1;
    assert_ok(fixture, file_write(path, bytes, size, &fixture->error));
    assert_false(afl_job_read(path, &fixture->arena, &read, &fixture->error));
    bytes[i] ^= 1;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_samples_are_accepted),
      FIXTURE_TEST(what_once_did_harm_is_refused),
      FIXTURE_TEST(damaged_samples_are_read_or_explained),
      FIXTURE_TEST(long_runs_are_read_once),
      FIXTURE_TEST(a_job_for_afl_with_any_byte_changed_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
