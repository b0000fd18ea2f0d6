// Draws operands. Half of the first samples walk through the pairs of edge values. The rest are
// random, in three styles, since vector code often has one path for ordinary lanes and another for
// the rest.
#include "harness/commands/conform/operands.h"

enum { EDGES = 32 };

typedef enum { STYLE_MIXED, STYLE_TAME, STYLE_WIDE, STYLE_COUNT } Style;

static uint64_t float_edge(Scalar scalar, uint64_t index) {
  const FloatFormat *format = float_format(scalar);
  // clang-format off
  const double magnitudes[EDGES / 2] = {
      0, 1, INFINITY, NAN, 0.5, 1.5, 2, 2.5, 3, 1 - format->epsilon / 2, 1 + format->epsilon,
      1 / format->epsilon + 1, format->least, format->least_normal - format->least,
      format->least_normal, format->greatest};
  // clang-format on
  return scalar_round(scalar, magnitudes[index / 2]) | (index & 1 ? scalar_sign_bit(scalar) : 0);
}

static uint64_t integer_edge(Scalar scalar, uint64_t index) {
  uint64_t bits = 8 * (uint64_t)scalar_size(scalar), sign = scalar_sign_bit(scalar);
  uint64_t root = (uint64_t)1 << bits / 2;
  // clang-format off
  const uint64_t values[EDGES / 2] = {
      0, 1, 2, 3, bits - 1, bits, 127, 128, root - 1, root, (1 << 23) - 1, sign / 2 - 1, sign / 2,
      sign - 2, sign - 1, UINT64_MAX / 3};
  // clang-format on
  return (index & 1 ? ~values[index / 2] : values[index / 2]) & scalar_mask(scalar);
}

static uint64_t edge(Scalar scalar, uint64_t index) {
  return scalar_is_float(scalar) ? float_edge(scalar, index) : integer_edge(scalar, index);
}

// Where implementations change method, or round, or lose digits.
static double hard_number(Scalar scalar, Random *random) {
  const FloatFormat *format = float_format(scalar);
  double whole = (double)(random_bits(random) >> (40 + random_below(random, 24)));
  double limit = random_chance(random, 50) ? format->greatest : format->least_normal;
  switch (random_below(random, 8)) {
  case 0: return whole / 4;
  case 1: return whole * M_PI_4;
  case 2: return ldexp(1, (int)random_below(random, 66)); // The limits of the integer types.
  case 3: return ldexp(1, (int)random_below(random, 17)) - 0.5;
  case 4: return log(limit) / (double[]){1, M_LN2, M_LN10}[random_below(random, 3)];
  case 5: return sqrt(limit);
  case 6: { // A tie between two halves or two floats.
    Scalar narrow = scalar == SCALAR_DOUBLE && limit > 1 ? SCALAR_FLOAT : SCALAR_HALF;
    double number = scalar_to_double(narrow, random_below(random, scalar_infinity(narrow)));
    return number + float_ulp(narrow, number) / 2;
  }
  default: return 1 + ldexp(whole, -30) * (limit > 1 ? 1 : -1);
  }
}

static uint64_t random_float(Scalar scalar, Style style, Random *random) {
  uint64_t sign = random_chance(random, 35) ? scalar_sign_bit(scalar) : 0;
  if (style == STYLE_WIDE)
    return sign | random_below(random, scalar_infinity(scalar));
  if (style == STYLE_TAME) {
    static const double scales[] = {0x1p-12, 0x1p-4, 1, 1, 1, 2, 4, 12, 40, 180, 1100, 30000};
    double scale = scales[random_below(random, COUNT_OF(scales))];
    return sign | scalar_round(scalar, scale * random_fraction(random));
  }
  double hard = hard_number(scalar, random);
  int steps = random_chance(random, 40) ? 0 : (int)random_below(random, 5) - 2;
  return sign ^ scalar_round(scalar, float_step(scalar, hard, steps));
}

static uint64_t random_integer(Scalar scalar, Style style, Random *random) {
  uint64_t bits = 8 * (uint64_t)scalar_size(scalar), value = random_bits(random);
  if (style == STYLE_WIDE)
    return value & scalar_mask(scalar);
  uint64_t length = 1 + random_below(random, random_chance(random, 50) ? 6 : bits);
  value >>= 64 - length;
  if (style ==
      STYLE_MIXED) { // Few bits: a power of two, or a tie for a conversion, or next to one.
    static const uint64_t kept[] = {1, 2, 12, 25, 54};
    uint64_t keep = kept[random_below(random, COUNT_OF(kept))];
    value &= UINT64_MAX << (length > keep ? length - keep : 0);
    value += random_below(random, 3) - 1;
  }
  return (scalar_is_signed(scalar) && random_chance(random, 40) ? -value : value) &
         scalar_mask(scalar);
}

static uint64_t in_style(Scalar scalar, Style style, Random *random) {
  if (style == STYLE_MIXED) {
    uint64_t choice = random_below(random, 5);
    if (choice == 0)
      return edge(scalar, random_below(random, EDGES));
    style = choice == 1 ? STYLE_TAME : choice == 2 ? STYLE_WIDE : STYLE_MIXED;
  }
  return scalar_is_float(scalar) ? random_float(scalar, style, random)
                                 : random_integer(scalar, style, random);
}

uint64_t operand_draw(Scalar scalar, Random *random) {
  return in_style(scalar, STYLE_MIXED, random);
}

// A value near `first`, or near -(first * second): where a difference or a sum cancels.
static uint64_t related(Scalar scalar, uint64_t first, const uint64_t *second, Random *random) {
  int steps = (int)random_below(random, 5) - 2;
  if (!scalar_is_float(scalar))
    return ((second ? -(first * *second) : first) + (uint64_t)steps) & scalar_mask(scalar);
  double number = scalar_to_double(scalar, first);
  number *= second ? -scalar_to_double(scalar, *second) : random_chance(random, 25) ? -1 : 1;
  return scalar_round(scalar, isnan(number) ? 0 : float_step(scalar, number, steps));
}

void operands_draw(const BuiltinCall *call, uint64_t seed, uint64_t sample, uint64_t *operands) {
  Random random = {seed};
  random.state = random_bits(&random) ^ sample * 0xd1342543de82ef95;
  bool walks = sample < OPERANDS_EDGE_SAMPLES && sample % 2 == 0;
  // A function of one operand has seen each edge in each lane early on.
  if (sample >= 2 * EDGES && (call->parameter_count == 1 || call->parameters[1].is_pointer))
    walks = false;
  Style style = (Style)random_below(&random, STYLE_COUNT);
  bool cancels = !walks && random_chance(&random, 12);
  uint64_t *next = operands;
  for (size_t i = 0; i < call->parameter_count && !call->parameters[i].is_pointer; i++) {
    BuiltinParameter parameter = call->parameters[i];
    bool follows = i > 0 && cancels && i + 1 == call->parameter_count &&
                   parameter.scalar == call->parameters[0].scalar &&
                   parameter.width == call->parameters[0].width &&
                   parameter.width == call->parameters[i - 1].width;
    for (unsigned lane = 0; lane < parameter.width; lane++, next++) {
      uint64_t step = sample / 2 + lane * (uint64_t)(7 * EDGES + 5);
      if (walks && i < 2)
        *next = edge(parameter.scalar, (i ? step / EDGES + step : step) % EDGES);
      else if (follows)
        *next = related(parameter.scalar, operands[lane], i == 2 ? next - parameter.width : NULL,
                        &random);
      else
        *next = in_style(parameter.scalar, walks ? STYLE_MIXED : style, &random);
    }
  }
}
