// Integer loops for lanes of type Lane. Values are zero-extended from the instruction's width; to
// see their sign, a loop shifts them up by `unused` bits.

// `result` and `irregular` are expressions of a, b, `width`, `used` and `unused`.
#define INTEGER_LOOP(name, Result, result, irregular)                                              \
  static uint32_t NAME(name)(const Sweep *sweep) {                                                 \
    const Lane *left = sweep->in[0].low, *right = sweep->in[1].low;                                \
    const uint32_t *mask = sweep->mask;                                                            \
    Result *out = sweep->out.low;                                                                  \
    const Lane width = sweep->instruction->bits, unused = BITS - width;                            \
    const Lane used = (Lane) - 1 >> unused;                                                        \
    const uint32_t negated = (uint32_t)sweep->instruction->immediate;                              \
    const size_t count = sweep->count;                                                             \
    uint32_t found = 0;                                                                            \
    (void)used, (void)negated;                                                                     \
    EACH_LANE_WITH(count, reduction(| : found)) {                                                  \
      Lane a = left[i], b = right[i];                                                              \
      out[i] = (Result)(result);                                                                   \
      found |= mask[i] & (uint32_t)(irregular);                                                    \
    }                                                                                              \
    return found;                                                                                  \
  }
#define SIGNED(value) ((SignedLane)((value) << unused) >> unused)
#define TOP_BIT(value) ((value) >> (width - 1) & 1)

INTEGER_LOOP(add, Lane, (a + b) & used, 0)
INTEGER_LOOP(subtract, Lane, (a - b) & used, 0)
INTEGER_LOOP(multiply, Lane, (a * b) & used, 0)
INTEGER_LOOP(add_signed, Lane, (a + b) & used, TOP_BIT((a ^ (a + b)) & (b ^ (a + b))))
INTEGER_LOOP(subtract_signed, Lane, (a - b) & used, TOP_BIT((a ^ b) & (a ^ (a - b))))
INTEGER_LOOP(and, Lane, a &b, 0)
INTEGER_LOOP(or, Lane, a | b, 0)
INTEGER_LOOP(xor, Lane, a ^ b, 0)
INTEGER_LOOP(shift_left, Lane, (a << (b & (width - 1))) & used, 0)
INTEGER_LOOP(shift_right, Lane, a >> (b & (width - 1)), 0)
INTEGER_LOOP(shift_right_signed, Lane, (Lane)(SIGNED(a) >> (b & (width - 1))) & used, 0)
INTEGER_LOOP(equal, uint32_t, (uint32_t)(a == b) ^ negated, 0)
INTEGER_LOOP(less, uint32_t, (uint32_t)(a < b) ^ negated, 0)
INTEGER_LOOP(less_signed, uint32_t,
             (uint32_t)((SignedLane)(a << unused) < (SignedLane)(b << unused)) ^ negated, 0)
// An estimate tells the products that are far from overflowing.
INTEGER_LOOP(multiply_signed, Lane, (a * b) & used,
             __builtin_fabsf((float)SIGNED(a) * (float)SIGNED(b)) > 0.499999f * (float)used)

// Doubles divide integers below 2^52 exactly enough, and processors have vectors of them.
static uint32_t NAME(divide)(const Sweep *sweep) {
  const Lane *left = sweep->in[0].low, *right = sweep->in[1].low;
  const uint32_t *mask = sweep->mask;
  Lane *out = sweep->out.low;
  const Opcode op = sweep->instruction->op;
  const Lane unused = BITS - (Lane)sweep->instruction->bits, used = (Lane)-1 >> unused;
  const size_t count = sweep->count;
  const bool is_signed = op == OP_DIVIDE_SIGNED || op == OP_REMAINDER_SIGNED;
  const Lane sign = is_signed ? used ^ used >> 1 : 0;
  const Lane wants_quotient = op == OP_DIVIDE || op == OP_DIVIDE_SIGNED ? (Lane)-1 : 0;
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    Lane a = left[i], b = right[i];
    Lane a_negative = a & sign ? (Lane)-1 : 0, b_negative = b & sign ? (Lane)-1 : 0;
    Lane dividend = ((a ^ a_negative) - a_negative) & used;
    Lane divisor = ((b ^ b_negative) - b_negative) & used;
    uint32_t odd = (divisor == 0) | ((dividend == sign) & (b == used) & (sign != 0));
    found |= mask[i] & odd;
    divisor |= divisor == 0;
#if BITS == 32
    // Unsigned conversions are slow without AVX-512, so both pass through the signed range.
    double exact =
        ((int32_t)(dividend ^ 1U << 31) + 0x1p31) / ((int32_t)(divisor ^ 1U << 31) + 0x1p31);
    Lane quotient = (Lane)(int32_t)(__builtin_floor(exact) - 0x1p31) ^ 1U << 31;
#else
    Lane quotient =
        (dividend | divisor) >> 32 ? dividend / divisor : (uint32_t)dividend / (uint32_t)divisor;
#endif
    Lane negative = a_negative ^ (b_negative & wants_quotient);
    Lane magnitude = wants_quotient ? quotient : dividend - quotient * divisor;
    out[i] = ((magnitude ^ negative) - negative) & used;
  }
  return found;
}

