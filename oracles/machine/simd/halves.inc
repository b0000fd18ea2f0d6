// Half loops, for normal numbers, ranges between them and exact zeros. A product of two halves is
// an exact float, so floats and the error of one sum give all that numeric/arithmetic.c computes.

enum { HALF_LEAST_NORMAL = 0x400, HALF_INFINITY = 0x7c00, HALF_REBIAS = 112 << 10 };

typedef struct {
  int32_t low, high; // Ranks.
  uint32_t product;  // VALUE_PRODUCT or 0.
  uint32_t odd;      // Not 0 if it, or anything that it was made from, is irregular.
} Half;

INLINE int32_t least_32(int32_t a, int32_t b) {
  return LEAST(a, b);
}

INLINE int32_t greatest_32(int32_t a, int32_t b) {
  return GREATEST(a, b);
}

INLINE int32_t half_flip(int32_t bits) {
  return bits ^ (bits >> 31 & 0x7fff);
}

INLINE int32_t half_size(int32_t rank) {
  return rank ^ rank >> 31;
}

INLINE float half_number(int32_t rank) {
  uint32_t size = (uint32_t)half_size(rank);
  return number_32(((size + HALF_REBIAS) << 13 & ALL(size != 0)) | ((uint32_t)rank & 1U << 31));
}

// To nearest. What is too small or too large gets some rank that is not ordinary.
INLINE int32_t half_round(uint32_t bits) {
  uint32_t size = bits & INT32_MAX;
  int32_t rounded = (int32_t)((size + 0xfff + (size >> 13 & 1)) >> 13) - HALF_REBIAS;
  return greatest_32(rounded, size != 0) ^ (int32_t)bits >> 31;
}

INLINE uint32_t half_is_normal(int32_t rank) {
  return ALL((uint32_t)(half_size(rank) - HALF_LEAST_NORMAL - 1) <
             HALF_INFINITY - HALF_LEAST_NORMAL - 1);
}

INLINE Half half_checked(int32_t low, int32_t high, uint32_t product, uint32_t odd) {
  uint32_t is_zero = ALL(low == high) & ALL(half_size(low) == 0);
  return (Half){low, high, product,
                odd | ~(is_zero | (half_is_normal(low) & half_is_normal(high)))};
}

INLINE Half half_of(uint32_t low, uint32_t high, uint32_t state) {
  return half_checked(half_flip((int32_t)(low << 16) >> 16), half_flip((int32_t)(high << 16) >> 16),
                      state & VALUE_PRODUCT, state & (VALUE_NAN | VALUE_UNKNOWN));
}

// As span_operand: the user of a result may see it unrounded.
INLINE Half half_seen(Half x) {
  int32_t step = (int32_t)x.product / VALUE_PRODUCT;
  return half_checked(x.low - step, x.high + step, 0, x.odd);
}

// The ranks that `product + summand` may have: it is rounded once, or first to a float.
INLINE Half half_sum(float product, float summand) {
  float sum = product + summand, taken = sum - product;
  float lost = (product - (sum - taken)) + (summand - taken);
  uint32_t bits = bits_32(sum), is_inexact = ALL(lost != 0);
  uint32_t to_odd = (bits - ((bits ^ bits_32(lost)) >> 31 & is_inexact)) | (is_inexact & 1);
  int32_t once = half_round(to_odd), twice = half_round(bits);
  return (Half){least_32(once, twice), greatest_32(once, twice),
                (is_inexact | ALL((bits & 0x1fff) != 0)) & VALUE_PRODUCT, 0};
}

// As fuse_and_mark.
INLINE Half half_fuse(Half a, Half b, Half c) {
  float a_low = half_number(a.low), a_high = half_number(a.high);
  float b_low = half_number(b.low), b_high = half_number(b.high);
  int32_t p = flip_32(bits_32(a_low * b_low)), q = flip_32(bits_32(a_low * b_high));
  int32_t r = flip_32(bits_32(a_high * b_low)), s = flip_32(bits_32(a_high * b_high));
  int32_t least = least_32(least_32(p, q), least_32(r, s));
  int32_t greatest = greatest_32(greatest_32(p, q), greatest_32(r, s));
  Half low = half_sum(number_32((uint32_t)flip_32((uint32_t)least)), half_number(c.low));
  Half high = half_sum(number_32((uint32_t)flip_32((uint32_t)greatest)), half_number(c.high));
  uint32_t has_range = ALL(((a.low ^ a.high) | (b.low ^ b.high) | (c.low ^ c.high)) != 0);
  return half_checked(low.low, high.high, low.product | (has_range & VALUE_PRODUCT),
                      a.odd | b.odd | c.odd);
}

