// The promises of search.h: what a stream of cases follows from, and what holds for each case.
#include "tests/search/searched.h"

#include <stdlib.h>

static const char gather[] =
    "kernel void gather(global float *out, global const float *in, global const int *at,\n"
    "                   local float *tile, int n, float scale) {\n"
    "  int id = get_global_id(0);\n"
    "  tile[get_local_id(0)] = id < n ? in[at[id]] : 0;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  if (id < n && at[id] != 77) out[id] = tile[0] / scale;\n"
    "}\n";

enum { COUNT = 600 };

static uint64_t digest(const SearchedKernel *searched) {
  uint64_t hash = 0;
  for (size_t i = 0; i < searched->cases.count; i++) {
    const SearchCase *found = &searched->cases.items[i];
    assert_int_equal(found->number, i);
    hash = hash * 31 + case_hash(found->input) + found->undefined + found->is_novel;
  }
  return hash;
}

static uint64_t digest_anew(SearchedKernel *searched) {
  searched_restart(searched);
  searched_take(searched, COUNT);
  assert_int_equal(searched->cases.count, COUNT);
  return digest(searched);
}

static void cases_follow_from_the_seed_and_the_stream(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  uint64_t first = digest_anew(searched);
  assert_int_equal(digest_anew(searched), first);
  searched->options.stream = 1;
  assert_int_not_equal(digest_anew(searched), first);
  searched->options.stream = 0;
  searched->options.seed = 2;
  assert_int_not_equal(digest_anew(searched), first);
  searched_close(searched);
}

static bool stop_every_third_time(void *context) {
  return ++*(unsigned *)context % 3 == 0;
}

static void stopping_saving_and_restoring_change_nothing(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  Fixture *fixture = searched->fixture;
  uint64_t undisturbed = digest_anew(searched);
  SearchStatistics expected = search_statistics(searched->search);
  unsigned asked = 0;
  searched->options.context = &asked;
  searched->options.should_stop = stop_every_third_time;
  searched_restart(searched);
  for (size_t step = 1; searched->cases.count < COUNT; step++) {
    size_t left = COUNT - searched->cases.count;
    searched_take(searched, step < left ? step : left);
    size_t size = 0;
    const void *saved = search_save(searched->search, &fixture->arena, &size);
    size_t count = searched->cases.count;
    searched_restart(searched);
    searched->cases.count = count;
    assert_ok(fixture, search_restore(searched->search, saved, size, &fixture->error));
  }
  assert_int_equal(digest(searched), undisturbed);
  SearchStatistics actual = search_statistics(searched->search);
  assert_int_equal(actual.undefined, expected.undefined);
  assert_int_equal(actual.shapes, expected.shapes);
  assert_int_equal(actual.branches_covered, expected.branches_covered);
  searched_close(searched);
}

static void a_damaged_or_foreign_state_is_refused(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  SearchedKernel *other = searched_open(state, "kernel void k(global int *out) { *out = 1; }");
  Fixture *fixture = searched->fixture;
  searched_take(searched, 20);
  size_t size = 0;
  uint8_t *saved = (uint8_t *)search_save(searched->search, &fixture->arena, &size);
  searched_restart(other);
  assert_false(search_restore(other->search, saved, size, &fixture->error));
  assert_contains(fixture->error.message, "another kernel");
  searched_restart(searched);
  assert_false(search_restore(searched->search, saved, 5, &fixture->error));
  assert_false(search_restore(searched->search, saved, size - 1, &fixture->error));
  saved[size / 2] ^= 1;
  assert_false(search_restore(searched->search, saved, size, &fixture->error));
  assert_contains(fixture->error.message, "damaged");
  assert_int_equal(search_statistics(searched->search).defined, 0);
  searched_close(other);
  searched_close(searched);
}

