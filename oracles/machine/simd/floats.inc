// Float loops, for finite numbers and ranges: numeric/arithmetic.c, sixteen lanes at a time.
// Ends are compared by rank, an integer that sets -0 below +0. For one factor's end, its sign
// says which end of the other factor gives the least product, so two corners do for four.

#if BITS == 32
#define FMA __builtin_fmaf
#define FABS __builtin_fabsf
#define RINT __builtin_rintf
#define FLOAT_MAX 0x1.fffffep127f
#define FAR_FROM_SUBNORMAL 0x1p-40f  // No sum of products of such numbers is subnormal.
#define LEAST_SURE_PRODUCT 0x1p-100f // Above this, fma shows a product's rounding error.
#else
#define FMA __builtin_fma
#define FABS __builtin_fabs
#define RINT __builtin_rint
#define FLOAT_MAX 0x1.fffffffffffffp1023
#define FAR_FROM_SUBNORMAL 0x1p-300
#define LEAST_SURE_PRODUCT 0x1p-900
#endif

// Its own inverse.
INLINE SignedLane NAME(flip)(Lane bits) {
  return (SignedLane)(bits ^ (Lane)((SignedLane)bits >> (BITS - 1)) >> 1);
}

#define RANK(value) NAME(flip)(NAME(bits)(value))
#define UNRANK(rank) NAME(number)((Lane)NAME(flip)((Lane)(rank)))
#define IS_NEGATIVE(value) ((SignedLane)NAME(bits)(value) < 0)

INLINE SignedLane NAME(least)(SignedLane a, SignedLane b) {
  return LEAST(a, b);
}

INLINE SignedLane NAME(greatest)(SignedLane a, SignedLane b) {
  return GREATEST(a, b);
}

// Where subnormals may be flushed, numbers near them and ranges that end at zero are irregular.
INLINE uint32_t NAME(may_flush)(Float low, Float high) {
  uint32_t is_zero = (low == 0) & (NAME(bits)(low) == NAME(bits)(high));
  return ((FABS(low) < FAR_FROM_SUBNORMAL) | (FABS(high) < FAR_FROM_SUBNORMAL)) & !is_zero;
}

#define IS_EXACT(n) (kind == FLOATS_EXACT || (kind == FLOATS_EXACT_FACTORS && (n) < 2))

