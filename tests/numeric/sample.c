// What the numeric tests share.
#include "tests/numeric/sample.h"

FloatMode plain_mode(void) {
  const Profile *profile = profile_reference();
  return (FloatMode){.half = profile->half, .single = profile->single, .twice = profile->twice};
}

FloatMode flushing_mode(void) {
  FloatMode mode = plain_mode();
  mode.half.subnormals = mode.single.subnormals = mode.twice.subnormals = false;
  return mode;
}

Value number_value(Scalar scalar, double number) {
  return value_exact(scalar_is_float(scalar) ? scalar_round(scalar, number)
                                             : wide_wrap(scalar, (Wide)number));
}

Value range_value(Scalar scalar, double low, double high) {
  return span_to_value(scalar, (Span){low, high, false});
}

Value range_around(Scalar scalar, uint64_t bits, Random *random) {
  Span span = span_of(scalar, value_exact(bits));
  double centre = scalar_to_double(scalar, bits);
  switch (random_below(random, 4)) {
  case 0: span = span_widen(scalar, span, (int)random_below(random, 40)); break;
  case 1: span_include(&span, scalar_to_double(scalar, operand_draw(scalar, random))); break;
  case 2:
    span_include(&span, float_round(scalar, centre + 4 * random_fraction(random), ROUNDING_UP));
    break;
  default:
    span_include(&span, float_round(scalar, centre * 0.99, ROUNDING_NEAREST));
    span.nan |= random_chance(random, 10);
  }
  return span_to_value(scalar, span);
}

uint64_t member_of(Scalar scalar, Value value, Random *random) {
  if (!(value.state & VALUE_RANGE) || ((value.state & VALUE_NAN) && random_chance(random, 10)))
    return value.state & VALUE_NAN ? scalar_round(scalar, NAN) : value.low;
  Span span = span_of(scalar, value);
  double between = span.low + (span.high - span.low) * random_fraction(random);
  uint64_t low = (uint64_t)scalar_rank(scalar, value.low);
  uint64_t width = (uint64_t)scalar_rank(scalar, value.high) - low;
  uint64_t choices[] = {value.low,
                        value.high,
                        scalar_round(scalar, between),
                        scalar_round(scalar, rint(2 * between) / 2),
                        scalar_round(scalar, rint(between / M_PI_2) * M_PI_2),
                        scalar_of_rank(scalar, (int64_t)(low + random_below(random, width)))};
  uint64_t choice = choices[random_below(random, COUNT_OF(choices))];
  return value_allows(value, scalar, choice) ? choice : value.low;
}
