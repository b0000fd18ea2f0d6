// The built-ins on examples whose answers come from the specification's text and tables.
#include "oracles/support/formats/number.h"
#include "tests/numeric/sample.h"

// "NAME TYPE:VALUES... -> TYPE:VALUES..." with a comma between components. A value is a number, a
// range "LOW~HIGH", "nan" or "?" for unknown. A parameter "TYPE*" is a pointer.
typedef const char *const Examples[];

static Value parse_value(Scalar scalar, char *text) {
  if (strcmp(text, "?") == 0)
    return value_unknown();
  Value value = {0};
  const char *low = strsep(&text, "~");
  assert_true(number_parse(scalar, low, &value.low));
  assert_true(number_parse(scalar, text ? text : low, &value.high));
  value.state = text ? VALUE_RANGE : 0;
  return value;
}

static BuiltinParameter parse_argument(char *word, Value **values) {
  BuiltinParameter parameter = {.is_pointer = strchr(word, '*')};
  assert_true(number_type(strsep(&word, ":*"), &parameter.scalar, &parameter.width));
  while (word && *word)
    *(*values)++ = parse_value(parameter.scalar, strsep(&word, ","));
  return parameter;
}

static void check(Fixture *fixture, FloatMode mode, const char *example) {
  Arena *arena = &fixture->arena;
  char *rest = arena_printf(arena, "%s", example), *name = strsep(&rest, " ");
  BuiltinParameter parameters[BUILTIN_MAX_PARAMETERS];
  Value inputs[BUILTIN_MAX_INPUTS], outputs[BUILTIN_MAX_OUTPUTS], *next = inputs;
  size_t count = 0;
  for (char *word; strcmp(word = strsep(&rest, " "), "->") != 0;)
    parameters[count++] = parse_argument(word, &next);
  const BuiltinCall *call = builtin_resolve(name, parameters, count, arena);
  if (!call)
    fail_with("%s: no such overload", example);
  builtin_evaluate(call, &mode, inputs, outputs);
  for (const Value *output = outputs; rest;) {
    Value expected[BUILTIN_MAX_OUTPUTS];
    next = expected;
    Scalar scalar = parse_argument(strsep(&rest, " "), &next).scalar;
    for (const Value *value = expected; value < next; value++, output++) {
      bool is_nan = value_is_exact(*value) && scalar_is_nan(scalar, value->low);
      bool same = (output->state & ~VALUE_PRODUCT) == (is_nan ? VALUE_NAN : value->state) &&
                  (is_nan || (output->low == value->low && output->high == value->high));
      if (!same)
        fail_with("%s: got %s (%s to %s)", example, number_describe(scalar, *output, arena),
                  number_hex(scalar, output->low, arena), number_hex(scalar, output->high, arena));
    }
  }
}

static void check_all(void **state, FloatMode mode, Examples examples) {
  for (; *examples; examples++)
    check(*state, mode, *examples);
}

static void bounds_are_those_of_the_tables(void **state) {
  check_all(
      state, plain_mode(),
      (Examples){"cbrt float:27 -> float:0x1.7ffffcp1~0x1.800004p1",
                 "tgamma float:4 -> float:0x1.7fffep2~0x1.80002p2",
                 "hypot double:3 double:4 -> double:0x1.3fffffffffffcp2~0x1.4000000000004p2",
                 "pown half:3 int:2 -> half:0x1.1fp3~0x1.21p3",
                 "half_sqrt float:9 -> float:0x1.7fcp1~0x1.804p1",
                 "sqrt float:9 -> float:0x1.7ffffap1~0x1.800006p1", "sqrt double:9 -> double:3",
                 "length float2:3,4 -> float:0x1.3ffffap2~0x1.400006p2",
                 "length float2:0x3p100,0x4p100 -> float:0x1.3ffffap102~0x1.400006p102",
                 "dot float2:1,2 float2:2,2 -> float:0x1.7ffffap2~0x1.800006p2",
                 "exp float:100 -> float:inf", "exp2 float:128 -> float:0x1.fffffap127~inf",
                 "mad float:0x1.000002p0 float:0x1.fffffcp-1 float:-1 -> float:-0x1p-46~0",
                 "fma float:0x1.000002p0 float:0x1.fffffcp-1 float:-1 -> float:-0x1p-46", NULL});
}

