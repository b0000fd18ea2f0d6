// OpenCL C, "Integer Functions". Operands arrive as numbers, and results are wrapped to their type.
#include "oracles/semantics/builtins/rules.h"

static int bits_in(Scalar scalar) {
  return 8 * (int)scalar_size(scalar);
}

Wide rule_abs(Scalar scalar, const Wide *x) {
  (void)scalar;
  return x[0] < 0 ? -x[0] : x[0];
}

Wide rule_abs_diff(Scalar scalar, const Wide *x) {
  return rule_abs(scalar, (Wide[]){x[0] - x[1]});
}

Wide rule_add_sat(Scalar scalar, const Wide *x) {
  return wide_clamp(scalar, x[0] + x[1]);
}

Wide rule_sub_sat(Scalar scalar, const Wide *x) {
  return wide_clamp(scalar, x[0] - x[1]);
}

Wide rule_hadd(Scalar scalar, const Wide *x) {
  (void)scalar;
  return (x[0] + x[1]) >> 1;
}

Wide rule_rhadd(Scalar scalar, const Wide *x) {
  (void)scalar;
  return (x[0] + x[1] + 1) >> 1;
}

Wide rule_integer_clamp(Scalar scalar, const Wide *x) {
  (void)scalar;
  return x[1] > x[2] ? WIDE_UNDEFINED : x[0] < x[1] ? x[1] : x[0] > x[2] ? x[2] : x[0];
}

Wide rule_integer_max(Scalar scalar, const Wide *x) {
  (void)scalar;
  return x[0] < x[1] ? x[1] : x[0];
}

Wide rule_integer_min(Scalar scalar, const Wide *x) {
  (void)scalar;
  return x[1] < x[0] ? x[1] : x[0];
}

Wide rule_clz(Scalar scalar, const Wide *x) {
  return x[0] ? __builtin_clzll(wide_wrap(scalar, x[0])) - 64 + bits_in(scalar) : bits_in(scalar);
}

Wide rule_ctz(Scalar scalar, const Wide *x) {
  return x[0] ? __builtin_ctzll(wide_wrap(scalar, x[0])) : bits_in(scalar);
}

Wide rule_popcount(Scalar scalar, const Wide *x) {
  return __builtin_popcountll(wide_wrap(scalar, x[0]));
}

Wide rule_mul_hi(Scalar scalar, const Wide *x) {
  return (uint64_t)((unsigned __int128)x[0] * (unsigned __int128)x[1] >> bits_in(scalar));
}

Wide rule_mad_hi(Scalar scalar, const Wide *x) {
  return rule_mul_hi(scalar, x) + x[2];
}

Wide rule_mad_sat(Scalar scalar, const Wide *x) {
  if (scalar == SCALAR_ULONG && rule_mul_hi(scalar, x))
    return wide_greatest(scalar);
  return wide_clamp(scalar, x[0] * x[1] + x[2]);
}

Wide rule_mul24(Scalar scalar, const Wide *x) {
  Wide least = scalar_is_signed(scalar) ? -(1 << 23) : 0, end = least + (1 << 24);
  return x[0] < least || x[0] >= end || x[1] < least || x[1] >= end ? WIDE_UNDEFINED : x[0] * x[1];
}

Wide rule_mad24(Scalar scalar, const Wide *x) {
  Wide product = rule_mul24(scalar, x);
  return product == WIDE_UNDEFINED ? product : product + x[2];
}

Wide rule_rotate(Scalar scalar, const Wide *x) {
  int bits = bits_in(scalar), count = (int)(x[1] & (bits - 1));
  uint64_t word = wide_wrap(scalar, x[0]);
  return count ? word << count | word >> (bits - count) : word;
}

Wide rule_upsample(Scalar scalar, const Wide *x) {
  return x[0] * ((Wide)1 << bits_in(scalar)) + x[1];
}

Wide rule_bitfield_insert(Scalar scalar, const Wide *x) {
  if (x[2] + x[3] > bits_in(scalar))
    return WIDE_UNDEFINED;
  Wide field = ((Wide)1 << x[3]) - 1;
  return (x[0] & ~(field << x[2])) | (x[1] & field) << x[2];
}

Wide rule_bitfield_extract_unsigned(Scalar scalar, const Wide *x) {
  return x[1] + x[2] > bits_in(scalar) ? WIDE_UNDEFINED : x[0] >> x[1] & (((Wide)1 << x[2]) - 1);
}

Wide rule_bitfield_extract_signed(Scalar scalar, const Wide *x) {
  Wide field = rule_bitfield_extract_unsigned(scalar, x);
  if (field == WIDE_UNDEFINED || x[2] == 0)
    return field;
  Wide sign = (Wide)1 << (x[2] - 1);
  return (field ^ sign) - sign;
}

Wide rule_bit_reverse(Scalar scalar, const Wide *x) {
  Wide reversed = 0;
  for (int bit = 0; bit < bits_in(scalar); bit++)
    reversed = reversed << 1 | (x[0] >> bit & 1);
  return reversed;
}

// dot and dot_acc_sat of four bytes, in vectors or packed into words.
void rule_integer_dot(const Operation *operation, const Value *x, Value *results) {
  const BuiltinCall *call = operation->call;
  unsigned variant = operation->builtin->variant, width = call->width;
  bool accumulates = call->parameter_count == 3;
  for (unsigned i = 0; i < 2 * width + accumulates; i++)
    if (!value_is_exact(x[i]))
      return;
  Wide sum = accumulates ? wide_of(call->result.scalar, x[2 * width].low) : 0;
  for (unsigned i = 0; i < 4; i++) {
    Wide product = 1;
    for (unsigned side = 0; side < 2; side++) {
      Scalar byte = variant >> side & PACKED_FIRST_SIGNED ? SCALAR_CHAR : SCALAR_UCHAR;
      product *= variant & PACKED ? wide_of(byte, x[side].low >> 8 * i & 0xff)
                                  : wide_of(call->parameters[side].scalar, x[4 * side + i].low);
    }
    sum += product;
  }
  results[0] = value_exact(wide_wrap(call->result.scalar, wide_clamp(call->result.scalar, sum)));
}
