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
    "  *out++ = fabs(a * b) + c, *out++ = b, *out++ = in[12] * in[13] + c;\n"
    "  *out++ = (half)a, *out++ = convert_uchar2_sat_rte((T2)(a, b)).y;\n"
    "  *out++ = convert_short_sat(a), *out++ = convert_char_rte(a), *out++ = "
    "convert_int_sat_rte(a);\n"
    "  *out++ = convert_uint_rtz(a), *out++ = convert_char2_sat((T2)(a, b)).x;\n"

    "  *out++ = sin(a), *out++ = log((T2)(a, b)).y, *out++ = sqrt(a), *out++ = pow(a, b);\n"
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

// A struct that is read as several types has a plane of them. For some seeds one read is wrong.
static const char structs[] = "typedef struct { T a[2]; int b; float c; } Record;\n"
                              "kernel void k(global const T *in, global T *out, uint seed) {\n"
                              "  in += get_global_id(0) * 16, out += get_global_id(0) * 40;\n"
                              "  if (seed % 2 && in[9] > 2) return;\n"
                              "  Record r = *(global const Record *)in, s;\n"
                              "  r.a[in[8] > 1] = in[4] * in[5] + in[6], r.b = seed, r.c = in[7];\n"
                              "  s = r;\n"
                              "  *(global Record *)out = s;\n"
                              "  out[8] = s.a[0] + s.b + s.c;\n"
                              "  out[9] = *(get_global_id(0) == seed * 9 ? (float *)&r.b : &r.c);\n"
                              "}\n";

// Ids and addresses as progressions: rising, falling, wrapping, and for some seeds out of bounds.
static const char progressions[] =
    "kernel void k(global const T *in, global T *out, uint seed) {\n"
    "  T i = get_global_id(0), j = i;\n"
    "  if (i < seed % 4 || i > 74 - seed % 3) return;\n"
    "  out += i * 40;\n"
    "  if (i % 3 == seed % 5) j = 2 * i;\n"
    "  *out++ = in[i + seed * 40], *out++ = in[74 - i], *out++ = in[j], *out++ = i * i;\n"
    "  *out++ = (long)(i - 9) >> 32, *out++ = (i * 3 - i) * 5, *out++ = (uint)i * 0x7000000u;\n"
    "  *out++ = (i + (seed == 7 ? 0x7fffffc0 : 0)) / 2, *out++ = (uchar)(i * 5);\n"
    "  T held[76];\n"
    "  held[i + (seed == 9) * 2] = i, *out++ = held[i + (seed == 9) * 2];\n"
    "}\n";