// The search cuts buffers short after the oracle has run.
static void each_expectation_is_that_of_its_case(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  searched_take(searched, COUNT);
  Oracle *oracle = oracle_create(searched->options.kernel);
  for (size_t i = 0; i < searched->cases.count; i++) {
    const SearchCase *found = &searched->cases.items[i];
    Trace trace;
    const Expectation *fresh =
        oracle_run(oracle, found->input, &(OracleOptions){0}, &searched->fixture->arena, &trace);
    assert_int_equal(fresh->outcome, OUTCOME_DEFINED);
    assert_int_equal(fresh->output_count, found->expectation->output_count);
    if (trace.extents[0].written)
      assert_int_equal(trace.extents[0].end, found->input->arguments[0].size);
    for (size_t j = 0; j < fresh->output_count; j++) {
      assert_int_equal(found->expectation->outputs[j].size, fresh->outputs[j].size);
      Scalar scalar = SCALAR_UCHAR;
      for (size_t at = 0; at < fresh->outputs[j].size; at += scalar_size(scalar)) {
        Value expected = output_value(&fresh->outputs[j], at, &scalar);
        Value actual = output_value(&found->expectation->outputs[j], at, &scalar);
        assert_true(actual.state == expected.state && actual.low == expected.low &&
                    actual.high == expected.high);
      }
    }
  }
  oracle_free(oracle);
  searched_close(searched);
}

static void a_buffer_is_not_cut_short_of_a_pointer_that_is_compared(void **state) {
  SearchedKernel *searched = searched_open(state, "kernel void k(global int *out) {\n"
                                                  "  global int *own = out + get_global_id(0);\n"
                                                  "  if (own < own + 4) *own = 1;\n"
                                                  "}\n");
  searched_take(searched, 50);
  Oracle *oracle = oracle_create(searched->options.kernel);
  assert_int_equal(COUNT_CASES(searched, !oracle_run(oracle, input, &(OracleOptions){0},
                                                     &searched->fixture->arena, NULL)
                                              ->outcome),
                   50);
  oracle_free(oracle);
  searched_close(searched);
}

static void only_structs_of_one_type_share_a_buffer(void **state) {
  SearchedKernel *searched =
      searched_open(state, "typedef struct { int a, b; } One;\n"
                           "typedef struct { int c, d; } Other;\n"
                           "kernel void k(global One *x, global const One *y, global Other *z) {\n"
                           "  size_t id = get_global_id(0);\n"
                           "  x[id].a = y[id].b ^ z[id].c;\n"
                           "}\n");
  searched_take(searched, COUNT);
  assert_true(COUNT_CASES(searched, input->arguments[1].is_alias));
  assert_int_equal(COUNT_CASES(searched, input->arguments[2].is_alias), 0);
  searched_close(searched);
}

static void batches_have_one_local_size_and_grow_long(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  searched_restart(searched);
  size_t longest = 0;
  for (size_t total = 0; total < 1000;) {
    SearchBatch batch;
    assert_int_equal(search_next(searched->search, 1000, &searched->fixture->arena, &batch),
                     SEARCH_MORE);
    for (size_t i = 0; i < batch.count; i++)
      assert_memory_equal(batch.cases[i].input->range.local, batch.cases[0].input->range.local,
                          sizeof(size_t[3]));
    longest = batch.count > longest ? batch.count : longest;
    total += batch.count;
  }
  assert_true(longest >= 100);
  searched_close(searched);
}

static int compare_hashes(const void *left, const void *right) {
  return memcmp(left, right, sizeof(uint64_t));
}

