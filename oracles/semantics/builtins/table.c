// Every built-in that only computes, with its types and its accuracy. table.h explains the columns.
// A new function needs a row here and, unless an existing rule serves, a rule.
#include "oracles/semantics/builtins/reference.h"
#include "oracles/semantics/builtins/rules.h"

#define OF(scalar) (1U << SCALAR_##scalar)
#define SIGNED (OF(CHAR) | OF(SHORT) | OF(INT) | OF(LONG))
#define INTEGERS (SIGNED | OF(UCHAR) | OF(USHORT) | OF(UINT) | OF(ULONG))
#define FLOATS (OF(HALF) | OF(FLOAT) | OF(DOUBLE))
#define NUMBERS (INTEGERS | FLOATS)

#define WIDTH(n) (1U << (n))
#define UP_TO_4 (WIDTH(1) | WIDTH(2) | WIDTH(3) | WIDTH(4))
#define ANY_WIDTH (UP_TO_4 | WIDTH(8) | WIDTH(16))
#define EVEN_WIDTHS (WIDTH(2) | WIDTH(4) | WIDTH(8) | WIDTH(16))

#define ROW(function, overloads, types, sizes, ...)                                                \
  {.name = #function, .forms = overloads, .scalars = types, .widths = sizes, __VA_ARGS__}
#define FLOAT(function, forms, ...) ROW(function, forms, FLOATS, ANY_WIDTH, __VA_ARGS__)
#define INTEGER(function, forms, ...) ROW(function, forms, INTEGERS, ANY_WIDTH, __VA_ARGS__)
#define BOUNDED(function, edges, kind, unsafe, ...)                                                \
  .spans = rule_maths, .reference = &reference_##function, .accuracy = {__VA_ARGS__},              \
  .prescribed = edges, .shape = SHAPE_##kind, .relaxed = RELAXED_##unsafe
#define MATHS(function, forms, single, embedded, twice, half, embedded_half, edges, kind, unsafe)  \
  FLOAT(function, forms,                                                                           \
        BOUNDED(function, edges, kind, unsafe, single, embedded, twice, half, embedded_half))
#define HALF_AND_NATIVE(function, forms, edges, kind)                                              \
  ROW(half_##function, forms, OF(FLOAT), ANY_WIDTH, .is_coarse = true,                             \
      BOUNDED(function, edges, kind, DERIVED, .single = 8192, .embedded = 8192)),                  \
      ROW(native_##function, forms, OF(FLOAT), ANY_WIDTH, .is_coarse = true)
#define MONOTONIC(function) FLOAT(function, "g=g", .spans = rule_monotonic, .exact = function)
#define OPERATOR(function, symbol)                                                                 \
  FLOAT(function, "g=gg", .values = rule_operator, .syntax = SYNTAX_INFIX, .infix = symbol)
#define COMPARISON(function, orders)                                                               \
  FLOAT(function, "r=gg", .values = rule_compare, .variant = orders)
#define GEOMETRIC(function, forms, rule)                                                           \
  ROW(function, forms, FLOATS, UP_TO_4, .vectors = rule),                                          \
      ROW(fast_##function, forms, OF(FLOAT), UP_TO_4, .vectors = rule, .is_coarse = true)
#define BIT_FIELD(function, forms)                                                                 \
  INTEGER(function, forms, .integers = rule_##function, .extension = "cl_khr_extended_bit_ops")
#define BYTE_DOT(function, forms)                                                                  \
  ROW(function, forms, OF(CHAR), WIDTH(4), .vectors = rule_integer_dot,                            \
      .extension = "__opencl_c_integer_dot_product_input_4x8bit")
#define PACKED_DOT(function, forms, signs)                                                         \
  ROW(function, forms, OF(UINT), WIDTH(1), .vectors = rule_integer_dot,                            \
      .variant = PACKED | (signs), .extension = "cl_khr_integer_dot_product")
#define CONVERT(function, type, ...)                                                               \
  ROW(function, "c=g", NUMBERS, ANY_WIDTH, .values = rule_convert, .syntax = SYNTAX_CONVERT,       \
      .to = SCALAR_##type, __VA_ARGS__)
#define CONVERT_INTEGER(function, type)                                                            \
  CONVERT(function, type, ), CONVERT(function##_sat, type, .saturates = true)

#define AT_BOTH (AT_ZERO | AT_INFINITY)

// clang-format off
const Builtin builtin_table[] = {
  //                     ULPs: float  embedded  double  half  embedded half
  //                                                  prescribed            shape       unsafe maths
  MATHS(acos,    "g=g",   4,  4,  4,  2,   3,         AT_ONE,               PLAIN,      4096),
  MATHS(acosh,   "g=g",   4,  4,  4,  2,   3,         AT_ONE,               PLAIN,      DERIVED),
  MATHS(acospi,  "g=g",   5,  5,  5,  2,   3,         AT_ONE,               PLAIN,      DERIVED),
  MATHS(asin,    "g=g",   4,  4,  4,  2,   3,         AT_ZERO,              PLAIN,      4096),
  MATHS(asinh,   "g=g",   4,  4,  4,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(asinpi,  "g=g",   5,  5,  5,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(atan,    "g=g",   5,  5,  5,  2,   3,         AT_ZERO,              PLAIN,      4096),
  MATHS(atan2,   "g=gg",  6,  6,  6,  2,   3,         AT_BOTH,              PLAIN,      DERIVED),
  MATHS(atan2pi, "g=gg",  6,  6,  6,  2,   3,         AT_BOTH,              PLAIN,      DERIVED),
  MATHS(atanh,   "g=g",   5,  5,  5,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(atanpi,  "g=g",   5,  5,  5,  2,   3,         AT_BOTH,              PLAIN,      DERIVED),
  MATHS(cbrt,    "g=g",   2,  4,  2,  2,   2,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(cos,     "g=g",   4,  4,  4,  2,   2,         AT_ZERO,              COSINE,     WAVE),
  MATHS(cosh,    "g=g",   4,  4,  4,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(cospi,   "g=g",   4,  4,  4,  2,   2,         AT_ZERO | AT_ROOTS,   COSINE_PI,  WAVE),
  MATHS(degrees, "g=g",   2,  2,  2,  2,   2,         0,                    PLAIN,      SAME),
  MATHS(erf,     "g=g",  16, 16, 16,  4,   4,         AT_BOTH,              PLAIN,      SAME),
  MATHS(erfc,    "g=g",  16, 16, 16,  4,   4,         AT_INFINITY,          PLAIN,      SAME),
  MATHS(exp,     "g=g",   3,  4,  3,  2,   3,         AT_BOTH,              PLAIN,      EXPONENTIAL),
  MATHS(exp10,   "g=g",   3,  4,  3,  2,   3,         AT_INFINITY,          PLAIN,      DERIVED),
  MATHS(exp2,    "g=g",   3,  4,  3,  2,   3,         AT_BOTH,              PLAIN,      EXPONENTIAL),
  MATHS(expm1,   "g=g",   3,  4,  3,  2,   3,         AT_BOTH,              PLAIN,      DERIVED),
  MATHS(hypot,   "g=gg",  4,  4,  4,  2,   3,         AT_ZERO,              PLAIN,      SAME),
  MATHS(log,     "g=g",   3,  4,  3,  2,   3,         AT_ONE,               PLAIN,      LOGARITHM),
  MATHS(log10,   "g=g",   3,  4,  3,  2,   3,         AT_ONE,               PLAIN,      LOGARITHM),
  MATHS(log1p,   "g=g",   2,  4,  2,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(log2,    "g=g",   3,  4,  3,  2,   3,         AT_ONE,               PLAIN,      LOGARITHM),
  MATHS(pow,     "g=gg", 16, 16, 16,  4,   5,         AT_BOTH | AT_ONE,     POWER,      DERIVED),
  MATHS(powr,    "g=gg", 16, 16, 16,  4,   5,         AT_ZERO | AT_ONE,     PLAIN,      DERIVED),
  MATHS(radians, "g=g",   2,  2,  2,  2,   2,         0,                    PLAIN,      SAME),
  MATHS(rootn,   "g=gi", 16, 16, 16,  4,   5,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(rsqrt,   "g=g",   2,  4,  2,  1,   1,         0,                    PLAIN,      SAME),
  MATHS(sin,     "g=g",   4,  4,  4,  2,   2,         AT_ZERO,              SINE,       WAVE),
  MATHS(sinh,    "g=g",   4,  4,  4,  2,   3,         AT_ZERO,              PLAIN,      DERIVED),
  MATHS(sinpi,   "g=g",   4,  4,  4,  2,   2,         AT_ROOTS,             SINE_PI,    WAVE),
  MATHS(tan,     "g=g",   5,  5,  5,  2.5, 3,         AT_ZERO,              TANGENT,    DERIVED),
  MATHS(tanh,    "g=g",   5,  5,  5,  2,   3,         AT_BOTH,              PLAIN,      DERIVED),
  MATHS(tanpi,   "g=g",   6,  6,  6,  2,   3,         AT_ROOTS,             TANGENT_PI, DERIVED),
  MATHS(tgamma,  "g=g",  16, 16, 16,  4,   4,         0,                    GAMMA,      SAME),
  FLOAT(pown,    "g=gi", BOUNDED(pow, AT_ZERO, PLAIN, DERIVED, 16, 16, 16, 4, 5)),
  FLOAT(sincos,  "g=gG", BOUNDED(sin, AT_ZERO, SINE, WAVE, 4, 4, 4, 2, 2),
        .second_reference = &reference_cos),

  HALF_AND_NATIVE(cos,    "g=g",  AT_ZERO,          COSINE),
  HALF_AND_NATIVE(divide, "g=gg", 0,                PLAIN),
  HALF_AND_NATIVE(exp,    "g=g",  AT_BOTH,          PLAIN),
  HALF_AND_NATIVE(exp10,  "g=g",  AT_INFINITY,      PLAIN),
  HALF_AND_NATIVE(exp2,   "g=g",  AT_BOTH,          PLAIN),
  HALF_AND_NATIVE(log,    "g=g",  AT_ONE,           PLAIN),
  HALF_AND_NATIVE(log10,  "g=g",  AT_ONE,           PLAIN),
  HALF_AND_NATIVE(log2,   "g=g",  AT_ONE,           PLAIN),
  HALF_AND_NATIVE(powr,   "g=gg", AT_ZERO | AT_ONE, PLAIN),
  HALF_AND_NATIVE(recip,  "g=g",  0,                PLAIN),
  HALF_AND_NATIVE(rsqrt,  "g=g",  0,                PLAIN),
  HALF_AND_NATIVE(sin,    "g=g",  AT_ZERO,          SINE),
  HALF_AND_NATIVE(sqrt,   "g=g",  AT_ZERO,          PLAIN),
  HALF_AND_NATIVE(tan,    "g=g",  AT_ZERO,          TANGENT),

  OPERATOR(add, "+"), OPERATOR(subtract, "-"), OPERATOR(multiply, "*"), OPERATOR(divide, "/"),
  MONOTONIC(ceil), MONOTONIC(floor), MONOTONIC(rint), MONOTONIC(round), MONOTONIC(trunc),
  MONOTONIC(fabs), MONOTONIC(logb),
  FLOAT(copysign,   "g=gg",        .spans = rule_copysign),
  FLOAT(fdim,       "g=gg",        .spans = rule_fdim),
  FLOAT(fma,        "g=ggg",       .values = rule_fma),
  FLOAT(fmax,       "g=gg g=gs",   .spans = rule_fmin_fmax, .variant = CHOOSE_GREATEST),
  FLOAT(fmin,       "g=gg g=gs",   .spans = rule_fmin_fmax, .variant = CHOOSE_LEAST),
  FLOAT(fmod,       "g=gg",        .spans = rule_fmod),
  FLOAT(fract,      "g=gG",        .spans = rule_fract),
  FLOAT(frexp,      "g=gP",        .spans = rule_frexp),
  FLOAT(ilogb,      "i=g",         .spans = rule_ilogb),
  FLOAT(ldexp,      "g=gi g=gI",   .spans = rule_ldexp),
  FLOAT(lgamma,     "g=g",         ),
  FLOAT(lgamma_r,   "g=gP",        .spans = rule_lgamma_sign),
  FLOAT(mad,        "g=ggg",       .values = rule_mad),
  FLOAT(maxmag,     "g=gg",        .spans = rule_by_magnitude, .variant = CHOOSE_GREATEST),
  FLOAT(minmag,     "g=gg",        .spans = rule_by_magnitude, .variant = CHOOSE_LEAST),
  FLOAT(modf,       "g=gG",        .spans = rule_modf),
  FLOAT(nan,        "g=u",         .values = rule_nan),
  FLOAT(nextafter,  "g=gg",        .spans = rule_nextafter),
  FLOAT(remainder,  "g=gg",        .spans = rule_remainder),
  FLOAT(remquo,     "g=ggP",       .spans = rule_remainder),
  FLOAT(sqrt,       "g=g",         .values = rule_sqrt),

  FLOAT(clamp,      "g=ggg g=gss", .spans = rule_clamp),
  FLOAT(max,        "g=gg g=gs",   .spans = rule_min_max, .variant = CHOOSE_GREATEST),
  FLOAT(min,        "g=gg g=gs",   .spans = rule_min_max, .variant = CHOOSE_LEAST),
  FLOAT(mix,        "g=ggg g=ggs", .spans = rule_mix),
  FLOAT(sign,       "g=g",         .spans = rule_sign),
  FLOAT(smoothstep, "g=ggg g=ssg", .spans = rule_smoothstep),
  FLOAT(step,       "g=gg g=sg",   .spans = rule_step),

  ROW(cross, "g=gg", FLOATS, WIDTH(3) | WIDTH(4), .vectors = rule_cross),
  ROW(dot,   "s=gg", FLOATS, UP_TO_4,             .vectors = rule_dot),
  GEOMETRIC(distance,  "s=gg", rule_length),
  GEOMETRIC(length,    "s=g",  rule_length),
  GEOMETRIC(normalize, "g=g",  rule_normalize),

  INTEGER(abs,      "u=g",         .integers = rule_abs),
  INTEGER(abs_diff, "u=gg",        .integers = rule_abs_diff),
  INTEGER(add_sat,  "g=gg",        .integers = rule_add_sat),
  INTEGER(clamp,    "g=ggg g=gss", .integers = rule_integer_clamp),
  INTEGER(clz,      "g=g",         .integers = rule_clz),
  INTEGER(ctz,      "g=g",         .integers = rule_ctz, .since = 200),
  INTEGER(hadd,     "g=gg",        .integers = rule_hadd),
  INTEGER(mad_hi,   "g=ggg",       .integers = rule_mad_hi),
  INTEGER(mad_sat,  "g=ggg",       .integers = rule_mad_sat),
  INTEGER(max,      "g=gg g=gs",   .integers = rule_integer_max),
  INTEGER(min,      "g=gg g=gs",   .integers = rule_integer_min),
  INTEGER(mul_hi,   "g=gg",        .integers = rule_mul_hi),
  INTEGER(popcount, "g=g",         .integers = rule_popcount),
  INTEGER(rhadd,    "g=gg",        .integers = rule_rhadd),
  INTEGER(rotate,   "g=gg",        .integers = rule_rotate),
  INTEGER(sub_sat,  "g=gg",        .integers = rule_sub_sat),
  ROW(mad24,    "g=ggg", OF(INT) | OF(UINT),                 ANY_WIDTH, .integers = rule_mad24),
  ROW(mul24,    "g=gg",  OF(INT) | OF(UINT),                 ANY_WIDTH, .integers = rule_mul24),
  ROW(upsample, "w=gu",  INTEGERS & ~(OF(LONG) | OF(ULONG)), ANY_WIDTH, .integers = rule_upsample),
  BIT_FIELD(bit_reverse,               "g=g"),
  BIT_FIELD(bitfield_extract_signed,   "n=gUU"),
  BIT_FIELD(bitfield_extract_unsigned, "u=gUU"),
  BIT_FIELD(bitfield_insert,           "g=ggUU"),
  BYTE_DOT(dot,         "I=gg I=gu I=ug U=uu"),
  BYTE_DOT(dot_acc_sat, "I=ggI I=guI I=ugI U=uuU"),
  PACKED_DOT(dot_4x8packed_ss_int,          "I=gg",  PACKED_FIRST_SIGNED | PACKED_SECOND_SIGNED),
  PACKED_DOT(dot_4x8packed_su_int,          "I=gg",  PACKED_FIRST_SIGNED),
  PACKED_DOT(dot_4x8packed_us_int,          "I=gg",  PACKED_SECOND_SIGNED),
  PACKED_DOT(dot_4x8packed_uu_uint,         "U=gg",  0),
  PACKED_DOT(dot_acc_sat_4x8packed_ss_int,  "I=ggI", PACKED_FIRST_SIGNED | PACKED_SECOND_SIGNED),
  PACKED_DOT(dot_acc_sat_4x8packed_su_int,  "I=ggI", PACKED_FIRST_SIGNED),
  PACKED_DOT(dot_acc_sat_4x8packed_us_int,  "I=ggI", PACKED_SECOND_SIGNED),
  PACKED_DOT(dot_acc_sat_4x8packed_uu_uint, "U=ggU", 0),

  COMPARISON(isequal,        ORDER_EQUAL),
  COMPARISON(isgreater,      ORDER_GREATER),
  COMPARISON(isgreaterequal, ORDER_GREATER | ORDER_EQUAL),
  COMPARISON(isless,         ORDER_LESS),
  COMPARISON(islessequal,    ORDER_LESS | ORDER_EQUAL),
  COMPARISON(islessgreater,  ORDER_LESS | ORDER_GREATER),
  COMPARISON(isnotequal,     ORDER_LESS | ORDER_GREATER | ORDER_UNORDERED),
  COMPARISON(isordered,      ORDER_LESS | ORDER_GREATER | ORDER_EQUAL),
  COMPARISON(isunordered,    ORDER_UNORDERED),
  FLOAT(isfinite, "r=g", .spans = rule_classify, .variant = CLASS_NORMAL | CLASS_TINY),
  FLOAT(isinf,    "r=g", .spans = rule_classify, .variant = CLASS_INFINITE),
  FLOAT(isnan,    "r=g", .spans = rule_classify, .variant = CLASS_NAN),
  FLOAT(isnormal, "r=g", .spans = rule_classify, .variant = CLASS_NORMAL),
  FLOAT(signbit,  "r=g", .spans = rule_signbit),
  ROW(all,       "I=g",         SIGNED,  ANY_WIDTH,   .vectors = rule_all),
  ROW(any,       "I=g",         SIGNED,  ANY_WIDTH,   .vectors = rule_any),
  ROW(bitselect, "g=ggg",       NUMBERS, ANY_WIDTH,   .values = rule_bitselect),
  ROW(select,    "g=ggn g=ggu", NUMBERS, ANY_WIDTH,   .values = rule_select),
  ROW(shuffle,   "M=gm",        NUMBERS, EVEN_WIDTHS, .vectors = rule_shuffle),
  ROW(shuffle2,  "M=ggm",       NUMBERS, EVEN_WIDTHS, .vectors = rule_shuffle),

  CONVERT_INTEGER(convert_char, CHAR),   CONVERT_INTEGER(convert_uchar, UCHAR),
  CONVERT_INTEGER(convert_short, SHORT), CONVERT_INTEGER(convert_ushort, USHORT),
  CONVERT_INTEGER(convert_int, INT),     CONVERT_INTEGER(convert_uint, UINT),
  CONVERT_INTEGER(convert_long, LONG),   CONVERT_INTEGER(convert_ulong, ULONG),
  CONVERT(convert_half, HALF, ), CONVERT(convert_float, FLOAT, ), CONVERT(convert_double, DOUBLE, ),
  ROW(vload_half,   "g=h", OF(FLOAT),              ANY_WIDTH,
      .values = rule_convert, .syntax = SYNTAX_LOAD_HALF),
  ROW(vloada_half,  "g=h", OF(FLOAT),              ANY_WIDTH & ~WIDTH(1),
      .values = rule_convert, .syntax = SYNTAX_LOAD_HALF),
  ROW(vstore_half,  "h=g", OF(FLOAT) | OF(DOUBLE), ANY_WIDTH,
      .values = rule_convert, .syntax = SYNTAX_STORE_HALF),
  ROW(vstorea_half, "h=g", OF(FLOAT) | OF(DOUBLE), ANY_WIDTH & ~WIDTH(1),
      .values = rule_convert, .syntax = SYNTAX_STORE_HALF),
};
// clang-format on

const size_t builtin_count = COUNT_OF(builtin_table);
