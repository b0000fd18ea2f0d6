// The rules that the table names. A rule's results start out unknown, so it returns early where the
// specification says nothing.
#pragma once

#include "oracles/semantics/builtins/table.h"

struct Operation {
  const Builtin *builtin;
  const BuiltinCall *call;
  const FloatMode *mode;
  Scalar scalar;
  const Value *operands;
  BuiltinBound *bounds; // One for each result, or NULL.
};

static inline Value operation_result(const Operation *operation, Span span) {
  return span_result(operation->mode, operation->scalar, span);
}
// For a result that is rounded: unsafe maths may fold its computation into its user.
static inline Value operation_rounded_result(const Operation *operation, Span span) {
  Value value = operation_result(operation, span);
  if (operation->mode->unsafe && !(value.state & VALUE_UNKNOWN))
    value.state |= VALUE_PRODUCT;
  return value;
}
static inline void operation_note_bound(const Operation *operation, size_t result,
                                        long double exact, double ulps) {
  if (operation->bounds)
    operation->bounds[result] = (BuiltinBound){exact, ulps};
}

// What an integer rule returns outside its domain.
#define WIDE_UNDEFINED ((Wide)1 << 126)

typedef Wide IntegerRule(Scalar scalar, const Wide *x);
typedef void SpanRule(const Operation *operation, const Span *x, Value *results);
typedef void ValueRule(const Operation *operation, const Value *x, Value *results);

// integer.c
IntegerRule rule_abs, rule_abs_diff, rule_add_sat, rule_sub_sat, rule_hadd, rule_rhadd,
    rule_integer_clamp, rule_integer_max, rule_integer_min, rule_clz, rule_ctz, rule_popcount,
    rule_mul_hi, rule_mad_hi, rule_mad_sat, rule_mul24, rule_mad24, rule_rotate, rule_upsample,
    rule_bitfield_insert, rule_bitfield_extract_signed, rule_bitfield_extract_unsigned,
    rule_bit_reverse;
enum { PACKED = 1, PACKED_FIRST_SIGNED = 2, PACKED_SECOND_SIGNED = 4 };
ValueRule rule_integer_dot;

// maths.c
SpanRule rule_maths;

// exact.c
SpanRule rule_monotonic, rule_copysign, rule_fdim, rule_fmod, rule_remainder, rule_fract, rule_modf,
    rule_frexp, rule_ilogb, rule_ldexp, rule_nextafter, rule_lgamma_sign;
ValueRule rule_operator, rule_fma, rule_mad, rule_sqrt, rule_nan, rule_convert;

// common.c
enum { CHOOSE_LEAST, CHOOSE_GREATEST };
SpanRule rule_fmin_fmax, rule_min_max, rule_by_magnitude, rule_clamp, rule_mix, rule_step,
    rule_smoothstep, rule_sign;

// geometric.c
ValueRule rule_dot, rule_cross, rule_length, rule_normalize;
// Covers the rounding of our own sum of products, which columns.c forms in doubles.
#define DOT_MARGIN (1 + 0x1p-24)
double length_ulps(const BuiltinCall *call);

// relational.c
enum { CLASS_NAN = 1, CLASS_INFINITE = 2, CLASS_NORMAL = 4, CLASS_TINY = 8 };
SpanRule rule_classify, rule_signbit;
ValueRule rule_compare, rule_any, rule_all, rule_select, rule_bitselect, rule_shuffle;
