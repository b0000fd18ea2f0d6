// A provider with no end, such as that of `fuzz --generate`, leaves a store of a fixed size.
#include "harness/campaign/campaign.h"
#include "tests/support/summary.h"

#include "oracles/support/base/json.h"
#include <stdlib.h>

enum { CASES = 4, PROGRAMS_A_RUN = 3, SHARDS = 1000 };

typedef struct {
  atomic_bool interrupt;
  long long checked, goal;
  size_t latest_index, done_index, repeats;
} Stream;

static bool load(void *context, size_t index, Arena *arena, Provided *provided, Error *error) {
  (void)context;
  *provided = (Provided){.file = arena_printf(arena, "%zu.cl", index),
                         .details = arena_copy(arena, &index, sizeof index)};
  return source_from_text(provided->file,
                          "__attribute__((reqd_work_group_size(1, 1, 1)))\n"
                          "kernel void k(global uint *out, uint n) {\n"
                          "#ifdef PLANT\n  n++;\n#endif\n"
                          "  if (get_global_id(0) < 4096) out[get_global_id(0)] = n;\n}\n",
                          NULL, arena, &provided->source, error);
}

static void learn(void *context, const Provided *provided, const char *kernel, size_t target,
                  const Spending *spending) {
  (void)target;
  if (!kernel)
    return;
  assert_true(spending->has_finding);
  Stream *stream = context;
  size_t index = *(const size_t *)provided->details;
  stream->latest_index = index > stream->latest_index ? index : stream->latest_index;
  stream->repeats += index <= stream->done_index;
  stream->interrupt = ++stream->checked >= stream->goal;
}

// The last of many shards begins past the programs that are listed one by one.
static json_t *fuzz(Fixture *fixture, const Targets *targets, Stream *stream) {
  stream->interrupt = false;
  stream->goal = stream->checked + PROGRAMS_A_RUN;
  stream->done_index = stream->latest_index;
  CampaignOptions options = {.targets = targets,
                             .store =
                                 store_open(fixture_path(fixture, "out"), targets, &fixture->error),
                             .provider = {stream, SIZE_MAX, CASES, load, .learn = learn},
                             .shard = SHARDS - 1,
                             .shard_count = SHARDS,
                             .jobs = 1,
                             .interrupt = &stream->interrupt};
  assert_ok(fixture, options.store && campaign_run(&options, &fixture->error));
  json_t *summary = store_summary(options.store);
  store_close(options.store);
  return summary;
}

static void adds_up_late_programs_and_resumes_after_them(void **state) {
  Fixture *fixture = *state;
  setenv("POCL_EXTRA_BUILD_FLAGS", "-DPLANT", true);
  const char *icd = POCL_ICD;
  Targets targets;
  assert_ok(fixture, targets_discover(&(TargetOptions){.icds = {&icd, 1, 1}}, &fixture->arena,
                                      &targets, &fixture->error));
  Stream stream = {0};
  json_decref(fuzz(fixture, &targets, &stream));
  json_t *summary = fuzz(fixture, &targets, &stream);
  assert_int_equal(stream.repeats, 0);

  assert_int_equal(json_array_size(summary_at(summary, "kernels")), 1);
  assert_string_equal(summary_text(summary, "kernels.0.status"), "checked");
  assert_int_equal(summary_number(summary, "kernels.0.count"), stream.checked);
  assert_int_equal(summary_number(summary, "kernels.0.branches.total"), 2 * stream.checked);
  long long compared = summary_number(summary, "cases.compared");
  assert_in_range(compared, stream.checked, stream.checked * CASES);
  assert_int_equal(summary_number(summary, "targets.0.compared"), compared);
  assert_int_equal(summary_number(summary, "findings.0.hits"), compared);

  json_t *merged = command_json(RUN(fixture, CLVERDICT, "merge", "--json", "-o",
                                    fixture_path(fixture, "merged"), fixture_path(fixture, "out")));
  assert_true(json_equal(summary_at(merged, "kernels"), summary_at(summary, "kernels")));
  json_decref(merged);
  json_decref(summary);
}

// No search is saved for them, so it has to find its place again.
static void generated_programs_go_on_with_new_cases(void **state) {
  Fixture *fixture = *state;
#define GENERATE(out, cases)                                                                       \
  RUN(fixture, CLVERDICT, "fuzz", "--generate", "--programs", "1", "--kernel", "k0", "--icd",      \
      RUSTICL_ICD, "--json", "-o", fixture_path(fixture, out), "--cases", cases)
  GENERATE("extended", "5");
  assert_string_equal(summary_totals(fixture, GENERATE("extended", "40")),
                      summary_totals(fixture, GENERATE("whole", "40")));
}

static size_t count_kernels(const json_t *summary, const char *file) {
  size_t count = 0;
  JSON_EACH(kernel, summary, "kernels") {
    count += !strncmp(json_text(kernel, "file"), file, strlen(file));
  }
  return count;
}

// Its first program is of a campaign that was not steered, as those of the first release were not.
static void a_steered_campaign_keeps_what_it_had_and_takes_no_seed_twice(void **state) {
  Fixture *fixture = *state;
#define STEERED(...)                                                                               \
  command_json(RUN(fixture, CLVERDICT, "fuzz", "--generate", "--kernel", "k0", "--route", "plain", \
                   "--icd", RUSTICL_ICD, "--json", "-o", fixture_path(fixture, "out"),             \
                   __VA_ARGS__))
  json_t *summary = STEERED("--programs", "1");
  long long compared = summary_number(summary, "kernels.0.compared"), checked = 0;
  for (unsigned runs = 0, tries = 0; runs < 2 && tries < 20; tries++) {
    json_decref(summary);
    summary = STEERED("--time", "2");
    long long now = (long long)count_kernels(summary, "gen-") - 1;
    runs += now > checked;
    checked = now;
  }
  assert_in_range(checked, 2, 249);
  assert_int_equal(
      json_count(summary_find(summary, "kernels", "file", "gen-1000000000.cl"), "compared"),
      compared);
  JSON_EACH(kernel, summary, "kernels") {
    const char *file = json_text(kernel, "file");
    assert_null(strstr(file, "and later"));
    assert_string_not_equal(json_text(kernel, "status"), "not-reached");
    assert_int_equal(
        count_kernels(summary, arena_string(&fixture->arena, file, strlen("gen-1000000000-"))), 1);
  }
  json_decref(summary);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(adds_up_late_programs_and_resumes_after_them),
      FIXTURE_TEST(generated_programs_go_on_with_new_cases),
      FIXTURE_TEST(a_steered_campaign_keeps_what_it_had_and_takes_no_seed_twice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