// Loops that few lanes stay in, so that those are packed: with branches, an inner loop, loads,
// early returns, and for some seeds a fault, or something that needs the lanes back in their
// places.
static const char sparse_loops[] =
    "kernel void k(global const T *in, global T *out, uint seed) {\n"
    "  uint id = get_global_id(0), i = 0, x = id * 2654435761u + seed, own[2] = {id, 1};\n"
    "  in += id * 16, out += id * 40;\n"
    "  ulong wide = id;\n"
    "  float sum = 0.1f;\n"
    "  out[4] = id;\n"
    "  for (; i < (id % 5 == seed % 5 ? 20 + id % 23 : id % 3); i++) {\n"
    "    if (x & 64) x = 3 * x + id, sum = sum / 3 + i; else wide += x, x += in[i % 16] + 64;\n"
    "    for (uint j = 0; j < (x >> 9) % 7; j++) wide = wide * 5 + j;\n"
    "    if (i == 25 && id % 4 == 1) return;\n"
    "    if (i > 12 && seed % 8 == 1) x += own[x & 1];\n"
    "    if (i > 12 && seed % 8 == 2) x += out[4];\n"
    "    if (i == 14 && seed % 8 == 3 && sqrt((float)(id * id)) < id) wide++;\n"
    "    if (i == 30 && seed % 8 == 4) x += in[16 * id];\n"
    "    if (i > 12 && seed % 8 == 5) x += *(id & 1 ? in : out + 4);\n"
    "  }\n"
    "  out[0] = x, out[1] = wide >> 7, out[2] = i + id, out[3] = as_uint(sum);\n"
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
  bool is_faulty[WORK_ITEMS];
  for (size_t i = 0; i < WORK_ITEMS; i++) {
    input.range = (NDRange){1, {1, 1, 1}, {1, 1, 1}, {i}};
    const Expectation *alone = oracle_run(oracle, &input, &(OracleOptions){0}, arena, NULL);
    total.outcome = alone->outcome ? alone->outcome : total.outcome;
    is_faulty[i] = alone->outcome;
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
    if (total.outcome) // The work-item that is named has a fault by itself.
      assert_true(is_faulty[together[simd]->fault.work_item[0]]);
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

static Program *compile(Fixture *fixture, const char *text, const char *options) {
  Source source = source_of("lanes.cl", text);
  Program *program = program_compile(&source, profile_reference(), options, &fixture->error);
  assert_ok(fixture, program);
  if (program->rejection)
    fail_with("%s", program->rejection);
  return program;
}

// Returns how many of the cases are defined.
static uint32_t compare(Fixture *fixture, const char *text, Scalar scalar, const char *more,
                        uint32_t cases) {
  const char *name = scalar_name(scalar);
  const char *bits = scalar == SCALAR_DOUBLE ? "long" : scalar == SCALAR_HALF ? "short" : "int";
  const char *options =
      arena_printf(&fixture->arena, "-DT=%s -DT2=%s2 -Das_T=as_%s -DBITS=%s -Das_BITS=as_%s %s",
                   name, name, name, bits, bits, more);
  Program *program = compile(fixture, text, options);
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

static void copies_and_types_agree_with_the_rules(void **state) {
  enum { CASES = 20 };
  for (Scalar scalar = SCALAR_FLOAT; scalar <= SCALAR_DOUBLE; scalar++)
    assert_in_range(compare(*state, structs, scalar, "", CASES), CASES / 2, CASES - 4);
}

static void progressions_agree_with_the_rules(void **state) {
  enum { CASES = 34 };
  for (Scalar scalar = SCALAR_INT; scalar <= SCALAR_ULONG; scalar++)
    assert_in_range(compare(*state, progressions, scalar, "", CASES), CASES / 2, CASES - 5);
}

static void packed_loops_agree_with_the_rules(void **state) {
  enum { CASES = 40 };
  assert_int_equal(compare(*state, sparse_loops, SCALAR_UINT, "", CASES), CASES - CASES / 8);
}

// Ids in two dimensions are progressions only in groups whose sides are powers of two.
static void tiles_agree_with_single_work_items(void **state) {
  Fixture *fixture = *state;
  static const char text[] =
      "kernel void k(global const int *in, global int *out, uint seed) {\n"
      "  int x = get_global_id(0), y = get_global_id(1), i = y * 32 + x;\n"
      "  if (seed % 4 == 1 && (x < 3 || y == 5)) return;\n"
      "  int4 own[2] = {vload4(y, in), vload4(i, in)};\n"
      "  int2 pair = vload2(255 - i, in) ^ ((global const int2 *)in)[x << 3];\n"
      "  ((global int4 *)out)[i] = own[seed & 1] ^ in[x * 8 + y] ^ in[y];\n"
      "  ((global int2 *)out)[512 + i] = pair ^ (int2)(x < 16, y != 2);\n"
      "  out[1600 + x * 8 + y] = in[i + (seed == 6) * 945] ^ (x - y) / 2 ^ (uint)(y - 1) < 9;\n"
      "  out[1900 + i] = x * (seed == 7 ? 69273667 : 69273666) ^ (ulong)(x - 9 * y) >> 40;\n"
      "  out[2200 + y * (seed == 8 ? 16 : 32) + x] = in[i] ^ (seed & 2 ? x : y);\n"
      "  if (seed == 10) out[2500 + i] = out[1900 + 32 * y];\n"
      "}\n";
  static const size_t shapes[][2] = {{1, 1}, {32, 1}, {16, 4}, {8, 8}, {4, 2}, {1, 8}, {32, 8}};
  Program *program = compile(fixture, text, "");
  Oracle *oracle = oracle_create(program->kernels);
  for (uint32_t seed = 0; seed < 12; seed++) {
    Case input = random_case(&fixture->arena, SCALAR_INT, seed);
    const Expectation *alone = NULL;
    for (size_t i = 0; i < COUNT_OF(shapes) * SIMD_AVX512; i++) {
      const size_t *shape = shapes[i / SIMD_AVX512];
      OracleOptions options = {.simd = SIMD_PORTABLE + i % SIMD_AVX512, .has_least_slices = !i};
      if (!oracle_has_simd(options.simd))
        continue;
      input.range = (NDRange){2, {32, 8, 1}, {shape[0], shape[1], 1}, {0}};
      const Expectation *result = oracle_run(oracle, &input, &options, &fixture->arena, NULL);
      alone = alone ? alone : result;
      assert_int_equal(result->fault.kind, seed == 6                 ? FAULT_OUT_OF_BOUNDS
                                           : seed == 7               ? FAULT_SIGNED_OVERFLOW
                                           : seed == 8 || seed == 10 ? FAULT_RACE
                                                                     : FAULT_NONE);
      if (!result->outcome)
        assert_memory_equal(result->outputs[1].low, alone->outputs[1].low, alone->outputs[1].size);
    }
  }
  oracle_free(oracle);
  program_free(program);
}

// Tracing the stores makes atomics and image writes go lane by lane. Returns whether it is defined.
static bool compare_with_traced(Oracle *oracle, const Case *input, Arena *arena) {
  const Expectation *plain =
      oracle_run(oracle, input, &(OracleOptions){.trace_stores = true}, arena, NULL);
  for (Simd simd = SIMD_PORTABLE; simd <= SIMD_AVX512; simd++) {
    if (!oracle_has_simd(simd))
      continue;
    const Expectation *quick =
        oracle_run(oracle, input, &(OracleOptions){.simd = simd}, arena, NULL);
    assert_string_equal(quick->fault.message, plain->fault.message);
    assert_int_equal(quick->caveats, plain->caveats);
    assert_int_equal(quick->changed, plain->changed);
    for (size_t i = 0; !plain->outcome && i < WORK_ITEMS; i++)
      expect_same_outputs(&quick->outputs[1], &plain->outputs[1], i, "traced");
  }
  return !plain->outcome;
}

static void atomics_agree_with_the_rules(void **state) {
  Fixture *fixture = *state;
  // The bits of `seed` mix operations, scopes and plain accesses on one word.
  static const char text[] =
      "kernel void k(global const int *in, global int *out, uint seed) {\n"
      "  local int own[15];\n"
      "  int x = in[get_global_id(0)], lid = get_local_id(0);\n"
      "  own[lid] = lid;\n"
      "  if (seed % 16 != 5) barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  if (x & 8) atomic_add(&own[x & 7], x);\n"
      "  if (seed & 1) barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  atomic_xor(&own[seed & 2 ? x & 7 : 8], x);\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  out[100 + get_global_id(0)] = own[lid];\n"
      "  atomic_sub(&out[x & 15], x), atomic_min(&out[(seed & 4 ? 12 : 16) + (x & 7)], x);\n"
      "  atomic_max((global uint *)&out[24 + (x & 7)], x), atomic_or(&out[32 + lid], x);\n"
      "  atomic_fetch_add_explicit((global atomic_int *)&out[50 + (seed % 16 == 9 ? 0 : "
      "get_group_id(0))],\n"
      "                            1, memory_order_relaxed, memory_scope_work_group);\n"
      "  if (seed % 16 == 14 && x & 1) out[200 + get_global_id(0)] = out[3];\n"
      "#ifdef USES_RESULTS\n"
      "  out[300 + get_global_id(0)] = atomic_add(&out[400 + (x & 255)], 2);\n"
      "  if (x & 2) out[700 + atomic_inc(&out[699])] = 1;\n"
      "#endif\n"
      "}\n";
  static const char *const options[] = {"-cl-std=CL2.0", "-cl-std=CL2.0 -DUSES_RESULTS"};
  enum { CASES = 32 };
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    Program *program = compile(fixture, text, options[i]);
    Oracle *oracle = oracle_create(program->kernels);
    uint32_t defined = 0;
    for (uint32_t seed = 0; seed < CASES; seed++) {
      Case input = random_case(&fixture->arena, SCALAR_INT, seed);
      defined += compare_with_traced(oracle, &input, &fixture->arena);
    }
    assert_int_equal(defined, CASES - 6);
    oracle_free(oracle);
    program_free(program);
  }
}

static void image_writes_agree_with_the_rules(void **state) {
  Fixture *fixture = *state;
  // Seed 3 races, and seed 4 writes outside.
  static const char text[] =
      "kernel void k(global const T *in, write_only image2d_t out, uint seed) {\n"
      "  int i = get_global_id(0);\n"
      "  T4 colour = vload4(i, in);\n"
      "  if (seed % 2) colour = colour / vload4(i + 75, in);\n"
      "  if (seed && i % 7 == 2) return;\n"
      "  WRITE(out, (int2)(i % 25, i / (seed == 3 ? 50 : 25) + (seed == 4)), colour);\n"
      "}\n";
  static const struct {
    Scalar scalar;
    const char *options;
  } colours[] = {{SCALAR_FLOAT, "-DT=float -DT4=float4 -DWRITE=write_imagef"},
                 {SCALAR_FLOAT, "-DT=float -DT4=float4 -DWRITE=write_imagef -cl-denorms-are-zero"},
                 {SCALAR_INT, "-DT=int -DT4=int4 -DWRITE=write_imagei"},
                 {SCALAR_UINT, "-DT=uint -DT4=uint4 -DWRITE=write_imageui"}};
  static const uint32_t seeds[] = {0, 5, 10, 15, 1, 2, 3, 4};
  ImageFormat formats[IMAGE_MAX_FORMATS];
  size_t format_count = image_known_formats(formats);
  for (size_t i = 0; i < COUNT_OF(colours); i++) {
    Program *program = compile(fixture, text, colours[i].options);
    Oracle *oracle = oracle_create(program->kernels);
    for (size_t j = 0; j < format_count * COUNT_OF(seeds); j++) {
      ImageShape shape = {IMAGE_2D, formats[j / COUNT_OF(seeds)], 25, 3, 1, 1};
      uint32_t seed = seeds[j % COUNT_OF(seeds)];
      if (image_colour_scalar(shape.format) != colours[i].scalar)
        continue;
      Arena arena = {0};
      Case input = random_case(&arena, colours[i].scalar, seed);
      input.arguments[1].kind = ARGUMENT_IMAGE;
      input.arguments[1].image = shape;
      input.arguments[1].size = image_size(&shape);
      assert_int_equal(compare_with_traced(oracle, &input, &arena), seed != 3 && seed != 4);
      arena_free(&arena);
    }
    oracle_free(oracle);
    program_free(program);
  }
}

static void collectives_agree_with_loops_in_the_kernel(void **state) {
  Fixture *fixture = *state;
  static const char text[] =
      "kernel void k(global const T *in, global int *out, uint seed) {\n"
      "  in += get_group_id(0) * 15;\n"
      "  T x = in[get_local_id(0)], before = 0, least = x, most = x;\n"
      "  for (uint i = 0; i < 15; i++) {\n"
      "    if (i < get_local_id(0)) before = (ulong)before + in[i], most = max(most, in[i]);\n"
      "    least = min(least, in[i]);\n"
      "  }\n"
      "  out[get_global_id(0)] = (work_group_scan_exclusive_add(x) == before) &\n"
      "      (work_group_scan_inclusive_max(x) == most) & (work_group_reduce_min(x) == least) &\n"
      "      (work_group_broadcast(x, seed) == in[seed]);\n"
      "}\n";
  for (Scalar scalar = SCALAR_INT; scalar <= SCALAR_ULONG; scalar++) {
    Program *program = compile(
        fixture, text, arena_printf(&fixture->arena, "-cl-std=CL2.0 -DT=%s", scalar_name(scalar)));
    Oracle *oracle = oracle_create(program->kernels);
    Case input = random_case(&fixture->arena, scalar, scalar);
    assert_int_equal(
        oracle_run(oracle, &input, &(OracleOptions){0}, &fixture->arena, NULL)->changed,
        WORK_ITEMS);
    oracle_free(oracle);
    program_free(program);
  }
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
      FIXTURE_TEST(copies_and_types_agree_with_the_rules),
      FIXTURE_TEST(progressions_agree_with_the_rules),
      FIXTURE_TEST(packed_loops_agree_with_the_rules),
      FIXTURE_TEST(tiles_agree_with_single_work_items),
      FIXTURE_TEST(atomics_agree_with_the_rules),
      FIXTURE_TEST(image_writes_agree_with_the_rules),
      FIXTURE_TEST(collectives_agree_with_loops_in_the_kernel),
      FIXTURE_TEST(a_loop_of_stores_notes_each_writer),
      FIXTURE_TEST(loops_find_just_the_overflows_that_the_rules_find)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
