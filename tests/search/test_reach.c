// What the search gets to: conditions that chance does not meet, contracts that nothing states, and
// the inputs that break drivers. Each is tried with several seeds.
#include "tests/search/searched.h"

enum { SEEDS = 3 };

// The constants are computed, so that the source's own do not give them away.
static void comparisons_are_solved(void **state) {
  static const char *const conditions[] = {
      "word == ~0x1badf00du",
      "wide == ~0x0123456789abcdefUL",
      "word * 2654435761u + 12345 == 0x5eed1234 - 7",
      "wide * 24 - 1000 == 0x7777000011110000UL * 2",
      "(word ^ 0x55aa55aa) + 0 == ~0x1234567u",
      "word >> 12 == 0xabcde - 2",
      "words[id] == ~0x600dcafeu",
      "words[id + 1] == words[id] * 1237 + ~99991u",
      "words[2] - words[5] == 1000003 * 7",
      "real > 1000 * 1234.5f && real < 1000 * 1234.6f",
      ("words[0] == ~71u && words[1] == ~73u && words[2] == ~70u && words[3] == ~56u && "
       "words[4] == ~57u"),
      "word == 41 * 1013 && wide == 1009 * 1019 && words[0] == 1021 * 1031",
  };
  for (size_t i = 0; i < COUNT_OF(conditions); i++) {
    SearchedKernel *searched = searched_open(
        state,
        arena_printf(&((Fixture *)*state)->arena,
                     "kernel void k(global int *out, global int *hit, global const uint *words,\n"
                     "              uint word, ulong wide, float real) {\n"
                     "  size_t id = get_global_id(0);\n"
                     "  out[id] = 1;\n"
                     "  if (%s) hit[id] = 1;\n"
                     "}\n",
                     conditions[i]));
    for (searched->options.seed = 1; searched->options.seed <= SEEDS; searched->options.seed++) {
      searched_restart(searched);
      while (!COUNT_CASES(searched, expectation->output_count == 3 &&
                                        expectation->outputs[1].written &&
                                        expectation->changed > ndrange_work_items(range))) {
        if (searched->cases.count > 3000)
          fail_with("never reached: %s", conditions[i]);
        searched_take(searched, 100);
      }
    }
    searched_close(searched);
  }
}

static void contracts_are_found_with_many_work_items(void **state) {
  static const char *const kernels[] = {
      // Strides and sizes that must agree with the range.
      "kernel void k(global float *out, global const float *in, int width, int pitch, int first) "
      "{\n"
      "  int x = get_global_id(0), y = get_global_id(1);\n"
      "  if (x < width) out[y * pitch + x] = in[first + x * width + y]; }",
      // Indices that must be sorted, bounded and distinct.
      "kernel void k(global int *out, global const int *starts, global const int *from,\n"
      "              global const int *to, global const short *in) {\n"
      "  int id = get_global_id(0), sum = 0;\n"
      "  for (int i = starts[id]; i != starts[id + 1]; i++) sum += in[from[i]];\n"
      "  out[to[id]] = sum; }",
      // A launch on the interior.
      "kernel void k(global int *out, global const short *in) {\n"
      "  int id = get_global_id(0);\n"
      "  out[id] = in[id - 2] + in[id + 2]; }",
      // One group size.
      "kernel void k(global int *out, global const int *in) {\n"
      "  local int all[96];\n"
      "  all[get_local_id(0)] = in[get_global_id(0)];\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  out[get_global_id(0)] = all[95 - get_local_id(0)]; }",
      // No work-item may leave before the barrier.
      "kernel void k(global int *out, local int *shared, int n) {\n"
      "  if (get_global_id(0) >= n) return;\n"
      "  shared[3 * get_local_id(0)] = n;\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  out[get_global_id(0)] = shared[0]; }",
      // Coordinates within the images, and a sampler that suits them.
      "kernel void k(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {\n"
      "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
      "  write_imageui(out, 2 * at, read_imageui(in, sampler, at + 5) & 127); }",
      // A struct that holds a size.
      "typedef struct { char flag; int stride; float4 bias; } Layout;\n"
      "kernel void k(global float4 *out, constant Layout *layout, Layout more) {\n"
      "  out[get_global_id(0) * layout->stride + more.stride] = layout->bias + more.flag; }",
  };
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    SearchedKernel *searched = searched_open(state, kernels[i]);
    for (searched->options.seed = 1; searched->options.seed <= SEEDS; searched->options.seed++) {
      searched_restart(searched);
      searched_take(searched, 60);
      size_t useful =
          COUNT_CASES(searched, expectation->changed > 1 && ndrange_work_items(range) > 1);
      if (useful < 30)
        fail_with("only %zu of 60 cases are useful for\n%s", useful, kernels[i]);
    }
    searched_close(searched);
  }
}

static void the_first_cases_have_every_kind_of_shape(void **state) {
  SearchedKernel *searched = searched_open(
      state, "kernel void k(global uint *count, global int *out) { atomic_inc(count); }");
  for (searched->options.seed = 1; searched->options.seed <= SEEDS; searched->options.seed++) {
    searched_restart(searched);
    searched_take(searched, 30);
    for (unsigned dimensions = 1; dimensions <= 3; dimensions++)
      assert_true(COUNT_CASES(searched, range->dimensions == dimensions));
    assert_true(COUNT_CASES(searched, range->offset[0]));
    assert_true(COUNT_CASES(searched, !range->local[0]));
    assert_true(COUNT_CASES(searched, range->local[0] > 1 && range->local[0] % 2));
    assert_true(COUNT_CASES(searched, range->local[0] == profile_reference()->max_group_size));
    assert_int_equal(COUNT_CASES(searched, ndrange_work_items(range) == 1), 0);
  }
  searched_close(searched);
}

