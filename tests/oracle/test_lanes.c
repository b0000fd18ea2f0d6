// The loops over lanes against the rules for one work-item: a launch of many must give, on every
// SIMD path, just what launches of each alone give. Inputs are seeded, and rich in edge values.
#include "oracles/machine/oracle.h"
#include "oracles/support/base/random.h"
#include "tests/support/fixture.h"

#include <math.h>

enum { WORK_ITEMS = 75, INPUTS = 16, OUTPUTS = 40 };

// By `how`, an operand is exact, a range, a product that crosses a branch, or unknown.
static const char floats[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "T make(global const T *in, int how) {\n"
    "  T made = in[0];\n"
    "  if (how == 1) made = in[0] * in[1] + in[2];\n"
    "  if (how == 2) made = in[0] * in[1];\n"
    "  if (how == 3) made = (T)((float)in[0] / (float)in[1]) - in[2];\n"
    "  if (how == 4 && in[1] > 100) made = native_sin((float)in[0]);\n"
    "  return made;\n"
    "}\n"
    "kernel void k(global const T *in, global T *out, uint seed) {\n"
    "  in += get_global_id(0) * 16, out += get_global_id(0) * 40;\n"
    "  uint how = seed % 4 ? (seed + get_global_id(0)) * 2654435761u >> 8 : 0;\n"
    "  if (how % 11 == 1) return;\n"
    "  T a = make(in, how % 7), b = make(in + 3, how / 7 % 7);\n"
    "  T c = make(in + 6, how / 49 % 7), d = make(in + 9, how / 343 % 7);\n"
    "  *out++ = a + b, *out++ = a - b, *out++ = a * b, *out++ = a / b, *out++ = -a;\n"
    "  *out++ = fma(a, b, c), *out++ = a * b + c, *out++ = c - a * b, *out++ = a * b - c * d;\n"
    "  *out++ = a < b, *out++ = a >= b, *out++ = a == b, *out++ = a != b;\n"
    "  *out++ = (int)a, *out++ = (uint)a, *out++ = (uchar)a, *out++ = (short)a;\n"
    "  *out++ = (float)a, *out++ = (double)a, *out++ = ((T2)(a, b) < c ? (T2)c : (T2)d).x;\n"
    "  *out++ = fabs(a), *out++ = fmax(a, b), *out++ = floor(a);\n"
    "  *out++ = fabs(a * b) + c, *out++ = b;\n"
    "  *out++ = (half)a, *out++ = convert_uchar2_sat_rte((T2)(a, b)).y;\n"
    "  *out++ = convert_short_sat(a), *out++ = convert_char_rte(a), *out++ = "
    "convert_int_sat_rte(a);\n"
    "  *out++ = convert_uint_rtz(a), *out++ = convert_char2_sat((T2)(a, b)).x;\n"
    "  ushort stored;\n"
    "  vstore_half((float)a, 0, (half *)&stored), *out++ = vload_half(0, (half *)&stored);\n"
    "  T held[2] = {a, b};\n"
    "  *out++ = held[how & 1] + c, *out++ = as_T((BITS)(as_BITS(a) ^ 1));\n"
    "}\n";

// Vectors have the operators of narrow types without promotion.
static const char integers[] =
    "kernel void k(global const T *in, global T *out, uint seed) {\n"
    "  in += get_global_id(0) * 16, out += get_global_id(0) * 40;\n"
    "  if (seed % 2 && in[3] & 2) return;\n"
    "  T2 a = in[0], b = in[1], c = seed % 3 ? (T2)in[2] : a / b;\n"
    "  *out++ = (a + c).x, *out++ = (a - b).x, *out++ = (a * b).x, *out++ = (a / b).x;\n"
    "  *out++ = (a % b).x, *out++ = (a & c).x, *out++ = (a | c).x, *out++ = (a ^ b).x;\n"
    "  *out++ = (a << b).x, *out++ = (a >> b).x, *out++ = (a < c).x, *out++ = (a >= b).x;\n"
    "  *out++ = (a == b).x, *out++ = (c ? a : b).x, *out++ = min(a, b).x, *out++ = (char)c.x;\n"
    "  *out++ = (ulong)a.x >> 24, *out++ = as_uint((float)a.x) >> 3, *out++ = in[4 + (a.x & 7)];\n"
    "  *out++ = abs(a).x, *out++ = clamp(a, b, c).x, *out++ = rotate(a, b).x;\n"
    "  *out++ = convert_uchar_sat(a.x), *out++ = convert_short_sat(c.x), *out++ = "
    "convert_uint_sat(a.x);\n"
    "  *out++ = mul24((int)a.x, (int)b.x), *out++ = mad24((uint)a.x, (uint)b.x, (uint)c.x);\n"
    "}\n";

static const char overflows[] = "kernel void k(global const T *in, global T *out, uint seed) {\n"
                                "  in += get_global_id(0) * 16, out += get_global_id(0) * 40;\n"
                                "  T a = 1, b = 1;\n"
                                "  if (get_global_id(0) == seed % 75) a = in[0], b = in[1];\n"
                                "  *out = seed % 3 == 0 ? a + b : seed % 3 == 1 ? a - b : a * b;\n"
                                "}\n";

static uint64_t random_float(Random *random, Scalar scalar, bool ordinary) {
  static const double edges[] = {0,        1,        0.5,     3,         INFINITY, NAN,
                                 0x1p-126, 0x1p-149, 0x1p127, 0x1p-1022, 0x1p1023, 0x1p31,
                                 255.999,  0x1p-60,  0x1p-14, 65504,     127.5};
  double sign = random_chance(random, 40) ? -1 : 1, fraction = 1 + random_fraction(random);
  uint64_t kind = ordinary ? 0 : random_below(random, 8);
  if (kind < 4)
    return scalar_round(scalar, sign * ldexp(fraction, (int)random_below(random, 12) - 3));
  if (kind == 4)
    return random_bits(random) & scalar_mask(scalar);
  double edge = edges[random_below(random, kind == 5 ? 3 : COUNT_OF(edges))];
  return scalar_round(scalar, sign * edge * (kind == 6 ? fraction : 1));
}

static uint64_t random_integer(Random *random, Scalar scalar) {
  uint64_t power = (uint64_t)1 << random_below(random, 8ULL * scalar_size(scalar));
  uint64_t bits =
      random_chance(random, 50) ? power - random_below(random, 2) : random_below(random, power);
  return (random_chance(random, 40) ? -bits : bits) & scalar_mask(scalar);
}

static Case random_case(Arena *arena, Scalar scalar, uint32_t seed) {
  size_t size = scalar_size(scalar);
  Argument *arguments = ARENA_ARRAY(arena, Argument, 3);
  for (size_t i = 0; i < 2; i++) {
    arguments[i] =
        (Argument){.kind = ARGUMENT_GLOBAL, .size = size * WORK_ITEMS * (i ? OUTPUTS : INPUTS)};
    arguments[i].bytes = arena_alloc(arena, arguments[i].size);
  }
  arguments[2] = (Argument){.bytes = arena_copy(arena, &seed, sizeof seed), .size = sizeof seed};
  Random random = {seed};
  for (size_t offset = 0; offset < arguments[0].size; offset += size)
    scalar_store(scalar, arguments[0].bytes + offset,
                 scalar_is_float(scalar) ? random_float(&random, scalar, seed % 5 == 0)
                                         : random_integer(&random, scalar));
  return (Case){"k", {1, {WORK_ITEMS, 1, 1}, {15, 1, 1}, {0}}, arguments, 3};
}

static void expect_same_outputs(const Output *together, const Output *alone, size_t work_item,
                                const char *context) {
  size_t size = together->size / WORK_ITEMS;
  Scalar scalar, other;
  for (size_t offset = work_item * size; offset < (work_item + 1) * size;
       offset += scalar_size(scalar)) {
    Value a = output_value(together, offset, &scalar), b = output_value(alone, offset, &other);
    if (a.state != b.state || a.low != b.low || a.high != b.high || scalar != other)
      fail_with(
          "%s, work-item %zu, output %zu: %llx..%llx (state %d) together, %llx..%llx (%d) alone",
          context, work_item, offset % size / together->type->size, (unsigned long long)a.low,
          (unsigned long long)a.high, a.state, (unsigned long long)b.low,
          (unsigned long long)b.high, b.state);
  }
}

// Returns whether the case is defined.
static bool compare_case(Oracle *oracle, Case input, Arena *arena, const char *context) {
  const Expectation *together[SIMD_AVX512 + 1] = {0};
  for (Simd simd = SIMD_PORTABLE; simd <= SIMD_AVX512; simd++)
    if (oracle_has_simd(simd))
      together[simd] = oracle_run(oracle, &input, &(OracleOptions){.simd = simd}, arena, NULL);
  Expectation total = {0};
  for (size_t i = 0; i < WORK_ITEMS; i++) {
    input.range = (NDRange){1, {1, 1, 1}, {1, 1, 1}, {i}};
    const Expectation *alone = oracle_run(oracle, &input, &(OracleOptions){0}, arena, NULL);
    total.outcome = alone->outcome ? alone->outcome : total.outcome;
    total.caveats |= alone->caveats;
    total.changed += alone->changed;
    total.elements[SHARPNESS_BOUNDED] += alone->elements[SHARPNESS_BOUNDED];
    for (Simd simd = SIMD_PORTABLE; simd <= SIMD_AVX512; simd++)
      if (together[simd] && !together[simd]->outcome && !alone->outcome)
        expect_same_outputs(&together[simd]->outputs[1], &alone->outputs[1], i, context);
  }
  for (Simd simd = SIMD_PORTABLE; simd <= SIMD_AVX512; simd++) {
    if (!together[simd])
      continue;
    assert_int_equal(together[simd]->outcome, total.outcome);
    if (total.outcome)
      continue;
    assert_int_equal(together[simd]->caveats, total.caveats);
    assert_int_equal(together[simd]->changed, total.changed);
    assert_int_equal(together[simd]->elements[SHARPNESS_BOUNDED],
                     total.elements[SHARPNESS_BOUNDED]);
  }
  return !total.outcome;
}

// Returns how many of the cases are defined.
static uint32_t compare(Fixture *fixture, const char *text, Scalar scalar, const char *more,
                        uint32_t cases) {
  const char *name = scalar_name(scalar);
  const char *bits = scalar == SCALAR_DOUBLE ? "long" : scalar == SCALAR_HALF ? "short" : "int";
  const char *options =
      arena_printf(&fixture->arena, "-DT=%s -DT2=%s2 -Das_T=as_%s -DBITS=%s -Das_BITS=as_%s %s",
                   name, name, name, bits, bits, more);
  Source source = {"lanes.cl", text, .size = strlen(text)};
  Program *program = program_compile(&source, profile_reference(), options, &fixture->error);
  assert_ok(fixture, program);
  if (program->rejection)
    fail_with("%s", program->rejection);
  Oracle *oracle = oracle_create(program->kernels);
  Arena arena = {0};
  uint32_t defined = 0;
  for (uint32_t seed = 0; seed < cases; seed++) {
    arena_reset(&arena);
    defined += compare_case(oracle, random_case(&arena, scalar, seed), &arena,
                            arena_printf(&arena, "%s, seed %u", options, seed));
  }
  arena_free(&arena);
  oracle_free(oracle);
  program_free(program);
  return defined;
}

static void float_loops_agree_with_the_rules(void **state) {
  static const char *const modes[] = {"", "-cl-denorms-are-zero", "-cl-mad-enable",
                                      "-cl-fp32-correctly-rounded-divide-sqrt"};
  enum { CASES = 60 };
  for (size_t i = 0; i < COUNT_OF(modes); i++)
    for (Scalar scalar = SCALAR_HALF; scalar <= SCALAR_DOUBLE; scalar++)
      assert_true(compare(*state, floats, scalar, modes[i], CASES) > CASES * 9 / 10);
}

static void integer_loops_agree_with_the_rules(void **state) {
  enum { CASES = 30 };
  for (Scalar scalar = SCALAR_CHAR; scalar <= SCALAR_ULONG; scalar++)
    assert_int_equal(compare(*state, integers, scalar, "", CASES), CASES);
}

static void loops_find_just_the_overflows_that_the_rules_find(void **state) {
  enum { CASES = 300 };
  assert_in_range(compare(*state, overflows, SCALAR_INT, "", CASES), CASES / 2, CASES - 10);
  assert_in_range(compare(*state, overflows, SCALAR_LONG, "", CASES), CASES / 2, CASES - 10);
}

static void a_loop_of_stores_notes_each_writer(void **state) {
  Fixture *fixture = *state;
  static const char text[] = "kernel void k(global const int *in, global int2 *out, uint seed) {\n"
                             "  out[2 * get_global_id(0)] = seed;\n"
                             "}\n";
  Source source = source_of("stores.cl", text);
  Program *program = program_compile(&source, profile_reference(), "", &fixture->error);
  assert_ok(fixture, program);
  Oracle *oracle = oracle_create(program->kernels);
  Case input = random_case(&fixture->arena, SCALAR_INT, 1);
  const Output *out =
      &oracle_run(oracle, &input, &(OracleOptions){.trace_stores = true}, &fixture->arena, NULL)
           ->outputs[1];
  for (size_t byte = 0; byte < 16 * WORK_ITEMS; byte++) {
    bool is_written = byte % 16 < 8;
    assert_int_equal(out->writers[byte], is_written ? byte / 16 + 1 : 0);
    assert_int_equal(out->stores[byte] ? out->stores[byte]->line : 0, is_written ? 2 : 0);
  }
  oracle_free(oracle);
  program_free(program);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(float_loops_agree_with_the_rules),
      FIXTURE_TEST(integer_loops_agree_with_the_rules),
      FIXTURE_TEST(a_loop_of_stores_notes_each_writer),
      FIXTURE_TEST(loops_find_just_the_overflows_that_the_rules_find)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