static uint32_t NAME(resize)(const Sweep *sweep) {
  const Lane *in = sweep->in[0].low;
  const Instruction *instruction = sweep->instruction;
  const size_t count = sweep->count;
  const uint64_t sign = (uint64_t)(instruction->op == OP_SIGN_EXTEND) << (instruction->bits - 1);
  const uint32_t used = (uint32_t)bits_mask(instruction->result_bits);
  uint64_t *wide = sweep->out.low;
  uint32_t *narrow = sweep->out.low;
  if (instruction->result_bits > 32) {
    EACH_LANE(count) {
      wide[i] = (in[i] ^ sign) - sign;
    }
  } else {
    EACH_LANE(count) {
      narrow[i] = (((uint32_t)in[i] ^ (uint32_t)sign) - (uint32_t)sign) & used;
    }
  }
  return 0;
}

static uint32_t NAME(float_bits)(const Sweep *sweep) {
  const Lane *in = sweep->in[0].low;
  const uint32_t *mask = sweep->mask;
  Lane *out = sweep->out.low;
  const size_t count = sweep->count;
  const Scalar scalar = BITS == 64                       ? SCALAR_DOUBLE
                        : sweep->instruction->bits == 16 ? SCALAR_HALF
                                                         : SCALAR_FLOAT;
  const Lane magnitude = (Lane)scalar_sign_bit(scalar) - 1,
             infinity = (Lane)scalar_infinity(scalar);
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    out[i] = in[i];
    found |= mask[i] & (uint32_t)((in[i] & magnitude) > infinity);
  }
  return found;
}

static void NAME(blend)(void *plane, const void *values, const uint32_t *mask, size_t count) {
  Lane *out = plane;
  const Lane *in = values;
  EACH_LANE(count) {
    Lane active = (Lane)(SignedLane)(int32_t)mask[i];
    out[i] = (in[i] & active) | (out[i] & ~active);
  }
}

static void NAME(choose)(Lane *out, const Lane *yes, const Lane *no, const uint32_t *conditions,
                         size_t count) {
  EACH_LANE(count) {
    Lane chosen = (Lane)0 - (conditions[i] & 1);
    out[i] = (yes[i] & chosen) | (no[i] & ~chosen);
  }
}

static uint32_t NAME(select)(const Sweep *sweep) {
  NAME(choose)(sweep->out.low, sweep->in[0].low, sweep->in[1].low, sweep->in[2].low, sweep->count);
  return 0;
}

static uint32_t NAME(select_all)(const Sweep *sweep) {
  const uint32_t *conditions = sweep->in[2].low, *unsure = sweep->in[2].state, *mask = sweep->mask;
  const size_t count = sweep->count;
  uint32_t *states = sweep->out.state, found = 0;
  NAME(select)(sweep);
  NAME(choose)(sweep->out.high, sweep->in[0].high, sweep->in[1].high, conditions, count);
  choose_32(states, sweep->in[0].state, sweep->in[1].state, conditions, count);
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint32_t state = states[i];
    states[i] = state = (unsure[i] ? LANE_IRREGULAR : state) & mask[i];
    found |= state;
  }
  return found;
}