static void one_work_item_is_found_where_nothing_else_is_defined(void **state) {
  SearchedKernel *searched =
      searched_open(state, "kernel void k(global int *sum, int n) { *sum += n; }");
  searched_take(searched, 30);
  assert_int_equal(COUNT_CASES(searched, ndrange_work_items(range) == 1), 30);
  searched_close(searched);
}

static void sharp_cases_are_preferred(void **state) {
  SearchedKernel *searched =
      searched_open(state, "kernel void k(global float *out, global const float *in) {\n"
                           "  float x = in[get_global_id(0)];\n"
                           "  out[get_global_id(0)] = x > 0.25f ? native_sin(x) : x;\n"
                           "}\n");
  searched_take(searched, 1000);
  size_t exact = 0;
  size_t unchecked = 0;
  for (size_t i = 0; i < searched->cases.count; i++) {
    exact += searched->cases.items[i].expectation->elements[SHARPNESS_EXACT];
    unchecked += searched->cases.items[i].expectation->elements[SHARPNESS_UNCHECKED];
  }
  assert_true(unchecked > 0 && exact > 5 * unchecked);
  searched_close(searched);
}

static bool has_scalar(const Case *input, size_t argument, uint64_t bits) {
  for (size_t i = 0; i < case_scalar_count(input, argument); i++)
    if (case_scalar(input, argument, i) == bits)
      return true;
  return false;
}

static void what_breaks_drivers_is_tried(void **state) {
  SearchedKernel *searched =
      searched_open(state, "kernel void k(global float *out, global const float *in, "
                           "global float *restrict own, int n) {\n"
                           "  float sum = in[get_global_id(0)];\n"
                           "  for (int i = 0; i < n; i++) sum += own[i % 4];\n"
                           "  out[get_global_id(0)] = sum;\n"
                           "}\n");
  searched_take(searched, 2000);
  assert_true(COUNT_CASES(searched, has_scalar(input, 1, 0x80000000)));
  assert_true(COUNT_CASES(searched, has_scalar(input, 1, 0x7f800000)));
  assert_true(COUNT_CASES(searched, has_scalar(input, 1, 1)));
  assert_true(COUNT_CASES(
      searched, case_scalar(input, 2, 0) > 0x4b000000 && case_scalar(input, 2, 0) < 0x4c000000 &&
                    case_scalar(input, 2, 2) == (case_scalar(input, 2, 0) | 0x80000000)));
  assert_true(COUNT_CASES(searched, (int32_t)case_scalar(input, 3, 0) > 2000));
  assert_true(COUNT_CASES(searched, input->arguments[1].is_alias));
  assert_int_equal(COUNT_CASES(searched, input->arguments[2].is_alias), 0);
  searched_close(searched);
}

// A driver may define macros that the oracle does not know of.
static void constants_of_dropped_code_are_tried(void **state) {
  SearchedKernel *searched =
      searched_open(state, "kernel void k(global uint *out, global const uint *in, ulong key) {\n"
                           "  out[get_global_id(0)] = in[get_global_id(0)];\n"
                           "#ifdef VENDOR\n"
                           "  if (key == 0xfeedfacecafebeef || in[3] == in[1] + 70001) out[0]++;\n"
                           "#endif\n"
                           "}\n");
  for (searched->options.seed = 1; searched->options.seed <= SEEDS; searched->options.seed++) {
    searched_restart(searched);
    searched_take(searched, 5000);
    assert_true(COUNT_CASES(searched, case_scalar(input, 2, 0) == 0xfeedfacecafebeef));
    assert_true(
        COUNT_CASES(searched, case_scalar(input, 1, 3) == case_scalar(input, 1, 1) + 70001));
  }
  searched_close(searched);
}

static void an_unused_local_argument_is_emptied_only_in_opencl_c_3_1(void **state) {
  SearchedKernel *searched = searched_open(
      state, "kernel void k(global uint *p, local uint *spare) { p[get_global_id(0)]++; }");
  Kernel kernel = *searched->options.kernel;
  Profile profile = *profile_reference();
  profile.c_versions |= C_VERSION_BIT(310);
  searched->options.kernel = &kernel;
  searched->options.profiles = &(const Profile *){&profile};
  for (int is_310 = 0; is_310 <= 1; is_310++) {
    kernel.signature.allows_empty_locals = is_310;
    searched_restart(searched);
    searched_take(searched, 200);
    assert_in_range(COUNT_CASES(searched, !input->arguments[1].size), is_310, is_310 * 100);
  }
  searched_close(searched);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(comparisons_are_solved),
      FIXTURE_TEST(contracts_are_found_with_many_work_items),
      FIXTURE_TEST(the_first_cases_have_every_kind_of_shape),
      FIXTURE_TEST(one_work_item_is_found_where_nothing_else_is_defined),
      FIXTURE_TEST(sharp_cases_are_preferred),
      FIXTURE_TEST(what_breaks_drivers_is_tried),
      FIXTURE_TEST(constants_of_dropped_code_are_tried),
      FIXTURE_TEST(an_unused_local_argument_is_emptied_only_in_opencl_c_3_1),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