INLINE Half half_add(Half a, Half b) {
  return half_fuse(a, (Half){0x3c00, 0x3c00, 0, 0}, b);
}

INLINE Half half_multiply(Half a, Half b) {
  return half_fuse(a, b, (Half){-1, -1, 0, 0});
}

INLINE Half half_hull(Half a, Half b) {
  return (Half){least_32(a.low, b.low), greatest_32(a.high, b.high), a.product | b.product,
                a.odd | b.odd};
}

INLINE Half half_multiply_add(Half a, Half b, Half c) {
  return half_hull(half_fuse(a, b, c), half_add(half_seen(half_multiply(a, b)), c));
}

INLINE Half half_two_products(Half a, Half b, Half c, Half d) {
  Half first = half_seen(half_multiply(a, b)), second = half_seen(half_multiply(c, d));
  return half_hull(half_hull(half_fuse(a, b, second), half_fuse(c, d, first)),
                   half_add(first, second));
}

INLINE Half half_negate(Half a) {
  return (Half){~a.high, ~a.low, a.product, a.odd};
}

INLINE Half half_of_float(uint32_t low, uint32_t high, uint32_t state) {
  return half_checked(half_round(low), half_round(high), 0, state & (VALUE_NAN | VALUE_UNKNOWN));
}

INLINE uint32_t half_bits(int32_t rank) {
  return (uint32_t)half_flip(rank) & UINT16_MAX;
}

INLINE uint32_t half_as_float(int32_t rank) {
  return bits_32(half_number(rank));
}

INLINE uint32_t half_state(Half x) {
  return x.odd ? LANE_IRREGULAR : x.product | (ALL(x.low != x.high) & VALUE_RANGE);
}

#define HALF_PLANES(n)                                                                             \
  const uint32_t *lows##n = sweep->in[n].low, *highs##n = sweep->in[n].high,                       \
                 *states##n = sweep->in[n].state;                                                  \
  (void)lows##n, (void)highs##n, (void)states##n
#define HELD(n) half_of(lows##n[i], highs##n[i], states##n[i])
#define SEEN(n) half_seen(HELD(n))

#define HALF_LOOP(name, expression, bits_of_rank)                                                  \
  static uint32_t name(const Sweep *sweep) {                                                       \
    HALF_PLANES(0);                                                                                \
    HALF_PLANES(1);                                                                                \
    HALF_PLANES(2);                                                                                \
    HALF_PLANES(3);                                                                                \
    const uint32_t *mask = sweep->mask;                                                            \
    uint32_t *lows = sweep->out.low, *highs = sweep->out.high, *states = sweep->out.state,         \
             found = 0;                                                                            \
    const size_t count = sweep->count;                                                             \
    EACH_LANE_FREELY(count) {                                                                      \
      Half result = expression;                                                                    \
      lows[i] = bits_of_rank(result.low);                                                          \
      highs[i] = bits_of_rank(result.high);                                                        \
      found |= states[i] = half_state(result) & mask[i];                                           \
    }                                                                                              \
    return found;                                                                                  \
  }

HALF_LOOP(halves_add, half_add(SEEN(0), SEEN(1)), half_bits)
HALF_LOOP(halves_multiply, half_multiply(SEEN(0), SEEN(1)), half_bits)
HALF_LOOP(halves_fma, half_fuse(SEEN(0), SEEN(1), SEEN(2)), half_bits)
HALF_LOOP(halves_multiply_add, half_multiply_add(SEEN(0), SEEN(1), SEEN(2)), half_bits)
HALF_LOOP(halves_two_products, half_two_products(SEEN(0), SEEN(1), SEEN(2), SEEN(3)), half_bits)
HALF_LOOP(halves_negate, half_negate(HELD(0)), half_bits)
HALF_LOOP(half_to_float, SEEN(0), half_as_float)
HALF_LOOP(float_to_half, half_of_float(lows0[i], highs0[i], states0[i]), half_bits)