static void cases_hardly_repeat_even_without_inputs(void **state) {
  SearchedKernel *searched = searched_open(state, "kernel void k(global int *out) { *out = 1; }");
  searched_take(searched, COUNT);
  assert_int_equal(searched->cases.count, COUNT);
  uint64_t hashes[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    hashes[i] = case_hash(searched->cases.items[i].input);
  qsort(hashes, COUNT, sizeof *hashes, compare_hashes);
  size_t repeats = 0; // The search remembers only recent cases.
  for (size_t i = 1; i < COUNT; i++)
    repeats += hashes[i - 1] == hashes[i];
  assert_true(repeats <= COUNT / 100);
  searched_close(searched);
}

static void a_kernel_that_is_never_defined_ends_with_its_reason(void **state) {
  SearchedKernel *searched = searched_open(state, "kernel void k(global int *out, int n) {\n"
                                                  "  int four[4] = {0};\n"
                                                  "  *out = four[n | 4];\n"
                                                  "}\n");
  searched_take(searched, 1);
  assert_int_equal(searched->status, SEARCH_EXHAUSTED);
  assert_int_equal(searched->cases.count, 0);
  Outcome outcome = OUTCOME_DEFINED;
  assert_contains(search_failure(searched->search, &outcome), "test.cl:3: ");
  assert_int_equal(outcome, OUTCOME_UNDEFINED);
  searched_close(searched);
}

static void every_case_keeps_to_the_pins(void **state) {
  SearchedKernel *searched = searched_open(state, gather);
  const char *pins[] = {"n=10..12", "scale=0.5", "at=3,1", "in[7]", "global=24", "local=6"};
  for (size_t i = 0; i < COUNT_OF(pins); i++)
    searched_pin(searched, pins[i]);
  searched_take(searched, 200);
  assert_int_equal(
      COUNT_CASES(searched, range->global[0] == 24 && range->local[0] == 6 &&
                                range->dimensions == 1 && case_scalar_count(input, 1) == 7 &&
                                case_scalar(input, 2, 0) == 3 && case_scalar(input, 2, 1) == 1 &&
                                case_scalar(input, 4, 0) - 10 <= 2 &&
                                case_scalar(input, 5, 0) == 0x3f000000),
      200);
  assert_true(COUNT_CASES(searched, case_scalar(input, 4, 0) == 11));
  searched_close(searched);
}

static void a_bad_pin_is_refused_with_its_cause(void **state) {
  static const char *const bad[][2] = {
      {"n", "expected NAME=VALUE"},      {"n=x", "not a number"},
      {"n=9..1", "LOW..HIGH"},           {"in[0]", "a count from 1"},
      {"local=0", "one to three"},       {"n=0.5", "does not suit the type int"},
      {"n[4]", "is not a buffer"},       {"tile=1", "no contents"},
      {"n=4294967296", "does not suit"}, {"local=100000", "no device"},
      {"in[5000000]", "at most 16 MiB"}};
  SearchedKernel *searched = searched_open(state, gather);
  Fixture *fixture = searched->fixture;
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    Pin pin;
    searched->options.pins = &pin;
    searched->options.pin_count = 1;
    assert_false(pin_parse(bad[i][0], &fixture->arena, &pin, &fixture->error) &&
                 search_create(&searched->options, &fixture->error));
    assert_contains(fixture->error.message, bad[i][1]);
  }
  searched_close(searched);
}

static void a_seed_comes_first_and_leads_where_chance_does_not(void **state) {
  SearchedKernel *searched =
      searched_open(state, "kernel void k(global uint *out, uint key, uint value) {\n"
                           "  uint hash = key;\n"
                           "  for (int i = 0; i < 3; i++) hash = rotate(hash * hash, 13u) + key;\n"
                           "  if (hash == 0xc4ec4bb9) *out = value;\n"
                           "}\n");
  uint32_t words[] = {0, 0x13572468, 5};
  Argument arguments[3];
  for (size_t i = 0; i < COUNT_OF(arguments); i++)
    arguments[i] = (Argument){.kind = i ? ARGUMENT_VALUE : ARGUMENT_GLOBAL,
                              .scalar = SCALAR_UINT,
                              .bytes = (uint8_t *)&words[i],
                              .size = sizeof *words};
  Case seed = {"k", {1, {1, 1, 1}, {1, 1, 1}, {0}}, arguments, 3};
  Case misfit = {"k", seed.range, arguments, 2};
  searched->options.seeds = (const Case *[]){&misfit, &seed};
  searched->options.seed_count = 2;
  searched_take(searched, 300);
  assert_int_equal(case_hash(searched->cases.items[0].input), case_hash(&seed));
  size_t descendants = COUNT_CASES(searched, expectation->changed && case_scalar(input, 2, 0) != 5);
  assert_true(descendants >= 10);
  searched_close(searched);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(cases_follow_from_the_seed_and_the_stream),
      FIXTURE_TEST(stopping_saving_and_restoring_change_nothing),
      FIXTURE_TEST(a_damaged_or_foreign_state_is_refused),
      FIXTURE_TEST(each_expectation_is_that_of_its_case),
      FIXTURE_TEST(a_buffer_is_not_cut_short_of_a_pointer_that_is_compared),
      FIXTURE_TEST(only_structs_of_one_type_share_a_buffer),
      FIXTURE_TEST(batches_have_one_local_size_and_grow_long),
      FIXTURE_TEST(cases_hardly_repeat_even_without_inputs),
      FIXTURE_TEST(a_kernel_that_is_never_defined_ends_with_its_reason),
      FIXTURE_TEST(every_case_keeps_to_the_pins),
      FIXTURE_TEST(a_bad_pin_is_refused_with_its_cause),
      FIXTURE_TEST(a_seed_comes_first_and_leads_where_chance_does_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