// Irregular are indices so large that the product may wrap, and sums that leave the offset's bits.
INLINE uint32_t NAME(add_scaled)(const Sweep *sweep, bool by_shifting) {
  const uint64_t *pointers = sweep->in[0].low;
  const Lane *indices = sweep->in[1].low;
  const uint32_t *mask = sweep->mask;
  uint64_t *out = sweep->out.low, found = 0;
  const Lane unused = BITS == 64 ? 0 : BITS - (Lane)sweep->instruction->bits;
  const uint64_t scale = (uint64_t)sweep->instruction->immediate;
  const uint64_t shift = (uint64_t)__builtin_ctzll(scale);
  const size_t count = sweep->count;
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint64_t index = (uint64_t)(int64_t)SIGNED(indices[i]);
    uint64_t sum = out[i] = pointers[i] + (by_shifting ? index << shift : index * scale);
    found |= ((sum ^ pointers[i]) | (index + POINTER_BIAS)) & (uint64_t)(int64_t)(int32_t)mask[i];
  }
  return found >> POINTER_OFFSET_BITS || scale >> 23;
}

static uint32_t NAME(pointer_add)(const Sweep *sweep) {
  int64_t scale = sweep->instruction->immediate;
  return scale & (scale - 1) ? NAME(add_scaled)(sweep, false) : NAME(add_scaled)(sweep, true);
}

static uint32_t NAME(check_index)(const Sweep *sweep) {
  const Lane *indices = sweep->in[0].low;
  const uint32_t *mask = sweep->mask;
  const Lane bound =
      sweep->instruction->op == OP_CHECK_BOOL ? 2 : (Lane)sweep->instruction->immediate;
  const size_t count = sweep->count;
  uint32_t found = 0;
  EACH_LANE_WITH(count, reduction(| : found)) {
    found |= mask[i] & (uint32_t)(indices[i] >= bound);
  }
  return found;
}

static uint32_t NAME(settle_ends)(const Sweep *sweep, const uint8_t *unsettled) {
  const Lane *lows = sweep->out.low, *highs = sweep->out.high;
  const uint32_t *mask = sweep->mask;
  const uint32_t *operands = sweep->in[0].state;
  uint32_t *states = sweep->out.state, found = 0;
  const size_t count = sweep->count;
  EACH_LANE_WITH(count, reduction(| : found)) {
    uint32_t state = lows[i] != highs[i] ? VALUE_RANGE : 0;
    state = unsettled[i] | (operands[i] & (VALUE_NAN | VALUE_UNKNOWN)) ? LANE_IRREGULAR : state;
    states[i] = state &= mask[i];
    found |= state;
  }
  return found;
}

static void NAME(fill)(void *plane, uint64_t bits, size_t count) {
  Lane *out = plane;
  EACH_LANE(count) {
    out[i] = (Lane)bits;
  }
}

// Unless it is linear, its values are less than 2^31 apart.
static void NAME(progression)(void *plane, const Progression *progression, size_t first,
                              size_t count) {
  Lane *out = plane, next = (Lane)progression_at(progression, first);
  if (progression_is_linear(progression)) {
    const Lane step = (Lane)progression->steps[0];
    EACH_LANE_FREELY(count) {
      out[i] = next;
      next += step;
    }
    return;
  }
  const uint32_t step = (uint32_t)progression->steps[0], row_step = (uint32_t)progression->steps[1],
                 group_step = (uint32_t)progression->steps[2];
  const uint32_t row_shift = progression->row_shift, group_shift = progression->group_shift;
  const Lane start = (Lane)progression->start;
  uint32_t lane = (uint32_t)first, along = lane * step;
  EACH_LANE_FREELY(count) {
    uint32_t rest = along + (lane >> row_shift) * row_step + (lane >> group_shift) * group_step;
    out[i] = start + (Lane)(SignedLane)(int32_t)rest;
    lane++;
    along += step;
  }
}

static void NAME(offset)(void *plane, const uint32_t *numbers, uint64_t base, size_t count) {
  Lane *out = plane;
  EACH_LANE(count) {
    out[i] = (Lane)base + numbers[i];
  }
}

#undef INTEGER_LOOP
#undef SIGNED
#undef TOP_BIT