// Declares x_low, x_high and x_state for operand n, and notes what is special about it.
#define OPERAND(x, n)                                                                              \
  Float x##_low = NAME(number)(lows##n[i] & live);                                                 \
  Float x##_high = IS_EXACT(n) ? x##_low : NAME(number)(highs##n[i] & live);                       \
  uint32_t x##_state = IS_EXACT(n) ? 0 : states##n[i];                                             \
  any |= x##_state;                                                                                \
  is_nan |= (x##_state & (VALUE_NAN | VALUE_RANGE)) == VALUE_NAN;                                  \
  probe += x##_low + x##_high;                                                                     \
  odd |= kind == FLOATS_FLUSHING ? NAME(may_flush)(x##_low, x##_high) : 0

// Declares x_least and x_greatest: the summand, and whatever a product may be that rounds to it.
#define SUMMAND(x)                                                                                 \
  Lane x##_step = (x##_state & fusable) / VALUE_PRODUCT;                                           \
  Float x##_least = UNRANK((Lane)RANK(x##_low) - x##_step);                                        \
  Float x##_greatest = UNRANK((Lane)RANK(x##_high) + x##_step);                                    \
  odd |= x##_state & fusable & (ALL(x##_low == 0) | ALL(x##_high == 0))

#define MAY_HAVE_UNDERFLOWED(x)                                                                    \
  (x##_state & VALUE_PRODUCT &                                                                     \
   (ALL(FABS(x##_low) < LEAST_SURE_PRODUCT) | ALL(FABS(x##_high) < LEAST_SURE_PRODUCT)))

// Declares the partners of x's two ends that give the least (down) and the greatest (up) product.
#define FACTORS(x, y)                                                                              \
  odd |= MAY_HAVE_UNDERFLOWED(x) | MAY_HAVE_UNDERFLOWED(y);                                        \
  Float x##_down0 = IS_NEGATIVE(x##_low) ? y##_high : y##_low;                                     \
  Float x##_down1 = IS_NEGATIVE(x##_high) ? y##_high : y##_low;                                    \
  Float x##_up0 = IS_NEGATIVE(x##_low) ? y##_low : y##_high;                                       \
  Float x##_up1 = IS_NEGATIVE(x##_high) ? y##_low : y##_high
#define PRODUCT_LOW(x) NAME(least)(RANK(x##_low * x##_down0), RANK(x##_high * x##_down1))
#define PRODUCT_HIGH(x) NAME(greatest)(RANK(x##_low * x##_up0), RANK(x##_high * x##_up1))
#define FUSED_LOW(x, z)                                                                            \
  NAME(least)(RANK(FMA(x##_low, x##_down0, z)), RANK(FMA(x##_high, x##_down1, z)))
#define FUSED_HIGH(x, z)                                                                           \
  NAME(greatest)(RANK(FMA(x##_low, x##_up0, z)), RANK(FMA(x##_high, x##_up1, z)))

#define PLANES(n)                                                                                  \
  const Lane *lows##n = sweep->in[n].low, *highs##n = sweep->in[n].high;                           \
  const uint32_t *states##n = sweep->in[n].state;                                                  \
  (void)lows##n, (void)highs##n, (void)states##n

// `body` declares its operands, and then `result` finishes the lane.
#define FLOAT_LOOP(name, Result, body, result)                                                     \
  INLINE uint32_t NAME(name)(const Sweep *sweep, const FloatsKind kind) {                          \
    PLANES(0);                                                                                     \
    PLANES(1);                                                                                     \
    PLANES(2);                                                                                     \
    PLANES(3);                                                                                     \
    const uint32_t *mask = sweep->mask;                                                            \
    Result *out_lows = sweep->out.low, *out_highs = sweep->out.high;                               \
    uint32_t *out_states = sweep->out.state, found = 0;                                            \
    const Instruction *instruction = sweep->instruction;                                           \
    const uint32_t fusable =                                                                       \
        instruction->op == OP_FLOAT_MULTIPLY_ADD || instruction->flags & FLAG_CONTRACT             \
            ? VALUE_PRODUCT                                                                        \
            : 0;                                                                                   \
    const uint32_t orders = (uint32_t)instruction->immediate;                                      \
    const size_t count = sweep->count;                                                             \
    const double ulps = sweep->ulps;                                                               \
    (void)fusable, (void)orders, (void)ulps, (void)out_highs;                                      \
    EACH_LANE_WITH(count, reduction(| : found)) {                                                  \
      const Lane live = (Lane)(SignedLane)(int32_t)mask[i];                                        \
      uint32_t any = 0, is_nan = 0, odd = 0, state = 0;                                            \
      Float probe = 0;                                                                             \
      body;                                                                                        \
      result;                                                                                      \
      state = any & VALUE_UNKNOWN ? any & (VALUE_UNKNOWN | VALUE_UNINITIALISED) : state;           \
      out_states[i] = state &= mask[i];                                                            \
      found |= state;                                                                              \
    }                                                                                              \
    return found;                                                                                  \
  }                                                                                                \
  static uint32_t NAME(name##_exact)(const Sweep *sweep) {                                         \
    return NAME(name)(sweep, FLOATS_EXACT);                                                        \
  }                                                                                                \
  static uint32_t NAME(name##_ranges)(const Sweep *sweep) {                                        \
    return NAME(name)(sweep, FLOATS_RANGES);                                                       \
  }                                                                                                \
  static uint32_t NAME(name##_flushing)(const Sweep *sweep) {                                      \
    return NAME(name)(sweep, FLOATS_FLUSHING);                                                     \
  }

// `probe` is finite only if every end is.
#define NUMBER_RESULT                                                                              \
  odd |= ALL(!(FABS(probe + low + high) <= FLOAT_MAX)) | (any & VALUE_NAN);                        \
  odd |= ALL(kind == FLOATS_FLUSHING) & ALL(NAME(bits)(low) != NAME(bits)(high)) &                 \
         ALL((low == 0) | (high == 0));                                                            \
  out_lows[i] = NAME(bits)(low);                                                                   \
  out_highs[i] = NAME(bits)(high);                                                                 \
  state |= NAME(bits)(low) != NAME(bits)(high) ? VALUE_RANGE : 0;                                  \
  state = odd ? LANE_IRREGULAR : state;                                                            \
  state = is_nan ? VALUE_NAN : state

#define ADD_BODY                                                                                   \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  SUMMAND(a);                                                                                      \
  SUMMAND(b);                                                                                      \
  Float low = a_least + b_least;                                                                   \
  Float high = a_greatest + b_greatest
FLOAT_LOOP(float_add, Lane, ADD_BODY, NUMBER_RESULT)

#define MULTIPLY_BODY                                                                              \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  FACTORS(a, b);                                                                                   \
  Float low = UNRANK(PRODUCT_LOW(a));                                                              \
  Float high = UNRANK(PRODUCT_HIGH(a));                                                            \
  state = ALL(((any & VALUE_RANGE) != 0) | (FMA(a_low, b_low, -low) != 0)) & fusable;              \
  odd |= fusable & ALL(FABS(low) < LEAST_SURE_PRODUCT) & ALL(a_low != 0) & ALL(b_low != 0) &       \
         ALL((any & VALUE_RANGE) == 0)
FLOAT_LOOP(float_multiply, Lane, MULTIPLY_BODY, NUMBER_RESULT)

#define FMA_BODY                                                                                   \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  OPERAND(c, 2);                                                                                   \
  FACTORS(a, b);                                                                                   \
  Float low = UNRANK(FUSED_LOW(a, c_low));                                                         \
  Float high = UNRANK(FUSED_HIGH(a, c_high))
FLOAT_LOOP(float_fma, Lane, FMA_BODY, NUMBER_RESULT)

#define MULTIPLY_ADD_BODY                                                                          \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  OPERAND(c, 2);                                                                                   \
  FACTORS(a, b);                                                                                   \
  SUMMAND(c);                                                                                      \
  Float least = UNRANK(PRODUCT_LOW(a)) + c_least;                                                  \
  Float greatest = UNRANK(PRODUCT_HIGH(a)) + c_greatest;                                           \
  Float low = UNRANK(NAME(least)(FUSED_LOW(a, c_low), RANK(least)));                               \
  Float high = UNRANK(NAME(greatest)(FUSED_HIGH(a, c_high), RANK(greatest)));                      \
  probe += least + greatest
FLOAT_LOOP(float_multiply_add, Lane, MULTIPLY_ADD_BODY, NUMBER_RESULT)

// The step of a dot product.
static uint32_t NAME(add_exact_product)(const Sweep *sweep) {
  return NAME(float_multiply_add)(sweep, FLOATS_EXACT_FACTORS);
}

#define TWO_PRODUCTS_BODY                                                                          \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  OPERAND(c, 2);                                                                                   \
  OPERAND(d, 3);                                                                                   \
  FACTORS(a, b);                                                                                   \
  FACTORS(c, d);                                                                                   \
  Float p_low = UNRANK(PRODUCT_LOW(a));                                                            \
  Float p_high = UNRANK(PRODUCT_HIGH(a));                                                          \
  Float q_low = UNRANK(PRODUCT_LOW(c));                                                            \
  Float q_high = UNRANK(PRODUCT_HIGH(c));                                                          \
  Float low = UNRANK(                                                                              \
      NAME(least)(NAME(least)(FUSED_LOW(a, q_low), FUSED_LOW(c, p_low)), RANK(p_low + q_low)));    \
  Float high = UNRANK(NAME(greatest)(NAME(greatest)(FUSED_HIGH(a, q_high), FUSED_HIGH(c, p_high)), \
                                     RANK(p_high + q_high)));                                      \
  probe += (p_low + p_high) + (q_low + q_high)
FLOAT_LOOP(float_two_products, Lane, TWO_PRODUCTS_BODY, NUMBER_RESULT)

#if BITS == 32
INLINE double ulp_of(double number) {
  return number_64(bits_64(number) & 0x7ff0000000000000) * 0x1p-23;
}

// The greatest float within `ulps` of the quotients from `low` to `high`, as span_within_ulps has
// it.
INLINE float NAME(last_quotient)(double low, double high, double ulps) {
  double reach = high - ulps * ulp_of(high);
  double bound = high + ulps * ulp_of(high < 0 ? GREATEST(low, reach) : high);
  float nearest = (float)bound;
  return UNRANK((Lane)RANK(nearest) - ((nearest > bound) & (ulps != 0)));
}
#else
INLINE double NAME(last_quotient)(double low, double high, double ulps) {
  (void)low, (void)ulps; // Doubles divide exactly in every mode that the loops are for.
  return high;
}
#endif

// Irregular are divisors that reach zero, and quotients near an end of the exponents.
#define DIVIDE_BODY                                                                                \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  uint32_t fits = (b_low > 0) | (b_high < 0);                                                      \
  Float first = b_high < 0 ? a_high : a_low;                                                       \
  Float last = b_high < 0 ? a_low : a_high;                                                        \
  Float first_by = IS_NEGATIVE(first) ? b_low : b_high;                                            \
  Float last_by = IS_NEGATIVE(last) ? b_high : b_low;                                              \
  double least = (double)first / (fits ? first_by : 1);                                            \
  double greatest = (double)last / (fits ? last_by : 1);                                           \
  uint32_t is_zero = (a_low == 0) & (NAME(bits)(a_low) == NAME(bits)(a_high));                     \
  Float low = -NAME(last_quotient)(-greatest, -least, ulps);                                       \
  Float high = NAME(last_quotient)(least, greatest, ulps);                                         \
  low = is_zero ? (Float)least : low;                                                              \
  high = is_zero ? (Float)least : high;                                                            \
  probe += 2 * low;                                                                                \
  probe += 2 * high;                                                                               \
  odd |= ALL(!fits) | (ALL(!is_zero) & (ALL(FABS(low) < LEAST_SURE_PRODUCT) |                      \
                                        ALL(FABS(high) < LEAST_SURE_PRODUCT)))
FLOAT_LOOP(float_divide, Lane, DIVIDE_BODY, NUMBER_RESULT)

#define NEGATE_BODY                                                                                \
  OPERAND(a, 0);                                                                                   \
  Float low = -a_high;                                                                             \
  Float high = -a_low;                                                                             \
  state = a_state & VALUE_PRODUCT
FLOAT_LOOP(float_negate, Lane, NEGATE_BODY, NUMBER_RESULT)

#define ABSOLUTE_BODY                                                                              \
  OPERAND(a, 0);                                                                                   \
  Float low = a_low > 0 ? a_low : a_high < 0 ? -a_high : 0;                                        \
  Float high = GREATEST(FABS(a_low), FABS(a_high));                                                \
  state = a_state & VALUE_PRODUCT
FLOAT_LOOP(float_absolute, Lane, ABSOLUTE_BODY, NUMBER_RESULT)

#define COPY_BODY                                                                                  \
  OPERAND(a, 0);                                                                                   \
  Float low = a_low;                                                                               \
  Float high = a_high;                                                                             \
  state = a_state & VALUE_PRODUCT
FLOAT_LOOP(float_copy, Lane, COPY_BODY, NUMBER_RESULT)

#define COMPARE_BODY                                                                               \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  uint32_t possible = (a_low < b_high ? ORDER_LESS : 0U) | (a_high > b_low ? ORDER_GREATER : 0U) | \
                      (ALL(a_low <= b_high) & ALL(b_low <= a_high) & ORDER_EQUAL);                 \
  possible = (is_nan | !possible) ? ORDER_UNORDERED : possible;                                    \
  possible |= any & VALUE_NAN ? ORDER_UNORDERED : 0U
#define COMPARE_RESULT                                                                             \
  out_lows[i] = (possible & orders) != 0;                                                          \
  state = ALL((possible & orders) != 0) & ALL((possible & ~orders) != 0) & VALUE_UNKNOWN;          \
  state = odd ? LANE_IRREGULAR : state;                                                            \
  (void)probe
FLOAT_LOOP(float_compare, uint32_t, COMPARE_BODY, COMPARE_RESULT)

// To an integer of up to 32 bits. The upper half of uint, and saturation at 32 bits, are left to
// the lanes.
INLINE uint32_t NAME(round_to_integer)(const Sweep *sweep, bool to_nearest, bool saturates) {
  PLANES(0);
  const Scalar to = sweep->instruction->conversion.to;
  const uint32_t *mask = sweep->mask, used = (uint32_t)scalar_mask(to);
  const Float end = (Float)(scalar_is_signed(to) || to == SCALAR_UINT ? used / 2 + 1 : used + 1);
  const Float start = scalar_is_signed(to) ? -end : 0;
  uint32_t *out = sweep->out.low, *out_highs = sweep->out.high, *out_states = sweep->out.state,
           found = 0;
  const size_t count = sweep->count;
  EACH_LANE_WITH(count, reduction(| : found)) {
    Float low = NAME(number)(lows0[i]), high = NAME(number)(highs0[i]);
    if (saturates) {
      low = GREATEST(start, LEAST(end - 1, low));
      high = GREATEST(start, LEAST(end - 1, high));
    }
    uint32_t fits =
        (low >= start) & (high < end) & ((states0[i] & (VALUE_NAN | VALUE_UNKNOWN)) == 0);
    if (to_nearest) {
      fits &= high <= end - 1;
      low = RINT(low);
      high = RINT(high);
    }
    int32_t least = (int32_t)(fits ? low : 0), greatest = (int32_t)(fits ? high : 0);
    uint32_t state = least == greatest ? 0 : VALUE_INTERVAL;
    state = (uint32_t)greatest - (uint32_t)least == used ? VALUE_UNKNOWN : state;
    out[i] = (uint32_t)least & used;
    out_highs[i] = (uint32_t)greatest & used;
    out_states[i] = state = (fits ? state : LANE_IRREGULAR) & mask[i];
    found |= state;
  }
  return found;
}

static uint32_t NAME(to_integer)(const Sweep *sweep) {
  const Instruction *instruction = sweep->instruction;
  bool saturates = instruction->conversion.saturate && scalar_size(instruction->conversion.to) < 4;
  if (instruction->conversion.rounding == ROUNDING_NEAREST)
    return saturates ? NAME(round_to_integer)(sweep, true, true)
                     : NAME(round_to_integer)(sweep, true, false);
  return saturates ? NAME(round_to_integer)(sweep, false, true)
                   : NAME(round_to_integer)(sweep, false, false);
}

// The sharpness of a range, as value_sharpness has it. The difference of close floats is exact.
INLINE uint32_t NAME(is_narrow)(Lane low_bits, Lane high_bits) {
  Float low = NAME(number)(low_bits), high = NAME(number)(high_bits);
  Float magnitude = GREATEST(FABS(low), FABS(high));
  return (magnitude <= FLOAT_MAX) &
         (((Lane)NAME(flip)(high_bits) - (Lane)NAME(flip)(low_bits) < 16) |
          (BITS == 32 ? (high - low) * 1024 < magnitude : high - low < magnitude / 1024));
}

#undef FMA
#undef FABS
#undef RINT
#undef FLOAT_MAX
#undef FAR_FROM_SUBNORMAL
#undef LEAST_SURE_PRODUCT