static void prescribed_results_have_no_slack(void **state) {
  check_all(state, plain_mode(),
            (Examples){"sin float:-0 -> float:-0",
                       "cos double:0 -> double:1",
                       "log float:1 -> float:0",
                       "log float:-0 -> float:-inf",
                       "log float:-1 -> float:nan",
                       "pow float:1 float:nan -> float:1",
                       "pow float:-0 float:-3 -> float:-inf",
                       "powr float:0 float:0 -> float:nan",
                       "pown float:nan int:0 -> float:1",
                       "rootn double:-0 int:3 -> double:-0",
                       "rootn float:-8 int:2 -> float:nan",
                       "sinpi float:-3 -> float:-0",
                       "cospi float:1.5 -> float:0",
                       "tanpi float:3 -> float:-0",
                       "tanpi float:1.5 -> float:-inf",
                       "atan2pi float:-inf float:-inf -> float:-0.75",
                       "atan2pi double:inf double:-inf -> double:0.75",
                       "hypot float:inf float:nan -> float:inf",
                       "ceil float:-0.5 -> float:-0",
                       "fdim float:inf float:inf -> float:0",
                       "fract float:-0x1p-40 float* -> float:0x1.fffffep-1 float:-1",
                       "fract float:-inf float* -> float:-0 float:-inf",
                       "frexp double2:inf,12 int2* -> double2:inf,0.75 int2:0,4",
                       "modf float:-2 float* -> float:-0 float:-2",
                       "remquo float:-7 float:2 int* -> float:1 int:-4",
                       "remainder double:-0x1.43b382c1ace18p-893 double:-0x1p-1022 -> double:-0",
                       "remainder double:0x1.b015e63873d18p+48 double:197 -> double:-98.5",
                       "remquo float:1 float:0 int* -> float:nan int:0",
                       "lgamma_r float2:-0.5,-2 int2* -> float2:?,? int2:-1,0",
                       "nextafter float:-0 float:1 -> float:0x1p-149",
                       "nextafter float:0 float:-0 -> float:-0~0",
                       "nextafter float:-0 float:-0 -> float:-0",
                       "ldexp float2:3,1 int:-150 -> float2:0x1p-148,0",
                       "normalize float2:0,-0 -> float2:0,-0",
                       "normalize float2:1,nan -> float2:nan,nan",
                       "fmax float2:nan,0 float:-0 -> float2:-0,-0~0",
                       "maxmag float:-3 float:2 -> float:-3",
                       NULL});
}

static void ranges_reach_extremes_and_poles(void **state) {
  check_all(state, plain_mode(),
            (Examples){"cos float:-10~10 -> float:-0x1.000008p0~0x1.000008p0",
                       "tan float:1.5~1.6 -> float:-inf~inf", "tgamma float:-2.5~-1.5 -> float:?",
                       "fabs float:-2~1 -> float:0~2", "floor float:1.25~1.75 -> float:1",
                       "isless float2:1~2,1~4 float2:3,3 -> int2:-1,?",
                       "convert_int2 float2:1.25~1.5,1.5~2.5 -> int2:1,?", NULL});
}

static void results_outside_a_domain_are_unknown(void **state) {
  check_all(
      state, plain_mode(),
      (Examples){
          "mul24 int2:8388607,8388608 int2:2,2 -> int2:16777214,?",
          "clamp int:1 int:3 int:2 -> int:?", "max float:inf float:1 -> float:?",
          "clamp float:1 float:3 float:2 -> float:?", "mix float:1 float:2 float:1.5 -> float:?",
          "smoothstep float:2 float:1 float:0 -> float:?", "native_sin float:1 -> float:?",
          "half_sin float:70000 -> float:?", "ilogb float2:0,8 -> int2:?,3",
          "convert_uchar float:256 -> uchar:?", "remquo float:1000 float:1 int* -> float:0 int:?",
          "fast_length float2:1e30,1 -> float:?", "fast_normalize float2:1e30,1 -> float2:?,?",
          "bitfield_insert int:0 int:-1 uint:30 uint:8 -> int:?", NULL});
}

