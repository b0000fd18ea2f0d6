// Conversions to floats, which round to nearest.

// `number` is an expression of `bits` and of `sign`, the source's sign bit.
#define FROM_INTEGER(name, Source, Target, number, irregular)                                      \
  static uint32_t name(const Sweep *sweep) {                                                       \
    const Source *in = sweep->in[0].low;                                                           \
    const uint32_t *states = sweep->in[0].state, *mask = sweep->mask;                              \
    const Source sign = (Source)scalar_sign_bit(sweep->instruction->scalar);                       \
    Target *out = sweep->out.low;                                                                  \
    uint32_t *out_states = sweep->out.state, found = 0;                                            \
    const size_t count = sweep->count;                                                             \
    (void)sign;                                                                                    \
    EACH_LANE_WITH(count, reduction(| : found)) {                                                  \
      Source bits = in[i];                                                                         \
      out[i] = (Target)(number);                                                                   \
      uint32_t state = ALL(((states[i] & ~(uint32_t)VALUE_PRODUCT) != 0) | (irregular)) &          \
                       mask[i] & LANE_IRREGULAR;                                                   \
      out_states[i] = state;                                                                       \
      found |= state;                                                                              \
    }                                                                                              \
    return found;                                                                                  \
  }

FROM_INTEGER(signed_to_float, uint32_t, float, (int32_t)((bits ^ sign) - sign), 0)
FROM_INTEGER(signed_to_double, uint32_t, double, (int32_t)((bits ^ sign) - sign), 0)
FROM_INTEGER(unsigned_to_float, uint32_t, float, bits, 0)
FROM_INTEGER(unsigned_to_double, uint32_t, double, bits, 0)
FROM_INTEGER(long_to_float, uint64_t, float, (int32_t)bits, bits >> 31 != 0)
FROM_INTEGER(long_to_double, uint64_t, double, (int32_t)bits, bits >> 31 != 0)

// Numbers that some mode may flush are irregular, and so are ranges that end at zero.
#define BETWEEN_FLOATS(name, Source, from, Target, to)                                             \
  static uint32_t name(const Sweep *sweep) {                                                       \
    const Source *lows = sweep->in[0].low, *highs = sweep->in[0].high;                             \
    const uint32_t *states = sweep->in[0].state, *mask = sweep->mask;                              \
    uint##to##_t *out_lows = sweep->out.low, *out_highs = sweep->out.high;                         \
    uint32_t *out_states = sweep->out.state, found = 0;                                            \
    const size_t count = sweep->count;                                                             \
    EACH_LANE_WITH(count, reduction(| : found)) {                                                  \
      Source low = lows[i], high = highs[i];                                                       \
      uint32_t is_zero = (low == 0) & (bits_##from(low) == bits_##from(high));                     \
      uint32_t ordinary = is_zero | (is_ordinary((float)low) & is_ordinary((float)high));          \
      out_lows[i] = bits_##to((Target)low);                                                        \
      out_highs[i] = bits_##to((Target)high);                                                      \
      uint32_t state = (Target)low == (Target)high ? 0 : VALUE_RANGE;                              \
      ordinary &= (states[i] & (VALUE_NAN | VALUE_UNKNOWN)) == 0;                                  \
      out_states[i] = state = (ordinary ? state : LANE_IRREGULAR) & mask[i];                       \
      found |= state;                                                                              \
    }                                                                                              \
    return found;                                                                                  \
  }

INLINE uint32_t is_ordinary(float number) {
  return (__builtin_fabsf(number) > 0x1p-126f) & (__builtin_fabsf(number) < 0x1p127f);
}

BETWEEN_FLOATS(float_to_double, float, 32, double, 64)
BETWEEN_FLOATS(double_to_float, double, 64, float, 32)
