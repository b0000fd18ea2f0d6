// Float loops, for finite numbers and ranges: numeric/arithmetic.c, sixteen lanes at a time.
// For one factor's end, its sign says which end of the other factor gives the least product, so two
// corners do for four.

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

// To a rank, an integer that sets -0 below +0. It is its own inverse.
INLINE SignedLane NAME(flip)(Lane bits) {
  return (SignedLane)(bits ^ (Lane)((SignedLane)bits >> (BITS - 1)) >> 1);
}

#define IS_NEGATIVE(value) ((SignedLane)NAME(bits)(value) < 0)

// This sets -0 below +0. The bits of two negative floats, and only those, are in the reverse order.
INLINE bool NAME(is_above)(Float a, Float b) {
  SignedLane x = (SignedLane)NAME(bits)(a), y = (SignedLane)NAME(bits)(b);
  return (-(SignedLane)(x > y) ^ (x & y)) < 0;
}

INLINE Float NAME(lower)(Float a, Float b) {
  return NAME(is_above)(a, b) ? b : a;
}

INLINE Float NAME(higher)(Float a, Float b) {
  return NAME(is_above)(a, b) ? a : b;
}

// One step up if `moves` is all ones, or down with `down`. Not for zeroes.
INLINE Float NAME(stepped)(Float x, Lane moves, bool down) {
  Lane bits = NAME(bits)(x), step = ((Lane)((SignedLane)bits >> (BITS - 1)) | 1) & moves;
  return NAME(number)(down ? bits - step : bits + step);
}

// Where subnormals may be flushed, numbers near them and ranges that end at zero are irregular.
INLINE uint32_t NAME(may_flush)(Float low, Float high) {
  uint32_t is_zero = (low == 0) & (NAME(bits)(low) == NAME(bits)(high));
  return ((FABS(low) < FAR_FROM_SUBNORMAL) | (FABS(high) < FAR_FROM_SUBNORMAL)) & !is_zero;
}