static void integers_are_exact(void **state) {
  check_all(
      state, plain_mode(),
      (Examples){"abs int:-2147483648 -> uint:2147483648",
                 "abs_diff char:-128 char:127 -> uchar:255",
                 "hadd int:-1 int:0 -> int:-1",
                 "rhadd uchar:255 uchar:254 -> uchar:255",
                 "clz short2:0,1 -> short2:16,15",
                 "mul_hi long:-1 long:1 -> long:-1",
                 "mul_hi ulong:0xffffffffffffffff ulong:4 -> ulong:3",
                 "mad_sat long:-2 long:3 long:1 -> long:-5",
                 "mad_sat ulong:0x8000000000000000 ulong:2 ulong:0 -> ulong:0xffffffffffffffff",
                 "rotate char:-127 char:-1 -> char:-64",
                 "upsample char:-1 uchar:1 -> short:-255",
                 "bitfield_extract_signed uchar:0x70 uint:4 uint:3 -> char:-1",
                 "bitfield_insert int:0 int:-1 uint:4 uint:8 -> int:0xff0",
                 "dot char4:-1,2,3,4 uchar4:255,1,1,1 -> int:-246",
                 "dot_acc_sat_4x8packed_uu_uint uint:2 uint:2 uint:0xfffffffe -> uint:0xffffffff",
                 "select int:1 int:2 int:1 -> int:2",
                 "select int2:1,1 int2:2,? int2:1,-1 -> int2:1,?",
                 "any int2:?,-1 -> int:1",
                 "isnan double2:nan,1 -> long2:-1,0",
                 "shuffle2 int2:10,11 int2:12,13 uint4:3,4,2,? -> int4:13,10,12,?",
                 NULL});
}

static void conversions_round_and_saturate(void **state) {
  check_all(state, plain_mode(),
            (Examples){"convert_int4_rte float4:0.5,1.5,2.5,-2.5 -> int4:0,2,2,-2",
                       "convert_uchar3_sat_rtp float3:nan,-1,254.1 -> uchar3:0,0,255",
                       "convert_long_sat float:0x1p63 -> long:9223372036854775807",
                       "convert_char_sat uint:200 -> char:127",
                       "convert_float_rtz int:16777219 -> float:16777218",
                       "convert_float_rtn ulong:0xffffffffffffffff -> float:0x1.fffffep63",
                       "convert_half2_rtz float2:1e9,-1e-9 -> half2:65504,-0",
                       "convert_half double:0x1.0020000000001p0 -> half:0x1.004p0", NULL});
}

static void the_mode_changes_the_bounds(void **state) {
  check_all(state, flushing_mode(),
            (Examples){"ceil float:0x1p-140 -> float:-0~1", "signbit float:-0x1p-140 -> int:?",
                       "nextafter float:0 float:1 -> float:-0~0x1p-126", NULL});
  FloatMode mode = plain_mode();
  mode.exact_divide_sqrt = true;
  check(*state, mode, "sqrt float:9 -> float:3");
  mode.embedded = true;
  check_all(state, mode,
            (Examples){"cbrt float:27 -> float:0x1.7ffff8p1~0x1.800008p1",
                       "mad float:1 float:1 float:1 -> float:?", NULL});
  mode = flushing_mode();
  mode.unsafe = true;
  check_all(state, mode,
            (Examples){"cos float:0 -> float:0x1.ffcp-1~0x1.002p0", "cos float:4 -> float:?",
                       "log float:1 -> float:-0x1p-21~0x1p-21", "tan float:1 -> float:?",
                       "exp2 float:3 -> float:0x1.ffffdcp2~0x1.000012p3", NULL});
  mode.unbounded = true;
  check_all(state, mode,
            (Examples){"exp2 float:3 -> float:?", "sqrt float:4 -> float:?",
                       "fmod float:5 float:3 -> float:?", "floor float:2.5 -> float:2", NULL});
}

static void overloads_that_do_not_exist_do_not_resolve(void **state) {
  Arena *arena = &((Fixture *)*state)->arena;
  const BuiltinParameter floats[] = {{SCALAR_FLOAT, 8, false}, {SCALAR_FLOAT, 8, false}};
  assert_non_null(builtin_resolve("fmod", floats, 2, arena));
  assert_null(builtin_resolve("dot", floats, 2, arena));
  assert_null(builtin_resolve("add", floats, 2, arena));
  assert_null(builtin_resolve("convert_int4", floats, 1, arena));
  assert_null(builtin_resolve("convert_float8_sat", floats, 1, arena));
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(bounds_are_those_of_the_tables),
                                     FIXTURE_TEST(prescribed_results_have_no_slack),
                                     FIXTURE_TEST(ranges_reach_extremes_and_poles),
                                     FIXTURE_TEST(results_outside_a_domain_are_unknown),
                                     FIXTURE_TEST(integers_are_exact),
                                     FIXTURE_TEST(conversions_round_and_saturate),
                                     FIXTURE_TEST(the_mode_changes_the_bounds),
                                     FIXTURE_TEST(overloads_that_do_not_exist_do_not_resolve)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