#define IS_EXACT(n) (kind == FLOATS_EXACT || (kind == FLOATS_EXACT_FACTORS && (n) < 2))
#define STATE_OF(x, n)                                                                             \
  (kind == FLOATS_ANY || kind == FLOATS_FLUSHING ? states##n[i]                                    \
   : NAME(bits)(x##_low) != NAME(bits)(x##_high) ? VALUE_RANGE                                     \
                                                 : 0)

// Declares x_low, x_high and x_state for operand n, and notes what is special about it.
#define OPERAND(x, n)                                                                              \
  Float x##_low = NAME(number)(lows##n[i] & live);                                                 \
  Float x##_high = IS_EXACT(n) ? x##_low : NAME(number)(highs##n[i] & live);                       \
  uint32_t x##_state = STATE_OF(x, n);                                                             \
  any |= x##_state;                                                                                \
  is_nan |= (x##_state & (VALUE_NAN | VALUE_RANGE)) == VALUE_NAN;                                  \
  probe += x##_low + x##_high;                                                                     \
  odd |= kind == FLOATS_FLUSHING ? NAME(may_flush)(x##_low, x##_high) : 0

// Declares x_least and x_greatest: the summand, and whatever a product may be that rounds to it.
#define SUMMAND(x)                                                                                 \
  Lane x##_moves = (Lane)0 - ((x##_state & fusable) != 0);                                         \
  Float x##_least = NAME(stepped)(x##_low, x##_moves, true);                                       \
  Float x##_greatest = NAME(stepped)(x##_high, x##_moves, false);                                  \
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
#define PRODUCT_LOW(x) NAME(lower)(x##_low * x##_down0, x##_high * x##_down1)
#define PRODUCT_HIGH(x) NAME(higher)(x##_low * x##_up0, x##_high * x##_up1)
#define FUSED_LOW(x, z) NAME(lower)(FMA(x##_low, x##_down0, z), FMA(x##_high, x##_down1, z))
#define FUSED_HIGH(x, z) NAME(higher)(FMA(x##_low, x##_up0, z), FMA(x##_high, x##_up1, z))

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
  static uint32_t NAME(name##_any)(const Sweep *sweep) {                                           \
    return NAME(name)(sweep, FLOATS_ANY);                                                          \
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
  Float low = PRODUCT_LOW(a);                                                                      \
  Float high = PRODUCT_HIGH(a);                                                                    \
  state = ALL(((any & VALUE_RANGE) != 0) | (FMA(a_low, b_low, -low) != 0)) & fusable;              \
  odd |= fusable & ALL(FABS(low) < LEAST_SURE_PRODUCT) & ALL(a_low != 0) & ALL(b_low != 0) &       \
         ALL((any & VALUE_RANGE) == 0)
FLOAT_LOOP(float_multiply, Lane, MULTIPLY_BODY, NUMBER_RESULT)

#define FMA_BODY                                                                                   \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  OPERAND(c, 2);                                                                                   \
  FACTORS(a, b);                                                                                   \
  Float low = FUSED_LOW(a, c_low);                                                                 \
  Float high = FUSED_HIGH(a, c_high)
FLOAT_LOOP(float_fma, Lane, FMA_BODY, NUMBER_RESULT)

#define MULTIPLY_ADD_BODY                                                                          \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  OPERAND(c, 2);                                                                                   \
  FACTORS(a, b);                                                                                   \
  SUMMAND(c);                                                                                      \
  Float least = PRODUCT_LOW(a) + c_least;                                                          \
  Float greatest = PRODUCT_HIGH(a) + c_greatest;                                                   \
  Float low = NAME(lower)(FUSED_LOW(a, c_low), least);                                             \
  Float high = NAME(higher)(FUSED_HIGH(a, c_high), greatest);                                      \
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
  Float p_low = PRODUCT_LOW(a);                                                                    \
  Float p_high = PRODUCT_HIGH(a);                                                                  \
  Float q_low = PRODUCT_LOW(c);                                                                    \
  Float q_high = PRODUCT_HIGH(c);                                                                  \
  Float low = NAME(lower)(NAME(lower)(FUSED_LOW(a, q_low), FUSED_LOW(c, p_low)), p_low + q_low);   \
  Float high =                                                                                     \
      NAME(higher)(NAME(higher)(FUSED_HIGH(a, q_high), FUSED_HIGH(c, p_high)), p_high + q_high);   \
  probe += (p_low + p_high) + (q_low + q_high)
FLOAT_LOOP(float_two_products, Lane, TWO_PRODUCTS_BODY, NUMBER_RESULT)

#if BITS == 32
INLINE double power_below(double number) {
  return number_64(bits_64(number) & 0x7ff0000000000000);
}

// The greatest float within `ulps` of the quotients from `low` to `high`, as span_within_ulps has
// it. To round down, it drops the bits that a float lacks; with no error, it rounds to nearest.
INLINE float NAME(last_quotient)(double low, double high, double ulps) {
  const double error = ulps * 0x1p-23;
  const uint64_t extra = ulps != 0 ? (1 << 29) - 1 : 0;
  double reach = GREATEST(low, high - error * power_below(high));
  uint64_t bound = bits_64(high + error * power_below(high < 0 ? reach : high));
  return (float)number_64((bound + (extra & (0 - (bound >> 63)))) & ~extra);
}
#else
INLINE double NAME(last_quotient)(double low, double high, double ulps) {
  (void)low, (void)ulps; // Doubles divide exactly in every mode that the loops are for.
  return high;
}
#endif

// Writes the ends of the quotients. In one loop, the steps would be too many to overlap.
INLINE void NAME(divide_ends)(const Sweep *sweep, bool is_exact) {
  enum { CHUNK = 128 };
  const double ulps = sweep->ulps;
  for (size_t start = 0, count; start < sweep->count; start += count) {
    const Lane *a_lows = (const Lane *)sweep->in[0].low + start,
               *a_highs = (const Lane *)sweep->in[0].high + start,
               *b_lows = (const Lane *)sweep->in[1].low + start,
               *b_highs = (const Lane *)sweep->in[1].high + start;
    const uint32_t *mask = sweep->mask + start;
    Float *lows = (Float *)sweep->out.low + start, *highs = (Float *)sweep->out.high + start;
    double least[CHUNK], greatest[CHUNK];
    count = LEAST(CHUNK, sweep->count - start);
    EACH_LANE(count) {
      const Lane live = (Lane)(SignedLane)(int32_t)mask[i];
      Float a_low = NAME(number)(a_lows[i] & live), b_low = NAME(number)(b_lows[i] & live);
      Float a_high = is_exact ? a_low : NAME(number)(a_highs[i] & live);
      Float b_high = is_exact ? b_low : NAME(number)(b_highs[i] & live);
      Float first = IS_NEGATIVE(b_high) ? a_high : a_low,
            last = IS_NEGATIVE(b_high) ? a_low : a_high;
      least[i] = (double)first / (IS_NEGATIVE(first) ? b_low : b_high);
      greatest[i] = (double)last / (IS_NEGATIVE(last) ? b_high : b_low);
    }
    EACH_LANE(count) {
      lows[i] = -NAME(last_quotient)(-greatest[i], -least[i], ulps);
    }
    EACH_LANE(count) {
      highs[i] = NAME(last_quotient)(least[i], greatest[i], ulps);
    }
  }
}

// Irregular are divisors that reach zero, and quotients near an end of the exponents.
#define QUOTIENT_BODY                                                                              \
  OPERAND(a, 0);                                                                                   \
  OPERAND(b, 1);                                                                                   \
  uint32_t fits = (b_low > 0) | (b_high < 0);                                                      \
  uint32_t is_zero = (a_low == 0) & (NAME(bits)(a_low) == NAME(bits)(a_high));                     \
  Float zero = IS_NEGATIVE(b_low) ? -a_low : a_low;                                                \
  Float low = NAME(number)(out_lows[i]);                                                           \
  Float high = NAME(number)(out_highs[i]);                                                         \
  low = is_zero ? zero : low;                                                                      \
  high = is_zero ? zero : high;                                                                    \
  probe += 2 * low;                                                                                \
  probe += 2 * high;                                                                               \
  odd |= ALL(!fits) | (ALL(!is_zero) & (ALL(FABS(low) < LEAST_SURE_PRODUCT) |                      \
                                        ALL(FABS(high) < LEAST_SURE_PRODUCT)))
FLOAT_LOOP(settle_quotients, Lane, QUOTIENT_BODY, NUMBER_RESULT)

#define DIVIDE_LOOP(kind, is_exact)                                                                \
  static uint32_t NAME(float_divide_##kind)(const Sweep *sweep) {                                  \
    NAME(divide_ends)(sweep, is_exact);                                                            \
    return NAME(settle_quotients_##kind)(sweep);                                                   \
  }
DIVIDE_LOOP(exact, true)
DIVIDE_LOOP(ranges, false)
DIVIDE_LOOP(any, false)
DIVIDE_LOOP(flushing, false)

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
INLINE bool NAME(is_narrow)(Lane low_bits, Lane high_bits) {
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
